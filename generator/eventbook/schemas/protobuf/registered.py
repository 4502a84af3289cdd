"""Protobuf is registered file by file, and each import is a reference to a subject of the same name.

A registry gets a file's descriptor in Base64, and makes its own text of that. Serializers look a schema up by the
descriptor in their generated code, and a registry does not take that for the same as the author's text.
"""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.message import Message

from eventbook.model.errors import FindingsError
from eventbook.model.graph import reached
from eventbook.model.location import Location, Pointer
from eventbook.model.schema import Schema
from eventbook.model.writers import WriterSchema
from eventbook.schemas.protobuf.compiled import ProtoFile
from eventbook.schemas.protobuf.compiler import compile_texts
from eventbook.schemas.protobuf.reprinted import as_written
from eventbook.schemas.protobuf.schema import ProtobufSchema
from eventbook.schemas.registration import Registered, Registrar, after_their_imports

_BUILT_IN = ("confluent/", "google/protobuf/", "google/type/")
"""Registries have these files already, and serializers make no reference to them."""
_HOLD_FIELDS = ("message_type", "nested_type", "field", "extension")
_MAIN = "registered-schema.proto"


class ProtobufRegistrar(Registrar):
    def __init__(self) -> None:
        self._files: dict[ProtoFile, Registered] = {}
        self._names: set[str] = set()
        """The catalog imports files by these names."""
        self._shapes_in = cache(_shapes_in)

    def record_name(self, schema: Schema, event_type: str) -> str:
        assert isinstance(schema, ProtobufSchema)
        return str(schema.descriptor.full_name)

    def registered(self, schema: Schema, record_name: str | None) -> Registered:
        assert isinstance(schema, ProtobufSchema)
        for file in after_their_imports(schema.compiled.main, lambda one: _imports(one).values(), self._files):
            imports = {name: self._files[one] for name, one in _imports(file).items()}
            self._names.update(imports)
            self._files[file] = Registered(_text(file), Location(file), imports)
        return self._files[schema.compiled.main]

    def stands_for(self, theirs: WriterSchema, schema: Schema) -> bool:
        assert isinstance(schema, ProtobufSchema)
        own = _closure(schema.compiled.main)
        texts = {name: file.text for name, file in own.items() if is_built_in(name)}
        texts |= {name: as_written(text) for name, text in theirs.references.items()}
        # A change to one shared file would otherwise run protoc for every version of each of its users.
        if theirs.references and self._shapes_in(tuple(texts.items())) != _shapes(own):
            return False
        try:
            main = compile_texts(texts | {_MAIN: as_written(theirs.text)}, _MAIN).main
        except FindingsError:
            return False
        pairs = reached([(main, schema.compiled.main)], _imported_side_by_side, lambda pair: pair)
        return all(self._is_same_file(*pair) for pair in pairs)

    def _is_same_file(self, theirs: ProtoFile, ours: ProtoFile) -> bool:
        """A serializer would miss theirs if an import had a new name. So only one that we cannot use may differ."""
        if len(theirs.imports) != len(ours.imports):
            return False
        names = dict(zip(theirs.imports, ours.imports, strict=True))
        is_forced = all(name == own or name in self._names or not _is_plain_path(name) for name, own in names.items())
        return is_forced and _descriptor(theirs, names) == _descriptor(ours)


def is_built_in(name: str) -> bool:
    return name.startswith(_BUILT_IN)


def _imports(file: ProtoFile) -> dict[str, ProtoFile]:
    return {name: one for name, one in file.imports.items() if not is_built_in(name)}


def _text(file: ProtoFile) -> str:
    """Of a proto2 descriptor, Karapace stores text without `optional`, which it then cannot read itself."""
    return file.text if file.proto.syntax in ("", "proto2") else b64encode(_descriptor(file)).decode()


def _closure(main: ProtoFile) -> dict[str, ProtoFile]:
    files = after_their_imports(main, lambda one: one.imports.values())
    return {name: one for file in files for name, one in file.imports.items()}


def _shapes(files: Mapping[str, ProtoFile]) -> set[bytes]:
    """Gives what each file declares, whatever it and its imports are called."""
    return {_descriptor(file, dict.fromkeys(file.imports, "")) for name, file in files.items() if not is_built_in(name)}


def _shapes_in(texts: tuple[tuple[str, str], ...]) -> set[bytes] | None:
    importer = 'syntax = "proto2";' + "".join(f"import {json.dumps(name, ensure_ascii=False)};" for name, _ in texts)
    try:
        return _shapes(_closure(compile_texts(dict(texts) | {_MAIN: importer}, _MAIN).main))
    except FindingsError:
        return None


def _imported_side_by_side(pair: tuple[ProtoFile, ProtoFile]) -> Iterable[tuple[ProtoFile, ProtoFile]]:
    theirs, ours = pair
    return zip(_imports(theirs).values(), _imports(ours).values(), strict=False)


def _is_plain_path(name: str) -> bool:
    return bool(re.fullmatch(r"(\w[\w.-]*/)*\w[\w.-]*\.proto", name))


def _descriptor(file: ProtoFile, renamed: Mapping[str, str] | None = None) -> bytes:
    """Gives it as generated code has it, apart from its name, which says only where the file lies."""
    proto = FileDescriptorProto()
    proto.CopyFrom(file.proto)
    proto.name = "default"
    proto.ClearField("source_code_info")
    written = {one.file: (renamed or {}).get(name, name) for name, one in file.imports.items()}
    proto.dependency[:] = [written.get(path, path) for path in proto.dependency]
    stated = {tuple(one.path) for one in file.positions()}
    for pointer, field in _fields_in(proto, ()):
        if (*pointer, FieldDescriptorProto.JSON_NAME_FIELD_NUMBER) not in stated:
            field.ClearField("json_name")
    return proto.SerializeToString(deterministic=True)


def _fields_in(holder: Message, at: Pointer) -> Iterator[tuple[Pointer, FieldDescriptorProto]]:
    """Gives the fields and extensions of a file or a message, at any depth, each with its path in the source."""
    for member, values in holder.ListFields():
        for index, one in enumerate(values) if member.name in _HOLD_FIELDS else ():
            pointer = (*at, member.number, index)
            yield from [(pointer, one)] if isinstance(one, FieldDescriptorProto) else _fields_in(one, pointer)
