"""Lists the schema languages. A new language is a folder beside this file, and an entry here."""

from functools import partial

from eventbook.model.schema import Schema
from eventbook.schemas.avro.language import AVRO
from eventbook.schemas.capabilities import Language
from eventbook.schemas.exports import Exporter
from eventbook.schemas.json_schema.language import JSON_SCHEMA
from eventbook.schemas.opaque import OpaqueReader
from eventbook.schemas.protobuf.language import PROTOBUF


def _shown_as_source(name: str, suffix: str, *media_types: str) -> Language:
    return Language(name, (suffix,), partial(OpaqueReader, name), media_types)


DEFAULT_LANGUAGE = JSON_SCHEMA
LANGUAGES = (
    JSON_SCHEMA,
    AVRO,
    PROTOBUF,
    _shown_as_source("XML Schema", ".xsd", "xml", "xsd"),
    _shown_as_source("Thrift", ".thrift", "thrift"),
    _shown_as_source("Avro IDL", ".avdl"),
    _shown_as_source("FlatBuffers", ".fbs"),
    _shown_as_source("Cap'n Proto", ".capnp"),
    _shown_as_source("GraphQL", ".graphql"),
)
BY_NAME = {language.name: language for language in LANGUAGES}
BY_REGISTRY_TYPE = {language.registry_type: language for language in LANGUAGES if language.registry_type}
BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}
SCHEMA_SUFFIXES = tuple(BY_SUFFIX)
DATA_SUFFIXES = (".json", ".yaml", ".yml", *(suffix for suffix, language in BY_SUFFIX.items() if language.is_data))
"""These are the endings of all files that hold JSON or YAML."""
TEXT_SUFFIXES = tuple(suffix for suffix in BY_SUFFIX if suffix not in DATA_SUFFIXES)


def language_of(file: str) -> Language:
    """A file that no language claims is in the default one."""
    return BY_SUFFIX.get("." + file.rpartition(".")[2].lower(), DEFAULT_LANGUAGE)


def exporter_of(schema: Schema) -> Exporter | None:
    exporter = BY_NAME[schema.language].exporter
    return exporter() if exporter and schema.source_text is None else None


def standalone_suffix(schema: Schema) -> str | None:
    return BY_NAME[schema.language].standalone_suffix if schema.stands_alone else None
