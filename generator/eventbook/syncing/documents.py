"""Makes a member's copy from its AsyncAPI document, through the importer."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from eventbook.files.document import Document
from eventbook.files.git_tree import GitTree
from eventbook.files.remotes import Fetched
from eventbook.files.tree import is_ignored
from eventbook.importers.matching.claims import match
from eventbook.importers.matching.ledger import Record
from eventbook.importers.model import Form, Imported, ImportedEvent, ImportedSchema, stated
from eventbook.importers.readers.asyncapi.reader import read_asyncapi
from eventbook.importers.readers.options import Options
from eventbook.importers.readers.places import key_of
from eventbook.importers.readers.secrets import remove_secrets
from eventbook.importers.readers.sources import SourceFiles
from eventbook.importers.values import as_list, mapping
from eventbook.importers.writing.existing import Existing
from eventbook.importers.writing.prepare import prepare
from eventbook.model import paths
from eventbook.model.catalog import Catalog, Settings
from eventbook.model.errors import FindingsError, UsageError
from eventbook.model.event import Event
from eventbook.model.members import HUB_KINDS, Member, folder_name
from eventbook.model.resources import CONTRACTS, SETTINGS, TOPIC, kind_of
from eventbook.model.words import Phrase, Words, names
from eventbook.schemas.languages import standalone_suffix
from eventbook.syncing.contents import Contents, contents_of, read_all
from eventbook.syncing.copies import digest

_BEARING_KEYS = ("classifications", "personalFrom", "classifyEachField", "naming", "rules")


def import_settings(settings: Settings) -> bytes:
    """Gives the part of the hub's catalog.yaml that bears on an import, as one file."""
    values = {key: settings.values[key] for key in _BEARING_KEYS if key in settings.values}
    if settings.envelope:
        schema = json.loads(settings.envelope.schema.standalone_text(""))
        values["envelope"] = {**settings.values["envelope"], "schema": schema}
    return json.dumps(values, ensure_ascii=False).encode()


def others_digest(member: Member, hub: Catalog) -> str:
    """While this stays the same, what the member receives is matched in the same way."""
    others = (one for one in hub.sources if folder_name(one.file) != member.name)
    texts = {one.file: one.text if isinstance(one, Document) else one.data for one in others}
    return digest(json.dumps(texts, sort_keys=True).encode())


def imported_contents(member: Member, fetched: Fetched, hub: Catalog) -> Contents:
    """Raises `UsageError` or `FindingsError` where the document cannot be read."""
    settings = import_settings(hub.settings)
    with TemporaryDirectory(prefix="eventbook-") as scratch:
        source, root = Path(scratch, "source").resolve(), Path(scratch, "hub")
        (root / CONTRACTS).mkdir(parents=True)
        (root / f"{SETTINGS.glob}.yaml").write_bytes(settings)
        existing = Existing(root)
        options = Options(False, False, lambda keys: bool(hub.settings.envelope) and existing.takes_envelope(keys))
        imported = _read(_RepositoryFiles(source, fetched.tree), member.remote.path, options)
        remove_secrets(imported)
        others = [event for event in hub.events if folder_name(event.location.file) != member.name]
        lost = _subscribe(imported, others)
        _keep_its_own(imported)
        written = prepare([(source / member.remote.path, imported)], existing, lints=True).plan.tree
        own = read_all(written, (path for path in written.contract_files() if kind_of(path) not in HUB_KINDS))
    notes = list(_notes(imported, lost, member.remote.path))
    return contents_of(member, fetched.commit, own, notes, digest(settings))


class _RepositoryFiles(SourceFiles):
    """Writes a commit's files into a folder as the importer asks for them, and finds none outside it."""

    def __init__(self, folder: Path, tree: GitTree) -> None:
        folder.mkdir()
        super().__init__(folder, allow_remote=False)
        self.folder, self._tree = folder, tree

    def own_path(self, key: str) -> str:
        return Path(os.path.relpath(self.folder.anchor / Path(key), self.folder)).as_posix()

    def find(self, path: str) -> str | None:
        own = self.own_path(path)
        if any(map(is_ignored, own.split("/"))) or not self._tree.exists(own):  # `..` counts as hidden
            return None
        try:
            content = read_all(self._tree, [own])[own]
        except FindingsError:
            return None
        (self.folder / own).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / own).write_bytes(content)
        return path

    def files_below(self, folder: str, suffixes: tuple[str, ...]) -> list[Path]:
        own = self.own_path(folder)
        inside = () if own.partition("/")[0] == ".." else self._tree.files_below(own)
        return [
            self.folder / one
            for one in inside
            if one.lower().endswith(suffixes) and self.find(key_of(self.folder / one))
        ]


