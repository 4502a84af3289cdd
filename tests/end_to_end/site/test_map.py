"""The map, the graphs and the diagrams of flows, in a real browser."""

import json
import random
import shutil
import subprocess
import sys
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from support import NODE, PROJECT, Repo, need
from tangles import tangle

UNFOLD = """() => {
  for (let button; (button = document.querySelector(".eb-graph [aria-expanded=false]")); ) button.click();
}"""
REACHED = """(group) => [...group.querySelectorAll("[data-distance]")].flatMap((step) =>
  [...step.querySelectorAll(".eb-reached > li:has(> a)")].map((item) => [
    item.querySelector("a").textContent,
    Number(step.dataset.distance),
    [...item.querySelectorAll(".eb-through a")].map((link) => link.title.split(",")[0]).sort(),
  ]))"""
FAULTS = """(figure) => {
  const faults = [];
  const boxes = [...figure.querySelectorAll(".eb-card, .eb-sheet > .eb-label")].map((one) => [one, one.getBoundingClientRect()]);
  const frame = figure.getBoundingClientRect();
  for (const [one, a] of boxes) {
    if (a.left < frame.left || a.right > frame.right) faults.push(`outside: ${one.textContent}`);
    if (a.width / one.offsetWidth < 0.84) faults.push(`too small: ${one.textContent}`);
    for (const [other, b] of boxes) {
      const overlaps = a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      if (one !== other && overlaps) faults.push(`overlap: ${one.textContent}`);
    }
  }
  for (const one of figure.querySelectorAll(".eb-card, .eb-card-title, .eb-node, .eb-label span")) {
    if (one.scrollWidth > one.clientWidth + 1 || one.scrollHeight > one.clientHeight + 1) faults.push(`cut: ${one.textContent}`);
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("scrolls sideways");
  return boxes.length ? faults : ["no cards"];
}"""  # noqa: E501


@pytest.fixture(scope="module", params=[0, 1, 40], ids="{} domains".format)
def tangled(request, publish, tmp_path_factory):
    repo = tangle(Repo(tmp_path_factory.mktemp("tangled")), 200, request.param)
    return repo, publish(repo)


def opened(page, address):
    page.goto(address)
    expect(page.locator(".eb-graph a:visible").first).to_be_visible()
    return page.locator(".eb-graph").first


def links_drawn(page):
    return set(page.locator("[data-link]").evaluate_all("(all) => all.map((one) => one.dataset.link)"))


def reached(page, address, way):
    opened(page, address)
    page.evaluate(UNFOLD)
    return sorted(page.get_by_role("group", name=f"All {way}").evaluate(REACHED))


def impact(repo, *subject):
    found = json.loads(repo.ok("impact", *subject, "--format", "json").out)
    direct = {}
    for one in found["consumers"]:
        direct.setdefault(one["service"], set()).add(f"{one['event']} v{one['version']}")
    further = [
        [one["service"], one["distance"], sorted(f"{event['type']} v{event['version']}" for event in one["through"])]
        for one in found["downstream"]
    ]
    return sorted([[name, 1, sorted(events)] for name, events in direct.items()] + further)


def test_the_home_page_opens_on_the_domains_and_what_flows_between_them(page, shop):
    figure = opened(page, shop)
    expect(figure.locator(".eb-card")).to_have_count(5)
    assert {"domains/sales domains/orders", "domains/orders domains/sales"} < links_drawn(page)
    assert "domains/finance domains/fulfilment" not in links_drawn(page)
    figure.get_by_title("from sales to orders").click()
    expect(page.get_by_role("dialog").get_by_role("link")).to_have_text(["QuoteAccepted"])
    page.keyboard.press("Escape")
    figure.get_by_role("link", name="sales", exact=True).click()
    expect(page).to_have_url(shop + "domains/sales/")
    expect(figure.locator("[data-card='services/quoting']")).to_contain_text("QuoteIssued")
    assert "services/accounts services/quoting" in links_drawn(page)


def test_a_choice_is_made_by_keyboard_and_kept_in_the_address(page, shop):
    figure = opened(page, shop)
    chosen = page.locator(".eb-chosen")
    figure.get_by_role("link", name="billing").press("Enter")
    expect(page).to_have_url(shop + "?service=billing")
    expect(chosen).to_be_focused()
    figure.get_by_label("Trace a service or event").fill("quoteacc")
    page.keyboard.press("Enter")
    expect(page).to_have_url(shop + "?event=QuoteAccepted&version=1")
    page.reload()
    expect(chosen).to_have_text("QuoteAccepted v1")
    page.go_back()
    expect(chosen).to_have_text("billing")
    page.go_back()
    expect(figure.locator(".eb-card:visible")).to_have_count(5)
    expect(opened(page, shop + "?service=gone")).to_contain_text("not in the catalog")


