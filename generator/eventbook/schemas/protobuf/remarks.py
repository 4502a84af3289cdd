"""Finds classifications that have no effect, and messages that cannot exist."""

from collections.abc import Iterator, Sequence

from eventbook.model.field import Field
from eventbook.model.location import Location, WholeFile
from eventbook.model.schema import Remark
from eventbook.model.words import Phrase
from eventbook.schemas.protobuf.compiled import ProtoFile


def unheeded_marks(file: ProtoFile) -> Iterator[Remark]:
    """A classification that is skipped in silence would publish personal data as harmless."""
    for line, word in file.stray_marks:
        where = Location(WholeFile(file.file, line=line))
        if word:
            wording = Phrase("`{word}` classifies nothing. Did you mean `x-classification: LEVEL`?", word=word)
            yield Remark("ignored-keyword", wording, where)
        else:
            message = "This `x-classification` is neither directly above nor beside a field, oneof, message or enum."
            remedy = "Put it directly above the declaration, with no empty line between, or after it on its line."
            yield Remark("ignored-keyword", Phrase(message), where, remedy=remedy)


def endless(rows: Sequence[Field]) -> Iterator[Remark]:
    """Finds a message that requires itself, through required fields alone."""
    loops = [row for row in rows if row.required and row.same_as is not None and row.recursive]
    by_path = {row.path: row for row in rows} if loops else {}
    for loop in loops:
        row = loop
        while row.required and row.path != loop.same_as and row.parent is not None and "[" not in row.path[-2:]:
            row = by_path[row.parent]
        if row.path == loop.same_as:
            wording = Phrase("No message can have `{path}`: it must always hold itself.", path=loop.path)
            yield Remark("unsatisfiable-schema", wording, loop.location, loop.path)
