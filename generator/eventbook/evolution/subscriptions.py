"""Finds the subscriptions that come, go, move to another version or change."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from eventbook.evolution.change import Change
from eventbook.evolution.field_names import FieldNames
from eventbook.evolution.privacy import personal_fields
from eventbook.evolution.values import differences, quoted
from eventbook.model.catalog import Catalog
from eventbook.model.event import Event, Subscription
from eventbook.model.grouping import grouped
from eventbook.model.version import labelled
from eventbook.model.words import Phrase, Words, series


class Held(NamedTuple):
    """This is a subscription, with the versions that it stands for in its own catalog."""

    subscription: Subscription
    events: tuple[Event, ...]

    @property
    def event(self) -> Event | None:
        return self.events[-1] if self.events else None

    @property
    def label(self) -> str:
        one = self.subscription
        return self.events[0].label if len(self.events) == 1 else labelled(one.event, one.version)

    @property
    def heir(self) -> str:
        """Gives the type of the event that a consumer of this one would move to."""
        replacement = self.event and self.event.deprecation and self.event.deprecation.replaced_by
        return replacement.type if replacement else self.subscription.event


_Key = Callable[[Held], Hashable]
_PAIRINGS: tuple[tuple[_Key, _Key | None], ...] = (
    (lambda one: (one.label, one.subscription.group, one.subscription.fields), None),
    (lambda one: (one.label, one.subscription.group), None),
    (lambda one: one.label, None),
    (lambda one: (one.subscription.event, one.subscription.group), None),
    (lambda one: one.subscription.event, None),
    (lambda one: one.heir, lambda one: one.subscription.event),
)
"""A subscription of the base is paired with one of the head by these keys, the closest first."""


def subscription_changes(
    service: str, base: Catalog, head: Catalog, new_types: Mapping[str, str], field_names: Mapping[Event, FieldNames]
) -> Iterator[tuple[Change, Held]]:
    """Gives each change with the subscription that it is about. The last two hold the renames."""
    stated = [one.values.get("consumes") for one in (base.services.get(service), head.services.get(service)) if one]
    if len(stated) == 2 and stated[0] == stated[1]:
        return
    after = _held(service, head)
    before = _following(_held(service, base), after, new_types)
    before = [_under_new_names(one, after, field_names) for one in before]
    subject = Phrase("`{service}`", service=service)
    for old, new in _pairs(before, after):
        about = new or old
        assert about
        if change := _change(old, new):
            change = _with_personal_data(change, before, new, head) if new else change
            yield replace(change, subject=subject, consumers=(about.subscription,)), about
        if new and (change := _of_unpublished(old, new, base)):
            yield replace(change, subject=subject, consumers=(new.subscription,), part=service), new
    for change, about in _repeated_side_effects(before, after):
        yield replace(change, subject=subject, consumers=(about.subscription,)), about


def _held(service: str, catalog: Catalog) -> list[Held]:
    own = catalog.services[service].consumes if service in catalog.services else ()
    return [Held(one, catalog.find(one.event, one.version)) for one in own]


def _following(before: Sequence[Held], after: Sequence[Held], new_types: Mapping[str, str]) -> list[Held]:
    """A subscription that only follows its event's rename has not changed."""
    kept = {one.subscription.event for one in after}
    followed = {was: now for was, now in new_types.items() if now in kept and was not in kept}
    return [Held(one._replace(event=followed.get(one.event, one.event)), events) for one, events in before]


def _under_new_names(old: Held, after: Sequence[Held], field_names: Mapping[Event, FieldNames]) -> Held:
    """Nor has one that only follows a field's rename. While it lists the old name, it stays as it is."""
    names = [field_names[event] for event in old.events if event in field_names]
    if not names or not old.subscription.fields:
        return old
    listed = {path for one in after if one.label == old.label for path in one.subscription.fields or ()}
    fields: list[str] = []
    for path in old.subscription.fields:
        fields += [own for own in (path, *(one.path(path) for one in names)) if own in listed] or [names[-1].path(path)]
    return old._replace(subscription=old.subscription._replace(fields=tuple(dict.fromkeys(fields))))


def _pairs(before: Sequence[Held], after: Sequence[Held]) -> Iterator[tuple[Held | None, Held | None]]:
    for old_key, new_key in _PAIRINGS:
        waiting = grouped((old_key(old), old) for old in before)
        unpaired = []
        for new in after:
            if matches := waiting.get((new_key or old_key)(new)):
                yield matches.pop(0), new
            else:
                unpaired.append(new)
        before, after = [old for left in waiting.values() for old in left], unpaired
    yield from ((old, None) for old in before)
    yield from ((None, new) for new in after)


