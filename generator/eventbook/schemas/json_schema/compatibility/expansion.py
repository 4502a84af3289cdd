"""Spells a writer out as its variants. Each is closed on its own, which `additionalProperties` cannot express."""

from collections.abc import Sequence
from typing import Any

from eventbook.model.graph import reached
from eventbook.model.json_values import json_key
from eventbook.schemas.json_schema.compatibility.budget import TooHardError
from eventbook.schemas.json_schema.compatibility.clauses import OF_SCALARS, Clause, Clauses, is_scalar, perhaps
from eventbook.schemas.json_schema.compatibility.prover import Prover
from eventbook.schemas.json_schema.compatibility.writer_variant import ABSENT, Part, Parts, Role, Variant
from eventbook.schemas.json_schema.keywords import DEFINITIONS, subschemas
from eventbook.schemas.json_schema.opening import reachable

STEPS = 300_000
_SPARE_COMBINATIONS = 32
_CHOICES = ("anyOf", "oneOf", "if")
_OF_PRESENCE = frozenset({"required", "type", "minProperties", "maxProperties"})
_SPELT_BY_VARIANT = frozenset({"property", "items", "sealed", "exclusive", "discriminator"})


def key_of(parts: Parts) -> tuple[tuple[int, Role], ...]:
    return tuple((id(part.node), part.role) for part in parts)


