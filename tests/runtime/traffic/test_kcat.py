"""The real kcat reads a broker on loopback into `validate`. Confluent's own serializers make the records."""

import json
import os
import shutil
import subprocess

import pytest
from confluent_kafka import Producer
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufSerializer
from confluent_kafka.serialization import IntegerSerializer, MessageField, SerializationContext
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from grpc_tools import protoc

from runtime.traffic.captures import ORDERS, SECRET, headers_of, kcat, lines, report, rules
from support import EVENTBOOK, PROJECT, need

LANGUAGES = ("json", "avro", "protobuf")


class Broker:
    """This is librdkafka's mock, which lives as long as its producer."""

    def __init__(self):
        need(shutil.which("kcat"), "kcat")
        self._producer = Producer({"test.mock.num.brokers": 1, "log_level": 0})
        [broker] = self._producer.list_topics(timeout=60).brokers.values()
        assert broker.host == "127.0.0.1"
        self._address = f"{broker.host}:{broker.port}"

    def send(self, topic, value, key=None, headers=None, partition=0):
        self._producer.produce(topic, value, key, partition=partition, headers=headers)

    def reading(self, *topics):
        """Starts kcat for each topic in turn. `-F` keeps it from reading the user's own settings."""
        assert self._producer.flush(60) == 0
        script = 'b=$1 f=$2; shift 2; for t; do kcat -F "$f" -C -b "$b" -t "$t" -e -J -q -X fetch.wait.max.ms=10; done'
        return subprocess.Popen(["sh", "-c", script, "sh", self._address, os.devnull, *topics], stdout=subprocess.PIPE)

    def validated(self, root, topics, *options):
        with self.reading(*topics) as reader:
            command = [*EVENTBOOK, "-C", root, "validate", "-", "--format", "json", *options]
            done = subprocess.run(command, stdin=reader.stdout, capture_output=True, encoding="utf-8")
        assert (reader.returncode, done.stderr) == (0, "")
        assert "private" not in done.stdout
        data = json.loads(done.stdout)
        assert done.returncode == bool(data["invalid"])
        return data


@pytest.fixture
def broker():
    return Broker()


def faults(data):
    found = data["findings"]
    return sorted((at["topic"], at["partition"], at["offset"], one["rule"]) for one in found for at in one["places"])


def test_the_other_tests_write_records_as_kcat_does(broker):
    every_byte = bytes(range(256)) + "é😀\u2028".encode() + b'\xc3"'
    headers = [("a", b"1"), ("a", b"2"), ("null", None), ("empty", b""), ("bytes", every_byte)]
    records = [(every_byte, every_byte, headers), (None, None, None), (b"", b"", None)]
    for record in records:
        broker.send("t", *record)
    with broker.reading("t") as reader:
        written = [json.loads(line.decode(errors="surrogateescape")) | {"ts": 1} for line in reader.stdout]
    assert written == [kcat(value, "t", key, own or (), 0, at) for at, (value, key, own) in enumerate(records)]


def test_six_faulty_records_each_get_their_fault(broker, order):
    def send(topic=ORDERS, message=order, key="ORD-018342", partition=0, **headers):
        broker.send(topic, json.dumps(message), key, headers_of(order) | headers, partition)

    other = "finance.invoice.events.v1"
    send()
    send(topic=other)
    send(key=SECRET)
    send(key=None)
    send(message=order | {"producer": "billing"})
    send(message=order | {"schemaRef": SECRET})
    send(partition=2, **{"event-type": "OrderConfirmed"})
    data = broker.validated(PROJECT, [ORDERS, other])
    assert (data["valid"], data["invalid"]) == (1, 6)
    assert faults(data) == [
        (other, 0, 0, "wrong-topic"),
        (ORDERS, 0, 1, "wrong-key"),
        (ORDERS, 0, 2, "wrong-key"),
        (ORDERS, 0, 3, "wrong-producer"),
        (ORDERS, 0, 4, "wrong-schema-ref"),
        (ORDERS, 2, 0, "wrong-header"),
    ]


