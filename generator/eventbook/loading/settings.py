"""Reads catalog.yaml."""

import re
from collections.abc import Sequence
from typing import Any

from eventbook.files.document import Document
from eventbook.loading.classify import classify, level_named
from eventbook.loading.forms import read_form
from eventbook.loading.remotes import links_in
from eventbook.loading.search_paths import search_paths_in
from eventbook.loading.subjects import read_registry
from eventbook.model import paths
from eventbook.model.catalog import Classifications, OtherEvents, Server, Settings
from eventbook.model.errors import FindingsError
from eventbook.model.event import Envelope
from eventbook.model.field import Field
from eventbook.model.location import Location
from eventbook.model.resources import SETTINGS, extensions
from eventbook.model.suggest import did_you_mean
from eventbook.schemas.library import SchemaLibrary

LEVELS = ("public", "internal-reference", "internal-business", "confidential-business", "pii", "sensitive-pii")
_PERSONAL = re.compile(r"^(?!non?[ _-]).*(pii|personal)", re.IGNORECASE)
_NO_FIELD = "The envelope's schema has no field `{field}`."
_USUAL_NAMES = {
    "type": ("eventType", "event_type", "type"),
    "version": ("eventVersion", "event_version", "version"),
    "payload": ("payload", "data"),
    "schemaRef": ("schemaRef", "schema_ref"),
    "producer": ("producer",),
}


def read_settings(document: Document, schemas: SchemaLibrary) -> Settings:
    form = read_form(document, SETTINGS.name)
    where = Location(document)
    classifications = _classifications(form, where)
    envelope = form.get("envelope")
    links = links_in(form, where)
    return Settings(
        title=form.get("title", "Event catalog"),
        version=form.get("version", "1.0.0"),
        description=form.get("description"),
        source_url=form.get("sourceUrl", "").rstrip("/") or None,
        codeowners=form.get("codeowners"),
        envelope=_envelope(envelope, where.at("envelope"), schemas, classifications) if envelope else None,
        other_events=OtherEvents(**form["otherEvents"]) if "otherEvents" in form else None,
        servers=tuple(_server(name, own, where.at("servers", name)) for name, own in form.get("servers", {}).items()),
        classifications=classifications,
        classify_each_field=form.get("classifyEachField", False),
        rules=form.get("rules", {}),
        type_pattern=form.get("naming", {}).get("type"),
        topic_pattern=form.get("naming", {}).get("topic"),
        members=links.members,
        hub=links.hub,
        registry=read_registry(form["registry"], where.at("registry")) if "registry" in form else None,
        search_paths=search_paths_in(form, where),
        extensions=extensions(form),
        values=form,
        location=where,
    )


def _classifications(form: dict[str, Any], where: Location) -> Classifications:
    levels = tuple(form.get("classifications", LEVELS))
    first = next((level for level in levels if _PERSONAL.match(level)), None)
    if "personalFrom" in form:
        first = level_named(form["personalFrom"], levels, where.at("personalFrom"))
    return Classifications(levels, frozenset(levels[levels.index(first) :] if first else ()))


def _server(name: str, form: dict[str, Any], where: Location) -> Server:
    if "@" in form["host"]:
        message = "`host` holds a login, which would be published in the catalog."
        raise FindingsError.at(where.at("host"), "invalid-value", message, "Remove everything up to the `@`.")
    return Server(
        name=name,
        host=form["host"],
        protocol=form["protocol"].lower(),
        protocol_version=form.get("protocolVersion"),
        pathname=form.get("pathname"),
        description=form.get("description"),
        variables=form.get("variables", {}),
        extensions=extensions(form),
    )


def _envelope(form: dict[str, Any], where: Location, schemas: SchemaLibrary, levels: Classifications) -> Envelope:
    schema = schemas.read_json(form["schema"], where.at("schema"))
    root, *rows = classify(schema.flatten(), {}, None, levels)
    declared = {row.path for row in rows}
    roles = {
        role: form.get(role) or next((name for name in names if name in declared), None)
        for role, names in _USUAL_NAMES.items()
    }
    for role in ("type", "version", "schemaRef", "producer"):
        _check_field(roles[role], rows, where.at(role))
    for header, path in form.get("headers", {}).items():
        _check_field(path, rows, where.at("headers", header))
    payload = roles["payload"]
    if not payload or not all(isinstance(step, str) for step in paths.parse(payload)):
        message = "The envelope does not say which of its fields holds the payload."
        raise FindingsError.at(where, "missing-key", message, "Add `payload: <field>`.")
    if any(payload != role and paths.within(role, payload) for role in roles.values() if role):
        raise FindingsError.at(where, "invalid-value", "The envelope's own fields cannot lie inside its payload.")
    if payload not in declared and (near := did_you_mean(payload, declared, "")):
        raise FindingsError.at(where.at("payload"), "invalid-value", _NO_FIELD, near, field=payload)
    return Envelope(
        schema=schema,
        fields=tuple(row for row in rows if not paths.within(row.path, payload)),
        payload=payload,
        type=roles["type"],
        version=roles["version"],
        schema_ref=roles["schemaRef"],
        producer=roles["producer"],
        headers=form.get("headers", {}),
        description=root.description,
        describes_payload=any(row.path != payload or row.declared for row in rows if paths.within(row.path, payload)),
        location=where,
    )


def _check_field(path: str | None, rows: Sequence[Field], where: Location) -> None:
    known = [row.path for row in rows if all(isinstance(step, str) for step in paths.parse(row.path))]
    if path and path not in known:
        remedy = did_you_mean(path, known, "Name one of its fields.")
        raise FindingsError.at(where, "invalid-value", _NO_FIELD, remedy, field=path)
