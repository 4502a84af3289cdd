"""Reads `.avsc` files, and refuses any that Avro's libraries would."""

from typing import Any
from urllib.parse import unquote

from fastavro import parse_schema
from fastavro.schema import SchemaParseException, UnknownType

from eventbook.model.errors import FindingsError
from eventbook.model.location import Location, Source
from eventbook.model.suggest import did_you_mean
from eventbook.model.words import Phrase
from eventbook.schemas.avro.bundle import bundle
from eventbook.schemas.avro.names import Definition, Names
from eventbook.schemas.avro.parser import Parser
from eventbook.schemas.avro.schema import AvroSchema
from eventbook.schemas.avro.types import Type
from eventbook.schemas.files import Reader, Request, SchemaFiles
from eventbook.schemas.flatten import past_limit


class AvroReader(Reader):
    def __init__(self, files: SchemaFiles) -> None:
        self._files = files
        self._names = Names(files)
        self._schemas: dict[tuple[str, str], AvroSchema] = {}

    def read(self, request: Request) -> AvroSchema:
        """The fragment picks one of the file's named types, by its name or by a JSON pointer."""
        file, fragment = request.file, request.fragment
        if (file, fragment) not in self._schemas:
            self._schemas[file, fragment] = AvroSchema(self._parse(self._files.document(file), fragment))
        return self._schemas[file, fragment]

    def _parse(self, source: Source, fragment: str) -> Type:
        written: Any = source.data
        where, name = Location(source), ""
        if fragment.strip("/"):
            name, written, where = self._pick(source, unquote(fragment))
        try:
            root = Parser(self._names, source).parse(written, where, name.rpartition(".")[0])
            parse_schema(bundle(root, wire_only=True))
        except RecursionError:
            raise past_limit(where, "Types are nested too deeply to follow.") from None
        except UnknownType as error:
            message = "Avro cannot refer to `{name}` from inside another namespace."
            name = str(error.name).rpartition(".")[2]
            raise FindingsError.at(where, "invalid-schema", message, "Give that type a namespace.", name=name) from None
        except SchemaParseException as error:
            message = "This is not valid Avro: {cause}."
            raise FindingsError.at(where, "invalid-schema", message, cause=str(error)) from None
        return root

    def _pick(self, source: Source, fragment: str) -> Definition:
        defined = self._names.in_file(source)
        if fragment in defined:
            return defined[fragment]
        found = [
            one
            for name, one in defined.items()
            if fragment in (name.rpartition(".")[2], "".join(f"/{step}" for step in one.location.pointer))
        ]
        if len(found) == 1:
            return found[0]
        if found:
            message = "An entry asks for `#{fragment}`, which could be `{one}` or `{other}`."
            wording = Phrase(message, fragment=fragment, one=found[0].name, other=found[1].name)
            raise FindingsError.at(Location(source), "ambiguous-reference", wording, "Give the type's full name.")
        known = (*defined, *(name.rpartition(".")[2] for name in defined))
        remedy = did_you_mean(fragment, known, "After the `#`, name a type that this file defines.")
        message = "An entry asks for `#{fragment}`, but this file defines no such type."
        raise FindingsError.at(Location(source), "dangling-reference", message, remedy, fragment=fragment)
