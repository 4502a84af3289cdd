"""What the preview shows before the whole site is built is what that build then has."""

import random

import pytest

from edits import CONTRACTS, Edits
from eventbook.loading import load
from eventbook.loading.entries import build_event
from eventbook.output.preview.draft import NotYet
from eventbook.output.preview.drafts import Drafts
from eventbook.output.preview.watcher import Watcher, listing
from eventbook.render.mkdocs_config import mkdocs_config

MONEY = "contracts/events/money.json"
ORIGIN = "http://127.0.0.1:8000"
CONFIG = mkdocs_config("Shop") + f"site_url: {ORIGIN}/shop/\n"
OWN_THEME = CONFIG.replace("  font:", "  custom_dir: theme\n  font:")
OWN_MENU = "nav:\n  - Guides: [guide.md, more/index.md, events/paid.md]\n"
FORMS = CONTRACTS | {
    "mkdocs.yml": [
        OWN_THEME.replace("nav:\n", OWN_MENU).replace("features: [", "features: [navigation.footer, "),
        CONFIG + "use_directory_urls: false\nexclude_docs: /teams/\n",
        CONFIG.replace("toc_depth: 3", "permalink: true"),
        CONFIG[: CONFIG.index("nav:")] + CONFIG[CONFIG.index("theme:") :],
    ],
    "theme/main.html": [
        f'{{% extends "base.html" %}}{{% block announce %}}{word}{{% endblock %}}' for word in ("Old", "New")
    ],
    "site/guide.md": ["# A *guide*\n\n[Paid](events/paid.md#v1)\n", "---\nstatus: new\n---\n# Another\n", None],
    "site/more/index.md": ["No heading. ![A picture](logo.svg)\n", None],
    "site/more/logo.svg": ["<svg/>", "<svg></svg>", None],
    "site/README.md": [None, "# For GitHub\n"],
    "templates/heading.md.j2": [None, "# The {{ name }}\n\n!!! note\n    Ours.\n", "{{ nothing }}"],
    "templates/explorer.md.j2": [None, "---\nicon: material/tag\n---\n# All fields\n"],
    "templates/eventbook.css": [None, "body { color: red }\n"],
}
LEFT_TO_THE_BUILD = ("search/prose.js", "sitemap.xml", "asyncapi.yaml", "schemas/", ".eventbook-build")


def built(repo):
    if repo.run("site").status == 0:
        return {path.removeprefix("build/site/"): content for path, content in repo.snapshot("build/site").items()}
    return None


def drafted(draft, paths):
    return {path: draft.read(path) for path in paths if not path.startswith(LEFT_TO_THE_BUILD)}


@pytest.mark.parametrize("seed", range(2))
def test_after_any_edits_each_file_is_that_of_a_fresh_build(repo, seed):
    edits, drafts, paths, compared = Edits(repo, FORMS, random.Random(seed)), Drafts(repo.root, ORIGIN), set(), 0
    with Watcher(repo.root, lambda: None) as watcher:
        for step in range(22):
            changed = watcher.changes_after_generating(listing(repo.root, ["site"]))
            try:
                draft = drafts.next(changed, watcher.own_files, ["events/paid/index.html", "events/placed.html"][seed])
            except Exception:
                draft = None
            watcher.watch_too(drafts.other_inputs)
            if whole := built(repo):
                paths |= whole.keys()  # so that a page that is gone is asked for too
                for path, content in drafted(draft, paths).items():
                    assert content == whole.get(path), (step, path, changed)
                compared += 1
                edits.make(3)
            else:
                edits.undo()
    assert compared > 10


@pytest.mark.parametrize("then", ["events/paid/index.html", "search/names.js", "catalog.json"])
def test_after_a_shared_change_the_open_page_waits_for_no_other_event(repo, monkeypatch, then):
    for name in ("Placed", "Paid"):
        repo.event(name, {"properties": {"total": {"$ref": "money.json"}}})
    repo.write(MONEY, {"properties": {"amount": {}}})
    drafts, read = Drafts(repo.root, ORIGIN), []
    drafts.next((), ())
    monkeypatch.setattr(
        load, "build_event", lambda form, *rest: read.append(form["eventType"]) or build_event(form, *rest)
    )
    repo.write(MONEY, {"properties": {"cents": {}}})
    draft = drafts.next([MONEY], (), "events/placed/index.html")
    assert b"cents" in draft.read("events/placed/index.html")
    assert draft.read("assets/eventbook.network.js")
    assert read == ["Placed"]
    content = draft.read(then)
    assert (b"cents" in content, b"amount" in content, read) == (True, False, ["Placed", "Paid"])


def test_a_draft_needs_no_generated_file_and_writes_none(repo):
    repo.event("Placed", semantic="First words.")
    assert b"First words." in Drafts(repo.root, ORIGIN).next((), ()).read("events/placed/index.html")
    assert repo.snapshot() == {}


def test_with_a_hook_there_is_no_draft(repo):
    repo.event("Placed")
    repo.write("hook.py", "")
    repo.write("mkdocs.yml", CONFIG + "hooks: [hook.py]\n")
    assert Drafts(repo.root, ORIGIN).next((), ()) is None


def test_an_override_that_lists_the_pages_waits_for_the_build(repo):
    repo.event("Placed")
    repo.write("mkdocs.yml", OWN_THEME)
    repo.write("theme/main.html", "{% for file in pages %}{{ file.page.title }}{% endfor %}")
    with pytest.raises(NotYet):
        Drafts(repo.root, ORIGIN).next((), ()).read("index.html")
