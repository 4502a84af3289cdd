"""Says what Protobuf's types are as values: scalars, maps, and the well-known types that JSON writes plainly."""

from base64 import b64encode
from collections.abc import Mapping
from math import isfinite, isnan
from typing import Any, NamedTuple

from google.protobuf.descriptor import Descriptor, EnumDescriptor, EnumValueDescriptor, FieldDescriptor
from google.protobuf.descriptor_pb2 import FieldDescriptorProto

LANGUAGE = "Protobuf"
SCALARS: Mapping[int, str] = {
    number: name.removeprefix("TYPE_").lower()
    for name, number in FieldDescriptorProto.Type.items()
    if name not in ("TYPE_MESSAGE", "TYPE_GROUP", "TYPE_ENUM")
}
"""Maps a field's `type` to its name in a .proto."""
RANGES = {
    name: (0, 2**bits - 1) if name.startswith(("uint", "fixed")) else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)
    for name in SCALARS.values()
    for bits in (32, 64)
    if name.endswith(str(bits))
}
JSON_TYPES = dict.fromkeys(RANGES, "integer") | {
    "double": "number",
    "float": "number",
    "bool": "boolean",
    "string": "string",
    "bytes": "string",
}
ANY, VALUE, NULL = "google.protobuf.Any", "google.protobuf.Value", "google.protobuf.NullValue"


class Plain(NamedTuple):
    """This is a well-known type whose JSON is not that of its fields."""

    kind: str
    """This is the kind of a `ValueType`."""
    scalar: str | None = None
    """A wrapper holds this scalar."""


PLAIN: Mapping[str, Plain] = {
    f"google.protobuf.{name}": plain
    for name, plain in {
        "Timestamp": Plain("string"),
        "Duration": Plain("string"),
        "FieldMask": Plain("string"),
        "Struct": Plain("map"),
        "ListValue": Plain("array"),
        "Value": Plain("any"),
        "Any": Plain("map"),
        "NullValue": Plain("null"),
        **{
            f"{name}Value": Plain(JSON_TYPES[name.lower()], name.lower())
            for name in ("Double", "Float", "Int64", "UInt64", "Int32", "UInt32", "Bool", "String", "Bytes")
        },
    }.items()
}


def type_name(field: FieldDescriptor) -> str:
    """Gives the name of a scalar, or the full name of a message or an enum."""
    named = field.message_type or field.enum_type
    return named.full_name if named else SCALARS[field.type]


def map_entry(field: FieldDescriptor) -> tuple[FieldDescriptor, FieldDescriptor] | None:
    """Gives the key and the value of a field that is a map."""
    entry = field.message_type
    if entry is None or not field.is_repeated or not entry.GetOptions().map_entry:
        return None
    return entry.fields_by_number[1], entry.fields_by_number[2]


def is_deprecated(declared: Descriptor | EnumDescriptor | EnumValueDescriptor | FieldDescriptor) -> bool:
    return bool(declared.has_options and declared.GetOptions().deprecated)


def step_of(field: FieldDescriptor) -> str:
    """Gives a field's name in a path: as it is written, or as JSON spells an extension."""
    return f"[{field.full_name}]" if field.is_extension else field.name


def record_in(field: FieldDescriptor) -> Descriptor | None:
    """Gives a field's message type, unless that is a plain value."""
    message = field.message_type
    return message if message and message.full_name not in PLAIN else None


def default_of(field: FieldDescriptor) -> Any:
    """Gives what a reader gets for a scalar or an enum that is not set, as JSON."""
    value = field.default_value
    if field.enum_type:
        return None if field.enum_type.full_name == NULL else field.enum_type.values_by_number[value].name
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if isinstance(value, float) and not isfinite(value):
        return "NaN" if isnan(value) else "Infinity" if value > 0 else "-Infinity"
    return float(f"{value:.7g}") if field.type == field.TYPE_FLOAT else value
