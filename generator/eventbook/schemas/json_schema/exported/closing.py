"""Makes a schema refuse the fields that `undeclared.py` finds, as `validate` does.

A plain object is closed where it stands, so that its generated type is closed too. Closing one variant or one part
would change which variants match, so anything else keeps its words and gains a condition.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any

from eventbook.model import limits
from eventbook.model.graph import reached
from eventbook.model.location import Location
from eventbook.model.paths import Each
from eventbook.schemas.flatten import past_limit
from eventbook.schemas.json_schema.exported.bundle import Bundle, is_reference, key_of, with_condition, with_references
from eventbook.schemas.json_schema.exported.merging import IN_PLACE
from eventbook.schemas.json_schema.keywords import ANNOTATIONS, DEFINITIONS, Node, is_closed, subschemas
from eventbook.schemas.json_schema.opening import reachable
from eventbook.schemas.json_schema.undeclared import Place

_NOT_PLAIN = IN_PLACE | {"patternProperties", "prefixItems", "contains", "unevaluatedProperties", "unevaluatedItems"}
_IDLE = {"properties": {}, "additionalProperties": True, "items": True}
DECLARED = ".declared."
"""The keys of the conditions' own definitions start with this."""
_TRIED = f"{DECLARED}tried."


def closed(bundle: Bundle, top: Place, where: Location, prepared: Callable[[Any], Any]) -> Bundle:
    """`prepared` does to a schema what has been done to the bundle's, for the variants that a condition tries."""
    closer = _Closer(bundle, where)
    root = closer.close(bundle.root, top)
    for key, place in closer.pending:
        closer.definitions[key] = closer.close(bundle.definitions[key], place)
    tried = reachable({"allOf": closer.tests}, top.definitions)
    copies = {_TRIED + key: _as_test(prepared(node)) for key, node in tried.items()}
    return Bundle(root, closer.definitions | copies)


def _as_test(node: Any) -> Any:
    """A variant is tried as it was written, so it refers to copies that nothing closes."""
    return with_references(node, lambda key: DEFINITIONS + _TRIED + key)


def _nullable(node: Node) -> str | None:
    """Gives the keyword of a choice between one schema and null, which is all that `node` says."""
    keyword, *others = node.keys() - ANNOTATIONS or {""}
    if others or keyword not in ("anyOf", "oneOf"):
        return None
    return keyword if sum(one != {"type": "null"} for one in node[keyword]) == 1 else None


def _is_plain(node: Node) -> bool:
    return _NOT_PLAIN.isdisjoint(node) or is_reference(node) or bool(_nullable(node))


def _entangled(bundle: Bundle) -> set[str]:
    """Gives the definitions that are also used as a part, a variant or a test, and so must stay as they are."""
    nodes = reached([bundle.root, *bundle.definitions.values()], lambda node: (one for _, one in subschemas(node)))
    uses = [node if not _is_plain(node) else node.get("not") for node in nodes if isinstance(node, dict)]
    return set(reachable({"allOf": uses}, bundle.definitions))


class _Closer:
    def __init__(self, bundle: Bundle, where: Location) -> None:
        self._written, self._where = bundle.definitions, where
        self._entangled = _entangled(bundle)
        self._taken: set[str] = set()
        self._keys: dict[Place, str] = {}
        self._left = limits.FIELDS
        self.definitions = dict(bundle.definitions)
        self.pending: list[tuple[str, Place]] = []
        self.tests: list[Any] = []

    def close(self, node: Any, place: Place | None) -> Any:
        if place is None or node is False:
            return False
        if not place.layout.below:
            return node
        if isinstance(node, dict) and is_reference(node) and key_of(node) not in self._entangled:
            if key_of(node) not in self._taken:
                self._taken.add(key_of(node))
                self.pending.append((key_of(node), place))
            return node
        if isinstance(node, dict) and (keyword := _nullable(node)):
            return node | {
                keyword: [one if one == {"type": "null"} else self.close(one, place) for one in node[keyword]]
            }
        if isinstance(node, dict) and _NOT_PLAIN.isdisjoint(node) and (record := self._in_place(node, place)):
            return record
        if all(map(is_closed, (node, *reachable(node, self._written).values()))):
            return node
        return with_condition(node, self._condition(place))

    def _in_place(self, node: Node, place: Place) -> Node | None:
        fields, others = node.get("properties", {}), node.get("additionalProperties", True)
        below = place.below
        only_required = [step for step in below if isinstance(step, str) and step not in fields]
        if place.choice or place.tests:
            return None
        if any(below[step] is None or place.layout.below[step].below for step in only_required):
            return None
        out = dict(node)
        if fields:
            out["properties"] = {
                name: self.close(one, below[name]) if name in below else one for name, one in fields.items()
            }
        for keyword, step in (("items", Each.ITEM), ("additionalProperties", Each.VALUE)):
            if keyword in node and step in below:
                out[keyword] = self.close(node[keyword], below[step])
        if place.is_record and others is not False:
            out["properties"] = out.get("properties", {}) | dict.fromkeys(only_required, others)
            out["additionalProperties"] = False
        return out

    def _condition(self, top: Place) -> Node:
        """Places that several lead to are written once, as definitions."""
        places = reached([top], self._onward)
        uses = Counter(inner for place in places for inner in _inner(place))
        uses[top] += 1
        shared = [place for place in places if uses[place] > 1 and _inner(place) and place not in self._keys]
        for place in shared:
            self._keys[place] = f"{DECLARED}{len(self._keys)}"
        for place in shared:
            self.definitions[self._keys[place]] = self._spelt(place)
        condition: Node = self._reference(top)
        return condition

    def _onward(self, place: Place) -> list[Place]:
        if place in self._keys:
            return []
        self._left -= len(place.layout.below)
        if self._left < 0:
            wording = "Its variants have more than the limit of {most:,} fields between them, so it cannot be exported."
            raise past_limit(self._where, wording, most=limits.FIELDS)
        return _inner(place)

    def _reference(self, place: Place | None) -> Any:
        if place is None or not place.layout.below:
            return place is not None
        return {"$ref": DEFINITIONS + self._keys[place]} if place in self._keys else self._spelt(place)

    def _spelt(self, place: Place) -> Node:
        fields = {key: value for key, value in place.closed(self._reference).items() if _IDLE.get(key) != value}
        if place.tests:
            self.tests += place.tests.values()
            fields["dependentSchemas"] = {name: _as_test(test) for name, test in place.tests.items()}
        if not place.choice:
            return fields
        tag, variants = place.choice

        def tagged(values: list[Any]) -> Node:
            return {"type": "object", "required": [tag], "properties": {tag: {"enum": values}}}

        rules = [{"if": tagged([value]), "then": self._reference(variant)} for value, variant in variants.values()]
        return {"if": tagged([value for value, _ in variants.values()]), "then": {"allOf": rules}, "else": fields}


def _inner(place: Place) -> list[Place]:
    variants = [variant for _, variant in place.choice[1].values()] if place.choice else []
    return [one for one in (*variants, *place.below.values()) if one and one.layout.below]
