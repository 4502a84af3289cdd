"""The tests share a repository to run commands in, the public corpus, and the official AsyncAPI parser."""

import contextlib
import io
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from eventbook.cli.main import main

PROJECT = Path(__file__).resolve().parent.parent
CORPUS = Path(os.environ.get("EVENTBOOK_CORPUS", PROJECT.parent / "shared" / "corpus"))
NODE = PROJECT / "tests" / "node"
EVENTBOOK = [sys.executable, "-m", "eventbook"]
GIT_ENV = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{who}_NAME": "Tests" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "tests@example.com" for who in ("AUTHOR", "COMMITTER")},
}


def need(present, what):
    """Skips the test where something is missing, but fails it in CI."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is missing")


def corpus(path):
    need(CORPUS.is_dir(), "the public corpus")
    return CORPUS / path


def corpus_lines(pattern):
    files = sorted(corpus("").glob(pattern))
    return [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").split("\n") if line]


def cases(name):
    return yaml.safe_load((PROJECT / "tests" / "cases" / f"{name}.yaml").read_text(encoding="utf-8"))


def node(script, given):
    """Runs a script of tests/node with JSON in and out."""
    need(shutil.which("node") and (NODE / "node_modules").is_dir(), "Node.js or `npm install` in tests/node")
    done = subprocess.run(["node", NODE / script], input=json.dumps(given), capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def parse_asyncapi(*files):
    return node("parse.mjs", [str(file) for file in files])


def assert_valid_asyncapi(*files):
    assert [result["errors"] for result in parse_asyncapi(*files)] == [[] for _ in files]


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def findings(self):
        return json.loads(self.out)["findings"]


class Repo:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)

    def write(self, path, content):
        """Text and bytes go in as they are; anything else as JSON or YAML, by the file's name."""
        if not isinstance(content, str | bytes):
            is_yaml = path.endswith((".yaml", ".yml"))
            content = yaml.safe_dump(content, sort_keys=False) if is_yaml else json.dumps(content, indent=2)
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new, 1))

    def event(self, stem, schema=None, **entry):
        """Writes contracts/events/<stem>.event.yaml, and its schema if given."""
        self.write(f"contracts/events/{stem}.event.yaml", {"eventType": Path(stem).name, "eventVersion": 1, **entry})
        if schema is not None:
            self.write(f"contracts/events/{stem}.schema.json", schema)

    def copy(self, source, *names):
        """Makes writable copies of folders or files under `source`."""
        for name in names:
            top = source / name
            for file in top.rglob("*") if top.is_dir() else [top]:
                if file.is_file():
                    self.write(file.relative_to(source).as_posix(), file.read_bytes())
        return self

    def snapshot(self, folder="site"):
        files = sorted((self.root / folder).rglob("*"))
        return {file.relative_to(self.root).as_posix(): file.read_bytes() for file in files if file.is_file()}

    def run(self, *args):
        """Runs the command line in this process, from the repository's root."""
        out, err = io.StringIO(), io.StringIO()
        with contextlib.chdir(self.root), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            try:
                status = main([str(arg) for arg in args])
            except SystemExit as stop:
                status = stop.code
        return Result(status, out.getvalue(), err.getvalue())

    def ok(self, *args):
        result = self.run(*args)
        assert result.status == 0, result.out + result.err
        return result

    def git(self, *args):
        done = subprocess.run(["git", *args], cwd=self.root, env=os.environ | GIT_ENV, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def commit(self, message="Change"):
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)


def llms_links(text):
    """Gives the links of an llms.txt that stay on its own site, without their anchors."""
    return re.findall(r"\]\((?!https?:)([^)# ]+)", text)
