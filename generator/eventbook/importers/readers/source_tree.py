"""Reads the files of a source."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from eventbook.files.document import Document, decode, remembered
from eventbook.files.tree import read_bytes, unreadable
from eventbook.importers.readers.avro_files import AVRO_SUFFIXES, is_avro_file
from eventbook.importers.readers.places import WEB, key_of, path_of, walk
from eventbook.importers.readers.registry_exports import unwrapped
from eventbook.model import limits
from eventbook.model.errors import FindingsError
from eventbook.model.finding import Finding
from eventbook.model.location import Source, WholeFile
from eventbook.model.members import Homes
from eventbook.model.resources import YAML_SUFFIXES
from eventbook.model.words import Phrase
from eventbook.schemas.languages import DATA_SUFFIXES, TEXT_SUFFIXES
from eventbook.schemas.library import looks_like_schema

if TYPE_CHECKING:
    from eventbook.importers.readers.remote import Fetcher

DECLARES_ASYNCAPI = re.compile(rb"""(?im)(^|[{,])\W{0,40}asyncapi\W{0,3}:\W{0,40}[0-9]\.[0-9]""")
_ENDS = 2**20
"""A large file is taken for an AsyncAPI document if it says so within this many bytes of its start or end."""
_PROSE_SUFFIXES = (".md", ".mdx", ".markdown", ".txt")
_OUTSIDE = "This file is hidden or outside the source, and is no schema.", "Copy it into the source."
_TYPES = ("object", "array", "string", "number", "integer", "boolean", "record", "enum", "fixed")


def is_schema(data: Any) -> bool:
    return isinstance(data, dict) and (looks_like_schema("", data) or data.get("type") in _TYPES or "$ref" in data)


def _describes_messages(data: Any, depth: int = 2) -> bool:
    if not isinstance(data, dict):
        return False
    if is_schema(data) or not data.keys().isdisjoint(("asyncapi", "components", "payload", "message", "messages")):
        return True
    return depth > 0 and any(_describes_messages(child, depth - 1) for child in data.values())


def _is_large_document(path: str) -> bool:
    """A file with fewer bytes than a file may have values is within every limit."""
    with suppress(OSError):  # reading it gives the cause
        if not path.startswith(WEB) and os.path.getsize(path_of(path)) > min(limits.FILE_VALUES, limits.FILE_BYTES):
            with path_of(path).open("rb") as stream:
                start = stream.read(_ENDS)
                stream.seek(-len(start), os.SEEK_END)
                return bool(DECLARES_ASYNCAPI.search((start + stream.read()).replace(b"\0", b"")))
    return False


class SourceTree:
    """Reads each file once. Outside the source's own repository or folder it reads schemas and messages only,
    so that a reference cannot copy some other file of this machine into a published catalog.

    It remembers each broken file and reference that a reader asks for, and those fail the import.
    """

    def __init__(self, source: Path) -> None:
        source = Path(os.path.realpath(source))
        folder = source if source.is_dir() else source.parent
        repository = next((one for one in (folder, *folder.parents) if (one / ".git").exists()), folder)
        self._homes = source, folder, repository
        self.folder_key, self.repository_key = key_of(folder), key_of(repository)
        self.generated: Sequence[Path] = ()
        """These folders are the catalog's own. What an earlier import copied there is no part of the source."""
        self.homes = Homes()
        """A source has no members."""
        self.addresses: dict[str, str] = {}
        """Holds where each fetched file came from, after redirects."""
        self._withheld: set[str] = set()
        self.faults: list[Finding] = []
        self.notes: list[str] = []
        self.opened: set[str] = set()
        self._read: dict[str, Source | FindingsError] = {}
        self.candidates: list[str] = []
        """Lists the files in which to look for an `$id`."""

    def find(self, path: str) -> str | None:
        return path if os.path.isfile(path_of(path)) else None

    def schema_candidates(self) -> Sequence[str]:
        return self.candidates

    def candidates_like(self, path: str) -> Sequence[str]:
        return self.schema_candidates()

    def text(self, path: str) -> str:
        if not self._is_at_home(path):
            raise self._withhold(path)
        return self._decode(path)

    def peek(self, path: str) -> Source:
        return remembered(self._read, path, self._parse)

    def document(self, path: str) -> Source:
        self.opened.add(path)
        try:
            return self.peek(path)
        except FindingsError as error:
            self.refuse(error)
            raise

    def refuse(self, error: FindingsError) -> None:
        """Makes the import fail, unless the fault lies in what the user cannot mend or was not to be read."""
        local = (one for one in error.findings if not (one.file or "").startswith(WEB))
        self.faults += (one for one in local if one.file not in self._withheld and one.rule != "remote-reference")

    def folders_above(self, path: str) -> list[str]:
        """Gives a local file's folder, and then those above it that belong to the source."""
        if path.startswith(WEB):
            return []
        own, *above = path_of(path).parents
        return [key_of(one) for one in (own, *(one for one in above if one.is_relative_to(self._homes[1])))]

    def files_below(self, folder: str, suffixes: tuple[str, ...]) -> Iterable[Path]:
        """Gives those with one of the lower-case `suffixes`. Outside the source it looks only in the folder itself."""
        found = walk(path_of(folder)) if self._is_at_home(folder) else sorted(path_of(folder).glob("[!.]*"))
        return (one for one in found if one.suffix.lower() in suffixes)

    def _withhold(self, path: str) -> FindingsError:
        self._withheld.add(path)
        return unreadable(path, *_OUTSIDE)

    def _is_at_home(self, path: str) -> bool:
        """Hidden files, such as `.env` and `.git/config`, are no part of a source."""
        real = Path(os.path.realpath(path_of(path)))
        ways = (real.relative_to(home).parts for home in self._homes if real.is_relative_to(home))
        return path.startswith(WEB) or any(not any(part.startswith(".") for part in way) for way in ways)

    def _decode(self, path: str) -> str:
        if path.startswith(WEB):
            return decode(path, self._fetch(path))
        try:
            is_file = path_of(path).is_file()
        except OSError:  # reading it gives the cause
            is_file = True
        if not is_file:
            raise unreadable(path, "There is no such file.")
        limit = limits.DOCUMENT_BYTES if _is_large_document(path) else limits.FILE_BYTES
        return decode(path, read_bytes(path_of(path), path, limit))

    @cached_property
    def _fetcher(self) -> "Fetcher":
        from eventbook.importers.readers.remote import Fetcher  # httpx is slow to import

        return Fetcher()

    def _fetch(self, url: str) -> bytes:
        from eventbook.importers.readers.remote import FetchError

        try:
            self.addresses[url], content = self._fetcher.fetch(url)
        except FetchError as error:
            raise unreadable(url, Phrase("It could not be fetched: {cause}.", cause=error.args[0])) from None
        return content

    def _parse(self, path: str) -> Source:
        name = path.partition("?")[0].lower()
        if name.endswith(TEXT_SUFFIXES + _PROSE_SUFFIXES):
            return WholeFile(path, self._decode(path) if name.endswith(TEXT_SUFFIXES) else self.text(path))
        if not self._is_at_home(path) and not name.endswith((*DATA_SUFFIXES, *AVRO_SUFFIXES)):
            self._withheld.add(path)  # that it does not parse only shows that it is no schema
        text = self._decode(path)
        is_json = not name.endswith(YAML_SUFFIXES) and text.lstrip().startswith(("{", "[", "//", "/*"))
        most_values = limits.DOCUMENT_VALUES if _is_large_document(path) else limits.FILE_VALUES
        document, note = unwrapped(Document(path, text, is_yaml=not is_json, most_values=most_values))
        if not (self._is_at_home(path) or _describes_messages(document.data) or is_avro_file(document)):
            raise self._withhold(path)
        self.notes += [note] if note else []
        return document
