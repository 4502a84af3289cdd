"""Changes the values in a YAML or JSON file that people wrote, and keeps the rest of its text.

Only what differs is written anew, and a comment outlives the value that it stood beside. A round-trip library would
respell the whole file, and lose such comments.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import copy
from difflib import SequenceMatcher
from itertools import zip_longest
from textwrap import dedent, indent
from typing import Any

import yaml

from eventbook.files.document import Document
from eventbook.files.json_writer import json_file, one_line
from eventbook.files.spans import Member, Span, Spans
from eventbook.files.yaml_writer import Verbatim, flow_yaml, to_yaml
from eventbook.model.errors import FindingsError
from eventbook.model.finding import NOTHING
from eventbook.model.json_values import same_json
from eventbook.model.location import Pointer


def edited(document: Document, new: Any) -> str:
    """Gives the document's text with the values `new`. If an edit does not read back, all is written anew."""
    if same_json(document.data, new):
        return document.text
    is_yaml, comments = document.is_yaml, ""
    for blocks in (is_yaml, False):  # a new block of text would take in a deeply indented comment below it
        with suppress(FindingsError, yaml.YAMLError):
            editor = _Editor(document.text, is_yaml=is_yaml, blocks=blocks)
            comments = _lines(editor.spans.comments(0, len(document.text)), "")
            text = editor.whole(document.data, new)
            if same_json(Document(document.file, text).data, new):
                return text
    return comments + to_yaml(_with_typed_numbers(document, new)) if is_yaml else json_file(new)


def _with_typed_numbers(document: Document, new: Any) -> Any:
    """Keeps each number's spelling, since `1.10` and `007` may be a version or a name. An alias has its anchor's."""
    old = {pointer: one for pointer, one in _scalars(document.data) if isinstance(one, int | float)}
    by_identity = {id(one): text for pointer, one in old.items() if (text := document.as_typed(pointer))}
    typed = {
        pointer: (old.get(pointer) is one and document.as_typed(pointer)) or by_identity[id(one)]
        for pointer, one in _scalars(new)
        if id(one) in by_identity
    }
    return with_changes(new, {pointer: Verbatim(text) for pointer, text in typed.items()})


def with_changes(data: Any, changes: Mapping[Pointer, Any]) -> Any:
    """Gives a copy in which each value has been set in turn. `NOTHING` deletes whatever is there."""
    copies: dict[Pointer, Any] = {(): copy(data)}  # only of what lies on the way to a change
    for (*steps, last), value in changes.items():
        holder, place = copies[()], Pointer()
        for step in steps:
            if (place := (*place, step)) not in copies:
                holder[step] = copies[place] = copy(holder[step])
            holder = copies[place]
        if value is NOTHING:
            del holder[last]
        else:
            holder[last] = value
    return copies[()]


def references_in(node: Any) -> Iterator[tuple[Pointer, str]]:
    """Gives each `$ref` with its place, since a copied or moved file must have them changed."""
    return ((pointer, one) for pointer, one in _scalars(node, only="$ref") if isinstance(one, str))


def _scalars(node: Any, pointer: Pointer = (), only: str | None = None) -> Iterator[tuple[Pointer, Any]]:
    for step, child in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        if isinstance(child, dict | list):
            yield from _scalars(child, (*pointer, step), only)
        elif only in (None, step):
            yield (*pointer, step), child


