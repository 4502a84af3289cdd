"""`validate` holds a record's topic, key and headers, and what its message says of its origin, to the contract."""

import json
import struct
import uuid

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import eventbook
from runtime.traffic.captures import SECRET, headers_of, kcat, lines, places, report, rules, sent

ID = uuid.UUID("a2e93a04-d962-4e85-9e34-38e056ea680c")
FRAME = b"\0\0\0\0\x07"
TEXT = {"type": "string"}


@pytest.fixture
def check(validate, repo):
    return lambda record, *options: rules(validate, record, *options, root=repo.root)


def thing(repo, **entry):
    repo.event("Thing", {"type": "object", "properties": {"id": {}}}, **{"topic": "things"} | entry)


def test_what_the_api_sends_for_each_sample_of_the_example_passes(validate, catalog):
    records = [one.record(sample.data) for one in catalog.contracts for sample in one.entry.valid_samples]
    data = report(validate, lines(*(kcat(one.value, one.topic, one.key, one.headers) for one in records)))
    assert (data["findings"], data["valid"]) == ([], len(records))


def test_any_key_that_the_api_sends_passes(check, repo):
    thing(repo, key="id")
    contract = eventbook.load(repo.root).event("Thing")
    scalars = st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()

    @settings(max_examples=40)
    @given(st.none() | scalars | st.lists(scalars, max_size=2) | st.dictionaries(st.text(), scalars, max_size=2))
    def passes(value):
        record = contract.record({"id": value})
        assert check(kcat(record.value, record.topic, record.key, record.headers)) == []

    passes()


KEYS = {
    "text": ("Å-1", "Å-1".encode(), "å-1".encode()),
    "a UUID in other letters": (str(ID), str(ID).encode(), str(ID).upper().encode()),
    "empty": ("", b"", b" "),
    "with a line end": ("A-1", b"A-1", b"A-1\n"),
    "JSON": ("A-1", b'"A-1"', b'"A-2"'),
    "JSON object": ("A-1", b'{"id": "A-1"}', b'{"id": "A-2"}'),
    "Kafka Connect": (4, *(json.dumps({"schema": {"version": 4}, "payload": {"id": id_}}) for id_ in (4, 5))),
    "digits": (42, b"42", b"042"),
    "text like a number": ("1.10", b"1.10", b"1.1"),
    "a boolean is no number": (True, b"true", b"1"),
    "object": ({"a": 1, "b": 2}, b'{"b": 2, "a": 1}', b'{"a": 1}'),
    "short": (300, struct.pack(">h", 300), struct.pack(">h", 301)),
    "int": (-2, struct.pack(">i", -2), struct.pack(">i", 2)),
    "long": (42, struct.pack(">q", 42), struct.pack(">q", 43)),
    "long that reads as a frame": (2**40 + 2**23, struct.pack(">q", 2**40 + 2**23), struct.pack(">q", 2**40)),
    "long as text": ("42", struct.pack(">q", 42), struct.pack(">q", 43)),
    "double": (1.5, struct.pack(">d", 1.5), struct.pack(">d", 2.5)),
    "UUID": (str(ID), ID.bytes, bytes(16)),
    "UUID from .NET": (str(ID), ID.bytes_le, b"\xff" * 16),
    "framed Avro string": ("A-1", FRAME + b"\x06A-1", FRAME + b"\x06A-2"),
    "framed Avro union": ("A-1", FRAME + b"\x02\x06A-1", FRAME + b"\x02\x06A-2"),
    "framed Avro long": (-65, FRAME + b"\x81\x01", FRAME + b"\x82\x01"),
    "framed Protobuf string": ("A-1", FRAME + b"\0\x0a\x03A-1", FRAME + b"\0\x0a\x03A-2"),
    "framed Protobuf number": (300, FRAME + b"\0\x08\xac\x02", FRAME + b"\0\x08\xad\x02"),
    "framed JSON": ("A-1", FRAME + b'{"id":"A-1"}', FRAME + b'"A-2"'),
    "decoded by kcat": ("A-1", {"id": {"string": "A-1"}}, {"id": {"string": "A-2"}}),
    "left out": (None, None, b"A-1"),
}


@pytest.mark.parametrize("form", KEYS)
def test_a_key_is_compared_in_each_form(check, repo, form):
    thing(repo, key="id")
    value, right, wrong = KEYS[form]
    message = json.dumps({"id": value})
    assert check(kcat(message, "things", right)) == []
    assert check(kcat(message, "things", wrong)) == ["wrong-key"]


