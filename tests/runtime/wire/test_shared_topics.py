"""`catalog.read` finds a record's event, and `contract.read` skips another's."""

import json
from types import SimpleNamespace

import pytest

import eventbook
from eventbook import OtherEventError, UnknownEventError, UnknownSchemaError, WriterSchema
from runtime.wire.building import avro_bytes, avro_writer, framed, proto, refusal, write
from schemas.avro.building import array, enum, field, record

ID = field("id", "int")
AVRO = {name: record(name, ID, namespace="shop") for name in ("Placed", "Paid")}
PROTOBUF = {name: proto("int32 id = 1;", name) for name in ("Packed", "Shipped")}
NOTED = {"properties": {"type": {"type": "string"}, "data": {}}}
NAMES = [*AVRO, *PROTOBUF, "Noted"]
WRITERS = {
    **{1 + index: avro_writer(schema) for index, schema in enumerate(AVRO.values())},
    **{3 + index: WriterSchema("Protobuf", text) for index, text in enumerate(PROTOBUF.values())},
    5: WriterSchema("JSON Schema", "{}"),
}


def message_of(name):
    return {"type": "Noted", "data": {"id": 1}} if name == "Noted" else {"id": 1}


@pytest.fixture
def shop(repo):
    """Five events that look alike share the topic `shop`."""
    repo.write("contracts/catalog.yaml", {"envelope": {"schema": NOTED, "headers": {"event-type": "type"}}})
    for name, schema in {**AVRO, **PROTOBUF, "Noted": {"properties": {"id": {}}}}.items():
        write(repo, name, schema, message_of(name), topic="shop")
    return repo


@pytest.mark.parametrize("name", NAMES)
def test_a_record_is_known_by_its_headers_or_its_id(shop, name):
    catalog = eventbook.load(shop.root, writers=WRITERS)
    own, message = catalog.event(name), message_of(name)
    sent, with_id = own.record(message), own.record(message, schema_id=NAMES.index(name) + 1)
    by_envelope_header = sent._replace(headers={"Event-Type": name})
    for delivered in (sent, by_envelope_header, with_id, with_id.value):
        assert catalog.read(delivered) == (own, message)
        assert own.read(delivered) == message
        for other in set(catalog.contracts) - {own}:
            refusal(other.read, delivered, error=OtherEventError)
    assert catalog.validate(with_id.value) is own


def test_bytes_alone_are_never_guessed_at(shop):
    catalog = eventbook.load(shop.root)
    assert "`Packed v1`, `Paid v1`" in refusal(catalog.read, b"\2", topic="shop", error=UnknownEventError)
    assert "If it is binary, a header" in refusal(catalog.read, b"\2")
    refusal(catalog.read, framed(3, b"\0\x08\x01"), topic="shop", error=UnknownEventError)
    for label in ("Lost@1", "Placed@2"):
        headers = {"eventbook-event": label}
        refusal(catalog.read, b"\2", headers=headers, error=UnknownEventError)
        refusal(catalog.event("Placed").read, b"\2", headers=headers, error=OtherEventError)
    assert catalog.read(framed(99, json.dumps(message_of("Noted")).encode()), topic="shop").contract.type == "Noted"


def test_a_topic_with_one_binary_event_names_it(repo):
    write(repo, "Placed", AVRO["Placed"], topic="placed.{region}", alsoOn=["archive"])
    write(repo, "Packed", PROTOBUF["Packed"], topic="packed")
    write(repo, "Noted", {"properties": {"id": {}}}, topic="noted.{region}", alsoOn=["notes"])
    catalog = eventbook.load(repo.root)
    assert [catalog.read(b"\2", topic=one).contract.type for one in ("placed.eu", "archive")] == ["Placed"] * 2
    assert catalog.read(b"\x08\x01", topic="packed").contract.type == "Packed"
    assert [catalog.read(b'{"id": 1}', topic=one).contract.type for one in ("noted.eu", "notes")] == ["Noted"] * 2
    refusal(catalog.read, b"\2", topic="elsewhere")


def test_each_clients_message_is_taken(shop):
    catalog = eventbook.load(shop.root)
    sent = catalog.event("Paid").record({"id": 1})
    pairs = [("trace", None), *((name, text.encode()) for name, text in sent.headers.items())]
    with_attributes = SimpleNamespace(value=memoryview(sent.value), headers=tuple(pairs), topic="shop")
    with_methods = SimpleNamespace(value=lambda: sent.value, headers=lambda: pairs, topic=lambda: "shop")
    for message in (with_attributes, with_methods):
        assert catalog.read(message) == (catalog.event("Paid"), {"id": 1})
    tombstone = sent._replace(value=None, headers=None)
    for read in (catalog.read, catalog.event("Paid").read):
        assert "tombstone" in refusal(read, tombstone, error=OtherEventError)


def test_an_id_whose_schema_the_catalog_lacks_is_reported(repo):
    write(repo, "Placed", AVRO["Placed"])
    write(repo, "Changed", record("Value", ID, namespace="shop.changed"))
    writers = {
        1: avro_writer(record("Placed", ID, namespace="moved")),
        2: avro_writer(record("Value", ID, namespace="shop.deleted")),
        3: WRITERS[3],
        4: WriterSchema("JSON Schema", "{}"),
        5: WriterSchema("XML", "<a/>"),
    }
    catalog = eventbook.load(repo.root, writers=writers)
    assert catalog.read(framed(1, b"\2")).contract.type == "Placed"
    for number, body in {2: b"\2", 3: b"\0\x08\x01", 4: b"{}", 5: b"<a/>", 6: b"\2"}.items():
        with pytest.raises(UnknownSchemaError, match=f"has the schema id {number}, wh") as caught:
            catalog.read(framed(number, body))
        assert caught.value.schema_id == number
    refusal(catalog.event("Changed").read, framed(2, b"\2"), error=UnknownSchemaError)


