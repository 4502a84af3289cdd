"""In a hub, copies each member's contracts to contracts/members/ and records its commit. In a member, fetches the hub.

A member that cannot be fetched or read keeps its last copy. The others sync, and the exit status is 1."""

import argparse
import sys
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from eventbook.cli.common import report, repository
from eventbook.files.local import LOCAL, local_path
from eventbook.files.tree import Folder
from eventbook.loading.remotes import read_links
from eventbook.model.errors import UsageError
from eventbook.model.suggest import did_you_mean
from eventbook.syncing.hub import fetch_hub
from eventbook.syncing.memory import recall, remember
from eventbook.syncing.report import hub_summary, summary
from eventbook.syncing.swap import recover, swap_copy
from eventbook.syncing.sync import Sync

EXAMPLES = """\
examples:
  eventbook sync && eventbook generate    in a hub: every member, and then the pages
  eventbook sync ordering billing         only these members
  eventbook sync && eventbook check       in a member: the hub, and then the checks
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="a member of the hub (default: all)")


def run(args: argparse.Namespace) -> int:
    root = repository(args)
    with _alone(root):
        return _sync(root, args)


def _alone(root: Path) -> AbstractContextManager[object]:
    """Waits its turn, since a second sync would take the first one's unfinished copy for that of a killed run."""
    lock = FileLock(local_path(root, f"{LOCAL}/sync.lock"))
    try:
        return lock.acquire(blocking=False)
    except Timeout:
        print("Waiting for another `eventbook sync` in this checkout to end.", file=sys.stderr, flush=True)
        return lock.acquire()


def _sync(root: Path, args: argparse.Namespace) -> int:
    recover(root)
    links = read_links(Folder(root))
    if links.hub:
        if args.names:
            raise UsageError("A member syncs only its hub. Run `eventbook sync` without names.")
        print("\n".join(hub_summary(links.hub, *fetch_hub(root, links.hub))))
        return 0
    sync = Sync(root, links.members, args.names, recall(root))
    if not sync.known:
        raise UsageError("There is nothing to sync. List `members` in contracts/catalog.yaml, or name a `hub` there.")
    if unknown := next((name for name in args.names if name not in sync.known), None):
        advice = did_you_mean(unknown, sync.known, "contracts/catalog.yaml lists them.")
        raise UsageError("There is no member `{name}`. {advice}", name=unknown, advice=advice)
    sync.plan()
    for name, changes in sync.changes.items():
        swap_copy(root, name, changes)
    remember(root, sync.seen)
    print("\n".join(summary(sync.outcomes.values())))
    if sync.faults:
        report(sync.faults, args, sys.stderr)
    elif sync.changes:
        print("Next: run `eventbook generate`, and commit contracts/ with site/.")
    return int(bool(sync.faults) or any(one.faults for one in sync.outcomes.values()))
