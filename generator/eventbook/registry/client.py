"""Holds the calls of Confluent's Schema Registry API that eventbook makes. None of them deletes."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import Literal, Self, TypeVar
from urllib.parse import quote

import msgspec

from eventbook.model import limits
from eventbook.model.registry import context_of
from eventbook.model.writers import SchemaId, WriterSchema
from eventbook.registry.connection import Connection
from eventbook.registry.errors import Refusal, RegistryError, UnknownCall
from eventbook.schemas.languages import BY_REGISTRY_TYPE

T = TypeVar("T")

_PAGE = 1_000


class Reference(msgspec.Struct, frozen=True):
    """A schema imports another subject's version under `name`."""

    name: str
    subject: str
    version: int


class Text(msgspec.Struct, frozen=True, omit_defaults=True, kw_only=True, rename="camel"):
    """This is a schema as the API carries it."""

    schema: str
    schema_type: str | None = None
    """Without one, it is Avro."""
    references: tuple[Reference, ...] | None = None


class Stored(Text, frozen=True, kw_only=True):
    """This is one version of a subject."""

    subject: str
    version: int
    id: int


class Place(msgspec.Struct, frozen=True, order=True):
    subject: str
    version: int


class _Id(msgspec.Struct):
    id: int


class _Verdict(msgspec.Struct):
    is_compatible: bool
    messages: list[str] | None = None


class _Config(msgspec.Struct, rename="camel"):
    compatibility_level: str | None = None


class Registry:
    """Any call may raise `RegistryError`. It is safe to call from many threads, and is closed by a `with` block."""

    def __init__(self, url: str, environment: Mapping[str, str] = os.environ) -> None:
        self._connection = Connection(url, environment)
        self.url = self._connection.url
        self._by_id: dict[SchemaId, WriterSchema] = {}
        self._by_place: dict[Place, Stored] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def subjects(self, *, deleted: bool = False) -> list[str]:
        """With `deleted`, here and below, what is soft-deleted counts too."""
        return sorted(self._all("subjects", list[str], deleted))

    def versions(self, subject: str, *, deleted: bool = False) -> list[int]:
        """Gives the oldest first, and none for a subject that does not exist."""
        try:
            return sorted(self._all(f"subjects/{_segment(subject)}/versions", list[int], deleted))
        except Refusal as refusal:
            return _unless_missing(refusal, [])

    def version(
        self, subject: str, version: int | Literal["latest"] = "latest", *, deleted: bool = False
    ) -> Stored | None:
        return self._found("GET", f"subjects/{_segment(subject)}/versions/{version}", Stored, **_flags(deleted=deleted))

    def writer_schema(self, schema_id: SchemaId) -> WriterSchema | None:
        """Gives the schema with that id, or `None` if there is none. Only a schema that was found is remembered."""
        if schema_id not in self._by_id:
            text = self._found("GET", f"schemas/{'ids' if isinstance(schema_id, int) else 'guids'}/{schema_id}", Text)
            if text is None:
                return None
            self._by_id[schema_id] = self.resolved(text)
        return self._by_id[schema_id]

    def resolved(self, text: Text) -> WriterSchema:
        schema_type = text.schema_type or "AVRO"
        language = BY_REGISTRY_TYPE.get(schema_type)
        references = {name: stored.schema for name, stored in self.referenced(text).items()}
        return WriterSchema(language.name if language else self._connection.plain(schema_type), text.schema, references)

    def referenced(self, text: Text) -> dict[str, Stored]:
        return all_referenced(text, lambda place, _: self._at(place))

    def _at(self, place: Place) -> Stored:
        if place not in self._by_place:
            if not (stored := self.version(place.subject, place.version, deleted=True)):
                template = "A schema at {url} refers to version {place.version} of {place.subject!r}, which is gone."
                raise RegistryError(template, url=self.url, place=place)
            self._by_place[place] = stored
        return self._by_place[place]

    def find(self, subject: str, text: Text) -> Stored | None:
        """Gives the version that the registry takes for the same schema, as it does for a serializer."""
        return self._found("POST", f"subjects/{_segment(subject)}", Stored, text)

    def try_out(self, subject: str, text: Text) -> None:
        """Raises `Refusal` if the registry cannot read the schema. The subject need not exist."""
        path = f"compatibility/subjects/{_segment(subject)}/versions"
        try:
            self._connection.ask("POST", f"{path}/latest", _Verdict, text)
        except Refusal as refusal:
            if not refusal.is_missing:
                raise
            if refusal.lacks_the_subject:  # then it may not have looked at the schema
                with suppress(UnknownCall):  # not every registry has the call that needs no version
                    self._found("POST", path, _Verdict, text)

    def objections(self, subject: str, text: Text, version: int) -> list[str]:
        """Gives the registry's reasons why the schema cannot follow that version, at the subject's level."""
        path = f"compatibility/subjects/{_segment(subject)}/versions/{version}"
        # Asked for its reasons at once, Confluent would call a schema that it cannot read incompatible.
        verdict = self._found("POST", path, _Verdict, text)
        if verdict and not verdict.is_compatible and not verdict.messages:
            verdict = self._found("POST", path, _Verdict, text, **_flags(verbose=True))
        if not verdict or verdict.is_compatible:
            return []
        return [self._connection.plain(message) for message in verdict.messages or ["(no reason)"]]

    def level(self, subject: str | None = None, *, inherited: bool = False) -> str | None:
        """Gives a subject's own compatibility level, or else the `inherited` one. With no subject, the default."""
        path = "config" if subject is None else f"config/{_segment(subject)}"
        config = self._found("GET", path, _Config, **_flags(defaultToGlobal=inherited))
        return self._connection.plain(config.compatibility_level) if config and config.compatibility_level else None

    def register(self, subject: str, text: Text) -> int:
        """Gives the schema's id. A schema that the subject already has is not added again."""
        path = f"subjects/{_segment(subject)}/versions"
        return self._connection.ask("POST", path, _Id, text).id

    def set_level(self, subject: str, level: str) -> None:
        self._connection.ask("PUT", f"config/{_segment(subject)}", object, {"compatibility": level})

    def _found(self, method: str, path: str, expected: type[T], body: object = None, **query: str) -> T | None:
        try:
            return self._connection.ask(method, path, expected, body, **query)
        except Refusal as refusal:
            return _unless_missing(refusal, None)

    def _all(self, path: str, expected: type[list[T]], deleted: bool) -> list[T]:
        """A registry may cut a page shorter than was asked, or ignore paging. Only a page with no news is the last."""
        found: dict[T, None] = {}
        while len(found) <= limits.FILE_VALUES:
            known = len(found)
            page = self._connection.ask("GET", path, expected, offset=known, limit=_PAGE, **_flags(deleted=deleted))
            found.update(dict.fromkeys(page))
            if len(found) == known:
                return list(found)
        template = "A list at {url} is longer than the limit of {limit:,} items."
        raise RegistryError(template, url=self.url, limit=limits.FILE_VALUES)


