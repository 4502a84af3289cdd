"""Finds the nearest known name to a misspelt one."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

_FEW = 50
_NEIGHBOURS = 10


class NameIndex:
    """It narrows many names down to the few that are worth comparing, or many wrong names would cost their square."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = list(known)
        self._orders = [(key, sorted(self._known, key=key)) for key in (_forwards, _backwards)]

    def like(self, name: str) -> Sequence[str]:
        """One slip leaves a name's start or its end as it was, so this gives its neighbours by both."""
        if len(self._known) <= _FEW:
            return self._known
        places = ((names, bisect_left(names, key(name), key=key)) for key, names in self._orders)
        return sorted({one for names, at in places for one in names[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]})


def _forwards(name: str) -> str:
    return name.casefold()


def _backwards(name: str) -> str:
    return name.casefold()[::-1]


def nearest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(name.casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def did_you_mean(name: str, known: Iterable[str], otherwise: str) -> str:
    match = nearest(name, known)
    return otherwise if match is None else f"Did you mean `{match}`?"
