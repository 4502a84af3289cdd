"""Writes the first .proto of a new event."""

from collections.abc import Sequence

from eventbook.model.errors import UsageError
from eventbook.schemas.starters import DESCRIPTION, Starter, nested, type_name_for


def starter(event: str, key: Sequence[str]) -> Starter:
    """No field can be required, so the invalid sample has the wrong type."""
    if odd := next((one for one in key if not (one.isascii() and one.isidentifier())), None):
        raise UsageError("Protobuf allows no field `{name}`. Use letters, digits and underscores.", name=odd)
    name, messages = type_name_for(event), []
    for depth, field in enumerate(key, 1):
        held = "string" if depth == len(key) else name + type_name_for(field)
        messages.append(f"message {name} {{\n  // {DESCRIPTION}\n  {held} {field} = 1;\n}}\n")
        name = held
    return Starter("\n".join(['syntax = "proto3";\n', *messages]), f"{key[0]} not text", nested(key, 1))
