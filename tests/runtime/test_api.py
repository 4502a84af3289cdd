import datetime
import enum
import json
import pickle
import subprocess
import sys
import traceback
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from importlib.resources import files

import pytest

import eventbook
from eventbook import ContractError, InvalidMessageError, OtherEventError, UnknownEventError
from support import PROJECT, corpus

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}
SECRET = "private.person@example.com"


def record(required=(), **properties):
    return {"type": "object", "required": list(required), "properties": properties}


def faults(call, message, **options):
    with pytest.raises(InvalidMessageError) as caught:
        call(message, **options)
    shown = "".join(traceback.format_exception(caught.value.with_traceback(None))) + repr(caught.value)
    assert "private" not in shown.lower()
    return {fault.field: fault.cause for fault in caught.value.faults}


def modules_after(code):
    script = f"import sys, eventbook\n{code}\nprint(*sys.modules)"
    return set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    )


def test_the_api_imports_nothing_that_renders():
    used = f"""
for contract in eventbook.load({str(PROJECT)!r}).contracts:
    contract.record(contract.read(contract.cases()[0].raw))
from eventbook import *"""
    loaded = modules_after(used)
    assert "jsonschema_rs" in loaded
    assert loaded.isdisjoint({"mkdocs", "jinja2", "markdown_it", "pydantic", "eventbook.cli", "eventbook.render"})


def test_the_decorators_import_nothing_else():
    added = modules_after("eventbook.event, eventbook.consumes, eventbook.Classified") - modules_after("")
    assert {name for name in added if name.partition(".")[0] not in sys.stdlib_module_names} == {
        "eventbook.runtime",
        "eventbook.runtime.declarations",
    }


def test_the_package_is_typed():
    assert files("eventbook").joinpath("py.typed").is_file()
    assert set(eventbook.__all__) <= set(dir(eventbook))
    assert not hasattr(eventbook, "lode")


def test_load_takes_the_repository_or_its_contracts_folder(catalog, tmp_path):
    assert [one.label for one in eventbook.load(f"{PROJECT}/contracts/").contracts] == [
        one.label for one in catalog.contracts
    ]
    with pytest.raises(eventbook.EventbookError, match="neither a contracts/ folder"):
        eventbook.load(tmp_path)


def test_load_refuses_broken_contracts(repo):
    repo.write("contracts/events/a.event.yaml", "eventType: A\n")
    with pytest.raises(eventbook.LoadError, match="eventVersion"):
        eventbook.load(repo.root)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("OrderPlaced",), "several versions. Name one of: 1, 2"),
        (("OrderPlaced", 3), "no version 3"),
        (("OrderPlaced", "latest"), "no version latest"),
        (("OrderPlced", 1), "Did you mean `OrderPlaced`"),
    ],
)
def test_asking_for_a_missing_contract(catalog, arguments, said):
    with pytest.raises(ContractError, match=said):
        catalog.event(*arguments)


@pytest.mark.parametrize(
    "form",
    [
        dict,
        OrderedDict,
        json.dumps,
        lambda m: json.dumps(m).encode("utf-8-sig"),
        lambda m: memoryview(json.dumps(m).encode()),
    ],
)
def test_messages_come_in_any_form(catalog, order, form):
    contract = catalog.validate(form(order))
    assert (contract.type, contract.version) == ("OrderPlaced", 1)
    assert contract.read(form(order)) == order


def test_one_error_lists_every_fault(catalog, order):
    del order["payload"]["customerId"]
    order["eventId"] = SECRET
    order["payload"]["lines"][1]["quantity"] = 0
    order["payload"]["extra"] = SECRET
    order["occurredAt"] = datetime.datetime.now()
    assert faults(catalog.validate, order) == {
        "occurredAt": "is a Python `datetime`, which is not a JSON value",
        "eventId": "must have the format uuid",
        "payload.customerId": "is required",
        "payload.lines[].quantity": "must be at least 1",
        "payload.extra": "is not declared",
    }
    with pytest.raises(InvalidMessageError) as caught:
        catalog.validate(order)
    assert "must be at least 1 (at `payload.lines[1].quantity`)." in str(caught.value)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_record_has_topic_key_and_headers(catalog, order):
    contract = catalog.event("OrderPlaced", 1)
    sent = contract.record(order)
    assert sent.topic == contract.topic == "orders.order.events.v1"
    assert sent.key == contract.key(order) == order["payload"]["orderId"]
    assert sent.headers == contract.headers(order)
    assert sent.headers == {
        "event-id": order["eventId"],
        "event-type": "OrderPlaced",
        "event-version": "1",
        "correlation-id": order["correlationId"],
    }
    assert json.loads(sent.value) == order
    assert "eventVersion" in faults(catalog.event("OrderPlaced", 2).record, order)


