"""An `Event` is one version of an event, with all that its entry says of it."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, Literal, NamedTuple, cast

from eventbook.model import paths
from eventbook.model.duration import Duration
from eventbook.model.field import Field, find_field
from eventbook.model.location import Location
from eventbook.model.person import Person
from eventbook.model.schema import Schema
from eventbook.model.version import Version, labelled, name_and_version

Mode = Literal["full", "backward", "forward", "none"]


def mode_named(written: str) -> Mode:
    """A registry's `_transitive` modes are the same as the plain ones, since every pass is transitive."""
    return cast(Mode, written.lower().replace("-", "_").removesuffix("_transitive"))


class Envelope(NamedTuple):
    """An envelope is what all messages have around their payload. `payload` to `producer` are paths in it."""

    schema: Schema
    fields: tuple[Field, ...]
    """These rows leave out the root, the payload, and what lies below the payload."""
    payload: str
    type: str | None
    version: str | None
    schema_ref: str | None
    producer: str | None
    headers: Mapping[str, str]
    """Maps each header's name to the path of the field that it copies."""
    description: str
    describes_payload: bool
    """It is true if the envelope classifies the payload, or declares fields that every payload has."""
    location: Location


class Sample(NamedTuple):
    location: Location
    label: str
    valid: bool
    data: Any
    unreadable: str | None = None
    """Says why an invalid sample is not even JSON. `location` then gives the line."""
    raw: bytes = b""
    """Holds the content of such a sample."""


class FieldNote(NamedTuple):
    """A note is an item of an entry's `fields` or `headerFields`."""

    location: Location
    classification: str | None = None
    justification: str | None = None
    open_enum: bool = False
    description: str | None = None


class Exemption(NamedTuple):
    """An exemption is an item of `accept`, which waives a break, or of `excuses`, which excuses a lint finding."""

    rule: str
    field: str | None
    reason: str
    location: Location
    imported: bool = False
    """An import wrote this excuse. It covers its very field alone, and leaves the finding as a warning."""
    version: "Replacement | None" = None
    """A waiver may name the deleted version that it is for."""
    in_headers: bool = False
    """This waiver is for the schema of the headers, and not for the body."""


@dataclass(frozen=True, slots=True)
class CorrelationId:
    """Says where a message holds the value that ties it to others, such as a reply to its request."""

    location: str
    """This is an AsyncAPI runtime expression, such as `$message.header#/correlationId`."""
    description: str | None = dataclasses.field(default=None, compare=False)

    def __str__(self) -> str:
        return self.location


class Replacement(NamedTuple):
    """A replacement names an event, and perhaps one of its versions."""

    type: str
    version: Version | None

    @classmethod
    def parse(cls, written: str, own_type: str) -> "Replacement":
        """Reads `2`, `OrderSubmitted`, `OrderSubmitted v2` or `OrderSubmitted@2`. A colon may be part of a type."""
        version = Version.in_message(written)
        return cls(own_type, version) if version else cls(*name_and_version(written, separators="@ "))

    def __str__(self) -> str:
        return labelled(self.type, self.version)


class Deprecation(NamedTuple):
    since: date | None = None
    sunset: date | None = None
    replaced_by: Replacement | None = None
    last_published: date | None = None
    note: str | None = None


class Subscription(NamedTuple):
    """A subscription is an item of a service's `consumes`."""

    service: str
    event: str
    version: Version | None
    """Where it is not stated, the subscription counts against every version."""
    group: str | None
    fields: tuple[str, ...] | None
    """`None` means that it may read any field."""
    effect: str | None
    replay_guard: str | None
    tolerates_unknown_values: bool
    description: str | None
    extensions: Mapping[str, Any]
    location: Location

    def reads(self, path: str) -> bool:
        """A change at `path` reaches it if it lists that field, a parent, a child, or no fields at all."""
        return self.fields is None or any(paths.within(path, own) or paths.within(own, path) for own in self.fields)


class DeprecatedRead(NamedTuple):
    """This is a deprecated field, with the subscriptions that may still read it."""

    field: Field
    consumers: tuple[Subscription, ...]


