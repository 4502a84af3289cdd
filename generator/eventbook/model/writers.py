"""A framed message names, by an id, the schema that it was written with."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import NamedTuple
from uuid import UUID

SchemaId = int | UUID
"""A payload's prefix holds a number, and a header a number or a GUID."""


class WriterSchema(NamedTuple):
    """This is a schema as a registry holds it."""

    language: str
    """This is the name of its `Language`."""
    text: str
    references: Mapping[str, str] = MappingProxyType({})
    """Gives the text of each schema that it needs, however indirectly, by the name under which it is referred to."""


Writers = Callable[[SchemaId], WriterSchema | None]
"""Gives the schema that has an id, or `None` if none has."""
