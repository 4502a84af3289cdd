"""An Avro schema is a graph, in which every use of a named type is the one `Type`."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, cast

from eventbook.model.field import ValueType, label_of
from eventbook.model.finding import NOTHING
from eventbook.model.graph import reached
from eventbook.model.json_values import json_key
from eventbook.model.location import Location

NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
PRIMITIVES = ("null", "boolean", "int", "long", "float", "double", "bytes", "string")
NAMED = ("record", "enum", "fixed")
ELEMENT_KEYS = {"array": "items", "map": "values"}
JSON_TYPES = {
    **dict.fromkeys(("int", "long"), "integer"),
    **dict.fromkeys(("float", "double"), "number"),
    **dict.fromkeys(("bytes", "enum", "fixed"), "string"),
    **dict.fromkeys(("record", "map"), "object"),
}
PROMOTIONS = {
    "int": ("long", "float", "double"),
    "long": ("float", "double"),
    "float": ("double",),
    "string": ("bytes",),
    "bytes": ("string",),
}
"""This is what else a written type can be read as."""
EXACT_PROMOTIONS = {"int": ("long", "double"), "float": ("double",)}
"""These keep every value. The others round large numbers, or turn text into bytes and back."""

LOGICAL_TYPES = {
    "decimal": ("bytes", "fixed"),
    "big-decimal": ("bytes",),
    "uuid": ("string", "fixed"),
    "date": ("int",),
    "time-millis": ("int",),
    "time-micros": ("long",),
    "duration": ("fixed",),
    **{f"{zone}timestamp-{unit}": ("long",) for zone in ("", "local-") for unit in ("millis", "micros", "nanos")},
}
"""These are the specification's logical types, and what each may annotate."""
_NOT_COMPARED = ("doc", "aliases", "name", "namespace", "type", "fields", "items", "values")
"""Java ignores the first two, and a `Type` holds the others in one spelling."""


@dataclass(slots=True, eq=False)
class RecordField:
    name: str
    type: "Type"
    written: Mapping[str, Any]
    location: Location

    @property
    def default(self) -> Any:
        return self.written.get("default", NOTHING)

    @property
    def aliases(self) -> tuple[str, ...]:
        return tuple(self.written.get("aliases") or ())

    @property
    def has_doubtful_default(self) -> bool:
        """The usual `null` of a union that starts with null needs no check."""
        return self.default is not NOTHING and not (self.default is None and self.type.branches[0].kind == "null")


@dataclass(slots=True, eq=False)
class Type:
    kind: str
    """This is a primitive's name, or `record`, `enum`, `fixed`, `array`, `map` or `union`."""
    location: Location
    written: Mapping[str, Any] = field(default_factory=dict)
    """These are its attributes. They are empty for a union, and for a primitive given by its name alone."""
    name: str = ""
    """This is a named type's full name."""
    fields: dict[str, RecordField] = field(default_factory=dict)
    parts: tuple["Type", ...] = ()
    """These are a union's branches, or the one type that an array or a map holds."""

    @property
    def element(self) -> "Type":
        return self.parts[0]

    @property
    def branches(self) -> tuple["Type", ...]:
        return self.parts if self.kind == "union" else (self,)

    @property
    def tag(self) -> str:
        """Gives what stands for it in a union's JSON encoding."""
        return self.name or self.kind

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def namespace(self) -> str:
        return self.name.rpartition(".")[0]

    @property
    def aliases(self) -> tuple[str, ...]:
        return tuple(qualify(alias, self.namespace) for alias in self.written.get("aliases") or ())

    @property
    def symbols(self) -> list[str]:
        return cast(list[str], self.written["symbols"])

    @property
    def size(self) -> int:
        return cast(int, self.written["size"])

    @property
    def logical(self) -> str | None:
        """Gives its logical type, unless that is a standard one on the wrong type, which Avro ignores."""
        name: str | None = self.written.get("logicalType")
        return name if name and self.kind in LOGICAL_TYPES.get(name, (self.kind,)) else None

    @property
    def digits(self) -> tuple[int, int]:
        """Gives a decimal's precision and scale."""
        return self.written["precision"], self.written.get("scale", 0)


def qualify(name: str, namespace: str) -> str:
    return name.removeprefix(".") if "." in name or not namespace else f"{namespace}.{name}"


def full_name(definition: Mapping[str, Any], enclosing: str) -> str:
    namespace = definition.get("namespace")
    return qualify(definition["name"], namespace if isinstance(namespace, str) else enclosing)


def null_last(branches: Iterable[Type]) -> list[Type]:
    return sorted(branches, key=lambda one: one.kind == "null")


def value_type(branch: Type) -> ValueType:
    if branch.kind in ELEMENT_KEYS:
        return ValueType(branch.kind, branch.kind, tuple(map(value_type, null_last(branch.element.branches))))
    name = f"{branch.kind} {branch.short_name}" if branch.name else branch.kind
    return ValueType(JSON_TYPES.get(branch.kind, branch.kind), name)


def label(type_: Type) -> str:
    """Gives a type in Avro's words: `array of record Line`, `string or null`."""
    return label_of([value_type(branch) for branch in null_last(type_.branches)])


def reachable(root: Type) -> list[Type]:
    return reached([root], lambda type_: (*type_.parts, *(one.type for one in type_.fields.values())))


def structure(root: Type) -> Hashable:
    """Gives what Java compares to tell two schemas apart, which is all but their `doc` and `aliases`."""
    types = [one for one in reachable(root) if one.written or one.parts]
    numbers = {one: number for number, one in enumerate(types)}

    def attributes(written: Mapping[str, Any]) -> Hashable:
        return json_key({key: value for key, value in written.items() if key not in _NOT_COMPARED})

    def described(one: Type) -> Hashable:
        fields = [
            (own.name, attributes(own.written), numbers.get(own.type, own.type.kind)) for own in one.fields.values()
        ]
        return one.tag, attributes(one.written), *fields, *(numbers.get(part, part.kind) for part in one.parts)

    return tuple(map(described, types))


def contested_names(owners: Iterable[Type | RecordField]) -> dict[str, Type | RecordField]:
    """Gives each alias that is also a name or an alias of another owner, with the one that has it as an alias."""
    owners = list(owners)
    if not any("aliases" in one.written for one in owners):
        return {}
    claims = Counter(name for one in owners for name in {one.name, *one.aliases})
    return {alias: one for one in owners for alias in one.aliases if claims[alias] > 1 and alias != one.name}


def named_types(root: Type) -> list[Type]:
    return [one for one in reachable(root) if one.name]


def least_sizes(root: Type) -> dict[Type, float]:
    """Says how many values the smallest message of each type has: infinitely many, for a recursion with no way out."""
    sizes = dict.fromkeys(reversed(reachable(root)), math.inf)
    settled = False
    while not settled:
        settled = True
        for type_, before in sizes.items():
            if type_.kind == "union":
                size = min(sizes[branch] for branch in type_.parts)
            elif type_.kind == "fixed":
                size = type_.size
            else:
                size = 1 + sum(sizes[one.type] for one in type_.fields.values())
            if size < before:
                sizes[type_], settled = size, False
    return sizes
