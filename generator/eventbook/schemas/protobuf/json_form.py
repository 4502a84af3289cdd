"""Lays a message type out as JSON has it: each field under both spellings of its name."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor

from eventbook.schemas.protobuf.declarations import Declarations
from eventbook.schemas.protobuf.types import NULL, SCALARS, VALUE, default_of, map_entry, step_of, type_name


class Slot(NamedTuple):
    """A slot is a field. `type`, `message` and `enum` describe one value, also in a list or a map."""

    name: str
    type: str
    message: Descriptor | None
    enum: EnumDescriptor | None
    is_repeated: bool
    key: str | None
    """This is the scalar that a map's keys are."""
    oneof: str | None

    def is_unset(self, value: Any) -> bool:
        """A null stands for a field that is not set, unless null is one of its values."""
        return value is None and (self.is_repeated or self.type not in (VALUE, NULL))


class Form(NamedTuple):
    slots: Mapping[str, Slot]
    required: tuple[str, ...]
    implicit: Mapping[str, Any]
    """A field without presence always has a value: this one, where a message leaves it out."""


class Forms:
    """Threads may share it: at worst, two of them work the same form out."""

    def __init__(self, declarations: Declarations) -> None:
        self._declared = declarations
        self._forms: dict[str, Form] = {}

    def of(self, message: Descriptor) -> Form:
        if message.full_name not in self._forms:
            fields = self._declared.fields_of(message)
            slots = [_slot(field) for field in fields]
            # Where one field's name is another's JSON name, parsers take it for the latter.
            by_key = {slot.name: slot for slot in slots}
            by_key |= {one.json_name: slot for one, slot in zip(fields, slots, strict=True) if not one.is_extension}
            implicit = {
                slot.name: None if slot.is_repeated else default_of(field)
                for field, slot in zip(fields, slots, strict=True)
                if not field.has_presence and not field.is_extension
            }
            required = tuple(field.name for field in fields if field.is_required)
            self._forms[message.full_name] = Form(by_key, required, implicit)
        return self._forms[message.full_name]

    def packed_in(self, value: Mapping[str, Any]) -> Descriptor | None:
        """Gives the message that an `Any` says it holds, if the schema has it."""
        return self._declared.message_named(value["@type"].rpartition("/")[2])


def _slot(field: FieldDescriptor) -> Slot:
    key, value = map_entry(field) or (None, field)
    oneof = field.containing_oneof
    return Slot(
        name=step_of(field),
        type=type_name(value),
        message=value.message_type,
        enum=value.enum_type,
        is_repeated=field.is_repeated,
        key=SCALARS[key.type] if key else None,
        oneof=oneof.name if oneof and len(oneof.fields) > 1 else None,
    )
