"""Reads YAML into JSON values, by the 1.2 core rules.

PyYAML's own loaders follow YAML 1.1, accept duplicate keys, expand aliases without bound and recurse in C,
so the values are built here from libyaml's events.
"""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml
from yaml import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent, SequenceStartEvent

from eventbook.files import syntax
from eventbook.files.slips import odd_space
from eventbook.files.syntax import ParseError, Position, Positions
from eventbook.model import limits
from eventbook.model.location import Pointer
from eventbook.model.words import Phrase

_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}
_NUMBER = re.compile(
    r"(?P<decimal>[-+]?[0-9]+)|(?P<based>0o[0-7]+|0x[0-9a-fA-F]+)|[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?"
)
_TEXT_TAGS = {"!", "tag:yaml.org,2002:str", "tag:yaml.org,2002:timestamp"}
_TYPED_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("int", "float", "bool", "null", "map", "seq")}
_WORD_BEFORE = re.compile(r"""[^\s,\[\]{}"']+\Z""")
_WORD_AFTER = re.compile(r"(?:\[[^\[\]\n]*\]|\{[^{}\n]*\}|[^\s,:\[\]{}])+")
_MERGE = "<<"
_INVALID = "This is not valid YAML: {cause}."


@dataclass(slots=True)
class _Open:
    """Stands for a mapping or list that has not ended yet."""

    value: Any
    anchor: str | None = None
    first: int = 0
    """Counts the values that came before it."""
    height: int = 1
    key: str | None = None
    merged: list[Any] = field(default_factory=list)


def read_yaml(text: str, positions: Positions | None = None, most_values: int = limits.FILE_VALUES) -> Any:
    """Reads the file's one document, and fills in `positions` if that is given."""
    try:
        return _build(yaml.CBaseLoader(text), positions, most_values)
    except yaml.MarkedYAMLError as error:
        raise syntax.foreign_line(text) or odd_space(text) or _explain(error, text) from None
    except ParseError as error:
        raise syntax.foreign_line(text) or error from None  # both sides may have set one key
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise ParseError(line, Phrase(_INVALID, cause=error.reason), "Remove that character.") from None


def _explain(error: yaml.MarkedYAMLError, text: str) -> ParseError:
    lines = text.split("\n")
    number = min(error.problem_mark.line if error.problem_mark else 0, text.rstrip().count("\n"))
    if "nesting" in (error.problem or ""):  # libyaml looks ahead, and names its own limit only in words
        return syntax.too_deep(number + 1)
    cause = error.problem
    if error.context and error.context_mark and error.context_mark.line != number:
        cause = f"{cause}, {error.context} that starts on line {error.context_mark.line + 1}"
    place = error.problem_mark.index if error.problem_mark else 0
    if "flow" in (error.context or "") and text.startswith(("[", "{"), place) and (word := _word_at(text, place)):
        wording = Phrase("`{word}` has brackets of its own, so between `[ ]` or `{{ }}` it needs quotes.", word=word)
        return ParseError(number + 1, wording, f"Write '{word}', or give each item a line of its own.")
    if re.match(r" *\t", lines[number]):
        remedy = "Indent with spaces, not tabs."
    else:
        remedy = "Check the indentation, and quote text that holds `: ` or starts with a symbol."
    return ParseError(number + 1, Phrase(_INVALID, cause=cause), remedy)


def _word_at(text: str, place: int) -> str | None:
    """Gives the word, such as `lines[].sku`, that has its first bracket at `place`."""
    before, after = _WORD_BEFORE.search(text, max(place - 200, 0), place), _WORD_AFTER.match(text, place, place + 200)
    return before[0] + after[0] if before and after else None


