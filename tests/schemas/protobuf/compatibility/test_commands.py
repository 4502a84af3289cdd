"""Changes to a Protobuf event in a catalog, through the command line."""

import pytest

from evolution.changes import diff, subscribe

ORDER, MONEY, ENTRY = (f"contracts/events/{name}" for name in ("order.proto", "money.proto", "order.event.yaml"))
SAMPLE = "contracts/events/samples/order.valid.json"
SOURCE = """\
syntax = "proto2";
package shop;
import "money.proto";
message Order {
  required string id = 1;
  optional Buyer buyer = 2;
  optional Money total = 3;
  optional Channel channel = 4;
  optional string note = 5;
  oneof payment {
    string card = 6;
  }
}
message Buyer {
  optional string handle = 1;
  optional string api_token = 2 [default = "s3cr3t-one"];
}
enum Channel {
  WEB = 1;
}
"""
NOTES = {"buyer.handle": {"classification": "pii", "justification": "Receipts."}, "channel": {"openEnum": True}}


def declare(repo, **entry):
    repo.event("order", **{"eventType": "Order", "key": "id", "fields": NOTES, **entry})


def waiver(rule, field):
    return {"rule": rule, "field": field, "reason": "Nobody has read it since May."}


def found(repo):
    return sorted((one["rule"], one.get("field", ""), one["severity"]) for one in diff(repo))


@pytest.fixture
def shop(repo):
    declare(repo)
    repo.write(ORDER, SOURCE)
    repo.write(MONEY, 'syntax = "proto3";\npackage shop;\nmessage Money {\n  int32 cents = 1;\n  reserved 2;\n}\n')
    repo.write(SAMPLE, {"id": "o-1", "buyer": {"handle": "jane-in-oslo"}, "channel": "WEB"})
    subscribe(repo, 1, fields=["id", "buyer.handle", "total", "card"])
    repo.commit()
    return repo


def test_paths_may_be_in_any_script(repo):
    order, money = "contracts/events/注文/été.proto", "contracts/events/注文/süß.proto"
    repo.write("contracts/events/注文/été.event.yaml", {"eventType": "Order", "eventVersion": 1})
    repo.write(order, SOURCE.replace("money.proto", "süß.proto"))
    repo.write(money, 'syntax = "proto2"; package shop; message Money { optional int32 cents = 1; extensions 5; }')
    repo.ok("generate")
    repo.commit()
    repo.edit(money, "int32", "int64")
    assert [(one["rule"], one["file"]) for one in diff(repo)] == [("field-widened", money)]


def test_comments_and_layout_pass(shop):
    shop.write(ORDER, "\ufeff// Orders.\n\n" + SOURCE.replace("  ", "\t").replace("\n", "\r\n"))
    shop.edit(MONEY, "  int32", "  // In cents.\n  int32")
    assert found(shop) == [("docs-changed", "total.cents", "info")]


def test_a_break_in_an_imported_file_has_its_place_its_consumers_and_an_example(shop):
    shop.edit(MONEY, "int32", "int64")
    [one] = diff(shop)
    assert (one["rule"], one["file"], one["line"], one["field"]) == ("field-widened", MONEY, 4, "total.cents")
    assert (one["direction"], one["consumers"]) == ("forward", ["billing"])
    shown = {"id": "o-1", "buyer": {"handle": "REDACTED"}, "channel": "WEB", "total": {"cents": "2147483648"}}
    assert one["example"] == shown
    comment = shop.run("diff", "--against", "HEAD", "--format", "markdown").out
    assert "2147483648" in comment and "A new message that old consumers misread" in comment


@pytest.mark.parametrize(
    ("money", "rule"),
    [
        ("package shop; enum Money { NONE = 0; }", "type-changed"),
        ("message Money { int32 cents = 1; reserved 2; }", "type-renamed"),
    ],
)
def test_an_unedited_file_may_come_to_name_another_type(shop, money, rule):
    shop.write(MONEY, f'syntax = "proto3"; {money}')
    assert found(shop) == [(rule, "total", "error")]


def test_a_shared_reservation_is_one_finding(shop):
    shop.event("refund")
    shop.write(
        "contracts/events/refund.proto", 'syntax = "proto3"; import "money.proto"; message R { shop.Money m = 1; }'
    )
    shop.commit()
    shop.edit(MONEY, "  reserved 2;\n", "")
    [one] = diff(shop)
    assert (one["rule"], one["file"], len(one["events"])) == ("reservation-dropped", MONEY, 2)


