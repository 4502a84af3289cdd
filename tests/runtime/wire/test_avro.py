"""Avro's binary encoding, held to fastavro and to Apache's own library."""

import datetime
import io
import json
import math
import pickle
import tracemalloc
import uuid
from decimal import Decimal
from random import Random

import avro.io
import avro.schema
import fastavro
import pytest

import eventbook
from eventbook import UnknownSchemaError
from runtime.wire.building import SECRET, avro_bytes, avro_datum, avro_writer, framed, lone, refusal
from schemas.avro.building import array, catalog_of, enum, field, fixed, logical, map_of, order, record
from schemas.avro.random_schemas import Maker, as_json, covering_data, sent
from support import corpus_lines

UTC = datetime.UTC
MONEY = logical("bytes", "decimal", precision=38, scale=2)
ID = "123e4567-e89b-42d3-a456-426614174000"


def contract(schema, writer=None, **entry):
    writers = {7: avro_writer(writer)}.get if writer else None
    return eventbook.Catalog(catalog_of(schema, **entry), writers).contracts[0]


def holding(type_, **more):
    return order(field("v", type_, **more))


@pytest.mark.parametrize(
    ("type_", "value", "datum"),
    [
        ("long", -(2**63), -(2**63)),
        ("long", 2**63 - 1, 2**63 - 1),
        ("boolean", True, True),
        ("float", 0.1, 0.10000000149011612),
        ("float", 3.4028234663852886e38, 3.4028234663852886e38),
        ("double", "-Infinity", -math.inf),
        ("string", "é😀\0", "é😀\0"),
        ("bytes", "\0\xff", b"\0\xff"),
        (fixed("Two", 2), "\0\xff", b"\0\xff"),
        (logical("int", "date"), "1969-12-31", datetime.date(1969, 12, 31)),
        (logical("int", "time-millis"), "13:30:44.120", datetime.time(13, 30, 44, 120_000)),
        (logical("long", "time-micros"), "00:00:00", datetime.time()),
        (
            logical("long", "timestamp-millis"),
            "1969-12-31T23:59:59.999Z",
            datetime.datetime(1969, 12, 31, 23, 59, 59, 999_000, UTC),
        ),
        (logical("long", "timestamp-micros"), "0001-01-01T00:00:00Z", datetime.datetime(1, 1, 1, tzinfo=UTC)),
        (logical("long", "local-timestamp-millis"), "2026-03-29T02:30:00", datetime.datetime(2026, 3, 29, 2, 30)),
        (logical("string", "uuid"), ID, uuid.UUID(ID)),
        (MONEY, 412.5, Decimal("412.50")),
        (MONEY, -1.28, Decimal("-1.28")),
        (fixed("Sum", 4, logicalType="decimal", precision=9), -7, Decimal(-7)),
        (["float", "double"], 0.1, 0.1),
        (["double", "long"], 2**60 + 1, 2**60 + 1),
        (["bytes", "string"], "é", "é"),
        (["string", map_of("string")], {"k": "a"}, {"k": "a"}),
        (array(["null", enum("Size", "S", "L")]), [None, "L"], [None, "L"]),
        (array(record("Empty")), [{}, {}], [{}, {}]),
    ],
)
def test_each_type_goes_both_ways(type_, value, datum):
    schema = holding(type_)
    own = contract(schema)
    raw = own.record({"v": value}).value
    assert avro_datum(schema, raw) == {"v": datum}
    assert own.read(raw) == {"v": value}


@pytest.mark.parametrize(
    ("type_", "given", "written", "read"),
    [
        (logical("long", "timestamp-nanos"), "1970-01-01T00:00:01.000000001Z", 10**9 + 1, None),
        (logical("long", "timestamp-millis"), "1970-01-01T01:00:00.0019+01:00", 1, "1970-01-01T00:00:00.001Z"),
        (logical("long", "timestamp-millis"), 5000, 5000, "1970-01-01T00:00:05Z"),
        (logical("long", "timestamp-millis"), 2**62, 2**62, None),
        (logical("int", "date"), 2**31 - 1, 2**31 - 1, None),
        (logical("int", "time-millis"), -1, -1, None),
    ],
)
def test_times_that_python_cannot_hold(type_, given, written, read):
    own = contract(holding(type_))
    raw = own.record({"v": given}).value
    assert raw == avro_bytes("long", written)
    assert own.read(raw) == {"v": read or given}


