"""Printing, CSV, what stays in view, the keyboard, and Copy."""

import csv
import io
import json

import pytest
from playwright.sync_api import expect

from support import PROJECT, Repo

PHONE = {"width": 375, "height": 700}
IS_ON_TOP = """(element) => {
  const box = element.getClientRects()[0];
  const [x, y] = [box.left + Math.min(box.width / 2, 20), box.top + Math.min(box.height / 2, 5)];
  return element.contains(document.elementFromPoint(x, y));
}"""
FORMULAS = ["=1+1", "+1", "-1", "@SUM(1)", "a;=1+1", 'a, "b" é']


@pytest.fixture(scope="module")
def long(publish, tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("long"))
    members = {f"member{number}": {"type": "string", "description": "Words. " * 9} for number in range(60)}
    schema = {"properties": {"order": {"properties": {"buyer": {"properties": members}}}}}
    notes = {f"order.buyer.{name}": {"classification": "pii", "justification": "Needed. " * 9} for name in members}
    for version in (1, 2):
        entry = {"eventType": "Placed", "eventVersion": version, "topic": "a.long.topic.name.of.many.parts.v1"}
        repo.event(f"placed-v{version}", schema, **entry, fields=notes, retention="30d", title="An order")
    repo.event("Sums", {"properties": {f"f{index}": {"description": text} for index, text in enumerate(FORMULAS)}})
    repo.write("contracts/services/billing.yaml", {"consumes": [{"event": "Placed"}]})
    repo.write("site/events/mine.md", "# Mine\n\n| Name | Status |\n| --- | --- |\n| a | [open](sums.md), late |\n")
    return publish(repo)


def saved_csv(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").first.click()
    content = download.value.path().read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    return download.value.suggested_filename, list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("width", [1366, 375])
def test_paper_gets_every_row_and_column(page, long, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(long + "personal-data/")
    expect(page.locator("tbody tr")).to_have_count(50)
    page.evaluate(
        "addEventListener('beforeprint', () => (window.printed = document.querySelectorAll('tbody tr').length))"
    )
    page.pdf()
    assert page.evaluate("window.printed") == 120
    expect(page.locator("tbody tr")).to_have_count(50)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 718, "height": 800})  # A4, upright
    heads = page.locator("th").evaluate_all("(heads) => heads.map((head) => head.getBoundingClientRect())")
    assert (len(heads), len({head["top"] for head in heads}), heads[-1]["right"] <= 718) == (7, 1, True)


def test_csv_has_every_row_that_the_filters_leave(page, long):
    page.goto(long + "personal-data/?text=v2")
    name, rows = saved_csv(page)
    assert (name, len(rows)) == ("personal-data.csv", 60)
    cells = [rows[0][column] for column in ("Event", "Field", "Classification", "Retention", "Received by")]
    assert cells == ["Placed v2", "order.buyer.member0", "pii", "30 days", "billing"]
    assert {row["Event"] for row in rows} == {"Placed v2"}


@pytest.mark.parametrize("path", ["events/sums/", "fields/?text=sums"])
def test_no_cell_of_a_csv_is_a_formula(page, long, path):
    page.goto(long + path)
    rows = saved_csv(page)[1]
    assert [row["Description"] for row in rows] == ["'=1+1", "'+1", "'-1", "'@SUM(1)", "a;'=1+1", 'a, "b" é']
    assert rows[0]["Field"] == "f0"


def test_a_csv_says_the_same_on_any_day_and_tells_a_header_from_a_field(page, publish, repo):
    schema = {"properties": {"id": {"type": "string"}}}
    repo.event("A", schema, headers=schema, deprecated={"sunset": "2030-01-11"})
    site = publish(repo)
    page.clock.set_fixed_time("2030-01-01T12:00:00Z")
    page.goto(site + "events/")
    assert [row["Status"] for row in saved_csv(page)[1]] == ["deprecated\nsunset 2030-01-11"]
    page.goto(site + "fields/")
    assert [row["Field"] for row in saved_csv(page)[1]] == ["id", "id\nheader"]


def test_heads_version_and_parent_stay_in_view(page, long):
    page.goto(long + "events/placed/#v1:order.buyer.member30")
    expect(page.locator(".eb-place > :visible")).to_have_text("v1 · order.buyer")
    expect(page.locator(".eb-versions [aria-current=true]")).to_have_text("v1")
    for selector in (".eb-fields th:first-child", ".eb-place > :visible", ".eb-versions a", "tr:target a"):
        assert page.locator(selector).last.evaluate(IS_ON_TOP), selector
    page.goto(long + "personal-data/")
    page.locator("tbody tr").nth(40).scroll_into_view_if_needed()
    assert page.locator("th").last.evaluate(IS_ON_TOP)


