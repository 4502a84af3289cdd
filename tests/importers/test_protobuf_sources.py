"""Protobuf is imported as completely as the other languages, from every kind of source."""

import json
import random

import pytest

from eventbook.importers.proto_outline import outline_of
from eventbook.importers.readers.proto_messages import uses_in
from support import corpus

FORMAT = "application/vnd.google.protobuf;version=3"
MONEY = 'syntax = "proto3";\npackage shop;\n\n// An amount.\nmessage Money {\n  int64 minor = 1;\n}\n'


def proto(body, *imports, package="shop"):
    lines = ['syntax = "proto3";', f"package {package};", *(f'import "{name}";' for name in imports)]
    return "\n".join([*lines, "", body, ""])


def fields(work):
    """Gives the paths of each event's fields, which it has only if its schema compiles."""
    assert work.catalog().strays == ()
    return {event.label: [row.path for row in event.fields] for event in work.catalog().events}


def protos(work):
    events = work.root / "contracts/events"
    return sorted(path.relative_to(events).as_posix() for path in events.rglob("*.proto"))


def adopt(work, source):
    out = work.ok("import", source).out
    work.ok("generate")
    work.ok("check")
    work.ok("import", source, "--check")
    return out


ORDERS = proto(
    """\
// Someone has bought something.
message OrderPlaced {
  Money total = 1; // With tax.
  repeated Line lines = 2;
  google.protobuf.Timestamp at = 3;
}
message Line { string sku = 1; }
message OrderCancelled { Money refund = 1; }""",
    "shop/money.proto",
    "google/protobuf/timestamp.proto",
)
PLACED = ["total", "total.minor", "lines", "lines[].sku", "at"]
CANCELLED = ["refund", "refund.minor"]


def test_a_folder_gives_its_events_and_each_import_once(work):
    work.sources.write("shop/v2/orders.proto", ORDERS)
    work.sources.write("shop/money.proto", MONEY)
    work.sources.write("order-paid-v3.proto", proto("message OrderPaid { Money sum = 1; }", "shop/money.proto"))
    work.sources.write("ping.proto", proto("message Pinged { bool up = 1; }"))
    work.sources.write("examples/OrderCancelled.json", {"refund": {"minor": "5"}})
    adopt(work, work.sources.root)
    assert fields(work) == {
        "OrderPlaced v2": PLACED,
        "OrderCancelled v2": CANCELLED,
        "order-paid v3": ["sum", "sum.minor"],
        "Pinged v1": ["up"],
    }
    shared = ["order-paid-v3.proto", "shop/money.proto", "shop/v2/orders.proto"]
    assert protos(work) == [*(f"common/sources/{name}" for name in shared), "pinged-v1.proto"]
    assert work.read("contracts/events/common/sources/shop/v2/orders.proto") == ORDERS
    assert work.events()["OrderPlaced"].semantic == "Someone has bought something."
    assert [sample.data for sample in work.events()["OrderCancelled"].samples] == [{"refund": {"minor": "5"}}]


def test_a_single_file_brings_imports_from_above_it(work):
    work.sources.write("shop/money.proto", MONEY)
    adopt(work, work.sources.write("shop/v1/orders.proto", ORDERS))
    assert fields(work) == {"OrderPlaced v1": PLACED, "OrderCancelled v1": CANCELLED}


@pytest.mark.parametrize(
    ("body", "events"),
    [
        ("message Wrapper { oneof kind { OrderPlaced a = 1; Money b = 2; } }", {"Wrapper", "OrderPlaced"}),
        ("message OrderPaid { map<string, .shop.Money> a = 1; }", {"OrderPaid", "OrderPlaced"}),
        ("message A { B b = 1; } message B { OrderPlaced c = 1; Money d = 2; }", {"A"}),
        ("message BillPaid { BillPaidLine a = 1; } message BillPaidLine { Money a = 1; }", {"BillPaid", "OrderPlaced"}),
        ("message GetRequest {} message GetResponse { Money a = 1; }", {"OrderPlaced"}),
        ("message Tree { repeated Tree below = 1; Money a = 2; }", {"Tree", "OrderPlaced"}),
        ("service S { rpc Watch(Money) returns (stream OrderPlaced) { option deprecated = true; } }", {"OrderPlaced"}),
        ('option java_package = "message Fake {"; /* message Old { Money a = 1; } */', {"Money", "OrderPlaced"}),
    ],
)
def test_which_messages_are_events(work, body, events):
    others = "message OrderPlaced { string id = 1; } message Money { int64 minor = 1; }"
    work.ok("import", work.sources.write("all.proto", proto(f"{body}\n{others}")))
    assert {label.split()[0] for label, paths in fields(work).items() if paths} == events


