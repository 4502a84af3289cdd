"""Finds how `site/` differs from what the contracts give, and makes it agree."""

import difflib
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path

from eventbook.files.writing import TEMPORARY_SUFFIX, refuse_escape, write_atomically
from eventbook.model import progress
from eventbook.model.errors import FindingsError
from eventbook.model.finding import Finding
from eventbook.model.rule_table import RULES
from eventbook.render.marker import SITE, claim
from eventbook.render.site import SiteFiles
from eventbook.schemas.languages import SCHEMA_SUFFIXES

_MARKED_SUFFIXES = (".md", ".json", ".yaml", ".txt", ".js", ".css", ".gitattributes", *SCHEMA_SUFFIXES)
_DIFF_LINES = 12
_DIFF_WINDOW = 200
_FENCE = re.compile(r"\s*(`{3,})(.*)")
_DEFAULT = re.compile(r"(\bdefault) .*")


@dataclass
class Drift:
    root: Path
    wanted: dict[str, bytes] = field(default_factory=dict)
    """Each stale or missing path maps to what its file should hold."""
    stale: dict[str, bytes] = field(default_factory=dict)
    """Each stale path maps to what its file holds now."""
    missing: list[str] = field(default_factory=list)
    orphaned: list[str] = field(default_factory=list)
    foreign: list[str] = field(default_factory=list)
    """A person put these where generated files belong."""
    leftovers: list[str] = field(default_factory=list)
    """A run that was killed left these temporary files."""
    current: list[bytes] = field(default_factory=list)
    """Holds the digest of each file that is right already."""

    def compare(self, path: str, content: bytes, wanted: SiteFiles) -> None:
        if claim(path).encode() not in content:
            self.foreign.append(path)
        elif (new := _unless_same(content, wanted.parts(path))) is None:
            self.current.append(digest(content))
        else:
            self.stale[path], self.wanted[path] = content, new

    def findings(self) -> list[Finding]:
        found = self._obstacles()
        for path, content in self.stale.items():
            line, diff = _short_diff(path, content, self.wanted[path])
            message = "This generated file is stale: it differs from what the contracts give."
            found.append(RULES["stale-file"].finding(message, path, line, detail=diff or None, is_diff=True))
        found += [RULES["missing-file"].finding("This generated file is missing.", path) for path in self.missing]
        message = "This generated file is orphaned: the contracts no longer give it."
        return found + [RULES["orphaned-file"].finding(message, path) for path in self.orphaned]

    def _obstacles(self) -> list[Finding]:
        message = "A generated file belongs here, but eventbook did not write this, and will not overwrite it."
        return [RULES["foreign-file"].finding(message, path) for path in self.foreign]

    def mend(self) -> None:
        if self.foreign:
            raise FindingsError(self._obstacles())
        for path in (*self.missing, *self.stale):
            write_atomically(f"{self.root}/{path}", self.wanted[path])
        for path in (*self.orphaned, *self.leftovers):
            (self.root / path).unlink(missing_ok=True)
            with suppress(OSError):
                (self.root / path).parent.rmdir()  # only if that left it empty

    def is_mended(self, path: str) -> bool:
        with suppress(OSError):
            return (self.root / path).read_bytes() == self.wanted[path]
        return False


def digest(content: bytes) -> bytes:
    return b"%08x%x" % (zlib.crc32(content), len(content))


