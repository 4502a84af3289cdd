"""Finds what differs between two schemas of one message, by containment and by comparing their fields."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

from msgspec import structs

from eventbook.evolution import wording
from eventbook.evolution.change import Change
from eventbook.evolution.described import Hides, default_change, described_changes
from eventbook.evolution.field_names import FieldNames
from eventbook.evolution.namespaces import namespace_changes
from eventbook.evolution.renames import likely_renames
from eventbook.evolution.rows import Pair, Rows, pairs
from eventbook.model import paths
from eventbook.model.field import Field
from eventbook.model.finding import NOTHING, Direction
from eventbook.model.location import Location
from eventbook.model.rule import Trait
from eventbook.model.schema import Edit, Incompatibility, Schema
from eventbook.model.words import Phrase, Words, series

_UNPROVED: dict[Direction, str] = {
    "backward": "in the old schema it {cause}",
    "forward": "in the new schema it {cause}",
}


class Side(NamedTuple):
    schema: Schema
    samples: Iterable[Any] = ()
    """They are gone through once, and only if a break may need an example."""
    described: Mapping[str, Field] = MappingProxyType({})
    """These are the rows that readers are shown, whose descriptions an entry may have replaced."""
    hides: Hides | None = None
    """A bare schema has only its own marks."""
    rows: Sequence[Field] = ()
    """These are the schema's own rows, if they are at hand."""


def schema_changes(old: Side, new: Side, *, examples: bool) -> list[Change]:
    """The two must be of one language."""
    if old.schema.source_text is None and new.schema.source_text is not None:
        return [_no_longer_read(new.schema)]
    if old.schema.source_text is not None and new.schema.source_text is None:
        cause = "the old schema could not be read"
        return [Change("cannot-decide", None, "changes", new.schema.location, cause=cause)]
    found = _Comparison(old, new, examples=examples).changes()
    # A move can be the very cause of a break, and must not then be called safe beside it.
    return found if any(one.breaking for one in found) else [*found, *namespace_changes(old.schema, new.schema)]


def _harmless_difference(old: Side, new: Side) -> tuple[Sequence[Field], Sequence[Field]] | None:
    """An entry may reword a field that its schema leaves alone, and then every row is needed."""
    rows = old.schema.harmless_difference(new.schema)
    left_out = old.described.keys() & new.described.keys() - {row.path for row in rows[1]} if rows else ()
    return None if any(old.described[one].description != new.described[one].description for one in left_out) else rows


def _no_longer_read(schema: Schema) -> Change:
    words = "can no longer be read, so nothing of it can be checked"
    change = Change("schema-unreadable", None, words, schema.location, waiver_needs="it can be read again")
    return replace(change, detail="\n".join(f"{one.file}:{one.line}: {one.message}" for one in schema.faults) or None)


