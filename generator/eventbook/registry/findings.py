"""Words what `publish` has to say about a registry."""

from collections.abc import Iterator

from eventbook.model.finding import Finding, Severity
from eventbook.model.rule_table import RULES
from eventbook.model.words import Phrase, Words, names
from eventbook.registry.errors import Refusal
from eventbook.registry.survey import Subject, Survey
from eventbook.schemas.publications import Publication


def _about(rule: str, one: Publication, wording: Words, severity: Severity | None = None) -> Finding:
    event = one.events[0] if one.events else None
    where, row = event.location if event else one.registered.location, RULES[rule]
    return Finding(
        rule=rule,
        severity=severity or row.severity,
        wording=wording,
        remedy=row.remedy,
        file=where.file,
        line=where.line,
        event=event.type if event else None,
        version=event.version if event else None,
    )


def _name(one: Publication) -> Phrase:
    return names(event.label for event in one.events) if one.events else Phrase("this imported file")


def incompatible(one: Publication, level: str | None, reason: Words) -> Finding:
    template = "The subject `{one.subject}` cannot take {name} at {level}. {reason}"
    named_level = Phrase("the level {level}", level=level) if level else "its level"
    wording = Phrase(template, one=one, name=_name(one), level=named_level, reason=reason)
    return _about("registry-incompatible", one, wording)


def invalid(one: Publication, refusal: Refusal) -> Finding:
    template = "The registry refuses {name} under `{one.subject}`, and says: {refusal.reason}"
    return _about("registry-refuses", one, Phrase(template, one=one, name=_name(one), refusal=refusal))


def unasked(one: Publication, cause: Words) -> Finding:
    template = "The registry cannot yet say whether `{one.subject}` takes {name}: {cause}."
    return _about("registry-not-asked", one, Phrase(template, one=one, name=_name(one), cause=cause))


def lacking(survey: Survey, level: str | None) -> Iterator[Finding]:
    for one in survey.missing():
        wording = Phrase("The subject `{one.subject}` lacks the schema of {name}.", one=one, name=_name(one))
        yield _about("registry-behind", one, wording)
    for subject in survey.subjects.values():
        if level and subject.latest and subject.level != level:
            template = "The subject `{subject.name}` has the level {subject.level}, and not {level}."
            yield _about("registry-behind", subject.wanted[-1], Phrase(template, subject=subject, level=level))


def wrong_latest(survey: Survey, severity: Severity) -> Iterator[Finding]:
    """Serializers may use a subject's latest version. They never do for a file that is only imported."""
    for subject in survey.subjects.values():
        if subject.latest and (own := [one for one in subject.wanted if one.events]):
            yield from _ahead(survey, subject, severity)
            yield from _out_of_order(survey, own)


def _ahead(survey: Survey, subject: Subject, severity: Severity) -> Iterator[Finding]:
    assert subject.latest
    if survey.missing(subject.wanted):
        return
    newest = max(subject.wanted, key=lambda one: survey.stored[one].version)
    if (ours := survey.stored[newest].version) < subject.latest.version:
        template = (
            "The subject `{subject.name}` has version {subject.latest.version}, with the id {subject.latest.id}, "
            "which Git does not. The schema of {name} is its version {ours}."
        )
        wording = Phrase(template, subject=subject, name=_name(newest), ours=ours)
        yield _about("registry-ahead", newest, wording, severity=severity)


def _out_of_order(survey: Survey, own: list[Publication]) -> Iterator[Finding]:
    *earlier, last = own
    for one in earlier if last in survey.stored else ():
        is_later = one not in survey.stored or survey.stored[one].version > survey.stored[last].version
        old, new = one.events[-1], last.events[-1]
        if is_later and old.type == new.type and old.version < new.version:
            template = "In `{one.subject}`, the schema of {name} comes after that of {newer}."
            yield _about("registry-out-of-order", one, Phrase(template, one=one, name=_name(one), newer=_name(last)))
