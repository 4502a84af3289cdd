"""Reads a folder of schemas. Names and versions come from the files' and folders' names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from eventbook.files.editor import references_in
from eventbook.importers.model import AVRO, FOLDER_OF_SCHEMAS, PROTOBUF, Imported, ImportedEvent, ImportedSchema, stated
from eventbook.importers.proto_outline import NamedMessage
from eventbook.importers.readers.avro_files import (
    definitions_in,
    is_avro,
    is_avro_file,
    is_protocol,
    message_types,
    names_in,
)
from eventbook.importers.readers.extraction import Extractor
from eventbook.importers.readers.faults import reading_part
from eventbook.importers.readers.file_names import (
    SAYS_NOTHING,
    SUFFIXES,
    is_version,
    lies_with_shared,
    name_and_version,
)
from eventbook.importers.readers.folder_scan import read_if_sound
from eventbook.importers.readers.openapi_files import detail_type, event_schemas, is_openapi, schemas_in, why_no_events
from eventbook.importers.readers.places import bare_name
from eventbook.importers.readers.proto_folder import ProtoFolder
from eventbook.importers.readers.source_tree import is_schema
from eventbook.importers.readers.sources import SourceFiles, value_at
from eventbook.importers.values import add_sample, as_list, free_name, mapping, scalar
from eventbook.loading.forms import fold
from eventbook.model.errors import FindingsError
from eventbook.model.location import Location, Source
from eventbook.model.version import Version
from eventbook.model.words import listed
from eventbook.rules.grammar import is_fact
from eventbook.schemas.avro.names import same_text
from eventbook.schemas.embedding import holds_reference
from eventbook.schemas.json_schema.keywords import ANNOTATIONS, CONTAINERS, IDENTIFIERS
from eventbook.schemas.languages import SCHEMA_SUFFIXES, TEXT_SUFFIXES

_Named = tuple[str, Version | None]
_SHOWN_NAMES = 10
_SIGNS_OF_A_SCHEMA = re.compile(
    rb"""json-schema\.org|(?<!\w)(?:properties|\$defs|definitions|allOf|anyOf|oneOf|\$ref|openapi|SchemaName)["']?\s*:"""
    rb"""|type["']?\s*:\s*["']?(?:object|array|string|number|integer|boolean|record|enum|fixed)\b"""
)
_SAMPLE_PLACES = {"examples", "example", "samples", "sample"}
_SAMPLE_NAME = re.compile(r"[-_.](example|sample|valid)s?(?=$|\.|[-_][0-9])", re.IGNORECASE)


