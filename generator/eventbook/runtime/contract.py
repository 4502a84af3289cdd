"""A contract is one event version, as a producer or a consumer uses it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from eventbook.files.json_writer import compact
from eventbook.model.event import Event
from eventbook.model.schema import Schema
from eventbook.model.writers import WriterSchema
from eventbook.runtime import cloudevents, records
from eventbook.runtime.cases import cases_of
from eventbook.runtime.check import IMAGINED_IDS, Check
from eventbook.runtime.clues import ambiguous
from eventbook.runtime.deliveries import BrokerMessage, Delivery, Headers, delivery_of, is_record
from eventbook.runtime.errors import ContractError, Fault, InvalidMessageError, OtherEventError
from eventbook.runtime.labels import own_headers
from eventbook.runtime.messages import Message, Problems, as_written, plain, with_record_names
from eventbook.runtime.opener import Opened, Opener
from eventbook.runtime.router import misfit
from eventbook.schemas import framing
from eventbook.schemas.codecs import BinaryCodec, CodecError


class Contract(Check):
    """A contract is one event version, which `Catalog.event` gives. It is safe to share between threads.

    Each method takes a whole message: a dict, JSON as text or bytes, or the bytes of the event's own encoding.
    """

    def __init__(self, entry: Event, router: "Opener[Contract]") -> None:
        super().__init__(entry)
        self._router = router
        self._prefixes: dict[int, bytes] = {}

    def __repr__(self) -> str:
        return f"<Contract {self.label}>"

    def validate(self, message: Message, *, allow_undeclared: bool = False) -> None:
        """Checks a message that is about to be sent. Raises `InvalidMessageError`, which lists its faults.

        A field that the schema does not declare is a fault even where the schema is open, unless `allow_undeclared`.
        """
        self.enforce(*self._values(message), allow_undeclared)

    def read(self, message: Message | BrokerMessage, *, headers: Headers | None = None) -> Any:
        """Gives a received message as plain values, tolerating unknown fields and new members of open enums.

        It takes a client's own message, or a value and its `headers`.
        Raises `OtherEventError` for one to skip, and `InvalidMessageError` for one to dead-letter.
        """
        reader = self._reader
        if headers is None and self._is_bare_json(message):
            data, problems = plain(message)
        else:
            delivery = received(message, headers)
            try:
                opened = self._router.open(delivery, (self,))
                if opened.is_presumed:
                    self._refuse_if_in_doubt(delivery, opened)
                if not opened.is_json:
                    return self.read_opened(opened)
            except InvalidMessageError:
                if self._is_of_another_version(delivery):
                    raise OtherEventError.than(self.label) from None
                raise
            data, problems = opened.data, opened.problems
        if problems:
            raise InvalidMessageError(self._named(problems), self.label)
        if not self._router.names_another(data, self):
            faults = self.faults(data, reader)
            if not faults:
                return reader.unwrapped(data)
            if not self._router.fits_another_version(data, self):
                raise InvalidMessageError(faults, self.label)
        raise OtherEventError.than(self.label)

    def read_opened(self, opened: "Opened[Contract]") -> Any:
        """Does what `read` does for a message that is known to be of this contract."""
        reader = self._reader
        if faults := self._named(opened.problems) if opened.problems else self.faults(opened.data, reader):
            raise InvalidMessageError(faults, self.label)
        return reader.unwrapped(opened.data)

    def key(self, message: Message) -> str | None:
        """Gives the partition key, or `None` if the contract names none, or the message leaves it out."""
        return records.key_of(self.entry, self._plain(message))

    def headers(self, message: Message) -> dict[str, str]:
        """Gives the transport headers: those that copy the envelope's fields, and those that name a binary event.

        The value may come from another serializer, so none of them says how it is framed.
        """
        return records.headers_of(self.entry, self._plain(message)) | self._own_headers[True]

    def record(
        self,
        message: Message,
        *,
        parameters: Mapping[str, object] | None = None,
        allow_undeclared: bool = False,
        schema_id: int | None = None,
    ) -> records.Record:
        """Validates a message, and gives all that a broker's client needs to send it.

        `parameters` fill the `{placeholders}` in the topic. With `schema_id`, the value has Confluent's framing.
        """
        data, problems = self._values(message)
        self.enforce(data, problems, allow_undeclared)
        value = self._encoded(data, message)
        if schema_id is not None:
            value = self._prefix(schema_id) + value
        headers = records.headers_of(self.entry, data) | self._own_headers[schema_id is not None]
        return records.Record(
            records.topic_of(self.entry, parameters or {}), records.key_of(self.entry, data), value, headers
        )

    def cases(self) -> "list[Case]":
        """Gives a consumer's contract tests, for `pytest.mark.parametrize`."""
        return [Case(name, self, *rest) for name, rest in cases_of(self, self.read).items()]

    @cached_property
    def _reader(self) -> Schema:
        return self.schema.tolerant(self.entry.open_enums)

    @cached_property
    def _own_headers(self) -> Mapping[bool, dict[str, str]]:
        return {is_framed: own_headers(self, is_framed=is_framed) for is_framed in (False, True)}

    def _refuse_if_in_doubt(self, delivery: Delivery, opened: "Opened[Contract]") -> None:
        """Binary has no field names, so another event's bytes would be read as wrong values and not as a fault."""
        possible = self._router.by_topic.beside(self, delivery.topic)
        if possible.is_any_event:
            raise ambiguous([self], or_another=True)
        for rival in (one for one in possible.binary if one is not self):
            try:
                theirs = self._router.open(delivery, (rival,), assume_own_schema=True)
                rival.read_opened(theirs)
            except (InvalidMessageError, OtherEventError):
                continue
            if misfit(rival, theirs.data) <= misfit(self, opened.data):
                raise ambiguous([self, rival])

    def _is_of_another_version(self, delivery: Delivery) -> bool:
        """Versions may share their record's name, and a later revision of one is then known only by its fit."""
        versions = self._router.by_type[self.type]
        if len(versions) > 1:
            with suppress(InvalidMessageError, OtherEventError):
                opened = self._router.open(delivery, versions)
                opened.contract.read_opened(opened)
                return opened.writer is not None and opened.contract is not self
        return False

    def _encoded(self, data: Any, given: Message) -> bytes:
        encoding = self.encoding or self.require_encoding()
        if encoding == "json":
            is_text = isinstance(given, str | bytes | bytearray | memoryview) and self._is_bare_json(given)
            return compact(as_written(given) if is_text else data)  # type: ignore[arg-type]
        if data is not given and isinstance(given, Mapping | list | tuple):
            data = with_record_names(data, given)
        try:
            codec = self.binary_codec
            return codec.encode(data) if encoding == "binary" else compact(codec.as_own_json(data))
        except CodecError as error:
            refusal = self.refusal(error)
        raise refusal

    def _prefix(self, schema_id: int) -> bytes:
        if type(schema_id) is not int or not 0 <= schema_id < IMAGINED_IDS:
            raise ContractError("`schema_id` must be the number that a registry has given the schema.")
        if schema_id not in self._prefixes:
            prefix = framing.prefix(schema_id, self.codec.indexes if self.codec else ())
            if self.encoding != "binary" and isinstance(self.codec, BinaryCodec):
                wording = "`{event}` is sent as JSON, but the id of its {language} schema would promise binary."
                raise ContractError(wording, event=self.label, language=self.schema.language)
            if self._router.writers.refutes(prefix, self):
                raise ContractError(
                    "The id {id} is not that of the schema of `{event}`.", id=schema_id, event=self.label
                )
            self._prefixes[schema_id] = prefix
        return self._prefixes[schema_id]

    def _is_bare_json(self, message: object) -> bool:
        """Tells whether `plain` can take it: it is neither a client's message, nor framed, nor perhaps binary."""
        if isinstance(message, bytes | bytearray | memoryview):
            return self.encoding == "json" and message[:1] != b"\0"
        return isinstance(message, dict | str) or not is_record(message)

    def _values(self, message: object) -> tuple[Any, Problems]:
        if self._is_bare_json(message):
            return plain(message)
        try:
            opened = self._router.open(delivery_of(message), (self,))
        except OtherEventError:
            raise InvalidMessageError(
                [Fault("", "is of another event, by its schema id or headers")], self.label
            ) from None
        return opened.data, opened.problems

    def _plain(self, message: object) -> Any:
        data, problems = self._values(message)
        if problems:
            raise InvalidMessageError(self._named(problems), self.label)
        return data


