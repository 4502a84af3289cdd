"""Reads one AsyncAPI message as an event."""

import re
from contextlib import suppress
from functools import partial
from typing import Any

from eventbook.files.document import Document
from eventbook.importers.model import JSON_SCHEMA, SHARED, Form, Imported, ImportedEvent, ImportedSchema, stated
from eventbook.importers.readers.asyncapi.infrastructure import key_field, schema_in
from eventbook.importers.readers.asyncapi.layers import Layers, children
from eventbook.importers.readers.asyncapi.outline import Message
from eventbook.importers.readers.extraction import Extractor
from eventbook.importers.readers.faults import reading_part
from eventbook.importers.readers.places import bare_name
from eventbook.importers.readers.sources import SourceFiles, value_at
from eventbook.importers.values import add_sample, as_list, mapping, scalar
from eventbook.model.errors import FindingsError
from eventbook.model.location import Location
from eventbook.model.version import Version

_MADE_UP_KEY = re.compile(r"((publish|subscribe)\.)?message(\.[0-9]+)?|[0-9]+")
_VERSION_KEYS = (
    "x-event-version",
    "x-eventcatalog-message-version",
    "x-ep-event-version",
    "x-message-version",
    "x-version",
)
_NAMED_AFTER_CODE = re.compile(r".*:(Subscribe)?(Message|Payload)")
"""FastStream names a message after its handler, as in `orders:_:OnOrder:Message`."""
_KIND_KEYS = ("x-eventcatalog-message-type", "x-message-type")
_EXAMPLE_KEYS = {"name", "summary", "headers", "payload"}


