"""Finds classifications that have no effect, and messages that cannot exist."""

import re
from collections.abc import Iterator, Sequence

from eventbook.model.field import Field
from eventbook.model.location import Location, WholeFile
from eventbook.model.schema import Remark
from eventbook.model.words import Phrase
from eventbook.schemas.protobuf.comments import MARK
from eventbook.schemas.protobuf.compiled import ProtoFile

_LIKE_A_MARK = re.compile(
    r"(?://|\*)[ \t]*(?P<word>(?:@|x[-_ ]?)clas+if\w*|classification(?=: *[\w-]+$))", re.IGNORECASE
)


def unheeded_marks(file: ProtoFile) -> Iterator[Remark]:
    """A classification that is skipped in silence would publish personal data as harmless."""
    if "clas" not in file.text.lower():
        return
    heeded = file.lines_of_comments()
    for number, line in enumerate(file.text.split("\n"), 1):
        where = Location(WholeFile(file.file, line=number))
        if MARK.search(line):
            if number not in heeded:
                message = (
                    "This `x-classification` is neither directly above nor beside a field, oneof, message or enum."
                )
                remedy = "Put it directly above the declaration, with no empty line between, or after it on its line."
                yield Remark("ignored-keyword", Phrase(message), where, remedy=remedy)
        elif like := _LIKE_A_MARK.search(line):
            wording = Phrase("`{word}` classifies nothing. Did you mean `x-classification: LEVEL`?", word=like["word"])
            yield Remark("ignored-keyword", wording, where)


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
