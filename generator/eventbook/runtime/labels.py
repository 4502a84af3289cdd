"""Headers that say which event a record is. Binary messages need them, since their bytes say nothing of it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from eventbook.model.event import Envelope, Event
from eventbook.model.version import Version, name_and_version
from eventbook.runtime import cloudevents
from eventbook.runtime.check import Check
from eventbook.runtime.deliveries import Delivery
from eventbook.runtime.identity import own_tag, tag_among

EVENT_HEADER = "eventbook-event"
FINGERPRINT_HEADER = "eventbook-fingerprint"

_Check = TypeVar("_Check", bound=Check)


def labels_of(event: Event, fingerprint: str | None) -> dict[str, str]:
    """Gives the headers of a binary message, apart from those that the entry's own schema for headers forbids."""
    labels = {EVENT_HEADER: f"{event.type}@{event.version}"}
    if fingerprint:
        labels[FINGERPRINT_HEADER] = fingerprint
    if tag := tag_among(event.header_fields, event):
        labels[tag[0]] = tag[1]
    refused = event.headers.violations(labels) if event.headers else ()
    forbidden = {one.pointer[0] for one in refused if one.pointer}
    return {name: text for name, text in labels.items() if name not in forbidden}


class Labels(Generic[_Check]):
    def __init__(self, by_type: Mapping[str, Sequence[_Check]], envelope: Envelope | None) -> None:
        self._by_type = by_type
        copies = {path: name.lower() for name, path in envelope.headers.items()} if envelope else {}
        self._type_header = copies.get(envelope.type or "") if envelope else None
        self._version_header = copies.get(envelope.version or "") if envelope else None

    @cached_property
    def _by_constant(self) -> dict[str, dict[str, list[_Check]]]:
        """Holds, by a header's name and value, the contracts that declare that constant."""
        found: dict[str, dict[str, list[_Check]]] = {}
        for contract in (one for versions in self._by_type.values() for one in versions):
            event = contract.entry
            if tag := tag_among(event.header_fields, event):
                found.setdefault(tag[0].lower(), {}).setdefault(tag[1], []).append(contract)
            if cloudevents.is_cloud_event(event) and (tag := own_tag(event)) and tag[0] == "type":
                found.setdefault(cloudevents.TYPE_HEADER, {}).setdefault(tag[1], []).append(contract)
        return found

    def named_by(self, delivery: Delivery) -> Sequence[_Check] | None:
        """Gives the versions that the headers allow: none for an unknown event, and `None` if they name no event."""
        if not delivery.headers:
            return None
        if (label := delivery.header(EVENT_HEADER)) is not None:
            return self._versions(*name_and_version(label[:500]))
        stated = {name: text for name in self._by_constant if (text := delivery.header(name)) is not None}
        for name, text in stated.items():
            if text in self._by_constant[name]:
                return self._by_constant[name][text]
        for header in (self._type_header, cloudevents.TYPE_HEADER):
            if header and (event_type := delivery.header(header)) is not None:
                version = delivery.header(self._version_header or "")
                return self._versions(event_type, Version.in_message(version[:200]) if version else None)
        return () if stated else None

    def _versions(self, name: str, version: Version | None) -> Sequence[_Check]:
        return [one for one in self._by_type.get(name, ()) if version is None or one.entry.version == version]
