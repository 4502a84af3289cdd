"""`eventbook site`."""

import pytest


@pytest.fixture
def small(repo):
    repo.event("Placed", semantic="First words.")
    return repo


def test_site_never_publishes_stale_pages(small):
    small.ok("site")
    small.event("Placed", semantic="Second words.")
    small.ok("site")
    assert "Second words." in small.read("build/site/events/placed/index.html")
    small.write("contracts/events/Placed.event.yaml", "[")
    assert small.run("site", "--out", "other").status == 1
    assert not (small.root / "other").exists()


@pytest.mark.parametrize("out", ["notes", "contracts", "site", ".", "site/inside"])
def test_site_never_empties_a_folder_of_someone_elses(small, out):
    small.write("notes/mine.txt", "mine")
    small.ok("site")
    before = small.snapshot(".")
    assert small.run("site", "--out", out).status == 2
    assert small.snapshot(".") == before


@pytest.mark.parametrize("config", ["site_name: Other docs\n", "site_name: [\n", ""])
def test_a_config_that_would_wipe_the_catalog_is_refused(small, config):
    small.write("docs/index.md", "# Docs")
    small.write("mkdocs.yml", config)
    assert small.run("site").status == 2
    assert "First words." in small.read("site/events/placed.md")


def test_a_persons_page_and_hooks_are_treated_as_plain_mkdocs_treats_them(small):
    small.ok("site")
    small.write("site/notes.md", "# Notes\n\n| Term |\n| --- |\n| a -- b |\n")
    hook = "def on_post_page(output, page, config):\n    return f'{output}tables: {page.content.count(\"<table>\")}'\n"
    small.write("hook.py", hook)
    small.write("mkdocs.yml", small.read("mkdocs.yml") + "  - smarty\nhooks: [hook.py]\n")
    small.ok("site")
    assert "<td>a &ndash; b</td>" in small.read("build/site/notes/index.html")
    assert "u2013 b" in small.read("build/site/search/prose.js")
    assert small.read("build/site/events/placed/index.html").endswith("tables: 1")


def test_pages_link_to_their_sources(small):
    small.write("contracts/catalog.yaml", {"sourceUrl": "https://git.example.com/events/blob/main/"})
    small.ok("generate")
    assert "(https://git.example.com/events/blob/main/contracts/events/Placed.event.yaml)" in small.read(
        "site/events/placed.md"
    )
