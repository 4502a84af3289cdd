"""How subjects are named, linted, shown and judged. None of it needs a registry."""

import json
import shutil

import pytest

from registry.contracts import LANGUAGES, MONEY, ORDER, closed, order, record

RULES = ("unpublishable-event", "subject-conflict", "subject-incompatible")


def configure(repo, **registry):
    repo.write("contracts/catalog.yaml", {"registry": registry})


def subjects(repo):
    repo.ok("generate")
    return [one.get("subjects") for one in json.loads(repo.read("site/catalog.json"))["events"]]


def lint(repo):
    found = repo.run("lint", "--format", "json").findings
    return [(one["rule"], one["message"]) for one in found if one["rule"] in RULES]


@pytest.mark.parametrize(
    ("language", "strategy", "expected"),
    [
        ("json", "schema-ref", ["order.v1"]),
        ("json", "topic", ["orders-value", "audit-value"]),
        ("json", "record", ["OrderPlaced"]),
        ("avro", "record", ["shop.OrderPlaced"]),
        ("protobuf", "Topic_Record", ["orders-shop.OrderPlaced", "audit-shop.OrderPlaced"]),
    ],
)
def test_a_strategy_names_subjects_unless_the_entry_does(repo, language, strategy, expected):
    configure(repo, subjects=strategy)
    order(repo, language, alsoOn=["audit"])
    order(repo, language, 2, subject="mine")
    assert (subjects(repo), lint(repo)) == ([expected, ["mine"]], [])
    assert f"| Registry subject | `{expected[0]}`" in repo.read("site/events/order-placed.md")
    assert repo.read("site/asyncapi.yaml").count("x-registry-subjects") == 1


def test_without_a_registry_nothing_has_a_subject(repo):
    order(repo, "avro")
    assert (subjects(repo), lint(repo)) == ([None], [])


@pytest.mark.parametrize(
    ("registry", "entry", "cause"),
    [
        ({"url": "https://registry.example.com"}, {}, "nothing says how its subject is named"),
        ({"subjects": "schema-ref"}, {"schemaRef": None}, "no `schemaRef`"),
        ({"subjects": "topic"}, {"topic": None}, "no `topic`"),
        ({"subjects": "topic-record"}, {"topic": "orders.{region}"}, "placeholder"),
        ({"subjects": "topic"}, {"subject": "__GLOBAL"}, "no registry takes"),
        *(({"subjects": "topic"}, {"subject": one}, "no registry takes") for one in (":.eu:", ":.eu", ":.:*")),
        ({"subjects": "topic"}, {"subject": "a\tb"}, "no registry takes"),
    ],
)
def test_no_subject_is_invented(repo, registry, entry, cause):
    configure(repo, **registry)
    order(repo, "avro", **entry)
    [(rule, message)] = lint(repo)
    assert (rule, cause in message) == ("unpublishable-event", True)


@pytest.mark.parametrize(
    ("suffix", "text", "entry", "cause"),
    [
        (".avsc", '"string"', {}, "no named record"),
        (".proto", "message {", {}, "cannot be read"),
        (".xsd", "<schema/>", {"subject": "a"}, "does not hold XML Schema"),
    ],
)
def test_a_schema_that_cannot_be_published_is_named(repo, suffix, text, entry, cause):
    configure(repo, subjects="record")
    repo.event("a", **entry)
    repo.write(f"contracts/events/a{suffix}", text)
    [(rule, message)] = lint(repo)
    assert (rule, cause in message) == ("unpublishable-event", True)


def test_two_events_share_a_subject_only_with_one_schema(repo):
    configure(repo, subjects="topic")
    repo.write("contracts/events/shop.proto", MONEY + "message Paid {}\nmessage Refunded {}\n")
    for name in ("Paid", "Refunded"):
        repo.event(name, topic="payments")
        repo.edit(f"contracts/events/{name}.event.yaml", "topic", f"schema: shop.proto#shop.{name}\ntopic")
    assert lint(repo) == []
    repo.event("Voided", closed(id="string"), topic="payments")
    message = "`Voided v1` and `Paid v1` would share the subject `payments-value`, with unlike schemas."
    assert lint(repo) == [("subject-conflict", message)]


def test_versions_in_two_languages_cannot_share_a_subject(repo):
    configure(repo, subjects="topic", compatibility="none")
    order(repo, "json")
    order(repo, "avro", 2)
    assert [rule for rule, _ in lint(repo)] == ["subject-conflict"]


