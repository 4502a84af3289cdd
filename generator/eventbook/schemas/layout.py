"""Arranges a schema's rows as a tree that a message can be walked along."""

from collections.abc import Iterator, Sequence
from typing import Any

from eventbook.model import paths
from eventbook.model.field import Field
from eventbook.model.location import Pointer
from eventbook.model.paths import Each, Step


class Layout:
    """A layout describes one place in a message. A recursive type's layout leads back to itself."""

    __slots__ = ("below", "is_record", "row")

    def __init__(self) -> None:
        self.row: Field | None = None
        self.below: dict[Step, Layout] = {}
        self.is_record = False
        """A record may have only the keys in `below`, unlike a map."""

    @classmethod
    def of(cls, rows: Sequence[Field]) -> "Layout":
        by_path = {"": cls()}

        def at(path: str) -> Layout:
            if path not in by_path:
                *above, step = paths.parse(path)
                by_path[path] = at(paths.write(above)).below[step] = cls()
            return by_path[path]

        for row in rows:
            at(row.path).row = row
        for row in rows:
            if row.same_as is not None:
                by_path[row.path].below = by_path[row.same_as].below
        for layout in by_path.values():
            layout._settle()
        return by_path[""]

    def _settle(self) -> None:
        rows = [layout.row for step, layout in self.below.items() if isinstance(step, str) and layout.row]
        # Where no field belongs to every variant, one variant may be a map. And a map may require some of its keys.
        common = any(not row.only_when and not self._merely_required(row) for row in rows)
        self.is_record = common and Each.VALUE not in self.below

    def _merely_required(self, member: Field) -> bool:
        return member.required and not member.types and self.row is not None and member.location == self.row.location

    @property
    def has_fields(self) -> bool:
        """Says whether a later revision could add one here. To a map, that would be just another key."""
        return Each.VALUE not in self.below and any(isinstance(step, str) for step in self.below)

    def child(self, key: Step) -> "tuple[Step, Layout | None]":
        """Gives the step by which the catalog knows a key or an index, and its layout."""
        if key in self.below:
            return key, self.below[key]
        each = Each.ITEM if isinstance(key, int) or key is Each.ITEM else Each.VALUE
        return each, self.below.get(each)

    def path_of(self, place: Pointer) -> str:
        """Names a place by the schema's own paths, so that a map's keys, which are data, stay out of it."""
        path, layout = "", self
        for key in place:
            step, inner = layout.child(key)
            step = step if inner or isinstance(key, int) else paths.discreet(key)
            path, layout = paths.join(path, step), inner or Layout()
        return path

    def walk(self, value: Any, place: Pointer = (), path: str = "") -> "Iterator[tuple[Layout, Any, Pointer, str]]":
        """Gives each value that the schema describes, parents first, with its layout, its place and its path."""
        yield self, value, place, path
        members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
        for key, item in members:
            step, layout = self.child(key)
            if layout:
                yield from layout.walk(item, (*place, key), paths.join(path, step))
