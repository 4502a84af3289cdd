"""Finds how to know the messages of other events on a service's topics, where the service's own events cannot tell."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from eventbook.exporting.selection import states_its_version
from eventbook.model.catalog import Catalog, OtherEvents
from eventbook.model.event import Event
from eventbook.model.grouping import grouped
from eventbook.runtime.check import Check
from eventbook.runtime.identity import own_tag
from eventbook.runtime.labels import has_known_name, header_tags, type_headers
from eventbook.schemas.codecs import BinaryCodec
from eventbook.schemas.exports import Others

_Tag = tuple[str, str]


class _Marks(NamedTuple):
    """An event's messages are known by these."""

    field: _Tag | None
    headers: Collection[_Tag]
    records: Collection[str]
    titles: Collection[str]
    is_nameless: bool


def _marks_of(event: Event) -> _Marks:
    field, codec = own_tag(event), Check(event).codec
    says_its_type = (event.envelope and event.envelope.type) or (field and event.always_has(field[0]))
    is_binary = isinstance(codec, BinaryCodec)
    return _Marks(
        field,
        header_tags(event),
        codec.known_as if codec and is_binary else (),
        {event.type, *codec.known_as} if codec and not is_binary and not says_its_type else (),
        not says_its_type,
    )


class Neighbours:
    """A message with another value at an event's own tag shows by itself that it is another's, and needs no note."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._type_headers = type_headers(catalog.settings.envelope)
        self._marks = cache(_marks_of)
        self._has_envelopes = cache(lambda topic: any(one.envelope for one in catalog.topics[topic].carried))
        self._tags_on = cache(self._find_tags_on)

    def of(self, event: Event) -> Others:
        """Gives what the event's tolerant schema must refuse."""
        own = self._tag_path(event)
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
        own = list(map(self._marks, held))
        own_names = {name for marks in own for name in (*marks.records, *marks.titles)}
        found: dict[str, set[_Tag]] = {key: set() for key in OtherEvents._fields}
        for topic, events in grouped((topic, event) for event in held for topic in _topics(event)).items():
            for key, pair in self._on(topic, events, held):
                if key in ("fields", "headers") or pair[1] not in own_names:
                    found[key].add(pair)
        found["fields"] -= {marks.field for marks in own}
        return OtherEvents(**{key: grouped(sorted(pairs)) for key, pairs in found.items()})

    def _on(self, topic: str, events: Collection[Event], held: Collection[Event]) -> Iterator[tuple[str, _Tag]]:
        tag_paths = set(map(self._tag_path, events))
        own, types = list(map(self._marks, events)), {one.type for one in events}
        header_names = set.intersection(*({name for name, _ in marks.headers} for marks in own))
        has_nameless = any(marks.is_nameless or marks.records for marks in own)
        lacks_a_name = not all(has_known_name(Check(one)) for one in events)
        for event in (one for one in self._catalog.topics[topic].carried if one not in held):
            other = self._marks(event)
            if lacks_a_name and other.is_nameless and event.type not in types:
                yield from (("headers", (name, event.type)) for name in self._type_headers)
            if other.field and tag_paths != {other.field[0]}:
                yield "fields", other.field
            yield from (("headers", tag) for tag in other.headers if tag[0] not in header_names)
            yield from (("records", (topic, name)) for name in other.records)
            yield from (("titles", (topic, name)) for name in other.titles if has_nameless)

    def _tag_path(self, event: Event) -> str | None:
        field = self._marks(event).field
        return event.envelope.type if event.envelope else field and field[0]

    def _find_tags_on(self, topic: str) -> Mapping[str, list[tuple[str, str]]]:
        """Gives the type and the value of each tag on a topic, by its path."""
        tagged = ((one.type, own_tag(one)) for one in self._catalog.topics[topic].carried)
        return grouped((tag[0], (name, tag[1])) for name, tag in tagged if tag)


def _topics(event: Event) -> tuple[str, ...]:
    return event.topic, *event.also_on
