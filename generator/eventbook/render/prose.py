"""Parses users' Markdown, and writes it again in the subset that GitHub and MkDocs read alike.

Raw HTML becomes text. Only web and mail links stay links, and an image becomes one, so no page calls another host.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from eventbook.files.markdown import block_tokens, inline_token, mentions_in
from eventbook.model.mention import MENTION, Mention
from eventbook.render import escape

if TYPE_CHECKING:
    from markdown_it.token import Token

_WORDS = r"(?>[A-Za-z0-9 ,.;'\"/()?%=+-]++|:(?!//)|(?<=[A-Za-z0-9])_(?=[A-Za-z0-9]))"
_SPAN = r"(?<![^ (])(?:`[A-Za-z0-9$_][A-Za-z0-9_.:/=\[\]-]*+`|\*\*[A-Za-z0-9]++(?> [A-Za-z0-9]++)*+\*\*)(?![^ ,.;:)])"
_AS_IT_IS = re.compile(rf"[A-Za-z](?>{_WORDS}|{_SPAN})*+(?<! )")
"""Most descriptions are words, simple code and bold text, which parsing would give back unchanged."""
_ONLY_WORDS = re.compile(rf"{_WORDS}*+")
_ONE_PARAGRAPH = re.compile(r"[A-Za-z][^\n\r\x00]*")
_SAFE_LINK = re.compile(r"https?://[^/]|mailto:", re.IGNORECASE)
_BARE_URL = re.compile(r"(https?://[A-Za-z0-9][\w./?=&%#~+:@-]*[A-Za-z0-9/])", re.ASCII)
_MARKS = {"em_open": "*", "em_close": "*", "strong_open": "**", "strong_close": "**"}
_MARKS |= {"s_open": "<del>", "s_close": "</del>", "softbreak": " ", "hardbreak": "<br>"}
Linker = Callable[[Mention], str | None]
"""Gives the Markdown of a link to what a mention names, or `None` if it names nothing."""
_MENTION_SLOT = re.compile(f"\x00(?:{MENTION.pattern})\x00")
"""A mention stands in a slot until the page is known. Escaping leaves no NUL in users' text, so none can forge one."""


@lru_cache(maxsize=4096)
def _line(source: str) -> str:
    return source if _AS_IT_IS.fullmatch(source) else _inline(inline_token(source))


def _linked(markdown: str, link: Linker | None) -> str:
    def filled(slot: re.Match[str]) -> str:
        mention = Mention.of(slot)
        return (link and link(mention)) or escape.text(mention.words)

    return _MENTION_SLOT.sub(filled, markdown) if "\x00" in markdown else markdown


def blocks(source: str, link: Linker | None = None) -> str:
    """Writes Markdown for a place of its own on a page."""
    source = source.strip()
    if not source:
        return ""
    if _ONE_PARAGRAPH.fullmatch(source):
        return _linked(_line(source), link)
    return _linked("\n\n".join(_blocks(iter(block_tokens(source)), nested=False)), link)


def cell(source: str, link: Linker | None = None) -> str:
    """Writes all of the Markdown on one line."""
    return source if not source or _AS_IT_IS.fullmatch(source) else _linked(_one_line(source), link)


def _one_line(source: str) -> str:
    source = source.strip()
    return _line(source) if _ONE_PARAGRAPH.fullmatch(source) else "<br>".join(_lines(block_tokens(source)))


def summary(source: str, link: Linker | None = None) -> str:
    """Writes the first sentence, on one line."""
    return _linked(_summary(source), link)


@lru_cache(maxsize=16384)
def _summary(source: str) -> str:
    """An event's summary stands on half a dozen pages."""
    sentence = _first_sentence(source)
    return sentence and _one_line(sentence)


def plain(source: str) -> str:
    """Gives the source with names in place of its mentions, for where no Markdown is shown."""
    if "[[" not in source:
        return source
    outside_code = set(mentions_in(source))
    return MENTION.sub(lambda found: one.words if (one := Mention.of(found)) in outside_code else found[0], source)


def plain_summary(source: str) -> str:
    """Gives the words of the first sentence, with no Markdown."""
    sentence = _first_sentence(plain(source))
    if _ONLY_WORDS.fullmatch(sentence):
        return sentence
    spans = inline_token(sentence).children or ()
    return "".join(span.content for span in spans if span.type in ("text", "text_special", "code_inline", "image"))


def _first_sentence(source: str) -> str:
    paragraphs = (part for part in re.split(r"\n\s*\n", source.strip()) if not part.startswith(("#", "```", "|")))
    first = " ".join(next(paragraphs, "").split())
    sentence = re.match(r".{20,}?(?<![A-Z])(?<!e\.g)(?<!i\.e)[.!?](?= [A-Z`]| \[\[)", first)
    return sentence[0] if sentence else first