@pytest.mark.parametrize(
    "key",
    [
        {"key": b"\x9f\x01private"},
        {"key": "\ufffd\ufffd"},
        {"key": FRAME + b"\x04eu\x06A-1"},
        {"key": '{"tenant": "private", "id": "A-1"}'},
        {"key_error": SECRET},
    ],
)
def test_a_key_that_cannot_be_compared_is_valid_and_said_to_be_unchecked(check, repo, key):
    thing(repo, key="id")
    record = kcat('{"id": "A-1"}', "things", key.get("key"))
    assert check(record | {name: key[name] for name in key if name != "key"}) == ["unchecked-part"]


def test_a_frame_of_eight_bytes_is_not_taken_for_a_long(check, repo):
    thing(repo, key="id")
    assert check(kcat('{"id": 77}', "things", FRAME + b"\x04\x9a\x01")) == ["unchecked-part"]
    assert check(kcat('{"id": 1}', "things", FRAME + b"\x02\x9a\x01")) == ["unchecked-part"]


@pytest.mark.parametrize(("kind", "expected"), [("bytes", []), ("string", ["unchecked-part"])])
def test_a_key_that_is_a_fields_own_bytes(check, repo, kind, expected):
    repo.event("Thing", topic="things", key="id")
    repo.write("contracts/events/Thing.avsc", {"type": "record", "name": "T", "fields": [{"name": "id", "type": kind}]})
    value = eventbook.load(repo.root).event("Thing").record({"id": "\xc5-1"}).value
    assert check(kcat(value, "things", b"\xc5-1")) == expected


def test_a_capture_that_leaves_a_null_key_out(validate, order):
    assert rules(validate, {name: one for name, one in sent(order).items() if name != "key"}) == ["wrong-key"]


def test_a_key_that_the_entry_misstates_or_does_not_state(check, repo):
    thing(repo, key="nothing")
    assert check(kcat("{}", "things", "a")) == ["unchecked-part"]
    thing(repo)
    assert check(kcat("{}", "things", b"\xff")) == []


def test_an_invalid_field_is_one_fault(validate, order):
    bad = order | {"eventId": 1, "producer": 2, "payload": order["payload"] | {"orderId": 3}}
    data = report(validate, lines(sent(order, payload=json.dumps(bad))))
    assert {one["rule"] for one in data["findings"]} == {"invalid-message"}


@pytest.mark.parametrize(
    ("topic", "key", "expected"),
    [
        ("things.eu.7", "7", []),
        ("things.asia.7", "7", ["wrong-topic"]),
        ("things.eu.8", "7", ["wrong-topic"]),
        ("things.eu.", "7", ["wrong-topic"]),
        ("things.eu.7", "8", ["wrong-key"]),
        ("audit.prod", "7", []),
        ("audit.prod", "8", ["unchecked-part"]),
        ("audit", "7", ["wrong-topic"]),
    ],
)
def test_placeholders_and_further_topics(check, repo, topic, key, expected):
    thing(repo, topic="things.{region}.{id}", alsoOn=["audit.{stage}"], key="id")
    parameters = {"region": {"enum": ["eu", "us"]}, "id": {"location": "$message.payload#/id"}}
    repo.write("contracts/topics/things.yaml", {"name": "things.{region}.{id}", "parameters": parameters})
    assert check(kcat('{"id": 7}', topic, key)) == expected


def test_a_topic_that_the_entry_does_not_state(check, repo):
    repo.event("Thing", {"type": "object"})
    assert check(kcat("{}", "Thing")) == []
    assert check(kcat("{}", "things")) == ["unchecked-part"]


def test_a_nameless_message_on_an_unknown_topic_does_not_end_the_run(validate, repo):
    thing(repo)
    repo.event("Other", {"type": "object"}, topic="others")
    data = report(validate, lines(kcat("{}", "thing"), kcat("{}", "things")), root=repo.root)
    assert (data["valid"], places(data)) == (1, [(1, "unchecked-message", None), (1, "wrong-topic", None)])


