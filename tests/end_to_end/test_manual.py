"""The manual says what the product does."""

import os
import re
import subprocess
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml
from markdown_it import MarkdownIt

from eventbook.cli.main import COMMANDS
from eventbook.loading.forms import format_schema
from support import GIT_ENV, PROJECT, Repo

PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted((PROJECT / "docs").glob("*.md"))]
LINKS = ("link_open", "image")


def page(name):
    return (PROJECT / "docs" / name).read_text(encoding="utf-8")


def test_the_tutorial_runs(tmp_path):
    env = os.environ | GIT_ENV | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    blocks = re.findall(r"```(sh|console)\n(.*?)```", page("tutorial.md"), re.DOTALL)
    assert len(blocks) > 8
    for number, (kind, block) in enumerate(blocks):
        command, *shown = block.removeprefix("$ ").splitlines() if kind == "console" else [block]
        folder = tmp_path / "shop-events" if number else tmp_path
        done = subprocess.run(["bash", "-ec", command], cwd=folder, env=env, capture_output=True, text=True)
        refused = any("error" in line for line in shown)
        assert done.returncode == refused, block + done.stdout + done.stderr
        assert [line for line in shown if line not in done.stdout] == [], done.stdout
    left = Repo(folder)
    assert left.git("status", "--porcelain") == ""
    assert sorted(left.snapshot("contracts")) == [
        "contracts/catalog.yaml",
        "contracts/events/common/envelope-v1.schema.json",
        *(f"contracts/events/shop/order-placed-v{n}.{end}" for n in (1, 2) for end in ("event.yaml", "schema.json")),
        *(
            f"contracts/events/shop/samples/order-placed-v{n}.{end}.json"
            for n in (1, 2)
            for end in ("no-order-id.invalid", "valid")
        ),
        "contracts/services/billing.yaml",
    ]
    assert [path for path, content in left.snapshot("site").items() if b"ArticlePublished" in content] == []
    assert retentions_stated_twice(folder) == []


def test_the_tutorial_needs_no_tool_that_differs_between_gnu_and_macos():
    scripts = "".join(re.findall(r"```sh\n(.*?)```", page("tutorial.md"), re.DOTALL))
    commands = re.sub(r"<<'END'.*?\nEND|\\\n", "", scripts, flags=re.DOTALL)
    assert set(re.findall(r"(?:^|&& )(\S+)", commands, re.MULTILINE)) == {
        "mkdir",
        "cd",
        "rm",
        "cat",
        "git",
        "eventbook",
    }


def retentions_stated_twice(root):
    def stating(pattern):
        forms = {file: yaml.safe_load(file.read_bytes()) for file in (root / "contracts").rglob(pattern)}
        return {form.get("topic", file.stem) for file, form in forms.items() if "retention" in form}

    in_entries, in_topics = stating("*.event.yaml"), stating("topics/*.yaml")
    assert in_entries or in_topics
    return sorted(in_entries & in_topics)


def test_the_example_and_the_starter_state_a_retention_once(repo):
    repo.ok("init")
    assert retentions_stated_twice(PROJECT) == retentions_stated_twice(repo.root) == []


def tokens(file):
    return MarkdownIt().enable("table").parse(file.read_text(encoding="utf-8"))


def anchors(file):
    """GitHub keeps a heading's letters, digits and hyphens, and numbers those that repeat."""
    seen = Counter()
    for opening, heading in pairwise(tokens(file)):
        if opening.type == "heading_open":
            slug = re.sub(r"[^\w -]", "", "".join(part.content for part in heading.children)).lower().replace(" ", "-")
            yield f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1


def links(file):
    parts = (part for token in tokens(file) for part in token.children or ())
    targets = (urlsplit(part.attrs.get("href") or part.attrs["src"]) for part in parts if part.type in LINKS)
    return [(file.parent / one.path if one.path else file, one.fragment) for one in targets if not one.scheme]


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_links_lead_somewhere(file):
    assert [target for target, _ in links(file) if not target.exists()] == []
    assert [f"{to.name}#{anchor}" for to, anchor in links(file) if anchor and anchor not in anchors(to)] == []


def test_the_readme_lists_every_page():
    table = (PROJECT / "README.md").read_text(encoding="utf-8").partition("## Manual")[2]
    assert [file.name for file in (PROJECT / "docs").glob("*.md") if f"](docs/{file.name})" not in table] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_examples_and_its_options_are_documented(repo, command):
    text = repo.ok(command, "--help").out
    assert f"eventbook {command}" in text.partition("examples:")[2]
    options = set(re.findall(r"^  (--[a-z-]+)", text, re.MULTILINE))
    assert [option for option in options if option not in page("commands.md")] == []


def keys_of(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
        for inner in (*schema.get("properties", {}).values(), schema.get("items"), schema.get("additionalProperties")):
            yield from keys_of(inner)


@pytest.mark.parametrize("kind", ["event", "service", "topic", "team", "domain", "catalog"])
def test_every_key_is_documented(kind):
    assert [
        key for key in keys_of(format_schema(kind)) if not re.search(rf"\b{key}[`:,}}]", page("contracts.md"))
    ] == []
