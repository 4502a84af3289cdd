"""Reads from a .proto's text the little that must be known before protoc runs: its imports and its top-level names."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

COMMENT = r"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_GAP = rf"(?>\s|(?>{COMMENT}))*+"
STRING = r""""(?>[^"\\\n]|\\.)*+"?|'(?>[^'\\\n]|\\.)*+'?"""
_TOKEN = re.compile(
    rf"""(?=[/"'{{}}ipmes])(?:{COMMENT}|{STRING}|(?P<open>{{)|(?P<close>}})
    |\bimport\b{_GAP}(?:(?:public|weak|option){_GAP})?(?P<import>(?:{STRING})(?>{_GAP}(?:{STRING}))*+)
    |\bpackage\b{_GAP}(?P<package>[\w.]+)
    |\b(?:message|enum|service)\b{_GAP}(?P<name>\w+))""",
    re.VERBOSE,
)
_PIECE = re.compile(rf"{COMMENT}|(?P<string>{STRING})")


class Import(NamedTuple):
    name: str
    start: int
    end: int
    """The name stands between these two places in the text, with its quotes."""


class Scanned(NamedTuple):
    text: str
    imports: tuple[Import, ...]
    names: tuple[str, ...]
    """These are the full names of its top-level types. They only decide which files are compiled together."""

    def line_of(self, one: Import) -> int:
        return self.text.count("\n", 0, one.start) + 1

    def with_imports(self, renamed: Callable[[str], str]) -> str:
        """Gives the text with other names in its imports, and everything on the line where it was."""
        pieces: list[str] = []
        done = 0
        for name, start, end in self.imports:
            pieces += self.text[done:start], f'"{renamed(name)}"', "\n" * self.text.count("\n", start, end)
            done = end
        return "".join([*pieces, self.text[done:]])


def scan(text: str) -> Scanned:
    imports, names, package, depth = [], [], "", 0
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if kind == "open":
            depth += 1
        elif kind == "close":
            depth -= 1
        elif depth or kind is None:
            continue
        elif kind == "import":
            pieces = [piece["string"] for piece in _PIECE.finditer(token[kind]) if piece["string"]]
            if all(len(piece) > 1 and piece[0] == piece[-1] for piece in pieces):  # protoc reports an open quote
                imports.append(Import("".join(piece[1:-1] for piece in pieces), *token.span(kind)))
        elif kind == "package":
            package = token[kind]
        else:
            names.append(token[kind])
    return Scanned(text, tuple(imports), tuple(f"{package}.{name}" for name in names))


@cache
def compiler_folder() -> Path:
    """Finds grpcio-tools without importing it, which would add import hooks to the caller's process."""
    spec = find_spec("grpc_tools")
    assert spec and spec.origin
    return Path(spec.origin).parent


@cache
def well_known() -> Mapping[str, Path]:
    """Gives the files that come with protoc, by the name that imports them."""
    include = compiler_folder() / "_proto"
    return {path.relative_to(include).as_posix(): path for path in include.rglob("*.proto")}
