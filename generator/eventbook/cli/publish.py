"""Registers each event version's whole message in a schema registry, and prints its subject, version and id.
It asks about compatibility before it writes, never deletes, and changes nothing when it is run again."""

import argparse
import sys
from collections.abc import Sequence

from eventbook.cli.common import opened, report
from eventbook.loading.publishable import publishable
from eventbook.loading.repository import Repository
from eventbook.model import progress
from eventbook.model.catalog import Catalog
from eventbook.model.errors import EventbookError, UsageError
from eventbook.model.event import Event
from eventbook.model.finding import Finding, has_errors
from eventbook.model.registry import RegistrySettings
from eventbook.model.rule import Trait
from eventbook.model.words import counted, listed
from eventbook.output.findings.words import printable
from eventbook.registry import writing
from eventbook.registry.client import Registry
from eventbook.registry.findings import lacking, wrong_latest
from eventbook.registry.objections import objections
from eventbook.registry.survey import Survey, survey
from eventbook.rules.engine import findings_of, judged_hits
from eventbook.rules.hit import Hit
from eventbook.schemas.publications import Publication, is_publishable, publications, why_no_registry_holds

EXAMPLES = """\
examples:
  eventbook publish --dry-run                               the plan, and what the registry would refuse
  eventbook publish                                         to `registry.url` in catalog.yaml
  eventbook publish --registry https://staging.example.com  to another environment
  eventbook publish --check                                 exit 1 if the registry and Git differ

credentials: EVENTBOOK_REGISTRY_USER and _PASSWORD, or _TOKEN; _CERT, _KEY and _KEY_PASSWORD; _CA
"""
_WIDEST_SUBJECT = 60


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--registry", metavar="URL", help="the registry (default: `registry.url` in catalog.yaml)")
    writes_nothing = parser.add_mutually_exclusive_group()
    writes_nothing.add_argument("--dry-run", action="store_true", help="list the plan, and write nothing")
    writes_nothing.add_argument(
        "--check", action="store_true", help="write nothing; exit 1 if the registry lacks a schema, or has a newer one"
    )


def run(args: argparse.Namespace) -> int:
    source = opened(args)
    catalog = source.load()
    settings = catalog.settings.registry or RegistrySettings()
    url = settings.url if args.registry is None else args.registry
    if url is None:
        raise UsageError("No registry is named. Add `registry: {url: ..., subjects: ...}` to catalog.yaml.")
    with Registry(url) as registry:
        if findings := _obstacles(source, catalog):
            return report(findings, args, sys.stderr)
        events = [one for one in publishable(catalog, source.tree).events if source.answers_for(one.location.file)]
        found = survey(registry, publications(events, settings), all_levels=bool(settings.level))
        table = _Table(found, skipped=[event for event in events if not is_publishable(event)])
        findings = list(wrong_latest(found, "error" if args.check else "warning"))
        if args.check:
            findings += lacking(found, settings.level)
        else:
            findings += objections(found, list(found.subjects.values()), settings.level)
        if args.check or args.dry_run or has_errors(findings):
            table.show_plan(settings.level)
        else:
            findings = [one for one in findings if one.rule != "registry-not-asked"]
            findings += _publish(found, settings.level, table)
    return report(findings, args, sys.stderr) if findings or source.remarks() else 0


def _obstacles(source: Repository, catalog: Catalog) -> list[Finding]:
    unnamed = [one for one in catalog.events if not one.subjects and not why_no_registry_holds(one)]
    if not catalog.settings.registry and (own := [one for one in unnamed if source.answers_for(one.location.file)]):
        raise UsageError(
            "Nothing names the subject of {events}. Add `registry: {{subjects: ...}}` to catalog.yaml, with the "
            "strategy that your serializers use: schema-ref, topic, record or topic-record.",
            events=listed((printable(event.label) for event in own), 3),
        )
    return findings_of(one for one in judged_hits(catalog) if one.severity == "error" and _stops(source, one.hit))


def _stops(source: Repository, hit: Hit) -> bool:
    """Other lint errors, such as a sunset that has passed, say nothing against a schema. The gate reports them."""
    if not hit.event or not source.answers_for(hit.event.location.file):
        return False
    if hit.rule.id == "secret-in-contract":
        message = hit.event.message if hit.event.subjects else None
        return bool(message and hit.where.file in (message.location.file, *message.dependencies))
    return Trait.STOPS_PUBLISHING in hit.rule.traits


def _publish(found: Survey, level: str | None, table: "_Table") -> list[Finding]:
    changing = [subject for subject in found.subjects.values() if level and subject.level != level]
    try:
        for subject in progress.over(changing, "Setting levels"):
            assert level
            was = subject.level
            writing.set_level(found, subject, level)
            print(f"Set the level of {printable(subject.name)} to {level}. It was {was}.", flush=True)
        if has_errors(findings := objections(found, [one for one in changing if one.latest], level)):
            table.show_plan(level)
            return findings
        for publication in progress.over(found.publications, "Publishing schemas"):
            if publication not in found.stored:
                writing.register(found, publication)
                table.added.add(publication)
            table.show(publication)
    except EventbookError:
        left = counted(len(found.missing()), "schema")
        print(f"Stopped, with {left} still to register. The next run goes on from here.", flush=True)
        raise
    table.end()
    return []


class _Table:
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
