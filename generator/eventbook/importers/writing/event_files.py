"""Writes an event's files: its entry, its schemas and its samples."""

import posixpath
from collections import defaultdict
from typing import Any

from eventbook.importers.matching.join import JoinedEvent
from eventbook.importers.matching.ledger import Record
from eventbook.importers.model import JSON_SCHEMA, PROTOBUF, Form, ImportedSchema
from eventbook.importers.values import free_name
from eventbook.importers.writing.existing import Existing
from eventbook.importers.writing.file_updates import FileUpdates
from eventbook.importers.writing.shared_schemas import SharedSchemas
from eventbook.loading.samples import stem_of
from eventbook.model.finding import NOTHING
from eventbook.model.json_values import same_json
from eventbook.model.location import Location
from eventbook.model.resources import CONTRACTS, YAML_SUFFIXES
from eventbook.render.names import slug
from eventbook.schemas.files import relative_to
from eventbook.schemas.languages import SCHEMA_SUFFIXES

_PARTS = ("schema", "headers")
_HEADERS = f".headers{JSON_SCHEMA}"


def _sample_path(stem: str, label: str) -> str:
    folder, name = posixpath.split(stem)
    return f"{folder}/samples/{name}{f'.{slug(label)}' if label else ''}.valid.json"


class EventFiles:
    def __init__(self, existing: Existing, updates: FileUpdates, shared: SharedSchemas, *, has_envelope: bool) -> None:
        self._existing, self._updates, self._shared, self._has_envelope = existing, updates, shared, has_envelope
        self._stems = {stem_of(file).lower() for file in existing.entries.values()}
        self._samples: dict[str, list[str]] = defaultdict(list)
        for file in existing.files.paths:
            if "/samples/" in file:
                self._samples[file.partition("-v")[0]].append(file)
        self.files: dict[str, tuple[JoinedEvent, str]] = {}
        """Holds each file's event, and whether it is the `entry`, `schema` or `headers`."""

    def _free_stem(self, folder: str, event: JoinedEvent) -> str:
        name, taken = slug(event.identity[0]), set[str]()
        while True:
            taken.add(candidate := free_name(name, taken))
            stem = f"{folder}/{candidate}-v{event.identity[1]}"
            if stem.lower() not in self._stems and not self._beside(stem):
                self._stems.add(stem.lower())
                return stem

    def _beside(self, stem: str) -> list[str]:
        return self._existing.files.with_stem(stem, (*SCHEMA_SUFFIXES, _HEADERS))

    def _place(self, record: Record, schema: ImportedSchema, stem: str) -> str:
        return self._shared.path(record, schema.uses[0]) if schema.is_link else stem + schema.suffix

    def _form(self, event: JoinedEvent, stem: str) -> Form:
        form = dict(event.entry)
        if (given := event.part("schema")) and (given[1].is_link or given[1].message):
            path = posixpath.relpath(self._place(*given, stem), posixpath.dirname(stem))
            form["schema"] = f"{path}#{given[1].message}".removesuffix("#")
        if event.part("headers"):
            form["headers"] = posixpath.basename(stem) + _HEADERS
        return form

    def _stands_alone(self, event: JoinedEvent) -> Form:
        """Gives what keeps the catalog's envelope from being put around a schema of the whole message."""
        leader = event.leader.event
        takes_envelope = self._has_envelope and (not leader.schema or leader.schema.suffix == JSON_SCHEMA)
        return {"envelope": False} if takes_envelope and leader.whole_message else {}

    def create(self, event: JoinedEvent) -> None:
        domain = event.entry.get("domain")
        stem = self._free_stem(f"{CONTRACTS}/events{f'/{slug(str(domain))}' if domain else ''}", event)
        self.files[f"{stem}.event.yaml"] = event, "entry"
        self._updates.create(f"{stem}.event.yaml", self._form(event, stem) | self._stands_alone(event))
        for part in _PARTS:
            self._create_part(event, part, stem)
        for label, data in event.leader.event.samples.items():
            if not self._existing.files.listed(_sample_path(stem, label)):
                self._updates.create(_sample_path(stem, label), data)

    def _create_part(self, event: JoinedEvent, part: str, stem: str) -> None:
        if given := event.part(part):
            path = stem + _HEADERS if part == "headers" else self._place(*given, stem)
            self.files[path] = event, part
            if not given[1].is_link:
                self._updates.create(path, self._shared.linked(*given, path))
            self._shared.provide(*given)

    def update(self, event: JoinedEvent, base: JoinedEvent | None, entry: str) -> None:
        stem, written = stem_of(entry), self._existing.values(entry)
        name, new_stem = posixpath.basename(stem), stem
        renames = base and base.identity != event.identity and name == f"{slug(base.identity[0])}-v{base.identity[1]}"
        before = self._form(base, stem) if base else {}
        if (
            renames
            and written.get("schema") == before.get("schema")
            and written.get("headers") in (None, name + _HEADERS)
        ):
            new_stem = self._free_stem(posixpath.dirname(stem), event)
        had_schema = "schema" in written or any(not file.endswith(_HEADERS) for file in self._beside(stem))
        after = self._form(event, new_stem)
        if event.part("schema") and not had_schema:
            after |= self._stands_alone(event)
        if "headers" in written and written["headers"] != before.get("headers"):
            before.pop("headers", None)
            after.pop("headers", None)
        for form in () if "domain" in written else (before, after):
            if entry.startswith(f"{CONTRACTS}/events/{form.get('domain')}/"):  # the folder says so already
                del form["domain"]
        authoritative = event.claims[0].record.imported.authoritative
        self.files[entry] = event, "entry"
        if not self._update_part(event, base, "schema", entry):
            before.pop("schema", None)
            after.pop("schema", None)
        self._update_part(event, base, "headers", entry)
        self._updates.update_form(entry, before, after, authoritative=authoritative)
        if base or authoritative or not had_schema:  # the source's samples may not fit a schema that people wrote
            self._update_samples(event, base, stem)
        if new_stem != stem:
            self._move(event, stem, new_stem, entry)

    def _file_of(self, part: str, entry: str) -> str | None:
        """Gives `None` if it has no file yet, and nothing if it is inline or part of another file."""
        written = self._existing.values(entry).get(part)
        if written in (None, ""):
            beside = self._beside(stem_of(entry))
            return next((one for one in beside if one.endswith(_HEADERS) == (part == "headers")), None)
        if isinstance(written, str) and written.partition("#")[0].lower().endswith(PROTOBUF):
            written = written.partition("#")[0]
        if not isinstance(written, str) or "#" in written:
            return ""
        path = relative_to(Location(self._existing.files.peek(entry)), written) or ""
        return self._existing.files.listed(path) or (None if path == stem_of(entry) + _HEADERS else "")

    def _update_part(self, event: JoinedEvent, base: JoinedEvent | None, part: str, entry: str) -> bool:
        """Tells whether the part lies where an import puts it, so that the entry may point there."""
        given, before, path = event.part(part), base and base.part(part), self._file_of(part, entry)
        stem, written = stem_of(entry), self._existing.values(entry)
        shared_before, shared_now = (
            self._place(*one, stem) if one and one[1].is_link else None for one in (before, given)
        )
        if path is None or path in (shared_before, shared_now):
            self._create_part(event, part, stem)
            return True
        old: Any = self._shared.linked(*before, path or entry) if before and not shared_before else NOTHING
        is_as_imported = written.get("schema") in (None, base and self._form(base, stem).get("schema"))
        is_beside = path.startswith(f"{stem}.") and is_as_imported
        suffixes = (".json", *YAML_SUFFIXES) if not given or given[1].suffix == JSON_SCHEMA else given[1].suffix
        if given and not shared_now and path.lower().endswith(suffixes):
            self.files[path] = event, part
            new = self._shared.linked(*given, path)
            self._updates.update_schema(path, old, new, authoritative=given[0].imported.authoritative)
            self._shared.provide(*given)
            return is_beside and old is not NOTHING
        if before and is_beside and self._updates.is_unedited(path, old):
            self._updates.delete(path)
            self._create_part(event, part, stem)
            return True
        is_a_copy = (
            given and shared_now and path and self._updates.is_unedited(path, given[0].imported.text_of(given[1]))
        )
        if (given and given[1]) != (before and before[1]) and not is_a_copy:
            now = "another" if given else "none"
            self._updates.notes.append(f"{entry} keeps its own {part}, although the source gives {now} now.")
        return False

    def _update_samples(self, event: JoinedEvent, base: JoinedEvent | None, stem: str) -> None:
        before, after = base.leader.event.samples if base else {}, event.leader.event.samples
        authoritative = event.leader.record.imported.authoritative
        for label in {**before, **after}:
            old, new = before.get(label, NOTHING), after.get(label, NOTHING)
            path = self._existing.files.listed(_sample_path(stem, label))
            if path is None:
                if new is not NOTHING and (authoritative or not same_json(old, new)):  # one that was deleted stays so
                    self._updates.create(_sample_path(stem, label), new)
            elif new is not NOTHING:
                self._updates.update_schema(path, old, new, authoritative=authoritative)
            elif self._updates.is_unedited(path, old):
                self._updates.delete(path)

    def _move(self, event: JoinedEvent, stem: str, new_stem: str, entry: str) -> None:
        old_samples, new_samples = (_sample_path(one, "").removesuffix("valid.json") for one in (stem, new_stem))
        candidates = {entry, *self._beside(stem), *self._samples[old_samples.partition("-v")[0]]}
        candidates |= {stem + _HEADERS, *(_sample_path(stem, label) for label in event.leader.event.samples)}
        if schema := event.part("schema"):  # like those, it may be new in this import
            candidates.add(stem + schema[1].suffix)
        for path in sorted(candidates):
            for old, new in ((f"{stem}.", f"{new_stem}."), (old_samples, new_samples)):
                if path.startswith(old) and not path[len(old)].isdigit() and self._updates.tree.exists(path):
                    self._updates.move(path, new + path.removeprefix(old))
                    if path in self.files:
                        self.files[new + path.removeprefix(old)] = self.files.pop(path)

    def remove(self, event: JoinedEvent, entry: str) -> bool:
        """Removes the files of an event that another has taken in, unless people have added to them."""
        stem = stem_of(entry)
        given = {entry: self._form(event, stem) | self._stands_alone(event)}
        given |= {_sample_path(stem, label): data for label, data in event.leader.event.samples.items()}
        for part in _PARTS:
            if (own := event.part(part)) and not own[1].is_link and (path := self._file_of(part, entry)):
                given[path] = self._shared.linked(*own, path)
        present = {path: content for path, content in given.items() if self._existing.files.listed(path)}
        if not all(self._updates.is_unedited(path, content) for path, content in present.items()):
            return False
        for path in present:
            self._updates.delete(path)
        return True
