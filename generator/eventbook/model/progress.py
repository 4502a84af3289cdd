"""Long work says here what it is doing. The command line shows that on a terminal; elsewhere it costs nothing."""

import time
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TypeVar

_Item = TypeVar("_Item")


@dataclass(eq=False, slots=True)
class Phase:
    """A phase is one stretch of work. One without a label is a wait, during which nothing is shown."""

    label: str | None
    total: int | None = None
    done: int = 0
    started: float = field(default_factory=time.monotonic)


_open: list[Phase] = []
"""The innermost comes last. The list is empty unless someone is watching."""


@contextmanager
def _opened(one: Phase) -> Iterator[Phase]:
    _open.append(one)
    try:
        yield one
    finally:
        _open.remove(one)


@contextmanager
def watched(label: str) -> Iterator[None]:
    """Opens the outermost phase, without which no other is kept."""
    with _opened(Phase(label)):
        yield


@contextmanager
def phase(label: str, total: int | None = None) -> Iterator[Phase]:
    """Names the work inside the block, which may count in the phase's `done`. A label holds none of the user's text."""
    if _open:
        with _opened(Phase(label, total)) as one:
            yield one
    else:
        yield Phase(label, total)


@contextmanager
def idle() -> Iterator[None]:
    """Shows nothing while the block waits for a person or for input. A phase inside it starts a new clock."""
    if _open:
        with _opened(Phase(None)):
            yield
    else:
        yield


def over(items: Iterable[_Item], label: str, total: int | None = None) -> Iterable[_Item]:
    """Counts the items as a loop takes them. If nobody is watching, it gives `items` itself."""
    if not _open:
        return items
    return _counted(items, Phase(label, len(items) if total is None and isinstance(items, Sized) else total))


def _counted(items: Iterable[_Item], one: Phase) -> Iterator[_Item]:
    with _opened(one):
        for item in items:
            yield item
            one.done += 1


def current() -> tuple[Phase, float] | None:
    """Gives the innermost phase, and the seconds for which work has gone on without a wait."""
    working = list(takewhile(lambda one: one.label is not None, reversed(_open.copy())))
    return (working[0], time.monotonic() - working[-1].started) if working else None
