"""Turns an entry's values into an `Event`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec.structs import replace

from eventbook.loading.classify import classify, level_named
from eventbook.loading.contract_files import Files
from eventbook.loading.exemptions import read_exemptions
from eventbook.loading.samples import stem_of
from eventbook.loading.subjects import subjects_of
from eventbook.model import paths
from eventbook.model.catalog import Settings
from eventbook.model.duration import Duration, longest
from eventbook.model.entry_keys import ENTRY_KEYS
from eventbook.model.errors import FindingsError
from eventbook.model.event import (
    CorrelationId,
    Deprecation,
    Envelope,
    Event,
    FieldNote,
    Replacement,
    Sample,
    Subscription,
    mode_named,
)
from eventbook.model.field import Field
from eventbook.model.location import Location
from eventbook.model.person import people
from eventbook.model.resources import extensions
from eventbook.model.schema import Schema
from eventbook.model.words import Phrase
from eventbook.schemas.files import locate
from eventbook.schemas.languages import SCHEMA_SUFFIXES
from eventbook.schemas.library import SchemaLibrary, takes_envelope


@dataclass(frozen=True)
class Surroundings:
    """Holds what the rest of the catalog says that bears on an entry."""

    files: Files
    schemas: SchemaLibrary
    settings: Settings
    retentions: Mapping[str, Duration | None]
    subscriptions: Mapping[str, Sequence[Subscription]]
    samples: Mapping[str, Sequence[Sample]]
    """Maps each entry's file to its samples."""


def build_event(form: dict[str, Any], where: Location, around: Surroundings) -> Event:
    """Most keys become attributes as they are written. The rest are worked out here."""
    name, version = form["eventType"], form["eventVersion"]
    levels = around.settings.classifications
    if "semantic" in form and "description" in form:
        cause = "The entry has both `semantic` and `description`, which mean the same."
        raise FindingsError.at(where.at("description"), "duplicate-key", cause, "Keep one of them.")
    stated = form.get("piiClassification")
    stated = stated and level_named(stated, levels.levels, where.at("piiClassification"))
    notes = _notes(form, "fields", where, levels.levels)
    header_notes = _notes(form, "headerFields", where, levels.levels)
    schema = read_schema(form, where, around.files, around.schemas)
    envelope = around.settings.envelope if form.get("envelope", True) and takes_envelope(schema) else None
    message = around.schemas.enclose(envelope, schema, name, version) if envelope else schema
    try:
        rows = _payload_rows(schema, message, envelope, lambda flat: classify(flat, notes, stated, levels))
    except FindingsError as error:
        schema = message = schema.as_source(error.findings) if schema else None
        if schema is None:
            raise
        rows = []
    envelope_fields = _envelope_fields(envelope, notes, around.settings)
    headers = around.schemas.read_json(form["headers"], where.at("headers")) if "headers" in form else None
    header_fields = tuple(classify(headers.flatten(), header_notes, None, levels)[1:]) if headers else ()
    of_payload = {stated} | {one.classification for some in (rows, notes.values()) for one in some}
    outside = (envelope_fields, header_fields, header_notes.values())
    around_it = {one.classification for some in outside for one in some}
    found = of_payload | (around_it if any(of_payload) else around_it & levels.personal)
    topic = form.get("topic", name)
    retention = form.get("retention", around.retentions.get(topic))
    folders = around.files.homes.as_own(where.file).split("/")[1:-1]
    written = {key.attribute: form.get(key.name, key.default) for key in ENTRY_KEYS if key.attribute}
    as_written: dict[str, Any] = {key: tuple(one) if isinstance(one, list) else one for key, one in written.items()}
    return partial(Event, **as_written)(
        location=where,
        domain=form.get("domain", folders[1] if len(folders) > 1 and folders[0].lower() == "events" else None),
        tags=tuple(dict.fromkeys(form.get("tags", ()))),
        semantic=form.get("semantic", form.get("description")),
        producers=tuple(dict.fromkeys(filter(None, [form.get("owner"), *form.get("producers", ())]))),
        consumers=tuple(one for one in around.subscriptions.get(name, ()) if one.version in (None, version)),
        owners=people(form.get("owners", ())),
        subjects=subjects_of(form, schema and message, around.settings.registry),
        topic=topic,
        topic_stated="topic" in form,
        also_on=tuple(one for one in dict.fromkeys(form.get("alsoOn", ())) if one != form.get("topic")),
        compatibility=mode_named(as_written["compatibility"]),
        retention=retention,
        kept_for=retention and longest([retention, *map(around.retentions.get, (topic, *form.get("alsoOn", ())))]),
        classification=stated,
        highest=max(found, key=levels.rank),
        correlation_id=_correlation_id(form.get("correlationId")),
        deprecation=_deprecation(form.get("deprecated", False), name),
        waivers=read_exemptions(form, "accept", where),
        excuses=read_exemptions(form, "excuses", where),
        notes=notes,
        header_notes=header_notes,
        extensions=extensions(form),
        values=form,
        samples=tuple(around.samples.get(where.file, ())),
        envelope=envelope,
        schema=schema,
        message=message,
        headers=headers,
        header_fields=header_fields,
        root=rows[0] if rows else None,
        fields=tuple(rows[1:]),
        envelope_fields=envelope_fields,
    )


