"""`validate` ends with each kind of fault, and the counts by type and version."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from eventbook.model.finding import Finding
from eventbook.model.rule_table import RULES
from eventbook.model.words import Phrase, counted
from eventbook.output.findings import json_
from eventbook.output.findings.words import printable
from eventbook.runtime.contract import Contract
from eventbook.runtime.traffic.kinds import KINDS, Kind, Kinds, Place, Problem

_NO_CONTRACT = "(no contract found)"


@dataclass(slots=True)
class Count:
    valid: int = 0
    invalid: int = 0


class Tally:
    def __init__(self, most_errors: int = KINDS) -> None:
        self.counts: defaultdict[Contract | None, Count] = defaultdict(Count)
        """Under `None` are the messages that cannot be read or name no contract."""
        self.tombstones = 0
        self.invalid = 0
        self.empty: list[str] = []
        self._errors = Kinds("error", most_errors)
        self._warnings: defaultdict[str, Kinds] = defaultdict(lambda: Kinds("warning"))
        """Each rule has a list of its own, so that one cannot crowd the others out."""

    @property
    def valid(self) -> int:
        return sum(count.valid for count in self.counts.values())

    def add(self, contract: Contract | None, place: Place, problems: Sequence[Problem]) -> None:
        if not (problems and self._note(contract, place, problems)):
            self.counts[contract].valid += 1

    def add_tombstone(self, place: Place, problems: Sequence[Problem]) -> None:
        self.tombstones += not self._note(None, place, problems)

    def _note(self, contract: Contract | None, place: Place, problems: Sequence[Problem]) -> bool:
        """Says whether the message is invalid. It counts once for each kind, however often it has that fault."""
        is_invalid = False
        for identity, problem in {one.identity(): one for one in problems}.items():
            is_error = RULES[problem.rule].severity == "error"
            (self._errors if is_error else self._warnings[problem.rule]).add(identity, problem, contract, place)
            is_invalid |= is_error
        self.counts[contract].invalid += is_invalid
        self.invalid += is_invalid
        return is_invalid

    def _listed(self) -> Iterator[tuple[Finding, Kind | None]]:
        for kinds in (self._errors, *self._warnings.values()):
            yield from ((kind.finding(), kind) for kind in kinds)
            if rest := kinds.rest():
                yield rest, None
        if not self.valid and not self.invalid:
            yield RULES["no-messages"].finding("There was no message to check."), None
        else:
            yield from (
                (Finding("no-messages", "warning", "This holds no message.", file=one), None) for one in self.empty
            )

    def findings(self) -> list[Finding]:
        return [finding for finding, _ in self._listed()]

    def _seen(self) -> list[tuple[Contract, Count]]:
        seen = [(one, count) for one, count in self.counts.items() if one and (count.valid or count.invalid)]
        return sorted(seen, key=lambda pair: (pair[0].type.casefold(), pair[0].type, pair[0].entry.version))

    def _total(self) -> str:
        skipped = f" Skipped {counted(self.tombstones, 'tombstone')}." if self.tombstones else ""
        return (
            f"{counted(self.valid + self.invalid, 'message')}: {self.valid:,} valid, {self.invalid:,} invalid.{skipped}"
        )

    def _table(self) -> str:
        counts = [(printable(one.label), count) for one, count in self._seen()]
        if self.counts[None].invalid:
            counts.append((_NO_CONTRACT, self.counts[None]))
        if not counts:
            return ""
        rows = [
            ("Event", "Valid", "Invalid"),
            *((label, f"{one.valid:,}", f"{one.invalid:,}") for label, one in counts),
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join(
            f"{label:<{widths[0]}}  {valid:>{widths[1]}}  {bad:>{widths[2]}}" for label, valid, bad in rows
        )

    def as_text(self) -> str:
        return "\n\n".join(filter(None, (self._table(), self._total())))

    def as_finding(self) -> Finding:
        """Gives the counts for the formats that hold nothing but findings."""
        wording = Phrase("Checked {total}", total=self._total())
        return Finding("message-counts", "info", wording, detail=self._table() or None)

    def as_data(self, remarks: Sequence[Finding]) -> dict[str, Any]:
        findings = [json_.as_data(finding) | (kind.as_data() if kind else {}) for finding, kind in self._listed()]
        return {
            "findings": [*findings, *map(json_.as_data, remarks)],
            "valid": self.valid,
            "invalid": self.invalid,
            "tombstones": self.tombstones,
            "counts": [
                {"event": one.type, "version": one.version, "valid": count.valid, "invalid": count.invalid}
                for one, count in self._seen()
            ],
        }
