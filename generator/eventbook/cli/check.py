"""Fails if site/ is stale, a rule is broken or, given a base, a change would break a consumer.
It writes nothing."""

import argparse
import sys
from collections.abc import Collection
from pathlib import Path

from eventbook.cli.common import add_against, add_format, opened, report, repository
from eventbook.cli.lint import lint_all, load_or_faults
from eventbook.cli.staged import add_staged, judged_folder
from eventbook.files.tree import Folder
from eventbook.loading.repository import Repository
from eventbook.model.catalog import Catalog
from eventbook.model.errors import FindingsError, UsageError
from eventbook.model.finding import Finding
from eventbook.model.members import MEMBERS
from eventbook.model.rule_table import RULES
from eventbook.model.words import Phrase

EXAMPLES = """\
examples:
  eventbook check
  eventbook check --against origin/main --format github
  eventbook check --only drift
"""


def configure(parser: argparse.ArgumentParser) -> None:
    add_against(parser)
    parser.add_argument(
        "--only", choices=("drift", "lint", "compatibility"), action="append", help="run only this part"
    )
    add_staged(parser)
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    if args.against == "" or (args.against is None and "compatibility" in (args.only or ())):
        raise UsageError("Compatibility needs a base: give one with --against, such as `--against origin/main`.")
    root = repository(args)
    with judged_folder(root, args) as folder:
        source = opened(args, folder)
        if source.is_member and "drift" in (args.only or ()):
            print("A member has no generated files. This checks only that its hub can copy it.", file=sys.stderr)
        return report(_findings(root, source, args.against, args.only or ("drift", "lint", "compatibility")), args)


def _findings(root: Path, source: Repository, against: str | None, parts: Collection[str]) -> list[Finding]:
    """The base is found from `root`, and the files are read from `source`."""
    catalog, findings = load_or_faults(source, lint="lint" in parts)
    if not catalog:
        return findings
    if against and ("lint" in parts or "compatibility" in parts):
        findings += _of_the_change(root, source, catalog, against, parts)
    elif "lint" in parts:
        findings += lint_all(source, catalog)
    if "drift" in parts:
        findings += _of_the_next_copy(source) if source.is_member else _of_generated_files(source.folder, catalog)
    return findings


def _of_the_change(
    root: Path, source: Repository, catalog: Catalog, against: str, parts: Collection[str]
) -> list[Finding]:
    from eventbook.cli.base import Base
    from eventbook.cli.hub_gate import judged
    from eventbook.files.base_tree import base_tree

    def judge(base: Base) -> list[Finding]:
        changes = base.changes_to(catalog) if "compatibility" in parts else []
        return base.with_lint(catalog, changes) if "lint" in parts else changes

    try:
        return judged(Base(source, base_tree(root, against)), source, catalog, judge)
    except FindingsError as error:
        return error.findings + (lint_all(source, catalog) if "lint" in parts else [])


def _of_the_next_copy(member: Repository) -> list[Finding]:
    """A hub keeps its last copy of a member whose files it cannot take, which is better learnt before the merge."""
    from eventbook.syncing.contents import read_all

    try:
        read_all(member.tree, filter(member.answers_for, member.tree.contract_files()))
    except FindingsError as error:
        return error.findings
    except UsageError as error:
        return [RULES["cannot-sync"].finding(Phrase("The hub could not copy this member. {cause}", cause=error))]
    return []


def _of_generated_files(root: Path, catalog: Catalog) -> list[Finding]:
    from eventbook.output.codeowners import codeowners_drift
    from eventbook.output.drift import find_drift
    from eventbook.render.site import SiteFiles
    from eventbook.syncing.copies import copy_drift

    findings = (
        list(copy_drift(Folder(root), catalog.settings))
        if (root / MEMBERS).is_dir() or catalog.settings.members
        else []
    )
    try:
        findings += find_drift(root, SiteFiles(catalog, Folder(root))).findings()
        findings += codeowners_drift(root, catalog).findings()
    except FindingsError as error:
        findings += error.findings
    return findings
