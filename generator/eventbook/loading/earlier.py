"""Spares a second load the work that the first has done, where the two differ in some files only."""

from collections.abc import Iterable, Set
from typing import Any

from eventbook.files.document import Document, decode
from eventbook.files.tree import FileTree
from eventbook.loading.entries import Surroundings
from eventbook.model.catalog import Catalog
from eventbook.model.errors import FindingsError
from eventbook.model.event import Event
from eventbook.model.location import Source


class Earlier:
    """An event is reused if its files, its samples, its subscriptions and its topics' retentions are the same."""

    def __init__(self, catalog: Catalog, changed: Set[str], events: Iterable[Event] | None = None) -> None:
        """`events` are those that may be reused. By default, they are all that have no changed file."""
        self.sources = [one for one in catalog.sources if one.file not in changed]
        named = (one for things in catalog.resources.values() for one in things.values())
        described = (one for one in (*catalog.events, *named) if one.location)
        self.forms: dict[str, Any] = {one.location.file: one.values for one in described}
        """Holds the values of each entry and resource, by its file."""
        for file in changed:
            self.forms.pop(file, None)
        services = (one for one in catalog.services.values() if one.location and one.location.file not in changed)
        self.subscriptions = {one.location.file: one.consumes for one in services if one.location}
        """Holds the subscriptions of each service, by its file."""
        if events is None:
            kept = () if catalog.settings.location.file in changed else catalog.events
            events = (one for one in kept if changed.isdisjoint(one.files))
        self._events = {one.location.file: one for one in events}
        self._topics = catalog.topics

    def event(self, file: str, around: Surroundings) -> Event | None:
        """Gives the event of that entry, if reading it again would give the same."""
        event = self._events.get(file)
        if event is None or tuple(around.samples.get(file, ())) != event.samples:
            return None
        consumers = tuple(
            one for one in around.subscriptions.get(event.type, ()) if one.version in (None, event.version)
        )
        topics = (self._topics[name] for name in (event.topic, *event.also_on))
        is_same = consumers == event.consumers and all(
            around.retentions.get(one.name) == one.retention for one in topics
        )
        return event if is_same else None


def parsed_alike(catalog: Catalog, tree: FileTree) -> Earlier:
    """Lends only what follows from one file's own text, so that nothing can hide a change from the gate."""

    def is_same(source: Source) -> bool:
        try:
            return isinstance(source, Document) and decode(source.file, tree.read(source.file)) == source.text
        except FindingsError:
            return False

    return Earlier(catalog, {one.file for one in catalog.sources if not is_same(one)}, events=())
