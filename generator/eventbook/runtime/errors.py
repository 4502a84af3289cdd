"""The API raises these errors. None quotes a message's values, which may be personal."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from eventbook.model.errors import EventbookError
from eventbook.model.schema import ViolationKind
from eventbook.model.words import Phrase, worded
from eventbook.model.writers import SchemaId


class Fault(NamedTuple):
    """A fault is one thing wrong with a message."""

    field: str
    """This is its path as the catalog writes it, such as `payload.lines[].sku`, or empty for the whole message."""
    cause: str
    """It reads on from the field's name: `is required`."""
    at: str | None = None
    """Inside arrays, this is the first place where it occurs: `payload.lines[2].sku`."""

    @property
    def kind(self) -> ViolationKind:
        """The kind is that of its class, since a fault unpacks into three values."""
        return "invalid"

    def __str__(self) -> str:
        subject = f"`{self.field}`" if self.field else "The message"
        return f"{subject} {self.cause}" + (f" (at `{self.at}`)." if self.at else ".")


class UndeclaredField(Fault):
    __slots__ = ()
    kind: ViolationKind = "undeclared"


class MoreFaults(Fault):
    __slots__ = ()
    kind: ViolationKind = "more"


FAULT_OF_KIND: dict[ViolationKind, type[Fault]] = {"invalid": Fault, "undeclared": UndeclaredField, "more": MoreFaults}


class ContractError(EventbookError):
    """The catalog cannot do what was asked, whatever the message: it lacks that event, or its schema."""

    def __init__(self, template: str = "", /, **arguments: object) -> None:
        self.wording = worded(template, arguments)
        super().__init__(str(self.wording))


class InvalidMessageError(EventbookError, ValueError):
    """The message breaks its contract. A producer must not send it; a consumer dead-letters it."""

    def __init__(self, faults: Iterable[Fault], event: str | None = None) -> None:
        self.faults = tuple(faults)
        self.event = event
        """This is the contract that judged it, such as `OrderPlaced v2`, if it got that far."""
        super().__init__(self.faults, event)  # so that it survives pickling on its way out of a worker

    def __str__(self) -> str:
        heading = f"Not a valid {self.event} message:" if self.event else "Not a valid message:"
        return "\n  ".join([heading, *map(str, self.faults)])


class UnknownEventError(InvalidMessageError):
    """The message does not name an event version of the catalog."""

    names_another = False
    """It does name an event or a version, which the catalog lacks."""

    def naming_another(self, does: bool = True) -> Self:
        self.names_another = does
        return self


class UnknownSchemaError(UnknownEventError):
    """The schema that the message was written with is not to be had, or is of no event in the catalog."""

    schema_id: SchemaId | None = None

    @classmethod
    def of(cls, schema_id: SchemaId, clause: object, event: str | None = None) -> Self:
        error = cls([Fault("", str(Phrase("has the schema id {id}, {clause}", id=schema_id, clause=clause)))], event)
        error.schema_id = schema_id
        return error


class OtherEventError(EventbookError):
    """The message is of another type or version than the consumer reads. Skip it."""

    @classmethod
    def than(cls, event: str) -> Self:
        return cls(Phrase("The message is of another type or version than {event}.", event=event))
