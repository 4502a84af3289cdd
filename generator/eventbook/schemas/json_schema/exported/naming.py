"""Gives each type a name, as its title and as its key in `$defs`, since generators go by one or the other.

A name comes from where the type stands or is defined, so that a new field renames nothing.
"""

import re
from collections.abc import Mapping
from itertools import count
from typing import Any

from eventbook.model.location import Location, Pointer
from eventbook.model.vocabulary import words_in
from eventbook.schemas.exports import type_name
from eventbook.schemas.json_schema.exported.bundle import Bundle, as_object, is_reference, key_of
from eventbook.schemas.json_schema.keywords import CHOICES, DEFINITIONS, Node, map_subschemas, members, subschemas

_LONGEST_TITLE = 4
"""A title of more words is a sentence."""
_HOLDS_TYPES = frozenset({"properties", "patternProperties", "additionalProperties", "items", "prefixItems", *CHOICES})
_OF_THE_FIELD = ("default", "deprecated")
_PLURALS = (
    (re.compile(r"(?<=[^aeiou]{2})ies$|(?<=[aeiou][lrt])ies$"), "y"),
    (re.compile(r"(?<=ss|sh)es$|(?<=x)es$|(?<=[nrt]ch)es$|(?<=tatus)es$"), ""),
    (re.compile(r"(?<=[a-z][^isu])s$"), ""),
)
_FILE_ENDING = re.compile(r"(\.schema|\.event)?\.(json|ya?ml)$", re.IGNORECASE)


def name_of_definition(where: Location, node: Any) -> str:
    steps = [step for step in where.pointer if isinstance(step, str)]
    stated = type_name(steps[-1]) if steps else _titled(node)
    return stated or type_name(_FILE_ENDING.sub("", where.file.rpartition("/")[2]))


def named(bundle: Bundle, name: str, names: Mapping[str, str], payload: Pointer = ()) -> Node:
    """`names` has a name for each definition. One that has the root's own stands for the root."""
    namer = _Namer(bundle, name, names, payload)
    root = namer.inside(bundle.root, f"{name}Envelope" if payload else name, ())
    for own, node in namer.pending:
        namer.types[own] = {"title": own} | namer.inside(node, own)
    return {"title": name} | root | ({"$defs": dict(sorted(namer.types.items()))} if namer.types else {})


