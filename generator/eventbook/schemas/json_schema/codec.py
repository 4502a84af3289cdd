"""Tells which of a catalog's JSON Schemas a registry's is. JSON text needs no schema to be decoded."""

import json
from collections.abc import Hashable, Sequence, Set
from contextlib import suppress
from functools import cached_property
from typing import Any

from eventbook.model.errors import FindingsError
from eventbook.model.field import Field
from eventbook.model.json_values import json_key
from eventbook.model.schema import Schema
from eventbook.model.writers import WriterSchema
from eventbook.schemas.codecs import BadWriterError, Codec, digests_of
from eventbook.schemas.json_schema.registered import JsonRegistrar, read_writer, says_the_same
from eventbook.schemas.json_schema.schema import JsonSchema

_LABELS = ("$comment", "$id", "$schema", "title")
STANDS_FOR = "x-eventbook-stands-for"
"""An export rewrites a schema. It lists here the `digests` of the original, which is what a registry holds."""


class JsonSchemaCodec(Codec):
    def __init__(self, schema: Schema | WriterSchema) -> None:
        self._schema = schema

    @classmethod
    def of_writer(cls, writer: WriterSchema, catalog: Sequence[Codec]) -> Codec:
        codec = cls(writer)
        try:
            codec.identities  # noqa: B018
        except (ValueError, RecursionError):
            raise BadWriterError("It is not JSON.") from None
        return codec

    @property
    def names(self) -> Set[str]:
        """A title is only a label, which unrelated schemas may share."""
        return frozenset()

    @cached_property
    def known_as(self) -> Set[str]:
        titles = (one.get("title") for one in self._documents if isinstance(one, dict))
        return {one for one in titles if isinstance(one, str)}

    @cached_property
    def identities(self) -> Set[Hashable]:
        stated = (one.get(STANDS_FOR) for one in self._documents if isinstance(one, dict))
        originals = (digest for one in stated if isinstance(one, list) for digest in map(str, one))
        own = (json_key(_unlabelled(one)) for one in self._documents)
        digests = self.digests if isinstance(self._schema, WriterSchema) else originals
        return {*own, *(("digest", one) for one in digests)}

    def is_same_as(self, own: Codec) -> bool:
        """An import turns a registry's references into files, so the texts differ where the schemas do not."""
        assert isinstance(own, JsonSchemaCodec)
        if super().is_same_as(own):
            return True
        has_references = isinstance(self._schema, WriterSchema) and self._schema.references
        return bool(has_references and self._read and own._read and says_the_same(self._read, own._read))

    def is_revision_of(self, own: Codec) -> bool:
        assert isinstance(own, JsonSchemaCodec)
        return not self.known_as.isdisjoint(own.known_as) and self._is_nested_with(own) and not self._contradicts(own)

    def may_be_revision_of(self, own: Codec) -> bool:
        """The gate lets a title change and a field be added, and a waiver lets a field go."""
        assert isinstance(own, JsonSchemaCodec)
        if self._contradicts(own):
            return False
        if self._is_nested_with(own):
            return True
        titles = self.known_as, own.known_as
        return bool(titles[0] & titles[1] if all(titles) else self._top_fields.keys() & own._top_fields.keys())

    def _is_nested_with(self, own: "JsonSchemaCodec") -> bool:
        """Tells whether one of them has every field of the other."""
        theirs, ours = self._top_fields.keys(), own._top_fields.keys()
        return theirs <= ours or ours <= theirs

    def _contradicts(self, own: "JsonSchemaCodec") -> bool:
        """Tells whether a field that every message has, such as its type, can have no value that both allow."""
        pairs = ((row, self._top_fields.get(path)) for path, row in own._top_fields.items() if row.required)
        return any(
            ours.values and theirs and theirs.values and not any(one in theirs.values for one in ours.values)
            for ours, theirs in pairs
        )

    @cached_property
    def _read(self) -> JsonSchema | None:
        """A writer's schema that eventbook cannot read does not keep its messages from being read."""
        if not isinstance(self._schema, WriterSchema):
            assert isinstance(self._schema, JsonSchema)
            return self._schema
        with suppress(FindingsError):
            return read_writer(self._schema)
        return None

    @cached_property
    def _top_fields(self) -> dict[str, Field]:
        return {row.path: row for row in self._read.flatten() if row.parent == ""} if self._read else {}

    @property
    def digests(self) -> list[str]:
        return digests_of(map(_unlabelled, self._documents))

    @cached_property
    def _documents(self) -> list[Any]:
        """An event's schema may have been registered as `publish` gives it, or as it stands in `site/schemas/`."""
        if isinstance(self._schema, WriterSchema):
            return [json.loads(self._schema.text)]
        texts = JsonRegistrar().registered(self._schema, None).text, self._schema.standalone_text("")
        return list(map(json.loads, texts))


def _unlabelled(document: Any) -> Any:
    return (
        {key: value for key, value in document.items() if key not in _LABELS}
        if isinstance(document, dict)
        else document
    )
