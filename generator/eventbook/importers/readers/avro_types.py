"""Finds the Avro types that a schema names without defining them. Avro has no imports, so it searches the source."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from eventbook.importers.readers.avro_files import (
    AVRO_SUFFIXES,
    Found,
    completed,
    definitions_in,
    in_namespace,
    is_avro,
    is_avro_file,
    names_in,
)
from eventbook.importers.readers.folder_scan import read_if_sound
from eventbook.importers.readers.places import key_of, shown
from eventbook.importers.readers.sources import SourceFiles
from eventbook.model.errors import FindingsError
from eventbook.model.location import Location, Source
from eventbook.model.words import Phrase
from eventbook.schemas.avro.names import Definition, named_types, same_text

_SUFFIXES = (*AVRO_SUFFIXES, ".json")
_Index = dict[str, list[Definition]]


class AvroTypes:
    def __init__(self, files: SourceFiles) -> None:
        self._files = files
        self._by_file: dict[str, _Index] = {}
        self._by_folder: dict[str, _Index] = {}
        self._namespaces: dict[Location, str] = {}
        self._unreadable: dict[Path, None] = {}
        self.used: set[Location] = set()
        """Holds the definitions that have been copied into a schema."""

    def _in_file(self, source: Source) -> _Index:
        if source.file not in self._by_file:
            index = self._by_file[source.file] = {}
            for one in definitions_in(source) if is_avro_file(source) else _embedded(Location(source), source.data):
                index.setdefault(one.name, []).append(one)
                self._namespaces[one.location] = one.name.rpartition(".")[0]
        return self._by_file[source.file]

    def _below(self, folder: str) -> _Index:
        if folder not in self._by_folder:
            index = self._by_folder[folder] = {}
            for path in self._files.files_below(folder, _SUFFIXES):
                if source := self._avro_file(path):
                    for name, found in self._in_file(source).items():
                        index.setdefault(name, []).extend(found)
        return self._by_folder[folder]

    def _avro_file(self, path: Path) -> Source | None:
        if path.suffix.lower() not in _SUFFIXES:
            return None
        try:
            source = self._files.peek(key_of(path))
        except FindingsError:
            self._unreadable[path] = None
            return None
        return source if is_avro_file(source) else None

    def definitions_of(self, name: str, user: Location) -> list[Definition]:
        """Gives every definition that the source has for a name."""
        return [
            one for folder in self._files.folders_above(user.file)[-1:] for one in self._below(folder).get(name, ())
        ]

    def find(self, name: str, user: Location) -> Definition | None:
        """Takes the one in the user's own file, or else in the nearest folder: there, a type's own file comes first."""
        if own := self._in_file(user.source).get(name):
            return own[0]
        for folder in self._files.folders_above(user.file):
            if found := self._below(folder).get(name):
                nearest = min(map(_distance, found))
                first, *others = (one for one in found if _distance(one) == nearest)
                if rival := next((one for one in others if not same_text(one.written, first.written)), None):
                    message = "`{name}` has two different definitions: in {one} and in {other}."
                    one, other = (shown(definition.location.file) for definition in (first, rival))
                    raise FindingsError.at(
                        user, "ambiguous-reference", Phrase(message, name=name, one=one, other=other)
                    )
                return first
        short = re.escape(name.rpartition(".")[2].encode(errors="replace"))
        defines_it = re.compile(rb'"name"\s*:\s*"[\w.]*?\b%s"' % short)
        for path in self._unreadable:
            read_if_sound(self._files, path, [], signs=defines_it)
        return None

    def needed_by(self, source: Source) -> list[Definition]:
        """Gives the types that a file takes from other files."""
        own = self._in_file(source)
        missing = {name: where for name, _, where in names_in(source) if name not in own}
        return [found for name in sorted(missing) if (found := self.find(name, missing[name]))]

    def standalone(self, where: Location, schema: Any) -> Any:
        """Gives `schema`, which stands at `where`, with each type defined once, at its first use."""
        self._in_file(where.source)
        if is_avro(schema) and self._namespaces.get(where):
            schema = in_namespace(schema, self._namespaces[where])
        return completed(schema, partial(self._taken, where))

    def _taken(self, user: Location, name: str) -> Found | None:
        if (found := self.find(name, user)) is None:
            return None
        self.used.add(found.location)
        self._files.opened.add(found.location.file)
        return Found(self._files.inlined(found.location), partial(self._taken, found.location))


def _distance(definition: Definition) -> tuple[int, int]:
    return bool(definition.location.pointer), posixpath.dirname(definition.location.file).count("/")


def _embedded(where: Location, value: Any) -> Iterator[Definition]:
    """Gives the types defined anywhere in another kind of document, such as AsyncAPI."""
    if is_avro(value):
        found = named_types(value, at=where.pointer)
        yield from (Definition(name, written, Location(where.source, at)) for name, written, at in found if written)
    elif isinstance(value, dict | list):
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _embedded(where.at(step), child)
