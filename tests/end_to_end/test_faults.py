"""Killed, starved and doubled runs lose nothing that a person wrote, and the next run mends the rest."""

import os
import resource
import subprocess
import sys

import pytest

from support import EVENTBOOK, PROJECT, Repo

KILLED_AT = """
import os, sys
from eventbook.cli.main import run
left = int(sys.argv.pop(1))
def hook(event, args):
    global left
    is_by_path = event in ("os.rename", "os.remove") and args[-1] == -1
    if is_by_path and os.path.abspath(args[0]).startswith(os.getcwd()):  # not protoc's temporary files
        left -= 1
        if left < 0:
            os._exit(9)
sys.addaudithook(hook)
run()
"""
DOCUMENT = PROJECT / "site/asyncapi.yaml"


def start(repo, *args, limit=None, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.Popen(
        [*EVENTBOOK, *args], cwd=repo.root, preexec_fn=limit and (lambda: resource.setrlimit(*limit)), **options
    )


def finish(process):
    out, err = process.communicate(timeout=120)
    assert "Traceback" not in err
    return process.returncode, (out or "") + err


@pytest.fixture
def finished(example, tmp_path):
    """What an undisturbed `generate` leaves beside a person's page."""
    example.write("site/mine.md", "# Mine")
    twin = Repo(tmp_path / "twin").copy(example.root, "contracts", "site")
    twin.ok("generate")
    return twin.snapshot(".")


@pytest.mark.parametrize("writes", [0, 1, 30])
def test_generate_killed_between_two_writes(example, finished, writes):
    assert subprocess.run([sys.executable, "-c", KILLED_AT, str(writes), "generate"], cwd=example.root).returncode == 9
    assert all(finished[path] == content for path, content in example.snapshot().items() if not path.endswith(".tmp"))
    example.ok("generate")
    assert example.snapshot(".") == finished


@pytest.mark.parametrize("writes", [0, 1, 2, 9, 40])
def test_import_killed_between_two_writes(repo, tmp_path, writes):
    twin = Repo(tmp_path / "twin")
    for one in (repo, twin):
        one.write("contracts/services/billing.yaml", "# Mine\nx-pager: on call\n")
    twin.ok("import", DOCUMENT)
    command = [sys.executable, "-c", KILLED_AT, str(writes), "import", DOCUMENT]
    assert subprocess.run(command, cwd=repo.root, capture_output=True).returncode == 9
    assert repo.run("lint").status == (2 if writes else 0)
    repo.ok("import", DOCUMENT)
    assert "# Mine\n" in repo.read("contracts/services/billing.yaml")
    assert repo.snapshot(".") == twin.snapshot(".")


def test_a_full_disk(example, finished):
    status, said = finish(start(example, "generate", limit=(resource.RLIMIT_FSIZE, (4096, 4096))))
    assert (status, "site/asyncapi.yaml: File too large" in said) == (2, True)
    assert list(example.snapshot()) == ["site/mine.md"]
    example.ok("generate")
    assert example.snapshot(".") == finished


def test_a_read_only_disk(example, monkeypatch):
    def refuse(path, *_, **__):
        raise OSError(30, "Read-only file system", path)

    monkeypatch.setattr(os, "mkdir", refuse)
    for command in (["generate"], ["import", DOCUMENT, "-C", example.root.parent], ["init", "new"]):
        result = example.run(*command)
        assert (result.status, "Read-only file system" in result.err) == (2, True), command


def test_several_runs_at_once(example, finished):
    assert [status for status, _ in map(finish, [start(example, "generate") for _ in range(3)])] == [0, 0, 0]
    assert example.snapshot(".") == finished


@pytest.mark.parametrize("command", ["asyncapi", "rules", "check", "generate"])
def test_a_closed_pipe(example, command):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as closed:
        assert finish(start(example, command, stdout=closed)) == (141, "")


def chain(length, link):
    definitions = {f"T{n}": link({"$ref": f"#/$defs/T{n + 1}"}) for n in range(length)}
    return {"$ref": "#/$defs/T0", "$defs": {**definitions, f"T{length}": {}}}


@pytest.mark.parametrize(
    "schema",
    [
        chain(20_000, lambda reference: reference),
        chain(450, lambda reference: {"allOf": [reference]}),
        chain(450, lambda reference: {"properties": {"a": reference}}),
        {"properties": dict.fromkeys(map(str, range(100_001)), True)},
        "[" * 8_000_000,
        "[" + "[]," * 5_000_000 + "[]]",
    ],
    ids=["references", "combinations", "depth", "fields", "brackets", "values"],
)
def test_input_past_a_limit_is_refused_under_a_memory_cap(repo, schema):
    repo.event("Big", schema)
    status, said = finish(start(repo, "check", limit=(resource.RLIMIT_AS, (10**9, 10**9))))
    assert (status, "limit-exceeded" in said) == (1, True)


def test_a_pattern_that_backtracks_badly_cannot_hang_a_run(repo):
    for pattern in ("^(a+)+$", "^(a+)+\\1(?=b)"):
        repo.event("Slow", {"properties": {"a": {"type": "string", "pattern": pattern}}})
        repo.write("contracts/events/samples/Slow.valid.json", {"a": "a" * 200 + "!"})
        status, said = finish(start(repo, "lint"))
        assert (status, "Slow.valid.json" in said) == (1, True)
