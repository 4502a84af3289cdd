"""What AsyncAPI documents say, and the ways in which they say it."""

import pytest

ORDER = {"type": "object", "properties": {"orderId": {"type": "string"}}}
RECORD = {"type": "record", "name": "Order", "namespace": "shop", "fields": [{"name": "id", "type": "long"}]}


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def version_2(work, channels, **others):
    document = {"asyncapi": "2.6.0", "info": {"title": "shop", "version": "1"}, "channels": channels, **others}
    return work.sources.write("shop.yaml", document)


def one(work, message, **others):
    out = work.ok("import", work.document("shop", sends=[("orders", "Placed", message)], **others)).out
    return work.events()["Placed"], out


def fields(event):
    return {row.path: row.types for row in event.fields}


def test_version_2_with_traits_variants_and_bindings(work):
    trait = {"headers": {"properties": {"trace": {"type": "string"}}}, "summary": "From the trait."}
    placed = {
        "name": "Placed",
        "summary": "Its own.",
        "traits": [{"$ref": "#/components/messageTraits/traced"}],
        "headers": {"type": "object", "properties": {"tenant": {"type": "string"}}},
        "payload": ORDER,
        "bindings": {"kafka": {"key": {"type": "string", "description": "The orderId of the order."}}},
        "examples": [{"name": "Small order", "payload": {"orderId": "1"}}],
    }
    configuration = {"retention.ms": 604800000, "cleanup.policy": ["compact"]}
    channels = {
        "orders.{env}": {
            "parameters": {"env": {"description": "Stage.", "schema": {"enum": ["dev", 2]}}},
            "bindings": {"kafka": {"partitions": 6, "topicConfiguration": configuration}},
            "subscribe": {"message": {"oneOf": [placed, {"messageId": "Cancelled", "payload": ORDER}]}},
        },
        "payments": {
            "publish": {
                "traits": [{"bindings": {"kafka": {"groupId": {"type": "string", "enum": ["shop.pay"]}}}}],
                "message": {"payload": ORDER},
            }
        },
    }
    work.ok("import", version_2(work, channels, components={"messageTraits": {"traced": trait}}))
    events, topic = work.events(), work.catalog().topics["orders.{env}"]
    assert {name: event.owner for name, event in events.items()} == {
        "Placed": "shop",
        "Cancelled": "shop",
        "payments": None,
    }
    event = events["Placed"]
    assert (event.semantic, event.key, str(event.retention)) == ("From the trait.", "orderId", "7 days")
    assert {row.path for row in event.headers.flatten()} == {"", "tenant", "trace"}
    assert [(sample.label, sample.data) for sample in event.samples] == [("small-order", {"orderId": "1"})]
    assert (topic.partitions, topic.cleanup, topic.parameters["env"]["enum"]) == (6, ("compact",), ["dev", "2"])
    assert events["payments"].consumers[0].group == "shop.pay"
    assert (events["payments"].retention, event.classification, event.domain) == (None, None, None)


def test_a_message_overrides_its_traits_in_version_3(work):
    event, _ = one(work, {"summary": "Its own.", "traits": [{"summary": "Trait.", "contentType": "text/plain"}]})
    assert (event.semantic, event.content_type) == ("Its own.", "text/plain")


def test_a_reply_goes_the_other_way(work):
    channels = {"ask": {"messages": {"Ask": {}}}, "answer": {"address": None, "messages": {"Answer": {}}}}
    operation = {"action": "receive", "channel": {"$ref": "#/channels/ask"}}
    operation["reply"] = {"channel": {"$ref": "#/channels/answer"}}
    work.ok("import", work.document("shop", channels=channels, operations={"serve": operation}))
    events = work.events()
    assert (events["Ask"].replies, events["Ask"].owner, events["Answer"].owner) == (("Answer",), None, "shop")


def test_openapi_and_draft_03_spellings(work):
    properties = {
        "note": {"type": "string", "nullable": True, "example": "x", "required": True},
        "state": {"type": "string", "enum": ["a"], "nullable": True},
        "order": {**ref("Order"), "nullable": True},
        "nullable": {"type": "boolean", "description": None},
    }
    event, _ = one(work, {"payload": {"properties": properties}}, components={"schemas": {"Order": ORDER}})
    assert event.schema.violations({"note": None, "state": None, "order": None, "nullable": True}) == []
    assert {found.field for found in event.schema.violations({"nullable": None})} == {"note", "nullable"}


