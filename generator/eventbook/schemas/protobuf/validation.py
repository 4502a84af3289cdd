"""Checks messages in Protobuf's JSON. A fault has the field's path as written, whichever spelling it came in."""

from collections.abc import Callable, Iterator
from typing import Any

from google.protobuf.descriptor import Descriptor, EnumDescriptor

from eventbook.model import limits, paths
from eventbook.model.location import Pointer
from eventbook.model.paths import Each, Step
from eventbook.model.schema import UNDECLARED, Violation, ViolationKind, bounded
from eventbook.schemas.protobuf.json_form import Forms, Slot
from eventbook.schemas.protobuf.scalars import JUDGES, integer_in, key_fault
from eventbook.schemas.protobuf.types import ANY, PLAIN, RANGES
from eventbook.schemas.validator import must_be_among

_Place = tuple["_Place", Step, str | int] | None
"""A place is the one above it, its step in a path, and its key in the message. Only a fault spells it out."""
_Found = Iterator[Violation]


def _fault(place: _Place, cause: str, kind: ViolationKind = "invalid") -> Violation:
    steps: list[Step] = []
    pointer: Pointer = ()
    while place:
        place, step, key = place
        steps.append(step)
        pointer = (key, *pointer)
    return Violation(paths.write(reversed(steps)), cause, pointer, kind)


class Validator:
    def __init__(self, forms: Forms, is_open: Callable[[str], bool] | None = None) -> None:
        """A consumer gives `is_open`, which says whether the enum at a path may have new values."""
        self._forms, self._is_open = forms, is_open

    def violations(self, root: Descriptor, message: Any) -> list[Violation]:
        return bounded(self._message(root, message, None, 1))

    def _message(self, type_: Descriptor, value: Any, place: _Place, depth: int) -> _Found:
        if judge := JUDGES.get(type_.full_name):
            if cause := judge(value):
                yield _fault(place, cause)
        elif not isinstance(value, dict):
            yield _fault(place, "must be an object")
        elif depth > limits.FIELD_DEPTH:
            yield _fault(place, "is nested too deeply to be checked")
        elif type_.full_name == ANY:
            yield from self._any(value, place, depth)
        else:
            yield from self._fields(type_, value, place, depth)

    def _fields(self, type_: Descriptor, message: dict[Any, Any], place: _Place, depth: int) -> _Found:
        form = self._forms.of(type_)
        given: dict[str, Any] = {}
        chosen: dict[str, str] = {}
        for key, value in message.items():
            slot = form.slots.get(key)
            if slot is None:
                if not self._is_open:
                    yield _fault((place, paths.discreet(str(key)), key), UNDECLARED, "undeclared")
                continue
            if slot.is_unset(value):
                continue
            here = place, slot.name, key
            if slot.name in given:
                if not self._is_open or given[slot.name] != value:  # Pub/Sub, for one, sends a value under both
                    yield _fault(here, "is given under both spellings of its name")
                continue
            if slot.oneof and chosen.setdefault(slot.oneof, slot.name) != slot.name:
                yield _fault(here, f"must not be set beside {chosen[slot.oneof]}: both are in the oneof {slot.oneof}")
            given[slot.name] = value
            if slot.is_repeated:
                yield from self._collection(slot, value, here, depth)
            elif slot.type not in JUDGES or JUDGES[slot.type](value):  # most values are sound scalars
                yield from self._value(slot, value, here, depth)
        for name in form.required:
            if name not in given:
                yield _fault((place, name, name), "is required")

    def _collection(self, slot: Slot, value: Any, place: _Place, depth: int) -> _Found:
        if not isinstance(value, dict if slot.key else list):
            yield _fault(place, "must be an object" if slot.key else "must be an array")
        elif slot.key and isinstance(value, dict):
            for key, item in value.items():
                if cause := key_fault(slot.key, key):
                    yield _fault(place, cause)
                yield from self._value(slot, item, (place, Each.VALUE, key), depth)
        else:
            for index, item in enumerate(value):
                yield from self._value(slot, item, (place, Each.ITEM, index), depth)

    def _value(self, slot: Slot, value: Any, place: _Place, depth: int) -> _Found:
        if judge := JUDGES.get(slot.type):
            if cause := judge(value):
                yield _fault(place, cause)
        elif slot.message:
            yield from self._message(slot.message, value, place, depth + 1)
        elif slot.enum:
            yield from self._enum(slot.enum, value, place)

    def _enum(self, enum: EnumDescriptor, value: Any, place: _Place) -> _Found:
        is_name = isinstance(value, str) and value.isascii() and value.isidentifier()
        number = None if is_name else integer_in(value)
        is_number = number is not None and RANGES["int32"][0] <= number <= RANGES["int32"][1]
        if (is_name and value in enum.values_by_name) or (is_number and number in enum.values_by_number):
            return
        fault = _fault(place, must_be_among([one.name for one in enum.values]))
        if not (self._is_open and (is_name or is_number) and self._is_open(fault.field)):
            yield fault

    def _any(self, value: dict[Any, Any], place: _Place, depth: int) -> _Found:
        """What it holds has no rows, and its keys may be data, so its faults are named by the field itself."""
        if not value:
            return
        if not isinstance(value.get("@type"), str) or "/" not in value["@type"]:
            yield _fault(place, "must have a type's URL as its @type")
        elif packed := self._forms.packed_in(value):
            rest = {key: one for key, one in value.items() if key != "@type"}
            held = rest.get("value") if packed.full_name in PLAIN else rest
            if next(self._message(packed, held, None, depth + 1), None):
                yield _fault(place, "does not hold a valid message of its @type")
        elif not self._is_open:
            yield _fault(place, "has a @type that the schema does not import")
