"""A repository is opened once, and then gives its catalog in the same way whether or not it is a hub's member."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from eventbook.files.tree import FileTree, Folder
from eventbook.loading.earlier import Earlier, parsed_alike
from eventbook.loading.load import load_catalog
from eventbook.model.catalog import Catalog
from eventbook.model.errors import LoadError
from eventbook.model.finding import Finding
from eventbook.model.resources import settings_files


class Before(NamedTuple):
    """This is what a change starts from."""

    tree: FileTree
    same_rules: bool = True
    """It is false where the change joins a hub, whose rules the earlier files were never held to."""


class Repository:
    """This is a repository that stands alone or is a hub. `Membership` is the kind that belongs to a hub.

    A catalog's paths are those of `tree`. `own_path` and `shown` turn them into those that the user knows.
    """

    is_member = False

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.own: FileTree = Folder(folder)
        self.tree: FileTree = self.own
        self._head: Catalog | None = None

    def load(self) -> Catalog:
        """Raises `LoadError`."""
        self._head = self.load_with(self.tree)
        return self._head

    def load_before(self, tree: FileTree) -> Catalog:
        """Loads the tree that `before` gave. Files that are the same there are not parsed again."""
        return self.load_with(tree, parsed_alike(self._head, tree) if self._head else None)

    def seen_with(self, own: FileTree) -> FileTree:
        """Gives what `tree` would be with other files of its own, such as an earlier revision's."""
        return own

    def load_with(self, tree: FileTree, earlier: Earlier | None = None) -> Catalog:
        """Loads a tree that `seen_with` gave."""
        return load_catalog(tree, earlier=earlier)

    def before(self, own: FileTree) -> Before:
        """Gives the tree that a change starts from. `own` holds this repository's files as they were."""
        return Before(own)

    def as_published(self) -> Catalog:
        """Gives the catalog that other repositories know: for a member, the hub with its own copy of that member."""
        return self.load()

    def own_path(self, file: str) -> str | None:
        """Gives a file's path in this repository, or `None` if it belongs to another."""
        return file

    def tree_path(self, own_path: str) -> str:
        """Undoes `own_path`."""
        return own_path

    def answers_for(self, file: str) -> bool:
        """Tells whether a fault in the file is for this repository's checks to report."""
        return self.own_path(file) is not None

    def weigh(self, changes: Sequence[Finding]) -> None:
        """Takes note of what a change does, which may turn a remark into an error."""

    def shown(self, findings: Iterable[Finding]) -> list[Finding]:
        return list(findings)

    def remarks(self) -> list[Finding]:
        """Gives what every report should say of the files that were used."""
        return []


def readable_part(tree: FileTree, earlier: Earlier | None = None) -> tuple[Catalog, list[Finding]]:
    """Gives as much of the catalog as can be read, and the faults in the rest."""
    try:
        return load_catalog(tree, earlier=earlier), []
    except LoadError as error:
        return error.partial, error.findings


def has_its_settings(partial: Catalog, tree: FileTree) -> bool:
    """Without its envelope, classifications and severities, a catalog would break rules that it keeps."""
    return partial.settings.location.source in partial.sources or not settings_files(tree.contract_files())
