"""Builds a Message Object for each event version."""

from dataclasses import asdict
from functools import cache
from typing import Any

from eventbook.model import paths
from eventbook.model.entry_keys import ENTRY_KEYS
from eventbook.model.event import Deprecation, Envelope, Event, FieldNote, Sample
from eventbook.model.field import Field
from eventbook.model.finding import NOTHING
from eventbook.model.schema import Schema
from eventbook.render.asyncapi.values import KAFKA_BINDING, Object, extended, stated
from eventbook.render.samples import as_written
from eventbook.schemas.embedding import holds_reference

_HEADERS = ".envelope-headers"  # no key made from a file's path starts with a dot
_EXPORTED = [(key.name, key.attribute or key.name, key.exported) for key in ENTRY_KEYS if key.exported]


class Messages:
    def __init__(self) -> None:
        self.schemas: Object = {}
        """It holds what the messages built so far need in `components.schemas`."""

    def message(self, event: Event, *, kafka: bool) -> Object:
        payload = self._embed(event.message)
        key = kafka and event.key and _scalar_schema(event.field(event.key), f"The value of {event.key}.")
        members = {
            "name": event.type,
            "title": event.title or event.label,
            "description": event.semantic,
            "contentType": event.content_type_in_use,
            "correlationId": event.correlation_id and stated(asdict(event.correlation_id)),
            "deprecated": True if event.deprecation else None,
            "tags": [{"name": tag} for tag in event.tags],
            **_policies(event),
            "x-owners": [one.value for one in event.owners],
            "x-also-on": event.also_on,
            "x-fields": {row.path: _field(row.types, row.required, row.classification) for row in event.fields},
            "headers": self._headers(event),
            "payload": payload,
            "bindings": {"kafka": {"key": key, **KAFKA_BINDING}} if key else None,
            "examples": [_example(event, one) for one in event.valid_samples if not holds_reference(one.data)],
        }
        message = extended(members, event.extensions)
        always = ("x-owner", "x-consumers", "x-fields", *(["payload"] if payload is not None else []))
        return {name: members[name] for name in members if name in message or name in always} | message

    def _embed(self, schema: Schema | None) -> Any:
        if schema is None:
            return None
        embedded = schema.embed()
        self.schemas.update(embedded.components)
        return embedded.payload

    def _headers(self, event: Event) -> Any:
        own = self._embed(event.headers)
        if not (event.envelope and event.envelope.headers):
            return own
        if _HEADERS not in self.schemas:
            self.schemas[_HEADERS] = _envelope_headers(event.envelope)
        shared = {"$ref": f"#/components/schemas/{_HEADERS}"}
        return shared if own is None else {"type": "object", "allOf": [shared, own]}


def _policies(event: Event) -> Object:
    """Gives the `x-` keys of the entry, in the order of `ENTRY_KEYS`."""
    as_json = {
        "eventVersion": event.version.value,
        "topic": event.topic if event.topic_stated else None,
        "envelope": True if event.envelope else None,
        "retention": event.retention and str(event.retention),
        "deprecated": event.deprecation and (_deprecation(event.deprecation) or True),
        "fields": {path: _note(note) for path, note in event.notes.items()},
        "headerFields": {path: _note(note) for path, note in event.header_notes.items()},
    }
    derived_after: dict[str, Object] = {
        "producers": {"x-consumers": event.consumer_names},
        "piiClassification": {"x-highest-classification": event.highest},
    }
    policies = {}
    for name, attribute, exported in _EXPORTED:
        policies[exported] = as_json[name] if name in as_json else getattr(event, attribute)
        if name in derived_after:
            policies |= derived_after[name]
    return policies


def _deprecation(deprecation: Deprecation) -> Object:
    members = {
        "since": deprecation.since,
        "sunset": deprecation.sunset,
        "replacedBy": deprecation.replaced_by,
        "lastPublished": deprecation.last_published,
        "note": deprecation.note,
    }
    return {name: str(value) for name, value in members.items() if value}


def _note(note: FieldNote) -> Object:
    members = {"classification": note.classification, "justification": note.justification}
    return stated(members | {"openEnum": note.open_enum or None, "description": note.description})


@cache
def _field(types: tuple[str, ...], required: bool, classification: str | None) -> Object:
    return {"type": " | ".join(types) or "any", "required": required, "classification": classification}


def _scalar_schema(row: Field | None, description: str) -> Object:
    types = list(row.types) if row else []
    members = {"type": types[0] if len(types) == 1 else types, "format": row and row.format}
    return stated(members | {"description": description})


def _envelope_headers(envelope: Envelope) -> Object:
    rows = {row.path: row for row in envelope.schema.flatten()}  # `envelope.fields` lacks those in the payload
    properties = {name: _scalar_schema(rows[path], f"A copy of {path}.") for name, path in envelope.headers.items()}
    return {"type": "object", "properties": properties}


def _example(event: Event, sample: Sample) -> Object:
    copied = event.envelope.headers if event.envelope else {}
    data = as_written(sample)
    values = {name: paths.value_at(data, path) for name, path in copied.items()}
    headers = {name: value for name, value in values.items() if value is not NOTHING and value is not None}
    return stated({"name": sample.label, "headers": headers}) | {"payload": data}
