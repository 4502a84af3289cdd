"""Says which fields belong to which variant, where no tag tells them apart and a message can only be tried on each."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from eventbook.model.graph import reached
from eventbook.model.grouping import grouped
from eventbook.schemas.json_schema.keywords import CHOICES, DEFINITIONS, Node, referred
from eventbook.schemas.json_schema.rows.conditions import tag_of
from eventbook.schemas.json_schema.rows.folding import Folding

_Tests = dict[str, Any]
"""Holds, for each field's name, the schema that an object must fit to have it. That is mostly `True`."""


class Untagged:
    def __init__(self, definitions: Mapping[str, Any], folding: Folding) -> None:
        self._folding = folding
        self.definitions = dict(definitions)
        """Each variant that a test refers to is added here."""
        self._keys: dict[int, str] = {}

    def have_fields(self, nodes: Sequence[Any]) -> bool:
        """Tells whether every object that these schemas allow has a list of fields, so that none is a map."""
        known: dict[int, bool] = {}

        def has_fields(node: Any) -> bool:
            if id(node) not in known:
                known[id(node)] = False
                parts = self._parts(node, always=True)
                choices = (part[keyword] for part in parts for keyword in CHOICES if keyword in part)
                is_record = any(part.get("properties") for part in parts)
                known[id(node)] = is_record or any(all(map(has_fields, self._objects(one))) for one in choices)
            return known[id(node)]

        objects = self._objects(nodes)
        return bool(objects) and all(map(has_fields, objects))

    def tests(self, nodes: Sequence[Any], required: Collection[Any]) -> _Tests:
        """Gives the fields that only some variants declare. A choice by a `required` tag is not for this to make."""
        known: dict[int, _Tests] = {}

        def of(node: Any) -> _Tests:
            if id(node) not in known:
                known[id(node)] = {}
                parts = self._parts(node, always=False)
                choices = (self._objects(part[keyword]) for part in parts for keyword in CHOICES if keyword in part)
                own = dict.fromkeys((name for part in parts for name in _names(part)), True)
                known[id(node)] = _either([own, *map(of_choice, choices)])
            return known[id(node)]

        def of_choice(variants: Sequence[Any]) -> _Tests:
            found = list(map(of, variants))
            if len(variants) < 2 or self._is_tagged(variants, required):
                return _either(found)
            shared = {name: True for name in found[0] if all(one.get(name) is True for one in found)}
            return _either([shared, *map(self._within, variants, found)])

        return {name: test for name, test in _either(list(map(of, nodes))).items() if test is not True}

    def _parts(self, node: Any, *, always: bool) -> list[Node]:
        """Gives the schemas that apply to the same object, but for variants."""

        def onward(one: Any) -> list[Any]:
            if not isinstance(one, dict):
                return []
            outcomes = [one.get(key) for key in ("if", "then", "else")] + [*one.get("dependentSchemas", {}).values()]
            return [*referred(one, self.definitions), *one.get("allOf", ()), *(() if always else outcomes)]

        return [one for one in reached([node], onward) if isinstance(one, dict)]

    def _objects(self, nodes: Sequence[Any]) -> list[Any]:
        return [one for one in nodes if (types := self._folding.of(one).types) is None or "object" in types]

    def _is_tagged(self, variants: Sequence[Any], required: Collection[Any]) -> bool:
        shapes = list(map(self._folding.of, variants))
        tag = tag_of([self._folding.values_by_name(shape) for shape in shapes])
        return tag is not None and (tag in required or all(tag in shape.required for shape in shapes))

    def _within(self, variant: Any, tests: _Tests) -> _Tests:
        key = self._keys.setdefault(id(variant), f".variant.{len(self._keys)}")
        self.definitions[key] = variant
        fits = {"$ref": DEFINITIONS + key}
        return {name: fits if test is True else {"allOf": [fits, test]} for name, test in tests.items()}


def _names(node: Node) -> list[str]:
    needs = node.get("dependentRequired", {})
    declared = (name for name, one in node.get("properties", {}).items() if one is not False)
    return [*declared, *node.get("required", ()), *needs, *(name for names in needs.values() for name in names)]


def _either(options: Sequence[_Tests]) -> _Tests:
    by_name = grouped(pair for one in options for pair in one.items())
    return {
        name: True if any(one is True for one in tests) else {"anyOf": tests} if len(tests) > 1 else tests[0]
        for name, tests in by_name.items()
    }