def test_shared_schemas_stay_shared_and_namesakes_stay_two(work):
    work.sources.write("other/Money.json", {"type": "integer"})
    payload = {"properties": {"a": ref("Money"), "b": {"$ref": "other/Money.json"}, "tree": ref("Tree")}}
    schemas = {"Money": {"type": "string"}, "Tree": {"type": "object", "properties": {"child": ref("Tree")}}}
    sends = [("a", "A", {"payload": payload}), ("b", "B", {"payload": {"properties": {"a": ref("Money")}}})]
    work.ok("import", work.document("shop", sends=sends, components={"schemas": schemas}))
    events = work.events()
    assert (fields(events["A"])["a"], fields(events["A"])["b"]) == (("string",), ("integer",))
    assert "tree.child" in fields(events["A"])
    assert all('"common/shop/money.schema.json"' in work.read(f"contracts/events/{one}-v1.schema.json") for one in "ab")
    assert len(work.snapshot("contracts/events/common")) == 3


def test_definitions_pasted_into_a_payload(work):
    event, _ = one(work, {"payload": {"properties": {"order": {"$ref": "#/$defs/Order"}}, "$defs": {"Order": ORDER}}})
    assert "order.orderId" in fields(event)


def test_two_messages_with_one_name_stay_two(work):
    sends = [
        ("t", key, {"name": "Same", "payload": {"type": kind}}) for key, kind in (("A", "string"), ("B", "integer"))
    ]
    work.ok("import", work.document("shop", sends=sends))
    assert {name: event.root.types for name, event in work.events().items()} == {"A": ("string",), "B": ("integer",)}


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({"payload": {"type": "strin"}}, "type"),
        ({"payload": {"properties": {"a": {"pattern": "("}}}}, "regular expression"),
        ({"payload": {"$ref": "#/channels/c0/messages/Bad/payload"}}, "circle"),
        ({"payload": {"schemaFormat": "application/raml+yaml", "schema": {}}}, "schema format"),
        ({"payload": {**RECORD, "fields": [{"name": "a", "type": "lng"}]}}, "lng"),
        ({"payload": {"$ref": "../secret.json"}}, "outside the source"),
    ],
)
def test_one_unreadable_message_loses_nothing_else(work, message, cause):
    work.sources.write("../secret.json", {"password": "hunter2"})
    document = work.document("shop", sends=[("t", "Bad", message), ("t", "Good", {"payload": ORDER})])
    out = work.ok("import", document).out
    events = work.events()
    assert (events["Bad"].schema, list(fields(events["Good"]))) == (None, ["orderId"])
    assert cause in next(line for line in out.split("\n") if "`Bad` comes without its schema" in line)
    work.ok("import", document, "--check")


def test_a_schema_beside_the_source_is_read_but_other_files_are_not(work):
    work.sources.write("../common/order.json", ORDER)
    work.sources.write("../notes.md", "hunter2")
    event, out = one(work, {"payload": {"$ref": "../common/order.json"}, "description": {"$ref": "../notes.md"}})
    assert (list(fields(event)), event.semantic) == (["orderId"], None)
    assert "outside the source" in out


def test_avro_payloads(work):
    work.sources.write("order.avsc", RECORD)
    twice = {
        "type": "record",
        "name": "Pair",
        "fields": [{"name": name, "type": {"$ref": "order.avsc"}} for name in "ab"],
    }
    avro = "application/vnd.apache.avro;version=1.9.0"
    variants = [
        {"name": "Inline", "schemaFormat": avro, "payload": RECORD},
        {"name": "File", "schemaFormat": avro, "payload": {"$ref": "order.avsc"}},
        {"name": "Twice", "schemaFormat": avro, "payload": twice},
    ]
    work.ok("import", version_2(work, {"t": {"subscribe": {"message": {"oneOf": variants}}}}))
    found = {name: (event.schema.language, event.fields[-1].path) for name, event in work.events().items()}
    assert found == {"Inline": ("Avro", "id"), "File": ("Avro", "id"), "Twice": ("Avro", "b.id")}


