"""Knows the files in which registries give a schema as text inside a JSON object."""

from eventbook.files.document import Document
from eventbook.importers.readers.places import shown
from eventbook.importers.values import mapping
from eventbook.model.errors import FindingsError
from eventbook.model.location import Location, Pointer, Source
from eventbook.model.words import listed

_CONTENT = "Content"
_SUBJECT_KEYS = {"subject", "version", "id", "schema"}


class _Content(Document):
    """Is the schema inside an export. All of it stands on one line of the file."""

    def __init__(self, export: Document) -> None:
        self._line = export.line_of((_CONTENT,))
        try:
            super().__init__(export.file, export.data[_CONTENT], is_yaml=False)
        except FindingsError as error:
            fault = error.findings[0]
            raise FindingsError.in_file(export.file, self._line, fault.rule, fault.wording, fault.remedy) from None

    def line_of(self, pointer: Pointer) -> int:
        return self._line


def subjects_in(source: Source) -> list[Location]:
    """Finds what Confluent's API gives for a subject's version, alone or in a list."""
    items = enumerate(source.data) if isinstance(source.data, list) else ()
    places = {Location(source, (index,)): one for index, one in items} or {Location(source): source.data}
    return [where for where, one in places.items() if mapping(one).keys() >= _SUBJECT_KEYS]


def unwrapped(document: Document) -> tuple[Document, str | None]:
    """Gives the schema inside what `aws schemas describe-schema` or `export-schema` prints, with a note of the rest.

    Any other document comes as it is.
    """
    keys = mapping(document.data)
    if not isinstance(keys.get(_CONTENT), str) or not {"SchemaName", "Type"} <= keys.keys():
        return document, None
    others = listed([key for key in keys if key != _CONTENT], len(keys), each="`{}`")
    return _Content(document), f"Of {shown(document.file)}, what the registry says of the schema: {others}."
