"""Small catalogs to publish, in each language."""

import re
from typing import NamedTuple

MONEY = 'syntax = "proto3";\npackage shop;\n\n// An amount.\nmessage Money {\n  int64 cents = 1;\n}\n'
ORDER = """\
syntax = "proto3";
package shop;

import "google/protobuf/timestamp.proto";
import "shop/money.proto";

// An order.
message OrderPlaced {
  string order_id = 1;
  Money total = 2;
  google.protobuf.Timestamp placed_at = 3;
}
"""
LANGUAGES = ("json", "avro", "protobuf")


def closed(**fields):
    properties = {name: {"type": kind} for name, kind in fields.items()}
    return {"type": "object", "properties": properties, "additionalProperties": False}


def record(name="OrderPlaced", **fields):
    own = [{"name": key, "type": kind, "default": "" if kind == "string" else 0} for key, kind in fields.items()]
    return {"type": "record", "name": name, "namespace": "shop", "fields": own}


def settings(repo, registry, subjects="schema-ref", **more):
    repo.write("contracts/catalog.yaml", {"registry": {"url": registry.url, "subjects": subjects, **more}})


def order(repo, language, version=1, *, note=False, broken=False, **entry):
    """Writes OrderPlaced. `note` adds an optional field, and `broken` changes a field's type."""
    stem = f"order-placed-v{version}"
    entry = {
        "eventType": "OrderPlaced",
        "eventVersion": version,
        "topic": "orders",
        "schemaRef": f"order.v{version}",
        **entry,
    }
    repo.event(stem, **{key: value for key, value in entry.items() if value is not None})
    extra, path = {"note": "string"} if note else {}, f"contracts/events/{stem}"
    if language == "json":
        repo.write(f"{path}.schema.json", closed(order_id="integer" if broken else "string", **extra))
    elif language == "avro":
        repo.write(f"{path}.avsc", record(order_id="int" if broken else "string", **extra))
    else:
        text = ORDER.replace("string order_id", "int64 order_id") if broken else ORDER
        repo.write(f"{path}.proto", text.replace("}", "  string note = 4;\n}") if note else text)
        repo.write("contracts/events/shop/money.proto", MONEY)


class Row(NamedTuple):
    state: str
    subject: str
    version: str
    id: str
    event: str


def rows(result):
    cells = (re.split(r" {2,}", line) for line in result.out.splitlines() if not line.startswith("STATE"))
    return [Row(*one) for one in cells if len(one) == len(Row._fields)]


def states(result):
    return [(row.state, row.subject, row.version) for row in rows(result)]
