"""Picks the rows that the gate has to look at, since a shared file's edit leaves most of an event's rows alone."""

from collections.abc import Sequence

from msgspec.structs import replace

from eventbook.model.field import Field


def differing(old: Sequence[Field], new: Sequence[Field]) -> tuple[Sequence[Field], Sequence[Field]]:
    """Gives the rows of each side that the other lacks or has otherwise, and those above them."""
    if any(row.same_as is not None for row in (*old, *new)):  # it would lead to rows that were left out
        return old, new
    before, after = ({row.path: row for row in side} for side in (old, new))
    kept = {"", *(before.keys() ^ after.keys())}
    kept.update(path for path, row in before.items() if path in after and not _is_alike(row, after[path]))
    for row in (*reversed(old), *reversed(new)):
        if row.path in kept and row.parent:
            kept.add(row.parent)
    return [row for row in old if row.path in kept], [row for row in new if row.path in kept]


def _is_alike(one: Field, other: Field) -> bool:
    return replace(one, location=other.location) == other
