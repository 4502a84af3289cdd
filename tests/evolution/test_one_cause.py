"""On the example catalog, each cause is one finding that says what changed."""

import json

import pytest

from evolution.changes import TEXT, declare, diff, only, record, verdicts

QUOTES = "contracts/events/sales/quote"
TOPIC = "contracts/topics/sales.quote.events.v1.yaml"
MONEY = "contracts/events/common/money-v1.schema.json"


@pytest.fixture
def example(example):
    example.commit()
    return example


def everywhere(repo, old, new, folder="contracts", pattern="*.*"):
    for file in (repo.root / folder).rglob(pattern):
        file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))


def checked(repo):
    return repo.run("check", "--against", "HEAD", "--only", "lint", "--only", "compatibility", "--format", "json")


def test_an_optional_field(example):
    field = '"properties": {"note": {"type": "string"},'
    example.edit(f"{QUOTES}/quote-issued-v1.schema.json", '"properties": {', field)
    assert only(example) == ("field-added", "info", "`payload.note` of `QuoteIssued v1` is added: `string`, optional.")
    example.git("checkout", ".")
    example.edit(f"{QUOTES}/quote-accepted-v1.schema.json", '"properties": {', field)
    assert only(example)[2].endswith("is added: `string`, optional. It is new personal data (`pii`).")


def test_a_new_version_says_how_it_differs_and_so_does_its_page(example):
    example.ok("new", "QuoteIssued")
    assert only(example)[2] == "`QuoteIssued v2` is a new version, the same as v1."
    everywhere(example, "validUntil", "expiresOn", QUOTES, "quote-issued-v2*.json")
    example.edit(f"{QUOTES}/quote-issued-v2.event.yaml", "confidential-business", "pii")
    example.edit(f"{QUOTES}/quote-issued-v2.event.yaml", "the same currency", "its own currency")
    points = [
        "`payload.validUntil` is removed, most likely renamed to `payload.expiresOn`.",
        "It changes its classification from `confidential-business` to `pii`.",
        "It changes its producer rule from “Every amount in a quote has the same currency” "
        "to “Every amount in a quote has its own currency”.",
    ]
    assert {one["rule"]: one.get("points") for one in diff(example)} == {
        "event-added": points,
        "personal-data-added": None,
    }
    example.ok("generate")
    page = example.read("site/events/quote-issued.md")
    assert all(point.removesuffix(".") in page for point in points)


def test_three_consumers_move(example):
    example.ok("new", "InvoiceIssued")
    example.commit()
    for name in ("accounts", "analytics", "ordering"):
        example.edit(
            f"contracts/services/{name}.yaml", "InvoiceIssued\n    version: 1", "InvoiceIssued\n    version: 2"
        )
    assert [one["message"] for one in diff(example)] == [
        f"`{name}` moves from `InvoiceIssued v1` to `InvoiceIssued v2`."
        for name in ("accounts", "analytics", "ordering")
    ]


@pytest.mark.parametrize("file_too", [True, False])
@pytest.mark.parametrize(
    ("kind", "old", "new", "keys", "severity"),
    [
        ("service", "quoting", "pricing", ["owner", "service"], "warning"),
        ("team", "logistics", "shipping", ["team"], "warning"),
        ("topic", "sales.quote.events.v1", "sales.offer.events.v1", ["topic"], "error"),
    ],
)
def test_a_rename(example, kind, old, new, keys, severity, file_too):
    for key in ("name", *keys):
        for end in "\n,}":
            everywhere(example, f"{key}: {old}{end}", f"{key}: {new}{end}")
    if file_too:
        example.git("mv", f"contracts/{kind}s/{old}.yaml", f"contracts/{kind}s/{new}.yaml")
    assert only(example)[1:] == (severity, f"The {kind} `{old}` is renamed to `{new}`.")


def test_a_domain_is_renamed(example):
    example.git("mv", "contracts/events/sales", "contracts/events/commerce")
    example.git("mv", "contracts/domains/sales.yaml", "contracts/domains/commerce.yaml")
    example.edit("contracts/domains/commerce.yaml", "name: sales", "name: commerce")
    assert only(example)[2] == "The domain `sales` is renamed to `commerce`."


