"""`import --registry` turns subjects into contracts, after which `publish` has nothing to do."""

import json

import pytest

from eventbook.files.tree import Folder
from eventbook.loading.load import load_catalog
from support import PROJECT, Repo

MONEY_AVRO = {"type": "record", "name": "Money", "namespace": "shop", "fields": [{"name": "minor", "type": "long"}]}
MONEY_JSON = {"$id": "https://shop.example/money.json", "type": "object", "properties": {"minor": {"type": "integer"}}}
MONEY_PROTO = 'syntax = "proto3";\npackage shop;\n\nmessage Money {\n  int64 minor = 1;\n}\n'


def avro(name, *extra, total="shop.Money", namespace="shop"):
    fields = [{"name": "id", "type": "string"}, {"name": "total", "type": total}]
    fields += [{"name": one, "type": "string", "default": ""} for one in extra]
    return {"type": "record", "name": name, "namespace": namespace, "fields": fields}


def json_schema(name, reference="money.json"):
    properties = {"id": {"type": "string"}, "total": {"$ref": reference}}
    return {"$id": f"https://shop.example/{name}.json", "title": name, "type": "object", "properties": properties}


def proto(name, imported="shop/money.proto", total="Money"):
    head = f'syntax = "proto3";\npackage shop;\n\nimport "{imported}";\n'
    return f"{head}\nmessage {name} {{\n  string id = 1;\n  {total} total = 2;\n}}\n"


LANGUAGES = {
    "AVRO": (MONEY_AVRO, "shop.Money", avro),
    "JSON": (MONEY_JSON, "money.json", json_schema),
    "PROTOBUF": (MONEY_PROTO, "shop/money.proto", proto),
}
FIELDS = ["id", "total", "total.minor"]


@pytest.fixture
def holder(request, language):
    """Not every real registry has references for JSON Schema."""
    return request.getfixturevalue("stand_in" if language == "JSON" else "registry")


def fields(work):
    assert work.catalog().strays == ()
    return {event.label: [row.path for row in event.fields] for event in work.catalog().events}


def adopt(work, registry):
    before = registry.contents()
    out = work.ok("import", "--registry", registry.url).out
    for command in (["generate"], ["check"], ["import", "--check"], ["publish", "--check"], ["publish"]):
        work.ok(*command, *["--registry", registry.url] * (command[0] in ("import", "publish")))
    assert registry.contents() == before
    return out


