"""Judges a change to a shared schema once, however many events use it.

The fields of a plain record do not bear on each other. So two revisions are walked down to the places where they
differ, and each such place is compared on its own, without the fields that stay the same. Many events then ask the
same small question. This only ever shows that a change is harmless: anything else is left to the full comparison.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from msgspec.json import decode, encode

from eventbook.model import paths
from eventbook.model.graph import reached
from eventbook.model.grouping import grouped
from eventbook.model.location import Location, WholeFile
from eventbook.schemas.json_schema.compatibility.compare import dropped_from_variants, incompatibilities
from eventbook.schemas.json_schema.definition import Definition, Linked
from eventbook.schemas.json_schema.keywords import ANNOTATIONS, DEFINITIONS, Node, referred
from eventbook.schemas.json_schema.opening import reachable

_REFERENCE = re.compile(rb'"\$ref":"' + re.escape(DEFINITIONS).encode() + rb'([^"]*)"')
_WALKED = frozenset({"properties", "items", "$ref", "allOf"})
_PLAIN = ANNOTATIONS | _WALKED | {"type", "required", "additionalProperties", "minItems", "maxItems"}
_THE_REST = "\0"
"""This field stands for those that were left out, since a record that declares none would be a map."""


def untouched_paths(old: Linked, new: Linked) -> set[str] | None:
    """Gives paths below which nothing differs, if only shared schemas changed and no reader or field is the worse."""
    if encode(old.root.node) != encode(new.root.node):
        return None
    before = {key: encode(node) for key, node in old.definitions.items()}
    changed = [one for one in new.referenced if before.get(one.key) != encode(one.node)]
    if any(one.location.file == new.location.file for one in changed):
        return None
    walk = _Walk(old, new, {one.key for one in changed})
    try:
        return walk.untouched if walk.is_harmless(old.root.node, new.root.node, "") else None
    except RecursionError:
        return None


class _Walk:
    def __init__(self, old: Linked, new: Linked, changed: set[str]) -> None:
        self._old, self._new = old, new
        users = grouped((other.key, one.key) for one in new.referenced for other in one.refers_to)
        self._affected = {key.encode() for key in reached(changed, lambda key: users.get(key, []), str)}
        self._entered: set[tuple[int, int]] = set()
        self.untouched: set[str] = set()

    def _is_same(self, old: Any, new: Any) -> bool:
        text = encode(new)
        return text == encode(old) and self._affected.isdisjoint(_REFERENCE.findall(text))

    def is_harmless(self, old: Any, new: Any, path: str) -> bool:
        if (id(old), id(new)) in self._entered:
            return True
        self._entered.add((id(old), id(new)))
        before, after = _parts(old, self._old), _parts(new, self._new)
        if not _are_plain_and_alike(before, after):
            return self._judged(old, new)
        was, now = _children(before), _children(after)
        differing = [step for step in {**was, **now} if not self._is_same(was.get(step), now.get(step))]
        self.untouched.update(paths.join(path, step) for step in now.keys() - differing)
        if all(_is_declared_once(was.get(step, {}), now.get(step, {})) for step in differing):
            return all(
                self.is_harmless(was[step][at], child, paths.join(path, step))
                for step in differing
                for at, child in now[step].items()
            )
        same = now.keys() - differing
        return self._judged(_without(before, same), _without(after, same))

    def _judged(self, old: Any, new: Any) -> bool:
        sides = ((old, self._old), (new, self._new))
        return _is_harmless(encode([[node, reachable(node, side.definitions)] for node, side in sides]))


def _parts(node: Any, schema: Linked) -> list[Any]:
    """Gives the schemas that all apply where `node` does."""

    def inside(one: Any) -> list[Any]:
        return [*referred(one, schema.definitions), *one.get("allOf", ())] if isinstance(one, dict) else []

    return reached([node], inside)


def _are_plain_and_alike(before: Sequence[Any], after: Sequence[Any]) -> bool:
    def own(part: Node) -> bytes:
        return encode({key: value for key, value in part.items() if key not in ANNOTATIONS and key not in _WALKED})

    def is_plain(part: Any) -> bool:
        return (
            isinstance(part, dict)
            and all(key in _PLAIN or key.startswith("x-") for key in part)
            and isinstance(part.get("additionalProperties", True), bool)
        )

    return all(map(is_plain, (*before, *after))) and list(map(own, before)) == list(map(own, after))


def _children(parts: Sequence[Node]) -> dict[paths.Step, dict[int, Any]]:
    """Gives the schemas of each field and of the items, by the place of the part that declares them."""
    found: dict[paths.Step, dict[int, Any]] = {}
    for at, part in enumerate(parts):
        for name, child in part.get("properties", {}).items():
            found.setdefault(name, {})[at] = child
        if "items" in part:
            found.setdefault(paths.Each.ITEM, {})[at] = part["items"]
    return found


def _is_declared_once(was: dict[int, Any], now: dict[int, Any]) -> bool:
    """Other parts may only say that it is an object, as an envelope does of its payload."""
    telling = [at for at, child in now.items() if not _is_any_object(child) or not _is_any_object(was.get(at))]
    return (
        was.keys() == now.keys()
        and len(telling) <= 1
        and all(type(one) is dict for one in (*was.values(), *now.values()))
    )


def _is_any_object(node: Any) -> bool:
    return type(node) is dict and node.get("type") == "object" and node.keys() - ANNOTATIONS == {"type"}


def _without(parts: Sequence[Node], same: set[paths.Step]) -> Node:
    def cut(part: Node) -> Node:
        properties = part.get("properties", {})
        kept = {name: child for name, child in properties.items() if name not in same}
        if any(child is not False for name, child in properties.items() if name in same):
            kept[_THE_REST] = True
        own = {key: value for key, value in part.items() if key not in ANNOTATIONS and key not in ("$ref", "allOf")}
        return own | {"properties": kept, "required": [name for name in part.get("required", ()) if name not in same]}

    return {"allOf": list(map(cut, parts))}


@lru_cache(maxsize=256)
def _is_harmless(question: bytes) -> bool:
    old, new = (_linked(*side) for side in decode(question))
    if incompatibilities(new, old, examples=False) or dropped_from_variants(old, new) != []:
        return False
    old.is_base = True
    return not incompatibilities(old, new, examples=False)


def _linked(node: Any, definitions: dict[str, Any]) -> Linked:
    nowhere = Location(WholeFile(""))
    root = Definition("", nowhere, node, [Definition(key, nowhere, one) for key, one in definitions.items()])
    return Linked(root, [root, *root.refers_to])
