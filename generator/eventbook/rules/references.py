"""Every name that a contract uses stands for something."""

from collections.abc import Iterator

from eventbook.model import paths
from eventbook.model.event import Event, Subscription
from eventbook.model.field import Field
from eventbook.model.location import Location
from eventbook.model.members import folder_name
from eventbook.model.words import Phrase, Words
from eventbook.rules import lookalikes, mentions
from eventbook.rules.hit import Context, Hit, is_readable

_SCALARS = frozenset({"string", "integer", "number", "boolean"})
_CONSUMER_FIRST = (
    "Before a field is renamed or removed, a consumer in another repository lists its parent instead, or no `fields`."
)


def check(context: Context) -> Iterator[Hit]:
    holders: dict[str, Event] = {}
    for event in context.catalog.events:
        yield from _check_entry(context, event)
        if event.schema_ref and (first := holders.setdefault(event.schema_ref, event)) is not event:
            message = "`{event.schema_ref}` is also the `schemaRef` of `{first.label}` ({first.location.file})."
            yield Hit("duplicate-schema-ref", event.location.at("schemaRef"), message, event, first=first)
    for service in context.catalog.services.values():
        for subscription in service.consumes:
            yield from _check_subscription(context, subscription)
    yield from mentions.check(context)
    yield from lookalikes.check(context)


def _check_entry(context: Context, event: Event) -> Iterator[Hit]:
    known = context.catalog.versions
    for path, note in event.notes.items():
        yield from _unknown_field(context, event, path, note.location, "The entry has a note on")
    headers = {row.path: row for row in event.header_fields}
    for path, note in event.header_notes.items():
        if path not in headers:
            message = "The entry has a note on the header `{field}`, but its `headers` declares none of that name."
            yield Hit("unknown-field", note.location, message, event, path, context.suggest(path, headers))
    if event.key:
        where = event.location.at("key")
        yield from _unknown_field(context, event, event.key, where, "The key is")
        if event.field(event.key) and (flaw := _flaw_in_key(event, event.key)):
            yield Hit("unusable-key", where, "`{field}` cannot be the key: {flaw}.", event, event.key, flaw=flaw)
    for index, reply in enumerate(event.replies):
        if reply not in known:
            message = "`{event.label}` is answered by `{reply}`, which is not in the catalog."
            where, remedy = event.location.at("replies", index), context.suggest(reply, known)
            yield Hit("unknown-event", where, message, event, remedy=remedy, reply=reply)
    if event.deprecation and (new := event.deprecation.replaced_by):
        found = context.catalog.find(new.type, new.version)
        if all(one is event for one in found):
            by = "itself" if found else Phrase("`{name}`, which is not in the catalog", name=new)
            where = event.location.at("deprecated", "replacedBy")
            remedy = None if new.type in known else context.suggest(new.type, known)
            yield Hit("unknown-replacement", where, "`{event.label}` is replaced by {by}.", event, remedy=remedy, by=by)


def _unknown_field(
    context: Context, event: Event, path: str, where: Location, lead: Words, consumer: str | None = None
) -> Iterator[Hit]:
    knowable = is_readable(event) or (event.envelope and not paths.within(path, event.envelope.payload))
    if knowable and not event.field(path):
        message = "{lead} `{field}`, but `{event.label}` has no such field."
        remedy = context.suggest(path, event.rows)
        if folder_name(where.file) != folder_name(event.location.file):
            remedy = f"{remedy or 'Name a field of the schema.'} {_CONSUMER_FIRST}"
        yield Hit("unknown-field", where, message, event, path, remedy, consumer, lead=lead)


def _flaw_in_key(event: Event, key: str) -> Words | None:
    steps = paths.parse(key)
    if any(isinstance(step, paths.Each) for step in steps):
        return "a message may have many of it, or none"
    for length in range(1, len(steps) + 1):
        path = paths.write(steps[:length])
        subject = "it" if path == key else Phrase("`{path}`", path=path)
        if row := event.field(path):
            if _may_be_missing(row):
                return Phrase("{subject} is optional", subject=subject)
            if "null" in row.types:
                return Phrase("{subject} may be null", subject=subject)
            if path == key and not (row.types and _SCALARS.issuperset(row.types)):
                return Phrase("its type is {type}, not a scalar", type=row.label)
    return None


def _may_be_missing(row: Field) -> bool:
    """Where fields have presence, no nested message can be required, so only the key's own field is held to that."""
    if row.presence == "implicit" or (row.presence and "object" in row.types and not row.only_when):
        return False
    return not row.required


def _check_subscription(context: Context, subscription: Subscription) -> Iterator[Hit]:
    service, name, where = subscription.service, subscription.event, subscription.location
    versions = context.catalog.find(name)
    if not versions:
        message = "`{consumer}` consumes `{name}`, which is not in the catalog."
        remedy = context.suggest(name, context.catalog.versions)
        yield Hit("unknown-event", where.at("event"), message, remedy=remedy, consumer=service, name=name)
        return
    found = context.catalog.find(name, subscription.version)
    if len(found) == 1:
        lead = Phrase("`{consumer}` reads", consumer=service)
        for index, path in enumerate(subscription.fields or ()):
            yield from _unknown_field(context, found[0], path, where.at("fields", index), lead, service)
        return
    remedy = f"Set `version` to {' or '.join(str(event.version) for event in versions)}."
    if found:
        message = "`{consumer}` does not say which version of `{name}` it consumes."
        yield Hit("ambiguous-version", where, message, versions[-1], remedy=remedy, consumer=service, name=name)
    else:
        message = "`{consumer}` consumes `{name} v{version}`, but there is no such version."
        where, version = where.at("version"), subscription.version
        yield Hit("unknown-version", where, message, remedy=remedy, consumer=service, name=name, version=version)
