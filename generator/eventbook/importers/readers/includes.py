"""Copies the files that a schema includes, where eventbook does not read its language. The gate watches them too."""

import posixpath
from pathlib import PurePosixPath

from eventbook.files.tree import is_ignored
from eventbook.importers.model import Imported, ImportedSchema
from eventbook.importers.readers.places import WEB, bare_name
from eventbook.importers.readers.sources import SourceFiles
from eventbook.schemas.opaque import included_names


class Includes:
    def __init__(self, files: SourceFiles, into: Imported) -> None:
        self._files, self._into = files, into
        self._keys: dict[str, str] = {}

    def files_in(self, text: str, place: str, suffix: str) -> dict[str, str | None]:
        """Gives the file that each name leads to, from the file `place` or a folder above it."""

        def find(name: str) -> str | None:
            if place.startswith(WEB) or not name.endswith(suffix) or "\0" in name:
                return None
            tried = (posixpath.normpath(f"{folder}/{name}") for folder in PurePosixPath(place).parents)
            return next((path for path in tried if self._path_of(path) and self._files.find(path)), None)

        return {name: find(name) for name in included_names(text)}

    def schema(self, text: str, place: str, suffix: str) -> ImportedSchema:
        """Raises `FindingsError`."""
        main = ImportedSchema(text, suffix)
        pending = [(main, place)]
        for schema, file in pending:
            for name, found in self.files_in(schema.content, file, suffix).items():
                if not found:
                    self._into.notes.append(f"`{name}`, which {bare_name(file)} includes, is not in the source.")
                    continue
                if found not in self._keys:
                    included = ImportedSchema(self._files.document(found).data, suffix)
                    self._keys[found] = key = self._path_of(found)
                    self._into.shared[key] = included
                    pending.append((included, found))
                schema.uses.append(self._keys[found])
        return main

    def _path_of(self, file: str) -> str:
        """A copy keeps its path in the repository, which ends as its name does. A file outside or hidden has none."""
        path = posixpath.relpath(f"/{file}", f"/{self._files.repository_key}")
        return "" if any(step == ".." or is_ignored(step) for step in path.split("/")) else path
