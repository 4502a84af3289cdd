"""`eventbook publish`, on the stand-in or on the registry that EVENTBOOK_TEST_REGISTRY names."""

import json
from pathlib import Path

import pytest
from google.type import date_pb2

from registry.contracts import LANGUAGES, MONEY, ORDER, closed, order, record, rows, settings, states
from support import PROJECT

each_language = pytest.mark.parametrize("language", LANGUAGES)


def own(result):
    return [one for one in states(result) if one[1] != "shop/money.proto"]


@each_language
def test_it_prints_what_the_registry_has_and_a_second_run_changes_nothing(repo, registry, language):
    settings(repo, registry)
    order(repo, language)
    first = repo.ok("publish")
    assert own(first) == [("added", "order.v1", "1")]
    for row in rows(first):
        assert registry.version(row.subject, row.version)["id"] == int(row.id)
    before = registry.contents()
    second = repo.ok("publish")
    assert rows(second) == [row._replace(state="present") for row in rows(first)]
    assert (registry.contents(), second.err) == (before, "")
    repo.ok("publish", "--check")


def test_the_example_catalog_is_published_whole(example, registry):
    example.write(
        "contracts/catalog.yaml", example.read("contracts/catalog.yaml") + "registry: {subjects: schema-ref}\n"
    )
    for path in example.snapshot("contracts"):
        if path.endswith(".event.yaml") and "\nschemaRef:" not in example.read(path):
            example.write(
                path, f"{example.read(path)}schemaRef: {path.rpartition('/')[2].removesuffix('.event.yaml')}\n"
            )
    published = {row.event: row for row in rows(example.ok("publish", "--registry", registry.url))}
    events = json.loads((PROJECT / "site/catalog.json").read_bytes())["events"]
    assert {f"{one['type']} v{one['version']}" for one in events} <= published.keys()
    whole = json.loads((PROJECT / "site/schemas/order-placed.v2.schema.json").read_bytes())
    held = json.loads(registry.version(published["OrderPlaced v2"].subject)["schema"])
    assert held | {"$comment": ""} == whole | {"$comment": ""}
    example.ok("publish", "--check", "--registry", registry.url)


@each_language
def test_dry_run_and_check_write_nothing(repo, registry, language):
    settings(repo, registry, compatibility="full")
    order(repo, language)
    plan, check = repo.ok("publish", "--dry-run"), repo.run("publish", "--check")
    assert own(plan) == own(check) == [("missing", "order.v1", "-")]
    assert "The level of order.v1 is BACKWARD, and is to be FULL." in plan.out
    assert (check.status, "registry-behind" in check.err) == (1, True)
    assert (registry.contents(), registry.level("order.v1")) == ({}, None)


@each_language
def test_a_compatible_edit_is_the_next_version(repo, registry, language):
    settings(repo, registry)
    order(repo, language)
    repo.ok("publish")
    order(repo, language, note=True)
    assert repo.run("publish", "--check").status == 1
    assert own(repo.ok("publish")) == [("added", "order.v1", "2")]


@each_language
@pytest.mark.parametrize("options", [(), ("--dry-run",)])
def test_one_incompatible_subject_stops_every_write(repo, registry, language, options):
    settings(repo, registry)
    order(repo, language)
    repo.ok("publish")
    before = registry.contents()
    repo.event("a-first", closed(id="string"), schemaRef="a")
    order(repo, language, broken=True)
    result = repo.run("publish", *options)
    assert (result.status, registry.contents()) == (1, before)
    for words in (
        "order-placed-v1.event.yaml",
        "registry-incompatible",
        "level BACKWARD",
        "version 1, it says: ",
        "registry.compatibility",
    ):
        assert words in " ".join(result.err.split())
    assert "(no reason)" not in result.err


def test_a_schema_that_is_invalid_there_stops_every_write_also_in_a_new_subject(repo, registry):
    settings(repo, registry)
    repo.event("a-first", closed(id="string"), schemaRef="a")
    order(repo, "avro")
    repo.write("contracts/events/order-placed-v1.avsc", record() | {"namespace": "shop.order-placed"})
    result = repo.run("publish")
    assert (result.status, "registry-refuses" in result.err, registry.contents()) == (1, True, {})


def test_a_dry_run_says_that_the_second_new_version_was_not_judged(repo, registry):
    settings(repo, registry, "topic")
    order(repo, "json")
    order(repo, "json", 2, note=True)
    assert "takes `OrderPlaced v2`: it can compare two new" in repo.ok("publish", "--dry-run").err
    assert repo.ok("publish").err == ""


def test_a_field_added_to_an_open_object_is_refused_and_the_way_out_works(repo, registry):
    settings(repo, registry)
    repo.event("a", {"type": "object", "properties": {"id": {"type": "string"}}}, schemaRef="a")
    repo.ok("publish")
    repo.event(
        "a", {"type": "object", "properties": {"id": {"type": "string"}, "more": {"type": "string"}}}, schemaRef="a"
    )
    assert "closed object" in repo.run("publish").err
    settings(repo, registry, compatibility="none")
    assert states(repo.ok("publish")) == [("added", "a", "2")]


