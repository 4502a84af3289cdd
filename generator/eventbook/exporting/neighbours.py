"""Finds how to know the messages of other events on a service's topics, where the service's own events cannot tell."""

from collections.abc import Collection, Iterator, Mapping, Set
from functools import cache

from eventbook.exporting.selection import states_its_version
from eventbook.model.catalog import Catalog, OtherEvents
from eventbook.model.event import Event
from eventbook.model.grouping import grouped
from eventbook.runtime.check import Check
from eventbook.runtime.identity import own_tag
from eventbook.runtime.labels import has_known_name, header_tags, type_headers
from eventbook.schemas.codecs import BinaryCodec, Codec
from eventbook.schemas.exports import Others

_Tag = tuple[str, str]


def _says_its_type(event: Event) -> bool:
    """Tells whether each of its messages spells out the type in a field."""
    tag = own_tag(event)
    return bool((event.envelope and event.envelope.type) or (tag and event.always_has(tag[0])))


def _names_of(event: Event, codec: Codec | None) -> set[str]:
    """Gives what a registry may call its schema. `publish` gives an untitled JSON Schema the type as its title."""
    if codec is None:
        return set()
    return {*codec.known_as} if isinstance(codec, BinaryCodec) else {*codec.known_as, event.type}


class Neighbours:
    """A message with another value at an event's own tag shows by itself that it is another's, and needs no note."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._type_headers = type_headers(catalog.settings.envelope)
        self._codec = cache(lambda event: Check(event).codec)
        self._has_envelopes = cache(lambda topic: any(one.envelope for one in catalog.topics[topic].carried))
        self._tags_on = cache(self._find_tags_on)

    def of(self, event: Event) -> Others:
        """Gives what the event's tolerant schema must refuse."""
        own = _tag_path(event)
        on_topics = (pair for topic in _topics(event) for pair in self._tags_on(topic).items() if pair[0] != own)
        tags = {(path, value) for path, found in on_topics for name, value in found if name != event.type}
        versions = self._catalog.versions[event.type]
        references = {one.schema_ref for one in versions if one.schema_ref and not states_its_version(one)}
        meets_envelopes = not event.envelope and any(map(self._has_envelopes, _topics(event)))
        return Others(
            grouped(sorted(tags)),
            sorted(references - {event.schema_ref or ""}),
            self._catalog.settings.envelope if meets_envelopes else None,
        )

    def outside(self, held: Collection[Event]) -> OtherEvents:
        """Gives what a catalog of only those events must know of the rest."""
        own_names = cache(lambda: {name for one in held for name in _names_of(one, self._codec(one))})
        fields: set[_Tag] = set()
        headers: set[_Tag] = set()
        records: set[_Tag] = set()
        schemas: set[_Tag] = set()
        for topic, own in grouped((topic, event) for event in held for topic in _topics(event)).items():
            others = [one for one in self._catalog.topics[topic].carried if one not in held]
            own_paths = set(map(_tag_path, own))
            fields |= {tag for tag in map(own_tag, others) if tag and own_paths != {tag[0]}}
            headers.update(self._headers(own, others))
            for other in others:
                is_binary = isinstance(self._codec(other), BinaryCodec)
                if is_binary or not _says_its_type(other):
                    marks = self._schema_marks(other, own_names())
                    (records if is_binary else schemas).update((topic, mark) for mark in marks)
        fields.difference_update(map(own_tag, held))
        return OtherEvents(*(grouped(sorted(pairs)) for pairs in (fields, headers, records, schemas)))

    def _headers(self, own: Collection[Event], others: Collection[Event]) -> Iterator[_Tag]:
        """Gives the headers that name `others`, where the `own` events of their topic would not know them as such."""
        own_headers = set.intersection(*({name for name, _ in header_tags(one)} for one in own))
        lacks_a_name = not all(has_known_name(Check(one)) for one in own)
        own_types = {one.type for one in own}
        for other in others:
            yield from (tag for tag in header_tags(other) if tag[0] not in own_headers)
            if lacks_a_name and not _says_its_type(other) and other.type not in own_types:
                yield from ((name, other.type) for name in self._type_headers)

    def _schema_marks(self, other: Event, own_names: Set[str]) -> Iterator[str]:
        """A name outlasts the schema's changes and a digest does not, so digests come only where no name will do."""
        if codec := self._codec(other):
            yield from _names_of(other, codec) - own_names
            if not codec.known_as or not own_names.isdisjoint(codec.known_as):
                yield from codec.digests

    def _find_tags_on(self, topic: str) -> Mapping[str, list[tuple[str, str]]]:
        """Gives the type and the value of each tag on a topic, by its path."""
        tagged = ((one.type, own_tag(one)) for one in self._catalog.topics[topic].carried)
        return grouped((tag[0], (name, tag[1])) for name, tag in tagged if tag)


def _topics(event: Event) -> tuple[str, ...]:
    return event.topic, *event.also_on


def _tag_path(event: Event) -> str | None:
    """Gives the path of the field that spells out its type."""
    tag = own_tag(event)
    return event.envelope.type if event.envelope else tag and tag[0]
