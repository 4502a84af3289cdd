"""Reads `registry` in catalog.yaml, and names each event's subjects as Confluent's serializers do."""

from collections.abc import Mapping
from typing import Any

from eventbook.model.errors import FindingsError
from eventbook.model.location import Location
from eventbook.model.registry import RegistrySettings
from eventbook.model.schema import Schema
from eventbook.schemas.languages import BY_NAME


def read_registry(form: Mapping[str, Any], where: Location) -> RegistrySettings:
    if "@" in form.get("url", ""):
        message = "`url` holds a login, which everyone who can read the repository would see."
        remedy = "Remove everything up to the `@`, and set EVENTBOOK_REGISTRY_USER and EVENTBOOK_REGISTRY_PASSWORD."
        raise FindingsError.at(where.at("url"), "invalid-value", message, remedy)
    level = form.get("compatibility")
    return RegistrySettings(form.get("url"), form.get("subjects"), level and level.upper().replace("-", "_"))


def subjects_of(entry: Mapping[str, Any], message: Schema | None, registry: RegistrySettings | None) -> tuple[str, ...]:
    """Gives none where the strategy needs something that the entry does not state."""
    if entry.get("subject"):
        return tuple(dict.fromkeys(entry["subject"]))
    registrar = BY_NAME[message.language].registrar if message and message.source_text is None else None
    if not (registry and registry.subjects and message and registrar):
        return ()
    if registry.subjects == "schema-ref":
        return (entry["schemaRef"],) if "schemaRef" in entry else ()
    record = registrar().record_name(message, entry["eventType"])
    if registry.subjects == "record":
        return (record,) if record else ()
    ending = "value" if registry.subjects == "topic" else record
    topics = dict.fromkeys((entry["topic"], *entry.get("alsoOn", ()))) if "topic" in entry else {}
    if not ending or any("{" in topic for topic in topics):
        return ()
    return tuple(f"{topic}-{ending}" for topic in topics)