def _read(files: _RepositoryFiles, path: str, options: Options) -> Imported:
    key = files.find(key_of(files.folder / path))
    if key is None:
        raise UsageError("It has no readable file `{path}`.", path=path)
    try:
        document = files.document(key)
        if "asyncapi" not in mapping(document.data):
            raise UsageError("`{path}` is not an AsyncAPI document.", path=path)
        imported = read_asyncapi(files, document, options)
    except FindingsError as error:
        files.faults += error.findings
    if files.faults:
        top = f"{key_of(files.folder)}/"
        raise FindingsError(
            replace(one, file=(one.file or key).removeprefix(top), wording=one.message.replace(top, ""))
            for one in files.faults
        )
    imported.notes += files.notes
    imported.inline_single_uses()
    return imported


def _is_sent(event: ImportedEvent) -> bool:
    return "owner" in event.entry or "producers" in event.entry


def _subscribe(imported: Imported, others: Sequence[Event]) -> list[str]:
    """Gives each subscription the name that the hub knows its event by. Returns the names that it does not know."""
    received = [one for one in imported.events if one.names and not _is_sent(one)]
    topics = {one.entry.get("topic") for one in received}
    known = [_as_imported(event, with_schema=event.topic in topics) for event in others]
    own, hub = Record("member", replace(imported, events=received), ""), Record("hub", Imported("", "", known), "")
    naming: dict[str, Form] = {}
    for (name, version), group in match([hub, own]).items():
        is_known = any(one.record is hub for one in group)
        for claim in (one for one in group if one.record is own):
            naming[claim.event.type] = {"event": name, "version": version.value} if is_known else {}
    taken = {*(event.type for event in others), *(one.name for one in imported.events if _is_sent(one))}
    unknown = {
        # A namesake on another topic is not what it receives.
        one.type: f"{one.name} on {one.entry.get('topic', 'no topic')}" if one.name in taken else one.name
        for one in received
        if not naming[one.type]
    }
    naming |= {key: {"event": name} for key, name in unknown.items()}
    subscriptions = [one for form in imported.services.values() for one in form.get("consumes", ())]
    lost = [unknown[one["event"]] for one in subscriptions if one["event"] in unknown]
    for one in subscriptions:
        one.update(naming.get(one["event"], {}))
    return list(dict.fromkeys(lost))


def _keep_its_own(imported: Imported) -> None:
    """A message that it does not send is another's event, and servers and the envelope are the hub's."""
    imported.events = list(filter(_is_sent, imported.events))
    sent_on = {topic for one in imported.events for key in ("topic", "alsoOn") for topic in as_list(one.entry.get(key))}
    imported.named[TOPIC] = {name: form for name, form in imported.named[TOPIC].items() if name in sent_on}
    imported.named |= {kind: {} for kind in HUB_KINDS if kind in imported.named}
    imported.settings, imported.envelope = {}, None


def _notes(imported: Imported, lost: Sequence[str], path: str) -> Iterator[Words]:
    if lost:
        yield Phrase("It receives {names}, which nobody declares.", names=names(lost, 8))
    if bare := [one.name for one in imported.events if "schema" in one.unread]:
        yield Phrase("The schema of {names} cannot be read from its repository.", names=names(bare, 8))
    if imported.notes:
        yield Phrase("In its repository, `eventbook import {path} --dry-run` lists what is left out.", path=path)


def _as_imported(event: Event, *, with_schema: bool) -> ImportedEvent:
    """Its schema lets the importer tell it from the others on its topic, where a consumer has its own name for it."""
    entry = stated(topic=event.topic if event.topic_stated else None) | {"producers": list(event.producers)}
    schema = None
    if with_schema and event.schema and (suffix := standalone_suffix(event.schema)):
        schema = ImportedSchema(json.loads(event.schema.standalone_text("")), suffix)
    elif with_schema and event.fields:
        schema = ImportedSchema(
            {"properties": {row.path: {} for row in event.fields if len(paths.parse(row.path)) == 1}}
        )
    return ImportedEvent(event.type, event.version, entry, schema)
