"""Messages in Protobuf's JSON, judged here and by the runtime's own parser."""

import pytest
from google.protobuf.json_format import MessageToDict, ParseDict
from google.protobuf.message_factory import GetMessageClass
from hypothesis import given, settings
from hypothesis import strategies as st

from eventbook.schemas.protobuf.compiler import compile_texts
from eventbook.schemas.protobuf.schema import ProtobufSchema
from schemas.protobuf.building import PROTO3, well_known

TYPES = {
    **{name: name for name in ("int32", "uint32", "sfixed64", "uint64", "float", "double", "bool", "string", "bytes")},
    **{
        name.lower(): f"google.protobuf.{name}"
        for name in ("Timestamp", "Duration", "FieldMask", "Struct", "Value", "ListValue", "Any", "Int64Value")
    },
    "enum": "State",
    "message": "Order",
    "list": "repeated State",
    "map": "map<sint32, Order>",
    "flags": "map<bool, string>",
}
TEXT = (
    PROTO3
    + well_known("timestamp", "duration", "field_mask", "struct", "any", "wrappers")
    + "enum State { NEW = 0; PAID = 1; }\nmessage Order {\n"
    + "".join(f"{type_} a_{name} = {number};\n" for number, (name, type_) in enumerate(TYPES.items(), 1))
    + 'oneof method { string card = 50; bool cash = 51; }\nstring own = 52 [json_name = "other"];\n}'
)


@pytest.fixture(scope="module")
def schema():
    compiled = compile_texts({"order.proto": TEXT})
    return ProtobufSchema(compiled, compiled.descriptor.message_types_by_name["Order"])


def parsed(schema, message):
    return ParseDict(message, GetMessageClass(schema.descriptor)(), descriptor_pool=schema.descriptor.file.pool)


VALUES = {
    "int32": ([0, -(2**31), "12", 3.0, "1e3", None], [2**31, 1.5, "", " 1", "0x1", "1_0", True, [], float("nan")]),
    "uint32": ([2**32 - 1], [-1]),
    "uint64": ([2**64 - 1, "18446744073709551615"], [2**64, "9" * 5000, 1e19, "\u0661"]),
    "float": ([1, "1.5", "NaN", "-Infinity", 3.4e38], [3.5e38, "nan", "1e999", True, 10**400]),
    "bool": ([False], ["true", 1]),
    "string": (["é"], [1, "\ud800", {}]),
    "bytes": (["", "YQ==", "YQ", "-_-_"], ["Y", "a b", "é", "YQ="]),
    "timestamp": (
        ["2026-01-31T09:30:00Z", "0001-01-01T00:00:00Z", "2026-01-31T09:30:00.123456789+01:00"],
        ["2026-01-31T09:30:00", "2026-02-30T09:30:00Z", "2026-01-31", "0001-01-01T00:00:00+01:00", 5, {"seconds": 1}],
    ),
    "duration": (["1s", "-0.000000001s"], ["1", "PT1S", "315576000001s", 1]),
    "fieldmask": (["", "a.bC,d"], ["a_b", ["a"]]),
    "struct": ([{"any": [1, None]}], [[], "a"]),
    "value": ([None, 1, [{}]], [[{"a": float("inf")}], {"\ud800": 1}, 10**400]),
    "int64value": (["5", 5, None], [{"value": 5}]),
    "any": (
        [{}, {"@type": "x/Order", "aInt32": 1}, {"@type": "x/google.protobuf.Duration", "value": "1s"}],
        [{"a": 1}, {"@type": "x/Gone"}, {"@type": "x/Order", "aInt32": "a"}, {"@type": 1}, {"@type": "x/\ud800"}],
    ),
    "enum": (["PAID", 1], ["paid", 7, True, 2**40, [], "\ud800"]),
    "list": ([[], ["NEW", 1], None], ["NEW", {}]),
    "map": ([{"-1": {}}], [{"a": {}}, {"1.0": {}}, []]),
    "flags": ([{"true": ""}], [{"True": ""}]),
}