@pytest.mark.parametrize(
    ("media_type", "text", "language"),
    [
        ("application/x-thrift", "struct A {}", "Thrift"),
        ("application/xml", "<schema/>", "XML Schema"),
    ],
)
def test_other_languages_are_kept_as_source(work, new_importer, media_type, text, language):
    event, _ = one(work, {"payload": {"schemaFormat": media_type, "schema": text}})
    again = new_importer()
    again.ok("import", again.sources.write("own.yaml", work.ok("asyncapi").out))
    for schema in (event.schema, again.events()["Placed"].schema):
        assert (schema.language, schema.source_text) == (language, text + "\n")


@pytest.mark.parametrize(
    ("url", "host", "pathname"),
    [
        ("amqps://ann:hunter2@mq.example.com:5671/shop", "mq.example.com:5671", "/shop"),
        ("ann:hunter2/x@y@mq.example.com", "mq.example.com", None),
        ("ann:12/hunter2@mq.example.com", "mq.example.com", None),
        ("{user}:{password}@mq.example.com", "mq.example.com", None),
        ("wss://mq.example.com/btc@trade?token=hunter2", "mq.example.com", "/btc@trade"),
    ],
)
def test_logins_are_stripped(work, url, host, pathname):
    server = {"url": url, "protocol": "amqp", "variables": {"password": {"default": "hunter2"}}}
    out = work.ok("import", version_2(work, {}, servers={"main": server})).out
    (server,) = work.catalog().settings.servers
    assert (server.host, server.pathname) == (host, pathname)
    assert "hunter2" not in out + repr(work.snapshot(""))


def test_names_cannot_write_outside_contracts(work):
    names = ["../../../up", "/root", "..", "CON", "a" * 600, "..\\back", "samples", "订单", "x.event"]
    sends = [
        (name, f"m{index}", {"name": name, "examples": [{"name": name, "payload": 1}]})
        for index, name in enumerate(names)
    ]
    servers = {"main": {"host": "mq.example.com", "protocol": "kafka"}}
    work.ok("import", work.document("../../title", file="a.yaml", sends=sends, servers=servers))
    assert len(work.events()) == len(names)
    written = {path.relative_to(work.root.parent).parts[:2] for path in work.root.parent.rglob("*") if path.is_file()}
    assert written == {("repo", "contracts"), ("repo", "mkdocs.yml"), ("sources", "a.yaml")}
    work.ok("generate")


def test_nothing_is_written_through_a_link_that_leaves_contracts(work):
    (work.root / "contracts").mkdir()
    (work.root / "elsewhere").mkdir()
    (work.root / "contracts" / "events").symlink_to(work.root / "elsewhere")
    result = work.run("import", work.document("shop", sends=[("t", "A", {})]))
    assert (result.status, work.snapshot("")) == (1, {})


@pytest.mark.parametrize(
    ("name", "content", "status", "said"),
    [
        ("api.yaml", "openapi: 3.0.0", 2, "is OpenAPI"),
        ("package.json", '{"name": "x", "type": "module"}', 2, "nothing that eventbook can import"),
        ("notes.md", "# Notes", 2, "nothing that eventbook can import"),
        ("api.yaml", "asyncapi: 3.0.0\ninfo: [", 1, "api.yaml:2"),
        ("logo.png", b"\x89PNG\xff\xfe", 1, "logo.png"),
    ],
)
def test_other_files_are_refused(work, name, content, status, said):
    result = work.run("import", work.document("good"), work.sources.write(name, content))
    assert (result.status, work.snapshot("")) == (status, {})
    assert said in result.err


def test_a_version_and_a_type_as_people_type_them(work):
    document = work.document("shop", sends=[("t", "Placed", {"x-version": "V", "payload": {"type": "String"}})])
    text = document.read_text().replace("x-version: V", "x-version: 1.10")
    document.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    work.ok("import", document)
    event = work.events()["Placed"]
    assert (event.label, event.root.types) == ("Placed v1.10", ("string",))
