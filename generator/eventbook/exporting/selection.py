"""Picks a service's events, and names them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from eventbook.model.catalog import Catalog, Service
from eventbook.model.errors import FindingsError, UsageError
from eventbook.model.event import Event, Subscription
from eventbook.model.grouping import grouped
from eventbook.model.suggest import did_you_mean
from eventbook.model.version import labelled
from eventbook.render.names import digest
from eventbook.runtime.identity import own_tag
from eventbook.schemas.exports import type_name

_LONGEST_NAME = 80


class Chosen(NamedTuple):
    event: Event
    name: str
    """It names the event's files and types. Version 2.1 is `V2Dot1`, since generators would make `V21` of `V2_1`."""
    is_produced: bool
    subscriptions: Sequence[Subscription]

    @property
    def is_used(self) -> bool:
        """One that is not used is another version of one that is, and is needed only to tell their messages apart."""
        return self.is_produced or bool(self.subscriptions)


def chosen_for(catalog: Catalog, service: Service) -> list[Chosen]:
    consumed = grouped((event, one) for one in service.consumes for event in _events_of(catalog, one))
    produced = set(service.produces)
    used = produced | consumed.keys()
    if not used:
        raise UsageError("`{name}` produces and consumes nothing, so there is nothing to export.", name=service.name)
    needed = used | {other for event in used for other in catalog.versions[event.type] if _may_pass_for(other, event)}
    events = [event for event in catalog.events if event in needed]
    names = _names(event.type for event in events)
    return [
        Chosen(
            event,
            f"{names[event.type]}V{'Dot'.join(map(str, event.version.numbers))}",
            event in produced,
            consumed.get(event, ()),
        )
        for event in events
    ]


def _events_of(catalog: Catalog, subscription: Subscription) -> Sequence[Event]:
    if found := catalog.find(subscription.event, subscription.version):
        return found
    versions = ", ".join(str(one.version) for one in catalog.find(subscription.event))
    remedy = f"Name one of its versions: {versions}." if versions else None
    raise FindingsError.at(
        subscription.location,
        "unknown-version" if versions else "unknown-event",
        "`{service}` consumes `{event}`, which the catalog does not have.",
        remedy or did_you_mean(subscription.event, catalog.versions, "Add its entry, or remove the subscription."),
        service=subscription.service,
        event=labelled(subscription.event, subscription.version),
    )


def states_its_version(event: Event) -> bool:
    return bool(event.envelope and event.envelope.version and event.always_has(event.envelope.version))


def _may_pass_for(other: Event, event: Event) -> bool:
    """Says whether only its schema or its `schemaRef` tells a message of another version from one of `event`."""
    if event.envelope and states_its_version(other):
        return False
    tag, own = own_tag(other), own_tag(event)
    return not (tag and own and tag[0] == own[0] and tag[1] != own[1] and other.always_has(tag[0]))


def _names(types: Iterable[str]) -> dict[str, str]:
    """Types whose names would differ only in letter case, or lose letters, get a digest of their own."""
    names = {one: type_name(one) for one in types}
    names = {one: name if name[:1].isalpha() else f"Event{name}" for one, name in names.items()}
    uses = Counter(map(str.lower, names.values()))
    return {
        one: name
        if (uses[name.lower()] == 1 and one.isascii() and len(name) <= _LONGEST_NAME)
        else name[:_LONGEST_NAME] + digest(one).upper()
        for one, name in names.items()
    }
