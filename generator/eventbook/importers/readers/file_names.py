"""Reads what a schema's path says of it: its name, its version, and whether it is only a part of others."""

import re
from pathlib import Path

from eventbook.importers.readers.avro_files import AVRO_SUFFIXES
from eventbook.importers.readers.places import bare_name
from eventbook.model.version import Version
from eventbook.schemas.languages import DATA_SUFFIXES, TEXT_SUFFIXES

SUFFIXES = (*DATA_SUFFIXES, *AVRO_SUFFIXES, *TEXT_SUFFIXES)
_NUMBERS = r"(?P<version>[0-9]{1,9}(?:[._-][0-9]{1,9}){0,3})"
_VERSION = re.compile(rf"[vV]?{_NUMBERS}")
_NAME_AND_VERSION = re.compile(rf"(?P<name>.+?)(?:[-_.+@ ][vV]|(?<=[a-z0-9])V|[-_.@](?![0-9]{{4}})){_NUMBERS}")
SAYS_NOTHING = {"", "schema", "index", "jsonschema", "avro", "json", "current", "latest", "versioned", "versions"}
_SHARED_PLACES = {"common", "commons", "shared", "definitions", "defs", "fragment", "fragments", "types", "partials"}


def name_and_version(path: Path) -> tuple[str, Version | None]:
    """Reads `order-placed-v1.schema.json`, `OrderPlaced/1.2.0.json`, `v2/placed.json` or `placed/jsonschema/1-0-0`."""
    last = bare_name(path.name) if path.suffix.lower() in SUFFIXES else path.name
    name = version = ""
    for index, part in enumerate([last, *reversed(path.parts[:-1])]):
        if only := _VERSION.fullmatch(part):
            version = version or (only["version"] if not name or index == 1 or part[0] in "vV" else "")
        elif not name and part.lower() not in SAYS_NOTHING:
            both = None if version else _NAME_AND_VERSION.fullmatch(part)
            name, version = (both["name"], both["version"]) if both else (part, version)
    return name or last, Version.parse(re.sub("[_-]", ".", version)) if version else None


def is_version(name: str) -> bool:
    return bool(_VERSION.fullmatch(name))


def package_version(package: str) -> Version | None:
    """Reads `shop.orders.v2`."""
    found = _VERSION.fullmatch(package.rpartition(".")[2])
    return Version.parse(re.sub("[_-]", ".", found["version"])) if found else None


def without_versions(package: str) -> str:
    return ".".join(part for part in package.split(".") if not is_version(part))


def lies_with_shared(path: Path) -> bool:
    return not _SHARED_PLACES.isdisjoint(part.lower() for part in path.parts[:-1])
