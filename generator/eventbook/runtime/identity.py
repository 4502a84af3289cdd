"""Reads how a message says which event it is."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from eventbook.files.digits import WrittenNumber
from eventbook.loading.forms import fold
from eventbook.model import paths
from eventbook.model.event import Event
from eventbook.model.field import Field
from eventbook.model.finding import NOTHING
from eventbook.model.version import Version

Getter = Callable[[Any], Any]


def getter(path: str | None) -> Getter:
    """Gives the value at `path` in a message, or `NOTHING`."""
    if path is None:
        return lambda message: NOTHING
    steps = paths.parse(path)
    if not all(isinstance(step, str) for step in steps):
        return lambda message: paths.value_at(message, path)

    def by_names(message: Any) -> Any:
        for name in steps:
            message = message.get(name, NOTHING) if type(message) is dict else NOTHING
        return message

    return by_names


_parse_version = lru_cache(maxsize=256, typed=True)(Version.in_message)


def version_of(stated: Any) -> Version | None:
    if type(stated) is WrittenNumber:
        stated = float(stated)
    kind = type(stated)
    return _parse_version(stated) if kind is int or kind is float or (kind is str and len(stated) < 200) else None


def own_tag(event: Event) -> tuple[str, str] | None:
    """Gives the path and value of a constant field that spells out the type of an event without an envelope.

    Any other constant, such as a currency, says nothing of which event a message is.
    """
    return None if event.envelope else tag_among(event.fields, event)


def tag_among(rows: Iterable[Field], event: Event) -> tuple[str, str] | None:
    for row in rows:
        value = row.values[0] if row.values and len(row.values) == 1 else None
        if (
            isinstance(value, str)
            and fold(event.type) in fold(value)
            and row.path not in event.open_enums
            and all(isinstance(step, str) for step in paths.parse(row.path))
        ):
            return row.path, value
    return None
