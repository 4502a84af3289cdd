"""A schema in a language that eventbook does not read is shown, and a change to it never passes."""

import pytest

from support import assert_valid_asyncapi

PROTO = 'syntax = "proto3";\nimport "common/money.proto";\n// ``` <script>\nmessage Order { string id = 1; }\n'
XSD = """<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
  <xs:include schemaLocation="../common/money.xsd"/>
  <xs:element name="id" type="xs:string"/>
</xs:schema>
"""


@pytest.fixture(params=[("proto", PROTO), ("xsd", XSD)], ids=["proto", "xsd"])
def suffix(request, repo):
    suffix, source = request.param
    repo.event("order", eventType="OrderPlaced")
    repo.write(f"contracts/events/order.{suffix}", source)
    repo.write(f"contracts/common/money.{suffix}", "string cents")
    repo.commit()
    return suffix


def changes(repo):
    result = repo.run("diff", "--against", "HEAD", "--format", "json")
    return result.status, {one["rule"] for one in result.findings}


def test_its_page_shows_the_source(repo, suffix):
    repo.ok("generate")
    assert repo.read(f"contracts/events/order.{suffix}") in repo.read("site/events/order-placed.md")
    assert_valid_asyncapi(repo.root / "site/asyncapi.yaml")
    assert "orphan-schema" not in {one["rule"] for one in repo.run("lint", "--format", "json").findings}


@pytest.mark.parametrize("changed", ["events/order", "common/money"])
def test_a_change_cannot_be_decided(repo, suffix, changed):
    repo.edit(f"contracts/{changed}.{suffix}", "string", "int")
    assert changes(repo) == (1, {"cannot-decide"})


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("order.thrift", 'include "shared/money.thrift"'),
        ("order.capnp", 'using M = import "/shared/money.capnp";'),
        ("order.xsd", XSD.replace("../common", "https://example.com/v1")),
    ],
)
def test_an_import_is_followed_on_any_search_path(repo, name, source):
    money = f"contracts/idl/shared/{name.replace('order', 'money')}"
    repo.event("order")
    repo.write(f"contracts/events/{name}", source)
    repo.write(money, "string cents")
    repo.write(money.replace("idl", "broken"), b"\xff\x00\xfe")
    repo.commit()
    repo.edit(money, "string", "int")
    assert changes(repo) == (1, {"cannot-decide"})


def test_other_line_ends_are_no_change(repo, suffix):
    path = f"contracts/events/order.{suffix}"
    repo.write(path, "\ufeff" + repo.read(path).replace("\n", "\r\n"))
    assert changes(repo) == (0, set())


@pytest.mark.parametrize("mode", ["full", "backward", "forward"])
def test_two_files_cannot_be_decided(repo, mode):
    repo.write("old.xsd", XSD)
    repo.write("new.xsd", XSD.replace("string", "int"))
    result = repo.run("diff", "old.xsd", "new.xsd", "--mode", mode, "--format", "json")
    assert (result.status, {one["rule"] for one in result.findings}) == (1, {"cannot-decide"})


def test_its_messages_are_not_called_valid(repo, suffix):
    repo.write("message.json", {"id": "A-1"})
    assert repo.run("validate", "--event", "OrderPlaced", "message.json").status != 0