class MessageReader:
    def __init__(self, files: SourceFiles, into: Imported, *, is_version_2: bool) -> None:
        self._files, self._is_version_2 = files, is_version_2
        self.extractor = Extractor(files, into, follows_examples=True)
        self._reporting = partial(reading_part, into)

    def read(self, message: Message, content_type: str) -> ImportedEvent:
        event = ImportedEvent("", None, stated(topic=message.address))
        self._name(event, message, None)
        with self._reporting(event, "its schema, headers and description", "schema", "headers", "entry"):
            layers = Layers(self._files, message.where, traits_win=self._is_version_2)
            self._name(event, message, layers)
            with self._reporting(event, "its tags and `x-` keys"):
                self._label(event, layers, content_type)
            with self._reporting(event, "its description"):
                operations = (use.operation.described() for use in message.uses if use.operation and use.alone)
                event.entry |= stated(semantic=layers.described() or next(filter(None, operations), ""))
            with self._reporting(event, "its headers", "headers"):
                event.headers = self._headers(layers.places("headers"))
            with self._reporting(event, "its key"):
                if key := layers.binding("kafka", "key"):
                    path = key_field(self._files, key, _payload(layers))
                    event.entry |= {"key": path} if path else {"x-kafka-key": self._files.inlined(key)}
            with self._reporting(event, "its correlation id"):
                event.entry |= stated(correlationId=self._correlation_id(layers))
            self._examples(event, layers)
            if payload := _payload(layers):
                with self._reporting(event, "its schema", "schema"):
                    event.schema = self.extractor.read(payload, scalar(layers.get("schemaFormat")), event=event)
                self._examples_in_schema(event, payload)
        return event

    def _name(self, event: ImportedEvent, message: Message, layers: Layers | None) -> None:
        keys = [_key_of(step) for step in reversed(self._files.trail(message.where))]
        own = [scalar(layers.get(key)) if layers else "" for key in ("name", "messageId", "title")]
        names = [name for name in (*own[:2], *keys, own[2]) if name and not name.startswith("<anonymous")]
        event.anonymous = not names
        event.type = next(iter(names), "")[:200]
        is_unnamed = not names or _NAMED_AFTER_CODE.fullmatch(own[0] or own[2] or names[0])
        if layers and is_unnamed and (payload := _payload(layers)):
            trail = self._files.trail(payload)
            found = [_key_of(step, "schemas") for step in trail[:2] if step.pointer[-1:] != ("payload",)]
            found += [scalar(value_at(trail[-1].at("title")))]
            names = [name for name in found if not _NAMED_AFTER_CODE.fullmatch(name)] + names
        unnamed = [message.address or message.channel or "message"]
        event.names = list(dict.fromkeys(name[:200] for name in names if name)) or unnamed
        event.type = event.type or event.names[0]
        if own[2] and own[2] != event.name and not _NAMED_AFTER_CODE.fullmatch(own[2]):
            event.entry["title"] = own[2]

    def _correlation_id(self, message: Layers) -> Form | str:
        if not (places := message.places("correlationId")):
            return ""
        given = Layers(self._files, places[0])
        location, description = scalar(given.get("location")), given.prose("description")
        if not location:
            raise FindingsError.at(given.where, "missing-key", "It has no `location`.")
        details = stated(description=description) | given.extensions()
        return {"location": location, **details} if details else location

    def _label(self, event: ImportedEvent, layers: Layers, content_type: str) -> None:
        extensions = layers.extensions()
        for key in _VERSION_KEYS:
            places = layers.places(key) if key in extensions and not event.version else []
            if places and (version := _version_at(places[0])):
                event.version = version
                del extensions[key]
        kinds = [key for key in _KIND_KEYS if scalar(extensions.get(key)).lower() in ("event", "command", "query")]
        content_type = scalar(layers.get("contentType")) or content_type
        tags = [
            self._files.value(tag) for place in layers.places("tags")[:1] for tag in children(self._files.follow(place))
        ]
        event.entry |= stated(
            kind=kinds and extensions.pop(kinds[0]).lower(),
            tags=[name for tag in tags if (name := scalar(mapping(tag).get("name", tag)))],
            contentType=content_type,
            deprecated=layers.get("deprecated") is True or None,
            **extensions,
        )

    def _headers(self, places: list[Location]) -> ImportedSchema | None:
        """Traits add to a message's headers."""
        places = [self._files.follow(place) for place in places] if len(places) > 1 else places
        parts = [part for place in places if (part := self.extractor.read(place))]
        if any(part.suffix != JSON_SCHEMA for part in parts):
            raise FindingsError.at(places[0], "invalid-schema", "Only JSON Schema can describe headers.")
        if len(parts) < 2:
            return next(iter(parts), None)
        merged: Any = {}
        for part in reversed(parts):
            merged = _patched(merged, part.content)
        uses = [key for part in parts for key in part.uses if repr(SHARED + key) in repr(merged)]
        return ImportedSchema(merged, uses=list(dict.fromkeys(uses)))

    def _examples(self, event: ImportedEvent, layers: Layers) -> None:
        for place in layers.places("examples")[:1]:
            listed = self._files.trail(place)[-1]
            for written in children(listed) if isinstance(value_at(listed), list) else [listed]:
                with self._reporting(event, "its example"):
                    where = self._files.follow(written)
                    example = mapping(value_at(where))
                    if "payload" in example:
                        data = self._files.inlined(where.at("payload"), is_data=True)
                        add_sample(event, scalar(example.get("name")), data)
                    elif not example.keys() <= _EXAMPLE_KEYS or not isinstance(value_at(where), dict):
                        add_sample(event, "", self._files.inlined(where, is_data=True))  # 2.0 left its shape open

    def _examples_in_schema(self, event: ImportedEvent, payload: Location) -> None:
        with suppress(FindingsError):
            schema = schema_in(self._files, payload)
            where = schema.at("examples" if value_at(schema.at("examples")) else "example")
            for example in [] if event.samples else as_list(self._files.inlined(where, is_data=True)):
                if isinstance(example, dict):
                    add_sample(event, "", example)


def _payload(message: Layers) -> Location | None:
    """People also put a schema where its message belongs."""
    is_schema = isinstance(value_at(message.where.at("properties")), dict)
    return next(iter(message.places("payload")), message.where if is_schema else None)


def _version_at(where: Location) -> Version | None:
    """Gives the version as it was typed, since YAML reads `1.10` as 1.1."""
    value, source = value_at(where), where.source
    typed = source.as_typed(where.pointer) if isinstance(value, float) and isinstance(source, Document) else None
    return Version.in_message(typed or value)


def _key_of(where: Location, holder: str = "messages") -> str:
    """Gives the name under which a value is filed, if it is filed under one."""
    if not where.pointer:
        return bare_name(where.file)
    if "components" not in where.pointer and _MADE_UP_KEY.fullmatch(str(where.pointer[-1])):
        return ""
    return str(where.pointer[-1]) if where.pointer[-2:-1] in ((holder,), (), ("definitions",), ("$defs",)) else ""


def _patched(under: Any, over: Any) -> Any:
    if not (isinstance(under, dict) and isinstance(over, dict)) or "$ref" in under or "$ref" in over:
        return over
    return under | {key: _patched(under.get(key), value) for key, value in over.items()}
