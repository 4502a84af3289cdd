"""A member's checks report what it answers for, and leave the rest to others."""

import pytest

from company import SETTINGS
from eventbook.files.tree import Folder
from eventbook.loading.load import load_catalog
from eventbook.loading.opening import open_repository
from eventbook.output.findings import FORMATS
from eventbook.render.site import SiteFiles
from members.shop_hub import ENTRY_FILE, PLACED, SCHEMA_FILE, SERVICE_FILE, found, remove, rules
from shop import ENTRY

AGAINST = "check", "--against", "HEAD"


def test_members_that_keep_the_rules_pass_and_commit_nothing_more(company):
    for member in (company.ordering, company.billing):
        assert found(member, "check") == found(member, *AGAINST) == (0, [])
        assert member.git("status", "--porcelain") == ""


def test_a_break_is_refused_in_the_producers_repository(company):
    company.ordering.edit(SCHEMA_FILE, "  orderId: {type: string", "  orderId: {type: integer")
    status, [break_, *_] = found(company.ordering, "diff", "--against", "HEAD")
    assert (status, break_["file"], break_["line"]) == (1, SCHEMA_FILE, 5)
    assert (break_["consumers"], break_["handles"], break_["flows"]) == (["billing"], ["@shop/finance"], ["to-cash"])


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_has_the_members_paths_and_the_hubs_commit(company, form):
    company.ordering.edit(SCHEMA_FILE, "  orderId: {type: string", "  orderId: {type: integer")
    result = company.ordering.run(*AGAINST, "--format", form)
    assert result.status == 1 and SCHEMA_FILE in result.out and "members/ordering" not in result.out
    assert company.hub.git("rev-parse", "HEAD").strip() in result.out


def test_what_a_change_breaks_elsewhere_is_reported_at_the_members_own_files(company):
    remove(company.ordering, PLACED)
    status, findings = found(company.ordering, "lint")
    errors = {one["rule"]: one for one in findings if one["severity"] == "error"}
    assert status == 1 and {one["file"] for one in findings} == {SETTINGS}
    assert errors["unknown-event"]["message"].startswith(f"In the member `billing`, at `{SERVICE_FILE}:3`: ")
    assert errors["unknown-step"]["message"].startswith("In the hub, at `contracts/flows/to-cash.yaml:3`: ")
    assert {"version-deleted", "unknown-event", "unknown-step"} <= set(rules(company.ordering, *AGAINST)[1])


def test_a_consumer_that_leaves_breaks_the_hubs_flow(company):
    company.billing.write(SERVICE_FILE, "team: finance\n")
    assert "unsupported-edge" in rules(company.billing, *AGAINST)[1]


def test_a_consumer_is_held_to_anothers_event(company):
    company.billing.edit(SERVICE_FILE, "payload.orderId", "payload.number")
    status, findings = found(company.billing, "lint")
    assert (status, [(one["rule"], one["file"]) for one in findings]) == (1, [("unknown-field", SERVICE_FILE)])


def test_anothers_lint_fault_stays_theirs_even_if_the_event_is_edited(company):
    company.billing.edit(SERVICE_FILE, "payload.orderId", "payload.number")
    company.billing.commit()
    company.publish(company.ordering)
    company.ordering.edit(SCHEMA_FILE, "Free text.", "Free text. It may be long.")
    assert rules(company.ordering, "lint") == (0, [])
    assert not {"unknown-field", "already-in-base"} & set(rules(company.ordering, *AGAINST)[1])


def test_what_the_hub_cannot_read_is_one_warning(company):
    company.hub.write("contracts/teams/sales.yaml", "handle: [")
    company.hub.write("contracts/events/old-v1.event.yaml", "eventType: 3\nnonsense: true")
    company.change_hub(company.ordering)
    assert rules(company.ordering, "lint") == rules(company.ordering, *AGAINST) == (0, ["hub-unreadable"])
    company.ordering.edit(SCHEMA_FILE, "  orderId: {type: string", "  orderId: {type: integer")
    assert company.ordering.run(*AGAINST).status == 1


