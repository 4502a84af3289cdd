"""Imagines a later revision of a schema, in which every message has one more field and every enum one more member."""

from collections.abc import Iterable

from google.protobuf.descriptor import Descriptor, FileDescriptor
from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
)
from google.protobuf.descriptor_pool import DescriptorPool

from eventbook.schemas.codecs import NEW_FIELD, NEW_MEMBER, NEW_NUMBER

_OF_PROTOBUF_ITSELF = range(19_000, 20_000)


def later_revision(message: Descriptor) -> Descriptor:
    pool = DescriptorPool()
    added: set[str] = set()

    def add(file: FileDescriptor) -> None:
        if file.name not in added:
            added.add(file.name)
            for imported in file.dependencies:
                add(imported)
            proto = FileDescriptorProto.FromString(file.serialized_pb)
            if proto.package != "google.protobuf":
                _grow(proto.message_type, proto.enum_type)
            pool.Add(proto)

    add(message.file)
    return pool.FindMessageTypeByName(message.full_name)


def _grow(messages: Iterable[DescriptorProto], enums: Iterable[EnumDescriptorProto]) -> None:
    for enum in enums:
        if all(one.number != NEW_NUMBER for one in enum.value):
            enum.value.add(name=f"{enum.name}_{NEW_MEMBER}_{NEW_NUMBER}", number=NEW_NUMBER)
    for message in messages:
        _grow(message.nested_type, message.enum_type)
        is_fixed = message.options.map_entry or message.options.message_set_wire_format
        if not is_fixed and all(NEW_FIELD not in (one.name, one.json_name) for one in message.field):
            _add_field(message)


def _add_field(message: DescriptorProto) -> None:
    used = {one.number for one in message.field}
    closed = [_OF_PROTOBUF_ITSELF, *(range(one.start, one.end) for one in message.reserved_range)]
    closed += [range(one.start, one.end) for one in message.extension_range]
    starts = sorted({1, *(one + 1 for one in used), *(one.stop for one in closed)})
    number = next(one for one in starts if one not in used and not any(one in taken for taken in closed))
    if number < 2**29:
        optional, string = FieldDescriptorProto.LABEL_OPTIONAL, FieldDescriptorProto.TYPE_STRING
        message.field.add(name=NEW_FIELD, json_name=NEW_FIELD, number=number, label=optional, type=string)
