"""Tells the hits that a change is answerable for from those that its base already has."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from datetime import date
from functools import cache
from string import Formatter
from typing import Any

from eventbook.model.catalog import Catalog
from eventbook.model.event import Event
from eventbook.model.finding import SEVERITIES, Finding, Severity
from eventbook.model.location import Location
from eventbook.model.words import Phrase, counted, listed
from eventbook.rules.engine import Judged, findings_of, judged_hits
from eventbook.rules.hit import Hit

_FORMATTER = Formatter()
_NOUNS: dict[Severity, str] = {"error": "error", "warning": "warning", "info": "note"}
AnswersFor = Callable[[str], bool]
"""Tells whether a file is the checked repository's own, and not its hub's or another member's."""


def lint_change(
    base: Catalog,
    head: Catalog,
    is_edited: Callable[[str], bool],
    today: date | None = None,
    answers_for: AnswersFor = lambda _: True,
) -> tuple[list[Finding], list[Finding]]:
    """Gives the change's own findings, and the inherited ones. `is_edited` compares a file that was not parsed."""
    judged, elsewhere = _by_home(judged_hits(head, today), answers_for)
    touch = _Touch(base, is_edited)
    untouched = [one for one in judged if not touch.touches_event_of(one.hit)]
    rules = {one.hit.rule.id for one in untouched}
    in_base = judged_hits(base, today, like=[*untouched, *elsewhere]) if rules or elsewhere else []
    earlier: dict[Hashable, list[Judged]] = {}
    for one in in_base:
        if one.severity != "off" and one.hit.rule.id in rules:
            earlier.setdefault(_identity(one.hit), []).append(one)
    own = _caused(elsewhere, in_base)
    inherited: list[Judged] = []
    for one in judged:
        alike = earlier.get(_identity(one.hit), []) if one.hit.rule.id in rules else []
        twin = next((old for old in alike if _is_no_graver(one, old) and not touch.touches(old.hit, one.hit)), None)
        if twin:
            alike.remove(twin)  # a second copy of a mistake is a new one
        (inherited if twin else own).append(one)
    return findings_of(own), findings_of(inherited)


def lint_own(head: Catalog, answers_for: AnswersFor, published: Callable[[], Catalog] | None) -> list[Finding]:
    """Gives the findings in a repository's own files, and those elsewhere that the `published` catalog lacks.

    Without `published`, some files could not be read, and only the rules that stay truthful then report.
    """
    own, elsewhere = _by_home(judged_hits(head, partial=published is None), answers_for)
    return findings_of(
        own + (_caused(elsewhere, judged_hits(published(), like=elsewhere)) if elsewhere and published else [])
    )


def _by_home(judged: Sequence[Judged], answers_for: AnswersFor) -> tuple[list[Judged], list[Judged]]:
    """Gives the hits that are this repository's to mend, and the others."""
    own: list[Judged] = []
    elsewhere: list[Judged] = []
    for one in judged:
        hit, entry = one.hit, one.hit.excusable_in
        # How an event uses a shared schema is for its entry to mend. A hit that merges is about that schema itself.
        is_of_entry = entry and hit.merge is None and not hit.consumer and answers_for(entry.file)
        if one.severity != "off":
            (own if answers_for(hit.where.file) or is_of_entry else elsewhere).append(one)
    return own, elsewhere


def _caused(elsewhere: Sequence[Judged], earlier: Sequence[Judged]) -> list[Judged]:
    """Gives those that are new. Others' files are the same on both sides, so a place and a field identify a hit."""

    def identity(one: Judged) -> Hashable:
        hit = one.hit
        return hit.rule.id, one.severity, hit.where.file, hit.where.pointer, hit.merge is None and hit.field

    known = set(map(identity, earlier)) if elsewhere else ()
    return [one for one in elsewhere if identity(one) not in known]


def as_count(inherited: Sequence[Finding]) -> list[Finding]:
    """Gives one note for them all, which names no event, service or team."""
    if not inherited:
        return []
    by_severity = Counter(one.severity for one in inherited)
    counts = listed(counted(by_severity[key], noun) for key, noun in _NOUNS.items() if by_severity[key])
    template = "The base already has {counts} in what this change does not touch. `eventbook lint` lists them."
    return [Finding("already-in-base", "info", Phrase(template, counts=counts))]


def _is_no_graver(new: Judged, old: Judged) -> bool:
    return SEVERITIES.index(new.severity) <= SEVERITIES.index(old.severity)


def _identity(hit: Hit) -> Hashable:
    """It holds no line, and no file where an event or a service says more, so that moving things keeps it."""
    subject = hit.event.label if hit.event else hit.consumer or hit.where.file
    return hit.rule.id, subject, hit.field, hit.consumer, _values(hit.wording)


def _values(argument: object) -> Hashable:
    """Gives the values that a phrase reads, since the objects that hold them differ from one catalog to another."""
    if not isinstance(argument, Phrase):
        return str(argument)
    keys = (key for _, key, _, _ in _FORMATTER.parse(argument.template) if key)
    return tuple(_values(_FORMATTER.get_field(key, (), argument.arguments)[0]) for key in keys)


class _Touch:
    """Compares values and not text, so a comment, a layout or a move to another folder touches nothing."""

    def __init__(self, base: Catalog, is_edited: Callable[[str], bool]) -> None:
        self._base, self._is_edited = base, cache(is_edited)
        self._files_differ, self._rows_differ = cache(self._compare_files), cache(self._compare_rows)
        self._same_sources: dict[tuple[int, int], bool] = {}

    def touches_event_of(self, hit: Hit) -> bool:
        """A hit in a shared schema or in the envelope is on that file, and not on each event that uses it."""
        if not hit.event:
            return False
        if not self._base.find(hit.event.type, hit.event.version):
            return True
        if hit.consumer:  # whoever adds a field to a shared schema does not answer for its events' consumers
            return self._files_differ(hit.event)
        return hit.where.file in hit.event.own_files and (self._files_differ(hit.event) or self._rows_differ(hit.event))

    def touches(self, old: Hit, new: Hit) -> bool:
        if self.touches_event_of(new):
            return True
        if new.consumer and new.where.pointer[:1] == old.where.pointer[:1] == ("consumes",):
            return bool(_subscription(old.where) != _subscription(new.where))
        return self._file_differs(old.where, new.where)

    def _compare_files(self, new: Event) -> bool:
        [old] = self._base.find(new.type, new.version)
        before, after = old.own_parts, new.own_parts
        return len(before) != len(after) or any(map(self._file_differs, before, after))

    def _compare_rows(self, new: Event) -> bool:
        [old] = self._base.find(new.type, new.version)
        was, now = ([(row.path, row.classification) for row in event.fields] for event in (old, new))
        return was != now  # through a shared schema

    def _file_differs(self, old: Location, new: Location) -> bool:
        if new.source.data is None:
            return self._is_edited(new.file)
        pair = id(old.source), id(new.source)
        if pair not in self._same_sources:
            self._same_sources[pair] = old.source.data == new.source.data
        return not self._same_sources[pair]


def _subscription(where: Location) -> Any:
    """Gives the item of `consumes` that holds `where`, as it is written. One item may stand for a list."""
    written = where.source.data["consumes"]
    items = [item for item in written if item is not None] if isinstance(written, list) else [written]
    return items[int(where.pointer[1])]
