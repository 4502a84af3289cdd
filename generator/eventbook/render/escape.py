"""Keeps text as text in GitHub's Markdown and in Python-Markdown, in a paragraph, a heading or a table cell."""

import re
from functools import lru_cache
from urllib.parse import quote

_CONTROL = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff"
_CONTROLS = re.compile(f"[{_CONTROL}]")
_PLAIN = re.compile(r"[A-Za-z](?>[A-Za-z0-9 ,.;:'\"/()?%@=+-]++|(?<=[A-Za-z0-9])_(?=[A-Za-z0-9]))*+")
_SPECIAL = re.compile(r"[\\`*\[\]{|<~$^&\n]|(?<![^\W_])_|_(?![^\W_])|[#!]$")
_BLOCK_START = re.compile(r"^[#>+=:!?-]|^([0-9]+)([.)])(?= |$)")
_AUTOLINK = re.compile(r":(?=//\S*[\\&<])|(?<=www)\.(?=\S*[\\&<])")
_FITS_IN_BACKTICKS = re.compile(rf"(?!\s)[^|&`<\n\t{_CONTROL}]++(?<![\s\\])")
_SPECIAL_IN_CODE = re.compile(r"[\\`*_\[\]{|<>~$^&\n\t@]|:(?=//)|(?<=www)\.")
NAME = re.compile(r"(?<!`)`([^`]+)`(?!`)")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


class Markdown(str):
    """This text is already safe Markdown. Templates escape everything else."""

    __slots__ = ()


NOT_STATED = Markdown("not stated")


def printable(value: str) -> str:
    """Replaces the control characters that would reorder text or confuse a Markdown parser."""
    return _CONTROLS.sub("\ufffd", value.replace("\r\n", "\n"))


def _entity(match: re.Match[str]) -> str:
    return _ENTITIES.get(match[0]) or f"&#{ord(match[0])};"


def _escape(match: re.Match[str]) -> str:
    return "<br>" if match[0] == "\n" else _entity(match) if match[0] in "<~$^&" else "\\" + match[0]


def inline(value: str) -> str:
    """Escapes text for the middle of a line."""
    return _AUTOLINK.sub(_entity, _SPECIAL.sub(_escape, printable(value).replace("\t", " ")))


def not_a_block(line: str) -> str:
    """Keeps the start of a line from reading as a heading, list or quote."""
    return _BLOCK_START.sub(lambda match: f"{match[1]}\\{match[2]}" if match[1] else _entity(match), line.strip())


@lru_cache(maxsize=16384)
def text(value: str) -> str:
    return value if _PLAIN.fullmatch(value) else not_a_block(inline(value))


@lru_cache(maxsize=16384)
def code(value: str) -> str:
    if _FITS_IN_BACKTICKS.fullmatch(value):
        return f"`{value}`"
    return f"<code>{_SPECIAL_IN_CODE.sub(_entity, printable(value))}</code>"


def message(value: str) -> str:
    """Escapes a finding's words, in which backticks mark names."""
    parts = NAME.split(value)
    return not_a_block("".join(code(part) if index % 2 else inline(part) for index, part in enumerate(parts)))


def fence(content: str, language: str = "") -> str:
    """Makes a code block, which Python-Markdown knows only at the top level, outside lists and quotes."""
    content = printable(content).rstrip("\n")
    bar = "`" * max(3, 1 + max(map(len, re.findall("`+", content)))) if "`" in content else "```"
    return f"{bar}{language}\n{content}\n{bar}"


def url(address: str) -> str:
    """Escapes a link's destination."""
    return re.sub(r"""[\s()<>\[\]|\\`'"*{}^]""", lambda match: quote(match[0]), address)
