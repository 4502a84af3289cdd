"""In a member, `eventbook sync` fetches the hub."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from eventbook.files.member_view import homes_in
from eventbook.files.remotes import Remotes
from eventbook.files.synced_hub import store_hub
from eventbook.files.tree import FileTree
from eventbook.loading.repository import readable_part
from eventbook.model.errors import FindingsError, UsageError
from eventbook.model.members import Hub, Member, record_of
from eventbook.model.resources import kind_of


class _Recorded:
    """Keeps what is read from a tree, since a hub's schemas may refer to files that lie outside `contracts/`."""

    def __init__(self, tree: FileTree) -> None:
        self._tree = tree
        self.files: dict[str, bytes] = {}

    def contract_files(self) -> Sequence[str]:
        return self._tree.contract_files()

    def exists(self, path: str) -> bool:
        return self._tree.exists(path)

    def read(self, path: str) -> bytes:
        self.files[path] = self._tree.read(path)
        return self.files[path]


def fetch_hub(root: Path, hub: Hub) -> tuple[str, Member | None]:
    """Gives the hub's commit, and what the hub says of this member if it lists it.

    It always fetches, and so also undoes any edit to the last copy.
    """
    if hub.remote.is_document:
        raise UsageError("The hub's `path` must name the folder that holds its contracts/, and not a document.")
    with Remotes(root) as remotes:
        commit, fetched = remotes.fetch(hub.remote)
        tree, listed = _Recorded(fetched), fetched.contract_files()
        if not any(map(kind_of, listed)):
            raise UsageError("{hub.git} has no catalog at `{hub.path}`. Correct `hub`.", hub=hub.remote)
        catalog, faults = readable_part(tree)
        if catalog.settings.hub:
            raise UsageError("{hub.git} is itself a member. Name its hub instead.", hub=hub.remote)
        for path in {*listed, *map(record_of, homes_in(fetched, listed).names)} - tree.files.keys():
            with suppress(FindingsError):  # it is among the faults, if it matters
                tree.read(path)
    needed = {*tree.files, *(one.file for one in faults)}
    store_hub(root, hub.remote, commit, [path for path in listed if path in needed], tree.files)
    return commit, catalog.settings.members.get(hub.member)