class _Namer:
    def __init__(self, bundle: Bundle, root: str, names: Mapping[str, str], payload: Pointer) -> None:
        self._definitions, self._root, self._names, self._payload = bundle.definitions, root, names, payload
        self._references = {key: "#" for key, name in names.items() if name == root}
        self._taken = {root.lower()}
        self.types: dict[str, Any] = {}
        self.pending: list[tuple[str, Any]] = []

    def inside(self, node: Any, name: str, path: Pointer | None = None) -> Node:
        """Names the types in a schema after `name`. `path` says where it stands, while that is in the envelope."""
        out = self._untitled(as_object(node))
        for (step, *place), child in subschemas(node):
            keyword = str(step)
            if keyword == "allOf":
                inner = self.inside(child, name) if "$ref" in as_object(child) else self._part(child, name, place[0])
            elif keyword not in _HOLDS_TYPES:
                inner = self._test(child)
            elif keyword == "properties" and path is not None and self._payload:
                inner = self._in_envelope(child, name, (*path, *place))
            else:
                inner = self._used(child, self._below(name, keyword, place, child, node))
            if keyword in CHOICES and _is_a_type(as_object(child)) and _is_a_type(node):
                self._title_tags(inner, name)
            if place and out[keyword] is node[keyword]:
                out[keyword] = node[keyword].copy()
            if place:
                out[keyword][place[0]] = inner
            else:
                out[keyword] = inner
        return out

    def _part(self, node: Any, name: str, index: Any) -> Any:
        return self._used(node, f"{name}Part{index + 1}") if isinstance(node, dict) else node

    def _in_envelope(self, node: Any, name: str, path: Pointer) -> Any:
        if path == self._payload:
            return self._used(node, f"{self._root}Payload", self._root)
        on_the_way = path == self._payload[: len(path)]
        return self._used(node, name + _word(str(path[-1])), path=path if on_the_way else None)

    def _used(self, node: Any, name: str, prefix: str | None = None, path: Pointer | None = None) -> Any:
        """The types inside it are named after `prefix`, or else after its own name."""
        if not isinstance(node, dict):
            return node
        if not _is_a_type(node):
            return self.inside(node, name, path)
        name = self._unique(name)
        self.types[name] = {"title": name} | self.inside(node, prefix or name, path)
        return _titled_again(
            {"$ref": DEFINITIONS + name} | {key: node[key] for key in _OF_THE_FIELD if key in node}, self._root
        )

    def _title_tags(self, variant: Any, union: str) -> None:
        """quicktype makes one enum of all the variants' constants, and would call it `Type`."""
        fields = self.types.get(key_of(variant), {}).get("properties", {}) if "$ref" in as_object(variant) else {}
        for field, node in fields.items():
            if isinstance(as_object(node).get("const"), str):
                node["title"] = union + _word(field)

    def _below(self, name: str, keyword: str, place: list[Any], child: Any, holder: Node) -> str:
        if keyword == "properties":
            return name + _word(place[0])
        if keyword in CHOICES:
            if sum(one != {"type": "null"} for one in holder[keyword]) == 1 and not _is_a_type(holder):
                return name
            return name + (_titled(child) or _tagged(child) or f"Variant{place[0] + 1}")
        if keyword == "items" and name not in (self._root, f"{self._root}Payload") and not _is_a_type(holder):
            return _one_of(name)
        return name + {"items": "Item", "prefixItems": f"Item{place and place[0]}"}.get(keyword, "Value")

    def _test(self, node: Any) -> Any:
        return self._untitled(map_subschemas(node, self._test)) if isinstance(node, dict) else node

    def _untitled(self, node: Node) -> Node:
        """Generators would make a type of anything that has a title."""
        out = {key: value for key, value in node.items() if key != "title"}
        if "title" in node:
            out.setdefault("description", node["title"])
        if "$ref" in node:
            return _titled_again(out | {"$ref": self._reference(key_of(node))}, self._root)
        return out

    def _reference(self, key: str) -> str:
        if key not in self._references:
            name = self._unique(self._names[key])
            self._references[key] = DEFINITIONS + name
            self.pending.append((name, self._definitions[key]))
        return self._references[key]

    def _unique(self, name: str) -> str:
        """Some generators write a file for each type, and some disks ignore letter case."""
        stem = name if name[:1].isalpha() else f"Type{name}"
        numbered = (f"{stem}{number if number > 1 else ''}" for number in count(1))
        free = next(one for one in numbered if one.lower() not in self._taken)
        self._taken.add(free.lower())
        return free


def _is_a_type(node: Node) -> bool:
    choices = [one for keyword in CHOICES for one in node.get(keyword, ()) if one != {"type": "null"}]
    is_union = len(choices) > 1 and any(isinstance(one, dict) and ("$ref" in one or _is_a_type(one)) for one in choices)
    is_empty_record = node.get("additionalProperties") is False and "patternProperties" not in node
    return bool(node.get("properties")) or "enum" in node or "allOf" in node or is_union or is_empty_record


def _titled_again(reference: Node, root: str) -> Node:
    """quicktype takes a reference with anything beside it for a new type, and names that after the field."""
    name = root if reference["$ref"] == "#" else key_of(reference)
    return reference | {"title": name} if len(reference) > 1 and is_reference(reference) else reference


def _word(field: str) -> str:
    return type_name(field) or "Field"


def _titled(node: Any) -> str:
    title = as_object(node).get("title", "")
    return type_name(title) if len(words_in(title)) <= _LONGEST_TITLE else ""


def _tagged(variant: Any) -> str:
    listed = (members(as_object(field)) or () for field in as_object(variant).get("properties", {}).values())
    return next((type_name(one[0]) for one in listed if len(one) == 1 and isinstance(one[0], str)), "")


def _one_of(name: str) -> str:
    """Gives `Line` for the items of `Lines`, and `StockItem` for those of `Stock`."""
    return next((plural.sub(ending, name) for plural, ending in _PLURALS if plural.search(name)), f"{name}Item")
