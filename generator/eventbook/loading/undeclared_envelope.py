"""Notices events whose entries or samples assume an envelope that catalog.yaml does not declare."""

import posixpath
from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

from eventbook.model import paths
from eventbook.model.catalog import Catalog
from eventbook.model.event import Event
from eventbook.model.resources import CONTRACTS
from eventbook.schemas.library import takes_envelope

_WRAPPERS = ("payload", "data", "detail")


class UndeclaredEnvelope(NamedTuple):
    payload: str
    """This is the field in which the events' schemas seem to apply."""
    events: Collection[Event]
    others: tuple[Event, ...]
    """These show no sign of it, and would need `envelope: false`."""
    file: str | None
    """Nothing uses this schema, and it looks like the envelope's."""
    fields: tuple[str, ...]
    """The samples have these at their top."""

    @property
    def declaration(self) -> dict[str, Any]:
        """Gives the value of `envelope` in catalog.yaml."""
        inline = {"type": "object", "properties": {name: {} for name in self.fields}}
        return {"schema": posixpath.relpath(self.file, CONTRACTS) if self.file else inline, "payload": self.payload}


def undeclared_envelope(catalog: Catalog) -> UndeclaredEnvelope | None:
    if catalog.settings.envelope:
        return None
    able = [one for one in catalog.events if one.fields and takes_envelope(one.schema) and "envelope" not in one.values]
    wrappers = {event: name for event in able for name in _WRAPPERS if _is_wrapped_in(event, name)}
    if not wrappers:
        return None
    payload = Counter(wrappers.values()).most_common(1)[0][0]
    events = dict.fromkeys(event for event, name in wrappers.items() if name == payload)
    others = tuple(one for one in able if wrappers.get(one) != payload and (one.key or one.notes or one.samples))
    fields = dict.fromkeys([*(key for one in events for sample in one.valid_samples for key in sample.data), payload])
    ranked = [
        (len(stray.fields & fields.keys()), "envelope" in stray.file.lower(), stray.file)
        for stray in catalog.strays
        if payload in stray.fields
    ]
    return UndeclaredEnvelope(payload, events, others, max(ranked)[2] if ranked else None, tuple(fields))


def _is_wrapped_in(event: Event, name: str) -> bool:
    """Its samples and paths have the schema's fields inside `name`, which the schema itself does not know."""
    messages = [sample.data for sample in event.valid_samples]
    inner = [message.get(name) if isinstance(message, dict) else None for message in messages]
    if name in event.rows or not all(isinstance(one, dict) and event.rows.keys() & one.keys() for one in inner):
        return False
    written = filter(None, (event.key, *event.notes))
    if any(paths.within(path, name) and event.field(inside(path)) for path in written):
        return True
    return event.schema is not None and not all(map(event.schema.accepts, messages))


def inside(path: str) -> str:
    """Gives a path without its first step."""
    return paths.write(paths.parse(path)[1:])
