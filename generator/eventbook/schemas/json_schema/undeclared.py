"""Finds the fields of a message that an open schema lets through, but does not declare.

Rows merge the variants, so a field that has a row may still belong to another variant than the message's.
A tag rules a variant out: a field that the object must have, and whose values the schema lists. Where there is none,
the object must fit a variant that declares the field.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from threading import Lock
from typing import Any, NamedTuple

from eventbook.model import limits
from eventbook.model.condition import When, verdicts
from eventbook.model.json_values import json_key
from eventbook.model.location import Pointer
from eventbook.model.paths import Each, Step
from eventbook.schemas.json_schema.opening import reachable
from eventbook.schemas.json_schema.rows.folding import Folding
from eventbook.schemas.json_schema.rows.shape import AllOf, AnyOf, Shape, Sometimes
from eventbook.schemas.json_schema.untagged import Untagged
from eventbook.schemas.json_schema.violations import Violations
from eventbook.schemas.layout import Layout
from eventbook.schemas.validator import compile_schema

# Many tags in one object multiply its variants, so both the quick test and the walk's memory have a limit.
_QUICK_STEPS = 30_000
_REMEMBERED_VARIANTS = 20_000
_Found = dict[Hashable, Pointer]


class UndeclaredFields:
    """It is safe to share between threads."""

    def __init__(self, root: Any, definitions: Mapping[str, Any], layout: Layout) -> None:
        self._root, self._definitions, self._layout = root, definitions, layout
        self._places = _Places(definitions)
        self._declares_all = compile_schema(_as_schema(self._places.at(layout, [root]))).is_valid
        self._lock = Lock()  # a walk may fold more of the schema

    def find(self, message: Any, accepts: Callable[[Any], bool]) -> list[Pointer]:
        """Gives where each first occurs. An invalid message is of no variant, so it may have the fields of any."""
        if self._declares_all(message):
            return []
        schemas = [self._root] if accepts(message) else []
        with self._lock:
            if self._places.variants > _REMEMBERED_VARIANTS:
                self._places = _Places(self._definitions)
            return list(self._places.at(self._layout, schemas).undeclared(message, (), {}).values())


def top_place(root: Any, definitions: Mapping[str, Any], layout: Layout) -> "Place":
    """Gives the place of a whole valid message, for the use of one thread."""
    return _Places(definitions).at(layout, [root])


class _Places:
    """Makes each place once, so that a recursive type leads back to itself."""

    def __init__(self, definitions: Mapping[str, Any]) -> None:
        folding = Folding(definitions)
        self.shape_of = folding.of
        self.untagged = Untagged(definitions, folding)
        self.validator = Violations(self.untagged.definitions).validator
        self.variants = 0
        self._made: dict[Hashable, Place] = {}

    def at(self, layout: Layout, nodes: Sequence[Any]) -> "Place":
        key = layout, frozenset(map(id, nodes))
        if key not in self._made:
            self._made[key] = Place(self, layout, self._level(layout, nodes if layout.below else ()), {})
        return self._made[key]

    def _level(self, layout: Layout, nodes: Sequence[Any]) -> "_Level":
        shapes = list(map(self.shape_of, nodes))
        if not layout.has_fields or not self.untagged.have_fields(nodes):
            return _Level(shapes, layout.is_record, {})
        return _Level(shapes, True, self.untagged.tests(nodes, {name for one in shapes for name in one.required}))


class _Level(NamedTuple):
    """This is what holds at a place, whatever the values of its tags."""

    shapes: Sequence[Shape]
    is_record: bool
    tests: Mapping[str, Any]
    """An object that has one of these fields must fit its schema."""


class Place:
    """A place in a message has the schemas that may apply there, and the known values of its tags."""

    def __init__(self, places: _Places, layout: Layout, level: _Level, known: Mapping[str, Any]) -> None:
        self._places, self.layout, self._level, self._known = places, layout, level, known
        self._shapes, self.is_record, self.tests = level
        self.definitions: Mapping[str, Any] = places.untagged.definitions
        """The tests refer to these."""
        self._holds = verdicts(known)

    def undeclared(self, value: Any, at: Pointer, found: _Found) -> _Found:
        is_object = type(value) is dict
        if is_object and self.choice and self.choice[0] in value:
            tag, variants = self.choice
            if variant := variants.get(json_key(value[tag])):
                return variant[1].undeclared(value, at, found)
        below = self.below
        for key in value if is_object else range(len(value)) if type(value) is list else ():
            inner = below.get(key if key in below else Each.VALUE if is_object else Each.ITEM)
            if is_object and self._lacks(key, value, inner):
                if len(found) <= limits.MESSAGE_FAULTS:
                    found.setdefault((tuple([step for step in at if type(step) is str]), key), (*at, key))
            elif inner and inner.layout.below:
                inner.undeclared(value[key], (*at, key), found)
        return found

    def _lacks(self, key: Any, value: Any, inner: "Place | None") -> bool:
        if inner is None:
            return key in self.below or self.is_record
        return key in self.tests and not self._places.validator(self.tests[key]).is_valid(value)

    @cached_property
    def choice(self) -> "tuple[str, Mapping[Hashable, tuple[Any, Place]]] | None":
        """Gives the next tag, with each of its values and their variant. That variant may have another tag."""
        whens = [when for shape in self._shapes for when in shape.required_when.values()]
        _schemas_in([child for shape in self._shapes for child in shape.children.values()], whens.append)
        for tag in sorted({tag for when in whens if when for tag in when.tags} - self._known.keys()):
            shapes = map(self._places.shape_of, self._declarations(tag) if self._requires(tag) else ())
            if values := [one for shape in shapes for one in shape.values or ()]:
                return tag, {json_key(one): (one, self._given(tag, one)) for one in values}
        return None

    @cached_property
    def below(self) -> "Mapping[Step, Place | None]":
        """Gives the place that each step leads to, or `None` for a field of another variant."""
        has_fields = any(isinstance(step, str) for shape in self._shapes for step in shape.children)
        is_record = has_fields and Each.VALUE not in self.layout.below
        found = {}
        for step, layout in self.layout.below.items():
            nodes = self._declarations(step)
            is_foreign = is_record and isinstance(step, str) and not nodes and self._requires(step) is False
            found[step] = None if is_foreign else self._places.at(layout, nodes)
        return found

    def closed(self, inner: "Callable[[Place | None], Any]") -> dict[str, Any]:
        """Says in JSON Schema which fields it may have. `inner` says the same of each place in `below`."""
        below = {step: inner(place) for step, place in self.below.items()}
        leading = max((step + 1 for step in below if isinstance(step, int)), default=0)
        items = below.get(Each.ITEM, True)
        return {
            "properties": {step: one for step, one in below.items() if isinstance(step, str)},
            "additionalProperties": below.get(Each.VALUE, not self.is_record),
            **({"dependentSchemas": dict(self.tests)} if self.tests else {}),
            "items": items,
            **({"prefixItems": [below.get(index, items) for index in range(leading)]} if leading else {}),
        }

    def _given(self, tag: str, value: Any) -> "Place":
        self._places.variants += 1
        return Place(self._places, self.layout, self._level, {**self._known, tag: value})

    def _declarations(self, step: Step) -> list[Any]:
        return _schemas_in([shape.children[step] for shape in self._shapes if step in shape.children], self._holds)

    def _requires(self, step: Step) -> bool | None:
        """Says whether the object must have a field. Gives `None` if the tags leave that open."""
        answers = {self._holds(shape.required_when[step]) for shape in self._shapes if step in shape.required_when}
        if True in answers or any(step in shape.required for shape in self._shapes):
            return True
        return None if None in answers else False


def _schemas_in(children: Iterable[Any], holds: Callable[[When], bool | None]) -> list[Any]:
    """Gives the schemas that the children of shapes are made of, but for those whose condition is false."""
    found, seen, pending = [], set(), list(children)
    while pending:
        child = pending.pop()
        if id(child) in seen:
            continue
        seen.add(id(child))
        if isinstance(child, AllOf):
            pending += child.parts
        elif isinstance(child, AnyOf):
            pending += [part for part, when in zip(*child, strict=True) if holds(when) is not False]
        elif not isinstance(child, Sometimes):
            found.append(child)
        elif holds(child.when) is not False:
            pending.append(child.part)
    return found


def _as_schema(root: Place) -> dict[str, Any]:
    """Builds a JSON Schema that holds only where the walk finds nothing, and is far quicker to ask."""
    places, numbers, size = [root], {root: 0}, 0

    def reference(place: Place | None) -> Any:
        if place is None or not place.layout.below:
            return place is not None
        if place not in numbers:
            numbers[place] = len(places)
            places.append(place)
        return {"$ref": f"#/$defs/.place.{numbers[place]}"}

    def spelt(place: Place) -> Any:
        nonlocal size
        size += len(place.layout.below)
        if size > _QUICK_STEPS:
            return False
        if place.choice:
            tag, variants = place.choice
            options = [{"properties": {tag: {"const": value}}, **reference(one)} for value, one in variants.values()]
            return {"required": [tag], "not": {"type": "array"}, "anyOf": options}
        return place.closed(reference)

    own = {f".place.{numbers[place]}": spelt(place) for place in places}
    tests = {"allOf": [test for place in places for test in place.tests.values()]}
    return {"$ref": "#/$defs/.place.0", "$defs": own | reachable(tests, root.definitions)}
