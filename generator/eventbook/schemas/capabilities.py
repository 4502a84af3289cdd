"""A `Language` says what eventbook can do with one schema language. Each language's folder has one."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from eventbook.model.event import Envelope
from eventbook.model.location import Source
from eventbook.model.schema import Schema
from eventbook.model.secrets import without_secrets
from eventbook.model.version import Version
from eventbook.schemas.codecs import Codec
from eventbook.schemas.exports import Exporter
from eventbook.schemas.files import CatalogFiles, Reader
from eventbook.schemas.registration import Registrar
from eventbook.schemas.starters import Starter


class Language(NamedTuple):
    """This holds for a whole language. What depends on one schema is asked of the `Schema` that it reads."""

    name: str
    suffixes: tuple[str, ...]
    """This is what follows an entry's stem in the name of its schema, in lower case."""
    reader: Callable[[CatalogFiles], Reader]
    """Makes the reader of one catalog's schemas."""
    media_types: tuple[str, ...] = ()
    """These are the words by which a media type, such as AsyncAPI's `schemaFormat`, names the language."""
    is_data: bool = False
    """Its files are JSON or YAML."""
    uses_search_paths: bool = False
    """Its imports are also looked for in the folders that catalog.yaml names."""
    standalone_suffix: str | None = None
    """It ends the name of the file that holds a schema's `standalone_text`. Without it, that is never asked for."""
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
    """Makes what writes its schemas for a registry."""
    names_in: Callable[[Source], Iterable[Hashable]] = lambda _: ()
    """Gives the names, other than its path, by which schemas in other files can find a file."""
