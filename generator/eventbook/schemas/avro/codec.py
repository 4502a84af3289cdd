"""Writes and reads Avro's binary encoding, with fastavro."""

import json
from collections.abc import Hashable, Sequence, Set
from functools import cached_property
from io import BytesIO
from typing import Any

import fastavro
from fastavro.schema import fingerprint, to_parsing_canonical_form

from eventbook.model.schema import Schema
from eventbook.model.writers import WriterSchema
from eventbook.schemas.avro.bundle import bundle
from eventbook.schemas.avro.decoding import Resolver
from eventbook.schemas.avro.encoding import Encoder
from eventbook.schemas.avro.schema import AvroSchema
from eventbook.schemas.avro.types import RecordField, Type, reachable
from eventbook.schemas.avro.wire import WireReader
from eventbook.schemas.avro.writers import later_revision, parsed, read_writer
from eventbook.schemas.codecs import BinaryCodec, Codec, CodecError, Decoder, Revision


class AvroCodec(BinaryCodec):
    media_words = ("avro",)

    def __init__(self, schema: Schema, whole: Type | None = None) -> None:
        """`whole` is the union that the schema is a branch of, where messages are written under that."""
        assert isinstance(schema, AvroSchema)
        self.schema = schema
        self._root = schema.root
        self._whole = whole or schema.root

    @classmethod
    def of_writer(cls, writer: WriterSchema, catalog: Sequence[Codec]) -> Codec:
        return cls(AvroSchema(read_writer(writer)))

    def part_for(self, indexes: tuple[int, ...], body: bytes) -> Codec:
        """Several events can share a subject as the branches of one union."""
        if self._root.kind != "union":
            return self
        try:
            return self._parts.get(fastavro.schemaless_reader(BytesIO(body), "long", None), self)  # type: ignore[arg-type]
        except (EOFError, IndexError):
            return self

    @cached_property
    def _parts(self) -> dict[int, Codec]:
        return {index: AvroCodec(AvroSchema(one), self._root) for index, one in enumerate(self._root.parts) if one.name}

    @cached_property
    def names(self) -> Set[str]:
        return {name for one in self._root.branches if one.kind != "null" for name in (one.tag, *one.aliases)}

    @cached_property
    def short_names(self) -> Set[str]:
        return {name.rpartition(".")[2] for name in self.names}

    @cached_property
    def identities(self) -> Set[Hashable]:
        return {_identity(self._root), _identity(self._whole)}

    @cached_property
    def fingerprint(self) -> str:  # type: ignore[override]
        return fingerprint(_canonical_form(self._root), "CRC-64-AVRO")

    @cached_property
    def _wire_schema(self) -> Any:
        return fastavro.parse_schema(bundle(self._root, wire_only=True))

    @cached_property
    def _wire(self) -> WireReader:
        return WireReader(self._whole)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._root)

    @cached_property
    def _json_encoder(self) -> Encoder:
        return Encoder(self._root, as_json=True)

    def encode(self, message: Any) -> bytes:
        stream = BytesIO()
        try:
            fastavro.schemaless_writer(stream, self._wire_schema, self._encoder.datum(message))
        except RecursionError:
            raise CodecError("is nested too deeply to be encoded") from None
        if self._wire.is_recursive:
            self._wire.read(stream.getvalue())  # fastavro writes more levels than it reads
        return stream.getvalue()

    def as_own_json(self, message: Any) -> Any:
        return self._json_encoder.datum(message)

    def decoder(self, writer: Codec) -> Decoder:
        assert isinstance(writer, AvroCodec)
        wire = writer._wire
        resolve = Resolver(wire, _default_of).compile(writer._whole, self._root)
        return lambda body: resolve(wire.read(body))

    def imagined(self, revision: Revision) -> WriterSchema:
        return WriterSchema(AvroSchema.language, json.dumps(later_revision(self._root, revision)))

    def encode_as_later(self, message: Any, revision: Revision) -> bytes:
        return AvroCodec(AvroSchema(parsed(later_revision(self._root, revision)))).encode(message)


def _canonical_form(root: Type) -> str:
    return to_parsing_canonical_form(bundle(root, wire_only=True))


def _identity(root: Type) -> Hashable:
    """The canonical form leaves out logical types, which say what a value means."""
    meanings = [(one.logical, one.digits if one.logical == "decimal" else None) for one in reachable(root)]
    return _canonical_form(root), *meanings


def _default_of(field: RecordField) -> Any:
    """Gives a default in the form that the field's written values are read in."""
    codec = AvroCodec(AvroSchema(field.type))
    try:
        return codec.decoder(codec)(codec.encode(field.default))
    except CodecError:  # such as the text "0.00" for a decimal, which is no fault of the message that lacks the field
        return field.default
