"""No secret in a contract is published, and lint names its place without repeating it."""

import json

import pytest

from eventbook.files.document import read_document
from eventbook.files.overlay import Overlay
from eventbook.files.tree import Folder
from eventbook.loading.load import load_catalog
from eventbook.model.errors import LoadError
from eventbook.model.secrets import Secret, replaced
from eventbook.render.site import SiteFiles
from support import PROJECT, assert_valid_asyncapi

SECRET = "hunter2x"
LEAKS = [f"amqp://ann:{SECRET}@broker", f"https://h/?a=1&token={SECRET}", f"jdbc:sqlserver://db;password={SECRET};a=1"]
LEAKS += [f"Authorization: Bearer {SECRET}", f"password: {SECRET}", f"npm_{SECRET * 5}"]
EXAMPLE = Folder(PROJECT)


def strings(value, pointer=()):
    if isinstance(value, str):
        yield pointer, value
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield from strings(item, (*pointer, key))


def loadable(places):
    """Plants a secret in each of `places`: all at once if the catalog then loads, and else half by half."""
    tree, plants = Overlay(EXAMPLE, EXAMPLE.contract_files()), {}
    for index, (document, pointer, text) in enumerate(places):
        plants.setdefault(document, []).append(Secret(pointer, None, f"{text} {LEAKS[index % len(LEAKS)]}"))
    for document, own in plants.items():
        tree.write(document.file, json.dumps(replaced(document.data, own)))
    try:
        yield tree, load_catalog(tree), places
    except LoadError:
        for half in (places[: len(places) // 2], places[len(places) // 2 :]) if len(places) > 1 else ():
            yield from loadable(half)


def test_a_secret_in_any_string_of_the_example_is_found_and_not_published():
    files = [file for file in EXAMPLE.contract_files() if file.endswith((".json", ".yaml", ".avsc"))]
    by_key = {}
    for document in (read_document(EXAMPLE, file) for file in files):
        for pointer, text in strings(document.data):
            key = "sample" if "/samples/" in document.file else [step for step in pointer if isinstance(step, str)][-1]
            by_key.setdefault(key, []).append((document, pointer, text))
    del by_key["type"], by_key["$ref"]  # with a secret in one of these, nothing loads
    planted = 0
    for tree, catalog, places in (one for alike in by_key.values() for one in loadable(alike)):
        found = {(source.file, one.pointer) for source, secrets in catalog.secrets.items() for one in secrets}
        assert found == {(document.file, pointer) for document, pointer, _ in places}
        assert [path for path, content in SiteFiles(catalog, tree).items() if SECRET in f"{path}{content}"] == []
        planted += len(places)
    assert planted > 500


@pytest.fixture
def leaky(repo):
    server = {
        "host": f"broker:9092?password={SECRET}",
        "protocol": "kafka",
        "variables": {"password": {"default": 98765}},
    }
    settings = {"title": LEAKS[0], "sourceUrl": f"https://ann:{SECRET}@git.example.com/blob/main"}
    repo.write("contracts/catalog.yaml", settings | {"servers": {"main": server}})
    repo.write("contracts/services/shop.yaml", {"repository": LEAKS[1], "x-db": {"password": SECRET, LEAKS[0]: 1}})
    fields = {
        "password": {"type": "string", "default": SECRET, "description": LEAKS[2]},
        "word": {"type": "string", "format": "password"},
        "token": {"enum": ["EUR", "USD"]},
    }
    repo.event("Joined", {"properties": fields, "examples": [{"word": SECRET}]}, owner="shop", topic=LEAKS[0])
    repo.write("contracts/events/samples/Joined.valid.json", {"password": SECRET, "word": SECRET, "token": "EUR"})
    repo.event("Left")
    field = {"name": "apiKey", "type": "string", "default": SECRET, "doc": LEAKS[0]}
    repo.write("contracts/events/Left.avsc", {"type": "record", "name": "Left", "fields": [field]})
    repo.event("Moved")
    repo.write("contracts/events/Moved.thrift", f"struct Moved {{}}\n// {LEAKS[0]}\n")
    return repo


def test_nothing_that_is_written_or_printed_holds_a_secret(leaky):
    leaky.ok("init")
    printed = leaky.ok("asyncapi").out + leaky.run("check", "--format", "json").out + leaky.read("mkdocs.yml")
    everything = printed + str(leaky.snapshot())
    assert SECRET not in everything
    assert "98765" not in everything
    assert "https://git.example.com/blob/main/contracts/events/Joined.event.yaml" in everything
    assert '"token": "EUR"' in leaky.read("site/events/joined.md")
    assert_valid_asyncapi(leaky.root / "site/asyncapi.yaml")
    leaky.ok("check", "--only", "drift")


def test_lint_names_each_place(leaky):
    findings = [one for one in leaky.run("lint", "--format", "json").findings if one["rule"] == "secret-in-contract"]
    lines = [leaky.read(one["file"]).split("\n")[one["line"] - 1] for one in findings]
    assert all(SECRET in line or "98765" in line for line in lines)
    assert len(lines) == str(leaky.snapshot("contracts")).count(SECRET) + 1


def test_an_excuse_silences_the_finding_and_the_secret_stays_out(repo):
    repo.event("Joined", {}, excuses=[{"rule": "secret-in-contract", "reason": "Made up."}])
    repo.write("contracts/events/samples/Joined.valid.json", {"password": SECRET})
    assert "secret-in-contract" not in repo.run("lint").out
    repo.ok("generate")
    assert SECRET not in str(repo.snapshot())


def test_the_path_that_a_header_copies_is_no_secret(repo):
    schema = {"properties": {"caller": {"type": "string"}, "payload": {}}}
    repo.write("contracts/catalog.yaml", {"envelope": {"schema": schema, "headers": {"x-api-key": "caller"}}})
    assert repo.ok("lint", "--format", "json").findings == []


def test_nothing_is_published_if_only_secrets_tell_two_events_apart(repo):
    repo.event("a", eventType=f"x?token={SECRET}1")
    repo.event("b", eventType=f"x?token={SECRET}2")
    result = repo.run("generate")
    assert (result.status, repo.snapshot()) == (1, {})
    assert "secret-in-contract" in result.out + result.err
