"""Turns a record's value and headers into its contract and its message, in whichever encoding it came."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, Generic, NamedTuple, Self, TypeVar

from eventbook.model import limits
from eventbook.model.catalog import Catalog
from eventbook.model.event import Event
from eventbook.model.words import Phrase, listed
from eventbook.model.writers import SchemaId, Writers
from eventbook.runtime import cloudevents
from eventbook.runtime.check import Check
from eventbook.runtime.deliveries import Delivery
from eventbook.runtime.encodings import is_json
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
from eventbook.runtime.topics import Topics
from eventbook.runtime.writers import Writer, WriterBook, is_imagined
from eventbook.schemas import framing
from eventbook.schemas.codecs import BinaryCodec, CodecError

_Check = TypeVar("_Check", bound=Check)
_LIKELY_IDS = range(1, 2**24)
"""Registries count their ids up from 1. Bytes that are plain Avro too count as framed only with such an id."""
_REMEMBERED_TOPICS = 4096
_NEEDS_WRITER = "and Avro can be read safely only with its writer's schema, from a registry or from `writers`"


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


class _Possible(NamedTuple, Generic[_Check]):
    """These are the contracts that a record may be of."""

    every: Sequence[_Check]
    binary: Sequence[_Check]

    @classmethod
    def of(cls, contracts: Sequence[_Check]) -> "_Possible[_Check]":
        return cls(contracts, [one for one in contracts if one.encoding == "binary"])

    @property
    def may_be_json(self) -> bool:
        return len(self.binary) < len(self.every)


class _Clues(NamedTuple, Generic[_Check]):
    """This is what is known of a record before its value is decoded."""

    delivery: Delivery
    expected: Sequence[_Check]
    labelled: Sequence[_Check] | None
    assume_own_schema: bool


class Opener(Router[_Check]):
    """It goes by what a record says of itself, and never by which event's schema its bytes happen to fit."""

    def __init__(self, catalog: Catalog, contract_of: Callable[[Event, Self], _Check], writers: Writers | None) -> None:
        super().__init__(catalog, contract_of)
        self._real_topics = Topics(catalog.topics)
        self._labels = Labels(self.by_type, catalog.settings.envelope)
        self._on_topic = lru_cache(_REMEMBERED_TOPICS)(self._find_on_topic)
        self.writers = WriterBook(self.contracts, writers)

    def open(
        self, delivery: Delivery, expected: Sequence[_Check] = (), *, assume_own_schema: bool = False
    ) -> Opened[_Check]:
        """`expected` are versions of the type that the caller takes the record for. Without them it is found.

        With `assume_own_schema`, framed Avro whose id cannot be looked up is decoded with its contract's schema.
        Raises `InvalidMessageError` or a subclass; `OtherEventError` if the headers or the id name another event
        than is expected; and `ContractError` if the catalog could not read it, whatever it held.
        """
        value = delivery.value
        clues = _Clues(delivery, expected, self._labels.named_by(delivery), assume_own_schema)
        if not isinstance(value, bytes):
            return self._json(clues, value)
        if len(value) > limits.FILE_BYTES:
            raise refusal(TOO_LARGE)
        try:
            if (header := delivery.headers.get(framing.VALUE_HEADER)) is not None:
                return self._framed(clues, *framing.split_header(header), value)
            if FINGERPRINT_HEADER not in delivery.headers and (frame := framing.split_prefix(value)):
                return self._framed_or_plain_avro(clues, *frame)
            return self._unframed(clues, value)
        except CodecError as error:
            cause = error.cause
        raise refusal(cause)

    def _json(self, clues: _Clues[_Check], body: Any, writer: Writer[_Check] | None = None) -> Opened[_Check]:
        if cloudevents.in_binary_mode(clues.delivery) and (opened := self._cloud_event(clues, body)):
            return opened
        return self._routed(clues, *plain(body), writer)

    def _routed(
        self, clues: _Clues[_Check], data: Any, problems: Problems = (), writer: Writer[_Check] | None = None
    ) -> Opened[_Check]:
        """What a JSON message says of itself counts before its headers, and those before its schema id."""
        if problems and not problems[0][0] and not clues.expected:
            raise refusal(problems[0][1])
        stated = writer.exact if clues.labelled is None and writer and writer.exact else clues.labelled
        if stated is not None and not self.is_named(data):
            versions = self._of_one_type(clues, self._narrowed(clues, stated))
            return Opened(self._choose(versions, data), data, problems)
        if clues.expected:
            return Opened(self._choose(clues.expected, data), data, problems)
        topic = clues.delivery.topic
        known = self._real_topics.matching(topic) if topic else ()
        return Opened(self.find(data, known[0].name if len(known) == 1 else topic), data, problems)

    def _cloud_event(self, clues: _Clues[_Check], body: Any) -> Opened[_Check] | None:
        """Puts an event in binary mode together. Gives `None` where the value is the whole message already."""
        if not any(cloudevents.is_cloud_event(one.entry) for one in clues.labelled or clues.expected):
            return None
        versions = self._narrowed(clues, clues.labelled or ())
        data = cloudevents.data_of(clues.delivery, body)
        if cloudevents.is_whole(clues.delivery, data):
            return None
        message, problems = plain(cloudevents.assembled(versions[-1].entry, clues.delivery, data))
        return Opened(self._choose(versions, message), message, problems, in_binary_mode=True)

    def _choose(self, versions: Sequence[_Check], data: Any) -> _Check:
        return versions[0] if len(versions) == 1 else self.choose(versions, data)

    def _unframed(self, clues: _Clues[_Check], value: bytes) -> Opened[_Check]:
        """JSON is taken for any event, since a topic may still hold the JSON that was sent before it turned binary."""
        if not looks_like_json(value) and clues.labelled is not None:
            self._narrowed(clues, clues.labelled)
        possible = self._possible(clues)
        content_type = clues.delivery.header(cloudevents.CONTENT_TYPE)
        if not possible.binary or (content_type and is_json(content_type)):
            if possible.every and not looks_like_json(value) and not any(one.encoding for one in possible.every):
                possible.every[0].require_encoding()
            return self._json(clues, value)
        if possible.every is self.contracts and possible.may_be_json and len(self.by_type) > 1:
            return self._json_for_want_of_clues(clues, value)
        if EVENT_HEADER in clues.delivery.headers or not looks_like_json(value):
            return self._own_binary(clues, value)
        try:
            data = parse(value)
        except InvalidMessageError:
            if not (possible.may_be_json and value.startswith(b"{")):
                with suppress(InvalidMessageError):
                    return self._own_binary(clues, value)
            raise
        return self._json(clues, data) if cloudevents.in_binary_mode(clues.delivery) else self._routed(clues, data)

    def _json_for_want_of_clues(self, clues: _Clues[_Check], value: bytes) -> Opened[_Check]:
        try:
            data = parse(value)
        except InvalidMessageError as error:
            if looks_like_json(value):
                raise
            cause = error.faults[0].cause
        else:
            return self._json(clues, value) if clues.delivery.headers else self._routed(clues, data)
        raise refusal(f"{cause}. If it is binary, a header, a schema id or the topic must say which event it is")

    def _own_binary(self, clues: _Clues[_Check], body: bytes) -> Opened[_Check]:
        contract = self._only(clues)
        stated = clues.delivery.header(FINGERPRINT_HEADER)
        if stated is not None and stated != contract.binary_codec.fingerprint:
            cause = "was written with another revision of the schema, and without that one Avro would be misread"
            raise UnknownSchemaError([Fault("", cause)], contract.label)
        return Opened(contract, contract.decoded(body), is_json=False)

    def _framed_or_plain_avro(self, clues: _Clues[_Check], schema_id: int, rest: bytes) -> Opened[_Check]:
        """Neither JSON nor Protobuf can begin with a zero byte, but Avro can."""
        plain_avro = None
        with suppress(InvalidMessageError, OtherEventError):
            if self._only(clues).binary_codec.fingerprint:
                plain_avro = self._own_binary(clues, clues.delivery.value)
        if plain_avro is None:
            return self._framed(clues, schema_id, rest, None)
        if not self.writers.can_look_up(schema_id):
            if schema_id in _LIKELY_IDS and _decodes(plain_avro.contract, rest):
                return self._framed(clues, schema_id, rest, None)
        elif schema_id in _LIKELY_IDS or is_imagined(schema_id):
            with suppress(InvalidMessageError, OtherEventError, CodecError):
                return self._framed(clues, schema_id, rest, None)
        return plain_avro

    def _framed(self, clues: _Clues[_Check], schema_id: SchemaId, rest: bytes, body: bytes | None) -> Opened[_Check]:
        """`rest` follows the id. It holds the body too, unless the id is in a header."""
        if not self.writers.can_look_up(schema_id):
            return self._framed_without_writer(clues, schema_id, rest, body)._replace(schema_id=schema_id)
        writer, body = self.writers.writer(schema_id, rest, body)
        if not isinstance(writer.codec, BinaryCodec):
            try:
                return self._json(clues, body, writer)._replace(schema_id=schema_id, writer=writer)
            except (UnknownEventError, ContractError):
                if writer.exact:
                    raise
            raise UnknownSchemaError.of(schema_id, "whose schema is not in the catalog")
        results: list[Opened[_Check]] = []
        versions = self._readers_of(clues, schema_id, writer)
        for contract in reversed(versions):
            try:
                results.append(Opened(contract, contract.decoded(body, writer.codec), (), schema_id, writer, False))
            except InvalidMessageError:
                if contract is versions[0] and not results:
                    raise
        return results[0] if len(results) == 1 else min(results, key=lambda one: misfit(one.contract, one.data))

    def _readers_of(self, clues: _Clues[_Check], schema_id: SchemaId, writer: Writer[_Check]) -> Sequence[_Check]:
        if clues.labelled is not None:
            versions = self._narrowed(clues, clues.labelled)
            alike = [one for one in versions if type(one.codec) is type(writer.codec)]
            if not alike:
                raise UnknownSchemaError.of(schema_id, "whose schema is not of the event that its headers name")
            return [one for one in alike if one in writer.related] or alike
        if not writer.related:
            raise UnknownSchemaError.of(schema_id, "whose schema is not in the catalog")
        return self._of_one_type(clues, self._narrowed(clues, writer.related))

    def _of_one_type(self, clues: _Clues[_Check], contracts: Sequence[_Check]) -> Sequence[_Check]:
        """Events may share a schema, and then only the topic can tell them apart."""
        if contracts[0].type != contracts[-1].type:
            on_topic = self._on_topic(clues.delivery.topic)
            contracts = [one for one in contracts if on_topic and one in on_topic.every] or contracts
            if contracts[0].type != contracts[-1].type:
                raise _ambiguous(contracts)
        return contracts

    def _framed_without_writer(
        self, clues: _Clues[_Check], schema_id: SchemaId, rest: bytes, body: bytes | None
    ) -> Opened[_Check]:
        content = rest if body is None else body
        possible = self._possible(clues)
        if not possible.binary:
            return self._unframed(clues, content)
        if possible.may_be_json and content.startswith(b'{"'):
            return self._json(clues, content)
        contract = self._only(clues)
        codec = contract.binary_codec
        if codec.fingerprint and not clues.assume_own_schema:
            raise UnknownSchemaError.of(schema_id, _NEEDS_WRITER, contract.label)
        if codec.has_indexes:
            indexes, rest = framing.split_indexes(rest)
            if indexes != codec.indexes and clues.labelled is None:
                cause = "and indexes that lead to another message than this event's in its file"
                raise UnknownSchemaError.of(schema_id, cause, contract.label)
        return Opened(contract, contract.decoded(rest if body is None else body), is_json=False)

    def _possible(self, clues: _Clues[_Check]) -> _Possible[_Check]:
        if stated := clues.expected or clues.labelled:
            return _Possible.of(stated)
        return self._on_topic(clues.delivery.topic) or self._anywhere

    def _only(self, clues: _Clues[_Check]) -> _Check:
        """Gives the one binary event that a record with no writer's schema can be of."""
        possible = (
            self._possible(clues) if clues.labelled is None else _Possible.of(self._narrowed(clues, clues.labelled))
        )
        binary = possible.binary
        if len(binary) == 1 and (possible.every is not self.contracts or len(self.by_type) == 1):
            return binary[0]
        on_topic = self._on_topic(clues.delivery.topic)
        if on_topic and len(here := [one for one in on_topic.binary if one in binary]) == 1:
            return here[0]
        raise _ambiguous(possible.every)

    def _narrowed(self, clues: _Clues[_Check], stated: Sequence[_Check]) -> Sequence[_Check]:
        """Gives those of the contracts that a record states which the caller expects."""
        if clues.expected:
            if both := [one for one in clues.expected if one in stated]:
                return both
            raise OtherEventError.than(clues.expected[-1].label)
        if not stated:
            raise UnknownEventError([Fault("", "has headers that name no event version of the catalog")])
        return stated

    def _find_on_topic(self, topic: str | None) -> _Possible[_Check] | None:
        """Gives `None` where the topic is not given, or no event of the catalog is on it."""
        names = {known.name for known in self._real_topics.matching(topic)} if topic else set()
        found = [one for one in self.contracts if names and not names.isdisjoint((one.topic, *one.entry.also_on))]
        return _Possible.of(found) if found else None

    @cached_property
    def _anywhere(self) -> _Possible[_Check]:
        return _Possible.of(self.contracts)


def _decodes(contract: Check, body: bytes) -> bool:
    try:
        contract.decoded(body)
    except InvalidMessageError:
        return False
    return True


def _ambiguous(contracts: Sequence[Check]) -> UnknownEventError:
    wording = "does not say which event it is, and no header, schema id or topic does. It could be {events}"
    events = listed([one.label for one in contracts], 5, each="`{}`", last="or")
    return UnknownEventError([Fault("", str(Phrase(wording, events=events)))])
