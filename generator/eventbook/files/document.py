"""A `Document` is a parsed file that can say on which line each of its values stands."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

from eventbook.files.json_reader import json_positions, read_json
from eventbook.files.slips import odd_space, swallowed_values
from eventbook.files.syntax import ParseError, Position, Positions
from eventbook.files.tree import FileTree
from eventbook.files.yaml_reader import read_yaml
from eventbook.model import limits
from eventbook.model.errors import FindingsError
from eventbook.model.location import Pointer
from eventbook.model.resources import YAML_SUFFIXES
from eventbook.model.secrets import Secret, replaced

_Read = TypeVar("_Read")


def decode(file: str, raw: bytes) -> str:
    """Decodes UTF-8, -16 or -32 text, and gives it plain line ends."""
    try:
        text = raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError as error:
        line = raw[: error.start].count(b"\n") + 1
        raise FindingsError.in_file(file, line, "syntax", "The text is not UTF-8.", "Save the file as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def encoded_like(text: str, old: bytes) -> bytes:
    """Gives a file's new content, with the encoding, the byte-order mark and the line ends of its `old` one."""
    encoding = json.detect_encoding(old)
    if "\r\n" in old.decode(encoding, errors="replace"):
        text = text.replace("\r\n", "\n").replace("\n", "\r\n")
    return text.encode(encoding, errors="backslashreplace")


class Document:
    """Parses YAML or JSON, by default as the file's name says. Raises `FindingsError` if it cannot."""

    def __init__(
        self, file: str, text: str, *, is_yaml: bool | None = None, most_values: int = limits.FILE_VALUES
    ) -> None:
        self.file = file
        self.text = text
        self._most_values = most_values
        self.is_yaml = file.lower().endswith(YAML_SUFFIXES) if is_yaml is None else is_yaml
        try:
            self.data: Any = read_yaml(text, None, most_values) if self.is_yaml else read_json(text, most_values)
        except ParseError as error:
            raise FindingsError.in_file(file, error.line, error.rule, error.wording, error.remedy) from None

    @cached_property
    def _positions(self) -> Positions:
        if not self.is_yaml:
            return json_positions(self.text)
        positions: Positions = {}
        read_yaml(self.text, positions, self._most_values)
        return positions

    def line_of(self, pointer: Pointer) -> int:
        while pointer and pointer not in self._positions:
            pointer = pointer[:-1]
        return self._positions[pointer].line if pointer in self._positions else 1

    def as_typed(self, pointer: Pointer) -> str | None:
        """Gives a YAML scalar's own text: `1.10`, where the value is 1.1."""
        position = self._positions.get(pointer)
        return position.text if position else None

    def slips(self) -> list[ParseError]:
        """Gives the places that YAML reads otherwise than they look."""
        return [*filter(None, [odd_space(self.text)]), *swallowed_values(self.text)] if self.is_yaml else []

    def hide(self, secrets: Sequence[Secret]) -> None:
        """Takes them out of `data`, and out of what `as_typed` gives."""
        self.data = replaced(self.data, secrets)
        self._positions.update({secret.pointer: Position(self.line_of(secret.pointer)) for secret in secrets})


def read_document(tree: FileTree, file: str) -> Document:
    return Document(file, decode(file, tree.read(file)))


def remembered(known: dict[str, _Read | FindingsError], file: str, read: Callable[[str], _Read]) -> _Read:
    """Reads a file only once. Unlike `functools.cache`, this remembers a failure too."""
    if file not in known:
        try:
            known[file] = read(file)
        except FindingsError as error:
            known[file] = error
    if isinstance(found := known[file], FindingsError):
        raise FindingsError(found.findings)
    return found
