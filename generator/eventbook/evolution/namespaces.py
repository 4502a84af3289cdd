"""Finds the records that keep their name and move to another namespace, which no field shows."""

from collections.abc import Iterator

from eventbook.evolution.change import Change
from eventbook.evolution.values import quoted
from eventbook.model.grouping import grouped
from eventbook.model.schema import Schema
from eventbook.model.words import Phrase


def namespace_changes(old: Schema, new: Schema) -> Iterator[Change]:
    """Nested records inherit a namespace, so all that make the same move are one change."""
    before, after = old.record_names(), new.record_names()
    left = {name.rpartition(".")[2]: name.rpartition(".")[0] for name in before if name not in after}
    fresh = ((name, *name.rpartition(".")) for name in after if name not in before)
    moves = grouped(((left[short], namespace), name) for name, namespace, _, short in fresh if short in left)
    for (was, now), moved in moves.items():
        words = Phrase(
            "changes the namespace of {records} from {was} to {now}",
            records=quoted(name.rpartition(".")[2] for name in moved),
            was=quoted([was] if was else []),
            now=quoted([now] if now else []),
        )
        yield Change("schema-changed", None, words, after[moved[0]], before=was, after=now)
