"""Asks a registry, before anything is written, whether it would take the schemas that it lacks."""

from collections.abc import Iterator, Sequence

from eventbook.model.finding import Finding
from eventbook.model.registry import directions_of, is_transitive
from eventbook.model.words import Phrase
from eventbook.registry.errors import Refusal
from eventbook.registry.findings import incompatible, invalid, unasked
from eventbook.registry.parallel import for_each
from eventbook.registry.survey import Subject, Survey
from eventbook.schemas.publications import Publication, breaks_among


def objections(survey: Survey, subjects: Sequence[Subject], level: str | None) -> list[Finding]:
    """`level` is the one that the subjects are to have, if the catalog states one."""
    growing = [subject for subject in subjects if survey.missing(subject.wanted)]
    answers = for_each(lambda one: list(_of_registry(survey, one, level)), growing, "Asking about compatibility")
    return [*(one for own in answers for one in own), *(one for own in growing for one in _our_own(survey, own, level))]


def _our_own(survey: Survey, subject: Subject, level: str | None) -> Iterator[Finding]:
    """The API compares a schema only with one that is registered, and so never two new ones."""
    if level := level or subject.level:
        for later, cause in breaks_among(survey.missing(subject.wanted), level):
            yield incompatible(later, level, Phrase("{cause}.", cause=cause))


def _of_registry(survey: Survey, subject: Subject, level: str | None) -> Iterator[Finding]:
    level = level or subject.level
    is_binding = _is_no_stricter(subject.level, level)
    transitive = bool(level and is_transitive(level))
    versions: Sequence[int] = [subject.latest.version] if subject.latest else []
    if transitive and versions:
        versions = survey.registry.versions(subject.name)[::-1]
    for index, publication in enumerate(survey.missing(subject.wanted)):
        against = versions if is_binding and (index == 0 or transitive) else ()
        if finding := _ask(survey, publication, against, level):
            yield finding
        elif not (level and directions_of(level)):
            continue
        elif index > 0:
            yield unasked(publication, "it can compare two new schemas only once the first of them is there")
        elif versions and level != subject.level:
            yield unasked(publication, Phrase("it judges by {level} only once that level is set", level=level))


def _is_no_stricter(present: str | None, wanted: str | None) -> bool:
    """An objection at the present level may be none at the level that is about to be set."""
    if not (present and wanted):
        return True
    return directions_of(present) <= directions_of(wanted) and is_transitive(present) <= is_transitive(wanted)


def _ask(survey: Survey, publication: Publication, versions: Sequence[int], level: str | None) -> Finding | None:
    exact = survey.text_of(publication)
    if text := exact or survey.text_of(publication, approximately=True):
        try:
            if not versions:
                survey.registry.try_out(publication.subject, text)
            for version in versions:
                if reasons := survey.registry.objections(publication.subject, text, version):
                    said = Phrase("Against version {version}, it says: {why}", version=version, why="; ".join(reasons))
                    return incompatible(publication, level, said)
            return None
        except Refusal as refusal:
            if not refusal.is_about_the_schema:
                raise
            if exact:
                return invalid(publication, refusal)
    return unasked(publication, "it can read the schema only once the imported files are there") if versions else None
