"""Small catalogs in each language, and bytes made by other libraries than eventbook."""

import io
import json
from importlib.resources import files

import fastavro
import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from grpc_tools import protoc

import eventbook

SECRET = "ada@example.com"


def write(repo, name, schema, *samples, version=1, **entry):
    """Text is Protobuf, a schema with `properties` is JSON Schema, and any other is Avro."""
    stem = f"{name}-v{version}"
    is_json_schema = isinstance(schema, dict) and "properties" in schema
    suffix = ".proto" if isinstance(schema, str) else ".schema.json" if is_json_schema else ".avsc"
    repo.event(stem, eventType=name, eventVersion=version, **entry)
    repo.write(f"contracts/events/{stem}{suffix}", schema)
    for index, sample in enumerate(samples):
        repo.write(f"contracts/events/samples/{stem}.{index}.valid.json", sample)


def lone(repo, schema, *samples, writers=None, **entry):
    write(repo, "Order", schema, *samples, **entry)
    return eventbook.load(repo.root, writers=writers).event("Order")


def proto(fields, name="Order", *, before="", syntax='syntax = "proto3";', imports=()):
    imported = "".join(f'import "google/protobuf/{one}.proto";\n' for one in imports)
    return f"{syntax}\npackage shop;\n{imported}{before}\nmessage {name} {{ {fields} }}\n"


def message_class(folder, text, name="shop.Order"):
    folder.mkdir(exist_ok=True)
    (folder / "own.proto").write_text(text)
    paths = [f"-I{folder}", f"-I{files('grpc_tools') / '_proto'}"]
    assert protoc.main(["protoc", *paths, f"-o{folder / 'set'}", "--include_imports", "own.proto"]) == 0
    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString((folder / "set").read_bytes()).file:
        for field in (field for message in file.message_type for field in message.field):
            field.ClearField("json_name")  # as in generated code
        pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(name))


def avro_bytes(schema, datum):
    stream = io.BytesIO()
    fastavro.schemaless_writer(stream, schema, datum)
    return stream.getvalue()


def avro_datum(schema, raw, reader=None):
    stream = io.BytesIO(raw)
    datum = fastavro.schemaless_reader(stream, schema, reader)
    assert not stream.read()
    return datum


def avro_writer(schema, **references):
    return eventbook.WriterSchema(
        "Avro", json.dumps(schema), {name: json.dumps(one) for name, one in references.items()}
    )


def framed(schema_id, body):
    return b"\0" + schema_id.to_bytes(4) + body


def refusal(call, *args, error=eventbook.InvalidMessageError, **options):
    """Gives the error's text, once it is known that neither it nor an error behind it quotes the message."""
    with pytest.raises(error) as caught:
        call(*args, **options)
    link = caught.value
    while link:
        assert SECRET not in f"{link} {link!r}"
        link = link.__cause__ or link.__context__
    return str(caught.value)
