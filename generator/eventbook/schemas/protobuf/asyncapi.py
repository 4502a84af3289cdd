"""Puts a message into an AsyncAPI document, and takes its sources out again.

AsyncAPI's own format for Protobuf is one text, which can neither import a file nor name one of its messages. So the
payload is JSON Schema, which every tool reads, of the message's JSON. The files go with it, as they are written.
"""

import posixpath
import re
from collections.abc import Mapping
from functools import lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor

from eventbook.model.graph import reached
from eventbook.model.resources import CONTRACTS
from eventbook.model.schema import Embedded
from eventbook.schemas.protobuf.compiled import ProtoFile
from eventbook.schemas.protobuf.declarations import Declarations
from eventbook.schemas.protobuf.outline import choice_of
from eventbook.schemas.protobuf.scalars import DURATION
from eventbook.schemas.protobuf.types import (
    LANGUAGE,
    PLAIN,
    RANGES,
    SCALARS,
    default_of,
    is_deprecated,
    map_entry,
)

_COMPONENTS = "#/components/schemas/"
_SOURCE = "x-schema-source"
_NOT_IN_KEY = re.compile(r"[^A-Za-z0-9._-]")
_MISREAD = ("$ref", "__proto__")
"""AsyncAPI's tools take a property of such a name for something else."""


def _integer(name: str) -> dict[str, Any]:
    least, most = RANGES[name]
    form = f"{'int' if least else 'uint'}{name[-2:]}"
    if form.endswith("64"):  # printers write a string, and parsers take a number too
        return {"type": ["string", "integer"], "format": form}
    return {"type": "integer", "format": form, **({} if least else {"minimum": least, "maximum": most})}


_VALUES: dict[str, dict[str, Any]] = {
    **{name: _integer(name) for name in RANGES},
    "double": {"type": "number", "format": "double"},
    "float": {"type": "number", "format": "float"},
    "bool": {"type": "boolean"},
    "string": {"type": "string"},
    "bytes": {"type": "string", "contentEncoding": "base64"},
    "google.protobuf.Timestamp": {"type": "string", "format": "date-time"},
    "google.protobuf.Duration": {"type": "string", "pattern": f"^{DURATION}$"},
    "google.protobuf.FieldMask": {"type": "string"},
    "google.protobuf.Struct": {"type": "object"},
    "google.protobuf.ListValue": {"type": "array"},
    "google.protobuf.Value": {},
    "google.protobuf.NullValue": {"type": "null"},
    "google.protobuf.Any": {"type": "object", "properties": {"@type": {"type": "string"}}},
}
_VALUES |= {name: _VALUES[plain.scalar] for name, plain in PLAIN.items() if plain.scalar}


@lru_cache(maxsize=1024)
def _key(file: str, name: str) -> str:
    """Two files may declare one name. The name comes last, since code generators call a type by that part."""
    return f"proto_{sha256(file.encode(errors='replace')).hexdigest()[:8]}.{_NOT_IN_KEY.sub('_', name)}"


def _file_key(file: ProtoFile) -> str:
    return _key(file.file, posixpath.basename(file.file))


def _source(file: ProtoFile) -> dict[str, Any]:
    imports = [{"name": name, "source": _file_key(other)} for name, other in file.imports.items()]
    return {
        "x-schema-file": posixpath.relpath(f"/{file.file}", f"/{CONTRACTS}"),
        **({"x-schema-imports": imports} if imports else {}),
        _SOURCE: file.text,
    }


def embedded(declared: Declarations, root: Descriptor) -> Embedded:
    """Each file is a component, since many events may come from one."""
    source = {"$ref": f"{_COMPONENTS}{_file_key(declared.compiled.main)}/{_SOURCE}"}
    writer = _Writer(declared)
    payload = writer.definition(root) | {"x-schema-language": LANGUAGE, "x-schema-message": root.full_name}
    components = {_file_key(file): _source(file) for file in declared.files.values()}
    while writer.pending:
        key, type_ = writer.pending.popitem()
        if key not in components:
            components[key] = writer.definition(type_)
    return Embedded(payload | {_SOURCE: source}, components)


