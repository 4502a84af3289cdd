"""`publish --gate`, where the registry itself checks nothing."""

import shutil

import pytest

import company
from registries.servers import Reply
from registry.contracts import LANGUAGES, closed, order, record, settings, states
from support import Repo

WAIVER = {"rule": "type-changed", "field": "order_id", "reason": "Every consumer has moved."}
ENTRY = "contracts/events/order-placed-v1.event.yaml"


def refusal(repo, registry):
    """Gives the report of a run that must fail and write nothing."""
    published = registry.contents()
    result = repo.run("publish", "--gate")
    assert (result.status, registry.contents()) == (1, published), result.out + result.err
    assert "unpublished-break" in result.err
    return result.err


def publish(repo):
    repo.commit()
    return states(repo.ok("publish", "--gate"))


def squash(repo):
    shutil.rmtree(repo.root / ".git")
    repo.commit()


@pytest.fixture(params=LANGUAGES)
def language(request, repo, registry):
    settings(repo, registry, compatibility="none")
    order(repo, request.param)
    repo.commit()
    repo.ok("publish", "--gate")
    return request.param


def test_a_break_is_refused_by_every_run_until_it_is_waived(repo, registry, language):
    published, commit = registry.contents(), repo.git("rev-parse", "HEAD")[:12]
    order(repo, language, broken=True)
    for _ in range(3):  # uncommitted, committed, and then behind another change
        refused = repo.run("publish", "--gate")
        assert (refused.status, registry.contents()) == (1, published)
        assert "type-changed" in refused.err and "unpublished-break" in refused.err and commit in refused.err
        repo.commit()
        order(repo, language, broken=True, note=True)
    order(repo, language, broken=True, accept=[WAIVER])
    repo.commit()
    assert ("added", "order.v1", "2") in states(repo.ok("publish", "--gate"))


def test_a_break_is_refused_though_its_subject_was_gone_for_a_while(repo, registry, language):
    published = registry.contents()
    for entry in ({"schemaRef": "elsewhere"}, {}):
        order(repo, language, broken=True, **entry)
        repo.commit()
    refused = repo.run("publish", "--gate")
    assert (refused.status, "type-changed" in refused.err, registry.contents()) == (1, True, published)


def test_a_subject_that_another_tool_filled_brings_no_old_break_back(repo, registry):
    settings(repo, registry, compatibility="none")
    for change in ({}, {"broken": True, "accept": [WAIVER]}, {"broken": True}):
        order(repo, "json", **change)
        repo.commit()
        repo.ok("publish", "--gate")
    registry.register("order.v2", closed(order_id="string"), "JSON")
    order(repo, "json", 2, note=True)
    repo.commit()
    assert ("added", "order.v2", "2") in states(repo.ok("publish", "--gate"))


def test_it_needs_no_registry_in_the_settings(repo, registry):
    for broken, status in ((False, 0), (True, 1)):
        order(repo, "json", broken=broken, subject="orders")
        repo.commit()
        result = repo.run("publish", "--gate", "--registry", registry.url)
        assert (result.status, "unpublished-break" in result.err) == (status, broken)


def test_what_follows_a_revert_is_published(repo, registry, language):
    for change in ({"broken": True}, {}, {"note": True}):
        order(repo, language, **change)
        repo.commit()
    assert ("added", "order.v1", "2") in states(repo.ok("publish", "--gate"))


def test_a_break_that_was_published_is_not_judged_again(repo, registry, language):
    order(repo, language, broken=True, accept=[WAIVER])
    repo.commit()
    repo.ok("publish", "--gate")
    order(repo, language, broken=True, note=True)
    repo.commit()
    assert ("added", "order.v1", "3") in states(repo.ok("publish", "--gate"))


def test_it_passes_nothing_without_the_history(repo, registry, language, tmp_path):
    published = registry.contents()
    order(repo, language, broken=True)
    repo.commit()
    clone = Repo(tmp_path / "clone")
    clone.git("clone", "-q", "--depth", "1", repo.root.as_uri(), ".")
    refused = clone.run("publish", "--gate")
    assert (refused.status, "too shallow" in refused.err, registry.contents()) == (2, True, published)


def test_two_breaks_need_two_waivers(repo, registry):
    settings(repo, registry, compatibility="none")
    repo.event("A", closed(order_id="string", note="string"), schemaRef="a")
    publish(repo)
    repo.event("A", closed(order_id="string"), schemaRef="a")
    repo.commit()
    repo.event("A", closed(order_id="integer"), schemaRef="a", accept=[WAIVER])
    repo.commit()
    assert "field-removed" in refusal(repo, registry)


