"""Checks the messages and the records of a capture against a catalog."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from eventbook.model import paths
from eventbook.model.event import Envelope
from eventbook.runtime.errors import ContractError, InvalidMessageError, UnknownEventError
from eventbook.runtime.traffic import kcat
from eventbook.runtime.traffic.capture import Item
from eventbook.runtime.traffic.contracts import Checks, Contracts
from eventbook.runtime.traffic.kinds import Place, Problem
from eventbook.runtime.traffic.problems import of_message, of_refusal

if TYPE_CHECKING:
    from eventbook.runtime.traffic.records import RecordCheck

_SIGNATURES = 20_000
_LONGEST_NAME = 200


class Traffic:
    def __init__(self, contracts: Contracts) -> None:
        self._contracts = contracts
        self._signature_fields = () if contracts.versions else _signature_fields(contracts.catalog.settings.envelope)
        self._signed: dict[tuple[Any, ...], Checks] = {}
        """Messages that state the same type, version, `schemaRef` and producer are found, and pass for those, alike."""

    @cached_property
    def _records(self) -> "RecordCheck":
        from eventbook.runtime.traffic.records import RecordCheck  # a capture of plain messages does not pay for it

        return RecordCheck(self._contracts)

    def check(self, file: str, items: Iterable[Item]) -> None:
        """Raises `ContractError` if messages that come without their records cannot say which event they are."""
        contracts, fields, signed = self._contracts, self._signature_fields, self._signed
        find = contracts.named if contracts.versions else contracts.router.find
        tally, known = contracts.tally, contracts.known
        line = 0
        for line, data in items:
            checks = None
            if type(data) is dict:
                if "offset" in data and kcat.is_record(data):
                    self._records.check(data, file, line)
                    continue
                try:
                    checks = signed.get(tuple(map(data.get, fields))) if signed else None
                except TypeError:  # one of them is an object or an array
                    checks = None
            elif isinstance(data, InvalidMessageError):
                tally.add(None, Place(file, line), of_refusal(data))
                continue
            others: Sequence[Problem] = ()
            if checks is None:
                try:
                    contract = find(data)
                except UnknownEventError as error:
                    tally.add(None, Place(file, line), of_refusal(error))
                    continue
                checks = known.get(contract) or contracts.checks_of(contract)
                if checks.origin.is_stated:
                    others = checks.origin.problems(data)
                if fields and not others:
                    self._remember(data, checks)
            try:
                faults, undeclared = checks.contract.faults(data), checks.contract.undeclared(data)
            except ContractError as error:
                tally.add(checks.whole, Place(file, line), [Problem("unchecked-message", error.wording)])
                continue
            if faults or undeclared or others:
                tally.add(checks.whole, Place(file, line), of_message(faults, undeclared, others))
            else:
                checks.count.valid += 1
        if not line:
            tally.empty.append(file)

    def _remember(self, data: Any, checks: Checks) -> None:
        contract = checks.contract
        if contract.entry.envelope and type(data) is dict and len(self._signed) < _SIGNATURES:
            signature = tuple(map(data.get, self._signature_fields))
            is_short = all(one is None or (type(one) is str and len(one) < _LONGEST_NAME) for one in signature[2:])
            if signature[:2] == (contract.type, contract.version) and is_short:
                self._signed[signature] = checks


def _signature_fields(envelope: Envelope | None) -> tuple[str, ...]:
    """Gives none unless the envelope states a type and a version, and has all of these fields at its top."""
    if not envelope or not envelope.type or not envelope.version:
        return ()
    fields = tuple(filter(None, (envelope.type, envelope.version, envelope.schema_ref, envelope.producer)))
    return fields if all(paths.parse(field) == (field,) for field in fields) else ()
