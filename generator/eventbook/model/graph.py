"""Walks things that lead to each other, such as types, definitions and files."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

T = TypeVar("T")


def reached(starts: Iterable[T], onward: Callable[[T], Iterable[T]], key: Callable[[T], Hashable] = id) -> list[T]:
    """Gives `starts` and all that they lead to, breadth first, and each `key` once."""
    seen = {key(one): one for one in starts}
    found = list(seen.values())
    for one in found:
        for other in onward(one):
            if key(other) not in seen:
                seen[key(other)] = other
                found.append(other)
    return found
