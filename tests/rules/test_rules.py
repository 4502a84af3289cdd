"""Each rule has a case that breaks it, with the file and line reported, and a near miss that keeps it."""

import pytest

from eventbook.model.rule_table import RULES

CATALOG = "contracts/catalog.yaml"
ENTRY = "contracts/events/placed-v1.event.yaml"
SCHEMA = "contracts/events/placed-v1.schema.yaml"
VALID = "contracts/events/samples/placed-v1.valid.json"
INVALID = "contracts/events/samples/placed-v1.invalid.json"
SERVICE = "contracts/services/billing.yaml"
TOPIC = "contracts/topics/shop.order.events.v1.yaml"
OTHER = "contracts/events/second.event.yaml"
AVRO = "contracts/events/second.avsc"


def swap(path, old, new=""):
    return lambda repo: repo.edit(path, old, new)


def add(path, text):
    return lambda repo: repo.write(path, (repo.read(path) if (repo.root / path).exists() else "") + text + "\n")


def delete(path):
    return lambda repo: (repo.root / path).unlink()


def both(*changes):
    return lambda repo: [change(repo) for change in changes]


def field(text):
    """On line 7 of the schema."""
    return add(SCHEMA, f"  {text}")


def second(name="OrderShipped", version=1, **keys):
    """Its keys start on line 4."""
    lines = [f"eventType: {name}", f"eventVersion: {version}", "topic: shop.order.events.v1"]
    return add(OTHER, "\n".join(lines + [f"{key}: {value}" for key, value in keys.items()]))


def avro(fields):
    return both(second(), add(AVRO, f'{{"type": "record", "name": "R", "fields": [\n{fields}]}}'))


def nested(levels):
    return field("deep: " + "{properties: {a: " * (levels - 1) + "{}" + "}}" * (levels - 1))


def noted(note, path="payload.note"):
    """On line 11 of the entry."""
    return add(ENTRY, f"fields: {{{path}: {note}}}")


PRIVATE = add(ENTRY, "visibility: private")
PERSONAL = noted("{classification: pii, justification: Read by the courier.}")
THRIFT = both(delete(SCHEMA), add("contracts/events/placed-v1.thrift", "struct Placed {}"))
PROTO = "contracts/events/placed-v1.proto"
VERSION_2 = second("OrderPlaced", 2)
ALSO_VERSION_2 = add(SERVICE, "  - {event: OrderPlaced, version: 2, group: billing.invoice}")
UNGUARDED = swap(SERVICE, "    replayGuard: inbox\n")
NO_RETENTION = swap(ENTRY, "retention: 30d\n")
NO_REPLAY = swap(ENTRY, "replay: guarded\n")
PLACEHOLDER_EXCUSE = both(delete(VALID), add(ENTRY, "excuses: [{rule: missing-valid-sample, reason: TODO}]"))
REVIEWED = add("contracts/catalog.yaml", "codeowners: CODEOWNERS")
TEAM = "contracts/teams/payments.yaml"
BY_TOPIC = add(CATALOG, "registry: {subjects: topic}")
NEEDS_A_SIZE = "{type: object, required: [size]}"

