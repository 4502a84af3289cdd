"""A choice of hundreds of variants is decided, whichever way its variants are told apart."""

import runpy

import pytest

from eventbook.evolution.gate import compare_schemas
from support import PROJECT

read = runpy.run_path(str(PROJECT / "benchmarks" / "evolutions.py"))["read"]
COUNT, EDITED = 400, 200


def by_tag(index, longest=10):
    properties = {"kind": {"const": f"k{index}"}, f"f{index}": {"type": "string", "maxLength": longest}}
    return {"type": "object", "required": ["kind"], "properties": properties}


def by_key(index, longest=10):
    properties = {f"f{index}": {"type": "string", "maxLength": longest}}
    return {"type": "object", "required": [f"f{index}"], "additionalProperties": False, "properties": properties}


def by_value(index):
    return {"const": f"v{index}", "title": f"Value {index}"}


def verdicts(variant, *instead):
    old = [variant(index) for index in range(COUNT)]
    new = [*old[:EDITED], *instead, *old[EDITED + 1 :]]
    findings = compare_schemas(read({"oneOf": old}), read({"oneOf": new}), "full")
    return {(one.rule, one.field) for one in findings if one.severity == "error"}


@pytest.mark.parametrize("variant", [by_tag, by_key])
def test_an_edit_of_one_variant_is_found_at_its_field(variant):
    assert verdicts(variant, variant(EDITED, longest=5)) == {("field-narrowed", f"f{EDITED}")}
    grown = variant(EDITED)
    grown["properties"]["note"] = {"type": "string"}
    assert verdicts(variant, grown) == set()


@pytest.mark.parametrize("variant", [by_tag, by_key, by_value])
def test_a_lost_variant_is_a_break(variant):
    assert ("field-narrowed", None) in verdicts(variant)


@pytest.mark.parametrize("variant", [by_tag, by_key, by_value])
def test_a_second_variant_for_the_same_messages_is_a_break(variant):
    assert ("field-narrowed", None) in verdicts(variant, variant(EDITED), variant(EDITED) | {"minLength": 0})
