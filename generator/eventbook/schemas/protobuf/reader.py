"""Reads `.proto` files. One that cannot be read is shown as source, with the reasons as its remarks."""

from collections.abc import Sequence
from urllib.parse import unquote

from google.protobuf.descriptor import Descriptor

from eventbook.model.errors import FindingsError
from eventbook.model.finding import Finding
from eventbook.model.location import Location
from eventbook.model.schema import Schema
from eventbook.model.suggest import did_you_mean
from eventbook.model.words import Phrase, names
from eventbook.schemas.files import CatalogFiles, Request
from eventbook.schemas.opaque import OpaqueReader
from eventbook.schemas.protobuf.compiled import Compiled
from eventbook.schemas.protobuf.compiler import compile_units, fault
from eventbook.schemas.protobuf.declarations import messages_in
from eventbook.schemas.protobuf.imports import Imports
from eventbook.schemas.protobuf.schema import ProtobufSchema
from eventbook.schemas.protobuf.types import LANGUAGE


class ProtobufReader:
    def __init__(self, files: CatalogFiles) -> None:
        self._files = files
        self._imports = Imports(files, files.search_paths)
        self._compiled: dict[str, Compiled | Sequence[Finding]] = {}
        self._schemas: dict[tuple[str, str], ProtobufSchema] = {}
        self._compile([file for file in files.expected if file.lower().endswith(".proto")])

    def _compile(self, files: Sequence[str]) -> None:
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
            self._compile([file])
        needed = self._imports.closure(file)
        self._files.used.update(one for path in needed for one in (path, *self._imports.copies[path]))
        compiled = self._compiled[file]
        try:
            if not isinstance(compiled, Compiled):
                raise FindingsError(compiled)
            message = _pick(compiled, unquote(request.fragment), request.name, request.asked_at)
            if (file, message.full_name) not in self._schemas:
                schema = ProtobufSchema(compiled, message)
                schema.flatten()  # it may be past a limit
                self._schemas[file, message.full_name] = schema
            return self._schemas[file, message.full_name]
        except FindingsError as error:
            readable = [path for path in needed if path in self._imports.units]
            return OpaqueReader(LANGUAGE, self._files).read(request, readable, error.findings)


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, name)).casefold()


def _pick(compiled: Compiled, fragment: str, event: str, asked_at: Location | None) -> Descriptor:
    messages = list(messages_in(compiled.descriptor))
    outer = [one for one in messages if one.containing_type is None]
    wanted = fragment.strip("/. ")
    if wanted:
        ways = [
            [one for one in messages if one.full_name == wanted],
            [one for one in outer if one.name == wanted],
            [one for one in messages if one.full_name.endswith(f".{wanted}")],
        ]
    else:
        spellings = _folded(event), _folded(event.rpartition(".")[2])
        ways = [
            [one for one in outer if one.name == event],
            [one for one in outer if spellings[0] in (_folded(one.name), _folded(one.full_name))],
            [one for one in outer if spellings[1] == _folded(one.name)],
            outer,
        ]
    found = next(filter(None, ways), [])
    if len(found) == 1:
        return found[0]
    file = compiled.main.file
    if found:
        message = "`#{fragment}` could be {choices} in {file}." if wanted else "{file} has several messages: {choices}."
        wording = Phrase(message, fragment=wanted, file=file, choices=names((one.full_name for one in found), 5))
        remedy = f"Name one after the file, as in `{file.rpartition('/')[2]}#{found[0].full_name}`."
    elif wanted:
        wording = Phrase("{file} declares no message `{fragment}`.", file=file, fragment=wanted)
        known = [name for one in messages for name in (one.full_name, one.name)]
        remedy = did_you_mean(wanted, known, "After the `#`, name a message that this file itself declares.")
    else:
        wording, remedy = Phrase("{file} declares no message.", file=file), "Declare the event's message in it."
    where = asked_at or Location(compiled.main)
    raise FindingsError([fault(where.file, where.line, wording, remedy)])
