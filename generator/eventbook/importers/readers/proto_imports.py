"""Finds the files that a source's .proto files import. The compiler's search path is not known, so it searches."""

import posixpath
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath

from eventbook.importers.model import PROTOBUF
from eventbook.importers.readers.places import WEB, key_of
from eventbook.importers.readers.proto_files import ProtoFile, common_file, imports_in, name_near
from eventbook.importers.readers.sources import SourceFiles, value_at
from eventbook.model.errors import FindingsError
from eventbook.model.graph import reached
from eventbook.model.grouping import grouped
from eventbook.model.location import Location
from eventbook.schemas.protobuf.asyncapi import sources_in


class ProtoImports:
    def __init__(self, files: SourceFiles) -> None:
        self._files = files
        self._by_key: dict[str, ProtoFile] = {}

    def file(self, key: str) -> ProtoFile:
        """Gives a file of the source with all that it imports. Raises `FindingsError`."""
        if key not in self._by_key:
            inside = posixpath.relpath(f"/{key}", f"/{self._files.folder_key}")
            name = posixpath.basename(key.partition("?")[0]) if inside.startswith("../") else inside
            self._by_key[key] = self.completed(ProtoFile(name, self._files.document(key).data), key)
        return self._by_key[key]

    def completed(self, main: ProtoFile, key: str) -> ProtoFile:
        """Finds the imports of a text that stands in the file `key`. One that is not found stays out."""
        if key.lower().endswith(PROTOBUF):
            self._by_key[key] = main  # an import may lead back to it
        pending = [(main, key)]
        for importer, place in pending:
            for name in imports_in(importer.text):
                found = self._nearby(name, place) or self._anywhere(name, place)
                if found and found not in self._by_key:
                    text = self._files.document(found).data
                    self._by_key[found] = ProtoFile(name_near(importer, place, found, name), text)
                    pending.append((self._by_key[found], found))
                if other := self._by_key[found] if found else common_file(name):
                    importer.imports[name] = other
        return main

    def carried(self, payload: Location) -> tuple[ProtoFile, str] | None:
        """Gives the file and the message of a payload in eventbook's own document, which carries all its files."""
        sources = sources_in(value_at(payload), value_at(Location(payload.source, ("components", "schemas"))))
        if sources is None:
            return None
        name = sources.main.removeprefix("events/").removeprefix("common/")
        files = {sources.main: ProtoFile(name, sources.texts[sources.main])}
        for place in reached([sources.main], lambda one: sources.imports[one].values(), str):
            for name, found in sources.imports[place].items():
                other = ProtoFile(name_near(files[place], place, found, name), sources.texts[found])
                files[place].imports[name] = files.setdefault(found, other)
        return files[sources.main], sources.message

    def _nearby(self, name: str, place: str) -> str | None:
        """Looks as a catalog does."""
        if not name.lower().endswith(PROTOBUF) or "\0" in name:
            return None
        if place.startswith(WEB):
            return self._fetched(name, place)
        tried = (posixpath.normpath(f"{folder}/{name}") for folder in PurePosixPath(place).parents)
        return next((path for path in tried if path != place and self._files.find(path)), None)

    def _fetched(self, name: str, place: str) -> str | None:
        address = PurePosixPath("/" + place.partition("?")[0].split("/", 3)[-1])
        server = "/".join(place.split("/", 3)[:3])
        for url in (server + posixpath.normpath(posixpath.join(folder, name)) for folder in address.parents):
            with suppress(FindingsError):
                if url != place and self._files.peek(url):
                    return url
        return None

    def _anywhere(self, name: str, place: str) -> str | None:
        """Takes the nearest file whose path ends in the name, unless an equally near one differs from it."""
        named = () if place.startswith(WEB) else self._by_base_name.get(posixpath.basename(name), ())
        others = [one for one in named if one != place]
        fitting = [one for one in others if one.endswith(f"/{name}")]
        fitting = fitting or [one for one in others if self._follows_its_address(name, one)]
        by_nearness = grouped((len(PurePosixPath(posixpath.commonpath([one, place])).parts), one) for one in fitting)
        nearest = by_nearness[max(by_nearness)] if fitting else []
        return nearest[0] if len({self._files.document(one).data for one in nearest}) == 1 else None

    def _follows_its_address(self, name: str, key: str) -> bool:
        """Go's projects write `github.com/shop/orders/api/money.proto` for their own `api/money.proto`."""
        inside = posixpath.relpath(f"/{key}", f"/{self._files.repository_key}")
        return "/" in inside and name.endswith(f"/{inside}") and not common_file(name)

    @cached_property
    def _by_base_name(self) -> dict[str, list[str]]:
        paths = self._files.files_below(self._files.repository_key, (PROTOBUF,))
        return grouped(
            (one.name, key_of(one)) for one in paths if not any(map(one.is_relative_to, self._files.generated))
        )
