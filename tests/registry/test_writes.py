"""What `publish` sends and leaves unsent, which only the stand-in can show."""

import base64
import itertools
import json
from unittest.mock import Mock

import pytest

import company
from eventbook.cli.main import COMMANDS
from eventbook.registry import connection
from eventbook.schemas.protobuf import registered
from registries.servers import HANG_UP, Reply
from registry.contracts import LANGUAGES, closed, order, record, rows, settings, states


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(connection, "FIRST_PAUSE_SECONDS", 0)


@pytest.fixture
def three(repo, stand_in):
    settings(repo, stand_in)
    for version in (1, 2, 3):
        order(repo, "avro", version)
    return repo


def test_every_question_comes_before_the_first_write_and_a_second_run_makes_none(three, stand_in):
    three.ok("publish")
    kinds = ["write" if one.writes else "ask" for one in stand_in.requests if one.writes or "compatibility" in one.path]
    assert kinds == ["ask"] * 6 + ["write"] * 3
    stand_in.requests.clear()
    three.ok("publish")
    assert [one.path for one in stand_in.requests if one.writes] == []
    assert len(stand_in.requests) == 2 * 3


@pytest.mark.parametrize("written", range(3))
def test_a_run_that_dies_says_what_it_wrote_and_the_next_finishes(three, stand_in, written):
    writes = itertools.count()
    stand_in.intercept = lambda request: HANG_UP if request.writes and next(writes) >= written else None
    died = three.run("publish")
    assert (died.status, len(rows(died)), f"with {3 - written} schema" in died.out) == (2, written, True)
    stand_in.intercept = lambda request: None
    assert [row.state for row in rows(three.ok("publish"))] == ["present"] * written + ["added"] * (3 - written)
    assert stand_in.contents() == {"order.v1": [1], "order.v2": [1], "order.v3": [1]}


def test_a_write_whose_answer_is_lost_makes_one_version(three, stand_in):
    writes = itertools.count()
    stand_in.intercept = lambda one: stand_in.answer(one) and HANG_UP if one.writes and next(writes) == 0 else None
    three.ok("publish")
    assert stand_in.contents()["order.v1"] == [1]


def test_a_node_that_lags_behind_the_write_is_asked_again(three, stand_in):
    lookups = itertools.count()
    lagging = Reply(404, {"error_code": 40401, "message": "Subject not found."})
    stand_in.intercept = lambda one: lagging if one.path == "/subjects/order.v1" and next(lookups) < 2 else None
    assert states(three.ok("publish"))[0] == ("added", "order.v1", "1")


def test_a_version_that_another_slips_in_is_reported_with_the_reason(three, stand_in):
    def race(request):
        if request.writes and "order.v2" in request.path:
            stand_in.api.register("order.v2", {"schema": json.dumps(record(order_id="int"))})

    stand_in.intercept = race
    result = three.run("publish")
    assert (result.status, "registry-incompatible" in result.err, "It says: " in result.err) == (1, True, True)


def test_a_schema_that_the_registry_cannot_read_stops_every_write(three, stand_in):
    refusal = Reply(422, {"error_code": 42201, "message": "Invalid schema: too modern"})
    stand_in.intercept = lambda one: refusal if one.method == "POST" and "order.v3" in one.path else None
    result = three.run("publish")
    assert (result.status, "too modern [registry-refuses]" in result.err, stand_in.contents()) == (1, True, {})


def test_a_long_refusal_keeps_its_end_where_confluent_gives_the_reason(three, stand_in):
    said = f"Invalid schema {{schema={'x' * 5000}}} with refs [] of type AVRO, details: Illegal character in: a-b"
    stand_in.intercept = lambda one: one.method == "POST" and Reply(422, {"error_code": 42201, "message": said})
    error = three.run("publish").err
    assert ("details: Illegal character in: a-b" in error, "x" * 1000 in error) == (True, False)


@pytest.mark.parametrize("reply", [Reply(404, b'"Not Found"'), Reply(405, {"error_code": 405})])
def test_a_registry_may_lack_the_question_that_needs_no_version(three, stand_in, reply):
    stand_in.intercept = lambda one: one.path.startswith("/compatibility") and one.path.endswith("/versions") and reply
    assert [row.state for row in rows(three.ok("publish"))] == ["added"] * 3


def test_a_read_only_registry_can_be_checked_and_says_why_it_cannot_be_written(three, stand_in):
    three.ok("publish")
    stand_in.api.modes[None] = "READONLY"
    three.ok("publish")
    order(three, "avro", note=True)
    result = three.run("publish")
    assert (result.status, "order.v1 is in read-only mode" in result.err) == (2, True)


def test_an_account_needs_no_right_to_read_levels_unless_the_catalog_states_one(three, stand_in):
    three.ok("publish")
    forbidden = Reply(403, {"error_code": 40301, "message": "Denied"})
    stand_in.intercept = lambda request: forbidden if request.path.startswith("/config") else None
    order(three, "avro", note=True)
    three.ok("publish")
    settings(three, stand_in, compatibility="full")
    assert three.run("publish").status == 2


def test_nothing_is_sent_for_a_catalog_that_cannot_be_published(repo, stand_in):
    order(repo, "avro", schemaRef=None)
    assert "No registry is named" in repo.run("publish").err
    assert "Nothing names the subject of OrderPlaced v1" in repo.run("publish", "--registry", stand_in.url).err
    settings(repo, stand_in)
    assert "unpublishable-event" in repo.run("publish").err
    order(repo, "avro")
    repo.write("contracts/events/other.event.yaml", "eventType: [")
    assert (repo.run("publish").status, stand_in.requests) == (1, [])