def test_the_version_buttons_are_never_covered(page, shop):
    page.goto(shop + "events/order-placed/")
    for version in ("v1", "v2"):
        page.locator(f".eb-versions a[href='#{version}']").click()
        assert page.locator(".eb-versions a").first.evaluate(IS_ON_TOP)
        bar = page.locator(".eb-bar").bounding_box()
        assert 0 <= page.evaluate(f"{version}.getBoundingClientRect().top") - bar["y"] - bar["height"] < 60


@pytest.mark.parametrize("width", [1366, 1000, 375])
def test_whatever_has_the_focus_can_be_seen(page, long, width):
    page.set_viewport_size({"width": width, "height": 500})
    page.goto(long + "events/placed/")
    for key in ["Tab"] * 40 + ["Shift+Tab"] * 38:
        page.keyboard.press(key)
        is_seen = f"({IS_ON_TOP})(document.activeElement)"
        page.wait_for_function(f"document.activeElement.matches('.md-option') || {is_seen}")


def test_the_keyboard_opens_and_shuts_the_menu(page, shop):
    page.set_viewport_size({"width": 1000, "height": 800})
    page.goto(shop)
    button, menu = page.get_by_role("button", name="Menu"), page.locator(".md-sidebar--primary")
    button.press("Space")
    expect(button).to_have_attribute("aria-expanded", "true")
    expect(menu.locator(":focus")).to_have_text("Home")
    page.keyboard.press("Escape")
    expect(button).to_be_focused()
    expect(menu).to_be_hidden()
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(shop + "events/")


def test_a_phone_has_contents_all_the_way_down(page, shop):
    page.set_viewport_size(PHONE)
    page.goto(shop + "events/order-placed/#files-v1")
    assert page.get_by_text("Contents", exact=True).evaluate(IS_ON_TOP)
    page.get_by_text("Contents", exact=True).click()
    page.get_by_role("navigation", name="Contents", exact=True).get_by_role("link", name="Fields").first.click()
    assert page.locator("#fields-v2").evaluate(IS_ON_TOP)
    expect(page.locator(".eb-contents nav")).to_be_hidden()


def test_back_restores_a_filter_with_its_effect(page, shop):
    page.goto(shop + "events/order-placed/")
    page.get_by_label("Filter fields").first.fill("postal")
    page.get_by_role("link", name="envelope").first.click()
    page.go_back()
    expect(page.get_by_label("Filter fields").first).to_have_value("postal")
    expect(page.locator(".eb-fields").first.locator("tbody tr:visible")).to_have_count(1)


def test_an_empty_parameter_filters_nothing(page, long):
    page.goto(long + "events/?producer=&text=")
    expect(page.locator("tbody tr")).to_have_count(3)


def test_paper_names_only_the_filters_of_the_address(page, long):
    page.goto(long + "events/?utm_source=mail&text=sums&status=active&sort=event")
    expect(page.locator(".eb-count")).to_have_attribute("data-filters", " · text: sums · status: active")


def test_flat_addresses_work_whatever_the_menu_lists(page, publish, repo):
    repo.event("PriceIndex", {"properties": {"id": {"type": "string"}}}, owner="shop")
    config = (PROJECT / "templates/mkdocs.yml").read_text(encoding="utf-8").replace("  - Fields: fields.md\n", "")
    repo.write("mkdocs.yml", f"site_name: Flat\nuse_directory_urls: false\n{config}")
    site = publish(repo)
    page.goto(site + "fields.html")
    page.get_by_role("link", name="id", exact=True).click()
    expect(page).to_have_url(site + "events/price-index.html#v1%3Aid")
    assert saved_csv(page)[0] == "price-index-v1.csv"
    page.get_by_role("link", name="All that is upstream and downstream").click()
    page.get_by_role("link", name="1 event", exact=True).click()
    expect(page).to_have_url(site + "events/index.html")


def test_a_persons_status_column_keeps_its_links(page, long):
    page.goto(long + "events/mine/")
    page.get_by_role("link", name="open", exact=True).click()
    expect(page).to_have_url(long + "events/sums/")


def test_copy_works_where_the_page_is_not_a_secure_context(browser, shop):
    with browser.new_page() as page:
        page.goto(shop.replace("127.0.0.1", "catalog.test") + "events/order-placed/")
        assert page.evaluate("[isSecureContext, 'clipboard' in navigator]") == [False, False]
        page.locator("pre:has(.eb-key) button").first.click()
        page.evaluate("document.body.append(document.createElement('textarea'))")
        page.locator("textarea").press("ControlOrMeta+v")
        assert json.loads(page.locator("textarea").input_value())["eventType"] == "OrderPlaced"
