"""Schemas keep to what every consumer's language can read without surprises."""

from collections.abc import Iterator, Sequence
from copy import copy

from eventbook.model.event import Event
from eventbook.model.field import Field
from eventbook.model.rule_table import DEEPEST_PAYLOAD
from eventbook.model.schema import Remark
from eventbook.model.vocabulary import words_in
from eventbook.model.words import Phrase, Words
from eventbook.rules.hit import Context, Hit
from eventbook.rules.looks.money import holds_fractions, is_money
from eventbook.rules.looks.times import flaw_in_time


def check(context: Context) -> Iterator[Hit]:
    envelope = context.catalog.settings.envelope
    shared = [*_from_remarks(envelope.schema.remarks()), *_check_rows(envelope.fields)] if envelope else []
    for event in context.catalog.events:
        for hit in (*map(copy, shared if event.envelope else ()), *_check_schemas(event)):
            hit.event = event
            yield hit


def _check_schemas(event: Event) -> Iterator[Hit]:
    if event.schema and event.root:
        yield from _from_remarks(event.schema.remarks(event.root.path))
        yield from _check_rows((event.root, *event.fields))
    if event.headers:
        # Brokers and tracers add headers of their own.
        yield from (hit for hit in _from_remarks(event.headers.remarks()) if hit.rule.id != "open-schema")


def _from_remarks(remarks: Sequence[Remark]) -> Iterator[Hit]:
    for rule, message, where, field, remedy in remarks:
        merge = where.file if rule == "open-schema" else where
        yield Hit(rule, where, "{remark}", field=field, remedy=remedy, merge=merge, remark=message)


def _check_rows(rows: Sequence[Field]) -> Iterator[Hit]:
    if len({row.parent for row in rows}) > DEEPEST_PAYLOAD:
        yield from _too_deep(rows)
    for row in rows:
        if row.same_as is not None and row.recursive:
            repeated = Phrase("`{path}`", path=row.same_as) if row.same_as else "the message"
            yield _at(row, "recursive-schema", Phrase("contains itself: it repeats {repeated}", repeated=repeated))
        if flaw := flaw_in_time(row):
            yield _at(row, "ambiguous-time", flaw)
    if floats := list(filter(holds_fractions, rows)):
        yield from _money(floats, rows)


def _too_deep(rows: Sequence[Field]) -> Iterator[Hit]:
    depths: dict[str | None, int] = {}
    for row in rows:
        depths[row.path] = depth = depths.get(row.parent, -1) + (not row.path.endswith("[]"))
        if depth == DEEPEST_PAYLOAD + 1:
            message, top = "`{field}` is nested more than {most} levels deep.", rows[0].location
            yield Hit("deep-schema", row.location, message, field=row.path, merge=top, most=DEEPEST_PAYLOAD)


def _money(floats: Sequence[Field], rows: Sequence[Field]) -> Iterator[Hit]:
    names = {row.path: row.name for row in rows}
    siblings: dict[str | None, set[str]] = {}
    for row in rows:
        siblings.setdefault(row.parent, set()).update(words_in(row.name))
    for row in floats:
        if is_money(row.name, names.get(row.parent or "", ""), siblings[row.parent]):
            yield _at(row, "money-as-float", "looks like money, but is a floating-point number")


def _at(row: Field, rule: str, flaw: Words) -> Hit:
    return Hit(rule, row.location, "`{field}` {flaw}.", field=row.path, merge=(row.location, row.name), flaw=flaw)
