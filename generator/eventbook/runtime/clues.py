"""Narrows down which event a record is of before its value is decoded: by its headers, its schema id and its topic."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Generic, NamedTuple, TypeVar

from eventbook.model.catalog import Catalog
from eventbook.model.words import Phrase, listed
from eventbook.model.writers import SchemaId
from eventbook.runtime.check import Check
from eventbook.runtime.deliveries import Delivery
from eventbook.runtime.errors import Fault, OtherEventError, UnknownEventError, UnknownSchemaError
from eventbook.runtime.labels import Label, has_known_name
from eventbook.runtime.topics import Topics
from eventbook.runtime.writers import Writer

_Check = TypeVar("_Check", bound=Check)
_REMEMBERED_TOPICS = 4096
_NOT_AS_LABELLED = "whose schema is not of the event that its headers name"
NOT_IN_THE_CATALOG = "whose schema is of no event in the catalog"


class Possible(NamedTuple, Generic[_Check]):
    """These are the contracts that a record may be of."""

    every: Sequence[_Check]
    binary: Sequence[_Check]
    is_any_event: bool = False
    """They are all of a catalog's several types, since nothing has narrowed them down."""

    @classmethod
    def of(cls, contracts: Sequence[_Check], is_any_event: bool = False) -> "Possible[_Check]":
        return cls(contracts, [one for one in contracts if one.encoding == "binary"], is_any_event)

    @property
    def may_be_json(self) -> bool:
        return len(self.binary) < len(self.every)


class ByTopic(Generic[_Check]):
    def __init__(self, catalog: Catalog, contracts: Sequence[_Check]) -> None:
        self._contracts = contracts
        self._shared = catalog.settings.other_events.records.keys() if catalog.settings.other_events else set()
        """These topics also carry binary events that an exported catalog lacks."""
        self.topics = Topics(catalog.topics)
        self.on = lru_cache(_REMEMBERED_TOPICS)(self._on)
        self.beside = lru_cache(_REMEMBERED_TOPICS)(self._beside)

    def _on(self, topic: str | None) -> Possible[_Check]:
        """Gives every contract where the topic is not given, or no event of the catalog is on it."""
        possible = self._carried_by(self._names_of(topic))
        return possible if possible.every else self._anywhere

    def _beside(self, contract: _Check, topic: str | None) -> Possible[_Check]:
        """Gives the contracts on the topic or, where the catalog does not know it, on any topic of the contract."""
        return self._carried_by(self._names_of(topic) or {contract.topic, *contract.entry.also_on})

    def _names_of(self, topic: str | None) -> set[str]:
        return {known.name for known in self.topics.matching(topic)} if topic else set()

    def _carried_by(self, names: set[str]) -> Possible[_Check]:
        found = [one for one in self._contracts if names and not names.isdisjoint((one.topic, *one.entry.also_on))]
        return Possible.of(found, not names.isdisjoint(self._shared))

    @cached_property
    def _anywhere(self) -> Possible[_Check]:
        return Possible.of(self._contracts, len({one.type for one in self._contracts}) > 1 or bool(self._shared))


class Clues(NamedTuple, Generic[_Check]):
    delivery: Delivery
    expected: Sequence[_Check]
    """The caller takes the record for one of these versions of a type. Without any, it asks which event it is."""
    label: Label[_Check] | None
    by_topic: ByTopic[_Check]

    def possible(self) -> Possible[_Check]:
        stated = self.expected or (self.label and self.label.contracts)
        return Possible.of(stated) if stated else self.by_topic.on(self.delivery.topic)

    @property
    def is_label_in_doubt(self) -> bool:
        """The headers give a name that the catalog lacks, which may be the producer's own for the expected event."""
        return bool(self.label and self.label.is_foreign and self.expected and not has_known_name(self.expected[-1]))

    def labelled(self) -> Sequence[_Check]:
        """Gives the contracts that the headers name. Raises if they name none, or none that is expected."""
        assert self.label
        if self.is_label_in_doubt or not (self.label.contracts or self.expected):
            cause = Phrase("has a header `{name}` that names no event version of the catalog", name=self.label.header)
            raise UnknownEventError([Fault("", str(cause))]).naming_another()
        return self.among(self.label.contracts)

    def among(self, stated: Sequence[_Check]) -> Sequence[_Check]:
        """Gives the versions of the one type that is left of what a record states. Events may share a schema."""
        if self.expected:
            if both := [one for one in self.expected if one in stated]:
                return both
            raise OtherEventError.than(self.expected[-1].label)
        if not stated:
            raise UnknownEventError([Fault("", "is of an event that this catalog lacks")]).naming_another()
        if stated[0].type != stated[-1].type:
            stated = self._on_topic(stated)
            if stated[0].type != stated[-1].type:
                raise ambiguous(stated)
        return stated

    def only_binary(self) -> _Check:
        """Gives the one binary event that a record with no writer's schema can be of."""
        possible = Possible.of(self.labelled()) if self.label else self.possible()
        binary = possible.binary if len(possible.binary) < 2 else self._on_topic(possible.binary)
        if len(binary) != 1 or possible.is_any_event:
            raise ambiguous(possible.every)
        return binary[0]

    def readers_of(self, schema_id: SchemaId, writer: Writer[_Check]) -> Sequence[_Check]:
        """Gives the versions that may read what a binary writer has written."""
        is_known = writer.related or writer.is_anothers
        if self.label and not (self.label.is_foreign and is_known):
            if set(self.expected) & set(writer.exact) and set(self.label.contracts).isdisjoint(writer.exact):
                # A service that passes records on may have copied the header, so this one must not be skipped.
                raise UnknownSchemaError.of(schema_id, _NOT_AS_LABELLED)
            alike = [one for one in self.labelled() if type(one.codec) is type(writer.codec)]
            own = [one for one in alike if one in writer.related]
            if not alike or writer.is_anothers or (writer.exact and writer.exact[0].type != alike[0].type and not own):
                raise UnknownSchemaError.of(schema_id, _NOT_AS_LABELLED)
            return own or alike
        if not is_known:
            raise UnknownSchemaError.of(schema_id, NOT_IN_THE_CATALOG)
        return self.among(writer.related)

    def _on_topic(self, contracts: Sequence[_Check]) -> Sequence[_Check]:
        here = self.by_topic.on(self.delivery.topic)
        return contracts if here.is_any_event else [one for one in contracts if one in here.every] or contracts


def ambiguous(contracts: Sequence[Check], *, or_another: bool = False) -> UnknownEventError:
    wording = "does not say which event it is, and no header, schema id or topic does. It could be {events}{another}"
    another = ", or an event on its topic that this catalog lacks" if or_another else ""
    events = listed([one.label for one in contracts], 5, each="`{}`", last="or")
    return UnknownEventError([Fault("", str(Phrase(wording, events=events, another=another)))])
