"""Copies a catalog as git's index has it, so that what is about to be committed can be judged."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from eventbook.files.git import Git
from eventbook.model import limits
from eventbook.model.errors import UsageError
from eventbook.model.resources import CONTRACTS

_FAILURE = "git cannot give the staged files in {folder}: {said}"
_SUBMODULE = "160000"
_PLAIN_NAME = re.compile(r"[A-Za-z0-9_.-]+")


class Staged(NamedTuple):
    root: Path
    """This is the copy of the folder that holds `contracts/`."""
    left_out: list[str]
    """These files of the catalog are untracked, or have changes that are not staged."""


@contextmanager
def staged_copy(root: Path, folders: Iterable[str]) -> Iterator[Staged]:
    """Copies `contracts/` with all that it may refer to, and `folders`, to the same depth in a temporary checkout."""
    index, own = _Index(root), [CONTRACTS, *folders]
    with TemporaryDirectory(prefix="eventbook-") as temporary:
        top = Path(temporary)
        (top / ".git").mkdir()
        copy = top / index.prefix
        copy.mkdir(parents=True, exist_ok=True)
        index.copy(top, index.owners_files)
        waiting = dict(index.members)
        # The rest of a repository may be vast. A reference or a link spells out the name that it leads through.
        names = {CONTRACTS, *(name for name in waiting if not _PLAIN_NAME.fullmatch(name))}
        while paths := [path for name in names for path in waiting.pop(name, ())]:
            index.copy(top, paths)
            text = b"\n".join(_content(copy / path) for path in paths)
            names = {name for name in waiting if os.fsencode(name) in text}
        index.copy(top, [path for name in own for path in waiting.pop(name, ())])
        if not os.path.lexists(copy / CONTRACTS):
            raise UsageError("Nothing in {folder} is staged. Stage it with `git add`.", folder=root / CONTRACTS)
        yield Staged(copy, index.listed("ls-files", "--others", "--modified", "--exclude-standard", "--", *own))


class _Index:
    """This is git's index, with paths that start at the catalog's folder."""

    def __init__(self, root: Path) -> None:
        self._root, self._git = root, Git(root)
        self.prefix = self._git.prefix(_FAILURE)
        self.members: dict[str, list[str]] = {}
        """These are the staged files, by the first name in their path."""
        self._submodules = set()
        announced = set(self.listed("diff-files", "--relative", "--name-only", "--diff-filter=A"))  # by `git add -N`
        for line in self.listed("ls-files", "--stage"):
            facts, _, path = line.partition("\t")
            if path not in announced:
                self.members.setdefault(path.partition("/")[0], []).append(path)
            if facts.startswith(_SUBMODULE):
                self._submodules.add(path)
        self.owners_files = self.listed("ls-files", "--", ":(top,icase)*CODEOWNERS*")
        """A catalog may keep a block in one that lies outside its folder."""
        # Only a sparse checkout needs the option, and git before 2.36 lacks it.
        is_sparse = any(line.startswith("S ") for line in self.listed("ls-files", "-t", ":/"))
        self._options = ["--ignore-skip-worktree-bits"] if is_sparse else []

    def listed(self, command: str, *args: str) -> list[str]:
        output = self._git.output(command, "-z", *args, failure=_FAILURE)
        return list(dict.fromkeys(os.fsdecode(output).split("\0")[:-1]))

    def copy(self, top: Path, paths: list[str]) -> None:
        given = b"".join(os.fsencode(path) + b"\0" for path in paths)
        command = "checkout-index", "--force", *self._options, f"--prefix={top.as_posix()}/", "-z", "--stdin"
        self._git.output(*command, given=given, failure=_FAILURE)
        for path in self._submodules.intersection(paths):  # the index has none of their files
            if (self._root / path).is_dir():
                shutil.copytree(self._root / path, top / self.prefix / path, symlinks=True, dirs_exist_ok=True)


def _content(file: Path) -> bytes:
    if file.is_symlink():
        return os.fsencode(file.readlink())
    if file.is_dir():
        return b"\n".join(map(_content, file.iterdir()))
    with file.open("rb") as stream:
        return stream.read(limits.FILE_BYTES).replace(b"\0", b"")  # so that a name is found in UTF-16 too