def test_namesakes_are_told_apart_by_their_packages(work):
    for package, name in (("eu.v1", "a"), ("us.v1", "b"), ("us.v2", "c")):
        folder = package.replace(".", "/")
        work.sources.write(f"{folder}/events.proto", proto("message Paid { T t = 1; }", "t.proto", package=package))
        work.sources.write(f"{folder}/t.proto", proto(f"message T {{ bool {name} = 1; }}", package=package))
    adopt(work, work.sources.root)
    assert fields(work) == {"eu.Paid v1": ["t", "t.a"], "us.Paid v1": ["t", "t.b"], "us.Paid v2": ["t", "t.c"]}


def test_an_import_may_start_with_its_repositorys_address(work):
    imports = "git.example.com/shop/orders/api/money.proto", "google/type/date.proto"
    work.sources.write("api/paid.proto", proto("message Paid { Money sum = 1; google.type.Date on = 2; }", *imports))
    work.sources.write("api/money.proto", MONEY)
    work.sources.write("type/date.proto", proto("enum Date { TODAY = 0; }"))
    adopt(work, work.sources.root)
    assert fields(work) == {"paid v1": ["sum", "sum.minor", "on", "on.year", "on.month", "on.day"]}


def test_an_event_keeps_its_name_when_its_file_moves_or_a_namesake_comes(work):
    paid = proto("message OrderPaid { bool a = 1; }", package="eu")
    work.sources.write("order_paid.proto", paid)
    adopt(work, work.sources.root)
    (work.sources.root / "order_paid.proto").unlink()
    work.sources.write("orders.proto", paid)
    adopt(work, work.sources.root)
    assert fields(work) == {"order_paid v1": ["a"]}
    work.sources.write("us.proto", proto("message OrderPaid { bool b = 1; }", package="us"))
    adopt(work, work.sources.root)
    assert fields(work) == {"order_paid v1": ["a"], "us.OrderPaid v1": ["b"]}


def test_an_event_that_was_named_after_its_file_keeps_that_name_and_its_edits(work):
    """The record is as the first release wrote it, which took each file for one event."""
    text = proto("message RefundIssued { Line line = 1; }\nmessage Line { bool a = 1; }")
    work.sources.write("refunds.proto", text)
    work.sources.write("ping.proto", proto("message Ping { bool up = 1; }"))
    work.ok("import", work.sources.root)
    for file in work.root.glob("contracts/events/refund-issued*"):
        file.unlink()
    record = json.loads(work.read("contracts/.imports/sources.json"))
    [event] = [one for one in record["events"] if one["type"] == "RefundIssued"]
    event |= {"type": "refunds", "schema": {"content": text, "suffix": ".proto", "uses": []}}
    work.write("contracts/.imports/sources.json", record)
    work.write("contracts/events/refunds-v1.proto", text)
    work.write("contracts/events/refunds-v1.event.yaml", "eventType: refunds\neventVersion: 1\nretention: 7d\n")
    assert "No longer in the source" not in work.ok("import", work.sources.root).out
    assert fields(work) == {"ping v1": ["up"], "refunds v1": ["line", "line.a"]}
    assert "retention: 7d" in work.read("contracts/events/refunds-v1.event.yaml")


@pytest.mark.parametrize("name", ["../lib/money.proto", "./.hidden/money.proto", "x.event.yaml/a b.proto", "con.proto"])
def test_an_odd_import_gets_a_plain_name(work, name):
    work.sources.write(f"app/{name}", MONEY)
    adopt(work, work.sources.write("app/paid.proto", proto("message Paid { Money sum = 1; }", name)))
    assert fields(work) == {"paid v1": ["sum", "sum.minor"]}