@each_language
def test_the_versions_of_one_subject_go_in_order(repo, registry, language):
    settings(repo, registry, "topic")
    order(repo, language, 10, note=True)
    order(repo, language, 9)
    found = [(row.version, row.event) for row in rows(repo.ok("publish")) if row.subject == "orders-value"]
    assert found == [("1", "OrderPlaced v9"), ("2", "OrderPlaced v10")]
    assert repo.ok("publish", "--check").err == ""


@each_language
def test_two_new_versions_are_compared_before_either_is_written(repo, registry, language):
    settings(repo, registry, "topic")
    order(repo, language)
    order(repo, language, 2, broken=True)
    result = repo.run("publish")
    assert (result.status, registry.contents()) == (1, {})
    assert "OrderPlaced v2` cannot read `OrderPlaced v1" in result.err
    settings(repo, registry, "topic", compatibility="none")
    assert own(repo.ok("publish")) == [("added", "orders-value", "1"), ("added", "orders-value", "2")]


def test_an_edit_of_the_older_version_is_said_to_be_out_of_order(repo, registry):
    settings(repo, registry, "topic", compatibility="none")
    order(repo, "avro")
    order(repo, "avro", 2, broken=True)
    repo.ok("publish")
    order(repo, "avro", note=True)
    for options in ((), (), ("--check",)):
        assert "registry-out-of-order" in repo.ok("publish", *options).err


def test_a_transitive_level_is_asked_of_every_version(repo, registry):
    registry.register("order.v1", record(order_id="string", note="int"))
    registry.register("order.v1", record(order_id="string"))
    settings(repo, registry)
    order(repo, "avro", note=True)
    repo.ok("publish", "--dry-run")
    registry.set_level("order.v1", "BACKWARD_TRANSITIVE")
    assert "registry-incompatible" in repo.run("publish", "--dry-run").err


def test_levels_change_only_where_the_catalog_states_one(repo, registry):
    settings(repo, registry)
    order(repo, "avro")
    order(repo, "avro", 2)
    registry.set_level("order.v1", "FORWARD")
    repo.ok("publish")
    assert (registry.level("order.v1"), registry.level("order.v2")) == ("FORWARD", None)
    settings(repo, registry, compatibility="FULL_TRANSITIVE")
    assert "has the level FORWARD, and not FULL_TRANSITIVE" in repo.run("publish", "--check").err
    assert "Set the level of order.v1 to FULL_TRANSITIVE. It was FORWARD." in repo.ok("publish").out
    assert (registry.level("order.v1"), registry.level("order.v2")) == ("FULL_TRANSITIVE", "FULL_TRANSITIVE")
    assert "Set the level" not in repo.ok("publish").out
    assert registry.ok("GET", "config")["compatibilityLevel"] == "BACKWARD"


def test_a_stricter_level_is_asked_about_before_any_schema_is_written(repo, registry):
    settings(repo, registry, compatibility="none")
    order(repo, "avro")
    repo.ok("publish")
    settings(repo, registry, compatibility="backward")
    repo.event("a-first", closed(id="string"), schemaRef="a")
    order(repo, "avro", broken=True)
    assert "registry-not-asked" in repo.ok("publish", "--dry-run").err
    result = repo.run("publish")
    assert (result.status, "registry-incompatible" in result.err, registry.contents()) == (1, True, {"order.v1": [1]})


@each_language
def test_after_a_revert_the_registry_is_ahead_until_that_version_is_deleted(repo, registry, language):
    settings(repo, registry)
    for note in (False, True, False):
        order(repo, language, note=note)
        result = repo.ok("publish")
    assert (own(result), "registry-ahead" in result.err) == ([("present", "order.v1", "1")], True)
    check = repo.run("publish", "--check")
    assert (check.status, "has version 2" in check.err) == (1, True)
    assert registry.contents()["order.v1"] == [1, 2]
    registry.ok("DELETE", "subjects", "order.v1", "versions", 2)
    repo.ok("publish", "--check")


@each_language
def test_a_soft_deleted_subject_is_missing_and_is_registered_again(repo, registry, language):
    settings(repo, registry)
    order(repo, language)
    repo.ok("publish")
    registry.ok("DELETE", "subjects", "order.v1")
    assert repo.run("publish", "--check").status == 1
    assert own(repo.ok("publish")) == [("added", "order.v1", "2")]
    repo.ok("publish", "--check")


def test_a_deleted_event_keeps_its_subject(repo, registry):
    settings(repo, registry)
    order(repo, "avro")
    order(repo, "avro", 2)
    repo.ok("publish")
    (repo.root / "contracts/events/order-placed-v1.event.yaml").unlink()
    repo.ok("publish")
    repo.ok("publish", "--check")
    assert registry.contents() == {"order.v1": [1], "order.v2": [1]}


def test_imports_become_references_and_a_changed_import_reaches_its_users(repo, registry):
    settings(repo, registry)
    order(repo, "protobuf")
    assert states(repo.ok("publish")) == [("added", "shop/money.proto", "1"), ("added", "order.v1", "1")]
    repo.write("contracts/events/shop/money.proto", MONEY.replace("}", "  string currency = 2;\n}"))
    assert states(repo.ok("publish")) == [("added", "shop/money.proto", "2"), ("added", "order.v1", "2")]
    reference = {"name": "shop/money.proto", "subject": "shop/money.proto", "version": 2}
    assert registry.version("order.v1")["references"] == [reference]
    repo.ok("publish", "--check")


