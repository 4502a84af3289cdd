"""Describes Avro's types to the flattener."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from eventbook.model.condition import Condition, Test, VariantLabel, When
from eventbook.model.field import Field, FormatKind, ValueType, label_of
from eventbook.model.finding import NOTHING
from eventbook.model.location import Location
from eventbook.model.paths import Each, Step
from eventbook.schemas.avro.types import JSON_TYPES, RecordField, Type, null_last, value_type
from eventbook.schemas.flatten import Member, Outline

STEPS = {"array": Each.ITEM, "map": Each.VALUE}
_FORMAT_KINDS: dict[str | None, FormatKind] = {
    **dict.fromkeys(("decimal", "big-decimal"), "exact"),
    **dict.fromkeys(("local-timestamp-millis", "local-timestamp-micros", "local-timestamp-nanos"), "local-time"),
}
_OF_FIELDS = frozenset(
    {"name", "type", "doc", "default", "aliases", "order", "x-classification", "deprecated"}
    | {"$comment", "description", "example", "examples", "avro.java.string"}
    | {"connect.default", "connect.doc", "connect.index", "connect.version"}
)
_OF_TYPES = _OF_FIELDS | {
    "namespace",
    "fields",
    "symbols",
    "size",
    "items",
    "values",
    "logicalType",
    "precision",
    "scale",
}
"""These attributes have a place of their own in a row, or say nothing of a value. Any other may carry a meaning."""


class Use(NamedTuple):
    """A use is what stands at a path. There are several when the records of a union share a field's name."""

    type: Type
    field: RecordField | None = None


class _Shape(Struct, frozen=True):
    """This is what a row takes from its types, whatever field holds them."""

    types: tuple[str, ...]
    value_types: tuple[ValueType, ...]
    label: str
    format: str | None
    constraints: tuple[tuple[str, Any], ...]
    values: tuple[str, ...] | None
    variants: tuple[VariantLabel, ...]
    doc: str
    attributes: tuple[Mapping[str, Any], ...]
    containers: tuple[Type, ...]
    meanings: tuple[tuple[str, Any], ...]


_OF_PRIMITIVES: dict[tuple[str, ...], _Shape] = {}
"""Most fields are bare primitives or unions of them, and these have few shapes."""


def describe(member: Member, path: str, parent: str | None, name: str, _: Location) -> Outline:
    uses: Sequence[Use] = member.type
    fields = [use.field for use in uses if use.field]
    shape = _shape_of([branch for use in uses for branch in use.type.branches])
    own = [one.written for one in fields]
    attributes = [*own, *shape.attributes]
    aliases = [alias for one in fields for alias in one.aliases]
    marks = {str(one["x-classification"]) for one in attributes if "x-classification" in one}
    defaults = [one.default for one in fields]
    row = Field(
        path=path,
        parent=parent,
        name=name,
        identity=member.step,
        types=shape.types,
        value_types=shape.value_types,
        label=shape.label,
        required=member.required,
        location=fields[0].location if fields else uses[0].type.location,
        description=_doc(own) or shape.doc,
        format=shape.format,
        constraints=(("aliases", list(_distinct(aliases))), *shape.constraints) if aliases else shape.constraints,
        values=shape.values,
        default=defaults[0] if defaults and defaults.count(defaults[0]) == len(defaults) else NOTHING,
        deprecated=any(one["deprecated"] not in (None, False, "false") for one in attributes if "deprecated" in one),
        variants=shape.variants,
        required_when=member.required_when,
        only_when=member.only_when,
        marks=tuple(sorted(marks)),
        meanings=(*_meanings(own, _OF_FIELDS), *shape.meanings),
        format_kind=_FORMAT_KINDS.get(shape.format),
    )
    return Outline(row, _members(shape.containers), frozenset(shape.containers)) if shape.containers else Outline(row)


def _shape_of(branches: Sequence[Type]) -> _Shape:
    if any(branch.written for branch in branches):
        return _shape(branches)
    kinds = _distinct([branch.kind for branch in branches])
    if kinds not in _OF_PRIMITIVES:
        _OF_PRIMITIVES[kinds] = _shape(branches)
    return _OF_PRIMITIVES[kinds]


def _shape(branches: Sequence[Type]) -> _Shape:
    branches = null_last(_distinct(branches))
    present = [branch for branch in branches if branch.kind != "null"]
    attributes = tuple(branch.written for branch in present if branch.written)
    held = [branch.element.written for branch in present if branch.kind == "array"]
    has_choice = len({branch.tag for branch in present}) > 1
    enums = present and all(branch.kind == "enum" for branch in present)
    value_types = _distinct(map(value_type, branches))
    variants = (
        VariantLabel(one.short_name, Condition(Test.SYMBOL, values=one.symbols) if one.kind == "enum" else None)
        for one in present
        if one.name
    )
    return _Shape(
        types=_distinct(JSON_TYPES.get(branch.kind, branch.kind) for branch in branches),
        value_types=value_types,
        label=label_of(value_types),
        format=" or ".join(_distinct(branch.logical for branch in present if branch.logical)) or None,
        constraints=tuple(dict(_constraints(present)).items()),
        values=_distinct(symbol for branch in present for symbol in branch.symbols) if enums else None,
        variants=tuple(variants) if has_choice else (),
        doc="" if has_choice else _doc([*attributes, *held]),
        attributes=attributes,
        containers=tuple(branch for branch in present if branch.kind == "record" or branch.kind in STEPS),
        meanings=tuple(_meanings(attributes, _OF_TYPES)),
    )


def _distinct(items: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(items))


def _doc(attributes: Iterable[Mapping[str, Any]]) -> str:
    return next((one["doc"] for one in attributes if one.get("doc")), "")


def _meanings(attributes: Iterable[Mapping[str, Any]], known: frozenset[str]) -> list[tuple[str, Any]]:
    return [(key, value) for one in attributes for key, value in one.items() if key not in known]


def _constraints(present: Sequence[Type]) -> Iterator[tuple[str, Any]]:
    if aliases := _distinct(alias for one in present if one.name for alias in one.written.get("aliases") or ()):
        yield "type aliases", list(aliases)
    for branch in present:
        if branch.kind in ("enum", "fixed") and branch.namespace:  # only a record's may change freely
            yield "namespace", branch.namespace
        if branch.kind == "fixed":
            yield "size", branch.size
        if branch.logical == "decimal":
            yield from zip(("precision", "scale"), branch.digits, strict=True)
        if branch.kind == "enum" and "default" in branch.written:
            yield "unknown symbols read as", branch.written["default"]


def _members(containers: Sequence[Type]) -> list[Member]:
    found: dict[Step, list[tuple[Type, Use]]] = {}
    for container in containers:
        if container.kind in STEPS:
            found.setdefault(STEPS[container.kind], []).append((container, Use(container.element)))
        for name, one in container.fields.items():
            found.setdefault(name, []).append((container, Use(one.type, one)))
    members = []
    for step, pairs in found.items():
        # A producer may leave out a field that has a default, and a consumer may meet messages from before it.
        requiring = [container for container, use in pairs if use.field and use.field.default is NOTHING]
        required = len(requiring) == len(containers)
        only_when = _when([container for container, _ in pairs]) if len(pairs) < len(containers) else None
        uses = _distinct(use for _, use in pairs)
        members.append(Member(step, uses, required, None if required else _when(requiring), only_when))
    return members


def _when(containers: Sequence[Type]) -> When:
    names = _distinct(container.short_name or container.kind for container in containers)
    return Condition(Test.VARIANT, values=names) if names else None
