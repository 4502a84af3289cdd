"""Finds what differs in catalog.yaml. A key that has no verdict of its own here is reported as safe."""

from collections.abc import Iterator
from dataclasses import replace

from eventbook.evolution.change import Change
from eventbook.evolution.values import Difference, differences, quoted
from eventbook.model.catalog import Settings
from eventbook.model.rule_table import RULES
from eventbook.model.words import Phrase

_SEVERITIES = ("off", "info", "warning", "error")
_ONLY_DESCRIBES = ("description", "examples")


def settings_changes(old: Settings, new: Settings, *, envelope_compared: bool) -> Iterator[Change]:
    """`envelope_compared` says that some event has the envelope on both sides, and reports its changes."""
    for change in (*_rules(old, new), *_others(old, new, envelope_compared=envelope_compared)):
        yield replace(change, subject=change.subject or "The catalog")


def _rules(old: Settings, new: Settings) -> Iterator[Change]:
    before, after = old.severities, new.severities
    typed = {name.lower(): name for name in new.rules}
    for name in filter(RULES.__contains__, {**before, **after}):
        was, now = (side.get(name, RULES[name].severity) for side in (before, after))
        if was == now:
            continue
        lowered = _SEVERITIES.index(now) < _SEVERITIES.index(was)
        template = "is lowered from `{was}` to `{now}`" if lowered else "is raised from `{was}` to `{now}`"
        if now == "off":
            template = "is switched off; it was `{was}`"
        rule, where = "rule-relaxed" if lowered else "entry-changed", new.location.at("rules", typed.get(name, name))
        points = (Phrase("What it checks: {purpose}", purpose=RULES[name].purpose),) if lowered else ()
        change = Change(rule, None, Phrase(template, was=was, now=now), where, before=was, after=now, points=points)
        yield replace(change, subject=Phrase("The rule `{name}`", name=name))


def _others(old: Settings, new: Settings, *, envelope_compared: bool) -> Iterator[Change]:
    for one in differences(old.values, new.values):
        if one.keys[0] in ("classifications", "personalFrom"):
            yield from _levels(one, old, new)
        elif one.keys[0] != "rules" and not (envelope_compared and _is_seen_in_messages(one, old, new)):
            yield from one.change(_rule_for(one), new.location)
    if (
        not envelope_compared
        and old.envelope
        and new.envelope
        and not old.envelope.schema.identical(new.envelope.schema)
    ):
        words = "changes the schema of its envelope, which no existing event uses"
        yield Change("entry-changed", None, words, new.envelope.schema.location)


def _is_seen_in_messages(one: Difference, old: Settings, new: Settings) -> bool:
    if one.keys[0] != "envelope" or one.keys[-1].startswith("x-") or one.keys[1:2] == ("producer",):
        return False
    if not old.envelope or not new.envelope or one.keys[1] in ("schema", "headers"):
        return True
    role = "schema_ref" if one.keys[1] == "schemaRef" else one.keys[1]
    return bool(getattr(old.envelope, role)) == bool(getattr(new.envelope, role))


def _rule_for(one: Difference) -> str:
    group, last = one.keys[0], one.keys[-1]
    if last in _ONLY_DESCRIBES or last.startswith("x-"):
        return "entry-changed"
    if group == "naming":  # topics have a pattern by default, which a first one replaces
        return "rule-relaxed" if one.before or last == "topic" else "entry-changed"
    if group == "classifyEachField" and one.before:
        return "rule-relaxed"
    if group == "registry":
        return "registry-changed"
    if group == "servers":
        return "server-changed" if one.before is not None or len(one.keys) > 2 else "entry-changed"
    return "policy-changed" if group in ("envelope", "codeowners") and one.before else "entry-changed"


def _levels(one: Difference, old: Settings, new: Settings) -> Iterator[Change]:
    before, after = old.classifications, new.classifications
    kept = [level for level in before.levels if level in after.levels]
    reordered = kept != sorted(kept, key=after.rank)
    exposed = [level for level in before.levels if level in before.personal - after.personal]
    rule = "classification-lowered" if exposed or reordered else "entry-changed"
    points = (Phrase("This is no longer personal data: {levels}.", levels=quoted(exposed)),) if exposed else ()
    for change in one.change(rule, new.location):
        yield replace(change, points=points)
