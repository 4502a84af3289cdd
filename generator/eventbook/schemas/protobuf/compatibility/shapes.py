"""Says what a field's type is on the wire, and gives values of it in Protobuf's JSON."""

from collections.abc import Iterable
from typing import Any, Literal

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from eventbook.model import limits
from eventbook.model.paths import Each
from eventbook.schemas.protobuf.types import PLAIN, RANGES, SCALARS, map_entry, record_in, type_name

ENCODINGS = {
    **dict.fromkeys(("int32", "int64", "uint32", "uint64"), "varint"),
    **dict.fromkeys(("sint32", "sint64"), "zigzag"),
    **dict.fromkeys(("fixed32", "sfixed32"), "four bytes"),
    **dict.fromkeys(("fixed64", "sfixed64"), "eight bytes"),
}
_KINDS = {
    **SCALARS,
    FieldDescriptor.TYPE_ENUM: "enum",
    FieldDescriptor.TYPE_MESSAGE: "message",
    FieldDescriptor.TYPE_GROUP: "group",
}
_TELLING_INTEGERS = (1, 2, -1, 2**31, 2**32, 2**63)
_VALUES: dict[str, list[Any]] = {
    "bool": [True],
    "float": [1.5],
    "double": [1.5],
    "string": ["text", "more"],
    "bytes": ["/w==", "dGV4dA=="],
    "google.protobuf.Timestamp": ["2000-01-01T00:00:00Z"],
    "google.protobuf.Duration": ["1s"],
    "google.protobuf.FieldMask": ["name"],
    "google.protobuf.Value": ["text"],
    "google.protobuf.Struct": [{"key": "text"}],
    "google.protobuf.ListValue": [["text"]],
    "google.protobuf.NullValue": [None],
}


def kind(field: FieldDescriptor) -> str:
    """Gives a scalar's keyword, or else `enum`, `message` or `group`."""
    return _KINDS[field.type]


def shape(field: FieldDescriptor) -> Literal["map", "list", "single"]:
    if not field.is_repeated:
        return "single"
    return "map" if map_entry(field) else "list"


def key_of(field: FieldDescriptor) -> FieldDescriptor:
    key: FieldDescriptor = message_of(field).fields_by_name["key"]
    return key


def element(field: FieldDescriptor) -> FieldDescriptor:
    """Gives the field that has the type of each value, which only for a map is another."""
    return message_of(field).fields_by_name["value"] if shape(field) == "map" else field


def message_of(field: FieldDescriptor) -> Descriptor:
    assert field.message_type
    return field.message_type


def steps_to_element(field: FieldDescriptor) -> tuple[Each, ...]:
    return {"map": (Each.VALUE,), "list": (Each.ITEM,), "single": ()}[shape(field)]


def is_plain(message: Descriptor) -> bool:
    return message.full_name in PLAIN


def label(field: FieldDescriptor) -> str:
    if shape(field) == "map":
        return f"map<{label(key_of(field))}, {label(element(field))}>"
    own = f"delimited {type_name(field)}" if kind(field) == "group" else type_name(field)
    return f"repeated {own}" if field.is_repeated else own


def values(field: FieldDescriptor) -> list[Any]:
    """Gives values of one element. Between them they show each way in which another type may misread it."""
    if own := _VALUES.get(type_name(field)):
        return own
    if field.enum_type:
        members = sorted(field.enum_type.values, key=lambda one: one.number == field.default_value)
        return [one.name for one in members[:2]]
    if not field.message_type:
        least, most = RANGES[kind(field)]
        return [in_json(field, one) for one in _TELLING_INTEGERS if least <= one <= most]
    if is_plain(field.message_type) and PLAIN[type_name(field)].scalar:
        return values(field.message_type.fields_by_name["value"])
    scalars = (one for one in field.message_type.fields if not one.message_type and not one.is_repeated)
    first = next(scalars, None) if record_in(field) else None
    return [smallest(field.message_type) | ({first.name: values(first)[0]} if first else {})]


def in_json(field: FieldDescriptor, number: int) -> int | str:
    return str(number) if is_wide(field) else number


def is_wide(field: FieldDescriptor) -> bool:
    """JSON writes an integer of 64 bits as a string."""
    return kind(field).endswith("64")


def zero(field: FieldDescriptor) -> Any:
    """Gives the value that a field without presence does not write."""
    if field.enum_type:
        return field.enum_type.values[0].name
    if kind(field) in RANGES:
        return in_json(field, 0)
    return {"bool": False, "string": "", "bytes": ""}.get(kind(field), 0)


def holding(field: FieldDescriptor, value: Any) -> Any:
    """Gives the whole field's value, with `value` as its one element."""
    if shape(field) == "map":
        return keyed(values(key_of(field))[:1], value)
    return [value] if field.is_repeated else value


def keyed(keys: Iterable[Any], value: Any) -> dict[str, Any]:
    return {str(key).lower(): value for key in keys}


def smallest(message: Descriptor) -> dict[str, Any]:
    """Gives the message with its required fields alone. One that would be endless or enormous is left incomplete."""
    root: dict[str, Any] = {}
    pending = [(message, root, 0)]
    for owner, filled, depth in pending:
        for field in (one for one in owner.fields if one.is_required):
            if not (inner := record_in(field)):
                filled[field.name] = values(field)[0]
            elif depth < limits.FIELD_DEPTH and len(pending) < limits.REPEATED_FIELDS:
                pending.append((inner, filled.setdefault(field.name, {}), depth + 1))
    return root
