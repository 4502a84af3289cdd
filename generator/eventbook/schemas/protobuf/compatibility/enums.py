"""Compares the enum of a field with itself in another revision. Values pair by name, and the rest by number."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor

from eventbook.model.finding import Direction
from eventbook.model.grouping import grouped
from eventbook.model.words import Phrase, names, series
from eventbook.schemas.protobuf.compatibility import shapes
from eventbook.schemas.protobuf.compatibility.difference import Difference, Harm, Setting, each_way
from eventbook.schemas.protobuf.compatibility.numbers import MOST_LISTED, Reserved, released


class _Values:
    def __init__(self, field: FieldDescriptor) -> None:
        enum = shapes.element(field).enum_type
        assert enum
        self.field = field
        self.enum: EnumDescriptor = enum
        self.number_of: dict[str, int] = {one.name: one.number for one in enum.values}
        self.names_of = grouped((number, name) for name, number in self.number_of.items())
        """The first name of a number is the one that JSON is written with, and the others are its aliases."""
        self.reserved = Reserved.of(enum)

    def trials(self, members: Sequence[str | int]) -> list[Setting]:
        return [{self.field: shapes.holding(self.field, one)} for one in members[:MOST_LISTED]]

    def sending(self, members: Sequence[str], template: str, *, by_meaning: bool = False) -> Harm:
        return Harm(Phrase(template, values=names(members, MOST_LISTED)), self.trials(members), by_meaning)


class EnumComparison:
    def __init__(self, old: FieldDescriptor, new: FieldDescriptor, *, in_json: bool) -> None:
        self._old, self._new, self._in_json = _Values(old), _Values(new), in_json
        before, after = self._old.number_of, self._new.number_of
        self._moved = dict.fromkeys(name for name in after if before.get(name, after[name]) != after[name])
        self._gone = self._only_in(self._old, self._new)
        self._fresh = self._only_in(self._new, self._old)

    @staticmethod
    def _only_in(side: _Values, other: _Values) -> dict[int, str]:
        """Gives the values that the other side has under none of their names."""
        return {number: own[0] for number, own in side.names_of.items() if other.number_of.keys().isdisjoint(own)}

    def differences(self) -> Iterator[Difference]:
        old, new = self._old, self._new
        yield from self._renumbered()
        yield from self._lost()
        yield from self._gained()
        yield from self._respelt() if self._in_json else self._renamed()
        yield from self._closed()
        yield from released(old.reserved, new.reserved, new.enum, ((n, name) for name, n in new.number_of.items()))

    def _difference(self, rule: str, wording: Phrase, harms: dict[Direction, Harm], first: str = "") -> Difference:
        enum = self._new.enum
        return Difference(rule, (), wording, enum.values_by_name[first] if first else enum, harms)

    def _renumbered(self) -> Iterator[Difference]:
        old, new, moved = self._old, self._new, list(self._moved)
        if moved:
            template = "`{name}` from {was} to {now}"
            each = (Phrase(template, name=one, was=old.number_of[one], now=new.number_of[one]) for one in moved)
            words = Phrase("renumbers {values}", values=series(each, MOST_LISTED))
            cause = "sends {values} as a number that means something else to the reader"
            harms = each_way(old, new, lambda writer, _: writer.sending(moved, cause))
            left = [old.number_of[one] for one in moved if old.number_of[one] not in new.names_of]
            found = self._difference("field-renumbered", words, harms, moved[0])
            yield found._replace(waiver_needs=new.reserved.lacking(dict.fromkeys(left)))

    def _lost(self) -> Iterator[Difference]:
        if lost := {number: name for number, name in self._gone.items() if number not in self._fresh}:
            harm = self._old.sending(list(lost.values()), "may be {values}, which the reader does not know")
            found = self._difference("field-narrowed", _worded("loses", lost.values()), {"backward": harm})
            yield found._replace(waiver_needs=self._new.reserved.lacking(lost, lost.values() if self._in_json else ()))

    def _gained(self) -> Iterator[Difference]:
        old, new = self._old, self._new
        reused = [
            name
            for name, number in new.number_of.items()
            if name in old.reserved.names
            or number in old.reserved.numbers
            or (number in self._fresh and number in old.names_of and number not in self._gone)
        ]
        if reused:
            words = Phrase("{gains}, with a number or a name that has been used", gains=_worded("gains", reused))
            cause = "may be {values}, which an earlier revision takes for another value"
            harms: dict[Direction, Harm] = {"backward": Harm(Phrase(cause, values=names(reused, MOST_LISTED)))}
            harms["forward"] = new.sending(reused, cause, by_meaning=True)
            yield self._difference("number-reused", words, harms, reused[0])
        told = set(reused)
        if gained := [name for number, name in self._fresh.items() if number not in old.names_of and name not in told]:
            # A reader that cannot keep the value finds a required field missing, before any consumer can tolerate it.
            fails = old.field.is_required and (old.enum.is_closed or self._in_json)
            harm = new.sending(gained, "may be {values}, which the reader does not know")
            rule = "field-widened" if fails else "enum-value-added"
            yield self._difference(rule, _worded("gains", gained), {"forward": harm}, gained[0])

    def _renames(self) -> dict[str, str]:
        return {name: self._fresh[number] for number, name in self._gone.items() if number in self._fresh}

    def _renamed(self) -> Iterator[Difference]:
        if renames := self._renames():
            yield self._difference("field-renamed", _renaming(renames), {}, next(iter(renames.values())))

    def _respelt(self) -> Iterator[Difference]:
        """A reader takes every alias, but a writer uses the first name, which the oldest reader must know too."""
        old, new = self._old, self._new
        kept = [one for one in old.names_of if one in new.names_of and (one in self._gone) == (one in self._fresh)]
        lost = [name for number in kept for name in old.names_of[number] if name not in new.number_of]
        firsts = {old.names_of[number][0]: new.names_of[number][0] for number in kept}
        firsts = {was: now for was, now in firsts.items() if was != now and was not in self._moved}
        cause = "may be written as {values}, which a reader may not know"
        harms: dict[Direction, Harm] = {"backward": old.sending(lost, cause)} if lost else {}
        if firsts:
            harms["forward"] = new.sending(list(firsts.values()), cause)
        if harms:
            aliases = [name for name in lost if name not in firsts]
            parts = [*([_renaming(firsts)] if firsts else ()), *([_worded("loses", aliases)] if aliases else ())]
            found = self._difference("json-name-changed", series(parts), harms, next(iter(firsts.values()), ""))
            yield found._replace(waiver_needs=new.reserved.lacking((), lost))

    def _closed(self) -> Iterator[Difference]:
        def harm(writer: _Values, reader: _Values) -> Harm | None:
            if writer.enum.is_closed or not reader.enum.is_closed:
                return None
            unlisted = next(one for one in count() if one not in writer.names_of and one not in reader.names_of)
            cause = Phrase("may be a number that is not listed, which a closed enum drops")
            return Harm(cause, writer.trials([unlisted]), is_unlisted=True)

        if harms := each_way(self._old, self._new, harm):
            closes = self._new.enum.is_closed
            words = Phrase("becomes a closed enum" if closes else "stops being a closed enum")
            yield self._difference("type-changed", words, harms)


def _worded(verb: str, members: Iterable[str]) -> Phrase:
    own = list(members)
    template = "{verb} the values {values}" if len(own) > 1 else "{verb} the value {values}"
    return Phrase(template, verb=verb, values=names(own, MOST_LISTED))


def _renaming(renames: dict[str, str]) -> Phrase:
    each = (Phrase("`{was}` to `{now}`", was=was, now=now) for was, now in renames.items())
    template = "renames its values {each}" if len(renames) > 1 else "renames its value {each}"
    return Phrase(template, each=series(each, MOST_LISTED))
