"""Lists every contract change with its verdict: the catalog against a base, or one schema file against another."""

import argparse
from pathlib import Path

from eventbook.cli.base import Base
from eventbook.cli.common import add_against, add_format, opened, report
from eventbook.cli.hub_gate import judged
from eventbook.evolution.entries import DIRECTIONS
from eventbook.evolution.gate import compare_schemas
from eventbook.files.base_tree import base_tree
from eventbook.loading.lone_schema import LoneSchema
from eventbook.model.errors import UsageError
from eventbook.model.event import mode_named

EXAMPLES = """\
examples:
  eventbook diff --against origin/main
  eventbook diff --against origin/main --format markdown     a pull-request comment
  eventbook diff --against ../released                       another checkout
  eventbook diff old.schema.json new.schema.json --mode backward
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", nargs="?", metavar="OLD", help="a schema file, with an optional #/pointer or #Name")
    parser.add_argument("new", nargs="?", metavar="NEW", help="the schema file that replaces it")
    add_against(parser)
    mode_help = "for two files: the directions that must be safe (default: full)"
    parser.add_argument("--mode", type=mode_named, choices=list(DIRECTIONS), help=mode_help)
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    if args.against is None:
        if args.new is None:
            raise UsageError("Give a base, such as `--against origin/main`, or two schema files.")
        folder = Path(args.directory or ".")
        old, new = LoneSchema(folder, args.old, args.new), LoneSchema(folder, args.new, args.old)
        return report(new.as_seen(compare_schemas(old.schema(), new.schema(), args.mode or "full")), args)
    if args.old is not None:
        raise UsageError("Give either --against or two schema files, not both.")
    if args.mode:
        raise UsageError("--mode is for two schema files. In a catalog, each entry's `compatibility` sets its mode.")
    source = opened(args)
    head = source.load()
    base = Base(source, base_tree(source.folder, args.against))
    return report(judged(base, source, head, lambda base: base.changes_to(head)), args)
