"""How the stand-in reads and compares schemas. It uses none of eventbook's code."""

import base64
import json
import tempfile
from functools import cache
from importlib.resources import files
from pathlib import Path

import avro.errors
import avro.name
import avro.schema
from avro.compatibility import ReaderWriterCompatibilityChecker
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet
from google.type import money_pb2
from grpc_tools import protoc

from registries.proto_text import text_of


class Invalid(Exception):
    pass


@cache
def parse(schema_type, text, imports):
    """Schemas that a registry takes for the same give equal values. `imports` holds pairs of name and text."""
    try:
        if schema_type == "PROTOBUF":
            return text, _compiled(text, imports)  # two spellings of one schema are not the same to a registry
        if schema_type == "AVRO":
            names = avro.name.Names()
            for _, imported in imports:
                avro.schema.make_avsc_object(json.loads(imported), names)
            return json.loads(text), avro.schema.make_avsc_object(json.loads(text), names)
        if schema_type == "JSON":
            return json.loads(text)
    except (ValueError, avro.errors.AvroException) as error:
        raise Invalid(str(error)) from None
    raise Invalid(f"Invalid schema type {schema_type}")


def as_text(text):
    """Most serializers send a file's descriptor in Base64, in place of its text."""
    return text if ";" in text else text_of(FileDescriptorProto.FromString(base64.b64decode(text)))


def _compiled(text, imports):
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (*imports, ("-root-.proto", text)):
            if not Path(folder, name).resolve().is_relative_to(Path(folder).resolve()):
                raise Invalid(f"The stand-in takes no import outside its folder: {name}")
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(content, encoding="utf-8")
        known = [f"-I{files('grpc_tools') / '_proto'}", f"-Igoogle/type={Path(money_pb2.__file__).parent}"]
        if protoc.main(["protoc", f"-I{folder}", *known, f"-o{folder}/out", f"{folder}/-root-.proto"]):
            raise Invalid("Could not parse Protobuf")
        return FileDescriptorSet.FromString(Path(folder, "out").read_bytes()).file[0]


def _messages(messages, prefix=""):
    found = {}
    for message in messages:
        found |= {prefix + message.name: message} | _messages(message.nested_type, f"{prefix}{message.name}.")
    return found


def objections(schema_type, reader, writer):
    if schema_type == "AVRO":
        return sorted(ReaderWriterCompatibilityChecker().get_compatibility(reader[1], writer[1]).messages)
    if schema_type == "JSON":
        return list(_json_objections(reader, writer, "#"))
    return list(_protobuf_objections(_messages(reader[1].message_type), _messages(writer[1].message_type)))


def _json_objections(reader, writer, path):
    """The few of a registry's rules that tests meet. A writer may send any field that it does not forbid."""
    if not isinstance(reader, dict) or not isinstance(writer, dict):
        return
    for keyword in ("type", "const"):
        if keyword in reader and reader[keyword] != writer.get(keyword):
            yield f"The {keyword} at {path} has changed"
    for name in set(reader.get("required", ())) - set(writer.get("required", ())):
        yield f"The property {name} at {path} is now required"
    read, written = reader.get("properties", {}), writer.get("properties", {})
    for name in read.keys() - written.keys():
        if writer.get("additionalProperties") is not False:
            yield f"The property {name} is added to the open content model at {path}"
    for name in written.keys() - read.keys():
        if reader.get("additionalProperties") is False:
            yield f"The property {name} is removed from the closed content model at {path}"
    for name in read.keys() & written.keys():
        yield from _json_objections(read[name], written[name], f"{path}/{name}")


def _protobuf_objections(reader, writer):
    for name, message in writer.items():
        if name not in reader:
            yield f"The message {name} is removed"
            continue
        types = {field.number: field.type for field in reader[name].field}
        yield from (
            f"The type of {one.name} has changed"
            for one in message.field
            if types.get(one.number, one.type) != one.type
        )
