"""Judges all that has changed since the registry was last in step with Git, so a break is refused by every run."""

from collections.abc import Set

from eventbook.cli.base import Base
from eventbook.cli.hub_gate import judged
from eventbook.files.base_tree import base_tree
from eventbook.files.git import Git
from eventbook.loading.publishable import publishable
from eventbook.loading.repository import Repository
from eventbook.model import progress
from eventbook.model.catalog import Catalog
from eventbook.model.finding import Finding
from eventbook.model.resources import CONTRACTS
from eventbook.model.rule_table import RULES
from eventbook.model.words import Phrase
from eventbook.registry.client import Registry
from eventbook.registry.survey import Survey, survey
from eventbook.schemas.publications import publications


def breaks_since_published(source: Repository, head: Catalog, found: Survey) -> list[Finding]:
    """Gives the gate's errors. A subject that is new has no readers yet, so only those that change count."""
    changing = {one.name for one in found.subjects.values() if one.latest and found.missing(one.wanted)}
    published = changing and _last_published(source, head, found.registry, changing)
    if not published:
        return []
    commit, base = published
    errors = [one for one in judged(base, source, head, lambda base: base.changes_to(head)) if one.severity == "error"]
    wording = Phrase("These changes are since {commit:.12}, and the registry has none of them.", commit=commit)
    return errors and [*errors, RULES["unpublished-break"].finding(wording)]


def _last_published(
    source: Repository, head: Catalog, registry: Registry, subjects: Set[str]
) -> tuple[str, Base] | None:
    """It looks past a commit that lacks one of the subjects, since an event may have been deleted and added again."""
    own = filter(None, (source.own_path(one.file) for one in head.sources))
    folders = {CONTRACTS, *(path.partition("/")[0] for path in own)}
    wanted, nearest = subjects & head.subjects, None
    for commit in progress.over(Git(source.folder).states_of(folders), "Finding the commit that was published"):
        base = Base(source, base_tree(source.folder, f"{commit}^!"))
        held = base.catalog.subjects
        if base.unread or not (held or base.catalog.settings.registry):  # nothing earlier can be compared
            return nearest or (commit, base)
        has_all = wanted <= held
        if (has_all or not nearest) and _is_published(source, base, registry, subjects):
            nearest = commit, base
            if has_all:
                break
    return nearest


def _is_published(source: Repository, base: Base, registry: Registry, subjects: Set[str]) -> bool:
    catalog = publishable(base.catalog, base.tree)
    events = [one for one in catalog.events if source.answers_for(one.location.file)]
    bearing = [one for one in events if not subjects.isdisjoint(one.subjects)]
    return not survey(registry, publications(bearing, catalog.settings.registry), all_levels=False).missing()
