"""Protobuf's binary encoding, held to classes that protoc has made apart from eventbook."""

import json
import math
from random import Random

import pytest
from google.protobuf import json_format

import eventbook
from eventbook import UnknownSchemaError, WriterSchema
from runtime.wire.building import SECRET, framed, lone, message_class, proto, refusal, write
from support import corpus

PROTO2 = 'syntax = "proto2";'
SIZE = "enum Size { S = 0; L = 1; }"
EVERYTHING = proto(
    """
    int64 big = 1; uint64 unsigned_big = 2; sint32 small = 3; float single = 4; double wide = 5; bytes data = 6;
    string text = 7; bool flag = 8; Size size = 9; optional int32 maybe = 10; repeated Order parts = 11;
    map<int64, Size> by_number = 12; map<bool, string> by_flag = 13; repeated double sums = 14;
    oneof way { string card = 15; fixed64 cash = 16; }
    google.protobuf.Timestamp at = 17; google.protobuf.Duration took = 18; google.protobuf.Int64Value count = 19;
    google.protobuf.Struct free = 20; google.protobuf.Any packed = 21; google.protobuf.FieldMask mask = 22;
    """,
    before=SIZE,
    imports=("timestamp", "duration", "wrappers", "struct", "any", "field_mask"),
)
CHOICES = {
    "big": [-(2**63), 2**53 + 1],
    "unsigned_big": [2**64 - 1],
    "small": [-1, 2**31 - 1],
    "single": [0.1, 3.4e38, "Infinity", 1e-30],
    "wide": [0.1, "NaN", "-Infinity", 5e-324],
    "data": ["AP8=", "+/+/"],
    "text": ["é😀", "{}"],
    "flag": [True],
    "size": ["L"],
    "maybe": [0],
    "by_number": [{"-1": "S", "9007199254740993": "L"}],
    "by_flag": [{"true": "y", "false": ""}],
    "sums": [[0.5, "NaN"]],
    "cash": [0],
    "at": ["1969-12-31T23:59:59.999999999Z", "0001-01-01T00:00:00Z"],
    "took": ["-1.500s"],
    "count": [0, 2**62 + 1],
    "free": [{"a": [None, 1.5, {"b": True}]}, {}],
    "packed": [{"@type": "x/google.protobuf.Duration", "value": "1s"}, {"@type": "x/shop.Order", "small": 1}],
    "mask": ["a.bC,d"],
}


def entry(repo, name, schema):
    repo.write(f"contracts/events/{name}.event.yaml", {"eventType": name, "eventVersion": 1, "schema": schema})


def random_message(random, depth=2):
    message = {name: random.choice(values) for name, values in CHOICES.items() if random.random() < 0.4}
    return message | ({"parts": [random_message(random, depth - 1) for _ in range(2)]} if depth else {})


def holds(read, message):
    parts = zip(read["parts"], message.get("parts", ()), strict=True)
    return all(read[name] == message[name] for name in message if name != "parts") and all(holds(*p) for p in parts)


def test_random_messages_go_both_ways(repo, tmp_path):
    own, theirs = lone(repo, EVERYTHING), message_class(tmp_path / "theirs", EVERYTHING)
    for seed in range(100):
        message = random_message(Random(seed))
        built = json_format.ParseDict(message, theirs(), descriptor_pool=theirs.DESCRIPTOR.file.pool)
        raw = built.SerializeToString(deterministic=True)
        assert own.record(message).value == raw
        assert holds(own.read(raw), message)
        assert own.record(own.read(raw)).value == raw
        assert own.record(json_format.MessageToJson(built, descriptor_pool=theirs.DESCRIPTOR.file.pool)).value == raw


def test_the_largest_float_can_be_sent_on(repo):
    own, raw = lone(repo, proto("float most = 1;")), b"\x0d\xff\xff\x7f\x7f"
    assert own.record(own.read(raw)).value == raw


def test_a_field_that_is_not_sent_has_its_default(repo):
    own = lone(repo, proto("int64 id = 1; Size size = 2; repeated string tags = 3; optional bool on = 4;", before=SIZE))
    assert own.record({"id": 0}).value == b""
    assert own.read(b"") == {"id": 0, "size": "S", "tags": []}


def test_a_key_is_the_same_under_any_spelling(repo):
    own = lone(repo, proto("int64 order_id = 1;"), key="order_id")
    assert {own.key(one) for one in ({"orderId": "7"}, {"order_id": 7}, b"\x08\x07")} == {"7"}


