"""Tells whether the bytes of a key or a header carry a value of the message. No contract says how they are serialized.

Each answer is `True`, `False`, or `None` where the bytes are in no form that is known here.
"""

import base64
import math
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from uuid import UUID

from eventbook.model.field import Field
from eventbook.runtime.errors import InvalidMessageError
from eventbook.runtime.messages import parse
from eventbook.schemas import varints
from eventbook.schemas.codecs import CodecError
from eventbook.schemas.framing import Frame

INTEGER_BYTES = (2, 4, 8)
_FLOAT_FORMATS = {4: ">f", 8: ">d"}
_UUID_BYTES = 16
_UUID_LENGTH = 36
_LONGEST_INTEGER = 20
_UNION_BRANCHES = (b"\0", b"\2")
_VARINT_FIELD, _BYTES_FIELD = 0, 2


def text_of(raw: bytes) -> str | None:
    """Gives `None` for binary. A tool that takes a capture for text leaves U+FFFD where such bytes were."""
    text = raw.decode(errors="replace")
    return None if "\ufffd" in text or min(text.strip("\r\n") or " ") < " " else text


def carries(raw: bytes, value: Any) -> bool | None:
    """Reads the bytes as text, as JSON, or as Kafka's own serializers write a number or a UUID."""
    if (isinstance(value, str) or type(value) is int) and raw == str(value).encode():
        return True
    forms = list(_binary_forms(value, len(raw)))
    if raw in forms:
        return True
    if text_of(raw) is None:
        return False if forms else None
    try:
        return is_same(parse(raw), value)
    except InvalidMessageError:
        return False


def _binary_forms(value: Any, size: int) -> Iterator[bytes]:
    number = _integer(value)
    if number is not None and size in INTEGER_BYTES:
        with suppress(OverflowError):
            yield number.to_bytes(size, signed=number < 0)
    if isinstance(value, int | float) and size in _FLOAT_FORMATS:
        with suppress(OverflowError, struct.error):
            yield struct.pack(_FLOAT_FORMATS[size], value)
    if isinstance(value, bool) and size == 1:
        yield bytes([value])
    if isinstance(value, str) and len(value) == _UUID_LENGTH and size == _UUID_BYTES:
        with suppress(ValueError):
            yield from (UUID(value).bytes, UUID(value).bytes_le)  # the second is how .NET writes one


def spells_bytes(raw: bytes, value: Any, row: Field | None) -> bool:
    """A field of bytes is text in a message: base64, or Latin-1 in Avro's JSON."""
    is_text = not row or any(one.name == "string" for one in row.value_types)
    return value == base64.b64encode(raw).decode() or (not is_text and value == raw.decode("latin-1"))


def _integer(value: Any) -> int | None:
    """Protobuf's JSON gives a 64-bit integer as text."""
    if isinstance(value, str) and len(value) <= _LONGEST_INTEGER and value.removeprefix("-").isdecimal():
        return int(value) if str(int(value)) == value else None
    if isinstance(value, float) and math.isfinite(value) and value.is_integer():
        return int(value)
    return value if type(value) is int else None


def is_same(found: Any, value: Any) -> bool | None:
    """A key may be a record with the value as its one field. What further fields mean, no contract says."""
    if isinstance(found, dict) and found.keys() == {"schema", "payload"} and found != value:
        found = found["payload"]  # as Kafka Connect wraps it
    if isinstance(found, dict | list) and not isinstance(value, dict | list):
        verdicts = [is_same(leaf, value) for leaf in _leaves(found)]
        return verdicts[0] if len(verdicts) == 1 else None if any(verdicts) or not verdicts else False
    if isinstance(found, str) != isinstance(value, str):
        return _integer(found) is not None and _integer(found) == _integer(value)
    return bool(found == value) and isinstance(found, bool) == isinstance(value, bool)


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _leaves(member)
    else:
        yield value


def frame_carries(frame: Frame, value: Any) -> bool | None:
    """Reads what follows a schema id without that schema, which is possible where it holds just one text or number."""
    body, number = frame.split(has_indexes=False)[1], _integer(value)
    verdicts = []
    for found in _lone_values(frame):
        if isinstance(found, int) and number is not None:
            verdicts.append(found == number)
        elif isinstance(found, bytes) and isinstance(value, str) and text_of(found) is not None:
            verdicts.append(found == value.encode())
    if any(verdicts):
        return True
    if text_of(body) is not None:
        with suppress(InvalidMessageError):
            return is_same(parse(body), value)
    is_first_of_several = number in (0, 1) and body.startswith(_UNION_BRANCHES[number])
    return False if verdicts and not is_first_of_several and str(value).encode() not in body else None


def has_room_for(frame: Frame, value: Any) -> bool:
    """A large number of eight bytes, or a UUID, may begin as a frame does, but then leaves no room for itself."""
    number = _integer(value)
    return number is not None and number.bit_length() <= varints.BITS * len(frame.rest)


def _lone_values(frame: Frame) -> Iterator[int | bytes]:
    """Gives what the body would be as Avro, also in a union with null, and as a Protobuf message of one field."""
    body = frame.split(has_indexes=False)[1]
    for rest in (body, body[1:]) if body.startswith(_UNION_BRANCHES) else (body,):
        with suppress(ValueError):
            number, tail = _varint(rest)
            if not tail:
                yield varints.unzigzagged(number)
            if varints.unzigzagged(number) == len(tail):
                yield tail
    with suppress(ValueError, CodecError):
        tag, rest = _varint(frame.split(has_indexes=True)[1])
        number, tail = _varint(rest)
        if tag % 8 == _VARINT_FIELD and not tail:
            yield from (number, number - 2**64, varints.unzigzagged(number))
        elif tag % 8 == _BYTES_FIELD and number == len(tail):
            yield tail


def _varint(data: bytes) -> tuple[int, bytes]:
    number, end = varints.read(data)
    return number, data[end:]
