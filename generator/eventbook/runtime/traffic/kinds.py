"""Gathers what is wrong with many messages into one finding for each kind, in bounded memory."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from typing import NamedTuple

from eventbook.model.finding import Finding, Severity
from eventbook.model.rule_table import RULES
from eventbook.model.words import Phrase, Words, counted, listed, shortened
from eventbook.runtime.contract import Contract
from eventbook.runtime.errors import Fault

KINDS = 1000
"""No more are listed unless the user asks, since the names of fields may be data that never stops coming."""
_PLACES = 5
_SUMMED_UP = 100
_LONGEST_TOPIC = 249
_NUMBERS = re.compile(r"\d+")
_CLEAR_ENOUGH = ("invalid-message", "unreadable-message")
"""Their faults say what to mend, so no remedy follows."""


class Place(NamedTuple):
    """A place is where a message lies in a capture and, for a record, on its broker."""

    file: str
    line: int
    topic: str | None = None
    partition: int | None = None
    offset: int | None = None


class Problem(NamedTuple):
    """A problem is one thing that is wrong with one message, or that could not be checked. It quotes no data."""

    rule: str
    what: Fault | Words
    field: str | None = None

    def identity(self) -> tuple[str, str | None, str]:
        """It leaves out where in the message a fault lies: at which item of an array, or at which column."""
        if not isinstance(self.what, Fault):
            return self.rule, self.field, str(self.what)
        cause = self.what.cause
        return self.rule, self.field, _NUMBERS.sub("", cause) if self.rule == "unreadable-message" else cause


def problem_of(rule: str, fault: Fault) -> Problem:
    return Problem(rule, fault, fault.field or None)


@dataclass(slots=True)
class Kind:
    """A kind is a problem that several messages may have, with the first places where it was seen."""

    problem: Problem
    contract: Contract | None
    count: int = 0
    places: list[Place] = field(default_factory=list)

    def finding(self) -> Finding:
        (rule, what, path), contract, first = self.problem, self.contract, self.places[0]
        wording = Phrase("{event}: {fault}" if contract else "{fault}", event=contract and contract.label, fault=what)
        remedy = None if rule in _CLEAR_ENOUGH else RULES[rule].remedy
        finding = Finding(rule, RULES[rule].severity, wording, remedy, first.file, first.line, field=path)
        if contract:
            finding = replace(finding, event=contract.type, version=contract.entry.version)
        return replace(finding, points=(self._seen(),)) if self.count > 1 or first.offset is not None else finding

    def as_data(self) -> dict[str, object]:
        places = [{key: one for key, one in place._asdict().items() if one is not None} for place in self.places]
        return {"count": self.count, "places": places}

    def _seen(self) -> Phrase:
        template = "Seen in {count}, first {places}." if self.count > len(self.places) else "Seen in {count}, {places}."
        groups = groupby(sorted(self.places, key=_log), key=_log)
        places = "; ".join(self._within(list(group)) for _, group in groups)
        return Phrase(template, count=counted(self.count, "message"), places=places)

    def _within(self, places: list[Place]) -> str:
        first, plural = places[0], "s" if len(places) > 1 else ""
        if first.offset is not None:
            offsets = listed(one.offset for one in places)
            return f"in {topic_shown(first.topic or '')} partition {first.partition} at offset{plural} {offsets}"
        elsewhere = "" if all(one.file == first.file for one in self.places) else f" of {first.file}"
        return f"on line{plural} {listed(one.line for one in places)}{elsewhere}"


def _log(place: Place) -> tuple[str, int]:
    """Names the partition, or else the file, that a message is in."""
    return (place.file, -1) if place.offset is None else (place.topic or "", place.partition or 0)


def topic_shown(topic: str) -> str:
    return shortened(topic, _LONGEST_TOPIC)


class Kinds:
    """It keeps the first `limit` kinds. Further ones are only counted, by rule and event, so that none goes unseen."""

    def __init__(self, severity: Severity, limit: int = KINDS) -> None:
        self._severity, self._limit = severity, limit
        self._listed: dict[object, Kind] = {}
        self._others: dict[object, Kind] = {}

    def __iter__(self) -> Iterator[Kind]:
        return iter(self._listed.values())

    def add(self, identity: object, problem: Problem, contract: Contract | None, place: Place) -> None:
        key: object = contract, identity
        kinds = self._listed
        if key not in kinds and len(kinds) >= self._limit:
            key, kinds = (contract, problem.rule), self._others
        kind = kinds.get(key) or kinds.setdefault(key, Kind(problem, contract))
        kind.count += 1
        if len(kind.places) < _PLACES:
            kind.places.append(place)

    def rest(self) -> Finding | None:
        """Sums up what is not listed."""
        if not self._others:
            return None
        shown = [(kind.count, kind.finding()) for kind in islice(self._others.values(), _SUMMED_UP)]
        lines = [f"{count:,} like {one.file}:{one.line}: {one.message}" for count, one in shown]
        total = sum(kind.count for kind in self._others.values())
        if unshown := total - sum(count for count, _ in shown):
            lines.append(f"{unshown:,} of other kinds")
        template = "The list stops at {limit}, and leaves out {rest}."
        rest = counted(total, f"more {self._severity}")
        wording = Phrase(template, limit=counted(self._limit, "kind"), rest=rest)
        return Finding("not-listed", self._severity, wording, RULES["not-listed"].remedy, detail="\n".join(lines))
