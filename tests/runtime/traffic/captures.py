"""Writes captures as kcat does, and reads what `validate` says of them."""

import json

SECRET = "private.person@example.com"
ORDERS = "orders.order.events.v1"
_COPIED = {
    "event-id": "eventId",
    "event-type": "eventType",
    "event-version": "eventVersion",
    "correlation-id": "correlationId",
}


def lines(*messages):
    return "".join((one if isinstance(one, str) else json.dumps(one, ensure_ascii=False)) + "\n" for one in messages)


def _raw(part):
    return part.decode(errors="surrogateescape") if isinstance(part, bytes) else part


def kcat(payload, topic=ORDERS, key=None, headers=(), partition=0, offset=1):
    """A test holds this to what the real kcat writes."""
    pairs = headers.items() if isinstance(headers, dict) else headers
    record = {"topic": topic, "partition": partition, "offset": offset, "tstype": "create", "ts": 1, "broker": 1}
    if pairs:
        record["headers"] = [_raw(part) for pair in pairs for part in pair]
    return record | {"key": _raw(key), "payload": _raw(payload)}


def headers_of(order):
    return {name: str(order[field]) for name, field in _COPIED.items()}


def sent(order, **changes):
    """The record of an order of the example catalog."""
    parts = {"payload": json.dumps(order), "key": order["payload"]["orderId"], "headers": headers_of(order)}
    return kcat(**parts | changes)


def report(validate, content, *options, **where):
    result = validate(content, "--format", "json", *options, **where)
    data = json.loads(result.out)
    assert result.status == any(one["severity"] == "error" for one in data["findings"])
    return data


def places(data):
    return [(one.get("line"), one["rule"], one.get("field")) for one in data["findings"]]


def rules(validate, record, *options, **where):
    return sorted(one["rule"] for one in report(validate, lines(record), *options, **where)["findings"])
