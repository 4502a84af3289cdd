"""Compares what a person reads of a field, and no validator does."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from eventbook.evolution import wording
from eventbook.evolution.change import Change
from eventbook.evolution.values import quoted, text_change
from eventbook.model.field import Field
from eventbook.model.finding import NOTHING
from eventbook.model.json_values import same_json
from eventbook.model.secrets import REDACTED, redacted
from eventbook.model.sensitive import is_personal, is_secret
from eventbook.model.words import Phrase, Words

Hides = Callable[[str, Any], bool]
"""It tells whether a value of the field at a path must not be shown."""


def described_changes(path: str, old: Field, new: Field, hides: Hides) -> Iterator[Change]:
    def change(rule: str, words: Words) -> Change:
        return Change(rule, path or None, words, new.location, before=old, after=new)

    rule = "meaning-changed" if old.description and new.description else "docs-changed"
    for one in text_change(rule, path or None, "description", new.location, old.description, new.description):
        yield replace(one, before=old, after=new)
    if new.deprecated and not old.deprecated:
        yield change("field-deprecated", "is deprecated")
    elif old.deprecated and not new.deprecated:
        yield change("docs-changed", "is no longer deprecated")
    if words := default_change(path, old, new, hides):
        yield change("docs-changed" if old.default is NOTHING else "meaning-changed", words)
    for had_one, words in wording.meanings(old, new):
        yield change("meaning-changed" if had_one else "docs-changed", words)


def default_change(path: str, old: Field, new: Field, hides: Hides) -> Phrase | None:
    was, now = ([] if row.default is NOTHING else [row.default] for row in (old, new))
    # A default that goes as the field becomes required is a part of that change.
    if same_json(was, now) or not (now or old.required or not new.required):
        return None
    hidden = any(is_secret(row) or is_personal(row, "") for row in (old, new))
    hidden = hidden or any(hides(path, value) for value in (*was, *now))
    was, now = ([REDACTED] if hidden and own else redacted(own, is_message=True) for own in (was, now))
    return Phrase("changes its default from {was} to {now}", was=quoted(was), now=quoted(now))
