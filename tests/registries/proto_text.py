"""A registry that gets a Protobuf descriptor keeps text made from it. This writes what tests need of that text."""

import json

from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field


def text_of(file):
    lines = [f'syntax = "{file.syntax or "proto2"}";', *([f"package {file.package};"] if file.package else [])]
    for index, name in enumerate(file.dependency):
        lines.append(f'import {"public " * (index in file.public_dependency)}"{name}";')
    return "\n".join([*lines, *_types(file.message_type, file.enum_type, file.syntax)]) + "\n"


def _types(messages, enums, syntax):
    for message in messages:
        if not message.options.map_entry:
            yield from _block(f"message {message.name}", _members(message, syntax))
    for enum in enums:
        aliases = ["option allow_alias = true;"] * enum.options.allow_alias
        yield from _block(f"enum {enum.name}", [*aliases, *(f"{one.name} = {one.number};" for one in enum.value)])


def _block(heading, lines):
    return [f"{heading} {{", *(f"  {line}" for line in lines), "}"]


def _members(message, syntax):
    yield from (f"reserved {one.start} to {one.end - 1};" for one in message.reserved_range)
    yield from (f'reserved "{name}";' for name in message.reserved_name)
    maps = {one.name: one for one in message.nested_type if one.options.map_entry}
    chosen = [one for one in message.field if one.HasField("oneof_index") and not one.proto3_optional]
    for field in message.field:
        if entry := maps.get(field.type_name.rpartition(".")[2]):
            yield _field(f"map<{', '.join(map(_type, entry.field))}>", field)
        elif field not in chosen:
            label = Field.Label.Name(field.label).removeprefix("LABEL_").lower()
            is_implied = syntax == "proto3" and label == "optional" and not field.proto3_optional
            yield _field(_type(field) if is_implied else f"{label} {_type(field)}", field)
        elif field == (members := [one for one in chosen if one.oneof_index == field.oneof_index])[0]:
            name = message.oneof_decl[field.oneof_index].name
            yield from _block(f"oneof {name}", [_field(_type(one), one) for one in members])
    yield from _types(message.nested_type, message.enum_type, syntax)


def _type(field):
    return field.type_name or Field.Type.Name(field.type).removeprefix("TYPE_").lower()


def _field(kind, field):
    options = ["deprecated = true"] * field.options.deprecated
    if field.HasField("json_name"):
        options.append(f'json_name = "{field.json_name}"')
    if field.HasField("default_value"):
        is_text = field.type in (Field.TYPE_STRING, Field.TYPE_BYTES)
        options.append(f"default = {json.dumps(field.default_value) if is_text else field.default_value}")
    return f"{kind} {field.name} = {field.number}" + (f" [{', '.join(options)}];" if options else ";")
