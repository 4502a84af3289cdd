import jsonschema
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from support import Repo, assert_valid_asyncapi, corpus, corpus_lines, parse_asyncapi


def document(repo):
    repo.ok("generate")
    return yaml.load(repo.read("site/asyncapi.yaml"), yaml.CSafeLoader)


def embedded(whole, key):
    """A message's payload, as an independent draft-07 validator reads it."""
    components = {"schemas": whole["components"]["schemas"]}
    return jsonschema.Draft7Validator(
        {"allOf": [whole["components"]["messages"][key]["payload"]], "components": components}
    )


def test_the_example_has_policies_consumers_headers_examples_and_bindings(example):
    whole = document(example)
    message = whole["components"]["messages"]["OrderPlaced.v1"]
    assert (message["name"], message["x-event-version"], message["x-owner"]) == ("OrderPlaced", 1, "ordering")
    assert (message["x-consumers"], message["x-retention"]) == (["analytics"], "365 days")
    assert message["x-fields"]["payload.shipTo.city"] == {"type": "string", "required": True, "classification": "pii"}
    assert message["examples"][0]["headers"]["event-type"] == "OrderPlaced"
    assert message["bindings"]["kafka"]["key"]["type"] == "string"
    binding = whole["channels"]["orders.order.events.v1"]["bindings"]["kafka"]
    assert binding["topicConfiguration"] == {"cleanup.policy": ["delete"], "retention.ms": 365 * 86_400_000}
    receive = whole["operations"]["analytics.receive.OrderPlaced.v1.analytics.bookings"]
    assert receive["bindings"]["kafka"]["groupId"]["enum"] == ["analytics.bookings"]
    assert_valid_asyncapi(example.root / "site/asyncapi.yaml")


def test_each_example_matches_its_own_message_and_no_other(example):
    whole = document(example)
    messages = {
        key: one for key, one in whole["components"]["messages"].items() if "schemaFormat" not in one["payload"]
    }
    unpinned = {"StockMoved.v1"}  # Protobuf has no envelope and requires no field, so it takes others' examples
    for key, message in messages.items():
        sample = message["examples"][0]["payload"]
        assert {other for other in messages if embedded(whole, other).is_valid(sample)} - (unpinned - {key}) == {key}


def test_a_shared_topic_names_its_owners_on_its_page_and_its_channel(repo):
    repo.event("order-v1", topic="orders", owner="ordering")
    repo.write("contracts/topics/orders.yaml", {"sharedBy": ["ordering", "quoting"]})
    assert document(repo)["channels"]["orders"]["x-shared-by"] == ["ordering", "quoting"]
    assert "| Shared by | `ordering`, `quoting` |" in repo.read("site/topics/orders.md")


def test_a_service_has_a_document_of_its_own(example):
    file = example.write("own.yaml", example.ok("asyncapi", "--service", "analytics").out)
    own = yaml.safe_load(example.read("own.yaml"))
    (parsed,) = parse_asyncapi(file)
    assert parsed["errors"] == []
    assert {operation["sends"] for operation in parsed["operations"]} == {False}
    assert own["info"]["title"] == "analytics"
    assert "OrderPlaced.v1" in own["components"]["messages"]
    assert "OrderPlaced.v2" not in own["components"]["messages"]
    result = example.run("asyncapi", "--service", "analytic")
    assert (result.status, "`analytics`" in result.err) == (2, True)


def test_only_kafka_topics_get_kafka_bindings(repo):
    repo.write("contracts/topics/log.yaml", {"protocol": "Kafka", "retention": "forever"})
    repo.event("A", topic="log")
    repo.event("B", topic="queue", retention="1d")
    channels = document(repo)["channels"]
    assert channels["log"]["bindings"]["kafka"]["topicConfiguration"] == {"retention.ms": -1}
    assert "bindings" not in channels["queue"]


def test_a_header_may_copy_a_field_of_the_payload_and_none_copies_a_null(repo):
    fields = {"trace": {"type": ["string", "null"]}, "data": {"properties": {"tenant": {"type": "string"}}}}
    copies = {"trace": "trace", "tenant": "data.tenant"}
    repo.write("contracts/catalog.yaml", {"envelope": {"schema": {"properties": fields}, "headers": copies}})
    repo.event("A", {"type": "object"})
    repo.write("contracts/events/samples/A.valid.json", {"trace": None, "data": {"tenant": "acme"}})
    components = document(repo)["components"]
    assert components["schemas"][".envelope-headers"]["properties"]["tenant"]["type"] == "string"
    assert components["messages"]["A.v1"]["examples"][0]["headers"] == {"tenant": "acme"}
    assert_valid_asyncapi(repo.root / "site/asyncapi.yaml")