def test_a_missing_import_leaves_the_same_events_as_source_until_it_is_there(work):
    work.sources.write("orders.proto", ORDERS)
    assert "The import `shop/money.proto` names no file" in adopt(work, work.sources.root)
    assert fields(work) == {"OrderPlaced v1": [], "OrderCancelled v1": []}
    work.sources.write("vendor/acme/shop/money.proto", MONEY)
    adopt(work, work.sources.root)
    assert fields(work) == {"OrderPlaced v1": PLACED, "OrderCancelled v1": CANCELLED}
    assert "unread-schema" not in work.read("contracts/events/order-placed-v1.event.yaml")


@pytest.mark.parametrize("text", ["", "not Protobuf", "message Paid {", proto("message Paid {}", "b.proto")])
def test_what_protoc_refuses_is_imported_as_source(work, text):
    work.sources.write("b.proto", proto("enum B { B_UNSPECIFIED = 0; }", "paid.proto") if "b.proto" in text else MONEY)
    assert "is only shown as source" in adopt(work, work.sources.write("paid.proto", text))
    assert fields(work) == {"paid v1": []}


def test_a_schema_that_compiled_is_not_replaced_by_one_that_does_not(work):
    work.sources.write("shop/money.proto", MONEY)
    work.sources.write("orders.proto", ORDERS)
    work.ok("import", work.sources.root)
    work.sources.write("shop/money.proto", MONEY.replace("int64", "int65"))
    before, result = work.snapshot(""), work.run("import", work.sources.root)
    assert (result.status, work.snapshot("")) == (1, before)
    assert "money.proto:6" in result.err


def test_importing_again_keeps_the_lines_that_people_added(work):
    source = work.sources.write("money-paid.proto", MONEY.replace("Money", "MoneyPaid"))
    work.ok("import", source)
    path = "contracts/events/money-paid-v1.proto"
    work.write(path, work.read(path).replace("  int64", "  // In cents.\n  int64"))
    work.sources.write("money-paid.proto", source.read_text().replace("}", "  string currency = 2;\n}"))
    assert "gives way" not in work.ok("import", source).out
    assert "  // In cents.\n  int64 minor = 1;\n  string currency = 2;\n" in work.read(path)
    work.write(path, work.read(path).replace("string currency", "bytes currency"))
    work.sources.write("money-paid.proto", source.read_text().replace("string currency", "string code"))
    assert "gives way" in work.ok("import", source).out
    assert "  // In cents.\n  int64 minor = 1;\n  string code = 2;\n" in work.read(path)


def test_a_schema_moves_as_it_gains_and_loses_other_messages_and_imports(work):
    work.sources.write("common/money.proto", MONEY)
    shared = ["common/sources/common/money.proto", "common/sources/events.proto"]
    steps = [
        (proto("message Paid { bool a = 1; }"), ["a"], ["paid-v1.proto"]),
        (proto("message Paid { B a = 1; } message B { bool b = 1; }"), ["a", "a.b"], ["paid-v1.proto"]),
        (proto("message Paid { Money a = 1; }", "common/money.proto"), ["a", "a.minor"], shared),
    ]
    for text, paths, files in [*steps, *reversed(steps), steps[-1]]:
        work.sources.write("events.proto", text)
        work.ok("import", work.sources.root)
        assert (fields(work), protos(work)) == ({"Paid v1": paths}, files)


def test_a_schema_that_people_wrote_stays_the_events(work):
    work.write("contracts/events/order-placed-v1.event.yaml", {"eventType": "OrderPlaced", "eventVersion": 1})
    work.write("contracts/events/order-placed-v1.proto", proto("message OrderPlaced { bool ours = 1; }"))
    work.sources.write("shop/money.proto", MONEY)
    assert "keeps its own schema" in work.ok("import", work.sources.write("orders.proto", ORDERS)).out
    assert fields(work) == {"OrderPlaced v1": ["ours"], "OrderCancelled v1": CANCELLED}


def test_a_source_is_imported_again_after_its_record_was_deleted(work):
    work.sources.write("shop/money.proto", MONEY)
    work.sources.write("orders.proto", ORDERS)
    work.ok("import", work.sources.root)
    before = work.snapshot("contracts")
    (work.root / "contracts/.imports/sources.json").unlink()
    work.ok("import", work.sources.root)
    assert work.snapshot("contracts") == before


