"""A public event states all that a consumer needs to rely on it."""

import posixpath
from collections.abc import Iterator

from eventbook.loading.samples import stem_of
from eventbook.model.event import Event
from eventbook.model.finding import Finding
from eventbook.model.location import Location, WholeFile
from eventbook.model.placeholders import is_stated
from eventbook.model.rule_table import RULES
from eventbook.rules.hit import Context, Hit, is_readable


def check(context: Context) -> Iterator[Hit]:
    levels = context.catalog.settings.classifications.levels
    for event in context.catalog.events:
        where = event.location.at("eventType")
        if event.schema and event.schema.faults:
            yield from (_unread(event, fault) for fault in event.schema.faults)
        elif event.schema and not is_readable(event):
            message = "`{event.label}` is in {event.schema.language}, so its fields and samples are not checked."
            yield Hit("unchecked-schema", where, message, event)
        for rule, what in _lacks(event):
            remedy = RULES[rule].remedy.replace("<stem>", posixpath.basename(stem_of(where.file)))
            if rule == "missing-classification":
                remedy = f"Add `piiClassification`: one of {', '.join(levels)}."
            yield Hit(rule, where, "`{event.label}` has no {what}.", event, remedy=remedy, what=what)
        if event.public:
            yield from _undescribed(event)
    settings = context.catalog.settings
    for team in context.catalog.teams.values() if settings.codeowners else ():
        if not team.handle:
            where = team.location or settings.location.at("codeowners")
            yield Hit("missing-handle", where, "The team `{name}` has no handle.", name=team.name)


def _unread(event: Event, fault: Finding) -> Hit:
    where = Location(WholeFile(fault.file or event.location.file, line=fault.line or 1))
    return Hit("unread-schema", where, "{cause}", event, remedy=fault.remedy, merge=fault, cause=fault.wording)


def _lacks(event: Event) -> Iterator[tuple[str, str]]:
    if not event.schema:
        yield "missing-schema", "schema"
    if not event.public:
        return
    unchecked = event.schema and not is_readable(event)
    essentials = (
        ("missing-owner", "owner", event.owner),
        ("missing-partition-key", "partition key", event.key),
        ("missing-retention", "retention", event.retention),
        ("missing-classification", "PII classification", event.classification),
        ("missing-replay-policy", "replay policy", event.replay or any(map(is_stated, event.replay_rules))),
        ("missing-meaning", "stated meaning", is_stated(event.semantic)),
        ("missing-valid-sample", "valid sample", unchecked or event.valid_samples),
        ("missing-invalid-sample", "invalid sample", unchecked or any(not sample.valid for sample in event.samples)),
        ("missing-topic", "stated topic, so its type is taken as one", event.topic_stated),
    )
    yield from ((rule, what) for rule, what, present in essentials if not present)


def _undescribed(event: Event) -> Iterator[Hit]:
    for row in event.fields:
        if not row.description and not row.path.endswith(("[]", "*")) and len(row.values or ()) != 1:
            message = "`{field}` has no description."
            yield Hit("missing-description", row.location, message, event, row.path, merge=row.location.file)
