"""Takes a record in the form that a consumer has it in, whichever client it came from."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol

HeaderValue = str | bytes | bytearray | None
Headers = Mapping[str, HeaderValue] | Iterable[tuple[str, HeaderValue]]
NO_HEADERS: Mapping[str, bytes] = MappingProxyType({})


class BrokerMessage(Protocol):
    """It has `value`, `headers` and `topic`: as methods in confluent-kafka, and as attributes in other clients."""

    @property
    def value(self) -> Any: ...

    @property
    def headers(self) -> Any: ...

    @property
    def topic(self) -> Any: ...


class Delivery(NamedTuple):
    value: Any
    """This is bytes, JSON text, Python values, or `None` where the record has no value."""
    headers: Mapping[str, bytes] = NO_HEADERS
    """The names are in lower case, as `by_name` gives them."""
    topic: str | None = None

    def header(self, name: str) -> str | None:
        value = self.headers.get(name)
        return None if value is None else value.decode(errors="replace")


def by_name(headers: Headers | None) -> Mapping[str, bytes]:
    """Of several headers with one name the last counts, as in Kafka's own client. One with no value is left out."""
    if not headers:
        return NO_HEADERS
    pairs: Iterable[tuple[str, Any]] = headers.items() if isinstance(headers, Mapping) else headers
    return {
        name.lower(): bytes(value) if isinstance(value, bytes | bytearray) else str(value).encode(errors="replace")
        for name, value in pairs
        if value is not None
    }


def is_record(message: object) -> bool:
    return hasattr(message, "value") and hasattr(message, "headers") and hasattr(message, "topic")


def delivery_of(message: Any, headers: Headers | None = None, topic: str | None = None) -> Delivery:
    """`headers` and `topic` take the place of a broker's message's own."""
    if is_record(message):
        headers = _called(message.headers) if headers is None else headers
        topic = _called(message.topic) if topic is None else topic
        message = _called(message.value)
    return Delivery(bytes(message) if isinstance(message, bytearray | memoryview) else message, by_name(headers), topic)


def _called(member: Any) -> Any:
    return member() if callable(member) else member
