"""Says what is wrong with the attributes of one type or field, whatever lies inside it."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from fastavro import parse_schema
from fastavro.schema import SchemaParseException

from eventbook.model.suggest import did_you_mean, nearest
from eventbook.model.words import shortened
from eventbook.schemas.avro.types import ELEMENT_KEYS, LOGICAL_TYPES, NAME, NAMED, full_name

_NAMESPACE = re.compile(r"[\w-]+(\.[\w-]+)*")
"""This is looser than the specification, since several libraries check no namespace and real schemas rely on that."""
_NAMING = "Use letters, digits and underscores, and do not start with a digit."
_ORDERS = ("ascending", "descending", "ignore")

NEEDED = {
    "field": ("name", "type"),
    "record": ("name", "fields"),
    "enum": ("name", "symbols"),
    "fixed": ("name", "size"),
    **{kind: (key,) for kind, key in ELEMENT_KEYS.items()},
}
_FORMS = {
    "name": (str, "a string"),
    "fields": (list, "a list"),
    "symbols": (list, "a list"),
    "size": (int, "a whole number"),
    "namespace": (str, "a string"),
    "doc": (str, "a string"),
    "aliases": (list, "a list"),
    "logicalType": (str, "a string"),
}


class Fault(NamedTuple):
    key: str
    cause: str
    """This template reads on from the name of the type or field."""
    remedy: str | None = None
    value: object = None


def shown(value: Any) -> str:
    return shortened(json.dumps(value, ensure_ascii=False), 60)


def attribute_faults(kind: str, written: Mapping[str, Any]) -> list[Fault]:
    """`kind` is a type's, or `field`."""
    return list(_form_faults(kind, written)) or [*_name_faults(kind, written), *_value_faults(kind, written)]


def _form_faults(kind: str, written: Mapping[str, Any]) -> Iterator[Fault]:
    needed = NEEDED.get(kind, ())
    for key in needed:
        if key not in written:
            misspelt = nearest(key, sorted(written.keys() - {"type", "name", "namespace"}))
            yield Fault(key, "has no `{key}`", f"Is `{misspelt}` meant as `{key}`?" if misspelt else "Add it.")
    for key, value in written.items():
        if key in needed or (value is not None and key in ("namespace", "doc", "aliases", "logicalType")):
            form, words = _FORMS.get(key, (type(value), ""))
            if type(value) is not form:
                yield Fault(key, "has {value} as its `{key}`, which must be " + words, f"Write {words}.", shown(value))


def _name_faults(kind: str, written: Mapping[str, Any]) -> Iterator[Fault]:
    if kind in ("field", *NAMED):
        namespace, _, name = full_name(written, "").rpartition(".") if kind in NAMED else ("", "", written["name"])
        if not NAME.fullmatch(name) or written["name"].startswith("."):
            yield Fault("name", "has a name that Avro does not allow", _NAMING)
        if namespace and not _NAMESPACE.fullmatch(namespace):
            yield Fault("namespace", "is in `{value}`, a namespace that Avro does not allow", _NAMING, namespace)
    for alias in written.get("aliases") or ():
        if not isinstance(alias, str):
            yield Fault("aliases", "has the alias {value}, which is not a string", "Write it in quotes.", shown(alias))
    for symbol in written["symbols"] if kind == "enum" else ():
        if not (isinstance(symbol, str) and NAME.fullmatch(symbol)):
            yield Fault("symbols", "has the symbol {value}, which Avro does not allow", _NAMING, shown(symbol))


def _value_faults(kind: str, written: Mapping[str, Any]) -> Iterator[Fault]:
    symbols = list(map(str, written["symbols"])) if kind == "enum" else []
    is_decimal = kind in LOGICAL_TYPES["decimal"] and written.get("logicalType") == "decimal"
    if kind == "field" and str(written.get("order", "ignore")).lower() not in _ORDERS:
        yield Fault("order", "has the `order` {value}", f"Use one of {', '.join(_ORDERS)}.", shown(written["order"]))
    elif kind == "enum" and "default" in written and written["default"] not in written["symbols"]:
        remedy = did_you_mean(str(written["default"]), symbols, "Use one of its symbols.")
        cause = "has the default {value}, which is not among its symbols"
        yield Fault("default", cause, remedy, shown(written["default"]))
    elif kind == "enum" and not symbols:
        yield Fault("symbols", "has no symbols", "List at least one.")
    elif symbols and (twice := Counter(symbols) - Counter(set(symbols))):
        yield Fault("symbols", "has the symbol `{value}` twice", "Delete one.", min(twice))
    elif is_decimal and "precision" not in written:
        yield Fault("logicalType", "is a decimal with no `precision`", "Add it: the most digits that a value may have.")
    elif is_decimal or kind == "fixed":
        try:
            parse_schema({key: value for key, value in written.items() if not key.startswith("__")})
        except (SchemaParseException, OverflowError) as error:
            scale, digits = written.get("scale") or 0, written.get("precision")
            bad_scale = not isinstance(scale, int) or scale < 0 or (isinstance(digits, int) and 0 < digits < scale)
            key = "size" if not is_decimal else "scale" if bad_scale else "precision"
            yield Fault(key, "is not valid: {value}", f"Correct its `{key}`.", str(error))