class SchemaFolderReader:
    def __init__(self, files: SourceFiles, root: Path, name: str) -> None:
        self._files, self._root, self._imported = files, root, Imported(FOLDER_OF_SCHEMAS, name)
        self._extractor = Extractor(files, self._imported)
        self._avro = self._extractor.avro
        self._avro_keys: dict[str, str] = {}

    def read(self, paths: Sequence[Path]) -> Imported:
        schemas, others = self._schemas_and_others(paths)
        protos = {path: schemas.pop(path) for path in list(schemas) if path.suffix.lower() == PROTOBUF}
        self._files.candidates = [source.file for source in schemas.values()]
        referred = {one for source in schemas.values() for one in self._refers_to(source)}
        used = {one.file for one in referred}
        texts = ((source, path.suffix.lower()) for path, source in schemas.items() if isinstance(source.data, str))
        files_in = self._extractor.includes.files_in
        included = {file for one, suffix in texts for file in files_in(one.data, one.file, suffix).values()}
        messages: dict[tuple[Path, Location], _Named] = {}
        by_path = {path: name_and_version(self._root.name / path) for path in schemas}
        versioned = {(name, path.parent) for path, (name, version) in by_path.items() if version}
        for path, source in schemas.items():
            named = by_path[path]
            if _is_list_of_types(source):
                found = [] if lies_with_shared(path) else self._listed(path, source, named[1], referred)
            elif events := event_schemas(source):
                is_shared = lies_with_shared(path)
                found = [] if is_shared else [(where, _identity(where, *named)) for where in events]
            else:
                found = [] if _is_fragment(path, source, named, used) else [(Location(source), named)]
            if path.stem in ("latest", "current") and (named[0], path.parent) in versioned:
                self._imported.notes.append(f"{path.as_posix()} is left out: it is taken for a copy of a version.")
                continue
            messages |= {(path, where): identity for where, identity in found}
            if not found and source.file not in used and source.file not in included:
                self._imported.notes.append(f"{path.as_posix()} is left out: it is a fragment that no schema uses.")
        self._imported.events = [
            self._event(*identity, where, used) for where, identity in _distinct(messages | self._in_protos(protos))
        ]
        self._note_unused_types(schemas, {where for _, where in messages})
        self._samples(others, used)
        return self._imported

    def _in_protos(self, protos: dict[Path, Source]) -> dict[tuple[Path, Location], _Named]:
        files = {path: self._extractor.proto_imports.file(source.file) for path, source in protos.items()}
        folder = ProtoFolder(files, self._root.name)
        self._imported.notes += folder.notes()
        return {
            (
                path,
                Location(NamedMessage(protos[path].file, protos[path].data, message.full_name if message else "")),
            ): (name, version)
            for path, message, name, version in folder.events
        }

    def _schemas_and_others(self, paths: Sequence[Path]) -> tuple[dict[Path, Source], dict[Path, Source]]:
        """Both are keyed by their paths from the folder."""
        schemas: dict[Path, Source] = {}
        others: dict[Path, Source] = {}
        for path in paths:
            if path.suffix.lower() in SUFFIXES or is_version(path.name):
                relative = path.relative_to(self._root)
                is_sample = _SAMPLE_NAME.search(path.name) or _SAMPLE_PLACES.intersection(relative.parts)
                is_named_schema = path.name.lower().endswith((*SCHEMA_SUFFIXES, ".avpr"))
                must_read = is_named_schema or (is_sample and "invalid" not in fold(path.name))
                signs = None if must_read and path.suffix.lower() != ".avro" else _SIGNS_OF_A_SCHEMA
                if source := read_if_sound(self._files, path, self._imported.notes, signs=signs):
                    is_json = is_schema(source.data) and (not is_sample or _describes_fields(source.data))
                    known = is_json or is_avro_file(source) or path.suffix.lower() in TEXT_SUFFIXES
                    known = bool(event_schemas(source)) if is_openapi(source) else known
                    (schemas if known else others)[relative] = source
        return schemas, others

    def _refers_to(self, source: Source) -> Iterator[Location]:
        """Gives the places in other files that a schema uses. A fault is reported when the schema is copied."""
        if is_avro_file(source):
            with suppress(FindingsError):
                yield from (one.location for one in self._avro.needed_by(source))
        for pointer, reference in references_in(source.data):
            if not reference.startswith("#") and "examples" not in pointer:
                with suppress(FindingsError):
                    if (target := self._files.target(reference, Location(source, pointer))).file != source.file:
                        yield target

    def _listed(
        self, path: Path, source: Source, version: Version | None, referred: set[Location]
    ) -> list[tuple[Location, _Named]]:
        """Gives the messages of a file that defines several Avro types."""
        if calls := mapping(mapping(source.data).get("messages")):
            names = listed(calls, _SHOWN_NAMES, each="`{}`")
            self._imported.notes.append(f"The calls of {path.as_posix()} are left out, as they are no events: {names}.")
        named = ((one.location, one.name.rpartition(".")[2]) for one in message_types(source))
        return [(where, (name, version)) for where, name in named if where not in referred or is_fact(name)]

    def _note_unused_types(self, schemas: dict[Path, Source], messages: set[Location]) -> None:
        kept = messages | self._extractor.copied
        for path, source in schemas.items():
            defined = definitions_in(source, nested=False) if _is_list_of_types(source) else []
            types = {one.location: one.name for one in defined} | {
                one: str(one.pointer[-1]) for one in schemas_in(source)
            }
            if 0 < len(unused := [name for where, name in types.items() if where not in kept]) < len(types):
                names = listed(unused, _SHOWN_NAMES, each="`{}`")
                self._imported.notes.append(f"Of {path.as_posix()}, the types that no event uses: {names}.")

    def _can_share(self, source: Source, seen: set[str]) -> bool:
        """A catalog finds a shared type by its name, so each must have one definition, in a file of its own."""
        seen.add(source.file)
        for name, written, where in self._avro.needed_by(source):
            if where.pointer or not all(
                same_text(written, one.written) for one in self._avro.definitions_of(name, where)
            ):
                return False
            if where.file not in seen and not self._can_share(where.source, seen):
                return False
        return not holds_reference(source.data)

    def _avro_uses(self, source: Source) -> list[str]:
        others = [one.location.source for one in self._avro.needed_by(source)]
        for other in others:
            if other.file not in self._avro_keys:
                self._avro_keys[other.file] = key = self._extractor.reserve(bare_name(other.file))
                self._imported.shared[key] = ImportedSchema(other.data, AVRO, self._avro_uses(other))
        return list(dict.fromkeys(self._avro_keys[other.file] for other in others))

    def _event(self, name: str, version: Version, where: Location, referred: set[str]) -> ImportedEvent:
        source, data = where.source, mapping(value_at(where))
        event = ImportedEvent(name, version, stated(semantic=scalar(data.get("description", data.get("doc")))))
        with reading_part(self._imported, event, "its schema", "schema"):
            if is_avro_file(source) and not where.pointer and self._can_share(source, set()):
                event.schema = ImportedSchema(source.data, AVRO, self._avro_uses(source))
            else:
                event.schema = self._extractor.read(where, shared=source.file in referred)
        if isinstance(source, NamedMessage):
            event.entry |= stated(semantic=source.comment)
        for example in as_list(data.get("examples")):
            add_sample(event, "", example)
        return event

    def _samples(self, others: dict[Path, Source], used: set[str]) -> None:
        by_name: dict[str, list[ImportedEvent]] = {}
        for event in self._imported.events:
            is_protobuf = event.schema and event.schema.suffix == PROTOBUF  # which may be named with its package
            for name in {event.type, event.type.rpartition(".")[2]} if is_protobuf else {event.type}:
                by_name.setdefault(fold(name), []).append(event)
        for path, source in others.items():
            stem = _SAMPLE_NAME.sub("", path.stem)
            folders = [part for part in path.parts[:-1] if part not in _SAMPLE_PLACES]
            spellings = [Path(*folders, f"{one}.json") for one in (stem, stem.rpartition(".")[0], "schema")]
            owners = [
                found
                for name, version in map(name_and_version, spellings)
                if len(found := [one for one in by_name.get(fold(name), ()) if version in (None, one.version)]) == 1
            ]
            if owners and "invalid" not in fold(path.name).replace(fold(owners[0][0].type), ""):
                label = stem.rpartition(".")[2] if stem != path.stem and "." in stem else ""
                add_sample(owners[0][0], label, source.data)
            elif source.file not in used:
                cause = why_no_events(source) if is_openapi(source) else "it is no schema, and no valid sample of one"
                self._imported.notes.append(f"{path.as_posix()} is left out: {cause}.")


