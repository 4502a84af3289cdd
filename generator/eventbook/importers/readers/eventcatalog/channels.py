"""Works out the topics that each message passes through."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence

from eventbook.importers.model import ImportedEvent, stated
from eventbook.importers.readers.eventcatalog.pages import Page, Pointer, pointers
from eventbook.importers.readers.eventcatalog.project import Project
from eventbook.importers.values import scalar
from eventbook.model.graph import reached


def address_of(channel: Page) -> str:
    return scalar(channel.take("address")) or channel.id


class Channels:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.pages: dict[str, Page] = {}
        """Holds the page that describes each address: a current one, or an earlier version that is still in use."""
        for page in project.current("channels"):
            self.pages.setdefault(address_of(page), page)
        self._sent: dict[int, dict[str, str]] = defaultdict(dict)
        """Holds the addresses that each event is sent to, each with its channel's id."""
        self._received: dict[int, dict[str, None]] = defaultdict(dict)

    def address(self, pointer: Pointer) -> str:
        name, wanted = pointer["id"], pointer["version"]
        page = self._project.find("channels", name, wanted)
        if page is None and (page := self._project.find("channels", name)):
            self._project.notes.append(f"The channel `{name}` has no version {wanted}, so {page.version} stands in.")
        if page is None:
            return str(name)
        self.pages.setdefault(address_of(page), page)
        return address_of(page)

    def send(self, event: ImportedEvent, channels: Iterable[Pointer]) -> None:
        self._sent[id(event)] |= {self.address(one): one["id"] for one in channels}

    def receive(self, event: ImportedEvent, channels: Iterable[Pointer]) -> None:
        """A receiver that names no version of a channel means the one that the message is sent to."""
        sent = {name: address for address, name in self._sent[id(event)].items()}
        for one in channels:
            address = sent.get(one["id"]) if one["version"] in ("", "latest") else None
            self._received[id(event)][address or self.address(one)] = None

    def place(self, events: Sequence[ImportedEvent]) -> None:
        """Gives each event its `topic` and `alsoOn`.

        A route may filter. Where services say what they receive at its end, only those messages take it.
        """
        onward: dict[str, list[str]] = {}
        while unread := [address for address in self.pages if address not in onward]:  # a route may add a page
            onward |= {one: list(map(self.address, pointers(self.pages[one].take("routes")))) for one in unread}
        back: dict[str, list[str]] = defaultdict(list)
        for address, targets in onward.items():
            for target in targets:
                back[target].append(address)
        ends = {address for received in self._received.values() for address in received}
        for event in events:
            sent, received = self._sent[id(event)], self._received[id(event)]
            beyond = set(_reach(sent, onward)).difference(sent)
            ways_back = {one: [other for other in back[one] if other in beyond] for one in beyond}
            closed = set(_reach(ends & beyond, ways_back)).difference(_reach(received, ways_back))
            if topics := list(dict.fromkeys([*_reach(sent, onward, closed), *received])):
                event.entry |= stated(topic=topics[0], alsoOn=topics[1:])


def _reach(starts: Iterable[str], ways: Mapping[str, Sequence[str]], closed: Container[str] = ()) -> list[str]:
    """Gives `starts` and all that lies beyond them, nearest first."""
    return reached(starts, lambda address: (one for one in ways.get(address, ()) if one not in closed), str)
