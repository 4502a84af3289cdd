"""Holds what a source says, in the catalog's own terms. A reader returns an `Imported`, and knows nothing of files.

A `Form` holds the keys of one of the contract formats (`loading/formats/`) as plain JSON values. A reader leaves out
what its source does not state. Whatever the loader refuses is dropped and reported before anything is written.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from eventbook.model.resources import NAMED_KINDS, SERVICE, Kind
from eventbook.model.version import Version

Form = dict[str, Any]
JSON_SCHEMA = ".schema.json"
AVRO = ".avsc"
PROTOBUF = ".proto"
ASYNCAPI = "AsyncAPI"
REGISTRY = "Schema registry"
FOLDER_OF_SCHEMAS = "Schemas"
LONGEST_TYPE = 490
"""Leaves room for a number that tells namesakes apart."""
SHARED = "shared:"
"""`{"$ref": "shared:money"}` refers to `Imported.shared["money"]`."""


@dataclass
class ImportedSchema:
    content: Any
    """This is a JSON value, or text. It is `None` if the schema lies in the one shared file that it `uses`."""
    suffix: str = JSON_SCHEMA
    uses: list[str] = field(default_factory=list)
    """Lists the keys of the shared schemas that it refers to."""
    message: str = ""
    """Names the event's message, in a file that has several."""

    @property
    def is_link(self) -> bool:
        return self.content is None


@dataclass
class ImportedEvent:
    type: str
    version: Version | None
    """It is `None` if the source states none: it becomes 1, unless another source states one."""
    entry: Form = field(default_factory=dict)
    """Holds the entry's keys, other than `eventType`, `eventVersion`, `schema` and `headers`."""
    schema: ImportedSchema | None = None
    headers: ImportedSchema | None = None
    samples: dict[str, Any] = field(default_factory=dict)
    """Holds valid whole messages by label, which may be empty."""
    whole_message: bool = True
    """It is false if the schema describes the payload alone wherever the catalog has an envelope."""
    names: list[str] = field(default_factory=list)
    """A message known by its topic and not by its type has these names, best first. `type` then only has to
    tell it from the source's other messages."""
    anonymous: bool = False
    """Its name is made from its topic."""
    unread: set[str] = field(default_factory=set)
    """Tells which of `schema`, `headers` and `entry` could not be read, so that what an earlier import gave is kept."""

    @property
    def name(self) -> str:
        return self.names[0] if self.names else self.type


@dataclass
class Imported:
    kind: str
    """Names the kind of source, such as `AsyncAPI` or `Python`."""
    name: str
    """This is what the source calls itself: a document's title, a folder's or a module's name."""
    events: list[ImportedEvent] = field(default_factory=list)
    named: dict[Kind, dict[str, Form]] = field(default_factory=lambda: {kind: {} for kind in NAMED_KINDS})
    settings: Form = field(default_factory=dict)
    """Holds keys of catalog.yaml. `title`, `description`, `version` and `registry` only start a new one."""
    envelope: ImportedSchema | None = None
    shared: dict[str, ImportedSchema] = field(default_factory=dict)
    """Holds the shared schemas, by keys that can name files: lower-case letters, digits and hyphens.

    The key of a .proto or another text is its path among the others, since their imports lead to it by that.
    """
    authoritative: bool = False
    """The source is the truth: a value that it gives is put back even if someone edited it."""
    notes: list[str] = field(default_factory=list)
    """Says what was left out and why, in full sentences."""

    @property
    def services(self) -> dict[str, Form]:
        """A subscription is a mapping in `consumes`, with `event` and mostly `version` (a `Version.value`)."""
        return self.named[SERVICE]

    def _own_schemas(self) -> list[ImportedSchema]:
        parts = [schema for event in self.events for schema in (event.schema, event.headers)]
        return [schema for schema in (*parts, self.envelope) if schema]

    def reachable(self, schemas: Sequence[ImportedSchema]) -> dict[str, ImportedSchema]:
        """Gives the shared schemas that `schemas` lead to."""
        found: set[str] = set()
        pending = [key for schema in schemas for key in schema.uses]
        while pending:
            if (key := pending.pop()) not in found:
                found.add(key)
                pending += self.shared[key].uses
        return {key: self.shared[key] for key in sorted(found)}

    def text_of(self, schema: ImportedSchema) -> str:
        return str((self.shared[schema.uses[0]] if schema.is_link else schema).content)

    def drop_unused(self) -> None:
        self.shared = self.reachable(self._own_schemas())

    def inline_single_uses(self) -> None:
        """Moves a shared schema with a single user into that event's own file."""
        self.drop_unused()
        own = self._own_schemas()
        users = Counter(key for schema in (*own, *self.shared.values()) for key in schema.uses)
        for schema in own:
            if schema.is_link and users[key := schema.uses[0]] == 1 and not self.shared[key].uses:
                schema.content, schema.uses = self.shared.pop(key).content, []
            while isinstance(schema.content, dict) and schema.uses and users[key := schema.uses[0]] == 1:
                beside, target = dict(schema.content), self.shared[key].content
                is_link = beside.pop("$ref", None) == SHARED + key and isinstance(target, dict)
                if not (is_link and beside.keys() <= {"title", "description", "$schema"}):
                    break
                schema.content, schema.uses = target | beside, self.shared.pop(key).uses


def stated(form: Form | None = None, /, **keys: Any) -> Form:
    """Gives the form, or one made of `keys`, without the keys that say nothing."""
    return {key: value for key, value in (form or keys).items() if value not in (None, "", [], {})}