def _identity(schema: Location, name: str, version: Version | None) -> _Named:
    """An EventBridge schema may name its event, where others have only the `name` and `version` in their paths."""
    stated_version = mapping(schema.source.data.get("info")).get("version")
    return detail_type(schema) or name, version or Version.in_message(stated_version)


def _describes_fields(schema: dict[str, Any]) -> bool:
    """A message may have a `type` or a `$schema` of its own, so those do not tell it from a schema."""
    return "properties" in schema or "openapi" in schema or "json-schema.org" in scalar(schema.get("$schema"))


def _distinct(named: dict[tuple[Path, Location], _Named]) -> Iterator[tuple[Location, tuple[str, Version]]]:
    """Two schemas with one name and version stay two, told apart by their folders."""
    wanted = {place: (name, version or Version.parse(1)) for place, (name, version) in named.items()}
    clashing = {name for (name, _), count in Counter(wanted.values()).items() if count > 1}
    taken: dict[Version, set[str]] = {}
    for (path, where), (name, version) in wanted.items():
        if name in clashing:
            folders = [part for part in path.parts[:-1] if part.lower() not in SAYS_NOTHING and part != name]
            name = ".".join([*(part for part in folders if not is_version(part)), name])
        name = free_name(name, taken.setdefault(version, set()))
        taken[version].add(name)
        yield where, (name, version)


def _is_list_of_types(source: Source) -> bool:
    """A list whose members use one another defines types. Any other list is a union."""
    if not (isinstance(source.data, list) and all(map(is_avro, source.data))):
        return is_protocol(source.data)
    members = {one.name for one in definitions_in(source, nested=False)}
    return any(name in members and not written for name, written, _ in names_in(source))


def _is_fragment(path: Path, source: Source, named: _Named, referred: set[str]) -> bool:
    """A fragment is no message: it is used as a part of other schemas, is filed as one, or holds only definitions."""
    data = mapping(source.data)
    if lies_with_shared(path):
        return True
    if any(key in data for key in CONTAINERS) and data.keys() <= {*CONTAINERS, *IDENTIFIERS, *ANNOTATIONS, "type"}:
        return True
    if data.get("type") in ("enum", "fixed") or (isinstance(source.data, list) and source.file in referred):
        return True
    # One event may build on another, and a name in the past tense marks an event.
    is_event = is_fact(named[0]) and data.get("type") in (None, "object", "record")
    return source.file in referred and not is_event
