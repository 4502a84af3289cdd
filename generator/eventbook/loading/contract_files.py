"""Finds and parses a file tree's documents, each once."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from eventbook.files.document import Document, decode, read_document, remembered
from eventbook.files.member_view import homes_in
from eventbook.files.tree import FileTree
from eventbook.loading.forms import read_form
from eventbook.loading.search_paths import search_paths_in
from eventbook.model.errors import FindingsError
from eventbook.model.location import Location, Source, TextFile
from eventbook.model.resources import ENTRY_SUFFIXES, SAMPLE_SUFFIXES, SETTINGS, SETTINGS_FILES
from eventbook.model.secrets import Secret, replaced
from eventbook.model.suggest import NameIndex
from eventbook.schemas.languages import DATA_SUFFIXES, language_of


class Files:
    """These are the files of one load. It notes which of them are picked up, so that the rest can be reported."""

    def __init__(self, tree: FileTree, hidden: Mapping[str, Sequence[Secret]] | None = None) -> None:
        """Each file is read as if it lacked the secrets that `hidden` has for it."""
        self.tree = tree
        self._hidden = hidden or {}
        self._texts: dict[str, str] = {}
        self._documents: dict[str, Document | FindingsError] = {}
        self.paths = tree.contract_files()
        self.homes = homes_in(tree, self.paths)
        self.used: set[str] = set()
        """Holds the files that an entry, a schema or a setting has picked up."""
        self._as_listed = frozenset(self.paths)
        self._by_folded = {path.casefold(): path for path in self.paths}

    @cached_property
    def search_paths(self) -> Sequence[str]:
        """Gives the folders that catalog.yaml names for imports. Whoever reads the settings reports their faults."""
        with suppress(FindingsError):
            for file in filter(None, map(self.find, SETTINGS_FILES)):
                document = self.peek(file)
                return search_paths_in(read_form(document, SETTINGS.name), Location(document))
        return ()

    def take_as_read(self, sources: Iterable[Source]) -> None:
        """`sources` come from an earlier load of the same files."""
        for source in sources:
            if isinstance(source, Document):
                self._documents[source.file] = source
            else:
                self._texts[source.file] = source.data

    def find(self, path: str) -> str | None:
        """Finds the file at `path` in any letter case, so that every kind of disk gives one answer."""
        listed = self._by_folded.get(path.casefold())
        if listed:
            return path if path in self._as_listed else listed
        return path if self.tree.exists(path) else None

    def listed(self, path: str) -> str | None:
        """Works like `find`, but only among the files under `contracts/`."""
        return self.find(path) if path.casefold() in self._by_folded else None

    def with_stem(self, stem: str, suffixes: Sequence[str]) -> list[str]:
        """Finds the files under `contracts/` named `stem` and one of the lower-case `suffixes`, in any case."""
        folded = stem.casefold()
        return [
            file for suffix in suffixes if folded + suffix in self._by_folded and (file := self.find(stem + suffix))
        ]

    def schema_candidates(self) -> Sequence[str]:
        others = (*ENTRY_SUFFIXES, *SAMPLE_SUFFIXES)
        return [
            path for path in self.paths if path.lower().endswith(DATA_SUFFIXES) and not path.lower().endswith(others)
        ]

    def candidates_like(self, path: str) -> Sequence[str]:
        return self._candidates.like(path)

    @cached_property
    def _candidates(self) -> NameIndex:
        return NameIndex(self.schema_candidates())

    def text(self, path: str) -> str:
        self.used.add(path)
        return self.peek_text(path)

    def peek_text(self, path: str) -> str:
        """Reads a file without picking it up."""
        if path not in self._texts:
            self._texts[path] = replaced(decode(path, self.tree.read(path)), self._hidden.get(path, ()))
        return self._texts[path]

    def document(self, path: str) -> Document:
        self.used.add(path)
        return self.peek(path)

    def peek(self, path: str) -> Document:
        """Parses a file without picking it up."""
        return remembered(self._documents, path, self._parse)

    def _parse(self, path: str) -> Document:
        document = read_document(self.tree, path)
        if path in self._hidden:
            document.hide(self._hidden[path])
        return document

    def sources(self) -> tuple[Source, ...]:
        """Gives the files that were picked up, and could be read."""
        parsed = (one for path, one in self._documents.items() if path in self.used and isinstance(one, Document))
        texts = (one for one in self._texts.items() if one[0] in self.used and one[0] not in self._documents)
        return (*parsed, *(TextFile(path, text, language_of(path).without_secrets) for path, text in texts))