def _payload_rows(
    schema: Schema | None,
    message: Schema | None,
    envelope: Envelope | None,
    classified: Callable[[Sequence[Field]], list[Field]],
) -> list[Field]:
    own = schema.flatten(envelope.payload if envelope else "") if schema else ()
    if not (own and message and envelope and envelope.describes_payload):
        return classified(own)
    root, *fields = [row for row in classified(message.flatten()) if paths.within(row.path, envelope.payload)]
    return [replace(root, parent=None, description=own[0].description, location=own[0].location), *fields]


def read_schema(form: Mapping[str, Any], where: Location, files: Files, schemas: SchemaLibrary) -> Schema | None:
    name = str(form.get("eventType", ""))
    if form.get("schema") not in (None, ""):
        return schemas.read(form["schema"], where.at("schema"), name)
    stem = stem_of(where.file)
    beside = files.with_stem(stem, SCHEMA_SUFFIXES)
    if len(beside) > 1:
        files.used.update(beside)
        message = Phrase("Both {one} and {other} could be this entry's schema.", one=beside[0], other=beside[1])
        raise FindingsError.at(where, "ambiguous-reference", message, "Name one with `schema`, or delete the other.")
    return schemas.read_file(beside[0], name=name) if beside else None


def schema_files(form: Mapping[str, Any], where: Location, files: Files) -> list[str]:
    """Gives the file that `read_schema` will read, if that shows without reading it."""
    written = form.get("schema")
    if written in (None, ""):
        return files.with_stem(stem_of(where.file), SCHEMA_SUFFIXES)
    try:
        return [locate(files, where, written.partition("#")[0])] if isinstance(written, str) else []
    except FindingsError:
        return []


def _notes(values: dict[str, Any], key: str, entry: Location, levels: Sequence[str]) -> dict[str, FieldNote]:
    forms = values.get(key, {})
    written = entry.source.data[key] if forms else {}
    typed = {paths.canonical(path): path for path, note in written.items() if isinstance(note, dict)}
    notes = {}
    for path, form in forms.items():
        where = entry.at(key, typed.get(path, path))
        level = form.get("classification")
        level = level and level_named(level, levels, where.at("classification"))
        notes[path] = FieldNote(
            where, level, form.get("justification"), form.get("openEnum", False), form.get("description")
        )
    return notes


def _envelope_fields(
    envelope: Envelope | None, notes: Mapping[str, FieldNote], settings: Settings
) -> tuple[Field, ...]:
    if not envelope:
        return ()
    own = {path: note for path, note in notes.items() if not paths.within(path, envelope.payload)}
    return tuple(classify(envelope.fields, own, None, settings.classifications)) if own else envelope.fields


def _correlation_id(form: str | dict[str, Any] | None) -> CorrelationId | None:
    if isinstance(form, dict):
        return CorrelationId(form["location"], form.get("description"))
    return CorrelationId(form) if form else None


def _deprecation(form: bool | dict[str, Any], event_type: str) -> Deprecation | None:
    if isinstance(form, bool):
        return Deprecation() if form else None
    replacement = Replacement.parse(form["replacedBy"], event_type) if "replacedBy" in form else None
    return Deprecation(form.get("since"), form.get("sunset"), replacement, form.get("lastPublished"), form.get("note"))
