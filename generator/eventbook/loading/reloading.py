"""Loads a repository again and again for the preview, each time reading only what the changed files bear on.

An event that is reused is not checked again, so a fault that lies between files may show only in a whole load.
"""

from collections.abc import Callable, Collection, Iterable, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import cache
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
from eventbook.model.event import Event
from eventbook.model.location import Source
from eventbook.model.resources import CONTRACTS, SAMPLE_SUFFIXES, SETTINGS, kind_of
from eventbook.model.secrets import Secret
from eventbook.model.secrets.contracts import secrets_by_file, secrets_of
from eventbook.schemas.languages import DATA_SUFFIXES, SCHEMA_SUFFIXES, language_of


class _NotingTree:
    """The loader asks `exists` only of what is not listed, so this learns where a new file would be found."""

    def __init__(self, tree: FileTree, listed: Sequence[str], sought: set[str]) -> None:
        self._tree, self._listed, self._sought = tree, listed, sought
        self.read = tree.read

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
        self._listed: Sequence[str] = ()
        self._changed: set[str] = set()
        """These have changed since the last load that succeeded."""
        self.postponed: Set[Event] = frozenset()
        """The last load gave these events as they were before a file that they share changed."""
        self._has_secrets = False
        self._sought: set[str] = set()
        self._secrets_of: Callable[..., list[Secret]] = cache(secrets_of)

    @property
    def outside(self) -> list[str]:
        """Gives the places outside contracts/ where a schema was looked for."""
        return [path for path in self._sought if not path.startswith(f"{CONTRACTS}/")]

    def load(self, changed: Collection[str], needed: str | None = None) -> tuple[Repository, Catalog]:
        """Gives the catalog that may be published. `changed` has what was saved, added or removed since last time.

        If only the event named `needed` must be right, a shared file's other users are postponed.
        """
        if any(kind_of(file) is SETTINGS or file.startswith(f"{HUB_FILES}/") for file in changed):
            self.forget()  # the repository may now be another hub's member, where the same paths mean other files
        self._changed.update(changed)
        repository = open_repository(self._root)
        in_tree = set(map(repository.tree_path, self._changed))
        only_edits = self._listed and in_tree.issubset(self._listed) and all(map(repository.tree.exists, in_tree))
        tree = _NotingTree(
            repository.tree, self._listed if only_edits else repository.tree.contract_files(), self._sought
        )
        earlier, postponed = None, set[Event]()
        if self._catalog:
            earlier, postponed = self._earlier(self._catalog, tree, in_tree, None if self._has_secrets else needed)
        catalog = repository.load_with(tree, earlier)
        self._catalog, self._listed, self._changed = catalog, tree.contract_files(), set()
        self.postponed = postponed.intersection(catalog.events)
        secrets = secrets_by_file(catalog.sources, catalog.events, self._secrets_of)
        self._has_secrets = bool(secrets)
        if secrets and self.postponed:
            return self.load(())  # a secret is hidden only in the files as they are now
        if secrets:
            catalog = without_secrets(secrets, tree, Earlier(catalog, {source.file for source in secrets}))
        return repository, replace(catalog, is_publishable=True)

    def _earlier(
        self, catalog: Catalog, tree: FileTree, changed: Set[str], needed: str | None
    ) -> tuple[Earlier, set[Event]]:
        """Gives what the next load may reuse, and the events in it that are out of date."""
        sought = {path.casefold() for path in self._sought}
        before = {source.file: source for source in catalog.sources if source.file in changed}

        def may_lead_elsewhere(file: str) -> bool:
            was_missed = file not in before and file.casefold() in sought
            return was_missed or _gains_a_name(tree, file, before.get(file))

        bears_on_all = any(map(may_lead_elsewhere, changed))  # which no event's files show
        changed = {*changed, *_entries_beside(catalog, set(changed).difference(self._listed))}
        current: list[Event] = []
        postponed = set()
        for event in catalog.events:
            if not bears_on_all and event not in self.postponed and changed.isdisjoint(event.files):
                current.append(event)
            elif needed not in (None, event.type) and changed.isdisjoint(event.own_files):
                postponed.add(event)
        return Earlier(catalog, changed, [*current, *postponed]), postponed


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
