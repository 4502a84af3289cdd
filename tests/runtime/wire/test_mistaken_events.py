"""A record is neither read as another event than it is, nor skipped by the consumer that it is for."""

import json

import pytest

import eventbook
from eventbook import ContractError, OtherEventError, UnknownEventError, UnknownSchemaError, WriterSchema
from runtime.wire.building import avro_writer, framed, lone, proto, refusal, write
from schemas.avro.building import field, record

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
ALIKE = {
    "avro": lambda name, first: record(name, field(first, "string")),
    "protobuf": lambda name, first: proto(f"string {first} = 1;", name),
}


@pytest.mark.parametrize("language", ALIKE)
class TestBinaryThatNamesNoEvent:
    def load(self, repo, language, topic):
        write(repo, "Placed", ALIKE[language]("Placed", "order"), topic="shop")
        write(repo, "Left", ALIKE[language]("Left", "buyer"), topic=topic)
        catalog = eventbook.load(repo.root)
        return catalog.event("Placed"), catalog.event("Left").record({"buyer": "ada"})

    def test_it_is_refused_where_a_neighbour_fits_as_well(self, repo, language):
        placed, left = self.load(repo, language, "shop")
        for delivered in (left.value, left._replace(headers={}), left._replace(headers={}, topic="test.shop")):
            assert "`Placed v1` or `Left v1`" in refusal(placed.read, delivered, error=UnknownEventError)
        refusal(placed.read, left, error=OtherEventError)
        assert placed.read(left.value, headers={"eventbook-event": "Placed@1"}) == {"order": "ada"}

    def test_the_topic_that_it_came_from_counts(self, repo, language):
        placed, left = self.load(repo, language, "buyers")
        refusal(placed.read, left._replace(headers={}), error=UnknownEventError)
        assert placed.read(placed.record({"order": "7"}).value) == {"order": "7"}


def test_a_neighbour_that_fits_worse_is_no_obstacle(repo):
    write(repo, "Placed", proto("string order = 1; int32 total = 2;", "Placed"), topic="shop")
    write(repo, "Left", proto("string buyer = 1;", "Left"), topic="shop")
    write(repo, "Paid", record("Paid", field("total", "double")), topic="shop")
    catalog = eventbook.load(repo.root)
    placed, left, order = catalog.event("Placed"), catalog.event("Left"), {"order": "7", "total": 5}
    for schema_id in (None, 7):
        raw = placed.record(order, schema_id=schema_id).value
        assert placed.read(raw) == order
        refusal(left.read, raw, error=UnknownEventError)


class TestHeadersThatWereCopiedFromAnotherRecord:
    @pytest.fixture
    def catalog(self, repo):
        schemas = {name: record(name, field("id", "int")) for name in ("Placed", "Paid")}
        for name, schema in schemas.items():
            write(repo, name, schema, topic="shop")
        write(repo, "Noted", {"required": ["type"], "properties": {"type": {"const": "Noted"}}}, topic="shop")
        return lambda **options: eventbook.load(repo.root, **options), avro_writer(schemas["Paid"])

    @pytest.mark.parametrize("prefix", [b"", framed(9, b"")])
    def test_json_that_names_itself_is_read(self, catalog, prefix):
        loaded = catalog[0]()
        copied, noted = loaded.event("Placed").record({"id": 1}).headers, loaded.event("Noted")
        raw = prefix + b'{"type": "Noted"}'
        assert noted.read(raw, headers=copied) == {"type": "Noted"}
        assert loaded.read(raw, headers=copied).contract is noted

    def test_an_id_that_contradicts_them_is_a_fault(self, catalog):
        loaded = catalog[0](writers={7: catalog[1]})
        copied = loaded.event("Placed").record({"id": 1}).headers
        for read in (loaded.read, loaded.event("Paid").read):
            assert "headers name" in refusal(read, framed(7, b"\2"), headers=copied, error=UnknownSchemaError)


def test_the_headers_suit_a_value_from_another_serializer(repo):
    schema = record("Order", field("id", "int"))
    order = lone(repo, schema, writers={7: avro_writer(schema)})
    assert order.headers({"id": 1}) == {"eventbook-event": "Order@1"}
    for headers in (order.headers({"id": 1}), order.record({"id": 1}).headers):
        for value in (b"\2", framed(7, b"\2"), b'{"id": 1}'):
            assert order.read(value, headers=headers) == {"id": 1}


