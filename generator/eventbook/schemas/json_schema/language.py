"""Says what eventbook can do with JSON Schema. Each function imports its part, so a run loads only what it uses."""

from eventbook.schemas.capabilities import Language
from eventbook.schemas.codecs import Codec
from eventbook.schemas.exports import Exporter
from eventbook.schemas.json_schema.envelope import enclose
from eventbook.schemas.json_schema.reader import JsonSchemaReader
from eventbook.schemas.json_schema.reading.references import identifiers_in
from eventbook.schemas.json_schema.starter import starter
from eventbook.schemas.registration import Registrar


def _registrar() -> Registrar:
    from eventbook.schemas.json_schema.registered import JsonRegistrar

    return JsonRegistrar()


def _codec() -> type[Codec]:
    from eventbook.schemas.json_schema.codec import JsonSchemaCodec

    return JsonSchemaCodec


def _exporter() -> Exporter:
    from eventbook.schemas.json_schema.exported import exporter

    return exporter


JSON_SCHEMA = Language(
    "JSON Schema",
    (".schema.json", ".schema.yaml", ".schema.yml"),
    JsonSchemaReader,
    ("asyncapi", "schema+json", "schema+yaml", "openapi", "json"),
    is_data=True,
    standalone_suffix=".schema.json",
    enclose=enclose,
    codec=_codec,
    starter=starter,
    exporter=_exporter,
    registry_type="JSON",
    registrar=_registrar,
    names_in=identifiers_in,
)
