"""A number keeps its digits on its way through the API."""

import copy
import json
import pickle
from decimal import Decimal
from random import Random

import pytest

from runtime.wire.building import lone, refusal

LONG = "12345678901234567.89"


def holding(repo, **schema):
    return lone(repo, {"properties": {"n": schema}}, key="n")


@pytest.mark.parametrize(
    "digits", [LONG, "19.90", "-0.0", "0.1000000000000000055511151231257827", "1E+30", "7", "9" * 40]
)
def test_record_sends_the_digits_that_it_was_given(repo, digits):
    own, text = holding(repo, type="number"), f'{{ "n": {digits} }}'
    for message in (text, text.encode(), b"\xef\xbb\xbf" + text.encode(), {"n": Decimal(digits)}):
        assert own.record(message).value == f'{{"n":{digits}}}'.encode()


def test_read_gives_a_float_that_remembers_its_digits(repo):
    own = holding(repo, type="number")
    message = own.read(f'{{"n": {LONG}, "short": 19.90}}')
    number = message["n"]
    assert isinstance(number, float) and number + 0.5 == float(LONG) + 0.5 and type(message.pop("short")) is float
    assert str(number) == f"{number}" == LONG and json.dumps(number) == "1.2345678901234568e+16"
    for passed_on in (message, copy.deepcopy(message), pickle.loads(pickle.dumps(message))):
        assert own.record(passed_on).value == f'{{"n":{LONG}}}'.encode()


def test_random_numbers_survive(repo):
    own, random = holding(repo, type="number"), Random(1)
    for _ in range(2000):
        whole, fraction = (random.randrange(10 ** random.randint(1, 18)) for _ in range(2))
        number = Decimal(f"{random.choice('+-')}{whole}.{fraction}e{random.choice([0, 0, -40, 40])}")
        record = own.record({"n": number})
        assert Decimal(str(own.read(record.value)["n"])) == number == Decimal(record.key)
        assert own.key(record.value) == record.key


def test_the_digits_are_what_is_judged(repo):
    assert "must be an integer" in refusal(holding(repo, type="integer").record, f'{{"n": {LONG}}}')
    own = holding(repo, type="number", maximum=12345678901234567, multipleOf=0.01)
    own.validate({"n": Decimal("12345678901234566.99")})
    assert "must be at most" in refusal(own.validate, {"n": Decimal("12345678901234567.01")})
    assert "must be a multiple" in refusal(own.read, '{"n": 12345678901234566.991}')
    own.read('{"n": 19.989999999999998}')  # as C prints the float 19.99


def test_other_faults_are_found_beside_a_long_number(repo):
    own = lone(repo, {"properties": {"n": {"type": "number"}, "id": {"type": "string"}}})
    found = refusal(own.validate, f'{{"id": 1, "n": {LONG}, "more": {LONG}}}')
    assert "`id` must be a string" in found and "`more` is not declared" in found


def test_equal_numbers_give_one_key(repo):
    own = holding(repo)
    assert {own.key(one) for one in ({"n": 1.1}, {"n": Decimal("1.10")}, '{"n": 1.100}')} == {"1.1"}
    assert {own.key(one) for one in ({"n": Decimal(f"{LONG}00")}, f'{{"n": {LONG}}}')} == {LONG}
    assert own.key({"n": {"b": [Decimal(LONG)], "a": "é"}}) == f'{{"a":"\\u00e9","b":[{LONG}]}}'


@pytest.mark.parametrize("digits", ["NaN", "sNaN", "Infinity", "1e999999999"])
def test_a_decimal_that_no_reader_could_take(repo, digits):
    assert "`n` is not a number that JSON can carry" in refusal(holding(repo).record, {"n": Decimal(digits)})


def test_a_number_past_a_floats_range_is_never_sent_as_infinity(repo):
    assert holding(repo).record('{"n": 1e400}').value == b'{"n":1e400}'
