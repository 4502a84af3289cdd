"""A schema reader needs these things from the loader."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from eventbook.model.errors import FindingsError
from eventbook.model.location import Location, Source
from eventbook.model.members import Homes
from eventbook.model.schema import Schema
from eventbook.model.suggest import did_you_mean


class SchemaFiles(Protocol):
    """Reading raises `FindingsError`."""

    homes: Homes

    def find(self, path: str) -> str | None:
        """Gives the file's true path, or `None` if there is none."""

    def schema_candidates(self) -> Sequence[str]:
        """Gives the files under `contracts/` that could hold a schema."""

    def candidates_like(self, path: str) -> Sequence[str]:
        """Gives those of them that a missing path may have been meant for."""

    def text(self, path: str) -> str: ...

    def document(self, path: str) -> Source: ...

    def peek(self, path: str) -> Source:
        """Parses a file as `document` does, but the file does not count as used."""


class CatalogFiles(SchemaFiles, Protocol):
    """A language that compiles its files needs to know more of the catalog."""

    paths: Sequence[str]
    """These are the files under `contracts/`."""
    used: set[str]

    @property
    def search_paths(self) -> Sequence[str]:
        """Imports are looked for in these folders too."""

    def peek_text(self, path: str) -> str:
        """Reads a file as `text` does, but the file does not count as used."""


class Request(NamedTuple):
    file: str
    fragment: str = ""
    """This is what follows `#` in the path that is written at `asked_at`."""
    asked_at: Location | None = None
    name: str = ""
    """This is the type of the event that asks."""


class Reader(Protocol):
    """Reads the schemas of one language in one catalog. Faults raise `FindingsError`."""

    def read(self, request: Request, /) -> Schema: ...

    def read_ahead(self, files: Sequence[str]) -> None:
        """Hears which files are about to be asked for, in case it is quicker with all at once. It raises nothing."""
        return


def relative_to(where: Location, written: str) -> str | None:
    """Gives the path that `written` names from the file of `where`; `None` if it leaves the catalog's folder."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(where.file), written.replace("\\", "/")))
    return None if path.startswith("/") or path.split("/")[0] == ".." or "\0" in path else path


def locate(files: SchemaFiles, where: Location, written: str) -> str:
    """Gives the file that `written` names, or a `FindingsError` that says why there is none."""
    path = relative_to(where, written)
    remedy = "Copy that schema into contracts/."
    if "://" in written or written.startswith(("urn:", "//")):
        message = "`{written}` is remote, and no schema in this repository has it as its `$id`."
        raise FindingsError.at(where, "remote-reference", message, remedy, written=written)
    if path is None:
        message = "`{written}` leads outside the folder that holds contracts/, and no schema here has it as its `$id`."
        raise FindingsError.at(where, "escaping-reference", message, remedy, written=written)
    if not files.homes.share_one(where.file, path):
        message = "`{written}` is a path into another repository's files, and no schema in reach has it as its `$id`."
        remedy = "A member refers to the hub's schemas by their `$id`, and nobody refers to a member's."
        raise FindingsError.at(where, "escaping-reference", message, remedy, written=written)
    found = files.find(path)
    if found is None:
        folder, name = posixpath.dirname(where.file), posixpath.basename(path)
        candidates = [other for other in files.candidates_like(path) if files.homes.share_one(where.file, other)]
        near = [other for other in candidates if posixpath.basename(other) == name] or [
            other for other in candidates if posixpath.dirname(other) == posixpath.dirname(path)
        ]
        remedy = did_you_mean(written, (posixpath.relpath(other, folder) for other in near), "Correct the path.")
        message = "`{written}` names no file: {missing_file} is missing."
        raise FindingsError.at(where, "dangling-reference", message, remedy, written=written, missing_file=path)
    return found
