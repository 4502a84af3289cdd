"""Git fetches members over HTTP on the loopback address and with logins, and never gets an unsafe address."""

import base64
import os
import subprocess
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from company import ENTRY, Company
from eventbook.model import limits

PASSWORD = "hunter2hunter2"


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if "slow" in self.path:
            time.sleep(3)
        elif self.headers["Authorization"] == "Basic " + base64.b64encode(f"me:{PASSWORD}".encode()).decode():
            self.answer_as_git() if self.path.startswith("/smart/") else super().do_GET()
        else:
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.end_headers()

    do_POST = do_GET

    def answer_as_git(self):
        path, _, query = self.path.removeprefix("/smart").partition("?")
        request = {
            "GIT_PROJECT_ROOT": self.directory,
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = subprocess.run(["git", "http-backend"], input=body, env=os.environ | request, capture_output=True)
        self.send_response(404 if answer.stdout.startswith(b"Status: 404") else 200)
        self.flush_headers()
        self.wfile.write(answer.stdout)

    def log_message(self, *_):
        pass


@pytest.fixture
def host(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def configure(monkeypatch, settings):
    monkeypatch.setenv("GIT_CONFIG_COUNT", str(len(settings)))
    for index, (key, value) in enumerate(settings.items()):
        monkeypatch.setenv(f"GIT_CONFIG_KEY_{index}", key)
        monkeypatch.setenv(f"GIT_CONFIG_VALUE_{index}", value)


def test_git_uses_the_users_login_and_never_asks_or_shows_one(company, host, monkeypatch):
    company.ordering.git("update-server-info")
    company.list("ordering", git=f"http://{host}/ordering/.git")
    assert "terminal prompts disabled" in company.hub.run("sync").out
    configure(monkeypatch, {f"url.http://me:{PASSWORD}@{host}/.insteadOf": f"http://{host}/"})
    assert "ordering: copied at" in company.hub.ok("sync").out
    company.list("billing", git=f"http://{host}/missing")
    result = company.hub.run("sync")
    assert "not found" in result.out
    assert PASSWORD not in result.out + result.err + str(company.hub.snapshot("contracts"))


HELPER = f"!f() {{ echo username=me; echo password={PASSWORD}; }}; f"


@pytest.mark.parametrize("protocol", ["0", "2"])
def test_a_hub_and_a_member_sync_over_smart_http(company, host, monkeypatch, protocol):
    configure(monkeypatch, {"credential.helper": HELPER, "protocol.version": protocol})
    company.list("ordering", git=f"http://{host}/smart/ordering")
    company.ordering.write("contracts/catalog.yaml", {"hub": {"git": f"http://{host}/smart/hub", "member": "ordering"}})
    company.ordering.edit(ENTRY, "owner", "# new\nowner")
    company.ordering.commit()
    company.publish()
    assert "# new" in company.hub.read("contracts/members/ordering/events/OrderPlaced.event.yaml")
    assert "0 changed" in company.hub.ok("sync").out
    assert company.hub.git("rev-parse", "HEAD").strip() in company.ordering.ok("sync").out
    company.ordering.ok("check", "--against", "HEAD")


@pytest.mark.parametrize("way", ["GIT_ASKPASS", "SSH_ASKPASS", "core.askPass"])
def test_no_program_asks_for_a_password(company, host, tmp_path, monkeypatch, way):
    (program := tmp_path / "ask").write_text(f"#!/bin/sh\ntouch {tmp_path}/asked\n")
    program.chmod(0o755)
    configure(monkeypatch, {way: str(program)}) if "." in way else monkeypatch.setenv(way, str(program))
    company.list("ordering", git=f"http://{host}/smart/ordering")
    assert "terminal prompts disabled" in company.hub.run("sync").out
    assert not (tmp_path / "asked").exists()


def test_credentials_that_hold_only_in_the_hubs_folder_are_used(company, host, tmp_path, monkeypatch):
    (tmp_path / "work").write_text(f'[credential]\nhelper = "{HELPER}"\n')
    (tmp_path / "global").write_text(f'[includeIf "gitdir:{company.hub.root}/"]\npath = work\n')
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "global"))
    company.list("ordering", git=f"http://{host}/smart/ordering")
    assert "ordering: copied at" in company.hub.ok("sync").out


