"""Tells which of a catalog's JSON Schemas a registry's is. JSON text needs no schema to be decoded."""

import json
from collections.abc import Hashable, Sequence, Set
from functools import cached_property
from typing import Any

from eventbook.model.json_values import json_key
from eventbook.model.schema import Schema
from eventbook.model.writers import WriterSchema
from eventbook.schemas.codecs import BadWriterError, Codec, digests_of
from eventbook.schemas.json_schema.registered import JsonRegistrar

_LABELS = ("$comment", "$id", "$schema", "title")
STANDS_FOR = "x-eventbook-stands-for"
"""An export rewrites a schema. It lists here the `digests` of the original, which is what a registry holds."""


class JsonSchemaCodec(Codec):
    def __init__(self, schema: Schema | str) -> None:
        """A writer's is never read as a `Schema`, and is given as its text."""
        self._schema = schema

    @classmethod
    def of_writer(cls, writer: WriterSchema, catalog: Sequence[Codec]) -> Codec:
        codec = cls(writer.text)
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
        return {*own, *(("digest", one) for one in (self.digests if isinstance(self._schema, str) else originals))}

    @property
    def digests(self) -> list[str]:
        return digests_of(map(_unlabelled, self._documents))

    @cached_property
    def _documents(self) -> list[Any]:
        """An event's schema may have been registered as `publish` gives it, or as it stands in `site/schemas/`."""
        if isinstance(self._schema, str):
            return [json.loads(self._schema)]
        texts = JsonRegistrar().registered(self._schema, None).text, self._schema.standalone_text("")
        return list(map(json.loads, texts))


def _unlabelled(document: Any) -> Any:
    return (
        {key: value for key, value in document.items() if key not in _LABELS}
        if isinstance(document, dict)
        else document
    )
