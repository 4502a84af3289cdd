"""Writes what one service needs, in any language: strict and tolerant schemas, contract tests, and a small catalog."""

import argparse
import os
import sys
from pathlib import Path

from eventbook.cli.common import add_format, opened, report, service_named, tally
from eventbook.exporting.contents import Contents, contents_for
from eventbook.exporting.destination import Difference, compare, install, refuse_unsafe
from eventbook.files.tree import from_here
from eventbook.loading.publishable import publishable
from eventbook.model.errors import FindingsError, UsageError
from eventbook.model.finding import Finding
from eventbook.model.words import counted
from eventbook.output.findings.words import printable

EXAMPLES = """\
examples:
  eventbook export --service billing --out ../billing/events
  eventbook -C ../events export --service billing --out events --check    in the service's CI
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--service", metavar="NAME", required=True, help="the service whose events to export")
    parser.add_argument("--out", metavar="DIR", required=True, help="the folder to write, from the working folder")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the folder is stale")
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    if not args.out.strip():
        raise UsageError("--out names no folder.")
    source, folder = opened(args), Path(os.path.realpath(args.out))
    refuse_unsafe(folder, source.folder)
    catalog = publishable(source.load(), source.tree)
    service = service_named(catalog, args.service)
    contents = contents_for(catalog, service)
    notes = [*source.shown(contents.gaps), *source.remarks()]
    args.opened = None  # what follows is about the export's files, which are no member's contracts
    try:
        found = (compare if args.check else install)(folder, service.name, contents.files)
    except FindingsError as error:
        return report([*notes, *error.findings], args)
    for path, copy in () if args.check else found.edited.items():
        warning = f"warning: {found.shown(path)} was edited by hand. The edited file is now {found.shown(copy)}."
        print(printable(warning), file=sys.stderr)
    findings: list[Finding] = [*notes, *(found.findings() if args.check else ())]
    status = report(findings, args) if findings or args.format != "text" else 0
    if args.format == "text" and not status:
        print(printable(_summary(found, contents)))
    return status


def _summary(found: Difference, contents: Contents) -> str:
    changes = tally(found.missing, found.stale, found.orphaned)
    folder = from_here(found.folder)
    holds = f"{contents.produced:,} produced and {counted(contents.consumed, 'consumed event')}"
    state = f"Wrote {folder}/: {changes}." if changes else f"{folder}/ is up to date."
    return f"{state} It holds {holds}, and {counted(contents.cases, 'contract test')}."
