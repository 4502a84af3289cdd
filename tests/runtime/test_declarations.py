import re
import textwrap

import pytest

import eventbook
from eventbook.importers.readers.python import read_python
from eventbook.model.entry_keys import ENTRY_KEYS
from eventbook.model.errors import FindingsError, UsageError
from eventbook.runtime.declarations import EntryKeys
from support import PROJECT, assert_valid_asyncapi

HEAD = "import eventbook\nfrom dataclasses import dataclass, field\n"
RICH = '''
import datetime, decimal, enum, uuid
from typing import Annotated, Literal
from pydantic import BaseModel, ConfigDict, Field, computed_field
from pydantic.alias_generators import to_camel

class Channel(enum.Enum):
    WEB = "web"
    PHONE = "phone"

@dataclass
class Contact:
    email: str = field(metadata={"classification": "pii", "description": "Where to write."})

class Card(BaseModel):
    kind: Literal["card"]

class Cash(BaseModel):
    model_config = ConfigDict(extra="allow")
    kind: Literal["cash"]

class Base(BaseModel):
    """Not the event's own words."""
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)

class Order(Base):
    order_id: str = Field(description="The order number.")
    total: decimal.Decimal
    channel: Channel
    buyer: Annotated[Contact, eventbook.Classified("confidential-business")]
    seller: Contact | None = None
    method: Card | Cash = Field(discriminator="kind")
    phone: Annotated[str, eventbook.Classified("pii")] | None = None
    tags: set[str] = {"a", "b", "c", "d"}
    trace: uuid.UUID = uuid.uuid4()
    at: datetime.datetime = datetime.datetime.now(datetime.UTC)
    password: str = Field("", exclude=True)

    @computed_field(description="In cents.")
    def minor_units(self) -> int:
        return int(self.total * 100)

sample = Order(order_id="A", total="1.50", channel="web", buyer=Contact("a"), method={"kind": "cash"}, tags=[],
               trace=uuid.UUID(int=1), at="2026-01-01T00:00:00Z")
eventbook.event(
    "shop.order.placed", "1.10.0", key="orderId", schema_ref="shop.order", samples=[sample], headers=Card,
    fields={"channel": {"open_enum": True}}, deprecated={"last_published": datetime.date(2026, 1, 2)},
    extensions={"x-tier": 1},
)(Order)
'''


def write(repo, code, path="app/events.py"):
    repo.write(path, HEAD + textwrap.dedent(code))


def simple(name="A", keys=""):
    return f'@eventbook.event("{name}", 1, {keys})\n@dataclass\nclass {name}:\n    id: str\n'


def test_decorators_change_nothing_at_run_time():
    class Model: ...

    assert eventbook.event("A", 1)(Model) is Model
    assert eventbook.consumes(Model, service="billing")(print) is print
    with pytest.raises(TypeError, match="not the class"):
        eventbook.event(Model)


def test_a_declaration_takes_every_key_of_an_entry(repo):
    given = {key.name for key in ENTRY_KEYS} - {"eventType", "eventVersion", "schema"}
    assert {re.sub("[A-Z]", r"_\g<0>", name).lower() for name in given} <= EntryKeys.__annotations__.keys()
    keys = """title="An A", topic="a", also_on=["a.retry"], subject="a-value", correlation_id="$message.payload#/id",
        headers={"type": "object", "properties": {"kind": {"enum": ["x"]}}},
        header_fields={"kind": {"classification": "internal-business"}},
        accept=[{"rule": "field-removed", "field": "old", "in_headers": True, "reason": "Nobody reads it."}]"""
    write(repo, simple(keys=keys))
    repo.ok("import", "--python", "app.events")
    entry = eventbook.load(repo.root).event("A").entry
    assert (entry.title, entry.also_on, entry.subjects) == ("An A", ("a.retry",), ("a-value",))
    assert (list(entry.header_notes), entry.waivers[0].in_headers) == (["kind"], True)


def test_the_documented_example(repo):
    repo.copy(PROJECT / "docs/examples/declarations", "app").copy(
        PROJECT / "docs/examples/rolling-upgrade/before", "contracts/catalog.yaml"
    )
    assert repo.run("import", "--python", "app.events", "--check").status == 1
    repo.ok("import", "--python", "app.events")
    message = {"eventType": "OrderPlaced", "eventVersion": 1, "payload": {"orderId": "A-1", "email": "a"}}
    contract = eventbook.load(repo.root).validate(message)
    entry = contract.entry
    assert contract.record(message)[:2] == ("shop.order.events.v1", "A-1")
    assert (entry.owner, entry.semantic) == ("ordering", "The order exists and has been given its number.")
    assert entry.field("payload.email").classification == "pii"
    assert [(one.service, one.group, one.fields) for one in entry.consumers] == [
        ("billing", "billing.invoice", ("payload.orderId",))
    ]
    repo.ok("import", "--python", "app.events", "--check")
    assert not list(repo.root.rglob("__pycache__"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("id: str", "id: int"),
        ('owner="a"', 'owner="b"'),
        ('owner="a"', ""),
        ('group="g"', 'group="h"'),
        ('eventbook.consumes(A, service="s", group="g")(print)', ""),
        (simple("B"), ""),
    ],
    ids=["schema", "key changed", "key removed", "subscription changed", "subscription removed", "event removed"],
)
def test_check_fails_when_the_code_has_moved_on(repo, old, new):
    write(repo, simple("A", 'owner="a"') + simple("B") + 'eventbook.consumes(A, service="s", group="g")(print)\n')
    repo.ok("import", "--python", "app")
    before = repo.snapshot("contracts")
    repo.edit("app/events.py", old, new)
    assert repo.run("import", "--python", "app", "--check").status == 1
    assert repo.snapshot("contracts") == before