def test_a_rename_hides_nothing_else(example):
    example.git("mv", "contracts/services/analytics.yaml", "contracts/services/reports.yaml")
    example.edit("contracts/services/reports.yaml", "name: analytics\nteam: finance", "name: reports\nteam: sales")
    example.edit("contracts/services/reports.yaml", "payload.shipTo.country", "payload.shipTo")
    assert verdicts(example) == dict.fromkeys(["resource-renamed", "team-changed", "personal-data-read"], "warning")


def test_a_service_that_takes_the_place_of_another_is_no_rename(example):
    example.git("rm", "-q", "contracts/services/tracking.yaml")
    example.write("contracts/services/audit.yaml", {"consumes": ["QuoteExpired"]})
    assert {one["message"]: one["points"] for one in diff(example)} == {
        "The service `audit` is added.": ["It starts to consume `QuoteExpired v1`, and reads any field."],
        "The service `tracking` is removed.": ["It no longer consumes `ShipmentScanned v1`."],
    }


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [("minorUnits", "cents", "field-removed"), ('"integer", "minimum": 0', '"string"', "type-changed")],
)
def test_a_shared_type_is_broken(example, old, new, rule):
    example.write(MONEY, example.read(MONEY).replace(old, new))
    [finding] = diff(example)
    assert (finding["rule"], finding["file"], len(finding["events"])) == (rule, MONEY, 7)
    assert "would refuse old messages, and existing consumers new ones" in finding["message"]


def test_a_header_follows_the_rename_of_its_field(example):
    everywhere(example, "correlationId", "traceId")
    assert only(example)[:2] == ("field-removed", "error")


def test_a_renamed_personal_field_is_not_new_personal_data(example):
    everywhere(example, "acceptedBy", "agreedBy", QUOTES)
    assert verdicts(example) == {"field-removed": "error"}


def test_a_rule_is_switched_off(example):
    example.write("contracts/catalog.yaml", example.read("contracts/catalog.yaml") + "rules: {missing-owner: off}\n")
    assert only(example) == ("rule-relaxed", "warning", "The rule `missing-owner` is switched off; it was `error`.")


@pytest.mark.parametrize("in_file", [True, False])
def test_a_topic_keeps_its_messages_for_less_time(example, in_file):
    if not in_file:
        example.edit(TOPIC, "retention: 180d\n", "")
        everywhere(example, "topic: sales.quote.events.v1\n", "topic: sales.quote.events.v1\nretention: 180d\n")
        example.commit()
    everywhere(example, "retention: 180d", "retention: 90d")
    assert only(example)[2] == "The topic `sales.quote.events.v1` changes its retention from `180 days` to `90 days`."


def test_one_event_of_a_shared_topic_is_handed_over(example):
    example.edit(f"{QUOTES}/quote-requested-v1.event.yaml", "owner: quoting", "owner: ordering")
    [refusal] = [one for one in checked(example).findings if one["severity"] == "error"]
    assert f"write `sharedBy: [ordering, quoting]` in {TOPIC}" in refusal["remedy"]
    example.write(TOPIC, example.read(TOPIC) + "sharedBy: [ordering, quoting]\n")
    result = checked(example)
    assert (result.status, [one["rule"] for one in result.findings]) == (0, ["owner-changed", "policy-changed"])
    assert result.findings[0]["points"] == ["That hands it from the team `sales` to `order-management`."]


def test_all_events_of_a_topic_are_handed_over(example):
    everywhere(example, "owner: quoting", "owner: ordering")
    example.edit("contracts/flows/quote-to-cash.yaml", "service: quoting", "service: ordering")
    result = checked(example)
    [finding] = [one for one in result.findings if one["severity"] != "info"]
    assert (result.status, finding["rule"], len(finding["events"])) == (0, "owner-changed", 4)


def test_a_long_text_is_quoted_where_it_differs(repo):
    text = " ".join(f"word{index}" for index in range(60))
    declare(repo, 1, record(), semantic=text)
    repo.commit()
    declare(repo, 1, record(), semantic=text.replace("word30", "not"))
    [finding] = diff(repo)
    assert "to “…word26 word27 word28 word29 not word31 word32 word33 word34…”" in finding["message"]
    assert f"- {text}" in finding["detail"]


