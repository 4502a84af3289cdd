"""Holds what catalog.yaml says of a schema registry."""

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


def directions_of(level: str) -> frozenset[Direction]:
    known: dict[str, tuple[Direction, ...]] = {
        "BACKWARD": ("backward",),
        "FORWARD": ("forward",),
        "FULL": ("backward", "forward"),
    }
    return frozenset(known.get(level.removesuffix("_TRANSITIVE"), ()))


def is_transitive(level: str) -> bool:
    return level.endswith("_TRANSITIVE")
