"""Finds the message of a file that an entry means."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from google.protobuf.descriptor import Descriptor

from eventbook.model.errors import FindingsError
from eventbook.model.grouping import grouped
from eventbook.model.location import Location
from eventbook.model.suggest import did_you_mean
from eventbook.model.vocabulary import letters_of
from eventbook.model.words import Phrase, names
from eventbook.schemas.protobuf.compiled import Compiled
from eventbook.schemas.protobuf.compiler import fault
from eventbook.schemas.protobuf.declarations import messages_in


class Messages:
    """Indexes one file's messages, since it may hold those of a thousand events."""

    def __init__(self, compiled: Compiled) -> None:
        self._file, self._descriptor = compiled.main, compiled.descriptor
        self._outer: Mapping[str, Descriptor] = self._descriptor.message_types_by_name

    @cached_property
    def _by_name(self) -> Mapping[str, Sequence[Descriptor]]:
        return grouped((one.name, one) for one in messages_in(self._descriptor))

    @cached_property
    def _by_folded(self) -> Mapping[str, Sequence[Descriptor]]:
        outer = self._outer.values()
        return grouped(
            (spelling, one) for one in outer for spelling in {letters_of(one.name), letters_of(one.full_name)}
        )

    def meant(self, fragment: str, event: str, asked_at: Location | None) -> Descriptor:
        """Raises `FindingsError` unless there is exactly one."""
        wanted = fragment.strip("/. ")
        found = self._named(wanted) if wanted else self._like(event)
        if len(found) == 1:
            return found[0]
        where = asked_at or Location(self._file)
        raise FindingsError([fault(where.file, where.line, *self._why_not(wanted, found))])

    def _named(self, wanted: str) -> Sequence[Descriptor]:
        alike = self._by_name.get(wanted.rpartition(".")[2], ())
        return (
            [one for one in alike if one.full_name == wanted]
            or [one for one in alike if one.name == wanted and one.containing_type is None]
            or [one for one in alike if one.full_name.endswith(f".{wanted}")]
        )

    def _like(self, event: str) -> Sequence[Descriptor]:
        if event in self._outer:
            return [self._outer[event]]
        alike = self._by_folded.get(letters_of(event)) or self._by_folded.get(letters_of(event.rpartition(".")[2]))
        return alike or list(self._outer.values())

    def _why_not(self, wanted: str, found: Sequence[Descriptor]) -> tuple[Phrase, str]:
        file = self._file.file
        if found:
            message = "`#{name}` could be {choices} in {file}." if wanted else "{file} has several messages: {choices}."
            wording = Phrase(message, name=wanted, file=file, choices=names((one.full_name for one in found), 5))
            return wording, f"Name one after the file, as in `{file.rpartition('/')[2]}#{found[0].full_name}`."
        if wanted:
            known = [name for one in messages_in(self._descriptor) for name in (one.full_name, one.name)]
            remedy = did_you_mean(wanted, known, "After the `#`, name a message that this file itself declares.")
            return Phrase("{file} declares no message `{name}`.", file=file, name=wanted), remedy
        return Phrase("{file} declares no message.", file=file), "Declare the event's message in it."
