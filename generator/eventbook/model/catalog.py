"""A catalog is everything under `contracts/`, as one immutable value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from eventbook.model.duration import Duration
from eventbook.model.event import Envelope, Event, Exemption, Subscription
from eventbook.model.finding import Severity
from eventbook.model.flow import Step
from eventbook.model.grouping import grouped
from eventbook.model.location import Location, Source
from eventbook.model.members import Hub, Member
from eventbook.model.person import Person, people
from eventbook.model.registry import RegistrySettings
from eventbook.model.resources import extensions
from eventbook.model.secrets import Secret
from eventbook.model.secrets.contracts import secrets_by_file
from eventbook.model.version import Version, labelled


class Classifications(NamedTuple):
    """These are a catalog's levels of sensitivity, and those of them that count as personal."""

    levels: tuple[str, ...]
    """The levels are in order, lowest first."""
    personal: frozenset[str]

    def rank(self, level: str | None) -> int:
        """Gives -1 for none, and for a level that this catalog does not have."""
        return self.levels.index(level) if level in self.levels else -1


class Server(NamedTuple):
    name: str
    host: str
    protocol: str
    protocol_version: str | None
    pathname: str | None
    description: str | None
    variables: Mapping[str, Any]
    extensions: Mapping[str, Any]


class OtherEvents(NamedTuple):
    """This is how to know the events that share a catalog's topics, but are not in it."""

    fields: Mapping[str, Sequence[str]] = {}
    """Maps a field's path to the values there that name such an event."""
    headers: Mapping[str, Sequence[str]] = {}
    """Maps a header's name, in lower case, to the values that name such an event."""
    records: Mapping[str, Sequence[str]] = {}
    """These are the full names of their binary schemas, by topic. A digest stands in where a name will not do."""
    schemas: Mapping[str, Sequence[str]] = {}
    """These are the titles or digests of their JSON Schemas, where a message does not say its type, by topic."""


class Settings(NamedTuple):
    """Settings are what catalog.yaml says of the whole catalog."""

    title: str
    version: str
    description: str | None
    source_url: str | None
    codeowners: str | None
    """This path starts at the top of the git checkout."""
    envelope: Envelope | None
    other_events: OtherEvents | None
    """It is set where the catalog is an exported part of another."""
    servers: tuple[Server, ...]
    classifications: Classifications
    classify_each_field: bool
    rules: Mapping[str, Severity | Literal["off"]]
    type_pattern: str | None
    topic_pattern: str | None
    members: Mapping[str, Member]
    hub: Hub | None
    registry: RegistrySettings | None
    search_paths: tuple[str, ...]
    """A schema's imports are looked for in these folders, whose paths start at the catalog's root."""
    extensions: Mapping[str, Any]
    values: Mapping[str, Any]
    """Holds what the file states, by key."""
    location: Location

    @property
    def severities(self) -> dict[str, Severity | Literal["off"]]:
        """Gives `rules` by each rule's id, however its name was typed."""
        return {name.lower(): severity for name, severity in self.rules.items()}


@dataclass(frozen=True, slots=True)
class Named:
    """A named resource exists as soon as something names it. Its own file, if it has one, only adds to it."""

    name: str
    values: Mapping[str, Any]
    """Holds what its file states, by key."""
    location: Location | None

    @property
    def title(self) -> str | None:
        return self.values.get("title")

    @property
    def display(self) -> str:
        return self.title or self.name

    @property
    def owners(self) -> tuple[Person, ...]:
        return people(self.values.get("owners", ()))

    @property
    def description(self) -> str | None:
        return self.values.get("description")

    @property
    def extensions(self) -> Mapping[str, Any]:
        return extensions(self.values)


@dataclass(frozen=True, slots=True)
class Service(Named):
    team: str | None
    domain: str | None
    repository: str | None
    produces: tuple[Event, ...]
    consumes: tuple[Subscription, ...]


@dataclass(frozen=True, slots=True)
class Topic(Named):
    retention: Duration | None
    partitions: int | None
    cleanup: tuple[str, ...]
    protocol: str | None
    parameters: Mapping[str, Any]
    events: tuple[Event, ...]
    """These have it as their `topic`."""
    carried: tuple[Event, ...]
    """These are its `events`, and those that name it in `alsoOn`."""

    @property
    def stated(self) -> bool:
        """It is false for a topic that exists only as the default of an event that states none."""
        return self.location is not None or any(self.name in event.stated_topics for event in self.carried)

    @property
    def shared_by(self) -> tuple[str, ...]:
        """Gives the services that have agreed to own events on it side by side."""
        return tuple(self.values.get("sharedBy", ()))

    @property
    def agreed_retention(self) -> Duration | None:
        """Gives the topic's own retention, or else the one that its events state."""
        stated = {event.retention for event in self.events} - {None}
        return self.retention or (stated.pop() if len(stated) == 1 else None)


