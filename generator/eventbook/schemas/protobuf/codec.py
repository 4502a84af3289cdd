"""Writes and reads Protobuf's binary encoding, with Google's runtime."""

from collections.abc import Hashable, Sequence, Set
from contextlib import suppress
from functools import cached_property
from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.message import EncodeError
from google.protobuf.message_factory import GetMessageClass

from eventbook.model import limits
from eventbook.model.errors import FindingsError
from eventbook.model.graph import reached
from eventbook.model.schema import Schema
from eventbook.model.writers import WriterSchema
from eventbook.schemas.codecs import BadWriterError, BinaryCodec, Codec, CodecError, Decoder, Revision
from eventbook.schemas.floats import LARGEST_SINGLE
from eventbook.schemas.protobuf.compiler import compile_texts
from eventbook.schemas.protobuf.decoding import Printer, parsed
from eventbook.schemas.protobuf.later import later_revision
from eventbook.schemas.protobuf.registered import is_built_in
from eventbook.schemas.protobuf.schema import ProtobufSchema
from eventbook.schemas.protobuf.types import type_name

_WRITER_FILE = "the-writers-own-schema.proto"


class ProtobufCodec(BinaryCodec):
    media_words = ("protobuf", "proto")
    has_indexes = True
    schema: ProtobufSchema

    def __init__(self, schema: Schema) -> None:
        assert isinstance(schema, ProtobufSchema)
        self.schema = schema
        self._type = schema.descriptor

    @classmethod
    def of_writer(cls, writer: WriterSchema, catalog: Sequence[Codec]) -> Codec:
        """A registry has some files built in and does not hand them out, so those come from the catalog."""
        files = (file for one in catalog if isinstance(one, ProtobufCodec) for file in one.schema.files.values())
        built_in = {name: one.text for file in files for name, one in file.imports.items() if is_built_in(name)}
        texts = {**built_in, **writer.references, _WRITER_FILE: writer.text}
        try:
            compiled = compile_texts(texts, _WRITER_FILE)
        except FindingsError as error:
            raise BadWriterError(error.findings[0].message) from None
        if not (messages := compiled.main.proto.message_type):
            raise BadWriterError("It has no message.")
        return cls(ProtobufSchema(compiled, compiled.descriptor.message_types_by_name[messages[0].name]))

    def part_for(self, indexes: tuple[int, ...], body: bytes) -> Codec:
        if indexes not in self._parts:
            raise CodecError("has message indexes that lead to no message of its writer's schema")
        return self._parts[indexes]

    @cached_property
    def _parts(self) -> dict[tuple[int, ...], Codec]:
        compiled = self.schema.compiled
        find = compiled.descriptor.pool.FindMessageTypeByName
        named = _by_indexes(compiled.main.proto)
        return {indexes: ProtobufCodec(ProtobufSchema(compiled, find(name))) for indexes, name in named.items()}

    @cached_property
    def indexes(self) -> tuple[int, ...]:  # type: ignore[override]
        named = _by_indexes(self.schema.compiled.main.proto)
        return next(indexes for indexes, name in named.items() if name == self._type.full_name)

    @property
    def names(self) -> Set[str]:
        return {self._type.full_name}

    @cached_property
    def identities(self) -> Set[Hashable]:
        fields_of = self.schema.declarations.fields_of
        messages = reached([self._type], lambda one: filter(None, (field.message_type for field in fields_of(one))))
        fields = frozenset(
            (
                (message.full_name, field.number, field.name, type_name(field), field.is_repeated),
                frozenset((one.number, one.name) for one in field.enum_type.values) if field.enum_type else None,
            )
            for message in messages
            for field in fields_of(message)
        )
        return {(self._type.full_name, fields)}

    def encode(self, message: Any) -> bytes:
        return _encoded(self._type, message, drop_unknown=True)

    def encode_as_later(self, message: Any, revision: Revision) -> bytes:
        return _encoded(self._later, message, drop_unknown=False)

    @cached_property
    def _later(self) -> Descriptor:
        return later_revision(self._type)

    def decoder(self, writer: Codec) -> Decoder:
        assert isinstance(writer, ProtobufCodec)
        printer = Printer(writer.schema.declarations, self.schema.declarations)
        return lambda body: printer.values(parsed(writer._type, body), self._type)


def _encoded(type_: Descriptor, values: Any, *, drop_unknown: bool) -> bytes:
    for prepare in (None, _with_large_floats_whole):
        message = GetMessageClass(type_)()
        with suppress(json_format.Error, EncodeError, ValueError, OverflowError):  # the library's words quote the value
            given = prepare(values) if prepare else values
            json_format.ParseDict(given, message, drop_unknown, type_.file.pool, limits.FIELD_DEPTH)
            return message.SerializeToString(deterministic=True)
    raise CodecError("has a field or a value that Protobuf's encoding cannot carry")


def _with_large_floats_whole(value: Any) -> Any:
    """Java prints the largest `float` as 3.4028235e38, which rounds to it. The parser takes that only as an integer."""
    if isinstance(value, dict):
        return {name: _with_large_floats_whole(one) for name, one in value.items()}
    if isinstance(value, list):
        return list(map(_with_large_floats_whole, value))
    return int(value) if isinstance(value, float) and abs(value) > LARGEST_SINGLE else value


def _by_indexes(file: FileDescriptorProto) -> dict[tuple[int, ...], str]:
    """Gives the full name of each message, by the indexes that lead to it."""
    scope = f"{file.package}." if file.package else ""
    found: list[tuple[tuple[int, ...], str, Any]] = [
        ((index,), scope + one.name, one) for index, one in enumerate(file.message_type)
    ]
    for indexes, name, message in found:
        found += [((*indexes, index), f"{name}.{one.name}", one) for index, one in enumerate(message.nested_type)]
    return {indexes: name for indexes, name, _ in found}