def test_a_submodule_is_named_and_not_fetched(company):
    commit = company.billing.git("rev-parse", "HEAD").strip()
    company.ordering.write(".gitmodules", f'[submodule "x"]\npath = contracts/x\nurl = {company.billing.root}\n')
    company.ordering.git("add", "-A")
    company.ordering.git("update-index", "--add", "--cacheinfo", f"160000,{commit},contracts/x")
    company.ordering.git("commit", "-m", "Add a submodule")
    result = company.hub.run("sync")
    assert (result.status, "contracts/x:1: This is a submodule" in result.out) == (1, True)
    assert not company.hub.git("status", "--porcelain")


def test_a_server_that_does_not_answer_is_given_up(company, host, monkeypatch):
    monkeypatch.setattr(limits, "FETCH_SECONDS", 1)
    company.list("ordering", git=f"http://{host}/slow")
    assert "did not finish" in company.hub.run("sync", "ordering").out


def test_no_hook_or_filter_runs(company, tmp_path, monkeypatch):
    ran = tmp_path / "ran"
    company.ordering.write(".gitattributes", "* filter=mine\n")
    company.ordering.edit(ENTRY, "owner", "# new\nowner")
    company.ordering.commit()
    for hook in ("post-checkout", "reference-transaction"):
        company.ordering.write(f"hooks/{hook}", f"#!/bin/sh\ntouch {ran}\n").chmod(0o755)
    configure(monkeypatch, {"filter.mine.smudge": f"touch {ran}", "core.hooksPath": f"{company.ordering.root}/hooks"})
    assert "1 changed" in company.hub.ok("sync").out
    assert not ran.exists()


def test_a_ref_is_a_branch_a_tag_or_a_commit_and_an_address_may_be_a_path(company):
    first = company.ordering.git("rev-parse", "HEAD").strip()
    company.ordering.git("tag", "-a", "-m", "One", "v1")
    company.ordering.edit(ENTRY, "owner", "# new\nowner")
    company.ordering.commit()
    for ref, is_new in (("v1", False), ("main", True), (first, False)):
        company.list("ordering", ref=ref, git="../ordering")
        company.hub.ok("sync", "ordering")
        assert ("# new" in company.hub.read("contracts/members/ordering/events/OrderPlaced.event.yaml")) == is_new


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("a", {"git": "--version"}),
        ("a", {"git": "ext::true"}),
        ("a", {"git": "ssh://-V/a"}),
        ("a", {"git": f"http://{PASSWORD}@127.0.0.1/a"}),
        ("a", {"git": f"ssh://me:{PASSWORD}@127.0.0.1/a"}),
        ("a", {"git": f"http://127.0.0.1/a?token={PASSWORD}"}),
        ("a", {"git": f"http://me:a/{PASSWORD}@127.0.0.1/a"}),
        ("a", {"git": f"http://127.0.0.1/a#{PASSWORD}"}),
        ("a", {"sourceUrl": f"http://{PASSWORD}@127.0.0.1/a"}),
        ("a", {"sourceUrl": f"http://127.0.0.1/a?token={PASSWORD}"}),
        ("a", {"ref": "--version"}),
        ("a", {"ref": "main:refs/heads/x"}),
        ("a", {"path": "x/../.."}),
        ("a", {"path": "/x"}),
        ("../a", {}),
        ("a.bak", {}),
    ],
)
def test_an_unsafe_value_is_refused_before_git_runs(tmp_path, monkeypatch, name, keys):
    monkeypatch.setenv("PATH", str(tmp_path))
    company = Company(tmp_path)
    company.list(name, **{"git": "../a"} | keys)
    for command in ("sync", "lint"):
        result = company.hub.run(command)
        assert (result.status, "invalid-value" in result.out + result.err) == (1, True)
        assert PASSWORD not in result.out + result.err
