"""Each kind of edit to a .proto, with the rules that it breaks. The cases are model-labelled."""

import pytest

from eventbook.evolution.gate import compare_schemas
from eventbook.model.finding import NOTHING
from languages.fixtures import read_together

HEADS = {"2": 'syntax = "proto2";', "3": 'syntax = "proto3";', "e": 'edition = "2023";'}
IMPORTS = "".join(f'import "google/protobuf/{name}.proto";' for name in ("timestamp", "duration", "wrappers", "struct"))
SAFE = ["schema-changed"]

# A side is a syntax and the body of `Order`. A verdict is a rule, a field and directions, with `!` for an example.
BINARY = {
    "a comment": ("3 string a = 1;", "3 string   a=1 ;\n\n// A note.\n", SAFE),
    "fields reordered": ("3 string a = 1; bool b = 2;", "3 bool b = 2; string a = 1;", SAFE),
    "added": ("3 string a = 1;", "3 string a = 1; bool b = 2;", ["field-added b"]),
    "unpacked": ("3 repeated int32 a = 1;", "3 repeated int32 a = 1 [packed = false];", SAFE),
    "proto3 to editions": ("3 string a = 1;", "e string a = 1 [features.field_presence = IMPLICIT];", SAFE),
    "a JSON name": ("3 string a = 1;", '3 string a = 1 [json_name = "b"];', SAFE),
    "reserved anew": ("3 reserved 2 to 9;", '3 reserved 2 to 4, 5 to max; reserved "x";', SAFE),
    "renamed": ("3 string a = 1;", "3 string b = 1;", ["field-renamed b"]),
    "renamed within a rename": (
        "3 message L { string a = 1; } repeated L x = 1;",
        "3 message L { int64 b = 1; bool c = 2; } repeated L y = 1;",
        ["field-added y[].c", "field-renamed y", "number-reused y[].b both!"],
    ),
    "renamed in a recursion": ("3 Order a = 1; bool b = 2;", "3 Order c = 1; bool b = 2;", ["field-renamed c"]),
    "removed": ("3 string a = 1;", "3 reserved 1;", ["field-removed a"]),
    "required removed": ("2 required bool a = 1;", "2 reserved 1;", ["field-removed a forward!"]),
    "renumbered": ("3 string a = 1;", "3 string a = 2;", ["field-renumbered a both!"]),
    "swapped": (
        "3 string a = 1; string b = 2;",
        "3 string a = 2; string b = 1;",
        ["field-renumbered a both!", "field-renumbered b both!"],
    ),
    "put before": (
        "3 string a = 1;",
        "3 string b = 1; string a = 2;",
        ["field-renumbered a both!", "number-reused b both!"],
    ),
    "a reserved number": ("3 reserved 1;", "3 string a = 1;", ["number-reused a both!"]),
    "a reserved name": ('3 reserved "a";', "3 string a = 1;", ["number-reused a both!"]),
    "a reservation": ("3 reserved 2 to max;", "3 reserved 2 to 9;", ["reservation-dropped"]),
    "a reserved name freed": ('3 reserved "a";', "3 ", ["reservation-dropped"]),
    "wider": ("3 int32 a = 1;", "3 int64 a = 1;", ["field-widened a forward!"]),
    "narrower": ("3 repeated sint64 a = 1;", "3 repeated sint32 a = 1;", ["field-narrowed a backward!"]),
    "unsigned": ("3 int32 a = 1;", "3 uint32 a = 1;", ["type-changed a both!"]),
    "zigzag": ("3 int32 a = 1;", "3 sint32 a = 1;", ["type-changed a both!"]),
    "double": ("3 float a = 1;", "3 double a = 1;", ["type-changed a both!"]),
    "bytes": ("3 string a = 1;", "3 bytes a = 1;", ["type-changed a both!"]),
    "bool": ("3 bool a = 1;", "3 int32 a = 1;", ["type-changed a both!"]),
    "an enum for a number": ("3 int32 a = 1;", "3 enum E { Z = 0; A = 1; } E a = 1;", ["type-changed a both!"]),
    "repeated": ("3 string a = 1;", "3 repeated string a = 1;", ["type-changed a both!"]),
    "a map's key": ("3 map<int32, bool> a = 1;", "3 map<int64, bool> a = 1;", ["field-widened a forward!"]),
    "a map's value": ("3 map<string, bool> a = 1;", "3 map<string, string> a = 1;", ["type-changed a both!"]),
    "a map spelt out": (
        "3 map<string, bool> a = 1;",
        "3 message Pair { string key = 1; bool value = 2; } repeated Pair a = 1;",
        ["type-changed a both!"],
    ),
    "a map renamed": ("3 map<string, bool> a = 1;", "3 map<string, bool> b = 1;", ["type-renamed b"]),
    "delimited": ("e Order a = 1;", "e Order a = 1 [features.message_encoding = DELIMITED];", ["type-changed a both!"]),
    "in a group": (
        "2 optional group A = 1 { optional int32 b = 2; }",
        "2 optional group A = 1 { optional int64 b = 2; }",
        ["field-widened a.b forward!"],
    ),
    "well known": ("3 google.protobuf.Timestamp a = 1;", "3 google.protobuf.Duration a = 1;", ["type-changed a both!"]),
    "wrapped": ("3 int32 a = 1;", "3 google.protobuf.Int32Value a = 1;", ["type-changed a both!"]),
    "a struct for a message": (
        "3 message M { string b = 1; } M a = 1;",
        "3 google.protobuf.Struct a = 1;",
        ["type-changed a both!"],
    ),
    "another message": (
        "3 message M { message I {} I i = 1; int32 n = 2; } M a = 1;",
        "3 message N { message I {} I i = 1; int64 n = 2; } N a = 1;",
        ["field-widened a.n forward!", "type-renamed a"],
    ),
    "presence": ("3 int32 a = 1;", "3 optional int32 a = 1;", ["presence-changed a both!"]),
    "a message is optional anyway": ("3 Order a = 1;", "3 optional Order a = 1;", SAFE),
    "required": ("2 optional bool a = 1;", "2 required bool a = 1;", ["required-field-added a backward!"]),
    "optional": ("2 required bool a = 1;", "2 optional bool a = 1;", ["field-made-optional a forward!"]),
    "required added": (
        "e ",
        "e bool a = 1 [features.field_presence = LEGACY_REQUIRED];",
        ["required-field-added a backward!"],
    ),
    "required in editions": (
        "2 required bool a = 1;",
        "e bool a = 1 [features.field_presence = LEGACY_REQUIRED];",
        ["syntax-changed"],
    ),
    "a default": ("2 optional int32 a = 1;", "2 optional int32 a = 1 [default = 5];", ["default-changed a both!"]),
    "a default that is never read": (
        "2 required int32 a = 1;",
        "2 required int32 a = 1 [default = 5];",
        ["default-changed a"],
    ),
    "no number as a default": (
        "2 optional float a = 1 [default = nan];",
        "2  optional float a = 1 [default = nan];",
        SAFE,
    ),
    "UTF-8 checked": ("2 optional string a = 1;", "3 optional string a = 1;", ["field-narrowed a backward!"]),
    "UTF-8 unchecked": (
        "e map<string, bool> a = 1;",
        "e map<string, bool> a = 1 [features.utf8_validation = NONE];",
        ["field-widened a forward!"],
    ),
    "into a oneof": (
        "3 optional bool a = 1; oneof o { bool b = 2; }",
        "3 oneof o { bool a = 1; bool b = 2; }",
        ["oneof-changed a backward!"],
    ),
    "out of a oneof": (
        "3 oneof o { bool a = 1; bool b = 2; }",
        "3 optional bool a = 1; oneof o { bool b = 2; }",
        ["oneof-changed a forward!"],
    ),
    "into a new oneof": ("3 bool a = 1;", "3 oneof o { bool a = 1; }", ["oneof-changed a both!"]),
    "alone in a oneof": ("3 optional bool a = 1;", "3 oneof o { bool a = 1; }", ["oneof-changed a backward!"]),
    "a oneof renamed": (
        "3 oneof o { bool a = 1; bool b = 2; }",
        "3 oneof p { bool a = 1; bool b = 2; }",
        ["type-renamed"],
    ),
    "a variant": ("3 oneof o { bool a = 1; }", "3 oneof o { bool a = 1; bool b = 2; }", ["variant-added b"]),
    "a new oneof": ("3 ", "3 oneof o { bool a = 1; }", ["field-added a"]),
    "an extension": (
        "2 extensions 5 to 9; extend Order { optional int32 x = 5; }",
        "2 extensions 5 to 9; extend Order { optional string x = 5; }",
        ['type-changed ["[shop.Order.x]"] both!'],
    ),
    "an extension's number": ("2 extensions 5;", "2 optional bool a = 5;", ["number-reused a both!"]),
    "fewer extensions": ("2 extensions 5 to 9;", "2 extensions 5;", ["reservation-dropped"]),
    "extensions reserved": ("2 extensions 5 to 9;", "2 reserved 5 to 9;", SAFE),
    "an enum moved": (
        "3 enum E { Z = 0; } E a = 1;",
        "3 message M { enum E { Z = 0; } } M.E a = 1;",
        SAFE,
    ),
}
ENUMS = {
    "gained": ("3 Z = 0;", "3 Z = 0; A = 1;", ["enum-value-added a forward!"]),
    "lost": ("3 Z = 0; A = 1;", "3 Z = 0; reserved 1;", ["field-narrowed a backward!"]),
    "renamed": ("3 Z = 0; A = 1;", "3 Y = 0; B = 1;", ["field-renamed a"]),
    "renumbered": ("3 Z = 0; A = 1;", "3 Z = 0; A = 2;", ["field-renumbered a both!"]),
    "put before": ("3 Z = 0; A = 1;", "3 Z = 0; B = 1; A = 2;", ["field-renumbered a both!", "number-reused a both!"]),
    "reserved": ("3 Z = 0; reserved 1;", "3 Z = 0; A = 1;", ["number-reused a both!"]),
    "released": ("3 Z = 0; reserved 1 to 2;", "3 Z = 0; reserved 1;", ["reservation-dropped a"]),
    "aliased": ("3 Z = 0;", "3 option allow_alias = true; Y = 0; Z = 0;", ["meaning-changed a", "schema-changed a"]),
    "reordered": ("2 Z = 0; A = 1;", "2 A = 1; Z = 0;", ["default-changed a both!"]),
    "closed": ("e Z = 0;", "e option features.enum_type = CLOSED; Z = 0;", ["type-changed a backward!"]),
    "opened": ("e option features.enum_type = CLOSED; Z = 0;", "e Z = 0;", ["type-changed a forward!"]),
}
JSON = {
    "renamed": ("3 string a = 1;", "3 string b = 1;", ["json-name-changed b both!"]),
    "renamed under its JSON name": (
        "3 string a = 1;",
        '3 string b = 1 [json_name = "a"];',
        ["json-name-changed b both!"],
    ),
    "a JSON name": ("3 string a_b = 1;", '3 string a_b = 1 [json_name = "c"];', ["json-name-changed a_b both!"]),
    "the JSON name that it had": ("3 string a_b = 1;", '3 string a_b = 1 [json_name = "aB"];', SAFE),
    "a reserved name's spelling": ('3 reserved "a_b";', '3 reserved "a_b"; bool aB = 1;', ["number-reused aB both!"]),
    "wider": ("3 int32 a = 1;", "3 int64 a = 1;", ["type-changed a both!"]),
    "added": ("3 ", "3 bool a = 1;", ["field-added a"]),
}
JSON_ENUMS = {
    "renamed": ("3 Z = 0; A = 1;", "3 Z = 0; B = 1;", ["json-name-changed a both!"]),
    "an alias put first": (
        "3 Z = 0; A = 1;",
        "3 option allow_alias = true; Z = 0; B = 1; A = 1;",
        ["json-name-changed a forward!"],
    ),
    "an alias put last": ("3 Z = 0;", "3 option allow_alias = true; Z = 0; Y = 0;", ["schema-changed a"]),
    "an alias lost": (
        "3 option allow_alias = true; Z = 0; A = 1; B = 1;",
        "3 Z = 0; A = 1;",
        ["json-name-changed a backward!"],
    ),
}


