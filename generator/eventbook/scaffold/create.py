"""Adds files, all of them or none, and never over another unasked."""

import os
from collections.abc import Container, Mapping
from pathlib import Path

from eventbook.files.transaction import write_all
from eventbook.files.writing import refuse_copies, refuse_escape

Plan = dict[str, str | bytes]
"""A plan holds each file's content, by its POSIX path from a root. Text is written as UTF-8."""


def as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def create(plans: Mapping[Path, Plan], replacing: Container[Path] = ()) -> list[Path]:
    """Writes the files that are missing or in `replacing`, and gives those. `plans` are by their root."""
    for root, plan in plans.items():
        refuse_copies(root, plan)
    missing = {}
    for root, plan in plans.items():
        for path, content in plan.items():
            if root / path in replacing or not os.path.lexists(root / path):
                refuse_escape(root, path)
                missing[str(root / path)] = as_bytes(content)
    write_all({os.path.realpath(file): content for file, content in missing.items()})  # a link stays a link
    return [Path(file) for file in missing]


def existing_text(file: Path) -> str:
    """Gives no text for a file that is not there."""
    return file.read_text(encoding="utf-8-sig", errors="replace") if file.is_file() else ""