def all_referenced(text: Text, fetch: Callable[[Place, Text], Stored]) -> dict[str, Stored]:
    """Gives all that a schema refers to, however indirectly, by name. Each comes after those that it needs.

    `fetch` is given a place, and the schema that refers to it. Where one name stands for two versions, the one that is
    nearer to `text` counts.
    """
    found: dict[str, Stored] = {}
    holders = [text]
    for holder in holders:
        for reference in holder.references or ():
            if reference.name not in found:
                found[reference.name] = fetch(Place(_beside(holder, reference.subject), reference.version), holder)
                holders.append(found[reference.name])
            if len(found) > limits.REGISTRY_REFERENCES:
                template = "A registered schema has more references than the limit of {limit:,}."
                raise RegistryError(template, limit=limits.REGISTRY_REFERENCES)
    needs = {name: [one.name for one in stored.references or ()] for name, stored in found.items()}
    try:
        return {name: found[name] for name in TopologicalSorter(needs).static_order()}
    except CycleError:
        return found  # JSON Schema allows a circle, and has no need of an order


def _segment(subject: str) -> str:
    """A name of dots alone would be a step in the path."""
    return quote(subject, safe="") if subject.strip(".") else subject.replace(".", "%2E")


def _flags(**flags: bool) -> dict[str, str]:
    return {name: "true" for name, is_set in flags.items() if is_set}


def _unless_missing(refusal: Refusal, missing: T) -> T:
    if not refusal.is_missing:
        raise refusal
    return missing


def _beside(text: Text, subject: str) -> str:
    """A reference that names no context is in the context of the schema that has it."""
    return context_of(text.subject) + subject if isinstance(text, Stored) and not context_of(subject) else subject
