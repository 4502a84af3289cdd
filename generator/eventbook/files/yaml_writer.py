"""Writes YAML that is stable in a diff: never re-wrapped, a field to a line, and the same on every platform.

PyYAML's `CSafeDumper` can be given that layout, but is eight times slower, and would be the largest cost of a run.
Whatever is not plainly a word is written as a JSON string, which every YAML version reads alike.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from json.encoder import encode_basestring
from typing import Any

from eventbook.files.digits import WrittenNumber

_FIELD_MAPS = frozenset({"properties", "x-fields"})
_LISTS_OF_LINES = frozenset({"fields", "excuses"})
_CONTAINERS = frozenset({dict, list, tuple})
_START = r"(?!(?i:y|n|yes|no|on|off|true|false|null|_[0-9_.]*|e[0-9]+)\Z)[A-Za-z_$]"  # not what some version retypes
_PLAIN_IN_BLOCK = re.compile(_START + r"[A-Za-z0-9_ .()/$@'+*\[\],;-]*+(?<! )", re.ASCII)
_PLAIN_IN_FLOW = re.compile(_START + r"[A-Za-z0-9_ .()/$@'+*;-]*+(?<! )", re.ASCII)
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_LITERAL_BLOCK = re.compile(r"\S(?>[^\x00-\x1f]++|(?<! )\n)*+")
_PART = 2_000  # lines
_LONGEST_KEY = 250  # past 1,024 bytes a key needs the `?` form


@dataclass
class Verbatim:
    """This scalar is written just as its text says."""

    text: str


class Comment(str):
    """As a key of a mapping that has others, this is written as a comment. It must be one line."""

    __slots__ = ()


@dataclass
class Streamed:
    """The members of this mapping are made as they are written, so that a large document is never whole in memory.

    It stands in the top mapping, or in another of its kind.
    """

    members: Iterable[tuple[str, Any]]


def to_yaml(value: dict[str, Any]) -> str:
    return "".join(yaml_parts(value)) or "{}\n"


def yaml_parts(value: dict[str, Any]) -> Iterator[str]:
    writer = _Writer()
    yield from writer.streamed(value.items(), "")
    yield writer.take()


def flow_yaml(value: Any) -> str:
    return _Writer().flow(value)


def _quoted(text: str) -> str:
    quoted = encode_basestring(text)
    return quoted if _is_printable(text) else _UNPRINTABLE.sub(lambda one: f"\\u{ord(one[0]):04x}", quoted)


def _is_printable(text: str) -> bool:
    return "\x7f" not in text if text.isascii() else not _UNPRINTABLE.search(text)


def _number(text: str) -> str:
    """YAML 1.1 reads an exponent only with a dot before it and a sign."""
    digits, e, exponent = text.lower().partition("e")
    if not e:
        return text
    return f"{digits}{'' if '.' in digits else '.0'}e{'' if exponent[0] in '+-' else '+'}{exponent}"


def _has_fields(value: Any) -> bool:
    if type(value) is dict:
        if "properties" in value or "fields" in value:
            return True
        value = value.values()
    elif type(value) not in _CONTAINERS:
        return False
    for item in value:  # noqa: SIM110 - `any` costs twice as much, and this runs for every field
        if type(item) in _CONTAINERS and _has_fields(item):
            return True
    return False


class _Scalars(dict[str, str]):
    """Remembers how each string is written, since most recur."""

    def __init__(self, plain: re.Pattern[str]) -> None:
        self._is_plain = plain.fullmatch

    def __missing__(self, text: str) -> str:
        self[text] = written = text if self._is_plain(text) else _quoted(text)
        return written


class _Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._block = _Scalars(_PLAIN_IN_BLOCK)
        self._flow = _Scalars(_PLAIN_IN_FLOW)
        self._fields: dict[int, str] = {}
        """Holds the line of each field, by its `id()`, since many are one shared value."""
        self._written: list[Any] = []
        """Keeps those fields alive, so that their ids stay taken."""

    def streamed(self, members: Iterable[tuple[str, Any]], indent: str) -> Iterator[str]:
        for key, item in members:
            if type(item) is not Streamed:
                self.mapping({key: item}, indent, indent)
                self._written.append(item)
                if len(self.lines) > _PART:
                    yield self.take()
            elif first := next(rest := iter(item.members), None):
                self.lines.append(f"{indent}{self._block[key]}:")
                yield from self.streamed(chain([first], rest), indent + "  ")
            else:
                self.mapping({key: {}}, indent, indent)

    def take(self) -> str:
        """Gives the lines that were written since the last call."""
        text = "\n".join([*self.lines, ""])
        for remembered in (self.lines, self._fields, self._written):
            remembered.clear()
        if len(self._flow) > _PART * 10:
            self._flow.clear()
        return text

    def flow(self, value: Any) -> str:
        kind, strings = type(value), self._flow
        if kind is dict:
            pairs = []
            for key, item in value.items():
                name, kind = strings[key], type(item)
                text = strings[item] if kind is str else item if kind is int else self.flow(item)
                pairs.append(f"{name}: {text}" if len(name) <= _LONGEST_KEY else f"? {name} : {text}")
            return f"{{{', '.join(pairs)}}}"
        if kind is list or kind is tuple:
            return f"[{', '.join([strings[item] if type(item) is str else self.flow(item) for item in value])}]"
        if kind is bool:
            return "true" if value else "false"
        if kind is int:
            return str(value)
        if isinstance(value, str):
            return strings[value]
        if isinstance(value, Verbatim):
            return value.text
        return _number(value.text if isinstance(value, WrittenNumber) else json.dumps(value))

    def mapping(self, value: dict[str, Any], lead: str, indent: str, fields: bool = False) -> None:
        """`lead` starts the first line, and `indent` the others."""
        lines, strings = self.lines, self._block
        for key, item in value.items():
            name, kind = strings[key], type(item)
            if len(name) > _LONGEST_KEY:
                name = f"? {name}\n{indent}"
            if kind is str:
                text = strings[item] if "\n" not in item else _literal_block(item, indent) or strings[item]
                lines.append(f"{lead}{name}: {text}")
            elif fields and (line := self._fields.get(id(item)) or self._field(item)):
                lines.append(f"{lead}{name}: {line}")
            elif item is None and isinstance(key, Comment):
                lines.append(f"{lead}# {key}")
            elif kind not in _CONTAINERS or not item:
                lines.append(f"{lead}{name}: {self.flow(item)}")
            else:
                lines.append(f"{lead}{name}:")
                inner = indent + "  "
                if kind is dict:
                    self.mapping(item, inner, inner, not fields and key in _FIELD_MAPS)
                else:
                    self._sequence(item, inner, key in _LISTS_OF_LINES)
            lead = indent

    def _field(self, value: Any) -> str | None:
        if _has_fields(value):
            return None
        self._fields[id(value)] = line = self.flow(value)
        return line

    def _sequence(self, items: Any, indent: str, fields: bool) -> None:
        lines = self.lines
        for item in items:
            if type(item) is str:
                lines.append(f"{indent}- {self._block[item]}")
            elif type(item) is dict and item and (not fields or _has_fields(item)):
                self.mapping(item, indent + "- ", indent + "  ")
            else:
                lines.append(f"{indent}- {self.flow(item)}")


def _literal_block(text: str, indent: str) -> str | None:
    if not _LITERAL_BLOCK.fullmatch(text) or not _is_printable(text) or text.endswith(("\n\n", " ")):
        return None
    lines = [f"{indent}  {line}" if line else "" for line in text.removesuffix("\n").split("\n")]
    return "\n".join(["|" if text.endswith("\n") else "|-", *lines])