class _Writer:
    def __init__(self, declared: Declarations) -> None:
        self._declared = declared
        self.pending: dict[str, Descriptor | EnumDescriptor] = {}

    def definition(self, type_: Descriptor | EnumDescriptor) -> dict[str, Any]:
        """Extensions are left out, since another event may know the same message with others."""
        file = self._declared.file_of(type_)
        schema: dict[str, Any] = {"title": type_.name}
        _annotate(schema, type_, file)
        if isinstance(type_, EnumDescriptor):
            return schema | {"type": "string", "enum": [one.name for one in type_.values]}
        properties, required = {}, []
        for field in type_.fields:
            key = field.json_name
            if key in _MISREAD:
                key = field.name
            if field.is_required:
                required.append(key)
            if key not in _MISREAD:
                properties[key] = self._field(field, key, file)
        return schema | {"type": "object", **({"required": required} if required else {}), "properties": properties}

    def _field(self, field: FieldDescriptor, key: str, file: ProtoFile | None) -> dict[str, Any]:
        schema: dict[str, Any]
        if not field.is_repeated:
            value = self._value(field)
            schema = {"allOf": [value]} if "$ref" in value else value.copy()  # keywords beside a reference are dropped
        elif entry := map_entry(field):
            keys = SCALARS[entry[0].type]
            schema = {"type": "object", "additionalProperties": self._value(entry[1]), "x-proto-key": keys}
        else:
            schema = {"type": "array", "items": self._value(field)}
        _annotate(schema, field, file)
        if field.has_default_value and not isinstance(field.default_value, float):
            schema["default"] = default_of(field)
        if key != field.name:
            schema["x-proto-name"] = field.name
        if oneof := choice_of(field):
            schema["x-proto-oneof"] = oneof.name
        schema["x-proto-number"] = field.number
        return schema

    def _value(self, field: FieldDescriptor) -> dict[str, Any]:
        named = field.message_type or field.enum_type
        name = named.full_name if named else SCALARS[field.type]
        if named is None or name in PLAIN:
            return _VALUES[name]
        key = _key(named.file.name, name)
        self.pending[key] = named
        return {"$ref": _COMPONENTS + key}


def _annotate(
    schema: dict[str, Any], declared: Descriptor | EnumDescriptor | FieldDescriptor, file: ProtoFile | None
) -> None:
    if file and (text := file.comment_on(declared.full_name).text):
        schema["description"] = text
    if is_deprecated(declared):
        schema["deprecated"] = True


class Sources(NamedTuple):
    message: str
    main: str
    texts: Mapping[str, str]
    """Maps each file's path from `contracts/`, as the document states it, to its text."""
    imports: Mapping[str, Mapping[str, str]]
    """Maps each file to the files that its imports name."""


def sources_in(payload: Any, components: Any) -> Sources | None:
    """Takes any values, checked or not. Gives `None` unless they are whole, as `embedded` wrote them."""

    def imports_of(file: Any) -> dict[str, Any]:
        return {one["name"]: components[one["source"]] for one in file.get("x-schema-imports", ())}

    try:
        main = components[payload[_SOURCE]["$ref"].removeprefix(_COMPONENTS).removesuffix(f"/{_SOURCE}")]
        files = reached([main], lambda one: imports_of(one).values())
        texts = {one["x-schema-file"]: one[_SOURCE] for one in files}
        imports = {
            one["x-schema-file"]: {name: other["x-schema-file"] for name, other in imports_of(one).items()}
            for one in files
        }
        found = Sources(payload["x-schema-message"], main["x-schema-file"], texts, imports)
    except (KeyError, TypeError, AttributeError):
        return None
    words = found.message, *texts, *texts.values(), *(name for some in imports.values() for name in some)
    return found if all(isinstance(one, str) for one in words) else None
