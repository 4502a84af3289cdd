"""Each language that a schema registry can hold says here how it is registered."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from typing import TypeVar

from eventbook.model.graph import reached
from eventbook.model.location import Location
from eventbook.model.schema import Schema
from eventbook.model.writers import WriterSchema

_File = TypeVar("_File", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Registered:
    """This is the text that a registry gets. It depends on the contracts alone."""

    text: str
    location: Location
    imports: Mapping[str, "Registered"] = field(default_factory=dict)
    """Each is registered under its name here, as Confluent's serializers expect, and is then referred to."""


class Registrar(ABC):
    """One registrar serves one run, and may give the same `Registered` for a file that many schemas import."""

    @abstractmethod
    def record_name(self, schema: Schema, event_type: str) -> str | None:
        """Gives the name that a serializer's record name strategy takes from the schema."""

    @abstractmethod
    def registered(self, schema: Schema, record_name: str | None) -> Registered:
        """`record_name` is given where a serializer has to find it in the text."""

    @abstractmethod
    def stands_for(self, theirs: WriterSchema, schema: Schema) -> bool:
        """Says whether another tool has registered this very schema, in other text or with other references."""


def after_their_imports(
    main: _File, imports: Callable[[_File], Iterable[_File]], done: Container[_File] = ()
) -> list[_File]:
    """Gives `main` and all that it leads to, apart from those that are `done`."""
    if main in done:
        return []

    def left(file: _File) -> list[_File]:
        return [one for one in imports(file) if one not in done]

    return list(TopologicalSorter({one: left(one) for one in reached([main], left, lambda one: one)}).static_order())
