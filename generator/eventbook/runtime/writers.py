"""Finds the schema that a framed message was written with, and the contracts that it belongs to."""

import time
from collections.abc import Mapping, Sequence
from functools import cached_property
from threading import Lock
from typing import Generic, NamedTuple, TypeVar

from eventbook.model.writers import SchemaId, Writers, WriterSchema
from eventbook.runtime.check import IMAGINED_IDS, Check
from eventbook.runtime.errors import ContractError, UnknownSchemaError
from eventbook.schemas import framing
from eventbook.schemas.codecs import BadWriterError, Codec
from eventbook.schemas.languages import BY_NAME

_Check = TypeVar("_Check", bound=Check)
_RETRY_SECONDS = 60
"""An id that nobody knew is asked for again after this long, since a registry's replica may lag."""
_REMEMBERED_MISSES = 10_000


class Writer(NamedTuple, Generic[_Check]):
    codec: Codec
    exact: Sequence[_Check]
    """These contracts have this very schema."""
    related: Sequence[_Check]
    """These have it, or else are revisions of it by their names."""


class WriterBook(Generic[_Check]):
    """It asks for each id once, however many threads want it. A lookup that raises is not remembered."""

    def __init__(self, contracts: Sequence[_Check], source: Writers | None) -> None:
        self._contracts = contracts
        self._source = source
        self._lock = Lock()
        self._schemas: dict[SchemaId, WriterSchema] = {}
        self._missed_at: dict[SchemaId, float] = {}
        self._codecs: dict[SchemaId, Codec | str] = {}
        self._writers: dict[Codec, Writer[_Check]] = {}

    def can_look_up(self, schema_id: SchemaId) -> bool:
        return self._source is not None or is_imagined(schema_id)

    def schema(self, schema_id: SchemaId) -> WriterSchema | None:
        if schema_id in self._schemas:
            return self._schemas[schema_id]
        with self._lock:
            is_due = time.monotonic() >= self._missed_at.get(schema_id, -float("inf")) + _RETRY_SECONDS
            if schema_id not in self._schemas and is_due:
                self._look_up(schema_id)
        return self._schemas.get(schema_id)

    def _look_up(self, schema_id: SchemaId) -> None:
        source = self._imagined.get if is_imagined(schema_id) else self._source
        if source and (found := source(schema_id)):
            if found.language not in BY_NAME or BY_NAME[found.language].codec is None:
                wording = "The schema with the id {id} is in `{language}`, which is not Avro, Protobuf or JSON Schema."
                raise ContractError(wording, id=schema_id, language=found.language)
            self._schemas[schema_id] = found
            return
        if len(self._missed_at) >= _REMEMBERED_MISSES:
            self._missed_at.clear()
        self._missed_at[schema_id] = time.monotonic()

    @cached_property
    def _imagined(self) -> Mapping[SchemaId, WriterSchema]:
        return {number: schema for one in self._contracts for number, schema in one.imagined.values()}

    def writer(self, schema_id: SchemaId, rest: bytes, body: bytes | None) -> tuple[Writer[_Check], bytes]:
        """`rest` follows the id, and holds the body too unless that is given. Gives the body as well.

        Raises `UnknownSchemaError` or `CodecError`.
        """
        schema = self.schema(schema_id)
        if schema is None:
            raise UnknownSchemaError.of(schema_id, "which no schema has")
        whole = self._codecs.get(schema_id) or self._read(schema_id, schema)
        if isinstance(whole, str):
            raise UnknownSchemaError.of(schema_id, f"whose schema cannot be read ({whole.rstrip('.')})")
        indexes, rest = framing.split_indexes(rest) if whole.has_indexes else ((), rest)
        body = rest if body is None else body
        codec = whole.part_for(indexes, body)
        if codec not in self._writers:
            self._writers[codec] = self._matched(codec)
        return self._writers[codec], body

    def _read(self, schema_id: SchemaId, schema: WriterSchema) -> Codec | str:
        """Gives the schema's codec, or else what is wrong with it."""
        load_codec = BY_NAME[schema.language].codec
        assert load_codec
        with self._lock:
            if schema_id not in self._codecs:
                try:
                    self._codecs[schema_id] = load_codec().of_writer(schema)
                except BadWriterError as error:
                    self._codecs[schema_id] = str(error)
        return self._codecs[schema_id]

    def _matched(self, codec: Codec) -> Writer[_Check]:
        peers = [(one, own) for one in self._contracts if (own := one.codec) and type(own) is type(codec)]
        for rank, names in enumerate(codec.names):
            if named := [(one, own) for one, own in peers if any(name in own.names[rank] for name in names)]:
                exact = [one for one, own in named if own.identity == codec.identity]
                return Writer(codec, exact, exact or [one for one, _ in named])
        exact = [one for one, own in peers if own.identity == codec.identity]
        return Writer(codec, exact, exact)


def is_imagined(schema_id: SchemaId) -> bool:
    return isinstance(schema_id, int) and schema_id >= IMAGINED_IDS
