"""Holds what the command line and the catalog tell the readers."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from eventbook.importers.model import Form


@dataclass(frozen=True)
class Options:
    swap_direction: bool
    allow_remote: bool
    takes_envelope: Callable[[Form], bool]
    """Tells whether the catalog has an envelope with these keys, or can be given one without harm to its events."""
    published: Callable[[], Collection[str]] = frozenset
    """Gives the subjects of the catalog's events that did not come from a registry."""
