"""Gives short strings that have a format, or are likely to match a pattern. Whoever uses one checks it."""

import random
import re
import string
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import inf
from typing import Any

from eventbook.schemas.validator import compile_schema, is_pattern, matches

LONGEST = 70_000
FORMATS = {
    "date-time": "2026-01-31T09:30:00Z",
    "date": "2026-01-31",
    "time": "09:30:00Z",
    "duration": "P1D",
    "email": "a@example.com",
    "idn-email": "é@example.com",
    "hostname": "example.com",
    "idn-hostname": "é.example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uri": "https://example.com/a",
    "uri-reference": "/a",
    "iri": "https://example.com/é",
    "iri-reference": "/é",
    "uri-template": "/{a}",
    "uuid": "00000000-0000-4000-8000-000000000000",
    "json-pointer": "/a",
    "relative-json-pointer": "0",
    "regex": "a+",
}
_ALPHABET = string.ascii_lowercase + string.digits + string.ascii_uppercase + "-_ .:/" + string.punctuation + "é"
_PIECE = re.compile(
    r"""(?P<atom> \\[pPu]\{[\w=]+\} | \\u\w{4} | \\x\w\w | \\.
            | \[(?:\\.|[^\]\\])*\] | \((?:\?(?:<?[=!]|P?<\w+>|\w*:))? | .)
        (?: (?P<sign>[*+?]) | \{(?P<least>[0-9]+)(?P<comma>,?)(?P<most>[0-9]*)\} )? \??""",
    re.VERBOSE | re.DOTALL,
)
_LITERAL = r"""\\[!-/:-@\[-`{-~]|\\d"""
_PLAIN_BODY = (
    rf"""(?>{_LITERAL}|\[(?!\^)(?:{_LITERAL}|[ -Z^-~])+\]|\(\?:|\((?!\?)|[ -#%-')+-\-/-Z_-{{}}~?]|\|(?!\^))*+"""
)
_LISTABLE = re.compile(rf"\^{_PLAIN_BODY}\$(?:\|\^{_PLAIN_BODY}\$)*")
"""Such a pattern has only printable ASCII, so that `_ALPHABET` holds every character that it can match."""
_MOST_LISTED = 256
_LOOKAROUNDS = ("(?=", "(?!", "(?<=", "(?<!")
_SIGNS = {"*": (0, LONGEST), "+": (1, LONGEST), "?": (0, 1), None: (1, 1)}

_Choices = list[list[tuple["str | _Choices", int, int]]]
"""A pattern is alternatives, each of pieces: some characters or a group, and how few and how many times it comes."""


