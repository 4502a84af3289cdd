"""Finds the services, teams, domains, topics and flows that were renamed, so that each rename is one change."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from eventbook.loading.named import link
from eventbook.model.catalog import Catalog, Domain, Flow, Named, Service, Team, Topic
from eventbook.model.event import Event
from eventbook.model.grouping import grouped

_KINDS = ("service", "team", "domain", "topic", "flow")
"""A team is known by its services, so they come first."""
_MOST_SHARERS = 8
"""A mark that more new resources share tells none of them apart, and following it would cost the square."""


class Rename(NamedTuple):
    kind: str
    before: Named
    after: Named


def under_new_names(base: Catalog, head: Catalog) -> tuple[Catalog, list[Rename]]:
    """Gives the base as if it had used the head's names, so that all else that differs is still compared."""
    renames: list[Rename] = []
    for kind in _KINDS:
        old, new = base.resources[kind], head.resources[kind]
        if names := _matches({k: v for k, v in old.items() if k not in new}, {k: new[k] for k in new if k not in old}):
            renames += [Rename(kind, old[was], new[now]) for was, now in names.items()]
            base = _renamed(base, kind, names, head)
    return base, renames


def _matches(gone: Mapping[str, Named], fresh: Mapping[str, Named]) -> dict[str, str]:
    """A name that goes and one that comes are one resource if they have one file, or share most of their marks."""
    marks = {name: _marks(one) for name, one in fresh.items()} if gone else {}
    holders = grouped((mark, name) for name, own in marks.items() for mark in own)
    by_file = {one.location.file: name for name, one in fresh.items() if one.location}
    scored = []
    for was, old in gone.items():
        own, in_same_file = _marks(old), by_file.get(old.location.file) if old.location else None
        telling = (holders[mark] for mark in own if 0 < len(holders.get(mark, ())) <= _MOST_SHARERS)
        for now in {name for names in telling for name in names} | ({in_same_file} if in_same_file else set()):
            shared = own & marks[now]
            likeness = len(shared) / max(1, len(own | marks[now]))
            # With no file, a new name on one event or service is a move. So is a new owner of any number of events.
            described = old.location or (len(shared) > 1 and not isinstance(old, Service))
            if now == in_same_file or (likeness > 1 / 2 and described):
                scored.append((-likeness, was, now))
    names: dict[str, str] = {}
    taken: set[str] = set()
    for _, was, now in sorted(scored):
        if was not in names and now not in taken:
            names[was] = now
            taken.add(now)
    return names


def _marks(one: Named) -> set[Hashable]:
    """Gives what belongs to it, and what its file says of it."""
    marks: set[Hashable] = {(key, one.values[key]) for key in ("description", "repository") if key in one.values}
    if isinstance(one, Service):
        marks |= {("produces", event.type) for event in one.produces}
        marks |= {("consumes", subscription.event) for subscription in one.consumes}
    elif isinstance(one, Team):
        marks |= {("service", name) for name in one.services} | {("domain", name) for name in one.domains}
    elif isinstance(one, Domain):
        marks |= {event.label for event in one.events if one.location or "domain" in event.values}
    elif isinstance(one, Topic):
        marks |= {event.label for event in one.carried if one.name in event.stated_topics}
    elif isinstance(one, Flow):
        marks |= {(step.id, step.label) for step in one.steps}
    return marks


def _renamed(base: Catalog, kind: str, names: Mapping[str, str], head: Catalog) -> Catalog:
    def name_of(name: str) -> str:
        return names.get(name, name)

    def restated(values: Mapping[str, Any]) -> dict[str, Any]:
        """A file, and each step of a flow, names a resource under the key of its kind."""
        found = {**values, kind: name_of(values[kind])} if kind in values else dict(values)
        if "steps" in found:
            found["steps"] = list(map(restated, found["steps"]))
        if kind == "service" and "sharedBy" in found:
            found["sharedBy"] = list(map(name_of, found["sharedBy"]))
        return found

    def event_of(event: Event) -> Event:
        if kind == "service":
            consumers = tuple(one._replace(service=name_of(one.service)) for one in event.consumers)
            owner, producers = event.owner and name_of(event.owner), tuple(map(name_of, event.producers))
            return replace(event, owner=owner, producers=producers, consumers=consumers)
        if kind == "domain":
            return replace(event, domain=event.domain and name_of(event.domain))
        if kind == "topic":  # an event that goes elsewhere has a move of its own to report
            follows = all(one.topic == name_of(event.topic) for one in head.find(event.type, event.version))
            topic = name_of(event.topic) if follows else event.topic
            return replace(event, topic=topic, also_on=tuple(map(name_of, event.also_on)))
        return event

    described: dict[str, dict[str, Named]] = {own_kind: {} for own_kind in base.resources}
    for own_kind, resources in base.resources.items():
        for one in resources.values():
            name = name_of(one.name) if own_kind == kind else one.name
            if one.location:
                described[own_kind][name] = replace(one, name=name, values=restated(one.values))
    subscriptions = [one for service in base.services.values() for one in service.consumes]
    if kind == "service":
        subscriptions = [one._replace(service=name_of(one.service)) for one in subscriptions]
    events = tuple(map(event_of, base.events))
    return replace(base, events=events, resources=link(described, events, subscriptions))