def test_topic_parameters_and_keys_that_are_not_text(contract_of):
    contract = contract_of(record(id=WHOLE), topic="lights/{room}/on", key="id")
    assert contract.record({"id": 0}, parameters={"room": 7})[:2] == ("lights/7/on", "0")
    assert contract.key({}) is None
    with pytest.raises(ContractError, match="`room`"):
        contract.record({"id": 0})
    with pytest.raises(ContractError, match="not one field"):
        contract_of(record(id=WHOLE), key="ident").key({"id": 0})


@pytest.mark.parametrize(
    "value", [Decimal("NaN"), float("nan"), float("inf"), b"x", {1}, "\ud800", 10**5000, datetime.date.min], ids=type
)
def test_values_that_json_cannot_carry_fail_even_where_anything_goes(contract_of, value):
    contract = contract_of(record(free={"type": "object"}))
    for call in (contract.validate, contract.read, contract.record):
        assert list(faults(call, {"free": {"private": [value]}})) == ["free.*[]"]


def test_what_json_dumps_converts_is_accepted(contract_of):
    colour, size = enum.Enum("Colour", {"RED": "red"}, type=str), enum.IntEnum("Size", "S")
    contract = contract_of(record(a={"enum": ["red"]}, b={"type": "array", "items": WHOLE}))
    assert contract.record({"a": colour.RED, "b": (size.S, 2**70)}).value == b'{"a":"red","b":[1,%d]}' % 2**70
    assert faults(contract.validate, {1: 2}) == {"": "has a key that is not text"}


def nested(depth):
    value = 1
    for _ in range(depth):
        value = {"a": value}
    return value


def test_nesting_is_held_to_the_limit(contract_of):
    contract = contract_of({"type": "object"})
    loop = {}
    loop.update(a=loop, b=loop)
    for fine in (nested(200), json.dumps(nested(200))):
        assert contract.read(fine) == nested(200)
    for deep in (nested(201), json.dumps(nested(201)), nested(50_000), "[" * 50_000, loop):
        assert faults(contract.read, deep) == {"": "is nested deeper than the limit of 200 levels"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "is empty"),
        (SECRET, "is not JSON"),
        ('{"private": 1, "private": 2}', "repeats a key"),
        ('{"a": NaN}', "is not JSON"),
        (b'{"a": "private\xff"}', "is not UTF-8"),
        (b" " * (2**24 + 1), "is larger than the limit of 16 MiB"),
        (None, "must be an object"),
        (object(), "is a Python `object`"),
    ],
    ids=range(8),
)
def test_what_is_no_message(catalog, text, cause):
    for call in (catalog.validate, catalog.event("OrderPlaced", 1).read):
        assert faults(call, text)[""].startswith(cause)


def test_keys_that_are_data_stay_out_of_errors(contract_of):
    closed = record(a=TEXT) | {"additionalProperties": False}
    contract = contract_of(record(map={"additionalProperties": closed}, closed=closed, open=record(a=TEXT)))
    message = {"map": {"private": {"a": 1, "b": 1}}, "closed": {SECRET: 1}, "open": {"private-4711": 1, "line2": 1}}
    assert set(faults(contract.validate, message)) == {"map.*.a", "map.*.b", "closed.*", "open.*", "open.line2"}


def test_unknown_types_and_versions_are_not_echoed(catalog, order):
    with pytest.raises(UnknownEventError):
        catalog.validate(order | {"eventType": "Other"})
    assert faults(catalog.validate, order | {"eventType": SECRET}) == {"eventType": "names no event in the catalog"}
    assert "`OrderPlaced`" in faults(catalog.validate, order | {"eventType": "order_placed"})["eventType"]
    assert faults(catalog.validate, order | {"eventType": [SECRET]}) == {"eventType": "must be a string"}
    for version in (SECRET, 9, True, None, {}):
        assert faults(catalog.validate, order | {"eventVersion": version}) == {
            "eventVersion": "is not a version of `OrderPlaced`, which has 1, 2"
        }


def test_a_producer_sends_only_declared_fields_even_if_the_schema_is_open(contract_of):
    tree = record(name=TEXT, children={"type": "array", "items": {"$ref": "#"}}, pair={"prefixItems": [record(a=TEXT)]})
    contract = contract_of(tree)
    message = {"children": [{"children": [{"name": "x", "rank": 1}]}], "pair": [{"b": 1}, {"c": 1}]}
    assert set(faults(contract.validate, message)) == {"children[].children[].rank", "pair[0].b"}
    assert contract.validate(message, allow_undeclared=True) is None


