"""Checks captures of real traffic against a catalog, and keeps count."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from eventbook.model import paths
from eventbook.model.event import Event
from eventbook.model.finding import NOTHING, Finding
from eventbook.model.rule_table import RULES
from eventbook.model.words import Phrase, Words
from eventbook.runtime.contract import Contract
from eventbook.runtime.errors import ContractError, Fault, InvalidMessageError, UnknownEventError
from eventbook.runtime.messages import parse
from eventbook.runtime.opener import Opener
from eventbook.runtime.traffic.capture import Item

UNDECLARED_FIELDS = 1000
"""No more are kept track of, since keys that are data never stop coming."""
_KCAT_ALWAYS = frozenset({"topic", "partition", "offset", "key", "payload"})
_KCAT_MAYBE = _KCAT_ALWAYS | {
    *("tstype", "ts", "broker", "headers"),
    *("key_error", "payload_error", "key_schema_id", "value_schema_id"),
}
_CLEAR_ENOUGH = ("invalid-message", "unreadable-message")
"""Their faults say what to mend, so no remedy follows each of thousands."""


@dataclass(slots=True)
class Sighting:
    file: str
    line: int
    messages: int = 0


class Traffic:
    def __init__(self, router: Opener[Contract], versions: Sequence[Contract] = ()) -> None:
        """`versions` are those that the user says the messages are of."""
        self._router = router
        self._versions = versions
        self._payloads = [Contract(_without_envelope(one.entry), router) for one in versions]
        self._whole = dict(zip(self._payloads, versions, strict=True))
        self.valid: Counter[Contract] = Counter()
        self.invalid: Counter[Contract | None] = Counter()
        """Under `None` are those that are not JSON or name no contract."""
        self.tombstones = 0
        self.undeclared: dict[tuple[Contract, str], Sighting] = {}
        self.more_undeclared = False
        self.empty: list[str] = []
        self.interrupted = False

    def check(self, file: str, items: Iterable[Item]) -> Iterator[Finding]:
        """Gives the errors as they are found. Raises `ContractError` if messages cannot say which event they are."""
        router, versions, valid = self._router, self._versions, self.valid
        line = 0
        for line, data in items:
            topic = None
            if type(data) is dict and "offset" in data and _KCAT_ALWAYS <= data.keys() <= _KCAT_MAYBE:
                if data["payload"] is None and "payload_error" not in data:
                    self.tombstones += 1
                    continue
                topic, data = str(data["topic"]), _kcat_payload(data)
            if isinstance(data, InvalidMessageError):
                yield from self._refuse("unreadable-message", data.faults, file, line, None)
                continue
            try:
                contract = self._named(data) if versions else router.find(data, topic)
            except UnknownEventError as error:
                yield from self._refuse("unknown-message", error.faults, file, line, None)
                continue
            try:
                faults, undeclared = contract.faults(data), contract.undeclared(data)
            except ContractError as error:
                yield from self._refuse("unchecked-message", [error], file, line, self._whole.get(contract, contract))
                continue
            if versions:
                contract = self._whole.get(contract, contract)
            if faults or undeclared:
                self.more_undeclared |= any(one.kind == "more" for one in undeclared)
                self._sight(contract, faults + undeclared, file, line)
            if faults:
                yield from self._refuse("invalid-message", faults, file, line, contract)
            else:
                valid[contract] += 1
        if not line:
            self.empty.append(file)

    def _named(self, data: Any) -> Contract:
        """A message that travels without its envelope, as in CloudEvents' binary mode, is checked as a payload."""
        enveloped = any(_has_envelope(one.entry, data) for one in self._versions)
        versions = self._versions if enveloped else self._payloads
        return self._router.choose(versions, data) if len(versions) > 1 else versions[0]

    def _refuse(
        self, rule: str, faults: Sequence[Fault | ContractError], file: str, line: int, contract: Contract | None
    ) -> Iterator[Finding]:
        self.invalid[contract] += 1
        event, version = (contract.type, contract.entry.version) if contract else (None, None)
        remedy = None if rule in _CLEAR_ENOUGH else RULES[rule].remedy
        for fault in faults:
            wording: Words
            if isinstance(fault, ContractError):
                wording, field = fault.wording, None
            else:
                template = "{event}: {fault}" if contract else "{fault}"
                wording, field = Phrase(template, event=contract and contract.label, fault=fault), fault.field or None
            yield Finding(rule, "error", wording, remedy, file, line, event, version, field)

    def _sight(self, contract: Contract, faults: Sequence[Fault], file: str, line: int) -> None:
        for field in {fault.field for fault in faults if fault.kind == "undeclared"}:
            if (contract, field) in self.undeclared or len(self.undeclared) < UNDECLARED_FIELDS:
                self.undeclared.setdefault((contract, field), Sighting(file, line)).messages += 1
            else:
                self.more_undeclared = True


def _kcat_payload(record: dict[str, Any]) -> Any:
    """`kcat -J` gives a payload as text, unless it has decoded it from Avro."""
    if "payload_error" in record:
        return InvalidMessageError([Fault("", "could not be decoded by kcat")])
    try:
        return parse(record["payload"]) if isinstance(record["payload"], str) else record["payload"]
    except InvalidMessageError as error:
        return error.with_traceback(None)


def _without_envelope(event: Event) -> Event:
    return replace(event, envelope=None, message=event.schema)


def _has_envelope(event: Event, data: Any) -> bool:
    if event.envelope is None:
        return False
    payload = event.envelope.payload
    if event.envelope.type and paths.value_at(data, event.envelope.type) == event.type:
        return f"{payload}.{event.envelope.type}" not in event.rows or paths.value_at(data, payload) is not NOTHING
    return paths.value_at(data, payload) is not NOTHING and f"{payload}.{payload}" not in event.rows
