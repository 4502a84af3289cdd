"""A fault in a contract is named, and a file is read as people really save it."""

import json
import os

import pytest

from eventbook.files.tree import Folder
from eventbook.loading.load import load_catalog
from support import Repo

ENTRY = "contracts/events/shop/placed-v1.event.yaml"
SCHEMA = "contracts/events/shop/placed-v1.schema.json"
HEAD = "eventType: OrderPlaced\neventVersion: 1\n"


def referring(reference):
    return f'{{\n"properties": {{\n"a": {{"$ref": "{reference}"}}\n}}\n}}'


BOMB = HEAD + "x-0: &a0 [x, x]\n" + "".join(f"x-{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
FAULTS = {
    "broken YAML": (ENTRY, HEAD + "owner: a: b\n", "syntax", 3, "not valid YAML"),
    "tab": (ENTRY, HEAD + "fields:\n\ta: {}\n", "syntax", 4, "not tabs"),
    "duplicate key": (ENTRY, HEAD + "owner: a\nowner: b\n", "duplicate-key", 4, "`owner`"),
    "unknown key": (ENTRY, HEAD + "retension: 7d\n", "unknown-key", 3, "`retention`"),
    "nested unknown key": (ENTRY, HEAD + "fields:\n  a:\n    openenum: true\n", "unknown-key", 5, "`openEnum`"),
    "empty entry": (ENTRY, "", "missing-key", 1, "`eventType`"),
    "a list": (ENTRY, "- a\n", "invalid-value", 1, "mapping"),
    "two documents": (ENTRY, HEAD + "---\n" + HEAD, "syntax", 4, "second YAML document"),
    "python tag": (ENTRY, HEAD + "owner: !!python/object/apply:os.getcwd []\n", "syntax", 3, "not supported"),
    "version": (ENTRY, "eventType: A\neventVersion: latest\n", "invalid-value", 2, "not a version"),
    "no unit": (ENTRY, HEAD + "retention: 30\n", "invalid-value", 3, "unit"),
    "minutes or months": (ENTRY, HEAD + "retention: 6m\n", "invalid-value", 3, "minutes or months"),
    "ambiguous date": (ENTRY, HEAD + "deprecated:\n  sunset: 01/02/2027\n", "invalid-value", 4, "2027-02-01"),
    "classification": (ENTRY, HEAD + "piiClassification: pi\n", "invalid-value", 3, "`pii`"),
    "replay": (ENTRY, HEAD + "replay: guardd\n", "invalid-value", 3, "`guarded`"),
    "field path": (ENTRY, HEAD + "key: a..b\n", "invalid-value", 3, "not a field path"),
    "rule with a colon": (ENTRY, HEAD + "consumerRules:\n  - Note: this\n", "invalid-value", 4, "Quote"),
    "Latin-1": (ENTRY, (HEAD + "owner: caf\xe9\n").encode("latin-1"), "syntax", 3, "UTF-8"),
    "missing schema": (ENTRY, HEAD + "schema: nowhere.json\n", "dangling-reference", 3, "nowhere.json"),
    "inline schema": (ENTRY, HEAD + "schema:\n  properties:\n    a: {type: text}\n", "invalid-schema", 5, "text"),
    "alias bomb": (ENTRY, BOMB, "limit-exceeded", 17, "Aliases"),
    "deep YAML": (ENTRY, HEAD + "x-a: " + "[" * 100_000, "limit-exceeded", 3, "128"),
    "broken JSON": (SCHEMA, '{\n"type": "object"\n"title": "A"}', "syntax", 3, "not valid JSON"),
    "empty JSON": (SCHEMA, "", "syntax", 1, "empty"),
    "duplicate JSON key": (SCHEMA, '{\n"type": "object",\n"type": "string"}', "duplicate-key", 3, "`type`"),
    "NaN": (SCHEMA, '{\n"minimum": NaN}', "syntax", 2, "NaN"),
    "half a character": (SCHEMA, '{\n"title": "\\ud83d"}', "syntax", 2, "surrogate"),
    "deep JSON": (SCHEMA, '{"not":' * 100_000, "limit-exceeded", 1, "128"),
    "too large": (SCHEMA, " " * 2**24 + "{}", "limit-exceeded", 1, "16 MiB"),
    "type": (SCHEMA, '{"properties": {\n"a": {\n"type": "strin"}}}', "invalid-schema", 3, "`string`"),
    "draft-03 required": (SCHEMA, '{"properties": {"a": {\n"required": true}}}', "invalid-schema", 2, "parent"),
    "pattern": (SCHEMA, '{\n"pattern": "(a"}', "invalid-schema", 2, "regular expression"),
    "dangling file": (SCHEMA, referring("money.json"), "dangling-reference", 3, "money.json"),
    "dangling pointer": (SCHEMA, referring("#/$defs/Money"), "dangling-reference", 3, "$defs"),
    "dangling anchor": (SCHEMA, referring("#money"), "dangling-reference", 3, "money"),
    "dangling but unused": (SCHEMA, '{"$defs": {"a":\n{"$ref": "#/b"}}}', "dangling-reference", 2, "`b`"),
    "remote": (SCHEMA, referring("https://example.com/a.json"), "remote-reference", 3, "remote"),
    "escaping": (SCHEMA, referring("../../../../secret.json"), "escaping-reference", 3, "outside"),
    "absolute": (SCHEMA, referring("/secret.json"), "escaping-reference", 3, "outside"),
    "twice": (
        "contracts/events/z.event.yml",
        "eventType: OrderPlaced\neventVersion: 1.0\n",
        "declared-twice",
        2,
        ENTRY,
    ),
    "loop": (SCHEMA, '{"$ref": "#/$defs/a",\n"$defs": {"a": {"$ref": "#"}}}', "invalid-schema", 1, "back to itself"),
    "no suffix": ("contracts/events/a.event", HEAD, "misplaced-file", 1, ".event.yaml"),
    "JSON service": ("contracts/services/a.json", "{}", "misplaced-file", 1, "NAME.yaml"),
    "Notepad": ("contracts/services/a.yaml.txt", "team: a", "misplaced-file", 1, "NAME.yaml"),
    "singular": ("contracts/topic/a.yaml", "retention: 1d", "misplaced-file", 1, "topics/"),
    "catalogue": ("contracts/catalogue.yaml", "title: A", "misplaced-file", 1, "catalog.yaml"),
    "location": ("contracts/topics/a.yaml", "parameters:\n  a: {location: a.b}", "invalid-value", 2, "$message"),
    "misnamed entry": ("contracts/events/shop/other.yaml", HEAD, "misplaced-file", 1, ".event.yaml"),
    "misplaced service": ("contracts/service/a.yaml", "consumes: [OrderPlaced]", "misplaced-file", 1, "services/"),
    "service": ("contracts/services/a.yaml", "consumes:\n  - version: 1\n", "missing-key", 2, "`event`"),
    "topic": ("contracts/topics/a.yaml", "partitions: many\n", "invalid-value", 1, "whole number"),
    "login": ("contracts/catalog.yaml", "servers:\n  a: {host: u:p@h, protocol: amqp}", "invalid-value", 2, "login"),
    "valid sample": ("contracts/events/shop/samples/placed-v1.valid.json", "{\n,}", "syntax", 2, "JSON"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_gives_its_file_line_and_cause(repo, name):
    file, content, rule, line, words = FAULTS[name]
    repo.write(ENTRY, HEAD)
    repo.write(file, content)
    result = repo.run("check", "--only", "drift", "--format", "json")
    assert result.status == 1
    assert {(one["rule"], one["file"], one["line"]) for one in result.findings} == {(rule, file, line)}
    assert any(words in one["message"] + one.get("remedy", "") for one in result.findings)


def test_one_run_reports_every_fault_and_leaves_the_site_alone(example, tmp_path):
    example.ok("generate")
    before = example.snapshot()
    example.write("contracts/events/a.event.yaml", "eventType: [\n")
    example.write("contracts/events/b.event.yaml", "eventType: B\neventVersion: 1\nonwer: x\n")
    example.write("contracts/events/b.schema.json", referring("https://example.com/a.json"))
    example.write("contracts/events/zz.event.yaml", HEAD)
    (tmp_path / "secret.json").write_text("{}")
    example.event("c")
    (example.root / "contracts/events/c.schema.json").symlink_to(tmp_path / "secret.json")
    (example.root / "contracts/events/linked").symlink_to(tmp_path)
    result = example.run("generate")
    assert result.status == 1
    for name in ("a.event.yaml", "b.event.yaml", "b.schema.json", "zz.event.yaml", "c.schema.json", "linked"):
        assert f"contracts/events/{name}" in result.err
    assert example.snapshot() == before


def test_a_link_inside_the_repository_is_followed_and_a_loop_is_reported(repo):
    repo.write("shared/placed.json", {"properties": {"linked": {}}})
    repo.write(ENTRY, HEAD)
    (repo.root / SCHEMA).symlink_to("../../../shared/placed.json")
    repo.ok("generate")
    assert "`linked`" in repo.read("site/events/order-placed.md")
    (repo.root / "contracts/events/loop").symlink_to("..")
    assert "contracts/events/loop" in repo.run("generate").err


def test_a_pipe_is_refused_rather_than_waited_for(repo):
    repo.write(ENTRY, HEAD)
    os.mkfifo(repo.root / SCHEMA)
    assert "not a readable file" in repo.run("generate").err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-8"])
def test_encodings_line_ends_and_backups_change_nothing(example, encoding):
    example.ok("generate")
    for path, content in example.snapshot("contracts").items():
        example.write(path, content.decode().replace("\n", "\r\n").encode(encoding))
        folder, _, name = path.rpartition("/")
        for backup in (f"{name}~", f"{name}.bak", f"{name}.orig", f".{name}.swp", f"#{name}#", f"._{name}"):
            example.write(f"{folder}/{backup}", "{{{")
    example.ok("check")


CLEAN = {
    "eventVersion": "2",
    "piiClassification": "sensitive-pii",
    "retention": "30d",
    "replay": "safe",
    "compatibility": "backward",
    "tags": "[a]",
    "key": "lines[].id",
    "deprecated": "{sunset: 2027-03-25, replacedBy: 3}",
    "fields": "{id: {openEnum: true}}",
}
SPELLINGS = [
    *(("eventVersion", one) for one in ("v2", '"2"', "V2", "02")),
    *(("piiClassification", one) for one in ("Sensitive-PII", "SENSITIVE_PII", "sensitive pii")),
    *(("retention", one) for one in ("30 Days", "P30D", "720h", "1 month", "4w 2d", "PT720H", "30-day")),
    *(("deprecated", f"{{sunset: '{one}', replacedBy: v3}}") for one in ("2027/3/25", "25 March 2027", "25.03.2027")),
    *(("deprecated", f"{{sunset: '{one}', replacedBy: A v3}}") for one in ("Mar 25th, 2027", "2027-03-25T09:00:00Z")),
    ("replay", "Safe"),
    ("compatibility", "BACKWARD_TRANSITIVE"),
    ("tags", "a"),
    ("key", "lines[*].id"),
    ("fields", "{id: {openEnum: yes}}"),
    ("owner", ""),
    ("producerRules", "~"),
]


@pytest.mark.parametrize(("key", "typed"), SPELLINGS)
def test_another_spelling_gives_the_same_site(repo, key, typed):
    def write(values):
        repo.write("contracts/events/é b/a.event.yaml", "".join(f"{k}: {v}\n" for k, v in values.items()))

    write({"eventType": "A", **CLEAN})
    repo.ok("generate")
    write({"eventType": "A", **CLEAN, key: typed})
    repo.ok("check", "--only", "drift")


def test_yaml_is_read_by_the_1_2_rules_and_versions_order_numerically(repo):
    for version in ("1.9", "1.10", "1.2.0"):
        schema = "schema: {properties: {a: {enum: [NO, off, 12:30, 010, 2027-01-02]}}}\n"
        repo.write(f"contracts/events/{version}.event.yaml", f"eventType: A\neventVersion: {version}\n{schema}")
    repo.ok("generate")
    page = repo.read("site/events/a.md")
    assert page.index("Version 1.10") < page.index("Version 1.9") < page.index("Version 1.2.0")
    assert 'one of `"NO"`, `"off"`, `"12:30"`, `10`, `"2027-01-02"`' in page


@pytest.mark.parametrize(
    "reference",
    [
        "../common/money.yaml",
        "../common/MONEY.yaml",
        "file://../common/money.yaml",
        "https://schemas.example.com/money",
        "https://schemas.example.com/money.json",
        "urn:example:price",
        "../common/money.yaml#price",
        "../common/money.yaml#/kept/a~1b%20c",
    ],
)
def test_references_resolve_by_path_id_and_anchor(repo, reference):
    money = {"properties": {"minor": {"type": "integer"}}}
    inner = {"$defs": {"a": {"$id": "urn:example:price", **money}, "b": {"$anchor": "price", **money}}}
    repo.write(
        "contracts/events/common/money.yaml",
        {"$id": "https://schemas.example.com/money", **money, **inner, "kept": {"a/b c": dict(money)}},
    )
    repo.write(ENTRY, HEAD)
    repo.write(SCHEMA, referring(reference))
    assert repo.ok("generate").err == ""
    assert "`a.minor`" in repo.read("site/events/order-placed.md")


def test_an_id_that_two_files_claim_is_not_guessed(repo):
    for name in "ab":
        repo.write(f"contracts/events/{name}.json", {"$id": "urn:example:money"})
    repo.write(ENTRY, HEAD)
    repo.write(SCHEMA, referring("urn:example:money"))
    assert "both contracts/events/a.json and contracts/events/b.json" in repo.run("generate").err


def test_a_sample_without_a_version_goes_by_its_envelope(repo):
    envelope = {"properties": {"type": {"type": "string"}, "version": {"type": "integer"}, "data": {}}}
    repo.write("contracts/catalog.yaml", {"envelope": {"schema": envelope}})
    for version in (1, 2):
        repo.event(f"placed-v{version}", {}, eventType="Placed", eventVersion=version)
    repo.write("contracts/events/samples/placed.rush.valid.json", {"type": "Placed", "version": 2})
    repo.write("contracts/events/samples/placed.valid.json", {"type": "Placed"})
    repo.write("contracts/events/unusé\x1b.schema.json", {})
    warnings = repo.ok("generate").err
    assert "samples/placed.valid.json is left out" in warnings
    assert "unusé\\x1b.schema.json is left out" in warnings
    newer, older = repo.read("site/events/placed.md").split("Version 1\n")
    assert "Sample: rush" in newer
    assert "Sample" not in older


def test_only_a_type_and_version_are_needed_and_nothing_is_invented(repo):
    repo.write(ENTRY, HEAD + "x-runbook: https://example.com/run\n")
    repo.ok("generate")
    page = repo.read("site/events/order-placed.md")
    for fact in ("Owner", "Key", "Retention", "Classification", "Replay"):
        assert f"| {fact} | not stated |" in page
    assert "| x-runbook | [https://example.com/run](https://example.com/run) |" in page
    assert json.loads(repo.read("site/catalog.json"))["events"][0]["owner"] is None


def test_the_catalog_is_found_upward_or_named(example, tmp_path):
    assert Repo(example.root / "contracts/events").run("generate").status == 0
    elsewhere = Repo(tmp_path / "elsewhere")
    assert elsewhere.run("check").status == 2
    assert elsewhere.run("-C", example.root, "check").status == 0
    assert elsewhere.run("check", "-C", example.root).status == 0
    assert elsewhere.run("check", "--nonsense").status == 2


def test_a_note_with_nothing_in_it_is_passed_over_whatever_its_path(repo):
    repo.write(ENTRY, HEAD + "schema: {properties: {a: {}}}\nfields:\n  a: {description: Noted.}\n  a..b:\n")
    repo.ok("generate")
    assert "Noted." in repo.read("site/events/order-placed.md")


def test_an_empty_item_does_not_shift_the_lines_of_those_after_it(repo):
    repo.write("contracts/services/a.yaml", "consumes:\n-\n- Lost\n")
    repo.write("contracts/flows/a.yaml", "steps:\n-\n- id: a\n  service: a\n  next:\n  -\n  - lost\n")
    errors = [one for one in repo.run("lint", "--format", "json").findings if "`lost`" in one["message"].lower()]
    assert {one["file"]: one["line"] for one in errors} == {"contracts/services/a.yaml": 3, "contracts/flows/a.yaml": 7}


@pytest.mark.parametrize(
    ("written", "meant"), [("2", "A v2"), ("B@2", "B v2"), ("B  v1.10", "B v1.10"), ("shop:2", "shop:2"), ("@2", "@2")]
)
def test_a_replacement_is_a_version_a_type_or_both(repo, written, meant):
    repo.event("A", deprecated={"replacedBy": written})
    assert str(load_catalog(Folder(repo.root)).events[0].deprecation.replaced_by) == meant


@pytest.mark.parametrize(("settings", "is_linted"), [("# Nothing yet.\n", True), ("title: [", False), ("a: 1", False)])
def test_what_can_be_read_is_linted_unless_the_settings_cannot(repo, settings, is_linted):
    repo.write("contracts/catalog.yaml", settings)
    repo.write("contracts/events/broken.event.yaml", "[")
    repo.event("A")
    assert ("missing-owner" in repo.run("lint").out) == is_linted