def _change(old: Held | None, new: Held | None) -> Change | None:
    was, now = old and old.subscription, new and new.subscription
    points: list[Words] = []
    if old and new:
        details = list(_details(old.subscription, new.subscription))
        restated = (old.subscription.event, old.subscription.version) != (
            new.subscription.event,
            new.subscription.version,
        )
        if restated and old.label != new.label:
            words = Phrase("moves from `{was}` to `{now}`", was=old.label, now=new.label)
            points = [Phrase("It {what}.", what=series(details))] if details else []
        elif details or restated:
            version = "now states the version" if new.subscription.version else "no longer states the version"
            what = series([*details, *([version] if restated else ())])
            words = Phrase("changes how it consumes `{event}`: it {what}", event=new.label, what=what)
        else:
            return None
    elif new:
        fields = quoted(new.subscription.fields) if new.subscription.fields else "any field"
        words = Phrase("starts to consume `{event}`, and reads {fields}", event=new.label, fields=fields)
    else:
        words = Phrase("no longer consumes `{event}`", event=old and old.label)
    either = now or was
    assert either
    return Change("consumers-changed", None, words, either.location, before=was, after=now, points=tuple(points))


def _details(old: Subscription, new: Subscription) -> Iterator[Words]:
    if old.fields and new.fields:
        if gained := [path for path in new.fields if path not in old.fields]:
            yield Phrase("now reads {fields}", fields=quoted(gained))
        if lost := [path for path in old.fields if path not in new.fields]:
            yield Phrase("no longer reads {fields}", fields=quoted(lost))
    elif old.fields or new.fields:
        template = "now reads only {fields}" if new.fields else "may now read any field, not only {fields}"
        yield Phrase(template, fields=quoted(new.fields or old.fields or ()))
    for one in differences(_settings(old), _settings(new)):
        yield from (change.wording for change in one.change("consumers-changed", new.location))


def _settings(one: Subscription) -> dict[str, Any]:
    stated = {"group": one.group, "effect": one.effect, "replayGuard": one.replay_guard, "description": one.description}
    return {**stated, "toleratesUnknownValues": one.tolerates_unknown_values, **one.extensions}


def _with_personal_data(change: Change, before: Sequence[Held], new: Held, head: Catalog) -> Change:
    """A service is a new reader of each personal field that none of its subscriptions to that event could read."""
    personal = head.settings.classifications.personal
    events = [event for event in new.events if event.highest in personal]
    earlier = [old for old in before if new.subscription.event in (old.subscription.event, old.heir)] if events else []
    gained: dict[str, None] = {}
    for event in events:
        same = [old.subscription for old in earlier if any(one.label == event.label for one in old.events)]
        # Another version may hold a field under another parent, so there only its name can say that it was read.
        known = {
            row.name
            for old in ([] if same else earlier)
            for own in old.events
            for row in personal_fields(own, personal)
            if old.subscription.reads(row.path)
        }
        for row in personal_fields(event, personal):
            if (
                new.subscription.reads(row.path)
                and row.name not in known
                and not any(one.reads(row.path) for one in same)
            ):
                gained[row.path] = None
    if gained:
        template = "{what}. That makes it a new reader of the personal data in {fields}"
    elif events and not any(event.highest in personal for old in earlier for event in old.events):
        template = "{what}. That gives it messages that hold personal data (`{level}`)"
    else:
        return change
    words = Phrase(template, what=change.wording, fields=quoted(gained, 5), level=events[-1].highest)
    return replace(change, rule="personal-data-read", wording=words)


def _of_unpublished(old: Held | None, new: Held, base: Catalog) -> Change | None:
    """A `lastPublished` that this change sets has its own finding, which names all the consumers."""
    if len(new.events) != 1 or not (day := new.events[0].last_published):
        return None
    [event] = new.events
    if old and any(one.label == event.label for one in old.events):
        return None
    if any(not one.last_published for one in base.find(event.type, event.version)):
        return None
    words = Phrase("subscribes to `{event}`, which was last published on {day}", event=event.label, day=day)
    return Change("unpublished-version-consumed", None, words, new.subscription.location, after=new.subscription)


def _repeated_side_effects(before: Sequence[Held], after: Sequence[Held]) -> Iterator[tuple[Change, Held]]:
    earlier = _acted_on(before)
    for name, versions in _acted_on(after).items():
        if len(versions) > 1 and (
            added := [held for label, held in versions.items() if label not in earlier.get(name, ())]
        ):
            template = "has side effects on each of {events}, so it may act twice on one fact"
            words = Phrase(template, events=quoted(versions))
            yield Change("side-effects-repeated", None, words, added[0].subscription.location), added[0]


def _acted_on(held: Sequence[Held]) -> dict[str, dict[str, Held]]:
    """Gives the versions that are still published and cause side effects, by their event's type and their label."""
    found: dict[str, dict[str, Held]] = {}
    for one in held:
        if one.subscription.effect == "side-effect" and len(one.events) == 1 and not one.events[0].last_published:
            found.setdefault(one.subscription.event, {})[one.label] = one
    return found