def test_a_run_that_stopped_after_an_import_is_finished(repo, registry):
    settings(repo, registry)
    order(repo, "protobuf")
    repo.ok("publish")
    repo.write("contracts/events/shop/money.proto", MONEY.replace("}", "  string currency = 2;\n}"))
    entry = {"eventType": "money", "eventVersion": 1, "schema": "shop/money.proto", "subject": "shop/money.proto"}
    repo.write("contracts/events/money.event.yaml", entry)
    registry.register("shop/money.proto", repo.ok("publish", "--print", "money").out.strip(), "PROTOBUF")
    assert states(repo.ok("publish")) == [("present", "shop/money.proto", "2"), ("added", "order.v1", "2")]


@pytest.mark.parametrize("broken", ["shop/money.proto", "order-placed-v1.proto"])
def test_a_break_is_found_first_although_an_import_changes_too(repo, registry, broken):
    settings(repo, registry)
    order(repo, "protobuf")
    repo.ok("publish")
    before = registry.contents()
    repo.write("contracts/events/shop/money.proto", MONEY.replace("}", "  string currency = 2;\n}"))
    repo.edit(
        f"contracts/events/{broken}", *(("int64 c", "string c") if "money" in broken else ("string o", "int64 o"))
    )
    result = repo.run("publish")
    assert (result.status, "registry-incompatible" in result.err, registry.contents()) == (1, True, before)


def test_a_new_type_in_an_import_can_be_used_at_once(repo, registry):
    settings(repo, registry)
    order(repo, "protobuf")
    repo.ok("publish")
    repo.write("contracts/events/shop/money.proto", MONEY + "message Tax {\n  int64 cents = 1;\n}\n")
    repo.write("contracts/events/order-placed-v1.proto", ORDER.replace("}", "  Tax tax = 4;\n}"))
    assert "registry-not-asked" in repo.ok("publish", "--dry-run").err
    assert states(repo.ok("publish")) == [("added", "shop/money.proto", "2"), ("added", "order.v1", "2")]


def test_layout_and_comments_make_no_new_version(repo, registry):
    settings(repo, registry)
    order(repo, "protobuf")
    repo.event("a", closed(id="string"), schemaRef="a")
    repo.ok("publish")
    repo.write(
        "contracts/events/shop/money.proto", "\ufeff" + MONEY.replace("An amount", "A sum").replace("\n", "\r\n")
    )
    (repo.root / "contracts/events/a.schema.json").unlink()
    repo.write("contracts/events/a.schema.yaml", closed(id="string"))
    assert {row.state for row in rows(repo.ok("publish", "--check"))} == {"present"}


@pytest.mark.parametrize("subject", ["shop/orders", "new orders", "a?b#c", "bestellungen-ü", ":.eu:orders"])
def test_a_subject_may_have_odd_characters(repo, registry, subject):
    settings(repo, registry, compatibility="full")
    order(repo, "avro", subject=subject)
    assert states(repo.ok("publish")) == [("added", subject, "1")]
    assert registry.contents() == {subject: [1]}
    repo.ok("publish", "--check")


def test_what_a_registry_cannot_hold_is_listed_as_skipped(repo, registry):
    settings(repo, registry)
    order(repo, "avro")
    repo.event("legacy")
    repo.write("contracts/events/legacy.xsd", "<schema/>")
    repo.event("bare")
    repo.event("draft", closed(), excuses=[{"rule": "unpublishable-event", "reason": "It is not on Kafka."}])
    skipped = [row.event for row in rows(repo.ok("publish")) if row.state == "skipped"]
    assert skipped == [
        "bare v1: it has no schema",
        "draft v1: its `unpublishable-event` is excused",
        "legacy v1: a registry does not hold XML Schema",
    ]


def test_the_files_that_registries_have_built_in_are_not_published(repo, registry):
    settings(repo, registry)
    order(repo, "protobuf")
    repo.write("contracts/events/google/type/date.proto", Path(date_pb2.__file__).with_name("date.proto").read_text())
    repo.edit("contracts/events/order-placed-v1.proto", "import", 'import "google/type/date.proto";\nimport')
    repo.edit("contracts/events/order-placed-v1.proto", "}", "google.type.Date due = 4; }")
    repo.ok("publish")
    assert registry.contents() == {"shop/money.proto": [1], "order.v1": [1]}


def test_proto2_is_registered_as_its_source(repo, registry):
    settings(repo, registry)
    order(repo, "protobuf")
    repo.write(
        "contracts/events/shop/money.proto", MONEY.replace("proto3", "proto2").replace("int64", "optional int64")
    )
    assert repo.ok("publish").err == ""
    assert (
        "// An amount.\nmessage Money {\n  optional int64 cents = 1;" in registry.version("shop/money.proto")["schema"]
    )
    repo.ok("publish", "--check")
