"""`eventbook site` takes short cuts, and still gives the pages that plain MkDocs gives."""

import random
import re
import subprocess
import sys
from html.parser import HTMLParser

import markdown
import pytest

from support import PROJECT, corpus

BLOCKS = (
    *(
        'Some **bold**, *slanted* and `a|b` "text".',
        "See [[service|billing]] & <b>this</b>.",
        "http://a.example/?b=1&c",
    ),
    *("- one\n- two", "1. one\n2. two", "3. three", "- one\n  - two\n\n  more", "> quoted", "***both***", "---"),
    *("# Fields", "# Fields", "## C# & `<T>` Größe", "## 注文", "```json\n<h2>{}</h2>\n```", "| a |\n| - |", "[TOC]"),
    *("!!! note\n    text", '<a href="x.md">x</a>', "[mail](mailto:a@b.example)", "| a | b |\n| - | - |\n| c | d |"),
)
CHANGES = {
    "an extension": {"mkdocs.yml": "  - smarty\n"},
    "flat addresses": {"mkdocs.yml": "use_directory_urls: false\n"},
    "a theme's override": {
        "mkdocs.yml": ("  font: false", "  custom_dir: theme\n  font: false"),
        "theme/partials/tabs-item.html": "{% macro render(item) %}{{ page.title }}{% endmacro %}",
    },
    "links on headings": {"mkdocs.yml": ("toc_depth: 3", "permalink: true")},
    "events in the menu": {
        "mkdocs.yml": ("nav:\n", "nav:\n  - Orders: [events/order-placed.md, events/quote-issued/notes.md]\n"),
        "site/events/quote-issued/notes.md": "# Notes\n\n[Its fields](../quote-issued.md#fields-v1)\n",
    },
    "a template": {"templates/heading.md.j2": "# {{ name }}\n\n!!! note\n    Ours.\n"},
    "a hook": {
        "mkdocs.yml": "hooks: [hook.py]\n",
        "hook.py": "def on_page_markdown(text, page, **_):\n"
        "    return text + '\\n!!! note\\n    Ours.' * ('order' in page.url)\n"
        "def on_page_content(html, page, **_):\n"
        "    return f'{html}{len(page.markdown)} {html.count(\"<td>\")} {page.toc} {page.title}'\n",
    },
}


class Reading(HTMLParser):
    """Gives what a browser makes of a page, however its entities and its spaces are written."""

    def __init__(self, content):
        super().__init__()
        self.parts = []
        # Only eventbook's own build has its search box and the graphs' coordinates.
        search = r"<header .*?</header>|<(link|script) [^>]*search/box[^>]*>(</script>)?"
        self.feed(re.sub(search + r'| data-drawings="[^"]*"', "", content.decode(), flags=re.DOTALL))

    def handle_starttag(self, tag, attributes):
        self.parts.append((tag, {name: value or "" for name, value in attributes}))

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag):
        self.parts.append(f"</{tag}>")

    def handle_data(self, data):
        self.parts += data.split()


def assert_same_as_mkdocs(repo):
    repo.ok("site")
    ours = repo.snapshot("build")
    command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
    subprocess.run(command, cwd=repo.root, check=True, capture_output=True)
    plain = repo.snapshot("build")
    assert plain.keys() - ours.keys() == {"build/site/search/search_index.json"}
    for path in plain.keys() & ours.keys():
        if path.endswith(".html"):
            assert Reading(ours[path]).parts == Reading(plain[path]).parts, path
        elif path != "build/site/llms.txt":  # only eventbook converts its links
            assert ours[path] == plain[path], path


@pytest.fixture
def whole(repo):
    return repo.copy(PROJECT, "contracts", "site", "mkdocs.yml")


def test_the_example_with_any_prose(whole):
    rng = random.Random(1)
    for number in range(60):
        first, second = ("\n\n".join(rng.sample(BLOCKS, rng.randint(1, 3))) for _ in range(2))
        schema = {"properties": {"a": {"description": second}}}
        whole.event(f"Told{number}", schema, semantic=first, title=rng.choice([None, 'A "<b>" & *c*']))
    assert_same_as_mkdocs(whole)


@pytest.mark.parametrize("change", CHANGES)
def test_a_site_of_ones_own(whole, change):
    for path, text in CHANGES[change].items():
        if isinstance(text, tuple):
            whole.edit(path, *text)
        else:
            whole.write(path, (whole.read(path) if path == "mkdocs.yml" else "") + text)
    assert_same_as_mkdocs(whole)


def test_a_public_catalog(repo):
    assert_same_as_mkdocs(repo.copy(corpus("catalogs/wikimedia"), "contracts"))


def test_python_markdown_reads_only_a_persons_pages(whole, monkeypatch):
    read, convert = [], markdown.Markdown.convert
    monkeypatch.setattr(markdown.Markdown, "convert", lambda self, text: convert(self, read.append(text) or text))
    whole.ok("site")
    assert [text[:19] for text in read if "\n" in text] == ["# Versioning policy"]


def test_faulty_links_are_reported_as_mkdocs_reports_them(whole):
    whole.write(
        "site/notes.md", "[a](events/order-placed.md#v2) [b](events/order-placed.md#fields-v2) [c](fields.md#no)"
    )
    whole.write("mkdocs.yml", whole.read("mkdocs.yml") + "validation: {anchors: warn}\n")
    warnings = whole.ok("site").err.splitlines()
    assert len(warnings) == 1
    assert "does not contain an anchor '#no'" in warnings[0]
