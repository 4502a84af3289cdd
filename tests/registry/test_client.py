import json

import pytest

from eventbook.registry.client import Registry
from eventbook.registry.errors import RegistryError
from registries.servers import Reply, StandIn

MONEY = 'syntax = "proto3";\npackage shop;\nmessage Money { int64 cents = 1; }\n'
LINE = 'syntax = "proto3";\npackage shop;\nimport "shop/money.proto";\nmessage Line { Money price = 1; }\n'
ORDER = 'syntax = "proto3";\npackage shop;\nimport "shop/line.proto";\nmessage Order { repeated Line lines = 1; }\n'


def record(*names):
    fields = [{"name": name, "type": "string", "default": ""} for name in names]
    return {"type": "record", "name": "Order", "fields": fields}


def test_it_lists_subjects_and_versions(registry):
    first, second = registry.register("b", record("id")), registry.register("b", record("id", "note"))
    registry.register("a", {"type": "object"}, "JSON")
    with Registry(registry.url) as client:
        assert (client.subjects(), client.versions("b"), client.versions("c")) == (["a", "b"], [1, 2], [])
        assert (client.version("b", 1).id, client.version("b").id) == (first, second)
        assert (client.version("b", 3), client.version("c")) == (None, None)
        assert client.resolved(client.version("a")).language == "JSON Schema"
        writer = client.writer_schema(first)
        assert (writer.language, json.loads(writer.text)) == ("Avro", record("id"))
        assert client.writer_schema(999_999) is None


def test_a_schema_comes_with_all_that_it_refers_to(registry):
    registry.register("shop/money.proto", MONEY, "PROTOBUF")
    registry.register("line", LINE, "PROTOBUF", [("shop/money.proto", "shop/money.proto", 1)])
    order = registry.register("orders-value", ORDER, "PROTOBUF", [("shop/line.proto", "line", 1)])
    with Registry(registry.url) as client:
        writer = client.writer_schema(order)
    assert writer.language == "Protobuf"
    assert list(writer.references) == ["shop/money.proto", "shop/line.proto"]
    assert "int64 cents" in writer.references["shop/money.proto"]


def test_what_is_soft_deleted_is_listed_only_on_request(registry):
    number = registry.register("a", record("id"))
    registry.ok("DELETE", "subjects", "a")
    with Registry(registry.url) as client:
        assert (client.subjects(), client.subjects(deleted=True)) == ([], ["a"])
        assert (client.versions("a"), client.versions("a", deleted=True)) == ([], [1])
        assert client.writer_schema(number).language == "Avro"


def test_an_id_is_asked_for_until_it_is_found(stand_in):
    with Registry(stand_in.url) as client:
        assert client.writer_schema(1) is None
        stand_in.register("a", record("id"))
        stand_in.requests.clear()
        assert client.writer_schema(1) == client.writer_schema(1) is not None
    assert len(stand_in.requests) == 1


@pytest.mark.parametrize("page_size", [1, 3, 7, 1000])
def test_it_reads_every_page(stand_in, page_size):
    for number in range(7):
        stand_in.register(f"s{number}", record("id"))
    stand_in.api.page_size = page_size
    with Registry(stand_in.url) as client:
        assert client.subjects() == [f"s{number}" for number in range(7)]


@pytest.mark.parametrize("subject", ["a/b", "a b", "a?b#c", "100%", "é", "..", ".", ":.team:orders", "a+b"])
def test_a_subject_stays_one_step_of_the_path(stand_in, subject):
    stand_in.api.register(subject, {"schema": '"string"'})
    with Registry(stand_in.url) as client:
        assert client.version(subject).subject == subject


def test_the_url_may_have_a_path():
    server = StandIn("/apis/ccompat/v7")
    server.register("a", record("id"))
    with Registry(server.url + "/", {}) as client, Registry(server.url.removesuffix("/v7"), {}) as wrong:
        assert client.subjects() == ["a"]
        with pytest.raises(RegistryError, match="Check the URL"):
            wrong.writer_schema(1)
    server.close()


def test_a_wrong_path_is_not_taken_for_a_missing_schema(registry):
    with Registry(registry.url + "/wrong") as client, pytest.raises(RegistryError, match="404"):
        client.writer_schema(1)


def test_a_reference_is_in_the_context_of_its_schema(stand_in):
    stand_in.register("money", MONEY, "PROTOBUF")
    stand_in.register(":.eu:money", MONEY.replace("cents", "euros"), "PROTOBUF")
    stand_in.register(":.eu:line", LINE, "PROTOBUF", [("shop/money.proto", "money", 1)])
    with Registry(stand_in.url) as client:
        assert "euros" in client.resolved(client.version(":.eu:line")).references["shop/money.proto"]


def test_references_may_go_in_a_circle_but_not_nowhere(stand_in):
    loop = {"subject": "a", "version": 1, "id": 1, "schema": "{}"}
    loop["references"] = [{"name": "a", "subject": "a", "version": 1}]
    with Registry(stand_in.url) as client:
        stand_in.intercept = lambda request: Reply(200, loop)
        assert client.writer_schema(1).references == {"a": "{}"}
    with Registry(stand_in.url) as client:
        stand_in.intercept = lambda request: Reply(200, loop) if "ids" in request.path else None
        with pytest.raises(RegistryError, match="version 1 of 'a', which is gone"):
            client.writer_schema(1)
