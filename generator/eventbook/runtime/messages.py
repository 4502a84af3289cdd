"""Turns what a caller hands over, as JSON text or as Python values, into plain JSON values."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any

from jiter import from_json
from msgspec import DecodeError
from msgspec.json import Decoder

from eventbook.files.digits import WrittenNumber, exact_number
from eventbook.model import limits
from eventbook.model.json_values import NamedRecord
from eventbook.model.location import Pointer
from eventbook.runtime.errors import Fault, InvalidMessageError

Message = Mapping[str, Any] | list[Any] | str | bytes | bytearray | memoryview
Problems = Sequence[tuple[Pointer, str]]
_TEXT = (bytes, str, bytearray, memoryview)

NESTING = 200
"""This is the parser's own limit, to which Python values are held as well."""
TOO_DEEP = f"is nested deeper than the limit of {NESTING} levels"
TOO_LARGE = f"is larger than the limit of {limits.FILE_BYTES // 2**20} MiB"
_LARGEST = 10**4300  # Python refuses to write a longer integer
_SMALLEST = -_LARGEST
_POSITION = re.compile(r" at (line \d+ )?column \d+$")
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
_LIKE_JSON = re.compile(rb"(?:\xef\xbb\xbf)?[ \t\r\n]*+[{\[]")
_AS_ZERO = bytes.maketrans(b"123456789.", b"0" * 10)
_LONG_NUMBER = b"0" * 17
"""A float holds any 15 digits, so a fraction that it may round has at least 17 characters."""
_with_long_numbers = Decoder(float_hook=exact_number).decode
_with_every_digit = Decoder(float_hook=WrittenNumber).decode
parse_short = partial(from_json, allow_inf_nan=False, catch_duplicate_keys=True, cache_mode="keys")
"""It does what `parse` does for sound JSON with no long number. Its `ValueError` may quote the text."""


def has_long_number(raw: bytes) -> bool:
    return _LONG_NUMBER in raw.translate(_AS_ZERO)


def refusal(cause: str) -> InvalidMessageError:
    return InvalidMessageError([Fault("", cause)])


def looks_like_json(value: object) -> bool:
    """Tells whether bytes begin as a JSON object or array does. Anything but bytes is JSON already."""
    return not isinstance(value, bytes) or bool(_LIKE_JSON.match(value))


def parse(text: str | bytes | bytearray | memoryview) -> Any:
    """Gives the value of JSON text. A repeated key is refused, since parsers disagree on which one counts.

    A number that a float would round is a `WrittenNumber`.
    """
    raw = _as_bytes(text)
    if len(raw) > limits.FILE_BYTES:
        raise refusal(TOO_LARGE)
    try:
        data = parse_short(raw)
    except ValueError as error:
        problem = str(error)
    else:
        return _parsed_again(_with_long_numbers, raw) if has_long_number(raw) else data
    if raw.startswith(_BYTE_ORDER_MARK) and not raw.startswith(_BYTE_ORDER_MARK, 3):
        return parse(raw[3:])
    raise refusal(_explain(problem, raw))  # out here, so that the parser's own words are not chained to it


def as_written(text: str | bytes) -> Any:
    """Gives the value of text that `parse` has accepted, with every fraction as a `WrittenNumber`: `19.90`."""
    return _parsed_again(_with_every_digit, _as_bytes(text).removeprefix(_BYTE_ORDER_MARK))


def _as_bytes(text: str | bytes | bytearray | memoryview) -> bytes:
    return text.encode("utf-8", "surrogatepass") if isinstance(text, str) else bytes(text)


def _parsed_again(decode: Callable[[bytes], Any], raw: bytes) -> Any:
    """jiter has no hook for fractions, and msgspec does not see a repeated key."""
    with suppress(DecodeError, ArithmeticError):
        return decode(raw)
    raise refusal("has a number that is out of range")


