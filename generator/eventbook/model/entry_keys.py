"""Lists the keys of an event's entry, and what each part of eventbook does with them.

`loading/formats/event.schema.json` says which values a key takes. A test holds the two to the same keys.
"""

from typing import Any, NamedTuple


class EntryKey(NamedTuple):
    name: str
    attribute: str | None = None
    """This attribute of `Event` holds its value."""
    default: Any = None
    """A key whose default is `()` takes a list."""
    exported: str | None = None
    """An AsyncAPI message carries it under this key."""
    rule: str | None = None
    """A plain change of its value is reported under this compatibility rule."""
    title: str | None = None
    """A report calls it this, where that is not its name."""
    flag: str | None = None
    """This option of `eventbook new` states it."""
    hint: str | None = None
    """Says what to write there, in that option's help."""
    prompt: str | None = None
    """A new entry that lacks the key says this in a comment, where `{hint}` stands for the hint."""
    is_prose: bool = False
    """It holds sentences, so a change to it quotes those that come and go."""


ENTRY_KEYS = (
    EntryKey("eventType", "type"),
    EntryKey("eventVersion", "version", exported="x-event-version"),
    EntryKey("title", "title", rule="entry-changed"),
    EntryKey("kind", "kind", "event", "x-kind", "policy-changed", flag="kind", hint="event, command or query"),
    EntryKey("visibility", "visibility", "public", "x-visibility"),
    EntryKey("domain", "domain", None, "x-domain", "entry-changed",
             flag="domain", hint="its domain, and a new event's folder under events/"),
    EntryKey("owner", "owner", None, "x-owner", "owner-changed",
             flag="owner", hint="the service that publishes it", prompt="{hint}"),
    EntryKey("producers", "producers", (), "x-producers"),
    EntryKey("owners", "owners", (), rule="entry-changed"),
    EntryKey("tags", "tags", (), rule="entry-changed"),
    EntryKey("topic", "topic", None, "x-topic", "topic-changed",
             flag="topic", hint="such as shop.order.events.v1", prompt="{hint}"),
    EntryKey("alsoOn", "also_on", (), rule="entry-changed", title="further topics"),
    EntryKey("key", "key", None, "x-key", "key-changed",
             flag="key", hint="the path of the field that partitions it",
             prompt="the field that partitions it, such as {id}"),
    EntryKey("schema"),
    EntryKey("schemaRef", "schema_ref", None, "x-schema-ref", "entry-changed", "`schemaRef`"),
    EntryKey("subject", "stated_subjects", (), "x-registry-subjects"),
    EntryKey("headers"),
    EntryKey("contentType", "content_type", title="content type"),
    EntryKey("correlationId", "correlation_id", rule="policy-changed", title="correlation id"),
    EntryKey("envelope", default=True, exported="x-envelope"),
    EntryKey("replies", "replies", (), "x-replies", "policy-changed"),
    EntryKey("compatibility", "compatibility", "full", "x-compatibility"),
    EntryKey("retention", "retention", None, "x-retention", "retention-changed",
             flag="retention", hint="such as 30d or forever", prompt="such as 30d, unless its topic's file has one"),
    EntryKey("piiClassification", "classification", None, "x-pii-classification",
             flag="classification", hint="how sensitive its data is, such as internal-business", prompt="{levels}"),
    EntryKey("replay", "replay", None, "x-replay", "replay-changed", "replay policy",
             flag="replay", hint="safe, guarded or forbidden", prompt="{hint}"),
    EntryKey("semantic", "semantic",
             flag="semantic", hint="what it means", prompt="what is true once it has been published"),
    EntryKey("description"),
    EntryKey("producerRules", "producer_rules", (), "x-producer-rules", "policy-changed", "producer rule",
             is_prose=True),
    EntryKey("consumerRules", "consumer_rules", (), "x-consumer-rules", "policy-changed", "consumer rule",
             is_prose=True),
    EntryKey("replayRules", "replay_rules", (), "x-replay-rules", "replay-changed", "replay rule",
             is_prose=True),
    EntryKey("deprecated", "deprecation", None, "x-deprecated"),
    EntryKey("fields", "notes", None, "x-field-notes"),
    EntryKey("headerFields", "header_notes", None, "x-header-notes"),
    EntryKey("accept", "waivers", ()),
    EntryKey("excuses", "excuses", ()),
)  # fmt: skip
