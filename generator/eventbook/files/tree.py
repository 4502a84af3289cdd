"""A `FileTree` is the files of a repository, as the loader sees them."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

from eventbook.files.transaction import refuse_unfinished
from eventbook.model import limits
from eventbook.model.errors import FindingsError, UsageError
from eventbook.model.resources import CONTRACTS
from eventbook.model.words import Phrase, Words

_USUAL_BYTES = 32 * 1024  # asking for this much takes fewer system calls than asking for the size first
Members = Callable[[str, str], Iterable[tuple[str, str | None]]]
"""Given a folder's path and real path, it gives the names in it, each with its real path if it is a folder."""


class FileTree(Protocol):
    """Paths are POSIX and start at the folder that holds `contracts/`."""

    def contract_files(self) -> Sequence[str]:
        """Lists every file under `contracts/`, through links. What cannot be followed is listed as a file."""

    def exists(self, path: str) -> bool: ...

    def read(self, path: str) -> bytes:
        """Raises `FindingsError` for a file that is missing, too large, or behind a link out of the repository."""


def is_ignored(name: str) -> bool:
    """Hidden files are ignored, and so is what editors and merges leave behind."""
    return name.startswith((".", "#", "~$")) or name.lower().endswith(("~", ".bak", ".orig", ".rej", ".swp", ".tmp"))


def unreadable(path: str, cause: Words, remedy: str | None = None) -> FindingsError:
    return FindingsError.in_file(path, 1, "unreadable-file", cause, remedy)


def too_large(path: str, limit: int = limits.FILE_BYTES) -> FindingsError:
    message = Phrase("The file is larger than the limit of {limit} MiB.", limit=limit // 2**20)
    return FindingsError.in_file(path, 1, "limit-exceeded", message, "Split it into smaller files.")


def leaves_repository(path: str) -> FindingsError:
    return unreadable(
        path, "This symbolic link leads outside the folder that holds contracts/.", "Replace it with a copy."
    )


def find_repository(start: Path) -> Path:
    """Finds the nearest folder upward that holds `contracts/`."""
    start = start.absolute()
    for folder in (start, *start.parents):
        if (folder / CONTRACTS).is_dir():
            return folder
    raise UsageError(
        "There is no contracts/ folder in {start} or above it. Start one with `eventbook init`.", start=start
    )


def from_here(file: Path) -> str:
    """Gives an absolute path as its user would type it."""
    return (file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file).as_posix()


def read_bytes(file: str | Path, path: str, limit: int = limits.FILE_BYTES) -> bytes:
    """Reads no further than the limit of size. Findings name the file as `path`."""
    try:
        with open(file, "rb", buffering=0) as stream:
            content = stream.read(_USUAL_BYTES)
            while len(content) <= limit and (more := stream.read(len(content) + _USUAL_BYTES)):
                content += more
    except OSError as error:
        raise unreadable(path, Phrase("The file cannot be read: {cause}.", cause=error.strerror)) from None
    if len(content) > limit:
        raise too_large(path, limit)
    return content


def walk_tree(members: Members, folder: str, real: str, linked: tuple[str, ...]) -> Iterator[str]:
    """Lists the files below `folder`, which links lead to `real`. `linked` holds the targets of the links followed."""
    try:
        found = [member for member in members(folder, real) if not is_ignored(member[0])]
    except OSError:
        yield folder
        return
    for name, target in found:
        path = f"{folder}/{name}"
        if not target or path.count("/") >= limits.NESTING:
            yield path
        elif target == f"{real}/{name}":
            yield from walk_tree(members, path, target, linked)
        elif target in linked or f"{real}/".startswith(f"{target}/"):
            yield path
        else:
            yield from walk_tree(members, path, target, (*linked, target))


class Folder:
    """This file tree is a folder on disk. It follows no link out of that folder."""

    def __init__(self, root: Path) -> None:
        refuse_unfinished(root)
        self._root = os.path.realpath(root)
        self._plain: set[str] = set()
        """These regular files lie behind no link, so they need no further check."""

    def contract_files(self) -> Sequence[str]:
        if not self._inside(CONTRACTS):
            return [CONTRACTS]
        real = self._real(CONTRACTS)
        return sorted(walk_tree(self._members, CONTRACTS, real, (real,)))

    def _members(self, folder: str, real: str) -> Iterator[tuple[str, str | None]]:
        for entry in os.scandir(real):
            path = f"{folder}/{entry.name}"
            if entry.is_symlink():
                yield entry.name, self._real(path) if os.path.isdir(entry) and self._inside(path) else None
            else:
                if entry.is_file():
                    self._plain.add(path)
                yield entry.name, f"{real}/{entry.name}" if entry.is_dir() else None

    def _real(self, path: str) -> str:
        return Path(os.path.realpath(f"{self._root}/{path}")).as_posix()

    def _inside(self, path: str) -> bool:
        return Path(self._real(path)).is_relative_to(self._root)

    def exists(self, path: str) -> bool:
        return path in self._plain or os.path.lexists(f"{self._root}/{path}")

    def read(self, path: str) -> bytes:
        full = f"{self._root}/{path}"
        if path not in self._plain:
            if not self._inside(path):
                raise leaves_repository(path)
            if not os.path.isfile(full):
                raise unreadable(path, "This is not a readable file: a dangling or looping link, or a closed folder.")
        return read_bytes(full, path)
