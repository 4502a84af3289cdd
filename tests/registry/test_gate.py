"""`publish --gate`, where the registry itself checks nothing."""

import pytest

from registry.contracts import LANGUAGES, closed, order, settings, states
from support import Repo

WAIVER = {"rule": "type-changed", "field": "order_id", "reason": "Every consumer has moved."}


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