def received(message: object, headers: Headers | None, topic: str | None = None) -> Delivery:
    """Raises `OtherEventError` for a tombstone: a record with no value, which only deletes its key."""
    delivery = delivery_of(message, headers, topic)
    if delivery.value is None and (message is not None or headers) and not cloudevents.in_binary_mode(delivery):
        raise OtherEventError("The record is a tombstone: it has no value.")
    return delivery


@dataclass(frozen=True, eq=False)
class Case:
    """A case is one message of a consumer's contract tests."""

    id: str
    """It reads like `OrderPlaced-v2-valid-without-payload.purchaseOrderRef`."""
    contract: Contract = field(repr=False)
    message: Any = field(repr=False)
    """This is plain values, or bytes for an invalid sample that is not even JSON."""
    error: type[InvalidMessageError] | type[OtherEventError] | None
    """`contract.read` raises this for it."""
    raw: bytes = field(repr=False)
    """This is the message as a broker would deliver it."""
    headers: dict[str, str] = field(repr=False)
    schema_id: int | None = None
    writer: WriterSchema | None = field(default=None, repr=False)
    """Avro from a later revision is framed with `schema_id`, and was written with this schema."""

    @property
    def valid(self) -> bool:
        """Says whether a consumer must handle it."""
        return self.error is None

    @property
    def __name__(self) -> str:
        """pytest takes a parameter's id from here."""
        return self.id

    def __str__(self) -> str:
        return self.id
