"""A message's rows, and what lint and the site make of them."""

import json
import subprocess
import sys

import pytest
import yaml
from jsonschema import Draft7Validator

from eventbook.model.finding import NOTHING
from eventbook.schemas.protobuf.asyncapi import sources_in
from schemas.protobuf.building import (
    EDITION,
    ORDER,
    PROTO2,
    PROTO3,
    add,
    entry,
    found,
    imports,
    only_event,
    paths_of,
    well_known,
)
from support import assert_valid_asyncapi

EVERYTHING = (
    imports("common/money.proto")
    + well_known("timestamp", "wrappers", "struct", "any", "duration")
    + """package shop;
// An order.
message Order {
  // Names the order.
  string order_id = 1;
  optional int32 count = 2; // How many | at most <10>.
  repeated Line lines = 3;
  map<int32, Money> prices = 4;
  oneof method { string card = 5; bool cash = 6; }
  State state = 7 [deprecated = true];
  google.protobuf.Timestamp placed_at = 8;
  google.protobuf.Int64Value limit = 9;
  google.protobuf.Struct extra = 10;
  repeated google.protobuf.Any details = 11;
  google.protobuf.Duration wait = 12;
  Order parent = 13;
  bytes blob = 14 [json_name = "$ref"];
}
// One product.
message Line { uint64 sku = 1; }
enum State {
  NEW = 0;
  // It is settled.
  PAID = 1;
  LOST = 5 [deprecated = true];
}
"""
)
MONEY = PROTO3 + "package shop;\nmessage Money { sint64 cents = 1; }\n"
SAMPLE = {"orderId": "A", "lines": [{"sku": "1"}], "prices": {"1": {"cents": 5}}, "parent": {"state": "PAID"}}


@pytest.fixture
def everything(repo):
    repo.write("contracts/common/money.proto", MONEY)
    repo.write("contracts/events/samples/order.valid.json", SAMPLE)
    add(repo, EVERYTHING)
    return repo


def test_rows(everything):
    event = only_event(everything)
    assert [(row.path, row.identity if row.number else None, row.label, row.presence) for row in event.fields] == [
        ("order_id", 1, "string", "implicit"),
        ("count", 2, "int32", "explicit"),
        ("lines", 3, "array of message Line", None),
        ("lines[].sku", 1, "uint64", "implicit"),
        ("prices", 4, "map of message Money", None),
        ("prices.*", None, "message Money", None),
        ("prices.*.cents", 1, "sint64", "implicit"),
        ("card", 5, "string", "explicit"),
        ("cash", 6, "bool", "explicit"),
        ("state", 7, "enum State", "implicit"),
        ("placed_at", 8, "Timestamp", "explicit"),
        ("limit", 9, "Int64Value", "explicit"),
        ("extra", 10, "Struct", "explicit"),
        ("details", 11, "array of Any", None),
        ("wait", 12, "Duration", "explicit"),
        ("parent", 13, "message Order", "explicit"),
        ("blob", 14, "bytes", "implicit"),
    ]
    assert str(event.field("prices.*.cents").location) == "contracts/common/money.proto:3"
    assert event.field("parent.parent.state").path == "state"


def test_the_page(everything):
    everything.ok("generate")
    lines = everything.read("site/events/order.md").splitlines()
    said = {line.split("`")[1]: line.split(" | ")[-1][:-2] for line in lines if line.startswith("| `")}
    assert "As a whole: message Order · variants: method (card or cash)." in lines
    assert said["order_id"] == 'Names the order.<br>number 1 · default `""`'
    assert said["lines"] == "One product.<br>number 3"
    assert said["prices"] == "number 4 · keys `int32`"
    assert said["card"] == "number 5 · only if the variant of method is card"
    assert said["state"] == (
        "number 7 · **Deprecated** · one of `NEW` (0), `PAID` (1), `LOST` (5, deprecated) · default `NEW`"
        "<br>`PAID`: It is settled."
    )
    assert "same as the whole message, recursively" in said["parent"] and said["count"].endswith("may be unset")
    [listed] = json.loads(everything.read("site/catalog.json"))["events"]
    assert (listed["schema"], listed["fields"][1]["number"]) == ("schemas/protobuf/events/order.proto", 2)


