"""Writes a synthetic catalog of any size: python benchmarks/synthetic.py DIR --events 1000

Each event has 25 nested fields, one producer and two consumers, and there is a service for every ten events.
With `--language avro` or `protobuf`, the same events have the same fields, and no envelope.
"""

import argparse
import json
import random
from pathlib import Path

NOUNS = ["Order", "Invoice", "Parcel", "Account", "Quote", "Ticket", "Policy", "Claim", "Device", "Booking"]
VERBS = ["Placed", "Issued", "Shipped", "Opened", "Approved", "Closed", "Renewed", "Settled", "Expired", "Archived"]
WORDS = ["region", "batch", "channel", "source", "stage", "grade", "route", "plan", "tier", "depot", "lane", "zone"]
MONEY = {
    "type": "object",
    "description": "An amount of money.",
    "additionalProperties": False,
    "required": ["minor", "currency"],
    "properties": {
        "minor": {"type": "integer", "description": "In the currency's smallest unit."},
        "currency": {"type": "string", "pattern": "^[A-Z]{3}$", "description": "An ISO 4217 code."},
    },
}
ENVELOPE = {
    "eventId": ({"type": "string", "format": "uuid"}, "0b0e7f3c-5a51-4a0e-9d0a-3f1f6f0c2b11"),
    "eventType": ({"type": "string"}, None),
    "eventVersion": ({"type": "integer"}, 1),
    "occurredAt": ({"type": "string", "format": "date-time"}, "2026-03-01T10:00:00Z"),
    "payload": ({"type": "object"}, None),
}


def record(members, subject):
    """A closed object and a sample of it, from a schema and a sample for each member."""
    properties = {name: {**schema, "description": f"The {name} of {subject}."} for name, (schema, _) in members.items()}
    schema = {"type": "object", "additionalProperties": False, "required": list(members)[:3], "properties": properties}
    return schema, {name: sample for name, (_, sample) in members.items()}


def scalars(count, rng):
    kinds = [
        lambda: ({"type": "string", "maxLength": rng.randrange(20, 500)}, f"text {rng.randrange(10**6)}"),
        lambda: ({"type": "integer", "minimum": 0}, rng.randrange(1000)),
        lambda: ({"type": "boolean"}, True),
        lambda: ({"type": "string", "enum": ["open", *rng.sample(WORDS, 2)]}, "open"),
        lambda: ({"type": "string", "format": "date-time"}, "2026-03-01T10:00:00Z"),
    ]
    return {f"{rng.choice(WORDS)}{rng.choice(WORDS).title()}{index}": rng.choice(kinds)() for index in range(count)}


def payload(name, fields, rng):
    line, line_sample = record(scalars(5, rng), f"a line of {name}")
    members = {
        "id": ({"type": "string"}, f"id-{rng.randrange(10**6)}"),
        "total": ({"$ref": "../common/money-v1.schema.json"}, {"minor": 1250, "currency": "EUR"}),
        "lines": ({"type": "array", "items": line}, [line_sample]),
        "detail": record(scalars(5, rng), f"the detail of {name}"),
    }
    return record(members | scalars(max(fields - 16, 0), rng), name)


def avro_type(schema, name):
    if "$ref" in schema:
        return "bench.Money"
    if "enum" in schema:
        return {"type": "enum", "name": name, "symbols": schema["enum"]}
    if schema["type"] == "array":
        return {"type": "array", "items": avro_type(schema["items"], name)}
    if schema["type"] == "object":
        fields = [
            {"name": field, "type": avro_type(member, name + field.title()), "doc": member["description"]}
            for field, member in schema["properties"].items()
        ]
        return {"type": "record", "name": name, "namespace": "bench", "fields": fields}
    if "format" in schema:
        return {"type": "long", "logicalType": "timestamp-millis"}
    return {"integer": "long"}.get(schema["type"], schema["type"])