def test_a_revert_does_not_hide_the_subjects_latest_version(repo, registry, language):
    for change in ({"broken": True, "accept": [WAIVER]}, {}):
        order(repo, language, **change)
        publish(repo)
    order(repo, language, note=True)
    repo.commit()
    assert "type-changed" in refusal(repo, registry)
    order(repo, language, note=True, accept=[WAIVER | {"reason": "It was rolled back."}])
    assert ("added", "order.v1", "3") in publish(repo)


def test_each_subject_is_judged_from_where_a_failed_run_left_it(repo, stand_in):
    settings(repo, stand_in, compatibility="none")
    for name in "AB":
        repo.event(name, closed(id="string"), schemaRef=name)
    publish(repo)
    for name in "AB":
        repo.event(name, closed(id="string", note="string"), schemaRef=name)
    repo.commit()
    stand_in.intercept = lambda one: Reply(403) if one.writes and "/B/" in one.path else None
    assert repo.run("publish", "--gate").status == 2
    stand_in.intercept = lambda _: None
    for name in "BA":  # only A's `note` was ever published
        repo.event(name, closed(id="string", note="integer"), schemaRef=name)
        repo.commit()
    said = refusal(repo, stand_in)
    assert ("`note` of `A v1`" in said, "`B v1`" in said) == (True, False)
    repo.event("A", closed(id="string", note="string", more="string"), schemaRef="A")
    assert publish(repo) == [("added", "A", "3"), ("added", "B", "2")]


def test_a_subject_that_another_tool_filled_does_not_open_the_gate_for_the_rest(repo, registry, language):
    registry.register("other", closed(id="string"), "JSON")
    order(repo, language, broken=True)
    repo.commit()
    repo.event("Other", closed(id="string", note="string"), schemaRef="other")
    repo.commit()
    assert "type-changed" in refusal(repo, registry)


@pytest.mark.parametrize("broken", [False, True])
def test_without_the_published_commit_it_compares_with_the_registry(repo, registry, language, broken):
    order(repo, language, note=True, broken=broken)
    squash(repo)
    if broken:
        said = refusal(repo, registry)
        assert "type-changed" in said and "without `--gate`" in said
    else:
        said = repo.ok("publish", "--gate").err
    assert "No commit has version 1 of `order.v1`" in said


def test_the_latest_version_may_be_gits_schema_in_another_tools_text(repo, registry):
    settings(repo, registry, compatibility="none")
    order(repo, "avro")
    publish(repo)
    registry.register("order.v1", [record(order_id="string"), record("Other", id="int")])
    order(repo, "avro", note=True)
    assert publish(repo) == [("added", "order.v1", "3")]


def test_what_was_published_and_never_committed_is_protected(repo, registry, language):
    order(repo, language, broken=True, accept=[WAIVER])
    repo.ok("publish", "--gate")
    order(repo, language, note=True)
    repo.commit()
    assert "type-changed" in refusal(repo, registry)


@pytest.mark.parametrize("theirs", [("AVRO", {"type": "string"}), ("JSON", {"$ref": "urn:example:order"})])
def test_a_version_that_cannot_be_compared_stops_it(repo, stand_in, theirs):
    settings(repo, stand_in, compatibility="none")
    stand_in.register("order.v1", theirs[1], theirs[0])
    order(repo, "json")
    repo.commit()
    assert "without `--gate`" in refusal(repo, stand_in)
    repo.ok("publish")
    order(repo, "json", note=True)
    assert publish(repo) == [("added", "order.v1", "3")]


@pytest.mark.parametrize("is_squashed", [False, True])
def test_an_older_version_in_a_shared_subject_is_judged_too(repo, registry, is_squashed):
    settings(repo, registry, "topic", compatibility="none")
    order(repo, "json")
    publish(repo)
    order(repo, "json", 2, broken=True)
    assert ("added", "orders-value", "2") in publish(repo)
    order(repo, "json", broken=True, note=True)
    squash(repo) if is_squashed else repo.commit()
    assert "type-changed" in refusal(repo, registry)


def test_a_new_subject_does_not_excuse_a_break(repo, registry, language):
    order(repo, language, broken=True, schemaRef="elsewhere")
    repo.commit()
    assert "type-changed" in refusal(repo, registry)
    order(repo, language, note=True, schemaRef="elsewhere")
    assert ("added", "elsewhere", "1") in publish(repo)


def test_a_new_name_does_not_excuse_a_break(repo, registry, language):
    order(repo, language, broken=True, eventType="OrderMade")
    repo.commit()
    assert "event-renamed" in refusal(repo, registry)


