"""Shows a hub as it would be if one member's copy were replaced by that member's own files."""

from collections.abc import Sequence
from dataclasses import replace

from eventbook.files.tree import FileTree, is_ignored
from eventbook.model.errors import FindingsError
from eventbook.model.members import Homes, folder_name, in_copy, record_of
from eventbook.model.resources import SETTINGS, kind_of


def homes_in(tree: FileTree, files: Sequence[str]) -> Homes:
    """`files` are the tree's contract files."""
    return Homes(frozenset(name for name in set(map(folder_name, files)) if name and tree.exists(record_of(name))))


class MemberView:
    """This file tree has the hub's paths, and reads one member's files from that member's own repository."""

    def __init__(self, hub: FileTree, member: str, own: FileTree) -> None:
        self._hub, self._member, self._own = hub, member, own
        self._home = Homes(frozenset([member]))

    def own_path(self, path: str) -> str | None:
        """Gives the path in the member's own repository, or `None` for a file that is not the member's."""
        return self._home.as_own(path) if self._home.member_of(path) else None

    def contract_files(self) -> Sequence[str]:
        own = (in_copy(self._member, file) for file in self._own.contract_files() if kind_of(file) is not SETTINGS)
        return sorted([*own, *(file for file in self._hub.contract_files() if not self.own_path(file))])

    def exists(self, path: str) -> bool:
        own = self.own_path(path)
        return path == record_of(self._member) or (self._is_copied(own) if own else self._hub.exists(path))

    def _is_copied(self, own_path: str) -> bool:
        """A sync leaves hidden files out, so the member's checks must not find them either."""
        return self._own.exists(own_path) and not any(map(is_ignored, own_path.split("/")))

    def read(self, path: str) -> bytes:
        if path == record_of(self._member):
            return b"{}"  # these files come from no sync
        own = self.own_path(path)
        if own is None:
            return self._hub.read(path)
        try:
            return self._own.read(own)
        except FindingsError as error:
            raise FindingsError(replace(one, file=path) for one in error.findings) from None