@pytest.mark.parametrize("language", LANGUAGES)
def test_subjects_become_events_that_share_their_references(work, holder, language):
    registry, (money, name, make) = holder, LANGUAGES[language]
    registry.register("money", money, language)
    for subject, event in (("orders-value", "OrderPlaced"), ("refunds-value", "RefundPaid")):
        registry.register(subject, make(event), language, [(name, "money", 1)])
    adopt(work, registry)
    assert fields(work) == {"OrderPlaced v1": FIELDS, "RefundPaid v1": FIELDS}
    assert [(event.topic, event.subjects) for event in work.catalog().events] == [
        ("orders", ("orders-value",)),
        ("refunds", ("refunds-value",)),
    ]
    assert len(list(work.root.glob("contracts/**/money.*"))) == 1
    assert work.yaml("catalog.yaml")["registry"] == {"url": registry.url, "subjects": "topic"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_subject_keeps_the_version_of_a_reference_that_it_names(work, holder, language):
    registry, (money, name, make) = holder, LANGUAGES[language]
    registry.set_level("money", "NONE")
    text = money if isinstance(money, str) else json.dumps(money)
    for version, event in enumerate(["OrderPlaced", "RefundPaid"], 1):
        registry.register("money", text if version == 1 else text.replace("minor", "cents"), language)
        registry.register(f"t{version}-value", make(event), language, [(name, "money", version)])
        adopt(work, registry)
    assert fields(work) == {"OrderPlaced v1": FIELDS, "RefundPaid v1": ["id", "total", "total.cents"]}


def test_the_naming_strategies(work, registry):
    for subject, schema in {
        "shop.Placed": avro("Placed", total="long"),
        "stock.v2.Placed": avro("Placed", total="long", namespace="stock.v2"),
        "pay-ments-shop.Paid": avro("Paid", total="long"),
        "pay-ments-shop.FailedV3": avro("FailedV3", total="long"),
        "clicks.v2-value": '"string"',
        "mail-value": avro("Sent", total="long"),
        "mail.dead-value": avro("Sent", total="long"),
        "whatever": avro("Seen", total="long"),
    }.items():
        registry.register(subject, schema, "AVRO")
    adopt(work, registry)
    assert {event.label: (event.stated_topics, event.subjects) for event in work.catalog().events} == {
        "shop.Placed v1": ((), ("shop.Placed",)),
        "stock.Placed v2": ((), ("stock.v2.Placed",)),
        "Paid v1": (("pay-ments",), ("pay-ments-shop.Paid",)),
        "Failed v3": (("pay-ments",), ("pay-ments-shop.FailedV3",)),
        "clicks v2": (("clicks.v2",), ("clicks.v2-value",)),
        "Sent v1": (("mail", "mail.dead"), ("mail-value", "mail.dead-value")),
        "Seen v1": ((), ("whatever",)),
    }
    assert "subjects" not in work.yaml("catalog.yaml")["registry"]


def test_a_file_under_the_subjects_of_its_messages_comes_once(work, registry):
    for name in ("Money", "Paid"):
        registry.register(f"shop.{name}", MONEY_PROTO + "\nmessage Paid {\n  Money sum = 1;\n}\n", "PROTOBUF")
    adopt(work, registry)
    assert fields(work) == {"Money v1": ["minor"], "Paid v1": ["sum", "sum.minor"]}
    assert [path.name for path in work.root.glob("contracts/**/*.proto")] == ["shop.proto"]


def test_keys_and_levels(work, registry):
    registry.register("orders-value", avro("Placed", total="long"), "AVRO")
    registry.register("orders-key", MONEY_AVRO | {"fields": [{"name": "id", "type": "string"}]}, "AVRO")
    registry.register("mail-value", avro("Sent", total="long"), "AVRO")
    registry.register("mail-key", '"string"', "AVRO")
    registry.set_level("orders-value", "FORWARD_TRANSITIVE")
    out = adopt(work, registry)
    entries = [work.yaml(f"events/{name}-v1.event.yaml") for name in ("placed", "sent")]
    assert [(one.get("key"), one.get("compatibility")) for one in entries] == [
        ("id", "forward_transitive"),
        (None, None),
    ]
    assert (len(work.events()), "`mail-key`" in out, "default level" in out) == (2, True, True)


def test_a_subject_that_the_registry_does_not_check_stays_under_the_gate(work, registry):
    registry.register("orders-value", avro("Placed", total="long"), "AVRO")
    registry.set_level("orders-value", "NONE")
    assert "the gate keeps `full` for: `orders-value`" in " ".join(adopt(work, registry).split())
    assert "compatibility" not in work.yaml("events/placed-v1.event.yaml")


def test_importing_again_follows_the_registry_and_keeps_edits(work, registry):
    registry.register("orders-value", avro("Placed", total="long"), "AVRO")
    registry.register("mail-value", avro("Sent", total="long"), "AVRO")
    adopt(work, registry)
    entry = "contracts/events/placed-v1.event.yaml"
    work.write(entry, "# Ours.\nretention: 7d\n" + work.read(entry))
    registry.register("orders-value", avro("Placed", "note", total="long"), "AVRO")
    assert work.run("import", "--registry", registry.url, "--check").status == 1
    assert "The versions before the latest" in adopt(work, registry)
    assert (fields(work)["Placed v1"], work.read(entry)[:7]) == (["id", "total", "note"], "# Ours.")
    registry.ok("DELETE", "subjects", "mail-value")
    result = work.run("import", "--registry", registry.url, "--check")
    assert (result.status, "No longer in the source" in result.out, "Sent v1" in fields(work)) == (1, True, True)


def test_versions_that_state_their_own_are_all_imported(work, registry):
    registry.set_level("orders-value", "NONE")
    for version, name in ((1, "a"), (1, "b"), (2, "c")):
        properties = {"eventType": {"const": "order.placed"}, "eventVersion": {"const": version}, name: {}}
        registry.register("orders-value", {"type": "object", "properties": properties}, "JSON")
    work.ok("import", "--registry", registry.url)
    work.ok("publish", "--check")
    assert {label: min(paths) for label, paths in fields(work).items()} == {
        "order.placed v1": "b",
        "order.placed v2": "c",
    }


def test_a_proto_with_several_events_and_one_of_googles_types(work):
    text = (
        proto("Placed", "google/type/money.proto", "google.type.Money") + "\nmessage Cancelled {\n  string id = 1;\n}\n"
    )
    work.ok("import", work.sources.write("orders.json", saved("orders-value", text, "PROTOBUF")))
    assert {label: paths[-1] for label, paths in fields(work).items()} == {
        "Placed v1": "total.nanos",
        "Cancelled v1": "id",
    }


def saved(subject, schema, language, references=()):
    """Gives a subject's first version as the API does."""
    listed = [{"name": name, "subject": other, "version": 1} for name, other in references]
    text = schema if isinstance(schema, str) else json.dumps(schema)
    return {"subject": subject, "version": 1, "id": 1, "schemaType": language, "schema": text, "references": listed}


@pytest.mark.parametrize("name", ["../../../../../up.proto", "{root}/x.proto", ".git/x", "x.event.yaml", "A" * 400])
def test_names_never_become_paths(work, name):
    name = name.format(root=work.root.parent)
    subjects = [
        saved("p", MONEY_PROTO, "PROTOBUF"),
        saved("j", MONEY_JSON, "JSON"),
        saved(f"{name}-value", proto("Placed", name), "PROTOBUF", [(name, "p")]),
        saved(f"{name}\x1b[2J", json_schema("Paid", name) | {"title": name}, "JSON", [(name, "j")]),
    ]
    source = work.sources.write("subjects.json", subjects)
    assert "\x1b" not in work.ok("import", source).out
    assert list(fields(work).values()) == [FIELDS, FIELDS]
    outside = {path for path in work.root.parent.rglob("*") if path.is_file() and "contracts" not in path.parts}
    assert outside == {work.root / "mkdocs.yml", source}


def test_credentials_and_secrets_are_never_stored(work, stand_in, monkeypatch):
    monkeypatch.setenv("EVENTBOOK_REGISTRY_TOKEN", "hunter2x")
    schema = avro("Placed", total="long") | {"doc": "From postgres://ann:hunter2x@db.example.com/shop"}
    stand_in.register("orders-value", schema, "AVRO")
    said = work.ok("import", "--registry", stand_in.url).out
    refused = work.run("import", "--registry", stand_in.url.replace("//", "//ann:hunter2x@"))
    assert (refused.status, "hunter2x" in said + refused.err) == (2, False)
    assert [path for path in work.root.rglob("*") if path.is_file() and b"hunter2x" in path.read_bytes()] == []


def test_an_empty_registry(work, registry):
    result = work.run("import", "--registry", registry.url)
    assert (result.status, "has no subjects" in result.err, work.snapshot("")) == (2, True, {})


def test_a_producers_document_and_the_registry_give_one_event(work, registry):
    registry.register("orders-value", avro("OrderPlaced", total="long"), "AVRO")
    work.ok("import", work.document("shop", sends=[("orders", "OrderPlaced", {})]), "--registry", registry.url)
    (event,) = work.catalog().events
    assert (event.owner, event.subjects, len(event.fields)) == ("shop", ("orders-value",), 2)


def publisher(tmp_path, strategy):
    repo = Repo(tmp_path / "publisher")
    repo.write("contracts/catalog.yaml", {"title": "Shop", "registry": {"subjects": strategy}})
    repo.write("contracts/events/common/money.avsc", json.dumps(MONEY_AVRO))
    repo.write("contracts/events/common/money.schema.json", MONEY_JSON)
    repo.write("contracts/events/shop/money.proto", MONEY_PROTO)
    schemas = {
        "Placed": (".avsc", json.dumps(avro("Placed"))),
        "Paid": (".schema.json", json.dumps(json_schema("Paid", "common/money.schema.json"))),
        "Shipped": (
            ".proto",
            proto("Shipped") + "\nmessage Spare {\n  Shipped shipped = 1;\n}\n" * ("record" in strategy),
        ),
    }
    for name, (suffix, text) in schemas.items():
        entry = {"eventType": name, "eventVersion": 1, "topic": name.lower(), "schemaRef": f"shop.{name}.v1"}
        repo.write(f"contracts/events/{name}.event.yaml", entry)
        repo.write(f"contracts/events/{name}{suffix}", text)
    return repo


def rows(schema):
    """A registry may sort a JSON Schema's keys."""
    return sorted(((row.path, row.types, row.required, row.number) for row in schema.flatten()), key=repr)


@pytest.mark.parametrize("strategy", ["schema-ref", "topic", "record", "topic-record"])
def test_what_was_published_gives_the_same_fields(work, registry, tmp_path, strategy):
    repo = publisher(tmp_path, strategy)
    repo.ok("publish", "--registry", registry.url)
    adopt(work, registry)
    published, imported = (
        {event.label: (event.schema.language, event.subjects, rows(event.message)) for event in catalog.events}
        for catalog in (load_catalog(Folder(repo.root)), work.catalog())
    )
    assert imported == published
    assert {
        language for language, _, found in imported.values() if "total.minor" in dict(row[:2] for row in found)
    } == {
        "Avro",
        "JSON Schema",
        "Protobuf",
    }
    before = repo.snapshot("contracts/events")
    assert "this catalog publishes itself" in repo.ok("import", "--registry", registry.url).out
    assert repo.snapshot("contracts/events") == before


def test_a_published_map_and_reservations_come_back(work, registry, new_importer):
    body = 'map<string, Line> line_items = 1; reserved 9 to 11; reserved "old";'
    text = f'syntax = "proto3"; package shop; message Placed {{ {body} }} message Line {{ map<int32, bool> tags = 1; }}'
    publisher = new_importer()
    publisher.write("contracts/events/placed.proto", text)
    publisher.write("contracts/events/placed.event.yaml", {"eventType": "Placed", "eventVersion": 1, "subject": "a"})
    publisher.ok("publish", "--registry", registry.url)
    adopt(work, registry)
    assert rows(work.events()["Placed"].message) == rows(publisher.events()["Placed"].message)


REPRINTED = """\
syntax = "proto3";
package shop;

message Placed {
  reserved 9 to 11, "old";

  repeated .shop.Placed.TagsEntry tags = 1;
  repeated PairsEntry pairs = 2;

  message TagsEntry {
    string key = 1;
    int32 value = 2;
  }
  message PairsEntry {
    string key = 1;
    int32 value = 2;
  }
}
"""


def test_text_as_karapace_prints_it(work):
    work.ok("import", work.sources.write("a.json", saved("a", REPRINTED, "PROTOBUF")))
    assert fields(work) == {"Placed v1": ["tags", "tags.*", "pairs", "pairs[].key", "pairs[].value"]}
    assert 'reserved 9 to 11; reserved "old";' in work.read("contracts/events/placed-v1.proto")


def test_the_example_comes_back_with_its_whole_messages(work, registry, repo):
    repo.copy(PROJECT, "contracts")
    if "registry:" not in (settings := repo.read("contracts/catalog.yaml")):
        repo.write("contracts/catalog.yaml", settings + "registry: {subjects: schema-ref}\n")
    repo.ok("publish", "--registry", registry.url)
    adopt(work, registry)
    published, imported = (
        {event.subjects: rows(event.message) for event in catalog.events if event.subjects}
        for catalog in (load_catalog(Folder(repo.root)), work.catalog())
    )
    assert imported == published != {}


def test_subjects_that_were_saved_to_files(work):
    orders = {"subject": "orders-value", "version": 2, "id": 7, "schema": json.dumps(avro("Placed"))}
    work.sources.write(
        "orders.json", orders | {"references": [{"name": "shop.Money", "subject": "money", "version": 1}]}
    )
    result = work.run("import", work.sources.root)
    assert (result.status, "orders.json:1" in result.err, "was not exported" in result.err) == (1, True, True)
    work.sources.write("more.json", [{"subject": "money", "version": 1, "id": 1, "schema": json.dumps(MONEY_AVRO)}])
    work.ok("import", work.sources.root)
    assert (fields(work), work.events()["Placed"].topic) == ({"Placed v1": FIELDS}, "orders")
    work.ok("import", work.sources.root, "--check")
