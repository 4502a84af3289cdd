"""Finds an event whose subject in the schema registry changes."""

from collections.abc import Iterator

from eventbook.evolution.change import Change
from eventbook.evolution.values import value_change
from eventbook.model.catalog import Settings
from eventbook.model.event import Event


def subject_changes(old: Event, new: Event, before: Settings, after: Settings) -> Iterator[Change]:
    """A subject may follow from a topic, a `schemaRef` or a record's name. A new strategy is reported once, for all."""
    strategies = {one.registry and one.registry.subjects for one in (before, after)}
    restated = set(old.stated_subjects) != set(new.stated_subjects)
    where = new.location.at("subject")
    if set(old.subjects) != set(new.subjects) and (restated or len(strategies) == 1):
        rule = "subject-changed" if set(old.subjects) - set(new.subjects) else "entry-changed"
        yield value_change(rule, None, "subject", where, old.subjects, new.subjects)
    elif restated:
        yield value_change("entry-changed", None, "`subject`", where, old.stated_subjects, new.stated_subjects)