@pytest.mark.parametrize(
    ("start", "field", "expected"),
    [
        (PROTO2, "required string a = 1;", (True, "explicit", NOTHING)),
        (PROTO2, "optional float a = 1 [default = 0.1];", (False, "explicit", 0.1)),
        (PROTO2, "optional double a = 1 [default = -inf];", (False, "explicit", "-Infinity")),
        (PROTO2, 'optional bytes a = 1 [default = "\\377"];', (False, "explicit", "/w==")),
        (PROTO2, "optional group A = 1 {}", (False, "explicit", NOTHING)),
        (PROTO3, "optional string _a = 1;", (False, "explicit", NOTHING)),
        (EDITION, "string a = 1;", (False, "explicit", NOTHING)),
        (EDITION, "string a = 1 [features.field_presence = IMPLICIT];", (False, "implicit", "")),
        (EDITION, "string a = 1 [features.field_presence = LEGACY_REQUIRED];", (True, "explicit", NOTHING)),
    ],
)
def test_presence(repo, start, field, expected):
    [row] = only_event(repo, f"message Order {{ {field} }}", start).fields
    assert (row.required, row.presence, row.default, row.only_when) == (*expected, None)
    repo.ok("generate")


def test_comments_in_every_style(repo):
    text = """message Order {
      /**
       * First.
       *
       * - second
       */
      int32 a = 1;
      /// Three slashes.
      int32 b = 2;
      int32 c = 3; /* After. */

      // Belongs to nothing.

      // buf:lint:ignore FIELD_LOWER_SNAKE_CASE
      // For people. (-- api-linter: core::0140=disabled --)
      int32 D = 4;
    }"""
    said = [row.description for row in only_event(repo, text).fields]
    assert said == ["First.\n\n- second", "Three slashes.", "After.", "For people."]


def test_a_comment_classifies(repo):
    text = """message Order {
      // Where it goes.
      // x-classification: pii
      string a = 1;
      string b = 2; // X-Classification: Sensitive PII
      Buyer buyer = 3;
      repeated Kind kinds = 4;
      /* x-classification: pii */
      oneof contact { string c = 5; }
      string d = 6; // Set `x-classification: pii` to mark a field.
    }
    message Buyer { // x-classification: pii
      string name = 1;
    }
    // x-classification: pii
    enum Kind { A = 0; }"""
    event = only_event(repo, text, piiClassification="public")
    levels = {row.path: row.classification for row in event.fields if row.classification != "public"}
    assert levels == dict.fromkeys(["a", "buyer", "buyer.name", "kinds[]", "c"], "pii") | {"b": "sensitive-pii"}
    assert event.field("a").description == "Where it goes." and found(repo, "ignored-keyword") == []


@pytest.mark.parametrize(
    "text",
    [
        "message Order {\n// x-classification: pii\n\nstring a = 1; }",
        "message Order { string a = 1 [\n// x-classification: pii\ndeprecated = true]; }",
        "message Order { enum E {\n// x-classification: pii\nA = 0; } }",
        "message Order {\n// @classification pii\nstring a = 1; }",
        "message Order {\n// x-clasification: pii\nstring a = 1; }",
        "message Order {\n// classification: pii\nstring a = 1; }",
    ],
)
def test_a_classification_without_effect_is_reported(repo, text):
    add(repo, text)
    assert [(one["file"], one["line"]) for one in found(repo, "ignored-keyword")] == [(ORDER, 3)]


@pytest.mark.parametrize(
    ("rule", "broken", "kept"),
    [
        ("secret-in-payload", "string password = 1;", "bool has_password = 1;"),
        ("secret-in-payload", "google.protobuf.StringValue api_key = 1;", "string key = 1;"),
        ("money-as-float", "double price = 1;", "int64 price = 1;"),
        ("money-as-float", "repeated google.protobuf.FloatValue fees = 1;", "double weight = 1;"),
        ("ambiguous-time", "string created_at = 1;", "google.protobuf.Timestamp created_at = 1;"),
        ("ambiguous-time", "int64 created_at = 1;", "int64 created_at = 1; // In Unix seconds.\n"),
        ("recursive-schema", "repeated Order parts = 1;", "repeated string parts = 1;"),
        ("unusable-key", "optional string id = 1;", "string id = 1;"),
        ("unusable-key", "oneof one { string id = 1; }", "int64 id = 1;"),
    ],
)
def test_lint(repo, rule, broken, kept):
    for field, lines in ((broken, [5]), (kept, [])):
        add(repo, well_known("wrappers", "timestamp") + f"message Order {{\n{field} }}", key="id")
        assert [5 if rule == "unusable-key" else one["line"] for one in found(repo, rule)] == lines


