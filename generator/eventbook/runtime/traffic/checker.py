"""Checks captures of real traffic against a catalog, and keeps count."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from eventbook.model import catalog as model
from eventbook.model import paths
from eventbook.model.event import Event
from eventbook.model.finding import NOTHING
from eventbook.model.words import Phrase
from eventbook.runtime import cloudevents
from eventbook.runtime.contract import Contract
from eventbook.runtime.deliveries import NO_HEADERS, Delivery
from eventbook.runtime.errors import (
    ContractError,
    Fault,
    InvalidMessageError,
    OtherEventError,
    UnknownEventError,
    UnknownSchemaError,
)
from eventbook.runtime.messages import refusal
from eventbook.runtime.opener import Opened, Opener
from eventbook.runtime.traffic import kcat
from eventbook.runtime.traffic.capture import Item
from eventbook.runtime.traffic.encodings import encoding_problems, not_looked_up
from eventbook.runtime.traffic.headers import HeaderCheck
from eventbook.runtime.traffic.keys import KeyCheck
from eventbook.runtime.traffic.kinds import Place, Problem, problem_of
from eventbook.runtime.traffic.message import Judged
from eventbook.runtime.traffic.origin import Origin
from eventbook.runtime.traffic.tally import Count, Tally
from eventbook.runtime.traffic.topics import TopicCheck
from eventbook.schemas import framing

_OTHER_EVENT = Fault("", "is of another event than --event names, by its headers or its schema id")
_MORE_UNDECLARED = Problem("undeclared-field", "A message has more undeclared fields than are listed.")


class _Checks:
    """These are all the checks of one event version, or of its payload alone."""

    def __init__(self, contract: Contract, whole: Contract, count: Count, catalog: model.Catalog) -> None:
        self.contract, self.whole, self.count = contract, whole, count
        self.origin = Origin(contract.entry, catalog.services).problems

    @cached_property
    def headers(self) -> HeaderCheck:
        return HeaderCheck(self.whole)

    def judged(self, data: Any, faults: Sequence[Fault]) -> Judged:
        values = data if faults else self.contract.schema.unwrapped(data)
        if self.contract is self.whole or not (envelope := self.whole.entry.envelope):
            return Judged(self.whole, values, faults)
        for step in reversed(paths.parse(envelope.payload)):
            values = {step: values}
        return Judged(self.whole, values, faults, has_envelope=False)


class Traffic:
    def __init__(
        self, catalog: model.Catalog, router: Opener[Contract], tally: Tally, versions: Sequence[Contract] = ()
    ) -> None:
        """`versions` are those that the user says the messages are of."""
        self._catalog, self._router, self._tally = catalog, router, tally
        self._versions = versions
        self._payloads = [Contract(_without_envelope(one.entry), router) for one in versions]
        self._whole = dict(zip(self._payloads, versions, strict=True))
        self._checks: dict[Contract, _Checks] = {}
        self._topics, self._keys = TopicCheck(catalog.topics), KeyCheck(router.writers)

    def check(self, file: str, items: Iterable[Item]) -> None:
        """Raises `ContractError` if messages that come without their records cannot say which event they are."""
        find = self._named if self._versions else self._router.find
        known, tally = self._checks, self._tally
        line = 0
        for line, data in items:
            if type(data) is dict:
                if "offset" in data and kcat.is_record(data):
                    self._check_record(data, file, line)
                    continue
            elif isinstance(data, InvalidMessageError):
                tally.add(None, Place(file, line), _refused(data))
                continue
            try:
                contract = find(data)
            except UnknownEventError as error:
                tally.add(None, Place(file, line), _refused(error))
                continue
            checks = known.get(contract) or self._checks_of(contract)
            try:
                faults, undeclared, others = contract.faults(data), contract.undeclared(data), checks.origin(data)
            except ContractError as error:
                tally.add(checks.whole, Place(file, line), [Problem("unchecked-message", error.wording)])
                continue
            if faults or undeclared or others:
                tally.add(checks.whole, Place(file, line), _of_message(faults, undeclared, others))
            else:
                checks.count.valid += 1
        if not line:
            tally.empty.append(file)

    def _checks_of(self, contract: Contract) -> _Checks:
        if contract not in self._checks:
            whole = self._whole.get(contract, contract)
            self._checks[contract] = _Checks(contract, whole, self._tally.counts[whole], self._catalog)
        return self._checks[contract]

    def _check_record(self, written: dict[str, Any], file: str, line: int) -> None:
        try:
            record = kcat.record_of(written)
        except InvalidMessageError as error:
            self._tally.add(None, Place(file, line), _refused(error))
            return
        place = Place(file, line, record.topic, record.partition, record.offset)
        if record.payload is None and cloudevents.TYPE_HEADER not in record.headers:
            self._tally.add_tombstone(place, list(self._topics.of_tombstone(record)))
            return
        contract = None
        try:
            opened = self._opened(record)
            checks = self._checks_of(opened.contract)
            contract = checks.whole
            problems = list(self._of_record(record, opened, checks))
        except InvalidMessageError as error:
            contract = self._by_label.get(error.event or "")
            problems = [*_refused(error), *self._of_unopened(record, contract)]
        except OtherEventError:
            problems = [problem_of("invalid-message", _OTHER_EVENT)]
        except ContractError as error:
            problems = [Problem("unchecked-message", error.wording), *self._of_unopened(record, contract)]
        self._tally.add(contract, place, problems)

    def _opened(self, record: kcat.Record) -> Opened[Contract]:
        value: Any = record.payload
        if isinstance(value, kcat.Decoded):
            if value.value is NOTHING:
                raise refusal("could not be decoded by kcat")
            value = json.dumps(value.value) if isinstance(value.value, str) else value.value
        headers = {name.lower(): own[-1] for name, own in record.headers.items()} if record.headers else NO_HEADERS
        opened = self._router.open(Delivery(value, headers, record.topic), self._versions, assume_own_schema=True)
        if opened.problems:
            raise refusal(opened.problems[0][1])
        if self._versions and opened.is_json and not _has_envelope(opened.contract.entry, opened.data):
            return opened._replace(contract=self._named(opened.data)) if opened.contract.entry.envelope else opened
        return opened

    def _of_record(self, record: kcat.Record, opened: Opened[Contract], checks: _Checks) -> Iterator[Problem]:
        contract, data = opened.contract, opened.data
        faults, undeclared = contract.faults(data), contract.undeclared(data)
        message = checks.judged(data, faults)
        topic = self._topics.own_topic(record, message)
        yield from _of_message(faults, undeclared, checks.origin(data))
        yield from self._topics.problems(record, message, topic)
        yield from self._keys.problems(record, message, is_passed_on=bool(topic and topic.name != contract.topic))
        yield from checks.headers.problems(record.headers, message, in_binary_mode=opened.in_binary_mode)
        yield from encoding_problems(record, opened, checks.whole, self._router.writers)

    def _of_unopened(self, record: kcat.Record, contract: Contract | None) -> Iterator[Problem]:
        """Says what may have kept a record from being read."""
        if contract is None:
            yield from self._topics.of_unknown_event(record)
        frame = framing.in_prefix(record.payload) if isinstance(record.payload, bytes) else None
        if frame and frame.schema_id and not self._router.writers.can_look_up(frame.schema_id):
            yield not_looked_up(frame.schema_id)

    @cached_property
    def _by_label(self) -> dict[str, Contract]:
        return {contract.label: contract for contract in self._router.contracts}

    def _named(self, data: Any) -> Contract:
        """A message that travels without its envelope is checked as a payload."""
        enveloped = any(_has_envelope(one.entry, data) for one in self._versions)
        versions = self._versions if enveloped else self._payloads
        return self._router.choose(versions, data) if len(versions) > 1 else versions[0]


def _refused(error: InvalidMessageError) -> list[Problem]:
    rule = "unreadable-message"
    if isinstance(error, UnknownEventError):
        rule = "unknown-schema" if isinstance(error, UnknownSchemaError) else "unknown-message"
    return [problem_of(rule, fault) for fault in error.faults]


def _of_message(faults: Sequence[Fault], undeclared: Sequence[Fault], others: Sequence[Problem]) -> list[Problem]:
    """`others` about a field that already breaks the schema would say the same twice."""
    if not faults and not undeclared:
        return list(others)
    faulty = {fault.field for fault in faults}
    return [
        *(problem_of("invalid-message", fault) for fault in faults),
        *(one for one in others if one.field not in faulty),
        *(_undeclared(fault) for fault in (*faults, *undeclared) if fault.kind == "undeclared"),
        *(_MORE_UNDECLARED for fault in undeclared if fault.kind == "more"),
    ]


def _undeclared(fault: Fault) -> Problem:
    template = "`{field}` is sent, but not declared."
    if fault.field.endswith("*"):
        template = "`{field}` is sent, but not declared. Its name is hidden, since it may be data."
    return Problem("undeclared-field", Phrase(template, field=fault.field), fault.field)


def _without_envelope(event: Event) -> Event:
    return replace(event, envelope=None, message=event.schema)


def _has_envelope(event: Event, data: Any) -> bool:
    if event.envelope is None:
        return False
    payload = event.envelope.payload
    if event.envelope.type and paths.value_at(data, event.envelope.type) == event.type:
        return f"{payload}.{event.envelope.type}" not in event.rows or paths.value_at(data, payload) is not NOTHING
    return paths.value_at(data, payload) is not NOTHING and f"{payload}.{payload}" not in event.rows
