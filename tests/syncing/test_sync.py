"""`eventbook sync` copies each member into the hub, or says why it cannot."""

import json
import re
import shutil

import pytest

from company import BILLING, ENTRY, MONEY, ORDER, Company, record
from support import PROJECT, Repo

COPY = "contracts/members/ordering"


def rules(result):
    return {one["rule"] for one in result.findings if one["severity"] == "error"}


def test_a_copy_holds_the_members_files_and_its_commit(company):
    hub = company.hub
    assert hub.read(f"{COPY}/events/OrderPlaced.schema.json") == company.ordering.read(ORDER)
    assert json.loads(hub.read(f"{COPY}/.member.json"))["commit"] == company.ordering.git("rev-parse", "HEAD").strip()
    hub.ok("check")
    company.ordering.write("main.py", "")
    company.ordering.commit()
    result = hub.ok("sync")
    assert result.out == "2 members: 0 changed, 2 unchanged.\n"
    assert result.err == ""
    assert not hub.git("status", "--porcelain")


def test_only_the_named_members_sync(company):
    for repo, file in ((company.ordering, ENTRY), (company.billing, BILLING)):
        repo.write(file, repo.read(file) + "# new\n")
        repo.commit()
    company.hub.ok("sync", "billing")
    assert "ordering" not in company.hub.git("status", "--porcelain")
    assert "# new" in company.hub.read("contracts/members/billing/services/billing.yaml")
    assert "Did you mean `billing`" in company.hub.run("sync", "biling").err


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (None, "git says"),
        ({ENTRY: "eventType: [\n"}, f"{ENTRY}:"),
        ({ORDER: {"$ref": "../../../events/common/money.schema.json"}}, "escaping-reference"),
        ({"contracts/services/billing.yaml": {}}, "the member `ordering` and the member `billing`"),
        ({ENTRY: {"eventType": "OrderPlaced", "eventVersion": 1, "owner": "billing"}}, "The service `billing`"),
        ({"contracts/events/orderplaced.schema.json": {}}, "only in letter case"),
        ({"contracts/a\\..\\x.json": {}}, "backslash"),
    ],
)
def test_a_member_that_fails_keeps_its_copy_and_the_others_sync(company, files, said):
    before = company.hub.snapshot(COPY)
    for path, content in (files or {}).items():
        company.ordering.write(path, content)
    company.ordering.commit() if files else shutil.rmtree(company.ordering.root)
    company.billing.edit(BILLING, "finance", "accounts")
    company.billing.commit()
    result = company.hub.run("sync")
    assert result.status == 1
    assert "ordering: not synced, and stays at" in result.out
    assert said in result.out
    assert company.hub.snapshot(COPY) == before
    assert "accounts" in company.hub.read("contracts/members/billing/services/billing.yaml")


def test_no_member_adds_a_version_or_a_topic_file_to_anothers_event(company):
    company.ordering.write(ENTRY, company.ordering.read(ENTRY) + "topic: orders\n")
    company.ordering.commit()
    company.billing.event("OrderPlaced", record(id="string"), eventVersion=2, owner="billing")
    company.billing.commit()
    assert "`OrderPlaced` is claimed by both the member" in company.hub.run("sync").out
    assert "topic: orders" in company.hub.read(f"{COPY}/events/OrderPlaced.event.yaml")
    shutil.rmtree(company.billing.root / "contracts/events")
    company.billing.write("contracts/topics/orders.yaml", {"retention": "1d"})
    company.billing.commit()
    assert "not-its-own" in company.hub.run("sync").out


def test_what_is_the_hubs_is_left_out_and_named(company):
    company.billing.write("contracts/catalog.yaml", {"title": "Billing", "rules": {"unknown-event": "off"}})
    company.billing.write("contracts/teams/orders.yaml", {"handle": "@someone"})
    company.billing.commit()
    assert "`rules` and `contracts/teams/orders.yaml`" in company.hub.ok("sync").out
    assert not company.hub.git("status", "--porcelain")
    company.hub.write("contracts/members/billing/teams/orders.yaml", {})
    assert rules(company.hub.run("lint", "--format", "json")) == {"not-its-own"}


def test_a_member_finds_its_own_schemas_and_the_hubs_and_no_other_members(company):
    def avro(name, **fields):
        return json.dumps(
            {"type": "record", "name": name, "fields": [{"name": k, "type": v} for k, v in fields.items()]}
        )

    company.hub.write("contracts/events/common/deep/er/price.avsc", avro("shop.Price", cents="long"))
    company.billing.write("contracts/price.avsc", avro("shop.Price", stolen="long"))
    company.billing.write("contracts/money.schema.json", {"$id": MONEY, **record(stolen="string")})
    company.billing.write("contracts/tax.schema.json", {"$id": "urn:tax", "type": "string"})
    company.ordering.event("OrderPriced", owner="ordering")
    company.ordering.write("contracts/events/OrderPriced.avsc", avro("shop.OrderPriced", price="shop.Price"))
    company.billing.commit()
    company.ordering.commit()
    company.hub.ok("sync")
    document = company.hub.ok("asyncapi").out
    assert "cents" in document
    assert "stolen" not in document
    company.ordering.write(ORDER, {"$ref": "urn:tax"})
    company.ordering.commit()
    assert "remote-reference" in company.hub.run("sync").out


