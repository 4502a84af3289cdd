"""A hub gathers the contracts of its members, each of which is a repository of its own."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from eventbook.model.location import Location
from eventbook.model.resources import CONTRACTS, DOMAIN, FLOW, SETTINGS, TEAM, YAML_SUFFIXES
from eventbook.model.words import Phrase, Words

MEMBERS = f"{CONTRACTS}/members"
MEMBER_KEYS = ("hub", "title", "description", "version")
"""A member's own catalog.yaml may hold these. The other settings are the hub's."""
HUB_KINDS = (SETTINGS, TEAM, DOMAIN, FLOW)
"""Only the hub has files of these kinds."""
_ON_THE_WEB = re.compile(r"(?P<site>https?://[^/]+)/(?P<name>.+?)(\.git)?/?")
_OVER_SSH = re.compile(r"(ssh://)?[^/@]+@(?P<site>[^/:]+)(?(1)(:[0-9]+)?/|:/?)(?P<name>.+?)(\.git)?/?")


class Remote(NamedTuple):
    git: str
    ref: str = "HEAD"
    path: str = "."
    """This leads from the repository's top to the folder that holds `contracts/`, or to an AsyncAPI document."""

    @property
    def is_document(self) -> bool:
        return self.path.lower().endswith((*YAML_SUFFIXES, ".json"))

    @property
    def web_address(self) -> str | None:
        """Gives where the files can be browsed, as GitHub and GitLab lay that out."""
        found = _ON_THE_WEB.fullmatch(self.git) or _OVER_SSH.fullmatch(self.git)
        if not found:
            return None
        site = found["site"] if found.re is _ON_THE_WEB else f"https://{found['site']}"
        ref = self.ref.removeprefix("refs/heads/").removeprefix("refs/tags/")
        return f"{site}/{found['name']}/{'-/' if 'gitlab' in site else ''}blob/{quote(ref)}"


class Member(NamedTuple):
    name: str
    remote: Remote
    takes: tuple[str, ...] = ()
    """Where another declares one of these events, services or topics too, this member's declaration stands."""
    source_url: str | None = None

    def source_of(self, file: str) -> tuple[str, str | None]:
        """Gives the path in the member's repository that a copied file came from, and its address on the web."""
        own = Homes(frozenset([self.name])).as_own(file)
        path = self.remote.path if self.remote.is_document else posixpath.normpath(f"{self.remote.path}/{own}")
        base = self.source_url or self.remote.web_address
        return path, base and f"{base}/{quote(path, errors='replace')}"


class Hub(NamedTuple):
    remote: Remote
    member: str
    """The hub knows this repository by this name."""


def folder_of(member: str) -> str:
    return f"{MEMBERS}/{member}"


def record_of(member: str) -> str:
    """Gives the file that says where a copy came from. Only a folder that has one is a copy."""
    return f"{folder_of(member)}/.member.json"


def in_copy(member: str, own_path: str) -> str:
    """Gives the hub's path for a path under the member's own `contracts/`."""
    return folder_of(member) + own_path.removeprefix(CONTRACTS)


def folder_name(file: str) -> str | None:
    """Gives the name of the folder in `contracts/members/` that a file lies in."""
    if not file.startswith(f"{MEMBERS}/"):
        return None
    name, slash, _ = file.removeprefix(f"{MEMBERS}/").partition("/")
    return name if slash else None


def home_called(member: str | None) -> Words:
    """Gives the words for a member or, with none, for the hub."""
    return Phrase("the member `{member}`", member=member) if member else "the hub"


class Homes(NamedTuple):
    """Each file has one home: a member's copy, or else the hub itself."""

    names: frozenset[str] = frozenset()
    """These members have a copy."""

    def member_of(self, file: str) -> str | None:
        name = folder_name(file) if self.names else None
        return name if name in self.names else None

    def as_own(self, file: str) -> str:
        """Gives the path that a file has in its own repository."""
        member = self.member_of(file)
        return CONTRACTS + file.removeprefix(folder_of(member)) if member else file

    def share_one(self, file: str, other: str) -> bool:
        return self.member_of(file) == self.member_of(other)

    def in_reach(self, asker: str, places: Sequence[Location]) -> list[Location]:
        """Of the places that answer to one name, gives those in the asker's own home, or else those in the hub."""
        own = [one for one in places if self.share_one(asker, one.file)]
        return own or [one for one in places if self.member_of(one.file) is None]
