"""A message may say which schema it follows and which service sent it. Its entry says what both must be."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from eventbook.model import paths
from eventbook.model.event import Event
from eventbook.model.finding import NOTHING
from eventbook.model.words import Phrase, listed
from eventbook.runtime.errors import Fault
from eventbook.runtime.identity import getter
from eventbook.runtime.traffic.kinds import Problem, problem_of

_PRODUCERS_SHOWN = 5


class Origin:
    def __init__(self, event: Event, services: Collection[str]) -> None:
        self._event, self._services = event, services
        reference, producer = _paths(event)
        self._reference = reference if event.schema_ref else None
        self._producer = producer if event.producers else None
        self.is_stated = bool(self._reference or self._producer)
        self._reference_in, self._producer_in = getter(self._reference), getter(self._producer)
        # A service may sign with another name than the catalog has for it, which its samples then show.
        signatures = (paths.value_at(sample.data, producer) for sample in event.valid_samples if producer)
        self._signatures = (*event.producers, *(one for one in signatures if type(one) is str and one not in services))

    def problems(self, data: Any) -> Sequence[Problem]:
        """Nearly every message passes, so that is found out first."""
        reference, producer = self._reference_in(data), self._producer_in(data)
        if (reference == self._event.schema_ref or reference is NOTHING) and (
            producer in self._signatures or producer is NOTHING
        ):
            return ()
        return list(self._problems(reference, producer))

    def _problems(self, reference: Any, producer: Any) -> Iterator[Problem]:
        if self._reference and reference not in (self._event.schema_ref, NOTHING, None):
            cause = Phrase("must be `{expected}`", expected=self._event.schema_ref)
            yield problem_of("wrong-schema-ref", Fault(self._reference, str(cause)))
        if not self._producer or producer in (*self._signatures, NOTHING, None):
            return
        if not isinstance(producer, str):
            wording = Phrase("`{field}` was not checked, since it is not text.", field=self._producer)
            yield Problem("unchecked-part", wording, self._producer)
            return
        expected = listed(self._event.producers, _PRODUCERS_SHOWN, each="`{}`", last="or")
        template = "must be {expected}, and not `{other}`" if producer in self._services else "must be {expected}"
        yield problem_of(
            "wrong-producer", Fault(self._producer, str(Phrase(template, expected=expected, other=producer)))
        )


def _paths(event: Event) -> tuple[str | None, str | None]:
    """With no envelope, only a message that names itself as an entry does is taken to mean the same by these names."""
    if event.envelope:
        return event.envelope.schema_ref, event.envelope.producer
    if "eventType" not in event.rows:
        return None, None
    is_a_service = any(paths.value_at(one.data, "producer") in event.producers for one in event.valid_samples)
    return "schemaRef", "producer" if is_a_service else None
