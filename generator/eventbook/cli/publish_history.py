"""Finds the commits that a registry's schemas came from. Two subjects need not have come from the same one."""

from collections.abc import Iterator

from eventbook.cli.base import Base
from eventbook.files.base_tree import base_tree
from eventbook.files.git import Git
from eventbook.loading.opening import open_repository
from eventbook.loading.publishable import publishable
from eventbook.loading.repository import Repository
from eventbook.model import progress
from eventbook.model.catalog import Catalog
from eventbook.model.errors import FindingsError
from eventbook.model.event import Event
from eventbook.model.resources import CONTRACTS
from eventbook.registry.survey import Survey, is_equivalent, survey
from eventbook.schemas.publications import Publication, publications


class History:
    """An event is traced to the newest commit at which the registry has it, under whichever subject it had then.

    A subject is traced to the newest commit that has its latest version, which is another one after a revert.
    """

    def __init__(self, source: Repository, head: Catalog, found: Survey) -> None:
        changing = [one for one in found.missing() if one.events]
        self.bases: dict[str, set[Event]] = {}
        """Gives each commit with the events, as it has them, that are to be judged against it."""
        self.untraced_events = {event.label for one in changing for event in one.events}
        self.untraced_subjects = {one.subject for one in changing if found.subjects[one.subject].latest}
        self._found = found
        self._empty = {name for name, subject in found.subjects.items() if not subject.latest}
        for commit, catalog in _catalogs(source, head) if changing else ():
            self._trace(commit, catalog)
            if not (self.untraced_events or self.untraced_subjects):
                break

    def _trace(self, commit: str, catalog: Catalog) -> None:
        self.untraced_events &= {one.label for one in catalog.events if one.subjects}  # the others are new since
        events = filter(self._is_sought, catalog.events)
        then = survey(self._found.registry, publications(events, catalog.settings.registry), all_levels=False)
        for one in then.publications:
            traced = [event for event in one.events if event.label in self.untraced_events and one in then.stored]
            if one.subject in self.untraced_subjects and _is_latest(then, one):
                self.untraced_subjects.remove(one.subject)
                traced = one.events
            if traced:
                self.untraced_events -= {event.label for event in traced}
                self.bases.setdefault(commit, set()).update(traced)

    def _is_sought(self, event: Event) -> bool:
        if event.label in self.untraced_events:
            return not self._empty.issuperset(event.subjects)
        return not self.untraced_subjects.isdisjoint(event.subjects)


def _is_latest(then: Survey, one: Publication) -> bool:
    latest, stored = then.subjects[one.subject].latest, then.stored.get(one)
    if not (one.events and latest and stored):
        return False
    return stored.version == latest.version or is_equivalent(then.registry, latest, one)


def _catalogs(source: Repository, head: Catalog) -> Iterator[tuple[str, Catalog]]:
    """It passes over a commit that cannot be read, since nothing was published from there."""
    states = Git(source.folder).states_of(_folders(source, head))
    if source.is_member:  # a member remarks on every base that it is given, and most of these are none
        source = open_repository(source.folder)
        source.load()
    for commit in progress.over(states, "Finding the commit that was published"):
        try:
            base = Base(source, base_tree(source.folder, f"{commit}^!"))
            catalog = None if base.unread else publishable(base.catalog, base.tree)
        except FindingsError:
            continue
        if catalog:
            yield commit, catalog


def _folders(source: Repository, head: Catalog) -> set[str]:
    """Gives the top folders of the catalog's own files, and of those that they are links to."""
    root = source.folder.resolve()
    own = [CONTRACTS, *filter(None, (source.own_path(one.file) for one in head.sources))]
    real = (file.relative_to(root).as_posix() for path in own if root in (file := (root / path).resolve()).parents)
    return {path.partition("/")[0] for path in (*own, *real)}
