"""Says which cards a picture has room for, how large they are, and what links them.

`templates/script/boards.js` makes the same cards and links, under the same ids, since it must also draw them where no
plugin runs.
"""

import textwrap
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from eventbook.render.network import MessageData, Network, StepData

_NO_DOMAIN, _NO_PRODUCER = "no-domain", "no-producer"
_MOST_DOMAINS, _MOST_SERVICES, _MOST_NEIGHBOURS, _MOST_STEPS = 48, 24, 8, 150
_MOST_NAMES = 3
_MOST_STEP_LINKS = 300  # twice as many may take ten times as long to lay out
# These sizes are pixels, as in templates/graph.css.
_HEAD, _ROW, _FOOT, _TITLE_LINE = 48, 24, 6, 16
_NARROWEST, _WIDEST = 150, 290

Pair = tuple[str, str]


class Card(NamedTuple):
    width: int
    height: int
    rows: int = 0
    """It has room for this many members."""


class Link(NamedTuple):
    weight: int
    words: Sequence[str]
    """These are the lines of its label."""


class Board(NamedTuple):
    cards: Mapping[str, Card]
    links: Mapping[Pair, Link]
    outside: frozenset[str] = frozenset()
    """These cards stand for other domains."""
    is_flow: bool = False


def text_width(text: str) -> int:
    """The reader's font is not known, so this is a generous guess at 12 pixels. What is longer gets an ellipsis."""
    return sum(12 if unicodedata.east_asian_width(one) in "WF" else 9 if one.isupper() else 7 for one in text)


class Boards:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._homes = {one.id: one.home or _NO_DOMAIN for one in network.services}
        self._titles = {one.id: one.title for one in network.domains} | {one.id: one.title for one in network.services}
        self._versions = Counter(one.name for one in network.messages)
        self._steps: dict[str, list[StepData]] = defaultdict(list)
        self._services: dict[str, list[str]] = defaultdict(list)
        self._touching: dict[str, list[MessageData]] = defaultdict(list)
        for step in network.steps:
            self._steps[step.flow].append(step)
        for service in network.services:
            for domain in service.domains:
                self._services[domain].append(service.id)
        domains_of = {one.id: one.domains for one in network.services}
        for message in network.messages:
            theirs = (domain for one in (*message.producers, *message.consumers) for domain in domains_of[one])
            for domain in {message.domain or _NO_DOMAIN, *theirs}:
                self._touching[domain].append(message)

    def of(self, kind: str, subject: str) -> Board:
        if kind == "flow":
            return _of_flow(self._steps[subject])
        if kind == "domain":
            return self._of_services(self._services[subject], self._touching[subject], subject)
        if len(self._network.domains) < 2:
            return self._of_services(list(self._homes), self._network.messages, None)
        return self._of_domains()

    def _of_domains(self) -> Board:
        members: dict[str, dict[str, None]] = {one.id: {} for one in self._network.domains}
        for service, home in self._homes.items():
            members.setdefault(home, {})[self._titles[service]] = None
        carried: dict[Pair, dict[str, str]] = defaultdict(dict)
        for message in self._network.messages:
            for start in [self._homes[one] for one in message.producers] or [message.domain or _NO_DOMAIN]:
                for end in (self._homes[one] for one in message.consumers if self._homes[one] != start):
                    members.setdefault(start, {})
                    carried[start, end][message.id] = message.title
        return self._board({card: members[card] for card in _busiest(members, carried, _MOST_DOMAINS)}, carried)

    def _of_services(self, services: Sequence[str], messages: Sequence[MessageData], domain: str | None) -> Board:
        """The sender of one of the domain's messages has a card too. Other outsiders are gathered by their domain."""
        own = set(services)
        inner: dict[str, dict[str, None]] = {one: {} for one in services}
        outer: dict[str, dict[str, None]] = defaultdict(dict)
        for message in messages:
            for start in message.producers or [_NO_PRODUCER]:
                if start in own or domain in (None, message.domain):
                    version = f" v{message.version}" if self._versions[message.name] > 1 else ""
                    inner.setdefault(start, {})[message.title + version] = None

        def card_of(service: str) -> str:
            if service in inner:
                return service
            outer[self._homes[service]][self._titles[service]] = None
            return self._homes[service]

        carried: dict[Pair, dict[str, str]] = defaultdict(dict)
        for message in messages:
            is_own = domain in (None, message.domain)
            for end in message.consumers:
                for start in message.producers:
                    if is_own or start in own or end in own:
                        carried[card_of(start), card_of(end)][message.id] = message.title
                if not message.producers and (is_own or end in own):
                    start = _NO_PRODUCER if is_own else message.domain or _NO_DOMAIN
                    if not is_own:
                        outer.setdefault(start, {})
                    carried[start, card_of(end)][message.id] = message.title
        shown = {card: inner[card] for card in _busiest(inner, carried, _MOST_SERVICES)}
        shown |= {card: outer[card] for card in _busiest(outer, carried, _MOST_NEIGHBOURS)}
        return self._board(shown, carried)._replace(outside=frozenset(outer))

    def _board(self, members: Mapping[str, Iterable[str]], carried: Mapping[Pair, Mapping[str, str]]) -> Board:
        most_rows = 6 if len(members) <= 10 else 3 if len(members) <= 20 else 0
        cards = {}
        for card, own in members.items():
            names = list(own)
            rows = min(len(names), most_rows)
            title = _title_width(self._titles.get(card, "No producer"))
            width = max([title, *(text_width(name) + 36 for name in names[:rows])])
            cards[card] = Card(_within_bounds(width), _HEAD + (rows and rows * _ROW + _FOOT), rows)
        links = {pair: Link(len(own), _named(own.values())) for pair, own in carried.items() if cards.keys() >= {*pair}}
        return Board(cards, links)


def _title_width(title: str) -> int:
    return text_width(title) * 5 // 4 + 26


def _within_bounds(width: int) -> int:
    return min(max(width, _NARROWEST), _WIDEST)


def _busiest(cards: Iterable[str], carried: Mapping[Pair, Mapping[str, str]], count: int) -> list[str]:
    traffic: Counter[str] = Counter()
    for pair, messages in carried.items():
        traffic.update(dict.fromkeys(pair, len(messages)))
    return sorted(sorted(cards, key=lambda card: (-traffic[card], card))[:count])


def _named(messages: Iterable[str]) -> list[str]:
    names = list(dict.fromkeys(messages))
    return names if len(names) <= _MOST_NAMES else [*names[: _MOST_NAMES - 1], f"+{len(names) - _MOST_NAMES + 1} more"]


def _of_flow(steps: Sequence[StepData]) -> Board:
    """A flow shows every step or, where there is too much to lay out, leaves them all to the script."""
    if len(steps) > _MOST_STEPS or sum(len(step.next) for step in steps) > _MOST_STEP_LINKS:
        return Board({}, {})
    cards = {}
    conditions: dict[Pair, list[str]] = {}
    for step in steps:
        width = _within_bounds(max(_title_width(step.label), text_width(step.title or "") + 16, 210))
        lines = min(-(-text_width(step.title or "") // (width - 16)), 2)
        cards[str(step.number)] = Card(width, _HEAD + lines * _TITLE_LINE)
        for number, when in step.next:
            conditions.setdefault((str(step.number), str(number)), []).extend([when] if when else [])
    links = {
        pair: Link(1, textwrap.wrap(", or ".join(own), 28, max_lines=3, placeholder="…"))
        for pair, own in conditions.items()
    }
    return Board(cards, links, is_flow=True)
