"""Decides where shared schemas go, and the references that lead there."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from eventbook.files.editor import with_changes
from eventbook.importers.matching.ledger import Record
from eventbook.importers.model import SHARED, ImportedSchema
from eventbook.importers.writing.existing import Existing
from eventbook.importers.writing.file_updates import FileUpdates
from eventbook.model.finding import NOTHING
from eventbook.model.location import Pointer
from eventbook.model.resources import CONTRACTS
from eventbook.schemas.languages import TEXT_SUFFIXES


@lru_cache(maxsize=4096)
def _reference(target: str, folder: str) -> str:
    return quote(posixpath.relpath(f"/{target}", f"/{folder}"))


def _links_in(node: Any, pointer: Pointer = ()) -> Iterator[tuple[Pointer, str]]:
    """Gives each `$ref`, and each value of a discriminator's mapping."""
    for step, child in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        if isinstance(child, dict | list):
            yield from _links_in(child, (*pointer, step))
        elif isinstance(child, str) and (step == "$ref" or pointer[-2:] == ("discriminator", "mapping")):
            yield (*pointer, step), child


class SharedSchemas:
    def __init__(self, existing: Existing, updates: FileUpdates, earlier: Mapping[str, Record]) -> None:
        self._existing, self._updates, self._earlier = existing, updates, earlier
        self._by_name: dict[str, list[str]] = defaultdict(list)
        recorded = {path for record in earlier.values() for path in record.paths.values()}
        for path in existing.files.paths:
            if path not in recorded:
                self._by_name[posixpath.basename(path)].append(path)
        self.paths: dict[tuple[str, str], str] = {}
        """Holds each shared schema's file, by record and key."""
        self._done: set[tuple[str, str]] = set()

    def path(self, record: Record, key: str) -> str:
        if (record.id, key) not in self.paths:
            self.paths[record.id, key] = self._found(record.id, key) or self._free(record, key)
        return self.paths[record.id, key]

    def _found(self, source: str, key: str) -> str | None:
        """Gives the file that an earlier import wrote, even if someone has moved it."""
        path = self._earlier[source].paths.get(key) if source in self._earlier else None
        if path is None:
            return None
        namesakes = self._by_name.get(posixpath.basename(path), [])
        return self._existing.files.listed(path) or (namesakes[0] if len(namesakes) == 1 else None)

    def _free(self, record: Record, key: str) -> str:
        stem = f"{CONTRACTS}/events/common/{record.id}/{key}"
        if key.endswith(TEXT_SUFFIXES):  # imports lead to it by this name and no other
            return self._existing.files.listed(stem) or stem
        while self._existing.files.listed(stem + record.imported.shared[key].suffix):
            stem += "_"
        return stem + record.imported.shared[key].suffix

    def linked(self, record: Record, schema: ImportedSchema, file: str) -> Any:
        """Gives its content, with each reference as a path from `file`."""
        folder = posixpath.dirname(file)
        links = {SHARED + key: _reference(self.path(record, key), folder) for key in schema.uses}
        found = _links_in(schema.content) if links else ()
        parted = ((pointer, *target.partition("#")) for pointer, target in found)
        changes = {pointer: links[key] + mark + fragment for pointer, key, mark, fragment in parted if key in links}
        return with_changes(schema.content, changes) if changes else schema.content

    def provide(self, record: Record, schema: ImportedSchema) -> None:
        """Writes or updates all that `schema` leads to."""
        pending = list(schema.uses)
        while pending:
            if (record.id, key := pending.pop()) in self._done:
                continue
            self._done.add((record.id, key))
            shared, path = record.imported.shared[key], self.path(record, key)
            pending += shared.uses
            content = self.linked(record, shared, path)
            if self._existing.files.listed(path):
                base = self._given_before(record.id, key, path) if self._found(record.id, key) else NOTHING
                self._updates.update_schema(path, base, content, authoritative=record.imported.authoritative)
            else:
                self._updates.create(path, content)

    def _given_before(self, source: str, key: str, path: str) -> Any:
        record = self._earlier[source]
        return self.linked(record, record.imported.shared[key], path) if key in record.imported.shared else NOTHING

    def prune(self, unused: Iterable[str], records: Iterable[Record]) -> None:
        """Leaves out the new files that nothing uses, removes the old ones that nobody edited, and records the rest."""
        unused, changes = set(unused), self._updates.tree.changes
        old = {
            (source, key): path
            for source, one in self._earlier.items()
            for key in one.paths
            if (path := self._found(source, key))
        }
        kept: dict[str, dict[str, str]] = defaultdict(dict)
        for (source, key), path in sorted(({one: self.paths[one] for one in self._done} | old).items()):
            if path in unused and not self._existing.files.listed(path):
                del changes[path]
            elif (
                path in unused
                and (source, key) in old
                and self._updates.is_unedited(path, self._given_before(source, key, path))
            ):
                self._updates.delete(path)
            else:
                kept[source][key] = path
        for record in records:
            record.paths = kept[record.id]