@pytest.mark.parametrize(
    ("path", "content"),
    [(SETTINGS, "envelope: ["), ("contracts/money.schema.json", {"$id": "urn:shop:money", "type": "cash"})],
)
def test_a_fault_in_the_hub_that_the_members_events_rest_on_fails(company, path, content):
    company.hub.write(path, content)
    company.hub.event("Other", {"$ref": "urn:shop:money"})
    company.change_hub(company.ordering)
    status, findings = found(company.ordering, *AGAINST)
    assert status == 1 and any(f"In the hub, at `{path}:" in one["message"] for one in findings)


@pytest.mark.parametrize(
    ("path", "content", "rule"),
    [
        (SETTINGS, {"hub": {"git": "../hub", "member": "billing"}, "rules": {"unknown-field": "off"}}, "not-its-own"),
        ("contracts/teams/sales.yaml", "handle: '@shop/sales'", "not-its-own"),
        ("contracts/events/mine.event.yaml", "eventType: OrderPlaced\neventVersion: 2", "declared-twice"),
        ("contracts/services/ordering.yaml", "team: finance", "declared-twice"),
    ],
)
def test_a_member_learns_that_it_declares_what_is_not_its_own(company, path, content, rule):
    company.billing.write(path, content)
    status, findings = found(company.billing, *AGAINST)
    files = {one["file"] for one in findings if one["rule"] == rule}
    assert status == 1 and files and all((company.billing.root / file).is_file() for file in files)


def test_the_base_is_the_members_own_and_not_the_hubs_copy(company):
    company.ordering.edit(SCHEMA_FILE, "  note: {type: string, description: Free text.}\n", "")
    company.ordering.commit()
    assert rules(company.ordering, *AGAINST) == (0, [])
    assert rules(company.ordering, "diff", "--against", "HEAD~1")[1] == ["field-removed"]


def test_a_change_in_the_hub_is_no_change_of_the_members(company):
    company.hub.edit("contracts/money.schema.json", "integer", "string")
    company.change_hub(company.ordering)
    assert rules(company.ordering, "diff", "--against", "HEAD") == (0, [])


def test_pointing_at_another_ref_needs_review(company):
    company.hub.git("branch", "lax")
    company.billing.edit(SETTINGS, "  member:", "  ref: lax\n  member:")
    company.billing.ok("sync")
    assert rules(company.billing, *AGAINST) == (0, ["hub-changed"])


def test_a_change_cannot_choose_the_hub_that_judges_it(company):
    company.hub.git("switch", "-c", "lax")
    remove(company.hub, ["contracts/members/billing/services/billing.yaml", "contracts/flows/to-cash.yaml"])
    company.hub.commit()
    company.ordering.edit(SETTINGS, "  member:", "  ref: lax\n  member:")
    company.ordering.ok("sync")
    company.ordering.edit(SCHEMA_FILE, "  note: {type: string, description: Free text.}\n", "")
    for command in (AGAINST, ("diff", "--against", "HEAD")):
        status, findings = found(company.ordering, *command)
        assert status == 1 and "hub-changed" in [one["rule"] for one in findings if one["severity"] == "error"]


def test_a_waiver_does_not_pass_while_a_consumer_cannot_be_read(company):
    company.hub.edit("contracts/members/billing/services/billing.yaml", "team:", "ofALaterRelease: 1\nteam:")
    company.change_hub(company.ordering)
    company.ordering.edit(SCHEMA_FILE, "Free text.", "Any text.")
    assert company.ordering.run(*AGAINST).status == 0
    company.ordering.edit(SCHEMA_FILE, "  note: {type: string, description: Any text.}\n", "")
    waiver = "accept: [{rule: field-removed, field: payload.note, reason: Nobody reads it.}]\n"
    company.ordering.write(ENTRY_FILE, ENTRY + waiver)
    status, findings = found(company.ordering, *AGAINST)
    assert status == 1 and "hub-unreadable" in [one["rule"] for one in findings if one["severity"] == "error"]


