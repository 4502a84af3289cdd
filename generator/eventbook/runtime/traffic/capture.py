"""Splits a capture of traffic into messages, holding only one at a time.

A capture is JSON values one after another: a line each, pretty-printed, or as the items of an array.
"""

import codecs
import io
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from eventbook.model import limits
from eventbook.runtime.errors import InvalidMessageError
from eventbook.runtime.messages import TOO_DEEP, TOO_LARGE, has_long_number, parse, parse_short, refusal
from eventbook.runtime.traffic import kcat

Item = tuple[int, Any]
"""An item is a line number, with the value that starts there or an `InvalidMessageError` in its place."""

_CHUNK = 1 << 16
_FEW_CHUNKS = 4 * _CHUNK
_LONGEST_TOKEN = 16
"""An error this close to the end of what has been read may only mean that the rest is still to come."""
_SPACE = re.compile(r"[ \t\n\x1e\ufeff]*")  # with the separator of `jq --seq`, and the marks of concatenated files
_ARRAY_OF_MESSAGES = re.compile(r"\[\s*(?:[{\]]|\Z)")
_KCAT_CHATTER = ("% Reached end of topic", "% Auto-selecting Consumer mode", "% Waiting for group", "% Group ")
_INSIDE_A_VALUE = " \t\n}]"
_NOT_TEXT = "eventbook.not-text"
_find_end = json.JSONDecoder(parse_int=len).raw_decode  # its value is not used, so a long integer need not stop it

# A lone surrogate is never valid, so bytes that do not decode spoil their own message and no other.
codecs.register_error(_NOT_TEXT, lambda error: ("\ud800", getattr(error, "end", 0)))


class _Flaw(NamedTuple):
    """A flaw says why no value could be measured."""

    cause: str
    is_cut_short: bool = False
    is_past_a_limit: bool = False


_CUT_SHORT = _Flaw("is not JSON: it is cut short", is_cut_short=True)


