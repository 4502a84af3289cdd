"""Turns what `WireReader` has read into the reader's JSON values, by Avro's schema resolution.

fastavro's resolution drops the fields and symbols that only the writer has, and reads a timestamp or a decimal in
the reader's unit whatever the writer's was.
"""

from collections.abc import Callable
from copy import deepcopy
from functools import cache
from typing import Any

from eventbook.model.finding import NOTHING
from eventbook.model.words import Phrase
from eventbook.schemas.avro import logical
from eventbook.schemas.avro.encoding import each
from eventbook.schemas.avro.logical import Convert
from eventbook.schemas.avro.types import NAMED, PROMOTIONS, RecordField, Type, label
from eventbook.schemas.avro.wire import WireReader, is_choice
from eventbook.schemas.codecs import CodecError
from eventbook.schemas.floats import json_float, shortest_float

_OTHER_TYPE = "must be {own}, but was written as {written}"


def _unchanged(value: Any) -> Any:
    return value


class Resolver:
    """It compiles each pair of types once into a function, which keeps no state."""

    def __init__(self, wire: WireReader, default_of: Callable[[RecordField], Any]) -> None:
        self._wire = wire
        self._default_of = cache(default_of)
        self._records: dict[tuple[Type, Type], Convert] = {}

    def compile(self, writer: Type, reader: Type) -> Convert:
        """A mismatch is a fault only of the messages that reach it."""
        if writer.kind == "union":
            return self._from_union(writer, reader)
        branch = _branch_for(writer, reader)
        if branch is None:
            return _refusing(Phrase(_OTHER_TYPE, own=label(reader), written=label(writer)))
        convert = self._matched(writer, branch)
        if reader.kind != "union" or branch.kind not in ("record", "map"):
            return convert
        tag = branch.tag
        if sum(one.kind in ("record", "map") for one in reader.parts) > 1:
            return lambda datum: {tag: convert(datum)}
        # An object with one key could pass for a wrapper, unless it is in one.
        return lambda datum: {tag: value} if len(value := convert(datum)) == 1 else value

    def _from_union(self, union: Type, reader: Type) -> Convert:
        if is_choice(union):
            by_key = {f"_{index}": self.compile(branch, reader) for index, branch in enumerate(union.parts)}

            def convert(datum: dict[str, Any]) -> Any:
                ((key, inner),) = datum.items()
                return by_key[key](inner)

            return convert
        by_nullness = {branch.kind == "null": self.compile(branch, reader) for branch in union.parts}
        if all(one is _unchanged for one in by_nullness.values()):
            return _unchanged
        return lambda datum: by_nullness[datum is None](datum)

    def _matched(self, writer: Type, reader: Type) -> Convert:
        match writer.kind:
            case "record":
                return self._records.get((writer, reader)) or self._record(writer, reader)
            case "array" | "map":
                convert = self.compile(writer.element, reader.element)
                if writer.kind == "array" and self._wire.takes_no_bytes(writer.element):
                    return each(writer, lambda _: convert(_only_value(writer.element)))
                return _unchanged if convert is _unchanged else each(writer, convert)
            case "enum":
                return _by_index(dict(enumerate(writer.symbols)), "is not one of its writer's symbols")
            case "boolean":
                return _by_index({b"\0": False, b"\1": True}, "must be a boolean")
        return _scalar(writer, reader)

    def _record(self, writer: Type, reader: Type) -> Convert:
        changed: list[tuple[str, Convert]] = []
        renamed: dict[str, str] = {}
        absent: list[RecordField] = []
        default_of = self._default_of

        def convert(datum: dict[str, Any]) -> dict[str, Any]:
            if renamed:
                datum = {renamed.get(name, name): value for name, value in datum.items()}
            try:
                for name, convert_field in changed:
                    datum[name] = convert_field(datum[name])
            except CodecError as error:
                raise error.under(name) from None
            for field in absent:
                datum[field.name] = deepcopy(default_of(field))
            return datum

        self._records[writer, reader] = convert
        for name, field in reader.fields.items():
            if name not in writer.fields:
                free = (one for one in field.aliases if one not in reader.fields and one not in renamed)
                if alias := next((one for one in free if one in writer.fields), None):
                    renamed[alias] = name
                elif field.default is not NOTHING:
                    absent.append(field)
        for written_name, field in writer.fields.items():
            name = renamed.get(written_name, written_name)
            convert_field = self.compile(field.type, reader.fields.get(name, field).type)
            if convert_field is not _unchanged:
                changed.append((name, convert_field))
        return convert


def _branch_for(writer: Type, reader: Type) -> Type | None:
    """Takes the very same type first, then one of the same short name or with an alias, and then a promotion."""
    alike = [one for one in reader.branches if one.kind == writer.kind]
    if writer.kind in NAMED:
        alike = [one for one in alike if writer.kind != "fixed" or one.size == writer.size]
        alike = (
            [one for one in alike if one.name == writer.name]
            or [one for one in alike if writer.name in one.aliases]
            or [one for one in alike if writer.short_name in (one.short_name, *(one.written.get("aliases") or ()))]
        )
    promoted = (one for one in reader.branches if one.kind in PROMOTIONS.get(writer.kind, ()))
    return alike[0] if alike else next(promoted, None)


def _scalar(writer: Type, reader: Type) -> Convert:
    if writer.logical and reader.logical and logical.family(writer) != logical.family(reader):
        return _refusing(Phrase(_OTHER_TYPE, own=reader.logical, written=writer.logical))
    if reader.kind == "float":
        return shortest_float
    if reader.kind == "double":
        return json_float if writer.kind == "double" else lambda number: json_float(float(number))
    if reader.kind in ("null", "string"):
        return _text if writer.kind == "bytes" else _unchanged
    readable = logical.from_wire(writer if writer.logical and reader.logical else reader)
    if reader.kind in ("int", "long"):
        if readable and writer.logical and writer.logical != reader.logical:
            return _as_text_only(readable, reader)
        return readable or _unchanged
    of_bytes = readable or (lambda data: data.decode("latin-1"))
    return (lambda text: of_bytes(text.encode())) if writer.kind == "string" else of_bytes


def _as_text_only(readable: Convert, reader: Type) -> Convert:
    """An integer in the writer's unit would be taken for one in the reader's."""
    refuse = _refusing(Phrase("is out of the range in which it can be read as `{name}`", name=reader.logical))
    return lambda ticks: text if isinstance(text := readable(ticks), str) else refuse(ticks)


def _text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeError:
        pass
    raise CodecError("must be UTF-8 text")


def _by_index(values: dict[Any, Any], cause: str) -> Convert:
    def convert(datum: Any) -> Any:
        if datum not in values:
            raise CodecError(cause)
        return values[datum]

    return convert


def _refusing(cause: Phrase) -> Convert:
    def refuse(_: Any) -> None:
        raise CodecError(cause)

    return refuse


def _only_value(type_: Type) -> Any:
    """Gives the one value of a type that takes no bytes."""
    if type_.kind == "record":
        return {name: _only_value(one.type) for name, one in type_.fields.items()}
    return b"" if type_.kind == "fixed" else None
