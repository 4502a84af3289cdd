"""A waiver of a change of envelope or language covers no break of a field."""

import pytest

from evolution.changes import TEXT, declare, diff, record, subscribe

ENVELOPE = {"type": "object", "required": ["payload"], "properties": {"payload": {"type": "object"}, "at": TEXT}}
ORDER = record(note=TEXT, size={"type": "integer"}, secretWord=TEXT | {"default": "a", "x-classification": "pii"})


def waivers(*names):
    pairs = (name.partition(" ")[::2] for name in names)
    return [{"rule": rule, "reason": "Agreed with billing."} | ({"field": at} if at else {}) for rule, at in pairs]


def errors(repo):
    return {f"{one['rule']} {one.get('field', '')}".strip() for one in diff(repo) if one["severity"] == "error"}


def start(repo, schema, **entry):
    repo.write("contracts/catalog.yaml", {"envelope": {"schema": "envelope.schema.json"}})
    repo.write("contracts/envelope.schema.json", ENVELOPE)
    declare(repo, schema=schema, **entry)
    subscribe(repo, 1)
    repo.commit()


@pytest.mark.parametrize(
    ("before", "after", "breaks"),
    [
        ({}, {"envelope": False}, {"field-removed payload.note", "type-changed size"}),
        ({"envelope": False}, {}, {"field-removed note", "type-changed payload.size"}),
    ],
)
def test_the_fields_are_compared_where_the_envelope_comes_or_goes(repo, before, after, breaks):
    start(repo, ORDER, **before)
    declare(repo, schema=ORDER, accept=waivers("envelope-changed"), **after)
    assert errors(repo) == set()
    changed = record(size=TEXT, secretWord=TEXT | {"default": "Ann Lee", "x-classification": "pii"})
    declare(repo, schema=changed, accept=waivers("envelope-changed"), **after)
    assert errors(repo) == breaks
    assert "Ann Lee" not in str(diff(repo))
    declare(repo, schema=changed, accept=waivers("envelope-changed", *breaks), **after)
    assert errors(repo) == set()


def test_a_schema_that_spelt_the_envelope_out_keeps_its_shape(repo):
    start(repo, ENVELOPE | {"properties": ENVELOPE["properties"] | {"payload": ORDER}}, envelope=False)
    declare(repo, schema=ORDER | {"required": ["id", "note"]})
    assert errors(repo) == {"required-field-added payload.note"}


AVRO = """{"type": "record", "name": "Order", "fields": [
  {"name": "id", "type": "string"},
  {"name": "placed_at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
  {"name": "lines", "type": {"type": "array", "items": {"type": "record", "name": "Line", "fields": [%s]}}}%s]}"""
PROTO = """syntax = "proto3"; import "google/protobuf/timestamp.proto";
message Order { string id = 1; google.protobuf.Timestamp placed_at = 2; repeated Line lines = 3; %s }
message Line { %s }"""
LOST = {"field-removed payload.lines[].sku", "type-changed lines[].count"}


@pytest.mark.parametrize(
    ("suffix", "text", "breaks"),
    [
        (".avsc", AVRO % ('{"name": "sku", "type": "string"}, {"name": "count", "type": "long"}', ""), set()),
        (
            ".avsc",
            AVRO % ('{"name": "count", "type": "string"}', ', {"name": "shop", "type": "string"}'),
            LOST | {"required-field-added shop"},
        ),
        (".proto", PROTO % ("", "string sku = 1; int64 count = 2;"), set()),
        (".proto", PROTO % ("string shop = 4;", "bool count = 2;"), LOST),
    ],
)
def test_the_fields_are_compared_where_the_language_changes(repo, suffix, text, breaks):
    line = {"type": "object", "properties": {"sku": TEXT, "count": {"type": "integer"}}}
    start(repo, record(placedAt=TEXT | {"format": "date-time"}, lines={"type": "array", "items": line}))
    (repo.root / "contracts/events/order-v1.schema.json").unlink()
    repo.write(f"contracts/events/order-v1{suffix}", text)
    entry = {"eventType": "Order", "topic": "orders", "retention": "30d"}
    repo.event("order-v1", accept=waivers("format-changed"), **entry)
    assert errors(repo) == breaks
    repo.event("order-v1", accept=waivers("format-changed", *breaks), **entry)
    assert errors(repo) == set()
