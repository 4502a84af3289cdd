"""Registers each event version's whole message in a schema registry, and prints its subject, version and id.
It asks about compatibility before it writes, never deletes, and changes nothing when it is run again."""

import argparse
import sys

from eventbook.cli.common import events_named, opened, report
from eventbook.cli.publish_table import Table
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
from eventbook.schemas.publications import is_publishable, publications, why_no_registry_holds

EXAMPLES = """\
examples:
  eventbook publish --dry-run                               the plan, and what the registry would refuse
  eventbook publish                                         to `registry.url` in catalog.yaml
  eventbook publish --registry https://staging.example.com  to another environment
  eventbook publish --gate                                  in a pipeline: publish only what the gate passes
  eventbook publish --check                                 exit 1 if the registry and Git differ
  eventbook publish --print OrderPlaced@2 > order.json      what is registered, for a serializer to look up

credentials: EVENTBOOK_REGISTRY_USER and _PASSWORD, or _TOKEN; _CERT, _KEY and _KEY_PASSWORD; _CA
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--registry", metavar="URL", help="the registry (default: `registry.url` in catalog.yaml)")
    gate = "refuse a break that has been made since the last commit whose schemas the registry has"
    parser.add_argument("--gate", action="store_true", help=gate)
    writes_nothing = parser.add_mutually_exclusive_group()
    writes_nothing.add_argument("--dry-run", action="store_true", help="list the plan, and write nothing")
    writes_nothing.add_argument(
        "--check", action="store_true", help="write nothing; exit 1 if the registry lacks a schema, or has a newer one"
    )
    writes_nothing.add_argument(
        "--print", metavar="EVENT[@VERSION]", help="print the text that a serializer needs, and ask no registry"
    )


def run(args: argparse.Namespace) -> int:
    source = opened(args)
    catalog = source.load()
    settings = catalog.settings.registry or RegistrySettings()
    if args.print is not None:
        return _print_text(events_named(publishable(catalog, source.tree), args.print)[-1], settings)
    url = settings.url if args.registry is None else args.registry
    if url is None:
        raise UsageError("No registry is named. Add `registry: {url: ..., subjects: ...}` to catalog.yaml.")
    with Registry(url) as registry:
        if findings := _obstacles(source, catalog):
            return report(findings, args, sys.stderr)
        events = [one for one in publishable(catalog, source.tree).events if source.answers_for(one.location.file)]
        found = survey(registry, publications(events, settings), all_levels=bool(settings.level))
        table = Table(found, skipped=[event for event in events if not is_publishable(event)])
        findings = list(wrong_latest(found, "error" if args.check else "warning"))
        if args.gate:
            from eventbook.cli.publish_gate import breaks_since_published

            findings += breaks_since_published(source, catalog, found)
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


def _print_text(event: Event, settings: RegistrySettings) -> int:
    if not is_publishable(event):
        cause = why_no_registry_holds(event) or "it has no subject, or its schema cannot be read"
        raise UsageError("`{event.label}` is not published: {cause}.", event=event, cause=cause)
    print(publications([event], settings)[-1].registered.text.rstrip("\n"))
    return 0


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
    if hit.rule.id == "subject-conflict":  # it is reported at only one of the two events
        events = (hit.event, hit.wording.arguments["usual"])
        return any(isinstance(one, Event) and source.answers_for(one.location.file) for one in events)
    if not hit.event or not source.answers_for(hit.event.location.file):
        return False
    if hit.rule.id == "secret-in-contract":
        message = hit.event.message if hit.event.subjects else None
        return bool(message and hit.where.file in (message.location.file, *message.dependencies))
    return Trait.STOPS_PUBLISHING in hit.rule.traits


def _publish(found: Survey, level: str | None, table: Table) -> list[Finding]:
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
