"""A theme's `check` is given a context, and gives back hits."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from eventbook.loading.undeclared_envelope import UndeclaredEnvelope, undeclared_envelope
from eventbook.model import paths
from eventbook.model.catalog import Catalog, Flow
from eventbook.model.event import Event
from eventbook.model.flow import Step
from eventbook.model.location import Location
from eventbook.model.rule_table import RULES
from eventbook.model.suggest import nearest
from eventbook.model.words import Phrase


class Hit:
    """A hit is a broken rule, before the catalog's severities and excuses have had their say.

    `template` is filled in from `arguments`, and from `event`, `field` and `consumer`. The event's entry can excuse
    the hit, and `remedy` replaces the rule's own. Hits of one rule that share `merge` become one finding.
    """

    def __init__(
        self, rule: str, where: Location, template: str, event: Event | None = None, field: str | None = None,
        remedy: str | None = None, consumer: str | None = None, merge: object = None, **arguments: object,
    ) -> None:  # fmt: skip
        self.rule, self.where, self.event, self.field = RULES[rule], where, event, field
        self.remedy, self.consumer, self.merge = remedy, consumer, merge
        self.wording = Phrase(template, event=event, field=field, consumer=consumer, **arguments)
        self.part = field or ""
        self._flow: Flow | None = None

    @property
    def excusable_in(self) -> Location | None:
        """An excuse in that file covers it, if the excuse names its `part` or one above that."""
        holder = self._flow or self.event
        return holder.location if holder else None

    def at_step(self, flow: Flow, step: Step) -> "Hit":
        self._flow, self.part = flow, paths.write([step.id])
        return self


@dataclass
class Context:
    catalog: Catalog
    today: date
    comparisons_left: int = 30_000
    """Keeps a catalog full of wrong names from costing the square of its size."""

    @cached_property
    def undeclared(self) -> UndeclaredEnvelope | None:
        """It is `None` too if the catalog has lowered that rule, which then cannot stand for the errors it causes."""
        chosen = self.catalog.settings.severities
        return undeclared_envelope(self.catalog) if chosen.get("undeclared-envelope", "error") == "error" else None

    def suggest(self, name: str, known: Collection[str]) -> str | None:
        if self.comparisons_left < 0:
            return None
        self.comparisons_left -= len(known)
        match = next((one for one in known if one.endswith(f".{name}")), None) or nearest(name, known)
        return match and f"Did you mean `{match}`?"


def is_readable(event: Event) -> bool:
    """Tells whether it has a schema whose fields are known."""
    return event.schema is not None and event.schema.source_text is None