@pytest.mark.parametrize("mode", ["full", "backward", "forward"])
def test_a_removal_is_waived_only_with_its_number_reserved_and_that_stays(shop, mode):
    declare(shop, compatibility=mode)
    shop.commit()
    declare(shop, compatibility=mode, accept=[waiver("field-removed", "note")])
    shop.edit(ORDER, "optional string note = 5;", "")
    messages = {one["rule"]: one["message"] for one in diff(shop)}
    assert found(shop) == [("field-removed", "note", "error"), ("unused-waiver", "", "warning")]
    assert all("the number 5 is `reserved`" in one for one in messages.values())
    shop.edit(ORDER, "oneof", "reserved 5;\n  oneof")
    assert found(shop) == [("field-removed", "note", "warning")]
    shop.commit()
    shop.edit(ORDER, "reserved 5;", "/**/")
    assert found(shop) == [("reservation-dropped", "", "error")]
    shop.edit(ORDER, "/**/", "optional string other = 5;")
    assert found(shop) == [("number-reused", "other", "error")]


def test_a_lost_value_needs_its_number_reserved_in_any_direction(shop):
    declare(shop, compatibility="forward")
    shop.edit(ORDER, "WEB = 1;", "WEB = 1; FAX = 2;")
    shop.commit()
    shop.edit(ORDER, "FAX = 2;", "/**/")
    assert found(shop) == [("field-narrowed", "channel", "error")]
    shop.edit(ORDER, "/**/", "reserved 2;")
    assert found(shop) == [("field-narrowed", "channel", "warning")]


def test_in_json_a_removal_needs_its_name_reserved_too(shop):
    declare(shop, contentType="application/json")
    shop.commit()
    declare(shop, contentType="application/json", accept=[waiver("field-removed", "note")])
    shop.edit(ORDER, "optional string note = 5;", "reserved 5;")
    assert ("field-removed", "note", "error") in found(shop)
    shop.edit(ORDER, "reserved 5;", 'reserved 5; reserved "note";')
    assert found(shop) == [("field-removed", "note", "warning")]


def rename(shop, **entry):
    for old, new in (
        ("string id", "string ref"),
        ("Buyer buyer", "Buyer who"),
        ("handle", "nick"),
        ("l channel", "l via"),
    ):
        shop.edit(ORDER, old, new)
    notes = {"who.nick": NOTES["buyer.handle"], "via": NOTES["channel"]}
    declare(shop, **{"key": "ref", "fields": notes, **entry})
    shop.write(SAMPLE, {"ref": "o-1", "who": {"nick": "jane-in-oslo"}, "via": "WEB"})


RENAMES = [("field-renamed", path, "warning") for path in ("ref", "via", "who", "who.nick")]


def test_all_that_names_a_field_follows_its_rename(shop):
    def stated(key, note):
        excuses = [{"rule": "field-undescribed", "field": note, "reason": "It is plain."}]
        return {"correlationId": f"$message.payload#/{key}", "excuses": excuses}

    declare(shop, **stated("id", "buyer.handle"))
    shop.commit()
    rename(shop, **stated("ref", "who.nick"))
    subscribe(shop, 1, fields=["ref", "who.nick", "total", "card"])
    assert found(shop) == RENAMES
    assert [one["field"] for one in diff(shop) if one.get("consumers") == ["billing"]] == ["ref", "who", "who.nick"]


def test_a_rename_hides_no_other_change(shop):
    rename(shop, key="note", fields={"note": {"openEnum": True}})
    shop.edit(ORDER, "optional string nick", "required string nick")
    shop.edit(MONEY, "int32", "int64")
    assert [one for one in found(shop) if one not in RENAMES] == [
        ("classification-lowered", "who.nick", "warning"),
        ("compatibility-relaxed", "note", "warning"),
        ("entry-changed", "via", "info"),
        ("field-widened", "total.cents", "error"),
        ("key-changed", "", "error"),
        ("policy-changed", "", "warning"),
        ("required-field-added", "who.nick", "error"),
    ]
    assert [one["consumers"] for one in diff(shop) if one["rule"] == "required-field-added"] == [["billing"]]
    assert "jane" not in shop.run("diff", "--against", "HEAD").out


def test_a_classification_that_stays_under_the_old_name_is_lost(shop):
    shop.edit(ORDER, "handle", "nick")
    assert found(shop) == [(rule, "buyer.nick", "warning") for rule in ("classification-lowered", "field-renamed")]
    assert [one["consumers"] for one in diff(shop)] == [["billing"]] * 2