@pytest.mark.parametrize("name", VALUES)
def test_values(schema, name):
    valid, invalid = VALUES[name]
    for value in valid:
        assert schema.violations({f"a_{name}": value}) == []
        parsed(schema, {f"a_{name}": value})
    for value in invalid:
        assert [one.field for one in schema.violations({f"a_{name}": value})] == [f"a_{name}"], value


def test_a_fault_has_its_path_as_written_and_its_place_as_sent_and_no_data(schema):
    message = {"aMap": {"77": {"aList": ["NEW", "SECRET", None], "other": 1, "extra": 1}}, "card": "a", "cash": True}
    message |= {"aBool": True, "a_bool": True}
    assert [one[:3] for one in schema.violations(message)] == [
        ("a_map.*.a_list[]", 'must be one of "NEW", "PAID"', ("aMap", "77", "aList", 1)),
        ("a_map.*.a_list[]", 'must be one of "NEW", "PAID"', ("aMap", "77", "aList", 2)),
        ("a_map.*.own", "must be a string", ("aMap", "77", "other")),
        ("a_map.*.extra", "is not declared", ("aMap", "77", "extra")),
        ("cash", "must not be set beside card: both are in the oneof method", ("cash",)),
        ("a_bool", "is given under both spellings of its name", ("a_bool",)),
    ]
    assert schema.accepts({"card": None, "cash": True})


def test_a_consumer_takes_new_fields_and_new_values_of_open_enums(schema):
    closed, opened = schema.tolerant(), schema.tolerant(["a_enum", "a_list"])
    assert closed.accepts({"extra": 1, "aMessage": {"extra": 1}, "aAny": {"@type": "x/Later"}})
    for message in ({"aEnum": "LATER"}, {"aEnum": 7}, {"aList": ["LATER"]}, {"aMessage": {"aEnum": "LATER"}}):
        assert opened.accepts(message) and not closed.accepts(message)
    assert closed.accepts({"aInt32": 1, "a_int32": 1}) and not closed.accepts({"aInt32": 1, "a_int32": 2})
    assert not opened.accepts({"aEnum": 1.5}) and not schema.accepts({"extra": 1})


def test_a_message_that_is_too_deep_or_too_wrong_ends_early(schema):
    message = {}
    for _ in range(5000):
        message = {"aMessage": message}
    assert [one.cause for one in schema.violations(message)] == ["is nested too deeply to be checked"]
    assert "a_message" in schema.unwrapped(message)
    assert schema.violations({"aList": ["?"] * 5000})[-1].kind == "more"


def test_unwrapping_gives_one_form(schema):
    plain = schema.unwrapped({"aUint64": "7", "aEnum": 1, "other": "x", "aMap": {"1": {"aFloat": "1.5"}}, "card": None})
    assert (plain["a_uint64"], plain["a_enum"], plain["own"], plain["a_map"]["1"]["a_float"]) == (7, "PAID", "x", 1.5)
    assert (plain["a_string"], plain["a_list"], plain["a_flags"]) == ("", [], {})
    assert plain.keys().isdisjoint({"card", "a_timestamp", "other"}) and schema.unwrapped(plain) == plain


KNOWN = st.sampled_from([value for pair in VALUES.values() for values in pair for value in values])
KEYS = st.sampled_from([*(f"a_{name}" for name in TYPES), "aMessage", "aMap", "card", "cash", "other", "1", "true"])
JSON = st.recursive(
    KNOWN | st.integers() | st.floats() | st.text("0123456789-.esTZ:=", max_size=6),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=600)
@given(st.dictionaries(KEYS, JSON, min_size=1, max_size=1))
def test_the_runtime_reads_whatever_passes_and_what_it_writes_passes(schema, message):
    plain = schema.unwrapped(message)
    if schema.accepts(message):
        read = parsed(schema, message)
        assert parsed(schema, plain).SerializeToString(deterministic=True) == read.SerializeToString(deterministic=True)
        assert schema.violations(MessageToDict(read, descriptor_pool=schema.descriptor.file.pool)) == []
