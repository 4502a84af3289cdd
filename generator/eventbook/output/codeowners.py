"""Keeps a marked block in CODEOWNERS. All that lies outside the markers is people's own, and stays byte for byte."""

import codecs
import os
import posixpath
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from eventbook.loading.forms import format_schema
from eventbook.model.catalog import Catalog
from eventbook.model.errors import FindingsError
from eventbook.model.resources import CONTRACTS
from eventbook.output.drift import Drift
from eventbook.output.findings.checkout import checkout_of
from eventbook.output.findings.words import printable
from eventbook.render.codeowners import codeowners_lines

GITHUB_BYTES = 3_000_000
_NOTICE = "# `eventbook generate` writes these lines. Put your own outside the markers; the last match counts."


def codeowners_drift(root: Path, catalog: Catalog) -> Drift:
    """Compares, and writes nothing. A block in a file that `codeowners` no longer names is taken out."""
    root = root.resolve()
    top, chosen = checkout_of(root) or root, catalog.settings.codeowners
    folder = printable((root / CONTRACTS).relative_to(top).as_posix())  # so that catalogs can share the file
    markers = f"# BEGIN eventbook {folder}/".encode(), f"# END eventbook {folder}/".encode()
    places = [place for place in format_schema("catalog")["properties"]["codeowners"]["enum"] if place != chosen]
    in_use: list[str] = []
    drift = Drift(root)
    for place in (*filter(lambda place: _is_plain_file(top / place), places), *([chosen] if chosen else ())):
        path = Path(os.path.relpath(top / place, root)).as_posix()
        if place == chosen:
            _check_place(catalog, top / place, path, in_use)
            lines = [_NOTICE, *codeowners_lines(catalog, _paths_from(top, root)), ""]
        now = (top / place).read_bytes() if (top / place).exists() else None
        content = _with_block(path, now or b"", markers, lines if place == chosen else None)
        if content.strip():
            in_use.append(place)
        if now is None:
            drift.missing.append(path)
        elif content != now and content.strip():
            drift.stale[path] = now
        elif content != now:
            drift.orphaned.append(path)
        drift.wanted[path] = content
    return drift


def _is_plain_file(file: Path) -> bool:
    return file.is_file() and file.resolve() == file


def _check_place(catalog: Catalog, file: Path, path: str, in_use: Sequence[str]) -> None:
    if not _is_plain_file(file) and (os.path.lexists(file) or Path(os.path.realpath(file)) != file):
        message = "This is a folder or lies behind a symbolic link, so eventbook will not write there."
        raise FindingsError.in_file(path, 1, "unsafe-path", message, "Replace it with a real file.")
    if in_use and not file.exists():
        message = "There is no `{chosen}`, but there is `{other}`, and only one such file is read."
        remedy = "Name the file that you have. To use both, create the other one first."
        where, chosen = catalog.settings.location.at("codeowners"), catalog.settings.codeowners
        raise FindingsError.at(where, "invalid-value", message, remedy, chosen=chosen, other=in_use[0])


def _paths_from(top: Path, root: Path) -> Callable[[str], str]:
    """A pull request changes the file where it really lies, and not a link that leads to it."""

    @cache
    def real(folder: str) -> str:
        return Path(os.path.relpath(os.path.realpath(root / folder), top)).as_posix()

    return lambda file: posixpath.normpath(f"{real(posixpath.dirname(file))}/{posixpath.basename(file)}")


def _with_block(path: str, content: bytes, markers: tuple[bytes, bytes], block: Sequence[str] | None) -> bytes:
    """Gives the file with that block where the old one was, or else at its end. `None` takes the block out."""
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    lines = content.removeprefix(mark).splitlines(keepends=True)
    found = [index for index, line in enumerate(lines) if line.strip() in markers]
    if found and tuple(lines[index].strip() for index in found) != markers:
        message = "The generated block needs one line `{begin}` and, below it, one line `{end}`."
        remedy = "Restore the markers, or delete them and the generated lines."
        begin, end = (marker.decode() for marker in markers)
        raise FindingsError.in_file(path, found[-1] + 1, "damaged-block", message, remedy, begin=begin, end=end)
    before, old, after = (lines[: found[0]], lines[found[0] : found[1] + 1], lines[found[1] + 1 :]) if found else (
        lines, [], []
    )  # fmt: skip
    if block is None:
        return mark + b"".join([*before, *after])
    if b"\0" in content:
        raise FindingsError.in_file(path, 1, "syntax", "The file is not UTF-8.", "Save it as UTF-8.")
    new = [markers[0], *(line.encode() for line in block), markers[1]]
    if [line.strip() for line in old] != new:
        newline = b"\r\n" if lines and lines[0].endswith(b"\r\n") else b"\n"
        gap = [] if found or not lines else [newline] if lines[-1].endswith(b"\n") else [newline, newline]
        content = mark + b"".join([*before, *gap, *(line + newline for line in new), *after])
    if len(content) >= GITHUB_BYTES:
        message = "With the generated block this file has 3 MB or more, and GitHub would ignore all of it."
        raise FindingsError.in_file(path, 1, "limit-exceeded", message, "Split the catalog, or remove `codeowners`.")
    return content
