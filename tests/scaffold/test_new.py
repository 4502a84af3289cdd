import json

import pytest
import yaml

from eventbook.files.tree import Folder
from eventbook.loading.load import load_catalog
from support import corpus

ENTRY = "contracts/events/placed-v1.event.yaml"
POLICIES = [
    *("--owner", "no", "--topic", "shop.quote.events.v1", "--retention", "7 days", "--replay", "safe"),
    *("--classification", "public", "--semantic", "It is out: for #good.", "--domain", "Shop Floor"),
]


def complaints(repo):
    findings = repo.run("lint", "--format", "json").findings
    return {one["rule"] for one in findings if one["severity"] != "info"}


def test_nothing_is_invented(shop):
    shop.ok("new", "QuoteSent")
    entry = yaml.safe_load(shop.read("contracts/events/quote-sent-v1.event.yaml"))
    assert entry == {"eventType": "QuoteSent", "eventVersion": 1, "schemaRef": "quote-sent.v1"}
    essentials = ("owner", "partition-key", "retention", "classification", "replay-policy", "meaning", "topic")
    assert complaints(shop) == {f"missing-{name}" for name in essentials}
    shop.ok("generate")


@pytest.mark.parametrize("key", ["payload.quoteId", "payload.quote.id", "eventType"])
def test_with_its_policies_stated_it_is_clean(example, key):
    example.ok("new", "QuoteSent", "--key", key, *POLICIES)
    assert complaints(example) == set()
    entry = yaml.safe_load(example.read("contracts/events/shop-floor/quote-sent-v1.event.yaml"))
    assert (entry["owner"], entry["semantic"]) == ("no", "It is out: for #good.")


@pytest.mark.parametrize("envelope", [True, False])
def test_the_first_event_of_a_catalog_is_clean(repo, envelope):
    members = {
        "id": {"type": "string", "format": "uuid"},
        "type": {"type": "string"},
        "spec": {"const": "1.0"},
        "data": {},
    }
    schema = {"required": list(members), "properties": members, "additionalProperties": False}
    repo.write("contracts/catalog.yaml", {"envelope": {"schema": schema}} if envelope else {})
    repo.ok("new", "shop.quote.sent", "--key", "data.quoteId" if envelope else "quoteId", *POLICIES)
    assert complaints(repo) == set()


@pytest.mark.parametrize(
    "arguments",
    [
        ["QuoteSent", "--retention", "soon"],
        ["QuoteSent", "--classification", "secret"],
        ["QuoteSent", "--key", "quoteId"],
        ["QuoteSent", "--version", "two"],
        ["OrderPlaced", "--version", "1"],
        ["orderplaced"],
        ["Taken"],
        ["Last"],
        [" "],
    ],
)
def test_bad_input_writes_nothing(shop, arguments):
    shop.write("contracts/events/taken-v1.schema.json", {})
    shop.event("Last", eventVersion=10**15 - 1)
    before = shop.snapshot(".")
    result = shop.run("new", *arguments)
    assert (result.status, result.err.startswith("eventbook: ")) == (2, True)
    assert shop.snapshot(".") == before


@pytest.mark.parametrize("name", ["../../Escaped", "order.placed", "注文"])
def test_any_name_gets_files_of_its_own(repo, name):
    repo.write("contracts/catalog.yaml", {})
    repo.ok("new", "OrderPlaced")
    repo.ok("new", name)
    assert set(load_catalog(Folder(repo.root)).versions) == {"OrderPlaced", name}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_next_version_keeps_comments_and_drops_what_was_the_old_ones(shop, line_end):
    kept = "# Ask sales first.\n" + shop.read(ENTRY).replace("eventVersion: 1", "eventVersion: 1  # ours")
    old = """\
deprecated:
  note: |
    Move.

    Soon.
accept:
- {rule: field-removed, reason: Unused.}
excuses:
  - rule: deprecated-version-consumed
    reason: Moving.
"""
    shop.write(ENTRY, (kept + old + "x-last: true\n").replace("\n", line_end))
    shop.edit("contracts/events/placed-v1.schema.yaml", "type:", "$id: https://v1.example.com/placed/1\ntype:")
    before = shop.snapshot(".")
    shop.ok("new", "OrderPlaced")
    assert before.items() <= shop.snapshot(".").items()
    expected = kept.replace("eventVersion: 1", "eventVersion: 2").replace("placed.v1", "placed.v2") + "x-last: true\n"
    assert shop.read(ENTRY.replace("v1", "v2")) == expected
    assert (
        yaml.safe_load(shop.read("contracts/events/placed-v2.schema.yaml"))["$id"] == "https://v1.example.com/placed/2"
    )
    assert complaints(shop) == set()