def test_a_field_of_another_variant_is_undeclared(contract_of):
    card = record(["kind"], kind={"const": "card"}, last4=TEXT, detail=record(id=TEXT, bank=TEXT))
    cash = record(["kind"], kind={"const": "cash"}, detail=record(id=TEXT))
    untagged = {"anyOf": [record(id=TEXT, a=TEXT), record(id=TEXT, b=TEXT)]}
    contract = contract_of(record(methods={"type": "array", "items": {"oneOf": [card, cash]}}, other=untagged))
    by_card = {"kind": "card", "last4": "1234", "detail": {"bank": "a"}}
    assert contract.validate({"methods": [by_card, {"kind": "cash"}], "other": {"a": "x"}}) is None
    assert faults(contract.validate, {"methods": [by_card, by_card | {"kind": "cash"}]}) == {
        "methods[].last4": "is not declared",
        "methods[].detail.bank": "is not declared",
    }


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "object"},
        {"type": "object", "required": ["a"]},
        record(a=TEXT) | {"additionalProperties": TEXT},
        {"anyOf": [record(a=WHOLE), {"type": "object"}]},
        {"allOf": [record(a=TEXT), record(b=TEXT)]},
    ],
)
def test_maps_take_any_key(contract_of, schema):
    assert contract_of(record(x=schema)).record({"x": {"a": "1", "b": "2"}}).value == b'{"x":{"a":"1","b":"2"}}'


def test_read_tolerates_what_a_later_revision_may_add(catalog):
    contract = catalog.event("QuoteRequested")
    message = contract.cases()[0].message
    message["traceId"] = message["payload"]["added"] = message["payload"]["channel"] = "new"
    assert contract.read(message) == message
    assert set(faults(contract.validate, message)) == {"traceId", "payload.added", "payload.channel"}
    message["payload"]["channel"] = 7
    del message["payload"]["quoteId"]
    assert set(faults(contract.read, message)) == {"payload.channel", "payload.quoteId"}


def test_read_tells_skip_from_dead_letter(catalog, order):
    read = catalog.event("OrderPlaced", 1).read
    for other in ({"eventType": "OrderConfirmed"}, {"eventType": "NotInTheCatalog"}, {"eventVersion": 3}):
        with pytest.raises(OtherEventError) as caught:
            read(order | other | {"payload": {}})
        assert not isinstance(caught.value, InvalidMessageError)
    for field in ("eventType", "eventVersion"):
        for broken in (None, "", True, [1]):
            assert field in faults(read, order | {field: broken})
        assert field in faults(read, {key: value for key, value in order.items() if key != field})


def enveloped(repo, **fields):
    schema = record(["type"], type=TEXT, data={}, **fields)
    repo.write("contracts/catalog.yaml", {"envelope": {"schema": schema}})


def test_an_envelope_without_a_version(repo):
    enveloped(repo)
    repo.event("v1", record(["id"], id=WHOLE), eventType="placed")
    repo.event("v2", record(["ref"], ref=TEXT), eventType="placed", eventVersion=2)
    catalog = eventbook.load(repo.root)
    first, second = ({"type": "placed", "data": data} for data in ({"id": 1}, {"ref": "a"}))
    assert (catalog.validate(first).version, catalog.validate(second).version) == (1, 2)
    assert faults(catalog.validate, {"type": "placed", "data": {"id": "a"}}) == {"data.id": "must be an integer"}
    with pytest.raises(OtherEventError):
        catalog.event("placed", 1).read(second)
    assert faults(catalog.event("placed", 1).read, {"type": "placed", "data": {}}) == {"data.id": "is required"}
    assert faults(catalog.event("placed", 1).read, {"type": "placed"}) == {"data": "is required"}


def test_dotted_versions(repo):
    enveloped(repo, version=TEXT)
    for version in ("1.1", "1.10"):
        repo.event(f"v{version}", record(), eventType="placed", eventVersion=version)
    catalog = eventbook.load(repo.root)
    message = {"type": "placed", "version": "1.10.0", "data": {}}
    assert catalog.validate(message).version == "1.10"
    assert catalog.event("placed", "1.10").read(message) == message
    assert faults(catalog.event("placed", "1.1").validate, message) == {"version": "must be version 1.1"}
    with pytest.raises(OtherEventError):
        catalog.event("placed", "1.1").read(message)


