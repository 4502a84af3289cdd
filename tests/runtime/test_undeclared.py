"""A field is undeclared unless the message's own variant has it, however deep the variants nest."""

import itertools
import random

import jsonschema_rs
import pytest

import eventbook

TEXT = {"type": "string"}
NAMES = "abcdef"


def record(required=(), **fields):
    return {"type": "object", "required": list(required), "properties": fields}


def tagged(tag, *values, **fields):
    return record([tag], **{tag: {"enum": list(values)}}, **fields)


def undeclared(contract, message):
    try:
        contract.validate(message)
    except eventbook.InvalidMessageError as error:
        assert {fault.cause for fault in error.faults} == {"is not declared"}
        return {fault.field for fault in error.faults}
    return set()


@pytest.mark.parametrize("kinds", [["card"], ["card", "wallet"], ["card or wallet"], ["(this is", 1, True, None]])
def test_a_nested_variants_field_is_refused_in_another_variant(contract_of, kinds):
    inner = [tagged("flow", "redirect", url=TEXT), tagged("flow", "direct")]
    contract = contract_of({"oneOf": [tagged("kind", *kinds) | {"oneOf": inner}, tagged("kind", "cash")]})
    assert undeclared(contract, {"kind": "cash", "url": "x"}) == {"url"}
    for kind in kinds:
        assert undeclared(contract, {"kind": kind, "flow": "redirect", "url": "x"}) == set()
        assert undeclared(contract, {"kind": kind, "flow": "direct", "url": "x"}) == {"url"}


def test_variants_are_told_apart_at_each_turn_of_a_recursive_type(contract_of):
    contract = contract_of({"oneOf": [tagged("kind", "leaf", a=TEXT), tagged("kind", "node", next={"$ref": "#"})]})
    assert undeclared(contract, {"kind": "node", "next": {"kind": "node", "a": "x"}}) == {"next.a"}


@pytest.mark.parametrize(
    ("kind", "required", "refused"),
    [({"enum": ["x", "y"]}, ["kind"], {"a"}), ({"enum": ["x", "y"]}, [], set()), (TEXT, ["kind"], set())],
)
def test_only_a_tag_decides_an_if(contract_of, kind, required, refused):
    contract = contract_of(record(required, kind=kind) | {"if": record(kind={"const": "x"}), "then": record(a=TEXT)})
    assert undeclared(contract, {"kind": "x", "a": "x"}) == set()
    assert undeclared(contract, {"kind": "y", "a": "x"}) == refused


def test_a_free_form_object_takes_the_keys_of_another_variants_record(contract_of):
    free, fixed = tagged("kind", "x", extra={"type": "object"}), tagged("kind", "y", extra=record(a=TEXT))
    assert undeclared(contract_of({"oneOf": [free, fixed]}), {"kind": "x", "extra": {"a": 1}}) == set()


def test_an_invalid_message_is_blamed_for_no_variants_field(contract_of):
    contract = contract_of({"oneOf": [tagged("kind", "x", a=TEXT), tagged("kind", "y")]})
    assert [fault.field for fault in contract.undeclared({"kind": "z", "a": "x", "b": "x"})] == ["b"]


EMAIL, PHONE = record(["email"], email=TEXT, subject=TEXT), record(["phone"], phone=TEXT)


@pytest.mark.parametrize("keyword", ["oneOf", "anyOf"])
@pytest.mark.parametrize("shared", [{}, record(id=TEXT)])
def test_with_no_tag_a_message_has_the_fields_of_the_variants_that_it_fits(contract_of, keyword, shared):
    contract = contract_of(record(to=shared | {keyword: [EMAIL, PHONE, {"type": "null"}]}))
    assert undeclared(contract, {"to": {"email": "a", "subject": "b"}}) == set()
    assert undeclared(contract, {"to": {"phone": "1", "subject": "b"}}) == {"to.subject"}
    assert undeclared(contract, {"to": {"phone": "1", "email": 5}}) == {"to.email"}
    assert undeclared(contract, {"to": {"phone": "1", "fax": "2"}}) == {"to.fax"}


def test_a_free_form_variant_takes_any_key(contract_of):
    assert undeclared(contract_of({"anyOf": [EMAIL, {"type": "object"}]}), {"subject": 1, "fax": 2}) == set()


def untagged(rng, depth=2):
    """Gives a random open object whose variants have no tag."""
    names = rng.sample(NAMES, rng.randint(1, 2))
    found = record(names[: rng.randint(0, 1)], **{name: {"type": rng.choice(["string", "integer"])} for name in names})
    if depth == 2 or (depth and rng.random() < 0.4):
        choice = {rng.choice(["oneOf", "anyOf", "anyOf"]): [untagged(rng, depth - 1) for _ in range(3)]}
        return rng.choice([choice, found | choice, {"allOf": [found, choice]}])
    return found


