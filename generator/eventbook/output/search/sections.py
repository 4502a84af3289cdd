"""Splits a page's HTML at its headings, into the plain text that the search reads."""

import re
from html.parser import HTMLParser
from typing import NamedTuple

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_UNREAD = {"script", "style", "svg", "template", "object"}
_VOID = {"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_INLINE = {"a", "abbr", "b", "code", "del", "em", "i", "kbd", "mark", "span", "strong", "sub", "sup", "wbr"}
_BULK = re.compile(r"<(table|pre)>.*?</\1>", re.DOTALL)
_PLAIN_SPAN = re.compile(r'<(a|code|strong)(?: href="[^"]*")?>([^<]*)</\1>')
_PLAIN_BLOCK = re.compile(r"<(p|li)>([^<]*)</\1>")


class Section(NamedTuple):
    anchor: str
    heading: str
    """It is empty for the text under the page's title."""
    text: str


def without_bulk(html: str) -> str:
    """Drops the tables, graphs and samples of a generated page. Its names have an index of their own.

    The tags round plain text go too, since the parser is slow and would make nothing of them.
    """
    return _PLAIN_BLOCK.sub(r" \2", _PLAIN_SPAN.sub(r"\2", _BULK.sub("", html)))


def sections_of(html: str) -> list[Section]:
    reader = _Reader()
    reader.feed(html)
    reader.close()
    return [Section(anchor, _joined(heading), _joined(text)) for anchor, heading, text in reader.parts if text]


def _joined(pieces: list[str]) -> str:
    return " ".join("".join(pieces).split())


class _Reader(HTMLParser):
    """As in Material's search, `data-search-exclude` leaves out an element, or a heading's whole section."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[tuple[str, list[str], list[str]]] = [("", [], [])]
        self._text = self._pieces = self.parts[0][2]
        self._skipped: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        excluded = "data-search-exclude" in attributes
        if self._skipped:
            if tag == self._skipped[0]:
                self._skipped.append(tag)
        elif tag in _HEADINGS:
            self._pieces, self._text = [], []
            if not excluded:
                is_title = tag == "h1" and len(self.parts) == 1
                anchor, heading = ("", []) if is_title else (attributes.get("id") or "", self._pieces)
                self.parts.append((anchor, heading, self._text))
        elif tag not in _VOID and (excluded or tag in _UNREAD or attributes.get("class") == "headerlink"):
            self._skipped.append(tag)
        elif tag not in _INLINE:
            self._pieces.append(" ")

    def handle_endtag(self, tag: str) -> None:
        if self._skipped:
            if tag == self._skipped[0]:
                self._skipped.pop()
        elif tag in _HEADINGS:
            self._pieces = self._text

    def handle_data(self, data: str) -> None:
        if not self._skipped:
            self._pieces.append(data)
