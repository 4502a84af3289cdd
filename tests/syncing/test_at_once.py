"""Two syncs run in one checkout."""

import subprocess
import sys

from company import ORDER

PAUSED = """
import ctypes, sys
from eventbook.cli.main import main

def pause_before_the_swap(event, arguments):
    if event == "ctypes.dlopen" or (event == "os.rename" and arguments[0].endswith("ordering")):
        print("paused", flush=True)
        sys.stdin.read()

sys.addaudithook(pause_before_the_swap)
sys.exit(main(["sync"]))
"""


def test_the_second_waits_and_leaves_the_work_of_the_first_alone(company):
    company.ordering.edit(ORDER, '"id"', '"number"')
    company.ordering.commit()
    pipes = {"cwd": company.hub.root, "text": True, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PAUSED], stdin=subprocess.PIPE, **pipes) as first:
        assert first.stdout.readline() == "paused\n"
        with subprocess.Popen([sys.executable, "-m", "eventbook", "sync", "billing"], **pipes) as second:
            said = second.stderr.readline()
            first.communicate()
            second.communicate()
    assert (first.returncode, second.returncode) == (0, 0)
    copy = company.hub.root / "contracts/members/ordering" / ORDER.removeprefix("contracts/")
    assert '"number"' in copy.read_text()
    assert said.startswith("Waiting for another")
