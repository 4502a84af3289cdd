"""Copies schemas out of a source. What a schema refers to becomes a shared schema, once, however many use it."""

import posixpath
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from eventbook.files.document import Document
from eventbook.importers.model import AVRO, PROTOBUF, SHARED, Imported, ImportedEvent, ImportedSchema, stated
from eventbook.importers.proto_outline import NamedMessage, outline_of
from eventbook.importers.readers.avro_files import AVRO_SUFFIXES, is_avro, is_avro_file, is_protocol, message_types
from eventbook.importers.readers.avro_types import AvroTypes
from eventbook.importers.readers.dialects import as_json_schema
from eventbook.importers.readers.includes import Includes
from eventbook.importers.readers.places import bare_name, shown
from eventbook.importers.readers.proto_files import ProtoFile, ProtoFiles
from eventbook.importers.readers.proto_imports import ProtoImports
from eventbook.importers.readers.proto_messages import message_for
from eventbook.importers.readers.sources import SourceFiles, value_at
from eventbook.importers.values import free_name, mapping, scalar
from eventbook.model.errors import FindingsError
from eventbook.model.location import Location, Pointer, WholeFile
from eventbook.render.names import slug
from eventbook.schemas.avro.asyncapi import from_asyncapi
from eventbook.schemas.embedding import holds_reference
from eventbook.schemas.json_schema import keywords
from eventbook.schemas.json_schema.keywords import ANNOTATIONS, BOUNDS, CONTAINERS, REFERENCES, Node, draft_of
from eventbook.schemas.json_schema.reading.discriminator import Families, property_of
from eventbook.schemas.json_schema.reading.nullable import NULLABLE
from eventbook.schemas.languages import BY_NAME, DEFAULT_LANGUAGE, LANGUAGES, TEXT_SUFFIXES
from eventbook.schemas.library import event_schema_in

_NAMES_SCHEMAS = keywords.HOLDS_MAP | {*CONTAINERS, "dependencies"}
_ADDRESSES = frozenset({"$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor"})
_CONSTRAINTS = (keywords.HOLDS_SCHEMAS | keywords.HOLDS_DATA) - ANNOTATIONS
_COPIED_AS_THEY_ARE = ANNOTATIONS | {*BOUNDS, "type", "format", "const"}
_DRAFTS = {
    "draft-?0?4": "http://json-schema.org/draft-04/schema#",
    "draft-?0?6": "http://json-schema.org/draft-06/schema#",
    "draft-?0?7": "http://json-schema.org/draft-07/schema#",
    "2019-09": "https://json-schema.org/draft/2019-09/schema",
    "2020-12": "https://json-schema.org/draft/2020-12/schema",
}


