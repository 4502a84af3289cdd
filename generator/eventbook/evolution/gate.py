"""The gate takes two catalogs, or two schemas, and gives every change with its verdict."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from eventbook.evolution import lifecycle
from eventbook.evolution.change import Change
from eventbook.evolution.entries import DIRECTIONS, detail_changes, entry_changes
from eventbook.evolution.excuses import excuse_changes
from eventbook.evolution.field_names import FieldNames
from eventbook.evolution.fields import Side, schema_changes
from eventbook.evolution.identities import under_new_names
from eventbook.evolution.judge import Judged, Terms, judge
from eventbook.evolution.messages import language_change, message_changes
from eventbook.evolution.privacy import with_privacy
from eventbook.evolution.reach import flows_of
from eventbook.evolution.resources import renaming, resource_changes, shared_retention, with_teams
from eventbook.evolution.samples import with_samples_replayed
from eventbook.evolution.settings import settings_changes
from eventbook.evolution.shared import once_each
from eventbook.evolution.stand_ins import Sensitive
from eventbook.evolution.subjects import subject_changes
from eventbook.evolution.subscriptions import subscription_changes
from eventbook.evolution.waivers import fresh_waivers, may_cover, one_deletion_each, unused, waiver_for
from eventbook.model import progress
from eventbook.model.catalog import Catalog, Named, Topic
from eventbook.model.event import Event, Exemption, Mode, Subscription
from eventbook.model.finding import Finding
from eventbook.model.grouping import grouped
from eventbook.model.rule_table import RULES, is_break
from eventbook.model.schema import Schema
from eventbook.model.words import Phrase

_Trial = tuple[Change, Terms]


class Unread(NamedTuple):
    """This holds what is known of the files that could not be read in a base."""

    faults: Sequence[Finding]
    text_of: Callable[[str], str]
    """Gives a file as the base has it, or no text if the base has none."""


def compare_schemas(old: Schema, new: Schema, mode: Mode) -> list[Finding]:
    if old.identical(new):
        return []
    if old.language != new.language:
        changes = [language_change(old, new, "changes from {was} to {now}")]
    else:
        changes = schema_changes(Side(old), Side(new), examples=True)
    changes = changes or [Change("schema-changed", None, "is written differently", new.location, before=old, after=new)]
    return [one.finding for change in changes for one in judge(change, Terms(DIRECTIONS[mode]))]


def compare_catalogs(base: Catalog, head: Catalog, today: date, unread: Unread | None = None) -> list[Finding]:
    return _Gate(base, head, today, unread).findings()


class _Gate:
    def __init__(self, base: Catalog, head: Catalog, today: date, unread: Unread | None) -> None:
        base, self._renames = (base, []) if unread else under_new_names(base, head)
        self._base, self._head, self._today, self._unread = base, head, today, unread
        self._levels = base.settings.classifications, head.settings.classifications
        self._old = {(event.type, event.version): event for event in base.events}
        self._new = {(event.type, event.version): event for event in head.events}
        self._kept = [(self._old[key], new) for key, new in self._new.items() if key in self._old]
        self._field_names: dict[Event, FieldNames] = {}
        self._waivers = {event: self._fresh_waivers(event) for event in head.events if event.waivers}
        self._subscribed = grouped((one.event, one) for service in head.services.values() for one in service.consumes)
        self._deleted = {old: self._consumers_of_deleted(old) for key, old in self._old.items() if key not in self._new}
        self._heirs = self._find_heirs()
        self._new_types = {old.type: heir.type for old, heir in self._heirs.items()}

    def findings(self) -> list[Finding]:
        trials = [*self._of_kept(), *self._of_deleted()]
        if not self._unread:  # what seems to be new may be among what the base cannot read
            trials += self._of_added()
            if self._base.events or self._base.settings.values:
                trials += [*self._of_renames(), *self._of_resources(), *self._of_settings()]
        judged = [self._with_flows(one, terms) for change, terms in trials for one in judge(change, terms)]
        findings = [self._with_handles(one) if is_break(one) else one for one in once_each(judged)]
        return [*findings, *self._unreadable_base(), *self._unused_waivers(judged)]

    def _with_flows(self, one: Judged, terms: Terms) -> Judged:
        """A break reaches the flows of its event, in the base and in the head."""
        if not (terms.event and terms.version and is_break(one.finding)):
            return one
        key = terms.event, terms.version
        event = self._new.get(key) or self._old.get(key)
        flows = flows_of([event], (self._base, self._head)) if event else ()
        return one._replace(finding=replace(one.finding, flows=flows)) if flows else one

    def _with_handles(self, one: Finding) -> Finding:
        """The base's handles count too, so that a change cannot keep a team from hearing of it, even by a rename."""
        teams = (catalog.teams.get(name) for name in one.teams for catalog in (self._base, self._head))
        return replace(one, handles=tuple(sorted({(team.name, team.handle) for team in teams if team and team.handle})))

    def _fresh_waivers(self, new: Event) -> list[Exemption]:
        if old := self._old.get((new.type, new.version)):
            return fresh_waivers(new, [old, FieldNames.between(old, new).event(old, new)] if old.waivers else [])
        text = self._unread.text_of(new.location.file) if self._unread else ""
        return fresh_waivers(new, self._base.find(new.type), text)

    def _terms(self, event: Event | None = None) -> Terms:
        """Gives the terms of an event as the base has it, the head has it, or both."""
        catalogs = self._base, self._head
        if not event:
            return Terms(catalogs=catalogs)
        old, new = (side.get((event.type, event.version)) for side in (self._old, self._new))
        sides = [one for one in (old, new) if one]
        return Terms(
            directions=frozenset(direction for one in sides for direction in DIRECTIONS[one.compatibility]),
            event=event.type,
            version=event.version,
            consumers=[consumer for one in sides for consumer in one.consumers],
            had_consumers=bool(old and old.consumers),
            open_enums=old.open_enums if old else (),
            waivers=self._own_waivers(new) if new else (),
            catalogs=catalogs,
        )

    def _of_kept(self) -> Iterator[_Trial]:
        before, after = self._levels
        retentions = {} if self._unread else self._retentions()
        for old, new in progress.over(self._kept, "Comparing events"):
            if self._unread and bool(old.envelope) != bool(new.envelope):
                continue  # a base whose envelope cannot be read says nothing true of its messages
            sensitive = Sensitive((old, new), before.personal | after.personal)
            changes = message_changes(old, new, sensitive, examples=True)
            if changes:
                changes = with_samples_replayed(old, new, changes, sensitive)
            renamed = old
            if any(one.formerly for one in changes):
                names = self._field_names[old] = FieldNames.between(old, new)
                renamed = names.event(old, new)
            if changes or old.values != new.values:
                changes = with_privacy(changes, renamed, new, before, after)
            for change in entry_changes(renamed, new):
                if change.rule == "owner-changed":
                    change = with_teams(change, self._base, self._head)
                if change.rule != "retention-changed" or retentions.get(new.topic) != (old.retention, new.retention):
                    changes.append(change)
            changes += [*lifecycle.deprecation_changes(old, new, self._today), *detail_changes(renamed, new)]
            changes += excuse_changes(renamed.excuses, new.excuses, new.location)
            changes += () if self._unread else subject_changes(old, new, self._base.settings, self._head.settings)
            if renamed is not old:
                changes = list(map(FieldNames.between(new, old).with_former_path, changes))
            if changes:
                terms = replace(self._terms(new), open_enums=renamed.open_enums)
                yield from ((change, terms) for change in changes)

    def _retentions(self) -> dict[str, object]:
        """Gives the retention before and after of each topic that reports a change of it for all its events."""
        topics = ((old, self._head.topics.get(name)) for name, old in self._base.topics.items())
        return {old.name: moved for old, new in topics if new and (moved := shared_retention(old, new))}

    def _consumers_of_deleted(self, old: Event) -> list[Subscription]:
        remaining, named = self._head.find(old.type), self._subscribed.get(old.type, ())
        return [*old.consumers, *(one for one in named if one.version == old.version or not (one.version or remaining))]

    def _find_heirs(self) -> dict[Event, Event]:
        """Gives the event that each renamed one has become. One that is retired has no heir."""
        fresh = [event for event in self._head.events if event.type not in self._base.versions]
        by_sign = {(sign, event.version): event for event in fresh for sign in _signs(event)}
        return {
            old: heir
            for old, consumers in self._deleted.items()
            if (heir := next(filter(None, (by_sign.get((sign, old.version)) for sign in _signs(old))), None))
            and lifecycle.deletion(old, consumers, self._today).breaking
        }

    def _of_deleted(self) -> Iterator[_Trial]:
        naming = grouped((one.version.type, one) for own in self._waivers.values() for one in own if one.version)
        waivers = one_deletion_each([self._waivers_of_deletion(old, naming.get(old.type, ())) for old in self._deleted])
        for (old, consumers), own in zip(self._deleted.items(), waivers, strict=True):
            terms = replace(self._terms(old), consumers=consumers, waivers=own)
            if heir := self._heirs.get(old):
                terms = replace(terms, waivers=[*own, *self._own_waivers(heir)])
                yield from ((change, terms) for change in lifecycle.renaming(old, heir, self._levels[1]))
            else:
                yield lifecycle.deletion(old, consumers, self._today), terms

    def _own_waivers(self, event: Event) -> list[Exemption]:
        return [one for one in self._waivers.get(event, ()) if may_cover(one, event)]

    def _waivers_of_deletion(self, old: Event, naming: Sequence[Exemption]) -> list[Exemption]:
        """Its entry is gone, so they stand on another version's, on its replacement's, or on any if they name it."""
        replacement = old.deprecation.replaced_by if old.deprecation else None
        holders = [*self._head.find(old.type), *(self._head.find(replacement.type) if replacement else ())]
        near = (one for event in holders for one in self._waivers.get(event, ()))
        change = lifecycle.deletion(old, self._deleted[old], self._today)
        rule = "event-renamed" if old in self._heirs else change.rule
        return [one for one in (*near, *naming) if one.rule == rule and may_cover(one, old)]

    def _of_added(self) -> Iterator[_Trial]:
        heirs = set(self._heirs.values())
        for key, new in self._new.items():
            if key not in self._old and new not in heirs:
                yield from ((change, self._terms(new)) for change in lifecycle.addition(new, self._base, self._head))

    def _of_renames(self) -> Iterator[_Trial]:
        for rename in self._renames:
            events = self._events_on(self._base.resources[rename.kind].get(rename.after.name))
            yield from self._against(events, [renaming(rename, self._head, moves_events=bool(events))])

    def _events_on(self, old: Named | None) -> list[Event]:
        """Gives the events that are on a topic both in the base and in the head."""
        new = self._head.topics.get(old.name) if isinstance(old, Topic) else None
        if not isinstance(old, Topic) or not new:
            return []
        labels = {event.label for event in old.carried}
        return [event for event in new.carried if event.label in labels]

    def _against(self, events: Sequence[Event], changes: Iterable[Change]) -> Iterator[_Trial]:
        """A change to a topic is judged by the terms of each event on it."""
        for change in changes:
            yield from ((change, terms) for terms in list(map(self._terms, events)) or [self._terms()])

    def _of_resources(self) -> Iterator[_Trial]:
        for kind, resources in self._head.resources.items():
            earlier = self._base.resources[kind]
            for name in {**earlier, **resources}:
                old, new = earlier.get(name), resources.get(name)
                changes = list(resource_changes(kind, old, new, self._new_types))
                if kind == "service":
                    yield from self._of_service(name, changes, comes_or_goes=not (old and new))
                elif changes:
                    yield from self._against(self._events_on(old), changes)

    def _of_service(self, name: str, own: list[Change], *, comes_or_goes: bool) -> Iterator[_Trial]:
        """The safe changes of a service that is added or removed are listed under that one change."""
        for change, held in subscription_changes(name, self._base, self._head, self._new_types, self._field_names):
            if comes_or_goes and own and change.is_safe:
                own[0] = replace(own[0], points=(*own[0].points, change.sentence))
            elif len(held.events) == 1:
                yield change, self._terms(held.events[0])
            else:
                yield change, replace(self._terms(), event=held.subscription.event, version=held.subscription.version)
        yield from self._against((), own)

    def _of_settings(self) -> Iterator[_Trial]:
        compared = any(old.envelope or new.envelope for old, new in self._kept)
        return self._against((), settings_changes(self._base.settings, self._head.settings, envelope_compared=compared))

    def _unreadable_base(self) -> Iterator[Finding]:
        rule = RULES["unreadable-base"]
        waiver = waiver_for(rule.id, (), [one for own in self._waivers.values() for one in own])
        for fault in self._unread.faults if self._unread else ():
            template = "The base cannot be read here, so what rests on this file was not compared. {fault}"
            finding = rule.finding(Phrase(template, fault=fault.wording), fault.file, fault.line)
            yield replace(finding, severity="warning", remedy=None, waived=waiver.reason) if waiver else finding

    def _unused_waivers(self, judged: Sequence[Judged]) -> Iterator[Finding]:
        used = {one.waiver for one in judged}
        breaks = (one for one in judged if not one.waiver and one.change.breaking and one.finding.severity != "info")
        uncovered = grouped((one.label, one.change) for one in breaks)
        deleted = [label for label, own in uncovered.items() if label and own[0].rule == "version-deleted"]
        former = {heir: old for old, heir in self._heirs.items()}
        for event, waivers in self._waivers.items():
            for waiver in waivers if self._base.find(event.type) or event in former or deleted else ():
                if waiver not in used and not (self._unread and waiver_for("unreadable-base", (), [waiver])):
                    change = unused(waiver, uncovered.get(former.get(event, event).label, ()), deleted)
                    yield from (one.finding for one in judge(change, Terms(event=event.type, version=event.version)))


def _signs(event: Event) -> list[tuple[str, ...]]:
    """Gives what an event keeps when only its name changes."""
    signs = [("entry", event.location.file), ("schemaRef", event.schema_ref or "")]
    if event.topic_stated and event.semantic:
        signs.append(("meaning", f"{event.topic}\n{event.semantic}"))
    return [sign for sign in signs if sign[1]]
