import json
import re

import jsonschema
import pytest
import yaml

from eventbook.scaffold.source import remote_source
from support import Repo


def test_a_new_catalog_passes_at_once(repo):
    repo.ok("init", "deep/er")
    assert repo.ok("check", "-C", "deep/er", "--format", "json").findings == []
    assert yaml.safe_load(repo.read("deep/er/mkdocs.yml"))["docs_dir"] == "site"
    assert "build" in repo.read("deep/er/.gitignore")


def test_nothing_is_overwritten(repo):
    own = {".gitignore": "*.log\n", "mkdocs.yml": "site_name: Mine\n", ".vscode/settings.json": "// mine\n{}"}
    for path, text in own.items():
        repo.write(path, text)
    assert "Add `/build/` to .gitignore" in repo.ok("init").out
    assert {path: repo.read(path) for path in own} == own
    repo.edit("contracts/catalog.yaml", "Event catalog", "Renamed")
    before = repo.snapshot(".")
    assert "Nothing was missing" in repo.ok("init").out
    Repo(repo.root / "contracts/events").ok("init")
    assert repo.snapshot(".") == before


def test_an_existing_catalog_gets_only_what_is_missing(shop):
    before = shop.snapshot("contracts")
    shop.ok("init", "--ci", "github")
    assert shop.snapshot("contracts") == before
    assert yaml.safe_load(shop.read("mkdocs.yml"))["site_name"] == "Shop"
    assert list(shop.snapshot(".github")) == [".github/workflows/eventbook.yml"]
    shop.ok("check")


@pytest.mark.parametrize("obstacle", [".vscode", ".github"])
def test_a_failed_start_leaves_no_files(repo, obstacle):
    repo.write(obstacle, "a file, where a folder is needed")
    assert repo.run("init", "--ci", "github").status == 2
    assert list(repo.snapshot(".")) == [obstacle]


def test_nothing_is_written_through_a_link_out_of_the_repository(repo, tmp_path):
    outside = Repo(tmp_path / "outside")
    (repo.root / ".eventbook").symlink_to(outside.root)
    assert repo.run("init").status == 1
    assert outside.snapshot(".") == {}


def test_editor_hints_lead_to_schemas_that_accept_their_files(repo):
    repo.ok("init")
    repo.ok("new", "OrderPlaced", "--domain", "shop")
    files = list(repo.root.glob("contracts/**/*.yaml"))
    assert len(files) == 4
    for file in files:
        hint = re.match(r"# yaml-language-server: \$schema=(.*)", file.read_text())[1]
        jsonschema.validate(yaml.safe_load(file.read_text()), json.loads((file.parent / hint).read_text()))
    assert all((repo.root / path).is_file() for path in json.loads(repo.read(".vscode/settings.json"))["yaml.schemas"])


def test_outdated_hints_warn_but_do_not_fail(repo):
    repo.ok("init")
    path = ".eventbook/event.schema.json"
    repo.write(path, repo.read(path).replace("\n", "\r\n"))
    assert repo.ok("check", "--format", "json").findings == []
    repo.edit(path, '"owner"', '"proprietor"')
    found = repo.ok("check", "--format", "json").findings
    assert [(one["rule"], one["file"]) for one in found] == [("stale-editor-schema", path)]


GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc123", "requested_revision": "main"}}


@pytest.mark.parametrize(
    ("record", "source"),
    [
        ({"url": "https://me:secret@example.com/e.git", **GIT}, "git+https://example.com/e.git@abc123"),
        ({"url": "ssh://git@example.com/e", "subdirectory": "a", **GIT}, "git+ssh://git@example.com/e@abc123#subdirectory=a"),
        ({"url": "https://example.com/e.whl", "archive_info": {"hashes": {"sha256": "f"}}}, "https://example.com/e.whl#sha256=f"),
        ({"url": "https://example.com/e.whl?token=secret", "archive_info": {}}, None),
        ({"url": "http://localhost:8000/e.whl", "archive_info": {}}, None),
        ({"url": "file:///home/e", **GIT}, None),
        ({}, None),
    ],
)  # fmt: skip
def test_pipelines_install_from_a_remote_source_without_its_login(record, source):
    assert remote_source(json.dumps(record)) == source


def test_a_folder_of_other_things_is_no_catalog(repo):
    repo.write("contracts/README.md", "Contracts go here.")
    repo.ok("init")
    assert "title:" in repo.read("contracts/catalog.yaml")
    repo.ok("check")


@pytest.mark.parametrize(("line", "ignored"), [("/site", True), ("site/", True), ("site-packages/", False)])
def test_an_ignored_site_is_pointed_out(repo, line, ignored):
    repo.write(".gitignore", f"build-tools/\r\n{line}\r\n")
    out = repo.ok("init").out
    assert ("Remove `site` from .gitignore" in out) == ignored
    assert "Add `/build/`" in out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["# Ours.\r\ntitle: Café\r\n", "# Ours.\r\n"])
def test_settings_that_gain_a_key_stay_as_they_were_saved(repo, encoding, text):
    file = repo.write("contracts/.kept/settings.yaml", text.encode(encoding))
    (repo.root / "contracts/catalog.yaml").symlink_to(file)
    repo.ok("init", "--hub", "../hub", "--member", "shop")
    assert file.read_bytes() == f'{text}hub:\r\n  git: "../hub"\r\n  member: shop\r\n'.encode(encoding)
