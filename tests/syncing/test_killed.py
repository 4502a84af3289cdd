"""A sync is really killed, before each of its writes in turn."""

import itertools
import shutil
import signal
import subprocess
import sys

import pytest

from company import BILLING, ORDER, record
from support import Repo

KILLED = """
import ctypes, itertools, os, signal, sys
from eventbook.cli.main import main

count = itertools.count()

def kill_in_turn(event, arguments):
    if event in ("os.rename", "shutil.rmtree") and os.getcwd() in os.path.abspath(arguments[0]):
        if next(count) == int(sys.argv[1]):
            os.kill(os.getpid(), signal.SIGKILL)

if sys.argv[2] == "False":
    ctypes.CDLL = lambda name: None
sys.addaudithook(kill_in_turn)
sys.exit(main(["sync"]))
"""


@pytest.mark.parametrize("can_exchange", [True, False])
def test_each_copy_stays_whole_and_needs_no_network_to_recover(company, tmp_path, can_exchange):
    company.ordering.edit(ORDER, '"id"', '"number"')
    company.ordering.commit()
    company.billing.event("Paid", record(id="string"), owner="billing")
    (company.billing.root / BILLING).unlink()
    company.billing.commit()
    hubs = []
    for writes in itertools.count():
        hubs.append(Repo(shutil.copytree(company.hub.root, tmp_path / f"killed-{writes}")))
        command = [sys.executable, "-c", KILLED, str(writes), str(can_exchange)]
        done = subprocess.run(command, cwd=hubs[-1].root, capture_output=True)
        if done.returncode != -signal.SIGKILL:
            break
    folders = ["contracts/members/ordering", "contracts/members/billing"]
    whole = {folder: (company.hub.snapshot(folder), hubs[-1].snapshot(folder)) for folder in folders}
    assert done.returncode == 0 and all(old != new for old, new in whole.values())
    for member in (company.ordering, company.billing):
        shutil.rmtree(member.root)
    missing = 0
    for hub in hubs:
        assert all(hub.snapshot(folder) in (*whole[folder], {}) for folder in folders)
        if not all(map(hub.snapshot, folders)):
            missing += 1
            assert hub.run("lint").status == 1
        hub.run("sync")
        assert all(hub.snapshot(folder) in whole[folder] for folder in folders)
    assert len(hubs) > len(folders) and missing == (0 if can_exchange else len(folders))


def test_a_folder_may_become_a_file(company):
    company.billing.write("contracts/notes/a.schema.json", {"type": "string"})
    company.billing.commit()
    company.hub.ok("sync")
    assert company.hub.snapshot("contracts/members/billing/notes")
    shutil.rmtree(company.billing.root / "contracts/notes")
    company.billing.write("contracts/notes", "None.")
    company.billing.commit()
    company.hub.ok("sync")
    assert not (company.hub.root / "contracts/members/billing/notes").is_dir()