def find_drift(root: Path, wanted: SiteFiles) -> Drift:
    """Compares `site/` with the wanted files, and writes nothing."""
    refuse_escape(root, SITE)
    drift = Drift(root)
    if os.path.lexists(root / SITE) and not (root / SITE).is_dir():
        drift.foreign.append(SITE)
        return drift
    folders = {path.rpartition("/")[0].lower() for path in wanted}
    spellings = {path.lower(): path for path in wanted}  # some disks cannot tell letter cases apart
    seen = set()
    for path, entry in progress.over(sorted(_walk(root, SITE), key=lambda pair: pair[0]), "Comparing site/"):
        name = path if path in wanted else spellings.get(path.lower(), path)
        is_file = entry.is_file(follow_symlinks=False)
        if name in wanted:
            seen.add(name)
            drift.compare(path, _read(entry.path) if is_file and name == path else b"", wanted)
        elif path.lower() in folders:
            if not entry.is_dir(follow_symlinks=False):
                drift.foreign.append(path)
        elif is_file and entry.name.endswith(TEMPORARY_SUFFIX):
            drift.leftovers.append(path)
        elif is_file and is_marked(root, path):
            drift.orphaned.append(path)
    drift.missing = [path for path in wanted if path not in seen]
    drift.wanted |= {path: wanted[path] for path in progress.over(drift.missing, "Rendering pages")}
    return drift


def is_marked(root: Path, path: str) -> bool:
    """Tells whether eventbook generated the file."""
    return path.endswith(_MARKED_SUFFIXES) and os.fsencode(claim(path)) in _read(f"{root}/{path}")


def _unless_same(content: bytes, parts: Iterator[bytes]) -> bytes | None:
    """Joins the parts only if they differ from `content`, so that a large file is not held twice."""
    same = 0
    for part in parts:
        if not content.startswith(part, same):
            return b"".join([content[:same], part, *parts])
        same += len(part)
    return content[:same] if same < len(content) else None


def _walk(root: Path, folder: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    with suppress(FileNotFoundError), os.scandir(root / folder) as entries:
        for entry in entries:
            yield f"{folder}/{entry.name}", entry
            if entry.is_dir(follow_symlinks=False):
                yield from _walk(root, f"{folder}/{entry.name}")


def _read(file: str) -> bytes:
    with open(file, "rb", buffering=0) as stream:
        content = stream.readall().removeprefix(b"\xef\xbb\xbf")
    return content.replace(b"\r\n", b"\n") if b"\r" in content else content  # looking for one byte is far quicker


def _short_diff(path: str, now: bytes, wanted: bytes) -> tuple[int, str]:
    """Gives the first line that differs, and the start of a diff. Only a window is compared: difflib is quadratic."""
    old, new = now.decode(errors="replace").split("\n"), wanted.decode().split("\n")
    differing = (index for index, (was, now) in enumerate(zip(old, new, strict=False)) if was != now)
    first = next(differing, min(len(old), len(new)) - 1)
    if path.startswith(f"{SITE}/") and not path.endswith(".md"):
        return first + 1, ""  # any line of a schema or of the AsyncAPI document may be an example or a default
    window = slice(first, first + _DIFF_WINDOW)
    matcher = difflib.SequenceMatcher(None, old[window], new[window], autojunk=False)
    changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
    if len(changes) > 1 and _DIFF_WINDOW in (changes[-1][2], changes[-1][4]):
        changes.pop()  # only the window's edge
    was, will_be = (list(islice(_without_values(one), window.start, window.stop)) for one in (old, new))
    lines = (
        f"{sign} {line[:200]}"
        for _, old_start, old_end, new_start, new_end in changes
        for sign, part in (("-", was[old_start:old_end]), ("+", will_be[new_start:new_end]))
        for line, _ in groupby(part)
    )
    shown = list(islice(lines, _DIFF_LINES + 1))
    return first + 1, "\n".join(shown[:_DIFF_LINES] + ["…"] * (len(shown) > _DIFF_LINES))


def _without_values(lines: Sequence[str]) -> Iterator[str]:
    """Leaves out every sample and default, since no contract says which of a stale page's values were personal."""
    fence = ""
    for line in lines:
        if (mark := _FENCE.fullmatch(line)) and len(mark[1]) >= len(fence):
            fence = "" if fence and not mark[2].strip() else mark[1]
            yield line
        elif fence or line.startswith("  "):  # a bad merge can leave a sample outside its fence
            yield "(a code block, not shown)"
        else:
            yield _DEFAULT.sub(r"\1 …", line)
