"""Implements `Exporter` for Avro, whose readers ignore unknown fields by themselves."""

from collections.abc import Collection, Iterator
from typing import Any

from eventbook.files.json_writer import schema_json
from eventbook.model import paths
from eventbook.model.paths import Each, Step
from eventbook.model.schema import Schema
from eventbook.schemas.avro.bundle import bundle
from eventbook.schemas.avro.names import named_types
from eventbook.schemas.avro.schema import AvroSchema
from eventbook.schemas.avro.types import Type
from eventbook.schemas.exports import Exported, Wanted


def for_tools(wanted: Wanted) -> Exported:
    assert isinstance(wanted.schema, AvroSchema)
    root = wanted.schema.root
    written = bundle(root)
    if wanted.is_tolerant and wanted.event:
        _open(written, {one.name for path in wanted.event.open_enums for one in _enums_at(root, paths.parse(path))})
    file = f"{wanted.name}.avsc"
    return Exported({file: schema_json(written) + "\n"}, file, root.name or None)


def for_catalog(name: str, schema: Schema) -> Exported:
    return for_tools(Wanted(name, schema, is_tolerant=False))


def _enums_at(type_: Type, steps: tuple[Step, ...]) -> Iterator[Type]:
    """A path that ends at an array or a map stands for the enum that it holds."""
    for one in type_.branches:
        if one.kind == "enum" and not steps:
            yield one
        elif one.kind == "record" and steps and steps[0] in one.fields:
            yield from _enums_at(one.fields[str(steps[0])].type, steps[1:])
        elif one.parts and (not steps or isinstance(steps[0], Each)):
            yield from _enums_at(one.element, steps[1:])


def _open(written: Any, enums: Collection[str]) -> None:
    """Avro reads a new symbol only as the enum's default, so an open enum without one gains a symbol for that."""
    for name, enum, _ in named_types(written):
        if enum and name in enums and "default" not in enum:
            unknown = "UNKNOWN"
            while unknown in enum["symbols"]:
                unknown += "_"
            enum.update(symbols=[*enum["symbols"], unknown], default=unknown)
