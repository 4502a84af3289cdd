"""Reads the schema that a message was written with, and imagines the ones that later messages may be."""

import json
from typing import Any

from eventbook.model.errors import FindingsError
from eventbook.model.location import Location, WholeFile
from eventbook.model.writers import WriterSchema
from eventbook.schemas.avro.bundle import bundle
from eventbook.schemas.avro.names import Names, named_types
from eventbook.schemas.avro.parser import Parser
from eventbook.schemas.avro.types import Type
from eventbook.schemas.codecs import NEW_FIELD, NEW_MEMBER, BadWriterError, Revision
from eventbook.schemas.held_files import HeldFiles

_WRITTEN_BY = (
    *("type", "name", "namespace", "fields", "symbols", "size", "items", "values"),
    *("logicalType", "precision", "scale"),
)


def writing_part(written: Any) -> Any:
    """Keeps what decides a message's bytes and their meaning. Registries hold schemas whose defaults are wrong."""
    if isinstance(written, list):
        return [writing_part(one) for one in written]
    if isinstance(written, dict):
        return {key: writing_part(written[key]) for key in _WRITTEN_BY if key in written}
    return written


def read_writer(writer: WriterSchema) -> Type:
    try:
        return parsed(*(writing_part(json.loads(text)) for text in (writer.text, *writer.references.values())))
    except FindingsError as error:
        raise BadWriterError(error.findings[0].message) from None
    except (ValueError, RecursionError):
        raise BadWriterError("It is not JSON, or is nested too deeply.") from None


def parsed(*schemas: Any) -> Type:
    """Reads the first schema. The others define the types that it refers to."""
    sources = [WholeFile(f"writer/{index}.avsc", written) for index, written in enumerate(schemas)]
    files = HeldFiles(sources)
    return Parser(Names(files), sources[0]).parse(sources[0].data, Location(sources[0]), "")


def later_revision(root: Type, revision: Revision) -> Any:
    """Every record gains a field, or every enum a symbol."""
    written = json.loads(json.dumps(bundle(root)))
    for _, definition, _ in list(named_types(written)):
        if definition and revision == "with-new-fields" and "fields" in definition:
            if all(one["name"] != NEW_FIELD for one in definition["fields"]):
                definition["fields"].append({"name": NEW_FIELD, "type": ["null", "string"], "default": None})
        elif definition and revision == "with-new-members" and NEW_MEMBER not in definition.get("symbols", NEW_MEMBER):
            definition["symbols"].append(NEW_MEMBER)
    return written