def stretched(text: str, length: int) -> Iterator[str]:
    """Gives `text` brought to a length in the ways most likely to keep its form."""
    missing = min(length, LONGEST) - len(text)
    if missing <= 0:
        yield text[: max(length, 0)]
        return
    yield text + (text[-1:] or "a") * missing
    yield (text[:1] or "a") * missing + text
    if text.endswith("Z") and missing > 1:
        yield f"{text[:-1]}.{'0' * (missing - 1)}Z"
    if "@" in text:  # an address is short, but validators take one with a name before it
        yield f"{'a' * missing} <{text}>"
    if text.endswith("example.com"):
        yield text.replace("example.com", ("a" * 30 + ".") * (missing // 31) + "a" * (missing % 31) + "example.com")


def key_for(pattern: str | None, taken: Collection[str]) -> str:
    keys = ("key", "other", "k") if pattern is None else [one for one in matching(pattern) if matches(pattern, one)]
    return next((key for key in keys if key and key not in taken), "another-key")


@lru_cache(maxsize=256)
def matching(pattern: str) -> tuple[str, ...]:
    """Gives the plainest first. They are the same on every run."""
    choices = _choices(_PIECE.finditer(pattern))[0]
    return tuple(dict.fromkeys(_Writer(seed).write(choices) for seed in range(24)))


@lru_cache(maxsize=1024)
def every_match(pattern: str) -> tuple[str, ...] | None:
    """Gives all the strings that a pattern matches, if they are few."""
    if len(pattern) > 2_000 or pattern.count("(") > 50 or not _LISTABLE.fullmatch(pattern):
        return None
    if any(piece["atom"] in "{}?*+" for piece in _PIECE.finditer(pattern)):  # a count that follows another
        return None
    choices = _choices(_PIECE.finditer(pattern))[0]
    is_anchored = all(len(pieces) > 1 and pieces[0] == pieces[-1] == ("", 1, 1) for pieces in choices)
    texts = _spelt_out(choices) if is_anchored else None
    return None if texts is None else tuple(dict.fromkeys(texts))


def _spelt_out(part: str | _Choices) -> list[str] | None:
    if isinstance(part, str):
        return list(part) or [""]
    found: list[str] = []
    for pieces in part:
        texts = [""]
        for inner, least, most in pieces:
            once = _spelt_out(inner)
            if once is None or most > _MOST_LISTED or len(texts) * len(once) ** most > _MOST_LISTED:
                return None
            endings = ["".join(one) for count in range(least, most + 1) for one in product(once, repeat=count)]
            texts = [text + ending for text in texts for ending in endings]
        found += texts
    return found if len(found) <= _MOST_LISTED and sum(map(len, found)) <= LONGEST else None


@lru_cache(maxsize=1024)
def doublings(pattern: str) -> float:
    """Says how many times a pattern's automaton may double: once for each character whose place is not certain."""
    if pattern.count("(") > 50:
        return inf
    choices = _choices(_PIECE.finditer(pattern))[0]
    if not pattern.startswith("^") or pattern.count("|^") != len(choices) - 1:
        return _characters_in(choices)
    return len(choices) - 1 + sum(map(_uncertain_characters, choices))


def _uncertain_characters(anchored: list[tuple["str | _Choices", int, int]]) -> int:
    pieces = [piece for piece in anchored if piece[0]]
    while pieces and _is_fixed([pieces[:1]]) and _characters_in([pieces[:1]]) <= _MOST_LISTED:
        del pieces[0]
    if len(pieces) == 1 and isinstance(pieces[0][0], str) and _times(*pieces[0][1:]) <= _MOST_LISTED:
        return 1
    return _characters_in([pieces])


def _is_fixed(part: str | _Choices) -> bool:
    if isinstance(part, str):
        return True
    return len(part) == 1 and all(least == most and _is_fixed(inner) for inner, least, most in part[0])


def _times(least: int, most: int) -> int:
    return max(least, 1) if most == LONGEST else most


def _characters_in(part: str | _Choices) -> int:
    if isinstance(part, str):
        return len(part[:1])
    return sum(_characters_in(inner) * _times(least, most) for pieces in part for inner, least, most in pieces)


def _choices(pieces: Iterator[re.Match[str]]) -> tuple[_Choices, tuple[int, int]]:
    """Reads to the end of a group, and gives it with the count that follows it."""
    choices: _Choices = [[]]
    for piece in pieces:
        atom, count = piece["atom"], _SIGNS[piece["sign"]]
        if least := piece["least"]:
            count = int(least), int(piece["most"] or (LONGEST if piece["comma"] else least))
        if atom == ")":
            return choices, count
        if atom == "|":
            choices.append([])
        elif atom.startswith("("):
            group, count = _choices(pieces)
            choices[-1] += [] if atom in _LOOKAROUNDS else [(group, *count)]
        else:
            choices[-1].append((_characters(atom), *count))
    return choices, (1, 1)


@lru_cache(maxsize=1024)
def _characters(atom: str) -> str:
    """Asks the validator which characters a class or an escape stands for. An anchor stands for none."""
    if not is_pattern(whole := f"^{atom}$"):
        return ""
    escaped = "".join(chr(int(code, 16)) for code in re.findall(r"(?<=\\u)[0-9a-fA-F]{4}|(?<=\\x)[0-9a-fA-F]{2}", atom))
    candidates = dict.fromkeys(_ALPHABET + (atom + escaped).encode(errors="ignore").decode())
    fits = compile_schema({"pattern": whole}).is_valid
    return "".join(filter(fits, candidates)) or "".join(filter(fits, "\n\r\t"))


class _Writer:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed) if seed else None
        self._steps_left = 5_000

    def _pick(self, options: Sequence[Any]) -> Any:
        return options[int(self._random.random() * len(options)) if self._random else 0]

    def write(self, part: str | _Choices) -> str:
        self._steps_left -= 1
        if self._steps_left < 0 or not part:
            return ""
        if isinstance(part, str):
            return str(self._pick(part))
        return "".join(self._repeated(*piece) for piece in self._pick(part))

    def _repeated(self, part: str | _Choices, least: int, most: int) -> str:
        count = self._pick((least, least + 1, least + 3, max(least, min(most, 300) if most < 9999 else 9)))
        return "".join(self.write(part) for _ in range(min(count, most, self._steps_left)))