def test_lint_errors_that_are_not_about_publishing_do_not_stop_it(three):
    assert three.run("lint").status == 1
    three.ok("publish")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_secret_in_a_schema_never_reaches_the_registry(repo, stand_in, language):
    address = "postgres://app:hunter2hunter2@db.example.com/shop"
    settings(repo, stand_in)
    order(repo, language)
    stem = "contracts/events/order-placed-v1"
    if language == "protobuf":
        repo.edit(f"{stem}.proto", "import", f'option java_package = "{address}";\nimport')
    elif language == "avro":
        repo.write(f"{stem}.avsc", record(id="string") | {"doc": address})
    else:
        repo.write(f"{stem}.schema.json", closed(id="string") | {"description": address})
    result = repo.run("publish")
    assert (result.status, "secret-in-contract" in result.err, stand_in.requests) == (1, True, [])
    repo.write("contracts/catalog.yaml", repo.read("contracts/catalog.yaml") + "rules: {secret-in-contract: warning}\n")
    repo.ok("publish")
    sent = [json.loads(one.body)["schema"] for one in stand_in.requests if one.body]
    texts = [base64.b64decode(one).decode("latin-1") if language == "protobuf" else one for one in sent]
    assert {"hunter2" in text for text in texts if "db.example.com" in text} == {False}


def test_a_member_publishes_its_own_events_and_its_hub_finds_them_there(firm):
    firm.hub.event("HubOpened", closed(id="string"), owner="portal")
    firm.publish()
    firm.ordering.ok("init", "--hub", firm.hub.root.as_uri(), "--member", "ordering")
    firm.ordering.ok("sync")
    assert states(firm.ordering.ok("publish")) == [("added", "OrderPlaced", "1")]
    assert states(firm.hub.ok("publish")) == [("added", "HubOpened", "1"), ("present", "OrderPlaced", "1")]
    assert "eventbook-publish.yml" in firm.ordering.ok("init", "--ci", "github").out


@pytest.fixture
def firm(tmp_path, stand_in):
    firm = company.start(tmp_path)
    firm.settings["registry"] = {"url": stand_in.url, "subjects": "record"}
    firm.save()
    firm.publish()
    return firm


@pytest.mark.parametrize("name", ["AisleOpened", "ZoneOpened"])
def test_a_member_does_not_write_to_anothers_subject(firm, stand_in, name):
    firm.billing.ok("init", "--hub", firm.hub.root.as_uri(), "--member", "billing")
    firm.billing.ok("sync")
    firm.billing.event(name, closed(id="string"), owner="billing", subject="OrderPlaced")
    result = firm.billing.run("publish")
    assert (result.status, "subject-conflict" in result.err, stand_in.requests) == (1, True, [])


def test_a_change_of_hub_is_flagged_with_the_registry_that_it_brings(firm, stand_in):
    def flagged():
        firm.ordering.ok("sync")
        findings = firm.ordering.run("check", "--against", "HEAD", "--format", "json").findings
        return [stand_in.url in one["message"] for one in findings if one["rule"] == "registry-changed"]

    firm.ordering.ok("init", "--hub", firm.hub.root.as_uri(), "--member", "ordering")
    assert flagged() == [True]
    firm.ordering.commit()
    assert flagged() == []
    firm.hub.git("branch", "other")
    hub = {"git": firm.hub.root.as_uri(), "ref": "other", "member": "ordering"}
    firm.ordering.write("contracts/catalog.yaml", {"hub": hub})
    assert flagged() == [True]


def test_no_other_command_touches_a_registry(example, stand_in, tmp_path):
    registry = f"registry: {{url: '{stand_in.url}', subjects: record, compatibility: none}}\n"
    example.commit()
    example.write("contracts/catalog.yaml", example.read("contracts/catalog.yaml") + registry)
    (tmp_path / "framed").write_bytes(b"\0\0\0\0\1{}")
    (tmp_path / "made.schema.json").write_text(json.dumps(closed(id="string")))
    arguments = {
        "init": ["--ci", "github"],
        "new": ["OrderRepriced"],
        "check": ["--against", "HEAD"],
        "diff": ["--against", "HEAD"],
        "impact": ["OrderPlaced"],
        "import": [tmp_path / "made.schema.json"],
        "validate": [tmp_path / "framed"],
        "export": ["--service", "billing", "--out", tmp_path / "exported"],
    }
    for command in [
        one for one in COMMANDS if one not in ("publish", "serve")
    ]:  # `serve` runs what `site` does, and never ends
        result = example.run(command, *arguments.get(command, ()))
        assert "usage:" not in result.err, command
    example.ok("publish", "--print", "OrderPlaced")
    assert stand_in.requests == []


def test_a_changed_import_does_not_compile_each_of_its_users(repo, stand_in, monkeypatch):
    settings(repo, stand_in)
    for version in range(1, 21):
        order(repo, "protobuf", version)
    repo.ok("publish")
    repo.edit("contracts/events/shop/money.proto", "}", "string currency = 2; }")
    monkeypatch.setattr(registered, "compile_texts", compiler := Mock(wraps=registered.compile_texts))
    assert {row.state for row in rows(repo.run("publish", "--check"))} == {"missing"}
    assert 0 < compiler.call_count < 10