def test_real_messages_go_both_ways(repo):
    repo.copy(corpus("protobuf"), "proto", "third_party")
    repo.write("contracts/catalog.yaml", {"protoPaths": ["../proto", "../third_party/googleapis"]})
    root, samples = corpus("protobuf/testdata"), {}
    for file in sorted(root.rglob("*.json")):
        name = file.stem.partition("-")[0]
        entry(repo, name, f"../../proto/{file.parent.relative_to(root).as_posix()}/data.proto#{name}")
        samples.setdefault(name, []).append(json.loads(file.read_bytes()))
    catalog, sent = eventbook.load(repo.root), 0
    for name, messages in samples.items():
        own = catalog.event(name)
        for message in (one for one in messages if not own.faults(one)):
            record = own.record(message)
            assert catalog.read(record).contract is own
            assert own.record(own.read(record.value)).value == record.value
            assert own.read(record.value).keys() == own.read(message).keys()
            sent += 1
    assert sent >= 12


@pytest.mark.parametrize("syntax", [PROTO2, 'syntax = "proto3";', 'edition = "2023";'])
def test_a_new_member_is_read_as_its_number_only_where_the_enum_is_open(repo, syntax):
    label = "" if "edition" in syntax else "optional"
    text = proto(f"{label} Size size = 1; repeated Size sizes = 2;", before=SIZE, syntax=syntax)
    assert '`size` must be one of "S", "L"' in refusal(lone(repo, text).read, b"\x08\x07")
    own = lone(repo, text, fields={"size": {"openEnum": True}, "sizes": {"openEnum": True}})
    assert own.read(b"\x08\x07\x12\x02\x01\x09") == {"size": 7, "sizes": ["L", 9]}


def test_an_unknown_field_is_passed_over_by_a_consumer_and_refused_for_a_producer(repo):
    own, raw = lone(repo, proto("int32 id = 1;")), b"\x08\x01\x4a\x0f" + SECRET.encode()
    assert own.read(raw) == {"id": 1}
    assert "`field_9` is not declared" in refusal(own.validate, raw)


def test_groups_extensions_and_required_fields(repo):
    fields = "required int32 id = 1; optional group Line = 2 { optional int32 count = 3; } extensions 10 to max;"
    own = lone(repo, proto(fields, syntax=PROTO2, before="extend Order { optional string note = 10; }"))
    message = {"id": 1, "line": {"count": 2}, "[shop.note]": "n"}
    assert own.record(message).value == b"\x08\x01\x13\x18\x02\x14\x52\x01n"
    assert own.read(own.record(message)) == message
    assert "`id` is required" in refusal(own.read, b"")


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"\x0a\x0f" + SECRET.encode(), "`big` was written as another type"),
        (b"\x3a\xff\xff\xff\xff\x07" + SECRET.encode(), "is not Protobuf"),
        (b"\x3a\x10" + SECRET.encode() + b"\xff", "is not Protobuf"),
        (b"\x8a\x01\x0a\x08" + b"\xff" * 8 + b"\x7f", "`at` is not a valid Timestamp"),
        (b"\x5a\x02\x48\x05", "`parts[].size` must be one of"),
        (b"\xaa\x01\x11\x0a\x0cx/shop.Order\x12\x01\xff", "`packed` is not Protobuf"),
    ],
)
def test_bytes_that_do_not_fit_are_refused(repo, raw, cause):
    assert cause in refusal(lone(repo, EVERYTHING).read, raw)


def test_a_string_of_proto2_must_be_text(repo):
    own = lone(repo, proto("optional string text = 1;", syntax=PROTO2))
    refusal(own.read, b"\x0a\x10" + SECRET.encode() + b"\xff")


def test_an_any_of_an_unknown_type_keeps_its_bytes(repo):
    raw = b"\xaa\x01\x09\x0a\x03x/Y\x12\x02\x08\x01"
    assert lone(repo, EVERYTHING).read(raw)["packed"] == {"@type": "x/Y", "value": "CAE="}


def test_depth_and_values_have_limits(repo, tmp_path, monkeypatch):
    own, deep = lone(repo, EVERYTHING), message_class(tmp_path / "theirs", EVERYTHING)()
    inner = deep
    for _ in range(150):
        inner = inner.parts.add()
    refusal(own.read, deep.SerializeToString())
    monkeypatch.setattr("eventbook.model.limits.MESSAGE_VALUES", 1000)
    assert len(own.read(b"\x5a\0" * 40)["parts"]) == 40
    assert "more than the limit" in refusal(own.read, b"\x5a\0" * 50)


def test_a_large_message_is_weighed_before_it_is_parsed(repo):
    own, filler = lone(repo, EVERYTHING), {"text": "Z\0" * 500_000, "wide": 0.5, "single": 0.5, "small": 1}
    assert holds(own.read(own.record({"parts": [filler, filler]})), {"parts": [filler, filler]})
    for first in (b"", own.record(filler).value, b"\xfb\x07\x08\x01\xfc\x07"):
        raw = first + b"\x5a\x80\x89\x7a" + b"\x5a\0" * 1_000_000
        assert "The message has more than the limit" in refusal(own.read, raw)  # the parsed one would name a field


