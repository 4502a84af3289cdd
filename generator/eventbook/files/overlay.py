"""Shows a file tree as it would be after some changes, so that they can be tried before anything is written."""

from collections.abc import Sequence

from eventbook.files.tree import FileTree, is_ignored, too_large
from eventbook.model import limits
from eventbook.model.resources import CONTRACTS


class Overlay:
    """This file tree is another with `changes` on top."""

    def __init__(self, tree: FileTree, listed: Sequence[str]) -> None:
        """`listed` holds the tree's own contract files."""
        self._tree, self._listed = tree, listed
        self.changes: dict[str, bytes | None] = {}
        """Holds each changed file's new content. `None` deletes."""

    def contract_files(self) -> Sequence[str]:
        inside = (path for path in self.changes if path.startswith(f"{CONTRACTS}/"))
        added = (path for path in inside if not any(map(is_ignored, path.split("/"))))
        return sorted(path for path in {*self._listed, *added} if self.changes.get(path, b"") is not None)

    def exists(self, path: str) -> bool:
        return self.changes[path] is not None if path in self.changes else self._tree.exists(path)

    def read(self, path: str) -> bytes:
        content = self.changes.get(path)
        if content and len(content) > limits.FILE_BYTES:  # as it would be once it is written
            raise too_large(path)
        return self._tree.read(path) if content is None else content

    def write(self, path: str, text: str) -> None:
        self.changes[path] = text.encode(errors="backslashreplace")
