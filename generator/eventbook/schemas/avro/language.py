"""Says what eventbook can do with Avro. Each function imports its part, so a run loads only what it uses."""

from collections.abc import Hashable, Iterable, Sequence

from eventbook.model.location import Source
from eventbook.schemas.capabilities import Language
from eventbook.schemas.codecs import Codec
from eventbook.schemas.exports import Exporter
from eventbook.schemas.files import CatalogFiles, Reader
from eventbook.schemas.registration import Registrar
from eventbook.schemas.starters import Starter


def _reader(files: CatalogFiles) -> Reader:
    from eventbook.schemas.avro.reader import AvroReader

    return AvroReader(files)


def _names(source: Source) -> Iterable[Hashable]:
    from eventbook.schemas.avro.names import defined_in

    return defined_in(source)


def _starter(event: str, key: Sequence[str]) -> Starter:
    from eventbook.schemas.avro.starter import starter

    return starter(event, key)


def _registrar() -> Registrar:
    from eventbook.schemas.avro.registered import AvroRegistrar

    return AvroRegistrar()


def _codec() -> type[Codec]:
    from eventbook.schemas.avro.codec import AvroCodec

    return AvroCodec


def _exporter() -> Exporter:
    from eventbook.schemas.avro import exported

    return exported


AVRO = Language(
    "Avro",
    (".avsc",),
    _reader,
    ("avro",),
    is_data=True,
    standalone_suffix=".avsc",
    starter=_starter,
    exporter=_exporter,
    registry_type="AVRO",
    registrar=_registrar,
    codec=_codec,
    names_in=_names,
)
