"""A registry's schema and its references are read as if they were files."""

from collections.abc import Iterable, Sequence

from eventbook.model.location import Source
from eventbook.model.members import Homes


class HeldFiles:
    """Implements `SchemaFiles` for documents that are already parsed."""

    homes = Homes()

    def __init__(self, sources: Iterable[Source]) -> None:
        self._sources = {source.file: source for source in sources}

    def find(self, path: str) -> str | None:
        return path if path in self._sources else None

    def schema_candidates(self) -> Sequence[str]:
        return list(self._sources)

    def candidates_like(self, path: str) -> Sequence[str]:
        return self.schema_candidates()

    def peek(self, path: str) -> Source:
        return self._sources[path]

    document = peek

    def text(self, path: str) -> str:
        return str(self._sources[path].data)
