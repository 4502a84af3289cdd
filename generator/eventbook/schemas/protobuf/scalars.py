"""Judges single values in Protobuf's JSON.

The runtime's own parser quotes the value in its errors, stops at the first, and lets through text that is not base64
or not RFC 3339. So each value is judged here, and a test holds that the parser takes whatever passes.
"""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Any

from eventbook.model.graph import reached
from eventbook.schemas.protobuf.types import PLAIN, RANGES

Judge = Callable[[Any], str | None]
"""It gives the cause of a value's fault, or `None`."""

NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]{1,3})?"
DURATION = r"-?[0-9]{1,12}(?:\.[0-9]{1,9})?s"
NOT_FINITE = ("NaN", "Infinity", "-Infinity")
_NUMBER, _DURATION = re.compile(NUMBER), re.compile(DURATION)
_INTEGER = re.compile(r"-?[0-9]{1,40}")
_BASE64 = re.compile(r"(?>[\w+/-]{4})*+(?:[\w+/-]{2}(?:==)?|[\w+/-]{3}=?)?", re.ASCII)
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,9})?(?:Z|[+-]\d\d:[0-5]\d)", re.ASCII)
_FIELD_MASK = re.compile(r"[A-Za-z0-9.,]*")
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")
_LARGEST = {"float": 3.4028235677973362e38, "double": 1.7976931348623157e308}
_LONGEST_DURATION = 315_576_000_000
_EXACT_IN_A_DOUBLE = 2**53
_SECONDS = (-62_135_596_800, 253_402_300_800)
"""A timestamp lies in the years 1 to 9999."""


def integer_in(value: Any) -> int | None:
    """Reads a number or a string as the whole number that it is."""
    if isinstance(value, str):
        if _INTEGER.fullmatch(value):
            return int(value)
        value = float(value) if _NUMBER.fullmatch(value) else None
    if isinstance(value, float | Decimal):  # libraries read these as doubles, which lose a larger number's digits
        return int(value) if abs(float(value)) < _EXACT_IN_A_DOUBLE and value == int(value) else None
    return value if isinstance(value, int) and not isinstance(value, bool) else None


def _integer(name: str, value: Any) -> str | None:
    number, (least, most) = integer_in(value), RANGES[name]
    if number is None:
        return "must be an integer"
    return None if least <= number <= most else f"must be an integer that fits {name}"


def _fraction(name: str, value: Any) -> str | None:
    if isinstance(value, str):
        if value in NOT_FINITE:
            return None
        value = float(value) if _NUMBER.fullmatch(value) else None
    if not isinstance(value, int | float | Decimal) or isinstance(value, bool) or value != value:
        return "must be a number"
    return None if -_LARGEST[name] <= value <= _LARGEST[name] else f"must be a number that fits {name}"


def _string(value: Any) -> str | None:
    if not isinstance(value, str):
        return "must be a string"
    return None if value.isascii() or not _HALF_A_PAIR.search(value) else "must be valid Unicode"


def _matching(pattern: re.Pattern[str], cause: str) -> Judge:
    return lambda value: None if isinstance(value, str) and pattern.fullmatch(value) else cause


def _timestamp(value: Any) -> str | None:
    try:
        if _TIMESTAMP.fullmatch(value) and _SECONDS[0] <= datetime.fromisoformat(value).timestamp() // 1 < _SECONDS[1]:
            return None
    except (TypeError, ValueError):
        pass
    return "must be a time with a zone, such as 2026-01-31T09:30:00Z"


def _duration(value: Any) -> str | None:
    fits = isinstance(value, str) and _DURATION.fullmatch(value) and abs(Decimal(value[:-1])) <= _LONGEST_DURATION
    return None if fits else "must be a duration in seconds, such as 1.5s"


def _any_json(kind: type, cause: str, value: Any) -> str | None:
    """Protobuf holds the numbers in such a value as finite doubles."""
    if not isinstance(value, kind):
        return cause
    for part in reached([value], _parts_of):
        if isinstance(part, str) and _string(part):
            return "must hold only valid Unicode"
        if not isinstance(part, str | bool | dict | list | None) and _fraction("double", part):
            return "must hold only numbers that fit double"
    return None


def _parts_of(value: Any) -> Sequence[Any]:
    return (*value, *value.values()) if isinstance(value, dict) else value if isinstance(value, list) else ()


JUDGES: dict[str, Judge] = {
    **{name: partial(_integer, name) for name in RANGES},
    **{name: partial(_fraction, name) for name in _LARGEST},
    "bool": lambda value: None if isinstance(value, bool) else "must be a boolean",
    "string": _string,
    "bytes": _matching(_BASE64, "must be bytes in base64"),
    "google.protobuf.Timestamp": _timestamp,
    "google.protobuf.Duration": _duration,
    "google.protobuf.FieldMask": _matching(_FIELD_MASK, "must be field paths in lowerCamelCase, joined by commas"),
    "google.protobuf.Struct": partial(_any_json, dict, "must be an object"),
    "google.protobuf.ListValue": partial(_any_json, list, "must be an array"),
    "google.protobuf.Value": partial(_any_json, object, ""),
    "google.protobuf.NullValue": lambda value: None if value in (None, "NULL_VALUE") else "must be null",
}
JUDGES |= {name: JUDGES[plain.scalar] for name, plain in PLAIN.items() if plain.scalar}


def key_fault(name: str, key: Any) -> str | None:
    """Judges a key of a map, which JSON always writes as a string."""
    if name == "bool":
        fits = key in ("true", "false")
    else:
        fits = isinstance(key, str) and not JUDGES[name](key) and (name == "string" or bool(_INTEGER.fullmatch(key)))
    return None if fits else f"has a key that is no {name}"