def _build(parser: Any, positions: Positions | None, most_values: int) -> Any:
    documents = top = _Open([])
    stack: list[_Open] = []
    anchors: dict[str, tuple[Any, int, int]] = {}
    count = aliased = 0
    for event in iter(parser.get_event, None):
        kind = type(event)
        if kind is MappingEndEvent or kind is SequenceEndEvent:
            ended, top = top, stack.pop()
            value, height = ended.value, ended.height
            if ended.merged:
                _merge(ended, _line(event))
            if ended.anchor:
                anchors[ended.anchor] = value, count - ended.first, height
        elif top.key is None and type(top.value) is dict:
            if kind is not ScalarEvent:
                raise ParseError(_line(event), "A key must be plain text.", "Quote text that starts with `{` or `[`.")
            top.key = event.value
            if top.key in top.value:
                raise syntax.duplicate_key(_line(event), event.value)
            if positions is not None:
                positions[_pointer(stack, top)] = Position(_line(event))
            continue
        elif kind in (ScalarEvent, MappingStartEvent, SequenceStartEvent, AliasEvent):
            count += 1
            if count - aliased > most_values:
                raise syntax.too_many_values(_line(event), most_values)
            if top is documents and any(earlier is not None for earlier in top.value) and getattr(event, "value", True):
                raise ParseError(_line(event), "The file holds a second YAML document.", "Give each its own file.")
            if positions is not None:
                pointer = _pointer(stack, top)
                line = positions[pointer].line if pointer in positions else _line(event)
                positions[pointer] = Position(line, getattr(event, "value", None))
            if kind is ScalarEvent:
                value, height = _scalar(event), 0
                if event.anchor:
                    anchors[event.anchor] = value, 1 + len(event.value) // 100, 0
                count += len(event.value) // 100  # so that aliases of long text count for what they weigh
            elif kind is AliasEvent:
                if event.anchor not in anchors:
                    wording = Phrase("The alias `*{alias}` names no finished anchor.", alias=event.anchor)
                    raise ParseError(_line(event), wording)
                value, size, height = anchors[event.anchor]
                count += size
                aliased += size
                if aliased > limits.ALIAS_VALUES:
                    cause = "Aliases expand to more than the limit of {limit:,} values."
                    raise syntax.past_limit(_line(event), cause, limits.ALIAS_VALUES)
                if len(stack) + height > limits.NESTING:
                    raise syntax.too_deep(_line(event))
            else:
                if event.tag:
                    _check_tag(event)
                stack.append(top)
                top = _Open({} if kind is MappingStartEvent else [], event.anchor, count - 1)
                if len(stack) > limits.NESTING:
                    raise syntax.too_deep(_line(event))
                continue
        else:
            continue
        if height >= top.height:
            top.height = height + 1
        if top.key is None:
            top.value.append(value)
        elif top.key == _MERGE and height:
            top.merged += value if isinstance(value, list) else [value]
        else:
            top.value[top.key] = value
        top.key = None
    return next((document for document in documents.value if document is not None), None)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _pointer(stack: list[_Open], top: _Open) -> Pointer:
    return tuple(len(level.value) if level.key is None else level.key for level in [*stack, top][1:])


def _merge(mapping: _Open, line: int) -> None:
    for other in mapping.merged:
        if not isinstance(other, dict):
            raise ParseError(line, "`<<` merges only mappings.")
        for key, value in other.items():
            mapping.value.setdefault(key, value)


def _check_tag(event: Any) -> None:
    if event.tag not in _TYPED_TAGS and event.tag not in _TEXT_TAGS:
        wording = Phrase("The tag `{tag}` is not supported.", tag=event.tag)
        raise ParseError(_line(event), wording, "Remove it, or quote the text.")


def _scalar(event: Any) -> Any:
    text = event.value
    if event.tag:
        _check_tag(event)
        if event.tag in _TEXT_TAGS:
            return text
    elif event.style:
        return text
    if text in _WORDS:
        return _WORDS[text]
    number = _NUMBER.fullmatch(text) if text[0] in "0123456789+-." else None
    if not number:
        return text
    try:
        if number["decimal"] or number["based"]:
            value = int(text, 10 if number["decimal"] else 0)
            str(value)  # refuses a number too long to print
            return value
    except ValueError:
        return text
    return text if syntax.overflows(text) else float(text)  # such as a commit hash that looks like 12e4567
