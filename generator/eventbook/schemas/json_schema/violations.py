"""Says what is wrong with a message, and where, one fault at a time.

The validator makes all its errors at once, at more than a kilobyte each. So it is asked only about small values, and a
large one is taken apart here.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from jsonschema_rs import ValidationError, Validator

from eventbook.model.json_values import holds_at_most
from eventbook.model.location import Pointer
from eventbook.model.schema import UNDECLARED, ViolationKind
from eventbook.schemas.json_schema.keywords import CHOICES, HOLDS_DATA, Node, referred
from eventbook.schemas.json_schema.opening import reachable
from eventbook.schemas.validator import cause_for, compile_schema, describe, matches

SMALL = 1_000
"""A value is small if it holds no more values than this."""
_WITH_ONE_ERROR = HOLDS_DATA | {"not", "contains"}
_UNEVALUATED = ("unevaluatedProperties", "unevaluatedItems")


class Found(NamedTuple):
    place: Pointer
    cause: str
    kind: ViolationKind = "invalid"


class Violations:
    def __init__(self, definitions: Mapping[str, Any]) -> None:
        self._definitions = definitions
        self._validators: dict[int, tuple[Any, Validator]] = {}  # holds the key's object, so that its id stays taken
        self._levels: dict[int, Node] = {}

    def validator(self, node: Any) -> Validator:
        if id(node) not in self._validators:
            needed = reachable(node, self._definitions) if self._definitions else None
            self._validators[id(node)] = node, compile_schema({**node, "$defs": needed} if needed else node)
        return self._validators[id(node)][1]

    def of(self, node: Any, value: Any, at: Pointer = (), entered: frozenset[int] = frozenset()) -> Iterator[Found]:
        """`entered` holds the schemas that are being applied to this same value."""
        if id(node) in entered or self.validator(node).is_valid(value):
            return
        if node is False or holds_at_most(value, SMALL):
            yield from self._errors(node, value, at)
            return
        is_explained = False
        for found in self._of_large(node, value, at, entered | {id(node)}):
            is_explained = True
            yield found
        if not is_explained:
            yield Found(at, cause_for(next((key for key in _UNEVALUATED if key in node), "anyOf")))

    def _errors(self, node: Any, value: Any, at: Pointer) -> Iterator[Found]:
        for error in self.validator(node).iter_errors(value):
            yield from _found_in(error, at)

    def _of_large(self, node: Node, value: Any, at: Pointer, entered: frozenset[int]) -> Iterator[Found]:
        yield from self._errors(self._own_level(node), value, at)
        parts = [*referred(node, self._definitions), *node.get("allOf", ())]
        if "if" in node:
            parts.append(node.get("then" if self.validator(node["if"]).is_valid(value) else "else", True))
        if isinstance(value, dict):
            parts += [part for name, part in node.get("dependentSchemas", {}).items() if name in value]
            if not all(map(self.validator(node.get("propertyNames", True)).is_valid, value)):
                yield Found(at, cause_for("propertyNames"))
        for part in parts:
            yield from self.of(part, value, at, entered)
        for keyword in CHOICES:
            fitting = sum(self.validator(variant).is_valid(value) for variant in node.get(keyword, ()))
            if fitting > 1 and keyword == "oneOf":
                yield Found(at, cause_for("oneOfMany"))
            elif keyword in node and not fitting:
                yield from self._of_variant_meant(node[keyword], value, at, entered)
        for key, child in _children(node, value):
            yield from self.of(child, value[key], (*at, key))

    def _own_level(self, node: Node) -> Node:
        """Gives what a schema says of an object or array as a whole."""
        if id(node) not in self._levels:
            level = {keyword: node[keyword] for keyword in node if keyword in _WITH_ONE_ERROR}
            if node.get("additionalProperties") is False:
                named = {key: dict.fromkeys(node.get(key, ()), True) for key in ("properties", "patternProperties")}
                level |= {**named, "additionalProperties": False}
            self._levels[id(node)] = level
        return self._levels[id(node)]

    def _of_variant_meant(
        self, variants: list[Any], value: Any, at: Pointer, entered: frozenset[int]
    ) -> Iterator[Found]:
        top = _top_of(value)
        meant = _plausible([list(self.validator(variant).iter_errors(top)) for variant in variants], 0)
        if len(meant) == 1:
            yield from self.of(variants[meant[0]], value, at, entered)
        else:
            yield Found(at, cause_for("anyOf"))


def _top_of(value: Any) -> Any:
    """Gives a small value of the same type, with the same tags."""
    if not isinstance(value, dict):
        return []
    return dict([pair for pair in value.items() if not isinstance(pair[1], dict | list)][:SMALL])


def _children(node: Node, value: Any) -> Iterator[tuple[Any, Any]]:
    """Gives each key or index with each schema that it has."""
    if isinstance(value, list):
        leading = node.get("prefixItems", ())
        for index in range(len(value) if "items" in node else min(len(leading), len(value))):
            yield index, leading[index] if index < len(leading) else node["items"]
        return
    properties, patterns = node.get("properties", {}), node.get("patternProperties", {})
    for key in value:
        own = [child for pattern, child in patterns.items() if matches(pattern, key)]
        own += [properties[key]] if key in properties else []
        if not own and isinstance(node.get("additionalProperties"), dict):
            own.append(node["additionalProperties"])
        yield from ((key, child) for child in own)


def _found_in(error: ValidationError, at: Pointer) -> Iterator[Found]:
    """Among variants, it speaks of the one that the message was meant to be."""
    place = (*at, *error.instance_path)
    name, value = error.kind.name, error.kind.value
    if name == "required":
        yield Found((*place, value), "is required")
    elif name in ("additionalProperties", "unevaluatedProperties"):
        yield from (Found((*place, unexpected), UNDECLARED, "undeclared") for unexpected in value)
    elif name in CHOICES and all(value) and len(meant := _plausible(value, len(error.instance_path))) == 1:
        for inner in value[meant[0]]:
            yield from _found_in(inner, at)
    else:
        yield Found(place, describe(error))


def _plausible(variants: list[list[ValidationError]], depth: int) -> list[int]:
    """Gives the indexes of the variants that neither their type nor a tag rules out."""

    def unruled(tags: tuple[str, ...]) -> list[int]:
        def rules_out(error: ValidationError) -> bool:
            below = len(error.instance_path) - depth
            return (error.kind.name == "type" and below == 0) or (error.kind.name in tags and below <= 1)

        return [index for index, errors in enumerate(variants) if not any(map(rules_out, errors))]

    # An enum is a tag less often than a constant is.
    return found if len(found := unruled(("const",))) < 2 else unruled(("const", "enum"))
