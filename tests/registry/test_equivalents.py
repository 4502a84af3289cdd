"""A subject that another tool has filled with the same schema is left as it is."""

import pytest

from registries.servers import Reply
from registry.contracts import MONEY, ORDER, closed, order, record, settings, states

STEM = "contracts/events/order-placed-v1"


def assert_left_until_edited(repo, registry, file, old, new):
    before = registry.contents()
    assert states(repo.ok("publish")) == states(repo.ok("publish", "--check")) == [("equivalent", "order.v1", "1")]
    assert registry.contents() == before
    repo.edit(file, old, new)
    assert states(repo.run("publish", "--check"))[-1] == ("missing", "order.v1", "-")


@pytest.mark.parametrize("subject", ["shop/money.proto", "money-value"])
def test_protobuf_from_its_text_with_any_reference_subject(repo, registry, subject):
    registry.register(subject, MONEY, "PROTOBUF")
    registry.register("order.v1", ORDER, "PROTOBUF", [("shop/money.proto", subject, 1)])
    settings(repo, registry)
    order(repo, "protobuf")
    assert_left_until_edited(repo, registry, "contracts/events/shop/money.proto", "}", "string currency = 2; }")


def test_avro_with_references(repo, stand_in):
    money, placed = record("Money", cents="int"), record()
    placed["fields"] = [{"name": "total", "type": "shop.Money"}]
    stand_in.register("money", money)
    stand_in.register("order.v1", placed, references=[("shop.Money", "money", 1)])
    settings(repo, stand_in)
    order(repo, "avro")
    del money["namespace"]
    repo.write(f"{STEM}.avsc", placed | {"fields": [{"type": money, "name": "total"}]})
    assert_left_until_edited(repo, stand_in, f"{STEM}.avsc", '"default": 0', '"default": 1')


def test_avro_as_a_branch_of_a_union(repo, registry):
    registry.register("order.v1", [record("OrderPaid"), record(order_id="string")])
    settings(repo, registry)
    order(repo, "avro")
    assert_left_until_edited(repo, registry, f"{STEM}.avsc", '"order_id"', '"id"')


def test_json_schema_with_references(repo, stand_in):
    money, name = closed(cents="integer", rest="object"), "https://schemas.example.com/money"
    money["properties"]["rest"] = {"$ref": "#"}
    stand_in.register("money", money, "JSON")
    stand_in.register("order.v1", {"properties": {"total": {"$ref": name}}}, "JSON", [(name, "money", 1)])
    settings(repo, stand_in)
    order(repo, "json")
    repo.write("contracts/events/common/money.schema.json", dict(reversed(money.items())))
    repo.write(f"{STEM}.schema.json", {"properties": {"total": {"$ref": "common/money.schema.json"}}})
    assert_left_until_edited(repo, stand_in, "contracts/events/common/money.schema.json", "integer", "number")


def test_a_text_of_our_own_is_never_taken_for_another(repo, registry):
    """A serializer that has the new text would not find the old one."""
    settings(repo, registry, compatibility="none")
    order(repo, "json")
    for version, name in enumerate(("money", "amount"), 1):
        repo.write(f"contracts/events/common/{name}.schema.json", closed(cents="integer"))
        repo.write(f"{STEM}.schema.json", {"properties": {"total": {"$ref": f"common/{name}.schema.json"}}})
        assert states(repo.ok("publish")) == [("added", "order.v1", str(version))]


def test_an_import_may_have_another_name_only_if_its_own_is_taken(repo, registry):
    registry.register("shop/money.proto", MONEY, "PROTOBUF")
    registry.register("order.v1", ORDER, "PROTOBUF", [("shop/money.proto", "shop/money.proto", 1)])
    settings(repo, registry)
    order(repo, "protobuf")
    repo.edit(f"{STEM}.proto", "shop/money.proto", "shop/money-2.proto")
    repo.write("contracts/events/shop/money-2.proto", MONEY)
    assert ("missing", "order.v1", "-") in states(repo.run("publish", "--check"))
    order(repo, "protobuf", 2)
    repo.edit("contracts/events/shop/money.proto", "}", "string currency = 2; }")
    assert ("equivalent", "order.v1", "1") in states(repo.run("publish", "--check"))


def test_protobuf_as_karapace_prints_it(repo, stand_in):
    entry = "  message TaxesEntry {\n    string key = 1;\n    int32 value = 2;\n  }\n"
    members = f'  reserved 9, "old";\n  repeated .Order.TaxesEntry taxes = 1;\n{entry}'
    held = {"subject": "order.v1", "version": 1, "id": 1, "schemaType": "PROTOBUF"}
    held["schema"] = f'syntax = "proto3";\nmessage Order {{\n{members}}}\n'
    answers = {"/subjects/order.v1/versions": Reply(200, [1])}
    stand_in.intercept = lambda one: one.method == "GET" and answers.get(one.path.partition("?")[0], Reply(200, held))
    settings(repo, stand_in)
    order(repo, "protobuf")
    repo.write(
        f"{STEM}.proto",
        'syntax = "proto3"; message Order { reserved 9; reserved "old"; map<string, int32> taxes = 1; }',
    )
    assert states(repo.ok("publish", "--check")) == [("equivalent", "order.v1", "1")]
