"""A flattened schema is rows, which are the same for every language."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from eventbook.model import paths
from eventbook.model.condition import VariantLabel, When
from eventbook.model.finding import NOTHING
from eventbook.model.location import Location

INHERITED = "\ud800"  # no file can hold this character
"""Among a field's `marks`, this says that some of its variants take their parent's classification."""


Presence = Literal["explicit", "implicit"]
FormatKind = Literal["width", "exact", "local-time"]
"""A format may give only a number's width, make a number exact, or mean a time with no zone. Most do none of that."""


class ValueType(NamedTuple):
    """This is one of the types that a field's value may have."""

    kind: str
    """This is JSON's name for it, or else `map`, `tuple`, `any` or `nothing`. A record is an `object`."""
    name: str
    """This is its name in the schema's language: `long`, `record Card`, `array`."""
    element: tuple["ValueType", ...] = ()
    """These are the types of an array's items, or of a map's values."""

    def __str__(self) -> str:
        inner = label_of(self.element)
        return f"{self.name} of {f'({inner})' if len(self.element) > 1 else inner}" if inner else self.name


def label_of(types: Sequence[ValueType]) -> str:
    return " or ".join(map(str, types))


def with_elements(types: Sequence[ValueType]) -> Iterator[ValueType]:
    """Gives each of `types`, and all that their arrays and maps hold at any depth."""
    for one in types:
        yield one
        yield from with_elements(one.element)


def items_of(types: Sequence[ValueType]) -> tuple[ValueType, ...]:
    """Gives the types of the items of the arrays among `types`."""
    return tuple(item for one in types if one.kind == "array" for item in one.element)


class Symbol(Struct, frozen=True):
    """A symbol is one value of an enum, in a language that says more of it than its name."""

    name: str
    number: int
    description: str = ""
    deprecated: bool = False


class Field(Struct, frozen=True, gc=False):
    """A field is one row of a flattened schema.

    An array's item (`tags[]`) has a row only when there is more to say of it than its type.
    A large catalog has hundreds of thousands. Nothing in one leads back to it, so the garbage collector may skip them.
    """

    path: str
    parent: str | None
    """This is the path of the row above it, or `None` on the root."""
    name: str
    """This is the nearest property name on its path: `tags` for `tags[]`."""
    identity: Hashable
    """It pairs the field with itself in another revision, and is the last step of its path or a number."""
    types: tuple[str, ...]
    """These are JSON's type names, with `null` last. Empty means any."""
    value_types: tuple[ValueType, ...]
    label: str
    """This is `value_types` in words, for readers only: `array of string`, `long`."""
    required: bool
    """It is always there when its parent is."""
    location: Location
    description: str = ""
    format: str | None = None
    constraints: tuple[tuple[str, Any], ...] = ()
    """Each is a keyword and its value, such as `("maxLength", 80)`."""
    values: tuple[Any, ...] | None = None
    default: Any = NOTHING
    deprecated: bool = False
    variants: tuple[VariantLabel, ...] = ()
    required_when: When = None
    only_when: When = None
    same_as: str | None = None
    """That row lists this one's fields: an ancestor in a recursive type, or an earlier use of a reused one."""
    marks: tuple[str, ...] = ()
    """Its schemas give these as `x-classification`. The loader turns them into `declared` and `classification`."""
    meanings: tuple[tuple[str, Any], ...] = ()
    """Each is a keyword that no validator reads but that says what a value means, such as `("x-unit", "cents")`."""
    format_kind: FormatKind | None = None
    number: int | None = None
    """It is sent under this number, and not under its name."""
    presence: Presence | None = None
    """With `implicit`, a reader always gets a value, and cannot tell the default from a field that was not set."""
    symbols: tuple[Symbol, ...] = ()
    declared: str | None = None
    """This is the classification given to it or to a parent."""
    classification: str | None = None
    """This is `declared`, or else the event's."""

    @property
    def recursive(self) -> bool:
        return self.same_as is not None and paths.within(self.path, self.same_as)


def find_field(rows: Mapping[str, Field], path: str) -> Field | None:
    """Finds the row that describes `path`, following "same as" rows, and a map's keys to its `*` row."""
    here = ""
    row = rows.get(path)
    if row:
        return row
    for step in paths.parse(path):
        if row and row.same_as is not None and row.path == here:
            here = row.same_as
        below = paths.join(here, step)
        if below not in rows and isinstance(step, str) and paths.join(here, paths.Each.VALUE) in rows:
            below = paths.join(here, paths.Each.VALUE)
        row = rows.get(below) or (_array_row(rows, here) if step is paths.Each.ITEM else None)
        here = below
    return row


def _array_row(rows: Mapping[str, Field], path: str) -> Field | None:
    while path not in rows and path.endswith("[]"):
        path = path[:-2]
    row = rows.get(path)
    return row if row and "array" in row.types else None
