"""Gives .proto files their places among a source's shared schemas, so that a catalog finds what each imports.

A catalog looks for an import from the file's folder and then from those above it. A file keeps its name and its text,
unless that would lead an import astray: then one of the two is renamed, and the import is rewritten.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from graphlib import CycleError, TopologicalSorter
from importlib.metadata import PackagePath
from importlib.metadata import files as package_files
from pathlib import PurePosixPath

from eventbook.files.tree import is_ignored
from eventbook.importers.model import PROTOBUF, Imported, ImportedSchema
from eventbook.importers.proto_outline import outline_of
from eventbook.model.graph import reached
from eventbook.render.names import slug
from eventbook.schemas.languages import DATA_SUFFIXES
from eventbook.schemas.protobuf.sources import scan, well_known

_PLAIN = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)\b)\w[\w.-]{0,99}(?<!\.)", re.ASCII | re.IGNORECASE)
_DEEPEST = 16


@dataclass(eq=False)
class ProtoFile:
    name: str
    """This is the path that it would like to have."""
    text: str
    imports: dict[str, "ProtoFile"] = field(default_factory=dict)
    """Holds the files that were found, by the names in its text."""


@lru_cache(maxsize=1024)
def imports_in(text: str) -> list[str]:
    """The well-known types are left out, since they come with eventbook."""
    return [one.name for one in scan(text).imports if one.name not in well_known()]


@lru_cache(maxsize=256)
def common_file(name: str) -> ProtoFile | None:
    """Gives one of Google's common files, such as `google/type/date.proto`, which few sources keep a copy of."""
    if name not in _common_paths():
        return None
    text = _common_paths()[name].read_text(encoding="utf-8")
    return ProtoFile(name, text, {other: file for other in imports_in(text) if (file := common_file(other))})


@cache
def _common_paths() -> dict[str, PackagePath]:
    return {
        path.as_posix(): path for path in package_files("googleapis-common-protos") or () if path.suffix == PROTOBUF
    }


def bundled(main: ProtoFile, texts: Mapping[str, str]) -> ProtoFile:
    """Gives `main` with its imports, where `texts` holds those by the names that import them."""
    files = {name: ProtoFile(name, text) for name, text in texts.items()}
    for file in (main, *files.values()):
        found = ((name, files.get(name) or common_file(name)) for name in imports_in(file.text))
        file.imports = {name: other for name, other in found if other}
    return main


def name_near(importer: ProtoFile, place: str, found: str, name: str) -> str:
    """Gives the name that keeps an import as near to its importer as it was, at `found`, to that one's `place`."""
    for folder, own_folder in zip(PurePosixPath(place).parents, PurePosixPath(importer.name).parents, strict=False):
        if posixpath.normpath(f"{folder}/{name}") == found:
            return posixpath.normpath(f"{own_folder}/{name}")
    return name


class ProtoFiles:
    def __init__(self, into: Imported) -> None:
        self._shared = into.shared
        self._keys: dict[ProtoFile, str] = {}
        self._by_content: dict[object, str] = {}
        self._placed: set[str] = set()
        """Holds each file's path in lower case, since a catalog finds a file in any case."""
        self._kept_free: set[str] = set()
        """At these paths, a file would catch an import that is meant for another."""

    def schema(self, file: ProtoFile, message: str) -> ImportedSchema:
        """Gives the schema of that message, which is empty if none could be chosen."""
        new = reached([file], lambda one: (other for other in one.imports.values() if other not in self._keys))
        try:
            new = list(TopologicalSorter({one: one.imports.values() for one in new}).static_order())
        except CycleError:
            new.reverse()  # protoc will report it
        for one in new:
            if one not in self._keys:
                self._keys[one] = self._key(one)
        is_the_only_one = [one.full_name for one in outline_of(file.text).messages] == [message]
        return ImportedSchema(None, PROTOBUF, [self._keys[file]], "" if is_the_only_one else message)

    def _key(self, file: ProtoFile) -> str:
        targets = {name: self._keys[other] for name, other in file.imports.items() if other in self._keys}
        content = file.name, file.text, *targets.items()
        if content not in self._by_content:
            path = self._free(_safe(file.name))
            if any(key not in (self._found(path, name), self._found(path, key)) for name, key in targets.items()):
                path = self._free(posixpath.basename(path))  # at the top, nothing lies in an import's way
            names = {name: name if self._found(path, name) == target else target for name, target in targets.items()}
            for name, target in zip(names.values(), targets.values(), strict=True):
                tried = list(_tried(path, name))
                self._kept_free.update(one.lower() for one in tried[: tried.index(target)])
            is_as_written = all(old == new for old, new in names.items())
            text = file.text if is_as_written else scan(file.text).with_imports(lambda name: names.get(name, name))
            self._shared[path] = ImportedSchema(text, PROTOBUF, list(dict.fromkeys(targets.values())))
            self._placed.add(path.lower())
            self._by_content[content] = path
        return self._by_content[content]

    def _free(self, wanted: str) -> str:
        path, count = wanted, 1
        while path.lower() in self._placed or path.lower() in self._kept_free or path in well_known():
            count += 1
            path = f"{wanted.removesuffix(PROTOBUF)}-{count}{PROTOBUF}"
        return path

    def _found(self, importer: str, name: str) -> str | None:
        """Gives the path at which a catalog would find the import."""
        return next((path for path in _tried(importer, name) if path.lower() in self._placed), None)


def _tried(importer: str, name: str) -> Iterator[str]:
    folders = importer.split("/")[:-1]
    paths = ("/".join([*folders[:depth], name]) for depth in range(len(folders), -1, -1))
    return (path for path in paths if path != importer)


def _safe(name: str) -> str:
    """Names come from other people's files and registries, and may be anything."""

    def is_plain(part: str) -> bool:
        return bool(_PLAIN.fullmatch(part)) and not is_ignored(part) and not part.endswith((PROTOBUF, *DATA_SUFFIXES))

    parts = [part for part in name.removesuffix(PROTOBUF).split("/") if part not in ("", ".", "..")] or ["schema"]
    return "/".join(part if is_plain(part) else slug(part) for part in parts[-_DEEPEST:]) + PROTOBUF
