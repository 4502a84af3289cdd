"""Follows the references between the files of a source."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin

from eventbook.importers.model import PROTOBUF
from eventbook.importers.proto_outline import NamedMessage
from eventbook.importers.readers.avro_files import type_named
from eventbook.importers.readers.places import WEB
from eventbook.importers.readers.source_tree import SourceTree
from eventbook.importers.values import mapping, scalar, without_local_links
from eventbook.model import limits
from eventbook.model.errors import FindingsError
from eventbook.model.location import Location, Source
from eventbook.schemas.json_schema.reading.references import References, value_of

_STEP_BYTES = 100
"""Each value that is filled in counts as at least this much, which bounds the time too."""


class SourceFiles(SourceTree):
    """Gives a source's files, and what their references point at."""

    def __init__(self, source: Path, allow_remote: bool) -> None:
        super().__init__(source)
        self._allow_remote = allow_remote
        self._references = References(self)
        self._targets: dict[tuple[Source, str], Location] = {}

    def resolve(self, reference: Any, where: Location) -> Location:
        """Gives what the reference at `where` points at. Raises `FindingsError`."""
        try:
            return self._as_written(reference, where)
        except FindingsError:
            if isinstance(reference, str) and (meant := self._as_meant(reference, where)):
                return meant
            raise

    def target(self, reference: Any, where: Location) -> Location:
        """Works like `resolve`, for a reference that the source needs."""
        try:
            return self.resolve(reference, where)
        except FindingsError as error:
            if not str(reference).startswith(WEB):
                self.refuse(error)
            raise

    def _as_meant(self, reference: str, where: Location) -> Location | None:
        """Follows two kinds of reference that are no JSON pointers from the file's root, but that tools write."""
        uri, _, fragment = reference.partition("#")
        if not uri and fragment.startswith("/"):  # a schema pasted into a document still points from its own root
            roots = (Location(where.source, where.pointer[:length]) for length in range(1, len(where.pointer)))
            places = (root.at(*fragment.split("/")[1:]) for root in roots)
            if pasted := next((place for place in places if value_at(place) is not None), None):
                return pasted
        with suppress(FindingsError):
            return type_named(self._as_written(uri, where).source, unquote(fragment)) if fragment else None
        return None

    def _as_written(self, reference: Any, where: Location) -> Location:
        if not isinstance(reference, str):
            remedy = "In YAML, quote a reference that starts with `#`."
            raise FindingsError.at(where, "invalid-value", "A reference must be text.", remedy)
        uri, _, fragment = reference.partition("#")
        if fragment and uri.lower().endswith(PROTOBUF):
            file = self._as_written(uri, where).source
            return Location(NamedMessage(file.file, file.data, unquote(fragment).strip("/.").replace("/", ".")))
        if not uri and fragment.startswith(("/components/", "/channels/")):
            if (where.source, fragment) not in self._targets:
                self._targets[where.source, fragment] = self._references.follow(Location(where.source), fragment, where)
            return self._targets[where.source, fragment]
        if not uri or not where.file.startswith(WEB):
            try:
                return self._references.resolve(reference, where)
            except FindingsError as error:
                if "missing_file" in error.findings[0].arguments:
                    raise FindingsError.at(
                        where,
                        "dangling-reference",
                        "`{uri}` names no file.",
                        "Correct the path, or add the file.",
                        uri=uri,
                    ) from None
                if not uri.startswith(WEB):
                    raise
        url = uri if uri.startswith(WEB) else urljoin(self.addresses[where.file], uri.replace("[", "%5B"))
        if not url.startswith(WEB):
            raise FindingsError.at(where, "remote-reference", "`{uri}` is not an HTTP address.", uri=uri)
        if not self._allow_remote:
            remedy = "Pass --allow-remote to fetch it."
            raise FindingsError.at(where, "remote-reference", "`{url}` is remote.", remedy, url=url)
        return self._references.follow(Location(self.document(url)), fragment, where)

    def _chain(self, where: Location) -> Iterator[Location]:
        seen: set[Location] = set()
        while where not in seen and len(seen) <= limits.REFERENCE_CHAIN:
            yield where
            value = value_at(where)
            if not isinstance(value, dict) or "$ref" not in value:
                return
            seen.add(where)
            where = self.target(value["$ref"], where.at("$ref"))
        raise FindingsError.at(where, "dangling-reference", "Its references lead in a circle.")

    def trail(self, where: Location) -> list[Location]:
        """Gives `where`, and each place that its references lead through, as far as they can be followed."""
        found: list[Location] = []
        with suppress(FindingsError):
            found.extend(self._chain(where))
        return found

    def follow(self, where: Location) -> Location:
        """Gives the place that holds the value. Raises `FindingsError`."""
        *_, last = self._chain(where)
        return last

    def value(self, where: Location) -> Any:
        value = value_at(where)
        return value_at(self.follow(where)) if isinstance(value, dict) and "$ref" in value else value

    def prose(self, where: Location) -> str:
        """Gives text, which may be a reference to a Markdown file."""
        return without_local_links(scalar(self.value(where)))

    def inlined(self, where: Location, *, is_data: bool = False) -> Any:
        """Gives a value with all its references replaced. In data, `$ref` beside other keys is a key like them."""
        room = limits.FILE_BYTES

        def copy(place: Location, within: tuple[Location, ...]) -> Any:
            nonlocal room
            if not is_data or mapping(value_at(place)).keys() == {"$ref"}:
                place = self.follow(place)
            value = value_at(place)
            is_whole = "'$ref'" not in (text := repr(value)) or not isinstance(value, dict | list)
            room -= _STEP_BYTES + (len(text) if is_whole else 0)
            if room < 0 and within:
                raise FindingsError.at(where, "limit-exceeded", "With its references filled in, it is too large.")
            if is_whole:
                return value
            if place in within or len(within) > limits.NESTING:
                raise FindingsError.at(place, "dangling-reference", "Its references lead in a circle.")
            if isinstance(value, list):
                return [copy(place.at(index), (*within, place)) for index in range(len(value))]
            return {key: copy(place.at(key), (*within, place)) for key in value}

        return copy(where, ())


def value_at(where: Location) -> Any:
    """Gives `None` where there is nothing."""
    try:
        return value_of(where)
    except (LookupError, TypeError):
        return None
