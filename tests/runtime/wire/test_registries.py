"""Bytes go both ways with Confluent's own serializers, and ids are looked up only when they are met."""

import json
import subprocess
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka import schema_registry as confluent
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.schema_registry.common.serde import SchemaId
from confluent_kafka.schema_registry.json_schema import JSONDeserializer, JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufDeserializer, ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

import eventbook
from eventbook import ContractError, UnknownSchemaError, WriterSchema
from registries.servers import Reply
from runtime.wire.building import avro_writer, framed, lone, message_class, proto, refusal, write
from schemas.avro.building import array, field, order

MESSAGE = {"id": 2**53 + 1, "tags": ["é", ""]}
AVRO = order(field("id", "long"), field("tags", array("string")))
SCHEMAS = {
    "json": {"type": "object", "properties": {"id": {"type": "integer"}, "tags": {"type": "array"}}},
    "avro": AVRO,
    "protobuf": proto("int64 id = 1; repeated string tags = 2;", before="message First {}"),
}
CONTEXT = SerializationContext("orders", MessageField.VALUE)


def serdes(language, registry, folder):
    """Gives Confluent's serializer and deserializer, as functions of plain values."""
    client, schema = confluent.SchemaRegistryClient({"url": registry.url}), SCHEMAS[language]
    options = {"auto.register.schemas": False, "subject.name.strategy": confluent.topic_subject_name_strategy}
    reading = {"subject.name.strategy": confluent.topic_subject_name_strategy}
    if language == "avro":
        return AvroSerializer(client, json.dumps(schema), conf=options), AvroDeserializer(client, conf=reading)
    if language == "json":
        deserializer = JSONDeserializer(None, schema_registry_client=client, conf=reading)
        return JSONSerializer(json.dumps(schema), client, conf=options), deserializer
    kind = message_class(folder, schema)
    serialize = ProtobufSerializer(kind, client, options | {"normalize.schemas": True})
    deserialize = ProtobufDeserializer(kind, reading)

    def as_values(raw, context):
        message = deserialize(raw, context)
        return {"id": message.id, "tags": list(message.tags)}

    return lambda values, context: serialize(kind(**values), context), as_values


@pytest.mark.parametrize("language", SCHEMAS)
def test_bytes_go_both_ways_with_confluents_serializers(repo, registry, tmp_path, language):
    repo.write("contracts/catalog.yaml", {"registry": {"url": registry.url, "subjects": "topic"}})
    write(repo, "Order", SCHEMAS[language], topic="orders")
    write(repo, "Other", {"properties": {"other": {}}}, topic="others")
    repo.ok("publish")
    catalog = eventbook.load(repo.root, registry=registry.url)
    own, (serialize, deserialize) = catalog.event("Order"), serdes(language, registry, tmp_path / "theirs")
    theirs = serialize(dict(MESSAGE), CONTEXT)
    assert catalog.read(theirs) == (own, MESSAGE)
    ours = own.record(MESSAGE, schema_id=catalog.schema_id(own)).value
    assert deserialize(ours, CONTEXT) == MESSAGE
    assert ours == theirs or language == "json"
    unknown = framed(2**30, ours[5:])
    assert f"id {2**30}, which no schema has" in refusal(catalog.read, unknown, error=UnknownSchemaError)


def test_a_producer_asks_for_its_id_once_and_never_registers(repo, stand_in):
    def schema_id(**options):
        catalog = eventbook.load(repo.root, **options)
        return catalog.schema_id(catalog.event("Order"))

    write(repo, "Order", AVRO)
    assert "`registry=`" in refusal(schema_id, error=ContractError)
    assert "has no subject" in refusal(schema_id, registry=stand_in.url, error=ContractError)
    write(repo, "Order", AVRO, subject="orders")
    stand_in.set_level("orders", "NONE")
    stand_in.register("orders", order(field("id", "long")))
    before = stand_in.contents()
    assert "eventbook publish" in refusal(schema_id, registry=stand_in.url, error=ContractError)
    assert stand_in.contents() == before
    number, catalog = stand_in.register("orders", AVRO), eventbook.load(repo.root, registry=stand_in.url)
    assert catalog.schema_id(catalog.event("Order")) == number
    stand_in.requests.clear()
    assert catalog.schema_id(catalog.event("Order")) == number and stand_in.requests == []


