"""A base is what a change is compared with. It is read once, for the gate and for lint."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial

from eventbook.cli.lint import lint_all
from eventbook.evolution.gate import Unread, compare_catalogs
from eventbook.files.tree import FileTree
from eventbook.loading.repository import Repository
from eventbook.model.catalog import Catalog
from eventbook.model.errors import FindingsError, LoadError
from eventbook.model.finding import Finding
from eventbook.rules.echoes import with_echoes
from eventbook.rules.inherited import as_count, lint_change
from eventbook.scaffold.editor_hints import stale_hints


class Base:
    def __init__(self, head: Repository, earlier: FileTree) -> None:
        """`earlier` holds that repository's own files as they were."""
        self._head, self._earlier = head, earlier
        self.tree, self._same_rules = head.before(earlier)
        self.unread: Unread | None = None
        try:
            self.catalog = head.load_before(self.tree)
        except LoadError as error:
            self.catalog, self.unread = error.partial, Unread(error.findings, lambda file: _text_of(self.tree, file))

    def changes_to(self, head: Catalog) -> list[Finding]:
        """Gives every change with its verdict. A base that cannot be read gives findings too."""
        changes = compare_catalogs(self.catalog, head, datetime.now(UTC).date(), self.unread)
        self._head.weigh(changes)
        return changes

    def with_lint(self, head: Catalog, changes: Sequence[Finding]) -> list[Finding]:
        """Adds the lint findings that the change is answerable for, and a count of the others."""
        if self.unread or not self._same_rules:  # such a base cannot show that a finding is old
            return with_echoes(changes, lint_all(self._head, head), self.catalog)
        is_edited = partial(_differs, self.tree, self._head.tree)
        own, inherited = lint_change(self.catalog, head, is_edited, answers_for=self._head.answers_for)
        for hint in stale_hints(self._head.folder):
            (own if _differs(self._earlier, self._head.own, hint.file or "") else inherited).append(hint)
        return with_echoes(changes, own, self.catalog) + as_count(inherited)


def _differs(old: FileTree, new: FileTree, file: str) -> bool:
    """Line ends do not count, since a checkout may convert them."""
    return not old.exists(file) or _text_of(old, file).splitlines() != _text_of(new, file).splitlines()


def _text_of(tree: FileTree, file: str) -> str:
    try:
        return tree.read(file).decode(errors="replace")
    except FindingsError:
        return ""
