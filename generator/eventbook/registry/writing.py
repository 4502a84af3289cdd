"""Writes to a registry. Each write stands by itself, so a run that stops is finished by the next."""

import time

from eventbook.model.errors import FindingsError
from eventbook.model.words import Phrase
from eventbook.registry import connection
from eventbook.registry.errors import Refusal, RegistryError
from eventbook.registry.findings import incompatible, invalid
from eventbook.registry.survey import Subject, Survey
from eventbook.schemas.publications import Publication


def set_level(survey: Survey, subject: Subject, level: str) -> None:
    survey.registry.set_level(subject.name, level)
    subject.level = level


def register(survey: Survey, publication: Publication) -> None:
    """Raises `FindingsError` if the registry turns the schema down."""
    registry, text = survey.registry, survey.text_of(publication)
    assert text
    try:
        schema_id = registry.register(publication.subject, text)
    except Refusal as refusal:
        if refusal.is_conflict:
            said = Phrase("It says: {refusal.reason}", refusal=refusal)
            raise FindingsError([incompatible(publication, survey.subjects[publication.subject].level, said)]) from None
        if refusal.is_about_the_schema:
            raise FindingsError([invalid(publication, refusal)]) from None
        template = "The schema of {subject!r} was not registered. {refusal}"
        raise RegistryError(template, subject=publication.subject, refusal=refusal) from None
    for attempt in range(connection.ATTEMPTS):  # the node that answers may not have heard of the write yet
        time.sleep(attempt * connection.FIRST_PAUSE_SECONDS)
        if stored := survey.look_up(publication):
            survey.stored[publication] = stored
            return
    template = (
        "The registry at {url} gave the id {id} to the schema of {subject!r}, but does not find that schema there."
    )
    raise RegistryError(template, url=registry.url, id=schema_id, subject=publication.subject)
