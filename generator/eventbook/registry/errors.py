"""These are the ways in which a request to a registry fails."""

from eventbook.model.errors import UsageError
from eventbook.model.words import Phrase


class RegistryError(UsageError):
    """The registry cannot be used: it is out of reach, refuses the login, or answers what its API does not allow."""


class Refusal(RegistryError):
    """The registry understood a request and turned it down. `reason` is in its own words."""

    def __init__(self, url: str, status: int, code: int, reason: str) -> None:
        template = "The registry at {url} answers {status} (error {code}): {reason}"
        super().__init__(Phrase(template, url=url, status=status, code=code, reason=reason))
        self.status, self.code, self.reason = status, code, reason
