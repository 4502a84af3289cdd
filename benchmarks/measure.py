"""CPU time and peak memory of a command and its children."""

import os
import subprocess
import sys
import tempfile
from typing import NamedTuple

EVENTBOOK = [sys.executable, "-m", "eventbook"]
# A child starts with its parent's peak memory, so each command is started from a small process of its own.
_LAUNCHER = """
import os, sys
child = os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ)
_, status, usage = os.wait4(child, 0)
with open(sys.argv[1], "w") as file:
    print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=file)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def measure(command, folder, runs=1, before=None, statuses=(0,)):
    """The cheapest of `runs`. `before` prepares each, untimed."""
    costs = []
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    for _ in range(runs):
        if before:
            before()
        with tempfile.NamedTemporaryFile("r") as result:
            launch = [sys.executable, "-S", "-c", _LAUNCHER, result.name, *map(str, command)]
            done = subprocess.run(launch, cwd=folder, env=environment, capture_output=True, text=True, check=True)
            status, seconds, peak = result.read().split()
        if int(status) not in statuses:
            raise SystemExit(f"{command} exited with {status}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        costs.append(Cost(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6))
    return min(costs)


def in_turns(jobs, runs):
    """Gives each job's cheapest run. They take turns, so that a slow minute of the machine favours none."""
    rounds = [{name: job() for name, job in jobs.items()} for _ in range(runs)]
    return {name: min(one[name] for one in rounds) for name in jobs}


def table(header, rows):
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, cells))} |")
    print(flush=True)