def test_a_subject_whose_schema_is_a_union_of_events(shop):
    union = avro_writer(["shop.Paid", "shop.Placed"], **AVRO)
    catalog = eventbook.load(shop.root, writers={9: union})
    assert [catalog.read(framed(9, index + b"\2")) for index in (b"\0", b"\2")] == [
        (catalog.event("Paid"), {"id": 1}),
        (catalog.event("Placed"), {"id": 1}),
    ]
    for broken in (b"", b"\4\2", b"\1\2"):
        refusal(catalog.read, framed(9, broken))


def test_versions_that_share_their_records_name(repo):
    one, two = record("Placed", ID), record("Placed", field("id", "string"))
    later = record("Placed", field("id", "string"), field("note", "string"))
    write(repo, "Placed", one, topic="shop")
    write(repo, "Placed", two, version=2, topic="shop")
    catalog = eventbook.load(repo.root, writers=dict(enumerate(map(avro_writer, (one, two, later)), 1)))
    first, second = catalog.versions("Placed")
    assert catalog.read(framed(1, b"\2")).contract is first
    for raw in (framed(2, b"\0"), framed(3, avro_bytes(later, {"id": "", "note": ""}))):
        assert catalog.read(raw).contract is second
        refusal(first.read, raw, error=OtherEventError)
    refusal(catalog.read, b"\0", topic="shop", error=UnknownEventError)
    assert catalog.read(second.record({"id": ""})).contract is second


def test_nameless_json_is_known_by_its_id(repo):
    schemas = {name: {"properties": {"id": {"description": name}}} for name in ("Placed", "Paid")}
    for name, schema in schemas.items():
        write(repo, name, schema, topic="shop")
    catalog = eventbook.load(repo.root, writers={1: WriterSchema("JSON Schema", json.dumps(schemas["Paid"]))})
    assert catalog.read(framed(1, b"{}")).contract.type == "Paid"
    refusal(catalog.event("Placed").read, framed(1, b"{}"), error=OtherEventError)


def test_headers_that_an_entry_forbids_are_not_sent(repo):
    closed = {"properties": {"kind": {"const": "order-placed"}}, "additionalProperties": False}
    write(repo, "Placed", AVRO["Placed"], headers=closed)
    write(repo, "Paid", AVRO["Paid"])
    catalog = eventbook.load(repo.root)
    sent = catalog.event("Placed").record({"id": 1})
    assert sent.headers == {"kind": "order-placed"}
    assert catalog.read(sent.value, headers=sent.headers).contract.type == "Placed"


LINES = field("lines", array(record("Line", field("size", enum("Size", "S", "L")))))
WITH_LINES = {
    "avro": record("Placed", LINES, field("note", ["null", "string"], default=None)),
    **{
        syntax: proto(
            "repeated Line lines = 1; optional string note = 2; reserved 3;",
            "Placed",
            before="enum Size { S = 0; L = 1; } message Line { optional Size size = 1; }",
            syntax=f'syntax = "{syntax}";',
        )
        for syntax in ("proto2", "proto3")
    },
}


@pytest.mark.parametrize("language", WITH_LINES)
def test_cases_are_what_a_broker_would_deliver(repo, language):
    sample = {"lines": [{"size": "L"}], "note": "n"}
    write(repo, "Placed", WITH_LINES[language], sample, fields={"lines[].size": {"openEnum": True}})
    write(repo, "Paid", AVRO["Paid"])
    repo.write("contracts/events/samples/Placed-v1.extra.invalid.json", {**sample, "extra": 1})
    repo.write("contracts/events/samples/Placed-v1.mistyped.invalid.json", {**sample, "note": 1})
    cases = {one.id.removeprefix("Placed-v1-"): one for one in eventbook.load(repo.root).event("Placed").cases()}
    consumer = eventbook.load(repo.root)  # a service loads its own
    own = consumer.event("Placed")
    assert cases["valid-0"].raw == cases["invalid-extra-tolerated"].raw == own.record(sample).value
    refusal(own.read, cases.pop("invalid-mistyped").raw)
    for case in cases.values():
        assert case.valid and not case.raw.startswith(b"{")
        assert consumer.read(case.raw, headers=case.headers) == (own, own.read(case.raw))
    grown, member = cases["valid-0-with-unknown-fields"], cases["valid-0-with-new-member-of-lines[].size"]
    assert grown.raw.count(b"a new value") == 2
    assert "is not declared" in refusal(own.validate, grown.raw)
    assert own.read(member.raw)["lines"] == member.message["lines"] != sample["lines"]
    if language == "avro":
        assert grown.raw == framed(grown.schema_id, avro_bytes(json.loads(grown.writer.text), grown.message))


def test_a_new_member_of_a_protobuf_enum_sent_as_json_is_a_name(repo):
    entry = {"fields": {"lines[].size": {"openEnum": True}}, "contentType": "application/json"}
    write(repo, "Placed", WITH_LINES["proto3"], {"lines": [{"size": "L"}]}, **entry)
    assert json.loads(eventbook.load(repo.root).event("Placed").cases()[-1].raw) == {
        "lines": [{"size": "UNKNOWN_MEMBER"}]
    }