class Shop:
    """It has an event in each language, on a topic named after the language."""

    def __init__(self, repo, registry):
        self._repo, self._client = repo, SchemaRegistryClient({"url": registry.url})
        for language, suffix in zip(LANGUAGES, (".schema.json", ".avsc", ".proto"), strict=True):
            repo.event(language.title(), topic=language, key="order_id")
            repo.write(f"contracts/events/{language.title()}{suffix}", self.schema(language, "Order"))

    @staticmethod
    def schema(language, name, fields=(("order_id", "string"), ("total", "long"))):
        if language == "avro":
            return json.dumps({"type": "record", "name": name, "fields": [{"name": n, "type": t} for n, t in fields]})
        if language == "json":
            properties = {n: {"type": "integer" if t == "long" else t} for n, t in fields}
            return json.dumps({"title": name, "type": "object", "properties": properties, "required": [fields[0][0]]})
        members = (f"{'int64' if t == 'long' else t} {n} = {at};" for at, (n, t) in enumerate(fields, 1))
        return f'syntax = "proto3"; package shop; message {name} {{ {" ".join(members)} }}'

    def serialized(self, language, values, name="Order", part=MessageField.VALUE):
        text = self.schema(language, name, [(n, "long" if isinstance(v, int) else "string") for n, v in values.items()])
        subject = "-".join([language, name, *values])
        options = {"subject.name.strategy": lambda *_: subject}
        if language == "protobuf":
            values = self._generated(text, name)(**values)
            serializer = ProtobufSerializer(type(values), self._client, options)
        elif language == "avro":
            serializer = AvroSerializer(self._client, text, conf=options)
        else:
            serializer = JSONSerializer(text, self._client, conf=options)
        return serializer(values, SerializationContext(language, part))

    def _generated(self, text, name):
        source, out = self._repo.write("sources/own.proto", text), self._repo.root / "descriptors"
        assert protoc.main(["protoc", f"-I{source.parent}", f"-o{out}", source.name]) == 0
        pool = descriptor_pool.DescriptorPool()
        pool.Add(descriptor_pb2.FileDescriptorSet.FromString(out.read_bytes()).file[0])
        return message_factory.GetMessageClass(pool.FindMessageTypeByName(f"shop.{name}"))


@pytest.fixture
def shop(repo, registry):
    return Shop(repo, registry)


ORDER = {"order_id": "77", "total": 2**40 + 255}


def test_three_languages_with_and_without_a_registry(broker, shop, repo, registry):
    for language in LANGUAGES:
        value = shop.serialized(language, ORDER)
        framed = [shop.serialized(language, {"id": one}, "Key", MessageField.KEY) for one in ("77", "private")]
        for key in ("77", IntegerSerializer()(77), *framed, None):
            broker.send(language, value, key)
        broker.send(language, value[:-1], "77")
    wrong = [(3, "wrong-key"), (4, "wrong-key"), (5, "unreadable-message")]
    expected = sorted((language, 0, *one) for language in LANGUAGES for one in wrong)
    data = broker.validated(repo.root, LANGUAGES, "--registry", registry.url)
    assert (data["valid"], faults(data)) == (9, expected)
    data = broker.validated(repo.root, LANGUAGES)
    assert (data["valid"], [one for one in faults(data) if one[-1] != "unchecked-part"]) == (9, expected)
    assert {one[0] for one in faults(data) if one[-1] == "unchecked-part"} == set(LANGUAGES)


