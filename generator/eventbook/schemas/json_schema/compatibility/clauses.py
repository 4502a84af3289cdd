"""Splits schemas into clauses, each of which says one thing. A schema holds when all of its clauses do.

A reader's clause that the writer has too needs no proof, which is what makes the unchanged parts of a schema free.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from eventbook.model.graph import reached
from eventbook.model.json_values import json_key
from eventbook.model.location import Location
from eventbook.schemas.json_schema import keywords
from eventbook.schemas.json_schema.compatibility.budget import Depth
from eventbook.schemas.json_schema.definition import Linked
from eventbook.schemas.json_schema.keywords import DEFINITIONS, HOLDS_ONE, HOLDS_SCHEMAS, Node, map_subschemas, referred
from eventbook.schemas.json_schema.opening import only_requires, reachable, restricts_keys
from eventbook.schemas.validator import matches

_COUNTS = frozenset({"minContains", "maxContains"})
_SINGLE = frozenset(keywords.BOUNDS) - keywords.ANNOTATIONS - _COUNTS | {
    "type",
    "enum",
    "format",
}
_ASSERTS = _SINGLE | _COUNTS | HOLDS_SCHEMAS | {"$ref", "const", "required", "dependentRequired", "discriminator"}
_IN_PLACE = frozenset({"$ref", "allOf", "anyOf", "oneOf", "if", "dependentSchemas", "contains"})
_OF_CONTAINERS = frozenset({"uniqueItems", "minItems", "maxItems", "minProperties", "maxProperties"})
OF_SCALARS = _SINGLE - _OF_CONTAINERS


@dataclass(frozen=True, slots=True, eq=False)
class Clause:
    kind: str
    """This is a keyword, or `property`, `extras`, `sealed`, `never`, `exclusion`, `exclusive` or `unevaluated`."""
    value: Any
    schema: Any
    """This is the clause as a schema of its own."""
    meaning: Any
    """It is equal for two clauses that are written alike."""
    node: Any
    """This is the schema that it is a part of."""
    name: str = ""

    def extra_schemas(self, name: str) -> list[Any]:
        """Gives what an `extras` clause says of the field with this name."""
        found = [one for pattern, one in self.schema["patternProperties"].items() if matches(pattern, name)]
        return found or ([] if name in self.schema["properties"] or self.value is True else [self.value])

    def item_schema(self, index: int) -> Any:
        leading = self.schema.get("prefixItems", ())
        return leading[index] if index < len(leading) else self.value


class Clauses:
    """Holds both sides of a comparison, under one set of definitions."""

    def __init__(self) -> None:
        self.definitions: dict[str, Any] = {}
        self.places: dict[int, Location] = {}
        self.depth = Depth()
        self._originals: dict[str, tuple[Mapping[str, Any], Any]] = {}
        self._meanings: dict[int, tuple[Any, int]] = {}  # these hold their keys' objects, so that ids stay taken
        self._clauses: dict[int, tuple[Any, tuple[Clause, ...]]] = {}
        self._interned: dict[Any, int] = {}
        self._entered: set[str] = set()
        self._digests: dict[str, str] = {}

    def add(self, schema: Linked, side: str) -> Any:
        """Gives its root, with nothing in it but what bears on validity, and hints for examples."""
        places, ends = schema.places, _ends_of_aliases(schema.definitions)

        def copy(node: Any) -> Any:
            if not isinstance(node, dict):
                return node
            own = map_subschemas({key: node[key] for key in node if key in _ASSERTS or key == "examples"}, copy)
            if "$ref" in own:
                own["$ref"] = f"{DEFINITIONS}{side}.{ends[own['$ref'].removeprefix(DEFINITIONS)]}"
            if id(node) in places:
                self.places[id(own)] = places[id(node)]
            return own

        for key, node in schema.definitions.items():
            self.definitions[f"{side}.{key}"] = copy(node)
            self._originals[f"{side}.{key}"] = schema.definitions, node
        return copy(schema.root.node)

    def meaning(self, node: Any) -> int:
        """Gives one number for two schemas that are written alike, wherever their definitions lie."""
        if id(node) not in self._meanings:
            written: Any = frozenset() if node is True else False
            if isinstance(node, dict):
                with self.depth.deeper(4):
                    written = frozenset(self._keyword(key, node[key]) for key in node if key in _ASSERTS)
            self._meanings[id(node)] = node, self._interned.setdefault(written, len(self._interned))
        return self._meanings[id(node)][1]

    def _keyword(self, keyword: str, value: Any) -> Any:
        if keyword == "$ref":
            return keyword, self._reference(value.removeprefix(DEFINITIONS))
        if keyword in HOLDS_ONE:
            return keyword, self.meaning(value)
        if keyword not in HOLDS_SCHEMAS:
            unordered = keyword in ("required", "enum", "type") and isinstance(value, list)
            return keyword, frozenset(map(json_key, value)) if unordered else json_key(value)
        if isinstance(value, dict):
            return keyword, frozenset((name, self.meaning(child)) for name, child in value.items())
        meanings = [self.meaning(child) for child in value]
        return keyword, tuple(meanings if keyword == "prefixItems" else sorted(meanings))

    def _reference(self, key: str) -> int | str:
        if key not in self._entered:
            self._entered.add(key)
            meaning = self.meaning(self.definitions[key])
            self._entered.remove(key)
            return meaning
        if key not in self._digests:  # a recursive type stands for itself and all that it leads to
            definitions, node = self._originals[key]
            text = json.dumps([node, reachable(node, definitions)], sort_keys=True)
            self._digests[key] = hashlib.sha256(text.encode()).hexdigest()
        return self._digests[key]

    def of(self, node: Any) -> tuple[Clause, ...]:
        if id(node) not in self._clauses:
            found = reached([node], self._parts)
            self._clauses[id(node)] = node, tuple(clause for one in found for clause in self._own(one))
        return self._clauses[id(node)][1]

    def _parts(self, node: Any) -> list[Any]:
        return [*referred(node, self.definitions), *node.get("allOf", ())] if isinstance(node, dict) else []

    def _own(self, node: Any) -> Iterator[Clause]:
        if node is False:
            yield Clause("never", None, False, "never", node)
        elif node is not True:
            for name, child in node.get("properties", {}).items():
                yield Clause("property", child, {"properties": {name: child}}, (name, self.meaning(child)), node, name)
            for name in node.get("required", ()):
                yield Clause("required", None, {"required": [name]}, (name, "required"), node, name)
            for kind, value, schema in self._others(node):
                yield Clause(kind, value, schema, self.meaning(schema), node)

    def _others(self, node: Node) -> Iterator[tuple[str, Any, Node]]:
        for keyword, value in node.items():
            if keyword in _SINGLE or keyword in ("anyOf", "propertyNames", "contentSchema", "discriminator"):
                yield keyword, value, {keyword: value}
            elif keyword == "const":
                yield "enum", [value], {"enum": [value]}
            elif keyword == "oneOf" and only_requires(value):
                yield "oneOf", value, {"oneOf": value}
            elif keyword == "oneOf":
                yield "anyOf", value, {"anyOf": value}
                yield "exclusive", value, {"oneOf": value}
            elif keyword == "not":
                yield "exclusion" if is_scalar(value) else "not", value, {"not": value}
            elif keyword in ("dependentRequired", "dependentSchemas"):
                for name, needs in value.items():
                    then = {"required": needs} if isinstance(needs, list) else needs
                    yield "if", None, {"if": {"type": "object", "required": [name]}, "then": then}
        if "if" in node:
            yield "if", None, _pick(node, ("if", "then", "else"))
        if "contains" in node:
            yield "contains", node["contains"], _pick(node, ("contains", "minContains", "maxContains"))
            item = perhaps(node["contains"])
            yield "items", item, {"items": item}
        yield from self._remainders(node)

    def _remainders(self, node: Node) -> Iterator[tuple[str, Any, Node]]:
        """Gives what a schema says of the fields and items that it does not name."""
        rest = {"additionalProperties": "unevaluatedProperties", "items": "unevaluatedItems"}
        given = {plain: node.get(plain, True) for plain in rest}
        for plain, unevaluated in rest.items():
            if plain in node or self.meaning(node.get(unevaluated, True)) == self.meaning(True):
                continue
            if node[unevaluated] is False and plain == "additionalProperties":
                yield "sealed", None, {}
            elif _IN_PLACE.isdisjoint(node):
                given[plain] = node[unevaluated]
            else:
                yield "unevaluated", node[unevaluated], node
        extras, patterns = given["additionalProperties"], node.get("patternProperties", {})
        if extras is False and not restricts_keys(node):
            yield "sealed", node, {}  # unlike `unevaluatedProperties`, it knows only its own node's fields
            extras = True
        if self.meaning(extras) == self.meaning(True):
            extras = True
        if patterns or extras is not True:
            named = dict.fromkeys(node.get("properties", ()), True)
            yield "extras", extras, {"properties": named, "patternProperties": patterns, "additionalProperties": extras}
        if "prefixItems" in node or given["items"] is not True:
            yield "items", given["items"], {**_pick(node, ("prefixItems",)), "items": given["items"]}


def _ends_of_aliases(definitions: Mapping[str, Any]) -> dict[str, str]:
    """Gives the key that each key comes to, past the definitions that only refer to another."""
    ends: dict[str, str] = {}
    for start in definitions:
        row = [start]
        while row[-1] not in ends and isinstance(node := definitions[row[-1]], dict):
            if _ASSERTS.intersection(node) != {"$ref"}:
                break
            row.append(node["$ref"].removeprefix(DEFINITIONS))
        ends |= dict.fromkeys(row, ends.get(row[-1], row[-1]))
    return ends


def is_scalar(node: Any) -> bool:
    return isinstance(node, bool) or _ASSERTS.intersection(node) <= OF_SCALARS | {"const"}


def perhaps(*schemas: Any) -> Node:
    """Allows anything, and yet declares the fields of `schemas`."""
    return {"anyOf": [True, *schemas]}


def _pick(node: Node, keywords: Iterable[str]) -> Node:
    return {keyword: node[keyword] for keyword in keywords if keyword in node}
