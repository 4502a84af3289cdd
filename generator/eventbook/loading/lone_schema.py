"""Reads schema files that are named on the command line, and need no catalog around them."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from eventbook.files.tree import Folder, from_here, is_ignored, read_bytes
from eventbook.loading.contract_files import Files
from eventbook.model.errors import FindingsError, UsageError
from eventbook.model.finding import Finding
from eventbook.model.resources import CONTRACTS
from eventbook.model.schema import Schema
from eventbook.schemas.languages import DEFAULT_LANGUAGE, language_of
from eventbook.schemas.library import SchemaLibrary, looks_like_schema

_NOT_IN_SCHEMAS = frozenset({"eventType", "asyncapi", "openapi"})
_WORDS = frozenset(
    {"title", "description", "$comment", "$id", "$ref", "format", "not", "if", "then", "else", "required"}
)


class LoneSchema(Folder):
    """This tree lies around one schema file, or a pipe. References lead as far as its catalog or repository does."""

    def __init__(self, folder: Path, typed: str, other: str = "") -> None:
        """A pipe has no suffix, and is taken to be in the language of the `other` file."""
        name, _, self._fragment = (typed, "", "") if (folder / typed).exists() else typed.partition("#")
        self._file = Path(os.path.abspath(folder / name))
        if self._file.is_dir():
            raise UsageError(
                "{name} is a folder. To compare catalogs, use `eventbook diff --against FOLDER`.", name=name
            )
        if not self._file.exists():
            raise UsageError("There is no file {name}.", name=name)
        self._top = _reach(self._file, Path(os.path.abspath(folder)))
        self._path = self._file.relative_to(self._top).as_posix()
        language = language_of(other.partition("#")[0])
        if not (self._file.is_file() or self._file.suffix or language is DEFAULT_LANGUAGE):
            self._path += language.suffixes[0]
        super().__init__(self._top)

    def schema(self) -> Schema:
        try:
            schema = SchemaLibrary(Files(self)).read_file(self._path, self._fragment)
            if schema.faults:  # only a stored catalog has to open with such a schema
                raise FindingsError(schema.faults)
            rows = schema.flatten()
        except FindingsError as error:
            raise FindingsError(self.as_seen(error.findings)) from None
        data = schema.location.source.data
        # Any mapping is a schema that allows everything, so two entries or two samples would always pass.
        if isinstance(data, dict) and not self._fragment and not looks_like_schema("", data):
            is_other = not _NOT_IN_SCHEMAS.isdisjoint(data)
            if is_other or (not any(row.types or row.constraints for row in rows) and not data.keys() <= _WORDS):
                raise UsageError(
                    "{path} is not a schema. To compare catalogs, use `eventbook diff --against`.", path=self._path
                )
        return schema

    def as_seen(self, findings: Iterable[Finding]) -> list[Finding]:
        """Gives the findings with paths that start at the working folder."""
        return [replace(one, file=from_here(self._top / one.file)) if one.file else one for one in findings]

    def contract_files(self) -> Sequence[str]:
        if self._path.startswith(f"{CONTRACTS}/"):
            return super().contract_files()
        beside = (one for one in self._file.parent.iterdir() if not is_ignored(one.name) and one.is_file())
        return sorted(one.relative_to(self._top).as_posix() for one in beside)

    def read(self, path: str) -> bytes:
        return read_bytes(self._file, path) if path == self._path else super().read(path)


def _reach(file: Path, working: Path) -> Path:
    """Gives its catalog's root, or else its repository's, the working folder, or the folder above its own."""
    catalog = (one.parent for one in file.parents if one.name == CONTRACTS)
    repository = (one for one in file.parents if (one / ".git").exists())
    otherwise = working if file.is_relative_to(working) else file.parent.parent
    return next(catalog, None) or next(repository, otherwise)
