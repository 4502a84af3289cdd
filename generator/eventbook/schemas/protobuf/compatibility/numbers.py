"""Keeps the numbers and names that a message or an enum has put out of use, which are all the history that it has."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from google.protobuf.descriptor import Descriptor, EnumDescriptor
from google.protobuf.descriptor_pb2 import DescriptorProto, EnumDescriptorProto

from eventbook.model.words import Phrase, names, series
from eventbook.schemas.protobuf.compatibility.difference import Difference

MOST_LISTED = 8


class Numbers:
    """This set of numbers is held as ranges, since one may reach to the largest number there is."""

    def __init__(self, ranges: Iterable[range]) -> None:
        self.ranges: list[range] = []
        for one in sorted(ranges, key=lambda one: one.start):
            if self.ranges and one.start <= self.ranges[-1].stop:
                self.ranges[-1] = range(self.ranges[-1].start, max(one.stop, self.ranges[-1].stop))
            else:
                self.ranges.append(one)

    def __contains__(self, number: int) -> bool:
        index = bisect_right(self.ranges, number, key=lambda one: one.start)
        return index > 0 and number in self.ranges[index - 1]

    def outside(self, others: Iterable[range]) -> Iterator[range]:
        cuts = Numbers(others).ranges
        for one in self.ranges:
            start, index = one.start, bisect_right(cuts, one.start, key=lambda cut: cut.stop)
            while index < len(cuts) and cuts[index].start < one.stop:
                if start < cuts[index].start:
                    yield range(start, cuts[index].start)
                start, index = cuts[index].stop, index + 1
            if start < one.stop:
                yield range(start, one.stop)


class Reserved(NamedTuple):
    numbers: Numbers
    names: Collection[str]
    for_extensions: Numbers

    @classmethod
    def of(cls, owner: Descriptor | EnumDescriptor) -> "Reserved":
        if isinstance(owner, EnumDescriptor):
            owner.CopyToProto(enum := EnumDescriptorProto())
            inclusive = (range(one.start, one.end + 1) for one in enum.reserved_range)
            return cls(Numbers(inclusive), dict.fromkeys(enum.reserved_name), Numbers(()))
        owner.CopyToProto(message := DescriptorProto())
        return cls(
            Numbers(range(one.start, one.end) for one in message.reserved_range),
            dict.fromkeys(message.reserved_name),
            Numbers(range(one.start, one.end) for one in message.extension_range),
        )

    def lacking(self, numbers: Iterable[int], spellings: Iterable[str] = ()) -> Phrase | None:
        """Says which of these must still be reserved, as what a waiver needs."""
        open_numbers = [str(one) for one in numbers if one not in self.numbers]
        open_names = [one for one in spellings if one not in self.names]
        if not open_numbers and not open_names:
            return None
        verb = "are" if len(open_numbers) + len(open_names) > 1 else "is"
        return Phrase("{what} {verb} `reserved`", what=_listed(open_numbers, open_names), verb=verb)


def released(
    old: Reserved, new: Reserved, owner: Descriptor | EnumDescriptor, in_use: Iterable[tuple[int, str]]
) -> Iterator[Difference]:
    """Finds what is no longer reserved. What is `in_use` now has a break of its own."""
    used = list(in_use)
    kept = [*new.numbers.ranges, *(range(number, number + 1) for number, _ in used)]
    spellings = {*new.names, *(name for _, name in used)}
    numbers, lost_names = list(old.numbers.outside(kept)), [one for one in old.names if one not in spellings]
    if numbers or lost_names:
        words = Phrase("no longer reserves {what}", what=_listed(list(map(_span, numbers)), lost_names))
        cause = "a later change could use that again, while messages with its first meaning still exist"
        yield Difference("reservation-dropped", (), words, owner, cause=cause)
    if numbers := list(old.for_extensions.outside([*kept, *new.for_extensions.ranges])):
        words = Phrase("no longer keeps {what} for extensions", what=_listed(list(map(_span, numbers)), []))
        cause = "a later change could use that for a field, while messages with an extension there still exist"
        yield Difference("reservation-dropped", (), words, owner, cause=cause)


def _span(numbers: range) -> str:
    return f"{numbers.start} to {numbers[-1]}" if len(numbers) > 1 else str(numbers.start)


def _listed(numbers: Sequence[str], spellings: Sequence[str]) -> Phrase:
    parts = []
    if numbers:
        several = len(numbers) > 1 or " " in numbers[0]
        parts.append(Phrase("the numbers {all}" if several else "the number {all}", all=series(numbers, MOST_LISTED)))
    if spellings:
        template = "the names {all}" if len(spellings) > 1 else "the name {all}"
        parts.append(Phrase(template, all=names(spellings, MOST_LISTED)))
    return series(parts)
