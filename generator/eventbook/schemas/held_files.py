"""A registry's schema and its references are read as if they were files."""

from collections.abc import Mapping, Sequence
from typing import Any

from eventbook.model.location import Source, WholeFile
from eventbook.model.members import Homes


class HeldFiles:
    """Implements `SchemaFiles` for documents that are already parsed."""

    homes = Homes()

    def __init__(self, documents: Mapping[str, Any]) -> None:
        self._sources = {path: WholeFile(path, data) for path, data in documents.items()}

    def find(self, path: str) -> str | None:
        return path if path in self._sources else None

    def schema_candidates(self) -> Sequence[str]:
        return list(self._sources)

    def peek(self, path: str) -> Source:
        return self._sources[path]

    document = peek

    def text(self, path: str) -> str:
        return str(self._sources[path].data)