class Variants:
    def __init__(self, clauses: Clauses, prover: Prover) -> None:
        self.clauses = clauses
        self.steps_left: float = STEPS
        self.prover = prover
        self._known: dict[Any, tuple[Parts, list[Variant] | None]] = {}
        self._opposites: dict[int, tuple[Any, Any]] = {}
        self._tags: dict[Variant, dict[str, dict[Any, Any]]] = {}
        self._closed: dict[Any, str] = {}

    def spend(self, steps: float = 1) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise TooHardError

    def of(self, parts: Parts) -> list[Variant]:
        """Gives the variants that some value may have."""
        key = key_of(parts)
        if key not in self._known or self._known[key][1] is None:
            self._known[key] = parts, None
            try:
                self._known[key] = parts, self._expand(Variant(()), parts, frozenset())
            except (TooHardError, RecursionError):
                del self._known[key]
                raise
        return self._known[key][1] or []

    def narrowed(self, variant: Variant, supposition: Any) -> list[Variant]:
        return self._expand(variant, (Part(supposition, Role.SUPPOSES),), frozenset())

    def _expand(self, start: Variant, parts: Parts, entered: frozenset[int]) -> list[Variant]:
        with self.clauses.depth.deeper(5):
            return self._combinations(start, parts, entered)

    def _combinations(self, start: Variant, parts: Parts, entered: frozenset[int]) -> list[Variant]:
        added = dict.fromkeys((clause, part.role) for part in parts for clause in self.clauses.of(part.node))
        self.spend(1 + (len(start.clauses) + len(added)) // 50)
        plain, choices, mentioned = [], [], list(start.mentioned)
        for clause, role in added:
            if clause.kind in ("anyOf", "if") and (role is Role.SUPPOSES or not self._only_of_presence(clause)):
                choices.append((clause, role))
            else:
                plain.append((clause, role))
                if clause.kind in _CHOICES and role is not Role.SUPPOSES:
                    mentioned += [one.name for one in self._inside(clause) if one.kind in ("required", "property")]
        first = Variant([*start.clauses, *plain], mentioned)
        found = [first] if self._possible(first, final=not choices and not entered) else []
        allowed = _SPARE_COMBINATIONS  # choices that exclude each other add up; independent ones multiply
        for clause, role in choices:
            if id(clause.node) in entered:  # a variant that refers back to its own family
                continue
            options = self._options(clause, role)
            allowed += 3 * len(options)
            if len(found) > 1 and len(found) * len(options) > allowed:
                found = self._unexpanded(found, clause, role)
            else:
                inside = entered | {id(clause.node)}
                found = [own for one in found for option in options for own in self._expand(one, option, inside)]
        return [one for one in found if self._possible(one, final=True)] if choices and not entered else found

    def _unexpanded(self, variants: list[Variant], choice: Clause, role: Role) -> list[Variant]:
        """With too many combinations to spell out, a variant declares the fields of all the options of a choice."""
        added, required = [(choice, role)], []
        for clause in self._inside(choice):
            loose: Any = True
            if clause.kind == "required":
                required.append(clause.name)
            elif clause.kind == "property":
                loose = {"properties": {clause.name: perhaps(clause.value)}}
            elif clause.kind in ("items", "extras"):
                keyword = "items" if clause.kind == "items" else "additionalProperties"
                loose = {keyword: perhaps(*(child for _, child in subschemas(clause.schema)))}
            added += [(own, role) for own in self.clauses.of(loose)]
        mentioned = [] if role is Role.SUPPOSES else required
        self.spend(len(variants) * (1 + len(added) // 50))
        return [Variant([*variant.clauses, *added], [*variant.mentioned, *mentioned]) for variant in variants]

    def _inside(self, choice: Clause) -> list[Clause]:
        """Gives the clauses of every option of a choice, and of the choices among them."""

        def inside(one: Clause) -> list[Clause]:
            options = subschemas(one.schema) if one.kind in _CHOICES else ()
            return [clause for _, option in options for clause in self.clauses.of(option)]

        return reached([choice], inside)

    def _options(self, clause: Clause, role: Role) -> list[Parts]:
        if clause.kind == "anyOf":
            return [(Part(option, role),) for option in clause.value]
        test, testing = clause.schema["if"], Role.SUPPOSES if role is Role.SUPPOSES else Role.TESTS
        return [
            (Part(test, testing), Part(clause.schema.get("then", True), role)),
            (Part(self.opposite(test), testing), Part(clause.schema.get("else", True), role)),
        ]

    def _only_of_presence(self, clause: Clause) -> bool:
        """Says whether a choice declares nothing, so that there is no need to spell it out."""
        branches = [clause.schema.get(one, True) for one in ("then", "else")]
        outcomes = clause.value if clause.kind == "anyOf" else branches
        kinds = {own.kind for outcome in outcomes for own in self.clauses.of(outcome)}
        return "required" in kinds and kinds <= _OF_PRESENCE

    def opposite(self, node: Any) -> Any:
        """Gives a schema of all that `node` refuses, which speaks of single fields where it can."""
        if id(node) not in self._opposites:
            self._opposites[id(node)] = node, {"not": node}  # as it stays for a type met inside itself
            if not is_scalar(node):
                ways = [self._broken(clause) for clause in self.clauses.of(node)]
                if None not in ways:
                    self._opposites[id(node)] = node, {"anyOf": ways} if ways else False
        return self._opposites[id(node)][1]

    def _broken(self, clause: Clause) -> Any:
        if clause.kind == "required":
            return {"type": "object", "properties": {clause.name: False}}
        if clause.kind == "property":
            properties = {clause.name: self.opposite(clause.value)}
            return {"type": "object", "required": [clause.name], "properties": properties}
        return {"not": clause.schema} if clause.kind in OF_SCALARS else None

    def _possible(self, variant: Variant, *, final: bool) -> bool:
        """Is false only for a variant that no value has. Until it is final, more fields may yet be declared."""
        if not variant.kinds or variant.values == []:
            return False
        if variant.kinds == {"object"}:
            view = variant if final else Variant(variant.clauses, final=False)
            return all(map(self._inhabited, map(view.field, variant.required)))
        crossed = (("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems"))
        bounded = ((low, high) for low, high in crossed if variant.all(low) and variant.all(high))
        if any(variant.bound(low) > variant.bound(high) for low, high in bounded):
            bounds = [one.schema for pair in crossed for keyword in pair for one in variant.all(keyword)]
            return not self.prover.is_empty({"allOf": [variant.scalar_schema, *bounds]})
        return True

    def _inhabited(self, parts: Parts) -> bool:
        being_worked_out = self._known.get(key_of(parts), (parts, []))[1] is None
        return being_worked_out or bool(self.of(parts))

    def values(self, parts: Parts) -> list[Any] | None:
        found = [variant.values for variant in self.of(parts)]
        return None if None in found else [value for values in found for value in values or ()]

    def tags(self, variant: Variant) -> dict[str, dict[Any, Any]]:
        """Gives the fields that have a list of values, and those values by their identity."""
        if variant not in self._tags:
            names = variant.names if "object" in variant.kinds else ()
            listed = ((name, own) for name in names if (own := self.values(variant.field(name))) is not None)
            self._tags[variant] = {name: {json_key(one): one for one in values} for name, values in listed}
        return self._tags[variant]

    def telling_tag(self, variant: Variant, others: Sequence[Variant]) -> tuple[str, list[Any]] | None:
        """Finds a field, and its values, by which a variant differs from one of the others."""
        for name, values in self.tags(variant).items():
            if values and any(values.keys().isdisjoint(self.tags(other).get(name, values)) for other in others):
                return name, list(values.values())
        return None

    def apart(self, variant: Variant, other: Variant, *, by_types_of_fields: bool = False) -> bool:
        """Says whether their types or their tags show that no value is of both."""
        self.spend(0.2)
        if variant.values is not None and other.values is not None and variant.value_keys.isdisjoint(other.value_keys):
            return True
        shared = variant.kinds & other.kinds
        if shared == {"array"} and (index := self.telling_item(variant, other)) is not None:
            return any(one.bound("minItems", 0) > index for one in (variant, other))
        if shared != {"object"}:
            return not shared
        mine, theirs = self.tags(variant), self.tags(other)
        for name in (*variant.required, *other.required):
            if name in mine and name in theirs:
                if mine[name].keys().isdisjoint(theirs[name]):
                    return True
            elif (
                by_types_of_fields
                and name in variant.names
                and name in other.names
                and self._kinds(variant, name).isdisjoint(self._kinds(other, name))
            ):
                return True
        return False

    def telling_item(self, variant: Variant, other: Variant) -> int | None:
        """Finds the first place at which two tuples list different values."""
        for index in range(min(variant.leading, other.leading)):
            mine, theirs = self.values(variant.item(index)), self.values(other.item(index))
            if mine and theirs and set(map(json_key, mine)).isdisjoint(map(json_key, theirs)):
                return index
        return None

    def _kinds(self, variant: Variant, name: str) -> set[str]:
        return {kind for own in self.of(variant.field(name)) for kind in own.kinds}

    def closed_schema(self, variant: Variant, *also: Any) -> Any:
        """Gives the variant as one schema, for the prover, and narrowed by `also`."""
        node = {"allOf": [self._spelt(variant), *also]} if also else self._spelt(variant)
        return {**node, "$defs": reachable(node, self.clauses.definitions)}

    def _spelt(self, variant: Variant) -> dict[str, Any]:
        self.spend()
        own = [clause.schema for clause, _ in variant.clauses if clause.kind not in _SPELT_BY_VARIANT]
        node: dict[str, Any] = {"allOf": own} if own else {}
        if "object" in variant.kinds:
            names = dict.fromkeys([*variant.names, *(one.name for one in variant.all("property"))])
            node["properties"] = {name: self._spelt_parts(variant.field(name)) for name in names}
            if variant.closed:
                node |= {"patternProperties": dict.fromkeys(variant.patterns, True), "additionalProperties": False}
            elif not variant.patterns:
                node["additionalProperties"] = self._spelt_parts(next(variant.unnamed())[1])
        if "array" in variant.kinds:
            *leading, node["items"] = (self._spelt_parts(variant.item(index)) for index in range(variant.leading + 1))
            node |= {"prefixItems": leading} if leading else {}
        return node

    def _spelt_parts(self, parts: Parts) -> Any:
        if not parts or parts is ABSENT:
            return not parts
        key = key_of(parts)
        if key not in self._closed:
            self._closed[key] = name = f"closed.{len(self._closed)}"
            self.clauses.definitions[name] = True  # allows more, should the steps run out
            with self.clauses.depth.deeper(4):
                spelt = [self._spelt(variant) for variant in self.of(parts)]
            self.clauses.definitions[name] = {"anyOf": spelt} if len(spelt) > 1 else spelt[0] if spelt else False
        return {"$ref": DEFINITIONS + self._closed[key]}
