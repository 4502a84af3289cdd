"""Plans the files of a new event. Only what the user states goes into its entry."""

import copy
from collections.abc import Mapping
from typing import Any

from eventbook.files.json_writer import json_file
from eventbook.files.tree import FileTree
from eventbook.files.yaml_writer import to_yaml
from eventbook.model import paths
from eventbook.model.catalog import Catalog
from eventbook.model.entry_keys import ENTRY_KEYS
from eventbook.model.errors import UsageError
from eventbook.model.event import Envelope
from eventbook.model.finding import NOTHING
from eventbook.model.resources import CONTRACTS, EVENT
from eventbook.model.version import Version
from eventbook.render.names import digest, slug
from eventbook.scaffold import editor_hints
from eventbook.scaffold.create import Plan
from eventbook.schemas.capabilities import Language
from eventbook.schemas.starters import nested

_BY_FORMAT = {
    "uuid": "00000000-0000-4000-8000-000000000001",
    "date-time": "2026-01-01T12:00:00Z",
    "date": "2026-01-01",
    "uri": "https://example.com/",
}
_BY_TYPE: Mapping[str, Any] = {"integer": 1, "number": 1, "boolean": False, "object": {}, "array": [], "null": None}


def first_version(
    catalog: Catalog, tree: FileTree, name: str, version: Version, stated: Mapping[str, str], language: Language
) -> Plan:
    """`stated` holds values for the entry, by key."""
    assert language.starter
    envelope = envelope_for(catalog, language)
    folder = f"{CONTRACTS}/events" + (f"/{slug(stated['domain'])}" if "domain" in stated else "")
    base = slug(name)
    if any(slug(other) == base for other in catalog.versions):
        base += f"-{digest(name)}"
    stem = f"{base}-v{version}"
    values: dict[str, Any] = {"eventType": name, "eventVersion": version.value, **stated}
    if envelope and envelope.schema_ref:
        values["schemaRef"] = f"{base}.v{version}"
    names = _names_of_id(stated.get("key"), envelope)
    schema = language.starter(name, names)
    valid, invalid = nested(names, "example-1"), schema.invalid
    if envelope:
        valid, invalid = (_enclosed(catalog, envelope, values, payload) for payload in (valid, invalid))
    entry = f"{folder}/{stem}.event.yaml"
    hint = editor_hints.modeline(entry, EVENT) if tree.exists(editor_hints.schema_path(EVENT)) else ""
    return {
        entry: hint + to_yaml(values) + _prompts(catalog, envelope, values),
        f"{folder}/{stem}{language.suffixes[0]}": schema.text,
        f"{folder}/samples/{stem}.valid.json": json_file(valid),
        f"{folder}/samples/{stem}.{slug(schema.flaw)}.invalid.json": json_file(invalid),
    }


def envelope_for(catalog: Catalog, language: Language) -> Envelope | None:
    return catalog.settings.envelope if language.enclose else None


def _prompts(catalog: Catalog, envelope: Envelope | None, values: Mapping[str, Any]) -> str:
    levels = ", ".join(catalog.settings.classifications.levels)
    words = {"id": paths.join(envelope.payload if envelope else "", "id"), "levels": levels}
    lacking = (key for key in ENTRY_KEYS if key.name not in values)
    lines = [f"# {key.name}: <{key.prompt.format(hint=key.hint, **words)}>" for key in lacking if key.prompt]
    return "".join(" ".join(line.split()) + "\n" for line in lines)


def _names_of_id(key: str | None, envelope: Envelope | None) -> list[str]:
    """Gives the path, inside the payload, of its one field: the key, unless the envelope has that."""
    try:
        path = paths.canonical(key or "")
    except ValueError as error:
        raise UsageError("--key: {cause}", cause=error) from None
    if not path or (envelope and any(row.path == path for row in envelope.fields)):
        return ["id"]
    root = envelope.payload if envelope else ""
    steps = paths.parse(path)[len(paths.parse(root)) :]
    if not paths.within(path, root) or not steps or not all(isinstance(step, str) for step in steps):
        message = "--key must be one field's path from the message's root, such as {example}."
        raise UsageError(message, example=paths.join(root, "id"))
    return [str(step) for step in steps]


def _enclosed(catalog: Catalog, envelope: Envelope, entry: Mapping[str, Any], payload: Any) -> Any:
    # The catalog's own samples know how to satisfy the envelope's patterns.
    known = (sample.data for event in catalog.events if event.envelope for sample in event.valid_samples)
    model = next((data for data in known if not envelope.schema.violations(data)), None)
    message: dict[str, Any] = {}
    parents = {row.parent for row in envelope.fields}
    for row in envelope.fields:
        if row.required and isinstance(paths.value_at(message, row.parent or ""), dict) and "[]" not in row.path:
            borrowed = paths.value_at(model, row.path)
            kind = "object" if row.path in parents and "object" in row.types else next(iter(row.types), "")
            by_type = _BY_TYPE.get(kind, "example")
            placeholder = row.values[0] if row.values else _BY_FORMAT.get(row.format or "", by_type)
            _put(message, row.path, copy.deepcopy(placeholder if borrowed is NOTHING else borrowed))
    as_text = any(row.path == envelope.version and row.types[:1] == ("string",) for row in envelope.fields)
    own = {
        envelope.type: entry["eventType"],
        envelope.version: str(entry["eventVersion"]) if as_text else entry["eventVersion"],
        envelope.schema_ref: entry.get("schemaRef"),
        envelope.payload: payload,
    }
    if "owner" in entry and any(row.path == envelope.producer and "string" in row.types for row in envelope.fields):
        own[envelope.producer] = entry["owner"]
    for path, value in own.items():
        if path:
            _put(message, path, value)
    return message


def _put(message: dict[Any, Any], path: str, value: Any) -> None:
    *parents, last = paths.parse(path)
    for step in parents:
        if not isinstance(message.get(step), dict):
            message[step] = {}
        message = message[step]
    message[last] = value
