"""Turns a valid JSON message into what fastavro writes, or into Avro's own JSON encoding."""

import sys
from typing import Any

from eventbook.model.json_values import NamedRecord
from eventbook.schemas.avro import logical
from eventbook.schemas.avro.logical import Convert
from eventbook.schemas.avro.types import Type
from eventbook.schemas.avro.validation import Validator
from eventbook.schemas.codecs import CodecError
from eventbook.schemas.floats import json_float

_LAST_RESORTS = ("bytes", "fixed", "double", "float")
"""A bare value goes into these branches, in this order, only if no other takes it: they may round or recode it."""


class Encoder:
    """It compiles each type once into a function, which keeps no state."""

    def __init__(self, root: Type, *, as_json: bool = False) -> None:
        self._as_json = as_json
        self._validators = Validator("producer"), Validator("consumer")
        for validator in self._validators:
            validator.compile(root)
        self._records: dict[Type, Convert] = {}
        self.datum = self._compile(root)

    def _compile(self, type_: Type) -> Convert:
        match type_.kind:
            case "record":
                return self._records.get(type_) or self._record(type_)
            case "union":
                return self._union(type_)
            case "array" | "map":
                return self._collection(type_)
            case "enum":
                return _symbol_of(type_)
            case "float" | "double":
                return (lambda value: json_float(_as_float(value))) if self._as_json else _as_float
            case "bytes" | "fixed" if self._as_json:
                as_bytes = logical.to_wire(type_)
                return lambda value: as_bytes(value).decode("latin-1")
            case "int" | "long" | "bytes" | "fixed":
                return logical.to_wire(type_)
        return lambda value: value

    def _record(self, record: Type) -> Convert:
        fields: list[tuple[str, Convert, tuple[str, ...], Any]] = []

        def convert(value: dict[str, Any]) -> dict[str, Any]:
            datum = {}
            try:
                for name, convert_field, aliases, default in fields:
                    given = value[name] if name in value else next((value[a] for a in aliases if a in value), default)
                    datum[name] = convert_field(given)
            except CodecError as error:
                raise error.under(name) from None
            return datum

        self._records[record] = convert
        fields += [(name, self._compile(one.type), one.aliases, one.default) for name, one in record.fields.items()]
        return convert

    def _collection(self, type_: Type) -> Convert:
        return each(type_, self._compile(type_.element))

    def _union(self, union: Type) -> Convert:
        converters = {branch: self._compile(branch) for branch in union.parts}
        others = sorted((branch for branch in union.parts if branch.kind != "null"), key=_reluctance)
        as_json = self._as_json

        def convert(value: Any) -> Any:
            if value is None:
                return None if as_json else ("null", None)
            is_plain = len(others) == 1 and not (isinstance(value, dict) and len(value) == 1)
            branch, inner = (others[0], value) if is_plain else self._branch_of(union, others, value)
            datum = converters[branch](inner)
            return {branch.tag: datum} if as_json else (branch.tag, datum)

        return convert

    def _branch_of(self, union: Type, others: list[Type], value: Any) -> tuple[Type, Any]:
        spellings = [{value.name: value}, value] if isinstance(value, NamedRecord) else [value]
        for validator in self._validators:
            for spelling in spellings:
                if taken := validator.branch_of(union, spelling, others):
                    return taken
        raise CodecError("is in no branch of its union")


def each(collection: Type, convert: Convert) -> Convert:
    """Converts the members of an array or a map, and adds to a fault the place of its member."""
    is_array = collection.kind == "array"

    def convert_all(members: Any) -> Any:
        converted = []
        try:
            for member in members if is_array else members.values():
                converted.append(convert(member))
        except CodecError as error:
            place = len(converted) if is_array else list(members)[len(converted)]
            raise error.under(place) from None
        return converted if is_array else dict(zip(members, converted, strict=True))

    return convert_all


def _reluctance(branch: Type) -> int:
    if branch.kind not in _LAST_RESORTS:
        return 0
    return 1 if branch.logical else 2 + _LAST_RESORTS.index(branch.kind)


def _as_float(value: float | str) -> float:
    if not isinstance(value, str) and abs(value) > sys.float_info.max:
        raise CodecError("must fit in a double (64 bits)")
    return float(value)


def _symbol_of(enum: Type) -> Convert:
    symbols = frozenset(enum.symbols)

    def symbol(value: str) -> str:
        if value not in symbols:
            raise CodecError("is not one of its symbols")
        return value

    return symbol
