"""Keeps each member of a hub to what is its own, and lets a declaration move from one home to another."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from eventbook.model.catalog import Named, Stray
from eventbook.model.errors import fault_at
from eventbook.model.event import Event
from eventbook.model.finding import Finding
from eventbook.model.grouping import grouped
from eventbook.model.location import Location, WholeFile
from eventbook.model.members import Homes, Member, home_called
from eventbook.model.resources import EVENT, SERVICE, Kind
from eventbook.model.words import Phrase, Words

_TAKES = "If it is moving, list it under the new member's `takes` in the hub's catalog.yaml."


class Declaration(NamedTuple):
    name: str
    where: Location
    part: Hashable = None
    """An event moves version by version."""


class Ownership:
    def __init__(self, homes: Homes, members: Mapping[str, Member]) -> None:
        self._homes = homes
        self._takers = {name: member.name for member in members.values() for name in member.takes}
        self.set_aside: dict[str, Stray] = {}
        """Holds the files whose declarations have moved to another home."""

    def settle_moves(self, kind: Kind, declared: Sequence[Declaration]) -> None:
        """Sets aside each declaration that the member which takes its name has made too."""
        moving = [one for one in declared if one.name in self._takers]
        taken = {(one.name, one.part) for one in moving if self._is_taken(one)}
        for one in moving:
            if (one.name, one.part) in taken and not self._is_taken(one):
                template = "The member `{member}` has taken over the {kind} `{name}`."
                cause = Phrase(template, member=self._takers[one.name], kind=kind.name, name=one.name)
                remedy = "Delete it, with the files that only it uses."
                self.set_aside[one.where.file] = Stray("declaration", one.where.file, str(cause), remedy)

    def faults(
        self, events: Sequence[Event], services: Mapping[str, Named], topics: Mapping[str, Named]
    ) -> Iterator[Finding]:
        """Finds the claims that take more than two files of one name to see. `events` includes those set aside."""
        if not self._homes.names:
            return
        standing = [event for event in events if event.location.file not in self.set_aside]
        yield from self._rivals(EVENT, (Declaration(one.type, one.location.at("eventType")) for one in standing))
        yield from self._rivals(SERVICE, self._service_claims(standing, services))
        carriers = grouped((topic, event) for event in events for topic in event.stated_topics)
        for name, where in ((name, topic.location) for name, topic in topics.items() if topic.location):
            homes = [self._home(event.location) for event in carriers.get(name, ())]
            if homes and self._home(where) not in (None, *homes, self._takers.get(name)):
                template = "The topic `{name}` carries events of {other}, as at {first}, and none of {one}."
                sides = {"one": home_called(self._home(where)), "other": home_called(homes[0])}
                message = Phrase(template, name=name, first=carriers[name][0].location, **sides)
                yield fault_at(where, "not-its-own", message, f"Delete this file. {_TAKES}")

    def _service_claims(self, events: Iterable[Event], services: Mapping[str, Named]) -> Iterator[Declaration]:
        """A file claims a service, and so does a member's `owner`. The hub's events may have any owner."""
        files = {name: one.location for name, one in services.items() if one.location}
        yield from (Declaration(name, where.at("name")) for name, where in files.items())
        for event in events:
            member, owner = self._home(event.location), event.owner
            # The hub may keep the file of a service that has a member of its own name.
            if member and owner and not (owner == member and owner in files and self._home(files[owner]) is None):
                yield Declaration(owner, event.location.at("owner"))

    def _rivals(self, kind: Kind, claims: Iterable[Declaration]) -> Iterator[Finding]:
        by_name: dict[str, dict[str | None, Location]] = {}
        for claim in claims:
            if not self._is_taken(claim):
                by_name.setdefault(claim.name, {}).setdefault(self._home(claim.where), claim.where)
        for name, by_home in by_name.items():
            first, *others = by_home.values()
            for other in others:
                yield declared_twice(
                    Phrase("The {kind} `{name}`", kind=kind.name, name=name), first, other, self._homes
                )

    def _is_taken(self, one: Declaration) -> bool:
        return one.name in self._takers and self._takers[one.name] == self._home(one.where)

    def _home(self, where: Location) -> str | None:
        return self._homes.member_of(where.file)


def declared_twice(what: Words, first: Location, second: Location, homes: Homes) -> Finding:
    """Gives the fault at `second`, which names both homes if they differ."""
    one, other = homes.member_of(second.file), homes.member_of(first.file)
    if one == other:
        message = Phrase("{what} is declared twice: here and at {first}.", what=what, first=first)
        return fault_at(second, "declared-twice", message, "Change or delete one of them.")
    template = "{what} is claimed by both {one} and {other}: here and at {first}."
    message = Phrase(template, what=what, one=home_called(one), other=home_called(other), first=first)
    return fault_at(second, "declared-twice", message, f"Change or delete one of them. {_TAKES}")


def only_for_the_hub(file: str, kind: Kind) -> Finding:
    message = Phrase("A {kind} is the hub's to declare, and not a member's.", kind=kind.name)
    return fault_at(Location(WholeFile(file)), "not-its-own", message, "Move this file to the hub.")
