"""Tells a generated file that a person has edited from one that is merely stale.

A digest in each file would make unrelated branches conflict. So each checkout notes what was generated in it,
in a folder that git ignores, and git vouches for the rest.
"""

import os
import posixpath
import re
from codecs import BOM_UTF8
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from eventbook.files.git import Git
from eventbook.files.local import LOCAL, local_path
from eventbook.files.writing import write_atomically
from eventbook.model.errors import EventbookError
from eventbook.model.resources import CONTRACTS
from eventbook.output.drift import Drift, digest
from eventbook.render.marker import SITE

_GENERATED = f"{LOCAL}/generated"
_INPUTS = (CONTRACTS, "templates")
_CONFLICT = re.compile(rb"^<{7} ", re.MULTILINE)
_EARLIER_KEPT = 20_000  # a stash or a backup may bring an earlier file back


def keep_hand_edits(drift: Drift) -> dict[str, str]:
    """Copies each edited file that mending would overwrite or remove. Gives each copy's path by its original's."""
    # They are read again, since a person may have saved one while the others were being rendered.
    present = {path: _content(drift.root / path) for path in (*drift.stale, *drift.orphaned)}
    edited = _edited(drift.root, present, drift.wanted)
    copies = {path: _place_of_copy(drift.root, path, present[path]) for path in edited}
    for path, copy in copies.items():
        _write(drift.root, copy, present[path])
    return copies


def _place_of_copy(root: Path, path: str, content: bytes) -> str:
    """The copy of an earlier edit stays, since it may hold the only text of it."""
    stem, suffix = posixpath.splitext(f"{LOCAL}/{path}")
    names = chain([stem + suffix], (f"{stem}.{number}{suffix}" for number in count(2)))
    return next(name for name in names if not (root / name).is_file() or _content(root / name) == content)


def _content(file: Path) -> bytes:
    """A concurrent run may have removed it."""
    with suppress(FileNotFoundError):
        return _plain(file.read_bytes())
    return b""


def _edited(root: Path, present: Mapping[str, bytes], wanted: Mapping[str, bytes]) -> list[str]:
    known = set(_noted(root))
    unknown = [
        path for path, text in present.items() if text and digest(text) not in known and not _CONFLICT.search(text)
    ]
    if not unknown:
        return []
    git = Git(root)
    try:
        tracked, touched = _paths(git, "ls-files", SITE), _paths(git, "ls-files", "--modified", SITE)
        touched -= {line.partition("\t")[2] for line in _paths(git, "ls-files", "--unmerged", SITE)}
        changed = {path for path in unknown if path in touched and _stored(git, "", path) != present[path]}
    except EventbookError:
        tracked, changed = set(), set()
    committed = _committed_edits(git, [path for path in unknown if path in tracked and path not in changed], wanted)
    return [path for path in unknown if path in changed or path in committed or (known and path not in tracked)]


def _committed_edits(git: Git, paths: Collection[str], wanted: Mapping[str, bytes]) -> set[str]:
    """Gives those that were right when the contracts last changed, so that only an edit can have made them wrong."""
    with suppress(EventbookError):
        if paths and not git.output("--no-optional-locks", "status", "--porcelain", "--", *_INPUTS):
            last = git.output("log", "-1", "--format=%H", "--", *_INPUTS).decode().strip()
            since = _paths(git, "diff", "--name-only", "--relative", "--diff-filter=M", "--cached", last, "--", SITE)
            return {one for one in since.intersection(paths) if _stored(git, last, one) == wanted.get(one)}
    return set()


def _stored(git: Git, commit: str, path: str) -> bytes:
    """With no commit, it gives the staged file."""
    return _plain(git.output("cat-file", "blob", f"{commit}:./{path}"))


def _plain(content: bytes) -> bytes:
    return content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")


def _paths(git: Git, command: str, *args: str) -> set[str]:
    return set(os.fsdecode(git.output(command, "-z", *args)).split("\0"))


def note_generated(drift: Drift) -> None:
    noted, new = _noted(drift.root), {*drift.current, *map(digest, drift.wanted.values())}
    if not new <= set(noted):
        earlier = [one for one in noted if one not in new][-_EARLIER_KEPT:]
        with suppress(OSError, EventbookError):  # the site is whole without the note
            _write(drift.root, _GENERATED, b"\n".join([*earlier, *sorted(new)]))


def _noted(root: Path) -> list[bytes]:
    return (root / _GENERATED).read_bytes().split() if (root / _GENERATED).is_file() else []


def _write(root: Path, path: str, content: bytes) -> None:
    write_atomically(local_path(root, path), content)
