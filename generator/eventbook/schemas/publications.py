"""Works out what a catalog has for a schema registry: each text, under each subject, in the order of writing."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise

from eventbook.model.event import Event
from eventbook.model.registry import RegistrySettings, directions_of, is_transitive, without_context
from eventbook.model.words import Phrase
from eventbook.schemas.capabilities import Language
from eventbook.schemas.languages import BY_NAME
from eventbook.schemas.registration import Registered, Registrar, after_their_imports

_RESERVED = ("*", "__GLOBAL", "__EMPTY", ".", "..")
"""Confluent's registry keeps the first three for itself, and a server takes the others for steps in a path."""


@dataclass(eq=False)
class Publication:
    """This is one version that a subject should have."""

    subject: str
    registered: Registered
    imports: Mapping[str, "Publication"]
    language: Language
    registrar: Registrar
    first_user: Event
    """This is the first event that has it as its schema, or imports it."""
    events: list[Event] = field(default_factory=list)
    """These have it as their schema. A file that is only imported has none."""


def why_no_registry_holds(event: Event) -> Phrase | None:
    """Gives the end of a sentence. A schema in a registry's language that cannot be read is not such a case."""
    if not (event.schema and event.message):
        return Phrase("it has no schema")
    if not BY_NAME[event.message.language].registrar:
        return Phrase("a registry does not hold {language}", language=event.message.language)
    return None


def is_subject(name: str) -> bool:
    """A context alone, such as `:.eu:` or `:.eu`, stands for all its subjects, and its level is their default."""
    own = without_context(name)
    return name.isprintable() and bool(own) and own not in _RESERVED and not own.startswith((":.", ":*:"))


def is_publishable(event: Event) -> bool:
    is_read = event.schema is not None and event.schema.source_text is None
    return is_read and bool(event.subjects) and all(map(is_subject, event.subjects))


def publications(events: Iterable[Event], registry: RegistrySettings | None) -> list[Publication]:
    """A file comes before those that import it, and an event's versions stay in order. Nothing comes twice."""
    registrars: dict[str, Registrar] = {}
    found: dict[Hashable, Publication] = {}
    imported: dict[tuple[str, Registered], Publication] = {}

    def add(subject: str, text: Registered, language: Language, event: Event) -> Publication:
        imports = {name: imported[name, one] for name, one in text.imports.items()}
        publication = Publication(subject, text, imports, language, registrars[language.name], event)
        return found.setdefault((subject, language.name, text.text, *imports.values()), publication)

    for event in filter(is_publishable, events):
        assert event.message
        language = BY_NAME[event.message.language]
        assert language.registrar
        registrar = registrars.setdefault(language.name, language.registrar())
        names_record = registry and registry.names_records and not event.stated_subjects
        text = registrar.registered(
            event.message, registrar.record_name(event.message, event.type) if names_record else None
        )
        for direct in text.imports.items():
            for name, file in after_their_imports(direct, lambda one: one[1].imports.items(), imported):
                imported[name, file] = add(name, file, language, event)
        for subject in event.subjects:
            add(subject, text, language, event).events.append(event)
    return list(found.values())


def breaks_among(in_order: Sequence[Publication], level: str) -> Iterator[tuple[Publication, Phrase]]:
    """Gives each that eventbook's own rules show cannot follow the earlier ones at that level, with the cause."""
    own = [one for one in in_order if one.events]
    for earlier, later in combinations(own, 2) if is_transitive(level) else pairwise(own):
        for direction in sorted(directions_of(level)):
            reader, writer = (later, earlier) if direction == "backward" else (earlier, later)
            if cause := _refusal(reader.events[0], writer.events[0]):
                template = "`{reader.label}` cannot read `{writer.label}`: {cause}"
                yield later, Phrase(template, reader=reader.events[0], writer=writer.events[0], cause=cause)
                break


def _refusal(reader: Event, writer: Event) -> Phrase | None:
    assert reader.message and writer.message
    if reader.message.language != writer.message.language:
        return Phrase("their languages differ")
    found = next((one for one in reader.message.incompatibilities(writer.message, examples=False) if one.decided), None)
    return found and Phrase("`{one.field}` {one.wording}" if found.field else "the message {one.wording}", one=found)
