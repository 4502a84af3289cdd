"""Implements `Schema` for JSON Schema."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from functools import cached_property
from typing import Any

from jsonschema_rs import Validator
from msgspec.json import encode

from eventbook.files.digits import with_decimals
from eventbook.model import paths
from eventbook.model.field import Field
from eventbook.model.location import Pointer
from eventbook.model.schema import Embedded, Incompatibility, Remark, Schema, Violation, bounded
from eventbook.schemas.embedding import commented_json
from eventbook.schemas.flatten import flatten
from eventbook.schemas.json_schema.definition import WRAPPER, Definition, Linked
from eventbook.schemas.json_schema.draft07 import Draft07
from eventbook.schemas.json_schema.keywords import is_closed
from eventbook.schemas.json_schema.opening import Opener
from eventbook.schemas.json_schema.rows.outline import Outliner
from eventbook.schemas.json_schema.undeclared import UndeclaredFields
from eventbook.schemas.json_schema.violations import Violations
from eventbook.schemas.layout import Layout
from eventbook.schemas.validator import META_SCHEMA

_REFERENCE = re.compile(r'"\$ref": "#/\$defs/([^"]*)"')


class JsonSchema(Linked, Schema):
    language = "JSON Schema"
    content_type = "application/json"

    @property
    def dependencies(self) -> Collection[str]:
        return {one.location.file for one in self.used} - {self.location.file}

    @cached_property
    def _violations(self) -> Violations:
        return Violations(self.definitions)

    @cached_property
    def _validator(self) -> Validator:
        return self._violations.validator(self.root.node)

    @cached_property
    def layout(self) -> Layout:
        return Layout.of(self.flatten())

    @cached_property
    def _undeclared(self) -> UndeclaredFields | None:
        if all(is_closed(one.node) for one in self.used if one.key != WRAPPER):
            return None
        return UndeclaredFields(self.root.node, self.definitions, self.layout)

    def undeclared(self, message: Any) -> Sequence[Pointer]:
        try:
            return self._undeclared.find(message, self.accepts) if self._undeclared else ()
        except ValueError:  # jsonschema-rs takes a `Decimal`, but not the `WrittenNumber` that few messages have
            return self._undeclared.find(with_decimals(message), self.accepts) if self._undeclared else ()

    def flatten(self, root: str = "") -> Sequence[Field]:
        return flatten(Outliner(self).describe, self.root.node, root, self.location)

    def accepts(self, message: Any) -> bool:
        try:
            return self._validator.is_valid(message)
        except ValueError:
            return self._validator.is_valid(with_decimals(message))

    def violations(self, message: Any) -> list[Violation]:
        if self.accepts(message):
            return []
        found = self._violations.of(self.root.node, with_decimals(message))
        violations = (Violation(self.layout.path_of(place), cause, place, kind) for place, cause, kind in found)
        return list(dict.fromkeys(bounded(violations)))

    def embed(self) -> Embedded:
        translate = Draft07(self.definitions).translate
        for one in self.referenced:
            if one.draft_07 is None:
                one.draft_07 = _as_object(translate(one.node))
        components = {one.key: one.draft_07 for one in self.referenced}
        return Embedded(_as_object(translate(self.root.node)), components)

    def standalone_text(self, notice: str) -> str:
        return commented_json(notice, {"$schema": META_SCHEMA, **self.bundle})

    def identical(self, other: Schema) -> bool:
        # Python holds that 1 == True, and JSON does not.
        if not isinstance(other, JsonSchema) or self._meanings_by_place() != other._meanings_by_place():
            return False
        if self.definitions.keys() == other.definitions.keys():
            return encode(self.bundle) == encode(other.bundle)
        return self._wherever_it_lies() == other._wherever_it_lies()

    def _meanings_by_place(self) -> list[str]:
        return [
            repr((one.places[key].pointer[len(one.location.pointer) :], meanings))
            for one in self.used
            for key, meanings in one.meanings.items()
        ]

    def _wherever_it_lies(self) -> str:
        """Gives its text with definitions numbered, since their keys come from the names of files."""
        numbers = {one.key: index for index, one in enumerate(self.used)}
        text = json.dumps([one.node for one in self.used])
        return _REFERENCE.sub(lambda match: f'"$ref": {numbers.get(match[1], match[0])}', text)

    def tolerant(self, open_enums: Collection[str] = ()) -> Schema:
        opener = Opener(self.definitions)
        node = opener.open(self.root.node, frozenset(map(paths.parse, open_enums)))
        root = Definition(self.root.key, self.location, node)
        root.refers_to += [Definition(key, self.location, one) for key, one in opener.needed_by(node).items()]
        return JsonSchema(root, [root, *root.refers_to])

    def as_base(self) -> Schema:
        base = copy(self)
        base.is_base = True
        return base

    def incompatibilities(
        self, writer: Schema, samples: Iterable[Any] = (), *, examples: bool = True
    ) -> list[Incompatibility]:
        from eventbook.schemas.json_schema.compatibility.compare import incompatibilities

        assert isinstance(writer, JsonSchema)
        return [] if self.identical(writer) else incompatibilities(self, writer, samples, examples=examples)

    def harmless_difference(self, newer: Schema) -> tuple[Sequence[Field], Sequence[Field]] | None:
        from eventbook.schemas.json_schema.compatibility.shared_change import untouched_paths

        assert isinstance(newer, JsonSchema)
        if self._meanings_by_place() != newer._meanings_by_place() or not (same := untouched_paths(self, newer)):
            return None
        old, new = (flatten(Outliner(one).describe, one.root.node, "", one.location, same) for one in (self, newer))
        # A "same as" row would lead to rows that were left out.
        return None if any(row.same_as is not None and not row.recursive for row in (*old, *new)) else (old, new)

    def dropped_from_variants(self, newer: Schema) -> Sequence[tuple[str, str]] | None:
        from eventbook.schemas.json_schema.compatibility.compare import dropped_from_variants

        assert isinstance(newer, JsonSchema)
        return dropped_from_variants(self, newer)

    def remarks(self, root: str = "") -> Sequence[Remark]:
        from eventbook.schemas.json_schema.lint.remarks import remarks

        return remarks(self, root)


def _as_object(node: Any) -> Any:
    return node if isinstance(node, dict) else {} if node else {"not": {}}
