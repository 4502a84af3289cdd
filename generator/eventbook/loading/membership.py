"""A member sees the hub that it has synced, with its own files in place of the hub's copy of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from eventbook.files.member_view import MemberView, homes_in
from eventbook.files.overlay import Overlay
from eventbook.files.synced_hub import HUB_FILES, synced_hub
from eventbook.files.tree import FileTree, unreadable
from eventbook.loading.earlier import Earlier
from eventbook.loading.load import load_catalog
from eventbook.loading.named_hub import NamedHub, named_hub
from eventbook.loading.repository import Before, Repository, has_its_settings, readable_part
from eventbook.model.catalog import Catalog
from eventbook.model.errors import FindingsError, LoadError
from eventbook.model.finding import Finding
from eventbook.model.members import HUB_KINDS, Hub, folder_of, home_called, in_copy
from eventbook.model.resources import CONTRACTS, EVENT, SERVICE, kind_of
from eventbook.model.rule_table import RULES
from eventbook.model.words import Phrase, Words, counted, listed, with_replaced


class _NoFiles:
    def contract_files(self) -> Sequence[str]:
        return ()

    def exists(self, path: str) -> bool:
        return False

    def read(self, path: str) -> bytes:
        raise unreadable(path, "There is no such file.")


_NO_FILES = _NoFiles()


def refusal(findings: Iterable[Finding]) -> LoadError:
    """Gives the error of a member that can read nothing at all."""
    return LoadError(findings, load_catalog(_NO_FILES))


class Membership(Repository):
    """This is a repository that names a hub, and is judged within it."""

    is_member = True

    def __init__(self, root: Path, folder: Path, named: NamedHub) -> None:
        super().__init__(folder)
        self._named, self._name, self._where = named, named.hub.member, named.location.at("hub")
        hub = synced_hub(root)
        if hub is None or hub.remote != named.hub.remote:
            cause = "has not fetched its hub" if hub is None else "has fetched another hub, ref or path than it names"
            wording = Phrase("This member {cause}, so nothing can be checked.", cause=cause)
            raise refusal([self._about_the_hub("unsynced-hub", wording)])
        self._hub = hub
        self.tree = self._view = MemberView(hub, self._name, self.own)
        self._remarks: dict[str, Finding] = {}
        self._lacks_consumers = self._is_new_here = False

    def seen_with(self, own: FileTree) -> FileTree:
        return MemberView(self._hub, self._name, own)

    def own_path(self, file: str) -> str | None:
        return self._view.own_path(file)

    def tree_path(self, own_path: str) -> str:
        return in_copy(self._name, own_path)

    def load(self) -> Catalog:
        faults = list(self._named.faults())
        try:
            self._head = self.load_with(self.tree)
        except LoadError as error:
            self._head, faults = error.partial, faults + error.findings
        if faults:
            raise LoadError(faults, self._head)
        return self._head

    def load_with(self, tree: FileTree, earlier: Earlier | None = None) -> Catalog:
        """Leaves out what the hub cannot read even without this member, unless this member's events rest on it."""
        try:
            return load_catalog(tree, earlier=earlier or self._earlier)
        except LoadError as error:
            catalog, faults = error.partial, error.findings
        others = {one for one in faults if not self.answers_for(one.file or "") and one in self._faults_of_the_hub}
        if not others or self._lacks_its_own(tree, catalog, faults):
            raise LoadError(faults, catalog)
        self._remarks["hub-unreadable"] = self._unread([one for one in faults if one in others])
        self._lacks_consumers |= any(map(self._is_in_a_service, others))
        if own := [one for one in faults if one not in others]:
            raise LoadError(own, catalog)
        return catalog

    def load_before(self, tree: FileTree) -> Catalog:
        return self.load_with(tree)

    def as_published(self) -> Catalog:
        return readable_part(self._hub, self._earlier)[0]

    def before(self, own: FileTree) -> Before:
        try:
            earlier = named_hub(own, own.contract_files())
        except FindingsError:
            earlier = None  # the change may be what mends it
        self._is_new_here = not earlier or earlier.hub != self._named.hub
        if earlier and earlier.hub != self._named.hub:
            message = (
                "The change names another hub, ref or member, and so other rules and consumers. The base has {hub}."
            )
            self._remarks["hub-changed"] = self._about_the_hub(
                "hub-changed", Phrase(message, hub=_in_words(earlier.hub))
            )
        if earlier:
            return Before(self.seen_with(own), same_rules=earlier.hub == self._named.hub)
        # It joins the hub with this change, and gives up what only the hub may declare.
        kept = [file for file in own.contract_files() if kind_of(file) not in HUB_KINDS]
        has_contracts = any(map(kind_of, kept))
        return Before(self.seen_with(Overlay(own, kept)) if has_contracts else self._hub, same_rules=False)

    def weigh(self, changes: Sequence[Finding]) -> None:
        """A change must not pass under rules that it chose itself, or because its consumers could not be read."""
        if changes:
            self._fail("hub-changed", "Change `hub` in a pull request that changes no contract.")
        if self._lacks_consumers and any(map(_rests_on_consumers, changes)):
            self._fail("hub-unreadable", "They may hold a consumer that this change breaks. Have the hub mended first.")

    def _fail(self, rule: str, remedy: str) -> None:
        if rule in self._remarks:
            self._remarks[rule] = replace(self._remarks[rule], severity="error", remedy=remedy)

    def _is_in_a_service(self, fault: Finding) -> bool:
        file = fault.file or ""
        return kind_of(homes_in(self._hub, [file]).as_own(file)) is SERVICE

    @property
    def _earlier(self) -> Earlier | None:
        """Nothing can refer into a member's folder, so the events outside it stand whatever happens there."""
        if self._head is None:
            return None
        own = f"{folder_of(self._name)}/"
        return Earlier(self._head, {one.file for one in self._head.sources if one.file.startswith(own)})

    @cached_property
    def _faults_of_the_hub(self) -> frozenset[Finding]:
        return frozenset(readable_part(self.seen_with(_NO_FILES), self._earlier)[1])

    def _lacks_its_own(self, tree: FileTree, catalog: Catalog, faults: Sequence[Finding]) -> bool:
        """Tells whether the settings, or an event of this member, could not be read for a fault in another's file."""
        if not has_its_settings(catalog, tree):
            return True
        if any(self.answers_for(one.file or "") for one in faults):
            return False  # it fails in any case, and learns of the rest once it has mended these
        read = {event.location.file for event in catalog.events} | {stray.file for stray in catalog.strays}
        return any(
            file not in read for file in tree.contract_files() if self.answers_for(file) and kind_of(file) is EVENT
        )

    def _about_the_hub(self, rule: str, wording: Words) -> Finding:
        return RULES[rule].finding(wording, self._where.file, self._where.line)

    def _unread(self, faults: Sequence[Finding]) -> Finding:
        files = list(dict.fromkeys(f"{HUB_FILES}/{one.file}" for one in faults))
        template = "The hub has {count} that cannot be read, and what they declare was left out: {files}."
        wording = Phrase(template, count=counted(len(files), "file"), files=listed(files, 3))
        return self._about_the_hub("hub-unreadable", wording)

    def remarks(self) -> list[Finding]:
        template = "This is `{member}` in the hub `{hub.git}`, at commit `{commit}`.{unlisted}"
        is_unlisted = self._head and self._name not in self._head.settings.members
        unlisted = " The hub does not list it yet, so no other member sees it." if is_unlisted else ""
        wording = Phrase(template, member=self._name, hub=self._hub.remote, commit=self._hub.commit, unlisted=unlisted)
        return [*self._remarks.values(), *self._new_registry(), Finding("hub-commit", "info", wording)]

    def _new_registry(self) -> Iterator[Finding]:
        """Both sides of a change lie in the new hub, so the gate itself sees no change in the registry."""
        registry = self._head and self._head.settings.registry
        if self._is_new_here and registry and registry.url:
            template = "With this hub, `eventbook publish` sends this repository's credentials to `{url}`."
            yield self._about_the_hub("registry-changed", Phrase(template, url=registry.url))

    def shown(self, findings: Iterable[Finding]) -> list[Finding]:
        """Each is put at a file of this member. One that lies elsewhere says where."""
        return list(map(self._shown, findings))

    def _shown(self, one: Finding) -> Finding:
        copy, own = f"{folder_of(self._name)}/", f"{CONTRACTS}/"
        one = replace(
            one,
            wording=with_replaced(one.wording, copy, own),
            remedy=one.remedy and one.remedy.replace(copy, own),
            detail=one.detail and one.detail.replace(copy, own),
            points=tuple(with_replaced(point, copy, own) for point in one.points),
            echoes=tuple(self.shown(one.echoes)),
        )
        if not one.file or (path := self.own_path(one.file)):
            return replace(one, file=one.file and path)
        if not one.file.startswith(own) and not self._hub.exists(one.file):
            return one  # it is no contract, such as a hint for editors
        homes = homes_in(self._hub, [one.file])
        member, place = homes.member_of(one.file), homes.as_own(one.file) + (f":{one.line}" if one.line else "")
        wording = Phrase("In {home}, at `{place}`: {what}", home=home_called(member), place=place, what=one.wording)
        events = self._head.find(one.event, one.version) if self._head and one.event else ()
        entries = ((path, event.location.line) for event in events if (path := self.own_path(event.location.file)))
        file, line = next(entries, (self._where.file, self._where.line))
        return replace(one, wording=wording, file=file, line=line)


def _rests_on_consumers(change: Finding) -> bool:
    """A waiver, a mode or a retirement lets these through, and only the subscriptions show whom they break."""
    return RULES[change.rule].severity == "error" or change.rule == "version-retired"


def _in_words(hub: Hub) -> Phrase:
    return Phrase("`{hub.member}` in `{hub.remote.git}`, at `{hub.remote.ref}`", hub=hub)