class _Comparison:
    def __init__(self, old: Side, new: Side, *, examples: bool) -> None:
        self._old, self._new = old, new
        harmless = _harmless_difference(old, new)
        before, after = harmless or (old.rows or old.schema.flatten(), new.rows or new.schema.flatten())
        names, self._old_names = FieldNames(before, after), FieldNames(after, before)
        self._before, self._after = Rows(names.rows(before)), Rows(after)
        self._described = names.keyed(old.described)
        base = old.schema.as_base()
        backward = [] if harmless else new.schema.incompatibilities(base, old.samples, examples=examples)
        forward = [] if harmless else base.incompatibilities(new.schema, new.samples, examples=examples)
        self._lost = () if harmless else old.schema.dropped_from_variants(new.schema)
        self._breaks: dict[Direction, list[Incompatibility]] = {"backward": backward, "forward": forward}
        self._broken = {(one.field, way) for way, found in self._breaks.items() for one in found if one.decided}
        self._edits = base.edits(new.schema)
        self._named = [*self._edits, *(one.edit for one in (*backward, *forward) if one.edit)]
        retyped = {one.field for one in self._named if one.rule == "type-changed"}
        self._pairs = {
            pair.path: pair
            for pair in pairs(self._before, self._after)
            if pair.parent not in retyped or (pair.old and pair.new)
        }

    def changes(self) -> list[Change]:
        gained = [pair for pair in self._pairs.values() if pair.new and not pair.old and not _says_nothing(pair)]
        removed = [pair for pair in self._pairs.values() if pair.old and not pair.new and self._is_lost(pair)]
        renames = likely_renames(removed, gained)
        removals = {pair.path: self._removal(pair, renames.get(pair.path)) for pair in removed}
        removals |= {one.field or "": one for one in self._dropped() if one.field not in removals}
        found: list[Change] = []
        for edit in self._edits:
            if edit.rule == "field-removed" and edit.field in removals:
                needs = edit.waiver_needs
                removals[edit.field] = replace(removals[edit.field], location=edit.location, waiver_needs=needs)
            else:
                found.append(self._edited(edit))
        former_names = {new: old for old, new in renames.items()}
        for direction, breaks in self._breaks.items():
            causes = {own.field: own.wording for own in breaks}
            for one in breaks:
                path = former_names.get(one.field, one.field)
                if path in removals and one.decided and direction == "forward" and path == one.field:
                    removals[path] = replace(removals[path], direction=direction, example=one.example)
                elif path in removals and one.decided and direction == "backward" and path != one.field:
                    removals[path] = replace(removals[path], companions=(self._break(one, direction),))
                elif not self._is_echo(one, causes):
                    found.append(self._break(one, direction))
        found = _once_for_both_directions(_with_both_causes(found))
        told = {change.field or "" for change in found} | former_names.keys()
        found += [
            self._change("field-added", one.path, added(one.new)) for one in gained if one.new and one.path not in told
        ]
        found += removals.values()
        unsafe = {change.field or "" for change in found if change.breaking}
        found += self._renames()
        named = {one.field for one in self._named}
        for pair in self._pairs.values():
            if pair.parent in unsafe:  # what lies below a break was not shown to be safe
                unsafe.add(pair.path)
            if pair.old and pair.new:
                old, new = self._described.get(pair.path, pair.old), self._new.described.get(pair.path, pair.new)
                old = structs.replace(old, default=new.default) if pair.path in named else old  # the edit says it all
                described = described_changes(pair.path, old, new, self._hides)
                found += [replace(one, **self._other_paths(pair.path)) for one in described]
                safe = pair.path not in unsafe and pair.path not in former_names and pair.path not in named
                if (
                    self._before.below(pair.path)
                    and wording.replaced(pair.old, pair.new)
                    and self._is_unsent(pair.path)
                ):
                    found.append(
                        self._change("type-changed", pair.path, series(list(wording.differences(pair.old, pair.new))))
                    )
                elif safe and (phrases := list(wording.differences(pair.old, pair.new))):
                    found.append(self._change("schema-changed", pair.path, series(phrases)))
        return found

    def _change(self, rule: str, path: str, words: Words, where: Location | None = None, **rest: Any) -> Change:
        row = self._after.nearest(path)
        where = where or (row.location if row else self._new.schema.location)
        before, after = self._before.find(path), self._after.find(path)
        return Change(rule, path or None, words, where, before=before, after=after, **self._other_paths(path), **rest)

    def _other_paths(self, path: str) -> dict[str, Any]:
        formerly, aliases = self._old_names.path(path), self._aliases(path)
        earlier = (own for one in aliases if (own := self._old_names.path(one)) != one)
        return {"formerly": formerly if formerly != path else None, "also_at": (*aliases, *earlier)}

    def _renames(self) -> Iterator[Change]:
        told = {one.field for one in self._named if one.tells_rename}
        for path, _, step, old, new in self._pairs.values():
            if old and new and isinstance(step, str) and old.name != new.name and path not in told:
                yield self._change("field-renamed", path, Phrase("is renamed from `{name}`", name=old.name))

    def _edited(self, edit: Edit, **rest: Any) -> Change:
        words, old, new = edit.wording, self._before.find(edit.field), self._after.find(edit.field)
        if edit.rule == "default-changed" and old and new:  # only the gate knows whether the values may be shown
            words = default_change(edit.field, old, new, self._hides) or words
        affects = (*edit.affects, *map(self._old_names.path, edit.affects))
        rest = {"cause": edit.cause, "affects": affects, "waiver_needs": edit.waiver_needs, **rest}
        return self._change(edit.rule, edit.field, words, edit.location, **rest)

    def _aliases(self, path: str) -> tuple[str, ...]:
        return self._before.aliases(path) + self._after.aliases(path)

    def _hides(self, path: str, value: Any) -> bool:
        uses = (path, *self._aliases(path))
        if hides := self._new.hides:
            return any(hides(one, value) for one in uses)
        marked = (row.path for rows in (self._before, self._after) for row in rows.by_path.values() if row.marks)
        return any(paths.within(one, use) or paths.within(use, one) for one in marked for use in uses)

    def _is_echo(self, one: Incompatibility, causes: Mapping[str, Phrase]) -> bool:
        """Tells whether it only repeats, one turn down a recursive type, a break that is told further up."""
        above = self._before.one_turn_up(one.field)
        return above is not None and above == self._after.one_turn_up(one.field) and causes.get(above) == one.wording

    def _is_unsent(self, path: str) -> bool:
        """Tells whether a retyped field breaks less than both ways, as no message can hold it. Its fields still go."""
        return not all(any(paths.within(path, one.field) for one in breaks) for breaks in self._breaks.values())

    def _is_lost(self, pair: Pair) -> bool:
        """A map's values that become untyped are still sent: that is a widening."""
        widened = pair.step is paths.Each.VALUE and (pair.path, "forward") in self._broken
        return not widened and not _says_nothing(pair)

    def _removal(self, pair: Pair, successor: str | None) -> Change:
        assert pair.old
        words = Phrase("is removed, most likely renamed to `{path}`", path=successor) if successor else "is removed"
        parent = self._after.nearest(pair.parent or "")
        where = self._in_new_files(pair.old.location) or (parent.location if parent else None)
        return self._change("field-removed", pair.path, words, where, renamed_to=successor)

    def _in_new_files(self, old: Location) -> Location | None:
        """Finds where what is gone used to stand, so that a shared type's loss is reported in its own file."""
        sources = (row.location.source for row in self._after.by_path.values())
        source = next((one for one in sources if one.file == old.file), None)
        return Location(source, old.pointer) if source else None

    def _dropped(self) -> Iterator[Change]:
        if self._lost is None:
            yield self._change("cannot-decide", "", "has too many variants to tell whether one has lost a field")
        for path, variant in self._lost or ():
            template = "is removed where {variant}" if variant else "is removed from one of the variants"
            yield self._change("field-removed", path, Phrase(template, variant=variant))

    def _break(self, one: Incompatibility, direction: Direction) -> Change:
        if one.edit:
            shown = {"direction": direction, "example": one.example, "misread": one.misread}
            return self._edited(one.edit, cause=Phrase("it {cause}", cause=one.wording), **shown)
        old, new = self._before.find(one.field), self._after.find(one.field)
        own_rows = old and new and one.field.endswith("[]") == old.path.endswith("[]") == new.path.endswith("[]")
        phrases = list(wording.differences(old, new)) if old and new and own_rows else []
        cause: Words | None = None
        if not one.decided:
            rule, words = "cannot-decide", series(phrases or ["changes"])
            cause = Phrase(_UNPROVED[direction], cause=one.wording) if one.kind == "unproved" else one.wording
        elif new and not old and new.required and direction == "backward":
            rule, words = "required-field-added", added_as_required(new)
        else:
            rule = self._rule(one, direction, old if own_rows else None, new if own_rows else None)
            words = series(phrases or ["is narrowed" if direction == "backward" else "is widened"])
            cause = Phrase("it {cause}", cause=one.wording)
        where = one.reader_at if direction == "backward" else one.writer_at
        row = self._after.nearest(one.field)
        if where and row and where.file == row.location.file and _is_above(where, row.location):
            where = None  # the field's own line says more than its parent's
        change = self._change(rule, one.field, words, where, direction=direction, example=one.example, cause=cause)
        change = replace(change, vague=bool(one.decided and cause and not phrases), misread=one.misread)
        others = _also_broken(change, one, old, new) if one.decided and old and new and own_rows else ()
        return replace(change, companions=tuple(replace(change, rule=other) for other in others))

    def _rule(self, one: Incompatibility, direction: Direction, old: Field | None, new: Field | None) -> str:
        both_ways = {(one.field, way) for way in self._breaks} <= self._broken
        if old and new and (wording.replaced(old, new) or (both_ways and wording.relabelled(old, new))):
            return "type-changed"
        if old and new and (rule := _presence_rule(old, new, direction)):
            return rule
        if direction == "backward":
            return "field-narrowed"
        return "enum-value-added" if one.kind == "new-values" else "field-widened"


