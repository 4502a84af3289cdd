"""Holds what the languages share in writing the first schema of a new event."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

DESCRIPTION = "Identifies what the message is about."


class Starter(NamedTuple):
    """This is a schema with one field of text, and a payload that it refuses."""

    text: str
    flaw: str
    """This says what is wrong with `invalid`, for the name of its sample."""
    invalid: Any


def nested(key: Sequence[str], value: Any) -> Any:
    for name in reversed(key):
        value = {name: value}
    return value


def type_name_for(name: str) -> str:
    """Gives `ShopOrderPlaced` for `shop.order-placed`, which every language takes as a name."""
    joined = "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", name))
    return joined if joined[:1].isalpha() else f"Event{joined}"