def test_enveloped_and_bare_events_in_one_catalog(repo):
    enveloped(repo)
    repo.event("Wrapped", record())
    repo.event("Tagged", record(["kind"], kind={"const": "TAGGED"}), envelope=False)
    repo.event("Plain", record(type=TEXT, currency={"const": "EUR"}), envelope=False)
    catalog = eventbook.load(repo.root)
    wrapped, tagged, plain = {"type": "Wrapped", "data": {}}, {"kind": "TAGGED"}, {"type": "gift", "currency": "EUR"}
    assert [catalog.validate(one).type for one in (wrapped, tagged)] == ["Wrapped", "Tagged"]
    assert catalog.validate(plain).type == "Plain"
    for broken in ({}, {"data": {}, "currency": "EUR"}, {"type": "Wraped", "data": {}}):
        assert list(faults(catalog.validate, broken)) == ["type"]
    assert catalog.event("Plain").read(plain) == plain
    for name, others in {"Wrapped": [tagged], "Tagged": [wrapped], "Plain": [wrapped, tagged]}.items():
        for other in others:
            with pytest.raises(OtherEventError):
                catalog.event(name).read(other)


def test_without_an_envelope_the_event_must_be_named(repo):
    repo.event("A", record(a=TEXT))
    assert eventbook.load(repo.root).validate({"a": "x"}).type == "A"
    repo.event("B", record(b=TEXT))
    with pytest.raises(ContractError, match="must be named"):
        eventbook.load(repo.root).validate({"a": "x"})


def test_what_cannot_be_checked_never_passes(repo):
    enveloped(repo)
    repo.event("Bare")
    repo.event("Proto")
    repo.write("contracts/events/Proto.proto", "message Proto {")
    catalog = eventbook.load(repo.root)
    for name, said in {
        "Bare": "has no schema",
        "Proto": "cannot be read: contracts/events/Proto.proto:1: protoc says",
    }.items():
        for call in (catalog.validate, catalog.event(name).validate, catalog.event(name).read):
            with pytest.raises(ContractError, match=said):
                call({"type": name, "data": {}})


def test_avro_in_either_json_encoding(repo):
    address = {"type": "record", "name": "Address", "fields": [{"name": "city", "type": "string"}]}
    fields = [
        {"name": "id", "type": ["null", "string"]},
        {"name": "address", "type": ["null", address], "default": None},
        {"name": "counts", "type": ["null", {"type": "map", "values": "int"}], "default": None},
        {"name": "size", "type": {"type": "enum", "name": "Size", "symbols": ["S"]}, "default": "S"},
    ]
    wrapped = {"id": {"string": "a"}, "address": {"Address": {"city": "x"}}}
    repo.event("Moved", key="id", fields={"size": {"openEnum": True}})
    repo.write("contracts/events/Moved.avsc", {"type": "record", "name": "Moved", "fields": fields})
    repo.write("contracts/events/samples/Moved.valid.json", wrapped)
    contract = eventbook.load(repo.root).event("Moved")
    assert contract.record(wrapped).key == contract.record({"id": "a", "address": {"city": "x"}}).key == "a"
    assert contract.read(wrapped | {"new": 1}) == {"id": "a", "address": {"city": "x"}, "new": 1}
    broken = {"id": "a", "address": {"Address": {"city": 1, SECRET: 1}}, "counts": {"map": {"private": "x"}}}
    assert set(faults(contract.validate, broken)) == {"address.city", "address.*", "counts.*"}
    assert [case.id.removeprefix("Moved-v1-") for case in contract.cases()] == [
        "valid",
        "valid-with-unknown-fields",
        "valid-without-optional-fields",
        "valid-with-new-member-of-size",
    ]


def test_cdevents_are_known_by_their_own_type_field():
    catalog = eventbook.load(corpus("catalogs/cdevents"))
    samples = [(one, sample.data) for one in catalog.contracts for sample in one.entry.valid_samples]
    assert len(samples) > 40
    assert all(catalog.validate(data) is contract for contract, data in samples)
    with pytest.raises(OtherEventError):
        samples[0][0].read(samples[1][1])


def test_a_fresh_catalog_is_shared_between_threads(order):
    catalog = eventbook.load(PROJECT)

    def work(index):
        message = order | {"producer": index if index % 2 else "a"}
        try:
            return catalog.validate(message).read(message) == message
        except InvalidMessageError as error:
            return [fault.field for fault in error.faults]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(400))) == [True, ["producer"]] * 200