def proto_type(schema, name, declarations):
    """Gives the type's name, and adds what must be declared for it."""
    if "$ref" in schema:
        return "Money"
    if "enum" in schema:  # each is in a message of its own, since the values of sibling enums share a scope
        values = " ".join(f"{value} = {number};" for number, value in enumerate(schema["enum"]))
        declarations.append(f"message {name} {{\n  enum Value {{ {values} }}\n}}\n")
        return f"{name}.Value"
    if schema["type"] == "array":
        return f"repeated {proto_type(schema['items'], name, declarations)}"
    if schema["type"] == "object":
        fields = "".join(
            f"  // {member['description']}\n"
            f"  {proto_type(member, name + field.title(), declarations)} {field} = {number};\n"
            for number, (field, member) in enumerate(schema["properties"].items(), 1)
        )
        declarations.append(f"message {name} {{\n{fields}}}\n")
        return name
    if "format" in schema:
        return "google.protobuf.Timestamp"
    return {"integer": "int64", "boolean": "bool"}.get(schema["type"], schema["type"])


def proto_file(schema, name):
    declarations = []
    proto_type(schema, name, declarations)
    needs = {"Money total": "common/money-v1.proto", "Timestamp": "google/protobuf/timestamp.proto"}
    imports = "".join(f'import "{file}";\n' for use, file in needs.items() if use in "".join(declarations))
    return "\n".join([f'syntax = "proto3";\npackage bench;\n{imports}', *reversed(declarations)])


def json_schema_file(schema, name):
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


LANGUAGES = {
    "json-schema": (".schema.json", json_schema_file),
    "avro": (".avsc", avro_type),
    "protobuf": (".proto", proto_file),
}


def write(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content if isinstance(content, str) else json.dumps(content, indent=2) + "\n", encoding="utf-8")


def build(root, events, fields=25, per_topic=10, seed=1, language="json-schema"):
    suffix, translated = LANGUAGES[language]
    enclosed = language == "json-schema"
    key = "payload.id" if enclosed else "id"
    rng = random.Random(seed)
    contracts = Path(root) / "contracts"
    services = max(events // 10, 3)
    write(
        contracts / "catalog.yaml",
        "title: Synthetic events\nenvelope:\n  schema: events/common/envelope-v1.schema.json\n"
        "  headers: {event-id: eventId, event-type: eventType}\n"
        'servers:\n  production: {host: "kafka.example.com:9092", protocol: kafka}\n',
    )
    envelope, envelope_sample = record(ENVELOPE, "the message")
    write(contracts / "events/common/envelope-v1.schema.json", envelope | {"required": list(ENVELOPE)})
    write(contracts / f"events/common/money-v1{suffix}", MONEY if enclosed else translated(MONEY, "Money"))
    consumes = [[] for _ in range(services)]
    for index in range(events):
        name = f"{NOUNS[index // 10 % len(NOUNS)]}{index // 10}{VERBS[index % 10]}"
        topic = index // per_topic
        owner = topic % services
        folder, stem = contracts / f"events/domain-{owner // 10}", f"{name.lower()}-v1"
        schema, sample = payload(name, fields, rng)
        message = envelope_sample | {"eventType": name, "payload": sample}
        invalid = message | {"payload": {"total": sample["total"]}} if enclosed else sample | {"id": 0}
        write(folder / f"{stem}{suffix}", translated(schema, name))
        write(folder / f"samples/{stem}.valid.json", message if enclosed else sample)
        write(folder / f"samples/{stem}.no-id.invalid.json", invalid)
        write(
            folder / f"{stem}.event.yaml",
            f"eventType: {name}\neventVersion: 1\nowner: service-{owner}\ntopic: bench.stream{topic}.events.v1\n"
            f"key: {key}\nschemaRef: bench.{stem}\nretention: 30d\npiiClassification: internal-business\n"
            f"replay: safe\nsemantic: >\n  Record {index} has reached its **final** state, and `id` names it.\n"
            "producerRules: [Written to the outbox in the same transaction.]\n"
            "consumerRules: [Deduplicate by eventId.]\n",
        )
        for step in rng.sample(range(1, services), 2):
            consumes[(owner + step) % services].append(name)
    for index, names in enumerate(consumes):
        items = "".join(
            f"  - {{event: {name}, version: 1, group: main-{index}, fields: [{key}], effect: projection}}\n"
            for name in names
        )
        text = f"team: team-{index // 5}\ndescription: Keeps the records of stream {index}.\nconsumes:\n{items}"
        write(contracts / f"services/service-{index}.yaml", text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", metavar="DIR")
    parser.add_argument("--events", type=int, default=1000)
    parser.add_argument("--fields", type=int, default=25)
    parser.add_argument("--per-topic", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--language", choices=LANGUAGES, default="json-schema")
    build(**vars(parser.parse_args()))
