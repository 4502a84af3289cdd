"""Finds what the messages of a capture are checked with, and keeps it for the next one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from eventbook.model import paths
from eventbook.model.catalog import Catalog
from eventbook.model.event import Event
from eventbook.model.finding import NOTHING
from eventbook.runtime.contract import Contract
from eventbook.runtime.opener import Opener
from eventbook.runtime.traffic.origin import Origin
from eventbook.runtime.traffic.tally import Count, Tally


class Checks:
    """`contract` judges the message. It is `whole`, or else that event version without its envelope."""

    def __init__(self, contract: Contract, whole: Contract, count: Count, origin: Origin) -> None:
        self.contract, self.whole, self.count, self.origin = contract, whole, count, origin


class Contracts:
    def __init__(self, catalog: Catalog, router: Opener[Contract], tally: Tally, versions: Sequence[Contract]) -> None:
        """`versions` are those that the user says the messages are of."""
        self.catalog, self.router, self.tally, self.versions = catalog, router, tally, versions
        self._payloads = [Contract(_without_envelope(one.entry), router) for one in versions]
        self._whole = dict(zip(self._payloads, versions, strict=True))
        self._may_be_enveloped = any(one.entry.envelope for one in versions)
        self.known: dict[Contract, Checks] = {}

    def checks_of(self, contract: Contract) -> Checks:
        if contract not in self.known:
            whole, origin = self._whole.get(contract, contract), Origin(contract.entry, self.catalog.services)
            self.known[contract] = Checks(contract, whole, self.tally.counts[whole], origin)
        return self.known[contract]

    def named(self, data: Any) -> Contract:
        """A message that travels without its envelope is checked as a payload."""
        enveloped = self._may_be_enveloped and any(_has_envelope(one.entry, data) for one in self.versions)
        versions = self.versions if enveloped else self._payloads
        return self.router.choose(versions, data) if len(versions) > 1 else versions[0]


def _without_envelope(event: Event) -> Event:
    return replace(event, envelope=None, message=event.schema)


def _has_envelope(event: Event, data: Any) -> bool:
    if event.envelope is None:
        return False
    payload = event.envelope.payload
    if event.envelope.type and paths.value_at(data, event.envelope.type) == event.type:
        return f"{payload}.{event.envelope.type}" not in event.rows or paths.value_at(data, payload) is not NOTHING
    return paths.value_at(data, payload) is not NOTHING and f"{payload}.{payload}" not in event.rows
