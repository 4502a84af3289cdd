"""Makes a consumer's contract tests: the samples, and what producers may turn them into without a new version."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any, NamedTuple

from eventbook.model import paths
from eventbook.model.event import Sample
from eventbook.model.location import Pointer
from eventbook.model.writers import WriterSchema
from eventbook.runtime.check import Check
from eventbook.runtime.errors import ContractError, InvalidMessageError, OtherEventError
from eventbook.runtime.labels import own_headers
from eventbook.runtime.records import headers_of
from eventbook.schemas import framing
from eventbook.schemas.codecs import NEW_FIELD, NEW_MEMBER, NEW_NUMBER, CodecError, Revision

_UNKNOWN_MEMBERS = (NEW_MEMBER, "unknown-member", "unknown", "UNKNOWN", "ZZZ", "ZZ", "zz", "0")
_DROPPED_SINGLY = 100
"""This holds for each sample. The rest are dropped only together, which keeps a very wide event's cases few."""

_Edit = Callable[[Any], None]
_Read = Callable[[str | bytes], Any]
_Error = type[InvalidMessageError] | type[OtherEventError] | None


class Made(NamedTuple):
    """These are the parts of a `Case` that follow its id and its contract."""

    message: Any
    error: _Error
    raw: bytes
    headers: dict[str, str]
    schema_id: int | None = None
    writer: WriterSchema | None = None


def cases_of(contract: Check, read: _Read) -> dict[str, Made]:
    """Gives each case by its id.

    Raises `ContractError` rather than give no valid case, since pytest would skip the test in silence.
    """
    event = contract.entry
    if not event.valid_samples:
        raise ContractError("`{event}` has no valid sample to make tests from. Add one in samples/.", event=event.label)
    cases: dict[str, Made] = {}
    for sample in sorted(event.samples, key=lambda one: not one.valid):
        for change, made in _valid(contract, read, sample) if sample.valid else _invalid(contract, read, sample):
            words = (event.type, f"v{event.version}", "valid" if sample.valid else "invalid", sample.label, change)
            name = "-".join(filter(None, words))
            cases[f"{name}-{len(cases)}" if name in cases else name] = made
    return cases


def _error_of(read: _Read, message: Any) -> _Error:
    try:
        read(message if isinstance(message, bytes) else json.dumps(message))
    except OtherEventError:
        return OtherEventError
    except InvalidMessageError:
        return InvalidMessageError
    return None


def _delivered(contract: Check, message: Any, revision: Revision | None = None) -> Made:
    """Encodes a message that `read` accepts, as its own or a later `revision` of the schema would.

    Raises `CodecError` if the encoding cannot carry it.
    """
    schema_id, writer = contract.imagined.get(revision, (None, None)) if revision else (None, None)
    if contract.encoding == "binary":
        codec = contract.binary_codec
        raw = codec.encode_as_later(message, revision) if revision else codec.encode(message)
        raw = framing.prefix(schema_id, codec.indexes) + raw if schema_id else raw
    else:
        is_own_json = contract.encoding == "own-json" and not revision
        raw = json.dumps(contract.binary_codec.as_own_json(message) if is_own_json else message).encode()
    headers = headers_of(contract.entry, message) | own_headers(contract, is_framed=bool(schema_id))
    return Made(message, None, raw, headers, schema_id, writer)


def _of_sample(contract: Check, sample: Any) -> Made:
    """A sample may have union wrappers or Protobuf's JSON names. A case's message has the names that `read` gives."""
    return _delivered(contract, sample)._replace(message=contract.schema.unwrapped(sample))


def _invalid(contract: Check, read: _Read, sample: Sample) -> Iterator[tuple[str, Made]]:
    """A sample that only a producer must refuse, as for an undeclared field, is one that a consumer must handle.

    One that no binary encoder would write is delivered as JSON.
    """
    message = sample.raw if sample.unreadable else deepcopy(sample.data)
    raw = message if sample.unreadable else json.dumps(message).encode()
    made = Made(message, _error_of(read, raw), raw, {})
    if made.error is None and not sample.unreadable:
        with suppress(CodecError):
            made = _of_sample(contract, message)
    yield "tolerated" if made.error is None else "skipped" if made.error is OtherEventError else "", made


