"""Finds the variants that a `discriminator` chooses among, in schemas as they are written.

AsyncAPI's is a property's name, and OpenAPI's an object with that name and perhaps a `mapping`. The variants are listed
in `oneOf` or `anyOf`, or named by the mapping, or they are the schemas beside it that inherit from it through `allOf`.
"""

import posixpath
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from eventbook.model.errors import FindingsError
from eventbook.model.graph import reached
from eventbook.model.grouping import grouped
from eventbook.model.location import Location
from eventbook.schemas.json_schema.keywords import CHOICES, CONTAINERS
from eventbook.schemas.json_schema.reading.references import value_of

Resolve = Callable[[str, Location], Location]
"""It is given a reference and that reference's own place, and may raise `FindingsError`."""


class Family(NamedTuple):
    listed: list[Location | None]
    """This is what each member of the `oneOf` or `anyOf` refers to."""
    named: dict[str, Location]
    """This is the schema that each value of the property stands for."""
    unresolved: list[Location]
    """These entries of the mapping lead nowhere."""
    inheriting: frozenset[Location]
    """These references lead from a variant back to the schema that has the discriminator."""


def property_of(node: Any) -> str | None:
    """Gives the name of a schema's discriminator, in either form."""
    written = node.get("discriminator") if isinstance(node, dict) else None
    name = written.get("propertyName") if isinstance(written, dict) else written
    return name if isinstance(name, str) and name else None


def choice_of(node: Any) -> str | None:
    return next((keyword for keyword in CHOICES if isinstance(node.get(keyword), list)), None)


def named_variants(where: Location, resolve: Resolve) -> dict[str, Location]:
    """Gives the schema that each value of the discriminator at `where` stands for."""
    return Families(resolve).of(where).named


class Families:
    def __init__(self, resolve: Resolve) -> None:
        self._resolve = resolve
        self._families: dict[Location, Family] = {}
        self._children: dict[Location, dict[Location, list[Location]]] = {}

    def of(self, parent: Location) -> Family:
        if parent not in self._families:
            choice = choice_of(value_of(parent))
            members = list(_members(parent, choice)) if choice else []
            listed = [self._referred(member) for member in members]
            variants = [one for one in listed if one] if choice else self._descendants(parent)
            named, unresolved = self._mapped(parent, variants)
            if variants and not choice and not named and _container_of(parent):
                variants.append(parent)
            mapped = set(named.values())
            for variant in variants:
                if variant not in mapped:
                    named.setdefault(_name_of(variant), variant)
            inheriting = self._references_to(parent, [*members, *named.values()])
            self._families[parent] = Family(listed, named, unresolved, inheriting)
        return self._families[parent]

    def inherits(self, reference: Location, target: Location) -> bool:
        """Says whether a reference takes only the common fields of its target, and not the choice among variants."""
        written = value_of(target)
        if not property_of(written):
            return False
        return reference in self.of(target).inheriting or (not choice_of(written) and _adds_fields(reference))

    def _target(self, where: Location) -> Location | None:
        written = value_of(where)
        if not isinstance(written, dict) or not isinstance(written.get("$ref"), str):
            return None
        try:
            return self._resolve(written["$ref"], where.at("$ref"))
        except FindingsError:  # reported when that schema is read
            return None

    def _referred(self, member: Location) -> Location | None:
        wrapped = list(_members(member, "allOf"))
        return self._target(member) or (self._target(wrapped[0]) if len(wrapped) == 1 else None)

    def _mapped(self, parent: Location, variants: list[Location]) -> tuple[dict[str, Location], list[Location]]:
        written = value_of(parent)["discriminator"]
        mapping = written.get("mapping") if isinstance(written, dict) else None
        if not isinstance(mapping, dict):
            return {}, []
        by_name = {_name_of(one): one for one in (*_beside(parent), *variants)}
        named, unresolved = {}, []
        for value, target in mapping.items():
            where = parent.at("discriminator", "mapping", value)
            try:
                named[str(value)] = by_name.get(str(target)) or self._resolve(str(target), where)
            except FindingsError:
                unresolved.append(where)
        return named, unresolved

    def _descendants(self, parent: Location) -> list[Location]:
        scope = _container_of(parent) or parent
        if scope not in self._children:
            parts = ((part, child) for child in _beside(parent) for part in _members(child, "allOf"))
            self._children[scope] = grouped((base, child) for part, child in parts if (base := self._target(part)))
        return reached([parent], lambda one: self._children[scope].get(one, ()), _itself)[1:]

    def _references_to(self, parent: Location, variants: list[Location]) -> frozenset[Location]:
        def in_place(where: Location) -> list[Location]:
            parts = [self._target(where), *(one for key in ("allOf", *CHOICES) for one in _members(where, key))]
            return [part for part in parts if part and part != parent]

        parts = reached([one for one in variants if one != parent], in_place, _itself)
        return frozenset(part.at("$ref") for part in parts if self._target(part) == parent)


def _itself(where: Location) -> Any:
    return where


def _members(where: Location, keyword: str) -> Iterator[Location]:
    written = value_of(where)
    if isinstance(written, dict) and isinstance(written.get(keyword), list):
        yield from (where.at(keyword, index) for index in range(len(written[keyword])))


def _container_of(where: Location) -> Location | None:
    is_named = len(where.pointer) > 1 and where.pointer[-2] in (*CONTAINERS, "schemas")
    return Location(where.source, where.pointer[:-1]) if is_named else None


def _beside(parent: Location) -> list[Location]:
    """Gives the schemas that are named in the same place, or else its own definitions."""
    own = [parent.at(keyword) for keyword in CONTAINERS if keyword in value_of(parent)]
    containers = [container] if (container := _container_of(parent)) else own
    return [one.at(name) for one in containers if isinstance(value_of(one), dict) for name in value_of(one)]


def _name_of(where: Location) -> str:
    return str(where.pointer[-1]) if where.pointer else posixpath.basename(where.file).partition(".")[0]


def _adds_fields(reference: Location) -> bool:
    """Says whether the schema around a reference has fields of its own, as a subtype does and a wrapper does not."""
    holder = Location(reference.source, reference.pointer[:-1])
    if holder.pointer[-2:-1] == ("allOf",):
        holder = Location(holder.source, holder.pointer[:-2])
    parts = map(value_of, (holder, *_members(holder, "allOf")))
    return any(isinstance(part, dict) and "properties" in part for part in parts)
