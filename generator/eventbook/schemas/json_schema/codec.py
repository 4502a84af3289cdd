"""Tells which of a catalog's JSON Schemas a registry's is. JSON text needs no schema to be decoded."""

import json
from collections.abc import Hashable, Sequence, Set
from functools import cached_property

from eventbook.model.json_values import json_key
from eventbook.model.schema import Schema
from eventbook.model.writers import WriterSchema
from eventbook.schemas.codecs import BadWriterError, Codec
from eventbook.schemas.json_schema.registered import JsonRegistrar

_LABELS = ("$comment", "$id", "$schema", "title")


class JsonSchemaCodec(Codec):
    def __init__(self, schema: Schema | Set[Hashable]) -> None:
        """A writer's is never read as a `Schema`, and is given by its identities."""
        self._schema = schema

    @classmethod
    def of_writer(cls, writer: WriterSchema, catalog: Sequence[Codec]) -> Codec:
        try:
            return cls({_identity(writer.text)})
        except (ValueError, RecursionError):
            raise BadWriterError("It is not JSON.") from None

    @property
    def names(self) -> Sequence[Set[str]]:
        """A title is only a label, which unrelated schemas may share."""
        return ()

    @cached_property
    def identities(self) -> Set[Hashable]:
        """An event's schema may have been registered as `publish` gives it, or as it stands in `site/schemas/`."""
        if not isinstance(self._schema, Schema):
            return self._schema
        texts = JsonRegistrar().registered(self._schema, None).text, self._schema.standalone_text("")
        return set(map(_identity, texts))


def _identity(text: str) -> Hashable:
    document = json.loads(text)
    if isinstance(document, dict):
        document = {key: value for key, value in document.items() if key not in _LABELS}
    return json_key(document)
