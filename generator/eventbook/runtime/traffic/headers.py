"""Checks a record's headers: those that copy the message, its content type, and those that its entry describes."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from eventbook.model import paths
from eventbook.model.content_types import media_type_of
from eventbook.model.finding import NOTHING
from eventbook.model.version import Version, name_and_version
from eventbook.model.words import Phrase
from eventbook.runtime import cloudevents
from eventbook.runtime.contract import Contract
from eventbook.runtime.encodings import encoding_of
from eventbook.runtime.errors import InvalidMessageError
from eventbook.runtime.faults import distinct, fault_of
from eventbook.runtime.labels import EVENT_HEADER, FINGERPRINT_HEADER, label_of
from eventbook.runtime.messages import parse
from eventbook.runtime.traffic import carried
from eventbook.runtime.traffic.kinds import Problem
from eventbook.runtime.traffic.message import Judged
from eventbook.schemas import framing
from eventbook.schemas.layout import Layout

Headers = Mapping[str, Sequence[bytes]]

_OF_THE_ENCODING = {
    *(cloudevents.CONTENT_TYPE, EVENT_HEADER, FINGERPRINT_HEADER),
    *(framing.KEY_HEADER, framing.VALUE_HEADER),
}
_REPEATS = 10
_BINARY = "The header `{header}` was not checked, since it is binary, in a form that eventbook does not know."


class HeaderCheck:
    """Each is for one event version."""

    def __init__(self, contract: Contract) -> None:
        self._contract, self._event = contract, contract.entry
        envelope = self._event.envelope
        self._copies = envelope.headers if envelope else {}
        self._version_path = envelope.version if envelope else None
        self._label = label_of(self._event).encode()
        self._is_cloud_event = cloudevents.is_cloud_event(self._event)
        self._is_structured = cloudevents.is_structured(self._event)

    def problems(self, headers: Headers, message: Judged, *, in_binary_mode: bool) -> Iterator[Problem]:
        for name, field in self._copies.items():
            yield from self._of_copy(name, headers.get(name, ()), message, field)
        if self._is_cloud_event:
            yield from self._of_attributes(headers, message)
        for label in headers.get(EVENT_HEADER, ()):
            if label != self._label and not self._is_own_label(label):
                yield _problem("wrong-header", "The header `{header}` names another event version.", EVENT_HEADER)
        if message.has_envelope:
            yield from self._of_content_type(headers, in_binary_mode)
        if self._event.headers:
            yield from self._by_schema(headers)

    def _of_copy(self, name: str, found: Sequence[bytes], message: Judged, field: str) -> Iterator[Problem]:
        """Every repeat must agree, since some clients take the first and others the last."""
        value = message.value_at(field)
        if value is NOTHING:
            if not message.faults:
                yield Problem(
                    "unchecked-part", "The headers that copy the envelope were not checked, since it is missing."
                )
        elif value is None:
            if found:
                yield _problem("wrong-header", "The header `{header}` is there, but not `{field}`.", name, field)
        elif not found:
            yield _problem("missing-header", "The header `{header}` is missing. It must copy `{field}`.", name, field)
        for raw in found if value is not NOTHING and value is not None else ():
            verdict = carried.carries(raw, value)
            if verdict is None:
                yield _problem("unchecked-part", _BINARY, name, field)
            elif not verdict and not (field == self._version_path and self._is_own_version(raw)):
                yield _problem("wrong-header", "The header `{header}` contradicts `{field}`.", name, field)

    def _is_own_label(self, raw: bytes) -> bool:
        return name_and_version(raw[:500].decode(errors="replace")) == (self._event.type, self._event.version)

    def _is_own_version(self, raw: bytes) -> bool:
        return Version.in_message(raw[:200].decode(errors="replace")) == self._event.version

    def _of_attributes(self, headers: Headers, message: Judged) -> Iterator[Problem]:
        """A structured CloudEvent may repeat its attributes as headers, and one in binary mode may repeat a header."""
        for name, found in headers.items():
            field = name.removeprefix(cloudevents.ATTRIBUTE_PREFIX)
            is_attribute = field != name and name not in self._copies and field in self._event.rows
            if is_attribute and message.value_at(field) not in (None, NOTHING):
                yield from self._of_copy(name, found, message, field)

    def _of_content_type(self, headers: Headers, in_binary_mode: bool) -> Iterator[Problem]:
        name = cloudevents.CONTENT_TYPE
        found = [
            one.decode(errors="replace") for header, own in headers.items() if header.lower() == name for one in own
        ]
        if self._is_structured and not in_binary_mode and self._contract.encoding != "binary":
            if not found:
                yield _problem("missing-header", "The header `{header}` is missing. A CloudEvent needs it.", name)
            elif not all(map(cloudevents.has_structured_type, found)):
                template = (
                    "The header `{header}` must be `application/cloudevents+json`, as the value is a whole event."
                )
                yield _problem("wrong-content-type", template, name)
        elif not in_binary_mode and not all(map(self._is_own_encoding, found)):
            template = "The header `{header}` names another encoding than the event has."
            yield _problem("wrong-content-type", template, name)

    def _is_own_encoding(self, content_type: str) -> bool:
        """One encoding has several names, such as `avro/binary` and `application/avro`."""
        codec, own = self._contract.codec, self._contract.encoding
        if codec is None or own is None:
            return media_type_of(content_type) == media_type_of(self._event.content_type or content_type)
        named = encoding_of(content_type, codec)
        return named is not None and (named == "binary") == (own == "binary")

    @cached_property
    def _types(self) -> dict[str, tuple[str, ...]]:
        steps = ((paths.parse(row.path), row.types) for row in self._event.header_fields)
        return {own[0]: types for own, types in steps if len(own) == 1 and isinstance(own[0], str)}

    @cached_property
    def _layout(self) -> Layout:
        assert self._event.headers
        return Layout.of(self._event.headers.flatten())

    def _by_schema(self, headers: Headers) -> Iterator[Problem]:
        assert self._event.headers
        values = {
            name: [_typed(raw, self._types.get(name, ())) for raw in dict.fromkeys(own)]
            for name, own in headers.items()
            if name in self._types or not self._is_prescribed(name)
        }
        binary = {name for name, own in values.items() if NOTHING in own}
        yield from (_problem("unchecked-part", _BINARY, name) for name in self._types if name in binary)
        repeats = max(map(len, values.values()), default=1)
        if repeats > _REPEATS:
            template = "A header has over {limit} different values, and the rest were not checked."
            yield Problem("unchecked-part", Phrase(template, limit=_REPEATS))
        faults = []
        for index in range(min(repeats, _REPEATS)):
            chosen = {name: "" if name in binary else own[-1 - index % len(own)] for name, own in values.items()}
            for one in self._event.headers.violations(chosen):
                if one.kind == "undeclared" or not one.pointer or one.pointer[0] not in binary:
                    steps = paths.parse(one.field)
                    is_missing = len(steps) == 1 and steps[0] in self._types and steps[0] not in values
                    faults.append((fault_of(self._layout, one), is_missing))
        missing = {fault for fault, is_missing in faults if is_missing}
        for fault in distinct(fault for fault, _ in faults):
            template = "The header `{header}` {cause}." if fault.field else "The set of headers {cause}."
            rule = "missing-header" if fault in missing else "wrong-header"
            yield Problem(rule, Phrase(template, header=fault.field, cause=fault.cause))

    def _is_prescribed(self, name: str) -> bool:
        """The catalog or the encoding asks for such a header, so a closed schema need not list it."""
        is_attribute = self._is_cloud_event and name.startswith(cloudevents.ATTRIBUTE_PREFIX)
        return is_attribute or name in self._copies or name.lower() in _OF_THE_ENCODING


def _typed(raw: bytes, types: tuple[str, ...]) -> Any:
    """A header is bytes, so the schema says how to read it. Gives `NOTHING` where they cannot be read."""
    text = carried.text_of(raw)
    if text is None:
        return int.from_bytes(raw, signed=True) if "integer" in types and len(raw) in carried.INTEGER_BYTES else NOTHING
    if types and "string" not in types:
        with suppress(InvalidMessageError):
            return parse(raw)
    return text


def _problem(rule: str, template: str, header: str, field: str | None = None) -> Problem:
    return Problem(rule, Phrase(template, header=header, field=field), field)
