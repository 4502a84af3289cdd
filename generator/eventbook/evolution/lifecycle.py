"""Finds the versions that come, are deprecated and go."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from eventbook.evolution.change import Change
from eventbook.evolution.excuses import excuses_added
from eventbook.evolution.values import differences, quoted
from eventbook.evolution.versions import changes_between
from eventbook.model.catalog import Catalog, Classifications
from eventbook.model.event import Event, Subscription
from eventbook.model.words import Phrase, Words, counted, joined, series

_ABOUT_PRIVACY = {
    "personal-data-added": "has personal data that v{old} lacks: {fields}",
    "classification-lowered": "classifies data lower than v{old} does: {fields}",
}
_TIME_ZONES = timedelta(days=1)
"""Someone's today may be UTC's yesterday."""


def addition(new: Event, base: Catalog, head: Catalog) -> Iterator[Change]:
    """A new event or version is one change, which needs review if it brings personal data or is out of order."""
    levels, earlier = head.settings.classifications, base.find(new.type)
    if not earlier:
        rule, template = "event-added", "is a new event"
        if new.highest in levels.personal:
            rule, template = "personal-data-added", "is a new event, and carries personal data (`{level}`)"
        yield Change(rule, None, Phrase(template, level=new.highest), new.location, after=new)
        yield from excuses_added((), new.excuses)
        return
    known = sorted((*earlier, *head.find(new.type)), key=lambda one: one.version)
    previous = next((one for one in reversed(known) if one.version < new.version), earlier[0])
    changes = changes_between(previous, new, levels)
    template = "is a new version, with {count} from v{old}" if changes else "is a new version, the same as v{old}"
    rule, words = "event-added", Phrase(template, count=counted(len(changes), "difference"), old=previous.version)
    if new.version < earlier[-1].version:
        template = "{what}. Its number is below that of v{newest}, so it will not be taken for the latest"
        rule, words = "version-out-of-order", Phrase(template, what=words, newest=earlier[-1].version)
    yield Change(rule, None, words, new.location, before=previous, after=new, points=_points(changes))
    for rule, template in _ABOUT_PRIVACY.items():
        if own := [one for one in changes if one.rule == rule]:
            fields = quoted(dict.fromkeys(one.field or "piiClassification" for one in own))
            words = Phrase(template, old=previous.version, fields=fields)
            yield Change(rule, None, words, own[0].location, before=previous, after=new)
    yield from excuses_added(previous.excuses, new.excuses)


def renaming(old: Event, heir: Event, levels: Classifications) -> Iterator[Change]:
    """Only the safe changes are listed under the rename, so that its waiver hides no other break."""
    words, where = Phrase("is renamed to `{type}`", type=heir.type), heir.location.at("eventType")
    changes = [*changes_between(old, heir, levels), *excuses_added(old.excuses, heir.excuses)]
    points = _points([one for one in changes if one.is_safe])
    yield Change("event-renamed", None, words, where, before=old.type, after=heir.type, points=points)
    yield from (one for one in changes if not one.is_safe)


def _points(changes: Sequence[Change]) -> tuple[Words, ...]:
    return tuple(one.sentence for one in changes)


def deletion(old: Event, consumers: Sequence[Subscription], today: date) -> Change:
    """Only the base's word counts, since a change that deletes an entry cannot also say when it was last published."""
    missing: list[Phrase] = []
    last, safe_on = old.last_published, old.removable_on
    if not old.deprecation:
        missing.append(Phrase("the base does not have it deprecated"))
    if services := list(dict.fromkeys(one.service for one in consumers)):
        template = "{services} still consume it" if len(services) > 1 else "{services} still consumes it"
        missing.append(Phrase(template, services=quoted(services)))
    if not last:
        missing.append(Phrase("the base gives no `deprecated.lastPublished`"))
    if not old.kept_for:
        missing.append(Phrase("the base gives no `retention`"))
    elif old.kept_for.forever or (last and not safe_on):
        missing.append(Phrase("its messages are kept for ever"))
    if safe_on and today < safe_on:
        template = "its messages are kept for {time} after {last}, so the first safe date is {day}"
        missing.append(Phrase(template, time=old.kept_for, last=last, day=safe_on))
    rule, words = "version-retired", Phrase("is deleted; its last message expired on {day}", day=safe_on)
    if missing:
        rule, words = "version-deleted", Phrase("is deleted before it is retired: {why}", why=joined(missing, "; "))
    return Change(rule, None, words, old.location, before=old)


def deprecation_changes(old: Event, new: Event, today: date) -> Iterator[Change]:
    before, after, where = old.deprecation, new.deprecation, new.location.at("deprecated")
    if before and not after:
        yield Change("entry-changed", None, "is no longer deprecated", where, before=before)
    elif after and not before:
        stated = (
            ("is replaced by `{value}`", after.replaced_by),
            ("has its sunset on {value}", after.sunset),
            ("is still consumed by {value}", new.consumers and quoted(new.consumer_names)),
        )
        facts = [Phrase(template, value=value) for template, value in stated if value]
        words = Phrase("is deprecated. It {facts}" if facts else "is deprecated", facts=series(facts))
        yield Change("version-deprecated", None, words, where, after=after)
    elif before and after:
        for one in differences(_deprecation(old), _deprecation(new), ("deprecated",)):
            # An earlier sunset hurries the consumers, and a later one lifts an error from them.
            rule = "policy-changed" if one.keys[1] == "sunset" and one.before else "entry-changed"
            yield from one.change(rule, new.location) if one.keys[1] != "lastPublished" or not one.after else ()
    if new.last_published and old.last_published != new.last_published:
        yield _last_published(old.last_published, new.last_published, new, today)


def _deprecation(event: Event) -> Mapping[str, Any]:
    stated = event.values["deprecated"]
    replacement = event.deprecation and event.deprecation.replaced_by
    return {**(stated if isinstance(stated, dict) else {}), "replacedBy": replacement and str(replacement)}


def _last_published(was: date | None, now: date, new: Event, today: date) -> Change:
    """An earlier day brings forward the day on which the version may be deleted."""
    template = "changes its `lastPublished` from {was} to {now}" if was else "was last published on {now}"
    rule, then = "entry-changed", ", so it may be deleted from {safe_on}" if new.removable_on else ""
    if new.consumers and not (was and was < now):
        rule, then = "unpublished-version-consumed", ", but is still consumed by {services}"
    elif now < (was or today - _TIME_ZONES):
        rule = "policy-changed"
        then = (
            ". That is back-dated, and lets it be deleted from {safe_on}"
            if new.removable_on
            else ". That is back-dated"
        )
    ending = Phrase(then, safe_on=new.removable_on, services=quoted(new.consumer_names))
    words = Phrase("{what}{ending}", what=Phrase(template, was=was, now=now), ending=ending)
    change = Change(rule, None, words, new.location.at("deprecated", "lastPublished"), before=was, after=now)
    return replace(change, consumers=new.consumers)
