"""Builds messages that a writer may send and that fall into a gap."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from eventbook.model.finding import NOTHING
from eventbook.model.json_values import holds_at_most, json_key, json_type
from eventbook.schemas.json_schema.compatibility.budget import TooHardError
from eventbook.schemas.json_schema.compatibility.clauses import Clause
from eventbook.schemas.json_schema.compatibility.expansion import Variants
from eventbook.schemas.json_schema.compatibility.gap import Gap, Hop
from eventbook.schemas.json_schema.compatibility.scalars import scalars
from eventbook.schemas.json_schema.compatibility.writer_variant import Part, Parts, Role, Variant
from eventbook.schemas.json_schema.keywords import Node
from eventbook.schemas.json_schema.opening import Opener
from eventbook.schemas.texts import key_for
from eventbook.schemas.validator import compile_schema

_CANDIDATES = 200
_MOST_ITEMS = 1_100
_MOST_VALUES = 20_000


class Examples:
    def __init__(self, variants: Variants) -> None:
        self._variants = variants
        self._prover = variants.prover
        self._opener = Opener(variants.clauses.definitions)
        self._plainest: dict[Variant, Any] = {}

    def opened(self, schema: Any) -> Any:
        node = self._opener.open(schema)
        needed = self._opener.needed_by(node)
        return {**node, "$defs": needed} if needed else node

    def key(self, schema: Any) -> str | None:
        fits = compile_schema(schema).is_valid
        found = (one for variant in self._variants.of((Part(schema),)) for one in self._candidates(variant))
        return next(filter(fits, chain(("key", "other"), found)), None)

    def exists(self, variant: Variant) -> bool:
        return self._plain(variant) is not NOTHING

    def refutes(self, gap: Gap) -> bool:
        return bool(self._offenders(gap, NOTHING))

    def messages(self, gap: Gap, samples: Sequence[Any]) -> list[Any]:
        """Gives candidates, the best first. They have yet to be confirmed."""
        found: list[Any] = []
        with suppress(TooHardError, RecursionError):
            for start in [*samples[:3], NOTHING]:
                found += self._along(gap, gap.trail, start)
            if gap.whole:
                found += self._along(gap.whole, gap.whole.trail, NOTHING)
        return found

    def _along(self, gap: Gap, trail: Sequence[Hop], start: Any) -> list[Any]:
        if not trail:
            return self._offenders(gap, start)[:2]
        variant, _, key = trail[0]
        if start is not NOTHING and not self._valid(variant, [start]):
            start = NOTHING
        if isinstance(key, int):
            items = start if isinstance(start, list) else []
            values = self._along(gap, trail[1:], items[key] if key < len(items) else NOTHING)
            before = self._array(variant, key + 1, items)
            found = [[*before[:key], value, *before[key + 1 :]] for value in values if before is not NOTHING]
            if variant.all("contains"):
                found += [[*one, before[key]] for one in found]
            return found
        around = start if isinstance(start, dict) else self._object(variant)
        if around is NOTHING:
            return []
        values = self._along(gap, trail[1:], around.get(key, NOTHING))
        if not variant.tangled:
            return [{**around, key: value} for value in values]
        bases = [one for one in (around, self._object(variant)) if one is not NOTHING]
        objects = [{**one, key: value} for one in bases for value in values]
        return self._valid(variant, (one for near in objects for one in self._near(variant, near)))[:2]

    def _offenders(self, gap: Gap, start: Any) -> list[Any]:
        """Gives values of the gap's own variant that its clause refuses."""
        hints = (hint for hint in gap.hints[:8] if hint.trail or hint.hints or hint.clause is not gap.clause)
        hinted = [one for hint in hints for one in self._along(hint, hint.trail, start)]
        candidates = islice(self._candidates(gap.variant, gap.clause, start), _CANDIDATES)
        valid = self._valid(gap.variant, [*hinted, *candidates])
        verdicts = self._prover.accepted(self.opened(gap.clause.schema), valid) if valid else None
        return [value for value, accepted in zip(valid, verdicts or (), strict=False) if not accepted]

    def _valid(self, variant: Variant, values: Iterable[Any]) -> list[Any]:
        found = list(filter(variant.fits, values))
        if not any(variant.tangled or isinstance(one, dict | list) for one in found):
            return found
        verdicts = self._prover.accepted(self._variants.closed_schema(variant), found)
        return [value for value, accepted in zip(found, verdicts or (), strict=False) if accepted]

    def _candidates(self, variant: Variant, clause: Clause | None = None, start: Any = NOTHING) -> Iterator[Any]:
        if variant.values is not None:
            known = set(map(json_key, clause.value)) if clause and clause.kind == "enum" else set()
            yield from (one for one in variant.values if json_key(one) not in known)
            return
        against = [clause] if clause else []
        if clause and clause.kind == "anyOf":
            against += [own for option in clause.value for own in self._variants.clauses.of(option)]
        if start is not NOTHING:
            yield start
        if not variant.kinds <= {"object", "array"}:
            yield from (one for one in scalars(variant, against) if json_type(one) in variant.kinds)
        if "array" in variant.kinds:
            yield from self._arrays(variant, against, start if isinstance(start, list) else [])
        if "object" in variant.kinds:
            for around in (start, self._object(variant)):
                if isinstance(around, dict):
                    if clause and clause.kind == "required":
                        around = {name: value for name, value in around.items() if name != clause.name}
                    yield from islice(self._near(variant, around, against), _CANDIDATES // 2)

    def _arrays(self, variant: Variant, against: Sequence[Clause], items: list[Any]) -> Iterator[Any]:
        edges = [int(one.value) + 1 for one in against if one.kind == "maxItems"]
        for length in (1, 0, variant.leading, variant.leading + 1, *edges):
            if (array := self._array(variant, length, items)) is not NOTHING:
                yield from (array, [*array, *array[-1:]])

    def _near(self, variant: Variant, around: Node, against: Sequence[Clause] = ()) -> Iterator[Node]:
        """Gives an object, and those that differ from it by a field, or by all that it lacks."""
        yield around
        if not variant.tangled and all(one.kind == "required" for one in against):
            return
        spare = {name: self._any(variant.field(name)) for name in variant.names if name not in around}
        for pattern, parts in variant.unnamed():
            key = key_for(pattern, variant.names)
            count = max((int(one.value) + 1 for one in against if one.kind == "maxProperties"), default=1)
            keys = [key, *(f"{key}{index}" for index in range(min(count, _MOST_ITEMS))), key.upper(), "! " * 40]
            spare |= dict.fromkeys(keys, self._any(parts))
        spare = {name: value for name, value in spare.items() if value is not NOTHING}
        mentioned_first = sorted(spare, key=lambda name: name not in variant.mentioned)
        yield from ({**around, name: spare[name]} for name in mentioned_first[:30])
        yield around | {name: value for name, value in spare.items() if name in variant.mentioned}
        yield around | spare
        for name in dict.fromkeys(variant.mentioned[:10]):
            for own in self._variants.of(variant.field(name))[:3]:
                yield from ({**around, name: value} for value in islice(filter(own.fits, scalars(own)), 4))
        for name, values in self._variants.tags(variant).items():
            yield from ({**around, name: value} for value in islice(values.values(), 10))

    def _any(self, parts: Parts) -> Any:
        return next((value for value in map(self._plain, self._variants.of(parts)) if value is not NOTHING), NOTHING)

    def _plain(self, variant: Variant) -> Any:
        if variant not in self._plainest:
            self._variants.spend()
            self._plainest[variant] = NOTHING  # as it stays while a recursive type looks for its way out
            candidates = islice(self._candidates(variant), _CANDIDATES)
            with self._variants.clauses.depth.deeper(7):
                valid = self._valid(variant, candidates) if variant.tangled else filter(variant.fits, candidates)
                value = next(iter(valid), NOTHING)
            self._plainest[variant] = value if holds_at_most(value, _MOST_VALUES) else NOTHING
        return self._plainest[variant]

    def _object(self, variant: Variant) -> Any:
        found = {name: self._any(variant.field(name)) for name in variant.required}
        return NOTHING if any(value is NOTHING for value in found.values()) else found

    def _array(self, variant: Variant, length: int, items: list[Any]) -> Any:
        counts = [(one.value, min(one.schema.get("minContains", 1), 9)) for one in variant.all("contains")]
        contained = [schema for schema, count in counts for _ in range(count)]
        length = int(max(length, variant.bound("minItems", 0), len(contained)))
        if length > _MOST_ITEMS:
            return NOTHING
        found = [] if contained else items[:length]
        for index in range(len(found), length):
            wanted = [Part(one, Role.TESTS) for one in contained[index : index + 1]]
            parts = (*variant.item(index), *wanted)
            unique = any(one.value for one in variant.all("uniqueItems")) and found
            found.append(self._another(parts, found) if unique else self._any(parts))
            if found[-1] is NOTHING:
                return NOTHING
        return found

    def _another(self, parts: Parts, taken: list[Any]) -> Any:
        for variant in self._variants.of(parts):
            for value in filter(variant.fits, islice(self._candidates(variant), _CANDIDATES)):
                if value not in taken:
                    return value
        return NOTHING
