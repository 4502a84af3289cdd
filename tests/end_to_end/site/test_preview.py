"""`eventbook serve`, as an open tab sees it."""

import contextlib
import os
import signal
import socket
import subprocess
import time
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from support import EVENTBOOK, llms_links

PATIENT = {"timeout": 60_000}


@pytest.fixture
def small(repo):
    repo.event("Placed", semantic="First words.")
    repo.ok("site")
    return repo


@pytest.fixture
def tab(browser):
    with browser.new_page() as page:
        yield page


@contextlib.contextmanager
def serving(repo):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = repo.root.parent / "log"
    command = [*EVENTBOOK, "serve", "--port", str(port)]
    with log.open("w") as stream, subprocess.Popen(command, cwd=repo.root, stdout=stream, stderr=stream) as server:
        try:
            while server.poll() is None and f"127.0.0.1:{port}" not in log.read_text():
                time.sleep(0.2)
            yield SimpleNamespace(port=port, address=f"http://127.0.0.1:{port}/", log=log)
        finally:
            server.send_signal(signal.SIGTERM)
    assert "Traceback" not in log.read_text()


def test_a_port_in_use_is_refused(small):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [*EVENTBOOK, "serve", "--port", str(taken.getsockname()[1])]
        refused = subprocess.run(command, cwd=small.root, capture_output=True, text=True, timeout=60)
    assert (refused.returncode, "--port" in refused.stderr) == (2, True)


def test_a_broken_contract_shows_as_text_until_it_is_mended(small, tab):
    with serving(small) as preview:
        tab.goto(preview.address + "events/placed/")
        small.event("Placed", **{"<img src=x>": 1})
        expect(tab.get_by_role("alert")).to_contain_text("contracts/events/Placed.event.yaml:3", **PATIENT)
        tab.reload()
        expect(tab.get_by_role("alert")).to_contain_text("<img src=x>")
        expect(tab.locator("article")).to_contain_text("First words.")
        assert "<img src=x>" in preview.log.read_text()
        small.event("Placed", semantic="Second words.")
        expect(tab.locator("article")).to_contain_text("Second words.", **PATIENT)
        expect(tab.get_by_role("alert")).to_have_count(0)


def test_it_starts_with_a_broken_contract(small, tab):
    small.write("contracts/events/Placed.event.yaml", "[")
    with serving(small) as preview:
        tab.goto(preview.address + "events/placed/")
        expect(tab.get_by_role("alert")).to_contain_text("not valid YAML")
        small.event("Placed", semantic="Second words.")
        expect(tab.locator("article")).to_contain_text("Second words.", **PATIENT)


def test_a_broken_config_or_hook_shows_its_cause_until_it_is_mended(small, tab):
    good = small.read("mkdocs.yml")
    small.write("hook.py", "def on_nav(nav, config, files):\n    raise KeyError('lost')\n")
    faults = {"site_name: [\n": "line", f"{good}site_url: nowhere\n": "site_url", f"{good}hooks: [hook.py]\n": "lost"}
    with serving(small) as preview:
        tab.goto(preview.address + "events/placed/")
        for config, cause in faults.items():
            small.write("mkdocs.yml", config)
            expect(tab.get_by_role("alert")).to_contain_text(cause, **PATIENT)
        small.write("mkdocs.yml", f"{good}copyright: Mended\n")
        expect(tab.locator("footer")).to_contain_text("Mended", **PATIENT)


def test_it_goes_on_after_the_site_folder_is_deleted(small, tab):
    with serving(small) as preview:
        tab.goto(preview.address + "events/placed/")
        until(lambda: builds(preview) == 1)  # the first build could otherwise bring it back, with no need to reload
        with tab.expect_event("load", **PATIENT):
            (small.root / "site").rename(small.root.parent / "bin")  # at once, since the preview starts to refill it
        expect(tab.locator("article")).to_contain_text("First words.")
        small.event("Placed", semantic="Second words.")
        expect(tab.locator("article")).to_contain_text("Second words.", **PATIENT)
        tab.goto(preview.address + "notes/")
        small.write("site/notes.md", "# My notes\n")
        expect(tab.locator("h1")).to_have_text("My notes", **PATIENT)