BROKEN = [
    ("lookalike-name", second(owner="Ordering."), OTHER, 4),
    ("missing-handle", both(REVIEWED, add(TEAM, "contact: The front desk.")), TEAM, 1),
    ("undeclared-envelope", delete(CATALOG), ENTRY, 1),
    ("unclassified-field", add(CATALOG, "classifyEachField: true"), ENTRY, 1),
    ("misread-yaml", add(ENTRY, "x-channel: #orders"), ENTRY, 11),
    ("secret-in-contract", add(ENTRY, "x-broker: amqp://ann:hunter2@broker"), ENTRY, 11),
    ("missing-owner", swap(ENTRY, "owner: ordering\n"), ENTRY, 1),
    ("missing-partition-key", swap(ENTRY, "key: payload.orderId\n"), ENTRY, 1),
    ("missing-retention", NO_RETENTION, ENTRY, 1),
    ("missing-classification", swap(ENTRY, "piiClassification: internal-business\n"), ENTRY, 1),
    ("missing-replay-policy", NO_REPLAY, ENTRY, 1),
    ("missing-meaning", swap(ENTRY, "semantic: The order exists.\n"), ENTRY, 1),
    ("missing-meaning", swap(ENTRY, "The order exists.", "TODO write this"), ENTRY, 1),
    ("missing-schema", both(delete(SCHEMA), PRIVATE), ENTRY, 1),
    ("missing-valid-sample", delete(VALID), ENTRY, 1),
    ("missing-invalid-sample", delete(INVALID), ENTRY, 1),
    ("missing-topic", swap(ENTRY, "topic: shop.order.events.v1\n"), ENTRY, 1),
    ("missing-description", field("size: {type: integer}"), SCHEMA, 7),
    ("unchecked-schema", THRIFT, ENTRY, 1),
    ("unread-schema", both(delete(SCHEMA), add(PROTO, "\nmessage {")), PROTO, 2),
    ("valid-sample-fails", swap(VALID, '"A-1"', "7"), VALID, 6),
    ("valid-sample-fails", swap(VALID, "10:00:00Z", "10:00:00"), VALID, 5),
    ("invalid-sample-passes", swap(INVALID, '"orderId": 1', '"orderId": "1"'), INVALID, 1),
    ("invalid-sample-unreadable", swap(INVALID, '"eventVersion": 1,', '"eventVersion": ,'), INVALID, 3),
    ("sample-mismatch", swap(VALID, "OrderPlaced", "OrderPaid"), VALID, 2),
    ("sample-mismatch", swap(VALID, '"eventVersion": 1', '"eventVersion": 2'), VALID, 3),
    ("sample-mismatch", swap(VALID, "placed.v1", "placed.v2"), VALID, 4),
    ("sample-mismatch", swap(INVALID, "OrderPlaced", "OrderPaid"), INVALID, 2),
    ("orphan-sample", add(VALID.replace("placed", "paid"), "{}"), VALID.replace("placed", "paid"), 1),
    ("orphan-schema", add("contracts/old.schema.json", "{}"), "contracts/old.schema.json", 1),
    ("unknown-field", swap(ENTRY, "payload.orderId", "payload.orderID"), ENTRY, 5),
    ("unknown-field", noted("{classification: pii}", "payload.notes"), ENTRY, 11),
    ("unknown-field", swap(SERVICE, "payload.orderId", "orderId"), SERVICE, 5),
    ("unusable-key", swap(ENTRY, "payload.orderId", "payload.note"), ENTRY, 5),
    ("unusable-key", swap(ENTRY, "payload.orderId", "payload"), ENTRY, 5),
    ("unusable-key", swap(SCHEMA, "type: string", "type: [string, 'null']"), ENTRY, 5),
    ("unusable-key",
     both(field("a: {required: [b], properties: {b: {type: string}}}"), swap(ENTRY, "orderId", "a.b")), ENTRY, 5),
    ("unknown-event", swap(SERVICE, "OrderPlaced", "OrderPlace"), SERVICE, 2),
    ("unknown-event", add(ENTRY, "replies: [Nothing]"), ENTRY, 11),
    ("unknown-version", swap(SERVICE, "version: 1", "version: 3"), SERVICE, 3),
    ("ambiguous-version", both(VERSION_2, swap(SERVICE, "    version: 1\n")), SERVICE, 2),
    ("unknown-replacement", add(ENTRY, "deprecated:\n  replacedBy: 2"), ENTRY, 12),
    ("unknown-replacement", add(ENTRY, "deprecated:\n  replacedBy: OrderPlaced"), ENTRY, 12),
    ("unknown-link", add(ENTRY, "consumerRules: Ask [[service|nobody]]."), ENTRY, 11),
    ("duplicate-schema-ref", second(schemaRef="shop.order-placed.v1"), OTHER, 4),
    ("unpublishable-event", add(ENTRY, "subject: __GLOBAL"), ENTRY, 11),
    ("subject-conflict", both(BY_TOPIC, second(schema=NEEDS_A_SIZE)), OTHER, 1),
    ("subject-incompatible", both(BY_TOPIC, second("OrderPlaced", 2, schema=NEEDS_A_SIZE)), OTHER, 1),
    ("topic-retention-conflict", second(retention="7d"), OTHER, 4),
    ("topic-retention-conflict", add(TOPIC, "retention: 7d"), ENTRY, 7),
    ("topic-key-conflict", second(key="payload.customerId"), OTHER, 4),
    ("compacted-topic-without-key", both(second(), add(TOPIC, "cleanup: compact")), OTHER, 3),
    ("topic-owner-conflict", second(owner="shipping"), OTHER, 4),
    ("topic-owner-conflict", both(second(owner="shipping"), add(TOPIC, "sharedBy: [ordering, billing]")), OTHER, 4),
    ("name-past-tense", second("SubmitQuote"), OTHER, 1),
    ("name-generic", second("OrderUpdated"), OTHER, 1),
    ("name-pattern", add(CATALOG, "naming: {type: '[a-z]+'}"), ENTRY, 1),
    ("topic-pattern", swap(ENTRY, "shop.order.events.v1", "orders"), ENTRY, 4),
    ("topic-pattern", add(CATALOG, r"naming: {topic: '^acme\.'}"), ENTRY, 4),
    ("money-as-float", field("unitPrice: {type: number}"), SCHEMA, 7),
    ("money-as-float", avro('{"name": "fees", "type": {"type": "array", "items": "double"}}'), AVRO, 2),
    ("ambiguous-time", field("paidAt: {type: string}"), SCHEMA, 7),
    ("ambiguous-time", field("paidAt: {type: integer, format: int64}"), SCHEMA, 7),
    ("ambiguous-time",
     avro('{"name": "t", "type": {"type": "long", "logicalType": "local-timestamp-millis"}}'), AVRO, 2),
    ("missing-discriminator", field("by: {oneOf: [{properties: {a: {}}}, {properties: {b: {}}}]}"), SCHEMA, 7),
    ("misspelt-keyword", field("code: {type: string, mexLength: 3}"), SCHEMA, 7),
    ("misspelt-keyword", field("code: {type: string, x-clasification: pii}"), SCHEMA, 7),
    ("misspelt-keyword", add(SCHEMA, "requried: [note]"), SCHEMA, 7),
    ("ignored-keyword", field("code: {type: string, nullable: 'true'}"), SCHEMA, 7),
    ("empty-schema", lambda repo: repo.write(SCHEMA, "orderId: 17\n"), SCHEMA, 1),
    ("ignored-keyword", field("when: {type: string, format: datetime}"), SCHEMA, 7),
    ("ignored-keyword", add(SCHEMA, "colour: {type: string}"), SCHEMA, 7),
    ("ignored-keyword", add(SCHEMA, "prefixItems: [{}]\n$schema: http://json-schema.org/draft-07/schema#"), SCHEMA, 7),
    ("ignored-keyword", field("n: {type: integer, maxLength: 3}"), SCHEMA, 7),
    ("ignored-keyword", field("n: {type: [string, 'null'], minimum: 3}"), SCHEMA, 7),
    ("ignored-keyword", field("n: {type: array, maxLength: 3}"), SCHEMA, 7),
    ("ignored-keyword", field("n: {type: integer, max: 3}"), SCHEMA, 7),
    ("unportable-schema",
     both(second(), add(AVRO, '{"type": "record", "name": "R", "namespace": "a-b", "fields": []}')), AVRO, 1),
    ("required-not-declared", swap(SCHEMA, "[orderId]", "[orderId, notes]"), SCHEMA, 3),
    ("unsatisfiable-schema", field("n: {type: integer, minimum: 5, maximum: 4}"), SCHEMA, 7),
    ("unsatisfiable-schema", field("n: {allOf: [{type: string}, {type: integer}]}"), SCHEMA, 7),
    ("unsatisfiable-schema", field("n: {type: integer, enum: [a, b]}"), SCHEMA, 7),
    ("unsatisfiable-schema", field("n: {oneOf: [{type: string}, {type: string}]}"), SCHEMA, 7),
    ("unsatisfiable-schema", add(SCHEMA, "allOf: [{required: [x], properties: {x: {}}}]"), SCHEMA, 1),
    ("unsatisfiable-schema", field("n: {type: array, minItems: 1, items: false}"), SCHEMA, 7),
    ("unsatisfiable-schema", field("n: {type: string, enum: [1, 2]}"), SCHEMA, 7),
    ("open-schema", both(delete(SCHEMA), add(SCHEMA, "type: object")), SCHEMA, 1),
    ("recursive-schema", field("parent: {$ref: '#'}"), SCHEMA, 7),
    ("deep-schema", nested(9), SCHEMA, 7),
    ("open-schema", field("size: {properties: {x: {}}}"), SCHEMA, 7),
    ("unjustified-personal-data", noted("{classification: pii}"), ENTRY, 11),
    ("unjustified-personal-data", both(field("who: {x-classification: pii}"), noted("{openEnum: true}")), ENTRY, 11),
    ("unjustified-personal-data", swap(ENTRY, "internal-business", "pii"), ENTRY, 8),
    ("unclassified-personal-data", field("EMAIL: {type: string}"), SCHEMA, 7),
    ("unclassified-personal-data",
     both(field("a: {properties: {phone: {}}}"), noted("{classification: public}", "payload.a")), SCHEMA, 7),
    ("secret-in-payload", field("accessToken: {type: string}"), SCHEMA, 7),
    ("understated-classification", PERSONAL, ENTRY, 8),
    ("personal-data-kept-forever", both(PERSONAL, swap(ENTRY, "30d", "forever")), ENTRY, 7),
    ("missing-replay-guard", UNGUARDED, SERVICE, 2),
    ("deprecated-version-consumed", add(ENTRY, "deprecated: true"), SERVICE, 2),
    ("deprecated-field-consumed", swap(SCHEMA, "Its number.", "Its number., deprecated: true"), SERVICE, 5),
    ("past-sunset", add(ENTRY, "deprecated: {sunset: 2020-01-01}"), SERVICE, 2),
    ("two-versions-consumed", both(VERSION_2, ALSO_VERSION_2), SERVICE, 8),
    ("ready-to-retire", both(delete(SERVICE), add(ENTRY, "deprecated: {lastPublished: 2020-01-01}")), ENTRY, 11),
    ("no-consumers", delete(SERVICE), ENTRY, 1),
    ("unknown-rule", add(CATALOG, "rules:\n  name-past-tens: off"), CATALOG, 4),
    ("unknown-rule", add(ENTRY, "excuses: [{rule: open-schemas, reason: Old.}]"), ENTRY, 11),
    ("unused-excuse", add(ENTRY, "excuses: [{rule: open-schema, reason: Old.}]"), ENTRY, 11),
    ("unused-excuse", PLACEHOLDER_EXCUSE, ENTRY, 11),
    ("missing-valid-sample", PLACEHOLDER_EXCUSE, ENTRY, 1),
]  # fmt: skip