@pytest.mark.parametrize("language", LANGUAGES)
class TestIds:
    @pytest.fixture
    def check(self, validate, repo, registry, language):
        def run(value, key="77", topic=language, **parts):
            return rules(validate, kcat(value, topic, key, **parts), "--registry", registry.url, root=repo.root)

        return run

    def test_an_id_that_the_registry_lacks(self, check, shop, language):
        value, key = shop.serialized(language, ORDER), shop.serialized(language, {"id": "77"}, "Key")
        assert check(b"\0\0\x7f\0\0" + value[5:]) == ["unknown-schema"]
        assert check(value, b"\0\0\x7f\0\0" + key[5:]) == ["unknown-schema"]

    def test_an_id_that_the_catalog_does_not_know(self, check, shop, language):
        other = shop.serialized(language, {"order_id": "77", "refund": "private"}, "Refund")
        assert check(other) == check(other[:5] + shop.serialized(language, ORDER)[5:]) == ["unknown-schema"]

    def test_an_earlier_revision(self, check, shop, language):
        """Avro's `total` has no default, so a consumer cannot read a message that lacks it."""
        found = check(shop.serialized(language, {"order_id": "77"}))
        assert found == (["invalid-message", "other-revision"] if language == "avro" else ["other-revision"])

    def test_a_field_that_only_the_writer_has(self, check, shop, language):
        found = check(shop.serialized(language, ORDER | {"coupon": "private"}))
        assert {"other-revision", "undeclared-field"} <= set(found)

    def test_the_id_tells_an_event_on_another_events_topic(self, check, shop, language):
        other = LANGUAGES[LANGUAGES.index(language) - 1]
        assert check(shop.serialized(language, ORDER), topic=other) == ["wrong-topic"]

    def test_a_key_of_several_fields(self, check, shop, language):
        value = shop.serialized(language, ORDER)
        assert check(value, shop.serialized(language, {"tenant": 1, "id": "77"}, "Key")) == ["unchecked-part"]
        assert check(value, shop.serialized(language, {"tenant": 1, "id": "78"}, "Key")) == ["wrong-key"]

    def test_a_key_that_has_its_types_default(self, check, shop, language):
        value = shop.serialized(language, ORDER | {"order_id": ""})
        assert (check(value, ""), check(value, "77")) == ([], ["wrong-key"])

    def test_ids_in_headers(self, check, shop, language):
        value, key = shop.serialized(language, ORDER), shop.serialized(language, {"id": "77"}, "Key")
        cut = 6 if language == "protobuf" else 5
        headers = {"__value_schema_id": value[:cut], "__key_schema_id": key[:cut]}
        assert check(value[cut:], key[cut:], headers=headers) == []
        assert check(value[cut:], key[cut:].replace(b"77", b"78"), headers=headers) == ["wrong-key"]


@pytest.mark.parametrize("language", ["avro", "protobuf"])
def test_the_encoding_must_be_the_content_types(validate, shop, repo, registry, language):
    def check(value, **parts):
        return rules(validate, kcat(value, language, "77", **parts), "--registry", registry.url, root=repo.root)

    framed = shop.serialized(language, ORDER)
    bare = framed[6 if language == "protobuf" else 5 :]
    named = {"eventbook-event": f"{language.title()}@1"}
    assert check(bare, headers=named | {"content-type": f"application/{language}"}) == check(ORDER) == []
    assert (
        check(json.dumps(ORDER))
        == check(framed, headers={"content-type": "application/json"})
        == ["wrong-content-type"]
    )
    repo.event(language.title(), topic=language, key="order_id", contentType="application/json")
    assert (check(json.dumps(ORDER)), check(framed)) == ([], ["wrong-content-type"])


def test_binary_that_only_its_topic_names_is_not_passed_in_silence(validate, shop, repo):
    record = kcat(shop.serialized("avro", ORDER)[5:], "avro", "77")
    assert rules(validate, record, root=repo.root) == ["unchecked-part"]
    assert rules(validate, record, "--event", "Avro", root=repo.root) == []
    repo.event("Protobuf", topic="protobuf", contentType="application/json")
    assert rules(validate, record, root=repo.root) == []


def test_the_id_of_avro_that_kcat_has_decoded(validate, shop, repo, registry):
    own, other = (int.from_bytes(shop.serialized("avro", ORDER, name)[1:5]) for name in ("Order", "Refund"))
    records = [kcat(ORDER, "avro", "77") | {"value_schema_id": one} for one in (own, other, 2**23)]
    data = report(validate, lines(*records), "--registry", registry.url, root=repo.root)
    assert [(one["line"], one["rule"]) for one in data["findings"]] == [(2, "unknown-schema"), (3, "unknown-schema")]


def test_each_id_is_asked_for_once_and_a_failing_registry_is_no_pass(validate, repo, stand_in):
    value = Shop(repo, stand_in).serialized("avro", ORDER)
    content = lines(*[kcat(one, "avro", "77") for one in (value, b"\0\0\x7f\0\0" + value[5:])] * 20)
    stand_in.requests.clear()
    assert report(validate, content, "--registry", stand_in.url, root=repo.root)["valid"] == 20
    assert len(stand_in.requests) == 2
    result = validate(content, "--registry", f"{stand_in.url}/elsewhere", root=repo.root)
    assert (result.status, result.out) == (2, "")
    assert stand_in.url in result.err
