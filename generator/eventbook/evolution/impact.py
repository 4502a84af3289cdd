"""Says whom a change to some events would reach, and what lies downstream of them."""

from collections.abc import Sequence
from typing import NamedTuple

from eventbook.evolution.reach import flows_of, reach
from eventbook.evolution.rows import Rows
from eventbook.model.catalog import Catalog, Flow, Service
from eventbook.model.event import Event, Subscription
from eventbook.model.grouping import grouped
from eventbook.model.network import downstream


class Consumer(NamedTuple):
    service: Service
    event: Event
    subscription: Subscription


class Further(NamedTuple):
    """A service further downstream does not consume the events themselves."""

    service: Service
    distance: int
    """Counts the services on the shortest way there, itself included. The consumers are at 1."""
    through: tuple[Event, ...]


class Impact(NamedTuple):
    events: Sequence[Event]
    service: Service | None
    field: str | None
    """This is the path of a field or, in an event that has no such field, of a header."""
    consumers: Sequence[Consumer]
    teams: Sequence[str]
    flows: Sequence[Flow]
    downstream: Sequence[Further]

    @property
    def is_of_header(self) -> bool:
        return self.field is not None and not any(event.field(self.field) for event in self.events)


def impact_of(
    catalog: Catalog, events: Sequence[Event], field: str | None = None, service: Service | None = None
) -> Impact:
    """`service` is given where `events` are all that it publishes."""
    reached = {event: reach(event.consumers, [catalog], _paths_to(event, field)) for event in events}
    consumers = [
        Consumer(catalog.services[one.service], event, one) for event in events for one in reached[event].subscriptions
    ]
    teams = sorted({team for one in reached.values() for team in one.teams})
    flows = set(flows_of(events, [catalog], service.name if service else None))
    own_flows = [flow for name, flow in catalog.flows.items() if name in flows]
    return Impact(events, service, field, consumers, teams, own_flows, _further(catalog, consumers, service))


def _paths_to(event: Event, field: str | None) -> tuple[str, ...]:
    """A field of a reused type is also read through that type's other uses. A header reaches every consumer."""
    return (field, *Rows(list(event.rows.values())).aliases(field)) if field and event.field(field) else ()


def _further(catalog: Catalog, consumers: Sequence[Consumer], origin: Service | None) -> list[Further]:
    edges = downstream(catalog, (one.service.name for one in consumers))
    through = grouped(
        (name, event)
        for event, count in edges.items()
        if isinstance(event, Event)
        for name in event.consumer_names
        if edges[name] == count + 1 and not (origin and name == origin.name)
    )
    found = (Further(catalog.services[name], edges[name] // 2 + 1, tuple(own)) for name, own in through.items())
    return sorted(found, key=lambda one: (one.distance, one.service.name))