def _inline(token: "Token") -> str:
    return escape.not_a_block(_spans(token.children or ()))


def _spans(tokens: "Sequence[Token]", *, linked: bool = False) -> str:
    parts: list[str] = []
    closings: list[str] = []
    for token in tokens:
        if token.type in _MARKS:
            parts.append(_MARKS[token.type])
        elif token.type == "code_inline":
            parts.append(" " * bool(parts and parts[-1].endswith("`")) + escape.code(token.content))
        elif token.type == "mention":
            mention = token.meta["mention"]
            parts.append(escape.inline(mention.words) if linked or closings else f"\x00{mention}\x00")
        elif token.type == "link_open":
            opening, closing = _link(str(token.attrs["href"]), linked=linked or bool(closings))
            parts.append(opening)
            closings.append(closing)
        elif token.type == "link_close":
            parts.append(closings.pop())
        elif token.type == "image":
            opening, closing = _link(str(token.attrs["src"]), linked=linked or bool(closings))
            parts.append(opening + (_spans(token.children or (), linked=True) or "image") + closing)
        elif linked or closings or "://" not in token.content:
            parts.append(escape.inline(token.content))
        else:
            pieces = _BARE_URL.split(token.content)
            parts += [f"<{piece}>" if index % 2 else escape.inline(piece) for index, piece in enumerate(pieces)]
    return "".join(filter(None, parts))


def _link(address: str, *, linked: bool) -> tuple[str, str]:
    if _SAFE_LINK.match(address) and not linked:
        return "[", f"]({escape.url(address)})"
    return "", "" if linked or address.startswith("data:") or not address else f" ({escape.code(address)})"


def _blocks(tokens: "Iterator[Token]", *, nested: bool) -> list[str]:
    """Reads up to the end of the enclosing block."""
    found: list[str] = []
    for token in tokens:
        if token.nesting < 0:
            break
        if token.type == "inline":
            found.append(_inline(token))
        elif token.type in ("fence", "code_block"):
            language = re.match(r"[A-Za-z][A-Za-z0-9+-]*|", token.info.strip())
            assert language
            lines = token.content.rstrip("\n").split("\n")
            found.append("<br>".join(map(escape.code, lines)) if nested else escape.fence(token.content, language[0]))
        elif token.type == "hr":
            found.append("***")
        elif token.type.endswith("list_open"):
            found.append(_list(token, tokens))
        else:
            found.append(_container(token, _blocks(tokens, nested=True)))
    return [block for block in found if block] if not nested else found


def _container(token: "Token", inner: list[str]) -> str:
    if token.type == "heading_open":
        return f"{'#' * min(int(token.tag[1]) + 2, 6)} {inner[0]}"
    if token.type == "blockquote_open":
        return "\n".join(f"> {line}".rstrip() for line in "\n\n".join(inner).split("\n"))
    if token.type == "tr_open":
        return f"| {' | '.join(inner)} |"
    if token.type == "thead_open":
        return f"{inner[0]}\n|{' --- |' * (inner[0].count(' | ') + 1)}"
    return "\n".join(inner)


def _list(opening: "Token", tokens: "Iterator[Token]") -> str:
    items = []
    for number, token in enumerate(tokens, min(int(opening.attrs.get("start", 1)), 99)):
        if token.nesting < 0:
            break
        marker = f"{number}." if opening.tag == "ol" else "-"
        first, *rest = "\n\n".join(_blocks(tokens, nested=True)).split("\n")
        indented = [f"    {line}" if line else "" for line in rest]  # Python-Markdown nests only by four
        items.append("\n".join([f"{marker} {first or '&#8203;'}", *indented]))
    return ("\n\n" if any("\n" in item for item in items) else "\n").join(items)


def _lines(tokens: "Sequence[Token]") -> Iterator[str]:
    prefix = ""
    row: list[str] | None = None
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "list_item_open":
            prefix = f"{token.info}\\. " if token.info else "• "
        elif token.type in ("tr_open", "tr_close"):
            yield from [" · ".join(row)] if row else ()
            row = [] if token.nesting > 0 else None
        elif token.type in ("fence", "code_block"):
            yield from map(escape.code, token.content.rstrip("\n").split("\n"))
        elif token.type == "inline" and row is not None:
            row.append(_inline(token))
        elif token.type == "inline" and token.content:
            is_heading = before is not None and before.type == "heading_open"
            yield prefix + (f"**{_inline(token)}**" if is_heading else _inline(token))
            prefix = ""
