"""Copies the schemas out of a registry. Each keeps its own text, so that the registry still knows it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import urljoin

from eventbook.files.document import Document
from eventbook.files.editor import references_in, with_changes
from eventbook.importers.model import AVRO, PROTOBUF, SHARED, Imported, ImportedSchema
from eventbook.importers.proto_outline import outline_of
from eventbook.importers.readers.avro_files import Found, completed, definitions_in, names_in, own_types
from eventbook.importers.readers.places import bare_name
from eventbook.importers.readers.proto_files import ProtoFile, ProtoFiles, bundled
from eventbook.importers.readers.registry.subjects import Held
from eventbook.importers.values import free_name, mapping, scalar
from eventbook.model.errors import FindingsError
from eventbook.model.grouping import grouped
from eventbook.model.location import Pointer
from eventbook.registry.client import Stored
from eventbook.render.names import slug
from eventbook.schemas.protobuf.reprinted import as_written


class RegistrySchemas:
    def __init__(self, into: Imported, wanted: Sequence[Held]) -> None:
        """`wanted` holds all that will be asked for, since what one may share depends on the others."""
        self._shared, self._protos = into.shared, ProtoFiles(into)
        self._documents: dict[str, Document] = {}
        self._keys: dict[object, str] = {}
        self._taken: set[str] = set()
        users = Counter(one.stored.schema for one in wanted if one.language == "PROTOBUF")
        self._proto_names = {
            text: (outline_of(text).package or "events") + PROTOBUF for text in users if users[text] > 1
        }
        """A file that serves several events, or that others import, is named after none of its events."""
        self._proto_names |= {other.schema: name for one in wanted for name, other in one.references.items()}
        avro = {other for one in wanted if one.language == "AVRO" for other in one.references.values()}
        own = {one.stored for one in wanted if one.language == "AVRO"}
        texts = grouped((name, one.schema) for one in avro for name in self._avro_names(one))
        events = {name for one in own for name in self._avro_names(one)}
        self._contested = {name for name, found in texts.items() if len(set(found)) > 1} | events
        """A catalog finds an Avro type by its name alone, so these cannot have files of their own."""

    def document(self, stored: Stored) -> Document:
        """Raises `FindingsError`."""
        if stored.schema not in self._documents:
            self._documents[stored.schema] = Document(stored.subject, stored.schema, is_yaml=False)
        return self._documents[stored.schema]

    def schema(self, one: Held, message: str, stem: str) -> ImportedSchema:
        """`message` and `stem` name a message in a .proto, and that file. Raises `FindingsError`."""
        if one.language == "PROTOBUF":
            main = ProtoFile(self._proto_names.get(one.stored.schema, stem + PROTOBUF), _as_written(one.stored.schema))
            texts = {name: _as_written(other.schema) for name, other in one.references.items()}
            return self._protos.schema(bundled(main, texts), message)
        return self._avro(one) if one.language == "AVRO" else self._json(one)

    def _key(self, name: str, content: object) -> str:
        if content not in self._keys:
            self._keys[content] = key = free_name(slug(name), self._taken)
            self._taken.add(key)
        return self._keys[content]

    def _avro_names(self, stored: Stored) -> list[str]:
        with suppress(FindingsError):  # reported when it is copied
            return own_types(self.document(stored).data)
        return []

    def _avro(self, one: Held) -> ImportedSchema:
        main, *others = map(self.document, (one.stored, *one.references.values()))
        files = {name: other for other in others for name in own_types(other.data)}
        needs = {file: {name for name, written, _ in names_in(file) if not written} for file in (main, *others)}
        needs = {file: names - {found.name for found in definitions_in(file)} for file, names in needs.items()}
        if self._contested.isdisjoint(files) and all(names <= files.keys() for names in needs.values()):
            keys = {file: self._key(name.rpartition(".")[2], file.text) for name, file in files.items()}
            uses = {file: sorted({keys[files[name]] for name in names}) for file, names in needs.items()}
            self._shared |= {key: ImportedSchema(file.data, AVRO, uses[file]) for file, key in keys.items()}
            return ImportedSchema(main.data, AVRO, uses[main])
        types = {found.name: found.written for other in others for found in definitions_in(other)}

        def find(name: str) -> Found | None:
            return Found(types[name], find) if name in types else None

        try:
            return ImportedSchema(completed(main.data, find), AVRO)
        except RecursionError:
            message = "Types are nested too deeply to follow."
            raise FindingsError.in_file(main.file, 1, "limit-exceeded", message) from None

    def _json(self, one: Held) -> ImportedSchema:
        """A reference is one file for all who use it, as long as its own references are the same too."""
        keys: dict[str, str] = {}
        for name, other in one.references.items():
            inside = tuple(keys.get(reference.name, reference) for reference in other.references or ())
            keys[name] = self._key(bare_name(name.partition("#")[0]), (other.schema, inside))
        self._shared |= {keys[name]: self._linked(other, keys) for name, other in one.references.items()}
        return self._linked(one.stored, keys)

    def _linked(self, stored: Stored, keys: Mapping[str, str]) -> ImportedSchema:
        content: Any = self.document(stored).data
        base = scalar(mapping(content).get("$id"))
        targets = {_absolute(base, name): key for name, key in keys.items()} | dict(keys)
        links: dict[Pointer, str] = {}
        for pointer, reference in references_in(content) if keys else ():
            uri, mark, fragment = reference.partition("#")
            if uri and (key := targets.get(uri) or targets.get(_absolute(base, uri)) or targets.get(reference)):
                links[pointer] = SHARED + key + mark + fragment
        uses = dict.fromkeys(link.removeprefix(SHARED).partition("#")[0] for link in links.values())
        return ImportedSchema(with_changes(content, links) if links else content, uses=list(uses))


_as_written = lru_cache(maxsize=1024)(as_written)


def _absolute(base: str, reference: str) -> str:
    try:
        return urljoin(base, reference)
    except ValueError:
        return reference
