"""Checks a whole record: it is opened as the API would open it, and each part is held against its message."""

import json
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from eventbook.model.finding import NOTHING
from eventbook.runtime import cloudevents
from eventbook.runtime.contract import Contract
from eventbook.runtime.deliveries import NO_HEADERS, Delivery
from eventbook.runtime.errors import ContractError, Fault, InvalidMessageError, OtherEventError
from eventbook.runtime.messages import refusal
from eventbook.runtime.opener import Opened
from eventbook.runtime.traffic import kcat
from eventbook.runtime.traffic.contracts import Checks, Contracts
from eventbook.runtime.traffic.encodings import encoding_problems, not_looked_up
from eventbook.runtime.traffic.headers import HeaderCheck
from eventbook.runtime.traffic.keys import KeyCheck
from eventbook.runtime.traffic.kinds import Place, Problem, problem_of
from eventbook.runtime.traffic.message import Judged
from eventbook.runtime.traffic.problems import of_message, of_refusal
from eventbook.runtime.traffic.topics import TopicCheck
from eventbook.schemas import framing

_OTHER_EVENT = Fault("", "is of another event than --event names, by its headers or its schema id")
_KNOWN_BY_TOPIC = Problem(
    "unchecked-part",
    "The topic was not checked, since nothing else says which event the binary value is. Send a header that names it.",
)


class RecordCheck:
    def __init__(self, contracts: Contracts) -> None:
        self._contracts = contracts
        self._router, self._tally, self._versions = contracts.router, contracts.tally, contracts.versions
        self._topics, self._keys = TopicCheck(contracts.catalog.topics), KeyCheck(self._router.writers)
        self._headers = cache(HeaderCheck)

    def check(self, written: dict[str, Any], file: str, line: int) -> None:
        try:
            record = kcat.record_of(written)
        except InvalidMessageError as error:
            self._tally.add(None, Place(file, line), of_refusal(error))
            return
        place = Place(file, line, record.topic, record.partition, record.offset)
        if record.payload is None and cloudevents.TYPE_HEADER not in record.headers:
            self._tally.add_tombstone(place, list(self._topics.of_tombstone(record)))
            return
        contract = None
        try:
            opened = self._opened(record)
            checks = self._contracts.checks_of(opened.contract)
            contract = checks.whole
            problems = list(self._of_record(record, opened, checks))
        except InvalidMessageError as error:
            contract = self._by_label.get(error.event or "")
            problems = [*of_refusal(error), *self._of_unopened(record, contract)]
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
        if self._versions and opened.contract.entry.envelope:
            return opened._replace(contract=self._contracts.named(opened.data))
        return opened

    def _of_record(self, record: kcat.Record, opened: Opened[Contract], checks: Checks) -> Iterator[Problem]:
        contract, data = opened.contract, opened.data
        faults, undeclared = contract.faults(data), contract.undeclared(data)
        message = Judged(
            checks.whole, data, faults, has_envelope=contract is checks.whole or not checks.whole.entry.envelope
        )
        topic = self._topics.own_topic(record, message)
        yield from of_message(faults, undeclared, checks.origin.problems(data))
        yield from self._topics.problems(record, message, topic)
        if opened.is_presumed and topic and opened.schema_id is None and self._may_mistake_binary:
            yield _KNOWN_BY_TOPIC
        yield from self._keys.problems(record, message, is_passed_on=bool(topic and topic.name != contract.topic))
        yield from self._headers(checks.whole).problems(record.headers, message, in_binary_mode=opened.in_binary_mode)
        yield from encoding_problems(record, opened, checks.whole, self._router.writers)

    def _of_unopened(self, record: kcat.Record, contract: Contract | None) -> Iterator[Problem]:
        """Says what may have kept a record from being read."""
        if contract is None:
            yield from self._topics.of_unknown_event(record)
        frame = framing.in_prefix(record.payload) if isinstance(record.payload, bytes) else None
        if frame and frame.schema_id and not self._router.writers.can_look_up(frame.schema_id):
            yield not_looked_up(frame.schema_id)

    @cached_property
    def _may_mistake_binary(self) -> bool:
        return not self._versions and len(self._router.by_topic.on(None).binary) > 1

    @cached_property
    def _by_label(self) -> dict[str, Contract]:
        return {contract.label: contract for contract in self._router.contracts}
