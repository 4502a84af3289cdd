"""Folds the lint findings that only follow from a reported change under that change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from eventbook.model import paths
from eventbook.model.catalog import Catalog
from eventbook.model.finding import Finding, gravity, in_order
from eventbook.model.rule_table import is_break
from eventbook.model.version import Version, labelled
from eventbook.model.words import Phrase

_GONE = ("version-deleted", "event-renamed")
_RESHAPED = ("format-changed", "envelope-changed", "schema-added")
_OF_A_FIELD = ("valid-sample-fails", "unknown-field", "unusable-key", "unused-excuse", "required-not-declared")
"""Any break of the same field, of its parent or of its child explains these."""
_CAUSES = {
    "valid-sample-fails": (*_RESHAPED, "sample-refused", "event-renamed"),
    "invalid-sample-passes": _RESHAPED,
    "sample-mismatch": ("event-renamed", "envelope-changed"),
    "unknown-field": ("envelope-changed",),
    "unknown-event": _GONE,
    "unknown-version": _GONE,
    "unknown-replacement": _GONE,
    "unknown-step": _GONE,
    "deprecated-step": ("version-deprecated",),
    "no-consumers": ("event-renamed",),
    "orphan-sample": _GONE,
    "orphan-schema": _GONE,
    "missing-schema": ("schema-removed",),
    "missing-partition-key": ("key-changed",),
    "topic-retention-conflict": ("retention-changed",),
    "topic-key-conflict": ("key-changed",),
    "deprecated-version-consumed": ("version-deprecated", "unpublished-version-consumed"),
    "two-versions-consumed": ("side-effects-repeated",),
}
"""Each lint rule is explained by these changes to its event, whatever the field."""

_Suspect = tuple[Finding, str | None]


def with_echoes(changes: Sequence[Finding], linted: Sequence[Finding], base: Catalog) -> list[Finding]:
    """Gives both lists as one. No finding goes under a milder one, so the exit status stays as it is."""
    suspects: dict[str, list[_Suspect]] = {}
    for change in sorted(changes, key=gravity, reverse=True):
        for name, field in _about(change, base):
            suspects.setdefault(name, []).append((change, field))
    echoes: dict[int, list[Finding]] = {}
    items: list[Finding] = []
    for one in linted:
        near = (suspect for name in _names(one) for suspect in suspects.get(name, ()))
        cause = next((change for change, field in near if _explains(change, field, one)), None)
        (echoes.setdefault(id(cause), []) if cause else items).append(one)
    for change in changes:
        own = sorted(in_order(echoes.get(id(change), ())), key=gravity, reverse=True)
        if not own or gravity(own[0]) <= gravity(change):
            items.append(replace(change, echoes=tuple(own)))
        elif is_break(change) or change.severity == "info":  # as when a break is waived, but its samples still fail
            items += [change, replace(own[0], echoes=tuple(own[1:]))]
        else:  # lint forbids what the gate only asks a person to review
            items.append(replace(own[0], echoes=(*own[1:], change)))
    return items


def _about(change: Finding, base: Catalog) -> Iterator[tuple[str, str | None]]:
    """Gives each name by which a lint finding may know what changed, with the field."""
    yield from change.about
    if not change.event:
        return
    yield labelled(change.event, change.version), change.field
    if change.rule in (*_GONE, "version-deprecated"):
        yield change.event, None
    if change.rule in _GONE:
        yield from ((file, None) for event in base.find(change.event, change.version) for file in event.own_files)
    if change.rule == "event-renamed":
        yield labelled(str(change.arguments["after"]), change.version), None


def _names(one: Finding) -> list[str]:
    """Gives the event or the file that a lint finding is about. One about a missing event has it as an argument."""
    arguments = one.arguments
    if one.rule == "unknown-version":
        return [labelled(str(arguments["name"]), cast(Version, arguments["version"]))]
    if one.rule in ("unknown-event", "unknown-step", "deprecated-step"):
        return [str(arguments[key]) for key in ("name", "reply") if key in arguments]
    if one.rule == "unknown-replacement":
        return [str(by.arguments["name"])] if isinstance(by := arguments["by"], Phrase) else []
    return [labelled(one.event, one.version) if one.event else one.file or ""]


def _explains(change: Finding, field: str | None, one: Finding) -> bool:
    if one.rule == "deprecated-field-consumed":
        return change.rule == "field-deprecated" and field == one.field
    if change.rule in _CAUSES.get(one.rule, ()):
        return True
    if field is None or not is_break(change):
        return False
    if one.rule == "invalid-sample-passes":
        return change.both_ways or change.direction == "forward"
    own = one.field if one.rule in _OF_A_FIELD else None
    return bool(own and (paths.within(own, field) or paths.within(field, own)))
