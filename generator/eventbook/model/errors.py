"""These errors are meant for users. The command line prints them without a traceback."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

from eventbook.model.finding import Finding, in_order
from eventbook.model.location import Location, WholeFile
from eventbook.model.words import Words, worded

if TYPE_CHECKING:
    from eventbook.model.catalog import Catalog


class EventbookError(Exception):
    """Every error that eventbook raises on purpose derives from this one."""


class UsageError(EventbookError):
    """The command could not run. The exit status is 2."""

    def __init__(self, wording: Words, /, **arguments: object) -> None:
        super().__init__(worded(wording, arguments))


def fault_at(where: Location, rule: str, wording: Words, remedy: str | None = None, /, **arguments: object) -> Finding:
    """Gives the finding for a fault in a user's file, to be gathered with others before any is raised."""
    return Finding(rule, "error", worded(wording, arguments), remedy, where.file, where.line)


class FindingsError(EventbookError):
    """Users' files have faults. The exit status is 1."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = in_order(dict.fromkeys(findings))
        super().__init__("\n".join(f"{one.file}:{one.line or 1}: {one.message}" for one in self.findings))

    @classmethod
    def at(cls, where: Location, rule: str, wording: Words, remedy: str | None = None, /, **arguments: object) -> Self:
        return cls([fault_at(where, rule, wording, remedy, **arguments)])

    @classmethod
    def in_file(
        cls, file: str, line: int, rule: str, wording: Words, remedy: str | None = None, /, **arguments: object
    ) -> Self:
        return cls.at(Location(WholeFile(file, line=line)), rule, wording, remedy, **arguments)


class LoadError(FindingsError):
    """Some contracts cannot be read. `partial` holds the ones that could."""

    def __init__(self, findings: Iterable[Finding], partial: "Catalog") -> None:
        super().__init__(findings)
        self.partial = partial