def test_nan_and_a_fixed_uuid():
    own = contract(order(field("n", "double"), field("id", fixed("Id", 16, logicalType="uuid"))))
    raw = own.record({"n": "NaN", "id": ID}).value
    assert math.isnan(avro_datum("double", raw[:8])) and raw[8:] == uuid.UUID(ID).bytes
    assert own.read(raw) == {"n": "NaN", "id": ID}


def test_a_decimal_keeps_its_digits():
    own, digits = contract(holding(MONEY)), "123456789012345678901234567890123456.78"
    for message in ({"v": Decimal(digits)}, f'{{"v": {digits}}}'):
        raw = own.record(message).value
        assert avro_datum(holding(MONEY), raw) == {"v": Decimal(digits)}
        assert str(own.read(raw)["v"]) == digits
        assert own.record(own.read(raw)).value == raw
    assert "2 after it" in refusal(own.record, {"v": Decimal("1234567890123456789012345678901.001")})


@pytest.mark.parametrize(
    ("type_", "value", "cause"),
    [
        (logical("long", "timestamp-nanos"), "2300-01-01T00:00:00Z", "is out of the range of `timestamp-nanos`"),
        (logical("bytes", "decimal", precision=4), SECRET, "must have at most 4 digit(s)"),
        ("double", 10**400, "must fit in a double"),
    ],
)
def test_what_the_encoding_cannot_carry_is_a_fault_at_its_field(type_, value, cause):
    own = contract(holding(map_of(array(type_))))
    assert f"`v.*[]` {cause}" in refusal(own.record, {"v": {SECRET: [value]}})


def test_a_number_past_a_doubles_range_is_not_sent_as_infinity():
    assert "must fit in a double" in refusal(contract(holding("double")).record, '{"v": 1e400}')


def test_records_that_look_alike_keep_their_branch():
    schema = holding([record("Created", field("id", "int")), record("Deleted", field("id", "int"))])
    own, raw = contract(schema), avro_bytes(schema, {"v": ("shop.Deleted", {"id": 1})})
    message = own.read(raw)
    assert message == {"v": {"id": 1}} and message["v"].name == "shop.Deleted"
    assert (
        own.record(pickle.loads(pickle.dumps(message))).value == raw == own.record({"v": {"Deleted": {"id": 1}}}).value
    )


def test_a_map_that_looks_like_a_wrapper_stays_a_map():
    schema = holding(["string", map_of("string")])
    own, raw = contract(schema), avro_bytes(schema, {"v": {"string": "a"}})
    assert own.read(raw) == {"v": {"string": "a"}}
    assert own.record(own.read(raw)).value == raw


def test_random_schemas_go_both_ways():
    messages = 0
    for seed in range(150):
        schema = Maker(Random(seed)).schema()
        own, apache = contract(schema), avro.io.DatumReader(avro.schema.parse(json.dumps(schema)))
        for datum in covering_data(schema):
            raw, plain = avro_bytes(schema, datum), as_json(datum, wrapped=False)
            record = own.record(as_json(datum, wrapped=True))
            assert record.value == raw, schema
            assert as_json(apache.read(avro.io.BinaryDecoder(io.BytesIO(raw))), wrapped=False) == plain
            assert same(own.read(record), plain), schema
            assert own.read(own.record(own.read(record))) == own.read(record)
            messages += 1
    assert messages > 500


def same(got, meant, *, extras=False):
    if isinstance(meant, dict):
        has_keys = got.keys() >= meant.keys() if extras else got.keys() == meant.keys()
        return has_keys and all(same(got[key], meant[key], extras=extras) for key in meant)
    if isinstance(meant, list):
        return len(got) == len(meant) and all(same(*pair, extras=extras) for pair in zip(got, meant, strict=True))
    return got == (pytest.approx(meant) if isinstance(meant, float) else meant)