def in_a_field(side):
    return f"{side[0]} enum E {{{side[1:]} }} {'optional' if side[0] == '2' else ''} E a = 1;"


CASES = {
    f"{group}: {name}": (*map(spelt, sides), content_type, expected)
    for group, cases, spelt, content_type in (
        ("binary", BINARY, str, None),
        ("enum", ENUMS, in_a_field, None),
        ("JSON", JSON, str, "application/json"),
        ("enum in JSON", JSON_ENUMS, in_a_field, "Application/CloudEvents+JSON; charset=utf-8"),
    )
    for name, (*sides, expected) in cases.items()
}


@pytest.fixture(scope="module")
def schemas(tmp_path_factory):
    sides = sorted({side for case in CASES.values() for side in case[:2]})
    texts = (f"{HEADS[one[0]]} package shop; {IMPORTS}\nmessage Order {{{one[1:]}}}\n" for one in sides)
    return dict(zip(sides, read_together(tmp_path_factory.mktemp("cases"), ".proto", texts), strict=True))


def verdict(one):
    way = ("both" if one.both_ways else one.direction or "") + "!" * (one.example is not NOTHING)
    return " ".join(filter(None, (one.rule, one.field, way)))


@pytest.mark.parametrize("name", CASES)
def test_its_verdict(schemas, name):
    *sides, content_type, expected = CASES[name]
    old, new = (schemas[one].sent_as(content_type) for one in sides)
    assert sorted(map(verdict, compare_schemas(old, new, "full"))) == expected


@pytest.mark.parametrize(
    ("name", "example"),
    [
        ("binary: UTF-8 checked", {"a": r"\xff"}),
        ("binary: UTF-8 unchecked", {"a": {r"\xff": True}}),
        ("enum: closed", {"a": 1}),
    ],
)
def test_an_example_that_no_sample_could_be(schemas, name, example):
    old, new = (schemas[one] for one in CASES[name][:2])
    assert [one.example for one in compare_schemas(old, new, "full")] == [example]