@pytest.mark.parametrize(("protocol", "secure"), [("kafka", "kafka-secure"), ("mqtt", "secure-mqtt"), ("ws", "wss")])
def test_a_channel_is_on_the_plain_and_the_secure_servers_of_its_protocol(repo, protocol, secure):
    servers = {name: {"host": "example.com", "protocol": name} for name in (protocol, secure, "nats")}
    repo.write("contracts/catalog.yaml", {"servers": servers})
    repo.write("contracts/topics/t.yaml", {"protocol": protocol})
    assert document(repo)["channels"]["t"]["servers"] == [{"$ref": f"#/servers/{one}"} for one in (protocol, secure)]


def test_a_topic_that_is_no_address_keeps_its_parameters(repo, tmp_path_factory):
    parameters = {"id": {"description": "The sensor.", "enum": ["a", "b"]}}
    repo.event("A", topic="sensors/{id}/#")
    repo.write("contracts/topics/t.yaml", {"name": "sensors/{id}/#", "parameters": parameters})
    (channel,) = document(repo)["channels"].values()
    assert (channel["address"], channel["x-parameters"]) == (None, parameters)
    assert_valid_asyncapi(repo.root / "site/asyncapi.yaml")
    copy = Repo(tmp_path_factory.mktemp("copy"))
    copy.ok("import", repo.root / "site/asyncapi.yaml")
    (topic,) = copy.snapshot("contracts/topics").values()
    assert yaml.safe_load(topic)["parameters"] == parameters


def test_an_own_key_whose_name_is_not_free_comes_back_from_an_import(repo, tmp_path_factory):
    taken = ("x-owner", "x-team", "x-service", "x-group", "x-retention", "x-eventbook-own-keys")
    taken += ("x-owners", "x-also-on", "x-shared-by", "x-parameters")
    own = dict.fromkeys([*taken, "x-a b", "x-parser-id", "x-free"], "mine")
    repo.write("contracts/catalog.yaml", {"servers": {"s": {"host": "h", "protocol": "kafka", **own}}, **own})
    repo.event("A", {"type": "object"}, owner="shop", topic="t.{id}", **own)
    repo.write("contracts/topics/t.yaml", {"name": "t.{id}", "parameters": {"id": own}, **own})
    repo.write("contracts/topics/u.yaml", {"name": "u/#", **own})
    repo.event("B", {"type": "object"}, owner="shop", topic="u/#")
    repo.write("contracts/services/shop.yaml", {"consumes": [{"event": "A", **own}], **own})
    message = document(repo)["components"]["messages"]["A.v1"]
    assert (message["x-owner"], message["x-eventbook-own-keys"]["x-owner"]) == ("shop", "mine")
    assert_valid_asyncapi(repo.root / "site/asyncapi.yaml")
    copy = Repo(tmp_path_factory.mktemp("copy"))
    copy.ok("import", repo.root / "site/asyncapi.yaml")
    assert document(copy) == document(repo)


def test_awkward_names_and_data_pass_the_official_parser(repo):
    reference = {"$ref": "#/nowhere"}
    servers = {
        "eu west/1": {"host": "{region}.example.com", "protocol": "kafka"},
        "x-b": {"host": "b", "protocol": "mqtt"},
    }
    repo.write("contracts/catalog.yaml", {"version": 1.5, "servers": servers, "x-a b": 1})
    properties = {"$ref": {"type": "string"}, "a/b~c": {"const": reference, "default": reference, "x-a": reference}}
    properties |= {"pet": {"discriminator": {"propertyName": "k"}}, "$id": {}, "no": False, "id": {"examples": [1]}}
    properties["__proto__"] = {"type": "string"}
    properties["self"] = {"$ref": "#/properties/a~1b~0c", "description": "Beside a reference."}
    topics = [
        "a/{id}/b",
        "a/{device id}",
        "mqtt/#",
        "q?x=1",
        "é ü",
        "x-topic",
        "{}",
        "a%2Fb",
        "~",
        "$ref",
        "a.{}.{{b}}.${C}",
    ]
    for number, topic in enumerate(topics):
        entry = {
            "eventType": f"{topic} é",
            "topic": topic,
            "owner": topic,
            "key": "no",
            "tags": [topic],
            "x-r": reference,
        }
        repo.event(f"e{number}", {"properties": properties}, **entry)
        repo.write(f"contracts/events/samples/e{number}.valid.json", reference)
    repo.write("contracts/services/s.yaml", {"consumes": [{"event": "~ é", "group": "g/h"}] * 2})
    repo.write("contracts/topics/unused.yaml", {"protocol": "mqtt"})
    for name, schema in {"yes": True, "no": False, "twice": {"enum": ["a", "a"]}, "none": {"enum": []}}.items():
        repo.event(name, schema, headers={"properties": {"trace": {"type": "string"}}})
    whole = document(repo)
    assert whole["channels"][next(key for key in whole["channels"] if key.startswith("a_id_b"))]["parameters"] == {
        "id": {}
    }
    assert_valid_asyncapi(repo.root / "site/asyncapi.yaml")


