"""The exported schemas and the small catalog judge every message as the API does with the whole catalog."""

import json
import os
import random

import pytest

import eventbook
from exporting.exports import EVERYTHING, Export, disagreements, outcome, spoilt, use_everything
from json_edits import NAMES, record, schema
from runtime.test_undeclared import Variant, loose_message, tagged, untagged
from schemas.json_schema.test_official_suite import groups
from schemas.json_schema.test_random_schemas import value
from support import corpus_lines, node

ROUNDS = int(os.environ.get("EVENTBOOK_FUZZ_ROUNDS", "120"))
TEXT = {"type": "string"}
ENVELOPE = {
    "type": "object",
    "required": ["type", "payload"],
    "properties": {"type": TEXT, "version": {"type": ["string", "number"]}, "schemaRef": TEXT, "payload": {}},
}


def agree(repo, messages, **options):
    """`messages` holds those of each type, or those of all."""
    export = Export(use_everything(repo))
    found = disagreements(export, lambda one: messages[one.type] if isinstance(messages, dict) else messages, **options)
    assert found == []
    return export


def test_ajv_gives_every_case_its_stated_verdict(everything):
    index = everything.index
    events = [one for one in index["events"] if one["language"] == "JSON Schema"]
    cases = [[case for case in index["cases"] if case["event"] == one["name"]] for one in events]
    asked = [
        {"schema": everything.read(one["consumes"]["schema"]), "messages": [everything.read(c["file"]) for c in own]}
        for one, own in zip(events, cases, strict=True)
    ]
    assert node("ajv.mjs", asked) == [[case["verdict"] == "accept" for case in own] for own in cases]
    assert sum(map(len, cases)) > 70


def test_spoilt_samples_and_those_of_other_events(everything):
    rng = random.Random(1)
    samples = [one.data for c in eventbook.load(everything.source.root).contracts for one in c.entry.valid_samples]

    def messages_of(contract):
        own = [one.data for one in contract.entry.samples]
        return [*(one for sample in own for one in spoilt(rng, sample, 25)), *rng.sample(samples, 10)]

    assert disagreements(everything, messages_of) == []


def test_the_small_catalog_gives_the_same_cases(everything):
    def cases(catalog):
        sampled = (one for one in catalog.contracts if one.entry.valid_samples)
        return [(case.id, case.raw, case.error) for one in sampled for case in one.cases()]

    whole = cases(eventbook.load(everything.source.root))
    assert cases(eventbook.load(everything.root)) == whole
    verdicts = {"accept": None, "refuse": eventbook.InvalidMessageError, "skip": eventbook.OtherEventError}
    listed = everything.index["cases"]
    assert [
        (one["id"], (everything.root / one["file"]).read_bytes(), verdicts[one["verdict"]]) for one in listed
    ] == whole


def test_public_schemas(repo):
    rng, messages = random.Random(2), {}
    lines = [line for line in corpus_lines("schemas/*.jsonl") if line["samples"]]
    for number, line in enumerate(lines):
        repo.event(f"Thing{number}", line["schema"])
        messages[f"Thing{number}"] = [one for sample in line["samples"] for one in spoilt(rng, sample, 10)]
    assert len(lines) > 50
    agree(repo, messages)


def test_the_official_suite(repo, tmp_path):
    """Ajv has faults of its own here, on `unevaluatedItems` above all."""
    catalog, messages = type(repo)(tmp_path / "catalog"), {}
    for number, (_, group, read) in enumerate(groups(repo, "draft2020-12")):
        catalog.event(f"Thing{number}", read.bundle)
        messages[f"Thing{number}"] = [test["data"] for test in group["tests"]]
    agree(catalog, messages, with_ajv=False)


def tangle(rng):
    """Gives a schema that uses its definitions alone, as parts and as variants."""
    shared = [{"$ref": f"#/$defs/{name}"} for name in "xy"]
    uses = [
        *shared,
        {rng.choice(["allOf", "anyOf", "oneOf"]): rng.sample([*shared, record(rng, 1), {"type": "null"}], 2)},
        shared[0] | record(rng, 1),
        {"allOf": shared, "unevaluatedProperties": False},
        {"not": shared[1]},
        record(rng, 1) | {"patternProperties": {"^[ab]": rng.choice([*shared, TEXT])}},
        schema(rng, 2),
    ]
    root = record(rng, 2)
    root["properties"] |= {name: rng.choice(uses) for name in rng.sample(NAMES, 2)}
    return root | {"$defs": {name: record(rng, 1) for name in "xy"}}


