"""Reads a file tree into a `Catalog`, or gives every reason why it cannot be read."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from eventbook.files.document import Document
from eventbook.files.tree import FileTree
from eventbook.loading import named
from eventbook.loading.contract_files import Files
from eventbook.loading.earlier import Earlier
from eventbook.loading.entries import Surroundings, build_event, read_schema, schema_files
from eventbook.loading.forms import read_form
from eventbook.loading.ownership import Declaration, Ownership, declared_twice, only_for_the_hub
from eventbook.loading.samples import read_samples
from eventbook.loading.settings import read_settings
from eventbook.loading.strays import examine, is_api_document
from eventbook.model import progress
from eventbook.model.catalog import Catalog, Named, Settings, Stray
from eventbook.model.errors import FindingsError, LoadError
from eventbook.model.event import Event
from eventbook.model.finding import Finding
from eventbook.model.grouping import grouped
from eventbook.model.location import Location
from eventbook.model.members import HUB_KINDS
from eventbook.model.resources import EVENT, NAMED_KINDS, SETTINGS, Kind, default_name, kind_of
from eventbook.model.secrets import Secret
from eventbook.model.version import Version
from eventbook.model.words import Phrase, Words
from eventbook.schemas.library import SchemaLibrary


def load_catalog(
    tree: FileTree, hidden: Mapping[str, Sequence[Secret]] | None = None, earlier: Earlier | None = None
) -> Catalog:
    """Raises `LoadError` with all the faults in all the files. `hidden` holds secrets to leave out, by file."""
    loader = _Loader(Files(tree, hidden), earlier)
    catalog = loader.load()
    if loader.faults:
        raise _with_causes(loader.faults, catalog)
    return catalog


def _with_causes(faults: list[Finding], partial: Catalog) -> LoadError:
    """Where YAML misreads a faulty file, that is the likely cause, and is reported in place of its effects."""
    faulty = {fault.file for fault in faults}
    documents = [one for one in partial.sources if isinstance(one, Document) and one.file in faulty]
    causes = [
        Finding(slip.rule, "error", slip.wording, slip.remedy, document.file, slip.line)
        for document in documents
        for slip in document.slips()
    ]
    explained = {cause.file for cause in causes}
    others = tuple(source for source in partial.sources if source.file not in explained)
    return LoadError([*causes, *(one for one in faults if one.file not in explained)], replace(partial, sources=others))


class _Loader:
    def __init__(self, files: Files, earlier: Earlier | None) -> None:
        self._files, self._earlier = files, earlier
        files.take_as_read(earlier.sources if earlier else ())
        self._schemas = SchemaLibrary(files)
        self.faults: list[Finding] = []
        self._unread: dict[str, list[Stray]] = {}
        """Says why each file that may be a user's own cannot be read as its folder's kind."""
        self._by_kind = grouped(self._kinds())
        self._settings = self._read_settings()
        self._ownership = Ownership(files.homes, self._settings.members)

    def _kinds(self) -> Iterator[tuple[Kind | None, str]]:
        """Gives each file with its kind, but for those that a member may not have."""
        files = self._files
        for file in files.paths:
            kind = kind_of(files.homes.as_own(file))
            if kind in HUB_KINDS and files.homes.member_of(file):
                self.faults.append(only_for_the_hub(file, kind))
                files.used.add(file)
            else:
                yield kind, file

    @contextmanager
    def _collecting(self) -> Iterator[None]:
        try:
            yield
        except FindingsError as error:
            self.faults += error.findings

    def load(self) -> Catalog:
        settings = self._settings
        described = {kind.name: self._described(kind) for kind in NAMED_KINDS}
        known = self._earlier.subscriptions if self._earlier else {}
        subscriptions = list(named.read_subscriptions(described["service"], known))
        forms = self._entries()
        versions = {file: form.get("eventVersion") for file, form in forms.items()}
        samples = read_samples(self._files, versions, settings.envelope)
        self.faults += samples.faults
        retentions = {name: topic.values.get("retention") for name, topic in described["topic"].items()}
        by_event = grouped((one.event, one) for one in subscriptions)
        around = Surroundings(self._files, self._schemas, settings, retentions, by_event, samples.by_entry)
        events = self._events(forms, around)
        self.faults += self._ownership.faults(events, described["service"], described["topic"])
        moved = self._ownership.set_aside
        events = tuple(event for event in events if event.location.file not in moved)
        strays = tuple(sorted([*samples.strays, *self._strays(), *moved.values()], key=lambda stray: stray.file))
        return Catalog(settings, events, named.link(described, events, subscriptions), strays, self._files.sources())

    def _twice(self, what: Words, first: Location, second: Location) -> None:
        self.faults.append(declared_twice(what, first, second, self._files.homes))

    def _read_settings(self) -> Settings:
        with self._collecting():
            documents = [self._files.document(file) for file in self._by_kind.get(SETTINGS, ())]
            if len(documents) > 1:
                self._twice("The catalog", Location(documents[0]), Location(documents[1]))
            if documents:
                return read_settings(documents[0], self._schemas)
        return read_settings(Document(f"{SETTINGS.glob}.yaml", ""), self._schemas)

    def _described(self, kind: Kind) -> dict[str, Named]:
        declared = list(self._declared(kind))
        self._ownership.settle_moves(kind, [Declaration(one.name, where) for one, where in declared])
        found: dict[str, Named] = {}
        for one, where in declared:
            if where.file not in self._ownership.set_aside:
                first = found.setdefault(one.name, one).location
                if first and first.file != where.file:
                    what = Phrase("The {kind} `{name}`", kind=kind.name, name=one.name)
                    self._twice(what, first.at("name"), where.at("name"))
        return {name: found[name] for name in sorted(found, key=named.by_name)}

    def _declared(self, kind: Kind) -> Iterator[tuple[Named, Location]]:
        for file in self._by_kind.get(kind, ()):
            with self._collecting():
                if is_api_document(self._files.peek(file).data):
                    continue
                try:
                    form = self._form(file, kind)
                except FindingsError as error:
                    if not kind.may_be_foreign:
                        self._files.used.add(file)
                        raise
                    self._unread[file] = [_as_stray(kind, file, fault) for fault in error.findings]
                    continue
                where = Location(self._files.document(file))
                yield Named(form.get("name", default_name(file)), form, where), where

    def _form(self, file: str, kind: Kind) -> dict[str, Any]:
        return (self._earlier and self._earlier.forms.get(file)) or read_form(self._files.peek(file), kind.name)

    def _entries(self) -> dict[str, dict[str, Any]]:
        """Gives each entry's values, which are empty for one that cannot be read."""
        forms: dict[str, dict[str, Any]] = {file: {} for file in self._by_kind.get(EVENT, ())}
        for file in progress.over(forms, "Reading entries"):
            with self._collecting():
                forms[file] = self._form(file, EVENT)
        return forms

    def _events(self, forms: dict[str, dict[str, Any]], around: Surroundings) -> tuple[Event, ...]:
        declared: dict[tuple[str, Version], Location] = {}
        events = []
        entries = [(form, Location(self._files.document(file))) for file, form in forms.items() if form]
        known = {file: self._known_event(file, around) for file, form in forms.items() if form}
        unknown = (one for one in entries if not known[one[1].file])
        self._schemas.read_ahead(file for form, where in unknown for file in schema_files(form, where, self._files))
        self._ownership.settle_moves(
            EVENT, [Declaration(one["eventType"], at, one["eventVersion"]) for one, at in entries]
        )
        for file, form in progress.over(forms.items(), "Reading schemas"):
            with self._collecting():
                where = Location(self._files.document(file))
                if not form:  # one run should report the faults of both an entry and its schema
                    if isinstance(where.source.data, dict):
                        read_schema(where.source.data, where, self._files, self._schemas)
                    continue
                has_moved = file in self._ownership.set_aside
                first = where if has_moved else declared.setdefault((form["eventType"], form["eventVersion"]), where)
                event = known[file] or build_event(form, where, around)
                if first is where:
                    events.append(event)
                else:
                    self._twice(event.label, first.at("eventVersion"), where.at("eventVersion"))
        return tuple(sorted(events, key=lambda event: (named.by_name(event.type), event.version)))

    def _known_event(self, file: str, around: Surroundings) -> Event | None:
        event = self._earlier.event(file, around) if self._earlier else None
        if event:
            self._files.used.update(event.files)
        return event

    def _strays(self) -> Iterator[Stray]:
        for file in self._files.paths:
            if file not in self._files.used:
                with self._collecting():
                    if stray := examine(self._files, file):
                        yield stray
                    else:
                        yield from self._unread.get(file, ())


def _as_stray(kind: Kind, file: str, fault: Finding) -> Stray:
    return Stray(kind.name, file, fault.message, fault.remedy or "", line=fault.line or 1)
