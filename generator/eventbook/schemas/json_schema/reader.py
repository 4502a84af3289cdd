"""Reads JSON Schemas and all that they refer to, each definition once."""

import hashlib
import re
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from eventbook.model import limits
from eventbook.model.errors import FindingsError, fault_at
from eventbook.model.grouping import grouped
from eventbook.model.location import Location
from eventbook.model.schema import Remark
from eventbook.model.words import Phrase
from eventbook.schemas.files import Reader, Request, SchemaFiles
from eventbook.schemas.json_schema.definition import Definition
from eventbook.schemas.json_schema.keywords import CONTAINERS, DEFINITIONS, Node
from eventbook.schemas.json_schema.reading.discriminator import Families, choice_of
from eventbook.schemas.json_schema.reading.normalise import Normaliser
from eventbook.schemas.json_schema.reading.openapi import event_schema_in
from eventbook.schemas.json_schema.reading.references import References, value_of
from eventbook.schemas.json_schema.reading.scopes import Scope, entered, followed
from eventbook.schemas.json_schema.reading.tags import Named, tagged
from eventbook.schemas.json_schema.rows.folding import Folding
from eventbook.schemas.json_schema.schema import JsonSchema
from eventbook.schemas.json_schema.validation import schema_faults

_NOISE_IN_FILE = re.compile(r"^contracts/(events/)?|(\.schema|\.event)?\.(json|ya?ml)$", re.IGNORECASE)
_NOT_IN_KEY = re.compile(r"[^A-Za-z0-9_-]+")


class _Use(NamedTuple):
    """What a written schema means can depend on how it is reached. Each way has a definition of its own."""

    where: Location
    scope: Scope = None
    is_inherited: bool = False
    """A variant takes the common fields of the schema with the discriminator, and not its choice."""


