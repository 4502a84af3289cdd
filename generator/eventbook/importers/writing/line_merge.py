"""Merges three versions of a text by its lines, for schemas that are no JSON."""

from difflib import SequenceMatcher
from typing import NamedTuple


class _Edit(NamedTuple):
    """Puts `lines` in place of the base's lines from `start` to `end`."""

    start: int
    end: int
    lines: list[str]


def _edits(base: list[str], changed: list[str]) -> list[_Edit]:
    steps = SequenceMatcher(None, base, changed).get_opcodes()
    return [_Edit(start, end, changed[first:last]) for kind, start, end, first, last in steps if kind != "equal"]


def merged_lines(base: str, new: str, disk: str) -> tuple[str, bool]:
    """Where both have changed the same lines, `new` wins. Gives the text, and whether that happened."""
    lines = base.split("\n")
    theirs = _edits(lines, new.split("\n"))
    ours = [one for one in _edits(lines, disk.split("\n")) if one not in theirs]
    kept = [one for one in ours if not any(_clash(one, other) for other in theirs)]
    for start, end, replacement in sorted([*theirs, *kept], reverse=True):
        lines[start:end] = replacement
    return "\n".join(lines), len(kept) < len(ours)


def _clash(one: _Edit, other: _Edit) -> bool:
    """Two insertions at one place clash too, since they may well add the same field."""
    return (one.start < other.end and other.start < one.end) or one[:2] == other[:2]