def test_a_silent_misreading_is_not_called_a_refusal(repo):
    for name, kind in (("old", "long"), ("new", "double")):
        repo.write(f"{name}.avsc", {"type": "record", "name": "R", "fields": [{"name": "size", "type": kind}]})
    [finding] = repo.run("diff", "old.avsc", "new.avsc", "--format", "json").findings
    assert "would misread old messages, and existing consumers would refuse new ones: it " in finding["message"]


def test_a_shared_schema_that_is_only_respelt_is_one_item(repo):
    def share(**more):
        repo.write("contracts/events/buyer.schema.json", record(name=TEXT | more))

    share()
    for version in (1, 2):
        declare(repo, version, record(buyer={"$ref": "buyer.schema.json"}))
    repo.commit()
    share(examples=["A name"])
    [finding] = diff(repo)
    assert (finding["file"], finding["events"]) == ("contracts/events/buyer.schema.json", ["Order v1", "Order v2"])


def test_a_classification_in_the_schema_is_one_item(repo):
    declare(repo, 1, record(note=TEXT | {"x-classification": "pii"}))
    repo.commit()
    declare(repo, 1, record(note=TEXT))
    assert [one["rule"] for one in diff(repo)] == ["classification-lowered"]


def test_a_change_that_no_row_shows_is_one_item_for_both_directions(repo):
    declare(repo, 1, record(note=TEXT | {"not": {"const": "a"}}))
    repo.commit()
    declare(repo, 1, record(note=TEXT | {"not": {"const": "b"}}))
    [finding] = diff(repo)
    assert finding["bothWays"] and finding["severity"] == "error"


def test_a_renamed_team_still_hears_of_a_break_under_its_old_handle(shop):
    shop.write("contracts/teams/money.yaml", {"name": "money", "handle": "@shop/money"})
    shop.commit()
    shop.write("contracts/teams/money.yaml", {"name": "cash", "handle": "@shop/nobody"})
    shop.edit("contracts/services/billing.yaml", "money", "cash")
    declare(shop, 1, record())
    [removal] = [one for one in diff(shop) if one["rule"] == "field-removed"]
    assert removal["handles"] == ["@shop/money", "@shop/nobody"]


@pytest.mark.parametrize(("old", "shown"), [("shop.sales", "`shop.sales`"), ("", "none")])
def test_a_record_s_new_namespace_is_told_with_the_old_one(repo, old, shown):
    def write(namespace):
        line = {"type": "record", "name": "Line", "fields": []}
        schema = {"type": "record", "name": "Order", "namespace": namespace, "fields": [{"name": "a", "type": line}]}
        repo.write("contracts/events/order-v1.avsc", json.dumps(schema))

    repo.write("contracts/events/order-v1.event.yaml", {"eventType": "Order", "eventVersion": 1})
    write(old)
    repo.commit()
    write("shop.orders")
    message = f"`Order v1` changes the namespace of `Order` and `Line` from {shown} to `shop.orders`."
    assert only(repo) == ("schema-changed", "info", message)


def rename_event(repo, *folders):
    everywhere(repo, "ShipmentDispatched", "ShipmentSent", "contracts/events", "shipment-dispatched*")
    for folder in folders:
        everywhere(repo, "event: ShipmentDispatched", "event: ShipmentSent", f"contracts/{folder}")


@pytest.mark.parametrize("folders", [("services", "flows"), ("services",), ()])
def test_a_renamed_event_is_one_item_whether_or_not_its_flows_follow(example, folders):
    rename_event(example, *folders)
    assert [one["rule"] for one in checked(example).findings if "echoOf" not in one] == ["event-renamed"]


def test_a_step_that_follows_a_rename_hides_no_other_change(example):
    rename_event(example, "services", "flows")
    everywhere(example, "event: ShipmentSent, next: carrier", "event: ShipmentSent, next: delivered")
    [step] = [one["message"] for one in diff(example) if one["rule"] != "event-renamed"]
    assert "from `carrier` to `delivered`" in step and "ShipmentSent" not in step
