"""Judges each schema that a registry lacks against what it has, so a break is refused by every run."""

from collections.abc import Iterator, Set
from dataclasses import replace

from eventbook.cli.base import Base
from eventbook.cli.publish_history import History
from eventbook.evolution.gate import compare_schemas
from eventbook.files.base_tree import base_tree
from eventbook.loading.repository import Repository
from eventbook.model import progress
from eventbook.model.catalog import Catalog
from eventbook.model.errors import FindingsError
from eventbook.model.event import Event
from eventbook.model.finding import Finding, has_errors
from eventbook.model.rule_table import RULES
from eventbook.model.version import labelled
from eventbook.model.words import Phrase, names
from eventbook.model.writers import WriterSchema
from eventbook.registry.client import Stored
from eventbook.registry.reading import as_schema
from eventbook.registry.survey import Survey
from eventbook.schemas.publications import Publication

_BY_HAND = "If it is safe, run `eventbook publish` once without `--gate`. Until then, nothing is published."
_NOT_IN_GIT = f"Revert the change: a waiver counts only against a commit. {_BY_HAND}"


def breaks_since_published(source: Repository, head: Catalog, found: Survey) -> list[Finding]:
    """Gives the gate's errors, and a warning for each schema that passes without a commit to compare it with."""
    history = History(source, head, found)
    findings = [one for commit, events in history.bases.items() for one in _since(commit, events, source, head)]
    if has_errors(source.remarks()):  # a member's verdicts rest on its hub, and the report says what is wrong there
        wording = Phrase("The changes since the last publishing cannot be judged in this hub.")
        findings.append(replace(RULES["unpublished-break"].finding(wording), remedy=_BY_HAND))
    for one in progress.over(found.missing(), "Comparing with the registry"):
        is_untraced = any(event.label in history.untraced_events for event in one.events)
        if one.events and (is_untraced or one.subject in history.untraced_subjects):
            findings += _against_the_registry(found, one)
    return list({(one.rule, one.file, one.line, one.message): one for one in findings}.values())


def _since(commit: str, events: Set[Event], source: Repository, head: Catalog) -> list[Finding]:
    """What came with a sync counts too, or a hub would publish the break that its member was refused."""
    changes = Base(source, base_tree(source.folder, f"{commit}^!")).changes_to(head)
    labels = {name for event in events for name in (event.label, event.type)}
    errors = [one for one in changes if one.severity == "error" and _concerns(one, labels)]
    broken = sorted(event.label for event in events if any(_concerns(one, {event.label, event.type}) for one in errors))
    template = "The registry has {events} as of the commit {commit:.12}, and a break has been made since."
    wording = Phrase(template, events=names(broken, 5), commit=commit)
    return errors and [*errors, RULES["unpublished-break"].finding(wording)]


def _concerns(change: Finding, labels: Set[str]) -> bool:
    """The registry may have another event from a later commit, so its changes since this one say nothing."""
    return not change.event or not labels.isdisjoint(change.events or [labelled(change.event, change.version)])


def _against_the_registry(found: Survey, one: Publication) -> Iterator[Finding]:
    """The registry knows nothing of modes, consumers or waivers, so only what is safe in both directions passes."""
    if not (theirs := _newest_of_others(found, one.subject)):
        return
    for event in one.events:
        try:
            errors = _breaks_of(found.registry.resolved(theirs), one, event)
            verdict = Phrase("breaks it." if errors else "was compared with the registry's text, and is compatible.")
            passes = not errors
        except FindingsError as error:
            verdict = Phrase("cannot be compared with it. {why}", why=error.findings[0].wording)
            errors, passes = [], False
        template = "No commit has version {theirs.version} of `{theirs.subject}`. `{event.label}` {verdict}"
        wording = Phrase(template, theirs=theirs, event=event, verdict=verdict)
        rule, remedy = ("registry-ahead", None) if passes else ("unpublished-break", _NOT_IN_GIT)
        for each in (*errors, RULES[rule].finding(wording)):
            advice = remedy if each.rule == rule else None  # a break's own remedy is a waiver
            yield replace(each, file=event.location.file, line=event.location.line, remedy=advice)


def _breaks_of(theirs: WriterSchema, one: Publication, event: Event) -> list[Finding]:
    assert event.message
    old = as_schema(theirs, one.registrar.record_name(event.message, event.type))
    changes = compare_schemas(old, event.message.sent_as(event.content_type), "full")
    return [change for change in changes if change.severity == "error"]


def _newest_of_others(found: Survey, name: str) -> Stored | None:
    """A version that the catalog still has belongs to another event in the subject."""
    subject = found.subjects[name]
    ours = {found.stored[one].version for one in subject.wanted if one in found.stored}
    others = set(found.registry.versions(name) if subject.latest else ()) - ours
    return found.registry.version(name, max(others)) if others else None
