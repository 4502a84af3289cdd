"""A bundle is a schema with its definitions, as each step of an export takes and gives it."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from eventbook.schemas.json_schema.keywords import ANNOTATIONS, DEFINITIONS, Node, map_subschemas
from eventbook.schemas.json_schema.opening import reachable


class Bundle(NamedTuple):
    root: Any
    definitions: Mapping[str, Any]

    def changed(self, change: Callable[[Any], Any]) -> "Bundle":
        return Bundle(change(self.root), {key: change(node) for key, node in self.definitions.items()})

    def pruned(self) -> "Bundle":
        return Bundle(self.root, reachable(self.root, self.definitions))


def key_of(node: Node) -> str:
    return str(node["$ref"]).removeprefix(DEFINITIONS)


def is_reference(node: Any) -> bool:
    """Says whether a schema is a reference that adds nothing but words."""
    return isinstance(node, dict) and node.keys() - ANNOTATIONS == {"$ref"}


def as_object(node: Any) -> Node:
    return node if isinstance(node, dict) else {} if node else {"not": {}}


def with_references(node: Any, reference_to: Callable[[str], str]) -> Any:
    """`reference_to` is given the key of each definition that is referred to."""
    if not isinstance(node, dict):
        return node
    copy = map_subschemas(node, lambda child: with_references(child, reference_to))
    return copy | {"$ref": reference_to(key_of(node))} if "$ref" in node else copy


def with_condition(schema: Any, condition: Node) -> Node:
    """Adds a condition where validators apply it and generators do not look, so that it changes no type."""
    node = as_object(schema)
    if "unevaluatedProperties" in node or "unevaluatedItems" in node:  # under `then`, it would count as evaluating
        refused = {"not": condition}
        return node | {"not": {"anyOf": [node["not"], refused]} if "not" in node else refused}
    if "if" not in node:
        return {key: value for key, value in node.items() if key != "else"} | {"if": True, "then": condition}
    own = {keyword: node[keyword] for keyword in ("if", "then", "else") if keyword in node}
    earlier = node.get("then", True) if node["if"] is True else own
    return with_condition({key: node[key] for key in node if key not in own}, {"allOf": [earlier, condition]})
