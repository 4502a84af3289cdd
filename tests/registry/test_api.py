"""Holds the stand-in, or a real registry, to what the API's reference says of the calls that eventbook makes."""

import json

import pytest

from registry.contracts import MONEY, record

FIRST, SECOND, BROKEN = record(id="string"), record(id="string", note="string"), record(id="int")


def body(schema):
    return {"schema": json.dumps(schema)}


def error(response):
    return response.status_code, response.json()["error_code"]


def test_a_schema_has_one_id_and_a_version_in_each_subject(registry):
    first, second = registry.register("a", FIRST), registry.register("a", SECOND)
    assert first != second == registry.register("b", SECOND)
    assert registry.register("a", FIRST) == first
    assert registry.contents() == {"a": [1, 2], "b": [1]}
    found = registry.ok("POST", "subjects", "a", body={"schema": json.dumps(FIRST, indent=4)})
    assert (found["subject"], found["version"], found["id"], json.loads(found["schema"])) == ("a", 1, first, FIRST)
    assert registry.version("a")["id"] == second
    places = registry.ok("GET", "schemas", "ids", second, "versions")
    assert sorted((one["subject"], one["version"]) for one in places) == [("a", 2), ("b", 1)]


def test_the_type_is_avro_unless_it_is_stated(registry):
    avro, protobuf = registry.register("a", FIRST), registry.register("b", MONEY, "PROTOBUF")
    assert registry.ok("GET", "schemas", "ids", avro).get("schemaType", "AVRO") == "AVRO"
    assert registry.ok("GET", "schemas", "ids", protobuf)["schemaType"] == "PROTOBUF"


@pytest.mark.parametrize(
    ("method", "path", "sent", "expected"),
    [
        ("GET", "subjects/b/versions", None, (404, 40401)),
        ("GET", "subjects/b/versions/latest", None, (404, 40401)),
        ("GET", "subjects/a/versions/2", None, (404, 40402)),
        ("GET", "schemas/ids/999999", None, (404, 40403)),
        ("POST", "subjects/b", body(FIRST), (404, 40401)),
        ("POST", "subjects/a", body(SECOND), (404, 40403)),
        ("POST", "subjects/a/versions", body(BROKEN), (409, 409)),
        ("POST", "subjects/a/versions", body({"type": "nothing"}), (422, 42201)),
        ("POST", "compatibility/subjects/a/versions/1", body({"type": "nothing"}), (422, 42201)),
        ("POST", "compatibility/subjects/a/versions/2", body(SECOND), (404, 40402)),
        ("GET", "config/a", None, (404, 40408)),
        ("PUT", "config/a", {"compatibility": "SIDEWAYS"}, (422, 42203)),
    ],
)
def test_errors_have_their_codes(registry, method, path, sent, expected):
    registry.register("a", FIRST)
    assert error(registry.call(method, *path.split("/"), body=sent)) == expected


def test_compatibility_is_judged_at_the_subjects_level(registry):
    def verdict(schema):
        return registry.ok(
            "POST", "compatibility", "subjects", "a", "versions", "latest", body=body(schema), verbose="true"
        )

    registry.register("a", FIRST)
    assert registry.ok("GET", "config", "a", defaultToGlobal="true")["compatibilityLevel"] == "BACKWARD"
    assert (verdict(SECOND)["is_compatible"], verdict(BROKEN)["is_compatible"]) == (True, False)
    assert verdict(BROKEN)["messages"]
    registry.set_level("a", "NONE")
    assert (registry.level("a"), verdict(BROKEN)["is_compatible"]) == ("NONE", True)


def test_a_soft_delete_hides_a_version_and_keeps_its_id_and_number(registry):
    number = registry.register("a", FIRST)
    assert registry.ok("DELETE", "subjects", "a") == [1]
    assert error(registry.call("POST", "subjects", "a", body=body(FIRST))) == (404, 40401)
    assert registry.ok("GET", "subjects", "a", "versions", 1, deleted="true")["id"] == number
    assert (registry.register("a", FIRST), registry.contents()) == (number, {"a": [2]})
