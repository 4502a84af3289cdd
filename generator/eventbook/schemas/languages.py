"""Lists the schema languages. A new language is a folder beside this file, and an entry here."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from eventbook.model.event import Envelope
from eventbook.model.location import Source
from eventbook.model.schema import Schema
from eventbook.model.secrets import without_secrets
from eventbook.model.version import Version
from eventbook.schemas.codecs import Codec
from eventbook.schemas.exports import Exporter
from eventbook.schemas.files import CatalogFiles, Reader
from eventbook.schemas.json_schema.codec import JsonSchemaCodec
from eventbook.schemas.json_schema.envelope import enclose
from eventbook.schemas.json_schema.reader import JsonSchemaReader
from eventbook.schemas.json_schema.reading.references import identifiers_in
from eventbook.schemas.json_schema.starter import starter
from eventbook.schemas.opaque import OpaqueReader
from eventbook.schemas.registration import Registrar
from eventbook.schemas.starters import Starter


class Language(NamedTuple):
    """This holds for a whole language. What depends on one schema is asked of the `Schema` that it reads."""

    name: str
    suffixes: tuple[str, ...]
    """This is what follows an entry's stem in the name of its schema, in lower case."""
    reader: Callable[[CatalogFiles], Reader]
    media_types: tuple[str, ...] = ()
    """These are the words by which a media type, such as AsyncAPI's `schemaFormat`, names the language."""
    is_data: bool = False
    """Its files are JSON or YAML."""
    uses_search_paths: bool = False
    """Its imports are also looked for in the folders that catalog.yaml names."""
    standalone_suffix: str | None = None
    enclose: Callable[[Envelope, Schema | None, str, Version], Schema] | None = None
    """Puts an envelope around the payload of an event's version. Without it, a schema describes the whole message."""
    codec: Callable[[], type[Codec]] | None = None
    """Imports its codec. A language that eventbook does not read has none."""
    starter: Callable[[str, Sequence[str]], Starter] | None = None
    """Writes the first schema of an event, given its type and the names on the path of its one field."""
    exporter: Callable[[], Exporter] | None = None
    """Gives the module that writes its schemas for `eventbook export`."""
    without_secrets: Callable[[str], str] = without_secrets
    """Takes the secrets out of a file's text, in a language that is not data."""
    registry_type: str | None = None
    """A schema registry calls the language this."""
    registrar: Callable[[], Registrar] | None = None
    names_in: Callable[[Source], Iterable[Hashable]] = lambda _: ()
    """Gives the names, other than its path, by which schemas in other files can find a file."""


def _avro_reader(files: CatalogFiles) -> Reader:
    from eventbook.schemas.avro.reader import AvroReader  # only a catalog that uses Avro pays for the import

    return AvroReader(files)


def _avro_names(source: Source) -> Iterable[Hashable]:
    from eventbook.schemas.avro.names import defined_in

    return defined_in(source)


def _protobuf_reader(files: CatalogFiles) -> Reader:
    from eventbook.schemas.protobuf.reader import ProtobufReader

    return ProtobufReader(files)


def _avro_starter(event: str, key: Sequence[str]) -> Starter:
    from eventbook.schemas.avro.starter import starter

    return starter(event, key)


def _protobuf_without_secrets(text: str) -> str:
    from eventbook.schemas.protobuf.secrets import without_proto_secrets

    return without_proto_secrets(text)


def _protobuf_starter(event: str, key: Sequence[str]) -> Starter:
    from eventbook.schemas.protobuf.starter import starter

    return starter(event, key)


def _json_registrar() -> Registrar:
    from eventbook.schemas.json_schema.registered import JsonRegistrar

    return JsonRegistrar()


def _avro_registrar() -> Registrar:
    from eventbook.schemas.avro.registered import AvroRegistrar

    return AvroRegistrar()


def _protobuf_registrar() -> Registrar:
    from eventbook.schemas.protobuf.registered import ProtobufRegistrar

    return ProtobufRegistrar()


def _avro_codec() -> type[Codec]:
    from eventbook.schemas.avro.codec import AvroCodec

    return AvroCodec


def _protobuf_codec() -> type[Codec]:
    from eventbook.schemas.protobuf.codec import ProtobufCodec

    return ProtobufCodec


def _json_exporter() -> Exporter:
    from eventbook.schemas.json_schema.exported import exporter

    return exporter


def _avro_exporter() -> Exporter:
    from eventbook.schemas.avro import exported

    return exported


def _protobuf_exporter() -> Exporter:
    from eventbook.schemas.protobuf import exported

    return exported


def _shown_as_source(name: str, suffix: str, *media_types: str) -> Language:
    return Language(name, (suffix,), partial(OpaqueReader, name), media_types)


JSON_SCHEMA = Language(
    "JSON Schema",
    (".schema.json", ".schema.yaml", ".schema.yml"),
    JsonSchemaReader,
    ("asyncapi", "schema+json", "schema+yaml", "openapi", "json"),
    is_data=True,
    standalone_suffix=".schema.json",
    enclose=enclose,
    codec=lambda: JsonSchemaCodec,
    starter=starter,
    exporter=_json_exporter,
    registry_type="JSON",
    registrar=_json_registrar,
    names_in=identifiers_in,
)
LANGUAGES = (
    JSON_SCHEMA,
    Language(
        "Avro",
        (".avsc",),
        _avro_reader,
        ("avro",),
        is_data=True,
        standalone_suffix=".avsc",
        starter=_avro_starter,
        exporter=_avro_exporter,
        registry_type="AVRO",
        registrar=_avro_registrar,
        codec=_avro_codec,
        names_in=_avro_names,
    ),
    Language(
        "Protobuf",
        (".proto",),
        _protobuf_reader,
        ("protobuf",),
        uses_search_paths=True,
        without_secrets=_protobuf_without_secrets,
        starter=_protobuf_starter,
        exporter=_protobuf_exporter,
        registry_type="PROTOBUF",
        registrar=_protobuf_registrar,
        codec=_protobuf_codec,
    ),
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
    """A file that no other language claims is JSON Schema."""
    return BY_SUFFIX.get("." + file.rpartition(".")[2].lower(), JSON_SCHEMA)


def exporter_of(schema: Schema) -> Exporter | None:
    exporter = BY_NAME[schema.language].exporter
    return exporter() if exporter and schema.source_text is None else None


def standalone_suffix(schema: Schema) -> str | None:
    return BY_NAME[schema.language].standalone_suffix if schema.stands_alone else None
