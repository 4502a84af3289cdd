"""`new` and `diff` with Protobuf, and the synthetic catalog in each language."""

import os
import subprocess
import sys

import pytest

from schemas.protobuf.building import ORDER, PROTO3, add, events, found, imports, paths_of, well_known
from support import PROJECT

ABOUT_THE_SCHEMA = ("unread-schema", "valid-sample-fails", "invalid-sample-passes", "unusable-key", "unknown-field")


@pytest.mark.parametrize("language", ["protobuf", "Avro"])
@pytest.mark.parametrize(("name", "key"), [("OrderPlaced", "order_id"), ("2nd.order-placed", "head.head.id")])
def test_new_writes_a_first_version_without_the_envelope_and_then_copies_it(repo, language, name, key):
    repo.ok("init")
    repo.ok("new", name, "--language", language, "--key", key)
    repo.ok("new", name)
    first, second = (one for one in events(repo).values() if one.type == name)
    assert first.schema.language.lower() == language.lower() and first.envelope is None and first.field(key)
    assert second.schema.identical(first.schema) and second.schema.location.file != first.schema.location.file
    assert [one.valid for one in second.samples].count(False) == 1 and found(repo, *ABOUT_THE_SCHEMA) == []


def test_the_next_version_keeps_its_message_and_its_imports(repo):
    repo.write("contracts/events/money.proto", PROTO3 + "message Money { int64 cents = 1; }")
    add(repo, imports("money.proto") + "message A {} message B { Money total = 1; }", schema="order.proto#B")
    repo.ok("new", "order")
    assert paths_of(events(repo)["order v2"]) == ["total", "total.cents"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["Other", "--language", "protobuf", "--key", "a-b"], "no field `a-b`"),
        (["order", "--language", "avro"], "Avro"),
    ],
)
def test_new_refuses_what_it_cannot_write(repo, arguments, said):
    add(repo, "message Order {}")
    before = repo.snapshot("contracts")
    result = repo.run("new", *arguments)
    assert (result.status, said in result.err, repo.snapshot("contracts")) == (2, True, before)


def test_two_files_of_a_catalog_use_its_search_paths(repo):
    repo.write("contracts/catalog.yaml", {"protoPaths": ["vendor"]})
    repo.write("contracts/vendor/money.proto", PROTO3 + "message Money {}")
    for name, number in (("old", 1), ("new", 2)):
        text = imports("money.proto") + f"message A {{}} message B {{ Money total = {number}; }}"
        repo.write(f"contracts/events/{name}.proto", PROTO3 + text)
    statuses = [
        repo.run("diff", f"contracts/events/old.proto#{one}", f"contracts/events/new.proto#{one}") for one in "AB"
    ]
    assert [one.status for one in statuses] == [0, 1] and "unread-schema" not in statuses[1].out


def test_a_pipe_is_in_the_language_of_the_other_file(repo):
    add(repo, "message Order { string id = 1; }")
    reading, writing = os.pipe()
    with open(reading), open(writing, "w") as pipe:
        pipe.write(PROTO3 + "message Order { int32 id = 1; }")
        pipe.close()
        result = repo.run("diff", f"/dev/fd/{reading}", ORDER, "--format", "json")
    assert [(one["rule"], one["field"]) for one in result.findings] == [("type-changed", "id")]


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [("int32", "1", "2"), ("google.protobuf.Any", '{type_url: "x/A"}', '{type_url: "x/B"}')],
)
@pytest.mark.parametrize("how", ["import", "import option"])
def test_a_changed_custom_option_is_a_warning(repo, how, kind, before, after):
    rule = f"extend google.protobuf.FieldOptions {{ {kind} rule = 5000; }}"
    repo.write("contracts/rule.proto", PROTO3 + well_known("descriptor", "any") + rule)
    text = f'{how} "rule.proto"; message Order {{ string id = 1 [(rule) = {before}]; }}'
    add(repo, text, start='edition = "2024";')
    assert set(events(repo)["order"].schema.dependencies) == {"contracts/rule.proto"}
    repo.commit()
    repo.edit(ORDER, f"= {before}]", f"= {after}]")
    result = repo.run("diff", "--against", "HEAD", "--format", "json")
    assert [(one["rule"], one["field"]) for one in result.findings] == [("meaning-changed", "id")]


def test_the_synthetic_catalog_has_the_same_fields_in_each_language(repo):
    fields = []
    for language in ("json-schema", "avro", "protobuf"):
        one = type(repo)(repo.root / language)
        script = PROJECT / "benchmarks/synthetic.py"
        subprocess.run([sys.executable, script, one.root, "--events", "5", "--language", language], check=True)
        assert one.ok("lint", "--format", "json").findings == []
        fields.append([row.path.removeprefix("payload.") for event in events(one).values() for row in event.fields])
    assert fields[0] == fields[1] == fields[2] and len(fields[0]) == 5 * 25


def test_generate_says_once_why_pages_have_no_fields(repo):
    repo.write("contracts/events/shop.proto", 'syntax = "proto3";\nmessage A { Lost a = 1; }\nmessage B {}\n')
    for name in "AB":
        repo.write(
            f"contracts/events/{name}.event.yaml", {"eventType": name, "eventVersion": 1, "schema": "shop.proto"}
        )
    [warning] = repo.ok("generate").err.splitlines()
    assert "only shown as source. contracts/events/shop.proto:2:" in warning and "Lost" in warning