def test_secrets_go_and_field_numbers_stay(work):
    body = """\
// Read from postgres://ann:hunter2x@db.example.com/users
message UserJoined { string password = 1; string api_key=1234; Kind access_token = 3; }
enum Kind { KIND_UNSPECIFIED = 0; BEARER = 1; SECRET=2000; }"""
    work.sources.write("user-joined.proto", proto(body))
    work.sources.write("examples/user-joined.json", {"password": "hunter2x", "accessToken": "BEARER"})
    work.sources.write(
        "old.proto", 'syntax = "proto2";\nmessage Left { optional string password = 1 [default = "hunter2x"]; }'
    )
    adopt(work, work.sources.root)
    assert fields(work) == {"user-joined v1": ["password", "api_key", "access_token"], "Left v1": ["password"]}
    assert [path for path in work.root.rglob("*") if path.is_file() and b"hunter2x" in path.read_bytes()] == []


def payload(schema):
    return {"payload": {"schemaFormat": FORMAT, "schema": schema}}


@pytest.mark.parametrize(
    ("name", "schema", "expected"),
    [
        ("OrderPlaced", ORDERS, PLACED),
        ("order_cancelled_event", ORDERS, CANCELLED),
        ("Undone", ORDERS.replace("message OrderCancelled", "// @RootNode\nmessage OrderCancelled"), CANCELLED),
        ("Sent", proto("message Part { bool a = 1; } message Whole { Part part = 1; }"), ["part", "part.a"]),
        ("OrderPlaced", {"$ref": "proto/orders.proto"}, PLACED),
        ("Undone", {"$ref": "proto/orders.proto#shop.OrderCancelled"}, CANCELLED),
        ("Undone", {"$ref": "./proto/orders.proto#/OrderCancelled"}, CANCELLED),
        ("Unclear", ORDERS, []),
    ],
)
def test_a_payload_in_asyncapi(work, name, schema, expected):
    work.sources.write("proto/shop/money.proto", MONEY)
    work.sources.write("proto/orders.proto", ORDERS)
    out = adopt(work, work.document("shop", sends=[("orders", name, payload(schema))]))
    assert fields(work) == {f"{name} v1": expected}
    assert ("has several messages" in out) == (not expected)


def test_a_consumer_joins_the_message_whose_fields_it_reads(work):
    work.sources.write("shop/money.proto", MONEY)
    work.document("shop", sends=[("orders", name, payload(ORDERS)) for name in ("OrderPlaced", "OrderCancelled")])
    work.document("books", receives=[("orders", "Message", payload(proto("message M { bytes refund = 1; }")))])
    work.ok("import", work.sources.root)
    consumers = {label: event["consumers"] for label, event in work.graph().items()}
    assert consumers == {"OrderPlaced v1": [], "OrderCancelled v1": ["books"]}


def test_each_version_in_an_eventcatalog_keeps_its_own_imports(work):
    for folder, version, name in (("events/Paid", "2.0.0", "cents"), ("events/Paid/versioned/1.0.0", "1.0.0", "minor")):
        work.sources.write(f"{folder}/index.mdx", f"---\nid: Paid\nversion: {version}\nschemaPath: schema.proto\n---\n")
        work.sources.write(f"{folder}/schema.proto", proto("message Paid { Money sum = 1; }", "money.proto"))
        work.sources.write(f"{folder}/money.proto", MONEY.replace("minor", name))
    work.sources.write("events/Paid/examples/small.json", {"sum": {"cents": 1}})
    adopt(work, work.sources.root)
    assert fields(work) == {"Paid v1.0.0": ["sum", "sum.minor"], "Paid v2.0.0": ["sum", "sum.cents"]}


