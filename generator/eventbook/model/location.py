"""A location says where a value was written."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from msgspec import Struct

Pointer = tuple[str | int, ...]


class Source(Protocol):
    """A source is a parsed JSON or YAML file."""

    @property
    def file(self) -> str:
        """Gives its POSIX path from the repository's root."""

    @property
    def data(self) -> Any: ...

    def line_of(self, pointer: Pointer) -> int:
        """Gives the line of the value at `pointer`, or of its nearest ancestor that exists."""


class WholeFile(NamedTuple):
    """Stands for a source with no positions inside it, such as text or a file that cannot be parsed."""

    file: str
    data: Any = None
    line: int = 1

    def line_of(self, pointer: Pointer) -> int:
        return self.line


class TextFile(NamedTuple):
    """This is a schema that is neither JSON nor YAML, with its language's way of taking secrets out of it."""

    file: str
    data: str
    without_secrets: Callable[[str], str]

    def line_of(self, pointer: Pointer) -> int:
        return 1


class Location(Struct, frozen=True, gc=False):
    """Points at a value in a file. Its line is worked out only when someone asks.

    The garbage collector skips locations, so a source must not keep one of its own.
    """

    source: Source
    pointer: Pointer = ()

    @property
    def file(self) -> str:
        return self.source.file

    @property
    def line(self) -> int:
        return self.source.line_of(self.pointer)

    def at(self, *steps: str | int) -> "Location":
        return Location(self.source, self.pointer + steps)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"
