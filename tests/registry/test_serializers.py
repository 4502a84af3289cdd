"""Confluent's own serializers, with auto-registration off, find what `publish` has registered."""

import json
from importlib.resources import files

import pytest
from confluent_kafka import schema_registry as confluent
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.schema_registry.error import SchemaRegistryError
from confluent_kafka.schema_registry.json_schema import JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from grpc_tools import protoc

from registry.contracts import LANGUAGES, closed, order, rows, settings

STRATEGIES = {
    "topic": confluent.topic_subject_name_strategy,
    "record": confluent.record_subject_name_strategy,
    "topic-record": confluent.topic_record_subject_name_strategy,
    "schema-ref": lambda context, record: "order.v1",
}
STEM = "contracts/events/order-placed-v1"


def generated_class(repo):
    """Gives what protoc's Python output gives, whose descriptors lack the names that JSON has by default."""
    events, out = repo.root / "contracts/events", repo.root / "descriptors"
    paths = [f"-I{events}", f"-I{files('grpc_tools') / '_proto'}"]
    assert protoc.main(["protoc", *paths, f"-o{out}", "--include_imports", "order-placed-v1.proto"]) == 0
    pool = descriptor_pool.DescriptorPool()
    for file in descriptor_pb2.FileDescriptorSet.FromString(out.read_bytes()).file:
        for field in (field for message in file.message_type for field in message.field):
            field.ClearField("json_name")
        pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("shop.OrderPlaced"))


def id_sent(repo, registry, language, strategy, text=None, message=None, **options):
    client = confluent.SchemaRegistryClient({"url": registry.url})
    options = {"auto.register.schemas": False, "subject.name.strategy": STRATEGIES[strategy], **options}
    message = message or {"order_id": "7"}
    if language == "json":
        serializer = JSONSerializer(text or repo.read(f"{STEM}.schema.json"), client, conf=options)
    elif language == "avro":
        serializer = AvroSerializer(client, repo.read(f"{STEM}.avsc"), conf=options)
    else:
        message = generated_class(repo)(**message)
        serializer = ProtobufSerializer(type(message), client, options | {"normalize.schemas": True})
    return int.from_bytes(serializer(message, SerializationContext("orders", MessageField.VALUE))[1:5])


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_serializer_finds_the_schema_by_the_contracts_own_file(repo, registry, language, strategy):
    settings(repo, registry, strategy)
    order(repo, language)
    if language == "json":
        draft = "http://json-schema.org/draft-07/schema#"
        repo.write(f"{STEM}.schema.json", {"$schema": draft, "title": "Order", **closed(order_id="string")})
    with pytest.raises(SchemaRegistryError):
        id_sent(repo, registry, language, strategy)
    published = rows(repo.ok("publish"))[-1]
    before = registry.contents()
    assert id_sent(repo, registry, language, strategy) == int(published.id)
    assert id_sent(repo, registry, language, strategy, **{"use.latest.version": True}) == int(published.id)
    assert registry.contents() == before


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_serializer_finds_a_message_in_its_envelope(repo, registry, strategy):
    envelope = {"schema": closed(eventType="string", payload="object")}
    repo.write(
        "contracts/catalog.yaml", {"envelope": envelope, "registry": {"url": registry.url, "subjects": strategy}}
    )
    order(repo, "json")
    [published] = rows(repo.ok("publish"))
    text = repo.ok("publish", "--print", "OrderPlaced").out
    assert json.loads(text)["allOf"]
    message = {"eventType": "OrderPlaced", "payload": {"order_id": "7"}}
    assert id_sent(repo, registry, "json", strategy, text, message) == int(published.id)
