import json
import shutil
import subprocess
import sys
from urllib.request import urlopen

import jsonschema
import pytest
from playwright.sync_api import expect

from support import PROJECT, corpus

OVERVIEWS = ["", "events/", "fields/", "services/", "topics/", "domains/", "teams/", "producers/", "envelope/"]
OVERVIEWS += ["personal-data/", "lifecycle/", "replay/"]
DETAILS = ["events/order-placed/", "services/billing/", "topics/orders-order-events-v1/", "domains/orders/"]
DETAILS += ["teams/finance/", "versioning-policy/"]


def first_column(page):
    return page.locator(".eb-table tbody tr:visible td:first-child > div > :first-child")


def assert_fits(page, address):
    for width in (1366, 1024, 375):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(address)
        page.wait_for_load_state("networkidle")
        boxes = "[document.documentElement, ...document.querySelectorAll('.eb-scroll, .eb-node')]"
        assert page.evaluate(f"Math.max(...{boxes}.map((box) => box.scrollWidth - box.clientWidth))") <= 1, (
            address,
            width,
        )


def test_no_page_scrolls_sideways(page, shop):
    for path in OVERVIEWS + DETAILS:
        assert_fits(page, shop + path)


def test_a_real_catalog_with_long_names_fits_too(page, publish, repo):
    site = publish(repo.copy(corpus("catalogs/cdevents"), "contracts"))
    for path in ("events/", "fields/", "events/dev-cdevents-testcaserun-finished/", "services/delivery-metrics/"):
        assert_fits(page, site + path)


def test_the_home_page_counts_in_the_browser(page, shop):
    catalog = json.load(urlopen(shop + "catalog.json"))
    page.goto(shop)
    expect(page.locator(".eb-totals a").first).to_have_text(f"{len({one['type'] for one in catalog['events']})} events")
    expect(page.locator(".eb-totals a").nth(1)).to_have_text(f"{len(catalog['services'])} services")
    expect(page.locator(".eb-totals a").last).to_have_text(f"{len(catalog['flows'])} flows")
    expect(page.locator("article")).to_contain_text("OrderPlaced v1 is deprecated in favour of OrderPlaced v2")


def test_filters_and_sorting_live_in_the_address(page, shop):
    page.goto(shop + "events/")
    page.get_by_label("Filter event versions").press_sequentially("placed")
    expect(first_column(page)).to_have_text(["OrderPlaced v1", "OrderPlaced v2"])
    page.get_by_role("button", name="Event", exact=True).dblclick()
    page.reload()
    expect(first_column(page)).to_have_text(["OrderPlaced v2", "OrderPlaced v1"])
    page.get_by_label("Filter by consumer").select_option("analytics")
    expect(first_column(page)).to_have_text(["OrderPlaced v1"])
    assert page.url.endswith("?text=placed&sort=-event&consumer=analytics")
    page.goto(
        shop + "events/?domain=orders&producer=ordering&topic=orders.order.events.v1&classification=pii&status=active"
    )
    expect(first_column(page)).to_have_text(["OrderPlaced v2"])
    page.get_by_role("button", name="Clear", exact=True).last.press("Enter")
    assert first_column(page).count() > 10


def test_the_explorer_loads_on_demand_and_leads_to_the_field(page, shop):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(shop + "events/", wait_until="networkidle")
    assert shop + "catalog.json" not in asked
    page.goto(shop + "fields/?text=customerId+OrderPlaced+v1")
    page.get_by_role("link", name="payload.customerId").click()
    expect(page.locator("tr:target")).to_have_id("v1:payload.customerId")
    expect(page.locator("tr:target")).to_be_in_viewport()


def test_the_explorer_shows_a_name_with_two_types(page, publish, repo):
    repo.event("A", {"properties": {"id": {"type": "string"}, "ok": {"type": "string"}}})
    repo.event("B", {"properties": {"id": {"type": "integer"}, "ok": {"type": ["string", "null"]}}})
    page.goto(publish(repo) + "fields/")
    page.get_by_label("Filter by names").select_option(index=1)
    expect(first_column(page)).to_have_text(["id", "id"])


def test_an_event_page_filters_copies_and_downloads(page, shop):
    page.goto(shop + "events/order-placed/")
    page.get_by_label("Filter fields").first.fill("postal")
    row = page.locator(".eb-fields").first.locator("tbody tr:visible")
    expect(row).to_have_id("v2:payload.deliveries[].shipTo.postalCode")
    expect(row.locator("[data-label='Read by']")).to_have_text("warehouse")
    expect(page.locator("#changes-from-version-1 + ul")).to_contain_text("payload.deliveries")
    page.locator("pre:has(.eb-key) button").first.click()
    sample = json.loads(page.evaluate("navigator.clipboard.readText()"))
    with page.expect_download() as download:
        page.get_by_role("link", name="Self-contained schema").first.click()
    jsonschema.validate(sample, json.loads(download.value.path().read_bytes()))
    with page.expect_download() as download:
        page.get_by_role("link", name="AsyncAPI document").first.click()
    assert b'asyncapi: "3.0.0"' in download.value.path().read_bytes()


def test_a_long_table_pages(page, publish, repo):
    for number in range(210):
        repo.event(f"E{number}", owner="one", topic="all")
    site = publish(repo)
    page.goto(site + "events/")
    expect(first_column(page)).to_have_count(50)
    page.get_by_role("button", name="Show more").click()
    expect(first_column(page)).to_have_count(210)