def _explain(problem: str, raw: bytes) -> str:
    if b"\n" not in raw:  # or "line 1" would be taken for a line of the file that it came from
        problem = _POSITION.sub(lambda position: position[0].replace(" line 1", ""), problem)
    if problem.startswith("recursion limit"):
        return TOO_DEEP
    if "duplicate key" in problem:  # the only one of the parser's errors that quotes the text
        position = _POSITION.search(problem)
        return f"repeats a key{position[0] if position else ''}"
    if problem.startswith("invalid unicode code point"):
        return "is not UTF-8 text"
    return f"is not JSON: {problem}" if raw.strip() else "is empty"


def plain(message: object) -> tuple[Any, Problems]:
    """Gives the message as it would arrive, with null for what JSON cannot carry, and a list of those places."""
    if isinstance(message, _TEXT):
        return parse(message), ()
    if type(message) is dict and _is_plain(message, NESTING):
        return message, ()
    problems: list[tuple[Pointer, str]] = []
    return _rebuild(message, (), problems), problems


def _is_plain(container: Any, levels_left: int) -> bool:
    """Makes the quick test that nearly every message passes."""
    if not levels_left:
        return False
    if type(container) is dict:
        try:
            "".join(container).encode()
        except (TypeError, UnicodeError):
            return False
        container = container.values()
    for value in container:
        kind = type(value)
        if kind is str:
            if not value.isascii() and not _is_text(value):
                return False
        elif kind is dict or kind is list:
            if not _is_plain(value, levels_left - 1):
                return False
        elif kind is int:
            if not _SMALLEST < value < _LARGEST:
                return False
        elif not (kind is bool or value is None or (kind is float and math.isfinite(value))):
            return False
    return True


def _is_text(value: object) -> bool:
    try:
        str.encode(value)  # type: ignore[arg-type]
    except (TypeError, UnicodeError):
        return False
    return True


def _rebuild(value: Any, place: Pointer, problems: list[tuple[Pointer, str]]) -> Any:
    """Makes a copy in JSON's own types. Tuples, and enums of text or numbers, are read as `json.dumps` reads them."""
    if isinstance(value, Mapping | list | tuple):
        if len(place) >= NESTING:
            raise refusal(TOO_DEEP)
        if not isinstance(value, Mapping):
            return [_rebuild(item, (*place, index), problems) for index, item in enumerate(value)]
        if not all(map(_is_text, value)):
            _note(problems, place, "has a key that is not text")
        names = {str.__str__(key): item for key, item in value.items() if _is_text(key)}
        return {name: _rebuild(item, (*place, name), problems) for name, item in names.items()}
    if value is None or isinstance(value, bool):
        return value
    if _is_text(value):
        return str.__str__(value)
    if isinstance(value, int) and _SMALLEST < value < _LARGEST:
        return int(value)
    if isinstance(value, float) and math.isfinite(value):
        return value if type(value) is WrittenNumber else float(value)
    if isinstance(value, Decimal) and value.is_finite() and math.isfinite(float(value)):
        return int(value) if value.as_tuple().exponent == 0 else WrittenNumber(Decimal.__str__(value))
    _note(problems, place, _why_not_json(value))
    return None


def _note(problems: list[tuple[Pointer, str]], place: Pointer, cause: str) -> None:
    if len(problems) <= limits.MESSAGE_FAULTS:  # one past the limit shows that there are more
        problems.append((place, cause))


def _why_not_json(value: object) -> str:
    if isinstance(value, str):
        return "holds half of a surrogate pair, which is no character"
    if isinstance(value, int | float | Decimal):
        return "is not a number that JSON can carry"
    advice = ': pass its `model_dump(mode="json", by_alias=True)`' if hasattr(value, "model_dump") else ""
    return f"is a Python `{type(value).__name__}`, which is not a JSON value{advice}"


def with_record_names(data: Any, given: Any) -> Any:
    """Gives back to `data`, which `plain` has made of `given`, the names that `read` gave its records."""
    if isinstance(data, list):
        return [with_record_names(*pair) for pair in zip(data, given, strict=True)]
    if not isinstance(data, dict):
        return data
    members = {name: with_record_names(item, given[name]) for name, item in data.items()}
    return NamedRecord.of(given.name, members) if isinstance(given, NamedRecord) else members