def test_one_import_name_cannot_stand_for_two_schemas(repo):
    configure(repo, subjects="schema-ref")
    for name in ("a", "b"):
        repo.event(f"{name}/OrderPlaced", eventType=name, schemaRef=name)
        repo.write(f"contracts/events/{name}/OrderPlaced.proto", ORDER)
        repo.write(f"contracts/events/{name}/shop/money.proto", f"// The copy of {name}.\n{MONEY}")
    assert lint(repo) == []
    repo.edit("contracts/events/b/shop/money.proto", "cents", "pence")
    [(rule, message)] = lint(repo)
    assert (rule, "b/shop/money.proto under the subject `shop/money.proto`" in message) == ("subject-conflict", True)


@pytest.mark.parametrize("language", LANGUAGES)
def test_versions_that_share_a_subject_are_held_to_its_level(repo, language):
    configure(repo, subjects="topic")
    order(repo, language)
    order(repo, language, 2, note=True)
    assert lint(repo) == []
    order(repo, language, 2, broken=True)
    [(rule, message)] = lint(repo)
    assert (rule, "not BACKWARD, since `OrderPlaced v2` cannot read" in message) == ("subject-incompatible", True)
    configure(repo, subjects="topic", compatibility="none")
    assert lint(repo) == []


def verdicts(repo):
    return [
        (one["rule"], one["severity"]) for one in repo.run("diff", "--against", "HEAD", "--format", "json").findings
    ]


BASE = {"url": "https://registry.example.com", "subjects": "record"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (BASE, BASE | {"url": "https://registry.example.org"}),
        ({"subjects": "record"}, BASE),
        (BASE, BASE | {"subjects": "topic"}),
        (BASE, BASE | {"compatibility": "none"}),
    ],
)
def test_an_edit_of_the_registrys_settings_needs_review(repo, before, after):
    configure(repo, **before)
    order(repo, "avro")
    repo.commit()
    configure(repo, **after)
    assert verdicts(repo) == [("registry-changed", "warning")]


def test_a_first_url_needs_review_in_a_catalog_that_had_no_settings(repo):
    order(repo, "avro")
    repo.commit()
    configure(repo, url=BASE["url"])
    assert verdicts(repo) == [("registry-changed", "warning")]


def test_a_subject_that_moves_needs_review_however_it_moves(repo):
    configure(repo, **BASE)
    order(repo, "json")
    repo.commit()
    order(repo, "json", subject="OrderPlaced")
    assert verdicts(repo) == [("entry-changed", "info")]
    order(repo, "json", subject="other")
    assert verdicts(repo) == [("subject-changed", "warning")]
    order(repo, "json")
    repo.write("contracts/events/order-placed-v1.schema.json", closed(order_id="string") | {"title": "Order"})
    assert ("subject-changed", "warning") in verdicts(repo)


def test_what_only_eventbook_understands_is_registered_as_plain_keywords(repo):
    configure(repo, subjects="record")
    repo.event("a", {"title": "A", "type": "string", "nullable": True})
    printed = json.loads(repo.ok("publish", "--print", "a@1").out)
    assert (printed["type"], printed["title"], "nullable" in printed) == (["string", "null"], "A", False)


def test_an_avro_schema_is_printed_whole(repo):
    configure(repo, subjects="record")
    repo.event("a")
    repo.write("contracts/events/money.avsc", money := record("Money", cents="int"))
    repo.write("contracts/events/a.avsc", record() | {"fields": [{"name": "total", "type": "shop.Money"}]})
    assert json.loads(repo.ok("publish", "--print", "a").out)["fields"][0]["type"] == money


def test_a_users_own_keys_stay_their_own_through_asyncapi_and_back(repo, tmp_path):
    repo.write("contracts/catalog.yaml", {"x-registry": {"url": "http://127.0.0.1:1"}})
    order(repo, "avro", subject="stated", **{"x-subject": "mine", "x-title": "Mine"})
    (document := tmp_path / "asyncapi.yaml").write_text(repo.ok("asyncapi").out)
    shutil.rmtree(repo.root / "contracts")
    repo.ok("import", document)
    lines = [
        line for path in repo.snapshot("contracts") if path.endswith(".yaml") for line in repo.read(path).split("\n")
    ]
    assert {"x-subject: mine", "x-title: Mine"} <= set(lines)
    keys = {line.partition(":")[0] for line in lines}
    assert keys & {"registry", "x-registry", "subject"} == {"x-registry", "subject"}
