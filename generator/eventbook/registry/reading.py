"""Reads a registered schema as a catalog would, so that the gate can compare it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from eventbook.files.tree import unreadable
from eventbook.loading.contract_files import Files
from eventbook.model.errors import FindingsError
from eventbook.model.resources import CONTRACTS
from eventbook.model.schema import Schema
from eventbook.model.writers import WriterSchema
from eventbook.schemas.languages import BY_NAME, language_of
from eventbook.schemas.library import SchemaLibrary


class _Texts(NamedTuple):
    """This file tree holds nothing of the catalog, which would otherwise be compared with itself."""

    by_path: Mapping[str, str]

    def contract_files(self) -> Sequence[str]:
        return sorted(self.by_path)

    def exists(self, path: str) -> bool:
        return path in self.by_path

    def read(self, path: str) -> bytes:
        if path not in self.by_path:
            raise unreadable(path, "The registry has no such schema.")
        return self.by_path[path].encode(errors="backslashreplace")


def as_schema(theirs: WriterSchema, record_name: str | None) -> Schema:
    """`record_name` picks one of the types in a file that may have several. Raises `FindingsError`."""
    if not (language := BY_NAME.get(theirs.language)):
        raise unreadable(CONTRACTS, "eventbook does not read its language.")
    suffix = language.suffixes[0]
    main = f"{CONTRACTS}/registered-schema{suffix}"
    texts = {
        f"{CONTRACTS}/{name}{'' if language_of(name) is language else suffix}": text
        for name, text in theirs.references.items()
    }
    fragment = "" if language.is_data else record_name or ""
    schema = SchemaLibrary(Files(_Texts(texts | {main: theirs.text}))).read_file(main, fragment)
    if schema.faults:
        raise FindingsError(schema.faults)
    schema.flatten()  # it may be past a limit
    return schema
