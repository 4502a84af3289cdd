"""A rule is data: the code that reports, judges and prints findings asks it what it needs to know."""

from enum import Flag, auto
from typing import Any, Literal, NamedTuple

from eventbook.model.finding import Finding, Severity
from eventbook.model.words import Words

Stage = Literal["loading", "lint", "compatibility", "drift", "traffic", "import", "membership", "publishing"]


class Trait(Flag):
    """A trait is something that several parts of eventbook may need to know of a rule."""

    ABOUT_ABSENCE = auto()  # what it misses may be in a file that could not be read
    ABOUT_RETIREMENT = auto()  # it concerns a deprecated version, and so not that version's successor
    ABOUT_PRESENCE = auto()  # it concerns whether a field is there, which its parent's line says
    ABOUT_NEW_VALUES = auto()  # an open enum allows it, and so do tolerant readers
    IN_EVERY_MODE = auto()  # even `compatibility: none` does not allow it
    IN_BOTH_DIRECTIONS = auto()  # a mode that guards one direction does not allow it
    REPLACES_SCHEMA = auto()  # no old sample can be expected to read after it
    MENDED_BY_GENERATE = auto()  # a report for people makes one item of all these
    HEADLINE = auto()  # it says what a pull request is for, so a comment lists it first
    MATTERS_TO_READERS = auto()  # it needs review only where a consumer reads the field
    FOOTNOTE = auto()  # it tells how the report was made, so a comment ends with it
    STOPS_PUBLISHING = auto()  # as an error, it keeps `publish` from writing anything
    UNPROVEN = auto()  # no harm has been shown


class Rule(NamedTuple):
    id: str
    purpose: str
    severity: Severity
    """This is the default. For a compatibility rule it is the severity under `compatibility: full`."""
    remedy: str
    traits: Trait = Trait(0)
    theme: str = ""
    stage: Stage = "lint"

    def finding(self, wording: Words, file: str | None = None, line: int | None = None, **rest: Any) -> Finding:
        """Gives a finding with this rule's own severity and remedy."""
        return Finding(self.id, self.severity, wording, self.remedy, file, line, **rest)


def theme(title: str, stage: Stage, rules: list[Rule]) -> list[Rule]:
    return [rule._replace(theme=title, stage=stage) for rule in rules]
