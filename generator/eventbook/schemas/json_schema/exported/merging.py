"""Folds `allOf` into plain objects wherever that keeps the meaning, since generators make poor types of it."""

from collections.abc import Mapping
from typing import Any

from eventbook.model.json_values import same_json
from eventbook.schemas.json_schema.exported.bundle import Bundle, is_reference, key_of
from eventbook.schemas.json_schema.exported.portable import only_the_constant
from eventbook.schemas.json_schema.keywords import ANNOTATIONS, TIGHTEST, Node, kinds_in, map_subschemas

_MOST_INLINED = 2_000
"""Types that extend each other many times over would multiply. Past this, references stay as they are."""
_READ_TOGETHER = ({"if", "then", "else"}, {"prefixItems", "items"}, {"contains", "minContains", "maxContains"})
_FIELDS = frozenset({"properties", "patternProperties", "additionalProperties"})
_UNEVALUATED = frozenset({"unevaluatedProperties", "unevaluatedItems"})
IN_PLACE = frozenset({"$ref", "allOf", "anyOf", "oneOf", "if", "dependentSchemas"})
"""These keywords apply other schemas to the same value."""


def merged(bundle: Bundle) -> Bundle:
    return bundle.changed(_Merger(bundle.definitions).merged).pruned()


class _Merger:
    def __init__(self, definitions: Mapping[str, Any]) -> None:
        self._definitions = definitions
        self._inlining: list[str] = []
        self._left = _MOST_INLINED

    def merged(self, node: Any) -> Any:
        if not isinstance(node, dict):
            return node
        own = {key: value for key, value in node.items() if key not in ("$ref", "allOf", *_UNEVALUATED)}
        parts = [*([{"$ref": node["$ref"]}] if "$ref" in node else []), *map(self.merged, node.get("allOf", ()))]
        out = map_subschemas(own, self.merged)
        if parts:
            words = {key: out.pop(key) for key in own if key in ANNOTATIONS}
            out = self._all_of([*parts, out]) | words
        rest = {key: self.merged(node[key]) for key in sorted(_UNEVALUATED & node.keys())}
        if rest and not _UNEVALUATED.isdisjoint(out):
            out = {"allOf": [out]}
        if "unevaluatedProperties" in rest and IN_PLACE.isdisjoint(out):
            out.setdefault("additionalProperties", rest.pop("unevaluatedProperties"))
        return out | rest

    def _all_of(self, parts: list[Any]) -> Node:
        """Each part has been merged already. Where they describe the value differently, the last one counts."""
        whole: Node = {}
        apart = []
        for part in parts:
            both = whole if part is True else self._both(whole, part) if isinstance(part, dict) else None
            if both is None:
                apart.append(part)
            else:
                whole = both
        if apart and not _UNEVALUATED.isdisjoint(whole):
            return {"allOf": [whole, *apart]}
        return whole | {"allOf": [*whole.get("allOf", ()), *apart]} if apart else whole

    def _both(self, first: Node, second: Node) -> Node | None:
        """Gives one schema that says what both do, or `None`."""
        for one, other in ((first, second), (second, first)):
            if self._adds_nothing(one, other):
                return other | {key: value for key, value in (first | second).items() if key in ANNOTATIONS}
        for one, other in ((first, second), (second, first)):
            if is_reference(one):
                return self._with_target(one, other, comes_first=one is first)
        if not _UNEVALUATED.isdisjoint(first | second):
            return None
        if any(not group.isdisjoint(first) and not group.isdisjoint(second) for group in _READ_TOGETHER):
            return None
        out = first | second
        for keyword in (first.keys() & second.keys()) - ANNOTATIONS - _FIELDS:
            out[keyword] = _both_values(keyword, first[keyword], second[keyword])
            if out[keyword] is None:
                return None
        if not _FIELDS.isdisjoint(first) and not _FIELDS.isdisjoint(second):
            if (fields := self._both_fields(first, second)) is None:
                return None
            out |= fields
        return only_the_constant(out)

    def _adds_nothing(self, one: Node, other: Node) -> bool:
        if one.keys() - ANNOTATIONS != {"type"}:
            return one.keys() <= ANNOTATIONS
        target = self._definitions[key_of(other)] if is_reference(other) else other
        return isinstance(target, dict) and "type" in target and kinds_in(target["type"]) <= kinds_in(one["type"])

    def _with_target(self, reference: Node, other: Node, *, comes_first: bool) -> Node | None:
        key = key_of(reference)
        self._left -= 1
        if key in self._inlining or self._left < 0 or not isinstance(self._definitions[key], dict):
            return None
        self._inlining.append(key)
        target = self.merged(self._definitions[key]) | {word: reference[word] for word in reference if word != "$ref"}
        both = self._both(target, other) if comes_first else self._both(other, target)
        self._inlining.pop()
        return both

    def _both_fields(self, first: Node, second: Node) -> Node | None:
        if "patternProperties" in first or "patternProperties" in second:
            return None
        sides = [(one.get("properties", {}), one.get("additionalProperties", True)) for one in (first, second)]
        fields: Node = {"properties": {}}
        for name in sides[0][0] | sides[1][0]:
            fields["properties"][name] = self._field([named.get(name, others) for named, others in sides])
        if "additionalProperties" in first or "additionalProperties" in second:
            fields["additionalProperties"] = self._field([others for _, others in sides])
        return fields

    def _field(self, parts: list[Any]) -> Any:
        if any(part is False for part in parts):
            return False
        telling = [part for part in parts if part is not True]
        return self._all_of(telling) if len(telling) > 1 else next(iter(telling), True)


def _both_values(keyword: str, first: Any, second: Any) -> Any:
    """Gives `None` where one value cannot say both."""
    if same_json(first, second):
        return first
    if keyword == "required":
        return list(dict.fromkeys([*first, *second]))
    if keyword == "allOf":
        return [*first, *second]
    if keyword == "type":
        kinds = kinds_in(first) & kinds_in(second)
        names = sorted(kinds - {"integer"} if "number" in kinds else kinds)
        return names[0] if len(names) == 1 else names or None
    return TIGHTEST[keyword](first, second) if keyword in TIGHTEST else None
