"""Turns the values of logical types from what people write into what is on the wire, and back.

fastavro's own conversions stop at microseconds and at the year 9999, and take local times by the machine's zone.
"""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from eventbook.files.digits import exact_number
from eventbook.model.words import Phrase
from eventbook.schemas.avro.types import Type
from eventbook.schemas.codecs import CodecError

Convert = Callable[[Any], Any]

_DIGITS = {"millis": 3, "micros": 6, "nanos": 9}
_TEMPORAL = re.compile(r"(time|timestamp|local-timestamp)-(millis|micros|nanos)")
_FRACTION = re.compile(r"\.(\d+)")
_EPOCH = datetime(1970, 1, 1)
_SECOND = timedelta(seconds=1)
_SECONDS_A_DAY = 86_400
_UUID_BYTES, _UUID_CHARACTERS = 16, 36


def family(type_: Type) -> str | None:
    """Gives the logical type without its unit. Within a family, the readable form means the same."""
    temporal = _TEMPORAL.fullmatch(type_.logical or "")
    return temporal[1] if temporal and type_.kind in ("int", "long") else type_.logical


def to_wire(type_: Type) -> Convert:
    """Takes any valid value of an `int`, `long`, `bytes` or `fixed`."""
    kind = family(type_)
    if type_.kind in ("int", "long"):
        if kind == "date":
            return lambda value: value if type(value) is int else (date.fromisoformat(value) - _EPOCH.date()).days
        return _ticks_of(type_) if kind in ("time", "timestamp", "local-timestamp") else int
    if kind == "decimal":
        read = _decimal_of(*type_.digits)  # it refuses bytes that hold too many digits
        return lambda value: _decimal_bytes(type_, read(_bytes_of(value)) if isinstance(value, str) else value)
    if kind == "uuid" and type_.size == _UUID_BYTES:
        return lambda value: UUID(value).bytes if len(value) == _UUID_CHARACTERS else _bytes_of(value)
    return _bytes_of


def from_wire(type_: Type) -> Convert | None:
    """Gives the readable form of an `int`, `long`, `bytes` or `fixed`, or `None` for a type that has none."""
    kind = family(type_)
    if type_.kind in ("int", "long"):
        return _day if kind == "date" else _moment_of(type_) if _TEMPORAL.fullmatch(type_.logical or "") else None
    if kind == "decimal":
        return _decimal_of(*type_.digits)
    if kind == "uuid" and type_.kind == "fixed" and type_.size == _UUID_BYTES:
        return lambda value: str(UUID(bytes=value))
    return None


def _bytes_of(text: str) -> bytes:
    try:
        return text.encode("latin-1")
    except UnicodeError:
        pass
    raise CodecError("must hold only characters up to U+00FF, one a byte")


def _unit_digits(type_: Type) -> int:
    return _DIGITS[str(type_.logical).rpartition("-")[2]]


def _ticks_of(type_: Type) -> Convert:
    """Digits finer than the unit are dropped, as Avro's libraries drop them."""
    digits, day = _unit_digits(type_), "1970-01-01T" if family(type_) == "time" else ""
    epoch = _EPOCH.replace(tzinfo=UTC) if family(type_) == "timestamp" else _EPOCH

    def ticks(value: int | str) -> int:
        if isinstance(value, int):
            return value
        fraction = _FRACTION.search(value)
        seconds = (datetime.fromisoformat(day + value) - epoch) // _SECOND
        count: int = seconds * 10**digits + (int(fraction[1][:digits].ljust(digits, "0")) if fraction else 0)
        if not -(2**63) <= count < 2**63:
            raise CodecError(Phrase("is out of the range of `{name}`", name=type_.logical))
        return count

    return ticks


def _day(days: int) -> int | str:
    try:
        return (_EPOCH.date() + timedelta(days)).isoformat()
    except OverflowError:
        return days


def _moment_of(type_: Type) -> Convert:
    """What no text can spell, such as the year 10000, stays an integer."""
    digits, kind = _unit_digits(type_), family(type_)
    per_second, zone = 10**digits, "Z" if kind == "timestamp" else ""

    def moment(ticks: int) -> int | str:
        seconds, fraction = divmod(ticks, per_second)
        if kind == "time" and not 0 <= seconds < _SECONDS_A_DAY:
            return ticks
        try:
            whole = _EPOCH + timedelta(0, seconds)
        except OverflowError:
            return ticks
        text = (whole.time() if kind == "time" else whole).isoformat()
        return f"{text}.{fraction:0{digits}}{zone}" if fraction else text + zone

    return moment


def _decimal_bytes(type_: Type, number: float) -> bytes:
    numerator, denominator = Decimal(repr(number)).as_integer_ratio()
    unscaled: int = numerator * 10 ** type_.digits[1] // denominator
    least = (unscaled if unscaled >= 0 else ~unscaled).bit_length() // 8 + 1
    if type_.kind == "fixed" and least > type_.size:
        raise CodecError(Phrase("does not fit in {size} bytes", size=type_.size))
    return unscaled.to_bytes(type_.size if type_.kind == "fixed" else least, signed=True)


def _decimal_of(precision: int, scale: int) -> Convert:
    beyond = 10**precision

    def number(data: bytes) -> float:
        unscaled = int.from_bytes(data, signed=True)
        if not -beyond < unscaled < beyond:
            raise CodecError(Phrase("must have at most {precision} digit(s)", precision=precision))
        if not scale:
            return unscaled
        sign, digits, _ = Decimal(unscaled).as_tuple()
        return exact_number(format(Decimal((sign, digits, -scale)), "f"))

    return number
