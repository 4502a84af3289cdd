"""Compares values as JSON does: `true` is not 1, 1.0 is 1, and the order of keys does not count."""

from collections.abc import Hashable, Iterable
from typing import Any

_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array", dict: "object"}


class NamedRecord(dict[str, Any]):
    """This object was sent in a union, and may not show in which branch. `name` is its record's full name, or `map`."""

    name: str

    @classmethod
    def of(cls, name: str, members: dict[str, Any]) -> "NamedRecord":
        record = cls(members)
        record.name = name
        return record


class UnnamedField(str):
    """This key stands for a field that came as a number alone. A producer is told of it, and a consumer is not."""


def json_type(value: Any) -> str:
    return "integer" if type(value) is float and value.is_integer() else _TYPES.get(type(value), "null")


def json_key(value: Any) -> Hashable:
    """Gives a hashable stand-in that is equal for equal values."""
    if type(value) is str:
        return value
    if isinstance(value, dict):
        return frozenset([(key, json_key(item)) for key, item in value.items()])
    if isinstance(value, list):
        return (list, *map(json_key, value))
    return (bool, value) if isinstance(value, bool) else value


def same_json(one: Any, other: Any) -> bool:
    return bool(one == other) and json_key(one) == json_key(other)


def distinct(values: Iterable[Any]) -> tuple[Any, ...]:
    return tuple({json_key(value): value for value in values}.values())


def holds_at_most(value: Any, most: int) -> bool:
    """Tells whether it is made of no more than that many values. It counts no further."""
    found = [value]
    for one in found:
        if isinstance(one, dict | list):
            if len(found) + len(one) > most:
                return False
            found += one.values() if isinstance(one, dict) else one
    return True
