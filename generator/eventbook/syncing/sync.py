"""Plans what `eventbook sync` changes in a hub."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from eventbook.files.remotes import Fetched, Remotes
from eventbook.files.transaction import Changes
from eventbook.files.tree import Folder
from eventbook.model import progress
from eventbook.model.catalog import Catalog
from eventbook.model.errors import FindingsError, UsageError
from eventbook.model.finding import Finding
from eventbook.model.members import MEMBERS, Member, folder_name, folder_of, record_of
from eventbook.model.words import Phrase, Words
from eventbook.syncing.contents import Contents, contracts_of
from eventbook.syncing.copies import Copy, Record, digest, read_copies
from eventbook.syncing.memory import Seen
from eventbook.syncing.trial import Trial, try_copies

_AT_ONCE = 8


@dataclass
class Outcome:
    """An outcome says what became of one member."""

    name: str
    before: Copy | None
    after: Record | None = None
    """It is `None` for a member that is dropped."""
    changes: Changes = field(default_factory=dict)
    notes: Sequence[Words] = ()
    faults: Sequence[Words | Finding] = ()
    """With any of these, it keeps its last copy."""
    seen: Seen | None = None
    """It is `None` until `after` is known to be a true copy."""


class Sync:
    def __init__(
        self, root: Path, members: Mapping[str, Member], chosen: Collection[str], remembered: Mapping[str, Seen]
    ) -> None:
        """`chosen` may name a copy that is no longer listed. If it is empty, all are meant."""
        self._root, self._tree, self._members = root, Folder(root), members
        self._remembered = remembered
        folders = sorted(os.listdir(root / MEMBERS)) if (root / MEMBERS).is_dir() else []
        self._copies = read_copies(self._tree, folders)
        self.known = list({**members, **self._copies})
        self.outcomes = {
            name: Outcome(name, self._copies.get(name)) for name in self.known if name in chosen or not chosen
        }
        self.faults: Sequence[Finding] = ()
        """These keep the hub from being read, and lie in no new copy."""
        self._documents: dict[str, Fetched] = {}

    @property
    def changes(self) -> dict[str, Changes]:
        """Gives the changes to each copy that has some, by its member's name."""
        return {name: one.changes for name, one in self.outcomes.items() if one.changes and not one.faults}

    @property
    def seen(self) -> dict[str, Seen]:
        """Gives what to remember once the changes are written."""
        found = {name: one.seen for name, one in self.outcomes.items() if one.seen and not one.faults}
        return {name: one for name, one in {**self._remembered, **found}.items() if name in self._members}

    def plan(self) -> None:
        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            with Remotes(self._root) as remotes:
                fetches = [pool.submit(self._fetch, remotes, one) for one in self.outcomes.values()]
                for done in progress.over(as_completed(fetches), "Fetching members", len(fetches)):
                    done.result()
                self._settle(remotes)
        finally:
            pool.shutdown(cancel_futures=True)

    def _fetch(self, remotes: Remotes, outcome: Outcome) -> None:
        member, copy = self._members.get(outcome.name), outcome.before
        with _blaming(outcome):
            self._refuse_foreign_folder(outcome)
            if member is None:
                outcome.changes = dict.fromkeys([*(copy.files if copy else ()), record_of(outcome.name)])
                return
            outcome.after = record = copy.intact_record if copy else None
            seen = self._remembered.get(member.name)
            is_true = seen and record and record.remote == member.remote and seen.record == digest(record.text())
            if seen and is_true and seen.commit == remotes.tip(member.remote):
                outcome.seen = seen
                return
            fetched = remotes.fetch(member.remote)
            if member.remote.is_document:
                self._documents[member.name] = fetched
            else:
                self._take(outcome, contracts_of(member, fetched))

    def _refuse_foreign_folder(self, outcome: Outcome) -> None:
        """A sync must not replace files that are someone's own, or write through a link."""
        folder = self._root / folder_of(outcome.name)
        inside = [folder, *folder.rglob("*")]
        if link := next((one for one in (folder.parent, *inside) if one.is_symlink()), None):
            raise UsageError("{link} is a symbolic link. Delete it.", link=link.relative_to(self._root).as_posix())
        if not outcome.before and any(one.is_file() for one in inside):
            raise UsageError("{folder} holds files that no sync wrote. Move them away.", folder=folder_of(outcome.name))

    def _take(self, outcome: Outcome, contents: Contents, hub: str = "") -> None:
        """A commit that leaves the contracts as they are changes nothing, not even the record."""
        copy, outcome.notes, outcome.changes = outcome.before, contents.notes, {}
        record = copy.intact_record if copy else None
        is_same = record and record._replace(commit=contents.record.commit) == contents.record
        outcome.after = after = record if record and is_same else contents.record
        outcome.seen = Seen(contents.record.commit, digest(after.text()), hub)
        if is_same:
            return
        outcome.before = copy and copy.held_to(after)
        changes: dict[str, bytes | None] = {
            file: None for file in (copy.files if copy else ()) if file not in contents.files
        }
        for file, content in contents.files.items():
            if not (self._root / file).is_file() or (self._root / file).read_bytes() != content:
                changes[file] = content
        outcome.changes = changes

    def _settle(self, remotes: Remotes) -> None:
        documents = [
            member for name, member in self._members.items() if name in self.outcomes and member.remote.is_document
        ]
        if not documents and not self.changes:
            return
        trial = self._try()
        for is_first in (True, False):  # one document may receive what another sends
            due = [one for one in documents if self._is_due(one, trial.catalog, is_first=is_first)]
            for member in due:
                self._import(remotes, member, trial.catalog)
            if not any(self.outcomes[member.name].changes or self.outcomes[member.name].faults for member in due):
                break
            trial = self._try()
        for name, faults in trial.refused.items():
            self.outcomes[name].faults = [self._as_in_member(name, fault) for fault in faults]
        self.faults = trial.faults

    def _try(self) -> Trial:
        return try_copies(self._tree, self.changes)

    def _is_due(self, member: Member, hub: Catalog, *, is_first: bool) -> bool:
        """An import also rests on the hub: on its settings, and on its names for what the member receives."""
        from eventbook.syncing.documents import import_settings, others_digest  # the importer is slow to load

        outcome = self.outcomes[member.name]
        if outcome.faults:
            return False
        if is_first and member.name in self._documents:
            return True
        own = (one for one in hub.services.values() if one.location and folder_name(one.location.file) == member.name)
        is_lost = any(not hub.find(one.event) for service in own for one in service.consumes)
        if not outcome.after or not outcome.seen or outcome.after.settings != digest(import_settings(hub.settings)):
            return True
        return is_lost and outcome.seen.hub != others_digest(member, hub)

    def _import(self, remotes: Remotes, member: Member, hub: Catalog) -> None:
        from eventbook.syncing.documents import imported_contents, others_digest

        with _blaming(outcome := self.outcomes[member.name]):
            if member.name not in self._documents:
                self._documents[member.name] = remotes.fetch(member.remote)
            self._take(
                outcome, imported_contents(member, self._documents[member.name], hub), others_digest(member, hub)
            )

    def _as_in_member(self, name: str, fault: Finding) -> Finding:
        """The refused files are not written to the hub, so they are named as their own repository has them."""
        member = self._members[name]
        is_its_own = folder_name(fault.file or "") == name and not member.remote.is_document
        return replace(fault, file=member.source_of(fault.file or "")[0]) if is_its_own else fault


@contextmanager
def _blaming(outcome: Outcome) -> Iterator[None]:
    try:
        yield
    except FindingsError as error:
        outcome.faults = error.findings
    except UsageError as error:
        outcome.faults = [error.args[0]]
    except OSError as error:
        outcome.faults = [Phrase("{file}: {cause}", file=error.filename, cause=error.strerror)]
