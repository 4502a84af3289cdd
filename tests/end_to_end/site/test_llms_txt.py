"""The links of llms.txt lead to pages, wherever it is read."""

import json
import re
import shlex
import subprocess
import sys
from urllib.parse import unquote

import pytest

from support import PROJECT, llms_links


@pytest.fixture
def whole(repo):
    repo.copy(PROJECT, "contracts", "site", "mkdocs.yml")
    repo.event("told", eventType="Café told", semantic="See [[OrderPlaced@2]] and [this](https://example.com/a.md).")
    repo.ok("generate")
    return repo


def assert_lead_to_files(folder, *expected):
    links = llms_links((folder / "llms.txt").read_text(encoding="utf-8"))
    assert {"catalog.json", *expected} <= set(links)
    files = (unquote(link) + ("index.html" if link.endswith("/") else "") for link in links)
    assert [file for file in files if not (folder / file).is_file()] == []


def test_in_the_repository(whole):
    assert_lead_to_files(whole.root / "site", "events/order-placed.md", "flows/quote-to-cash.md")


@pytest.mark.parametrize(("setting", "ending"), [("", "/"), ("use_directory_urls: false\n", ".html")])
def test_on_the_built_site(whole, setting, ending):
    whole.write("mkdocs.yml", whole.read("mkdocs.yml") + setting)
    whole.ok("site")
    assert_lead_to_files(whole.root / "build/site", f"events/order-placed{ending}")
    assert "(https://example.com/a.md)" in whole.read("build/site/llms.txt")
    assert ".md)" not in whole.read("build/site/llms.txt").replace("a.md)", "")


def test_after_plain_mkdocs_and_the_copy_that_the_manual_gives(whole):
    subprocess.run([sys.executable, "-m", "mkdocs", "-q", "build", "--strict"], cwd=whole.root, check=True)
    built = whole.root / "build/site"
    pages = [link for link in llms_links(whole.read("build/site/llms.txt")) if link.endswith(".md")]
    assert all((built / page.removesuffix(".md") / "index.html").is_file() for page in pages)  # as llms.txt advises
    copy = re.search(r"`(cp -R site/.+?)`", (PROJECT / "docs/site.md").read_text(encoding="utf-8"))[1]
    subprocess.run(["bash", "-ec", copy], cwd=whole.root, check=True)
    assert_lead_to_files(built, "events/order-placed.md")


def test_its_advice_on_impact_works(whole):
    advice = re.search(r"`eventbook (impact .+?)`", whole.read("site/llms.txt"))[1]
    command = advice.replace("EVENT[@VERSION]", "OrderPlaced@2").replace("PATH", "payload.quoteId")
    answer = json.loads(whole.ok(*shlex.split(command)).out)
    assert "quoting" in [one["service"] for one in answer["consumers"]]
    assert answer["downstream"]
