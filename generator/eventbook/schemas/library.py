"""Turns an entry's `schema` into a `Schema`, in whichever language it is."""

from collections.abc import Iterable
from typing import Any

from eventbook.model.errors import FindingsError
from eventbook.model.event import Envelope
from eventbook.model.grouping import grouped
from eventbook.model.location import Location
from eventbook.model.schema import Schema
from eventbook.model.version import Version
from eventbook.schemas.files import CatalogFiles, Reader, Request, locate
from eventbook.schemas.json_schema.language import JSON_SCHEMA
from eventbook.schemas.json_schema.reader import JsonSchemaReader
from eventbook.schemas.json_schema.reading.openapi import event_schema_in as event_schema_in
from eventbook.schemas.languages import BY_NAME, SCHEMA_SUFFIXES, language_of


class SchemaLibrary:
    """Reads each schema once, however many events use it. Faults raise `FindingsError`."""

    def __init__(self, files: CatalogFiles) -> None:
        self._files = files
        self._json = JsonSchemaReader(files)
        self._readers: dict[str, Reader] = {JSON_SCHEMA.name: self._json}

    def read(self, written: Any, where: Location, name: str = "") -> Schema:
        """`written` stands at `where`: a path with an optional `#/pointer`, or an inline JSON Schema."""
        if not isinstance(written, str):
            return self._json.read_inline(where)
        path, _, fragment = written.partition("#")
        return self.read_file(locate(self._files, where, path) if path else where.file, fragment, where, name)

    def read_file(self, file: str, fragment: str = "", where: Location | None = None, name: str = "") -> Schema:
        """`name` is the type of the event that asks."""
        return self._reader(language_of(file).name).read(Request(file, fragment, where, name))

    def read_ahead(self, files: Iterable[str]) -> None:
        """Tells each language's reader which of its files are about to be read."""
        for language, own in grouped((language_of(file).name, file) for file in files).items():
            self._reader(language).read_ahead(own)

    def _reader(self, language: str) -> Reader:
        if language not in self._readers:
            self._readers[language] = BY_NAME[language].reader(self._files)
        return self._readers[language]

    def read_json(self, written: Any, where: Location) -> Schema:
        """Reads an envelope or headers, which no other language can describe."""
        schema = self.read(written, where)
        if not takes_envelope(schema):
            message = "This must be a JSON Schema, not {language}."
            raise FindingsError.at(where, "invalid-value", message, language=schema.language)
        return schema

    def enclose(self, envelope: Envelope, payload: Schema | None, event_type: str, version: Version) -> Schema:
        enclose = BY_NAME[(payload or envelope.schema).language].enclose
        assert enclose
        return enclose(envelope, payload, event_type, version)


def takes_envelope(schema: Schema | None) -> bool:
    return schema is None or BY_NAME[schema.language].enclose is not None


def looks_like_schema(file: str, data: Any = None) -> bool:
    telling = ("$schema", "$defs", "definitions", "properties", "allOf", "anyOf", "oneOf")
    has_keywords = isinstance(data, dict) and not data.keys().isdisjoint(telling)
    return has_keywords or file.lower().endswith(SCHEMA_SUFFIXES) or event_schema_in(data) is not None
