"""Tells whether a field looks like a time, and leaves a reader to guess which moment it means."""

from functools import lru_cache
from typing import Literal

from eventbook.model.field import Field
from eventbook.model.vocabulary import reader_of, vocabulary

_INSTANTS = vocabulary("timestamp datetime")
_DAYS_OR_TIMES = vocabulary("date time dt deadline expiry")
_HAPPENINGS = vocabulary("""
    begin begins deliver due end ends expire expires login paid publish retry run seen send sent start starts taken
    valid written
""")
_LINKS = vocabulary("at on until since from")
_DURATIONS = vocabulary("lead response elapsed wait processing cycle transit run up down life cpu total travel prep")
_SUFFIXES = vocabulary("utc iso")
_UNITS = ("epoch", "unix", "second", "1970")

_words = reader_of(
    known=_INSTANTS.union(
        *(_DAYS_OR_TIMES, _HAPPENINGS, _LINKS, _SUFFIXES),
        vocabulary("birth created delivery event last modified of order updated"),
    ),
    endings=_INSTANTS,
)


def _is_happening(word: str) -> bool:
    return word in _HAPPENINGS or (word.endswith("ed") and word not in ("based", "turned", "switched"))


@lru_cache(maxsize=65536)
def _kind_of(name: str) -> Literal["instant", "text"] | None:
    """`text` may be a day or a time of day, and as a number a duration."""
    words = _words(name)
    *rest, last = words[:-1] if len(words) > 1 and words[-1] in _SUFFIXES else words
    before = rest[-1] if rest else ""
    if last in _INSTANTS or before + last in _INSTANTS or last.endswith("edat"):
        return "instant"
    if last == "at":
        return "instant" if _is_happening(before) else None
    if last in _LINKS:
        return "text" if _is_happening(before) and (last != "from" or before == "valid") else None
    if last in _DAYS_OR_TIMES:
        return None if last == "time" and before in _DURATIONS else "text"
    dated = words[0] == "date" and (words[1] == "of" or _is_happening(last))
    return "text" if dated or (before == "last" and last in ("modified", "updated", "seen")) else None


def flaw_in_time(row: Field) -> str | None:
    if row.format and row.format_kind != "width":
        return "has no time zone" if row.format_kind == "local-time" else None
    kind = _kind_of(row.name)
    if not kind or row.values:
        return None
    if "string" in row.types:
        pattern = next((value for keyword, value in row.constraints if keyword == "pattern"), None)
        if pattern is None:
            return "is a time with no format"
        return "has no time zone" if kind == "instant" and ":" in pattern and not {"Z", "+"} & set(pattern) else None
    says_unit = any(word in row.description.lower() for word in _UNITS)
    is_number = not {"integer", "number"}.isdisjoint(row.types)
    return "is a time with no stated unit" if kind == "instant" and is_number and not says_unit else None