class JsonSchemaReader(Reader):
    def __init__(self, files: SchemaFiles) -> None:
        self._files = files
        self._references = References(files)
        self._families = Families(self._references.resolve)
        self._definitions: dict[_Use, Definition] = {}
        self._keys: set[str] = set()
        self._unread: deque[tuple[Definition, _Use]] = deque()
        self._discriminators: dict[Definition, list[tuple[Node, Location, _Use]]] = {}
        """Their variants have yet to get their tags."""
        self._scoped_left = limits.DYNAMIC_DEFINITIONS

    def read_inline(self, where: Location) -> JsonSchema:
        self._references.add_inline(where)
        return self._read_document(where)

    def read(self, request: Request) -> JsonSchema:
        file, fragment, asked_at, _ = request
        document = Location(self._files.document(file))
        return self._read_document(self._references.follow(document, fragment, asked_at or document))

    def _read_document(self, where: Location) -> JsonSchema:
        if pointer := event_schema_in(value_of(where)):
            try:
                return self._read(where.at(*pointer))
            except FindingsError as error:  # the document itself is a valid schema, so its catalog must still open
                self._remark(self._define(_Use(where)), "empty-schema", "Its event's schema", where, error)
        return self._read(where)

    def _read(self, where: Location) -> JsonSchema:
        used = self._linked(_Use(where))
        is_dynamic = any(one.has_dynamic_references for one in used)
        if is_dynamic and self._references.overrides_an_anchor(one.location for one in used):
            self._scoped_left = limits.DYNAMIC_DEFINITIONS
            used = self._linked(_Use(where, entered(self._references, frozenset(), where)))
        return JsonSchema(used[0], used)

    def _linked(self, use: _Use) -> list[Definition]:
        root = self._define(use)
        used = self._sound(root)
        while self._discriminators and (waiting := [one for one in used if one in self._discriminators]):
            for definition in reversed(waiting):  # a variant may have variants of its own
                self._tag_variants(definition)
            used = self._sound(root)
        return used

    def _sound(self, root: Definition) -> list[Definition]:
        """Gives a definition and all that it leads to, or raises their faults."""
        while self._unread:
            self._normalise(*self._unread.popleft())
        faults = [fault for one in _reach(root, lambda one: one.refers_to + one.holds) for fault in one.faults]
        if faults:
            raise FindingsError(faults)
        used = _reach(root, lambda one: one.refers_to)
        _refuse_empty_loops(used)
        return used

    def _define(self, use: _Use) -> Definition:
        if use not in self._definitions:
            self._definitions[use] = definition = Definition(self._key(use), use.where)
            self._unread.append((definition, use))
        return self._definitions[use]

    def _key(self, use: _Use) -> str:
        where = use.where
        inside = where.pointer[len(self._references.root_of(where).pointer) :]
        steps = where.pointer if where.pointer[:1] != ("schema",) else inside
        parts = [*_NOISE_IN_FILE.sub("", where.file).split("/"), *(step for step in steps if step not in CONTAINERS)]
        key = ".".join(_NOT_IN_KEY.sub("_", str(part)) for part in parts)[-200:]
        if use.is_inherited:
            key = f"common.{key}"
        if use.scope is not None:
            key = f"{_digest(sorted(ascii((name, one.file, one.pointer)) for name, one in use.scope))}.{key}"
        if key in self._keys:
            key += "-" + _digest((where.file, where.pointer))
        self._keys.add(key)
        return key

    def _normalise(self, definition: Definition, use: _Use) -> None:
        where, written = use.where, value_of(use.where)
        self._scoped_left -= use.scope is not None
        if use.scope is not None and self._scoped_left < 0:
            message = "Its dynamic references give more than the limit of {limit:,} different schemas."
            remedy, limit = "Use plain references.", limits.DYNAMIC_DEFINITIONS
            definition.faults.append(fault_at(where, "limit-exceeded", message, remedy, limit=limit))
            return
        if use.is_inherited and (choice := choice_of(written)):
            written = {key: value for key, value in written.items() if key not in (choice, "unevaluatedProperties")}

        def on_discriminator(node: Node, place: Location) -> None:
            self._discriminators.setdefault(definition, []).append((node, place, use))

        normaliser = Normaliser(
            definition, partial(self._refer, use), lambda one: self._define(_Use(one)), on_discriminator
        )
        definition.node = normaliser.schema(written, where.pointer, self._references.draft_at(where))
        definition.faults += schema_faults(definition)

    def _refer(self, source: _Use, reference: str, where: Location) -> Definition:
        target, scope = followed(self._references, source.scope, source.where, reference, where)
        return self._define(_Use(target, scope, self._families.inherits(where, target)))

    def _tag_variants(self, definition: Definition) -> None:
        for node, where, use in reversed(self._discriminators.pop(definition, [])):
            tag, choice = node["discriminator"], choice_of(node)
            node["required"] = list(dict.fromkeys([*node.get("required", ()), tag]))
            if use.is_inherited and where == use.where:
                continue
            variants = self._variants(definition, node[choice] if choice else [], where, use.scope)
            if variants:
                nodes = {one.key: one.node for one in _reach(definition, lambda one: one.refers_to)}
                schemas, are_apart = tagged(variants, tag, Folding(nodes))
                node.pop(choice or "", None)
                # The tag picks the variant, so a message may fit several that it has no values for.
                is_exclusive = (are_apart and choice != "anyOf") or "anyOf" in node
                node["oneOf" if is_exclusive else "anyOf"] = schemas

    def _variants(self, definition: Definition, members: list[Node], where: Location, scope: Scope) -> list[Named]:
        """Gives the listed variants, and then those that only the mapping or their own `allOf` makes known."""
        family = self._families.of(where)
        for entry in family.unresolved:
            wording = Phrase("`{value}` is mapped to no schema, so no message may have it.", value=entry.pointer[-1])
            definition.remarks.append(Remark("ignored-keyword", wording, entry))
        names = grouped((target, name) for name, target in family.named.items())
        listed = family.listed if members else []
        found = [Named(one, names.get(to, []) if to else []) for one, to in zip(members, listed, strict=True)]
        for target in (one for one in names if one not in listed):
            variant = self._define(_Use(target, entered(self._references, scope, target), target == where))
            try:
                self._sound(variant)
            except FindingsError as error:  # nothing refers to it, so its catalog must still open
                self._remark(definition, "ignored-keyword", "A variant that `discriminator` names", where, error)
                continue
            self._tag_variants(variant)
            definition.refers_to.append(variant)
            found.append(Named({"$ref": DEFINITIONS + variant.key}, names[target], target == where))
        return found

    @staticmethod
    def _remark(definition: Definition, rule: str, subject: str, where: Location, error: FindingsError) -> None:
        fault = error.findings[0]
        template = "{subject} cannot be read, and is left out. {fault.file}:{fault.line}: {fault.wording}"
        definition.remarks.append(Remark(rule, Phrase(template, subject=subject, fault=fault), where))


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]


def _reach(root: Definition, neighbours: Callable[[Definition], Iterable[Definition]]) -> list[Definition]:
    """Gives `root` first, then all that it leads to."""
    found = {root: None}
    level = [root]
    for _ in range(limits.REFERENCE_CHAIN + 1):
        level = list(dict.fromkeys(other for one in level for other in neighbours(one) if other not in found))
        if not level:
            return list(found)
        found.update(dict.fromkeys(level))
    message = "References lead through more than the limit of {limit} schemas in a row."
    raise FindingsError.at(root.location, "limit-exceeded", message, "Shorten the chain.", limit=limits.REFERENCE_CHAIN)


def _refuse_empty_loops(used: list[Definition]) -> None:
    """References that lead only to each other describe nothing, and hang AsyncAPI's tools."""
    by_reference = {DEFINITIONS + one.key: one for one in used}
    reached_from: dict[Definition, Definition] = {}
    for start in used:
        here: Definition | None = start
        while here and here not in reached_from:
            reached_from[here] = start
            here = by_reference.get(here.node.get("$ref", "")) if isinstance(here.node, dict) else None
        if here and reached_from[here] is start:
            message = "This reference leads back to itself, and never to a schema."
            raise FindingsError.at(here.location.at("$ref"), "invalid-schema", message, "Point it at a definition.")