def test_schemas_are_as_serialised(repo):
    write(repo, RICH)
    repo.ok("import", "--python", "app.events")
    repo.ok("import", "--python", "app.events", "--check")
    contract = eventbook.load(repo.root).event("shop.order.placed", "1.10")
    entry = contract.entry
    assert [row.path for row in entry.fields if not row.parent] == [
        *("orderId", "total", "channel", "buyer", "seller", "method", "phone", "tags", "trace", "at", "minorUnits")
    ]
    assert {row.path: row.declared for row in entry.fields if row.declared} == {
        "buyer": "confidential-business",
        "buyer.email": "pii",
        "seller.email": "pii",
        "phone": "pii",
    }
    assert {row.path: row.description for row in entry.fields if row.description}.items() >= {
        "orderId": "The order number.",
        "buyer.email": "Where to write.",
        "minorUnits": "In cents.",
    }.items()
    assert (entry.field("total").types, entry.field("phone").required) == (("string",), False)
    assert (entry.semantic, entry.open_enums, entry.extensions) == (None, ("channel",), {"x-tier": 1})
    assert str(entry.deprecation.last_published) == "2026-01-02"
    assert [row.path for row in entry.headers.flatten()] == ["", "kind"]
    sample = contract.cases()[0].message
    assert sample["minorUnits"] == 150
    extra = {"new": 1, "buyer": {"email": "a", "new": 1}, "method": {"kind": "cash", "new": 1}}
    with pytest.raises(eventbook.InvalidMessageError) as caught:
        contract.validate(sample | extra, allow_undeclared=True)
    assert {fault.field for fault in caught.value.faults} == {"new", "buyer.new"}
    repo.ok("generate")
    assert_valid_asyncapi(repo.root / "site/asyncapi.yaml")


def test_a_package_is_read_whole_but_not_its_tests_or_other_projects(repo, capsys):
    write(repo, simple("Foreign"), "src/library.py")
    write(repo, simple("A") + "print('hello')", "src/app/deep/er.py")
    write(repo, "raise SystemExit", "src/app/__main__.py")
    write(repo, simple("Dummy"), "src/app/tests/fixtures.py")
    handlers = """
        import threading, time
        from library import Foreign
        threading.Thread(target=time.sleep, args=[600]).start()
        class Handlers:
            @(lambda handler: None)
            @eventbook.consumes(Foreign, service="s", tolerates_unknown_values=True)
            @eventbook.consumes("B", service="s")
            async def handle(self): ...
        """
    write(repo, handlers, "src/app/handlers.py")
    imported = read_python("app", repo.root)
    assert [(one.type, one.entry) for one in imported.events] == [("A", {})]
    assert imported.services == {
        "s": {"consumes": [{"event": "B"}, {"event": "Foreign", "version": 1, "toleratesUnknownValues": True}]}
    }
    assert capsys.readouterr()[:2] == ("", "hello\n")
    write(repo, "from app.deep.er import A", "src/app/events.py")
    assert [one.type for one in read_python("src/app/events.py", repo.root).events] == ["A"]


def test_every_mistake_is_reported_at_its_line(repo):
    mistakes = {
        'eventbook.event("B", onwer="a")(A)': "Did you mean `owner`?",
        'eventbook.event("C", retention="soon")(A)': "`soon` is not a duration",
        'eventbook.event("D", 1.10)(A)': "Put it in quotes",
        'eventbook.event("A", "1.0")(A)': "declared twice: here and at app/events.py:3",
        'eventbook.event("E")(type("Plain", (), {}))': "`Plain` cannot be described in JSON",
        'eventbook.event("F")(print)': "not a class",
        'eventbook.event("G", owner=object())(A)': "cannot go into a contract",
        'eventbook.consumes(int, service="s")(print)': "`int` is not declared",
        'eventbook.consumes("A", service="s", effect="magic")(print)': "cannot be `magic`",
    }
    write(repo, simple() + "\n".join(mistakes))
    with pytest.raises(FindingsError) as caught:
        read_python("app.events", repo.root)
    findings = caught.value.findings
    assert [(one.file, one.line) for one in findings] == [
        ("app/events.py", 7 + index) for index in range(len(mistakes))
    ]
    for finding, said in zip(findings, mistakes.values(), strict=True):
        assert said in f"{finding.message} {finding.remedy}"


@pytest.mark.parametrize(
    ("code", "said"),
    [("1 / 0", "ZeroDivisionError"), ("def (", "SyntaxError"), ("import absent", "absent"), ("exit(0)", "SystemExit")],
)
def test_a_module_that_fails_to_import(repo, code, said):
    write(repo, code)
    result = repo.run("import", "--python", "app.events")
    shown = result.out + result.err
    assert result.status == 1
    assert "app/events.py:3" in shown
    assert said in shown
    assert "Traceback" not in shown
    assert repo.snapshot("contracts") == {}


@pytest.mark.parametrize(
    ("module", "code", "said"),
    [
        ("app.absent", "", "There is no module `app.absent`"),
        ("--help", "", "not the name of a module"),
        ("app", "", "declares nothing"),
        ("app", "import os; os._exit(3)", "stopped with status 3"),
        ("app", "import sys; sys.modules['pydantic'] = None\n" + simple(), "pip install pydantic"),
    ],
)
def test_what_cannot_be_read(repo, module, code, said):
    write(repo, code)
    with pytest.raises(UsageError, match=said):
        read_python(module, repo.root)