def _valid(contract: Check, read: _Read, sample: Sample) -> Iterator[tuple[str, Made]]:
    def reads(message: Any) -> bool:
        return _error_of(read, message) is None

    def may_be_sent(message: Any) -> bool:
        return not contract.faults(message) and reads(message)

    def from_later(revision: Revision, messages: Iterable[Any]) -> Made | None:
        for message in filter(reads, messages):
            with suppress(CodecError):
                return _delivered(contract, message, revision)
        return None

    made = None
    with suppress(CodecError):
        made = _of_sample(contract, deepcopy(sample.data)) if may_be_sent(sample.data) else None
    if made is None:
        wording = "{file} is not a valid `{event}`. Run `eventbook lint`."
        raise ContractError(wording, file=sample.location.file, event=contract.label)
    yield "", made
    data = contract.schema.unwrapped(sample.data)
    values = list(contract.layout.walk(data))
    records = [place for layout, value, place, _ in values if isinstance(value, dict) and layout.has_fields]
    grown = _apply(data, [_setting((*place, NEW_FIELD), "a new value") for place in records], reads)
    if grown != data and (made := from_later("with-new-fields", [grown])):
        yield "with-unknown-fields", made
    for change, message in _without_optional_fields(contract, data, may_be_sent):
        with suppress(CodecError):
            yield change, _delivered(contract, message)
    for path in contract.entry.open_enums:
        if made := from_later("with-new-members", _with_new_member(contract, data, path)):
            yield f"with-new-member-of-{path}", made


def _without_optional_fields(contract: Check, data: Any, allowed: Callable[[Any], bool]) -> Iterator[tuple[str, Any]]:
    envelope = contract.entry.envelope
    kept = [path for path in (envelope.type, envelope.version, envelope.payload) if path] if envelope else []
    optional: dict[str, list[Pointer]] = {}
    for layout, _, place, path in contract.layout.walk(data):
        is_named = place and isinstance(place[-1], str) and not path.endswith("*")
        if is_named and layout.row and not layout.row.required and not any(paths.within(one, path) for one in kept):
            optional.setdefault(path, []).append(place)
    edits = {path: _dropping(places) for path, places in optional.items()}
    least = _apply(data, list(edits.values()), allowed)
    if least != data:
        yield "without-optional-fields", least
    for path, edit in list(edits.items())[:_DROPPED_SINGLY]:
        message = _apply(data, [edit], allowed)
        if message not in (data, least):
            yield f"without-{path}", message


def _with_new_member(contract: Check, data: Any, path: str) -> Iterator[Any]:
    """Gives several candidates, since the field may also have a pattern or a length."""
    event = contract.entry
    row = event.field(path)
    if row and not row.values and (items := event.field(f"{path}[]")):
        row, path = items, f"{path}[]"
    known = (row.values or dict(row.constraints).get("knownValues") or ()) if row else ()
    numbers = [value for value in known if type(value) in (int, float)]
    members: list[Any] = [max(numbers) + 1, min(numbers) - 1] if numbers else []
    members += [one for one in _UNKNOWN_MEMBERS if one not in known] if len(numbers) < len(known) else []
    if contract.encoding == "binary":
        members.insert(0, NEW_NUMBER)  # Protobuf's members travel as numbers
    own_paths = [(place, own) for _, _, place, own in contract.layout.walk(data)]
    steps = paths.parse(path)
    # Where the sample lacks the field, it goes into the nearest parent that the sample has.
    for depth in range(len(steps), -1, -1):
        above = paths.write(steps[:depth])
        if places := [place for place, own in own_paths if own == above]:
            break
    for member in members:
        for step in reversed(steps[depth + 1 :]):
            member = _holding(step, member)
        for place in places:
            message = deepcopy(data)
            if depth < len(steps) and isinstance(steps[depth], str) and isinstance(_at(message, place), dict):
                _at(message, place)[steps[depth]] = member
            elif place:
                _setting(place, _holding(steps[depth], member) if depth < len(steps) else member)(message)
            if message != data:
                yield message


def _holding(step: paths.Step, value: Any) -> Any:
    return {step: value} if isinstance(step, str) else {"key": value} if step is paths.Each.VALUE else [value]


def _at(message: Any, place: Pointer) -> Any:
    for step in place:
        message = message[step]
    return message


def _setting(place: Pointer, value: Any) -> _Edit:
    def edit(message: Any) -> None:
        _at(message, place[:-1])[place[-1]] = value

    return edit


def _dropping(places: Sequence[Pointer]) -> _Edit:
    def edit(message: Any) -> None:
        for place in places:
            with suppress(KeyError):  # its parent has gone already
                del _at(message, place[:-1])[place[-1]]

    return edit


def _apply(data: Any, edits: Sequence[_Edit], allowed: Callable[[Any], bool]) -> Any:
    """Makes a copy with as many of the edits as are allowed together, found by halving."""
    message = deepcopy(data)
    for edit in edits:
        edit(message)
    if allowed(message):
        return message
    if len(edits) <= 1:
        return deepcopy(data)
    half = len(edits) // 2
    return _apply(_apply(data, edits[:half], allowed), edits[half:], allowed)
