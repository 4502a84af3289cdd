"""Finds the schema that a framed message was written with, and the contracts that it belongs to."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from threading import Lock
from time import monotonic
from typing import Any, Generic, NamedTuple, TypeVar

from eventbook.loading.forms import fold
from eventbook.model.catalog import OtherEvents
from eventbook.model.words import Phrase, listed
from eventbook.model.writers import SchemaId, Writers, WriterSchema
from eventbook.runtime.check import IMAGINED_IDS, Check
from eventbook.runtime.errors import UnknownSchemaError
from eventbook.runtime.messages import parse, refusal
from eventbook.schemas.codecs import BadWriterError, BinaryCodec, Codec, CodecError, Decoder
from eventbook.schemas.framing import Frame, in_prefix
from eventbook.schemas.languages import BY_NAME, LANGUAGES

_Check = TypeVar("_Check", bound=Check)
_RETRY_SECONDS = 60
"""An id that nobody knew is asked for again after this long, since a registry's replica may lag."""
_REMEMBERED_MISSES = 10_000


class Writer(NamedTuple, Generic[_Check]):
    codec: Codec
    exact: Sequence[_Check]
    """These contracts have this very schema."""
    related: Sequence[_Check]
    """These have it, or else are revisions of it by their names."""
    is_anothers: bool = False
    """It is the schema of an event that an exported catalog lacks."""


class _Miss(NamedTuple):
    until: float
    clause: Phrase


class WriterBook(Generic[_Check]):
    """It asks for each id once, however many threads want it. A lookup that raises is not remembered."""

    def __init__(self, contracts: Sequence[_Check], source: Writers | None, others: OtherEvents) -> None:
        self._contracts = contracts
        self._source = source
        self._others = {name for names in (*others.records.values(), *others.schemas.values()) for name in names}
        self._lock = Lock()
        self._codecs: dict[SchemaId, Codec] = {}
        self._misses: dict[SchemaId, _Miss] = {}
        self._writers: dict[Codec, Writer[_Check]] = {}
        self._own_decoders: dict[Codec, Decoder] = {}
        self._may_be_revision = cache(_may_be_revision)

    def can_look_up(self, schema_id: SchemaId) -> bool:
        return self._source is not None or is_imagined(schema_id)

    def writer(self, frame: Frame) -> tuple[Writer[_Check], bytes]:
        """Gives a message's writer and its body. Raises `UnknownSchemaError` or `CodecError`."""
        codec, body = self._part(frame)
        if codec not in self._writers:
            self._writers[codec] = self._matched(codec)
        return self._writers[codec], body

    def may_be_of(self, writer: Writer[_Check], contract: _Check) -> bool:
        """Tells whether a writer's schema may be a revision of the contract's, or of its payload's."""
        return contract in writer.related or self._may_be_revision(writer.codec, contract)

    def refutes(self, prefix: bytes, contract: _Check) -> bool:
        """Tells whether a consumer would look a prefix up and find another schema than the contract's, or none."""
        frame = in_prefix(prefix)
        if frame is None or not self.can_look_up(frame.schema_id):
            return False
        try:
            writer = self.writer(frame)[0]
        except (UnknownSchemaError, CodecError):
            return True
        if contract.encoding == "binary" or writer.exact or isinstance(writer.codec, BinaryCodec):
            return contract not in writer.exact
        return not self.may_be_of(writer, contract)  # JSON is not decoded with it, so another revision does no harm

    def value_of(self, frame: Frame) -> Any:
        """Decodes what has no contract, such as a key, as plain values. Raises `InvalidMessageError`."""
        try:
            codec, body = self._part(frame)
            if not isinstance(codec, BinaryCodec):
                return parse(body)
            if codec not in self._own_decoders:
                self._own_decoders[codec] = codec.decoder(codec)
            return codec.schema.unwrapped(self._own_decoders[codec](body))
        except CodecError as error:
            cause = error.cause
        raise refusal(cause)

    def _part(self, frame: Frame) -> tuple[Codec, bytes]:
        whole = self._codecs.get(frame.schema_id) or self._codec(frame.schema_id)
        indexes, body = frame.split(whole.has_indexes)
        return whole.part_for(indexes, body), body

    def _codec(self, schema_id: SchemaId) -> Codec:
        with self._lock:
            miss = self._misses.get(schema_id)
            if schema_id not in self._codecs and not (miss and monotonic() < miss.until):
                found = self._look_up(schema_id)
                if isinstance(found, Codec):
                    self._codecs[schema_id] = found
                else:
                    if len(self._misses) >= _REMEMBERED_MISSES:
                        self._misses.clear()
                    miss = self._misses[schema_id] = _Miss(monotonic() + _RETRY_SECONDS, found)
        if schema_id in self._codecs:
            return self._codecs[schema_id]
        raise UnknownSchemaError.of(schema_id, miss and miss.clause)

    def _look_up(self, schema_id: SchemaId) -> Codec | Phrase:
        """Gives the codec of the id's schema, or else why there is none."""
        source = self._imagined.get if is_imagined(schema_id) else self._source
        schema = source(schema_id) if source else None
        if schema is None:
            return Phrase("which no schema has")
        load_codec = BY_NAME[schema.language].codec if schema.language in BY_NAME else None
        if load_codec is None:
            known = listed((one.name for one in LANGUAGES if one.codec), each="`{}`", last="or")
            return Phrase("whose schema is in `{name}`, not {known}", name=schema.language, known=known)
        kind = load_codec()
        try:
            return kind.of_writer(schema, [own for _, own in self._peers(kind)])
        except BadWriterError as error:
            return Phrase("whose schema cannot be read ({cause})", cause=str(error).rstrip("."))

    @cached_property
    def _imagined(self) -> Mapping[SchemaId, WriterSchema]:
        return {number: schema for one in self._contracts for number, schema in one.imagined.values()}

    def _peers(self, kind: type[Codec]) -> list[tuple[_Check, Codec]]:
        return [(one, own) for one in self._contracts if isinstance(own := one.codec, kind)]

    def _matched(self, codec: Codec) -> Writer[_Check]:
        peers = self._peers(type(codec))
        named = [(one, own) for one, own in peers if codec.is_revision_of(own)]
        if not named:
            # Unrelated records are often all called `Value` or `Envelope`, so only the event's own name will do.
            moved = {fold(name) for name in codec.short_names}
            named = [
                (one, own) for one, own in peers if fold(one.type) in moved and codec.short_names & own.short_names
            ]
        compared = named if codec.names else peers
        exact = [one for one, own in compared if codec.is_same_as(own)]
        if not exact and self._others and not self._others.isdisjoint((*codec.known_as, *codec.digests)):
            return Writer(codec, (), (), is_anothers=True)
        return Writer(codec, exact, exact or [one for one, _ in named])


def _may_be_revision(codec: Codec, contract: Check) -> bool:
    own, entry = contract.codec, contract.entry
    if not isinstance(own, type(codec)):
        return not isinstance(codec, BinaryCodec)  # the event may have been JSON before it turned binary
    payload = type(own)(entry.schema) if entry.envelope and entry.schema else own
    return codec.may_be_revision_of(own) or codec.may_be_revision_of(payload)


def is_imagined(schema_id: SchemaId) -> bool:
    return isinstance(schema_id, int) and schema_id >= IMAGINED_IDS
