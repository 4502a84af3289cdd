"""Finds the files that a source's .proto files import. The compiler's search path is not known, so it searches."""

import posixpath
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath

from eventbook.importers.model import PROTOBUF
from eventbook.importers.readers.places import WEB, key_of
from eventbook.importers.readers.proto_files import ProtoFile, imports_in
from eventbook.importers.readers.sources import SourceFiles
from eventbook.model.errors import FindingsError
from eventbook.schemas.graph import grouped


class ProtoImports:
    def __init__(self, files: SourceFiles) -> None:
        self._files = files
        self.by_key: dict[str, ProtoFile] = {}
        """Holds each file that has been read."""

    def file(self, key: str) -> ProtoFile:
        """Gives a file of the source with all that it imports. Raises `FindingsError`."""
        if key not in self.by_key:
            inside = posixpath.relpath(f"/{key}", f"/{self._files.folder_key}")
            name = posixpath.basename(key.partition("?")[0]) if inside.startswith("../") else inside
            self.by_key[key] = self.completed(ProtoFile(name, self._files.document(key).data), key)
        return self.by_key[key]

    def completed(self, main: ProtoFile, key: str) -> ProtoFile:
        """Finds the imports of a text that stands in the file `key`. One that is not found stays out."""
        if key.lower().endswith(PROTOBUF):
            self.by_key[key] = main  # an import may lead back to it
        pending = [(main, key)]
        for importer, place in pending:
            for name in imports_in(importer.text):
                found, wanted = self._nearby(name, place, importer.name) or (self._anywhere(name, place), name)
                if found and found not in self.by_key:
                    self.by_key[found] = ProtoFile(wanted, self._files.document(found).data)
                    pending.append((self.by_key[found], found))
                if found:
                    importer.imports[name] = self.by_key[found]
        return main

    def _nearby(self, name: str, place: str, own_name: str) -> tuple[str, str] | None:
        """Looks as a catalog does. Gives the file, and the name that keeps it as near to its importer."""
        if not name.lower().endswith(PROTOBUF) or "\0" in name:
            return None
        if place.startswith(WEB):
            return self._fetched(name, place)
        own_folders = iter(PurePosixPath(own_name).parents)
        for folder in PurePosixPath(place).parents:
            path, own_folder = posixpath.normpath(f"{folder}/{name}"), next(own_folders, ".")
            if path != place and self._files.find(path):
                return path, posixpath.normpath(f"{own_folder}/{name}")
        return None

    def _fetched(self, name: str, place: str) -> tuple[str, str] | None:
        address = PurePosixPath("/" + place.partition("?")[0].split("/", 3)[-1])
        server = "/".join(place.split("/", 3)[:3])
        for url in (server + posixpath.normpath(posixpath.join(folder, name)) for folder in address.parents):
            with suppress(FindingsError):
                if url != place and self._files.peek(url):
                    return url, name
        return None

    def _anywhere(self, name: str, place: str) -> str | None:
        """Takes the nearest file whose path ends in the name, unless an equally near one differs from it."""
        named = () if place.startswith(WEB) else self._by_base_name.get(posixpath.basename(name), ())
        fitting = [one for one in named if one.endswith(f"/{name}") and one != place]
        by_nearness = grouped((len(PurePosixPath(posixpath.commonpath([one, place])).parts), one) for one in fitting)
        nearest = by_nearness[max(by_nearness)] if fitting else []
        return nearest[0] if len({self._files.document(one).data for one in nearest}) == 1 else None

    @cached_property
    def _by_base_name(self) -> dict[str, list[str]]:
        paths = self._files.files_below(self._files.repository_key)
        return grouped((path.name, key_of(path)) for path in paths if path.suffix.lower() == PROTOBUF)
