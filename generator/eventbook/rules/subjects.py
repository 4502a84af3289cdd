"""Each event has a subject in the schema registry, and shares it only with what can be a version of the same schema."""

from collections.abc import Iterator, Sequence

from eventbook.model.catalog import Catalog
from eventbook.model.event import Event
from eventbook.model.grouping import grouped
from eventbook.model.registry import RegistrySettings
from eventbook.model.words import Phrase, Words
from eventbook.rules.hit import Context, Hit
from eventbook.schemas.publications import Publication, breaks_among, is_subject, publications, why_no_registry_holds

_USUAL_LEVEL = "BACKWARD"
"""Registries have this level unless someone has chosen another."""
_FOR_A_FILE = "Import one of them by a longer path, or keep one file for both."


def check(context: Context) -> Iterator[Hit]:
    catalog, registry = context.catalog, context.catalog.settings.registry
    for event in catalog.events:
        if (registry or event.stated_subjects) and (problem := _problem(event, registry or RegistrySettings())):
            cause, remedy = problem
            where, message = event.location.at("subject"), "`{event.label}` cannot be published: {cause}."
            yield Hit("unpublishable-event", where, message, event, remedy=remedy, cause=cause)
    yield from _check_sharing(catalog)


def _problem(event: Event, registry: RegistrySettings) -> tuple[Words, str] | None:
    if cause := why_no_registry_holds(event):
        return (cause, "Remove `subject`.") if event.stated_subjects else None
    if event.schema and event.schema.source_text is not None:
        return "its schema cannot be read", "Mend the schema."
    for subject in event.subjects:
        if not is_subject(subject):
            return Phrase("no registry takes {subject!r} as a subject", subject=subject), "State another `subject`."
    if event.subjects:
        return None
    if not registry.subjects:
        remedy = "Add `subjects` to `registry` in catalog.yaml: schema-ref, topic, record or topic-record."
        return "nothing says how its subject is named", remedy
    if registry.subjects == "schema-ref":
        return "it has no `schemaRef` to name its subject", "Add `schemaRef`, or `subject`."
    if registry.subjects != "record" and not event.topic_stated:
        return "it has no `topic` to name its subject", "Add `topic`, or `subject`."
    if registry.subjects != "record" and any("{" in topic for topic in event.stated_topics):
        return "its topic has a placeholder", "List the subjects of the real topics under `subject`."
    return "its schema is no named record", "Add `subject`."


def _check_sharing(catalog: Catalog) -> Iterator[Hit]:
    registry = catalog.settings.registry
    level = (registry and registry.level) or _USUAL_LEVEL
    for sharers in grouped((one.subject, one) for one in publications(catalog.events, registry)).values():
        if len(sharers) > 1 and (conflicts := list(_conflicts(sharers))):
            yield from conflicts
            continue
        for later, cause in breaks_among(sharers, level):
            message = "`{subject}` would hold versions that are not {level}, since {cause}."
            event = later.events[0]
            where = event.location.at("subject")
            yield Hit("subject-incompatible", where, message, event, subject=later.subject, level=level, cause=cause)


def _conflicts(sharers: Sequence[Publication]) -> Iterator[Hit]:
    first, *others = sharers
    types = {event.type for event in first.events}
    for other in others:
        event = other.events[0] if other.events else other.first_user
        if not (first.events and other.events):
            message = "`{event.label}` needs {one} under the subject `{subject}`, but `{usual.label}` needs {another}."
            one, another = (each.registered.location.file for each in (other, first))
            yield Hit(
                "subject-conflict", event.location.at("schema"), message, event, remedy=_FOR_A_FILE,
                subject=first.subject, usual=first.first_user, one=one, another=another,
            )  # fmt: skip
        elif types.isdisjoint(one.type for one in other.events) or other.language is not first.language:
            message = "`{event.label}` and `{usual.label}` would share the subject `{subject}`, with unlike schemas."
            where = event.location.at("subject")
            yield Hit("subject-conflict", where, message, event, subject=first.subject, usual=first.events[0])
