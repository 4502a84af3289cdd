"""Turns a message that the runtime has parsed into JSON values, under the names that the reader has for its numbers.

The runtime's own printer fails on an `Any` of an unknown type, quotes values in its errors, and passes over what the
parser could not place: a known field of another wire type, or a new member of a closed enum.
"""

from base64 import b64encode
from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass
from google.protobuf.unknown_fields import UnknownFieldSet

from eventbook.model import limits
from eventbook.model.json_values import UnnamedField
from eventbook.model.words import Phrase
from eventbook.schemas.codecs import TOO_DEEP, TOO_MANY_VALUES, CodecError
from eventbook.schemas.floats import json_float, shortest_float
from eventbook.schemas.protobuf.declarations import Declarations
from eventbook.schemas.protobuf.types import ANY, JSON_TYPES, NULL, PLAIN, map_entry, step_of, type_name
from eventbook.schemas.protobuf.weight import is_too_heavy

_VARINT = 0


def parsed(type_: Descriptor, body: bytes) -> Message:
    if is_too_heavy(type_, body):
        raise CodecError(TOO_MANY_VALUES)
    try:
        return GetMessageClass(type_).FromString(body)
    except (DecodeError, UnicodeError):
        pass
    raise CodecError("is not Protobuf of the schema that it was read with")


class _Budget:
    """Two bytes can stand for an object of hundreds, so a large message is stopped before it fills the memory."""

    def __init__(self) -> None:
        self.left = limits.MESSAGE_VALUES

    def spend(self, values: int) -> None:
        self.left -= values
        if self.left < 0:
            raise CodecError(TOO_MANY_VALUES)


class Printer:
    """Threads may share it: at worst, two of them pair the same fields."""

    def __init__(self, writer: Declarations, reader: Declarations) -> None:
        self._writer, self._reader = writer, reader
        self._pairs: dict[tuple[FieldDescriptor, Descriptor], tuple[str, Any]] = {}

    def values(self, message: Message, reader: Descriptor) -> Any:
        return self._message(message, reader, _Budget(), 1)

    def _message(self, message: Any, reader: Descriptor, budget: _Budget, depth: int) -> Any:
        if depth > limits.FIELD_DEPTH:
            raise CodecError(TOO_DEEP)
        if reader.full_name in PLAIN:
            return self._any(message, budget, depth) if reader.full_name == ANY else _well_known(message, reader)
        values = {}
        fields = message.ListFields()
        budget.spend(max(len(fields), len(reader.fields)))  # a reader fills in those that were not sent
        for field, value in fields:
            name, convert = self._pairs.get((field, reader)) or self._pair(field, reader)
            try:
                values[name] = value if convert is None else convert(value, budget, depth)
            except CodecError as error:
                raise error.under(name) from None
        if len(unknown := UnknownFieldSet(message)):
            budget.spend(len(unknown))
            self._add_unknown(values, unknown, message.DESCRIPTOR)
        return values

    def _add_unknown(self, values: dict[str, Any], unknown: Any, writer: Descriptor) -> None:
        for one in unknown:
            field = writer.fields_by_number.get(one.field_number)
            if field is None:
                values.setdefault(UnnamedField(f"field_{one.field_number}"), None)
            elif field.enum_type and one.wire_type == _VARINT:
                number = one.data - 2**64 if one.data >= 2**63 else one.data
                values[field.name] = [*values.get(field.name, ()), number] if field.is_repeated else number
            else:
                raise CodecError("was written as another type, or with a value that its map cannot hold", (field.name,))

    def _pair(self, field: FieldDescriptor, reader: Descriptor) -> tuple[str, Any]:
        """Gives a written field's name for the reader, and what converts its value: `None`, if nothing need."""
        known = self._reader.fields_of(reader)
        own = next((one for one in known if one.number == field.number), None)
        name = step_of(own or field)
        if own is None and any(name in (one.name, one.json_name) for one in known):
            name = UnnamedField(f"field_{field.number}")  # or it would pass for the reader's field of another number
        pair = self._pairs[field, reader] = name, self._converter(field, own or field)
        return pair

    def _converter(self, field: FieldDescriptor, own: FieldDescriptor) -> Any:
        own_entry = map_entry(own)
        entry = map_entry(field) or (_entry_spelt_out(field) if own_entry else None)
        if list(map(_kind, entry or (field,))) != list(map(_kind, own_entry or (own,))):

            def refuse(*_: object) -> None:
                raise CodecError("was written as another type")

            return refuse
        single = self._single(entry[1], own_entry[1]) if entry and own_entry else self._single(field, own)
        if not field.is_repeated:
            return single
        is_spelt_out = entry and not map_entry(field)

        def convert(members: Any, budget: _Budget, depth: int) -> Any:
            budget.spend(len(members))
            if single is None and not entry:
                return list(members)
            if is_spelt_out:
                members = {one.key: one.value for one in members}
            converted = {}
            for key, member in members.items() if entry else enumerate(members):
                place = _key(key) if entry else key
                try:
                    converted[place] = member if single is None else single(member, budget, depth)
                except CodecError as error:
                    raise error.under(place) from None
            return dict(sorted(converted.items())) if entry else list(converted.values())

        return convert

    def _single(self, field: FieldDescriptor, own: FieldDescriptor) -> Any:
        if held := own.message_type:
            return lambda value, budget, depth: self._message(value, held, budget, depth + 1)
        if own.enum_type:
            names = _member_names(own.enum_type)
            return lambda number, *_: names.get(number, number)
        convert = _SCALARS.get(type_name(field))
        return convert and (lambda value, *_: convert(value))

    def _any(self, packed: Any, budget: _Budget, depth: int) -> dict[str, Any]:
        """What is of a type that the schema does not import is left as its bytes, in base64."""
        if not packed.type_url and not packed.value:
            return {}
        name = packed.type_url.rpartition("/")[2]
        written = self._writer.message_named(name)
        if written is None:
            return {"@type": packed.type_url, "value": _base64(packed.value)}
        held = self._message(
            parsed(written, packed.value), self._reader.message_named(name) or written, budget, depth + 1
        )
        return {"@type": packed.type_url, **({"value": held} if name in PLAIN else held)}