def loose_message(rng):
    return {name: rng.choice(["x", 1]) for name in rng.sample(f"{NAMES}g", rng.randint(0, 3))}


@pytest.mark.parametrize("seed", range(30))
def test_with_no_tag_it_refuses_what_a_validator_refuses_once_the_object_is_closed(contract_of, seed):
    rng = random.Random(seed)
    messages = []
    while not messages:
        schema = untagged(rng)
        messages = list(filter(jsonschema_rs.validator_for(schema).is_valid, (loose_message(rng) for _ in range(400))))
    contract, closed = contract_of(schema), jsonschema_rs.validator_for(schema | {"unevaluatedProperties": False})
    assert [not undeclared(contract, one) for one in messages] == list(map(closed.is_valid, messages))


HOLDERS = {
    "object": (lambda schema: schema, lambda make: make()),
    "list": (lambda schema: {"type": "array", "items": schema}, lambda make: [make(), make()]),
    "tuple": (lambda schema: {"type": "array", "prefixItems": [schema]}, lambda make: [make()]),
    "map": (lambda schema: {"type": "object", "additionalProperties": schema}, lambda make: {"key": make()}),
}


class Variant:
    """A random tree of tagged variants, which writes its schema and its messages."""

    def __init__(self, rng, depth, tag=None, values=(), level=0):
        self.tag, self.values = tag, values
        self.fields = {name: rng.choice([TEXT, {}]) for name in NAMES if tag and rng.random() < 0.25}
        self.holder = f"{rng.choice(list(HOLDERS))}-{level}"
        self.inside = Variant(rng, depth - 1) if depth and rng.random() < 0.4 else None
        self.keyword, self.variants = rng.choice(["oneOf", "anyOf"]), []
        if len(values) > 1 and rng.random() < 0.5:
            self.variants = [Variant(rng, 0, tag, [value], level + 1) for value in values]
        elif not tag or (depth and rng.random() < 0.7):
            numbers = map(str, itertools.count())
            groups = [list(itertools.islice(numbers, rng.randint(1, 2))) for _ in range(rng.randint(2, 3))]
            self.variants = [Variant(rng, max(depth - 1, 0), f"tag{level}", one, level + 1) for one in groups]

    def schema(self, closing, own=True):
        fields = dict(self.fields)
        if self.inside:
            fields[self.holder] = HOLDERS[self.holder.split("-")[0]][0](self.inside.schema(closing))
        found = tagged(self.tag, *self.values, **fields) if self.tag else record(**fields)
        if self.variants:
            found[self.keyword] = [one.schema(closing, own=False) for one in self.variants]
        return found | closing if own else found

    def message(self, rng):
        found = {self.tag: rng.choice(self.values)} if self.tag else {}
        found |= {name: "x" for name in NAMES if rng.random() < (0.7 if name in self.fields else 0.02)}
        if self.inside and rng.random() < 0.7:
            found[self.holder] = HOLDERS[self.holder.split("-")[0]][1](lambda: self.inside.message(rng))
        return found | (rng.choice(self.variants).message(rng) if self.variants else {})


@pytest.mark.parametrize("seed", range(30))
def test_it_refuses_what_a_validator_refuses_once_each_object_is_closed(contract_of, seed):
    rng = random.Random(seed)
    tree = Variant(rng, 3)
    contract = contract_of(tree.schema({}))
    closed = jsonschema_rs.Draft202012Validator(tree.schema({"unevaluatedProperties": False}))
    messages = [tree.message(rng) for _ in range(150)]
    verdicts = [closed.is_valid(one) for one in messages]
    assert [not undeclared(contract, one) for one in messages] == verdicts
    assert set(verdicts) == {True, False}


def test_many_tags_in_one_object_cost_little(contract_of):
    """Their variants are too many to list beforehand."""
    pairs = [{"oneOf": [tagged(f"t{n}", "x", **{f"a{n}": TEXT}), tagged(f"t{n}", "y")]} for n in range(30)]
    contract = contract_of({"allOf": pairs})
    message = {f"t{n}": "xy"[n % 2] for n in range(30)}
    assert undeclared(contract, message | {"a28": "x"}) == set()
    assert undeclared(contract, message | {"a28": "x", "a29": "x"}) == {"a29"}


def test_a_message_may_leave_out_an_optional_constant_that_names_its_type(repo):
    repo.event("Order", record(id=TEXT, channel={"const": "mail-order"}))
    assert eventbook.load(repo.root).validate({"id": "a"}).type == "Order"