def message_for(rng, node, root, depth=4):
    if str(node.get("$ref")).startswith("#/"):
        return message_for(rng, root["$defs"][node["$ref"][-1]], root, depth)
    if "type" not in node and (parts := node.get("allOf") or node.get("anyOf") or node.get("oneOf")):
        return message_for(rng, rng.choice(parts), root, depth)
    if depth and "properties" in node:
        names = [one for one in NAMES if rng.random() < (0.8 if one in node["properties"] else 0.1)]
        return {one: message_for(rng, node["properties"].get(one, {}), root, depth - 1) for one in names}
    return value(rng, node, {"type": "object"}, min(depth, 1)) if "$ref" not in json.dumps(node) else []


@pytest.mark.parametrize("enveloped", [False, True])
def test_random_schemas(repo, enveloped):
    if enveloped:
        repo.write("contracts/catalog.yaml", {"envelope": {"schema": ENVELOPE}})
    messages, prefix = {}, "payload." if enveloped else ""
    for seed in range(ROUNDS):
        rng = random.Random(seed + 10_000 * enveloped)
        written = tangle(rng) if seed % 3 else record(rng, 3)
        opened = {prefix + ".".join(rng.choices(NAMES, k=rng.randint(1, 2))): {"openEnum": True} for _ in range(3)}
        repo.event(f"Thing{seed}", written, fields=opened)
        made = (message_for(rng, written, written) for _ in range(40))
        messages[f"Thing{seed}"] = [{"type": f"Thing{seed}", "payload": one} if enveloped else one for one in made]
    agree(repo, messages, with_ajv=False)


