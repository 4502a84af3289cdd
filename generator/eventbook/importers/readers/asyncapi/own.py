"""Reads eventbook's own documents, whose `x-` keys hold all that the contracts said."""

import re
from collections.abc import Collection
from typing import Any

from eventbook.importers.model import LONGEST_TYPE, Form, Imported, ImportedEvent, stated
from eventbook.importers.readers.asyncapi.infrastructure import read_topic
from eventbook.importers.readers.asyncapi.layers import Layers, own_extensions, with_set_aside
from eventbook.importers.readers.asyncapi.outline import Message, Outline
from eventbook.importers.readers.extraction import Extractor
from eventbook.importers.readers.options import Options
from eventbook.importers.readers.sources import SourceFiles, value_at
from eventbook.importers.values import add_sample, as_list, mapping, scalar, scalars
from eventbook.loading.settings import LEVELS
from eventbook.model import paths
from eventbook.model.entry_keys import ENTRY_KEYS
from eventbook.model.errors import FindingsError
from eventbook.model.location import Location
from eventbook.model.resources import NAMED_KINDS, TOPIC
from eventbook.model.version import Version


def _exported(*names: str) -> dict[str, str]:
    """`replayGuard` is exported as `x-replay-guard`."""
    return {"x-" + re.sub("[A-Z]", r"-\g<0>", name).lower(): name for name in names}


_OF_AN_ENTRY = {key.exported: key.name for key in ENTRY_KEYS if key.exported} | _exported("owners", "alsoOn")
_OF_THE_CATALOG = _exported("classifications", "personalFrom")
_OF_A_TOPIC = _exported("protocol", "retention", "partitions", "cleanup", "sharedBy", "owners")
_OF_A_SUBSCRIPTION = _exported("group", "effect", "replayGuard", "toleratesUnknownValues") | {"x-reads": "fields"}
_DERIVED_ON_A_MESSAGE = ("x-event-version", "x-consumers", "x-highest-classification", "x-fields", "x-envelope")
_DERIVED_IN_INFO = ("x-envelope", "x-generated-by", "x-team")
_DEFAULTS: Form = {key.name: key.default for key in ENTRY_KEYS if isinstance(key.default, str)}
_DEFAULTS["classifications"] = list(LEVELS)
_NAMES, _LISTS_OF_NAMES = ("owner", "topic", "domain", "group"), ("producers", "replies", "alsoOn")
"""Joining needs these before the loader has checked them."""
_COPIED_HEADERS = {"$ref": "#/components/schemas/.envelope-headers"}


def _form(given: Any, names: dict[str, str], derived: Collection[str]) -> Form:
    """eventbook writes the `x-` keys in `names` and `derived` there. Any other is the user's own, and is kept."""
    form: Form = {}
    for key, value in mapping(given).items():
        if key.startswith("x-") and key not in derived:
            form |= {names[key]: value} if key in names else own_extensions({key: value})
    form |= {key: scalar(form[key]) for key in _NAMES if key in form}
    form |= {key: scalars(form[key]) for key in _LISTS_OF_NAMES if key in form}
    return stated({key: value for key, value in form.items() if value != _DEFAULTS.get(key)})


def read_own(files: SourceFiles, root: Location, outline: Outline, imported: Imported, options: Options) -> None:
    document = root.source.data
    info = mapping(document.get("info"))
    is_of_a_service = "x-services" not in document
    settings = _form(info, _OF_THE_CATALOG, (*_DERIVED_IN_INFO, "x-service") if is_of_a_service else _DERIVED_IN_INFO)
    if "classifications" not in settings and settings.get("personalFrom") == "pii":
        del settings["personalFrom"]
    imported.settings |= stated(version=scalar(info.get("version"))) | settings
    for kind in (kind for kind in NAMED_KINDS if kind is not TOPIC):  # topics are the document's channels
        for one in map(mapping, as_list(document.get(f"x-{kind.folder}"))):
            if name := scalar(one.get("name")):
                described = {key: one[key] for key in one if key not in ("name", "consumes")}
                imported.named[kind][name] = with_set_aside(described)
    if is_of_a_service:
        about = {"team": info.get("x-team"), "description": imported.settings.pop("description", None)}
        about |= {key: mapping(info.get("x-service")).get(key) for key in ("title", "owners")}
        imported.services[imported.name] = stated(about)
    for channel, address in outline.channels.items():
        if address is None:
            continue
        with outline.reporting(f"The description of `{address}`"):
            given = read_topic(files, channel, {})
            topic = stated({key: given.get(key) for key in ("title", "description", "parameters")})
            written = mapping(value_at(channel))
            names = _OF_A_TOPIC | (_exported("parameters") if "x-address" in written else {})
            imported.named[TOPIC][address] = topic | _form(written, names, ["x-address"])
    roles = mapping(info.get("x-envelope"))
    reader = _Reader(files, imported, roles if roles and options.takes_envelope(roles) else {})
    for message in outline.messages.values():
        with outline.reporting(f"The message `{message.where.pointer[-1]}`"):
            reader.read(message)


