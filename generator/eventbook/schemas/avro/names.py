"""Finds the file that defines a named type. Avro has no imports, so the name is all there is to go by."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from eventbook.model.errors import FindingsError
from eventbook.model.location import Location, Pointer, Source
from eventbook.model.suggest import NameIndex
from eventbook.model.words import Phrase
from eventbook.schemas.avro.types import ELEMENT_KEYS, NAMED, PRIMITIVES, full_name, qualify
from eventbook.schemas.files import SchemaFiles

_BUILT_IN = frozenset({*PRIMITIVES, *NAMED, *ELEMENT_KEYS, "error"})


class Definition(NamedTuple):
    name: str
    written: dict[str, Any]
    location: Location


def same_text(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Says whether two definitions of one name agree. Either may spell the name in its own way."""
    unnamed = {"name": None, "namespace": None}
    return json.dumps({**one, **unnamed}, sort_keys=True) == json.dumps({**other, **unnamed}, sort_keys=True)


def named_types(
    written: Any, namespace: str = "", at: Pointer = (), *, nested: bool = True
) -> Iterator[tuple[str, dict[str, Any] | None, Pointer]]:
    """Gives each full name in an unchecked schema, with its definition (`None` where it is only used) and its place.

    Without `nested`, it gives only the file's own type, or those in its list.
    """
    if isinstance(written, str) and written not in _BUILT_IN:
        yield qualify(written, namespace), None, at
    elif isinstance(written, list):
        for index, item in enumerate(written):
            yield from named_types(item, namespace, (*at, index), nested=nested)
    elif isinstance(written, dict):
        if written.get("type") in (*NAMED, "error") and isinstance(written.get("name"), str):
            name = full_name(written, namespace)
            namespace = name.rpartition(".")[0]
            yield name, written, at
        for key in ("type", "items", "values", "fields") if nested else ():
            if key in written:
                yield from named_types(written[key], namespace, (*at, key))


def _definitions(source: Source, *, nested: bool) -> Iterator[Definition]:
    found = named_types(source.data, nested=nested)
    return (Definition(name, written, Location(source, at)) for name, written, at in found if written)


def defined_in(source: Source) -> Iterator[tuple[str, bool]]:
    """A name that moves to the top of its file takes precedence that it did not have, so that counts as another."""
    return ((one.name, nested) for nested in (False, True) for one in _definitions(source, nested=nested))


class Names:
    def __init__(self, files: SchemaFiles) -> None:
        self._files = files
        self._by_file: dict[str, dict[str, Definition]] = {}
        self._by_folder: dict[bool, dict[tuple[str, str], list[Definition]]] = {}

    def in_file(self, source: Source) -> Mapping[str, Definition]:
        if source.file not in self._by_file:
            found = self._by_file[source.file] = {}
            for definition in _definitions(source, nested=True):
                found.setdefault(definition.name, definition)
        return self._by_file[source.file]

    @cached_property
    def _sources(self) -> list[Source]:
        """The least deeply buried come first."""
        sources = []
        for file in sorted(self._files.schema_candidates(), key=lambda file: (file.count("/"), file)):
            if file.lower().endswith(".avsc"):
                with suppress(FindingsError):  # the loader reports it, used or not
                    sources.append(self._files.peek(file))
        return sources

    @cached_property
    def _everywhere(self) -> NameIndex:
        return NameIndex(dict.fromkeys(name for source in self._sources for name in self.in_file(source)))

    def like(self, name: str) -> Sequence[str]:
        """Gives the names, from any file, that an unknown one may have been meant for."""
        return self._everywhere.like(name)

    def _index(self, *, nested: bool) -> Mapping[tuple[str, str], list[Definition]]:
        """Gives, by name and by each folder above it, the nearest definition, and one as near that differs from it."""
        if nested not in self._by_folder:
            found = self._by_folder[nested] = {}
            for source in self._sources:
                for definition in _definitions(source, nested=nested):
                    for folder in _folders(source.file):
                        if not self._files.homes.share_one(source.file, f"{folder}/"):
                            break  # a member's types are for that member alone
                        nearest = found.setdefault((definition.name, folder), [])
                        if not nearest or (len(nearest) < 2 and _rivals(nearest[0], definition)):
                            nearest.append(definition)
        return self._by_folder[nested]

    def elsewhere(self, name: str, where: Location) -> Definition | None:
        """Takes a top-level definition before a nested one, and then the one in the nearest folder."""
        for nested in (False, True):
            for folder in _folders(where.file):
                if found := self._index(nested=nested).get((name, folder)):
                    for definition in found:
                        self._files.document(definition.location.file)
                    if len(found) > 1:
                        message = "`{name}` has two different definitions: {one} and {other}."
                        wording = Phrase(message, name=name, one=found[0].location, other=found[1].location)
                        remedy = "Rename one, define the type here, or move the one you mean to a nearer folder."
                        raise FindingsError.at(where, "ambiguous-reference", wording, remedy)
                    return found[0]
        return None


def _rivals(one: Definition, other: Definition) -> bool:
    as_near = one.location.file.count("/") == other.location.file.count("/")
    return as_near and not same_text(one.written, other.written)


def _folders(file: str) -> Iterator[str]:
    """Gives the folders above a file, its own first."""
    while file:
        file = file.rpartition("/")[0]
        yield file
