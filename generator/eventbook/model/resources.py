"""Lists the kinds of file that a catalog is made of. A new kind is a row here, a format and its templates."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

CONTRACTS = "contracts"
YAML_SUFFIXES = (".yaml", ".yml")
ENTRY_SUFFIXES = (".event.yaml", ".event.yml")
SAMPLE_SUFFIXES = (".valid.json", ".invalid.json")


class Kind(NamedTuple):
    name: str
    """Names its format, `formats/<name>.schema.json`, and the template of its page, `<name>.md.j2`."""
    folder: str | None = None
    """A named kind has one file for each resource, in this folder of `contracts/` and of `site/`."""
    telltale: str | None = None
    """A misplaced file of this kind is known by this key."""
    stem: str | None = None
    """A kind with no folder has its files at this glob under `contracts/`, without the YAML suffix."""
    may_be_foreign: bool = False
    """Format 1 left its folder to users, so a file there that cannot be read fails lint and not the loading."""

    @property
    def glob(self) -> str:
        """Matches its files, without the YAML suffix."""
        return f"{CONTRACTS}/{self.stem or f'{self.folder}/**/*'}"


KINDS = (
    EVENT := Kind("event", telltale="eventType", stem="**/*.event"),
    SETTINGS := Kind("catalog", telltale="envelope", stem="catalog"),
    SERVICE := Kind("service", "services", telltale="consumes"),
    TOPIC := Kind("topic", "topics", telltale="partitions"),
    TEAM := Kind("team", "teams"),
    DOMAIN := Kind("domain", "domains"),
    FLOW := Kind("flow", "flows", may_be_foreign=True),
)
NAMED_KINDS = tuple(kind for kind in KINDS if kind.folder)
_BY_FOLDER = {kind.folder: kind for kind in NAMED_KINDS}
SETTINGS_FILES = tuple(SETTINGS.glob + suffix for suffix in YAML_SUFFIXES)
_NAMED_FILE = re.compile(rf"{CONTRACTS}/([^/]+)/.*(?<!\.schema)\.ya?ml", re.DOTALL)


def kind_of(file: str) -> Kind | None:
    """Gives the kind that a file is read as, by its path in any letter case."""
    lower = file.lower()
    if lower.endswith(ENTRY_SUFFIXES):
        return EVENT
    if named := _NAMED_FILE.fullmatch(lower):
        return _BY_FOLDER.get(named[1])
    return SETTINGS if lower in SETTINGS_FILES else None


def settings_files(files: Iterable[str]) -> list[str]:
    """Gives those that are a catalog.yaml. A sound catalog has one at most."""
    return [file for file in files if file.lower() in SETTINGS_FILES]


def default_name(file: str) -> str:
    """A resource that states no `name` is named after its file."""
    return file.rpartition("/")[2].rpartition(".")[0]


SET_ASIDE = "x-eventbook-own-keys"
"""In AsyncAPI, this holds an author's `x-` keys whose names are taken there, or not allowed."""


def extensions(values: Mapping[str, Any]) -> dict[str, Any]:
    """Any file may hold keys of its author's own, which start with `x-`."""
    return {key: value for key, value in values.items() if key.startswith("x-")}