def _entry_spelt_out(field: FieldDescriptor) -> tuple[FieldDescriptor, FieldDescriptor] | None:
    """Karapace hands a map back as the list of entries that it is on the wire."""
    fields = field.message_type.fields if field.message_type and field.is_repeated else ()
    is_entry = [(one.number, one.name) for one in fields] == [(1, "key"), (2, "value")]
    return (fields[0], fields[1]) if is_entry else None


def _kind(field: FieldDescriptor) -> object:
    """Fields of one kind have the same form in JSON, so the reader's schema can judge the writer's value."""
    name = type_name(field)
    if name in PLAIN or name == "bytes":
        return name, field.is_repeated
    return JSON_TYPES.get(name, "enum" if field.enum_type else "message"), field.is_repeated


def _member_names(own: EnumDescriptor) -> dict[int, str | None]:
    """A member that the reader lacks stays a number, as it would without the writer's schema."""
    if own.full_name == NULL:
        return {0: None}
    return {one.number: one.name for one in reversed(own.values)}


def _well_known(message: Any, type_: Descriptor) -> Any:
    if scalar := PLAIN[type_.full_name].scalar:
        return _SCALARS[scalar](message.value) if scalar in _SCALARS else message.value
    try:
        return json_format.MessageToDict(message)
    except (json_format.Error, ValueError, OverflowError):
        pass
    raise CodecError(Phrase("is not a valid {name}", name=type_.name))


def _text(value: str | bytes) -> str:
    """The parser leaves a string of proto2 unchecked, and gives bytes where it is not UTF-8."""
    if isinstance(value, bytes):
        raise CodecError("must be UTF-8 text")
    return value


def _key(key: str | bytes | int) -> str:
    return str(key).lower() if isinstance(key, int) else _text(key)


def _base64(data: bytes) -> str:
    return b64encode(data).decode()


_SCALARS: dict[str, Any] = {"double": json_float, "float": shortest_float, "bytes": _base64, "string": _text}
