"""A shape is one level of a schema, with its references, `allOf`, variants and conditions folded in.

Children stay unevaluated, so a shape costs the same however much lies below it.
"""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from eventbook.model.condition import VariantLabel, When, any_of, both
from eventbook.model.field import INHERITED
from eventbook.model.grouping import grouped
from eventbook.model.json_values import distinct, json_key
from eventbook.schemas.json_schema.keywords import BOUNDS, TIGHTEST, Node, kinds_in

EMPTY: Mapping[Any, Any] = MappingProxyType({})
_NOTES = ("title", "description", "default", "deprecated", "x-classification")


class AllOf(NamedTuple):
    parts: tuple[Any, ...]


class AnyOf(NamedTuple):
    parts: tuple[Any, ...]
    whens: tuple[When, ...]


class Sometimes(NamedTuple):
    """Only some variants, or only a condition, declare this child."""

    part: Any
    when: When


class Shape(Struct, frozen=True):
    """Each of its children is a schema, an `AllOf`, an `AnyOf` or a `Sometimes`."""

    node: Node | None = None
    """This is the schema to point a reader at."""
    notes: Mapping[str, Any] = EMPTY
    types: tuple[str, ...] | None = None
    """`None` allows every type, and an empty tuple none."""
    values: tuple[Any, ...] | None = None
    format: str | None = None
    constraints: tuple[tuple[str, Any], ...] = ()
    children: Mapping[Any, Any] = EMPTY
    """Each key is a path step: a name, a tuple's index, `Each.ITEM` or `Each.VALUE`."""
    required: frozenset[Any] = frozenset()
    required_when: Mapping[Any, When] = EMPTY
    variants: tuple[VariantLabel, ...] = ()
    origins: frozenset[int] = frozenset()
    """Tells a type apart: the `id()` of each schema that gave it structure."""
    classifications: frozenset[str] = frozenset()
    meanings: tuple[tuple[str, Any], ...] = ()


