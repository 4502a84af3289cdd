"""Writes files so that an interrupted or concurrent run leaves each one whole."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from eventbook.model.errors import FindingsError, UsageError
from eventbook.model.members import folder_name, record_of

TEMPORARY_SUFFIX = ".eventbook.tmp"


def refuse_escape(root: Path, path: str) -> None:
    """Raises if links lead `path` out of its own top folder, or that folder out of the repository."""
    top = Path(os.path.realpath(root / path.partition("/")[0]))
    if not (top.is_relative_to(os.path.realpath(root)) and Path(os.path.realpath(root / path)).is_relative_to(top)):
        message = "This leads out of its folder through a symbolic link, so eventbook will not write there."
        raise FindingsError.in_file(path, 1, "unsafe-path", message, "Replace the link with a real file or folder.")


def refuse_copies(root: Path, paths: Iterable[str]) -> None:
    """What is written to a hub's copy of a member is lost at the next sync."""
    for path in paths:
        if (member := folder_name(path)) and (root / record_of(member)).exists():
            message = "{path} would lie in the copy of the member `{member}`. Do this in that member's own repository."
            raise UsageError(message, path=path, member=member)


def write_atomically(file: str | Path, content: bytes, mode: int | None = None) -> None:
    """Creates the folders on the way. Readers see the old content or the new, never a part."""
    for _ in range(3):
        with suppress(FileNotFoundError):  # another run may clear the temporary file, or prune the folder
            return _replace(file, content, mode)
    return _replace(file, content, mode)


def _replace(file: str | Path, content: bytes, mode: int | None) -> None:
    folder = os.path.dirname(file)
    temporary = os.path.join(folder, f".{os.urandom(6).hex()}{TEMPORARY_SUFFIX}")
    try:
        try:
            _create(temporary, content)
        except FileNotFoundError:
            os.makedirs(folder, exist_ok=True)
            _create(temporary, content)
        if mode is not None:
            os.chmod(temporary, mode)
        os.replace(temporary, file)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(temporary)
        if isinstance(error, OSError):
            error.filename, error.filename2 = os.fspath(file), None
        raise


def _create(file: str, content: bytes) -> None:
    with open(file, "xb", buffering=0) as stream:
        rest = memoryview(content)
        while rest:
            rest = rest[stream.write(rest) :]
