"""Writes the first JSON Schema of a new event."""

from collections.abc import Sequence
from typing import Any

from eventbook.files.json_writer import json_file
from eventbook.schemas.starters import DESCRIPTION, Starter
from eventbook.schemas.validator import META_SCHEMA


def starter(event: str, key: Sequence[str]) -> Starter:
    schema: dict[str, Any] = {"type": "string", "minLength": 1}
    for name in reversed(key):
        described = {**schema, "description": DESCRIPTION}
        schema = {"type": "object", "additionalProperties": False, "required": [name], "properties": {name: described}}
    return Starter(json_file({"$schema": META_SCHEMA, "title": event, **schema}), f"no {key[0]}", {})