def test_a_page_that_is_gone_keeps_the_menu_and_comes_back(small, tab):
    small.write("mkdocs.yml", small.read("mkdocs.yml") + "site_url: https://example.com/team/events\n")
    with serving(small) as preview:
        tab.goto(preview.address)
        expect(tab).to_have_url(preview.address + "team/events/")
        tab.goto(tab.url + "events/placed")
        small.event("Placed", eventType="Renamed")
        expect(tab.locator("h1")).to_contain_text("Not found", **PATIENT)
        tab.wait_for_load_state()  # the heading shows before the search's script has run
        tab.keyboard.press("Control+k")
        tab.keyboard.type("renam")
        expect(tab.get_by_role("option").first).to_have_attribute(
            "href", preview.address + "team/events/events/renamed/"
        )
        small.event("Placed", semantic="Back again.")
        expect(tab.locator("article")).to_contain_text("Back again.", **PATIENT)


def test_only_built_files_are_served(small):
    outside = small.root / "contracts/events/Placed.event.yaml"
    with serving(small) as preview:
        for path in ("/.." * 9 + str(outside), "/%2e%2e" * 9 + str(outside), f"/{outside}", "/a%00b", "/assets/"):
            with contextlib.closing(HTTPConnection("127.0.0.1", preview.port, timeout=30)) as connection:
                connection.request("GET", path)
                assert connection.getresponse().status == 404, path


def test_another_sites_name_is_refused(small):
    with serving(small) as preview:
        for host, status in {"localhost": 200, "[::1]": 200, "other.example": 403, "localhost.example": 403}.items():
            with contextlib.closing(HTTPConnection("127.0.0.1", preview.port, timeout=30)) as connection:
                connection.request("GET", "/catalog.json", headers={"Host": f"{host}:{preview.port}"})
                assert connection.getresponse().status == status, host


@pytest.mark.parametrize(
    ("command", "send", "ending"),
    [("serve", os.killpg, signal.SIGHUP), ("serve", os.kill, signal.SIGKILL), ("site", os.kill, signal.SIGTERM)],
)
def test_no_temporary_folder_outlasts_it(small, tmp_path_factory, command, send, ending):
    temporary = tmp_path_factory.mktemp("temporary")
    wait = "    while not os.path.exists('sent'):\n        time.sleep(0.1)\n"
    small.write("hook.py", "import os, time\ndef on_config(_):\n    print('Building', flush=True)\n" + wait)
    small.write("mkdocs.yml", small.read("mkdocs.yml") + "hooks: [hook.py]\n")
    with socket.create_server(("127.0.0.1", 0)) as free:
        arguments = [*EVENTBOOK, command, *(["--port", str(free.getsockname()[1])] if command == "serve" else [])]
    options = {"cwd": small.root, "env": os.environ | {"TMPDIR": str(temporary)}, "start_new_session": True}
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, **options) as process:
        assert b"Building\n" in process.stdout
        held = os.listdir(temporary)
        send(process.pid, ending)
        small.write("sent", "")
        process.communicate(timeout=60)  # the output ends with the last of its processes
    assert held and os.listdir(temporary) == []


def test_a_schema_that_is_shown_as_source_gets_its_cause(repo):
    repo.event("Placed", None)
    repo.write("contracts/events/Placed.proto", 'syntax = "proto3";\nmessage {')
    assert repo.ok("site").err.count("contracts/events/Placed.proto:2") == 1


def fetched(preview, path):
    with contextlib.closing(HTTPConnection("127.0.0.1", preview.port, timeout=60)) as connection:
        connection.request("GET", path)
        return connection.getresponse().read().decode()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def builds(preview):
    return preview.log.read_text().count("Built the whole site.")


def test_the_links_of_llms_txt_lead_to_pages_before_and_after_the_whole_build(small):
    with serving(small) as preview:
        for count in (0, 1):
            until(lambda count=count: builds(preview) >= count)
            assert "events/placed/" in llms_links(fetched(preview, "/llms.txt"))
            assert "First words." in fetched(preview, "/events/placed/")


def test_the_site_folder_and_the_search_follow_a_save_with_one_reload(small, tab):
    loads = []
    with serving(small) as preview:
        tab.goto(preview.address + "events/placed/")
        until(lambda: builds(preview) == 1)
        tab.on("load", loads.append)
        small.event("Placed", semantic="Second words.\n\nThey reach https://me:hunter2Zq81@db.example.")
        expect(tab.locator("article")).to_contain_text("Second words.", **PATIENT)
        assert "hunter2" not in tab.content()
        assert "Second words." in fetched(preview, "/search/prose.js")
        until(lambda: builds(preview) == 2)
        tab.wait_for_timeout(1000)
        assert (len(loads), builds(preview)) == (1, 2)
    assert small.ok("generate").out == "site/ is up to date.\n"


