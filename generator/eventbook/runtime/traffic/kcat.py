"""Reads the records that `kcat -J` writes.

kcat escapes control characters, and writes every other byte of a key, a header or a payload as it is. So its lines
need not be UTF-8. The capture gives such a byte as a lone surrogate, which becomes the byte again here.
"""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from eventbook.model import limits
from eventbook.model.finding import NOTHING
from eventbook.runtime.messages import parse, refusal

START = '{"topic":'
_ALWAYS = frozenset({"topic", "partition", "offset", "payload"})
_MAYBE = _ALWAYS | {
    *("tstype", "ts", "broker", "headers", "key"),
    *("key_error", "payload_error", "key_schema_id", "value_schema_id"),
}


class Decoded(NamedTuple):
    """kcat, or a tool after it, has turned the bytes into this value. It is `NOTHING` where kcat could not."""

    value: Any


class Record(NamedTuple):
    topic: str
    partition: int
    offset: int
    key: bytes | Decoded | None
    payload: bytes | Decoded | None
    headers: dict[str, list[bytes]]
    """Kafka lets a name occur more than once. A header whose value is null is left out."""
    schema_id: int | None
    """kcat took this id off a payload that it decoded."""


def is_record(data: Any) -> bool:
    """Some captures leave a null key out."""
    return type(data) is dict and _ALWAYS <= data.keys() <= _MAYBE and ("key" in data or "tstype" in data)


def parse_with_bytes(text: str) -> Any:
    """Gives the value of JSON text, as `parse` does, but lets a record hold bytes that are not UTF-8."""
    try:
        return parse(text.encode())
    except UnicodeEncodeError:
        pass
    with suppress(ValueError, RecursionError):
        if len(text) <= limits.FILE_BYTES and is_record(data := _decode_leniently(text)):
            return data
    return parse(text)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(data := dict(pairs)) < len(pairs):
        raise ValueError
    return data


_decode_leniently = json.JSONDecoder(object_pairs_hook=_without_repeats).decode


def record_of(data: dict[str, Any]) -> Record:
    """Raises `InvalidMessageError` for one that kcat cannot have written."""
    schema_id = data.get("value_schema_id")
    try:
        return Record(
            str.__str__(data["topic"]),
            int(data["partition"]),
            int(data["offset"]),
            _part(data.get("key"), "key_error" in data, "key_schema_id" in data),
            _part(data["payload"], "payload_error" in data, schema_id is not None),
            _headers(data.get("headers") or ()),
            schema_id if type(schema_id) is int else None,
        )
    except (TypeError, ValueError, OverflowError):
        pass
    raise refusal("is a record in a form that `kcat -J` does not write")


def _part(value: Any, has_failed: bool, is_decoded: bool) -> bytes | Decoded | None:
    if has_failed:
        return Decoded(NOTHING)
    if type(value) is str and not is_decoded:
        return value.encode("utf-8", "surrogateescape")
    return None if value is None else Decoded(value)


def _headers(written: Any) -> dict[str, list[bytes]]:
    """kcat writes one list of names and values in turn. Asked for a map, it gives each name a list of values."""
    if isinstance(written, dict):
        written = [part for name, own in written.items() for one in _as_list(own) for part in (name, one)]
    headers: dict[str, list[bytes]] = {}
    parts = iter(written)
    for name, value in zip(parts, parts, strict=True):
        if value is not None:
            headers.setdefault(str.__str__(name), []).append(str.encode(value, "utf-8", "surrogateescape"))
    return headers


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
