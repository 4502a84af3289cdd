"""Says which JSON values stand for each of Avro's simple types, and why the others do not."""

import re
from collections.abc import Callable
from datetime import date, datetime, time
from typing import Any

from eventbook.files.digits import WrittenNumber, trimmed
from eventbook.schemas.avro.types import Type
from eventbook.schemas.validator import must_be_among

Judge = Callable[[Any], str | None]
"""Gives the cause if the value is wrong. The cause holds nothing of the value."""

BOUNDS = {"int": 2**31, "long": 2**63}
FLOAT_MAX = 3.4028235e38
_NUMBERS = (int, float, WrittenNumber)
_NOT_FINITE = ("NaN", "Infinity", "-Infinity")
_UUID = re.compile(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_DATE, _TIME = r"\d{4}-\d\d-\d\d", r"\d\d:\d\d:\d\d(\.\d+)?"
_AS_TEXT: dict[str, tuple[str, str, Callable[[str], Any]]] = {
    "date": ("an RFC 3339 date", _DATE, date.fromisoformat),
    "time": ("a time of day", _TIME, time.fromisoformat),
    "timestamp": ("an RFC 3339 date-time", rf"{_DATE}T{_TIME}(Z|[+-]\d\d:\d\d)", datetime.fromisoformat),
    "local-timestamp": ("a date-time with no zone", f"{_DATE}T{_TIME}", datetime.fromisoformat),
}


def encoded(type_: Type) -> Judge:
    """Judges by Avro's own JSON encoding, in which logical types play no part."""
    kind = type_.kind
    if kind in BOUNDS:
        bound = BOUNDS[kind]
        beyond = f"must fit in {'an' if kind == 'int' else 'a'} {kind} ({bound.bit_length()} bits)"
        return lambda value: (
            "must be an integer" if type(value) is not int else None if -bound <= value < bound else beyond
        )
    if kind == "enum":
        symbols, cause = frozenset(type_.symbols), must_be_among(type_.symbols)
        return lambda value: None if isinstance(value, str) and value in symbols else cause
    if kind == "fixed":
        size = type_.size
        return lambda value: _bytes(value) or (None if len(value) == size else f"must be {size} bytes long")
    return _PLAIN[kind]


def readable(type_: Type, *, formats: bool) -> Judge:
    """Also takes what people write for a logical type: a date or time as text, a decimal as a number."""
    base, logical = encoded(type_), type_.logical or ""
    family = re.sub(r"-(millis|micros|nanos)$", "", logical)
    if family in _AS_TEXT and type_.kind in BOUNDS:
        return _integer_or_text(base, *_AS_TEXT[family])
    if logical == "decimal":
        return _bytes_or_number(base, *type_.digits)
    if logical == "uuid" and type_.kind == "fixed":
        return lambda value: None if isinstance(value, str) and _UUID.fullmatch(value) else base(value)
    if logical == "uuid" and formats:
        return lambda value: base(value) or (None if _UUID.fullmatch(value) else "must have the format uuid")
    return base


def _integer_or_text(base: Judge, words: str, pattern: str, parse: Callable[[str], Any]) -> Judge:
    matches, cause = re.compile(pattern).fullmatch, f"must be an integer or {words}"

    def judge(value: Any) -> str | None:
        if type(value) is int:
            return base(value)
        try:
            return None if isinstance(value, str) and matches(value) and parse(value) is not None else cause
        except ValueError:
            return cause

    return judge


def _bytes_or_number(base: Judge, precision: int, scale: int) -> Judge:
    cause = f"must have at most {precision - scale} digit(s) before the point and {scale} after it"

    def judge(value: Any) -> str | None:
        if type(value) not in _NUMBERS:
            return base(value) if isinstance(value, str) else "must be a number, or a string of bytes"
        number = trimmed(value)
        exponent = number.as_tuple().exponent
        fits = (
            isinstance(exponent, int) and -exponent <= scale and (not number or number.adjusted() < precision - scale)
        )
        return None if fits else cause

    return judge


def _bytes(value: Any) -> str | None:
    if not isinstance(value, str):
        return "must be a string"
    return None if value.isascii() or max(value) <= "\xff" else "must hold only characters up to U+00FF, one a byte"


def _double(value: Any) -> str | None:
    return None if type(value) in _NUMBERS or value in _NOT_FINITE else "must be a number"


def _float(value: Any) -> str | None:
    too_large = type(value) in _NUMBERS and abs(value) > FLOAT_MAX
    return "must fit in a float (32 bits)" if too_large else _double(value)


_PLAIN: dict[str, Judge] = {
    "null": lambda value: None if value is None else "must be null",
    "boolean": lambda value: None if type(value) is bool else "must be a boolean",
    "string": lambda value: None if isinstance(value, str) else "must be a string",
    "bytes": _bytes,
    "float": _float,
    "double": _double,
}
