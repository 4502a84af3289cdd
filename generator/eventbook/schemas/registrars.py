"""Finds the registrar of a language."""

from collections.abc import Callable

from eventbook.schemas.languages import BY_NAME
from eventbook.schemas.registration import Registrar


def _json() -> Registrar:
    from eventbook.schemas.json_schema.registered import JsonRegistrar

    return JsonRegistrar()


def _avro() -> Registrar:
    from eventbook.schemas.avro.registered import AvroRegistrar

    return AvroRegistrar()


BY_REGISTRY_TYPE = {"JSON": BY_NAME["JSON Schema"], "AVRO": BY_NAME["Avro"], "PROTOBUF": BY_NAME["Protobuf"]}
REGISTRARS: dict[str, Callable[[], Registrar]] = {"JSON Schema": _json, "Avro": _avro}