def test_an_event_typed_without_a_version_is_traced_in_all_of_them(page, publish, repo):
    repo.event("Late", title="An order is late", owner="shop")
    for version in (1, 2):
        repo.event(f"placed-v{version}", eventType="Placed", eventVersion=version, title="An order", owner="shop")
    site = publish(repo)
    figure = opened(page, site + "?service=")
    expect(figure).not_to_contain_text("not in the catalog")
    choices = {"Placed": "Placed", "an order v2": "Placed&version=2", "An order": "Placed"}
    for typed, query in (choices | {"placed v1": "Placed&version=1", "late": "Late&version=1"}).items():
        figure.get_by_label("Trace a service or event").fill(typed)
        page.keyboard.press("Enter")
        expect(page).to_have_url(f"{site}?event={query}")


def test_downstream_is_what_impact_says(page, tangled):
    repo, site = tangled
    catalog, rng = json.loads(repo.read("site/catalog.json")), random.Random(1)
    events = rng.sample([event for event in catalog["events"] if event["consumers"]], 3)
    own_consumer = next(one["owner"] for one in catalog["events"] if one["owner"] in one["consumers"])
    subjects = [({"service": name}, ["--service", name]) for name in (own_consumer, "orders-api")]
    subjects += [({"event": events[0]["type"]}, [events[0]["type"]])]
    for event in events[1:]:
        subjects += [({"event": event["type"], "version": event["version"]}, [f"{event['type']}@{event['version']}"])]
    deepest = 0
    for query, arguments in subjects:
        shown = reached(page, f"{site}?{urlencode(query)}", "downstream")
        assert shown == impact(repo, *arguments), arguments
        deepest = max([deepest, *(distance for _, distance, _ in shown)])
    assert deepest > 3


def test_upstream_is_followed_to_any_depth(page, shop):
    assert reached(page, shop + "?service=billing", "upstream") == [
        ["accounts", 1, ["CustomerRegistered v1"]],
        ["ordering", 1, ["OrderPlaced v2"]],
        ["quoting", 2, ["QuoteAccepted v1"]],
        ["warehouse", 1, ["ShipmentDispatched v1"]],
    ]


def test_a_map_of_200_services_is_legible_as_it_opens(page, tangled):
    repo, site = tangled
    for path in ["", *(["domains/orders/"] if "site/domains/orders.md" in repo.snapshot() else [])]:
        for width in (1366, 1024, 768, 375):
            page.set_viewport_size({"width": width, "height": 900})
            figure = opened(page, site + path)
            assert figure.evaluate(FAULTS) == [], (path, width)
            if width > 1000:  # the script must know every card and link that the build has laid out
                drawings = json.loads(page.locator("[data-drawings]").get_attribute("data-drawings"))
                assert links_drawn(page) in [set(drawing["links"]) for drawing in drawings]


def test_the_example_is_legible_as_it_opens(page, shop):
    for path in ("", "domains/orders/", "domains/fulfilment/", "flows/quote-to-cash/", "flows/order-fulfilment/"):
        for width in (1366, 768, 375):
            page.set_viewport_size({"width": width, "height": 900})
            assert opened(page, shop + path).evaluate(FAULTS) == [], (path, width)


def test_a_card_lists_the_links_that_are_not_drawn(page, tangled):
    figure = opened(page, tangled[1])
    expect(figure).to_contain_text("links are drawn")
    about = figure.locator(".eb-card-about").first
    count = int(about.text_content().split("·")[1].split()[0])
    about.press("Enter")
    expect(page.get_by_role("dialog").locator("p:text-matches('^(Sends|Receives)')")).to_have_count(count)


def test_graph_nodes_are_links_that_work_by_keyboard(page, shop):
    opened(page, shop + "topics/orders-order-events-v1/").get_by_role("link", name="OrderPlaced v1").press("Enter")
    expect(page).to_have_url(shop + "events/order-placed/#v1")
    page.locator(".eb-graph").last.get_by_role("link", name="ordering").press("Enter")
    expect(page).to_have_url(shop + "services/ordering/")
    for name, words in (("Consumes", "QuoteAccepted"), ("Publishes", "OrderPlaced v2"), ("Downstream", "warehouse")):
        expect(page.get_by_role("list", name=name)).to_contain_text(words)
    expect(page.locator(".eb-graph path").first).to_be_attached()
    page.get_by_role("link", name="All that is upstream and downstream").press("Enter")
    expect(page.locator(".eb-chosen")).to_have_text("ordering")


def test_on_a_phone_a_topic_still_shows_who_gets_which_event(page, shop):
    page.set_viewport_size({"width": 375, "height": 800})
    strands = opened(page, shop + "topics/orders-order-events-v1/").locator(".eb-strand")
    links = strands.filter(has_text="OrderPlaced v1").get_by_role("link")
    expect(links).to_have_text(["ordering", "OrderPlaced v1", "analytics"])


def test_a_graph_too_large_for_mermaid_folds_and_is_whole(page, publish, repo):
    for number in range(460):
        repo.event(f"E{number}", eventType="E", eventVersion=number + 1, owner="one", topic="all")
    opened(page, publish(repo) + "topics/all/")
    expect(page.locator(".eb-node-event")).to_have_count(8)
    page.get_by_role("button", name="Show 452 more").click()
    expect(page.locator(".eb-node-event")).to_have_count(460)


