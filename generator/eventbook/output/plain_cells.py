"""Spares Python-Markdown from trying all its patterns on table cells that hold plain words or one field path.

That is most cells of a generated page, and a fifth of a build that cannot use `quick_pages.py`.
The HTML is the same without it.
"""

import re
from xml.etree.ElementTree import Element, SubElement

from markdown import Extension, Markdown
from markdown.treeprocessors import Treeprocessor
from markdown.util import AtomicString

_SIMPLE = re.compile(r"((?>[A-Za-z0-9 ,.()≤≥·-]++|<br>)++)|`([\w.\[\]-]+)`")
_BEFORE_INLINE_PATTERNS = 25


class PlainCells(Extension):
    enabled = False

    def extendMarkdown(self, md: Markdown) -> None:
        if self.enabled:
            md.treeprocessors.register(_Marker(md), "eventbook_plain_cells", _BEFORE_INLINE_PATTERNS)


class _Marker(Treeprocessor):
    def run(self, root: Element) -> None:
        line_break = self.md.htmlStash.store("<br>")
        for cell in (*root.iter("td"), *root.iter("th")):
            if simple := _SIMPLE.fullmatch(cell.text or ""):
                cell.text = simple[1] and AtomicString(simple[1].replace("<br>", line_break))
                if simple[2]:
                    SubElement(cell, "code").text = AtomicString(simple[2])
