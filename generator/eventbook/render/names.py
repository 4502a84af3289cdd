"""Makes file names and keys from users' names: portable, readable, and never the same for two things."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_RESERVED = re.compile(r"index|readme|con|prn|aux|nul|(com|lpt)[0-9]")  # MkDocs' index pages, and Windows' devices
_ACCENTS = re.compile("[\u0300-\u036f]")
_LONGEST = 80


def digest(name: str) -> str:
    return hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:8]


@lru_cache(maxsize=16384)
def slug(name: str) -> str:
    """Gives lower-case ASCII words joined by dashes: `order-placed`."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", name))
    words = "-".join(re.findall("[a-z0-9]+", _WORD_BREAK.sub("-", plain).lower()))
    if not words or len(words) > _LONGEST or not plain.isascii() or _RESERVED.fullmatch(words):
        return f"{words[:_LONGEST].rstrip('-')}-{digest(name)}".lstrip("-")
    return words


def unique_slugs(names: Iterable[str]) -> dict[str, str]:
    """Names that share a slug get a digest of their own, so a page never depends on the order of the others."""
    slugs = {name: slug(name) for name in names}
    while True:
        uses = Counter(slugs.values())
        shared = {name: f"{own}-{digest(name)}" for name, own in slugs.items() if uses[own] > 1 and own != name}
        if not shared:
            return slugs
        slugs |= shared


@lru_cache(maxsize=16384)
def key(name: str) -> str:
    """Gives a key that AsyncAPI allows, and that needs no escaping in a reference."""
    plain = re.sub(r"[^A-Za-z0-9._-]+", "_", name)[:200]
    return name if plain == name and not name.startswith("x-") else f"{plain.replace('x-', 'x_')}-{digest(name)}"
