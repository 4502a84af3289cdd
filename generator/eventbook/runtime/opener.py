"""Turns a record's value and headers into its contract and its message, in whichever encoding it came."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Generic, NamedTuple, Self, TypeVar

from eventbook.model import limits
from eventbook.model.catalog import Catalog
from eventbook.model.content_types import is_json
from eventbook.model.event import Event
from eventbook.model.words import Phrase
from eventbook.model.writers import SchemaId, Writers
from eventbook.runtime import cloudevents
from eventbook.runtime.check import Check
from eventbook.runtime.clues import NOT_IN_THE_CATALOG, ByTopic, Clues, Possible
from eventbook.runtime.deliveries import Delivery
from eventbook.runtime.errors import (
    ContractError,
    Fault,
    InvalidMessageError,
    OtherEventError,
    UnknownEventError,
    UnknownSchemaError,
)
from eventbook.runtime.labels import EVENT_HEADER, FINGERPRINT_HEADER, Labels
from eventbook.runtime.messages import TOO_LARGE, Problems, looks_like_json, parse, plain, refusal
from eventbook.runtime.router import Router, misfit
from eventbook.runtime.writers import Writer, WriterBook, is_imagined
from eventbook.schemas import framing
from eventbook.schemas.codecs import BinaryCodec, CodecError
from eventbook.schemas.framing import Frame

_Check = TypeVar("_Check", bound=Check)
_LIKELY_IDS = range(1, 2**24)
"""Registries count their ids up from 1. Bytes that are plain Avro too count as framed only with such an id."""


class Opened(NamedTuple, Generic[_Check]):
    contract: _Check
    data: Any
    """This is the whole message as JSON values, not yet judged. It has the fields that only its writer knows."""
    problems: Problems = ()
    """Python values that JSON cannot carry were at these places."""
    schema_id: SchemaId | None = None
    writer: Writer[_Check] | None = None
    """It is there if the id was looked up. `writer.exact` is empty where the catalog lacks that very schema."""
    is_json: bool = True
    in_binary_mode: bool = False
    """It is a CloudEvent whose attributes came as headers."""
    is_presumed: bool = False
    """It is binary, and only its topic or the caller says which event it is."""


class Opener(Router[_Check]):
    """It goes by what a record says of itself, and never by which event's schema its bytes happen to fit."""

    def __init__(self, catalog: Catalog, contract_of: Callable[[Event, Self], _Check], writers: Writers | None) -> None:
        super().__init__(catalog, contract_of)
        self.by_topic = ByTopic(catalog, self.contracts)
        self._labels = Labels(self.by_type, catalog.settings.envelope, self._others)
        self.writers = WriterBook(self.contracts, writers, self._others)

    def open(
        self, delivery: Delivery, expected: Sequence[_Check] = (), *, assume_own_schema: bool = False
    ) -> Opened[_Check]:
        """`expected` are versions of the type that the caller takes the record for. Without them it is found.

        With `assume_own_schema`, framed Avro whose id cannot be looked up is decoded with its contract's schema.
        Raises `InvalidMessageError` or a subclass; `OtherEventError` if the headers or the id name another event
        than is expected; and `ContractError` if the catalog could not read it, whatever it held.
        """
        value, headers, _ = delivery
        clues = Clues(delivery, expected, self._labels.of(delivery) if headers else None, self.by_topic)
        if not isinstance(value, bytes):
            return self._json(clues, value)
        if len(value) > limits.FILE_BYTES:
            raise refusal(TOO_LARGE)
        try:
            if framing.VALUE_HEADER in headers:
                return self._framed(clues, framing.in_header(headers[framing.VALUE_HEADER], value), assume_own_schema)
            if frame := framing.in_prefix(value):
                return self._framed_or_plain_avro(clues, frame, assume_own_schema)
            return self._unframed(clues, value)
        except CodecError as error:
            cause = error.cause
        raise refusal(cause)

    def _unframed(self, clues: Clues[_Check], value: bytes) -> Opened[_Check]:
        """JSON is taken for any event, since a topic may still hold the JSON that was sent before it turned binary."""
        may_be_json = looks_like_json(value) and not _is_binary_as_labelled(clues, value)
        if clues.label and not may_be_json:
            clues.labelled()  # the record of another event is skipped, whatever its encoding
        possible = clues.possible()
        content_type = clues.delivery.header(cloudevents.CONTENT_TYPE)
        if not possible.binary or (content_type and is_json(content_type)):
            if not may_be_json and possible.every and not any(one.encoding for one in possible.every):
                possible.every[0].require_encoding()
            return self._json(clues, value)
        if not may_be_json and not (possible.is_any_event and possible.may_be_json):
            return self._unframed_binary(clues, value)
        if value[:1].isspace():  # as a length, that byte may stand before a string that holds JSON
            with suppress(InvalidMessageError):
                return self._unframed_binary(clues, value)
        try:
            data = parse(value)
        except InvalidMessageError as error:
            if not may_be_json:
                hint = "{cause}. If it is binary, a header, a schema id or the topic must say which event it is"
                raise refusal(str(Phrase(hint, cause=error.faults[0].cause))) from None
            if not (possible.may_be_json and value.startswith(b"{")):
                with suppress(InvalidMessageError):
                    return self._unframed_binary(clues, value)
            raise
        return self._json(clues, value) if cloudevents.in_binary_mode(clues.delivery) else self._routed(clues, data)

    def _unframed_binary(self, clues: Clues[_Check], body: bytes) -> Opened[_Check]:
        contract = clues.only_binary()
        stated = clues.delivery.header(FINGERPRINT_HEADER)
        if stated is not None and stated != contract.binary_codec.fingerprint:
            cause = "was written with another revision of the schema, and without that one Avro would be misread"
            raise UnknownSchemaError([Fault("", cause)], contract.label)
        return Opened(contract, contract.decoded(body), is_json=False, is_presumed=not clues.label)

    def _framed_or_plain_avro(self, clues: Clues[_Check], frame: Frame, assume_own_schema: bool) -> Opened[_Check]:
        """Neither JSON nor Protobuf can begin with a zero byte, but Avro can. Where both fit, the framing counts."""
        schema_id, can_look_up = frame.schema_id, self.writers.can_look_up(frame.schema_id)
        is_likely = is_imagined(schema_id) or (isinstance(schema_id, int) and schema_id in _LIKELY_IDS)
        if FINGERPRINT_HEADER in clues.delivery.headers:
            try:
                return self._unframed(clues, clues.delivery.value)
            except (InvalidMessageError, OtherEventError):  # the header may have been copied from another record
                is_json_object = frame.rest.startswith(b"{") and _succeeds(parse, frame.rest)
                if not (is_likely and (is_json_object or (can_look_up and _succeeds(self.writers.value_of, frame)))):
                    raise
        if can_look_up and is_likely:
            try:
                return self._framed(clues, frame, assume_own_schema)
            except (InvalidMessageError, OtherEventError, CodecError):
                if (plain_avro := self._plain_avro(clues)) and not _succeeds(self.writers.value_of, frame):
                    return plain_avro
                raise
        plain_avro = self._plain_avro(clues)
        if plain_avro and not (is_likely and _succeeds(plain_avro.contract.decoded, frame.rest)):
            return plain_avro
        return self._framed(clues, frame, assume_own_schema)

    def _plain_avro(self, clues: Clues[_Check]) -> Opened[_Check] | None:
        if any(one.binary_codec.fingerprint for one in clues.possible().binary):
            with suppress(InvalidMessageError, OtherEventError):
                return self._unframed_binary(clues, clues.delivery.value)
        return None

    def _framed(self, clues: Clues[_Check], frame: Frame, assume_own_schema: bool) -> Opened[_Check]:
        schema_id = frame.schema_id
        if not self.writers.can_look_up(schema_id):
            return self._without_writer(clues, frame, assume_own_schema)._replace(schema_id=schema_id)
        writer, body = self.writers.writer(frame)
        if not isinstance(writer.codec, BinaryCodec):
            return self._framed_json(clues, schema_id, writer, body)
        versions = clues.readers_of(schema_id, writer)
        results: list[Opened[_Check]] = []
        for contract in reversed(versions):
            try:
                results.append(Opened(contract, contract.decoded(body, writer.codec), (), schema_id, writer, False))
            except InvalidMessageError:
                if contract is versions[0] and not results:
                    raise
        return results[0] if len(results) == 1 else min(results, key=lambda one: misfit(one.contract, one.data))

    def _framed_json(
        self, clues: Clues[_Check], schema_id: SchemaId, writer: Writer[_Check], body: bytes
    ) -> Opened[_Check]:
        try:
            opened = self._json(clues, body, writer)
        except (UnknownEventError, ContractError) as error:
            if writer.related:
                raise
            is_named = isinstance(error, UnknownEventError) and error.names_another
            raise UnknownSchemaError.of(schema_id, NOT_IN_THE_CATALOG).naming_another(is_named) from None
        contract = opened.contract
        if not (
            contract in writer.related
            or self.names_another(opened.data, contract)
            or any(self.writers.may_be_of(writer, one) for one in self.by_type[contract.type])
        ):
            raise UnknownSchemaError.of(schema_id, "whose schema is not of this event", contract.label)
        return opened._replace(schema_id=schema_id, writer=writer)

    def _without_writer(self, clues: Clues[_Check], frame: Frame, assume_own_schema: bool) -> Opened[_Check]:
        possible, content = clues.possible(), frame.split(False)[1]
        if not possible.binary:
            return self._unframed(clues, content)
        may_be_json = looks_like_json(content) if possible.may_be_json else content.startswith(b"{")
        if may_be_json and _succeeds(parse, content):
            return self._json(clues, content)
        contract = clues.only_binary()
        codec = contract.binary_codec
        if codec.fingerprint and not assume_own_schema:
            clause = "and Avro can be read safely only with its writer's schema, from a registry or from `writers`"
            raise UnknownSchemaError.of(frame.schema_id, clause, contract.label)
        indexes, body = frame.split(codec.has_indexes)
        if indexes != codec.indexes and not clues.label:
            clause = "and indexes that lead to another message than this event's in its file"
            raise UnknownSchemaError.of(frame.schema_id, clause, contract.label)
        return Opened(contract, contract.decoded(body), is_json=False, is_presumed=not clues.label)

    def _json(self, clues: Clues[_Check], body: Any, writer: Writer[_Check] | None = None) -> Opened[_Check]:
        if clues.label and cloudevents.in_binary_mode(clues.delivery) and (opened := self._cloud_event(clues, body)):
            return opened
        return self._routed(clues, *plain(body), writer)

    def _cloud_event(self, clues: Clues[_Check], body: Any) -> Opened[_Check] | None:
        """Puts an event in binary mode together. Gives `None` where the value is the whole message already."""
        stated = (clues.label and clues.label.contracts) or clues.expected
        if not any(cloudevents.is_cloud_event(one.entry) for one in stated):
            return None
        data = cloudevents.data_of(clues.delivery, body)
        if cloudevents.is_whole(clues.delivery, data):
            return None
        versions = clues.labelled()
        message, problems = plain(cloudevents.assembled(versions[-1].entry, clues.delivery, data))
        return Opened(self._choose(versions, message), message, problems, in_binary_mode=True)

    def _routed(
        self, clues: Clues[_Check], data: Any, problems: Problems = (), writer: Writer[_Check] | None = None
    ) -> Opened[_Check]:
        """What a JSON message says of itself counts before its headers, and those before its schema id."""
        if problems and not problems[0][0] and not clues.expected:
            raise refusal(problems[0][1])
        versions, label = clues.expected, clues.label
        known_writer = writer if writer and (writer.related or writer.is_anothers) else None
        if (label or known_writer) and not self.is_named(data):
            if known_writer and (label is None or label.is_foreign):
                versions = clues.among(known_writer.related)
            elif not clues.is_label_in_doubt:
                versions = clues.labelled()
        if versions:
            return Opened(self._choose(versions, data), data, problems)
        topic = clues.delivery.topic
        known = self.by_topic.topics.matching(topic) if topic else ()
        return Opened(self.find(data, known[0].name if len(known) == 1 else topic), data, problems)

    def _choose(self, versions: Sequence[_Check], data: Any) -> _Check:
        return versions[0] if len(versions) == 1 else self.choose(versions, data)


def _is_binary_as_labelled(clues: Clues[_Check], value: bytes) -> bool:
    """Binary may begin as JSON does. But a header may also have been copied from another record onto real JSON."""
    binary = Possible.of(clues.label.contracts).binary if clues.label else ()
    if not binary and EVENT_HEADER not in clues.delivery.headers:
        return False
    return not _succeeds(parse, value) or any(_succeeds(one.decoded, value) for one in binary)


def _succeeds(decode: Callable[[Any], Any], given: Any) -> bool:
    with suppress(InvalidMessageError):
        decode(given)
        return True
    return False
