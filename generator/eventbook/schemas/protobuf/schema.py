"""Implements `Schema` for Protobuf."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from google.protobuf.descriptor import Descriptor

from eventbook.model.content_types import is_json
from eventbook.model.field import Field, find_field
from eventbook.model.finding import Finding
from eventbook.model.location import Location
from eventbook.model.schema import Edit, Embedded, Incompatibility, Remark, Schema, Violation
from eventbook.schemas.flatten import flatten
from eventbook.schemas.opaque import OpaqueSchema
from eventbook.schemas.protobuf.asyncapi import embedded
from eventbook.schemas.protobuf.compiled import Compiled, ProtoFile
from eventbook.schemas.protobuf.declarations import Declarations, Declared
from eventbook.schemas.protobuf.differing import differing
from eventbook.schemas.protobuf.json_form import Forms
from eventbook.schemas.protobuf.outline import Outliner
from eventbook.schemas.protobuf.remarks import endless, unheeded_marks
from eventbook.schemas.protobuf.standalone import shared_copy
from eventbook.schemas.protobuf.types import LANGUAGE
from eventbook.schemas.protobuf.unwrapping import unwrapped
from eventbook.schemas.protobuf.validation import Validator

if TYPE_CHECKING:
    from eventbook.schemas.protobuf.compatibility.compare import Comparison


class ProtobufSchema(Schema):
    language = LANGUAGE
    content_type = "application/x-protobuf"
    _is_base = False
    _in_json = False

    def __init__(self, compiled: Compiled, descriptor: Descriptor) -> None:
        self.descriptor = descriptor
        """This is the event's message, which `compiled.main` declares."""
        self.compiled = compiled
        self.declarations = Declarations(compiled)
        self.location = compiled.main.location_of(descriptor.full_name)
        self._forms = Forms(self.declarations)
        self._validator = Validator(self._forms)

    @property
    def files(self) -> Mapping[str, ProtoFile]:
        """Gives its own file, and then all that it imports, by path. The well-known types are left out."""
        return self.declarations.files

    def location_of(self, declared: Declared) -> Location:
        """What is well known has no file here, and is placed at the event's message."""
        return self.declarations.location_of(declared) or self.location

    @property
    def dependencies(self) -> Collection[str]:
        return self.files.keys() - {self.location.file}

    def as_source(self, faults: Sequence[Finding]) -> Schema:
        texts = {path: one.text for path, one in self.files.items()}
        return OpaqueSchema(LANGUAGE, self.location.file, self.descriptor.full_name, texts, faults)

    @property
    def stands_alone(self) -> bool:
        """One file has one package, and one syntax."""
        return False

    def shared_files(self) -> Mapping[str, Callable[[str], str]]:
        return {file.name: partial(shared_copy, file) for file in self.files.values()}

    @cached_property
    def _rows(self) -> Sequence[Field]:
        return flatten(Outliner(self.declarations).describe, self.descriptor, "", self.location)

    def flatten(self, root: str = "") -> Sequence[Field]:
        if not root:
            return self._rows
        return flatten(Outliner(self.declarations).describe, self.descriptor, root, self.location)

    def violations(self, message: Any) -> list[Violation]:
        return self._validator.violations(self.descriptor, message)

    def unwrapped(self, message: Any) -> Any:
        return unwrapped(self._forms, self.descriptor, message)

    def embed(self) -> Embedded:
        return embedded(self.declarations, self.descriptor)

    def identical(self, other: Schema) -> bool:
        return isinstance(other, ProtobufSchema) and self._content == other._content

    @cached_property
    def _content(self) -> object:
        order = {path: index for index, path in enumerate(self.files)}
        files = [(one.text, [order[other.file] for other in one.imports.values()]) for one in self.files.values()]
        return self.descriptor.full_name, files

    def tolerant(self, open_enums: Collection[str] = ()) -> Schema:
        rows = {row.path: row for row in self._rows} if open_enums else {}

        def is_open(path: str) -> bool:
            """A path that ends at a list or a map stands for the enum that it holds."""
            row = find_field(rows, path)
            spellings = {path, row.path} if row else {path}
            return any(
                one in open_enums or one.removesuffix("[]").removesuffix(".*") in open_enums for one in spellings
            )

        reader = copy(self)
        reader._validator = Validator(self._forms, is_open)
        return reader

    def incompatibilities(
        self, writer: Schema, samples: Iterable[Any] = (), *, examples: bool = True
    ) -> list[Incompatibility]:
        if not isinstance(writer, ProtobufSchema):
            return writer.incompatibilities(self)
        if self._is_base:
            return list(self._compared_with(writer).incompatibilities("forward", writer, samples, examples=examples))
        return list(writer._compared_with(self).incompatibilities("backward", writer, samples, examples=examples))

    def edits(self, newer: Schema) -> Sequence[Edit]:
        return self._compared_with(newer).edits() if isinstance(newer, ProtobufSchema) else ()

    def harmless_difference(self, newer: Schema) -> tuple[Sequence[Field], Sequence[Field]] | None:
        is_harmless = isinstance(newer, ProtobufSchema) and self._compared_with(newer).is_harmless
        return differing(self.flatten(), newer.flatten()) if is_harmless else None

    def _compared_with(self, newer: "ProtobufSchema") -> "Comparison":
        from eventbook.schemas.protobuf.compatibility.compare import comparison
        from eventbook.schemas.protobuf.compatibility.revision import Revision

        old, new = (Revision(one.descriptor, one.declarations) for one in (self, newer))
        return comparison(old, new, in_json=self._in_json or newer._in_json)

    def received(self, writer: Schema, message: Any) -> Any:
        from eventbook.schemas.protobuf.compatibility.compare import received

        if self._in_json or not isinstance(writer, ProtobufSchema):
            return writer.unwrapped(message)
        if writer._compared_with(self).only_adds:
            return message
        return received(message, writer.descriptor, self.descriptor)

    def sent_as(self, content_type: str | None) -> Schema:
        sent = copy(self)
        sent._in_json = is_json(content_type or "")
        return sent

    def as_base(self) -> Schema:
        base = copy(self)
        base._is_base = True
        return base

    def remarks(self, root: str = "") -> Sequence[Remark]:
        return [*(one for file in self.files.values() for one in unheeded_marks(file)), *endless(self.flatten(root))]
