"""Prints what `publish` finds and does, one subject's version to a line."""

from collections.abc import Sequence

from eventbook.model.event import Event
from eventbook.model.words import listed
from eventbook.output.findings.words import printable
from eventbook.registry.survey import Survey
from eventbook.schemas.publications import Publication, why_no_registry_holds

_WIDEST_SUBJECT = 60


class Table:
    """A line is printed as soon as it is known, so that the log of a run that dies says what it wrote."""

    def __init__(self, found: Survey, skipped: Sequence[Event]) -> None:
        self.added: set[Publication] = set()
        self._found, self._skipped = found, skipped
        self._width = min(max(map(len, ["SUBJECT", *found.subjects])), _WIDEST_SUBJECT)
        self._has_heading = False

    def _line(self, state: str, subject: str, version: object, schema_id: object, what: str) -> None:
        if not self._has_heading:
            self._has_heading = True
            self._line("STATE", "SUBJECT", "VERSION", "ID", "EVENT")
        print(printable(f"{state:<10}  {subject:<{self._width}}  {version:>7}  {schema_id:>6}  {what}"), flush=True)

    def show(self, one: Publication) -> None:
        what = listed(event.label for event in one.events) or f"imported by {one.first_user.label}"
        if stored := self._found.stored.get(one):
            state = "added" if one in self.added else "equivalent" if one in self._found.equivalent else "present"
            self._line(state, one.subject, stored.version, stored.id, what)
        else:
            self._line("missing", one.subject, "-", "-", what)

    def show_plan(self, level: str | None) -> None:
        for one in self._found.publications:
            self.show(one)
        self.end()
        for subject in self._found.subjects.values():
            if level and subject.level != level:
                print(f"The level of {printable(subject.name)} is {subject.level}, and is to be {level}.")

    def end(self) -> None:
        for event in self._skipped:
            cause = why_no_registry_holds(event) or "its `unpublishable-event` is excused"
            self._line("skipped", "-", "-", "-", f"{event.label}: {cause}")
        missing, total = len(self._found.missing()), len(self._found.publications)
        counts = {"added": len(self.added), "missing": missing, "already there": total - missing - len(self.added)}
        counts["skipped"] = len(self._skipped)
        summary = listed(f"{count:,} {state}" for state, count in counts.items() if count) or "no events"
        print(f"{self._found.registry.url}: {summary}.", flush=True)
