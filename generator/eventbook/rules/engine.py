"""Runs the themes, then applies the catalog's severities and the entries' excuses."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import UTC, date, datetime
from types import ModuleType
from typing import Literal, NamedTuple

from eventbook.model import paths
from eventbook.model.catalog import Catalog, Flow
from eventbook.model.event import Event, Exemption
from eventbook.model.finding import Finding, Severity, in_order
from eventbook.model.location import Location
from eventbook.model.placeholders import is_stated
from eventbook.model.rule import Trait
from eventbook.model.rule_table import RULES
from eventbook.model.words import Phrase, names
from eventbook.rules import (
    completeness,
    envelope,
    flows,
    lifecycle,
    naming,
    privacy,
    references,
    samples,
    schema_design,
    slips,
    subjects,
    topics,
)
from eventbook.rules.hit import Context, Hit

_THEMES = (
    completeness,
    samples,
    references,
    topics,
    naming,
    schema_design,
    privacy,
    lifecycle,
    flows,
    envelope,
    slips,
    subjects,
)
_IDS = frozenset(rule.id for rule in RULES.values() if rule.stage == "lint")


class Judged(NamedTuple):
    hit: Hit
    severity: Severity | Literal["off"]
    theme: ModuleType | None = None
    """This is what found it. A hit about the excuses has none, since it rests on them all."""


def lint(catalog: Catalog, *, today: date | None = None, partial: bool = False) -> list[Finding]:
    """`partial` says that some files could not be read; only the rules that stay truthful then report."""
    return findings_of(judged_hits(catalog, today, partial=partial))


def judged_hits(
    catalog: Catalog, today: date | None = None, *, partial: bool = False, like: Iterable[Judged] | None = None
) -> list[Judged]:
    """Gives each hit that no excuse silences, one for each event and field. `like` limits it to those hits' themes."""
    themes = {None} if like is None else {one.theme for one in like}
    context = Context(catalog, today or datetime.now(UTC).date())
    excuses = _Excuses(catalog)
    chosen = catalog.settings.severities
    judged = []
    hits = ((hit, theme) for theme in _THEMES if None in themes or theme in themes for hit in theme.check(context))
    for hit, theme in hits:
        if envelope.explains(context, hit):
            continue
        severity, covering = chosen.get(hit.rule.id, hit.rule.severity), excuses.covering(hit)
        if all(excuse.imported for excuse in covering):
            judged.append(Judged(hit, "warning" if covering and severity == "error" else severity, theme))
    about_settings = (hit for hit in _check_settings(context, excuses.used) if not envelope.explains(context, hit))
    judged += [Judged(hit, chosen.get(hit.rule.id, hit.rule.severity)) for hit in about_settings if None in themes]
    return [one for one in judged if not (partial and Trait.ABOUT_ABSENCE in one.hit.rule.traits)]


def findings_of(judged: Iterable[Judged]) -> list[Finding]:
    groups: dict[tuple[Hashable, Severity], list[Hit]] = {}
    for index, (hit, severity, _) in enumerate(judged):
        if severity != "off":
            groups.setdefault((index if hit.merge is None else (hit.rule.id, hit.merge), severity), []).append(hit)
    return in_order(_finding(group, severity) for (_, severity), group in groups.items())


def _holders(catalog: Catalog) -> tuple[Event | Flow, ...]:
    return *catalog.events, *catalog.flows.values()


class _Excuses:
    def __init__(self, catalog: Catalog) -> None:
        self.used: set[Exemption] = set()
        self._given: dict[tuple[Location | None, str], dict[tuple[paths.Step, ...], list[Exemption]]] = {}
        for holder in _holders(catalog):
            for excuse in holder.excuses:
                if is_stated(excuse.reason):
                    by_field = self._given.setdefault((holder.location, excuse.rule), {})
                    by_field.setdefault(paths.parse(excuse.field or ""), []).append(excuse)

    def covering(self, hit: Hit) -> list[Exemption]:
        """An excuse covers its field and all below it. An import's does not reach what is added there later."""
        if not (by_field := self._given.get((hit.excusable_in, hit.rule.id))):
            return []
        steps = paths.parse(hit.part)
        above = (excuse for length in range(len(steps)) for excuse in by_field.get(steps[:length], ()))
        matching = [*(excuse for excuse in above if not excuse.imported), *by_field.get(steps, ())]
        self.used.update(matching)
        return matching


def _check_settings(context: Context, used: set[Exemption]) -> Iterator[Hit]:
    def unknown(name: str, where: Location, event: Event | None = None) -> Hit:
        remedy = context.suggest(name, sorted(_IDS))
        return Hit("unknown-rule", where, "`{name}` is not a lint rule.", event, remedy=remedy, name=name)

    settings = context.catalog.settings
    for name in settings.rules:
        if name.lower() not in _IDS:
            yield unknown(name, settings.location.at("rules", name))
    for holder in _holders(context.catalog):
        event = holder if isinstance(holder, Event) else None
        for excuse in holder.excuses:
            if excuse.rule not in _IDS:
                yield unknown(excuse.rule, excuse.location.at("rule"), event)
            elif excuse not in used:
                yield _unused(context, event, excuse)


def _unused(context: Context, event: Event | None, excuse: Exemption) -> Hit:
    field, where, message = excuse.field, excuse.location, "The excuse for {what} matches nothing."
    what = Phrase("`{rule}` at `{field}`" if field else "`{rule}`", rule=excuse.rule, field=field)
    remedy = None
    if not is_stated(excuse.reason):
        message = "The excuse for {what} has only a placeholder as its reason, so it does not count."
        where, remedy = where.at("reason"), "Give the reason."
    elif event and field and not event.field(field):
        remedy = context.suggest(field, event.rows)
    return Hit("unused-excuse", where, message, event, field, remedy, what=what)


def _finding(group: Sequence[Hit], severity: Severity) -> Finding:
    first = group[0]
    labels = tuple(dict.fromkeys(hit.event.label for hit in group if hit.event))
    others = list(dict.fromkeys(hit.field for hit in group if hit.field and hit.field != first.field))
    wording = first.wording
    if others:
        wording = Phrase("{first} The same goes for {others}.", first=wording, others=names(others, 4))
    return Finding(
        rule=first.rule.id,
        severity=severity,
        wording=wording,
        remedy=first.remedy or first.rule.remedy,
        file=first.where.file,
        line=first.where.line,
        event=first.event.type if first.event else None,
        version=first.event.version if first.event else None,
        field=first.field or None,
        consumers=(first.consumer,) if first.consumer else (),
        events=labels if len(labels) > 1 else (),
    )
