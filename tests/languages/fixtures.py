"""One event in every language. A language that is registered and not here fails the suite.

An order has a required text `id`, a required integer `count` and a `total` whose type, Money, is in another file.
"""

import json
from collections.abc import Callable
from typing import NamedTuple

from eventbook.files.tree import Folder
from eventbook.loading.load import load_catalog
from json_edits import edited, record
from schemas.avro import histories
from schemas.protobuf.compatibility import histories as protos
from support import Repo


class Editor(NamedTuple):
    """An editor makes random schemas and revisions of them. Some revisions must pass, and some must not."""

    drawn: Callable
    """Given a `Random`, it gives a schema in any form."""
    revised: Callable
    """Given a `Random` and a schema, it gives an edited copy."""
    text: Callable = json.dumps


class Fixture(NamedTuple):
    order: str
    money: str
    """This is the text of the file `money`, which `order` depends on."""
    narrowed: tuple[str, str]
    """This replacement in `money` makes `total.currency` an integer."""
    broken: tuple[str, str] | None = None
    """This replacement in `order` makes its line invalid. A language that is only shown as source has none."""
    editor: Editor | None = None
    """Every language that is read has one."""


def read_together(root, suffix, texts):
    """Gives the schema of each text, from one catalog that has a version of `Order` for each."""
    repo = Repo(root)
    for version, text in enumerate(texts, 1):
        repo.event(f"order-v{version}", eventType="Order", eventVersion=version)
        repo.write(f"contracts/events/order-v{version}{suffix}", text)
    schemas = [one.schema for one in sorted(load_catalog(Folder(root)).events, key=lambda one: one.version)]
    assert [(one.source_text, one.faults) for one in schemas if one.source_text is not None] == []
    return schemas


def json_schema(**properties):
    return json.dumps({"type": "object", "required": list(properties), "properties": properties}, indent=2)


def avro(name, **types):
    fields = [{"name": field, "type": type_} for field, type_ in types.items()]
    return json.dumps({"type": "record", "name": name, "namespace": "shop", "fields": fields}, indent=2)


FIXTURES = {
    "JSON Schema": Fixture(
        json_schema(id={"type": "string"}, count={"type": "integer"}, total={"$ref": "money.schema.json"}),
        json_schema(currency={"type": "string"}),
        ('"string"', '"integer"'),
        ('"integer"', '"intger"'),
        Editor(lambda rng: record(rng, 2), edited),
    ),
    "Avro": Fixture(
        avro("Order", id="string", count="int", total="Money"),
        avro("Money", currency="string"),
        ('"string"', '"int"'),
        ('"int"', '"itn"'),
        Editor(histories.drawn, histories.revised),
    ),
    "Protobuf": Fixture(
        'syntax = "proto2";\nimport "money.proto";\nmessage Order {\n'
        "  required string id = 1;\n  required int32 count = 2;\n  required Money total = 3;\n}\n",
        'syntax = "proto2";\nmessage Money { required string currency = 1; }\n',
        ("string", "int32"),
        ("int32", "itn32"),
        Editor(protos.drawn, protos.revised, protos.text),
    ),
    "XML Schema": Fixture(
        '<schema><include schemaLocation="money.xsd"/><element name="total" type="Money"/></schema>\n',
        '<schema><complexType name="Money"><attribute name="currency" type="string"/></complexType></schema>\n',
        ("string", "int"),
    ),
    "Thrift": Fixture(
        'include "money.thrift"\nstruct Order { 1: string id, 2: i32 count, 3: money.Money total }\n',
        "struct Money { 1: string currency }\n",
        ("string", "i32"),
    ),
    "Avro IDL": Fixture(
        'import idl "money.avdl";\nrecord Order { string id; int count; Money total; }\n',
        "record Money { string currency; }\n",
        ("string", "int"),
    ),
    "FlatBuffers": Fixture(
        'include "money.fbs";\ntable Order { id: string; count: int; total: Money; }\n',
        "table Money { currency: string; }\n",
        ("string", "int"),
    ),
    "Cap'n Proto": Fixture(
        'using import "money.capnp".Money;\nstruct Order { id @0 :Text; count @1 :Int32; total @2 :Money; }\n',
        "struct Money { currency @0 :Text; }\n",
        ("Text", "Int32"),
    ),
    "GraphQL": Fixture(
        '#import "money.graphql"\ntype Order { id: ID!, count: Int!, total: Money! }\n',
        "type Money { currency: String! }\n",
        ("String", "Int"),
    ),
}
