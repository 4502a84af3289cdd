"""Opens a schema as a consumer does, who ignores unknown fields."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from eventbook.model.graph import reached
from eventbook.model.json_values import json_type
from eventbook.model.paths import Each, Step
from eventbook.schemas.json_schema.keywords import (
    ANNOTATIONS,
    DEFINITIONS,
    HOLDS_SCHEMAS,
    Node,
    members,
    referred,
    subschemas,
)

Routes = frozenset[tuple[Step, ...]]
"""These are the ways from a schema down to the enums that are open."""
Above = frozenset[tuple[int, Routes]]
"""These are the routes of each schema further up, by its `id()`. A recursive type stays open at every depth."""

_IN_PLACE = frozenset({"allOf", "anyOf", "oneOf", "then", "else", "dependentSchemas"})
_LEADS_ON = HOLDS_SCHEMAS | {"$ref"}
_TESTS = frozenset({"not", "if", "propertyNames", "contentSchema"})


def only_requires(variants: list[Any]) -> bool:
    """Says whether variants only require fields, so that no unknown field can sway them."""
    return all(isinstance(one, dict) and one.keys() - ANNOTATIONS == {"required"} for one in variants)


def restricts_keys(node: Node) -> bool:
    """Says whether `additionalProperties: false` says which keys a map has, rather than closing a record."""
    return bool(node.get("patternProperties")) and not node.get("properties")


def reachable(node: Any, definitions: Mapping[str, Any]) -> dict[str, Any]:
    def onward(one: Any) -> Iterator[Any]:
        below = (child for _, child in subschemas(one) if isinstance(child, dict) and not _LEADS_ON.isdisjoint(child))
        return chain(below, referred(one, definitions))

    nodes = reached([node], onward)
    keys = (one["$ref"].removeprefix(DEFINITIONS) for one in nodes if referred(one, definitions))
    return {key: definitions[key] for key in keys}


class Opener:
    """Opened definitions get keys of their own, since `not` and `if` must go on testing the closed ones."""

    def __init__(self, definitions: Mapping[str, Any]) -> None:
        self.definitions = dict(definitions)
        self._keys: dict[tuple[str, Routes, Above], str] = {}
        self._pending: list[tuple[str, Routes, Above]] = []

    @property
    def origins(self) -> dict[str, str]:
        """Gives the key that each opened definition was made from."""
        return {opened: key for (key, _, _), opened in self._keys.items()}

    def needed_by(self, node: Any) -> dict[str, Any]:
        while self._pending:
            key, routes, above = wanted = self._pending.pop()
            self.definitions[self._keys[wanted]] = self.open(self.definitions[key], routes, above)
        return reachable(node, self.definitions)

    def open(self, node: Any, routes: Routes = frozenset(), above: Above = frozenset()) -> Any:
        if not isinstance(node, dict):
            return node
        if earlier := [own for identity, own in above if identity == id(node)]:
            routes = routes.union(*earlier)
        elif any(routes):
            above |= {(id(node), routes)}
        opened = dict(node)
        for (keyword, *place), child in subschemas(node):
            if keyword in _TESTS or (keyword == "contains" and "maxContains" in node):
                continue
            below = routes if keyword in _IN_PLACE or not routes else frozenset(_onward(routes, keyword, place))
            if place and opened[keyword] is node[keyword]:
                opened[keyword] = node[keyword].copy()
            holder, key = (opened[keyword], place[0]) if place else (opened, keyword)
            holder[key] = self.open(child, below, above)
        if "$ref" in node:
            wanted = node["$ref"].removeprefix(DEFINITIONS), routes, above
            if wanted not in self._keys:
                self._keys[wanted] = f"{wanted[0]}.open..{len(self._keys)}"
                self._pending.append(wanted)
            opened["$ref"] = DEFINITIONS + self._keys[wanted]
        if node.get("additionalProperties") is False and not restricts_keys(node):
            del opened["additionalProperties"]
        if node.get("unevaluatedProperties") is False:
            del opened["unevaluatedProperties"]
        if "oneOf" in node and not only_requires(node["oneOf"]):  # opened variants may overlap
            choice = {"anyOf": opened.pop("oneOf")}
            opened |= {"allOf": [*opened.get("allOf", ()), choice]} if "anyOf" in node else choice
        if () in routes and (listed := members(node)):
            opened = {keyword: value for keyword, value in opened.items() if keyword not in ("enum", "const")}
            opened.setdefault("type", list(dict.fromkeys(map(json_type, listed))))
        return opened


def _onward(routes: Routes, keyword: Step, place: list[Any]) -> Iterator[tuple[Step, ...]]:
    """Gives what is left of each route that leads into the schema at `keyword` and `place`."""
    for route in routes:
        step = route[0] if route else None
        if keyword in ("properties", "prefixItems"):
            leads = [step] == place
        elif keyword in ("items", "unevaluatedItems", "contains"):
            leads = step is Each.ITEM or step is None  # a list of enum members may be marked as a whole
        else:
            leads = step is Each.VALUE
        if leads:
            yield route[1:]
