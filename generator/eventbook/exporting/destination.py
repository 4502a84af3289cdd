"""Compares an export with its folder, and makes them agree. It replaces and deletes only what an export wrote."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import count
from pathlib import Path, PurePosixPath

from eventbook.exporting.cases import BINARY, CASES
from eventbook.exporting.contents import CONSUMES, INDEX, PRODUCES
from eventbook.files.local import LOCAL
from eventbook.files.transaction import commit, finish_interrupted, is_unfinished
from eventbook.files.tree import from_here, is_ignored
from eventbook.model.errors import FindingsError, UsageError
from eventbook.model.finding import Finding
from eventbook.model.resources import CONTRACTS, KINDS, SETTINGS, YAML_SUFFIXES
from eventbook.model.rule_table import RULES
from eventbook.render.marker import SITE
from eventbook.schemas.languages import DATA_SUFFIXES, TEXT_SUFFIXES

RECORD = ".eventbook-export"
"""Its lines give the service, and then the digest and the path of each file that was written."""
_COMMAND = "export"
_FOLDERS = (CONTRACTS, PRODUCES, CONSUMES, CASES)
_SERVICE = "service"


def refuse_unsafe(folder: Path, repository: Path) -> None:
    """An export must neither be taken for a part of a catalog, nor take a catalog's place."""
    real, source = Path(os.path.realpath(folder)), Path(os.path.realpath(repository))
    own = [Path(os.path.realpath(source / name)) for name in (CONTRACTS, SITE, "templates")]
    if source.is_relative_to(real) or own[0].is_relative_to(real):
        cause = "holds the catalog itself"
    elif any(map(real.is_relative_to, own)) or any(map(_holds_contracts, (real, *real.parents))):
        cause = "lies among a catalog's own files"
    elif {".git", LOCAL} & set(real.parts):
        cause = "lies in a folder that git or eventbook keeps for itself"
    elif real.exists() and not real.is_dir():
        cause = "is not a folder"
    else:
        return
    raise UsageError("{folder} {cause}. Choose another with --out.", folder=folder, cause=cause)


def _holds_contracts(folder: Path) -> bool:
    signs = [f"{SETTINGS.stem}{suffix}" for suffix in YAML_SUFFIXES]
    patterns = [
        *signs,
        "*.event.y*ml",
        "events/**/*.event.y*ml",
        *(f"{one.folder}/*.y*ml" for one in KINDS if one.folder),
    ]
    return folder.name == CONTRACTS and any(any(folder.glob(pattern)) for pattern in patterns)


@dataclass
class Difference:
    folder: Path
    changes: dict[str, bytes | None] = field(default_factory=dict)
    """Holds what to write, by path. `None` deletes."""
    missing: list[str] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)
    orphaned: list[str] = field(default_factory=list)
    edited: dict[str, str] = field(default_factory=dict)
    """A person has changed these exported files. Each maps to where their text is kept."""
    foreign: list[Finding] = field(default_factory=list)

    def findings(self) -> list[Finding]:
        wordings = (
            ("This exported file is missing.", self.missing),
            ("This exported file differs from what the contracts give.", self.stale),
            ("The contracts no longer give this exported file.", self.orphaned),
        )
        rule = RULES["stale-export"]
        found = [rule.finding(wording, self.shown(path)) for wording, paths in wordings for path in paths]
        if is_unfinished(self.folder, _COMMAND):
            found.append(rule.finding("The export into this folder was interrupted.", self.shown(CONTRACTS)))
        return [*self.foreign, *found]

    def shown(self, path: str) -> str:
        return from_here(self.folder / path)

    def in_the_way(self, path: str, wording: str) -> None:
        remedy = "Move it, or choose another --out."
        self.foreign += FindingsError.in_file(self.shown(path), 1, "foreign-file", wording, remedy).findings