@pytest.mark.parametrize("language", SCHEMAS)
def test_an_id_in_a_header(repo, language):
    schema, guid = SCHEMAS[language], uuid.UUID(int=7)
    name = {"json": "JSON Schema", "avro": "Avro", "protobuf": "Protobuf"}[language]
    writer = WriterSchema(name, schema if isinstance(schema, str) else json.dumps(schema))
    own = lone(repo, schema, writers={guid: writer, 7: writer})
    theirs = SchemaId(language.upper(), 7, str(guid), [1] if language == "protobuf" else None)
    context = SerializationContext("orders", MessageField.VALUE, [])
    value = confluent.header_schema_id_serializer(own.record(MESSAGE).value, context, theirs)
    assert own.read(value, headers=context.headers) == MESSAGE
    assert own.read(value, headers={"__value_schema_id": theirs.id_to_bytes()}) == MESSAGE
    assert "holds none" in refusal(own.read, value, headers={"__value_schema_id": b"\1short"})
    refusal(own.read, value, headers={"__value_schema_id": b"\1" + bytes(17)}, error=UnknownSchemaError)


def test_records_pass_through_a_broker(repo):
    for language, schema in SCHEMAS.items():
        write(
            repo,
            "Order" if language == "protobuf" else language,
            schema,
            topic="json" if language == "json" else "binary",
            key="id",
        )
    catalog, producer = eventbook.load(repo.root), Producer({"test.mock.num.brokers": 1, "log_level": 0})
    for own in catalog.contracts:
        producer.produce(**own.record(MESSAGE)._asdict(), partition=0)
    assert producer.flush(30) == 0
    [broker] = producer.list_topics(timeout=30).brokers.values()
    consumer = Consumer({"bootstrap.servers": f"{broker.host}:{broker.port}", "group.id": "test", "log_level": 0})
    try:
        consumer.assign([TopicPartition(topic, 0, 0) for topic in ("json", "binary")])
        received = dict(map(catalog.read, consumer.consume(3, 30)))
    finally:
        consumer.close()
    assert received == dict.fromkeys(catalog.contracts, MESSAGE)


def test_a_registry_is_asked_only_when_told_to_and_once_for_each_id(repo, stand_in):
    repo.write("contracts/catalog.yaml", {"registry": {"url": stand_in.url, "subjects": "topic"}})
    raw = lone(repo, AVRO).record(MESSAGE, schema_id=stand_in.register("orders-value", AVRO)).value
    stand_in.requests.clear()
    refusal(eventbook.load(repo.root).read, raw, error=UnknownSchemaError)
    catalog = eventbook.load(repo.root, registry=stand_in.url)
    assert stand_in.requests == []
    stand_in.intercept = lambda request: Reply(401, {"error_code": 401, "message": "Unauthorized"})
    with pytest.raises(eventbook.RegistryError) as caught:
        catalog.read(raw)
    assert not isinstance(caught.value, eventbook.InvalidMessageError)
    stand_in.intercept, start = lambda request: None, threading.Barrier(8)
    stand_in.requests.clear()

    def read_many(_):
        start.wait()
        return [catalog.read(raw).message for _ in range(50)]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read_many, range(8))) == [[MESSAGE] * 50] * 8
    assert len(stand_in.requests) == 1


def test_an_unknown_id_is_asked_for_again_after_a_minute(repo, stand_in, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr("eventbook.runtime.writers.monotonic", lambda: clock[0])
    number = stand_in.register("orders-value", AVRO)
    raw = lone(repo, AVRO).record(MESSAGE, schema_id=number).value
    catalog = eventbook.load(repo.root, registry=stand_in.url, writers={number + 1: avro_writer(AVRO)})
    stand_in.intercept = lambda request: Reply(404, {"error_code": 40403, "message": "Schema not found"})
    refusal(catalog.read, raw, error=UnknownSchemaError)
    stand_in.intercept = lambda request: None
    stand_in.requests.clear()
    refusal(catalog.read, raw, error=UnknownSchemaError)
    assert catalog.read(framed(number + 1, raw[5:])).message == MESSAGE and stand_in.requests == []
    clock[0] = 61
    assert catalog.read(raw).message == MESSAGE


def test_a_service_with_json_alone_imports_no_client_or_codec(repo):
    write(repo, "Order", SCHEMAS["json"])
    script = "import eventbook, sys; eventbook.load(sys.argv[1]).read(b'{}'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script, repo.root], capture_output=True, text=True, check=True)
    assert {"httpx", "fastavro", "google.protobuf"}.isdisjoint(modules.stdout.split())