def test_the_corpus_imports_and_its_outlines_agree_with_protoc(work):
    adopt(work, corpus("protobuf"))
    events = work.catalog().events
    declared = {
        message.full_name
        for file in corpus("protobuf").rglob("events.proto")
        for message in outline_of(file.read_text()).messages
    }
    others = {event.schema.descriptor.full_name for event in events} - declared
    assert len(events) - len(others) == len(declared) > 300
    assert [name for name in others if not name.endswith("Payload")] == []
    for main in {event.schema.compiled.main.file: event.schema.compiled for event in events}.values():
        files = [main.descriptor.pool.FindFileByName(path) for path in main.files]
        tops = [message for file in files for message in file.message_types_by_name.values()]
        outlines = [outline_of(file.text) for file in main.files.values()]
        found = {one.full_name: one.fields for outline in outlines for one in outline.messages}
        assert found == {one.full_name: [field.name for field in one.fields] for one in tops}
        used = {field.message_type for one in tops for field in one.fields if field.message_type is not one}
        assert {one.full_name for one in tops if one in used} <= set(uses_in(outlines).as_fields)


def test_googles_common_files_come_along_where_the_source_has_none(work):
    text = proto("message Paid { google.rpc.Status s = 1; }", "google/rpc/status.proto")
    adopt(work, work.sources.write("paid.proto", text))
    assert "s.code" in fields(work)["paid v1"]
    assert "common/paid/google/rpc/status.proto" in protos(work)


def test_eventbooks_own_document_gives_each_file_back(work, repo):
    texts = {
        "events/orders/orders.proto": ORDERS,
        "third_party/shop/money.proto": MONEY,
        "events/old/paid.proto": proto("message Paid { Money sum = 1; }", "shop/money.proto"),
        "events/old/shop/money.proto": MONEY.replace("minor", "cents"),
    }
    repo.write("contracts/catalog.yaml", {"title": "Shop", "protoPaths": ["third_party"]})
    for name, text in texts.items():
        repo.write(f"contracts/{name}", text)
    for name, file in {"Placed": "orders/orders.proto#OrderPlaced", "OrderCancelled": "orders/orders.proto"}.items():
        repo.write(f"contracts/events/{name}.event.yaml", {"eventType": name, "eventVersion": 1, "schema": file})
    repo.write("contracts/events/old/paid.event.yaml", {"eventType": "Paid", "eventVersion": 1})
    document = work.sources.write("asyncapi.yaml", repo.ok("asyncapi").out)
    assert "Left out" not in adopt(work, document)
    assert fields(work) == {"Placed v1": PLACED, "OrderCancelled v1": CANCELLED, "Paid v1": ["sum", "sum.cents"]}
    assert sorted(path.read_text() for path in (work.root / "contracts").rglob("*.proto")) == sorted(texts.values())
    assert [event.content_type for event in work.catalog().events] == [None] * 3
    assert "keeps its own" not in repo.ok("import", document).out


def test_the_catalogs_own_copy_is_not_taken_for_the_sources_file(work):
    (work.root / ".git").mkdir(parents=True)
    source = work.write("proto/paid.proto", proto("message Paid { Money sum = 1; }", "shop/money.proto"))
    for name in ("minor", "cents"):
        work.write("vendor/shop/money.proto", MONEY.replace("minor", name))
        adopt(work, source)
        assert fields(work) == {"paid v1": ["sum", f"sum.{name}"]}


@pytest.mark.parametrize("seed", range(3))
def test_each_import_leads_to_its_own_file_however_the_names_collide(work, seed):
    rng = random.Random(seed)
    names = [f"{folder}{name}.proto" for folder in ("", "a/", "A/", "a/a/", "b/") for name in ("x", "X", "x-2")]
    subjects, expected = [], {}
    for event in range(20):
        chain, references = rng.sample(names, 4), []
        for depth, name in enumerate(chain):
            below = f"T{event}x{depth - 1} t = 1;" if depth else f"bool end{event} = 1;"
            subject = f"s{event}x{depth}" if depth < 3 else f"t{event}-value"
            text = proto(f"message T{event}x{depth} {{ {below} }}", *(one["name"] for one in references))
            saved = {"subject": subject, "version": 1, "id": len(subjects), "schemaType": "PROTOBUF", "schema": text}
            subjects.append(saved | {"references": references})
            references = [{"name": name, "subject": subject, "version": 1}]
        expected[f"T{event}x3 v1"] = ["t", "t.t", "t.t.t", f"t.t.t.end{event}"]
    work.ok("import", work.sources.write("subjects.json", subjects))
    assert fields(work) == expected
