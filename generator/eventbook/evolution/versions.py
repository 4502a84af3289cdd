"""Finds what differs from one version of an event to the next, for its page and for the change that declares it."""

from dataclasses import replace

from eventbook.evolution.change import Change
from eventbook.evolution.entries import entry_changes
from eventbook.evolution.field_names import FieldNames
from eventbook.evolution.messages import message_changes
from eventbook.evolution.privacy import with_privacy
from eventbook.evolution.stand_ins import Sensitive
from eventbook.model.catalog import Classifications
from eventbook.model.event import Event
from eventbook.model.rule import Trait
from eventbook.model.words import Phrase, Words


def changes_between(old: Event, new: Event, levels: Classifications) -> list[Change]:
    """Gives the breaks, then what needs a person's eye, then the rest. What any two versions differ in is left out."""
    pinned = {
        path for one in (old.envelope, new.envelope) if one for path in (one.type, one.version, one.schema_ref) if path
    }
    found: dict[tuple[str | None, Words], Change] = {}
    changes = message_changes(old, new, Sensitive((old, new), levels.personal), examples=False)
    old = FieldNames.between(old, new).event(old, new)
    changes = with_privacy(changes, old, new, levels, levels)
    decided = {one.field for one in changes if one.direction and not one.has(Trait.UNPROVEN)}
    for change in changes:
        if change.has(Trait.UNPROVEN) and change.field in decided:
            continue
        if change.vague:
            side = "the old version" if change.direction == "backward" else "this version"
            words = Phrase("{what}: in {side} {cause}", what=change.wording, side=side, cause=change.cause)
            change = replace(change, wording=words)
        if change.in_headers:
            change = replace(change, wording=Phrase("(a header) {what}", what=change.wording))
        if change.field not in pinned and (change.field or change.rule != "schema-changed"):
            found.setdefault((change.field, change.wording), change)
    of_entry = [change for change in entry_changes(old, new) if change.location.pointer != ("schemaRef",)]
    return sorted([*found.values(), *of_entry], key=_gravest_first)


def _gravest_first(change: Change) -> tuple[bool, bool, bool, str]:
    """After the breaks, fields come before the entry's prose, which most versions reword."""
    return not change.breaking, not change.field, change.is_safe, change.field or ""