def _presence_rule(old: Field, new: Field, direction: Direction | None) -> str | None:
    if old.required == new.required or new.required != (direction == "backward"):
        return None
    return "required-field-added" if new.required else "field-made-optional"


def _also_broken(change: Change, one: Incompatibility, old: Field, new: Field) -> Iterator[str]:
    """Gives the other rules that a field breaks in the same direction, so that a waiver of one does not hide them."""
    presence = _presence_rule(old, new, change.direction)
    if presence and presence != change.rule:
        yield presence
    elif (
        presence
        and one.has_several_causes
        and any(wording.differences(structs.replace(old, required=new.required), new))
    ):
        yield "field-narrowed" if change.direction == "backward" else "field-widened"


def added(row: Field) -> Phrase:
    template = "is added: `{type}`, {kind}, only when {when}" if row.only_when else "is added: `{type}`, {kind}"
    return Phrase(template, type=row.label, kind="required" if row.required else "optional", when=row.only_when)


def added_as_required(row: Field) -> Phrase:
    return Phrase("is added as a required `{type}`", type=row.label)


def _with_both_causes(changes: list[Change]) -> list[Change]:
    """Where no row shows what differs, a field that is narrowed and widened gets one wording for the two."""
    causes = {(one.field, one.direction): one.cause for one in changes if one.vague}

    def reworded(one: Change) -> Change:
        old, new = causes.get((one.field, "backward")), causes.get((one.field, "forward"))
        if not (one.vague and old and new):
            return one
        words = Phrase("is changed: in the old schema {old}, and in the new one {new}", old=old, new=new)
        return replace(one, wording=words, cause=None, vague=False)

    return list(map(reworded, changes))


def _once_for_both_directions(changes: list[Change]) -> list[Change]:
    """An edit that breaks both directions is one change. If it is undecided both ways alike, it has no direction."""
    merged: dict[tuple[str | None, Words], Change] = {}
    for change in changes:
        key = change.field, change.wording
        if not (first := merged.get(key)):
            merged[key] = change
        elif first.has(Trait.UNPROVEN) and (first.rule, first.cause) == (change.rule, change.cause):
            merged[key] = replace(first, direction=None)
        else:
            first, second = sorted((first, change), key=lambda one: (one.has(Trait.UNPROVEN), one.example is NOTHING))
            others = (*first.companions, replace(second, companions=()), *second.companions)
            merged[key] = replace(first, companions=others)
    return list(merged.values())


def _says_nothing(pair: Pair) -> bool:
    """Tells whether it is the row of a map's values that may be anything."""
    row = pair.old or pair.new
    return pair.step is paths.Each.VALUE and row is not None and not row.types and not row.constraints


def _is_above(place: Location, other: Location) -> bool:
    return other.pointer[: len(place.pointer)] == place.pointer