def test_binary_that_begins_as_json_does_is_skipped_by_a_json_consumer(repo):
    write(repo, "Left", proto("string buyer = 1;", "Left"))
    write(repo, "Noted", {"properties": {"id": {}}})
    catalog = eventbook.load(repo.root)
    raw = catalog.event("Left").record({"buyer": "a" * ord("{")}).value
    assert raw.startswith(b"\n{")
    refusal(catalog.event("Noted").read, raw, headers={"ce_type": "Left"}, error=OtherEventError)


def json_schema(title, **properties):
    return {"type": "object", "properties": properties} | ({"title": title} if title else {})


def json_writer(schema, **references):
    return WriterSchema("JSON Schema", json.dumps(schema), {name: json.dumps(one) for name, one in references.items()})


ORDER = json_schema("Order", kind={"enum": ["sale"]}, id=TEXT, total=NUMBER) | {"required": ["kind"]}
SALE = {"kind": "sale", "id": "7"}


@pytest.mark.parametrize(
    "writer",
    [
        json_schema("Order", id=TEXT, coupon=TEXT),
        json_schema("Renamed", **ORDER["properties"], coupon=TEXT),
        json_schema("Renamed", id=TEXT),
        json_schema(None, id=TEXT, coupon=TEXT),
        {"$ref": "missing.json"},
        True,
    ],
)
def test_json_under_the_id_of_what_may_be_a_revision_is_read(repo, writer):
    order = lone(repo, ORDER, writers={7: json_writer(writer)})
    assert order.read(order.record(SALE, schema_id=7)) == SALE


@pytest.mark.parametrize(
    "writer",
    [
        json_schema("Refund", id=TEXT, reason=TEXT),
        json_schema(None, reason=TEXT),
        json_schema("Order", kind={"const": "refund"}, id=TEXT, total=NUMBER),
    ],
)
def test_valid_json_under_the_id_of_another_schema_is_refused(repo, writer):
    order = lone(repo, ORDER, writers={7: json_writer(writer)})
    assert "schema id 7" in refusal(order.read, framed(7, json.dumps(SALE).encode()), error=UnknownSchemaError)
    for schema_id in (7, 8):
        refusal(order.record, SALE, schema_id=schema_id, error=ContractError)


def test_an_id_may_be_that_of_the_payload_alone(repo):
    repo.write("contracts/catalog.yaml", {"envelope": {"schema": json_schema(None, type=TEXT, data={})}})
    order = lone(repo, ORDER, writers={7: json_writer(ORDER)})
    message = {"type": "Order", "data": SALE}
    assert order.read(order.record(message, schema_id=7)) == message


def test_the_id_of_a_later_revision_names_json_that_does_not_name_itself(repo):
    for name in ("Placed", "Paid"):
        write(repo, name, json_schema(name, id=TEXT), topic="shop")
    catalog = eventbook.load(repo.root, writers={7: json_writer(json_schema("Paid", id=TEXT, note=TEXT))})
    assert catalog.read(framed(7, b"{}")).contract.type == "Paid"
    refusal(catalog.event("Placed").read, framed(7, b"{}"), error=OtherEventError)


def test_a_json_schema_that_was_imported_with_its_references_is_known_by_its_id(repo, registry):
    registry.register("money", json_schema(None, cents=NUMBER), "JSON")
    references, ids = [("https://example.com/money", "money", 1)], {}
    for name in ("placed", "paid"):
        schema = json_schema(None, **{name: {"$ref": "https://example.com/money"}})
        ids[name] = registry.register(f"{name}-value", schema, "JSON", references)
    repo.write("contracts/catalog.yaml", {})
    repo.ok("import", "--registry", registry.url)
    catalog = eventbook.load(repo.root, registry=registry.url)
    assert {name: catalog.read(framed(one, b"{}")).contract.type.lower() for name, one in ids.items()} == {
        name: name for name in ids
    }


def test_an_export_does_not_guess_on_a_topic_that_it_shares(repo):
    write(repo, "Placed", ALIKE["protobuf"]("Placed", "order"), {"order": "7"}, topic="shop", owner="sales")
    write(repo, "Left", ALIKE["protobuf"]("Left", "buyer"), {"buyer": "ada"}, topic="shop", owner="people")
    repo.ok("export", "--service", "sales", "--out", repo.root / "out")
    placed = eventbook.load(repo.root / "out").event("Placed")
    sent = placed.record({"order": "7"})
    assert placed.read(sent) == {"order": "7"}
    assert "that this catalog lacks" in refusal(placed.read, sent.value, error=UnknownEventError)
