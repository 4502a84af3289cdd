"""Confluent's own serializers, with auto-registration off, find what `publish` has registered."""

import ast
import json
import re
from importlib.resources import files

import pytest
from confluent_kafka import schema_registry as confluent
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.schema_registry.error import SchemaRegistryError
from confluent_kafka.schema_registry.json_schema import JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf import descriptor_pool, message_factory, timestamp_pb2
from grpc_tools import protoc

import eventbook
from registry.contracts import LANGUAGES, closed, order, rows, settings

STRATEGIES = {
    "topic": confluent.topic_subject_name_strategy,
    "record": confluent.record_subject_name_strategy,
    "topic-record": confluent.topic_record_subject_name_strategy,
    "schema-ref": lambda context, record: "order.v1",
}
STEM = "contracts/events/order-placed-v1"
MORE_PROTOBUF = """\
  map<string, Money> taxes = 4; // By country.
  oneof buyer {
    string person = 5 [json_name = "person"];
    string company = 6 [json_name = "firm"];
  }
  optional Channel channel = 7 [deprecated = true];
  reserved 8, 10 to 12;
  reserved "coupon";
}

enum Channel {
  CHANNEL_UNSPECIFIED = 0;
}"""


def generated_class(repo):
    """Takes the descriptors out of protoc's own Python output, into a pool of their own."""
    events, out = repo.root / "contracts/events", repo.root / "generated"
    out.mkdir(exist_ok=True)
    paths = [f"-I{events}", f"-I{files('grpc_tools') / '_proto'}"]
    assert protoc.main(["protoc", *paths, f"--python_out={out}", "order-placed-v1.proto", "shop/money.proto"]) == 0
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(timestamp_pb2.DESCRIPTOR.serialized_pb)
    for module in ("shop/money", "order_placed_v1"):
        literal = re.search(r"AddSerializedFile\((.*)\)", (out / f"{module}_pb2.py").read_text())[1]
        pool.AddSerializedFile(ast.literal_eval(literal))
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("shop.OrderPlaced"))


def id_sent(*arguments):
    return int.from_bytes(sent(*arguments)[1:5])


def sent(repo, registry, language, strategy, text=None, message=None, more=None):
    client = confluent.SchemaRegistryClient({"url": registry.url})
    options = {"auto.register.schemas": False, "subject.name.strategy": STRATEGIES[strategy], **(more or {})}
    message = message or {"order_id": "7"}
    if language == "json":
        serializer = JSONSerializer(text or repo.read(f"{STEM}.schema.json"), client, conf=options)
    elif language == "avro":
        serializer = AvroSerializer(client, repo.read(f"{STEM}.avsc"), conf=options)
    else:
        message = generated_class(repo)(**message)
        serializer = ProtobufSerializer(type(message), client, options)
    return serializer(message, SerializationContext("orders", MessageField.VALUE))


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_serializer_finds_the_schema_by_the_contracts_own_file(repo, registry, language, strategy):
    settings(repo, registry, strategy)
    order(repo, language)
    if language == "json":
        draft = "http://json-schema.org/draft-07/schema#"
        repo.write(f"{STEM}.schema.json", {"$schema": draft, "title": "Order", **closed(order_id="string")})
    if language == "protobuf":
        repo.edit(f"{STEM}.proto", "}", MORE_PROTOBUF)
    with pytest.raises(SchemaRegistryError):
        id_sent(repo, registry, language, strategy)
    published = rows(repo.ok("publish"))[-1]
    before = registry.contents()
    assert id_sent(repo, registry, language, strategy) == int(published.id)
    assert registry.contents() == before
    catalog = eventbook.load(repo.root, registry=registry.url)
    assert catalog.read(sent(repo, registry, language, strategy), topic="orders").message["order_id"] == "7"


@pytest.mark.parametrize("file", [f"{STEM}.proto", "contracts/events/shop/money.proto"])
def test_with_proto2_a_serializer_takes_the_latest_version(repo, stand_in, file):
    """The serializer asks for that version as a descriptor, which Karapace does not give."""
    settings(repo, stand_in, "topic")
    order(repo, "protobuf")
    repo.write(file, re.sub(r"(?m)^  ", "  optional ", repo.read(file).replace("proto3", "proto2")))
    published = rows(repo.ok("publish"))[-1]
    assert id_sent(repo, stand_in, "protobuf", "topic", None, None, {"use.latest.version": True}) == int(published.id)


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