@pytest.mark.parametrize("name", ["cdevents", "wikimedia"])
def test_a_real_catalog_generates(repo, name):
    whole = document(repo.copy(corpus(f"catalogs/{name}"), "contracts"))
    assert len(whole["components"]["messages"]) == {"cdevents": 48, "wikimedia": 52}[name]
    for key, message in whole["components"]["messages"].items():
        assert message["x-fields"]
        for sample in message.get("examples", ()):
            embedded(whole, key).validate(sample["payload"])
    assert_valid_asyncapi(repo.root / "site/asyncapi.yaml")


def test_every_real_schema_generates_and_accepts_its_samples(repo):
    lines = corpus_lines("schemas/*.jsonl")
    for number, line in enumerate(lines):
        repo.event(f"e{number}", line["schema"])
    whole = document(repo)
    assert len(whole["components"]["messages"]) == len(lines) == 794
    for number, line in enumerate(lines):
        for sample in line["samples"]:
            embedded(whole, f"e{number}.v1").validate(sample)
    assert_valid_asyncapi(repo.root / "site/asyncapi.yaml")


def draft(name, schema):
    return {"$schema": f"http://json-schema.org/{name}/schema#", **schema}


A, B = {"properties": {"a": {"type": "integer"}}}, {"properties": {"b": {"type": "string"}}}
INTEGER = {"type": "integer"}
DIALECTS = [
    draft("draft-04", {"minimum": 1, "exclusiveMinimum": True, "maximum": 2, "exclusiveMaximum": False, "const": 9}),
    draft("draft-04", {"items": [INTEGER], "additionalItems": False, "dependencies": {"a": ["b"], "b": A}}),
    draft("draft-07", {"properties": {"a": {"$ref": "#/definitions/n", "minimum": 2}}, "definitions": {"n": INTEGER}}),
    draft("draft-07", {"prefixItems": [INTEGER], "unevaluatedProperties": False, "additionalItems": False}),
    {"properties": {"a": {"$ref": "#/$defs/n", "minimum": 2}}, "$defs": {"n": INTEGER}},
    {"prefixItems": [INTEGER], "items": {"type": "string"}},
    {"dependentRequired": {"a": ["b"]}, "dependentSchemas": {"b": A, "a": B}},
    {"allOf": [A, {"$ref": "#/$defs/b"}], "$defs": {"b": B}, "unevaluatedProperties": False},
    {"anyOf": [A, B], "unevaluatedProperties": False},
    {"oneOf": [A | {"required": ["a"]}, B | {"required": ["b"]}], "unevaluatedProperties": INTEGER},
    {"if": A | {"required": ["a"]}, "then": B, "else": {"properties": {"c": True}}, "unevaluatedProperties": False},
    {
        "anyOf": [A, {"additionalProperties": INTEGER}],
        "patternProperties": {"^c": True},
        "unevaluatedProperties": False,
    },
    {"anyOf": [A, {"patternProperties": {"^[bc]": INTEGER}}], "unevaluatedProperties": False},
    {"allOf": [{"prefixItems": [INTEGER]}], "unevaluatedItems": False},
    {"anyOf": [{"prefixItems": [INTEGER, INTEGER]}, {"prefixItems": [True]}], "unevaluatedItems": {"type": "string"}},
    {"contains": INTEGER, "unevaluatedItems": {"type": "null"}},
    {"contains": INTEGER, "minContains": 0},
    {"contains": INTEGER, "minContains": 0, "maxContains": 0},
    {"$dynamicAnchor": "node", "properties": {"a": {"$dynamicRef": "#node"}}, "type": "object"},
    {"enum": [{"$ref": "a"}, 1]},
]
SCALARS = st.sampled_from([None, 1, 2, 1.5, "a"])
INSTANCES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "b", "c", "$ref"]), inner),
    max_leaves=4,
)


def test_embedded_schemas_accept_exactly_what_the_originals_do(tmp_path):
    repo = Repo(tmp_path)
    for number, schema in enumerate(DIALECTS):
        repo.event(f"e{number}", schema)
    whole = document(repo)
    assert_valid_asyncapi(repo.root / "site/asyncapi.yaml")
    originals = [jsonschema.validators.validator_for(schema)(schema) for schema in DIALECTS]
    translated = [embedded(whole, f"e{number}.v1") for number in range(len(DIALECTS))]

    @settings(max_examples=600)
    @given(INSTANCES)
    def agree(instance):
        for original, translation in zip(originals, translated, strict=True):
            assert translation.is_valid(instance) == original.is_valid(instance), original.schema

    agree()
