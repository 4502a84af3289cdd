"""Finds the events among the .proto files of a folder, and names them."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from eventbook.importers.proto_outline import Message, Outline, outline_of
from eventbook.importers.readers.file_names import lies_with_shared, name_and_version, package_version, without_versions
from eventbook.importers.readers.proto_files import ProtoFile
from eventbook.importers.readers.proto_messages import Uses, events_in, uses_in
from eventbook.model.graph import reached
from eventbook.model.version import Version
from eventbook.model.vocabulary import words_in
from eventbook.model.words import listed

_OTHER_PEOPLES = {"third_party", "third-party", "thirdparty", "vendor", "external"}
_LIBRARIES = ("google.api", "google.protobuf", "google.rpc", "google.type", "buf.validate", "validate", "gogoproto")
"""Projects keep copies of these packages among their own files."""
_SHOWN_NAMES = 10


class ProtoEvent(NamedTuple):
    path: Path
    message: Message | None
    name: str
    version: Version | None


class ProtoFolder:
    def __init__(self, files: Mapping[Path, ProtoFile], root_name: str) -> None:
        """`files` are keyed by their paths from the folder."""
        self._files, self._root_name = files, root_name
        known = reached(files.values(), lambda one: one.imports.values())
        self._outlines = {one: outline_of(one.text) for one in known}
        imported = {other for one in known for other in one.imports.values()}
        self._uses = uses_in(list(self._outlines.values()))
        found = list(self._found(self._uses, imported))
        found = found or list(self._found(self._uses._replace(in_calls=()), ()))  # what was given must hold something
        packages = {(one.name, one.version or Version.parse(1), self._package(one.path)) for one in found}
        clashing = {name for (name, _), count in Counter(one[:2] for one in packages).items() if count > 1}
        self.events = [
            one._replace(name=f"{self._package(one.path)}.{one.name}".lstrip(".")) if one.name in clashing else one
            for one in found
        ]

    def _package(self, path: Path) -> str:
        return without_versions(self._outlines[self._files[path]].package)

    def _found(self, uses: Uses, imported: Collection[ProtoFile]) -> Iterator[ProtoEvent]:
        for path, file in self._files.items():
            outline, is_imported = self._outlines[file], file in imported
            if len(self._files) > 1 and _holds_types(path, outline):
                continue
            name, version = name_and_version(self._root_name / path)
            version = version or package_version(outline.package)
            if not (outline.messages or outline.declares_more or is_imported):
                yield ProtoEvent(path, None, name, version)  # so that what is wrong with it gets reported
            for message in events_in(outline, uses, is_imported=is_imported):
                own, own_version = name_and_version(Path(message.name))
                yield ProtoEvent(
                    path, message, name if words_in(name) == words_in(own) else own, own_version or version
                )

    def notes(self) -> Iterator[str]:
        """Names the files that do not come along, and the messages that are neither events nor parts of others."""
        events = {(one.path, one.message and one.message.name) for one in self.events}
        kept = set(reached((self._files[one.path] for one in self.events), lambda one: one.imports.values()))
        if unused := [path.as_posix() for path, file in self._files.items() if file not in kept]:
            yield f"Protobuf files that hold no event, and that no event imports: {listed(unused, _SHOWN_NAMES)}."
        spare = [
            one.full_name
            for path, file in self._files.items()
            if file in kept and not _holds_types(path, self._outlines[file])
            for one in self._outlines[file].messages
            if (path, one.name) not in events and one.full_name not in self._uses.as_fields
        ]
        if spare:
            names = listed(spare, _SHOWN_NAMES, each="`{}`")
            yield f"Messages that come along in their files, but are not taken for events: {names}."


def _holds_types(path: Path, outline: Outline) -> bool:
    is_library = any(f"{outline.package}.".startswith(f"{one}.") for one in _LIBRARIES)
    is_library |= "/google/protobuf/" in f"/{path.as_posix()}"
    return is_library or lies_with_shared(path) or not _OTHER_PEOPLES.isdisjoint(map(str.lower, path.parts[:-1]))