def test_the_registers_answer_an_auditor_and_an_operator(page, shop):
    page.goto(shop + "personal-data/?text=siteContact.email+OrderPlaced")
    cells = [
        "OrderPlaced v2",
        "siteContact.email",
        "pii",
        "unloaded",
        "orders.order.events.v1",
        "365 days",
        "warehouse",
    ]
    expect(page.locator("tbody td")).to_contain_text(cells)
    page.goto(shop + "lifecycle/")
    expect(page.locator("tbody tr")).to_contain_text(["analytics"])
    page.goto(shop + "replay/?text=OrderConfirmed")
    expect(page.locator("tbody tr")).to_contain_text(["notifications: "])


def test_pages_are_complete_without_the_script(browser, shop):
    context = browser.new_context(java_script_enabled=False)
    page = context.new_page()
    page.goto(shop + "events/order-placed/")
    for words in ("payload.deliveries[].shipTo.city", "billing.order-prices", "365 days", "ORD-018342"):
        expect(page.locator("article")).to_contain_text(words)
    context.close()


HOSTILE = (
    "</title><img src=x onerror=alert(1)>\"'`|]( {{7*7}} {: onclick=alert(2)} <script>alert(3)</script>--><!--&lt;"
)


def test_hostile_text_stays_text_everywhere(page, publish, repo):
    text = HOSTILE
    prose = f"{text}\n\n[x](javascript:alert(4)) ![y](https://example.com/y.png)\n\n- a\n  ```\n  {text}\n  ```\n"
    own = {"description": prose, f"x-{text}": text}
    envelope = {"schema": {"description": prose, "properties": {"payload": {}, text: {"description": text}}}}
    envelope["headers"] = {text: f"[{json.dumps(text)}]"}
    server = {"host": text, "protocol": text, "description": prose}
    settings = {"title": text, "envelope": envelope, "servers": {text: server}, "classifications": ["pii" + text]}
    repo.write("contracts/catalog.yaml", settings | own | {"sourceUrl": 'https://example.com/")"onclick="alert(5)'})
    field = {"title": text, "description": prose, "enum": [text], "default": text, "format": text, "pattern": "<b>|`"}
    variants = {
        "oneOf": [{"title": text, "required": [text], "properties": {text: {"const": text}}}, {"type": "string"}]
    }
    path = f"payload[{json.dumps(text)}]"
    for version in (1, 2):
        entry = dict.fromkeys(("eventType", "owner", "topic", "domain", "tags", "schemaRef", "contentType"), text)
        entry |= dict.fromkeys(("producerRules", "consumerRules", "replayRules", "replies"), prose)
        entry |= {"eventVersion": version, "key": path, "piiClassification": "pii" + text}
        entry |= {"deprecated": {"note": prose, "replacedBy": text + "!"}, "fields": {path: {"justification": prose}}}
        repo.event(f"<b>v{version}", {"properties": {text: field, f"{text}{version}": variants}}, **entry, **own)
        repo.write(f"contracts/events/samples/<b>v{version}.<i>.valid.json", {"payload": f"```\n{text}"})
    subscription = {"event": text, "version": 1, "group": text, "replayGuard": prose, "fields": [path], **own}
    repo.write(
        "contracts/services/s.yaml", {"name": text, "team": text, "repository": text, "consumes": [subscription], **own}
    )
    repo.write("contracts/teams/t.yaml", {"name": text, "contact": "javascript:alert(6)", **own})
    repo.write(
        "contracts/topics/t.yaml", {"name": text, "protocol": text, "parameters": {text: {"enum": [text]}}, **own}
    )
    repo.write("contracts/domains/d.yaml", {"name": text, "team": text, **own})
    site = publish(repo)
    details = [
        path.removeprefix("site/")[:-3] + "/" for path in repo.snapshot() if "img-src" in path and path.endswith(".md")
    ]
    assert len(details) == 5
    for address in OVERVIEWS + details:
        page.goto(site + address, wait_until="networkidle")
        assert "<img src=x onerror=alert(1)>" in page.locator("article").text_content(), address
        assert page.locator("img, [onclick], [onerror], a[href^=javascript], article :is(script, b, i)").count() == 0
    assert page.title().count(HOSTILE) == 2
    page.get_by_role("button", name="Search").click()
    page.keyboard.type("alert")
    expect(page.locator(".eb-result").filter(has=page.get_by_text("page", exact=True)).first).to_be_visible()
    assert page.locator("img, [onerror]").count() == 0


@pytest.mark.parametrize("builder", [("mkdocs", "build", "--strict"), ("zensical", "build")], ids=lambda one: one[0])
def test_mkdocs_and_zensical_both_build_it(page, publish, repo, builder):
    def build(repo, out):
        done = subprocess.run([sys.executable, "-m", *builder], cwd=repo.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        shutil.copytree(repo.root / "build/site", out)

    site = publish(repo.copy(PROJECT, "contracts", "site", "mkdocs.yml"), build)
    page.goto(site + "events/?text=placed")
    page.get_by_role("link", name="OrderPlaced v2").click()
    expect(page.locator(".eb-graph").first).to_contain_text("warehouse")
    expect(page.locator(".eb-fields")).to_have_count(2)
