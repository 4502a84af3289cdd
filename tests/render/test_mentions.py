"""Links in prose, such as `[[service|cart-api]]`, on the pages and in lint."""

import pytest

CART = "[Cart API](../services/cart-api.md)"


@pytest.fixture
def shop(repo):
    for version in (1, 2):
        entry = {"eventType": "Paid", "eventVersion": version, "owner": "cart-api", "topic": "pay.{env}"}
        repo.write(f"contracts/events/paid-v{version}.event.yaml", entry)
    repo.write("contracts/events/lost.event.yaml", {"eventType": "Lost", "eventVersion": 1})
    repo.write("contracts/services/cart-api.yaml", {"title": "Cart API", "team": "__pay__", "domain": "sales"})
    return repo


def unknown(repo):
    return [one for one in repo.run("lint", "--format", "json").findings if one["rule"] == "unknown-link"]


@pytest.mark.parametrize(
    ("written", "shown", "faults"),
    [
        ("By [[service|cart-api]].", f"By {CART}.", 0),
        ("**[[ Service | cart-api@1.0.0 ]]**", f"**{CART}**", 0),
        ("[[cart-api]]!", CART, 0),
        ("Now![[cart-api]]", f"Now\\!{CART}", 0),
        ("[[command|Paid@1.0]]", "[Paid v1](../events/paid.md#v1)", 0),
        ("[[channel|pay.{env}]]", "(../topics/pay-env.md)", 0),
        ("[[team|__pay__|<b>us]]", "[&lt;b>us](../teams/pay.md)", 0),
        ("| a | b |\n| - | - |\n| [[service|cart-api]] | [[service\\|cart-api]] |", f"| {CART} | {CART} |", 0),
        ("[see [[cart-api]]](https://example.com)", "[see cart-api](https://example.com)", 0),
        ("`[[service|none]]`\n\n```\n[[service|none]]\n```", "```\n[[service|none]]\n```", 0),
        ("[[1, 2]], rows[[i]], \\[[x]]", "\\[\\[1, 2\\]\\], rows\\[\\[i\\]\\], \\[\\[x\\]\\]", 0),
        ("By [[service|cart-apy]] and [[container|db]].", "By cart-apy and db.", 2),
        ("Was [[event|Paid@3]], on [[topic|Lost]].", "Was Paid 3, on Lost.", 2),
    ],
)
def test_what_a_mention_becomes(shop, written, shown, faults):
    shop.write("contracts/domains/sales.yaml", {"description": written})
    shop.ok("generate")
    assert shown in shop.read("site/domains/sales.md")
    assert len(unknown(shop)) == faults


def test_every_kind_of_prose_is_linked_and_checked(shop):
    def text(name):
        return f"Of {name} [[service|cart-api]] and [[service|cart-apy]]."

    entry = {"eventType": "Lost", "eventVersion": 1, "semantic": text("a"), "producerRules": text("b")}
    entry |= {"deprecated": {"note": text("c")}, "fields": {"id": {"justification": text("d")}}}
    entry |= {"schema": {"type": "object", "properties": {"id": {"type": "string", "description": text("e")}}}}
    shop.write("contracts/events/lost.event.yaml", entry)
    consumes = {"event": "Lost", "description": text("f"), "replayGuard": text("g")}
    shop.write("contracts/services/mail.yaml", {"consumes": consumes})
    shop.write("contracts/catalog.yaml", f"title: Shop\ndescription: {text('h')}\n")
    shop.ok("generate")
    for name in "abcdefg":
        assert f"Of {name} {CART} and cart-apy." in shop.read("site/events/lost.md")
    assert "Of h [Cart API](services/cart-api.md)" in shop.read("site/index.md")
    assert "Of e cart-api and cart-apy." in shop.read("site/catalog.json")
    found = unknown(shop)
    assert [one["remedy"] for one in found] == ["Did you mean `cart-api`?"] * 8
    assert ("contracts/catalog.yaml", 2) in [(one["file"], one["line"]) for one in found]


def test_a_quoted_meaning_has_names_for_its_mentions(shop):
    for version, verb in ((1, "Sent"), (2, "Made")):
        entry = {"eventType": "Paid", "eventVersion": version, "semantic": f"{verb} by [[service|cart-api]]."}
        shop.write(f"contracts/events/paid-v{version}.event.yaml", entry)
    shop.ok("generate")
    assert "“Sent by cart-api”" in shop.read("site/events/paid.md")
    assert "Made by [Cart API](services/cart-api.md)" in shop.read("site/llms.txt")


def test_a_link_comes_back_from_the_asyncapi_document(repo, tmp_path_factory):
    repo.event("paid-v1", eventType="Paid", owner="shop", topic="pay", semantic="Sent by [[service|shop]].")
    repo.ok("generate")
    other = type(repo)(tmp_path_factory.mktemp("imported"))
    other.ok("import", repo.root / "site/asyncapi.yaml")
    [entry] = other.root.glob("contracts/**/*.event.yaml")
    assert "Sent by [[service|shop]]." in entry.read_text()
