"""Writes the first .proto of a new event."""

from collections.abc import Sequence
from textwrap import indent

from eventbook.model.errors import UsageError
from eventbook.schemas.starters import DESCRIPTION, Starter, nested, type_name_for


def starter(event: str, key: Sequence[str]) -> Starter:
    """No field can be required, so the invalid sample has the wrong type."""
    if odd := next((one for one in key if not (one.isascii() and one.isidentifier())), None):
        raise UsageError("Protobuf allows no field `{name}`. Use letters, digits and underscores.", name=odd)
    text = f'syntax = "proto3";\n\n{_message(type_name_for(event), key)}'
    return Starter(text, f"{key[0]} not text", nested(key, 1))


def _message(name: str, key: Sequence[str]) -> str:
    """Other messages are declared inside it, so that it is the file's only one whatever the event is called."""
    field, *rest = key
    held = f"{type_name_for(field)}Part" if rest else "string"
    body = (f"{_message(held, rest)}\n" if rest else "") + f"// {DESCRIPTION}\n{held} {field} = 1;\n"
    return f"message {name} {{\n{indent(body, '  ')}}}\n"
