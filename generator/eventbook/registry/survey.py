"""Finds out, without writing, what a registry has of the catalog's schemas."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from eventbook.model.graph import reached
from eventbook.model.grouping import grouped
from eventbook.registry.client import Reference, Registry, Stored, Text
from eventbook.registry.errors import Refusal
from eventbook.registry.parallel import for_each
from eventbook.schemas.publications import Publication


@dataclass(eq=False)
class Subject:
    name: str
    wanted: list[Publication]
    latest: Stored | None = None
    level: str | None = None
    """This is the level that applies to it now. It is asked for only where it matters."""


@dataclass
class Survey:
    registry: Registry
    publications: list[Publication]
    """These are the ones that are needed, in the order of writing."""
    subjects: dict[str, Subject]
    stored: dict[Publication, Stored] = field(default_factory=dict)
    equivalent: set[Publication] = field(default_factory=set)
    """Another tool has registered each of these, in other text."""

    def missing(self, among: Iterable[Publication] | None = None) -> list[Publication]:
        return [one for one in (self.publications if among is None else among) if one not in self.stored]

    def text_of(self, publication: Publication, *, approximately: bool = False) -> Text | None:
        """Gives `None` if it imports what the registry lacks. `approximately` takes that subject's latest instead."""
        references = []
        for name, one in publication.imports.items():
            stored = self.stored.get(one) or (self.subjects[one.subject].latest if approximately else None)
            if not stored:
                return None
            references.append(Reference(name, one.subject, stored.version))
        schema_type, text = publication.language.registry_type, publication.registered.text
        return Text(schema=text, schema_type=schema_type, references=tuple(references) or None)

    def look_up(self, publication: Publication) -> Stored | None:
        if not (text := self.text_of(publication)):
            return None
        try:
            return self.registry.find(publication.subject, text)
        except Refusal as refusal:
            if not refusal.is_about_the_schema:
                raise
            return None  # the question of compatibility brings the reason


def survey(registry: Registry, publications: Sequence[Publication], *, all_levels: bool) -> Survey:
    found = Survey(registry, list(publications), _by_subject(publications))
    subjects = list(found.subjects.values())
    latest = for_each(lambda one: registry.version(one.name), subjects, "Reading subjects")
    for subject, stored in zip(subjects, latest, strict=True):
        subject.latest = stored
    known = [one for one in publications if found.subjects[one.subject].latest]
    for batch in _imports_first(known):
        answers = zip(batch, for_each(found.look_up, batch, "Looking up schemas"), strict=True)
        found.stored |= {one: stored for one, stored in answers if stored}
    others = [one for one in found.missing(known) if one.events]
    answers = zip(others, for_each(lambda one: _equivalent(found, one), others, "Reading versions"), strict=True)
    equivalents = {one: stored for one, stored in answers if stored}
    found.stored |= equivalents
    found.equivalent = set(equivalents)
    _keep_what_is_needed(found)
    _read_levels(found, all_levels=all_levels)
    return found


def _by_subject(publications: Iterable[Publication]) -> dict[str, Subject]:
    return {name: Subject(name, own) for name, own in grouped((one.subject, one) for one in publications).items()}


def _imports_first(publications: Sequence[Publication]) -> list[list[Publication]]:
    depths: dict[Publication, int] = {}
    for one in publications:
        depths[one] = max((depths.get(other, 0) + 1 for other in one.imports.values()), default=0)
    batches = grouped((depth, one) for one, depth in depths.items())
    return [batches[depth] for depth in sorted(batches)]


def _equivalent(found: Survey, publication: Publication) -> Stored | None:
    """The subject may have been filled by a serializer, and imported from there."""
    registry = found.registry
    for version in reversed(registry.versions(publication.subject)):
        if (stored := registry.version(publication.subject, version)) and is_equivalent(registry, stored, publication):
            return stored
    return None


def is_equivalent(registry: Registry, stored: Stored, publication: Publication) -> bool:
    theirs, schema = registry.resolved(stored), publication.events[0].message
    assert schema
    return theirs.language == schema.language and publication.registrar.stands_for(theirs, schema)


def _keep_what_is_needed(found: Survey) -> None:
    """What another tool has registered has references of its own."""
    roots = [one for one in found.publications if one.events]
    needed = set(reached(roots, lambda one: () if one in found.equivalent else one.imports.values()))
    found.publications = [one for one in found.publications if one in needed]
    for subject in found.subjects.values():
        subject.wanted = [one for one in subject.wanted if one in needed]
    found.subjects = {name: subject for name, subject in found.subjects.items() if subject.wanted}


def _read_levels(found: Survey, *, all_levels: bool) -> None:
    def level(subject: str | None) -> str | None:
        try:
            return found.registry.level(subject, inherited=True)
        except Refusal as refusal:
            if all_levels or not refusal.is_forbidden:
                raise
            return None  # an account may have the right to register, and none to read settings

    def matters(subject: Subject) -> bool:
        missing = found.missing(subject.wanted)
        return all_levels or len(missing) > 1 or bool(missing and subject.latest)

    if subjects := list(filter(matters, found.subjects.values())):
        default = level(None)
        levels = for_each(level, [subject.name for subject in subjects], "Reading levels")
        for subject, own in zip(subjects, levels, strict=True):
            subject.level = own or default
