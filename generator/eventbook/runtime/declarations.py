"""These decorators declare events and subscriptions in code, for `eventbook import --python`.

They only take note, and give back what they decorate. Services import this module, so it imports next to nothing.
"""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypedDict, TypeVar, Unpack

_Class = TypeVar("_Class", bound=type)
_Handler = TypeVar("_Handler")


class EntryKeys(TypedDict, total=False):
    """These are the keys of an event entry, in snake case."""

    title: str
    owner: str
    producers: Sequence[str]
    owners: Sequence[str | Mapping[str, str]]
    kind: Literal["event", "command", "query"]
    visibility: Literal["public", "private"]
    domain: str
    tags: Sequence[str]
    topic: str
    also_on: Sequence[str]
    key: str
    schema_ref: str
    subject: str | Sequence[str]
    content_type: str
    correlation_id: str | Mapping[str, str]
    envelope: bool
    replies: Sequence[str]
    compatibility: Literal["full", "backward", "forward", "none"]
    retention: str
    pii_classification: str
    replay: Literal["safe", "guarded", "forbidden"]
    semantic: str
    description: str
    producer_rules: Sequence[str]
    consumer_rules: Sequence[str]
    replay_rules: Sequence[str]
    fields: Mapping[str, Mapping[str, Any]]
    header_fields: Mapping[str, Mapping[str, Any]]
    deprecated: bool | Mapping[str, Any]
    accept: Sequence[Mapping[str, Any]]
    excuses: Sequence[Mapping[str, Any]]
    headers: type | Mapping[str, Any]
    """This is a model of its own transport headers, or their JSON Schema."""
    samples: Mapping[str, Any] | Sequence[Any]
    """These are valid whole messages, in a list or by label. Any part of one may be an instance of a model."""
    extensions: Mapping[str, Any]
    """These keys start with `x-`."""


class SubscriptionKeys(TypedDict, total=False):
    """These are the keys of an item of a service's `consumes`, in snake case."""

    group: str
    description: str
    fields: Sequence[str]
    effect: Literal["projection", "side-effect"]
    replay_guard: str
    tolerates_unknown_values: bool
    extensions: Mapping[str, Any]


class Declaration(NamedTuple):
    target: Any
    event: Any
    version: Any
    service: str | None
    """It is `None` where it declares the event itself."""
    keys: Mapping[str, Any]
    module: str
    file: str
    line: int


recorded: list[Declaration] | None = None
"""Only the importer sets it, so that a running service keeps nothing."""


def _recorder(event: Any, version: Any, service: str | None, keys: Mapping[str, Any]) -> Callable[[Any], Any]:
    caller = sys._getframe(2)
    place = caller.f_globals.get("__name__", ""), caller.f_code.co_filename, caller.f_lineno

    def record(target: Any) -> Any:
        if recorded is not None:
            recorded.append(Declaration(target, event, version, service, keys, *place))
        return target

    return record


def event(type: str | None = None, version: int | str = 1, **keys: Unpack[EntryKeys]) -> Callable[[_Class], _Class]:
    """Declares the event whose payload is this Pydantic model or dataclass. Its type defaults to the class's name."""
    if not isinstance(type, str | None):
        raise TypeError('`event` takes the event type, not the class: write @eventbook.event("OrderPlaced", 1).')
    return _recorder(type, version, None, keys)


def consumes(
    event: str | type, version: int | str | None = None, *, service: str, **keys: Unpack[SubscriptionKeys]
) -> Callable[[_Handler], _Handler]:
    """Declares that `service` handles an event, given as its type or as the class that declares it."""
    if not isinstance(service, str) or not service.strip():
        raise TypeError("`service` must be the name of the consuming service.")
    return _recorder(event, version, service, keys)


class Classified:
    """Classifies a field: `email: Annotated[str, Classified("pii")]`."""

    def __init__(self, level: str) -> None:
        self.level = level

    def __repr__(self) -> str:
        return f"Classified({self.level!r})"

    def __get_pydantic_json_schema__(self, schema: Any, handler: Callable[[Any], Any]) -> dict[str, Any]:
        return {**handler(schema), "x-classification": self.level}
