"""Tells, before the runtime parses a large message, whether it would fill the memory.

Two bytes can stand for a nested message, and the runtime sets room aside for all of its fields.
"""

from functools import lru_cache

from google.protobuf.descriptor import Descriptor

from eventbook.model import limits
from eventbook.model.graph import reached
from eventbook.schemas import varints

_HARMLESS_FIELDS = 10_000_000
"""The runtime holds so many in about 100 MB, so a body that cannot have more is not looked at."""
_VARINT, _DELIMITED, _GROUP_START, _GROUP_END = 0, 2, 3, 4
_FIXED_BYTES = {1: 8, 5: 4}


def is_too_heavy(type_: Descriptor, body: bytes) -> bool:
    """Bytes that are not Protobuf are left to the parser, which stops where this does."""
    if len(body) // 2 * _widest(type_) <= _HARMLESS_FIELDS:
        return False
    fields, at = 0, 0
    enclosing: list[tuple[Descriptor | None, int]] = [(type_, len(body))]
    while at < len(body) and fields <= limits.MESSAGE_VALUES and 0 < len(enclosing) <= limits.NESTING:
        message, end = enclosing[-1]
        if at >= end:
            enclosing.pop()
            continue
        tag, at = _varint(body, at)
        wire_type = tag & 7
        field = message.fields_by_number.get(tag >> 3) if message and tag < 2**32 else None
        held = field.message_type if field else None
        if wire_type in (_VARINT, _DELIMITED):
            number, at = _varint(body, at)
        if wire_type == _GROUP_START or (wire_type == _DELIMITED and held):
            enclosing.append((held, end if wire_type == _GROUP_START else at + number))
            fields += len(held.fields) if held else 0
        elif wire_type == _GROUP_END:
            enclosing.pop()
        else:
            at += number if wire_type == _DELIMITED else _FIXED_BYTES.get(wire_type, 0)
    return fields > limits.MESSAGE_VALUES


@lru_cache(maxsize=1024)
def _widest(type_: Descriptor) -> int:
    messages = reached([type_], lambda one: filter(None, (field.message_type for field in one.fields)))
    return max(len(one.fields) for one in messages)


def _varint(body: bytes, at: int) -> tuple[int, int]:
    try:
        return varints.read(body, at)
    except ValueError:
        return 0, len(body)
