"""A change is one difference between two contracts, before anyone has judged it."""

from dataclasses import dataclass
from typing import Any

from eventbook.model import paths
from eventbook.model.event import Subscription
from eventbook.model.finding import NOTHING, Direction
from eventbook.model.location import Location
from eventbook.model.rule import Trait
from eventbook.model.rule_table import RULES
from eventbook.model.words import Phrase, Words


@dataclass(frozen=True, slots=True)
class Change:
    rule: str
    field: str | None
    wording: Words
    """It reads on from `subject`, or else from the field's name, or else from the event's."""
    location: Location
    direction: Direction | None = None
    example: Any = NOTHING
    before: Any = None
    after: Any = None
    """These are what was compared: two values or texts, or two `Field`s. What is absent on one side is `None`."""
    detail: str | None = None
    is_diff: bool = False
    also_at: tuple[str, ...] = ()
    """These paths share the field's type, and are not reported on their own."""
    in_headers: bool = False
    cause: Words | None = None
    """This says why a reader refuses it, where the wording says only what changed."""
    vague: bool = False
    """The wording says only that it allows more or less, so nothing but `cause` says how."""
    misread: bool = False
    """The reader raises no error, but gets another value than was written."""
    renamed_to: str | None = None
    formerly: str | None = None
    """This is the field's path in the base, where it or a parent keeps its identity under a new name."""
    affects: tuple[str, ...] = ()
    """It also reaches the consumers that read these fields, but a waiver cannot name them."""
    waiver_needs: Words | None = None
    """No waiver counts until this clause is true."""
    subject: Words | None = None
    """This names what has changed, where that is not an event or a field: a service, a topic, the catalog."""
    points: tuple[Words, ...] = ()
    companions: tuple["Change", ...] = ()
    """The same edit makes these breaks too. Each is judged, and is reported apart if a waiver sets it apart."""
    consumers: tuple[Subscription, ...] | None = None
    """These are the only subscriptions that it concerns. `None` means those of the event."""
    teams: tuple[str, ...] = ()
    """It concerns these teams, besides those of the consumers."""
    part: str | None = None
    """A waiver names this as its `field`, where the change is to no field: a topic's parameter, a header, a service."""
    spans_entries: bool = False
    """The same edit in several entries is one decision, such as a handover, and is reported once."""

    @property
    def breaking(self) -> bool:
        return RULES[self.rule].severity == "error"

    @property
    def is_safe(self) -> bool:
        return RULES[self.rule].severity == "info"

    @property
    def summary(self) -> str:
        return str(self.wording)

    @property
    def sentence(self) -> Phrase:
        """Gives it as a line in a list of one event's changes."""
        return Phrase("`{field}` {what}." if self.field else "It {what}.", field=self.field, what=self.wording)

    @property
    def fields(self) -> tuple[str, ...]:
        """Gives every path at which a message shows it."""
        return (self.field, *filter(None, [self.formerly]), *self.also_at) if self.field else ()

    @property
    def waived_at(self) -> tuple[str, ...]:
        """Gives what a waiver of it may have as its `field`."""
        return (paths.write([self.part]),) if self.part else self.fields

    def has(self, trait: Trait) -> bool:
        return trait in RULES[self.rule].traits