class Capture:
    """A capture gives the messages of one stream, each with the line that it starts on."""

    def __init__(self, stream: io.BufferedIOBase, *, arrays_are_messages: bool = False) -> None:
        self._stream = stream
        self._arrays_are_messages = arrays_are_messages
        self._is_file = stream.seekable()
        """A pipe is not read ahead, since the rest of a line may be long in coming."""
        head = stream.read(4)
        encoding = json.detect_encoding(head)
        errors = "surrogateescape" if encoding.startswith("utf-8") else _NOT_TEXT  # which keeps a record's bytes
        decoder = codecs.getincrementaldecoder(encoding)(errors)
        self._decoder = io.IncrementalNewlineDecoder(decoder, translate=True)
        self._text = self._decoder.decode(head)
        self._at = 0
        self._line = 1
        self._ended = False
        self._short_text: str | None = ""

    def __iter__(self) -> Iterator[Item]:
        while True:
            yield from self._whole_lines()
            if self._ends_the_line():
                continue
            start = self._line
            first = self._next_character()
            if not first:
                return
            if first == "{" and self._line != start:
                continue
            if first != "{":
                self._look_ahead(max(map(len, _KCAT_CHATTER)))
            if not self._arrays_are_messages and _ARRAY_OF_MESSAGES.match(self._text, self._at):
                yield from self._array()
            elif first in "{[":
                yield self._value_or_next_line()
            elif not self._text.startswith(_KCAT_CHATTER, self._at):
                yield self._other_line()
            else:
                self._skip_line()

    def _whole_lines(self) -> Iterator[Item]:
        """Takes the quick way through JSON Lines. It stops at whatever else it meets."""
        text, at, line = self._text, self._at, self._line
        is_kcat = text.startswith(kcat.START, at)
        read, is_short = kcat.parse_with_bytes if is_kcat else parse, not is_kcat and self._has_short_numbers()
        while text.startswith("{", at) and (end := text.find("\n", at)) > at + 1:
            try:
                value = parse_short(text[at:end].encode()) if is_short else read(text[at:end])
            except ValueError:
                break
            yield line, value
            at, line = end + 1, line + 1
        self._at, self._line = at, line

    def _has_short_numbers(self) -> bool:
        """Asks once for all that is held, which is quicker than for each line. After a long one it stops asking."""
        if self._short_text is not None and self._short_text is not self._text:
            is_short = len(self._text) <= _FEW_CHUNKS and not has_long_number(self._text.encode(errors="replace"))
            self._short_text = self._text if is_short else None
        return self._short_text is not None

    def _ends_the_line(self) -> bool:
        """Reads once more where a chunk of a file has ended inside a line, and says whether its end has come."""
        if not self._is_file or not self._text.startswith("{", self._at) or self._text.find("\n", self._at) >= 0:
            return False
        held = len(self._text) - self._at
        return held < _CHUNK and self._look_ahead(held + 1) and "\n" in self._text

    def _array(self) -> Iterator[Item]:
        self._at += 1
        expects_item = self._next_character() != "]"
        while expects_item:
            self._next_character()
            end, flaw = self._measure()
            if flaw:
                yield self._abandon_array(self._line_at(end), flaw.cause)
                return
            yield self._take(end)
            following = self._next_character()
            if following not in (",", "]"):
                yield self._abandon_array(self._line, "is not JSON: expected `,` or `]`")
                return
            expects_item = following == ","
            self._at += expects_item
        self._at += 1

    def _abandon_array(self, line: int, cause: str) -> Item:
        """Skips the rest of an array, since nothing shows where its next item starts."""
        self._skip_line()
        self._skip_lines_starting(_INSIDE_A_VALUE)
        return line, refusal(f"{cause}, so the rest of its array was not checked")

    def _value_or_next_line(self) -> Item:
        end, flaw = self._measure()
        if not flaw:
            return self._take(end)
        start, line = self._line, self._line_at(end)
        self._skip_line()
        if line > start or flaw.is_past_a_limit:
            self._skip_lines_starting(_INSIDE_A_VALUE)
        if flaw.is_cut_short or (line >= self._line and self._look_ahead(1)):  # it ran on into the next message
            return start, refusal(_CUT_SHORT.cause)
        return line, refusal(flaw.cause)

    def _other_line(self) -> Item:
        """A line that starts like no object or array is one message, whatever follows on it."""
        self._look_ahead(limits.FILE_BYTES + 1, until="\n")
        end = self._text.find("\n", self._at)
        item = self._take(len(self._text) if end < 0 else end)
        self._skip_line()
        return item

    def _measure(self) -> tuple[int, _Flaw | None]:
        """Finds where the value here ends, or where it goes wrong, and how."""
        while True:
            flaw = None
            try:
                end = _find_end(self._text, self._at)[1]
                unsure = self._text[end - 1] not in "}]" and end + _LONGEST_TOKEN > len(self._text)
            except json.JSONDecodeError as error:
                end, problem = error.pos, error.msg.removesuffix(" at").removesuffix(" starting")
                flaw = _Flaw(f"is not JSON: {problem[0].lower()}{problem[1:]}")
                unsure = end + _LONGEST_TOKEN > len(self._text) or problem.startswith("Unterminated")
                if end == len(self._text) or problem.startswith("Unterminated") or self._text[end] == "\n":
                    flaw = _CUT_SHORT
            except RecursionError:
                return self._at, _Flaw(TOO_DEEP, is_past_a_limit=True)
            if not unsure or self._ended:
                return end, flaw
            held = len(self._text) - self._at
            if held > limits.FILE_BYTES:
                return self._at, _Flaw(TOO_LARGE, is_past_a_limit=True)
            self._look_ahead(min(2 * held, limits.FILE_BYTES + 1) if held > _CHUNK else held + 1)

    def _take(self, end: int) -> Item:
        line = self._line
        try:
            value = kcat.parse_with_bytes(self._text[self._at : end])
        except InvalidMessageError as error:
            value = error.with_traceback(None)  # which would hold this frame, and its text, in a cycle
        self._move_to(end)
        return line, value

    def _line_at(self, position: int) -> int:
        return self._line + self._text.count("\n", self._at, position)

    def _move_to(self, position: int) -> None:
        self._line, self._at = self._line_at(position), position

    def _look_ahead(self, length: int, until: str | None = None) -> bool:
        """Reads until `length` characters are held, or `until` is among them. Says whether `length` are."""
        held = len(self._text) - self._at
        if held >= length or (until and self._text.find(until, self._at) >= 0):
            return True
        parts = [self._text[self._at :]]
        while held < length and not self._ended and not (until and until in parts[-1]):
            chunk = self._stream.read1(_CHUNK)  # takes what a live pipe has, without waiting for more
            self._ended = not chunk
            parts.append(self._decoder.decode(chunk, final=self._ended))
            held += len(parts[-1])
        self._text, self._at = "".join(parts), 0
        return held >= length

    def _next_character(self) -> str:
        """Skips white space, and gives the next character: none at the end of the input."""
        while self._look_ahead(1):
            space = _SPACE.match(self._text, self._at)
            assert space
            self._move_to(space.end())
            if self._at < len(self._text):
                return self._text[self._at]
        return ""

    def _skip_line(self) -> None:
        while self._look_ahead(1):
            end = self._text.find("\n", self._at)
            self._move_to(len(self._text) if end < 0 else end + 1)
            if end >= 0:
                return

    def _skip_lines_starting(self, characters: str) -> None:
        while self._look_ahead(1) and self._text[self._at] in characters:
            self._skip_line()
