"""Gives each change its verdict, by the event's mode, its consumers and its waivers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from eventbook.evolution.change import Change
from eventbook.evolution.reach import Reach, reach
from eventbook.evolution.waivers import waiver_for
from eventbook.model.catalog import Catalog
from eventbook.model.event import Exemption, Subscription
from eventbook.model.finding import Direction, Finding, Severity
from eventbook.model.rule import Trait
from eventbook.model.rule_table import RULES
from eventbook.model.version import Version, labelled
from eventbook.model.words import Phrase, Words

SENTENCE = "{subject} {what}{harm}{cause}.{why}"
_HARM: dict[Direction | None, str] = {
    "backward": ". Updated consumers would {fail} old messages",
    "forward": ". Existing consumers would {fail} new messages",
}
_UNDECIDED = ", and eventbook cannot decide whether that is safe"
_GRAVEST_FIRST = ("error", "warning", "info")


@dataclass(frozen=True)
class Terms:
    """The terms are all that bears on the verdicts of one event, or of two bare schemas."""

    directions: frozenset[Direction] = frozenset()
    event: str | None = None
    version: Version | None = None
    consumers: Sequence[Subscription] = ()
    """These are the base's and the head's, so that a change can neither hide a consumer nor make one tolerant."""
    had_consumers: bool = False
    open_enums: Sequence[str] = ()
    waivers: Sequence[Exemption] = ()
    catalogs: Sequence[Catalog] = ()
    """These are the base and the head. Two bare schemas have none, and no place for a waiver."""

    @property
    def label(self) -> str | None:
        return self.event and labelled(self.event, self.version)


class Judged(NamedTuple):
    change: Change
    finding: Finding
    label: str | None
    waiver: Exemption | None


class _Verdict(NamedTuple):
    change: Change
    severity: Severity
    why: Words
    reached: Reach


def judge(change: Change, terms: Terms) -> Iterator[Judged]:
    """A change and its companions are one finding, the gravest, unless a waiver covers only some of them."""
    by_waiver: dict[Exemption | None, list[_Verdict]] = {}
    for one in (change, *change.companions):
        verdict = _verdict(one, terms)
        waivable = one.breaking and verdict.severity != "info"  # nothing may take a change out of a reviewer's sight
        waivers = terms.waivers if waivable and not one.waiver_needs else ()
        waiver = waiver_for(one.rule, one.waived_at, waivers, in_headers=one.in_headers)
        by_waiver.setdefault(waiver, []).append(verdict)
    for waiver, verdicts in by_waiver.items():
        lead = min(verdicts, key=lambda one: (_GRAVEST_FIRST.index(one.severity), one.change.has(Trait.UNPROVEN)))
        shown = [one.change for one in verdicts if one.severity != "info" and not one.change.has(Trait.UNPROVEN)]
        by_direction = {one.direction: one for one in reversed(shown) if one.direction}
        yield Judged(lead.change, _finding(lead, terms, waiver, by_direction), terms.label, waiver)


def _finding(
    verdict: _Verdict, terms: Terms, waiver: Exemption | None, by_direction: Mapping[Direction, Change]
) -> Finding:
    change, severity, why, reached = verdict
    if waiver:
        severity = "warning"
    elif change.waiver_needs and severity == "error" and terms.catalogs:
        why = Phrase("{why} A waiver counts only once {needs}.", why=why, needs=change.waiver_needs)
    unproven, harmless = change.has(Trait.UNPROVEN), severity == "info"
    both_ways = len(by_direction) > 1
    harm = "" if harmless else _UNDECIDED if unproven else _harm(change, by_direction)
    # A cause speaks of one direction, but a silent misreading has no example to show it.
    misread = (one.cause for _, one in sorted(by_direction.items()) if one.misread)
    because = next(misread, None) if both_ways else change.cause
    cause = Phrase(": {cause}", cause=because) if because and not harmless else ""
    remedy = "Check the change yourself." if unproven and not terms.catalogs else RULES[change.rule].remedy
    parts = {"what": change.wording, "harm": harm, "cause": cause}
    parts |= {"why": why, "before": change.before, "after": change.after}
    fields = [*change.fields, *filter(None, [change.renamed_to])]
    return Finding(
        rule=change.rule,
        severity=severity,
        wording=Phrase(SENTENCE, subject=change.subject or _subject(change, terms.label), **parts),
        remedy=None if harmless or waiver else remedy,
        file=change.location.file,
        line=change.location.line,
        event=terms.event,
        version=terms.version,
        field=change.field,
        consumers=reached.services,
        direction=change.direction,
        both_ways=both_ways,
        misread=change.misread,
        example=change.example,
        detail=change.detail,
        is_diff=change.is_diff,
        teams=tuple(sorted({*reached.teams, *(() if harmless else change.teams)})),
        waived=waiver.reason if waiver else None,
        points=change.points,
        about=tuple((terms.label, path) for path in fields) if terms.label and len(fields) > 1 else (),
    )


def _harm(change: Change, by_direction: Mapping[Direction, Change]) -> Words:
    def fail(one: Change) -> str:
        return "misread" if one.misread else "refuse"

    if len(by_direction) < 2:
        return Phrase(_HARM.get(change.direction, ""), fail=fail(change))
    old, new = fail(by_direction["backward"]), fail(by_direction["forward"])
    ending = (
        "existing consumers new ones" if old == new else Phrase("existing consumers would {fail} new ones", fail=new)
    )
    return Phrase(". Updated consumers would {fail} old messages, and {ending}", fail=old, ending=ending)


def _subject(change: Change, label: str | None) -> Words:
    if change.field is None and not change.in_headers:
        return Phrase("`{event}`", event=label) if label else "The schema"
    template = (
        "The headers' schema" if change.field is None else "The header `{field}`" if change.in_headers else "`{field}`"
    )
    part = Phrase(template, field=change.field)
    return Phrase("{part} of `{event}`", part=part, event=label) if label else part


def _verdict(change: Change, terms: Terms) -> _Verdict:
    severity = RULES[change.rule].severity
    if severity == "info":
        return _Verdict(change, severity, "", Reach())
    consumers = terms.consumers if change.consumers is None else change.consumers
    fields = (*change.fields, *change.affects) if change.field and not change.in_headers else ()
    reached = reach(consumers, terms.catalogs, fields)
    if change.breaking:
        return _Verdict(change, *_of_break(change, terms, reached.subscriptions), reached)
    unread = change.has(Trait.MATTERS_TO_READERS) and not reached.services
    return _Verdict(change, "info" if unread else severity, "", reached)


def _of_break(change: Change, terms: Terms, reached: Sequence[Subscription]) -> tuple[Severity, Words]:
    """Gives the severity of a break, and why if it is not an error by the rule alone."""
    if change.has(Trait.ABOUT_NEW_VALUES):
        marked = {change.field, (change.field or "").removesuffix("[]")}
        if not change.in_headers and not marked.isdisjoint(terms.open_enums):
            return "info", " It is an open enum."
        if terms.had_consumers and all(one.tolerates_unknown_values for one in reached):
            return "info", " Its readers tolerate unknown values." if reached else " No consumer reads it."
    if change.has(Trait.IN_EVERY_MODE):
        return "error", ""
    if not terms.directions:
        return "warning", " The mode `none` allows that."
    # What a waiver could not let through, a mode that guards one direction does not either.
    if change.direction in (None, *terms.directions) or change.has(Trait.IN_BOTH_DIRECTIONS) or change.waiver_needs:
        return "error", ""
    [mode] = terms.directions
    if reached:
        return "error", Phrase(" The mode `{mode}` would allow that, but it reaches a declared consumer.", mode=mode)
    return "warning", Phrase(" The mode `{mode}` allows that.", mode=mode)
