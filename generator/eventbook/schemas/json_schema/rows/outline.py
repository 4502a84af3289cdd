"""Describes JSON Schema's types to the flattener."""

from typing import Any

from eventbook.model.condition import When, any_of
from eventbook.model.field import Field, FormatKind, ValueType, label_of
from eventbook.model.finding import NOTHING
from eventbook.model.location import Location
from eventbook.model.paths import Each
from eventbook.schemas.flatten import Member, Outline
from eventbook.schemas.json_schema.definition import Linked
from eventbook.schemas.json_schema.keywords import TYPES
from eventbook.schemas.json_schema.rows.folding import Folding
from eventbook.schemas.json_schema.rows.shape import AllOf, Shape, Sometimes

_PLAIN: dict[str, tuple[ValueType, ...]] = {kind: (ValueType(kind, kind),) for kind in TYPES}
_DEEPEST_ELEMENT = 3
_FORMAT_KINDS: dict[str | None, FormatKind] = {
    **dict.fromkeys(("int32", "int64", "uint32", "uint64", "long", "double", "float"), "width"),
    **dict.fromkeys(("decimal", "big-decimal"), "exact"),
    **dict.fromkeys(("date-time-local", "local-date-time", "partial-time", "time-local", "local-time"), "local-time"),
}
"""JSON Schema defines none of these. They are OpenAPI's, and those that its generators write."""
_ENCODINGS = ("contentEncoding", "contentMediaType")


class Outliner:
    def __init__(self, schema: Linked) -> None:
        self._folding = Folding(schema.definitions, schema.meanings)
        self._places = schema.places

    def describe(self, member: Member, path: str, parent: str | None, name: str, fallback: Location) -> Outline:
        shape = self._folding.of(member.type)
        notes = shape.notes
        description = notes.get("description") or (notes.get("title", "") if parent is not None else "")
        types = shape.types
        if types and len(types) == 1 and not shape.children:
            value_types, label = _PLAIN[types[0]], types[0]
        else:
            types = _types(shape)
            value_types = self._value_types(shape, types)
            label = label_of(value_types)
            if not description and Each.ITEM in shape.children:
                description = self._folding.of(shape.children[Each.ITEM]).notes.get("description", "")
        meanings = shape.meanings
        for constraint in shape.constraints:
            if constraint[0] in _ENCODINGS:
                meanings += (constraint,)
        row = Field(
            path,
            parent,
            name,
            member.step,
            types,
            value_types,
            label,
            member.required,
            self._places.get(id(shape.node), fallback),
            description,
            shape.format,
            shape.constraints,
            shape.values,
            notes.get("default", NOTHING),
            notes.get("deprecated", False),
            shape.variants,
            member.required_when,
            member.only_when,
            None,
            tuple(sorted(shape.classifications)) if shape.classifications else (),
            meanings,
            _FORMAT_KINDS.get(shape.format),
        )
        return Outline(row, _members(shape), shape.origins) if shape.origins else Outline(row)

    def _value_types(
        self, shape: Shape, types: tuple[str, ...], above: tuple[frozenset[int], ...] = ()
    ) -> tuple[ValueType, ...]:
        """`above` identifies the arrays and maps around it. One that holds itself is not spelt out again."""
        has_elements = len(above) < _DEEPEST_ELEMENT and shape.origins not in above
        above = (*above, shape.origins)
        found = []
        for kind in types or ["nothing" if shape.types == () else "any"]:
            child = None
            if kind == "array" and 0 in shape.children:
                kind = "tuple"
            elif kind == "array" and has_elements:
                child = shape.children.get(Each.ITEM)
            elif kind == "object" and shape.children.keys() == {Each.VALUE}:
                kind, child = "map", shape.children[Each.VALUE] if has_elements else None
            inner = None if child is None or (kind == "array" and _only_when(child)) else self._folding.of(child)
            found.append(ValueType(kind, kind, self._value_types(inner, _types(inner), above) if inner else ()))
        return tuple(found)


def _types(shape: Shape) -> tuple[str, ...]:
    if shape.types is not None:
        return tuple(sorted(shape.types, key=lambda one: one == "null"))
    kinds = ("array" if step is Each.ITEM or isinstance(step, int) else "object" for step in shape.children)
    return tuple(dict.fromkeys(kinds))


def _only_when(child: Any) -> When:
    if isinstance(child, Sometimes):
        return child.when
    if isinstance(child, AllOf) and all(isinstance(part, Sometimes) for part in child.parts):
        return any_of([part.when for part in child.parts])
    return None


def _members(shape: Shape) -> list[Member]:
    required, required_when = shape.required, shape.required_when
    members = [
        Member(step, child, True, None, None)
        if step in required
        else Member(step, child, False, required_when.get(step), None if type(child) is dict else _only_when(child))
        for step, child in shape.children.items()
        if child is not False and not (type(child) is AllOf and False in child.parts)
    ]
    undeclared = sorted({*required, *required_when} - shape.children.keys())
    anything = shape.children.get(Each.VALUE, True)
    return members + [Member(name, anything, name in required, required_when.get(name)) for name in undeclared]
