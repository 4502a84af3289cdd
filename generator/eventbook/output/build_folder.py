"""Puts a built site into a folder, where it replaces only what an earlier build wrote."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote

from eventbook.files.writing import write_atomically
from eventbook.model.errors import UsageError
from eventbook.render.marker import SITE, claim

_RECORD = ".eventbook-build"
"""It lists the path and the digest of each file that was written."""
_THEME_INDEX = "search/search_index.json"
"""Material's search writes it, so a build with no record has one."""
_Written = set[tuple[str, str]]


def refuse_unrelated(folder: Path) -> None:
    """A folder that is in use for something else was named by mistake."""
    signs = (_RECORD,), ("404.html", "assets/eventbook.js")
    built = any(all((folder / name).exists() for name in names) for names in signs)
    if not built and folder.exists() and any(name[0] != "." and name != "CNAME" for name in os.listdir(folder)):
        raise UsageError("{folder} holds other files, and no earlier build. Choose another with --out.", folder=folder)


def install(built: Path, folder: Path) -> None:
    """Nothing changes if a file of somebody else's is in the way."""
    folder = folder.resolve()
    new = {path: _digest(built, path) for path in _files(built)}
    present = {path: _digest(folder, path) for path in new}
    earlier = _recorded(folder)
    if earlier is None:
        earlier = _recognised(folder, new)
    ours = {path for path, _ in earlier}
    for path, digest in new.items():
        is_taken = path not in ours and present[path] != digest and os.path.lexists(f"{folder}/{path}")
        if is_taken or not _is_plain(folder, path):
            refusal = "{file} belongs to the site, but no build wrote what is there. Move it, or choose another --out."
            raise UsageError(refusal, file=folder / path)
    _record(folder, earlier | set(new.items()))  # so that a killed run leaves no file unknown
    for path, digest in earlier:
        if path not in new and _is_plain(folder, path) and _digest(folder, path) == digest:
            (folder / path).unlink()
            with suppress(OSError):
                for parent in Path(path).parents[:-1]:
                    (folder / parent).rmdir()  # only while that leaves them empty
    for path, digest in new.items():
        if present[path] != digest:
            write_atomically(f"{folder}/{path}", _read(built, path))
    _record(folder, set(new.items()))


def _files(folder: Path) -> Iterator[str]:
    for above, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != ".git"]
        inside = Path(above).relative_to(folder).parts
        yield from ("/".join((*inside, name)) for name in names)


def _read(folder: Path, path: str) -> bytes:
    with open(f"{folder}/{path}", "rb", buffering=0) as file:
        return file.readall()


def _digest(folder: Path, path: str) -> str:
    return sha256(_read(folder, path)).hexdigest()[:16] if os.path.isfile(f"{folder}/{path}") else ""


def _is_plain(folder: Path, path: str) -> bool:
    """Tells whether `path` lies in the folder, with no link on the way."""
    return Path(os.path.realpath(folder / path)) == folder / path and (folder / path).is_relative_to(folder)


def _record(folder: Path, written: _Written) -> None:
    write_atomically(folder / _RECORD, "".join(f"{json.dumps(pair)}\n" for pair in sorted(written)).encode())


def _recorded(folder: Path) -> _Written | None:
    try:
        pairs = map(json.loads, (folder / _RECORD).read_bytes().splitlines())
        return {(str(path), str(digest)) for path, digest in pairs if digest} or None
    except (OSError, ValueError, TypeError):
        return None


def _recognised(folder: Path, new: dict[str, str]) -> _Written:
    """Without a record, a build's files are those that this one has too, that its search lists or that name it."""
    listed = set(new)
    with suppress(OSError, ValueError, LookupError, TypeError):
        for entry in json.loads((folder / _THEME_INDEX).read_bytes())["docs"]:
            page = unquote(entry["location"].partition("#")[0])
            listed.add(page if page.endswith(".html") else f"{page}index.html")
        listed.add(_THEME_INDEX)

    def is_marked(path: str) -> bool:
        page = path.removesuffix(".html").removesuffix("/index")
        source = f"{page}.md" if path.endswith(".html") else path
        return (folder / path).is_file() and os.fsencode(claim(f"{SITE}/{source}")) in (folder / path).read_bytes()

    return {(path, _digest(folder, path)) for path in _files(folder) if path in listed or is_marked(path)}
