"""Reads `.proto` files. One that cannot be read is shown as source, with the reasons as its faults."""

from collections.abc import Sequence
from urllib.parse import unquote

from eventbook.model.errors import FindingsError
from eventbook.model.finding import Finding
from eventbook.model.schema import Schema
from eventbook.schemas.files import CatalogFiles, Reader, Request
from eventbook.schemas.opaque import OpaqueReader
from eventbook.schemas.protobuf.choosing import Messages
from eventbook.schemas.protobuf.compiled import Compiled
from eventbook.schemas.protobuf.compiler import compile_units
from eventbook.schemas.protobuf.imports import Imports
from eventbook.schemas.protobuf.schema import ProtobufSchema
from eventbook.schemas.protobuf.types import LANGUAGE


class ProtobufReader(Reader):
    def __init__(self, files: CatalogFiles) -> None:
        self._files = files
        self._imports = Imports(files, files.search_paths)
        self._compiled: dict[str, Compiled | Sequence[Finding]] = {}
        self._messages: dict[str, Messages] = {}
        self._schemas: dict[tuple[str, str], ProtobufSchema] = {}

    def read_ahead(self, files: Sequence[str]) -> None:
        """Starting protoc costs more than compiling a hundred files, so all are compiled at once."""
        sound = []
        for file in dict.fromkeys(files):
            faults = [one for path in self._imports.closure(file) for one in self._imports.faults[path]]
            if faults:
                self._compiled[file] = faults
            elif file not in self._compiled:
                sound.append(file)
        if sound:
            self._compiled |= compile_units(self._imports.units, sound)

    def read(self, request: Request) -> Schema:
        file = request.file
        self._files.text(file)
        if file not in self._compiled:
            self.read_ahead([file])
        needed = self._imports.closure(file)
        self._files.used.update(one for path in needed for one in (path, *self._imports.copies[path]))
        compiled = self._compiled[file]
        try:
            if not isinstance(compiled, Compiled):
                raise FindingsError(compiled)
            if file not in self._messages:
                self._messages[file] = Messages(compiled)
            message = self._messages[file].meant(unquote(request.fragment), request.name, request.asked_at)
            if (file, message.full_name) not in self._schemas:
                schema = ProtobufSchema(compiled, message)
                schema.flatten()  # it may be past a limit
                self._schemas[file, message.full_name] = schema
            return self._schemas[file, message.full_name]
        except FindingsError as error:
            readable = [path for path in needed if path in self._imports.units]
            return OpaqueReader(LANGUAGE, self._files).read(request, readable, error.findings)