def test_random_revisions_are_resolved_as_fastavro_resolves_them():
    verdicts = []
    for seed in range(200):
        maker = Maker(Random(seed))
        old = maker.schema()
        new = maker.revision(old)
        for writer, reader in ((old, new), (new, old)):
            own = contract(reader, writer)
            for datum in covering_data(writer)[:8]:
                raw, headers = framed(7, avro_bytes(writer, datum)), {"eventbook-event": "OrderPlaced@1"}
                try:
                    meant = as_json(sent(datum, writer, reader), wrapped=False)
                except fastavro.read.SchemaResolutionError:
                    meant = None
                verdicts.append(meant is not None)
                if meant is None:
                    with pytest.raises(eventbook.InvalidMessageError):
                        own.read(raw, headers=headers)
                elif '"default": "' not in json.dumps(reader) or '"enum"' not in json.dumps(reader):
                    assert same(own.read(raw, headers=headers), meant, extras=True), (writer, reader)
    assert 0.1 < verdicts.count(False) / len(verdicts) < 0.5


def test_real_schemas_go_both_ways():
    for line in corpus_lines("avro/openedx-schemas.jsonl"):
        schema = line["schema"]
        own = contract(schema)
        for datum in covering_data(schema)[:10]:
            raw = avro_bytes(schema, datum)
            assert own.record(own.read(raw)).value == raw, line["id"]


def test_a_writers_fields_are_found_by_name_and_its_units_are_kept():
    writer = order(
        field("note", "string"),
        field("size", enum("Size", "XL", "S")),
        field("at", logical("long", "timestamp-micros")),
        field("sum", logical("bytes", "decimal", precision=9, scale=1)),
        field("old", "int"),
    )
    reader = order(
        field("new", "long", aliases=["old"]),
        field("sum", MONEY),
        field("at", logical("long", "timestamp-millis")),
        field("size", enum("Size", "S", default="S")),
        field("days", array(logical("int", "date")), default=[1]),
    )
    raw = framed(7, avro_bytes(writer, {"note": "n", "size": "XL", "at": 10**6, "sum": Decimal("1.5"), "old": 3}))
    own = contract(reader, writer)
    own.read(raw)["days"].clear()
    read = {"note": "n", "size": "XL", "at": "1970-01-01T00:00:01Z", "sum": 1.5, "new": 3, "days": ["1970-01-02"]}
    assert own.read(raw) == read
    assert "`note` is not declared" in refusal(own.validate, raw)


@pytest.mark.parametrize(
    ("written", "datum", "read", "cause"),
    [
        ("string", SECRET, "int", "must be int, but was written as string"),
        (logical("int", "date"), 1, "string", "must be string, but was written as int"),
        (logical("int", "date"), 1, logical("long", "timestamp-millis"), "but was written as date"),
        (logical("long", "timestamp-millis"), 2**62, logical("long", "timestamp-micros"), "is out of the range"),
        (enum("Size", "XL"), "XL", enum("Size", "S"), 'must be "S"'),
        ("bytes", SECRET.encode() + b"\xff", "string", "must be UTF-8 text"),
    ],
)
def test_a_value_is_never_read_as_another(written, datum, read, cause):
    raw = framed(7, avro_bytes(holding(written), {"v": datum}))
    assert cause in refusal(contract(holding(read), holding(written)).read, raw)


def test_a_writer_with_references_and_a_wrong_default(repo):
    money = record("Money", field("cents", "long", default="none"), namespace="shop")
    writers = {7: avro_writer(holding("shop.Money"), **{"shop.Money": money}), 8: avro_writer(holding("shop.Lost"))}
    own = lone(repo, holding(record("Money", field("cents", "long"))), writers=writers)
    assert own.read(framed(7, b"\2")) == {"v": {"cents": 1}}
    assert "id 8, whose schema cannot be read" in refusal(own.read, framed(8, b"\2"), error=UnknownSchemaError)


def test_unframed_bytes_of_another_revision_are_refused():
    old = order(field("from", "string"), field("to", "string"))
    message = {"from": "a", "to": SECRET}
    record = contract(old).record(message)
    assert "another revision" in refusal(contract({**old, "fields": old["fields"][::-1]}).read, record)
    assert "bytes are left over" in refusal(contract({**old, "fields": old["fields"][:1]}).read, record.value)
    grown = {**old, "fields": [*old["fields"], field("note", ["null", "string"], default=None)]}
    assert "ends too soon" in refusal(contract(grown).read, record.value)
    assert contract({**old, "doc": "Only words have changed."}).read(record) == message


