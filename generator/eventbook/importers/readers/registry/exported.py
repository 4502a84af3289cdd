"""Reads subjects that were saved to files, as the registry's API gives them."""

from collections.abc import Iterable

import msgspec

from eventbook.importers.readers.sources import value_at
from eventbook.model.errors import FindingsError
from eventbook.model.grouping import grouped
from eventbook.model.location import Location
from eventbook.registry.client import Place, Stored, Text, all_referenced


class ExportedSubjects:
    """Answers as the registry would have. Raises `FindingsError`."""

    def __init__(self, places: Iterable[Location]) -> None:
        self._places = {_stored(where): where for where in places}
        by_subject = grouped((one.subject, one) for one in self._places)
        self._held = {subject: {one.version: one for one in stored} for subject, stored in by_subject.items()}

    def subjects(self) -> list[str]:
        return sorted(self._held)

    def versions(self, subject: str) -> list[int]:
        return sorted(self._held.get(subject, ()))

    def version(self, subject: str, version: int | None = None, /) -> Stored | None:
        held = self._held.get(subject, {})
        return held.get(max(held, default=0) if version is None else version)

    def referenced(self, text: Text) -> dict[str, Stored]:
        return all_referenced(text, self._at)

    def _at(self, place: Place, holder: Text) -> Stored:
        if stored := self.version(place.subject, place.version):
            return stored
        assert isinstance(holder, Stored)
        message = "This refers to version {place.version} of `{place.subject}`, which was not exported."
        raise FindingsError.at(self._places[holder], "dangling-reference", message, place=place)

    def level(self, subject: str | None = None) -> str | None:
        return None


def _stored(where: Location) -> Stored:
    try:
        return msgspec.convert(value_at(where), Stored)
    except msgspec.ValidationError as error:
        message = "This is not a subject's version as a registry gives it: {cause}."
        raise FindingsError.at(where, "invalid-value", message, cause=str(error)) from None
