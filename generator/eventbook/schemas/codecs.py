"""A codec is what a language knows of its messages on the wire. JSON text is common to all, and is not its job."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence, Set
from hashlib import sha256
from typing import Any, ClassVar, Literal

from eventbook.model import limits
from eventbook.model.paths import Step
from eventbook.model.schema import Schema
from eventbook.model.words import Phrase, Words
from eventbook.model.writers import WriterSchema

Decoder = Callable[[bytes], Any]
"""Gives a message as JSON values, in the form that its schema's `violations` takes. Raises `CodecError`."""
Revision = Literal["with-new-fields", "with-new-members"]
"""These are the later revisions of a schema that contract tests imagine."""
NEW_FIELD = "addedInALaterRevision"
NEW_MEMBER = "UNKNOWN_MEMBER"
NEW_NUMBER = 1_000_003
"""It is the new member of an enum whose members travel as numbers."""
TOO_DEEP = "is nested too deeply to be decoded"
TOO_MANY_VALUES = Phrase("has more than the limit of {limit:,} values", limit=limits.MESSAGE_VALUES)


class CodecError(Exception):
    """A message cannot be encoded or decoded. The cause reads on from the field's name, and holds no value."""

    def __init__(self, cause: Words, place: Sequence[Step] = ()) -> None:
        super().__init__(cause)
        self.cause, self.place = str(cause), tuple(place)

    def under(self, step: Step) -> "CodecError":
        """Gives the same fault, as seen from one level up."""
        return CodecError(self.cause, (step, *self.place))


class BadWriterError(Exception):
    """A writer's schema cannot be read. The argument says why."""


class Codec(ABC):
    """Each has one schema: an event's, or a writer's. It is safe to share between threads."""

    has_indexes: ClassVar[bool] = False
    """The language's framing goes on after the id, with `indexes`."""
    indexes: tuple[int, ...] = ()

    @abstractmethod
    def __init__(self, schema: Schema) -> None: ...

    @classmethod
    @abstractmethod
    def of_writer(cls, writer: WriterSchema, catalog: "Sequence[Codec]") -> "Codec":
        """`catalog` holds the codecs of the catalog's events in this language. Raises `BadWriterError`."""

    def part_for(self, indexes: tuple[int, ...], body: bytes) -> "Codec":
        """Where a writer's schema holds several events, gives the one that a message is of. Raises `CodecError`."""
        return self

    @property
    @abstractmethod
    def names(self) -> Set[str]:
        """Gives the full names by which revisions of one schema know each other."""

    @property
    def short_names(self) -> Set[str]:
        """Gives its names without their namespace, in a language that lets a revision move to another."""
        return frozenset()

    @property
    def known_as(self) -> Set[str]:
        """Gives the names by which a catalog that lacks the schema can tell it from its own."""
        return self.names

    @property
    @abstractmethod
    def identities(self) -> Set[Hashable]:
        """Two schemas share one of these if they differ in nothing that bears on a message."""

    def is_same_as(self, own: "Codec") -> bool:
        """Here and below, this codec is a writer's, and `own` is an event's in the same language."""
        return not self.identities.isdisjoint(own.identities)

    def is_revision_of(self, own: "Codec") -> bool:
        return not self.names.isdisjoint(own.names)

    def may_be_revision_of(self, own: "Codec") -> bool:
        """Where a language has no names, a revision need not be recognizable as one."""
        return self.is_revision_of(own)

    @property
    def digests(self) -> list[str]:
        """Gives its identities as short texts, by which a catalog that lacks this very revision can know it."""
        return digests_of(map(_in_order, self.identities))


def digests_of(values: Iterable[Any]) -> list[str]:
    return sorted({sha256(json.dumps(one, sort_keys=True).encode()).hexdigest()[:16] for one in values})


def _in_order(identity: Any) -> Any:
    """A set's order differs from one run to the next."""
    if isinstance(identity, frozenset):
        return sorted(map(_in_order, identity), key=str)
    return list(map(_in_order, identity)) if isinstance(identity, tuple) else identity


class BinaryCodec(Codec):
    """This is the codec of a language with a binary encoding."""

    schema: Schema
    media_words: ClassVar[Collection[str]]
    """A media type that holds one of these words means the language's own encoding."""
    fingerprint: str | None = None
    """Only a language whose bytes make no sense without the writer's very schema has one."""

    @abstractmethod
    def encode(self, message: Any) -> bytes:
        """Takes a message that `tolerant` accepts, and leaves out unknown fields. Raises `CodecError`."""

    @abstractmethod
    def decoder(self, writer: "Codec") -> Decoder:
        """Reads what `writer`, which may be this codec, has encoded. Fields that only it has are kept."""

    def as_own_json(self, message: Any) -> Any:
        """Gives a valid message in the language's own JSON encoding."""
        return message

    def imagined(self, revision: Revision) -> WriterSchema | None:
        """Gives a later revision of the schema, or `None` if the bytes of one can be read without it."""
        return None

    @abstractmethod
    def encode_as_later(self, message: Any, revision: Revision) -> bytes:
        """Encodes a message that has `NEW_FIELD`, or a new member of an enum, as a later revision would."""
