"""Headers say which event a record is. Binary messages need them, since their bytes say nothing of it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from eventbook.model.catalog import OtherEvents
from eventbook.model.event import Envelope, Event
from eventbook.model.version import Version, name_and_version
from eventbook.runtime import cloudevents
from eventbook.runtime.check import Check
from eventbook.runtime.deliveries import Delivery
from eventbook.runtime.identity import tag_among, version_of

EVENT_HEADER = "eventbook-event"
FINGERPRINT_HEADER = "eventbook-fingerprint"
_LONGEST = 500

_Check = TypeVar("_Check", bound=Check)


def own_headers(contract: Check, *, is_framed: bool) -> dict[str, str]:
    """Gives the headers that are the same on all of its records."""
    event = contract.entry
    if contract.encoding != "binary":
        return {cloudevents.CONTENT_TYPE: cloudevents.STRUCTURED} if cloudevents.is_structured(event) else {}
    headers = {EVENT_HEADER: label_of(event)}
    if not is_framed and (fingerprint := contract.binary_codec.fingerprint):
        headers[FINGERPRINT_HEADER] = fingerprint
    if tag := _header_tag(event):
        headers[tag[0]] = tag[1]
    refused = event.headers.violations(headers) if event.headers else ()
    forbidden = {one.pointer[0] for one in refused if one.pointer}
    return {name: text for name, text in headers.items() if name not in forbidden}


def label_of(event: Event) -> str:
    return f"{event.type}@{event.version}"


def has_known_name(contract: Check) -> bool:
    """Tells whether the catalog says by which name a header gives the event's type."""
    event = contract.entry
    return bool(event.envelope or header_tags(event))


def type_headers(envelope: Envelope | None) -> list[str]:
    """Gives the headers that may hold any event's type, in lower case."""
    copies = [name.lower() for name, path in envelope.headers.items() if path == envelope.type] if envelope else []
    return [*copies, cloudevents.TYPE_HEADER]


def header_tags(event: Event) -> set[tuple[str, str]]:
    """Gives each header that has a constant for the event: its name in lower case, and that value."""
    return {(tag[0].lower(), tag[1]) for tag in (_header_tag(event), _cloud_event_tag(event)) if tag}


def _header_tag(event: Event) -> tuple[str, str] | None:
    """Gives a constant of the entry's own headers that names the event: `ce_type`, or one that spells out its type."""
    for row in event.header_fields:
        if row.path == cloudevents.TYPE_HEADER and row.values and len(row.values) == 1:
            return row.path, str(row.values[0])
    return tag_among(event.header_fields, event)


def _cloud_event_tag(event: Event) -> tuple[str, str] | None:
    """Gives the `ce_type` of a CloudEvent whose own schema describes the whole event."""
    values = event.rows["type"].values if cloudevents.is_cloud_event(event) and not event.envelope else None
    return (cloudevents.TYPE_HEADER, str(values[0])) if values and len(values) == 1 else None


class Label(NamedTuple, Generic[_Check]):
    """This is what a record's headers say that it is."""

    header: str
    contracts: Sequence[_Check]
    """These are the versions that it allows. There are none for an event that the catalog lacks."""
    is_foreign: bool = False
    """The name is not in the catalog, and comes from a header whose names need not be the catalog's."""


class Labels(Generic[_Check]):
    def __init__(self, by_type: Mapping[str, Sequence[_Check]], envelope: Envelope | None, others: OtherEvents) -> None:
        self._by_type, self._others = by_type, others
        copies = {path: name.lower() for name, path in envelope.headers.items()} if envelope else {}
        self._type_headers = type_headers(envelope)
        self._version_header = copies.get(envelope.version or "") if envelope else None

    @cached_property
    def _by_constant(self) -> dict[str, dict[str, list[_Check]]]:
        """Holds, by a header's name and value, the contracts that declare that constant."""
        found: dict[str, dict[str, list[_Check]]] = {
            name: {value: [] for value in values} for name, values in self._others.headers.items()
        }
        for contract in (one for versions in self._by_type.values() for one in versions):
            for name, text in header_tags(contract.entry):
                found.setdefault(name, {}).setdefault(text, []).append(contract)
        return found

    def of(self, delivery: Delivery) -> Label[_Check] | None:
        if (own := delivery.header(EVENT_HEADER)) is not None:
            return Label(EVENT_HEADER, self._versions(*name_and_version(own[:_LONGEST])))
        foreign: Label[_Check] | None = None
        for header in (*self._by_constant, *self._type_headers):
            if (name := delivery.header(header)) is None:
                continue
            if (declaring := self._by_constant.get(header, {}).get(name)) is not None:
                return Label(header, declaring)
            if name in self._by_type:
                version = delivery.header(self._version_header) if self._version_header else None
                return Label(header, self._versions(name, version_of(version)))
            foreign = foreign or Label(header, (), is_foreign=True)
        return foreign

    def _versions(self, name: str, version: Version | None) -> Sequence[_Check]:
        return [one for one in self._by_type.get(name, ()) if version is None or one.entry.version == version]
