"""A record's topic, key and headers are held against the message that it carries."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from eventbook.model import paths
from eventbook.model.finding import NOTHING
from eventbook.runtime.contract import Contract
from eventbook.runtime.errors import Fault


class Judged(NamedTuple):
    """This is a message that its schema has judged."""

    contract: Contract
    data: Any
    faults: Sequence[Fault]
    has_envelope: bool = True
    """It is false where the event has an envelope, and `data` is only the payload."""

    def values(self) -> Any:
        """Gives the message in the form that field paths apply to."""
        envelope, values = self.contract.entry.envelope, self.data
        if self.has_envelope or not envelope:
            return values if self.faults else self.contract.schema.unwrapped(values)
        for step in reversed(paths.parse(envelope.payload)):
            values = {step: values}
        return values

    def value_at(self, path: str) -> Any:
        """Gives `None` where the message has no value, and `NOTHING` where one cannot be relied on."""
        value = paths.value_at(self.data, path) if self.has_envelope else NOTHING
        if type(value) is not str:  # text has no wrapper, and taking the others off is slow
            value = paths.value_at(self.values(), path)
        if value is NOTHING or value is None:
            return NOTHING if self.faults or not self._would_have(path) else None
        if self.faults and (isinstance(value, dict) or any(one.field == path for one in self.faults)):
            return NOTHING
        return value

    def _would_have(self, path: str) -> bool:
        envelope = self.contract.entry.envelope
        return self.has_envelope or not envelope or paths.within(path, envelope.payload)
