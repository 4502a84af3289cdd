"""Protobuf is registered file by file, as written. Each import is a reference to a subject of the same name."""

from google.protobuf.descriptor_pb2 import FileDescriptorProto

from eventbook.model.errors import FindingsError
from eventbook.model.location import Location
from eventbook.model.schema import Schema
from eventbook.model.writers import WriterSchema
from eventbook.schemas.protobuf.compiled import ProtoFile
from eventbook.schemas.protobuf.compiler import compile_texts
from eventbook.schemas.protobuf.schema import ProtobufSchema
from eventbook.schemas.registration import Registered, Registrar, after_their_imports

_BUILT_IN = ("confluent/", "google/protobuf/", "google/type/")
"""Registries have these files already, and serializers make no reference to them."""
_MAIN = "registered-schema.proto"


class ProtobufRegistrar(Registrar):
    is_normalised = True

    def __init__(self) -> None:
        self._files: dict[ProtoFile, Registered] = {}

    def record_name(self, schema: Schema, event_type: str) -> str:
        assert isinstance(schema, ProtobufSchema)
        return str(schema.descriptor.full_name)

    def registered(self, schema: Schema, record_name: str | None) -> Registered:
        assert isinstance(schema, ProtobufSchema)
        for file in after_their_imports(schema.compiled.main, lambda one: _imports(one).values(), self._files):
            imports = {name: self._files[one] for name, one in _imports(file).items()}
            self._files[file] = Registered(file.text, Location(file), imports, _essence(file))
        return self._files[schema.compiled.main]

    def stands_for(self, theirs: WriterSchema, schema: Schema) -> bool:
        assert isinstance(schema, ProtobufSchema)
        if not theirs.references:
            return False  # the registry's own lookup would have found it
        built_in = {name: file.text for name, file in _closure(schema.compiled.main).items() if is_built_in(name)}
        try:
            main = compile_texts({**built_in, **theirs.references, _MAIN: theirs.text}, _MAIN).main
        except FindingsError:
            return False
        return _essences(main) == _essences(schema.compiled.main)


def is_built_in(name: str) -> bool:
    return name.startswith(_BUILT_IN)


def _imports(file: ProtoFile) -> dict[str, ProtoFile]:
    return {name: one for name, one in file.imports.items() if not is_built_in(name)}


def _closure(main: ProtoFile) -> dict[str, ProtoFile]:
    files = after_their_imports(main, lambda one: one.imports.values())
    return {name: one for file in files for name, one in file.imports.items()}


def _essences(main: ProtoFile) -> dict[str, bytes]:
    return {name: _essence(file) for name, file in (_closure(main) | {_MAIN: main}).items() if not is_built_in(name)}


def _essence(file: ProtoFile) -> bytes:
    """Comments, layout and the file's place are nothing to a registry."""
    proto = FileDescriptorProto()
    proto.CopyFrom(file.proto)
    proto.ClearField("name")
    proto.ClearField("source_code_info")
    written = {one.file: name for name, one in file.imports.items()}
    proto.dependency[:] = [written.get(path, path) for path in proto.dependency]
    return proto.SerializeToString(deterministic=True)
