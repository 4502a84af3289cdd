"""Holds what several commands share."""

import argparse
import sys
from collections.abc import Iterable, Sequence, Sized
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from eventbook.files.tree import find_repository
from eventbook.model.catalog import Catalog, Service
from eventbook.model.errors import UsageError
from eventbook.model.event import Event
from eventbook.model.finding import Finding, has_errors, in_order
from eventbook.model.resources import CONTRACTS
from eventbook.model.suggest import did_you_mean
from eventbook.model.version import name_and_version
from eventbook.model.words import listed
from eventbook.output.findings import FORMATS, print_findings
from eventbook.output.findings.words import printable

if TYPE_CHECKING:
    from eventbook.loading.repository import Repository


def repository(args: argparse.Namespace) -> Path:
    """Finds the folder that holds contracts/. `args` keeps it, since the paths that `report` prints start there."""
    root = find_repository(Path.cwd()) if args.directory is None else Path(args.directory).absolute()
    if not (root / CONTRACTS).is_dir():
        raise UsageError("There is no contracts/ folder in {root}. Start one with `eventbook init`.", root=root)
    args.repository = root
    return root


def opened(args: argparse.Namespace, folder: Path | None = None) -> "Repository":
    """Opens the repository, or its copy in `folder`. `args` keeps it, so that `report` can speak in its terms."""
    from eventbook.loading.opening import open_repository

    args.opened = None
    args.opened = found = open_repository(repository(args), folder)
    return found


def say_remarks(repository: "Repository") -> None:
    """Says on standard error which hub was used, for a command whose output has no place for that."""
    for remark in repository.remarks():
        print(printable(remark.message), file=sys.stderr, flush=True)


def service_named(catalog: Catalog, name: str) -> Service:
    if name not in catalog.services:
        advice = did_you_mean(name, catalog.services, "site/services/index.md lists them.")
        raise UsageError("There is no service `{service}`. {advice}", service=name, advice=advice)
    return catalog.services[name]


def events_named(catalog: Catalog, written: str) -> Sequence[Event]:
    name, version = (written, None) if written in catalog.versions else name_and_version(written)
    if found := catalog.find(name, version):
        return found
    if versions := [event.version for event in catalog.find(name)]:
        raise UsageError("`{name}` has no version {asked}, only {had}.", name=name, asked=version, had=listed(versions))
    if name in catalog.services:
        advice = f"Use `--service {name}`."
    else:
        advice = did_you_mean(name, catalog.versions, "site/events/index.md lists them.")
    raise UsageError("There is no event `{name}`. {advice}", name=name, advice=advice)


def add_against(parser: argparse.ArgumentParser) -> None:
    text = "a git revision (REV^! for no merge base), or another repository's folder"
    parser.add_argument("--against", metavar="BASE", help=text)


def tally(added: Sized, updated: Sized, removed: Sized) -> str:
    """Says what was written, as in "2 added, 1 removed". It gives no text if nothing was."""
    counts = {"added": len(added), "updated": len(updated), "removed": len(removed)}
    return ", ".join(f"{count} {word}" for word, count in counts.items() if count)


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="text", help="how to print findings (default: text)")


def report(findings: Iterable[Finding], args: argparse.Namespace, stream: TextIO | None = None) -> int:
    """Prints the findings, and gives the exit status."""
    if source := getattr(args, "opened", None):
        findings = [*source.shown(findings), *source.remarks()]
    ordered = sorted(in_order(findings), key=lambda one: one.file is None)
    print_findings(ordered, getattr(args, "format", "text"), stream or sys.stdout, getattr(args, "repository", None))
    return int(has_errors(ordered))
