"""`record` gives the bytes that AsyncAPI advertises, or says that it cannot."""

import io
import json

import fastavro
import pytest
import yaml

from eventbook import ContractError
from runtime.wire.building import avro_writer, lone, proto, refusal
from schemas.avro.building import field, logical, order

SCHEMAS = {
    "json": {"properties": {"id": {"type": "integer"}}},
    "avro": order(field("id", "int")),
    "protobuf": proto("int32 id = 1;"),
}
JSON, AVRO, PROTOBUF = b'{"id":1}', b"\2", b"\x08\x01"


@pytest.mark.parametrize(
    ("language", "advertised", "value"),
    [
        ("json", "application/json", JSON),
        ("avro", "avro/binary", AVRO),
        ("protobuf", "application/x-protobuf", PROTOBUF),
    ],
)
def test_the_default_is_what_asyncapi_advertises(repo, language, advertised, value):
    assert lone(repo, SCHEMAS[language]).record({"id": 1}).value == value
    repo.ok("generate")
    [message] = yaml.safe_load(repo.read("site/asyncapi.yaml"))["components"]["messages"].values()
    assert message["contentType"] == advertised
    assert lone(repo, SCHEMAS[language], contentType=advertised).record({"id": 1}).value == value


@pytest.mark.parametrize(
    ("language", "content_type", "value"),
    [
        ("json", 'Application/Vnd.Shop+JSON; charset="UTF-8"', JSON),
        ("json", "text/plain", JSON),
        ("json", "application/octet-stream", JSON),
        ("avro", "application/json", JSON),
        ("avro", "application/avro", AVRO),
        ("avro", "application/vnd.apache.avro+binary;version=1.9.0", AVRO),
        ("avro", "application/octet-stream", AVRO),
        ("protobuf", "application/json; charset=utf-8", JSON),
        ("protobuf", "application/protobuf+json", JSON),
        ("protobuf", "application/vnd.google.protobuf; proto=shop.Order", PROTOBUF),
    ],
)
def test_a_stated_content_type(repo, language, content_type, value):
    own = lone(repo, SCHEMAS[language], {"id": 1}, contentType=content_type)
    assert own.record({"id": 1}).value == value
    assert own.read(value) == own.read(JSON) == own.read(own.cases()[0].raw) == {"id": 1}


@pytest.mark.parametrize(
    ("language", "content_type"),
    [
        ("json", "avro/binary"),
        ("json", "application/json; charset=utf-16"),
        ("json", "application/xml"),
        ("avro", "application/x-protobuf"),
        ("avro", "application/cloudevents+avro"),
        ("protobuf", "application/grpc+proto"),
        ("protobuf", "application/vnd.google.protobuf; encoding=delimited"),
    ],
)
def test_a_content_type_that_cannot_be_produced(repo, language, content_type):
    own = lone(repo, SCHEMAS[language], contentType=content_type)
    for call, message in ((own.record, {"id": 1}), (own.read, b"\2")):
        assert f"`Order v1` has the content type `{content_type}`" in refusal(call, message, error=ContractError)
    own.validate({"id": 1})
    assert own.read(JSON) == {"id": 1}


def test_plain_text_is_not_sent_in_quotes(repo):
    own = lone(repo, {"type": "string", "properties": {}}, contentType="text/plain")
    refusal(own.record, '"a"', error=ContractError)


def test_avros_own_json_encoding(repo):
    schema = order(field("on", ["null", logical("int", "date")]), field("data", "bytes", default="\xff"))
    value = lone(repo, schema, contentType="avro/json").record({"on": "1970-01-02"}).value
    assert json.loads(value) == {"on": {"int": 1}, "data": "\xff"}
    assert next(fastavro.json_reader(io.StringIO(value.decode()), schema))["data"] == b"\xff"


def test_an_id_must_be_one_that_fits_the_bytes(repo):
    own = lone(repo, SCHEMAS["avro"], contentType="application/json")
    assert "would promise binary" in refusal(own.record, {"id": 1}, schema_id=7, error=ContractError)
    own = lone(repo, SCHEMAS["avro"])
    for wrong in (-1, 2**31, "7", True):
        assert "`schema_id` must be" in refusal(own.record, {"id": 1}, schema_id=wrong, error=ContractError)
    writers = {7: avro_writer(order(field("id", "long"))), 8: avro_writer(["null", SCHEMAS["avro"]])}
    own = lone(repo, SCHEMAS["avro"], writers=writers)
    for wrong in (7, 8, 9):
        assert f"The id {wrong} is not that of" in refusal(own.record, {"id": 1}, schema_id=wrong, error=ContractError)
