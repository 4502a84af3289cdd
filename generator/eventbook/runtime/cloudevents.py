"""Follows CloudEvents' Kafka binding: in structured mode the value is the event, and in binary mode only its data."""

import re
from typing import Any

from eventbook.model.content_types import is_json, media_type_of
from eventbook.model.event import Event
from eventbook.model.finding import NOTHING
from eventbook.runtime.deliveries import Delivery
from eventbook.runtime.messages import parse, refusal

CONTENT_TYPE = "content-type"
TYPE_HEADER = "ce_type"
STRUCTURED = "application/cloudevents+json; charset=UTF-8"
ATTRIBUTE_PREFIX = "ce_"
_INTEGER = re.compile(r"-?(0|[1-9][0-9]{0,18})")
_BOOLEANS = {"true": True, "false": False}


def is_cloud_event(event: Event) -> bool:
    """Its messages have the attributes that mark a CloudEvent, from the envelope or from its own schema."""
    return "specversion" in event.rows and "type" in event.rows


def has_structured_type(content_type: str | None) -> bool:
    return content_type is not None and media_type_of(content_type).startswith("application/cloudevents")


def is_structured(event: Event) -> bool:
    """Sent as JSON, its value is a whole CloudEvent."""
    return is_cloud_event(event) or has_structured_type(event.content_type)


def in_binary_mode(delivery: Delivery) -> bool:
    return TYPE_HEADER in delivery.headers and not has_structured_type(delivery.header(CONTENT_TYPE))


def data_of(delivery: Delivery, body: Any) -> Any:
    """Gives the value of a record in binary mode as its `data` would be in JSON, or `NOTHING`."""
    content_type = delivery.header(CONTENT_TYPE)
    if body is None:
        return NOTHING
    if not isinstance(body, bytes | str):
        return body
    if content_type is None or is_json(content_type):
        return parse(body)
    media_type = media_type_of(content_type)
    if media_type.startswith("text/") or media_type.endswith("xml"):
        try:
            return body if isinstance(body, str) else body.decode()
        except UnicodeError:
            pass
    raise refusal("is neither JSON nor UTF-8 text, by its `content-type` header")


def is_whole(delivery: Delivery, data: Any) -> bool:
    """A structured event may repeat its attributes as headers, and some producers then misstate its content type."""
    if not isinstance(data, dict) or "specversion" not in data:
        return False
    return "ce_specversion" not in delivery.headers or data.get("type") == delivery.header(TYPE_HEADER)


def assembled(event: Event, delivery: Delivery, data: Any) -> dict[str, Any]:
    """Gives the event as structured mode would. A header is text, so the schema says which are numbers or booleans."""
    message: dict[str, Any] = {}
    for header, value in delivery.headers.items():
        if header.startswith(ATTRIBUTE_PREFIX):
            name, text = header.removeprefix(ATTRIBUTE_PREFIX), value.decode(errors="replace")
            row = event.rows.get(name)
            message[name] = _typed(text, row.types if row else ())
    if "datacontenttype" in event.rows and (content_type := delivery.header(CONTENT_TYPE)):
        message["datacontenttype"] = content_type
    return message if data is NOTHING else {**message, "data": data}


def _typed(text: str, types: tuple[str, ...]) -> Any:
    if "string" in types:
        return text
    if ("integer" in types or "number" in types) and _INTEGER.fullmatch(text):
        return int(text)
    return _BOOLEANS.get(text, text) if "boolean" in types else text
