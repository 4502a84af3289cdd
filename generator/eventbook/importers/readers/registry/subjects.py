"""Holds what an import needs of a registry, whether it is asked or has been exported to files."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from eventbook.registry.client import Stored, Text


class Subjects(Protocol):
    """These are the calls of the registry's client that only read. What is soft-deleted is not listed."""

    def subjects(self) -> list[str]: ...

    def versions(self, subject: str) -> list[int]: ...

    def version(self, subject: str, version: int = ..., /) -> Stored | None: ...

    def referenced(self, text: Text) -> dict[str, Stored]: ...

    def level(self, subject: str | None = None) -> str | None: ...


class Held(NamedTuple):
    """This is one version of a subject, with all that it refers to by name."""

    stored: Stored
    references: Mapping[str, Stored]

    @property
    def language(self) -> str:
        return self.stored.schema_type or "AVRO"


def held(registry: Subjects, stored: Stored | None) -> Held | None:
    return Held(stored, registry.referenced(stored)) if stored else None