class _Editor:
    def __init__(self, text: str, *, is_yaml: bool, blocks: bool) -> None:
        """Without `blocks`, each new YAML value is written on one line."""
        self._text, self._is_yaml, self._blocks = text, is_yaml, blocks
        # JSON is YAML but for escaped surrogate pairs, so those give way to other escapes of their length.
        self.spans = Spans(text if is_yaml else re.sub(r"\\u[dD]", r"\\u0", text))
        self._loose: list[str] = []
        """These comments stood in text that is gone, and wait for a line of their own."""

    def whole(self, old: Any, new: Any) -> str:
        """Gives no text for a file that has no members to edit."""
        root = self.spans.root
        body = self._value(root, old, new, "")
        return self._freed("") + self._text[: root.start] + body + self._text[root.end :] if body else ""

    def _drop(self, start: int, end: int) -> None:
        self._loose += self.spans.comments(start, end)

    def _freed(self, margin: str) -> str:
        loose, self._loose = self._loose, []
        return _lines(loose, margin)

    def _value(self, span: Span, old: Any, new: Any, name: str) -> str | None:
        """Gives `None` for a value that must be replaced as a whole. `name` is the key that holds it."""
        if same_json(old, new):
            return self._text[span.start : span.end]
        if not (span.members and new and type(old) is type(new)):
            return None
        first, last = span.members[0], span.members[-1]
        margin = self.spans.margin(first.start if span.is_block else last.start)
        starts_line = not self._text[last.start - len(margin) : last.start].strip()
        separator = f"\n{margin}" if span.is_block else f",\n{margin}" if starts_line else ", "
        body, block_margin = "", margin if span.is_block else None
        for member, key, before, after in _paired(span.members, old, new):
            if member and after is NOTHING:
                self._drop(member.gap, member.end)
                continue
            gap = self._text[member.gap : member.start] if member and member is not first else separator
            if member and not body:
                self._drop(member.gap, member.start)
            earlier = self._freed(margin) if span.is_block else ""
            if member:
                text = self._member(member, before, after, name, block_margin)
            else:
                text = self._written(key, after, name, block_margin)
            lead = (separator + earlier).removesuffix(separator) + gap if body else earlier
            body += lead + (self._freed(margin) if span.is_block else "") + text
        if span.is_block:
            body += (separator + self._freed(margin)).removesuffix(separator)
        return self._text[span.start : first.start] + body + self._text[last.end : span.end]

    def _member(self, member: Member, old: Any, new: Any, holder: str, margin: str | None) -> str:
        """`margin` is `None` between brackets."""
        span = member.value
        head, tail = self._text[member.start : span.start], self._text[span.end : member.end]
        if (value := self._value(span, old, new, member.key or "")) is not None:
            return head + value + tail
        written = self._written(member.key, new, holder, margin)
        if "\n" in written and margin is not None:
            self._drop(member.start, member.end)
            return written
        if isinstance(new, str) and self._text.startswith('"', span.start):
            return head + one_line(new) + tail
        self._drop(member.start, span.end)
        return written + tail

    def _written(self, key: str | None, value: Any, holder: str, margin: str | None) -> str:
        if not self._is_yaml:
            return ("" if key is None else f"{one_line(key)}: ") + one_line(value)
        alone = [value] if key is None else {key: value}
        if margin is None or not self._blocks:
            return ("- " if key is None and margin is not None else "") + flow_yaml(alone)[1:-1]
        return indent(dedent(to_yaml({holder: alone}).partition("\n")[2]), margin).strip()


def _lines(comments: list[str], margin: str) -> str:
    return "".join(f"{comment}\n{margin}" for comment in comments)


def _paired(members: list[Member], old: Any, new: Any) -> Iterator[tuple[Member | None, str | None, Any, Any]]:
    """Gives each member in its new order, with its key and its old and new value. An added one has no `Member`."""
    if isinstance(new, dict):
        for member in members:
            if member.key in old:
                yield member, member.key, old[member.key], new.get(member.key, NOTHING)
            else:  # `<<`, which stays as it is
                yield member, member.key, None, None
        written = {member.key for member in members}
        for key, value in new.items():
            if key not in written and not same_json(old.get(key, NOTHING), value):
                yield None, key, NOTHING, value
        return
    matcher = SequenceMatcher(None, [repr(one) for one in old], [repr(one) for one in new], autojunk=False)
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        for index, value in zip_longest(range(start, end), new[new_start:new_end], fillvalue=NOTHING):
            yield (None, None, NOTHING, value) if index is NOTHING else (members[index], None, old[index], value)