@dataclass(frozen=True, eq=False)
class Event:
    type: str
    version: Version
    location: Location
    """Points at the entry. `location.at("key")` gives the line of one of its keys."""
    title: str | None
    kind: str
    visibility: str
    domain: str | None
    tags: tuple[str, ...]
    semantic: str | None
    owner: str | None
    producers: tuple[str, ...]
    """The owner comes first."""
    owners: tuple[Person, ...]
    """These people and teams answer for it, whereas `owner` is the service that publishes it."""
    consumers: tuple[Subscription, ...]
    topic: str
    topic_stated: bool
    also_on: tuple[str, ...]
    """It is sent or routed to these topics too."""
    key: str | None
    schema_ref: str | None
    stated_subjects: tuple[str, ...]
    subjects: tuple[str, ...]
    """A schema registry holds its message under these: the stated ones, or else those of the catalog's strategy."""
    content_type: str | None
    correlation_id: CorrelationId | None
    replies: tuple[str, ...]
    """Messages of these types answer it."""
    compatibility: Mode
    retention: Duration | None
    """The entry's own retention counts, or else its topic's."""
    kept_for: Duration | None
    """This is how long a message may still exist: the longest retention of the entry and of its topics."""
    classification: str | None
    """This is the classification that the entry states."""
    highest: str | None
    """This is the highest classification of the entry and of any field, header and envelope field.

    An envelope's harmless level says nothing of a payload that nobody has classified, so that gives `None`.
    """
    replay: str | None
    producer_rules: tuple[str, ...]
    consumer_rules: tuple[str, ...]
    replay_rules: tuple[str, ...]
    deprecation: Deprecation | None
    waivers: tuple[Exemption, ...]
    excuses: tuple[Exemption, ...]
    notes: Mapping[str, FieldNote]
    header_notes: Mapping[str, FieldNote]
    extensions: Mapping[str, Any]
    values: Mapping[str, Any]
    """Holds what the entry states, by key."""
    samples: tuple[Sample, ...]
    envelope: Envelope | None
    schema: Schema | None
    """The entry's own schema describes the payload alone where there is an envelope."""
    message: Schema | None
    """Describes the whole message. Its paths are the paths that entries use."""
    headers: Schema | None
    header_fields: tuple[Field, ...]
    root: Field | None
    """This row describes the payload itself, and `fields` describe what lies in it."""
    fields: tuple[Field, ...]
    envelope_fields: tuple[Field, ...]
    """These rows have the classifications that this entry gives them."""

    @cached_property
    def label(self) -> str:
        return labelled(self.type, self.version)

    @property
    def stated_topics(self) -> tuple[str, ...]:
        return (self.topic, *self.also_on) if self.topic_stated else self.also_on

    @property
    def content_type_in_use(self) -> str | None:
        """Gives the one that the entry states, or else its language's."""
        return self.content_type or (self.message.content_type if self.message else None)

    @property
    def public(self) -> bool:
        return self.visibility == "public"

    @cached_property
    def classified(self) -> bool:
        """Tells whether all of the payload has a classification, from the entry or field by field."""
        if self.classification or not self.root:
            return bool(self.classification)
        parents = {row.parent for row in self.fields}
        return all(row.classification for row in (self.root, *self.fields) if row.path not in parents)

    @property
    def status(self) -> str:
        return "deprecated" if self.deprecation else "active"

    @cached_property
    def consumer_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([one.service for one in self.consumers]))

    @property
    def open_enums(self) -> tuple[str, ...]:
        return tuple(path for path, note in self.notes.items() if note.open_enum)

    @cached_property
    def valid_samples(self) -> tuple[Sample, ...]:
        return tuple(sample for sample in self.samples if sample.valid)

    @property
    def last_published(self) -> date | None:
        return self.deprecation.last_published if self.deprecation else None

    @property
    def removable_on(self) -> date | None:
        """Gives the first day on which no message of a retired version is left; `None` if not known, or never."""
        return self.kept_for.after(self.last_published) if self.last_published and self.kept_for else None

    @cached_property
    def rows(self) -> Mapping[str, Field]:
        """Gives every row of the whole message, by path."""
        root = (self.root,) if self.root else ()
        return {row.path: row for row in (*self.envelope_fields, *root, *self.fields)}

    @cached_property
    def deprecated_reads(self) -> list[DeprecatedRead]:
        """Gives each deprecated field, apart from those that lie in another."""
        rows = {row.path: row for row in (*self.envelope_fields, *self.fields) if row.deprecated}
        return [
            DeprecatedRead(row, tuple(one for one in self.consumers if one.reads(path)))
            for path, row in rows.items()
            if rows.keys().isdisjoint(paths.ancestors(path))
        ]

    @property
    def own_parts(self) -> tuple[Location, ...]:
        """Points at its entry, its schema and its samples."""
        schemas = [self.schema.location] if self.schema else []
        return self.location, *schemas, *(sample.location for sample in self.samples)

    @cached_property
    def own_files(self) -> frozenset[str]:
        return frozenset(part.file for part in self.own_parts)

    @cached_property
    def files(self) -> frozenset[str]:
        """Gives its own files, those of its headers and envelope, and all that their schemas refer to."""
        schemas = filter(None, (self.schema, self.headers, self.envelope.schema if self.envelope else None))
        return self.own_files.union(*((schema.location.file, *schema.dependencies) for schema in schemas))

    def field(self, path: str) -> Field | None:
        return find_field(self.rows, path)

    def always_has(self, path: str) -> bool:
        """Tells whether a field and all its parents are required."""
        return all(own in self.rows and self.rows[own].required for own in (path, *paths.ancestors(path)) if own)
