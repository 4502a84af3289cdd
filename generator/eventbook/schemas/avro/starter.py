"""Writes the first .avsc of a new event."""

from collections.abc import Sequence
from typing import Any

from eventbook.files.json_writer import json_file
from eventbook.schemas.starters import DESCRIPTION, Starter, type_name_for


def starter(event: str, key: Sequence[str]) -> Starter:
    return Starter(json_file(_record(type_name_for(event), key)), f"no {key[0]}", {})


def _record(name: str, key: Sequence[str]) -> dict[str, Any]:
    field, *rest = key
    held = _record(name + type_name_for(field), rest) if rest else "string"
    return {"type": "record", "name": name, "fields": [{"name": field, "type": held, "doc": DESCRIPTION}]}
