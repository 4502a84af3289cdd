"""Google's CloudEvents, as they are published."""

import json
import re

import pytest

import eventbook
from schemas.protobuf.building import entry, events, found
from support import Repo, assert_valid_asyncapi, corpus

EVENT = re.compile(r'^message (\w+) \{\s*option \(google\.events\.cloud_event_type\) =\s*"([^"]+)"', re.MULTILINE)


@pytest.fixture(scope="module")
def google(tmp_path_factory):
    """It has an entry for each event, and one for each message that has test data."""
    repo = Repo(tmp_path_factory.mktemp("google")).copy(corpus("protobuf"), "proto", "third_party")
    repo.write("contracts/catalog.yaml", {"protoPaths": ["../proto", "../third_party/googleapis"]})
    repo.types, repo.data = [], {}
    for file in sorted(repo.root.glob("proto/**/events.proto")):
        for message, event_type in EVENT.findall(file.read_text(encoding="utf-8")):
            repo.types.append(event_type)
            entry(repo, event_type, schema=f"../../{file.relative_to(repo.root).as_posix()}#{message}")
    for file in sorted(corpus("protobuf/testdata").rglob("*.json")):
        name = file.stem.partition("-")[0]
        entry(repo, name, schema=f"../../proto/{file.parent.relative_to(corpus('protobuf/testdata'))}/data.proto")
        repo.data[file.stem] = name, json.loads(file.read_bytes())
    return repo


def test_every_event_is_read_and_the_official_parser_accepts_the_document(google):
    options = sum(
        one.read_text(encoding="utf-8").count("cloud_event_type)") for one in google.root.rglob("events.proto")
    )
    loaded = events(google)
    assert len(google.types) == options > 100 and all(loaded[name].fields for name in google.types)
    assert found(google, "unread-schema") == []
    google.ok("generate")
    assert_valid_asyncapi(google.root / "site/asyncapi.yaml")


def test_its_test_data_is_read(google):
    catalog, loaded = eventbook.load(google.root), events(google)
    refused = set()
    for name, message in google.data.values():
        assert catalog.event(name).read(json.dumps(message).encode())
        refused |= {one.field for one in loaded[name].schema.violations(message)}
    # Only a producer is refused these: a `@type` that no message declares, and two fields that Pub/Sub writes twice.
    assert refused == {"message.@type", "proto_payload.@type", "message.message_id", "message.publish_time"}
    assert len(google.data) == 19
