"""Finds the two breaks among variants that an opened reader would let through.

A message may fit two variants of a `oneOf`. Or it may be of a new variant, whose fields an old one merely ignores.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from eventbook.model.words import Phrase
from eventbook.schemas.json_schema.compatibility.clauses import Clause
from eventbook.schemas.json_schema.compatibility.examples import Examples
from eventbook.schemas.json_schema.compatibility.expansion import Variants
from eventbook.schemas.json_schema.compatibility.gap import Gap, Hop, cause_of, spoken
from eventbook.schemas.json_schema.compatibility.options import Options
from eventbook.schemas.json_schema.compatibility.writer_variant import Part, Variant


class Choices:
    def __init__(self, variants: Variants, examples: Examples, options: Options) -> None:
        self._options = options
        self._variants = variants
        self._clauses = variants.clauses
        self._examples = examples

    def overlaps(self, variant: Variant, clause: Clause) -> list[Gap]:
        """Checks a `oneOf` as it is written, since that is how a consumer's validator has it."""
        own = variant.all("exclusive")
        undecided = []
        for first, second in self._pairs(variant, clause, own):
            both = {"allOf": [first, second, *(one.schema for one in own)]}
            single = Clause("exclusive", None, {"not": both}, None, clause.node)
            hints = tuple(self._hints(variant, single, first, second))
            gap = Gap(variant, single, cause_of(clause), hints=hints, as_written=True)
            if self._examples.refutes(gap):
                return [gap]
            if not self._variants.prover.is_empty(self._variants.closed_schema(variant, both)):
                undecided.append(gap._replace(decided=False))
        return undecided[:1]

    def _pairs(self, variant: Variant, clause: Clause, own: Sequence[Clause]) -> Iterator[tuple[Any, Any]]:
        """Gives the options that may both fit, and that the writer does not already keep apart."""
        meaning = self._clauses.meaning
        fitting = [one for one in self._options.that_may_take(variant, clause.value) if self._may_fit(variant, one)]
        kept_apart = [[meaning(option) for option in one.value] for one in own if len(fitting) > 1]
        for first, second in combinations(fitting, 2):
            self._variants.spend()
            mine, other = meaning(first), meaning(second)
            is_known = any(mine in known and known.count(other) > (mine == other) for known in kept_apart)
            if not is_known and any(self._may_fit(one, second) for one in self._variants.narrowed(variant, first)):
                yield first, second

    def _may_fit(self, variant: Variant, option: Any) -> bool:
        others = self._variants.of((Part(option),))
        near = (other for other in others if not self._variants.apart(variant, other, by_types_of_fields=True))
        return any(variant.kinds != {"object"} or _has_fields_for(variant, other) for other in near)

    def _hints(self, variant: Variant, clause: Clause, first: Any, second: Any) -> Iterator[Gap]:
        """Values that are made to fit both options are the likeliest to show the overlap."""
        for narrowed in self._variants.narrowed(variant, {"allOf": [first, second]})[:4]:
            yield Gap(narrowed, Clause("never", None, False, "never", clause.node), cause_of(clause))

    def unknown(self, variant: Variant, siblings: Sequence[Variant], reader: Any) -> list[Gap]:
        """Gives a gap if each variant of the reader that could take this one is there for another of the writer's."""
        if not variant.closed or "object" not in variant.kinds:
            return []
        near = self._options.variants_that_may_take(variant, self._variants.of((Part(reader),)))
        known = [one for one in near if not self._variants.apart(variant, one)]
        known = [one for one in known if all(map(variant.may_send, one.required))]
        if not known or not all(self._is_for_another(one, variant, siblings) for one in known):
            return []
        ignored = [name for name in variant.declared if not all(one.may_send(name) for one in known)]
        cause = Phrase("may be a further variant, which has {fields}", fields=spoken(ignored))
        never = Clause("never", None, False, "never", reader)
        return [Gap(variant, never, cause, hints=self._with_field(variant, never, ignored[0]), as_written=True)]

    def _is_for_another(self, known: Variant, variant: Variant, siblings: Sequence[Variant]) -> bool:
        ignored = [name for name in variant.declared if not known.may_send(name)]
        only_adds = known.declared.keys() <= variant.declared.keys() and variant.required.keys().isdisjoint(ignored)
        if not ignored or only_adds:
            return False

        def distance(one: Variant) -> int:
            return len(one.declared.keys() ^ known.declared.keys())

        self._variants.spend(len(siblings) / 10)
        closer = (one for one in siblings if one.closed and distance(one) < distance(variant))
        return any(not self._variants.apart(one, known) for one in closer)

    def _with_field(self, variant: Variant, never: Clause, name: str) -> tuple[Gap, ...]:
        values = self._variants.of(variant.field(name))[:1]
        return tuple(Gap(one, never, cause_of(never), trail=(Hop(variant, name, name),)) for one in values)


def _has_fields_for(variant: Variant, option: Variant) -> bool:
    return all(map(variant.may_send, option.required)) and not any(map(option.refuses, variant.required))
