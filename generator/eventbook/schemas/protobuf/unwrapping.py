"""Brings a message in Protobuf's JSON into the one form that field paths apply to."""

from typing import Any

from google.protobuf.descriptor import Descriptor

from eventbook.model import limits
from eventbook.model.json_values import UnnamedField
from eventbook.schemas.protobuf.json_form import Forms, Slot
from eventbook.schemas.protobuf.scalars import JUDGES, NOT_FINITE, integer_in
from eventbook.schemas.protobuf.types import JSON_TYPES, PLAIN


def unwrapped(forms: Forms, type_: Descriptor, message: Any, depth: int = 1) -> Any:
    """Gives names as written, numbers as numbers and enums by name. What does not fit the schema is left as it is.

    A field that is not set is left out if it has presence, and otherwise has its default, as a reader would see it.
    """
    if not isinstance(message, dict) or type_.full_name in PLAIN or depth > limits.FIELD_DEPTH:
        return message
    form = forms.of(type_)
    plain = {}
    for key, value in message.items():
        slot = form.slots.get(key)
        if slot is None:
            if not isinstance(key, UnnamedField):
                plain[key] = value
        elif slot.is_unset(value):
            continue
        elif not slot.is_repeated:
            plain[slot.name] = _value(forms, slot, value, depth)
        elif slot.key and isinstance(value, dict):
            plain[slot.name] = {name: _value(forms, slot, item, depth) for name, item in value.items()}
        elif isinstance(value, list):
            plain[slot.name] = [_value(forms, slot, item, depth) for item in value]
        else:
            plain[slot.name] = value
    for name, default in form.implicit.items():
        if name not in plain:
            slot = form.slots[name]
            plain[name] = {} if slot.key else [] if slot.is_repeated else default
    return plain


def _value(forms: Forms, slot: Slot, value: Any, depth: int) -> Any:
    kind = PLAIN[slot.type].kind if slot.type in PLAIN else JSON_TYPES.get(slot.type)
    if kind in ("integer", "number") and not JUDGES[slot.type](value):
        if kind == "integer":
            return integer_in(value)
        return float(value) if isinstance(value, str) and value not in NOT_FINITE else value
    if kind:
        return value
    if slot.message:
        return unwrapped(forms, slot.message, value, depth + 1)
    number = None if JUDGES["int32"](value) else integer_in(value)
    known = slot.enum.values_by_number.get(number) if slot.enum and number is not None else None
    return known.name if known else value
