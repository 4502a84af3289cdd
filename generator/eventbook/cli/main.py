"""Runs the command line. Only the chosen command's module is imported, which keeps start-up quick."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from itertools import pairwise
from typing import Any, NoReturn

from eventbook.cli.memory import collect_rarely
from eventbook.model.bad_value import BadValueError
from eventbook.model.errors import EventbookError, FindingsError

COMMANDS = {
    "init": "start a catalog that passes check",
    "new": "scaffold an event, or its next version",
    "generate": "write the Markdown catalog and AsyncAPI document to site/",
    "check": "the CI gate: drift, lint and compatibility",
    "lint": "check the governance rules",
    "rules": "list and explain the rules",
    "diff": "judge every contract change against a base",
    "impact": "say whom a change to an event or a service would reach",
    "site": "build the HTML site",
    "serve": "preview the site, and regenerate on change",
    "asyncapi": "print the AsyncAPI document",
    "export": "write one service's schemas and contract tests, for any language",
    "import": "write contracts/ from AsyncAPI, EventCatalog, schemas or Python",
    "publish": "register the schemas in a schema registry",
    "sync": "copy the members' contracts into a hub, or fetch a member's hub",
    "validate": "check real messages against the catalog",
}
_EPILOG = """\
examples:
  eventbook init && eventbook generate     start a catalog and write its pages
  eventbook check --against origin/main    what CI runs
  eventbook new --help                     help for one command

exit status: 0 nothing to fix, 1 errors found, 2 the command could not run
"""


class _PrintVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"eventbook {version('eventbook')}")
        parser.exit()


def _add_directory(parser: argparse.ArgumentParser, default: str | None) -> None:
    text = "the repository (default: the nearest folder upward that holds contracts/)"
    parser.add_argument("-C", dest="directory", metavar="DIR", default=default, help=text)


def _parser(argv: Sequence[str]) -> argparse.ArgumentParser:
    raw = argparse.RawDescriptionHelpFormatter
    description = "Turns event contracts into a catalog, an AsyncAPI document and a CI gate."
    parser = argparse.ArgumentParser("eventbook", description=description, epilog=_EPILOG, formatter_class=raw)
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="print the version")
    _add_directory(parser, None)
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    words = (word for before, word in pairwise(["", *argv]) if before != "-C")
    chosen = next((word for word in words if word in COMMANDS), None)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, formatter_class=raw)
        if name == chosen:
            module = import_module(f"eventbook.cli.{'import_' if name == 'import' else name}")
            command.description, command.epilog = module.__doc__, module.EXAMPLES
            _add_directory(command, argparse.SUPPRESS)
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def _progress(command: str) -> AbstractContextManager[None]:
    """Some CI systems give a job a terminal, and keep all that it shows as the log."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb" or os.environ.get("CI"):
        return nullcontext()
    from eventbook.cli.progress_line import progress_shown

    return progress_shown(f"Running {command}")


def main(argv: Sequence[str]) -> int:
    parser = _parser(argv)
    args = parser.parse_args(argv)
    if args.command is None:
        parser.print_help(sys.stderr)
        return 2
    try:
        with _progress(args.command):
            return int(args.run(args))
    except FindingsError as error:
        from eventbook.cli.common import report

        return report(error.findings, args, stream=None if "format" in args else sys.stderr)
    except BrokenPipeError:
        raise
    except (EventbookError, BadValueError, OSError) as error:
        cause = str(error)
        if isinstance(error, OSError) and error.strerror:
            cause = f"{error.filename or 'output'}: {error.strerror}"
        print(f"eventbook: {cause}", file=sys.stderr)
        return 2


def run() -> NoReturn:
    collect_rarely()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = 130
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        status = 141 if isinstance(error, BrokenPipeError) else 2
        if status == 2:
            print(f"eventbook: output: {error.strerror}", file=sys.stderr)
    gc.freeze()  # spares the collection at exit
    sys.exit(status)
