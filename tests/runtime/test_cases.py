import pytest

import eventbook
from runtime.wire.building import lone, proto
from support import corpus

TEXT = {"type": "string"}


def by_id(contract):
    return {case.id.removeprefix("Thing-v1-"): case for case in contract.cases()}


def test_every_kind_of_case(repo, contract_of):
    line = {"type": "object", "required": ["sku"], "properties": {"sku": TEXT, "note": TEXT}}
    properties = {
        "lines": {"type": "array", "items": line},
        "labels": {"type": "object", "additionalProperties": TEXT},
        "channel": {"enum": ["web"]},
    }
    schema = {"type": "object", "additionalProperties": False, "required": ["lines"], "properties": properties}
    sample = {"lines": [{"sku": "a", "note": "b"}], "labels": {"c": "d"}}
    repo.write("contracts/events/samples/Thing.no-lines.invalid.json", {})
    repo.write("contracts/events/samples/Thing.extra.invalid.json", {"lines": [], "extra": 1})
    repo.write("contracts/events/samples/Thing.torn.invalid.json", '{"lines": ')
    cases = by_id(contract_of(schema, sample, fields={"channel": {"openEnum": True}}))
    new = {"addedInALaterRevision": "a new value"}
    assert {name: (case.message, case.valid) for name, case in cases.items()} == {
        "valid-0": (sample, True),
        "valid-0-with-unknown-fields": (sample | new | {"lines": [sample["lines"][0] | new]}, True),
        "valid-0-without-optional-fields": ({"lines": [{"sku": "a"}]}, True),
        "valid-0-without-lines[].note": (sample | {"lines": [{"sku": "a"}]}, True),
        "valid-0-without-labels": ({"lines": sample["lines"]}, True),
        "valid-0-with-new-member-of-channel": (sample | {"channel": "UNKNOWN_MEMBER"}, True),
        "invalid-extra-tolerated": ({"lines": [], "extra": 1}, True),
        "invalid-no-lines": ({}, False),
        "invalid-torn": (b'{"lines": ', False),
    }


def test_a_field_is_dropped_only_where_a_producer_could_drop_it(contract_of):
    schema = {"properties": dict.fromkeys("abc", TEXT), "anyOf": [{"required": ["a"]}, {"required": ["b"]}]}
    cases = by_id(contract_of(schema, dict.fromkeys("abc", "x")))
    assert cases["valid-0-without-optional-fields"].message == {"b": "x"}


@pytest.mark.parametrize(
    ("schema", "path", "before", "after"),
    [
        ({"enum": [1, 2]}, "a", 1, 3),
        ({"enum": ["EUR"], "pattern": "^[A-Z]{3}$"}, "a", "EUR", "ZZZ"),
        ({"type": "array", "items": {"enum": ["x"]}}, "a", ["x"], ["UNKNOWN_MEMBER"]),
        ({"type": "array", "items": {"enum": ["x"]}}, "a[]", [], ["UNKNOWN_MEMBER"]),
        ({"properties": {"b": {"enum": ["x"]}}}, "a.b", {}, {"b": "UNKNOWN_MEMBER"}),
        ({"additionalProperties": {"enum": ["x"]}}, "a.*", {"k": "x"}, {"k": "UNKNOWN_MEMBER"}),
    ],
)
def test_a_new_member_suits_its_enum(contract_of, schema, path, before, after):
    contract = contract_of({"properties": {"a": schema}}, {"a": before}, fields={path: {"openEnum": True}})
    assert by_id(contract)[f"valid-0-with-new-member-of-{path}"].message == {"a": after}


def test_there_is_no_silent_lack_of_cases(catalog, contract_of):
    with pytest.raises(eventbook.ContractError, match="no valid sample"):
        contract_of(TEXT).cases()
    with pytest.raises(eventbook.ContractError, match=r"Thing\.0\.valid\.json is not a valid"):
        contract_of(TEXT, {}).cases()
    with pytest.raises(eventbook.ContractError, match="Did you mean `billing`"):
        catalog.cases("biling")


def test_a_service_gets_the_cases_of_all_that_it_consumes(catalog):
    labels = {case.contract.label for case in catalog.cases("billing")}
    assert {"OrderPlaced v2", "ShipmentDispatched v1"} <= labels
    assert "OrderPlaced v1" not in labels


def test_a_test_that_changes_its_case_spoils_no_other(catalog):
    contract = catalog.event("OrderPlaced", 1)
    for case in contract.cases():
        case.message.clear()
    assert all(case.message for case in contract.cases())


def test_a_protobuf_case_has_the_names_that_read_gives(repo):
    sample = {"orderId": "7", "firstLine": {"unitPrice": "5"}}
    schema = proto("string order_id = 1; Line first_line = 2;", before="message Line { int64 unit_price = 1; }")
    contract = lone(repo, schema, sample)
    case = contract.cases()[0]
    assert case.message == contract.read(case.raw) == {"order_id": "7", "first_line": {"unit_price": 5}}


def test_real_catalogs_give_cases_that_read(catalog):
    contracts = [*catalog.contracts]
    for name in ("cdevents", "wikimedia"):
        contracts += [one for one in eventbook.load(corpus(f"catalogs/{name}")).contracts if one.entry.valid_samples]
    cases = [case for contract in contracts for case in contract.cases()]
    assert len({case.id for case in cases}) == len(cases) > 500
    for case in cases:
        if case.valid:
            # Binary has its defaults filled in, and Protobuf gives an unknown field no name.
            assert case.message.keys() - case.contract.read(case.raw).keys() <= {"addedInALaterRevision"}
        else:
            with pytest.raises(case.error):
                case.contract.read(case.raw)
