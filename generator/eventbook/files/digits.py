"""Keeps the digits that a JSON text gives a number, which a float would round or trim: `19.90`."""

import json
import re
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from typing import Any

_MAY_HOLD_A_FLOAT = re.compile(r"[:,\[]\s*+-?[0-9]++[.eE]")
_UNROUNDED = Context(MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX)


class WrittenNumber(float):
    """The writers of JSON and YAML write this number as its `text`."""

    text: str

    def __new__(cls, text: str) -> "WrittenNumber":
        number = super().__new__(cls, text)
        number.text = text
        return number

    def __repr__(self) -> str:
        return self.text


def exact_number(text: str) -> float:
    """Gives a plain float where that prints as the same number, and otherwise one that remembers its digits."""
    number = float(text)
    return number if repr(number) == text or Decimal(repr(number)) == Decimal(text) else WrittenNumber(text)


def trimmed(number: float) -> Decimal:
    """Gives the number that it prints as, without zeros at its end."""
    return Decimal(repr(number)).normalize(_UNROUNDED)


def with_decimals(data: Any) -> Any:
    """Gives a copy with a `Decimal` for each `WrittenNumber`, so that its very digits are judged.

    Many programs print a float with 17 digits, as in `0.10000000000000001`. Such a number is judged as that float.
    """
    if isinstance(data, dict):
        return {key: with_decimals(item) for key, item in data.items()}
    if isinstance(data, list):
        return [with_decimals(item) for item in data]
    if not isinstance(data, WrittenNumber):
        return data
    exact, rounded = Decimal(data.text), float(data)
    return rounded if exact in (Decimal(repr(rounded)), Decimal(f"{rounded:.17g}")) else exact


def with_own_digits(data: Any, text: str) -> Any:
    """Gives `data`, which was read from `text`. Only digits come from the text, so a hidden secret stays hidden."""
    if isinstance(data, float) or _MAY_HOLD_A_FLOAT.search(text):
        return _merged(data, json.loads(text, parse_float=WrittenNumber))
    return data


def _merged(data: Any, written: Any) -> Any:
    if isinstance(data, dict) and isinstance(written, dict):
        return {key: _merged(item, written.get(key)) for key, item in data.items()}
    if isinstance(data, list) and isinstance(written, list) and len(data) == len(written):
        return [_merged(*pair) for pair in zip(data, written, strict=True)]
    return written if isinstance(data, float) and isinstance(written, WrittenNumber) and data == written else data