@dataclass(frozen=True, slots=True)
class Team(Named):
    contact: str | None
    handle: str | None
    """It mentions the team on GitHub or GitLab, and starts with `@`."""
    services: tuple[str, ...]
    domains: tuple[str, ...]
    flows: tuple[str, ...]

    @property
    def members(self) -> tuple[Person, ...]:
        return people(self.values.get("members", ()))


@dataclass(frozen=True, slots=True)
class Domain(Named):
    team: str | None
    events: tuple[Event, ...]
    services: tuple[str, ...]
    """These services state it as their domain, or publish its events. To send it a command or a query is not enough."""


@dataclass(frozen=True, slots=True)
class Flow(Named):
    team: str | None
    steps: tuple[Step, ...]
    by_id: Mapping[str, Step]
    """Where two steps share an id, this holds the first."""
    excuses: tuple[Exemption, ...]
    """Each has the id of its step as its field."""


class Stray(NamedTuple):
    """A stray file looks like a schema, a sample or a flow, but nothing picks it up."""

    kind: str
    file: str
    cause: str
    remedy: str
    fields: frozenset[str] = frozenset()
    """A schema declares these at its top."""
    line: int = 1


@dataclass(frozen=True, eq=False)
class Catalog:
    """A catalog holds all that was loaded. Each collection is sorted by name, then by version, oldest first."""

    settings: Settings
    events: tuple[Event, ...]
    resources: Mapping[str, Mapping[str, Any]]
    """Holds the `Named` resources by the name of their kind, and then by their own."""
    strays: tuple[Stray, ...]
    sources: tuple[Source, ...]
    """These are all the files that it was read from."""
    is_publishable: bool = False
    """It has been searched for secrets, and was read without any that were found."""

    @property
    def services(self) -> Mapping[str, Service]:
        return self.resources["service"]

    @property
    def topics(self) -> Mapping[str, Topic]:
        return self.resources["topic"]

    @cached_property
    def stated_topics(self) -> Mapping[str, Topic]:
        return {name: topic for name, topic in self.topics.items() if topic.stated}

    @property
    def teams(self) -> Mapping[str, Team]:
        return self.resources["team"]

    @property
    def domains(self) -> Mapping[str, Domain]:
        return self.resources["domain"]

    @property
    def flows(self) -> Mapping[str, Flow]:
        return self.resources["flow"]

    @cached_property
    def versions(self) -> Mapping[str, tuple[Event, ...]]:
        """Gives the versions of each event type."""
        by_type = grouped((event.type, event) for event in self.events)
        return {name: tuple(events) for name, events in by_type.items()}

    @cached_property
    def secrets(self) -> Mapping[Source, Sequence[Secret]]:
        return secrets_by_file(self.sources, self.events)

    def find(self, event_type: str, version: Version | None = None) -> tuple[Event, ...]:
        """Gives that version of an event if it exists or, with no version given, all of them."""
        found = self.versions.get(event_type, ())
        return found if version is None else tuple([one for one in found if one.version.numbers == version.numbers])

    def events_of(self, step: Step) -> tuple[Event, ...]:
        return self.find(step.name, step.version) if step.kind == "event" and step.name else ()

    def is_deprecated(self, step: Step) -> bool:
        events = self.events_of(step)
        return bool(events) and all(event.deprecation for event in events)

    def title_of(self, step: Step) -> str:
        """Gives the title of what a step stands for, or else the step's label."""
        if events := self.events_of(step):
            return labelled(events[-1].title or events[-1].type, step.version and events[-1].version)
        thing = self.resources.get(step.kind or "", {}).get(step.name or "")
        return thing.display if thing else step.label

    def remark_on(self, step: Step) -> str | None:
        """Gives a step's own title, unless that only repeats the title of what it stands for."""
        repeated = (self.title_of(step), *(event.title for event in self.events_of(step)))
        return None if step.title in repeated else step.title

    def flows_through(self, kind: str, name: str, version: Version | None = None) -> tuple[Flow, ...]:
        """Gives the flows that have that event, service or flow as a step."""
        found = self._steps.get((kind, name), ())
        names = (flow for flow, step in found if version is None or step.version in (None, version))
        return tuple(self.flows[name] for name in dict.fromkeys(names))

    @cached_property
    def _steps(self) -> Mapping[tuple[str | None, str | None], Sequence[tuple[str, Step]]]:
        return grouped(
            ((step.kind, step.name), (flow.name, step)) for flow in self.flows.values() for step in flow.steps
        )
