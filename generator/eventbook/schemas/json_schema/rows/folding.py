"""Works out the `Shape` of a schema, once for each schema however many paths lead to it."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from eventbook.model.condition import Condition, Test, VariantLabel, any_of, clauses, opposite
from eventbook.model.field import INHERITED
from eventbook.model.grouping import grouped
from eventbook.model.json_values import json_type
from eventbook.model.paths import Each
from eventbook.schemas.json_schema.definition import Meanings
from eventbook.schemas.json_schema.keywords import BOUNDS, DEFINITIONS, HOLDS_SCHEMAS, Node, members
from eventbook.schemas.json_schema.rows import conditions
from eventbook.schemas.json_schema.rows.shape import EMPTY, AllOf, AnyOf, Shape, Sometimes, intersect, unite, weaken

_COMBINERS = frozenset({"$ref", "allOf", "anyOf", "oneOf", "if", "dependentSchemas", "propertyNames"})
_STRUCTURE = HOLDS_SCHEMAS - _COMBINERS | {"required", "dependentRequired", "propertyNames"}
_DESCRIBED_REFERENCE = frozenset({"$ref", "description"})
_BOUNDS = frozenset(BOUNDS)
_ANYTHING = Shape()
_NOTHING = Shape(types=())


class Folding:
    def __init__(self, definitions: Mapping[str, Any], meanings: Mapping[int, Meanings] = EMPTY) -> None:
        self._definitions = definitions
        self._meanings = meanings
        self._known: dict[int, tuple[Any, Shape]] = {}  # holds the key's object, so that its id stays taken
        self._open: set[int] = set()
        self._reopened: set[int] = set()

    def of(self, child: Any) -> Shape:
        if type(child) is dict and _COMBINERS.isdisjoint(child) and "properties" not in child:
            return self._own(child)
        if isinstance(child, bool):
            return _ANYTHING if child else _NOTHING
        if id(child) in self._known:
            return self._known[id(child)][1]
        if id(child) in self._open:
            return self._again(child)
        reusable = True
        if isinstance(child, Sometimes):
            shape = self.of(child.part)
        elif isinstance(child, AnyOf):
            shape = _described(unite(parts := [self.of(part) for part in child.parts], child.whens), parts)
        elif isinstance(child, AllOf):
            shape = self._all_of(child)
        else:
            self._fold_chain(child)
            self._open.add(id(child))
            shape, reusable = self._combined(child)
            self._open.remove(id(child))
        if reusable:
            self._known[id(child)] = child, shape
        return shape

    def _own(self, node: Node) -> Shape:
        shape = _own(node)
        return replace(shape, meanings=self._meanings[id(node)]) if id(node) in self._meanings else shape

    def _fold_chain(self, node: Node) -> None:
        """Folds a row of references from its far end, so that its length takes no depth of calls."""
        chain: dict[int, Node] = {}
        while "$ref" in node and isinstance(node := self._target(node), dict):
            if _COMBINERS.intersection(node) != {"$ref"} or id(node) in self._known or id(node) in chain:
                break
            chain[id(node)] = node
        for link in reversed(chain.values()):
            if id(link) not in self._open and (shape := self._combined(link))[1]:
                self._known[id(link)] = link, shape[0]

    def _again(self, node: Node) -> Shape:
        """Gives the shape of a base type that is reached from one of the variants that it lists."""
        if id(node) in self._reopened:
            return self._own(node)
        self._reopened.add(id(node))
        shape, _ = self._combined(node)
        self._reopened.remove(id(node))
        return shape

    def _all_of(self, child: AllOf) -> Shape:
        always = [self.of(part) for part in child.parts if not isinstance(part, Sometimes)]
        shapes = [self.of(part) for part in child.parts if isinstance(part, Sometimes)]
        whens = [part.when for part in child.parts if isinstance(part, Sometimes)]
        if not always:
            return _described(unite(shapes, whens), shapes)
        return _described(intersect(always + list(map(weaken, shapes, whens))), shapes)

    def _target(self, node: Any) -> Any:
        if isinstance(node, dict) and "$ref" in node:
            return self._definitions[node["$ref"].removeprefix(DEFINITIONS)]
        return node

    def _combined(self, node: Node) -> tuple[Shape, bool]:
        if _COMBINERS.isdisjoint(node):
            return self._own(node), True
        if node.keys() <= _DESCRIBED_REFERENCE and id(node) not in self._meanings:  # the usual way to share a type
            target = self.of(self._target(node))
            return replace(target, node=node, notes={**target.notes, **node}), True
        parts = [self._own(node)]
        reusable = True
        if "$ref" in node:
            parts.append(self.of(self._target(node)))
        parts += [self.of(part) for part in node.get("allOf", ())]
        for keyword in ("oneOf", "anyOf"):
            if any(id(self._target(variant)) in self._open for variant in node.get(keyword, ())):
                reusable = False  # reached from one of its own variants, whose siblings do not apply
            elif keyword in node:
                parts.append(self._variants(keyword, node[keyword]))
        if "if" in node:
            when = conditions.condition(self._target(node["if"]))
            outcomes = [self.of(node.get(keyword, True)) for keyword in ("then", "else")]
            parts.append(unite(outcomes, [when, opposite(when)]))
        for name, dependent in node.get("dependentSchemas", {}).items():
            parts.append(weaken(self.of(dependent), Condition(Test.PRESENT, (name,))))
        if marks := self.of(node.get("propertyNames", True)).classifications:  # a map's keys are data too
            parts.append(Shape(classifications=marks | {INHERITED}))
        return intersect(parts), reusable

    def _variants(self, keyword: str, variants: list[Any]) -> Shape:
        shapes = [self.of(variant) for variant in variants]
        if len(shapes) > 1 and all(shape.required and not shape.children for shape in shapes):
            return _only_requirements(keyword, shapes)
        structured = [shape for shape in shapes if shape.children]
        listed = [self.values_by_name(shape) for shape in structured] if len(structured) > 1 else []
        tag = conditions.tag_of(listed)
        pairs = zip(structured, listed, strict=False)
        tags = {id(shape): Condition(Test.IS, (tag,), own[tag]) for shape, own in pairs if tag}
        names, whens = [], []
        for position, (variant, shape) in enumerate(zip(variants, shapes, strict=True), 1):
            reference = variant.get("$ref", "") if isinstance(variant, dict) else ""
            name = str(shape.notes.get("title") or reference.removeprefix(DEFINITIONS).rpartition(".")[2]) or None
            tagged = tags.get(id(shape))
            whens.append(tagged or Condition(Test.VARIANT if name else Test.POSITION, values=[name or position]))
            detail = tagged or (Condition(Test.IS, ("value",), shape.values) if shape.values and name else None)
            if shape.types != ("null",) and (name or tagged):
                names.append(VariantLabel(name, detail))
        united = unite(shapes, whens)
        choice = sum(shape.types not in ((), ("null",)) for shape in shapes) > 1
        return replace(united, variants=tuple(dict.fromkeys([*names, *united.variants]))) if choice else united

    def values_by_name(self, shape: Shape) -> dict[str, tuple[Any, ...]]:
        return {name: self.of(child).values or () for name, child in shape.children.items() if isinstance(name, str)}


def _described(shape: Shape, declarations: list[Shape]) -> Shape:
    """A field that several variants declare borrows the first description."""
    given = next((one.notes["description"] for one in (shape, *declarations) if "description" in one.notes), None)
    return replace(shape, notes={**shape.notes, "description": given}) if given else shape


def _only_requirements(keyword: str, shapes: list[Shape]) -> Shape:
    """Folds variants such as `oneOf: [{required: [email]}, {required: [phone]}]`."""
    options = [" and ".join(sorted(shape.required)) for shape in shapes]
    lacking = ([sorted(other.required - shape.required) for other in shapes] for shape in shapes)
    whens = [clauses(Condition(Test.ABSENT, values=names) for names in others if names) for others in lacking]
    rule = "exactlyOneOf" if keyword == "oneOf" else "atLeastOneOf"
    return intersect([unite(shapes, whens), Shape(constraints=((rule, options),))])


def _own(node: Node) -> Shape:
    """Gives what a schema says by its own keywords."""
    types = node.get("type")
    types = (types,) if isinstance(types, str) else types and tuple(types)
    values = None
    if "const" in node or "enum" in node:
        values = tuple(members(node) or ())
        types = types or tuple(dict.fromkeys(map(json_type, values)))
    constraints: tuple[tuple[str, Any], ...] = ()
    if not _BOUNDS.isdisjoint(node):
        constraints = tuple([item for item in node.items() if item[0] in _BOUNDS and item[1] is not False])
    shape = Shape(node, node, types, values, node.get("format"), constraints)
    if "x-classification" in node:
        shape = replace(shape, classifications=frozenset({str(node["x-classification"])}))
    return shape if _STRUCTURE.isdisjoint(node) else _with_structure(shape, node)


def _with_structure(shape: Shape, node: Node) -> Shape:
    if node.get("not") in ({}, True):
        return _NOTHING
    children: dict[Any, Any] = dict(node.get("properties", ()))
    required: set[Any] = set(node.get("required", ()))
    patterns = node.get("patternProperties", {})
    values = [(one, Condition(Test.KEY_MATCHES, values=[key])) for key, one in patterns.items() if one is not False]
    for keyword in ("additionalProperties", "unevaluatedProperties"):
        if isinstance(node.get(keyword), dict) and node[keyword]:
            values.append((node[keyword], Condition(Test.OTHER_KEY)))
    if values:
        children[Each.VALUE] = AnyOf(*zip(*values, strict=True)) if len(values) > 1 else values[0][0]
    for index, item in enumerate(node.get("prefixItems", ())):
        children[index] = item
        if index < node.get("minItems", 0):
            required.add(index)
    items = node.get("items", node.get("unevaluatedItems"))
    if isinstance(items, dict):
        children[Each.ITEM] = items
    if isinstance(node.get("contains"), dict):
        contained = Sometimes(node["contains"], Condition(Test.CONTAINED))
        children[Each.ITEM] = AllOf((items, contained)) if isinstance(items, dict) else contained
    names = node.get("propertyNames")
    key_patterns = [*patterns, *([names["pattern"]] if isinstance(names, dict) and "pattern" in names else [])]
    constraints = shape.constraints + tuple([("keyPattern", pattern) for pattern in key_patterns])
    if "discriminator" in node:
        constraints += (("discriminator", node["discriminator"]),)
    excluded = node.get("not")
    if isinstance(excluded, dict) and excluded.keys() in ({"enum"}, {"const"}):
        constraints += (("excludedValues", _own(excluded).values),)
    needs = node.get("dependentRequired", {})
    needed = grouped((name, Condition(Test.PRESENT, (key,))) for key in needs for name in needs[key]) if needs else {}
    return replace(
        shape,
        constraints=constraints,
        children=children,
        required=frozenset(required),
        required_when={name: any_of(whens) for name, whens in needed.items()},
        origins=frozenset({id(node)}),
    )
