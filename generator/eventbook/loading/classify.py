"""Gives each field its classification: its own, else its parent's, else the event's."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from msgspec.structs import replace

from eventbook.loading.forms import fold
from eventbook.model import paths
from eventbook.model.catalog import Classifications
from eventbook.model.errors import FindingsError
from eventbook.model.event import FieldNote
from eventbook.model.field import INHERITED, Field, ValueType, find_field, items_of, label_of
from eventbook.model.grouping import grouped
from eventbook.model.location import Location
from eventbook.model.suggest import did_you_mean


def level_named(written: str, levels: Sequence[str], where: Location) -> str:
    if written in levels:
        return written
    if level := next((one for one in levels if fold(one) == fold(written)), None):
        return level
    remedy = did_you_mean(written, levels, f"Use one of {', '.join(levels)}, or list your own in catalog.yaml.")
    raise FindingsError.at(where, "invalid-value", "`{name}` is not a classification.", remedy, name=written)


def classify(
    rows: Sequence[Field], notes: Mapping[str, FieldNote], default: str | None, known: Classifications
) -> list[Field]:
    if notes and not notes.keys() <= {row.path for row in rows}:
        rows = _with_noted_rows(rows, notes)
    declared: dict[str | None, str | None] = {}
    own: dict[str, str] = {}
    classified = []
    for row in rows:
        level = declared.get(row.parent)
        if row.marks:
            where = row.location.at("x-classification")
            levels = [level_named(mark, known.levels, where) for mark in row.marks if mark != INHERITED]
            own[row.path] = max(levels, key=known.rank)
            if INHERITED not in row.marks or known.rank(own[row.path]) >= known.rank(level or default):
                level = own[row.path]
        if note := notes.get(row.path):
            if note.classification:
                level = own[row.path] = note.classification
            row = replace(row, description=note.description or row.description)
        declared[row.path] = level
        classified.append(replace(row, declared=level, classification=level or default))
    return _raise_same_as(classified, own, notes, known) if own else classified


def _raise_same_as(
    rows: list[Field], own: Mapping[str, str], notes: Mapping[str, FieldNote], known: Classifications
) -> list[Field]:
    """A "same as" row stands for fields that have no rows, so it takes the highest classification among them."""
    uses = grouped((row.same_as, row) for row in rows if row.same_as is not None)
    if not uses:
        return rows
    parents = {row.path: row.parent for row in rows}
    holds: dict[str, str] = {}
    for path, level in sorted(own.items(), key=lambda pair: -known.rank(pair[1])):
        pending = [parents[path]]
        while pending:
            if (holder := pending.pop()) is not None and holder not in holds:
                holds[holder] = level
                pending.append(parents.get(holder))
                pending += (use.path for one in (holder, f"{holder}[]") for use in uses.get(one, ()))

    def raised(row: Field) -> Field:
        level, note = holds.get(row.path), notes.get(row.path)
        higher = known.rank(level) > known.rank(row.classification) and not (note and note.classification)
        return replace(row, declared=level, classification=level) if higher else row

    return [row if row.same_as is None else raised(row) for row in rows]


def _with_noted_rows(rows: Sequence[Field], notes: Mapping[str, FieldNote]) -> list[Field]:
    """Adds a row for each noted field that exists but has none: an array's item, a map's key, or behind a "same as"."""
    written = {row.path: row for row in rows}
    by_path = dict(written)
    added: dict[str, list[Field]] = {}
    for path in sorted(notes.keys() - written.keys(), key=lambda path: (len(path), path)):
        found = find_field(written, path)
        parent = next((above for above in paths.ancestors(path) if above in by_path), None)
        if not found or parent is None:
            continue
        row = replace(found, path=path, parent=parent)
        if path.endswith("[]") and not found.path.endswith("[]"):
            items = found.value_types
            for _ in takewhile(lambda step: step is paths.Each.ITEM, reversed(paths.parse(path))):
                items = items_of(items)
            items = items or (ValueType("any", "any"),)
            row = Field(path, parent, found.name, paths.Each.ITEM, (), items, label_of(items), False, found.location)
        elif found.path.endswith("*") and not path.endswith("*"):
            row = replace(row, name=str(key := paths.parse(path)[-1]), identity=key)
        by_path[path] = row
        added.setdefault(parent, []).append(row)

    def with_added(row: Field) -> Iterator[Field]:
        if row.parent in added:  # an item's new row may stand between the two
            row = replace(row, parent=next(above for above in paths.ancestors(row.path) if above in by_path))
        yield row
        for below in added.get(row.path, ()):
            yield from with_added(below)

    return [one for row in rows for one in with_added(row)]
