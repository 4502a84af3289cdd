"""Confluent's framing says which schema a message was written with.

A prefix is a zero byte and a four-byte id. A header holds either that, or a byte 1 and a sixteen-byte GUID.
For Protobuf both go on with indexes, which pick one of the schema's messages.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple
from uuid import UUID

from eventbook.model.writers import SchemaId
from eventbook.schemas import varints
from eventbook.schemas.codecs import CodecError

VALUE_HEADER = "__value_schema_id"
KEY_HEADER = "__key_schema_id"
_PREFIX_BYTES = 5
_GUID_BYTES = 17
_MOST_INDEXES = 100
_BAD_INDEXES = "has no valid message indexes after its schema id"


class Frame(NamedTuple):
    schema_id: SchemaId
    rest: bytes
    """This follows the id."""
    body: bytes | None = None
    """Where the id is in a header, this is the record's value. Otherwise the body is the end of `rest`."""

    def split(self, has_indexes: bool) -> tuple[tuple[int, ...], bytes]:
        """Gives the indexes, in a language that has them, and the body. Raises `CodecError`."""
        indexes, rest = _split_indexes(self.rest) if has_indexes else ((), self.rest)
        return indexes, rest if self.body is None else self.body


def in_prefix(value: bytes) -> Frame | None:
    """Plain Avro may begin as a prefix does."""
    if len(value) < _PREFIX_BYTES or value[0] != 0:
        return None
    return Frame(int.from_bytes(value[1:_PREFIX_BYTES]), value[_PREFIX_BYTES:])


def in_header(header: bytes, body: bytes) -> Frame:
    """Reads `VALUE_HEADER` or `KEY_HEADER`. Raises `CodecError`."""
    if len(header) >= _GUID_BYTES and header[0] == 1:
        return Frame(UUID(bytes=header[1:_GUID_BYTES]), header[_GUID_BYTES:], body)
    if frame := in_prefix(header):
        return frame._replace(body=body)
    raise CodecError("has a header for its schema id that holds none")


def _split_indexes(rest: bytes) -> tuple[tuple[int, ...], bytes]:
    """A count comes first. A count of zero stands for the file's first message."""
    count, at = _read_number(rest, 0)
    if count > _MOST_INDEXES:
        raise CodecError(_BAD_INDEXES)
    indexes = []
    for _ in range(count):
        index, at = _read_number(rest, at)
        indexes.append(index)
    return tuple(indexes) or (0,), rest[at:]


def prefix(schema_id: int, indexes: Sequence[int] = ()) -> bytes:
    numbers = () if not indexes else (0,) if tuple(indexes) == (0,) else (len(indexes), *indexes)
    return b"".join([schema_id.to_bytes(_PREFIX_BYTES), *(varints.written(one << 1) for one in numbers)])


def _read_number(data: bytes, start: int) -> tuple[int, int]:
    """Reads a signed number that is not negative, and gives where it ends."""
    with suppress(ValueError):
        zigzag, end = varints.read(data, start)
        if (number := varints.unzigzagged(zigzag)) >= 0:
            return number, end
    raise CodecError(_BAD_INDEXES)