def test_a_link_is_followed_inside_the_members_folder_only(company):
    repo = company.member("stock", path="service")
    repo.write("private.json", record(secret="string"))
    repo.write("service/src/stock.json", record(sku="string"))
    repo.write("service/contracts/a.event.yaml", {"eventType": "StockTaken", "eventVersion": 1})
    link = repo.root / "service/contracts/a.schema.json"
    link.symlink_to("../src/stock.json")
    repo.commit()
    company.hub.ok("sync")
    link.unlink()
    link.symlink_to("../../private.json")
    repo.commit()
    assert "leads outside" in company.hub.run("sync").out
    assert "sku" in company.hub.read("contracts/members/stock/a.schema.json")


def test_a_hand_edit_is_reported_and_undone(company):
    hub, file = company.hub, f"{COPY}/events/OrderPlaced.event.yaml"
    hub.write(file, hub.read(file).replace("\n", "\r\n"))
    hub.ok("check")
    hub.write(file, hub.read(file) + "# mine\n")
    hub.write(f"{COPY}/notes/extra.md", "Mine.")
    findings = hub.run("check", "--format", "json").findings
    assert [one["file"] for one in findings if one["rule"] == "edited-copy"] == [file, f"{COPY}/notes/extra.md"]
    assert "undoes edits by hand" in hub.ok("sync").out
    assert not hub.git("status", "--porcelain")
    assert not (hub.root / COPY / "notes").exists()


def test_a_change_to_the_list_of_members_needs_a_sync(company):
    company.member("stock")
    company.list("ordering", ref="main")
    del company.settings["members"]["billing"]
    company.save()
    findings = company.hub.run("check", "--format", "json").findings
    assert [one["rule"] for one in findings].count("unsynced-member") == 3


def test_a_folder_of_ones_own_called_members_stays_ones_own(tmp_path):
    company = Company(tmp_path)
    hub = company.hub
    hub.write("contracts/members/gold/joined.event.yaml", {"eventType": "MemberJoined", "eventVersion": 1})
    hub.write("contracts/members/gold/joined.schema.json", {"$ref": "../../id.schema.json"})
    hub.write("contracts/id.schema.json", record(id="string"))
    hub.write("contracts/members/gold/teams/list.yaml", {"anything": 1})
    hub.ok("generate")
    hub.ok("check", "--only", "drift")
    assert hub.run("sync").status == 2
    before = hub.snapshot("contracts/members")
    company.member("gold").commit()
    assert "holds files that no sync wrote" in hub.run("sync").out
    assert hub.snapshot("contracts/members") == before


@pytest.mark.parametrize(
    ("keys", "link"),
    [
        ({"git": "https://example.com/shop/o.git"}, "https://example.com/shop/o/blob/HEAD/contracts"),
        (
            {"git": "git@gitlab.example.com:a/o.git", "ref": "main"},
            "https://gitlab.example.com/a/o/-/blob/main/contracts",
        ),
        ({"git": "ssh://git@example.com:22/a/o", "path": "svc"}, "https://example.com/a/o/blob/HEAD/svc/contracts"),
        ({"sourceUrl": "https://example.com/src/"}, "https://example.com/src/contracts"),
    ],
)
def test_pages_link_to_the_members_own_repository(company, keys, link):
    company.list("ordering", **keys)
    company.hub.ok("generate")
    assert f"({link}/events/OrderPlaced.event.yaml)" in company.hub.read("site/events/order-placed.md")


def test_the_example_split_in_four_says_the_same(tmp_path):
    whole, company = Repo(tmp_path / "whole").copy(PROJECT, "contracts"), Company(tmp_path)
    for file in (whole.root / "contracts").rglob("*.schema.json"):
        text = file.read_text().replace('"../../common/', '"https://example.com/')
        file.write_text(text.replace("{", f'{{"$id": "https://example.com/{file.name}",', file.parent.name == "common"))
    owned = {
        "quoting": ("events/sales/quote/", "topics/sales.quote"),
        "billing": ("events/finance/", "topics/finance."),
        "ordering": ("events/orders/", "topics/orders."),
    }
    members = {name: company.member(name) for name in owned}
    for path, content in whole.snapshot("contracts").items():
        own = path.removeprefix("contracts/")
        homes = (members[name] for name in owned if own.startswith((*owned[name], f"services/{name}.")))
        next(homes, company.hub).write(path, content)
    for repo in members.values():
        repo.commit()
    listed = json.dumps(company.settings["members"])
    company.hub.write("contracts/catalog.yaml", f"{whole.read('contracts/catalog.yaml')}members: {listed}\n")
    company.publish()
    whole.ok("generate")
    company.hub.ok("check")
    site = {
        path: re.sub(rb"contracts/members/\w+/", b"contracts/", text) for path, text in company.hub.snapshot().items()
    }
    assert site == whole.snapshot()


def test_new_and_import_write_nothing_into_a_copy(company, tmp_path):
    channels = {"orders": {"subscribe": {"message": {"name": "OrderPlaced", "payload": record(id="string")}}}}
    source = Repo(tmp_path).write("shop.yaml", {"asyncapi": "2.6.0", "info": {"title": "Shop"}, "channels": channels})
    for command in (("new", "OrderPlaced"), ("import", source)):
        assert "the member `ordering`" in company.hub.run(*command).err
    assert not company.hub.git("status", "--porcelain")