def test_an_event_moves_between_members(company):
    giver, taker = company.ordering, company.billing
    for path, content in PLACED.items():
        taker.write(path, content.replace("owner: ordering", "owner: billing"))
    assert "declared-twice" in rules(taker, *AGAINST)[1]
    company.hub.edit(SETTINGS, "git: ../billing", "git: ../billing\n    takes: [OrderPlaced]")
    company.change_hub(giver, taker)
    status, seen = rules(taker, *AGAINST)
    assert status == 0 and "owner-changed" in seen and "event-added" not in seen
    taker.edit(SCHEMA_FILE, "  orderId: {type: string", "  orderId: {type: integer")
    assert taker.run("diff", "--against", "HEAD").status == 1
    taker.edit(SCHEMA_FILE, "  orderId: {type: integer", "  orderId: {type: string")
    taker.commit()
    remove(giver, PLACED)
    assert "version-deleted" in rules(giver, *AGAINST)[1]
    company.publish(giver, taker)
    assert rules(giver, *AGAINST) == (0, [])


def test_an_event_moves_from_the_hub_to_a_member_that_is_new(company):
    moved = {path: content.replace("Placed", "Paid").replace("placed", "paid") for path, content in PLACED.items()}
    moved[ENTRY_FILE] = moved[ENTRY_FILE].replace("ordering", "payments").replace("shop.order.e", "shop.payment.e")
    for path, content in moved.items():
        company.hub.write(path, content)
    member = company.naming_the_hub("payments", {})
    company.hub.edit(SETTINGS, "members:\n", "members:\n  payments: {git: ../payments, takes: [OrderPaid]}\n")
    company.publish(member)
    for path, content in moved.items():
        member.write(path, content)
    assert rules(member, "diff", "--against", "HEAD") == (0, [])
    status, seen = rules(member, *AGAINST)
    assert status == 0 and "moved-away" in seen


def test_a_repository_that_joins_is_held_to_all_the_hubs_rules(company):
    member = company.naming_the_hub("search", {})
    member.write(SETTINGS, "title: Search\n")
    member.write("contracts/teams/search.yaml", "handle: '@shop/search'\n")
    member.write("contracts/services/search.yaml", "consumes: [OrderLost]\n")
    member.commit()
    remove(member, ["contracts/teams/search.yaml"])
    member.ok("init", "--hub", "../hub")
    member.ok("sync")
    status, seen = rules(member, *AGAINST)
    assert status == 1 and "unknown-event" in seen and "unreadable-base" not in seen


def test_what_the_hub_could_not_copy_is_refused_before_the_merge(company):
    company.ordering.write("contracts/notes\\one.md", "Notes")
    assert rules(company.ordering, "check") == (1, ["cannot-sync"])
    company.ordering.write("contracts/events/.money.json", {"type": "integer"})
    company.ordering.edit(SCHEMA_FILE, "urn:shop:money", ".money.json")
    assert "dangling-reference" in rules(company.ordering, "check")[1]


def test_staged_files_are_judged_within_the_hub(company):
    company.billing.edit(SERVICE_FILE, "payload.orderId", "payload.number")
    assert rules(company.billing, *AGAINST, "--staged") == (0, [])
    company.billing.git("add", "-A")
    assert rules(company.billing, "lint", "--staged") == (1, ["unknown-field"])


@pytest.mark.parametrize(
    "files",
    [
        {},
        {SERVICE_FILE: "consumes: [{event: OrderPlaced, group: other}]"},
        {"contracts/events/mine.event.yaml": ENTRY.replace("Placed", "Billed").replace("ordering", "billing"),
         "contracts/topics/shop.order.events.v1.yaml": "retention: 90d"},
    ],
)  # fmt: skip
def test_a_second_load_that_reuses_the_first_gives_the_same(company, files):
    member = open_repository(company.billing.root)
    member.load()
    tree = member.seen_with(Folder(company.naming_the_hub("other", files).root))
    assert SiteFiles(member.load_with(tree), tree) == SiteFiles(load_catalog(tree), tree)
    assert member.load_with(tree).strays == load_catalog(tree).strays
