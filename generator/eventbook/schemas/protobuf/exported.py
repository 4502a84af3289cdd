"""Implements `Exporter` for Protobuf, whose readers take unknown fields and enum values by themselves."""

import posixpath
from hashlib import sha256

from eventbook.model.schema import Schema
from eventbook.schemas.exports import Exported, Wanted, type_name
from eventbook.schemas.protobuf.schema import ProtobufSchema
from eventbook.schemas.protobuf.sources import well_known
from eventbook.schemas.protobuf.standalone import import_names, text_with


def for_tools(wanted: Wanted) -> Exported:
    """Writes a folder that is all of protoc's search path, since events may import different files by one name.

    The event's own file keeps its name, after which generators name a module, and lies where its package says.
    """
    schema = wanted.schema
    assert isinstance(schema, ProtobufSchema)
    main = schema.compiled.main
    names = import_names(schema.files)
    taken = {name.casefold() for name in (*names.values(), *well_known())}
    stem = posixpath.join(*main.proto.package.split("."), posixpath.splitext(posixpath.basename(main.file))[0])
    while f"{stem}.proto".casefold() in taken:
        stem += "_event"
    names[main.file] = f"{stem}.proto"
    files = {f"{wanted.name}/{names[path]}": text_with(file, names) for path, file in schema.files.items()}
    return Exported(files, f"{wanted.name}/{names[main.file]}", schema.descriptor.full_name)


def for_catalog(name: str, schema: Schema) -> Exported:
    """The files lie side by side under new names, so that no import can lead to another file than it did.

    A name comes from the file's path, so that events go on sharing a file, and protoc compiles it once.
    """
    assert isinstance(schema, ProtobufSchema)
    names = {path: _flat_name(path) for path in schema.files}
    files = {names[path]: text_with(file, names) for path, file in schema.files.items()}
    return Exported(files, names[schema.compiled.main.file], fragment=schema.descriptor.full_name)


def _flat_name(path: str) -> str:
    stem = type_name(posixpath.splitext(posixpath.basename(path))[0])[:80]
    return f"{stem}-{sha256(ascii(path).encode()).hexdigest()[:12]}.proto"
