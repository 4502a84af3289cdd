"""Says, by field path, where the opened reader does not contain the closed writer."""

from collections.abc import Iterable, Sequence
from typing import Any

from eventbook.model.finding import NOTHING
from eventbook.model.grouping import grouped
from eventbook.model.location import Location
from eventbook.model.schema import Incompatibility
from eventbook.model.words import Phrase, joined
from eventbook.schemas.json_schema.compatibility.budget import TooHardError
from eventbook.schemas.json_schema.compatibility.clauses import Clauses
from eventbook.schemas.json_schema.compatibility.examples import Examples
from eventbook.schemas.json_schema.compatibility.expansion import STEPS, Variants
from eventbook.schemas.json_schema.compatibility.gap import Gap
from eventbook.schemas.json_schema.compatibility.lost_fields import LostFields
from eventbook.schemas.json_schema.compatibility.prover import CountingProver, Prover
from eventbook.schemas.json_schema.compatibility.search import Search
from eventbook.schemas.json_schema.compatibility.writer_variant import Part
from eventbook.schemas.json_schema.definition import Linked

_TOO_HARD = Incompatibility("incomparable", "", Phrase("the schemas are too intricate to compare in full"))
_EMPTY = Incompatibility("unproved", "", Phrase("has a schema that no message can satisfy"))
_MOST_EXAMPLES = 100


def incompatibilities(
    reader: Linked, writer: Linked, samples: Iterable[Any] = (), *, examples: bool = True
) -> list[Incompatibility]:
    try:
        return _Comparison(reader, writer, Prover() if examples else CountingProver()).run(samples, examples=examples)
    except (TooHardError, RecursionError):
        return [_TOO_HARD]


def dropped_from_variants(old: Linked, new: Linked) -> list[tuple[str, str]] | None:
    clauses = Clauses()
    before, after = (Part(clauses.add(old, "old")),), (Part(clauses.add(new, "new")),)
    try:
        return LostFields(Variants(clauses, CountingProver())).between(before, [after])
    except (TooHardError, RecursionError):
        return None


class _Comparison:
    def __init__(self, reader: Linked, writer: Linked, prover: Prover) -> None:
        self._reader = reader
        self._writer = writer
        self._clauses = Clauses()
        self._reads = self._clauses.add(reader, "reader")
        self._writes = (Part(self._clauses.add(writer, "writer")),)
        self._variants = Variants(self._clauses, prover)
        self._examples = Examples(self._variants)
        self._sources = {one.location.file: one.location.source for one in writer.used}

    def run(self, samples: Iterable[Any], *, examples: bool) -> list[Incompatibility]:
        if self._clauses.meaning(self._reads) == self._clauses.meaning(self._writes[0].node):
            return []
        search = Search(self._variants, self._examples, writer_may_grow=self._reader.is_base)
        by_path = grouped((gap.path, gap) for gap in search.gaps(self._writes, self._reads))
        self._variants.steps_left = STEPS
        if not by_path and not search.gave_up and self._writer_is_empty():
            return [_EMPTY]
        starts = list(samples) if by_path else []
        found = [
            self._incompatibility(path, gaps, starts if examples and index < _MOST_EXAMPLES else None)
            for index, (path, gaps) in enumerate(by_path.items())
        ]
        return [*found, _TOO_HARD] if search.gave_up else found

    def _writer_is_empty(self) -> bool:
        """Everything contains a writer that can send nothing, so that is no proof."""
        variants = self._variants.of(self._writes)
        if any(not variant.tangled or self._examples.exists(variant) for variant in variants):
            return False
        return all(self._variants.prover.is_empty(self._variants.closed_schema(variant)) for variant in variants)

    def _incompatibility(self, path: str, gaps: list[Gap], samples: Sequence[Any] | None) -> Incompatibility:
        new_values = all(gap.new_values for gap in gaps)
        gaps = [gap for gap in gaps if gap.decided] or gaps
        # Of a value that has the wrong type, there is no more to say.
        mistyped = {gap.variant for gap in gaps if gap.clause.kind == "type" and gap.variant.values is not None}
        gaps = [gap for gap in gaps if gap.clause.kind == "type" or gap.variant not in mistyped]
        causes = list(dict.fromkeys(gap.cause for gap in gaps))
        where = self._clauses.places.get(id(gaps[0].clause.node))
        source = where and self._sources.get(where.file)
        return Incompatibility(
            "unproved" if not gaps[0].decided else "new-values" if new_values else "refused",
            path,
            joined(causes[:3], ", or ", ", among other things" if len(causes) > 3 else ""),
            self._example(gaps, samples) if samples is not None and gaps[0].decided else NOTHING,
            reader_at=where,
            writer_at=Location(source, where.pointer) if where and source else None,
            has_several_causes=len(causes) > 1,
        )

    def _example(self, gaps: list[Gap], samples: Sequence[Any]) -> Any:
        for gap in gaps[:5]:
            if messages := self._examples.messages(gap, samples):
                reads = self._reader.bundle if gap.as_written else self._examples.opened(self._reads)
                if (index := self._variants.prover.confirmed(reads, self._writer.bundle, messages)) is not None:
                    return messages[index]
        return NOTHING
