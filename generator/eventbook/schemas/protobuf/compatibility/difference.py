"""A difference is one edit inside a message, with the harm that it does in each direction."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from google.protobuf.descriptor import FieldDescriptor

from eventbook.model.finding import Direction
from eventbook.model.paths import Step
from eventbook.model.words import Phrase, Words

_Side = TypeVar("_Side")
Setting = Mapping[FieldDescriptor, Any]
"""It gives some fields of the writer's message a value in Protobuf's JSON. `NOTHING` leaves one unset."""
NOT_UTF8 = r"\xff"
"""JSON cannot hold the byte 255 in a text, so an example spells it out."""


class Harm(NamedTuple):
    cause: Phrase
    """It reads on from the field's name."""
    trials: Sequence[Setting] = ()
    """The first of these that the runtime does not read as it was written becomes the example."""
    by_meaning: bool = False
    """The bytes may read well, but as another field, which no runtime can tell."""
    is_refused: bool = False
    """The reader raises an error. A trial that shows the harm has the last word on that."""
    under_json_name: bool = False
    """The example shows it only if it spells the field as Protobuf's JSON does by default."""
    is_unlisted: bool = False
    """The example has a number that its enum does not list. The writer's runtime sends that, but no sample has it."""


class Difference(NamedTuple):
    rule: str
    steps: tuple[Step, ...]
    """They lead from the message to what has changed, under the new names."""
    wording: Words
    at: Any
    """This descriptor of the new revision has its line."""
    harms: Mapping[Direction, Harm] = MappingProxyType({})
    """Without any, it has no direction."""
    cause: Words | None = None
    affects: tuple[str, ...] = ()
    """These are the names of other fields of the message."""
    waiver_needs: Words | None = None
    tells_rename: bool = False


def each_way(old: _Side, new: _Side, harm: Callable[[_Side, _Side], Harm | None]) -> dict[Direction, Harm]:
    """`harm` is given the writer's side, and then the reader's."""
    found: dict[Direction, Harm | None] = {"backward": harm(old, new), "forward": harm(new, old)}
    return {direction: one for direction, one in found.items() if one}
