"""Outlines a .proto: its messages, and the types that they use.

protoc gives nothing for a file whose imports are missing, as they are wherever a build tool fetches them. Such a file
must still give the events that it will give once it is complete, so this reads the text alone.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from textwrap import dedent
from typing import NamedTuple

from eventbook.model.location import Pointer

TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*+(?>\n[ \t]*+//[^\n]*+)*+|/\*(?s:.*?)(?:\*/|\Z))"""
    r"""|"(?>[^"\\\n]|\\.)*+"?|'(?>[^'\\\n]|\\.)*+'?|[\w.]+|\S"""
)
_COMMENT_MARKS = re.compile(r"^[ \t]*(?://+|\*+(?!/))|\A/\*+|\*+/\Z", re.MULTILINE)
_NO_FIELDS = ("option", "reserved", "extensions")


@dataclass
class Message:
    """This is a message at the top of its file."""

    name: str
    full_name: str
    comment: str
    fields: list[str] = field(default_factory=list)


@dataclass
class Outline:
    package: str = ""
    messages: list[Message] = field(default_factory=list)
    declares_more: bool = False
    """It has an enum, a service or an extension at its top."""
    field_types: list[tuple[str, str]] = field(default_factory=list)
    """Holds the type of each field as it is written, with the full name of the message or package around it."""
    call_types: list[tuple[str, str]] = field(default_factory=list)
    """Holds the same for each request and response of a service."""
    enum_values: set[str] = field(default_factory=set)


class NamedMessage(NamedTuple):
    """Is a .proto as a `Source`, with the name of the message in it that is meant."""

    file: str
    data: str
    name: str

    def line_of(self, pointer: Pointer) -> int:
        return 1

    @property
    def comment(self) -> str:
        return next((one.comment for one in outline_of(self.data).messages if one.full_name == self.name), "")


@lru_cache(maxsize=256)
def outline_of(text: str) -> Outline:
    outline = Outline()
    blocks: list[tuple[str, str]] = []  # the keyword of each open block, and the full name that holds in it
    for words, end, comment in _statements(text):
        around, scope = blocks[-1] if blocks else ("", outline.package)
        words = words[1:] if len(words) == 3 and end == "{" and words[0] in ("export", "local") else words
        keyword, name = [*words, "", ""][:2]
        if end == "}":
            del blocks[-1:]
        elif keyword == "package" and not blocks:
            outline.package = name
        elif around == "enum" and keyword not in _NO_FIELDS:
            outline.enum_values.add(keyword)
        elif around == "service" and keyword == "rpc":
            outline.call_types += [(words[at - 1], scope) for at, word in enumerate(words) if word == ")"]
        elif blocks and keyword not in _NO_FIELDS and "=" in words[2:]:
            *typed, own = (word for word in words[: words.index("=", 2)] if word != ">")
            outline.field_types += [(written, scope) for written in typed[-1:]]
            if outline.messages and scope == outline.messages[-1].full_name:
                outline.messages[-1].fields.append(own)
        if end == "{":
            inside = f"{scope}.{name}".lstrip(".") if keyword == "message" else scope
            if not blocks and keyword == "message":
                outline.messages.append(Message(name, inside, comment))
            outline.declares_more |= not blocks and keyword in ("enum", "service", "extend")
            blocks.append((keyword, inside))
    return outline


def _statements(text: str) -> Iterator[tuple[list[str], str, str]]:
    """Gives each statement's words, the `;`, `{` or `}` that ends it, and the comment right above it."""
    words: list[str] = []
    comment, comment_end, last_end, value_depth = "", 0, 0, 0
    for token in TOKEN.finditer(text):
        word = token[0]
        if token["comment"]:
            if not words:
                is_trailing = last_end and "\n" not in text[last_end : token.start()]
                comment, comment_end = word.partition("\n")[2] if is_trailing else word, token.end()
        elif value_depth or (word == "{" and (words[:1] == ["option"] or words[-1:] == ["="])):
            value_depth += {"{": 1, "}": -1}.get(word, 0)  # an option's value, whose braces open no block
        elif word in (";", "{", "}"):
            yield words, word, dedent(_COMMENT_MARKS.sub("", comment)).strip() if word == "{" else ""
            words, comment, last_end = [], "", token.end()
        else:
            if comment and not words and text.count("\n", comment_end, token.start()) > 1:
                comment = ""
            words.append(word)


def scopes_from(scope: str) -> Iterator[str]:
    """`shop.Order.Line` gives itself, `shop.Order` and `shop`."""
    while scope:
        yield scope
        scope = scope.rpartition(".")[0]


def meanings(written: str, scope: str) -> list[str]:
    """Gives the full names that a type may stand for, from the innermost scope outward."""
    return [written[1:]] if written.startswith(".") else [*(f"{one}.{written}" for one in scopes_from(scope)), written]