def test_a_key_may_lie_in_a_nested_message(repo):
    add(repo, "message Order { message Head { string id = 1; } Head head = 1; }", key="head.id")
    assert found(repo, "unusable-key", "unknown-field") == []


@pytest.mark.parametrize(("label", "count"), [("required", 1), ("optional", 0), ("repeated", 0)])
def test_a_message_that_must_hold_itself(repo, label, count):
    add(repo, f"message Order {{ {label} Part part = 1; }} message Part {{ required Order order = 1; }}", start=PROTO2)
    assert len(found(repo, "unsatisfiable-schema")) == count


def test_secrets_stay_out_of_the_site_and_numbers_stay_in(repo):
    text = """message Order {
      optional string api_key=1234;
      optional string password = 2 [default = "hunter2x"];
      optional string url = 3; // Such as postgres://ann:hunter2y@db.example.com/a
    }"""
    add(repo, text, start=PROTO2)
    assert [one["line"] for one in found(repo, "secret-in-contract")] == [4, 5]
    repo.ok("generate")
    assert "number 1234" in repo.read("site/events/order.md")
    assert [path for path, content in repo.snapshot().items() if b"hunter2" in content] == []


def test_asyncapi_has_a_schema_for_tools_and_the_files_as_written(everything):
    entry(everything, "line", schema="order.proto")
    everything.ok("generate")
    assert_valid_asyncapi(everything.root / "site/asyncapi.yaml")
    text = everything.read("site/asyncapi.yaml")
    components = yaml.safe_load(text)["components"]
    message = components["messages"]["order.v1"]
    assert message["contentType"] == "application/x-protobuf" and text.count("message Line {") == 1
    validator = Draft7Validator({**message["payload"], "components": components})
    assert validator.is_valid(SAMPLE)
    for wrong in ({"orderId": 1}, {"parent": {"state": "GONE"}}, {"prices": {"1": {"cents": True}}}, {"wait": "1"}):
        assert not validator.is_valid(wrong)
    texts = {"events/order.proto": PROTO3 + EVERYTHING, "common/money.proto": MONEY}
    needs = {"events/order.proto": {"common/money.proto": "common/money.proto"}, "common/money.proto": {}}
    assert sources_in(message["payload"], components["schemas"]) == ("shop.Order", "events/order.proto", texts, needs)
    assert sources_in(message["payload"], {}) is sources_in("text", None) is None


def test_protoc_compiles_the_sites_copies_and_they_go_with_their_event(repo, tmp_path):
    repo.write("contracts/catalog.yaml", {"protoPaths": ["vendor"]})
    places = "contracts/vendor/lib/x.proto", "contracts/lib/x.proto", "lib/x.proto", "contracts/events/lib/x.proto"
    for index, place in enumerate(places):
        repo.write(place, PROTO3 + f"message X{index} {{}}")
    repo.write("other/y.proto", PROTO3 + imports("lib/x.proto") + "message Y { X2 x = 1; }")
    names = "vendor/lib/x.proto", "contracts/lib/x.proto", "other/y.proto", "lib/x.proto"
    assert paths_of(only_event(repo, imports(*names) + "message Order { X0 a = 1; X1 b = 2; Y c = 3; X3 d = 4; }"))
    repo.ok("generate")
    assert "message X0" in repo.read("site/schemas/protobuf/lib/x.proto")
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I.", f"-o{tmp_path / 'out'}", "events/order.proto"]
    subprocess.run(protoc, cwd=repo.root / "site/schemas/protobuf", check=True)
    add(repo, "message Order {}")
    repo.ok("generate")
    assert list(repo.snapshot("site/schemas")) == ["site/schemas/protobuf/events/order.proto"]
