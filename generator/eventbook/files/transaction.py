"""Writes a set of changes as one. A failure undoes them, and after a kill the same command finishes them.

Until then a journal lies in `contracts/`, and the catalog cannot be opened.
"""

import json
import os
import posixpath
import re
import stat
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from eventbook.files.writing import TEMPORARY_SUFFIX, refuse_escape, write_atomically
from eventbook.model.errors import FindingsError, UsageError
from eventbook.model.resources import CONTRACTS

SITE_SETTINGS = "mkdocs.yml"
_JOURNAL_NAME = re.compile(r"\.unfinished-(?P<command>[a-z]+)\.json")

Changes = Mapping[str, bytes | None]
"""This holds each file's new content, by its path. `None` deletes."""


class _Step(NamedTuple):
    """A step is one line of a journal."""

    path: str
    digest: str
    """This is the digest of what the file held before."""
    content: str | None
    """Each character stands for one byte."""
    mode: int | None = None


def write_all(changes: Changes, modes: Mapping[str, int | None] | None = None) -> None:
    """Makes all the changes, or undoes those that it made. A file keeps its mode, unless `modes` gives it one."""
    undo: list[tuple[str, bytes | None, int | None]] = []
    try:
        for file, content in changes.items():
            undo.append((file, _content(file), mode := _mode(file)))
            _put(file, content, (modes or {}).get(file, mode))
    except (OSError, KeyboardInterrupt):
        for step in reversed(undo):
            with suppress(OSError):
                _put(*step)
        raise


def commit(root: Path, changes: Changes, command: str, origins: Mapping[str, str] | None = None) -> None:
    """Works like `write_all` for paths from `root`, and keeps a journal from which `finish_interrupted` can go on.

    `command` is the one that calls both. `origins` gives each moved file's old path, whose mode it takes.
    """
    if not changes:
        return
    files = _files(root, [*changes, _journal(command)])
    journal = files[_journal(command)]
    modes = {files[path]: _mode(f"{root}/{(origins or {}).get(path, path)}") for path in changes}
    steps = [
        _Step(path, _digest(files[path]), None if new is None else new.decode("latin-1"), modes[files[path]])
        for path, new in changes.items()
    ]
    write_atomically(journal, json.dumps(steps).encode())
    try:
        write_all({files[path]: new for path, new in changes.items()}, modes)
    except (OSError, KeyboardInterrupt):
        if all(_digest(files[step.path]) == step.digest for step in steps):  # or else even the undoing failed
            os.unlink(journal)
        raise
    os.unlink(journal)


def refuse_unfinished(root: Path) -> None:
    """A part of a catalog must not be taken for the whole."""
    for command in _unfinished(root):
        message = (
            "`eventbook {command}` was interrupted, or is still running, so contracts/ is half written ({journal})."
            " Run `eventbook {command}` to finish it."
        )
        raise UsageError(message, command=command, journal=_journal(command))


def is_unfinished(root: Path, command: str) -> bool:
    return command in _unfinished(root)


def _is_of_a_catalog(path: str) -> bool:
    return path == SITE_SETTINGS or path.startswith(f"{CONTRACTS}/")


def finish_interrupted(root: Path, command: str, may_write: Callable[[str], bool] = _is_of_a_catalog) -> bool:
    """Tells whether there was anything to finish. A file that has changed since the kill stays as it is."""
    journal = _journal(command)
    has_journal = is_unfinished(root, command)
    steps = [step for step in _read_journal(root, journal) if may_write(step.path)] if has_journal else []
    files = _files(root, [*(step.path for step in steps), journal])
    for folder in {os.path.dirname(file) for file in files.values()}:
        for leftover in Path(folder).glob(f".*{TEMPORARY_SUFFIX}"):
            leftover.unlink(missing_ok=True)
    for path, digest, content, mode in steps:
        if _digest(files[path]) == digest:
            _put(files[path], None if content is None else content.encode("latin-1"), mode)
    if has_journal:
        os.unlink(files[journal])
    return has_journal


def _journal(command: str) -> str:
    return f"{CONTRACTS}/.unfinished-{command}.json"


def _unfinished(root: Path) -> Iterator[str]:
    """Gives the commands that have left a journal."""
    with suppress(OSError):  # whoever reads the folder says what is wrong with it
        yield from (
            found["command"] for name in os.listdir(root / CONTRACTS) if (found := _JOURNAL_NAME.fullmatch(name))
        )


def _read_journal(root: Path, journal: str) -> list[_Step]:
    try:
        steps = [_Step(*row) for row in json.loads((root / journal).read_bytes())]
        for step in steps:
            (step.content or "").encode("latin-1")
        steps = [
            step._replace(path=posixpath.normpath(step.path), mode=step.mode and step.mode & 0o777) for step in steps
        ]
    except (ValueError, TypeError, AttributeError):
        message = "This journal of an interrupted run is damaged."
        remedy = "Delete it, restore contracts/ from Git, and run the command again."
        raise FindingsError.in_file(journal, 1, "unreadable-file", message, remedy) from None
    return steps


def _files(root: Path, paths: list[str]) -> dict[str, str]:
    """Gives where each path leads, which must be inside the repository."""
    for folder in {posixpath.dirname(path) for path in paths} - {""}:
        refuse_escape(root, folder)
    files = {path: f"{root}/{path}" for path in paths}
    for path, file in files.items():
        if os.path.islink(file):
            refuse_escape(root, path)
            files[path] = os.path.realpath(file)
    return files


def _content(file: str) -> bytes | None:
    return Path(file).read_bytes() if os.path.isfile(file) else None


def _mode(file: str) -> int | None:
    return stat.S_IMODE(os.stat(file).st_mode) if os.path.isfile(file) else None


def _digest(file: str) -> str:
    content = _content(file)
    return "" if content is None else sha256(content).hexdigest()


def _put(file: str, content: bytes | None, mode: int | None) -> None:
    if content is None:
        Path(file).unlink(missing_ok=True)
    else:
        write_atomically(file, content, mode)
