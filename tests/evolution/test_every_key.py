"""Every key of every format is stated, changed and dropped, and each of those edits must be reported."""

import pytest

from eventbook.loading.forms import format_schema
from eventbook.model.resources import KINDS
from eventbook.model.rule_table import RULES
from evolution.changes import TEXT, record
from support import Repo

ITEM, NAME = "[]", "*"
FIELDS = {"a": TEXT, "b": TEXT}
ENVELOPE = {"type": "object", "properties": {**FIELDS, "payload": {}, "data": {}}}
BY_PARSER = {"path": ("a", "b"), "version": (1, 2), "duration": ("7d", "9d"), "date": ("2020-01-01", "2020-01-02")}
BY_KEY = {
    "eventType": ("Order", "Purchase"),
    "event": ("Order", "Purchase"),
    "name": ("own", "other"),
    "kind": ("command", "query"),
    "visibility": ("private", "public"),
    "compatibility": ("none", "backward"),
    "piiClassification": ("public", "pii"),
    "classification": ("public", "pii"),
    "classifications": (["public", "pii"], ["pii", "public"]),
    "personalFrom": ("public", "sensitive-pii"),
    "sourceUrl": ("https://example.com/a", "https://example.com/b"),
    "url": ("https://example.com/a", "https://example.com/b"),
    "location": ("$message.header#/a", "$message.header#/b"),
    "codeowners": ("CODEOWNERS", ".github/CODEOWNERS"),
    "handle": ("@shop/a", "@shop/b"),
    "rule": ("open-schema", "deep-schema"),
}
BY_PLACE = {
    ("event", "schema"): (record(**FIELDS), record(**FIELDS, c=TEXT)),
    ("event", "headers"): (record(), record(c=TEXT)),
    ("event", "envelope"): (False, True),
    ("event", "deprecated", "replacedBy"): (2, 3),
    ("catalog", "envelope", "schema"): (ENVELOPE, {**ENVELOPE, "required": ["a"]}),
    ("catalog", "envelope", "payload"): ("data", "payload"),
    ("catalog", "rules", NAME): ("off", "error"),
}
NAMES = {"fields": "a", "headerFields": "id", "rules": "open-schema"}
ONLY_THE_AUTHORS = {(kind, key, ITEM, "x-own") for kind in ("event", "flow") for key in ("accept", "excuses")}
"""A note on a waiver or an excuse is not a part of any contract."""


def leaves(schema, place):
    """Gives the place of each key that holds no other keys."""
    if place in BY_PLACE:
        yield place
    elif "properties" in schema.get("items", {}):
        yield from leaves(schema["items"], (*place, ITEM))
    elif "properties" in schema:
        for key, own in schema["properties"].items():
            yield from leaves(own, (*place, key))
        if "patternProperties" in schema and (*place, "x-own") not in ONLY_THE_AUTHORS:
            yield (*place, "x-own")
    elif isinstance(schema.get("additionalProperties"), dict):
        yield from leaves(schema["additionalProperties"], (*place, NAME))
    else:
        yield place


def below(schema, step):
    if step in (ITEM, NAME):
        return schema["items" if step == ITEM else "additionalProperties"]
    return schema["properties"].get(step, TEXT)


def two_values(schema, place):
    if found := BY_PLACE.get(place) or BY_KEY.get(place[-1]):
        return found
    own = schema.get("items", schema)
    by_type = {"boolean": (True, False), "integer": (3, 6)}.get(str(own["type"]), ("first", "second"))
    return BY_PARSER.get(own.get("x-parse")) or tuple(own.get("enum", by_type))[:2]


def document(schema, place, rest, choice):
    """Gives the least document that has the first or the second value at `rest`, or none if `choice` is `None`."""
    if not rest:
        return None if choice is None else two_values(schema, place)[choice]
    step, key = rest[0], NAMES.get(place[-1], "own") if rest[0] == NAME else rest[0]
    value = document(below(schema, step), (*place, step), rest[1:], choice)
    if step == ITEM:
        return [value]
    needed = {name: least(below(schema, name), (*place, name)) for name in schema.get("required", ())}
    return needed | ({} if value is None else {key: value})


def least(schema, place):
    return document(schema, place, next(leaves(schema, place))[len(place) :], 0)


def is_needed(place):
    schema = format_schema(place[0])
    for step in place[1:-1]:
        schema = below(schema, step)
    return place[-1] in schema.get("required", ()) or place[1:] == ("name",)


def write(repo, place, choice):
    kind = next(one for one in KINDS if one.name == place[0])
    values = document(format_schema(kind.name), place[:1], place[1:], choice)
    entry = {"eventType": "Order", "eventVersion": 1, "schema": record(**FIELDS), "headers": record()}
    if place == ("event", "envelope"):
        repo.write("contracts/catalog.yaml", {"envelope": {"schema": ENVELOPE}})
    if kind.name == "event":
        entry = {key: value for key, value in entry.items() if key != place[1]} | values
    else:
        repo.write(f"contracts/{kind.folder}/own.yaml" if kind.folder else "contracts/catalog.yaml", values)
        entry["topic"] = "own"
    repo.write("contracts/order.event.yaml", entry)
    repo.event("Other", record())


EVERY_PLACE = [place for kind in KINDS for place in leaves(format_schema(kind.name), (kind.name,))]
PLACES = [place for place in EVERY_PLACE if place[:2] != ("catalog", "hub")]
"""A catalog that names a hub opens only once it has synced, so tests/members/ has the changes to that key."""


@pytest.mark.parametrize("place", PLACES, ids=".".join)
def test_a_change_to_any_key_is_reported(tmp_path, place):
    sides = {choice: Repo(tmp_path / str(choice)) for choice in (0, 1, *([] if is_needed(place) else [None]))}
    for choice, repo in sides.items():
        write(repo, place, choice)
    for old, new in [(0, 1), *([(None, 0), (0, None)] if None in sides else [])]:
        result = sides[new].run("diff", "--against", sides[old].root, "--format", "json")
        rules = {one["rule"] for one in result.findings}
        assert {RULES[one].stage for one in rules} == {"compatibility"}, (old, new, result.out)
        assert "unreadable-base" not in rules, (old, new, result.out)
    write(same := Repo(tmp_path / "same"), place, 0)
    assert same.run("diff", "--against", sides[0].root, "--format", "json").findings == []