@pytest.mark.parametrize("broken", [False, True])
@pytest.mark.parametrize("mishap", ["typo", "no catalog", "move"])
def test_it_looks_past_a_commit_that_could_not_be_published(repo, registry, mishap, broken):
    settings(repo, registry, compatibility="none")
    order(repo, "json")
    publish(repo)
    commit = repo.git("rev-parse", "HEAD")[:12]
    order(repo, "json", broken=broken, note=True)
    repo.commit()
    if mishap == "move":
        Repo(repo.root / "events")
        repo.git("mv", "contracts", "events")
        repo.commit()
        repo = Repo(repo.root / "events")
    else:
        repo.write(ENTRY, "a: [") if mishap == "typo" else shutil.rmtree(repo.root / "contracts")
        repo.commit()
        repo.git("revert", "--no-edit", "HEAD")
    if broken:
        assert commit in refusal(repo, registry)
    else:
        assert repo.ok("publish", "--gate").err == ""


def test_it_finds_a_published_commit_that_was_merged_in(repo, registry, language):
    repo.git("branch", "local")
    order(repo, language, note=True)
    publish(repo)
    commit = repo.git("rev-parse", "HEAD")[:12]
    repo.git("switch", "-q", "local")
    repo.commit("Work")
    repo.git("merge", "--no-commit", "-s", "ours", "main")
    order(repo, language, broken=True, note=True)
    repo.commit("Pull")
    assert commit in refusal(repo, registry)
    order(repo, language, broken=True, note=True, accept=[WAIVER])
    assert ("added", "order.v1", "3") in publish(repo)


def test_a_waiver_counts_where_contracts_is_a_link(repo, registry):
    (repo.root / "real").mkdir()
    (repo.root / "contracts").symlink_to("real")
    settings(repo, registry, compatibility="none")
    for change in ({}, {"broken": True, "accept": [WAIVER]}):
        order(repo, "json", **change)
        found = publish(repo)
    assert found == [("added", "order.v1", "2")]


def test_a_break_that_publishes_nothing_holds_no_other_event_back(repo, registry, language):
    repo.event("Other", closed(id="string"), schemaRef="other", topic="here")
    publish(repo)
    repo.edit("contracts/events/Other.event.yaml", "here", "there")
    order(repo, language, note=True)
    assert ("added", "order.v1", "2") in publish(repo)


@pytest.fixture
def firm(tmp_path, stand_in):
    firm = company.start(tmp_path)
    firm.settings["registry"] = {"url": stand_in.url, "subjects": "record", "compatibility": "none"}
    firm.save()
    firm.publish()
    firm.ordering.ok("init", "--hub", firm.hub.root.as_uri(), "--member", "ordering")
    firm.ordering.ok("sync")
    assert publish(firm.ordering) == [("added", "OrderPlaced", "1")]
    return firm


def test_a_hub_does_not_publish_the_break_that_its_member_was_refused(firm, stand_in):
    firm.ordering.edit(company.ORDER, '"string"', '"integer"')
    firm.ordering.commit()
    assert "type-changed" in refusal(firm.ordering, stand_in)
    firm.publish()
    assert "type-changed" in refusal(firm.hub, stand_in)
    firm.ordering.event("OrderPlaced", owner="ordering", accept=[WAIVER | {"field": "id"}])
    firm.ordering.commit()
    firm.publish()
    assert publish(firm.hub) == [("added", "OrderPlaced", "2")]


@pytest.mark.parametrize("broken", [None, "hub", "member"])
def test_a_member_is_judged_though_the_hubs_shared_schema_has_changed(firm, stand_in, broken):
    money = company.record(cents="string" if broken == "hub" else "integer")
    money["properties"]["currency"] = {"type": "string"}
    firm.hub.write("contracts/events/common/money.schema.json", {"$id": company.MONEY, **money})
    firm.change_hub(firm.ordering)
    if broken == "member":
        firm.ordering.edit(company.ORDER, '"string"', '"integer"')
        firm.ordering.commit()
    if broken:
        assert "type-changed" in refusal(firm.ordering, stand_in)
    else:
        assert publish(firm.ordering) == [("added", "OrderPlaced", "2")]


@pytest.mark.parametrize("together", [False, True])
def test_a_member_publishes_nothing_under_rules_that_it_chose_in_the_same_change(firm, stand_in, together):
    firm.hub.git("branch", "other")
    firm.ordering.write(
        company.SETTINGS, {"hub": {"git": firm.hub.root.as_uri(), "ref": "other", "member": "ordering"}}
    )
    firm.ordering.ok("sync")
    if not together:
        firm.ordering.commit()
    firm.ordering.edit(company.ORDER, '"properties": {', '"properties": {"more": {"type": "string"},')
    if together:
        firm.ordering.commit()
        assert "hub-changed" in refusal(firm.ordering, stand_in)
    else:
        assert publish(firm.ordering) == [("added", "OrderPlaced", "2")]
