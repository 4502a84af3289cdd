"""Reads names as words, whatever their style."""

import re
from collections.abc import Callable
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?=[A-Z][a-z])|[A-Z]?[^\WA-Z0-9_]+|[A-Z]+|[0-9]+")
_LONGEST_WORD = 25

Name = tuple[str, ...]
"""A name is held as its lower-case words."""


@lru_cache(maxsize=65536)
def words_in(name: str) -> Name:
    """`customerIPAddress`, `customer_ip_address` and `CUSTOMER-IP-ADDRESS` give the same three."""
    return tuple(map(str.lower, _WORD.findall(name)))


def letters_of(name: str) -> str:
    """Gives what stays of a name when neither letter case nor punctuation counts."""
    return "".join(filter(str.isalnum, name.casefold()))


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


def reader_of(known: frozenset[str], endings: frozenset[str]) -> Callable[[str], Name]:
    """Gives a `words_in` that drops numbers, and parts a name with no breaks, such as CUSTOMERDOB.

    Such a name must be made of `known` words, or else finish with one of `endings`.
    """

    @lru_cache(maxsize=65536)
    def read(name: str) -> Name:
        words = tuple(word for word in words_in(name) if not word.isdigit()) or ("",)
        if len(words) > 1:
            return words
        return _spelt_with(words[0], known) or _parted_at_ending(words[0], endings) or words

    return read


def _spelt_with(text: str, known: frozenset[str]) -> Name | None:
    """Gives the fewest known words that spell `text`. The last may be a plural."""
    if len(text) > 2 * _LONGEST_WORD:
        return None
    spellings: dict[int, Name] = {0: ()}
    for end in range(2, len(text) + 1):
        options = [
            (*before, word)
            for start, before in spellings.items()
            if (word := text[start:end]) in known or (end == len(text) and word.removesuffix("s") in known)
        ]
        if options:
            spellings[end] = min(options, key=len)
    return spellings.get(len(text))


def _parted_at_ending(text: str, endings: frozenset[str]) -> Name | None:
    for start in range(max(len(text) - _LONGEST_WORD, 1), len(text)):
        if text[start:] in endings or text[start:].removesuffix("s") in endings:
            return text[:start], text[start:]
    return None
