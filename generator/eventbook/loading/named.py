"""Links the named resources, such as services and topics, to each other and to the events."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from eventbook.loading.flows import build_flow
from eventbook.loading.forms import placed
from eventbook.model.catalog import Domain, Named, Service, Team, Topic
from eventbook.model.event import Event, Subscription
from eventbook.model.grouping import grouped
from eventbook.model.resources import extensions

_Item = TypeVar("_Item")
Described = Mapping[str, Named]
"""Holds the resources of one kind that have a file of their own, by name."""


def by_name(name: str) -> tuple[str, str]:
    return name.casefold(), name


def _in_name_order(pairs: Iterable[tuple[str | None, _Item]], also: Iterable[str] = ()) -> dict[str, tuple[_Item, ...]]:
    """Gives the items of each name, with the names sorted. The names in `also` are there even without items."""
    groups = grouped(pairs)
    return {name: tuple(groups.get(name, ())) for name in sorted({*also, *filter(None, groups)}, key=by_name)}


def read_subscriptions(services: Described, known: Mapping[str, Sequence[Subscription]]) -> Iterator[Subscription]:
    """`known` has those that an earlier load has read, by the service's file."""
    for service in services.values():
        assert service.location
        if service.location.file in known:
            yield from known[service.location.file]
            continue
        for written, where in placed(service.values.get("consumes", ()), service.location.at("consumes")):
            item: dict[str, Any] = {"event": written} if isinstance(written, str) else written
            yield Subscription(
                service=service.name,
                event=item["event"],
                version=item.get("version"),
                group=item.get("group"),
                fields=tuple(item["fields"]) if item.get("fields") else None,
                effect=item.get("effect"),
                replay_guard=item.get("replayGuard"),
                tolerates_unknown_values=item.get("toleratesUnknownValues", False),
                description=item.get("description"),
                extensions=extensions(item),
                location=where,
            )


def link(
    described: Mapping[str, Described], events: Sequence[Event], subscriptions: Iterable[Subscription]
) -> dict[str, Described]:
    """Adds the resources that are only named, and what belongs to each. Other kinds stay as their files have them."""

    def each(
        kind: str, members: Iterable[tuple[str | None, _Item]], also: Iterable[str] = ()
    ) -> Iterator[tuple[str, Mapping[str, Any], Any, tuple[_Item, ...]]]:
        for name, own in _in_name_order(members, [*described[kind], *also]).items():
            file = described[kind].get(name) or Named(name, {}, None)
            yield name, file.values, file.location, own

    consumed = _in_name_order((one.service, one) for one in sorted(subscriptions, key=lambda one: by_name(one.event)))
    services = {}
    for name, values, where, own in each("service", ((name, event) for event in events for name in event.producers)):
        stated = values.get("team"), values.get("domain"), values.get("repository")
        services[name] = Service(name, values, where, *stated, own, consumed.get(name, ()))

    topics = {}
    carriers = ((name, event) for event in events for name in {event.topic, *event.also_on})
    for name, values, where, carried in each("topic", carriers):
        own = tuple(event for event in carried if event.topic == name)
        cleanup, protocol = tuple(sorted(set(values.get("cleanup", ())))), values.get("protocol", "").lower() or None
        settings = values.get("retention"), values.get("partitions"), cleanup, protocol, values.get("parameters", {})
        topics[name] = Topic(name, values, where, *settings, own, carried)

    members = _in_name_order((service.domain, service.name) for service in services.values())
    domains = {}
    for name, values, where, own in each("domain", ((event.domain, event) for event in events), members):
        publishers = (producer for event in own if event.kind == "event" for producer in event.producers)
        names = {*members.get(name, ()), *publishers}
        domains[name] = Domain(name, values, where, values.get("team"), own, tuple(sorted(names, key=by_name)))

    flows = {name: build_flow(file) for name, file in described["flow"].items()}

    owned = _in_name_order((domain.team, domain.name) for domain in domains.values())
    led = _in_name_order((flow.team, flow.name) for flow in flows.values())
    staff = ((one.team, one.name) for one in services.values())
    teams = {}
    for name, values, where, staffed in each("team", staff, [*owned, *led]):
        contact, handle = values.get("contact"), values.get("handle")
        teams[name] = Team(name, values, where, contact, handle, staffed, owned.get(name, ()), led.get(name, ()))
    return {**described, "service": services, "topic": topics, "team": teams, "domain": domains, "flow": flows}
