"""Checks real messages against the catalog: JSON Lines, JSON documents or arrays, and `kcat -J` records.

A record's topic, key and headers are checked too, and its value may be Avro, Protobuf or JSON, framed or not.
Each kind of fault is reported once, with a count and the first places, and no value is quoted.
"""

import argparse
import io
import json
import os
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, cast

from eventbook.cli.common import add_format, opened
from eventbook.model import progress
from eventbook.model.errors import UsageError
from eventbook.model.finding import Finding
from eventbook.model.version import name_and_version
from eventbook.output.findings import print_findings, text
from eventbook.runtime.catalog import Catalog
from eventbook.runtime.contract import Contract
from eventbook.runtime.errors import ContractError
from eventbook.runtime.traffic.capture import Capture, Item
from eventbook.runtime.traffic.checker import Traffic
from eventbook.runtime.traffic.contracts import Contracts
from eventbook.runtime.traffic.kinds import KINDS
from eventbook.runtime.traffic.tally import Tally

if TYPE_CHECKING:
    from eventbook.registry.client import Registry

EXAMPLES = """\
examples:
  eventbook validate orders.jsonl
  kcat -C -b localhost:9092 -t orders -e -J | eventbook validate -
  eventbook validate --registry https://registry.example.com orders.kcat
  eventbook validate --event OrderPlaced@2 payloads.json     messages without an envelope
"""
_STDIN = "<stdin>"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a file of messages, or - for standard input")
    parser.add_argument(
        "--event", metavar="TYPE[@VERSION]", help="the contract of every message, where no envelope names it"
    )
    parser.add_argument("--registry", metavar="URL", help="the schema registry that knows the ids of framed messages")
    parser.add_argument(
        "--max-errors",
        type=_positive,
        default=KINDS,
        metavar="N",
        help=f"list N kinds of error and only count the rest (default: {KINDS})",
    )
    add_format(parser)


def _positive(written: str) -> int:
    if not written.isdecimal() or not 0 < int(written) < 2**31:
        raise argparse.ArgumentTypeError(f"`{written}` is not a number of errors: write 1 or more")
    return int(written)


def run(args: argparse.Namespace) -> int:
    source = opened(args)
    loaded, tally = source.load(), Tally(args.max_errors)
    with _registry(args.registry) as registry:
        catalog = Catalog(loaded, registry=registry)
        versions = _named(catalog, args.event) if args.event is not None else ()
        arrays = any(one.entry.root and one.entry.root.types == ("array",) for one in versions)
        for file in args.files:
            if file != "-":
                os.stat(file)  # so that a misspelt name is refused before any work
        try:
            _check(Traffic(Contracts(loaded, catalog.router, tally, versions)), tally, args.files, arrays)
            status = int(bool(tally.invalid) or not tally.valid)
        except KeyboardInterrupt:  # a live pipe has no other end, and its report is still wanted
            status = 130
        except (UsageError, OSError):
            if tally.invalid and args.format == "text":
                sys.stdout.write(text.listing(tally.findings(), colour=text.wants_colour(sys.stdout)))
            raise
    _report(tally, source.remarks(), args.format, source.folder)
    return status


def _registry(url: str | None) -> "AbstractContextManager[Registry | None]":
    if url is None:
        return nullcontext()
    from eventbook.registry.client import Registry  # httpx is slow to import

    return Registry(url)


def _named(catalog: Catalog, written: str) -> Sequence[Contract]:
    name, version = (written, None) if written in catalog.router.by_type else name_and_version(written)
    return [catalog.event(name, str(version))] if version else catalog.versions(name)


def _check(traffic: Traffic, tally: Tally, files: Sequence[str], arrays_are_messages: bool) -> None:
    with _termination_as_interrupt():
        for file in files:
            with nullcontext(cast(io.BufferedReader, sys.stdin.buffer)) if file == "-" else open(file, "rb") as stream:
                with progress.idle():  # until it sends something, the program before this one may ask for a password
                    capture = Capture(stream, arrays_are_messages=arrays_are_messages)
                try:
                    traffic.check(_STDIN if file == "-" else file, _watched(capture, tally, is_typed=stream.isatty()))
                except ContractError as error:
                    raise UsageError("{error} Use --event TYPE[@VERSION].", error=error.wording) from None


@contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """`timeout` and a CI runner end a live pipe with this signal, where a person presses Ctrl-C."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _watched(items: Iterable[Item], tally: Tally, *, is_typed: bool) -> Iterable[Item]:
    """The report comes at the end, so a live pipe shows meanwhile whether there is anything to report."""

    def counting() -> Iterator[Item]:
        with progress.idle() if is_typed else progress.phase("Checking messages") as phase:
            for item in items:
                yield item
                if phase:
                    phase.done += 1
                    if tally.invalid:
                        phase.label = f"Checking messages, {tally.invalid:,} invalid"

    return counting() if progress.current() else items


def _report(tally: Tally, remarks: Sequence[Finding], form: str, root: Path) -> None:
    if form == "text":
        sys.stdout.write(text.listing([*tally.findings(), *remarks], colour=text.wants_colour(sys.stdout)))
        print(tally.as_text())
    elif form == "json":
        print(json.dumps(tally.as_data(remarks), indent=2))
    else:
        print_findings([*tally.findings(), *remarks, tally.as_finding()], form, sys.stdout, root)
