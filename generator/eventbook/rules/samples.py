"""Samples are the contract's tests: the valid ones pass, and the invalid ones fail for a reason."""

from collections.abc import Iterator
from copy import copy
from typing import Any, NamedTuple

from eventbook.model import paths
from eventbook.model.catalog import Catalog
from eventbook.model.event import Event, Sample
from eventbook.model.finding import NOTHING
from eventbook.model.location import Location, WholeFile
from eventbook.model.schema import Schema
from eventbook.model.version import Version
from eventbook.model.words import Phrase
from eventbook.rules.hit import Context, Hit, is_readable

_VIOLATIONS_SHOWN = 10
_LABEL_WORDS = {"type": "type", "version": "version", "schemaRef": "ref"}


class _Mismatch(NamedTuple):
    role: str
    path: str
    expected: str


def check(context: Context) -> Iterator[Hit]:
    for event in context.catalog.events:
        if event.message and (event.schema is None or is_readable(event)):
            # A schema keeps its validator, which is larger than the event itself. A copy's goes with the copy.
            whole, own = copy(event.message), copy(event.schema)
            for sample in event.samples:
                yield from _check_sample(event, whole, own, sample, context.catalog)
    for stray in context.catalog.strays:
        rules = {"sample": "orphan-sample", "schema": "orphan-schema", "declaration": "moved-away"}
        rule = rules.get(stray.kind, "unreadable-flow")
        message = "Nothing picks up this {stray.kind}. {stray.cause}"
        yield Hit(rule, Location(WholeFile(stray.file, line=stray.line)), message, remedy=stray.remedy, stray=stray)


def _check_sample(event: Event, schema: Schema, own: Schema | None, sample: Sample, catalog: Catalog) -> Iterator[Hit]:
    if sample.unreadable:
        message = "This sample never reaches the schema. {cause}"
        yield Hit("invalid-sample-unreadable", sample.location, message, event, cause=sample.unreadable)
        return
    differences = list(_mismatches(event, schema.unwrapped(sample.data), catalog))
    accepted = schema.accepts(sample.data) if differences else _accepts_own(event, schema, own, sample.data)
    mismatches = [one for one in differences if not _on_purpose(one, event, sample)]
    for role, path, expected in mismatches:
        where = sample.location.at(*(step for step in paths.parse(path) if isinstance(step, str)))
        message = "`{field}` is not `{expected}`, the {role} of `{event.label}`."
        yield Hit("sample-mismatch", where, message, event, path, expected=expected, role=role)
    if sample.valid and not accepted:
        reported = {one.path for one in mismatches}
        violations = [one for one in schema.violations(sample.data) if one.field not in reported]
        for one in violations[:_VIOLATIONS_SHOWN]:
            what = Phrase("`{field}` {cause}" if one.field else "it {cause}", field=one.field, cause=one.cause)
            message = "`{event.label}` refuses this valid sample: {what}."
            yield Hit("valid-sample-fails", sample.location.at(*one.pointer), message, event, one.field, what=what)
    elif not sample.valid and accepted and event.schema:
        yield Hit("invalid-sample-passes", sample.location, "`{event.label}` accepts this invalid sample.", event)


def _accepts_own(event: Event, whole: Schema, own: Schema | None, message: Any) -> bool:
    """The message must name the right event. Asking in two parts spares compiling the envelope for each event."""
    if event.envelope and own:
        payload = paths.value_at(message, event.envelope.payload)
        if payload is not NOTHING:
            return event.envelope.schema.accepts(message) and own.accepts(payload)
    return whole.accepts(message)


def identity_paths(event: Event, message: Any, catalog: Catalog) -> tuple[str | None, str | None, str | None]:
    """Gives the paths at which a message of this event states its type, version and `schemaRef`."""
    if event.envelope:
        return event.envelope.type, event.envelope.version, event.envelope.schema_ref
    if isinstance(named := paths.value_at(message, "eventType"), str) and named in catalog.versions:
        return "eventType", "eventVersion", "schemaRef"  # a whole message that names itself as an entry does
    return None, None, None


def _mismatches(event: Event, message: Any, catalog: Catalog) -> Iterator[_Mismatch]:
    places = identity_paths(event, message, catalog)
    expectations = event.type, event.version, event.schema_ref
    for role, path, expected in zip(_LABEL_WORDS, places, expectations, strict=True):
        value = paths.value_at(message, path) if path else NOTHING
        if not path or not expected or value is NOTHING:
            continue
        if (Version.in_message(value) if role == "version" else value) != expected:
            yield _Mismatch(role, path, str(expected))


def _on_purpose(mismatch: _Mismatch, event: Event, sample: Sample) -> bool:
    """An invalid sample may test that very field: its label says so, or the value is malformed."""
    if sample.valid:
        return False
    outer = event.envelope.schema if event.envelope else event.schema
    malformed = outer is not None and any(one.field == mismatch.path for one in outer.violations(sample.data))
    return malformed or _LABEL_WORDS[mismatch.role] in sample.label.lower()