def test_an_open_enum_stays_open_under_its_new_name(shop):
    rename(shop)
    shop.edit(ORDER, "WEB = 1;", "SITE = 1; APP = 2;")
    assert found(shop) == sorted([*RENAMES, RENAMES[1], ("enum-value-added", "via", "info")])


@pytest.mark.parametrize("field", ["buyer.handle", "who.nick"])
def test_a_waiver_may_use_either_name_but_a_spent_one_stays_spent(shop, field):
    rename(shop, accept=[waiver("required-field-added", field)])
    shop.edit(ORDER, "optional string nick", "required string nick")
    assert ("required-field-added", "who.nick", "warning") in found(shop)
    head = shop.read(ENTRY)
    declare(shop, accept=[waiver("required-field-added", "buyer.handle")])
    shop.git("commit", "-qm", "Waive", ENTRY)
    shop.write(ENTRY, head)
    assert ("required-field-added", "who.nick", "error") in found(shop)


def test_a_rename_breaks_in_json(shop):
    declare(shop, contentType="application/json")
    shop.commit()
    rename(shop, contentType="application/json")
    assert found(shop) == [("json-name-changed", path, "error") for _, path, _ in RENAMES]


def test_a_closed_enum_that_is_required_cannot_be_open(shop):
    shop.edit(ORDER, "optional Channel", "required Channel")
    shop.commit()
    shop.edit(ORDER, "WEB = 1;", "WEB = 1; APP = 2;")
    [one] = diff(shop)
    assert (one["rule"], one["severity"], one["example"]["channel"]) == ("field-widened", "error", "APP")
    assert "would refuse" in one["message"]


def test_a_move_into_a_oneof_reaches_those_who_read_its_other_fields(shop):
    shop.edit(ORDER, "optional string note = 5;\n  oneof payment {", "oneof payment { string note = 5;")
    [one] = diff(shop)
    assert (one["rule"], one["consumers"]) == ("oneof-changed", ["billing"])
    assert one["example"].keys() >= {"note", "card"}


def test_a_secret_default_is_not_shown(shop):
    shop.edit(ORDER, "s3cr3t-one", "s3cr3t-two")
    [one] = diff(shop)
    assert one["rule"] == "default-changed" and "REDACTED" in one["message"] and "s3cr3t" not in str(one)


def test_a_new_package_is_one_break(shop):
    for file in (ORDER, MONEY):
        shop.edit(file, "package shop", "package shop.v1")
    assert found(shop) == [("type-renamed", "", "error")]


def test_an_option_that_may_be_a_rule_needs_review(shop):
    option = "extend google.protobuf.FieldOptions { optional int32 most = 50000; }"
    shop.edit(ORDER, "message Order", f'import "google/protobuf/descriptor.proto";\n{option}\nmessage Order')
    shop.commit()
    shop.edit(ORDER, "note = 5", "note = 5 [(most) = 80]")
    assert found(shop) == [("meaning-changed", "note", "warning")]


@pytest.mark.parametrize("file", [ORDER, MONEY])
def test_what_stops_compiling_never_passes(shop, file):
    declare(shop, compatibility="none")
    shop.commit()
    sound = shop.read(file)
    shop.edit(file, "= 1;", "= ;")
    declare(shop, compatibility="none", accept=[{"rule": "schema-unreadable", "reason": "It is only for a day."}])
    assert found(shop) == [("schema-unreadable", "", "error"), ("unused-waiver", "", "warning")]
    assert any(one.get("detail", "").startswith(f"{file}:") for one in diff(shop))
    declare(shop)
    shop.commit()
    shop.write(file, sound)
    assert [one for one in found(shop) if one[2] == "error"] == [("cannot-decide", "", "error")]


def test_two_files_need_no_catalog(repo):
    for name, body in {"old": "int32 a = 1;", "new": "int64 a = 1;", "broken": "itn64 a = 1;"}.items():
        repo.write(f"{name}.proto", f'syntax = "proto3"; message A {{ {body} }}')
    assert repo.run("diff", "old.proto", "new.proto", "--mode", "backward").status == 0
    assert repo.run("diff", "old.proto", "new.proto").status == 1
    for files in (["old.proto", "broken.proto"], ["broken.proto", "old.proto"], ["broken.proto"] * 2):
        result = repo.run("diff", *files, "--mode", "none")
        assert result.status and "itn64" in result.out + result.err


def test_a_new_version_lists_a_rename(shop):
    shop.event("order-v2", eventType="Order", eventVersion=2, key="ref", fields=NOTES)
    shop.write("contracts/events/order-v2.proto", SOURCE.replace("string id", "string ref"))
    [one] = diff(shop)
    assert one["points"] == ["`ref` is renamed from `id`."]
