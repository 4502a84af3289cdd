"""Holds what the JSON and YAML readers share."""

import math
import re
from typing import NamedTuple

from eventbook.model import limits, paths
from eventbook.model.location import Pointer
from eventbook.model.words import Phrase, Words


class Position(NamedTuple):
    line: int
    text: str | None = None
    """This is a scalar as it was typed."""


Positions = dict[Pointer, Position]


class ParseError(Exception):
    """Reports a fault in a text whose file is not known here."""

    def __init__(self, line: int, wording: Words, remedy: str | None = None, rule: str = "syntax") -> None:
        super().__init__(wording)
        self.line, self.wording, self.remedy, self.rule = line, wording, remedy, rule


def duplicate_key(line: int, key: str) -> ParseError:
    """The file may be a sample, so a key that looks like data is known by its line alone."""
    template = "The key `{key}` appears twice." if paths.discreet(key) == key else "A key on this line appears twice."
    return ParseError(line, Phrase(template, key=key), "Keep one of them.", "duplicate-key")


def foreign_line(text: str) -> ParseError | None:
    """In a text that cannot be parsed, finds a line that git left, or that comes from another language."""
    if found := re.search(r"^(?:[<|>]{7}(?: .*)?|={7})$", text, re.MULTILINE):
        message, remedy = "This line is the marker of a merge conflict.", "Resolve the merge conflict in this file."
    elif found := re.search("^```", text, re.MULTILINE):
        message, remedy = "This line is a Markdown code fence.", "Remove the fences around the content."
    elif found := re.match(r"\s*(?=/[/*])", text):  # such as a licence above an Avro schema
        message, remedy = "This line has a comment of a kind that JSON and YAML do not allow.", "Remove it."
    else:
        return None
    return ParseError(text.count("\n", 0, found.end()) + 1, message, remedy)


def past_limit(line: int, template: str, limit: int) -> ParseError:
    return ParseError(line, Phrase(template, limit=limit), "Simplify the file, or split it.", "limit-exceeded")


def too_deep(line: int) -> ParseError:
    return past_limit(line, "Values are nested deeper than the limit of {limit} levels.", limits.NESTING)


def too_many_values(line: int, limit: int) -> ParseError:
    return past_limit(line, "The file holds more than the limit of {limit:,} values.", limit)


def overflows(number: str) -> bool:
    """Whole numbers have no bound, but others must fit a float."""
    return not number.lstrip("+-").isdigit() and math.isinf(float(number))
