"""A finding about a sample quotes no key that looks like data."""

import json

import pytest

from languages.fixtures import FIXTURES

ORDER = {"id": "a", "count": 1, "total": {"currency": "EUR"}}
KEY = "ann.lee@example.com"


def lint(repo):
    found = repo.run("lint", "--format", "json")
    assert KEY not in found.out + found.err
    return {(one["rule"], one.get("field")) for one in found.findings}


@pytest.mark.parametrize(
    ("language", "suffix"), [("JSON Schema", ".schema.json"), ("Avro", ".avsc"), ("Protobuf", ".proto")]
)
def test_an_undeclared_key(repo, language, suffix):
    order = FIXTURES[language].order.replace('"type": "object"', '"additionalProperties": false')
    repo.event("order")
    repo.write(f"contracts/events/order{suffix}", order)
    repo.write(f"contracts/events/money{suffix}", FIXTURES[language].money)
    repo.write("contracts/events/samples/order.valid.json", ORDER | {KEY: 1, "cuont": 1})
    assert {("valid-sample-fails", "*"), ("valid-sample-fails", "cuont")} <= lint(repo)


@pytest.mark.parametrize(
    ("text", "rule"),
    [(json.dumps({KEY: {"password": "a1"}}), "secret-in-contract"), (f'{{"{KEY}": 1, "{KEY}": 2}}', "duplicate-key")],
)
def test_a_key_of_a_map(repo, text, rule):
    repo.event("order", {"type": "object"})
    repo.write("contracts/events/samples/order.valid.json", text)
    assert rule in {found for found, _ in lint(repo)}
