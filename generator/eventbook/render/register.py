"""Gives the rows of the register of personal data. They call a field unjustified or suspect exactly when lint does."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from eventbook.model import paths
from eventbook.model.catalog import Catalog, Topic
from eventbook.model.event import Event
from eventbook.model.field import Field
from eventbook.model.personal import Part, Review, is_unexplained, review
from eventbook.model.placeholders import is_stated
from eventbook.render.escape import Markdown, code

_SUSPECTING_RULE = "unclassified-personal-data"
_IN_ITS_FIELDS = Markdown("Given for each field in it.")
_NEEDS_NONE = Markdown("None is needed: this only has the level of the entry as a whole.")


class Entry(NamedTuple):
    path: str
    """It is empty for the message, or for what is left of it beside the other entries."""
    level: str | None
    justification: str | None
    """It is `None` where one is needed and missing."""
    is_header: bool = False
    is_suspect: bool = False
    """It looks personal, but is not classified so."""


class Register:
    def __init__(self, catalog: Catalog) -> None:
        self._levels = catalog.settings.classifications
        self._suspecting = catalog.settings.severities.get(_SUSPECTING_RULE) != "off"
        self._catalog = catalog

    @cached_property
    def entries(self) -> dict[Event, list[Entry]]:
        """Gives the entries of each event that has some."""
        return {event: found for event in self._catalog.events if (found := list(self._entries(event)))}

    @cached_property
    def topics(self) -> list[Topic]:
        """Whoever reads one of these topics is sent what the register lists."""
        topics = self._catalog.stated_topics.values()
        return [topic for topic in topics if any(event in self.entries for event in topic.carried)]

    def personal_fields(self, event: Event) -> list[tuple[str, str | None, str | None]]:
        """Gives each one's name, classification and justification."""
        return [
            (f"header {one.path}" if one.is_header else one.path, one.level, one.justification)
            for one in self.entries.get(event, ())
            if not one.is_suspect
        ]

    def _entries(self, event: Event) -> Iterator[Entry]:
        body, *headers = review(event, self._levels)
        if event.highest in self._levels.personal:
            yield from self._personal(body)
            yield from self._rest(event, body)
            yield from (one._replace(is_header=True) for part in headers for one in self._personal(part))
        for found in (body, *headers) if self._suspecting else ():
            for row in found.unclassified:
                if not _is_excused(event, row):
                    yield Entry(row.path, row.classification, None, found is not body, is_suspect=True)

    def _personal(self, found: Review) -> Iterator[Entry]:
        rows, notes, _ = found.part
        for path, row in rows.items():
            if row.classification in self._levels.personal and (path in found.outermost or _own(found.part, path)):
                array = rows.get(path.removesuffix("[]")) if path.endswith("[]") else None
                if not array or array.classification != row.classification or path in notes or path in found.lacking:
                    yield Entry(path, row.classification, _justification(found, path))
        for path, note in notes.items():  # such as those on a schema that is shown but not read
            if path not in rows and note.classification in self._levels.personal:
                yield Entry(path, note.classification, _given(found.part, path))

    def _rest(self, event: Event, body: Review) -> Iterator[Entry]:
        """One entry stands for all the fields that are personal only because the event is."""
        if event.classification not in self._levels.personal:
            return
        rows = event.fields or ([event.root] if event.root else [])
        if not rows or not all(row.declared or row.path in body.outermost or _own(body.part, row.path) for row in rows):
            needs_one = is_unexplained(event, self._levels, body)
            yield Entry("", event.classification, None if needs_one else _NEEDS_NONE)


def _own(part: Part, path: str) -> str | None:
    note = part.notes.get(path)
    return note.justification if note and is_stated(note.justification) else None


def _given(part: Part, path: str) -> str | None:
    """Gives a field's own justification, or its nearest parent's."""
    return next(filter(None, (_own(part, one) for one in (path, *paths.ancestors(path)))), None)


def _justification(found: Review, path: str) -> str | None:
    if (given := _given(found.part, path)) or path in found.lacking:
        return given
    top = found.outermost[path].path
    if top in found.lacking:
        return Markdown(f"See {code(top) if top else 'the whole message'}.")
    return _IN_ITS_FIELDS


def _is_excused(event: Event, row: Field) -> bool:
    """An import's excuse is nobody's judgement, so it settles nothing."""
    judged = (one for one in event.excuses if one.rule == _SUSPECTING_RULE and is_stated(one.reason))
    return any(not one.imported and paths.within(row.path, one.field or "") for one in judged)