def _common_types(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    allowed = kinds_in(first) & kinds_in(second)
    return tuple(one for one in dict.fromkeys(first + second) if one in allowed)


def _tightest(constraints: Sequence[tuple[str, Any]]) -> tuple[tuple[str, Any], ...]:
    kept: dict[Any, tuple[str, Any]] = {}
    for keyword, value in constraints:
        if pick := TIGHTEST.get(keyword):
            kept[keyword] = keyword, pick(value, kept.get(keyword, (keyword, value))[1])
        else:
            kept[keyword, repr(value)] = keyword, value
    return tuple(kept.values())


def _first_notes(shapes: Sequence[Shape]) -> dict[str, Any]:
    return {key: shape.notes[key] for shape in reversed(shapes) for key in _NOTES if key in shape.notes}


def _all_meanings(shapes: Sequence[Shape]) -> tuple[tuple[str, Any], ...]:
    return tuple({repr(pair): pair for shape in shapes for pair in shape.meanings}.values())


def intersect(shapes: Sequence[Shape]) -> Shape:
    """Gives what holds when all of `shapes` do. The first has the last word on descriptions."""
    if len(shapes) == 1:
        return shapes[0]
    types = values = None
    for shape in shapes:
        if shape.types is not None:
            types = shape.types if types is None else _common_types(types, shape.types)
        if shape.values is not None:
            allowed = set(map(json_key, shape.values))
            values = shape.values if values is None else tuple(one for one in values if json_key(one) in allowed)
    children = grouped(pair for shape in shapes for pair in shape.children.items())
    marks = frozenset().union(*(shape.classifications for shape in shapes))
    always_marked = any(shape.classifications and INHERITED not in shape.classifications for shape in shapes)
    return Shape(
        node=next((shape.node for shape in shapes if shape.node is not None), None),
        notes=_first_notes(shapes),
        types=types,
        values=values,
        format=next((shape.format for shape in shapes if shape.format), None),
        constraints=_tightest([one for shape in shapes for one in shape.constraints]),
        children={step: _all_of(parts) for step, parts in children.items()},
        required=frozenset().union(*(shape.required for shape in shapes)),
        required_when=_either([shape.required_when for shape in shapes]),
        variants=tuple(dict.fromkeys(variant for shape in shapes for variant in shape.variants)),
        origins=frozenset().union(*(shape.origins for shape in shapes)),
        classifications=marks - {INHERITED} if always_marked else marks,
        meanings=_all_meanings(shapes),
    )


def _either(conditions: Sequence[Mapping[Any, When]]) -> dict[Any, When]:
    merged = grouped(pair for condition in conditions for pair in condition.items())
    return {step: any_of(whens) for step, whens in merged.items()}


def _all_of(children: Sequence[Any]) -> Any:
    parts = {id(part): part for child in children for part in (child.parts if type(child) is AllOf else [child])}
    return AllOf(tuple(parts.values())) if len(parts) > 1 else children[0]


def sometimes(child: Any, when: When) -> Sometimes:
    return Sometimes(child.part, both(when, child.when)) if type(child) is Sometimes else Sometimes(child, when)


def _required_given(shape: Shape, when: When) -> dict[Any, When]:
    conditional = {step: both(when, inner) for step, inner in shape.required_when.items()}
    return conditional | dict.fromkeys(sorted(shape.required, key=str), when)


def weaken(shape: Shape, when: When) -> Shape:
    """Gives what remains true of a shape that applies only sometimes."""
    return Shape(
        children={step: sometimes(child, when) for step, child in shape.children.items() if child is not False},
        required_when=_required_given(shape, when),
        origins=shape.origins,
        classifications=shape.classifications and shape.classifications | {INHERITED},
        meanings=shape.meanings,
    )


def unite(shapes: Sequence[Shape], whens: Sequence[When]) -> Shape:
    """Gives what holds when any of `shapes` does. `whens` says when each applies."""
    possible = [(shape, when) for shape, when in zip(shapes, whens, strict=True) if shape.types != ()]
    present = [(shape, when) for shape, when in possible if shape.types != ("null",)] or possible
    if not present:
        return Shape(types=())
    typed = all(shape.types for shape, _ in possible)
    types = tuple(dict.fromkeys(one for shape, _ in possible for one in shape.types or ())) if typed else None
    if len(present) == 1:
        return replace(present[0][0], types=types)
    branches = [shape for shape, _ in present]
    listed = distinct([value for shape in branches for value in shape.values or ()])
    closed = all(shape.values is not None for shape in branches)
    constraints = _shared_constraints(branches) + ((("knownValues", listed),) if listed and not closed else ())
    formats = {shape.format for shape in branches if shape.format or "string" in (shape.types or ("string",))}
    required = frozenset.intersection(*(shape.required for shape in branches))
    marks = frozenset().union(*(shape.classifications or {INHERITED} for shape in branches))
    agreed = {
        step: when
        for step, when in branches[0].required_when.items()
        if all((step, when) in shape.required_when.items() for shape in branches)
    }
    notes = _first_notes(branches).items()
    return Shape(
        node=branches[0].node,
        notes={key: note for key, note in notes if all(shape.notes.get(key) == note for shape in branches)},
        types=types,
        values=listed if closed else None,
        format=formats.pop() if len(formats) == 1 else None,
        constraints=constraints,
        children=_variant_children(present),
        required=required,
        required_when=_either([_required_given(shape, when) for shape, when in present]) | agreed,
        variants=tuple(dict.fromkeys(variant for shape in branches for variant in shape.variants)),
        origins=frozenset().union(*(shape.origins for shape in branches)),
        classifications=frozenset() if marks == {INHERITED} else marks,
        meanings=_all_meanings(branches),
    )


def _shared_constraints(branches: Sequence[Shape]) -> tuple[tuple[str, Any], ...]:
    def is_shared(constraint: tuple[str, Any]) -> bool:
        kind = BOUNDS.get(constraint[0])
        bound = (one for one in branches if not kind or not one.types or _common_types(one.types, (kind,)))
        return all(constraint in one.constraints for one in bound)

    return tuple(filter(is_shared, {repr(one): one for shape in branches for one in shape.constraints}.values()))


def _variant_children(variants: Sequence[tuple[Shape, When]]) -> dict[Any, Any]:
    declared = grouped(
        (step, (child, when)) for one, when in variants for step, child in one.children.items() if child is not False
    )
    containers = sum(bool(one.children or {"object", "array"} & set(one.types or ["object"])) for one, _ in variants)
    children: dict[Any, Any] = {}
    for step, found in declared.items():
        parts, whens = zip(*found, strict=True)
        child = AnyOf(parts, whens) if len(parts) > 1 else parts[0]
        if len(found) < containers:
            child = sometimes(child, any_of(whens))
        elif len(parts) > 1 and (partial := [both(when, part.when) for part, when in found if type(part) is Sometimes]):
            child = Sometimes(child, any_of([*partial, *(when for part, when in found if type(part) is not Sometimes)]))
        children[step] = child
    return children