class Extractor:
    def __init__(self, files: SourceFiles, into: Imported, *, follows_examples: bool = False) -> None:
        """With `follows_examples`, a `$ref` in a schema's example is a reference, as in AsyncAPI."""
        self._files, self._follows_examples = files, follows_examples
        self.avro = AvroTypes(files)
        self.proto_imports, self.proto_files = ProtoImports(files), ProtoFiles(into)
        self.includes = Includes(files, into)
        self._draft: str | None = None
        """The message that is being read names this draft in its `schemaFormat`."""
        self._into = into
        self._families = Families(files.resolve)
        self._keys: dict[Location, str] = {}
        self._names: set[str] = set()
        self._queue: list[Location] = []
        self._faults: dict[str, FindingsError] = {}
        self._sound: set[str] = set()

    @property
    def copied(self) -> set[Location]:
        """Gives the schemas that others have led to."""
        return {*self._keys, *self.avro.used}

    def read(
        self, where: Location, media_type: str = "", *, shared: bool = False, event: ImportedEvent | None = None
    ) -> ImportedSchema | None:
        """Gives the schema at `where`, in any language, or a reference to it if `shared`. Raises `FindingsError`.

        The names of the `event` that it is for pick a message from a .proto that has several.
        """
        for step in self._files.trail(where):
            if "schemaFormat" in (wrapper := mapping(value_at(step))) and "schema" in wrapper:
                where, media_type = step.at("schema"), str(wrapper["schemaFormat"])
                break
        target = self._files.follow(where)
        if not {"openapi", "swagger"}.isdisjoint(mapping(value_at(target))):
            if (pointer := event_schema_in(value_at(target))) is None:
                message = "This is an OpenAPI document, and nothing says which of its schemas is the event's."
                raise FindingsError.at(target, "invalid-schema", message, "Point at one with `#/components/schemas/`.")
            where, media_type = target.at(*pointer), ""
            target = self._files.follow(where)
        value = value_at(target)
        if value is None:
            return None
        if "x-schema-source" in mapping(value):
            language = BY_NAME.get(str(value.get("x-schema-language")))
            if carried := self.proto_imports.carried(target):
                return self.proto_files.schema(*carried)
            if language and language.suffixes == (PROTOBUF,):
                return self._protobuf(self._files.follow(target.at("x-schema-source")), event)
            if language and not language.is_data:
                return ImportedSchema(str(value["x-schema-source"]), language.suffixes[0])
        suffix = self._language(target, media_type.lower())
        if suffix == AVRO:
            return self._avro(target)
        if suffix == PROTOBUF and isinstance(value, str):
            return self._protobuf(target, event)
        if suffix and isinstance(value, str):
            return self.includes.schema(value, target.file, suffix)
        if suffix or not isinstance(value, dict | bool):
            raise FindingsError.at(target, "invalid-schema", "This is not a schema.")
        self._draft = _draft_named(media_type)
        return self.json_schema(where, shared=shared)

    def _avro(self, where: Location) -> ImportedSchema:
        if is_protocol(value_at(where)):
            if len(records := message_types(where.source)) != 1:
                remedy = "Name one after the file's name, as in `#/OrderPlaced`."
                raise FindingsError.at(where, "invalid-schema", "This protocol has no single message type.", remedy)
            where = records[0].location
        schema = self._files.inlined(where)
        if isinstance(schema, str) and schema.lstrip().startswith(("{", "[")):
            schema = Document(where.file, schema, is_yaml=False).data
        try:
            return ImportedSchema(from_asyncapi(self.avro.standalone(where, schema)), AVRO)
        except RecursionError:
            raise FindingsError.at(where, "limit-exceeded", "Types are nested too deeply to follow.") from None

    def _protobuf(self, where: Location, event: ImportedEvent | None) -> ImportedSchema:
        names = [*event.names, event.type] if event else []
        if isinstance(where.source, WholeFile | NamedMessage):
            file = self.proto_imports.file(where.file)
        else:
            stem = f"{slug(event.name)}-v{event.version or 1}" if event else "schema"
            file = self.proto_imports.completed(ProtoFile(stem + PROTOBUF, str(value_at(where))), where.file)
        named = where.source.name if isinstance(where.source, NamedMessage) else ""
        return self.proto_files.schema(file, named or message_for(outline_of(file.text), names))

    @staticmethod
    def _language(target: Location, media_type: str) -> str | None:
        """Gives the suffix of its language's files, or `None` for JSON Schema."""
        suffix = posixpath.splitext(target.file.partition("?")[0])[1].lower()
        if isinstance(target.source, WholeFile | NamedMessage) and suffix in TEXT_SUFFIXES:
            return suffix
        if suffix in AVRO_SUFFIXES or is_avro(value_at(target)) or is_avro_file(target.source) or "avro" in media_type:
            return AVRO
        for language in LANGUAGES:
            if not media_type or any(word in media_type for word in language.media_types):
                return None if language is DEFAULT_LANGUAGE else language.suffixes[0]
        message = "eventbook does not know the schema format `{media_type}`."
        raise FindingsError.at(target, "invalid-schema", message, media_type=media_type)

    def json_schema(self, where: Location, *, shared: bool = False) -> ImportedSchema:
        key = self._share(where) if shared else None
        schema = ImportedSchema({"$ref": SHARED + key}, uses=[key]) if key else self._copy_whole(where)
        while self._queue:
            target = self._queue.pop()
            try:
                self._into.shared[self._keys[target]] = self._copy_whole(target)
            except FindingsError as error:
                self._faults[self._keys[target]] = error
        reached, pending = set(), list(schema.uses)
        while pending:
            if (key := pending.pop()) in self._faults:
                raise self._faults[key]
            if key not in reached and key not in self._sound:
                reached.add(key)
                pending += self._into.shared[key].uses
        self._sound |= reached
        return schema

    def reserve(self, name: str) -> str:
        """Gives a key for a shared schema. Two schemas with one name get two."""
        key = free_name(slug(name), self._names)
        self._names.add(key)
        return key

    def _share(self, target: Location) -> str:
        if target not in self._keys:
            steps = [str(step) for step in target.pointer if step not in ("payload", "schema", "message", "items")]
            name = steps[-1] if steps else bare_name(target.file)
            *package, last = name.split(".")  # a Java class goes by its own name, without its package's
            self._keys[target] = self.reserve(last if len(package) > 1 and last[:1].isupper() else name)
            self._queue.append(target)
        return self._keys[target]

    def _copy_whole(self, root: Location) -> ImportedSchema:
        uses: list[str] = []
        written = value_at(root)
        if "schemaFormat" in mapping(written) and "schema" in written:
            root, written = root.at("schema"), written["schema"]
        content = self._copy(written, root.pointer, root, uses)
        if isinstance(content, dict):
            if draft := self._draft_at(root):
                content = {"$schema": draft, **content}
            if not root.pointer and not uses and "$id" in written:
                content = {key: written[key] for key in ("$schema", "$id") if key in written} | content
        return ImportedSchema(content, uses=list(dict.fromkeys(uses)))

    def _draft_at(self, where: Location) -> str | None:
        return _declared_draft(where) or self._draft

    def _copy(self, node: Any, pointer: Pointer, root: Location, uses: list[str]) -> Any:
        if isinstance(node, list):
            return [self._copy(child, (*pointer, index), root, uses) for index, child in enumerate(node)]
        if not isinstance(node, dict):
            return node
        if self._follows_examples:
            place = Location(root.source, pointer)
            referring = [key for key in ("example", "examples") if key in node and holds_reference(node[key])]
            node = node | {key: self._files.inlined(place.at(key), is_data=True) for key in referring}
        if _COPIED_AS_THEY_ARE.issuperset(node) and not isinstance(node.get("description"), dict):
            return as_json_schema(dict(node), node)
        if "$ref" in node:
            node = self._without_ignored(node, Location(root.source, pointer), root)
        copy: dict[str, Any] = {}
        for keyword, value in node.items():
            if keyword in REFERENCES:
                copy["$ref"] = self._link(value, Location(root.source, (*pointer, keyword)), root, uses)
            elif keyword == "discriminator" and property_of(node):
                copy[keyword] = self._discriminator(Location(root.source, pointer), root, uses)
            elif keyword in _ADDRESSES:
                continue  # they would mislead once the references are paths
            elif not isinstance(value, dict | list):
                copy[keyword] = value
            elif keyword in _NAMES_SCHEMAS and isinstance(value, dict):
                copy[keyword] = {
                    name: self._copy({} if child is None else child, (*pointer, keyword, name), root, uses)
                    for name, child in value.items()
                }
            elif keyword in keywords.HOLDS_ONE or keyword in keywords.HOLDS_LIST:
                copy[keyword] = self._copy(value, (*pointer, keyword), root, uses)
            elif keyword in ("description", "enum", "required") and "$ref" in mapping(value):
                copy[keyword] = self._files.value(Location(root.source, (*pointer, keyword)))
            else:
                copy[keyword] = value
        return as_json_schema(copy, node)

    def _discriminator(self, where: Location, root: Location, uses: list[str]) -> Node:
        """Its values are the names of schemas, which their files do not keep, so this writes them out."""
        family = self._families.of(where)
        for entry in family.unresolved:
            self._files.target(value_at(entry), entry)  # which raises, with the cause
        links = {value: self._link_to(target, root, uses) for value, target in family.named.items()}
        return stated(propertyName=property_of(value_at(where)), mapping=links)

    def _without_ignored(self, node: Node, where: Location, root: Location) -> Node:
        """AsyncAPI ignores what stands beside a `$ref`, and a contract would not."""
        ignored = [key for key in node if key in _CONSTRAINTS and not (key == "required" and node[key] is True)]
        if not ignored or "asyncapi" not in mapping(root.source.data) or self._draft_at(root):
            return node
        if ignored != ["type"]:  # which generators add as a matter of course
            keys = ", ".join(f"`{key}`" for key in ignored)
            self._into.notes.append(
                f"AsyncAPI ignores what stands beside a `$ref`: {keys}. Put the reference in an `allOf`."
                f" ({shown(where.file)}:{where.line})"
            )
        return {key: value for key, value in node.items() if key not in ignored}

    def _link(self, reference: Any, where: Location, root: Location, uses: list[str]) -> str:
        target = self._files.target(reference, where)
        if reference == "#" and "asyncapi" in mapping(value_at(target)):
            target = root
        return self._link_to(target, root, uses)

    def _link_to(self, target: Location, root: Location, uses: list[str]) -> str:
        inside = target.pointer[len(root.pointer) :]
        if root.at(*inside) == target and _keeps_its_place(root, inside):
            escaped = (str(step).replace("~", "~0").replace("/", "~1") for step in inside)
            return "#" + "".join(f"/{quote(step, safe='$')}" for step in escaped)
        uses.append(self._share(target))
        return SHARED + uses[-1]


def _draft_named(media_type: str) -> str | None:
    """Gives the `$schema` for a format such as `application/schema+json;version=draft-07`."""
    return next((uri for name, uri in _DRAFTS.items() if re.search(rf"schema\+.*{name}", media_type.lower())), None)


def _declared_draft(where: Location) -> str | None:
    """Gives the `$schema` that holds at a place: its own, or that of the nearest schema or format around it."""
    for length in reversed(range(len(where.pointer) + 1)):
        around = mapping(value_at(Location(where.source, where.pointer[:length])))
        if draft_of(around) and "asyncapi" not in around:
            return str(around["$schema"])
        if uri := _draft_named(scalar(around.get("schemaFormat"))):
            return uri
    return None


def _keeps_its_place(root: Location, steps: Sequence[str | int]) -> bool:
    """A nullable schema may be wrapped, which moves what lies below it."""
    return not any(mapping(value_at(root.at(*steps[:end]))).keys() & NULLABLE for end in range(len(steps)))
