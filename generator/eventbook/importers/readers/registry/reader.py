"""Reads a registry's subjects as events."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from eventbook.importers.model import PROTOBUF, REGISTRY, Form, Imported, ImportedEvent, stated
from eventbook.importers.readers.file_names import without_versions
from eventbook.importers.readers.proto_messages import states_a_fact
from eventbook.importers.readers.registry.naming import (
    KEY,
    VALUE,
    Naming,
    Record,
    avro_record,
    json_record,
    naming_of,
    protobuf_records,
)
from eventbook.importers.readers.registry.schemas import RegistrySchemas
from eventbook.importers.readers.registry.subjects import Held, Subjects, held
from eventbook.model import paths
from eventbook.model.errors import FindingsError
from eventbook.model.grouping import grouped
from eventbook.model.registry import without_context
from eventbook.model.words import listed
from eventbook.registry.parallel import for_each
from eventbook.render.names import slug

_LANGUAGES = ("AVRO", "JSON", "PROTOBUF")
_SHOWN_NAMES = 10
_UNCHECKED = "The level NONE, with which nothing would check a change, so that the gate keeps `full` for"


class _Use(NamedTuple):
    """This is one message under one subject."""

    held: Held
    record: Record
    naming: Naming

    @property
    def subject(self) -> str:
        return self.held.stored.subject


def read_registry(registry: Subjects, url: str | None, published: Collection[str] = ()) -> Imported:
    """`published` holds the subjects of the catalog's own events, for which Git is the authority."""
    return _Reader(registry).read(url, published)


