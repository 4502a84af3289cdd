"""Walks a writer and a reader together. Structure is matched here, which locates a break; the prover does the rest."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from eventbook.model.json_values import json_type
from eventbook.model.paths import Each
from eventbook.model.words import Phrase
from eventbook.schemas.json_schema.compatibility.budget import TooHardError
from eventbook.schemas.json_schema.compatibility.choices import Choices
from eventbook.schemas.json_schema.compatibility.clauses import OF_SCALARS, Clause, is_scalar
from eventbook.schemas.json_schema.compatibility.examples import Examples
from eventbook.schemas.json_schema.compatibility.expansion import Variants, key_of
from eventbook.schemas.json_schema.compatibility.gap import Gap, cause_of, may_be_kinds, spoken, step_of_item
from eventbook.schemas.json_schema.compatibility.options import Options
from eventbook.schemas.json_schema.compatibility.writer_variant import ABSENT, Part, Parts, Role, Variant
from eventbook.schemas.json_schema.keywords import BOUNDS, kinds_in
from eventbook.schemas.texts import FORMATS

MOST_GAPS = 1_000
_APPLIES_TO = {
    **{keyword: kinds_in(kind) for keyword, kind in BOUNDS.items()},
    **{kind: {"object"} for kind in ("property", "required", "extras", "propertyNames", "discriminator")},
    **{kind: {"array"} for kind in ("items", "contains")},
    "contentSchema": {"string"},
    "sealed": set(),
}
_WIDER_FORMAT = {"float": "double"}
_RANGE_OF_FORMAT = {
    **{f"int{bits}": (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (0, 2**bits - 1) for bits in (8, 16, 32, 64)},
}
_OF_ALL_KEYS = ("maxProperties", "propertyNames", "not")
"""A closed writer may keep to these by chance, until its next optional field."""
_BEYOND_VALIDATORS = ("format", "exclusive", "discriminator")
"""What an opened reader accepts says nothing of these."""


class Search:
    def __init__(self, variants: Variants, examples: Examples, *, writer_may_grow: bool) -> None:
        self._writer_may_grow = writer_may_grow
        self.gave_up = False
        self._variants = variants
        self._clauses = variants.clauses
        self._prover = variants.prover
        self._examples = examples
        self._options = Options(variants)
        self._choices = Choices(variants, examples, self._options)
        self._known: dict[Any, list[Gap]] = {}
        self._assumed: dict[Any, bool] = {}
        """These are the pairs being compared, and whether a recursive type has taken each to hold."""
        self._held: list[Any] = []
        self._siblings: dict[Variant, Sequence[Variant]] = {}
        self._checks: dict[str, Callable[[Variant, Clause], list[Gap]]] = {
            "property": self._property,
            "required": lambda variant, clause: [Gap(variant, clause, cause_of(clause))],
            "extras": self._extras,
            "items": self._items,
            "contains": self._contains,
            "anyOf": self._choice,
            "if": self._condition,
            "type": self._type,
            "minProperties": self._least_fields,
            "format": self._format,
            "contentSchema": self._content,
            "exclusive": self._choices.overlaps,
            "discriminator": self._discriminator,
        }

    def gaps(self, writer: Parts, reader: Any) -> list[Gap]:
        key = key_of(writer), id(reader)
        if key in self._known:
            return self._known[key]
        if key in self._assumed:
            self._assumed[key] = True
            return []
        held = {clause.meaning for part in writer for clause in self._clauses.of(part.node)}
        wanted = [clause for clause in self._clauses.of(reader) if clause.meaning not in held]
        self._held.append(writer)  # so that the ids in the key stay taken
        known_before = len(self._known)
        self._assumed[key] = False
        found: list[Gap] = []
        try:
            self._variants.spend()
            for variant in (variants := self._variants.of(writer) if wanted else ()):
                self._siblings[variant] = variants
                own = [gap for clause in wanted for gap in self._check(variant, clause)]
                found += own or (self._choices.unknown(variant, variants, reader) if len(variants) > 1 else ())
        except TooHardError:
            self.gave_up = True
        if len(found) > MOST_GAPS:
            self.gave_up = True
            found = sorted(found, key=lambda one: len(one.trail))[:MOST_GAPS]
        if self._assumed.pop(key) and found:
            while len(self._known) > known_before:  # what was worked out since then rests on a false assumption
                self._known.popitem()
        self._known[key] = found
        return found

    def _against(self, variant: Variant, reader: Any) -> list[Gap]:
        self._variants.spend()
        return [gap for clause in self._clauses.of(reader) for gap in self._check(variant, clause)]

    def _check(self, variant: Variant, clause: Clause) -> list[Gap]:
        if clause.meaning in variant.meanings or variant.kinds.isdisjoint(_APPLIES_TO.get(clause.kind, variant.kinds)):
            return []
        self._variants.spend()
        if variant.values is not None and clause.kind not in ("type", *_BEYOND_VALIDATORS):
            return self._each_value(variant, clause, variant.values)
        if self._writer_may_grow and clause.kind in _OF_ALL_KEYS and variant.closed:
            variant = Variant(variant.clauses, variant.mentioned, final=False)
        if clause.kind not in self._checks:
            return self._prove(variant, clause)
        with self._clauses.depth.deeper(5):
            found = self._checks[clause.kind](variant, clause)
        is_unsure = found and variant.tangled and clause.kind not in _BEYOND_VALIDATORS
        if not is_unsure:
            return found
        beyond = [gap for gap in found if gap.is_beyond_validators and self._may_occur(variant, gap)]
        suspects = [gap for gap in found if not gap.is_beyond_validators]
        return beyond + (self._settle(variant, clause, suspects) if suspects else [])

    def _may_occur(self, variant: Variant, gap: Gap) -> bool:
        """Where fields depend on each other, the one with the gap may be one that no message can hold."""
        names = [hop.step for hop in gap.trail[:1] if isinstance(hop.step, str)]
        return not self._prover.is_empty(self._variants.closed_schema(variant, {"required": names}))

    def _prove(self, variant: Variant, clause: Clause) -> list[Gap]:
        listed = self._variants.values((Part(clause.schema),)) if clause.kind == "enum" else None
        cause = Phrase("may be other than {values}", values=spoken(listed)) if listed else cause_of(clause)
        open_ended = bool(listed) and variant.kinds <= set(map(json_type, listed or ()))
        return self._settle(variant, clause, [Gap(variant, clause, cause, decided=False, new_values=open_ended)])

    def _settle(self, variant: Variant, clause: Clause, suspects: list[Gap]) -> list[Gap]:
        """Asks about the clause as a whole. `suspects` say where it breaks, if it does."""
        whole = Gap(variant, clause, cause_of(clause), hints=tuple(suspects))
        if variant.tangled and self._examples.refutes(whole):  # far cheaper than a proof about fields that interlock
            return [one._replace(decided=True) for one in suspects]
        writer: Any
        if clause.kind in OF_SCALARS or clause.kind in ("exclusion", "never"):
            writer = {"allOf": [variant.scalar_schema, {"type": sorted(variant.kinds)}]}
            if variant.tangled and self._prover.is_empty(self._variants.closed_schema(variant)):
                return []
        else:
            writer = self._variants.closed_schema(variant)
        verdict = self._prover.covers(self._examples.opened(clause.schema), writer)
        if verdict:
            return []
        decided = verdict is False or (not variant.tangled and self._examples.refutes(whole))
        return [one._replace(decided=decided) for one in suspects]

    def _each_value(self, variant: Variant, clause: Clause, values: list[Any]) -> list[Gap]:
        schema = clause.schema
        if clause.kind == "anyOf" and (near := self._options.that_may_take(variant, clause.value)) is not clause.value:
            schema = {"anyOf": [False, *near]}
        verdicts = self._prover.accepted(self._examples.opened(schema), values)
        if verdicts is None:
            return [Gap(variant, clause, cause_of(clause), decided=False)]
        refused = [value for value, accepted in zip(values, verdicts, strict=True) if not accepted]
        if not refused:
            return []
        if clause.kind == "never":
            return [Gap(variant, clause, cause_of(clause))]
        listed = self._variants.values((Part(clause.schema),)) if clause.kind in ("enum", "anyOf") else None
        new_values = set(map(json_type, refused)) <= set(map(json_type, listed or ()))
        return [Gap(variant, clause, Phrase("may be {values}", values=spoken(refused)), new_values=new_values)]

    def _type(self, variant: Variant, clause: Clause) -> list[Gap]:
        refused = variant.kinds - kinds_in(clause.value)
        gaps = [Gap(variant, clause, may_be_kinds(refused))] if refused else []
        # Its bounds may leave no fractions.
        return self._settle(variant, clause, gaps) if refused == {"number"} and variant.values is None else gaps

    def _least_fields(self, variant: Variant, clause: Clause) -> list[Gap]:
        return [] if len(variant.required) >= clause.value else self._prove(variant, clause)

    def _format(self, variant: Variant, clause: Clause) -> list[Gap]:
        if clause.value in FORMATS:
            if "string" not in variant.kinds:
                return []
            values = variant.values
            return self._prove(variant, clause) if values is None else self._each_value(variant, clause, values)
        # No validator knows it, but it is a promise all the same, and generated code relies on it.
        kept = any(_WIDER_FORMAT.get(own.value) == clause.value for own in variant.all("format"))
        if kept or variant.kinds.isdisjoint(("string", "integer", "number")) or self._in_range(variant, clause.value):
            return []
        return [Gap(variant, clause, cause_of(clause))]

    def _in_range(self, variant: Variant, format_: str) -> bool:
        """Says whether its bounds, its values or its own format keep it within a format of whole numbers."""
        if format_ not in _RANGE_OF_FORMAT:
            return False
        least, most = _RANGE_OF_FORMAT[format_]
        own = [_RANGE_OF_FORMAT[one.value] for one in variant.all("format") if one.value in _RANGE_OF_FORMAT]
        if any(least <= low and high <= most for low, high in own):
            return True
        bounds = [{"minimum": low, "maximum": high} for low, high in own]
        kinds = sorted(variant.kinds & {"string", "integer", "number"})
        writer = {"allOf": [variant.scalar_schema, {"type": kinds}, *bounds]}
        return bool(self._prover.covers({"type": "integer", "minimum": least, "maximum": most}, writer))

    def _discriminator(self, variant: Variant, clause: Clause) -> list[Gap]:
        """Where the schema lists no values for it, its readers still pick the variant by it."""
        return [] if clause.value in self._variants.tags(variant) else [Gap(variant, clause, cause_of(clause))]

    def _content(self, variant: Variant, clause: Clause) -> list[Gap]:
        """No validator looks into the document that a string holds, but its readers do."""
        gaps = self.gaps(tuple(Part(own.value) for own in variant.all("contentSchema")), clause.value)
        inside, whole = "may hold a document whose `{path}` {cause}", "may hold a document that {cause}"
        return [
            Gap(variant, clause, Phrase(inside if gap.path else whole, path=gap.path, cause=gap.cause), gap.decided)
            for gap in gaps
        ]

    def _property(self, variant: Variant, clause: Clause) -> list[Gap]:
        gaps = self.gaps(variant.field(clause.name), clause.value)
        return [gap.below(variant, clause.name, clause.name) for gap in gaps]

    def _extras(self, variant: Variant, clause: Clause) -> list[Gap]:
        found = [
            gap.below(variant, name, name)
            for name in variant.names
            for schema in clause.extra_schemas(name)
            for gap in self.gaps(variant.field(name), schema)
        ]
        patterns = clause.schema["patternProperties"]
        taken = [*variant.names, *clause.schema["properties"]]
        naming = [one.value for one in variant.all("propertyNames") if is_scalar(one.value)]
        readers_only = [one for one in patterns if one not in variant.patterns]
        # A pattern that both have is checked where the writer's own keys of that pattern are.
        for own, parts in variant.unnamed():
            sent = [{"type": "string"}, {"not": {"enum": taken}} if taken else True, *naming]
            for pattern in [own if own in patterns else None, *readers_only]:
                gaps = self.gaps(parts, patterns.get(pattern, clause.value))
                keys = {"allOf": [*sent, _keys(own, variant.patterns), _keys(pattern, patterns)]}
                if gaps and not self._prover.is_empty(keys):
                    key = self._examples.key(keys)
                    found += [_of_keys(gap, key is not None).below(variant, Each.VALUE, key or "") for gap in gaps]
        return found

    def _items(self, variant: Variant, clause: Clause) -> list[Gap]:
        leading = max(variant.leading, len(clause.schema.get("prefixItems", ())))
        found = []
        for index in range(leading + 1):
            if not self._variants.of(variant.item(index)):
                break
            gaps = self.gaps(variant.item(index), clause.item_schema(index))
            found += [gap.below(variant, step_of_item(index, leading), index) for gap in gaps]
        return found

    def _contains(self, variant: Variant, clause: Clause) -> list[Gap]:
        for own in variant.all("contains") if "maxContains" not in clause.schema and not variant.leading else ():
            enough = own.schema.get("minContains", 1) >= clause.schema.get("minContains", 1)
            if enough and not self.gaps((*variant.item(0), Part(own.value)), clause.value):
                return []
        return self._prove(variant, clause)

    def _condition(self, variant: Variant, clause: Clause) -> list[Gap]:
        test = clause.schema["if"]
        found = []
        for outcome, holds in (("then", True), ("else", False)):
            if outcome in clause.schema:
                for narrowed in self._variants.narrowed(variant, test if holds else self._variants.opposite(test)):
                    found += [gap.when(test, holds=holds) for gap in self._against(narrowed, clause.schema[outcome])]
        return found

    def _choice(self, variant: Variant, clause: Clause) -> list[Gap]:
        options = self._options.that_may_take(variant, clause.value, Role.TESTS)
        near = [one for one in options if not self._apart(variant, one)]
        if not near:
            alike = [one for one in options if not self._apart(variant, one, by_types_of_fields=False)]
            if len(alike) == 1 and (gaps := self._against(variant, alike[0])):
                return gaps
            return [Gap(variant, clause, self._unknown_variant(variant, clause))]
        tried = []
        near.sort(key=lambda one: sum(own.meaning not in variant.meanings for own in self._clauses.of(one)))
        for option in near:
            tried.append(self._against(variant, option))
            if not tried[-1]:
                return self._overlooked(variant, option, clause.value)
        if len(near) == 1:
            return tried[0]
        if pieces := next(self._splits(variant, near), None):
            return [gap for piece in pieces for gap in self._check(piece, clause)]
        beyond = self._beyond_validators(variant, near, tried)
        tried = [
            gaps for gaps, option in zip(tried, near, strict=True) if not self._other_tuple(variant, option)
        ] or tried
        closest = min(tried, key=len)
        hints = tuple(gap for gaps in tried for gap in gaps)
        suspect = Gap(variant, clause, cause_of(clause), hints=hints)
        if not (settled := self._settle(variant, clause, [suspect])):
            return beyond
        alone = [len(gaps) for gaps in tried].count(len(closest)) == 1 or {gap.path for gap in hints} == {hints[0].path}
        if alone and settled[0].decided and all(gap.decided and gap.trail for gap in closest):
            return [gap._replace(whole=suspect) for gap in closest]
        return settled

    def _beyond_validators(self, variant: Variant, near: list[Any], tried: list[list[Gap]]) -> list[Gap]:
        """Gives the promises that some options break, unless the other options are enough."""
        broken = [[gap for gap in gaps if gap.is_beyond_validators] for gaps in tried]
        rest = [option for option, gaps in zip(near, broken, strict=True) if not gaps]
        if len(rest) == len(near):
            return []
        if rest and self._prover.covers(self._examples.opened({"anyOf": rest}), self._variants.closed_schema(variant)):
            return []
        return min(filter(None, broken), key=len)

    def _other_tuple(self, variant: Variant, option: Any) -> bool:
        """A tuple with another tag still takes one that ends before the tag, but says nothing of where a break lies."""
        return all(self._variants.telling_item(variant, one) is not None for one in self._variants.of((Part(option),)))

    def _overlooked(self, variant: Variant, accepting: Any, options: list[Any]) -> list[Gap]:
        """An opened variant may accept a message only by ignoring the fields that a fuller variant is there to read."""
        lenient = self._variants.of((Part(accepting),))
        ignored = {name for name in variant.declared if all(one.field(name) is ABSENT for one in lenient)}
        found = []
        near = self._options.that_may_take(variant, options) if ignored else ()
        for other in (one for option in near for one in self._variants.of((Part(option),))):
            fuller = len(variant.declared.keys() - other.declared.keys()) < len(ignored)
            if fuller and other.required.keys() <= variant.names.keys() and not self._variants.apart(variant, other):
                gaps = [gap for one in other.all("property") for gap in self._check(variant, one)]
                if not gaps:
                    return []
                # One that the writer has too is there for other messages, whose fields merely share a name.
                if not any(other.meanings <= one.meanings for one in self._siblings.get(variant, ())):
                    found.append(gaps)
        return min(found, key=len, default=[])

    def _apart(self, variant: Variant, option: Any, *, by_types_of_fields: bool = True) -> bool:
        others = self._variants.of((Part(option, Role.TESTS),))
        return all(self._variants.apart(variant, other, by_types_of_fields=by_types_of_fields) for other in others)

    def _splits(self, variant: Variant, options: list[Any]) -> Iterator[list[Variant]]:
        """Gives ways to cut a variant into pieces, each of which is apart from some variant."""
        ways: list[list[Any]] = []
        kinds = variant.kinds - {"integer"} if "number" in variant.kinds else variant.kinds
        if len(kinds) > 1:
            ways.append([{"type": kind} for kind in sorted(kinds)])
        for name, values in self._variants.tags(variant).items():
            if name in variant.required and len(values) > 1:
                ways.append([{"properties": {name: {"const": value}}} for value in values.values()])
        for way in ways:
            pieces = [piece for supposition in way for piece in self._variants.narrowed(variant, supposition)]
            if any(self._apart(piece, option) for piece in pieces for option in options):
                yield pieces

    def _unknown_variant(self, variant: Variant, clause: Clause) -> Phrase:
        others = [other for option in clause.value for other in self._variants.of((Part(option, Role.TESTS),))]
        if tag := self._variants.telling_tag(variant, others):
            return Phrase("may be the variant whose `{tag}` is {values}", tag=tag[0], values=spoken(tag[1]))
        of_its_type = any(variant.kinds & one.kinds for one in others)
        return cause_of(clause) if of_its_type else may_be_kinds(variant.kinds)


def _keys(pattern: str | None, every: Iterable[str]) -> Any:
    """Gives the keys of one pattern, or of none of them."""
    return {"allOf": [True, *({"not": {"pattern": one}} for one in every)]} if pattern is None else {"pattern": pattern}


def _of_keys(gap: Gap, key_exists: bool) -> Gap:
    cause = Phrase("may have a key that is not allowed") if gap.clause.kind == "never" and not gap.trail else gap.cause
    return gap._replace(cause=cause, decided=gap.decided and key_exists)