def compare(folder: Path, service: str, wanted: Mapping[str, bytes]) -> Difference:
    """Writes nothing."""
    found = Difference(folder)
    files = {*wanted, RECORD}
    for path in _with_parents(files):
        if _is_obstacle(folder / path, is_file=path in files):
            found.in_the_way(path, "An export belongs here, and does not replace or follow this link, file or folder.")
    if found.foreign:
        return found
    recorded = _recorded(folder, service)
    known = {path for _, path in recorded}
    for path in (*wanted, *sorted(known - wanted.keys())):
        now = (folder / path).read_bytes() if (folder / path).is_file() else None
        new = wanted.get(path)
        if now == new or (now is not None and new is not None and _is_same_text(now, new, path)):
            continue
        if now is None:
            found.missing.append(path)
        elif path not in known:
            found.in_the_way(path, "An exported file belongs here, but no export wrote this, so it is left alone.")
            continue
        else:
            (found.orphaned if new is None else found.stale).append(path)
            if recorded.isdisjoint((_digest(one), path) for one in (now, _with_plain_line_ends(now))):
                found.edited[path] = _free_name(folder, path)
                found.changes[found.edited[path]] = now
        found.changes[path] = new
    for path in _read_as_contracts(folder):
        if path not in wanted and path not in known:
            found.in_the_way(path, "No export wrote this, and `eventbook.load` would read it as a part of the export.")
    record = _record(service, wanted)
    if not (folder / RECORD).is_file() or _with_plain_line_ends((folder / RECORD).read_bytes()) != record:
        if not found.changes:
            (found.stale if (folder / RECORD).exists() else found.missing).append(RECORD)
        found.changes[RECORD] = record
    return found


def install(folder: Path, service: str, wanted: Mapping[str, bytes]) -> Difference:
    """Writes every file or none, and gives what had differed."""
    if is_unfinished(folder, _COMMAND):
        finish_interrupted(folder, _COMMAND, _is_exported)
    found = compare(folder, service, wanted)
    if found.foreign:
        raise FindingsError(found.foreign)
    commit(folder, found.changes, _COMMAND)
    for path in found.orphaned:
        with suppress(OSError):
            for parent in PurePosixPath(path).parents[:-1]:
                (folder / parent).rmdir()  # only while that leaves them empty
    return found


def _is_exported(path: str) -> bool:
    """A record or a journal is a file like any other, so what it names must lie where an export writes."""
    top, *below = path.split("/")
    return (top in _FOLDERS and ".." not in below) if below else top.startswith((INDEX, RECORD))


def _with_parents(paths: Iterable[str]) -> list[str]:
    return sorted({str(one) for path in map(PurePosixPath, paths) for one in (path, *path.parents[:-1])})


def _is_obstacle(place: Path, *, is_file: bool) -> bool:
    return place.is_symlink() or (place.exists() and not (place.is_file() if is_file else place.is_dir()))


def _read_as_contracts(folder: Path) -> Iterator[str]:
    for above, folders, names in os.walk(folder / CONTRACTS):
        folders[:] = [name for name in folders if not is_ignored(name)]
        for name in names:
            if not is_ignored(name) and name.lower().endswith((*DATA_SUFFIXES, *TEXT_SUFFIXES)):
                yield Path(above, name).relative_to(folder).as_posix()


def _with_plain_line_ends(content: bytes) -> bytes:
    return content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")


def _is_same_text(now: bytes, wanted: bytes, path: str) -> bool:
    """A checkout with other line ends is not stale, unless that has changed an encoded message."""
    return not path.endswith(BINARY) and _with_plain_line_ends(now) == wanted


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def _free_name(folder: Path, path: str) -> str:
    names = (f"{path}{f'.{number}' if number else ''}.orig" for number in count())
    return next(name for name in names if not os.path.lexists(folder / name))


def _record(service: str, files: Mapping[str, bytes]) -> bytes:
    lines = [(_SERVICE, service), *((_digest(files[path]), path) for path in sorted(files))]
    return "".join(f"{json.dumps(line)}\n" for line in lines).encode()


def _recorded(folder: Path, service: str) -> set[tuple[str, str]]:
    """Reads line by line, so that a record with a merge conflict gives the files of both sides."""
    pairs = set()
    for line in (folder / RECORD).read_bytes().splitlines() if (folder / RECORD).is_file() else ():
        with suppress(ValueError, TypeError):
            digest, path = json.loads(line)
            pairs.add((str(digest), str(path)))
    if other := next((name for key, name in pairs if key == _SERVICE and name != service), None):
        wording = "{folder} holds the export of `{other}`. Delete that, or choose another with --out."
        raise UsageError(wording, folder=folder, other=other)
    real = Path(os.path.realpath(folder))
    safe = ((key, path) for key, path in pairs if key != _SERVICE and _is_exported(path) and "\0" not in path)
    return {(key, path) for key, path in safe if os.path.realpath(folder / path) == str(real / path)}
