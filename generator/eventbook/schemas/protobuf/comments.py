"""Reads a declaration's comments: what they say to people, and the classifications that they give."""

import re
from collections.abc import Iterator
from textwrap import dedent

from msgspec import Struct

_MARK = re.compile(r"""(?<![\w`-])x-classification[ \t]*[:=][ \t]*["']?([\w-]+(?: [\w-]+)*)["']?\.?""", re.IGNORECASE)
_LIKE_A_MARK = re.compile(r"(?://|\*)[ \t]*((?:@|x[-_ ]?)clas+if\w*|classification(?=: *[\w-]+$))", re.IGNORECASE)
_FOR_TOOLS = re.compile(r"^[ \t]*(?:buf:lint:|protolint:|@gotags:|@inject_tag:).*\n?|\(--[^(]*?--\)", re.MULTILINE)
_LEFTOVERS = re.compile(r"^[/*!]+<?(?=\s|\Z)|^[/*=-]{4,}[ \t]*$", re.MULTILINE)
"""protoc leaves the extra characters of `///`, `/**` and `//!<`, and rules drawn across the page."""
_ONE_PLAIN_LINE = re.compile(r" ?\w[^\n:=(]*\n?")


class Comment(Struct, frozen=True):
    text: str = ""
    marks: tuple[str, ...] = ()


NO_COMMENT = Comment()


def read_comment(before: str, after: str) -> Comment:
    if not after and _ONE_PLAIN_LINE.fullmatch(before):  # most are, and a large catalog has tens of thousands
        return Comment(before.strip())
    texts = (dedent(_FOR_TOOLS.sub("", _LEFTOVERS.sub("", _MARK.sub("", one)))).strip() for one in (before, after))
    return Comment("\n".join(filter(None, texts)), tuple(sorted(set(_MARK.findall(f"{before}\n{after}")))))


def marks_in(text: str) -> Iterator[tuple[int, str | None]]:
    """Gives each line that has a classification, or only something like one, with that word."""
    for number, line in enumerate(text.split("\n") if "clas" in text.lower() else (), 1):
        if _MARK.search(line):
            yield number, None
        elif like := _LIKE_A_MARK.search(line):
            yield number, like[1]