def test_a_whole_message_schema_is_renumbered_with_its_samples(repo):
    members = {"eventType": {"const": "Made"}, "eventVersion": {"const": 1}, "next": {"$ref": "made.json"}}
    repo.write("contracts/schemas/made.json", json.dumps({"properties": members}))
    repo.write("contracts/events/Made.event.yaml", "{eventType: Made, eventVersion: 1, schema: ../schemas/made.json}")
    repo.write("contracts/events/samples/Made.valid.json", {"eventType": "Made", "eventVersion": 1})
    repo.ok("new", "Made", "--owner", "maker")
    entry = yaml.safe_load(repo.read("contracts/events/Made-v2.event.yaml"))
    assert entry == {"eventType": "Made", "eventVersion": 2, "schema": "../schemas/made-v2.json", "owner": "maker"}
    copied = json.loads(repo.read("contracts/schemas/made-v2.json"))["properties"]
    assert copied == members | {"eventVersion": {"const": 2}, "next": {"$ref": "#"}}
    assert json.loads(repo.read("contracts/events/samples/Made-v2.valid.json"))["eventVersion"] == 2


def test_every_event_of_the_example_gets_a_clean_next_version(example):
    for name in load_catalog(Folder(example.root)).versions:
        example.ok("new", name)
    assert complaints(example) == set()


@pytest.mark.parametrize(
    ("catalog", "name", "version"),
    [("cdevents", "dev.cdevents.build.finished", "1.0.0"), ("wikimedia", "error", "3.0.0")],
)
def test_real_events_get_a_next_version(repo, catalog, name, version):
    before = complaints(repo.copy(corpus(f"catalogs/{catalog}"), "contracts"))
    repo.ok("new", name)
    *_, old, new = load_catalog(Folder(repo.root)).find(name)
    assert (str(new.version), list(new.rows), len(new.samples)) == (version, list(old.rows), len(old.samples))
    assert new.schema.location.source.data["$id"] != old.schema.location.source.data["$id"]
    assert complaints(repo) == before


def test_a_version_that_the_envelope_cannot_carry_is_refused(shop):
    before = shop.snapshot(".")
    for name in ("OrderPlaced", "QuoteSent"):
        result = shop.run("new", name, "--version", "1.1")
        assert result.status == 2
        assert "envelope.schema.yaml:6" in result.err
    assert shop.snapshot(".") == before


def test_a_version_in_a_wrapped_union_is_understood(repo):
    fields = [{"name": "eventType", "type": ["null", "string"]}, {"name": "eventVersion", "type": ["null", "int"]}]
    repo.event("made-v1", eventType="Made", visibility="private")
    repo.write("contracts/events/made-v1.avsc", {"type": "record", "name": "Made", "fields": fields})
    sample = {"eventType": {"string": "Made"}, "eventVersion": {"int": 1}}
    repo.write("contracts/events/samples/made-v1.valid.json", sample)
    repo.ok("new", "Made")
    assert json.loads(repo.read("contracts/events/samples/made-v2.valid.json"))["eventVersion"] == {"int": 2}
    assert complaints(repo) == set()
    repo.write("contracts/events/samples/made-v2.valid.json", sample)
    assert complaints(repo) == {"sample-mismatch"}


@pytest.mark.parametrize("written", [">\n  It was\n  placed.", "|-\n  Placed.", "It was\n  placed.", "'It''s placed.'"])
def test_a_new_meaning_keeps_the_comments_however_the_old_one_was_written(repo, written):
    entry = "# Ask sales.\neventType: Placed  # ours\neventVersion: {}\nsemantic: {}\n# The end.\n"
    repo.write(ENTRY, entry.format(1, written))
    repo.ok("new", "Placed", "--semantic", "Paid too.")
    assert repo.read(ENTRY.replace("v1", "v2")) == entry.format(2, "Paid too.")


def test_the_next_version_drops_the_right_excuse_after_an_empty_item(repo):
    lasting = {"rule": "missing-owner", "reason": "Shared."}
    repo.event(
        "a-v1", eventType="A", excuses=[None, {"rule": "deprecated-version-consumed", "reason": "Old."}, lasting]
    )
    repo.ok("new", "A")
    assert yaml.safe_load(repo.read("contracts/events/a-v2.event.yaml"))["excuses"] == [None, lasting]


def test_an_invalid_sample_that_is_not_even_text_is_copied_as_it_is(repo):
    repo.event("a-v1", eventType="A")
    repo.write("contracts/events/samples/a-v1.invalid.json", b'{"a": "\xe9"}')
    repo.ok("new", "A")
    assert (repo.root / "contracts/events/samples/a-v2.invalid.json").read_bytes() == b'{"a": "\xe9"}'


def test_the_envelopes_type_may_lie_in_a_field_that_need_not_be_an_object(repo):
    meta = {"type": ["string", "object"], "required": ["at"], "properties": {"type": {}, "at": {"type": "integer"}}}
    schema = {"required": ["meta"], "properties": {"meta": meta, "data": {}}}
    repo.write("contracts/catalog.yaml", {"envelope": {"type": "meta.type", "schema": schema}})
    repo.ok("new", "A")
    assert json.loads(repo.read("contracts/events/samples/a-v1.valid.json"))["meta"] == {"at": 1, "type": "A"}
