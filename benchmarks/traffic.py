"""Writes typical traffic for a catalog, as JSON Lines: python benchmarks/traffic.py DIR FILE --count 200000

Messages are the catalog's valid samples in a seeded random order, each with fresh UUIDs, so no two lines are alike.
With `--kcat`, they are whole records as `kcat -J` writes them, each in its event's own encoding.
"""

import argparse
import json
import random
import re
import tempfile
import time
import timeit
import uuid
from pathlib import Path

from measure import table

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")

ORDER = {
    "order_id": "7c9e6679-7425-40de-944b-e07fc1f90ae7",
    "placed_at": "2026-03-17T13:30:44.120Z",
    "channel": "WEB",
    "note": "Leave it at the gate.",
    "lines": [{"sku": f"PUMP-{number}", "quantity": number, "price": 19.99 * number} for number in (1, 2, 3)],
}
_JSON_SCHEMA = """{"type": "object", "required": ["order_id", "placed_at", "channel", "lines"], "properties": {
  "order_id": {"type": "string"}, "placed_at": {"type": "string", "format": "date-time"},
  "channel": {"enum": ["PHONE", "WEB"]}, "note": {"type": "string"},
  "lines": {"type": "array", "items": {"type": "object", "properties": {
    "sku": {"type": "string"}, "quantity": {"type": "integer"}, "price": {"type": "number"}}}}}}"""
_AVRO = """{"type": "record", "name": "Order", "fields": [
  {"name": "order_id", "type": "string"},
  {"name": "placed_at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
  {"name": "channel", "type": {"type": "enum", "name": "Channel", "symbols": ["PHONE", "WEB"]}},
  {"name": "note", "type": ["null", "string"], "default": null},
  {"name": "lines", "type": {"type": "array", "items": {"type": "record", "name": "Line", "fields": [
    {"name": "sku", "type": "string"}, {"name": "quantity", "type": "int"}, {"name": "price", "type": "double"}]}}}]}"""
_PROTOBUF = """syntax = "proto3";
import "google/protobuf/timestamp.proto";
message Order {
  enum Channel { PHONE = 0; WEB = 1; }
  message Line { string sku = 1; int32 quantity = 2; double price = 3; }
  string order_id = 1; google.protobuf.Timestamp placed_at = 2; Channel channel = 3; optional string note = 4;
  repeated Line lines = 5;
}"""
SCHEMAS = {"JSON Schema": (".schema.json", _JSON_SCHEMA), "Avro": (".avsc", _AVRO), "Protobuf": (".proto", _PROTOBUF)}


def api_calls(language, root):
    import eventbook

    (suffix, text), events = SCHEMAS[language], Path(root) / "contracts/events"
    events.mkdir(parents=True)
    (events / "order.event.yaml").write_text("{eventType: Order, eventVersion: 1, topic: orders, key: order_id}")
    (events / f"order{suffix}").write_text(text)
    catalog = eventbook.load(root, writers={7: eventbook.WriterSchema(language, text)})
    contract = catalog.event("Order")
    record, framed = contract.record(ORDER), contract.record(ORDER, schema_id=7).value
    return {
        "`contract.validate(dict)`": lambda: contract.validate(ORDER),
        "`contract.record(dict)`": lambda: contract.record(ORDER),
        "`contract.read(value)`": lambda: contract.read(record.value),
        "`contract.read(framed value)`": lambda: contract.read(framed),
        "`catalog.read(record)`": lambda: catalog.read(record),
    }


def time_api(calls=2_000):
    """Times the API on one order in each language, in CPU microseconds a call: the best of five runs."""
    rows = {}
    for language in SCHEMAS:
        with tempfile.TemporaryDirectory() as root:
            for name, call in api_calls(language, root).items():
                best = min(timeit.repeat(call, timer=time.process_time, number=calls, repeat=5))
                rows.setdefault(name, []).append(f"{best / calls * 1e6:.0f} µs")
    table(["Call", *SCHEMAS], [[name, *times] for name, times in rows.items()])


def write_traffic(root, file, count, seed=1):
    samples = sorted((Path(root) / "contracts").rglob("*.valid.json"))
    if not samples:
        raise SystemExit(f"{root} has no valid samples to make traffic from.")
    lines = [json.dumps(json.loads(sample.read_bytes()), separators=(",", ":")) for sample in samples]
    rng = random.Random(seed)

    def fresh_id(_):
        return str(uuid.UUID(int=rng.getrandbits(128), version=4))

    with open(file, "w", encoding="utf-8", newline="\n") as out:
        for _ in range(count):
            out.write(_UUID.sub(fresh_id, rng.choice(lines)) + "\n")


def write_records(root, file, count, seed=1):
    import eventbook

    records = [one.record(sample.data) for one in eventbook.load(root).contracts for sample in one.entry.valid_samples]
    with open(file, "w", encoding="utf-8", errors="surrogateescape", newline="\n") as out:
        for offset, record in enumerate(random.Random(seed).choices(records, k=count)):
            written = {"topic": record.topic, "partition": 0, "offset": offset, "tstype": "create", "ts": 0}
            written["headers"] = [part for header in record.headers.items() for part in header]
            written |= {"key": record.key, "payload": record.value.decode(errors="surrogateescape")}
            out.write(json.dumps(written, ensure_ascii=False, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", metavar="DIR")
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--count", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kcat", action="store_true")
    args = parser.parse_args()
    (write_records if args.kcat else write_traffic)(args.root, args.file, args.count, args.seed)
