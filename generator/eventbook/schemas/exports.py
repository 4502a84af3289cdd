"""Says what a language must do so that `eventbook export` can write its schemas."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from eventbook.model.event import Envelope, Event
from eventbook.model.schema import Schema
from eventbook.model.vocabulary import words_in


class Others(NamedTuple):
    """This is how the messages that share an event's topics say that they are of another event."""

    tags: Mapping[str, Sequence[str]] = {}
    """These constants, by the path of their field, spell out other types."""
    schema_refs: Sequence[str] = ()
    """These are the `schemaRef` of the event's other versions."""
    envelope: Envelope | None = None
    """They come in this envelope, and the event does not."""


class Wanted(NamedTuple):
    name: str
    """It names the file, and the type where the language leaves that open."""
    schema: Schema
    is_tolerant: bool
    event: Event | None = None
    """It is set where the schema is that event's whole message."""
    others: Others = Others()
    own_tag: str | None = None
    """This is the path of the field that spells out the event's type, if it has one."""


class Exported(NamedTuple):
    files: Mapping[str, str]
    """Holds the text of each file, by its path in a folder that all events share. A path stands for one text."""
    main: str
    type_name: str | None = None
    """This is the schema's type, as its language names it."""
    fragment: str = ""
    """An entry writes this after the file's name and a `#`."""


class Exporter(Protocol):
    """Neither result depends on anything in the catalog but the schema and its event."""

    def for_tools(self, wanted: Wanted, /) -> Exported:
        """Writes a schema under which other tools judge a message as `validate` does, or as `read` if tolerant."""

    def for_catalog(self, name: str, schema: Schema, /) -> Exported:
        """Writes a schema that eventbook reads back with the same fields and verdicts."""


def type_name(text: str) -> str:
    """Gives `OrderPlaced` for `order.placed`. It keeps only ASCII letters and digits, and so may be empty."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return "".join(word.capitalize() for word in words_in(re.sub(r"[^A-Za-z0-9]", " ", plain)))
