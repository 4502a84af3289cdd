"""Implements `Schema` for Avro."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

from eventbook.files.json_writer import compact
from eventbook.model import limits
from eventbook.model.field import Field
from eventbook.model.finding import NOTHING
from eventbook.model.grouping import grouped
from eventbook.model.location import Location
from eventbook.model.schema import Embedded, Incompatibility, Remark, Schema, Violation
from eventbook.model.words import joined
from eventbook.schemas.avro.asyncapi import SCHEMA_FORMAT, to_asyncapi
from eventbook.schemas.avro.bundle import bundle
from eventbook.schemas.avro.outline import Use, describe
from eventbook.schemas.avro.remarks import remarks
from eventbook.schemas.avro.types import Type, reachable
from eventbook.schemas.avro.unwrapping import Unwrapper
from eventbook.schemas.avro.validation import Role, Validator
from eventbook.schemas.embedding import commented_json
from eventbook.schemas.flatten import flatten


class AvroSchema(Schema):
    language = "Avro"
    content_type = "avro/binary"

    def __init__(
        self, root: Type, role: Role = "producer", open_enums: Collection[str] = (), *, is_base: bool = False
    ) -> None:
        self.root = root
        self._is_base = is_base
        self.location = root.location
        self._role = role
        self._open_enums = tuple(open_enums)

    @property
    def dependencies(self) -> Collection[str]:
        return {one.location.file for one in reachable(self.root)} - {self.location.file}

    @property
    def stands_alone(self) -> bool:
        """A bare union or primitive does not: only an object can carry the mark of a generated file."""
        return bool(self.root.written)

    @cached_property
    def _violations(self) -> Callable[[Any], list[Violation]]:
        return Validator(self._role, self._open_enums).compile(self.root)

    @cached_property
    def _bundled(self) -> Any:
        return bundle(self.root)

    @cached_property
    def _unwrapper(self) -> Unwrapper:
        return Unwrapper(self.root)

    def record_names(self) -> Mapping[str, Location]:
        return {one.name: one.location for one in reachable(self.root) if one.kind == "record"}

    def flatten(self, root: str = "") -> Sequence[Field]:
        return flatten(describe, (Use(self.root),), root, self.location)

    def violations(self, message: Any) -> list[Violation]:
        return self._violations(message)

    def unwrapped(self, message: Any) -> Any:
        return self._unwrapper.unwrapped(message)

    def embed(self) -> Embedded:
        return Embedded({"schemaFormat": SCHEMA_FORMAT, "schema": to_asyncapi(self._bundled)}, {})

    def standalone_text(self, notice: str) -> str:
        return commented_json(notice, self._bundled)

    def identical(self, other: Schema) -> bool:
        return isinstance(other, AvroSchema) and compact(self._bundled) == compact(other._bundled)

    def tolerant(self, open_enums: Collection[str] = ()) -> Schema:
        return AvroSchema(self.root, "consumer", open_enums)

    def as_base(self) -> Schema:
        return AvroSchema(self.root, is_base=True)

    def incompatibilities(
        self, writer: Schema, samples: Iterable[Any] = (), *, examples: bool = True
    ) -> list[Incompatibility]:
        from eventbook.schemas.avro.examples import Examples
        from eventbook.schemas.avro.resolution import mismatches

        assert isinstance(writer, AvroSchema)
        unmatched = mismatches(
            self.root, writer.root, "reader" if self._is_base else "writer" if writer._is_base else None
        )
        by_path = grouped((one.path, one) for one in unmatched)
        starts = map(writer.unwrapped, samples)
        builder = Examples(self.root, writer.root, starts) if examples and by_path else None
        found: list[Incompatibility] = []
        for path, here in by_path.items():
            causes = grouped((one.cause, one) for one in here)
            shown = (
                (builder.showing(same[0]) for same in causes.values())
                if builder and len(found) < limits.EXAMPLES
                else ()
            )
            example = next((message for message in shown if message is not NOTHING), NOTHING)
            cause = joined(causes, "; ")
            effects = {one.effect for one in here}
            kind: Literal["new-values", "refused"] = "new-values" if effects == {"read-as-default"} else "refused"
            misread = effects <= {"misread", "read-as-default"}
            places = here[0].reader_at, here[0].writer_at
            found.append(
                Incompatibility(kind, path, cause, example, *places, misread, has_several_causes=len(causes) > 1)
            )
        return found

    def dropped_from_variants(self, newer: Schema) -> Sequence[tuple[str, str]]:
        from eventbook.schemas.avro.resolution import dropped_from_variants

        return list(dropped_from_variants(self.root, newer.root)) if isinstance(newer, AvroSchema) else ()

    def remarks(self, root: str = "") -> Sequence[Remark]:
        return remarks(self.root, lambda: self.flatten(root))
