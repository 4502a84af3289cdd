"""Runs the pipelines' own shell steps, in a clone of a real repository."""

import os
import shlex
import subprocess
import sys
from collections import defaultdict

import pytest
import trustme
import yaml

from support import GIT_ENV, Repo

SCHEMA = "contracts/events/content/article-published-v1.schema.json"
SOURCE = "git+https://example.com/eventbook.git@abc123"
ADDED = '"title": {', '"summary": {"type": "string", "description": "In short."}, "title": {'
NARROWED = '"minLength": 1, "description": "Its', '"minLength": 5, "description": "Its'


class Runner:
    """Stands in for the CI system. `python` only records how it was called, so nothing is installed."""

    def __init__(self, tmp_path, system, folder):
        self.tmp, self.system = tmp_path, system
        self.origin = Repo(tmp_path / "origin.git")
        self.origin.commit("Start")
        self.origin.ok("init", folder, "--ci", system, *["--pages"] * (system == "github"))
        self.origin.commit("Add the catalog")
        self.catalog = Repo(self.origin.root / folder)
        tools = Repo(tmp_path / "bin")
        tools.write("python", '#!/bin/sh\necho "$@" > pip-arguments\n').chmod(0o755)
        tools.write("eventbook", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m eventbook "$@"\n').chmod(0o755)

    def change(self, old, new, fork=None):
        catalog = fork or self.catalog
        catalog.edit(SCHEMA, old, new)
        catalog.ok("generate")
        (fork or self.origin).commit()

    def head(self):
        return self.origin.git("rev-parse", "HEAD").strip()

    def run(self, branch="main", target="", before="0" * 40, source=SOURCE, job="check", fork=None, **variables):
        """With `fork`, the pipeline runs there. `variables` are further ones that GitLab sets."""
        self.project, self.variables = fork or self.origin, variables
        self.clone = Repo(self.tmp / f"clone-{len(list(self.tmp.iterdir()))}")
        self.clone.git("clone", "-q", "--no-local", "--single-branch", "--branch", branch, str(self.project.root), ".")
        steps = self._github if self.system == "github" else self._gitlab
        for script, given in steps(job, branch, target, before, source):
            env = {**GIT_ENV, "PATH": f"{self.tmp / 'bin'}{os.pathsep}{os.environ['PATH']}", **given}
            env |= {name: os.environ[name] for name in os.environ.keys() & {"PYTHONPATH"}}
            done = subprocess.run(["bash", "-ec", script], cwd=self.clone.root, env=env, capture_output=True, text=True)
            if done.returncode:
                break
        return done

    def _github(self, job, branch, target, before, source):
        files = [yaml.safe_load(text) for text in self.clone.snapshot(".github").values()]
        workflow = next(file for file in files if job in file["jobs"])
        context = {
            "secrets.EVENTBOOK_SOURCE || vars.EVENTBOOK_SOURCE": source,
            "github.base_ref || github.event.merge_group.base_ref": target,
            "github.event.repository.default_branch": "main",
            "github.ref_name": "1/merge" if target else branch,
            "github.event.before": "" if target else before,
        }
        context = defaultdict(str, context | {f"secrets.{name}": value for name, value in self.variables.items()})
        given = {"GITHUB_STEP_SUMMARY": "eventbook-report.md", "RUNNER_TEMP": str(self.tmp / "temp"), **workflow["env"]}
        assert workflow["jobs"][job]["steps"][0]["with"]["fetch-depth"] == 0
        for step in workflow["jobs"][job]["steps"]:
            if "run" in step:
                yield step["run"], given | {name: context[value[4:-3]] for name, value in step.get("env", {}).items()}

    def _gitlab(self, job, branch, target, before, source):
        file, name = (".gitlab-ci.yml", "eventbook") if job == "check" else (f".gitlab/{job}.yml", job)
        job = yaml.safe_load(self.clone.read(file))[name]
        event = {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": target} if target else {"CI_COMMIT_BRANCH": branch}
        given = {"CI_DEFAULT_BRANCH": "main", "CI_COMMIT_BEFORE_SHA": before, "EVENTBOOK_SOURCE": source}
        given |= {"CI_PROJECT_PATH": self.project.root.stem, "CI_REPOSITORY_URL": self.project.root.as_uri()}
        assert job["variables"]["GIT_DEPTH"] == "0"
        yield "\n".join(job["script"]), job["variables"] | given | event | self.variables


@pytest.mark.parametrize(("system", "folder"), [("github", "my docs/events"), ("gitlab", ".")])
def test_the_gate_runs_on_requests_and_pushes(tmp_path, system, folder):
    ci = Runner(tmp_path, system, folder)
    assert ci.run().returncode == 0
    assert ci.clone.read("pip-arguments") == f"-P -m pip install --quiet eventbook @ {SOURCE}\n"
    before = ci.head()

    ci.origin.git("switch", "-qc", "feature")
    ci.change(*ADDED)
    assert ci.run("feature", target="main").returncode == 0
    ci.change(*NARROWED)
    for event in ({"target": "main"}, {}):
        done = ci.run("feature", **event)
        assert (done.returncode, "field-narrowed" in done.stdout) == (1, True), done.stderr
        assert "payload.title" in ci.clone.read("eventbook-report.md")

    ci.origin.git("branch", "-f", "main", "feature")
    assert ci.run(before=before).returncode == 1
    assert ci.run(before="1" * 40).returncode != 0


@pytest.mark.parametrize("system", ["github", "gitlab"])
def test_a_force_push_is_judged_against_what_it_replaced(tmp_path, system):
    ci = Runner(tmp_path, system, ".")
    ci.change(*ADDED)
    replaced = ci.head()
    ci.origin.git("reset", "-q", "--hard", "HEAD~")
    rewound = ci.run(before=replaced)
    ci.origin.commit("Something else")
    for done in (rewound, ci.run(before=replaced)):
        assert (done.returncode, "field-removed" in done.stdout) == (1, True), done.stderr


def test_a_merge_request_from_a_fork_is_judged_against_the_project_that_it_goes_to(tmp_path):
    ci, fork = Runner(tmp_path, "gitlab", "."), Repo(tmp_path / "fork.git")
    fork.git("clone", "-q", str(ci.origin.root), ".")
    request = {"target": "main", "CI_MERGE_REQUEST_PROJECT_PATH": "origin"}
    pipelines = [
        request | {"CI_MERGE_REQUEST_DIFF_BASE_SHA": ci.head(), "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": ""},
        request | {"CI_MERGE_REQUEST_DIFF_BASE_SHA": "1" * 40, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": ci.head()},
        request,
        {"CI_OPEN_MERGE_REQUESTS": "fork!1,origin!7"},
    ]
    for change, status in ((ADDED, 0), (NARROWED, 1)):
        ci.change(*change, fork)  # the fork's own `main` has the change already
        for pipeline in pipelines:
            done = ci.run(fork=fork, **pipeline)
            assert (done.returncode, "field-narrowed" in done.stdout) == (status, bool(status)), done.stderr
    done = ci.run(fork=fork, CI_OPEN_MERGE_REQUESTS="private!7")
    assert (done.returncode, "The base is in private." in done.stderr) == (2, True)


@pytest.mark.parametrize("system", ["github", "gitlab"])
def test_without_a_source_nothing_is_installed(tmp_path, monkeypatch, system):
    monkeypatch.setattr("eventbook.cli.init.installed_from", lambda: None)
    ci = Runner(tmp_path, system, ".")
    done = ci.run(source="")
    assert (done.returncode, "Set the CI variable EVENTBOOK_SOURCE" in done.stderr) == (2, True)
    assert not (ci.clone.root / "pip-arguments").exists()


def test_pages_are_built_with_the_source_that_init_came_from(tmp_path, monkeypatch):
    monkeypatch.setattr("eventbook.cli.init.installed_from", lambda: SOURCE)
    ci = Runner(tmp_path, "github", "events")
    done = ci.run(source="", job="publish")
    assert done.returncode == 0, done.stderr
    assert SOURCE in ci.clone.read("pip-arguments")
    assert (tmp_path / "temp/event-catalog/index.html").is_file()


def test_an_existing_gitlab_pipeline_is_left_alone(repo):
    repo.write(".gitlab-ci.yml", "build: {script: make}\n")
    assert "Add `include: .gitlab/eventbook.yml`" in repo.ok("init", "--ci", "gitlab").out
    assert repo.read(".gitlab-ci.yml") == "build: {script: make}\n"
    included = yaml.safe_load(repo.read(".gitlab/eventbook.yml"))
    # Only a job in `.pre` or `.post` is sure of its stage, and cannot start a pipeline in place of the user's.
    assert (list(included), included["eventbook"]["stage"]) == (["eventbook"], ".pre")


def test_a_new_gitlab_pipeline_declares_its_stage_and_leaves_room_for_other_jobs(repo):
    repo.ok("init", "--ci", "gitlab")
    pipeline = yaml.safe_load(repo.read(".gitlab-ci.yml"))
    assert pipeline["eventbook"]["stage"] in pipeline["stages"]
    assert pipeline["workflow"]["rules"][-1] == {"when": "always"}  # so a job without rules runs for merge requests too


@pytest.mark.parametrize(("system", "job"), [("github", "register"), ("gitlab", "eventbook-publish")])
def test_the_default_branch_publishes_what_passes_the_gate(tmp_path, stand_in, system, job):
    ci = Runner(tmp_path, system, ".")
    assert not list(ci.origin.root.glob(".git*/**/eventbook-publish.yml"))
    registry = f"registry: {{url: '{stand_in.url}', subjects: topic, compatibility: none}}\n"
    ci.catalog.write("contracts/catalog.yaml", ci.catalog.read("contracts/catalog.yaml") + registry)
    told = ci.catalog.ok("init", "--ci", system).out
    ci.catalog.ok("generate")
    ci.origin.commit()
    [file] = ci.origin.root.glob(".git*/**/eventbook-publish.yml")
    written = yaml.safe_load(file.read_text())
    if system == "github":
        condition = "github.ref == format('refs/heads/{0}', github.event.repository.default_branch)"
        assert (list(written[True]), written["jobs"][job]["if"]) == (["push", "workflow_dispatch"], condition)
        assert "REGISTRY" not in ci.catalog.read(".github/workflows/eventbook.yml")
    else:
        assert written[job]["rules"] == [{"if": "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH"}]
        assert "Add `include: .gitlab/eventbook-publish.yml`" in told

    authority = trustme.CA().cert_pem
    authority.write_to_path(tmp_path / "ca.pem")
    trust = authority.bytes().decode() if system == "github" else str(tmp_path / "ca.pem")
    done = ci.run(job=job, EVENTBOOK_REGISTRY_TOKEN="t0ken", EVENTBOOK_REGISTRY_CA=trust)
    assert done.returncode == 0, done.stdout + done.stderr
    assert {request.headers["Authorization"] for request in stand_in.requests} == {"Bearer t0ken"}
    published = stand_in.contents()
    for change in (NARROWED, ADDED):  # the push after a break is refused too
        before = ci.head()
        ci.change(*change)
        assert (ci.run(job=job, before=before).returncode, len(published), stand_in.contents()) == (1, 1, published)


def test_a_new_gitlab_pipeline_includes_each_further_job(repo):
    members = {"a": {"git": "https://example.com/a.git"}}
    repo.write("contracts/catalog.yaml", {"members": members, "registry": {"url": "https://registry.example.com"}})
    repo.event("a")
    assert "include:" not in repo.ok("init", "--ci", "gitlab").out
    included = yaml.safe_load(repo.read(".gitlab-ci.yml"))["include"]
    assert included == [".gitlab/eventbook-sync.yml", ".gitlab/eventbook-publish.yml"]
