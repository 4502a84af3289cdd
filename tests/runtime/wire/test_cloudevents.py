"""CloudEvents, by their Kafka binding."""

import json

import pytest

import eventbook
from eventbook import OtherEventError, UnknownEventError
from runtime.wire.building import SECRET, proto, refusal, write

TEXT = {"type": "string"}
ATTRIBUTES = dict.fromkeys(("specversion", "id", "source", "type", "datacontenttype"), TEXT)
ENVELOPE = {
    "type": "object",
    "properties": {**ATTRIBUTES, "sequence": {"type": "integer"}, "replayed": {"type": "boolean"}, "data": {}},
    "required": ["specversion", "id", "source", "type"],
}
EVENT = {"specversion": "1.0", "id": "7", "source": "/shop", "type": "shop.placed", "data": {"total": 1}}
STRUCTURED = {"content-type": "application/cloudevents+json; charset=UTF-8"}
HEADERS = {f"ce_{name}": value.encode() for name, value in EVENT.items() if name != "data"}
TOTAL = {"properties": {"total": {"type": "integer"}}, "required": ["total"]}


@pytest.fixture
def events(repo):
    repo.write("contracts/catalog.yaml", {"envelope": {"schema": ENVELOPE}})
    write(repo, "shop.placed", TOTAL, topic="shop")
    write(repo, "shop.paid", TOTAL, topic="shop")
    write(repo, "shop.noted", {"type": ["string", "null"], "properties": {}}, topic="shop")
    write(repo, "shop.shipped", proto("int32 total = 1;"), topic="shop")
    return eventbook.load(repo.root)


def test_a_record_is_in_structured_mode(events):
    placed = events.event("shop.placed")
    record = placed.record(EVENT)
    assert record.headers == placed.headers(EVENT) == STRUCTURED and json.loads(record.value) == EVENT
    assert events.read(record) == (placed, EVENT)


@pytest.mark.parametrize(
    "headers",
    [
        {**HEADERS, "Content-Type": "Application/CloudEvents+JSON"},
        {**HEADERS, "content-type": "application/json"},
        {"ce_type": "shop.placed"},
        {"ce_type": "shop.paid"},
    ],
)
def test_a_structured_event_may_repeat_its_attributes(events, headers):
    assert events.read(json.dumps(EVENT).encode(), headers=headers) == (events.event("shop.placed"), EVENT)


def test_binary_mode_gives_the_same_event(events):
    placed, value = events.event("shop.placed"), b'{"total": 1}'
    assert events.read(value, headers=HEADERS) == (placed, EVENT)
    more = {**HEADERS, "content-type": b"application/json", "ce_sequence": b"12", "ce_replayed": b"true"}
    typed = {"datacontenttype": "application/json", "sequence": 12, "replayed": True}
    assert placed.read(value, headers=list(more.items())) == EVENT | typed
    refusal(events.event("shop.paid").read, value, headers=HEADERS, error=OtherEventError)
    unknown = {**HEADERS, "ce_type": SECRET}
    refusal(placed.read, value, headers=unknown, error=OtherEventError)
    assert "`ce_type` that names no event" in refusal(events.read, value, headers=unknown, error=UnknownEventError)


@pytest.mark.parametrize(
    ("value", "headers", "cause"),
    [
        (b'{"total": "1"}', {}, "`data.total` must be an integer"),
        (b'{"total": 1}', {"ce_id": None}, "`id` is required"),
        (b'{"total": 1}', {"ce_sequence": SECRET}, "`sequence` must be an integer"),
        (None, {}, "`data` is required"),
        (b"\x89PNG", {"content-type": "image/png"}, "is neither JSON nor UTF-8 text"),
    ],
)
def test_faults_in_binary_mode(events, value, headers, cause):
    assert cause in refusal(events.read, value, headers=HEADERS | headers)


def test_data_that_is_text_absent_or_binary(events):
    noted = {**HEADERS, "ce_type": "shop.noted"}
    assert events.read("é".encode(), headers=noted | {"content-type": "text/plain"}).message["data"] == "é"
    assert "data" not in events.read(None, headers=noted).message
    shipped = {**HEADERS, "ce_type": "shop.shipped", "content-type": "application/protobuf"}
    assert events.read(b"\x08\x01", headers=shipped) == (events.event("shop.shipped"), {"total": 1})
    refusal(events.event("shop.placed").read, b"\x08\x01", headers=shipped, error=OtherEventError)


def test_a_schema_that_describes_the_whole_event(repo):
    for name in ("placed", "paid"):
        write(repo, name, {"properties": {**ATTRIBUTES, "type": {"const": f"shop.{name}"}, "data": TOTAL}})
    catalog = eventbook.load(repo.root)
    assert catalog.event("placed").record(EVENT).headers == STRUCTURED
    assert catalog.read(b'{"total": 1}', headers=HEADERS) == (catalog.event("placed"), EVENT)


def test_a_type_that_the_catalog_spells_otherwise_is_never_skipped_in_silence(repo):
    write(repo, "OrderPlaced", proto("int32 total = 1;"))
    write(repo, "OrderPaid", TOTAL)
    catalog = eventbook.load(repo.root)
    refusal(catalog.event("OrderPlaced").read, b"\x08\x01", headers=HEADERS, error=UnknownEventError)
    assert catalog.event("OrderPaid").read(b'{"total": 1}', headers=HEADERS) == {"total": 1}
    declared = {"properties": {"ce_type": {"const": "shop.placed"}}}
    write(repo, "OrderPlaced", proto("int32 total = 1;"), headers=declared)
    catalog = eventbook.load(repo.root)
    assert catalog.read(b"\x08\x01", headers=HEADERS) == (catalog.event("OrderPlaced"), {"total": 1})
    refusal(catalog.event("OrderPlaced").read, b"", headers={"ce_type": "shop.lost"}, error=OtherEventError)
