"""Writes the Markdown catalog and the AsyncAPI document to site/. It never touches a file that a person wrote."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from eventbook.cli.common import repository, tally
from eventbook.files.tree import Folder
from eventbook.loading.load import load_catalog
from eventbook.loading.opening import is_member
from eventbook.model.catalog import Catalog
from eventbook.output.codeowners import codeowners_drift
from eventbook.output.drift import Drift, find_drift
from eventbook.output.findings.redaction import redacted_finding
from eventbook.output.findings.words import printable
from eventbook.output.hand_edits import keep_hand_edits, note_generated
from eventbook.render.site import SiteFiles

EXAMPLES = """\
examples:
  eventbook generate
  eventbook -C ../events generate
"""


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no options."""


def generate(root: Path) -> tuple[Catalog, Drift]:
    """Gives the catalog, and what had to be mended."""
    tree = Folder(root)
    catalog = load_catalog(tree)
    drift = find_drift(root, SiteFiles(catalog, tree))
    reviewers = codeowners_drift(root, catalog)
    copies = {} if drift.foreign else keep_hand_edits(drift)
    drift.mend()
    note_generated(drift)
    for path, copy in copies.items():
        fate = "overwritten" if path in drift.wanted else "removed"
        print(f"warning: {path} was edited by hand, and is now {fate}. The edited file is in {copy}.", file=sys.stderr)
    reviewers.mend()
    for path in (*reviewers.missing, *reviewers.stale, *reviewers.orphaned):
        print(f"Updated the generated block of {path}.")
    return catalog, drift


def warn_of_unread_schemas(catalog: Catalog, own_path: Callable[[str], str | None] = str) -> None:
    """The page shows such a schema's source in place of its fields, and does not say why."""
    faults = (redacted_finding(one.schema.faults[0]) for one in catalog.events if one.schema and one.schema.faults)
    for file, line, cause in dict.fromkeys((one.file, one.line, one.message) for one in faults):
        if own := file and own_path(file):
            print(printable(f"warning: a schema is only shown as source. {own}:{line or 1}: {cause}"), file=sys.stderr)


def generate_and_tell(root: Path) -> tuple[Catalog, Drift]:
    catalog, drift = generate(root)
    for stray in catalog.strays:
        print(printable(f"warning: {stray.file} is left out. {stray.cause}"), file=sys.stderr)
    warn_of_unread_schemas(catalog)
    changes = tally(drift.missing, drift.stale, drift.orphaned)
    print(f"Wrote site/: {changes}." if changes else "site/ is up to date.", flush=True)
    return catalog, drift


def run(args: argparse.Namespace) -> int:
    if is_member(root := repository(args)):
        print("Nothing to generate: a member's pages are in its hub's site/. `eventbook serve` previews them.")
    else:
        generate_and_tell(root)
    return 0
