"""A record is a message as a broker takes it."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from eventbook.files.digits import WrittenNumber, exact_number, trimmed
from eventbook.model import paths
from eventbook.model.event import Event
from eventbook.model.finding import NOTHING
from eventbook.runtime.errors import ContractError
from eventbook.runtime.topics import PLACEHOLDER


class Record(NamedTuple):
    topic: str
    key: str | None
    value: bytes
    """This is the message, encoded as its content type says."""
    headers: dict[str, str]


def _as_text(value: Any) -> str | None:
    if value is NOTHING or value is None:
        return None
    return value if isinstance(value, str) else _one_spelling(value)


def _one_spelling(value: Any) -> str:
    """Gives JSON in which equal values are spelt alike, so that equal keys reach the same partition."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{json.dumps(name)}:{_one_spelling(value[name])}" for name in sorted(value)) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_one_spelling, value)) + "]"
    if isinstance(value, WrittenNumber) and isinstance(exact_number(value.text), WrittenNumber):
        return str(trimmed(value))
    return json.dumps(value)


def key_of(event: Event, data: Any) -> str | None:
    if event.key is None:
        return None
    value = paths.value_at(event.message.unwrapped(data) if event.message else data, event.key)
    if value is NOTHING and (event.field(event.key) is None or set(paths.Each) & set(paths.parse(event.key))):
        wording = "The key of `{event}` is `{key}`, which is not one field of its schema."
        raise ContractError(wording, event=event.label, key=event.key)
    return _as_text(value)


def headers_of(event: Event, data: Any) -> dict[str, str]:
    """Gives the headers that copy the envelope's fields."""
    copied = event.envelope.headers if event.envelope else {}
    return {name: text for name, path in copied.items() if (text := _as_text(paths.value_at(data, path))) is not None}


def topic_of(event: Event, parameters: Mapping[str, object]) -> str:
    def fill(placeholder: re.Match[str]) -> str:
        if placeholder[1] not in parameters:
            wording = "The topic `{topic}` needs a value for `{name}` in `parameters`."
            raise ContractError(wording, topic=event.topic, name=placeholder[1])
        return str(parameters[placeholder[1]])

    return PLACEHOLDER.sub(fill, event.topic)
