"""Says which waivers count, and which break each one covers."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence

from eventbook.evolution.change import Change
from eventbook.evolution.excuses import exempted
from eventbook.model.event import Event, Exemption
from eventbook.model.placeholders import is_stated
from eventbook.model.rule_table import RULES
from eventbook.model.suggest import nearest
from eventbook.model.words import Phrase, Words, names

_IDS = [rule.id for rule in RULES.values() if rule.stage == "compatibility"]


def fresh_waivers(new: Event, earlier: Sequence[Event], unread_text: str = "") -> list[Exemption]:
    """A waiver that the base has too was written for an earlier change, even if it is copied to a new version.

    `unread_text` is the base's file where that could not be read, and so may hold the waiver.
    """
    spent = {_wording(one) for event in earlier for one in event.waivers}
    text = _words(unread_text)
    fresh = [one for one in new.waivers if _wording(one) not in spent]
    return [one for one in fresh if _words(one.rule) not in text or _words(one.reason) not in text]


def _wording(waiver: Exemption) -> Hashable:
    return waiver.rule, _named(waiver.field), waiver.in_headers, waiver.version, _words(waiver.reason)


def _words(text: str) -> str:
    """A reason does not become a new one through its spacing, letter case or punctuation."""
    return " ".join(re.findall(r"\w+", text.casefold()))


def _named(path: str | None) -> str | None:
    """An array and its items are one field."""
    return re.sub(r"(\[\])+$", "", path or "") or None


def waiver_for(
    rule: str, fields: Sequence[str], waivers: Sequence[Exemption], *, in_headers: bool = False
) -> Exemption | None:
    """A waiver covers its rule at its field alone, so that no other break can pass under its reason."""
    named = set(map(_named, fields)) or {None}
    own = (one for one in waivers if one.rule == rule and one.in_headers == in_headers)
    return next((one for one in own if _named(one.field) in named and is_stated(one.reason)), None)


def may_cover(waiver: Exemption, event: Event) -> bool:
    """Tells whether it names that version, or none."""
    named = waiver.version
    return not named or (named.type == event.type and named.version in (None, event.version))


def one_deletion_each(candidates: Sequence[Sequence[Exemption]]) -> list[list[Exemption]]:
    """Takes the waivers that fit each deleted version. One that fits several names none of them, and covers none."""
    fits = Counter(one for own in candidates for one in set(own))
    return [[one for one in own if fits[one] == 1] for own in candidates]


def unused(waiver: Exemption, changes: Sequence[Change], deleted: Sequence[str]) -> Change:
    """`changes` are the breaks of its event that no waiver covers, and `deleted` the versions that still need one."""
    of_its_rule = [one for one in changes if one.rule == waiver.rule]
    fields = [next(iter(one.waived_at), None) for one in of_its_rule if one.in_headers == waiver.in_headers]
    held = (one for one in changes if waiver_for(one.rule, one.waived_at, [waiver], in_headers=one.in_headers))
    why: Words = "covers no break"
    if not is_stated(waiver.reason):
        why = "has only a placeholder as its reason, so it does not count"
    elif needs := next((one.waiver_needs for one in held if one.waiver_needs), None):
        why = Phrase("does not count until {needs}", needs=needs)
    elif waiver.rule not in _IDS and (near := nearest(waiver.rule, _IDS)):
        why = Phrase("covers no break; the nearest rule is `{rule}`", rule=near)
    elif waiver.rule == "version-deleted" and deleted and not waiver.field:
        template = "covers no break; a waiver covers one deletion, so write one for each of {labels} with its `version`"
        why = Phrase(template, labels=names(deleted, 5))
    elif any(fields):
        template = "covers no break; a waiver names one field exactly, and that rule is broken at {fields}"
        why = Phrase(template, fields=names(dict.fromkeys(filter(None, fields)), 5))
    elif fields:
        why = "covers no break; that break is about no field, so leave `field` out"
    elif of_its_rule and waiver.in_headers:
        why = "covers no break; that break is not in the headers, so leave `inHeaders` out"
    elif of_its_rule:
        why = "covers no break; that break is in the headers, so add `inHeaders: true`"
    words = Phrase("has a new waiver of {what} that {why}", what=exempted(waiver), why=why)
    return Change("unused-waiver", None, words, waiver.location, after=waiver, consumers=())
