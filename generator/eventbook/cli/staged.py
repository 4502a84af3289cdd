"""`--staged` has a command judge what is about to be committed, in place of the work tree."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from eventbook.model.words import listed
from eventbook.output.findings.words import printable
from eventbook.render.marker import SITE

_BESIDE_CONTRACTS = (SITE, "templates", ".eventbook")
_MOST_NAMED = 5


def add_staged(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--staged", action="store_true", help="judge the files as they are staged in git")


@contextmanager
def judged_folder(root: Path, args: argparse.Namespace) -> Iterator[Path]:
    """Gives the folder to read the catalog from: `root`, or a copy of what is staged there."""
    if not args.staged:
        yield root
        return
    from eventbook.files.staged import staged_copy

    with staged_copy(root, _BESIDE_CONTRACTS) as staged:
        if staged.left_out:
            named = printable(listed(staged.left_out, _MOST_NAMED))
            print(f"Not staged, so not judged: {named}. `git add` stages a file.", file=sys.stderr)
        yield staged.root