def test_tombstones(validate, repo):
    for name, cleanup in (("kept", ["compact", "delete"]), ("plain", "delete")):
        repo.write(f"contracts/topics/{name}.yaml", {"cleanup": cleanup})
    thing(repo)
    tombstones = [kcat(None, topic, b"\xff") for topic in ("kept", "things", "plain", "unknown")]
    data = report(validate, lines(*tombstones, kcat(None, "kept"), kcat("", "things")), root=repo.root)
    assert (data["tombstones"], data["invalid"]) == (4, 2)
    assert [(line, rule) for line, rule, _ in sorted(places(data))] == [
        *((3, "stray-tombstone"), (4, "stray-tombstone"), (5, "wrong-key"), (6, "unreadable-message"))
    ]


def test_the_origin_is_checked_without_a_record_too(validate, order):
    changes = {"producer": "billing"}, {"producer": SECRET}, {"schemaRef": "orders.order.order-placed.v2"}
    data = report(validate, lines(order, *(order | one for one in changes), order))
    assert [one["message"] for one in data["findings"]] == [
        "OrderPlaced v1: `producer` must be `ordering`, and not `billing`.",
        "OrderPlaced v1: `producer` must be `ordering`.",
        "OrderPlaced v1: `schemaRef` must be `orders.order.order-placed.v1`.",
    ]


def test_who_may_sign_a_message(check, repo):
    envelope = {"properties": {"type": TEXT, "source": {}, "data": {}}}
    repo.write("contracts/catalog.yaml", {"envelope": {"schema": envelope, "producer": "source"}})
    repo.write("contracts/services/billing.yaml", {"description": "Bills."})
    thing(repo, owner="shop", producers=["till"])
    message = {"type": "Thing", "data": {}}
    for index, source in enumerate(("/shop/web", "billing")):
        repo.write(f"contracts/events/samples/Thing.{index}.valid.json", message | {"source": source})
    assert [check(message | {"source": one}) for one in ("shop", "till", "/shop/web", None)] == [[]] * 4
    assert check(message | {"source": "billing"}) == check(message | {"source": "/shop"}) == ["wrong-producer"]
    assert check(message | {"source": {"name": "shop"}}) == ["unchecked-part"]


@pytest.mark.parametrize(("sample", "expected"), [("shop", ["wrong-producer"]), ("A film maker", [])])
def test_a_whole_message_that_names_itself(check, repo, sample, expected):
    fields = {"eventType": {"const": "Thing"}, "schemaRef": TEXT, "producer": TEXT}
    repo.event("Thing", {"properties": fields}, owner="shop", schemaRef="thing.v1")
    message = {"eventType": "Thing", "schemaRef": "thing.v1", "producer": sample}
    repo.write("contracts/events/samples/Thing.valid.json", message)
    assert check(message | {"producer": "another"}) == expected
    assert check(message | {"schemaRef": "thing.v2"}) == ["wrong-schema-ref"]


@pytest.mark.parametrize(
    ("changed", "added", "expected"),
    [
        ({"event-version": "v1", "event-id": ID.bytes}, [("traceparent", b"\xffprivate")], []),
        ({"event-version": struct.pack(">i", 1)}, [("event-type", "OrderPlaced")], []),
        ({}, [("Content-Type", "application/json; charset=utf-8")], []),
        ({"event-version": "2"}, [], ["wrong-header"]),
        ({"event-type": "OrderConfirmed"}, [], ["wrong-header"]),
        ({"event-id": SECRET}, [("event-id", str(ID))], ["wrong-header"]),
        ({"event-id": None}, [("Event-Id", str(ID))], ["missing-header"]),
        ({"event-type": b"\xff"}, [], ["unchecked-part"]),
        ({}, [("eventbook-event", "OrderPlaced@2")], ["wrong-header"]),
        ({}, [("content-type", "avro/binary")], ["wrong-content-type"]),
    ],
)
def test_headers_that_copy_the_envelope(validate, order, changed, added, expected):
    assert rules(validate, sent(order, headers=[*(headers_of(order) | changed).items(), *added])) == expected


def test_a_header_whose_field_is_left_out(check, repo):
    envelope = {"schema": {"properties": {"type": TEXT, "cause": TEXT, "data": {}}}, "headers": {"cause": "cause"}}
    repo.write("contracts/catalog.yaml", {"envelope": envelope})
    thing(repo)
    message = '{"type": "Thing", "data": {}}'
    assert check(kcat(message, "things")) == []
    assert check(kcat(message, "things", headers={"cause": SECRET})) == ["wrong-header"]