def test_framed_bytes_need_their_writer():
    own = contract(holding("string"))
    with pytest.raises(UnknownSchemaError, match="id 7, and Avro can be read safely only with its writer") as caught:
        own.read(own.record({"v": "a"}, schema_id=7))
    assert pickle.loads(pickle.dumps(caught.value)).schema_id == 7


def test_plain_avro_may_begin_with_a_zero_byte():
    schema = order(field("count", "int"), field("text", "string"))
    asked = []
    for writers in (None, asked.append):
        own = eventbook.Catalog(catalog_of(schema), writers).contracts[0]
        for length in range(70):
            message = {"count": 0, "text": "B" * length}
            assert own.read(own.record(message).value) == message
    assert asked == []


def test_bytes_that_are_both_plain_and_framed():
    schema = holding(array("int"))
    schema["fields"] = [field("a", "int"), field("b", "int"), *schema["fields"]]
    raw, plain = bytes([0, 0, 8, 0, 2, 4, 6, 0]), {"a": 0, "b": 0, "v": [0, 1, 2, 3]}
    alone = contract(schema)
    assert alone.record(plain).value == raw
    assert "only with its writer" in refusal(alone.read, raw)
    assert alone.read(alone.record(plain)) == plain
    for known, read in ({0x080002: avro_writer(schema)}, {"a": 2, "b": 3, "v": []}), ({}, plain):
        assert eventbook.Catalog(catalog_of(schema), known.get).contracts[0].read(raw) == read


HUGE = avro_bytes("long", 2**60)


@pytest.mark.parametrize(
    ("type_", "raw"),
    [
        ("string", HUGE + SECRET.encode()),
        ("string", b"\x01" + SECRET.encode()),
        ("string", b"\x20" + SECRET.encode() + b"\xff"),
        (array("boolean"), HUGE + b"\1"),
        (array("null"), HUGE + b"\0"),
        (map_of("null"), HUGE),
        (["null", "int"], b"\x01\x02"),
        (["null", "int"], b"\x04\x02"),
        (enum("Size", "S", "L"), b"\x01"),
        ("boolean", b"\x07"),
        ("int", avro_bytes("long", 2**31)),
        (["null", "Order"], b"\2" * 100_000 + b"\0"),
        (MONEY, avro_bytes("bytes", b"\x7f" * 100_000)),
    ],
    ids=lambda one: str(one)[:30],
)
def test_bytes_that_no_encoder_writes_are_refused_in_little_memory(type_, raw):
    own = contract(holding(type_))
    tracemalloc.start()
    try:
        refusal(own.read, raw)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("others", [["null"], ["null", "int"]])
def test_nothing_is_written_that_is_too_deep_to_read(others):
    own, message = contract(holding([*others, "Order"])), None
    for depth in range(1, 71):
        message = {"v": message}
        if depth == 50:
            assert own.read(own.record(message)) == message
    assert "nested too deeply" in refusal(own.record, message)


def test_the_values_of_one_message_have_a_limit(monkeypatch):
    monkeypatch.setattr("eventbook.model.limits.MESSAGE_VALUES", 1000)
    for item, data in (record("Empty"), b""), (record("Flag", field("on", "boolean")), b"\1"):
        own = contract(holding(array(item)))
        assert len(own.read(avro_bytes("long", 400) + data * 400 + b"\0")["v"]) == 400
        assert "more than the limit" in refusal(own.read, avro_bytes("long", 1001) + data * 1001 + b"\0")


def test_damaged_bytes_give_a_fault_or_a_valid_message():
    random, refused = Random(1), 0
    for seed in range(60):
        schema = Maker(Random(seed)).schema()
        own = contract(schema)
        for datum in covering_data(schema)[:3] * 10:
            raw = bytearray(avro_bytes(schema, datum) or b"\0")
            raw[random.randrange(len(raw))] = random.randrange(256)
            try:
                own.validate(own.read(raw))
            except eventbook.InvalidMessageError:
                refused += 1
    assert refused > 100


def test_json_is_still_read():
    own = contract(holding(["null", "string"]))
    for text in ('{"v": {"string": "a"}}', b'\xef\xbb\xbf\r\n{"v": "a"}', bytearray(b'{"v":"a"}')):
        assert own.read(text) == {"v": "a"}
    assert "is not JSON" in refusal(own.read, b'{"v": ')
    number = contract(holding("int"))
    assert number.record({"v": -62}).value == b"{" and number.read(b"{") == {"v": -62}