class _Reader:
    def __init__(self, files: SourceFiles, imported: Imported, envelope: Form) -> None:
        self._files, self._imported, self._envelope = files, imported, envelope
        self._extractor = Extractor(files, imported)

    def read(self, message: Message) -> None:
        layers = Layers(self._files, message.where)
        given = mapping(value_at(layers.where))
        version = Version.in_message(given.get("x-event-version"))
        if not version or not scalar(given.get("name")):
            raise FindingsError.at(layers.where, "missing-key", "It has no `name`, or no `x-event-version`.")
        if message.address != given.get("x-topic") and message.address in scalars(given.get("x-also-on")):
            return  # its own channel lists it too
        event = ImportedEvent(scalar(given["name"])[:LONGEST_TYPE], version, self._entry(given, message.address))
        self._schemas(event, layers.where, unwrap=bool(self._envelope and given.get("x-envelope")))
        for example in map(mapping, as_list(given.get("examples"))):
            add_sample(event, scalar(example.get("name")), example.get("payload"))
        self._imported.events.append(event)
        for use in message.uses:
            if use.operation and not use.sends:
                operation = mapping(value_at(use.operation.where))
                subscription = {"event": event.type, "version": version.value}
                subscription |= stated(description=operation.get("description"))
                subscription |= _form(operation, _OF_A_SUBSCRIPTION, ["x-service"])
                name = scalar(operation.get("x-service")) or self._imported.name
                service = self._imported.services.setdefault(name, {})
                service.setdefault("consumes", []).append(subscription)

    def _entry(self, given: dict[str, Any], address: str | None) -> Form:
        entry = _form(given, _OF_AN_ENTRY, _DERIVED_ON_A_MESSAGE)
        if entry.get("retention") == self._imported.named[TOPIC].get(address or "", {}).get("retention"):
            entry.pop("retention", None)
        content_type, label = given.get("contentType"), f"{given['name']} v{given['x-event-version']}"
        payload = mapping(given.get("payload"))
        usual = "avro/binary" if "avro" in scalar(payload.get("schemaFormat")) else "application/json"
        usual = "application/x-protobuf" if "x-schema-message" in payload else usual
        correlation = mapping(given.get("correlationId"))
        return entry | stated(
            producers=[name for name in as_list(entry.pop("producers", None)) if name != entry.get("owner")],
            title=given.get("title") if given.get("title") != label else None,
            semantic=given.get("description"),
            tags=[mapping(tag).get("name") for tag in as_list(given.get("tags"))],
            correlationId=correlation if "description" in correlation else correlation.get("location"),
            contentType=None if content_type == usual else content_type,
        )

    def _schemas(self, event: ImportedEvent, message: Location, *, unwrap: bool) -> None:
        payload, headers = message.at("payload"), message.at("headers")
        if unwrap:
            if self._imported.envelope is None:
                self._imported.envelope = self._extractor.json_schema(payload.at("allOf", 0))
                self._imported.settings["envelope"] = self._envelope
            steps = paths.parse(self._envelope["payload"])
            payload = payload.at("allOf", 1, *(part for step in steps for part in ("properties", str(step))))
            event.whole_message = False
            if value_at(headers.at("allOf", 0)) == _COPIED_HEADERS:
                headers = headers.at("allOf", 1)
        event.schema = self._extractor.read(payload, event=event)
        if not (unwrap and value_at(headers) == _COPIED_HEADERS):
            event.headers = self._extractor.read(headers)