def test_a_place_that_a_tool_has_retyped(validate, order):
    [finding] = report(validate, lines(sent(order, key=None, partition=2.0, offset="7")))["findings"]
    assert "partition 2 at offset 7." in finding["points"][0]


def test_headers_as_a_map(validate, order):
    for headers in (headers_of(order), {name: [value] for name, value in headers_of(order).items()}):
        assert rules(validate, sent(order) | {"headers": headers}) == []


@pytest.mark.parametrize(
    "change", [{"headers": ["odd"]}, {"headers": [1, 2]}, {"headers": 1}, {"topic": None}, {"offset": SECRET}]
)
def test_a_record_that_kcat_cannot_have_written(validate, order, change):
    assert rules(validate, sent(order) | change) == ["unreadable-message"]


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ([("tenant", "12"), ("tries", "3"), ("content-type", "application/json")], []),
        ([("tenant", "12"), ("tries", struct.pack(">i", 3))], []),
        ([("tenant", "12"), ("tries", struct.pack(">i", 9))], ["wrong-header"]),
        ([("tenant", "12"), ("tries", "private")], ["wrong-header"]),
        ([("tenant", "private"), ("tenant", "12")], ["wrong-header"]),
        ([("tenant", "12"), (SECRET, b"\xff")], ["wrong-header"]),
        ([("tenant", b"\xff")], ["unchecked-part"]),
        ([("tenant", None)], ["missing-header"]),
        ([], ["missing-header"]),
    ],
)
def test_the_entrys_own_schema_for_headers(check, repo, headers, expected):
    fields = {"tenant": TEXT | {"pattern": "^[0-9]+$"}, "tries": {"type": "integer", "maximum": 5}}
    thing(repo, headers={"type": "object", "required": ["tenant"], "properties": fields, "additionalProperties": False})
    assert check(kcat("{}", "things", headers=headers)) == expected


def test_a_payload_that_travels_without_its_envelope(validate, order):
    record = sent(order, payload=json.dumps(order["payload"]))
    assert rules(validate, record, "--event", "OrderPlaced") == ["unchecked-part"]
    assert rules(validate, record | {"key": "a"}, "--event", "OrderPlaced@1") == ["unchecked-part", "wrong-key"]
    assert rules(validate, record, "--event", "OrderConfirmed") == ["invalid-message"]


ATTRIBUTES = {"specversion": "1.0", "id": "e-1", "source": "/shop", "type": "Thing"}
BINARY_MODE = {f"ce_{name}": value for name, value in ATTRIBUTES.items()} | {"content-type": "application/json"}
STRUCTURED = {"content-type": "application/cloudevents+json"}
WHOLE = json.dumps(ATTRIBUTES | {"data": {"id": "7"}})


@pytest.mark.parametrize(
    ("value", "key", "headers", "expected"),
    [
        ('{"id": "7"}', "7", BINARY_MODE, []),
        (None, None, BINARY_MODE, []),
        ('{"id": "7"}', "8", BINARY_MODE, ["wrong-key"]),
        ("[]", "7", BINARY_MODE, ["invalid-message"]),
        ('{"id": "7"}', "7", BINARY_MODE | {"ce_id": None}, ["invalid-message"]),
        ('{"id": "7"}', "7", BINARY_MODE | {"ce_type": SECRET}, ["unknown-message"]),
        ('{"id": "7"}', "7", [("ce_id", SECRET), *BINARY_MODE.items()], ["wrong-header"]),
        ('{"id": "7"}', "7", BINARY_MODE | {"content-type": "avro/binary"}, ["unreadable-message"]),
        (WHOLE, "7", STRUCTURED, []),
        (WHOLE, "7", BINARY_MODE | STRUCTURED, []),
        (WHOLE, "7", STRUCTURED | {"ce_type": SECRET}, ["wrong-header"]),
        (WHOLE, "7", {}, ["missing-header"]),
        (WHOLE, "7", BINARY_MODE, ["wrong-content-type"]),
    ],
)
def test_cloud_events(check, repo, value, key, headers, expected):
    envelope = {"required": list(ATTRIBUTES), "properties": dict.fromkeys(ATTRIBUTES, TEXT) | {"data": {}}}
    repo.write("contracts/catalog.yaml", {"envelope": {"schema": envelope}})
    thing(repo, key="data.id")
    assert check(kcat(value, "things", key, headers)) == expected