KEPT = [
    ("lookalike-name", second(owner="ordering2")),
    ("missing-handle", both(REVIEWED, add(TEAM, "handle: shop/payments"))),
    ("undeclared-envelope", both(delete(CATALOG), add(ENTRY, "envelope: false"))),
    ("unclassified-field", add(CATALOG, "classifyEachField: false")),
    ("misread-yaml", add(ENTRY, "x-channel: # none yet")),
    ("secret-in-contract", add(ENTRY, "x-broker: amqp://ann:${PASSWORD}@broker")),
    ("missing-owner", both(swap(ENTRY, "owner: ordering\n"), PRIVATE)),
    ("missing-partition-key", both(swap(ENTRY, "key: payload.orderId\n"), PRIVATE)),
    ("missing-retention", both(NO_RETENTION, add(TOPIC, "retention: 7d"))),
    ("missing-classification", swap(ENTRY, "internal-business", "public")),
    ("missing-replay-policy", both(NO_REPLAY, add(ENTRY, "replayRules: [Projections only.]"))),
    ("missing-meaning", swap(ENTRY, "semantic: The order exists.", "description: Todo item exists.")),
    ("missing-schema", both(delete(SCHEMA), add(ENTRY, "schema: {type: object}"))),
    ("missing-valid-sample", both(THRIFT, delete(VALID))),
    ("missing-invalid-sample", both(delete(INVALID), PRIVATE)),
    ("missing-topic", both(swap(ENTRY, "topic: shop.order.events.v1\n"), PRIVATE)),
    ("missing-description", field("kind: {const: order}")),
    ("unchecked-schema", avro('{"name": "a", "type": "int"}')),
    ("valid-sample-fails", THRIFT),
    ("unread-schema", both(delete(SCHEMA), add(PROTO, "message Placed {}"))),
    ("valid-sample-fails", swap(VALID, "OrderPlaced", "OrderPaid")),
    ("invalid-sample-passes", delete(SCHEMA)),
    ("invalid-sample-passes", both(swap(INVALID, '"orderId": 1', '"orderId": "1"'), swap(INVALID, "Placed", "Paid"))),
    ("invalid-sample-unreadable", add(INVALID.replace(".invalid", ".null.invalid"), "null")),
    ("sample-mismatch", add(INVALID.replace(".invalid", ".wrong-type.invalid"), '{"eventType": "Other"}')),
    ("sample-mismatch", swap(INVALID, '"eventVersion": 1', '"eventVersion": "one"')),
    ("orphan-sample", add(INVALID.replace("-v1.", ".empty."), "{}")),
    ("orphan-schema", both(add("contracts/events/id.schema.json", "{}"), field("id: {$ref: id.schema.json}"))),
    ("unknown-field", swap(SERVICE, "payload.orderId", "occurredAt, payload")),
    ("unknown-field", THRIFT),
    ("unusable-key", swap(ENTRY, "payload.orderId", "eventType")),
    ("unknown-event", add(ENTRY, "replies: [OrderPlaced]")),
    ("unknown-version", swap(SERVICE, "version: 1", "version: 1.0.0")),
    ("ambiguous-version", swap(SERVICE, "    version: 1\n")),
    ("unknown-replacement", both(VERSION_2, add(ENTRY, "deprecated: {replacedBy: 2}"))),
    ("unknown-link", add(ENTRY, "consumerRules: See [[event|OrderPlaced@1]], and `[[a|b]]`.")),
    ("duplicate-schema-ref", second(schemaRef="shop.order-shipped.v1")),
    ("topic-retention-conflict", second(retention="P30D")),
    ("topic-key-conflict", second("InvoiceSent", key="payload.invoiceId")),
    ("topic-key-conflict", second(key="payload.order.id")),
    ("compacted-topic-without-key", add(TOPIC, "cleanup: compact")),
    ("topic-owner-conflict", second("ShipOrder", owner="shipping", kind="command")),
    ("topic-owner-conflict", both(second(owner="shipping"), add(TOPIC, "sharedBy: [ordering, shipping]"))),
    ("name-past-tense", second("SubmitQuote", kind="command")),
    ("name-generic", second("OrderUpdated", visibility="private")),
    ("name-pattern", add(CATALOG, "naming: {type: '([A-Z][a-z]+)+'}")),
    ("topic-pattern", both(swap(ENTRY, "shop.order.events.v1", "orders"), add(CATALOG, "naming: {topic: '[a-z]+'}"))),
    ("money-as-float", field("unitPrice: {type: integer}")),
    ("money-as-float", avro('{"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9}}')),
    ("ambiguous-time", field("paidAt: {type: string, format: date-time}")),
    ("missing-discriminator", field("by: {oneOf: [{properties: {k: {const: a}}}, {properties: {k: {enum: [b]}}}]}")),
    ("missing-discriminator", field("by: {oneOf: [{properties: {a: {}}}, {type: 'null'}]}")),
    ("misspelt-keyword", field("mexLength: {type: string, example: a, javaType: b, default: {tpye: 1}}")),
    ("ignored-keyword", field("link: {type: string, format: iri, nullable: true}")),
    ("empty-schema", field("anything: {}")),
    ("ignored-keyword", field("n: {type: [string, integer], minimum: 3, maxLength: 3}")),
    ("open-schema", field("extras: {type: object}")),
    ("unportable-schema", avro('{"name": "a", "type": ["null", "int"], "default": null}')),
    ("required-not-declared", add(SCHEMA, "anyOf: [{required: [note]}, {required: [orderId]}]")),
    ("required-not-declared",
     field("a: {allOf: [{properties: {b: {properties: {c: {}}}}}, {properties: {b: {required: [c]}}}]}")),
    ("unsatisfiable-schema", field("n: {type: integer, minimum: 4, maximum: 4}")),
    ("unsatisfiable-schema", both(field("gone: false"), field("old: {not: {}}"))),
    ("recursive-schema", field("again: {$ref: '#/properties/note'}")),
    ("deep-schema", nested(8)),
    ("open-schema", field("a: {allOf: [{properties: {x: {}}}], unevaluatedProperties: false}")),
    ("open-schema", field("labels: {additionalProperties: {type: string}}")),
    ("unjustified-personal-data", both(PERSONAL, swap(ENTRY, "internal-business", "pii"))),
    ("unjustified-personal-data",
     both(field("a: {properties: {b: {x-classification: pii}}}"), noted("{justification: Needed.}", "payload.a"))),
    ("unclassified-personal-data", both(field("email: {}"), noted("{classification: public}", "payload.email"))),
    ("secret-in-payload", field("tokenCount: {type: integer}")),
    ("understated-classification", noted("{classification: public}")),
    ("personal-data-kept-forever", swap(ENTRY, "30d", "forever")),
    ("missing-replay-guard", both(UNGUARDED, swap(ENTRY, "guarded", "safe"))),
    ("missing-replay-guard", both(UNGUARDED, swap(SERVICE, "side-effect", "projection"))),
    ("deprecated-version-consumed", second("OrderPlaced", 2, deprecated="true")),
    ("deprecated-field-consumed", swap(SCHEMA, "Free text.", "Free text., deprecated: true")),
    ("past-sunset", add(ENTRY, "deprecated: {sunset: 2999-01-01}")),
    ("two-versions-consumed", both(VERSION_2, add(SERVICE, "  - {event: OrderPlaced, version: 2, group: other}"))),
    ("two-versions-consumed", both(VERSION_2, ALSO_VERSION_2, add(ENTRY, "deprecated: {lastPublished: 2020-01-01}"))),
    ("ready-to-retire", both(delete(SERVICE), add(ENTRY, "deprecated: {lastPublished: 2999-01-01}"))),
    ("no-consumers", both(delete(SERVICE), PRIVATE)),
    ("unpublishable-event", add(ENTRY, "subject: global")),
    ("subject-conflict", both(BY_TOPIC, second(schema=NEEDS_A_SIZE, subject="shipments"))),
    ("subject-incompatible", both(BY_TOPIC, second("OrderPlaced", 2, schema=NEEDS_A_SIZE, subject="orders-2"))),
    ("unknown-rule", add(CATALOG, "rules: {Name-Past-Tense: off}")),
    ("unused-excuse", both(delete(VALID), add(ENTRY, "excuses: [{rule: missing-valid-sample, reason: Soon.}]"))),
]  # fmt: skip
ELSEWHERE = {"moved-away", *(rule.id for rule in RULES.values() if rule.theme == "Flows")}
"""These need a hub or a flow, and have their cases in tests/syncing/ and test_flows.py."""
SEVERITIES = {rule.id: rule.severity for rule in RULES.values() if rule.stage == "lint" and rule.id not in ELSEWHERE}


def test_every_rule_has_both_kinds_of_case():
    assert {case[0] for case in BROKEN} == {case[0] for case in KEPT} == set(SEVERITIES)


def test_the_starting_point_is_clean(shop):
    assert shop.ok("lint", "--format", "json").findings == []


@pytest.mark.parametrize(("rule", "change", "file", "line"), BROKEN, ids=[case[0] for case in BROKEN])
def test_broken(shop, rule, change, file, line):
    change(shop)
    result = shop.run("lint", "--format", "json")
    found = [one for one in result.findings if one["rule"] == rule]
    assert [(one["file"], one["line"], one["severity"]) for one in found] == [(file, line, SEVERITIES[rule])], (
        result.out
    )
    assert found[0]["remedy"]
    assert result.status == any(one["severity"] == "error" for one in result.findings)


@pytest.mark.parametrize(("rule", "change"), KEPT, ids=[case[0] for case in KEPT])
def test_kept(shop, rule, change):
    change(shop)
    found = {one["rule"] for one in shop.run("lint", "--format", "json").findings}
    assert found <= set(SEVERITIES) - {rule}
