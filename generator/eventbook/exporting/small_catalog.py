"""Writes a catalog of one service's events. It holds what bears on their messages, and so changes only with that."""

import posixpath
from collections.abc import Iterator, Sequence
from typing import Any

from eventbook.exporting.cases import NOT_JSON
from eventbook.exporting.selection import Chosen
from eventbook.files.json_writer import json_file
from eventbook.files.yaml_writer import to_yaml
from eventbook.model.catalog import Catalog, OtherEvents, Service
from eventbook.model.resources import CONTRACTS
from eventbook.model.schema import Schema
from eventbook.render.names import slug
from eventbook.schemas.exports import Exported
from eventbook.schemas.languages import exporter_of

_NOTICE = "# Written by `eventbook export`. Edit the catalog that it came from, not this file.\n"
_SCHEMAS = "schemas"
Files = Iterator[tuple[str, str | bytes]]


def small_catalog(catalog: Catalog, service: Service, chosen: Sequence[Chosen], others: OtherEvents) -> Files:
    settings: dict[str, Any] = {"title": f"Events of {service.name}"[:500]}
    if envelope := catalog.settings.envelope:
        schema = _copy("envelope", envelope.schema)
        assert schema
        yield from _files_of(schema)
        stated = {key: value for key, value in catalog.settings.values["envelope"].items() if not key.startswith("x-")}
        settings["envelope"] = stated | {"schema": f"{_SCHEMAS}/{schema.main}"}
    settings["otherEvents"] = {key: value for key, value in others._asdict().items() if value}
    yield f"{CONTRACTS}/catalog.yaml", _NOTICE + to_yaml(settings)
    consumed = [{"event": one.event.type, "version": one.event.version.value} for one in chosen if one.subscriptions]
    yield f"{CONTRACTS}/services/{slug(service.name)}.yaml", _yaml({"name": service.name, "consumes": consumed})
    for one in chosen:
        yield from _event(one)


def _event(chosen: Chosen) -> Files:
    """Its entry and samples keep their file names, which give the cases their ids and their order."""
    event, folder = chosen.event, f"{CONTRACTS}/events/{chosen.name}"
    entry = {
        "eventType": event.type,
        "eventVersion": event.version.value,
        "producers": list(event.producers) if chosen.is_produced else None,
        "topic": event.topic if event.topic_stated else None,
        "alsoOn": list(event.also_on),
        "key": event.key,
        "schemaRef": event.schema_ref,
        "contentType": event.content_type,
        "envelope": None if event.envelope else False,
        "fields": {path: {"openEnum": True} for path in event.open_enums},
    }
    for key, name, schema in (
        ("schema", chosen.name, event.schema),
        ("headers", f"{chosen.name}Headers", event.headers),
    ):
        if copy := schema and _copy(name, schema):
            yield from _files_of(copy)
            entry[key] = f"../../{_SCHEMAS}/{copy.main}" + (f"#{copy.fragment}" if copy.fragment else "")
    yield f"{folder}/{posixpath.basename(event.location.file)}", _yaml(entry)
    for sample in event.samples if chosen.is_used else ():
        content = NOT_JSON if sample.unreadable else json_file(sample.data)
        yield f"{folder}/samples/{posixpath.basename(sample.location.file)}", content


def _copy(name: str, schema: Schema) -> Exported | None:
    exporter = exporter_of(schema)
    return exporter.for_catalog(name, schema) if exporter else None


def _files_of(schema: Exported) -> Files:
    return ((f"{CONTRACTS}/{_SCHEMAS}/{path}", text) for path, text in schema.files.items())


def _yaml(values: dict[str, Any]) -> str:
    return _NOTICE + to_yaml({key: value for key, value in values.items() if value not in (None, [], {})})