def test_a_flow_runs_downward_with_its_branches_and_loops(page, shop):
    figure = opened(page, shop + "flows/quote-to-cash/")
    tops = {number: figure.locator(f"[data-card='{number}']").bounding_box()["y"] for number in range(1, 13)}
    assert {"3 4", "3 5", "4 1"} < links_drawn(page)
    assert [link for link in links_drawn(page) if tops[int(link.split()[0])] >= tops[int(link.split()[1])]] == ["4 1"]
    assert set(figure.locator(".eb-label").all_text_contents()) == {"accepted in time", "no answer", "still wanted"}
    for name, path in (("OrderPlaced v2", "events/order-placed/#v2"), ("Order fulfilment", "flows/order-fulfilment/")):
        expect(figure.get_by_role("link", name=name)).to_have_attribute("href", shop + path)
    page.set_viewport_size({"width": 375, "height": 800})
    expect(figure.locator("[data-card='4']")).to_contain_text("1, Customer: still wanted")


def test_odd_flows_are_drawn_whole_and_their_text_stays_text(page, publish, repo):
    text = '<img src=x onerror=alert(1)>"&'
    repo.event("E", owner="one")
    odd = [
        {"id": "a", "actor": text, "title": text, "next": [{"step": "a", "when": text}, "b", "c", "nowhere"]},
        {"id": "b", "event": "Gone", "next": [{"step": "c", "when": "late"}, {"step": "c", "when": "lost"}]},
        {"id": "c", "title": "Joined"},
        {"id": "d", "title": "Alone"},
    ]
    repo.write("contracts/flows/odd.yaml", {"steps": odd})
    long = [{"id": f"s{number}", "title": "Step", "next": f"s{(number + 1) % 200}"} for number in range(200)]
    repo.write("contracts/flows/long.yaml", {"steps": long})
    site = publish(repo)
    figure = opened(page, site + "flows/odd/")
    assert links_drawn(page) == {"1 1", "1 2", "1 3", "2 3"}
    for words in (text, "late, or lost", "event, not in the catalog", "Alone"):
        expect(figure).to_contain_text(words)
    assert page.locator("img").count() == 0
    expect(opened(page, site + "flows/long/").locator("[data-link]")).to_have_count(200)


def test_graphs_call_events_by_their_titles(page, publish, repo):
    repo.event("paid", owner="till", title="Bill paid", deprecated=True)
    for name in ("first", "second"):
        repo.event(name, owner="till", title="Alike")
    repo.write("contracts/services/books.yaml", {"consumes": ["paid", "first", "second"]})
    repo.write("contracts/flows/f.yaml", {"steps": [{"id": "a", "event": "paid"}]})
    site = publish(repo)
    for path in ("", "services/books/"):
        figure = opened(page, site + path)
        for words in ("Bill paid", "first", "second"):
            expect(figure).to_contain_text(words)
    expect(opened(page, site + "?event=paid").locator(".eb-chosen")).to_have_text("Bill paid v1")
    expect(opened(page, site + "flows/f/")).to_contain_text("event, deprecatedBill paid")


@pytest.mark.parametrize("builder", [("mkdocs", "build", "--strict"), ("zensical", "build")], ids=lambda one: one[0])
def test_with_no_plugin_every_link_is_still_drawn(page, publish, shop, repo, builder):
    def build(repo, out):
        subprocess.run([sys.executable, "-m", *builder], cwd=repo.root, capture_output=True, check=True)
        shutil.copytree(repo.root / "build/site", out)

    plain = publish(repo.copy(PROJECT, "contracts", "site", "mkdocs.yml"), build)
    for path in ("", "domains/sales/", "flows/quote-to-cash/"):
        opened(page, shop + path)
        laid_out = links_drawn(page)
        assert opened(page, plain + path).evaluate(FAULTS) == []
        assert links_drawn(page) == laid_out
    for_billing = [reached(page, site + "?service=billing", "downstream") for site in (shop, plain)]
    assert for_billing[0] == for_billing[1]


@pytest.mark.parametrize(("width", "scheme"), [(1366, "light"), (1366, "dark"), (375, "light"), (375, "dark")])
def test_axe_finds_no_fault(page, shop, width, scheme):
    axe = NODE / "node_modules/axe-core/axe.min.js"
    need(axe.is_file(), "`npm install` in tests/node")
    page.set_viewport_size({"width": width, "height": 900})
    page.emulate_media(color_scheme=scheme)

    def faults():
        page.add_script_tag(path=axe)
        found = page.evaluate("axe.run('.eb-graph')")["violations"]
        return [(one["id"], node["html"], node["failureSummary"]) for one in found for node in one["nodes"]]

    paths = ["?service=billing", "?event=OrderPlaced", "domains/orders/", "flows/quote-to-cash/", "services/ordering/"]
    for path in (*paths, "events/order-placed/", ""):
        figure = opened(page, shop + path)
        assert faults() == [], path
    figure.locator(".eb-card-about").first.press("Enter")
    assert faults() == []
