"""The script goes by what the templates mark, and never by the words on a page."""

import re

import pytest
from playwright.sync_api import expect

from support import PROJECT, Repo

TEXT = {"type": "string"}
LEVELS = ["unsafe", "impersonal", "secret", "named", "health"]
LOOKALIKES = """It is so.

| Field | Type | Required |
| --- | --- | --- |
| id | legacy | no |

| Fact | Value |
| --- | --- |
| Born | 1999 |

| Step | Status | Owner | Remark |
| --- | --- | --- | --- |
| one | forbidden | not stated | |
| | | not stated | Only here |
"""


@pytest.fixture(scope="module")
def site(publish, tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("wording"))
    repo.event("A", {"properties": {"id": TEXT}}, semantic=LOOKALIKES, owner="shop")
    settings = {"classifications": LEVELS, "personalFrom": "named", "description": "Ours.\n\n# Domains\n\nA few."}
    repo.write("contracts/catalog.yaml", settings)
    notes = {level: {"classification": level} for level in LEVELS}
    repo.event("B", {"properties": dict.fromkeys(LEVELS, TEXT)}, fields=notes, replay="guarded", deprecated=True)
    repo.write("contracts/services/odd.yaml", {"name": "a](teams/b)"})
    repo.write("site/events/mine.md", '# Mine\n\n## <a id="values"></a>Values\n\nWe keep **all** of this.\n')
    repo.write("contracts/services/mail.yaml", {"consumes": [{"event": "A"}]})
    for name, team in (("buy", "sales"), ("ship", "post")):
        repo.write(f"contracts/flows/{name}.yaml", {"team": team, "steps": [{"id": "a", "event": "A"}]})
    return publish(repo)


def test_a_table_in_a_description_is_shown_as_it_was_written(page, site):
    page.goto(site + "events/a/")
    for selector in ("[id='v1:id']", ".eb-fields", ".eb-facts"):
        expect(page.locator(selector)).to_have_count(1)
    steps = page.locator("table", has_text="Remark")
    expect(steps.locator("th:visible")).to_have_text(["Step", "Status", "Owner", "Remark"])
    expect(steps.locator(".eb-badge, .eb-none")).to_have_count(0)
    expect(steps.locator("[data-label=Remark]").last).to_have_text("Only here")


def test_a_generated_column_that_says_nothing_is_hidden(page, site):
    page.goto(site + "events/a/")
    expect(page.locator("table", has_text="Group").locator("th:visible")).to_have_text(["Consumer", "Notes"])


def test_a_level_has_the_colour_of_its_place_in_the_catalog(page, site):
    page.goto(site + "events/b/")
    for tone, levels in (("plain", LEVELS[:2]), ("amber", ["secret"]), ("red", ["named", "health"])):
        expect(page.locator(f".eb-fields .eb-{tone}")).to_have_text(levels)
    expect(page.locator(".eb-badges .eb-red")).to_have_text(["health", "named"])
    expect(page.locator(".eb-badges .eb-amber")).to_have_text(["deprecated", "replay guarded"])


def test_the_explorer_sorts_levels_by_rank(page, site):
    page.goto(site + "fields/?sort=-classification")
    expect(page.locator("td[data-key=classification]")).to_have_text([*LEVELS[::-1], "not stated"])
    expect(page.get_by_label("Filter by classification").locator("option")).to_contain_text(LEVELS)


def test_a_persons_heading_is_not_taken_for_a_version(page, site):
    page.goto(site + "events/mine/")
    expect(page.locator("h2 + p")).to_have_text("We keep all of this.")


def test_the_totals_do_not_depend_on_a_heading(page, site):
    page.goto(site)
    expect(page.locator(".eb-totals a")).to_have_text(["2 events", "3 services", "2 teams", "2 flows"])


def test_flows_are_a_list_like_the_others(page, site):
    page.goto(site + "flows/")
    page.get_by_label("Filter by team").select_option("post")
    expect(page.locator("tbody td:first-child")).to_have_text(["ship"])


def test_every_head_may_be_reworded(page, publish, repo):
    def reversed_heads(row):
        return re.sub(r"\w+", lambda word: word[0][::-1], row[0])

    repo.copy(PROJECT, "contracts")
    for file in (PROJECT / "templates").glob("*.md.j2"):
        text = re.sub(r"^\|.*(?=\n\| ---)", reversed_heads, file.read_text(encoding="utf-8"), flags=re.MULTILINE)
        repo.write(f"templates/{file.name}", text)
    site = publish(repo)
    page.goto(site + "events/?producer=ordering&text=placed&sort=-event")
    expect(page.locator("th")).to_contain_text(["tnevE", "recudorP", "Consumer", "cipoT"])
    expect(page.locator("td:first-child > div > a")).to_have_text(["OrderPlaced v2", "OrderPlaced v1"])
    expect(page.locator("td[data-key=status] > div > .eb-amber")).to_have_text("deprecated")
    page.goto(site + "events/order-placed/#v2:payload.orderId")
    expect(page.locator("tr:target .eb-lead")).to_have_text("payload.")
    expect(page.locator(".eb-facts")).to_have_count(2)
