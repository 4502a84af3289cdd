"""Finds what differs in the messages of two events: their schema, their envelope and their headers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from eventbook.evolution.change import Change
from eventbook.evolution.described import described_changes
from eventbook.evolution.fields import Side, added, added_as_required, schema_changes
from eventbook.evolution.replaced import changes_by_name, is_in_place, moved_changes
from eventbook.evolution.stand_ins import Sensitive
from eventbook.model import paths
from eventbook.model.event import Event
from eventbook.model.finding import NOTHING
from eventbook.model.json_values import same_json
from eventbook.model.location import Location
from eventbook.model.schema import Schema
from eventbook.model.words import Phrase

_SAMPLES = 3
"""An example starts from one of this many samples."""
_ROLES = {"payload": "payload", "type": "type", "version": "version", "schema_ref": "schemaRef"}


def message_changes(old: Event, new: Event, sensitive: Sensitive, *, examples: bool) -> list[Change]:
    """`sensitive` says what a break's example, or a quoted default, must not show."""
    return [*_body(old, new, sensitive, examples), *_headers(old, new, sensitive.of_headers(), examples)]


def _body(old: Event, new: Event, sensitive: Sensitive, examples: bool) -> Iterator[Change]:
    if old.schema and new.schema and old.schema.language != new.schema.language:
        yield language_change(old.schema, new.schema, "changes its schema's language from {was} to {now}")
        yield from changes_by_name(old, new)
        return
    if old.schema and not new.schema:
        yield Change("schema-removed", None, "loses its schema", new.location, before=old.schema)
        return
    if old.message and new.message and old.message.language == new.message.language:
        if old.message.identical(new.message):
            yield from _noted(old, new, sensitive)
            found = []
        else:
            sides = _side(old, old.message, sensitive, examples), _side(new, new.message, sensitive, examples)
            found = schema_changes(*sides, examples=examples)
            found = [_discreet(change, sensitive) for change in found]
            if not found:
                words, where = "has its schema written differently", _rewritten(old, new) or new.message.location
                found = [Change("schema-changed", None, words, where, before=old.message, after=new.message)]
        if not is_in_place(old, new) and any(change.breaking for change in found):
            yield _envelope_swapped(old, new, found)
            yield from moved_changes(old, new, sensitive.hides)
            return
        if new.schema and not old.schema:
            found = [_schema_gained(new), *_outside_payload(new, found)]
        renames = {(change.field, change.renamed_to) for change in found if change.renamed_to}
        yield from found
        # A header or a role that follows its field's rename is a part of that break.
        yield from (change for change in _envelope_layout(old, new) if (change.before, change.after) not in renames)
    elif bool(old.envelope) != bool(new.envelope):
        yield _envelope_swapped(old, new, [])
    elif new.schema:
        yield _schema_gained(new)


def _rewritten(old: Event, new: Event) -> Location | None:
    """Gives the one file that differs, so that an edit of a shared schema is reported once for all its events."""
    before, after = ({row.location.file: row.location.source for row in one.rows.values()} for one in (old, new))
    edited = [one for file, one in after.items() if file not in before or not same_json(before[file].data, one.data)]
    return Location(edited[0]) if len(edited) == 1 else None


def language_change(old: Schema, new: Schema, template: str) -> Change:
    words = Phrase(template, was=old.language, now=new.language)
    return Change("format-changed", None, words, new.location, before=old.language, after=new.language)


def _side(event: Event, message: Schema, sensitive: Sensitive, examples: bool) -> Side:
    disguised = (sensitive.disguised(one.data, message) for one in event.valid_samples) if examples else ()
    usable = islice((one for one in disguised if one is not NOTHING), _SAMPLES)
    rows = () if event.envelope or event.notes else list(event.rows.values())
    return Side(message.sent_as(event.content_type), usable, event.rows, sensitive.hides, rows)


def _discreet(change: Change, sensitive: Sensitive) -> Change:
    change = replace(change, companions=tuple(_discreet(one, sensitive) for one in change.companions))
    withheld = change.example is not NOTHING and sensitive.quotes_a_schema(change.example)
    return replace(change, example=NOTHING) if withheld else change


def _noted(old: Event, new: Event, sensitive: Sensitive) -> Iterator[Change]:
    """An entry's notes can describe a field differently while its schema stands still."""
    for path in dict.fromkeys([*old.notes, *new.notes]):
        if (before := old.field(path)) and (after := new.field(path)):
            where = new.location.at("fields", path)
            yield from (
                replace(change, location=where) for change in described_changes(path, before, after, sensitive.hides)
            )


def _schema_gained(new: Event) -> Change:
    """Any message was allowed before, so the new schema is a narrowing."""
    where = new.schema.location if new.schema else new.location
    return Change("schema-added", None, "gains a schema", where, "backward", after=new.schema)


def _outside_payload(new: Event, changes: Sequence[Change]) -> list[Change]:
    payload = new.envelope.payload if new.envelope else ""
    return [change for change in changes if not paths.within(change.field or "", payload)]


def _envelope_swapped(old: Event, new: Event, changes: Sequence[Change]) -> Change:
    words = Phrase("{verb} the envelope, so its messages have another shape", verb="gains" if new.envelope else "loses")
    where = new.location.at("envelope")
    swapped = Change("envelope-changed", None, words, where, before=old.envelope, after=new.envelope)
    proof = next((change for change in changes if change.direction), None)
    return replace(swapped, direction=proof.direction, example=proof.example) if proof else swapped


def _envelope_layout(old: Event, new: Event) -> Iterator[Change]:
    before, after = old.envelope, new.envelope
    if not before or not after:
        return
    for attribute, key in _ROLES.items():
        was, now = getattr(before, attribute), getattr(after, attribute)
        if was and now and was != now:
            words = Phrase("has its {key} in `{now}`, and no longer in `{was}`", key=key, was=was, now=now)
            yield Change("envelope-changed", None, words, after.location.at(key), before=was, after=now)
    for header in {**before.headers, **after.headers}:
        was, now = before.headers.get(header), after.headers.get(header)
        if was != now:
            rule, template = "envelope-changed", "fills the header `{header}` from `{now}`, not `{was}`"
            if was is None:
                rule, template = "entry-changed", "gains the header `{header}`"
            elif now is None:
                template = "loses the header `{header}`"
            words = Phrase(template, header=header, was=was, now=now)
            yield Change(rule, None, words, after.location.at("headers", header), before=was, after=now, part=header)


def _headers(old: Event, new: Event, sensitive: Sensitive, examples: bool) -> list[Change]:
    found: list[Change] = []
    if old.headers and new.headers:
        if not old.headers.identical(new.headers):
            found = schema_changes(Side(old.headers), Side(new.headers, hides=sensitive.hides), examples=examples)
            found = [_discreet(change, sensitive) for change in found]
            found = found or [Change("schema-changed", None, "is written differently", new.headers.location)]
    elif old.headers:
        found = [Change("schema-removed", None, "is removed", new.location, before=old.headers)]
    elif new.headers:
        for row in new.headers.flatten():
            if row.parent == "":
                change = Change("field-added", row.path, added(row), row.location, after=row)
                if row.required:
                    words = added_as_required(row)
                    change = replace(change, rule="required-field-added", wording=words, direction="backward")
                found.append(change)
    return list(map(_in_headers, found))


def _in_headers(change: Change) -> Change:
    return replace(change, in_headers=True, companions=tuple(map(_in_headers, change.companions)))
