"""Shows the progress of a long command on one line of a terminal, and takes that line away before any other output."""

import io
import os
import stat
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

from eventbook.model import progress

_QUIET_SECONDS = 2.0
_REDRAW_SECONDS = 0.2
_USUAL_COLUMNS = 80


@contextmanager
def progress_shown(label: str, after: float = _QUIET_SECONDS) -> Iterator[None]:
    """Shows `label`, or the phase that the block is in, once it has worked for `after` seconds."""
    with progress.watched(label), _Line(after) as line, ExitStack() as streams:
        errors = streams.enter_context(_through(line.share, sys.stderr))
        streams.enter_context(redirect_stderr(errors))
        if sys.stdout.isatty() or _is_pipe(sys.stdout):
            output = streams.enter_context(_through(line.share if sys.stdout.isatty() else line.give_up, sys.stdout))
            streams.enter_context(redirect_stdout(output))
        yield


def _is_pipe(stream: TextIO) -> bool:
    mode = os.fstat(stream.fileno()).st_mode
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)  # some shells join commands with sockets


def _described(phase: progress.Phase, seconds: float) -> str:
    count = f": {phase.done:,} of {phase.total:,}" if phase.total else f": {phase.done:,}" if phase.done else ""
    return f"{phase.label}{count} ({seconds:.0f} s)"


class _Line:
    """A thread of its own draws it, so the time goes on while the command waits for git or a server."""

    def __init__(self, after: float) -> None:
        self._after = after
        self._shown = ""
        self._is_free = True
        """It is false while real output has begun a line and not ended it."""
        self._lock, self._ended = threading.RLock(), threading.Event()
        self._thread = threading.Thread(target=self._keep_drawing, daemon=True)

    def __enter__(self) -> "_Line":
        self._terminal = sys.stderr.fileno()
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._end()
        self._thread.join()

    def share(self, data: bytes, stream: TextIO) -> None:
        with self._lock:
            self._draw("")
            self._is_free = data.endswith(b"\n")
            _send(data, stream)

    def give_up(self, data: bytes, stream: TextIO) -> None:
        """The program that reads a pipe, such as a pager, may use the terminal from its first bytes on."""
        self._end()
        _send(data, stream)

    def _end(self) -> None:
        with self._lock:
            self._ended.set()
            self._draw("")

    def _keep_drawing(self) -> None:
        while not self._ended.wait(_REDRAW_SECONDS):
            with self._lock, suppress(OSError):
                work = progress.current()
                is_due = work and work[1] >= self._after and self._is_free and not self._ended.is_set()
                columns = os.get_terminal_size(self._terminal).columns or _USUAL_COLUMNS
                self._draw(_described(*work)[: columns - 1] if work and is_due else "")

    def _draw(self, text: str) -> None:
        """The cursor returns to the margin, so that what another program prints replaces the text."""
        if text != self._shown:
            width, self._shown = len(self._shown), text
            with suppress(OSError):  # a terminal that has gone must not stop the work
                if self._is_in_foreground():
                    os.write(self._terminal, f"\r{text:<{width}}\r".encode())

    def _is_in_foreground(self) -> bool:
        try:
            return os.tcgetpgrp(self._terminal) == os.getpgrp()
        except (AttributeError, OSError):  # the terminal has no job control
            return True


def _send(data: bytes, stream: TextIO) -> None:
    stream.buffer.write(data)
    stream.buffer.flush()


class _Passage(io.RawIOBase):
    """It stands below a stream's buffers, so it sees each byte at the moment when it leaves the program."""

    def __init__(self, send: Callable[[bytes, TextIO], None], stream: TextIO) -> None:
        self._send, self._stream = send, stream

    def write(self, data: Any) -> int:
        self._send(bytes(data), self._stream)
        return len(data)

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._stream.isatty()

    def fileno(self) -> int:
        return self._stream.fileno()


@contextmanager
def _through(send: Callable[[bytes, TextIO], None], stream: TextIO) -> Iterator[TextIO]:
    stream.flush()
    buffer = io.BufferedWriter(_Passage(send, stream))
    text = io.TextIOWrapper(buffer, stream.encoding, stream.errors, "\n", line_buffering=stream.isatty())
    try:
        yield text
    finally:
        text.flush()  # it stays open, since a log handler may still hold it
