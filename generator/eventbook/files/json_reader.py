"""Reads JSON with jiter, within eventbook's limits, and finds the lines of its values."""

import json
import re
import unicodedata
from typing import Any

from jiter import from_json

from eventbook.files import syntax
from eventbook.files.syntax import ParseError, Position, Positions
from eventbook.model import limits
from eventbook.model.words import Phrase

_STRING = re.compile(r'"(?>[^"\\]++|\\.)*+"?')
_TOKEN = re.compile(_STRING.pattern + r'|[{}\[\],\n]|[^\s{}\[\],:"]+')
_MAY_OVERFLOW = re.compile(r"[0-9](?:[eE]\+?[0-9]{3,}\s*(?:[,\]}]|\Z)|[0-9]{200})")
"""jiter reads a number past a float's range as infinity."""
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789E", b"000000000e")
_LOOKALIKES = ("Zs", "Cf", "Pi", "Pf")
"""These are Unicode's categories of spaces, invisible characters and curly quotes."""
_PLACE = re.compile(r"(.*) at line ([0-9]+) column ([0-9]+)", re.DOTALL)
"""jiter gives the place of a fault only in its message, with the column in bytes."""


def read_json(text: str, most_values: int = limits.FILE_VALUES) -> Any:
    if len(text) > most_values and text.count(",") > most_values and _STRING.sub("", text).count(",") > most_values:
        raise syntax.too_many_values(1, most_values)
    try:
        value = from_json(text.encode(), allow_inf_nan=False, catch_duplicate_keys=True)
    except ValueError as error:
        raise syntax.foreign_line(text) or _explained(error, text) from None
    if _may_overflow(text) or (text.count("{") + text.count("[") > limits.NESTING and _is_too_deep(value)):
        json_positions(text)
    return value


def _may_overflow(text: str) -> bool:
    """Looking for the shape of such a number first is several times quicker than the pattern alone."""
    shapes = text.encode().translate(_DIGITS_AS_ZERO, b"+")
    return (b"0e000" in shapes or b"0" * 201 in shapes) and bool(_MAY_OVERFLOW.search(text))


def _explained(error: ValueError, text: str) -> ParseError:
    if not text.strip():
        return ParseError(1, "The file is empty.", "Write JSON in it, or delete it.")
    place = _PLACE.fullmatch(str(error))
    cause, line, column = (place[1], int(place[2]), int(place[3])) if place else (str(error), 1, 1)
    *above, last = text.split("\n", line)[:line]
    before = last.encode()[: max(column - 1, 0)].decode(errors="ignore")
    json_positions("\n".join([*above, before]))  # a repeated key and too much depth have rules of their own
    found = last[len(before) :]
    if found.startswith(("//", "/*", "#")):
        remedy = "Remove it, or keep it as a value: in a schema, under `description` or, in Avro, `doc`."
        return ParseError(line, "This line has a comment, which JSON does not allow.", remedy)
    if found and unicodedata.category(found[0]) in _LOOKALIKES and not found[0].isascii():
        template = "This line has a special character ({name}) where JSON needs a plain one (column {column})."
        wording = Phrase(template, name=unicodedata.name(found[0]).lower(), column=len(before) + 1)
        return ParseError(line, wording, "Type a plain space or a straight quote in place of each.")
    wording = Phrase("This is not valid JSON: {cause} (column {column}).", cause=cause, column=len(before) + 1)
    return ParseError(
        line, wording, "JSON takes double quotes, and no comments, trailing commas, NaN or half of a surrogate pair."
    )


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(limits.NESTING):
        inside = (one.values() if isinstance(one, dict) else one for one in level if isinstance(one, dict | list))
        level = [child for children in inside for child in children if isinstance(child, dict | list)]
    return bool(level)


def json_positions(text: str) -> Positions:
    """Gives the line of every value, and raises for one that is refused. It runs only when a line is needed."""
    positions: Positions = {}
    pointer: list[Any] = []  # an open object holds None while it waits for a key
    line = 1
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token == "\n":
            line += 1
        elif token in "]}":
            del pointer[-1:]
        elif token == ",":
            if pointer:
                pointer[-1] = pointer[-1] + 1 if isinstance(pointer[-1], int) else None
        elif pointer and pointer[-1] is None:
            if match.end() == len(text):  # the text was cut at a fault inside this key
                break
            pointer[-1] = key = json.loads(token) if "\\" in token else token[1:-1]
            if tuple(pointer) in positions:
                raise syntax.duplicate_key(line, key)
            positions[tuple(pointer)] = Position(line)
        else:
            positions.setdefault(tuple(pointer), Position(line))
            if token in "[{":
                pointer.append(0 if token == "[" else None)
                if len(pointer) > limits.NESTING:
                    raise syntax.too_deep(line)
            elif token[0] != '"' and _MAY_OVERFLOW.search(token) and syntax.overflows(token):
                raise ParseError(line, Phrase("`{number:.40}` is too large a number for JSON to carry.", number=token))
    return positions