def test_random_tagged_variants(repo):
    messages = {}
    for seed in range(ROUNDS // 6):
        rng = random.Random(seed)
        tree = Variant(rng, 2)
        repo.event(f"Thing{seed}", tree.schema({}))
        messages[f"Thing{seed}"] = [tree.message(rng) for _ in range(60)]
    agree(repo, messages)


def test_random_variants_with_no_tag(repo):
    rng = random.Random(0)
    for number in range(ROUNDS // 4):
        variants = [{"$ref": "#/$defs/shared"}, untagged(rng, 1)]
        whole = {"anyOf": variants, "$defs": {"shared": untagged(rng) | {"x-note": "Shared."}}}
        repo.event(f"Thing{number}", whole if number % 2 else untagged(rng))
    agree(repo, [loose_message(rng) for _ in range(150)])


def test_a_recursive_type_is_closed_and_opened_at_every_depth(repo):
    leaf, more = tagged("kind", "leaf", colour={"enum": ["red"]}), tagged("kind", "node", next={"$ref": "#"})
    repo.event("Tree", {"oneOf": [leaf, more]}, fields={"colour": {"openEnum": True}})
    chain = {"type": "object", "properties": {"colour": {"enum": ["red"]}, "next": {"$ref": "#"}}}
    repo.event("Chain", chain, fields={"colour": {"openEnum": True}})
    ends = [{"colour": "red"}, {"colour": "blue"}, {"colour": 1}, {"other": 1}]
    trees = [{"kind": "node", "next": {"kind": "node", "next": {"kind": "leaf", **end}}} for end in ends]
    export = agree(repo, {"Tree": trees, "Chain": [{"next": {"next": end}} for end in ends]})
    assert export.schema("produces/ChainV1.json")["properties"]["next"] == {"$ref": "#"}


def test_formats_and_patterns_on_which_validators_differ(repo):
    texts = {
        "date-time": ["2026-03-17T13:30:44.5+01:00", "2026-03-17 13:30:44Z", "2026-03-17T13:30:44+0100"],
        "time": ["13:30:44z", "13:30:44+01", "13:30:44", "25:30:44Z"],
        "uuid": ["89cfc2e6-be84-4d77-93fb-d2ba50ce261d", "urn:uuid:89cfc2e6-be84-4d77-93fb-d2ba50ce261d"],
        "date": ["2026-02-28", "2026-02-30"],
        "email": ["ann@example.com", "ann"],
        "url": ["no address"],
        "byte": ["?"],
        "int32": [2**40],
        "made-up": ["x"],
    }
    fields = {name: {"format": name, "x-unit": "none"} for name in texts}
    fields["code"], texts["code"] = {"pattern": r"^[\w\:\-]+\_\-\d\.$"}, ["a:-_-1.", "a_-1x"]
    repo.event("Thing", {"type": "object", "properties": fields})
    agree(repo, [{name: text} for name, some in texts.items() for text in [*some, None]])


@pytest.mark.parametrize("version", ["2", "1.5", "1.10", "1.2.3"])
def test_each_spelling_of_a_version(repo, version):
    repo.write("contracts/catalog.yaml", {"envelope": {"schema": ENVELOPE}})
    repo.event("Thing", {"type": "object"}, eventVersion=version)
    spellings = [2, 2.0, "2", "v2.0", " V02 ", 1.5, "1.5.0", 1.1, "1.10", "1.1", "1.2.3", "1.2.30", "1x5", 3, "", None]
    agree(repo, [{"type": "Thing", "version": one, "payload": {}} for one in spellings])


def test_versions_that_only_a_schema_ref_or_a_shape_tells_apart(repo):
    repo.write("contracts/catalog.yaml", {"envelope": {"schema": ENVELOPE}})
    for number, name in enumerate("ab", 1):
        payload = {"type": "object", "required": [name], "properties": {name: TEXT}}
        repo.event(f"v{number}/Thing", payload, eventVersion=number, schemaRef=name, owner=EVERYTHING * (number == 1))
    repo.write(f"contracts/services/{EVERYTHING}.yaml", {"consumes": [{"event": "Thing", "version": 1}]})
    marks = [{}, {"schemaRef": "a"}, {"schemaRef": "b"}, {"schemaRef": "b", "version": 1}]
    messages = [{"type": "Thing", "payload": {name: "x"}, **mark} for name in "abc" for mark in marks]
    export = Export(repo)
    assert disagreements(export, lambda _: messages) == []
    assert [one["name"] for one in export.index["events"]] == ["ThingV1"]
    assert outcome(eventbook.load(export.root).event("Thing", 1).read, messages[4]) is eventbook.OtherEventError


def test_other_types_on_a_shared_topic_are_skipped(repo):
    repo.write("contracts/catalog.yaml", {"envelope": {"schema": ENVELOPE}})
    shared = {"topic": "things", "envelope": False}
    repo.event("Plain", {"type": "object", "properties": {"id": TEXT}}, owner=EVERYTHING, **shared)
    repo.event("Made", tagged("what", "thing.made", id=TEXT), owner=EVERYTHING, **shared)
    repo.event("Sold", tagged("kind", "thing.sold", id={"type": "integer"}), **shared)
    repo.event("Lost", {"type": "object"}, topic="things")
    repo.write(f"contracts/services/{EVERYTHING}.yaml", {"consumes": ["Plain", "Made"]})
    others = [{"kind": "thing.sold", "id": 1}, {"kind": "thing.sold"}, {"type": "Lost", "payload": {}}]
    export = Export(repo)
    assert disagreements(export, lambda _: [*others, {"id": "a"}, {"id": 1}, {"what": "thing.made"}]) == []
    small = eventbook.load(export.root)
    assert [one.type for one in small.contracts] == ["Made", "Plain"]
    assert {outcome(one.read, message) for one in small.contracts for message in others} == {eventbook.OtherEventError}


def test_variants_past_the_limit_are_refused(repo):
    pairs = [{"oneOf": [tagged(f"t{n}", "x", **{f"a{n}": TEXT}), tagged(f"t{n}", "y")]} for n in range(30)]
    repo.event("Thing", {"allOf": pairs}, owner="maker")
    result = repo.run("export", "--service", "maker", "--out", "out")
    assert (result.status, repo.snapshot("out")) == (1, {})
    assert "more than the limit of 100,000 fields" in result.out
