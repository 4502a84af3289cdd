"""Loads a repository again and again for the preview, each time reading only what the changed files bear on.

An event that is reused is not checked again, so a fault that lies between files may show only in a whole load.
"""

from collections.abc import Callable, Collection, Iterable, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from eventbook.files.document import read_document
from eventbook.files.synced_hub import HUB_FILES
from eventbook.files.tree import FileTree
from eventbook.loading.earlier import Earlier
from eventbook.loading.opening import open_repository
from eventbook.loading.publishable import without_secrets
from eventbook.loading.repository import Repository
from eventbook.loading.samples import stem_of
from eventbook.model.catalog import Catalog
from eventbook.model.errors import FindingsError
from eventbook.model.location import Source
from eventbook.model.resources import CONTRACTS, SAMPLE_SUFFIXES, SETTINGS, kind_of
from eventbook.model.secrets import Secret
from eventbook.model.secrets.contracts import secrets_by_file, secrets_of
from eventbook.schemas.languages import DATA_SUFFIXES, SCHEMA_SUFFIXES, language_of


class _NotingTree:
    """The loader asks `exists` only of what is not listed, so this learns where a new file would be found."""

    def __init__(self, tree: FileTree, sought: set[str]) -> None:
        self._tree, self._sought = tree, sought
        self.read = tree.read

    @cached_property
    def _listed(self) -> Sequence[str]:
        return self._tree.contract_files()

    def contract_files(self) -> Sequence[str]:
        return self._listed

    def exists(self, path: str) -> bool:
        self._sought.add(path)
        return self._tree.exists(path)


class Reloader:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.forget()

    def forget(self) -> None:
        """The next load reads everything."""
        self._catalog: Catalog | None = None
        self._listed: Set[str] = frozenset()
        self._changed: set[str] = set()
        """These have changed since the last load that succeeded."""
        self._sought: set[str] = set()
        self._secrets_of: Callable[..., list[Secret]] = cache(secrets_of)

    @property
    def outside(self) -> list[str]:
        """Gives the places outside contracts/ where a schema was looked for."""
        return [path for path in self._sought if not path.startswith(f"{CONTRACTS}/")]

    def load(self, changed: Collection[str]) -> tuple[Repository, Catalog]:
        """Gives the catalog that may be published. `changed` has what was saved, added or removed since last time."""
        if any(kind_of(file) is SETTINGS or file.startswith(f"{HUB_FILES}/") for file in changed):
            self.forget()  # the repository may now be another hub's member, where the same paths mean other files
        self._changed.update(changed)
        repository = open_repository(self._root)
        tree = _NotingTree(repository.tree, self._sought)
        in_tree = set(map(repository.tree_path, self._changed))
        catalog = repository.load_with(tree, self._earlier(self._catalog, tree, in_tree) if self._catalog else None)
        self._catalog, self._listed, self._changed = catalog, frozenset(tree.contract_files()), set()
        if secrets := secrets_by_file(catalog.sources, catalog.events, self._secrets_of):
            catalog = without_secrets(secrets, tree, Earlier(catalog, {source.file for source in secrets}))
        return repository, replace(catalog, is_publishable=True)

    def _earlier(self, catalog: Catalog, tree: FileTree, changed: Set[str]) -> Earlier:
        sought = {path.casefold() for path in self._sought}
        before = {source.file: source for source in catalog.sources if source.file in changed}

        def may_lead_elsewhere(file: str) -> bool:
            was_missed = file not in before and file.casefold() in sought
            return was_missed or _gains_a_name(tree, file, before.get(file))

        adopting = _entries_beside(catalog, changed - self._listed)
        return Earlier(catalog, {*changed, *adopting}, rereads_schemas=any(map(may_lead_elsewhere, changed)))


def _gains_a_name(tree: FileTree, file: str, before: Source | None) -> bool:
    """Tells whether other schemas can find the file by a name that it did not have."""
    is_data = file.startswith(f"{CONTRACTS}/") and file.lower().endswith(DATA_SUFFIXES)
    if not is_data or kind_of(file) or file.lower().endswith(SAMPLE_SUFFIXES):
        return False
    names_in = language_of(file).names_in
    with suppress(FindingsError):  # it is gone, or the load says what is wrong with it
        return not set(names_in(read_document(tree, file))) <= set(names_in(before) if before else ())
    return False


def _entries_beside(catalog: Catalog, added: Iterable[str]) -> list[str]:
    """Gives the entries that a new schema has the stem of."""
    folded = (file.casefold() for file in added)
    stems = {file.removesuffix(suffix) for file in folded for suffix in SCHEMA_SUFFIXES if file.endswith(suffix)}
    entries = (event.location.file for event in (catalog.events if stems else ()))
    return [entry for entry in entries if stem_of(entry).casefold() in stems]