def test_a_fault_that_only_the_whole_build_meets_is_shown(small, tab):
    with serving(small) as preview:
        tab.goto(preview.address + "events/placed/")
        until(lambda: builds(preview) == 1)
        for template in ("teams.md.j2", "event.md.j2"):
            broken = small.write(f"templates/{template}", "{{ nothing }}")
            expect(tab.get_by_role("alert")).to_contain_text(f"templates/{template}:1", **PATIENT)
            expect(tab.locator("article")).to_contain_text("First words.")
            broken.unlink()
            expect(tab.get_by_role("alert")).to_have_count(0, **PATIENT)


def test_where_a_draft_differs_from_the_build_the_tab_gets_the_build(small, tab):
    small.edit("mkdocs.yml", "  font:", "  custom_dir: theme\n  font:")
    theme = '{%% extends "base.html" %%}{%% block announce %%}%s {{ nav.homepage.toc | length }}{%% endblock %%}'
    small.write("theme/main.html", theme % "Old")
    with serving(small) as preview:
        tab.goto(preview.address + "events/placed/")
        expect(tab.locator(".md-banner")).to_have_text("Old 1", **PATIENT)
        small.write("theme/main.html", theme % "New")
        expect(tab.locator(".md-banner")).to_have_text("New 1", **PATIENT)


def test_a_hook_acts_on_every_page_and_is_started_and_stopped_once(small):
    hook = "def on_post_page(output, **_):\n    return output + 'Hooked'\n"
    small.write("hook.py", hook + "on_startup = on_shutdown = lambda **given: print('Told', *given, flush=True)\n")
    small.write("mkdocs.yml", small.read("mkdocs.yml") + "hooks: [hook.py]\n")
    with serving(small) as preview:
        small.event("Placed", semantic="Second words.")
        until(lambda: "Second words." in fetched(preview, "/events/placed/"))
        assert "Hooked" in fetched(preview, "/events/placed/")
    assert [line for line in preview.log.read_text().splitlines() if "Told" in line] == ["Told command dirty", "Told"]


def test_it_goes_on_after_a_hook_ends_the_build(small):
    good = small.read("mkdocs.yml")
    small.write("hook.py", "import os\ndef on_nav(nav, **_):\n    os._exit(3)\n")
    small.write("mkdocs.yml", good + "hooks: [hook.py]\n")
    with serving(small) as preview:
        assert "The build ended before it was done." in preview.log.read_text()
        small.write("mkdocs.yml", good)
        until(lambda: builds(preview) == 1)


def test_a_page_edited_by_hand_is_kept_aside_and_generated_again(small):
    with serving(small) as preview:
        until(lambda: builds(preview) == 1)
        small.edit("site/events/placed.md", "First", "My")
        until(lambda: builds(preview) == 2)
        assert "First words." in fetched(preview, "/events/placed/")
    assert "My words." in small.read(".eventbook-local/site/events/placed.md")


def test_a_template_that_prints_crlf_gives_a_page_that_is_current(small):
    small.write("templates/teams.md.j2", '{% filter replace("\\n", "\\r\\n") %}\n# Teams\n\nOurs.\n{% endfilter %}\n')
    with serving(small) as preview:
        until(lambda: builds(preview) == 1)
        assert "Ours." in fetched(preview, "/teams/")
    assert small.ok("generate").out == "site/ is up to date.\n"


MEDDLER = """\
import os, sys

def meddle(event, arguments):
    is_builder = "--multiprocessing-fork" in sys.orig_argv
    if is_builder and event == "open" and {moment!r} in str(arguments[0]) and not os.path.exists("../done"):
        os.mkdir("../done")
        os.system({act!r})

sys.addaudithook(meddle)
"""


@pytest.mark.parametrize("act", ["rm -r site", "sed -i s/First/My/ site/events/placed.md"])
@pytest.mark.parametrize(
    ("moment", "words"),
    [
        ("Placed.event.yaml", "First words."),
        ("site/index.md", "First words."),
        (".eventbook-local/generated", "First words."),
        (".eventbook-local/.", "First words, again."),
        ("mkdocs.yml", "First words."),
    ],
)
def test_the_site_folder_may_change_at_any_moment_of_a_build(small, tmp_path_factory, monkeypatch, moment, words, act):
    """The moment is when the build opens such a file. It writes the page only if the words are new."""
    small.event("Placed", semantic=words)
    modules = tmp_path_factory.mktemp("modules")
    (modules / "sitecustomize.py").write_text(MEDDLER.format(moment=moment, act=act))
    monkeypatch.setenv("PYTHONPATH", str(modules), prepend=os.pathsep)
    with serving(small) as preview:
        until(lambda: builds(preview) >= 1)
        assert (small.root.parent / "done").exists()
        assert words in fetched(preview, "/events/placed/")
    assert small.ok("generate").out == "site/ is up to date.\n"
