"""Says in JSON Schema what the API asks of a message besides its schema: that it is of this very type and version."""

from collections.abc import Callable, Iterator
from typing import Any

from eventbook.model import paths
from eventbook.model.event import Envelope, Event
from eventbook.model.version import Version
from eventbook.schemas.exports import Wanted
from eventbook.schemas.json_schema.keywords import Node

_A_NAME = {"type": "string", "pattern": r"\S"}


def conditions(wanted: Wanted, reader_of: Callable[[Envelope], Any]) -> Iterator[Node]:
    """`reader_of` gives an envelope's tolerant schema."""
    event, others = wanted.event, wanted.others
    if event is None:
        return
    envelope = event.envelope
    if envelope and envelope.version and not _is_pinned(event, envelope.version, wanted):
        yield _at(envelope.version, _spelt_as(event.version))
    if not wanted.is_tolerant:
        return
    if envelope and envelope.type in event.open_enums:
        yield _at(envelope.type, {"const": event.type})
    if envelope and envelope.schema_ref and others.schema_refs:
        yield from _unless_stated(event, envelope.version, _having(envelope.schema_ref, _among(others.schema_refs)))
    own = envelope.type if envelope else wanted.own_tag
    for path, values in others.tags.items():
        yield from _unless_stated(event, own, _having(path, _among(values)))
    if others.envelope and others.envelope.type:
        named = _A_NAME if own else _A_NAME | {"not": {"const": event.type}}
        marks = _having(others.envelope.type, named), _having(others.envelope.payload, True)
        yield from _unless_stated(event, own, {"allOf": [*marks, reader_of(others.envelope)]})


def _among(values: Any) -> Node:
    return {"enum": list(values)}


def _is_pinned(event: Event, path: str, wanted: Wanted) -> bool:
    is_number = event.rows[path].types in (("integer",), ("number",))
    return is_number and isinstance(event.version.value, int) and not (wanted.is_tolerant and path in event.open_enums)


def _spelt_as(version: Version) -> Node:
    """`1.2`, `"1.2.0"` and `"v1.2"` all state one version."""
    digits = r"\.".join(f"0*{number}" for number in version.numbers)
    text = {"type": "string", "pattern": rf"^\s*[vV]?{digits}(\.0+)*\s*$"}
    number = float(".".join(map(str, version.numbers[:2])))
    return {"anyOf": [text, {"const": number}]} if Version.in_message(number) == version else text


def _unless_stated(event: Event, path: str | None, foreign: Node) -> Iterator[Node]:
    """The field at `path` has the last word, where a message has it."""
    if path is None:
        yield {"not": foreign}
    elif not event.always_has(path):
        yield {"anyOf": [_having(path, True), {"not": foreign}]}


def _at(path: str, schema: Any) -> Node:
    for name in reversed(paths.parse(path)):
        schema = {"properties": {name: schema}}
    return dict(schema)


def _having(path: str, schema: Any) -> Node:
    for name in reversed(paths.parse(path)):
        schema = {"type": "object", "required": [name], "properties": {name: schema}}
    return dict(schema)