class _Reader:
    def __init__(self, registry: Subjects) -> None:
        self._registry, self._imported = registry, Imported(REGISTRY, "registry")
        self._schemas = RegistrySchemas(self._imported, ())

    def read(self, url: str | None, published: Collection[str]) -> Imported:
        registry, imported = self._registry, self._imported
        found = for_each(lambda one: held(registry, registry.version(one)), registry.subjects(), "Reading subjects")
        latest = {one.stored.subject: one for one in found if one}  # a subject may have been deleted meanwhile
        self._note("Subjects that this catalog publishes itself", [one for one in latest if one in published])
        others = [subject for subject, one in latest.items() if one.language not in _LANGUAGES]
        self._note("Subjects in a language that eventbook does not read", others)
        referred = {other.subject for one in latest.values() for other in one.references.values()}
        keys = {subject: one for subject, one in latest.items() if subject.endswith(KEY)}
        wanted = [one for name, one in latest.items() if name not in published and one.language in _LANGUAGES]
        uses = [use for one in wanted for use in self._uses(one) if _is_event(use, referred)]
        uses += self._earlier_versions(uses)
        uses.sort(key=lambda use: use.held.stored.id)  # so that a new schema never takes an older one's file
        self._schemas = RegistrySchemas(imported, [use.held for use in uses])
        subjects = list(dict.fromkeys(use.subject for use in uses))
        levels = dict(zip(subjects, for_each(registry.level, subjects, "Reading compatibility levels"), strict=True))
        usual = self._usual_level(has_use=None in levels.values())
        self._note(_UNCHECKED, [subject for subject, level in levels.items() if level == "NONE"])
        packages = Counter(name for name, _ in {(use.naming.name, _package(use)) for use in uses})
        for same in grouped((_identity(use), use) for use in uses).values():
            same.sort(key=lambda use: (use.naming.topic is None, use.subject))
            event = self._event(same, is_ambiguous=packages[same[0].naming.name] > 1)
            level = next(filter(None, (levels[use.subject] for use in same)), usual)
            mode = level.lower() if level and level != "NONE" else None
            event.entry |= stated(compatibility=mode, key=self._key(same[0], keys))
            imported.events.append(event)
        sharing = Counter((event.type, event.version) for event in imported.events)
        for event in (one for one in imported.events if sharing[one.type, one.version] > 1):
            event.type += f"#{event.names[-1]}"  # otherwise the subject alone says which it is, even if it is renamed
        accounted = {*subjects, *referred, *others, *keys, *published}
        self._note("Subjects that hold no event, and that no event refers to", sorted(latest.keys() - accounted))
        self._note("The schemas of keys, since an entry only names the field that is its `key`", list(keys))
        older = sorted({use.subject for use in uses if use.held.stored.version > 1 and not use.record.states_version})
        self._note("The versions before the latest, which stay in the registry, of", older)
        imported.settings = stated(registry=url and stated(url=url, subjects=_strategy(uses)))
        imported.inline_single_uses()
        return imported

    def _note(self, what: str, subjects: Sequence[str]) -> None:
        if subjects:
            self._imported.notes.append(f"{what}: {listed(subjects, _SHOWN_NAMES, each='`{}`')}.")

    def _records(self, one: Held) -> list[Record]:
        if one.language == "PROTOBUF":
            return list(protobuf_records(one.stored.schema, one.stored.subject))
        with suppress(FindingsError):  # reported when the schema is copied
            return [(json_record if one.language == "JSON" else avro_record)(self._schemas.document(one.stored).data)]
        return [Record()]

    def _uses(self, one: Held) -> Iterator[_Use]:
        return (_Use(one, record, naming_of(one.stored.subject, record)) for record in self._records(one))

    def _earlier_versions(self, latest: Sequence[_Use]) -> list[_Use]:
        """A subject's versions are revisions of one event version, unless their messages state versions that differ."""
        stating = [use for use in latest if use.record.states_version and use.held.stored.version > 1]
        found = []
        for use, history in zip(stating, for_each(self._history, stating, "Reading versions"), strict=True):
            earlier = (other for one in history if one.language == use.held.language for other in self._uses(one))
            newest = {one.naming[2:]: one for one in earlier if one.record.states_version}
            found += [one for identity, one in newest.items() if identity != use.naming[2:]]
        return found

    def _history(self, use: _Use) -> list[Held]:
        numbers = (one for one in self._registry.versions(use.subject) if one < use.held.stored.version)
        versions = map(partial(self._registry.version, use.subject), numbers)
        return [one for one in map(partial(held, self._registry), versions) if one]

    def _usual_level(self, *, has_use: bool) -> str | None:
        """A registry's default is seldom anyone's choice for an event, so it never loosens eventbook's."""
        level = self._registry.level() if has_use else None
        if level in (None, "FULL") or str(level).endswith("_TRANSITIVE"):
            return None if level == "FULL" else level
        note = (
            f"The registry's default level, {level}. Subjects without a level of their own keep `full`, which is safer."
        )
        self._imported.notes.append(note)
        return None

    def _event(self, same: Sequence[_Use], *, is_ambiguous: bool) -> ImportedEvent:
        """`same` holds one message under each of its subjects."""
        one, record, naming = same[0]
        subjects = [use.subject for use in same]
        topics = list(dict.fromkeys(use.naming.topic for use in same if use.naming.topic))
        entry: Form = {"topic": next(iter(topics), None), "alsoOn": topics[1:], "semantic": record.description}
        entry["subject"] = subjects if len(subjects) > 1 else subjects[0]
        qualified = f"{_package(same[0])}.{naming.name}".lstrip(".")
        names = list(dict.fromkeys([qualified] * is_ambiguous + [naming.name, qualified]))
        event = ImportedEvent(subjects[0], naming.version, stated(entry), names=names)
        event.anonymous = not record.name
        try:
            event.schema = self._schemas.schema(one, record.full_name, f"{slug(names[0])}-v{naming.version or 1}")
        except FindingsError as error:
            event.unread.add("schema")
            fault = error.findings[0]
            self._imported.notes.append(f"`{event.name}` comes without its schema: {fault.message} (`{fault.file}`)")
        return event

    def _key(self, use: _Use, keys: dict[str, Held]) -> str | None:
        """A key that is a record of one field names that field of the message."""
        key = keys.get(use.subject.removesuffix(VALUE) + KEY) if use.subject.endswith(VALUE) else None
        records = self._records(key) if key and key.language in _LANGUAGES else []
        fields = records[0].fields if len(records) == 1 else ()
        return paths.join("", fields[0]) if len(fields) == 1 and fields[0] in use.record.fields else None


def _is_event(use: _Use, referred: Collection[str]) -> bool:
    """Serializers register each file that a .proto imports under that file's name."""
    if use.naming.topic:
        return True
    if use.subject.endswith((KEY, PROTOBUF)):
        return False
    return use.subject not in referred or states_a_fact(use.naming.name)


def _package(use: _Use) -> str:
    """Gives what tells it from a namesake. A JSON Schema's title has no package."""
    return "" if use.held.language == "JSON" else without_versions(use.record.full_name.rpartition(".")[0])


def _identity(use: _Use) -> object:
    """One named schema under several subjects, such as those of a topic and its dead letters, is one event."""
    references = frozenset((name, one.schema) for name, one in use.held.references.items())
    owner = use.record.full_name or use.record.name or without_context(use.subject)
    return owner, use.naming.name, use.naming.version, use.held.stored.schema, references


def _strategy(uses: Sequence[_Use]) -> str | None:
    """Gives the strategy that most subjects follow, for the events that people will add."""
    common = Counter(use.naming.strategy for use in uses).most_common(1)
    return common[0][0] if common and 2 * common[0][1] > len(uses) else None
