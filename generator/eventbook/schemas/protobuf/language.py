"""Says what eventbook can do with Protobuf. Each function imports its part, so a run loads only what it uses."""

from collections.abc import Sequence

from eventbook.schemas.capabilities import Language
from eventbook.schemas.codecs import Codec
from eventbook.schemas.exports import Exporter
from eventbook.schemas.files import CatalogFiles, Reader
from eventbook.schemas.registration import Registrar
from eventbook.schemas.starters import Starter


def _reader(files: CatalogFiles) -> Reader:
    from eventbook.schemas.protobuf.reader import ProtobufReader

    return ProtobufReader(files)


def _without_secrets(text: str) -> str:
    from eventbook.schemas.protobuf.secrets import without_proto_secrets

    return without_proto_secrets(text)


def _starter(event: str, key: Sequence[str]) -> Starter:
    from eventbook.schemas.protobuf.starter import starter

    return starter(event, key)


def _registrar() -> Registrar:
    from eventbook.schemas.protobuf.registered import ProtobufRegistrar

    return ProtobufRegistrar()


def _codec() -> type[Codec]:
    from eventbook.schemas.protobuf.codec import ProtobufCodec

    return ProtobufCodec


def _exporter() -> Exporter:
    from eventbook.schemas.protobuf import exported

    return exported


PROTOBUF = Language(
    "Protobuf",
    (".proto",),
    _reader,
    ("protobuf",),
    uses_search_paths=True,
    without_secrets=_without_secrets,
    starter=_starter,
    exporter=_exporter,
    registry_type="PROTOBUF",
    registrar=_registrar,
    codec=_codec,
)
