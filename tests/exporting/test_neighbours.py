"""A small catalog tells its own records from those of the other events on a topic, as the whole catalog does."""

import json
from itertools import product

import pytest

import eventbook
from exporting.exports import Export, error_of
from runtime.test_undeclared import tagged

TEXT = {"type": "string"}
ENVELOPE = {"type": "object", "required": ["type", "payload"], "properties": {"type": TEXT, "payload": {}}}


def plain(name, **keywords):
    return {"type": "object", "properties": {"id": TEXT, name: TEXT}, **keywords}


def in_json(schema, message=(), **entry):
    return "JSON Schema", ".schema.json", json.dumps(schema), {"id": "a", **dict(message)}, entry


def in_avro(name, record_name, **entry):
    fields = [{"name": "id", "type": "string"}, {"name": name, "type": "string", "default": ""}]
    record = {"type": "record", "name": record_name, "fields": fields}
    return "Avro", ".avsc", json.dumps(record), {"id": "a"}, entry


def in_protobuf(name, package):
    text = f'syntax = "proto3"; package {package}; message Event {{ string id = 1; string {name} = 2; }}'
    return "Protobuf", ".proto", text, {"id": "a"}, {}


def header(name, value):
    return {"properties": {name: {"const": value}}}


KINDS = {
    "Enveloped": lambda name: (*in_json(plain(name))[:3], {"type": name, "payload": {}}, {"envelope": True}),
    "Tagged": lambda name: in_json(tagged("kind", name, id=TEXT), {"kind": name}),
    "Marked": lambda name: in_json(tagged("what", name, id=TEXT) | {"required": []}),
    "Titled": lambda name: in_json(plain(name, title=name)),
    "Untitled": lambda name: in_json(plain(name)),
    "Namesake": lambda name: in_json(plain(name, title="Event")),
    "Headed": lambda name: in_json(plain(name), headers=header("kind", name)),
    "Avro": lambda name: in_avro(name, f"{name}.Event"),
    "AvroNamesake": lambda name: in_avro(name, "Value"),
    "Cloud": lambda name: in_avro(name, f"{name}.Event", headers=header("ce_type", f"com.example.{name}")),
    "Protobuf": lambda name: in_protobuf(name, name),
    "ProtobufNamesake": lambda name: in_protobuf(name, "events"),
}
"""These are the ways in which a record says which event it is."""


def records_of(contract, message, schema_id):
    """Gives it with and without its schema id, and with each set of headers that a producer may send."""
    constants = {row.path: row.values[0] for row in contract.entry.header_fields}
    for record in (contract.record(message), contract.record(message, schema_id=schema_id)):
        for headers in (constants, constants | record.headers, {"ce_type": contract.type} | constants):
            yield record.value, headers


def by_topic(catalog, name, value, headers):
    """Reads as a consumer does that asks the catalog which event it is, and skips those that it has no use for."""
    if catalog.read(value, headers=headers, topic=name).contract.type != name:
        raise eventbook.OtherEventError("It is another's.")


def by_contract(catalog, name, value, headers):
    catalog.event(name).read(value, headers=headers)


def test_each_record_gets_the_whole_catalogs_verdict(repo):
    """Each pair of kinds has a topic to itself, which is named after the event that is consumed."""
    repo.write("contracts/catalog.yaml", {"envelope": {"schema": ENVELOPE}})
    sent, writers = [], {}
    pairs = {f"{a}With{b}": (a, b) for a, b in product(KINDS, repeat=2) if a == b or "Namesake" not in a + b}
    for topic, kinds in pairs.items():
        for name, kind in zip((f"{topic}Made", f"{topic}Sold"), kinds, strict=True):
            language, suffix, text, message, entry = KINDS[kind](name)
            repo.write(f"contracts/events/{name}{suffix}", text)
            repo.event(name, topic=f"{topic}Made", **{"envelope": False} | entry)
            sent.append((f"{topic}Made", name, message))
            writers[len(sent)] = eventbook.WriterSchema(language, text)
    repo.write("contracts/services/audit.yaml", {"consumes": [f"{topic}Made" for topic in pairs]})
    export = Export(repo, "audit")
    skipped, refused = eventbook.OtherEventError, eventbook.InvalidMessageError
    seen = set()
    for registry in (writers, None):
        whole, small = (eventbook.load(root, writers=registry) for root in (repo.root, export.root))
        for schema_id, (own, name, message) in enumerate(sent, 1):
            records = records_of(whole.event(name), message, schema_id)
            for (value, headers), read in product(records, (by_contract, by_topic)):
                truth, ours = (error_of(read, one, own, value, headers) for one in (whole, small))
                allowed = {truth}
                is_unnamed = not headers and not (registry and value.startswith(b"\0"))
                is_binary = whole.event(name).encoding == whole.event(own).encoding == "binary"
                if is_unnamed and ((read is by_topic and name != own) or is_binary):
                    allowed.add(refused)  # only the other event's schema could settle which it is
                if read is by_topic and name != own and truth is refused:
                    allowed.add(skipped)  # the whole catalog also has to decode it
                assert ours in allowed, (read.__name__, name, value, headers, bool(registry))
                seen.add(ours)
    assert seen == {None, skipped, refused}


def test_an_own_message_with_a_neighbours_schema_id_is_not_skipped(repo):
    repo.event("Made", tagged("kind", "Made"), topic="things")
    repo.event("Sold", plain("Sold", title="Sold"), topic="things")
    repo.write("contracts/services/audit.yaml", {"consumes": ["Made"]})
    writers = {1: eventbook.WriterSchema("JSON Schema", repo.read("contracts/events/Sold.schema.json"))}
    small = eventbook.load(Export(repo, "audit").root, writers=writers)
    assert error_of(small.event("Made").read, b'\0\0\0\0\1{"kind": "Made"}') is eventbook.InvalidMessageError


@pytest.mark.parametrize("kind", ["Titled", "Untitled", "Avro", "AvroNamesake", "Protobuf", "ProtobufNamesake"])
def test_a_neighbours_change_matters_only_where_no_name_tells_it_apart(repo, kind):
    for name in ("Made", "Sold"):
        _, suffix, text, _, _ = KINDS[kind](name)
        repo.write(f"contracts/events/{name}{suffix}", text)
        repo.event(name, topic="things")
    repo.write("contracts/services/audit.yaml", {"consumes": ["Made"]})
    export = Export(repo, "audit")
    repo.edit(f"contracts/events/Sold{suffix}", "id", "number")
    assert export.stale() == ([] if kind in ("Titled", "Avro", "Protobuf") else ["contracts/catalog.yaml"])
