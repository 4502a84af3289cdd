"""These are the ways in which a request to a registry fails."""

from http import HTTPStatus

from eventbook.model.errors import UsageError
from eventbook.model.words import Phrase


class RegistryError(UsageError):
    """The registry cannot be used: it is out of reach, refuses the login, or answers what its API does not allow."""


class UnknownCall(RegistryError):
    """The server has nothing at that path: the URL is wrong, or this registry lacks a part of the API."""


class Refusal(RegistryError):
    """The registry understood a request and turned it down. `reason` is in its own words."""

    def __init__(self, url: str, status: int, code: int, reason: str) -> None:
        template = "The registry at {url} answers {status} (error {code}): {reason}"
        super().__init__(Phrase(template, url=url, status=status, code=code, reason=reason))
        self.status, self.code, self.reason = status, code, reason

    @property
    def is_missing(self) -> bool:
        """A subject, a version, a schema or a setting does not exist."""
        return self.code in range(40401, 40500)

    @property
    def lacks_the_subject(self) -> bool:
        return self.code == 40401

    @property
    def is_about_the_schema(self) -> bool:
        """It is invalid there, too large, or in a language that the registry does not have."""
        return self.code in (422, 42201, 42209)

    @property
    def is_conflict(self) -> bool:
        return self.status == HTTPStatus.CONFLICT

    @property
    def is_forbidden(self) -> bool:
        return self.status == HTTPStatus.FORBIDDEN
