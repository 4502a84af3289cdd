"""Checks that a record's key is the field that its entry names, in whichever way it was serialized."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from eventbook.model.finding import NOTHING
from eventbook.model.words import Phrase
from eventbook.runtime import records
from eventbook.runtime.contract import Contract
from eventbook.runtime.errors import ContractError, InvalidMessageError, UnknownSchemaError
from eventbook.runtime.traffic import carried
from eventbook.runtime.traffic.kcat import Decoded, Record
from eventbook.runtime.traffic.kinds import Problem
from eventbook.runtime.traffic.message import Judged
from eventbook.runtime.writers import WriterBook
from eventbook.schemas import framing
from eventbook.schemas.codecs import CodecError

_UNCHECKED = "The key was not compared with `{field}`, since {reason}."
_UNKNOWN_FORM = "it is binary, or has more in it, in a form that eventbook does not know"
_NEEDS_REGISTRY = "only its schema tells what it holds, and no --registry was given"


class KeyCheck:
    def __init__(self, writers: WriterBook[Contract]) -> None:
        self._writers = writers

    def problems(self, record: Record, message: Judged, *, is_passed_on: bool) -> Iterator[Problem]:
        """`is_passed_on` says that the record is on a topic under `alsoOn`, for which the entry states no key."""
        field = message.contract.entry.key
        if field is None:
            return
        for problem in self._problems(record, message, field):
            if is_passed_on and problem.rule == "wrong-key":
                template = "The key is not `{field}` on a topic under `alsoOn`, whose own key the entry does not state."
                yield Problem("unchecked-part", Phrase(template, field=field), field)
            else:
                yield problem

    def _problems(self, record: Record, message: Judged, field: str) -> Iterator[Problem]:
        key, value = record.key, message.value_at(field)
        if value is NOTHING:
            if not message.faults:
                yield _unchecked(field, "the message came without its envelope")
        elif value is None:
            yield from _without_value(key, message, field)
        elif key is None:
            yield _wrong("The record has no key, which must be `{field}`.", field)
        elif isinstance(key, Decoded):
            if key.value is NOTHING:
                yield _unchecked(field, "kcat could not decode it")
            else:
                yield from _judged(carried.is_same(key.value, value), field)
        elif framing.KEY_HEADER in record.headers or not (
            carried.carries(key, value) or carried.spells_bytes(key, value, message.contract.entry.field(field))
        ):
            yield from self._serialized(record, key, value, field)

    def _serialized(self, record: Record, key: bytes, value: Any, field: str) -> Iterator[Problem]:
        frame = _frame(record, key)
        if frame is None:
            yield from _judged(carried.carries(key, value), field)
            return
        reason, guess = _NEEDS_REGISTRY, carried.frame_carries(frame, value)
        if self._writers.can_look_up(frame.schema_id):
            try:
                yield from _judged(carried.is_same(self._writers.value_of(frame), value), field)
                return
            except UnknownSchemaError as error:
                if guess is not None:  # other binary keys may begin with a zero byte too
                    yield Problem("unknown-schema", Phrase("The key {cause}.", cause=error.faults[0].cause), field)
                reason = "the registry has no readable schema for it"
            except InvalidMessageError:
                reason = "the schema that its id names does not decode it"
        if guess is None and (frame.body is not None or not carried.has_room_for(frame, value)):
            guess = carried.carries(key, value)
        yield from _judged(guess, field, reason)


def _frame(record: Record, key: bytes) -> framing.Frame | None:
    if framing.KEY_HEADER in record.headers:
        with suppress(CodecError):
            return framing.in_header(record.headers[framing.KEY_HEADER][-1], key)
    frame = framing.in_prefix(key)
    return frame if frame and frame.schema_id else None  # a small number of eight bytes reads as the id 0


def _without_value(key: object, message: Judged, field: str) -> Iterator[Problem]:
    try:
        records.key_of(message.contract.entry, message.data)
    except ContractError:
        yield _unchecked(field, "that is not one field of the schema")
        return
    if key is not None:
        yield _wrong("The record has a key, but the message has no `{field}`.", field)


def _judged(verdict: bool | None, field: str, reason: str = _UNKNOWN_FORM) -> Iterator[Problem]:
    if verdict is None:
        yield _unchecked(field, reason)
    elif not verdict:
        yield _wrong("The key is not the value of `{field}`.", field)


def _wrong(template: str, field: str) -> Problem:
    return Problem("wrong-key", Phrase(template, field=field), field)


def _unchecked(field: str, reason: str) -> Problem:
    return Problem("unchecked-part", Phrase(_UNCHECKED, field=field, reason=reason), field)
