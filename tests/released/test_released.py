"""What people stored, and the programs that they wrote by the manual, still work.

Each archive holds a release's example and manual. 0.1.0 is `git archive 295853e contracts site mkdocs.yml
'templates/*.j2' docs/examples docs/tutorial.md docs/python-api.md`.
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support import GIT_ENV, Repo, assert_valid_asyncapi

ENV = os.environ | GIT_ENV | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.tar.gz")), ids=lambda file: file.name)
def release(request, tmp_path):
    (tmp_path / "release").mkdir()
    subprocess.run(["tar", "-xzf", request.param], cwd=tmp_path / "release", check=True)
    return Repo(tmp_path / "release")


@pytest.fixture
def stored(release, repo):
    repo.copy(release.root, "contracts", "site", "mkdocs.yml").commit()
    return repo


def shell(command, folder):
    return subprocess.run(["bash", "-ec", command], cwd=folder, env=ENV, capture_output=True, text=True)


def holds(now, then):
    """Says whether all that a program could read is still there. Later releases may add keys and items."""
    if isinstance(then, dict):
        return isinstance(now, dict) and all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return isinstance(now, list) and all(any(holds(one, item) for one in now) for item in then)
    return now == then


def test_its_contracts_open_whole_and_pass_the_gate(stored):
    contracts, then = stored.snapshot("contracts"), json.loads(stored.read("site/catalog.json"))
    messages = yaml.safe_load(stored.read("site/asyncapi.yaml"))["components"]["messages"]
    assert stored.ok("generate").err == ""
    assert stored.ok("check", "--against", "HEAD").out == "No problems found.\n"
    stored.ok("lint")
    assert stored.snapshot("contracts") == contracts
    assert then["events"] and holds(json.loads(stored.read("site/catalog.json")), then)
    assert holds(yaml.safe_load(stored.read("site/asyncapi.yaml"))["components"]["messages"], messages)
    assert_valid_asyncapi(stored.root / "site/asyncapi.yaml")


def test_its_mkdocs_yml_builds_every_page(stored):
    pages = [path.removeprefix("site/") for path in stored.snapshot() if path.endswith(".md")]
    configuration = stored.read("mkdocs.yml")
    for command in ("eventbook site", "rm -r build && mkdocs build --strict"):
        done = shell(command, stored.root)
        assert done.returncode == 0, done.stderr
        folders = (stored.root / "build/site" / re.sub(r"(index)?\.md$", "", page) for page in pages)
        assert [folder for folder in folders if not (folder / "index.html").is_file()] == []
    assert stored.read("mkdocs.yml") == configuration


def test_its_templates_work_as_overrides(release, stored):
    stored.copy(release.root, "templates").ok("generate")
    assert "payload.orderId" in stored.read("site/events/order-placed.md")


def test_its_tutorial_gives_the_same_verdicts(release, tmp_path):
    blocks = re.findall(r"```(sh|console)\n(.*?)```", release.read("docs/tutorial.md"), re.DOTALL)
    assert len(blocks) > 8
    for number, (kind, block) in enumerate(blocks):
        command, *shown = block.removeprefix("$ ").splitlines() if kind == "console" else [block]
        done = shell(command, tmp_path / "shop-events" if number else tmp_path)
        assert done.returncode == any("error" in line for line in shown), block + done.stdout + done.stderr


def test_its_producer_consumer_and_contract_tests_run(release):
    folder = release.root / "docs/examples/rolling-upgrade"
    done = shell("python producer.py | python consumer.py", folder)
    assert done.stdout == "invoiced A-1 for 1250\ninvoiced A-2 for 900\n", done.stderr
    done = shell("python -m pytest -q -p no:cacheprovider", folder)
    assert done.returncode == 0, done.stdout


def test_its_declarations_import(release, repo):
    blocks = re.findall(r"```python\n(.*?)```", release.read("docs/python-api.md"), re.DOTALL)
    [program] = [block for block in blocks if "@eventbook.event(" in block]
    repo.write("app/events.py", program)
    repo.ok("init")
    repo.ok("import", "--python", "app.events")
    repo.ok("import", "--python", "app.events", "--check")
    repo.ok("generate")
    assert "billing.invoice" in repo.read("site/events/order-placed.md")
