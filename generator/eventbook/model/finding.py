"""A finding is the one type that every check reports."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Final, Literal

from eventbook.model.version import Version
from eventbook.model.words import Phrase, Words

Severity = Literal["error", "warning", "info"]
SEVERITIES: Final = ("info", "warning", "error")
"""The mildest comes first."""
Direction = Literal["backward", "forward"]

NOTHING: Final[Any] = object()
"""This stands for no value at all, where `None` would mean JSON's null."""


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    severity: Severity
    wording: Words
    remedy: str | None = None
    file: str | None = None
    line: int | None = None
    event: str | None = None
    version: Version | None = None
    field: str | None = None
    consumers: tuple[str, ...] = ()
    direction: Direction | None = None
    example: Any = NOTHING
    detail: str | None = None
    """Holds preformatted lines, such as a diff."""
    events: tuple[str, ...] = ()
    """Holds the labels of all the events that a change to a shared schema reaches."""
    teams: tuple[str, ...] = ()
    waived: str | None = None
    """This is the reason that a waiver gives."""
    is_diff: bool = False
    """Says that the lines of `detail` which start with `-` and `+` were removed and added."""
    both_ways: bool = False
    """It breaks in both directions, and `direction` is that of its example."""
    misread: bool = False
    """A reader takes its example without an error, but gets another value than was written."""
    points: tuple[Words, ...] = ()
    """These short sentences are listed below it, the most serious first."""
    about: tuple[tuple[str, str | None], ...] = ()
    """A finding that merges several lists each event's label and field that it stands for."""
    flows: tuple[str, ...] = ()
    """A break reaches these flows."""
    handles: tuple[tuple[str, str], ...] = ()
    """Each team that a break reaches is paired with the handle that mentions it."""
    echoes: tuple["Finding", ...] = ()
    """These findings have the same cause. None is more severe than this one."""

    @property
    def arguments(self) -> Mapping[str, object]:
        return self.wording.arguments if isinstance(self.wording, Phrase) else {}

    @property
    def message(self) -> str:
        return str(self.wording)


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda one: (one.file or "", one.line or 0, one.rule, one.field or "", one.message))


def gravity(finding: Finding) -> int:
    return SEVERITIES.index(finding.severity)


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)