def test_damaged_bytes_give_a_fault_or_a_message(repo):
    own, random, refused = lone(repo, EVERYTHING), Random(1), 0
    for _ in range(600):
        raw = bytearray(own.record(random_message(random, 1)).value)
        raw[random.randrange(len(raw))] = random.randrange(256)
        try:
            json.dumps(own.read(raw), allow_nan=False)
        except eventbook.InvalidMessageError:
            refused += 1
    assert 100 < refused < 600


def test_bytes_that_begin_like_json(repo):
    own = lone(repo, proto("string text = 1;"))
    for text in ("x" * 123, '"text":"' + "x" * 113 + '"}'):
        record = own.record({"text": text})
        assert record.value.startswith(b"\n{")
        assert own.read(record) == own.read(record.value) == {"text": text}
    assert own.read(b'\n{"text": "a"}') == {"text": "a"}


def test_indexes_pick_the_message_in_its_file(repo):
    text = proto("int32 id = 1; message Inner { int32 id = 1; }", before="message First { int32 id = 1; }")
    write(repo, "Order", text)
    for name in ("First", "Inner"):
        entry(repo, name, f"Order-v1.proto#{name}")
    alone = eventbook.load(repo.root)
    catalog = eventbook.load(repo.root, writers={7: WriterSchema("Protobuf", text)})
    for name, indexes in {"First": b"\0", "Order": b"\2\2", "Inner": b"\4\2\0"}.items():
        raw = catalog.event(name).record({"id": 1}, schema_id=7).value
        assert raw == framed(7, indexes + b"\x08\x01")
        assert catalog.read(raw) == (catalog.event(name), {"id": 1})
        assert alone.event(name).read(raw) == {"id": 1}
    refusal(catalog.event("Order").read, raw, error=eventbook.OtherEventError)
    assert "lead to another message" in refusal(alone.event("Order").read, raw, error=UnknownSchemaError)
    for indexes in (b"", b"\2\x0a", b"\1", b"\xfe\xff\xff\xff\x0f", b"\xff" * 50):
        assert "indexes" in refusal(catalog.read, framed(7, indexes))


def test_a_writers_fields_are_paired_by_number(repo, tmp_path):
    writer = proto("int32 old_name = 1; string note = 2; string id = 3; bytes text = 4; double sum = 5;")
    theirs = message_class(tmp_path / "theirs", writer)
    reader = proto("int64 id = 1; string text = 4; double sum = 5;")
    own = lone(repo, reader, writers={7: WriterSchema("Protobuf", writer)})
    raw = theirs(old_name=1, note="n", id="x", sum=math.inf).SerializeToString()
    assert own.read(framed(7, b"\0" + raw)) == {"id": 1, "note": "n", "text": "", "sum": "Infinity"}
    raw = theirs(text=SECRET.encode()).SerializeToString()
    assert "`text` was written as another type" in refusal(own.read, framed(7, b"\0" + raw))


def test_files_that_a_registry_has_built_in_come_from_the_catalog(repo):
    date = 'syntax = "proto3"; package google.type; message Date { int32 year = 1; }'
    repo.write("contracts/events/google/type/date.proto", date)
    text = proto("google.type.Date on = 1;", before='import "google/type/date.proto";')
    own = lone(repo, text, writers={7: WriterSchema("Protobuf", text), 8: WriterSchema("Protobuf", "message {")})
    assert own.read(own.record({"on": {"year": 2026}}, schema_id=7).value) == {"on": {"year": 2026}}
    assert "cannot be read" in refusal(own.read, framed(8, b"\0"), error=UnknownSchemaError)


def test_a_map_that_a_registry_hands_back_as_a_list_of_entries(repo):
    entries = "repeated TagsEntry tags = 1; message TagsEntry { int32 key = 1; string value = 2; }"
    own = lone(repo, proto("map<int32, string> tags = 1;"), writers={7: WriterSchema("Protobuf", proto(entries))})
    message = {"tags": {"0": "a", "2": ""}}
    assert own.read(own.record(message, schema_id=7).value) == message


def test_the_largest_float_as_java_prints_it(repo):
    schema = proto("repeated float sizes = 1; google.protobuf.Value free = 2;", imports=["struct"])
    contract = lone(repo, schema)
    message = contract.read(contract.record({"sizes": [3.4028235e38, -3.4028235e38], "free": 1e300}))
    assert message == {"sizes": [3.4028234663852886e38, -3.4028234663852886e38], "free": 1e300}
