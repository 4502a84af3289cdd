"""Tells which of a catalog's JSON Schemas a registry's is. JSON text needs no schema to be decoded."""

import json
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

from eventbook.model.json_values import json_key
from eventbook.model.schema import Schema
from eventbook.model.writers import WriterSchema
from eventbook.schemas.codecs import BadWriterError, Codec

_LABELS = ("$comment", "$id", "$schema", "title")


class JsonSchemaCodec(Codec):
    def __init__(self, schema: Schema | str) -> None:
        self._schema = schema

    @classmethod
    def of_writer(cls, writer: WriterSchema) -> Codec:
        codec = cls(writer.text)
        try:
            codec.identity  # noqa: B018
        except (ValueError, RecursionError):
            raise BadWriterError("It is not JSON.") from None
        return codec

    @cached_property
    def _document(self) -> Any:
        return json.loads(self._schema if isinstance(self._schema, str) else self._schema.standalone_text(""))

    @property
    def names(self) -> Sequence[Collection[str]]:
        """A title is only a label, which unrelated schemas may share."""
        return ()

    @cached_property
    def identity(self) -> object:
        document = self._document
        if isinstance(document, dict):
            document = {key: value for key, value in document.items() if key not in _LABELS}
        return json_key(document)
