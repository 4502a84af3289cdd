"""Holds what catalog.yaml says of a schema registry."""

import re
from typing import Literal, NamedTuple

from eventbook.model.finding import Direction

Strategy = Literal["schema-ref", "topic", "record", "topic-record"]


class RegistrySettings(NamedTuple):
    url: str | None = None
    subjects: Strategy | None = None
    level: str | None = None
    """This is its `compatibility`, spelt as the API does: `BACKWARD_TRANSITIVE`."""

    @property
    def names_records(self) -> bool:
        return self.subjects in ("record", "topic-record")


def context_of(subject: str) -> str:
    """Gives the `:.eu:` with which a subject in one of Confluent's contexts starts, or else nothing."""
    found = re.match(r":\.[^:]*:", subject)
    return found[0] if found else ""


def without_context(subject: str) -> str:
    return subject.removeprefix(context_of(subject))


def directions_of(level: str) -> frozenset[Direction]:
    known: dict[str, tuple[Direction, ...]] = {
        "BACKWARD": ("backward",),
        "FORWARD": ("forward",),
        "FULL": ("backward", "forward"),
    }
    return frozenset(known.get(level.removesuffix("_TRANSITIVE"), ()))


def is_transitive(level: str) -> bool:
    return level.endswith("_TRANSITIVE")
