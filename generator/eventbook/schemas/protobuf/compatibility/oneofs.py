"""Compares which fields of a message exclude each other."""

from collections.abc import Iterator, Mapping

from google.protobuf.descriptor import FieldDescriptor, OneofDescriptor

from eventbook.model.grouping import grouped
from eventbook.model.words import Phrase
from eventbook.schemas.protobuf.compatibility.difference import Difference, Harm, each_way
from eventbook.schemas.protobuf.compatibility.values import presence_harm, trials
from eventbook.schemas.protobuf.outline import choice_of

_MOST_RIVALS = 8
_Pairing = Mapping[FieldDescriptor, FieldDescriptor]


class Oneofs:
    def __init__(self, kept: _Pairing, twins: _Pairing) -> None:
        """`kept` gives the new field for each old one that has any, and `twins` the reverse as well."""
        self._twin = twins
        self._of = {field: choice_of(field) for field in twins}
        self._earlier = grouped((self._of[new], new.name) for old, new in kept.items() if self._of[old])
        """Gives the fields of each new `oneof` that were in one before."""
        heirs = grouped((was, self._of[new]) for old, new in kept.items() if (was := self._of[old]))
        self._renamed: dict[OneofDescriptor, OneofDescriptor] = {}
        for was, (now, *others) in heirs.items():
            if now and all(one is now for one in others):
                is_fresh = now.name not in was.containing_type.oneofs_by_name
                if (
                    is_fresh
                    and was.name not in now.containing_type.oneofs_by_name
                    and now not in self._renamed.values()
                ):
                    self._renamed[was] = now

    def renames(self) -> Iterator[Difference]:
        for was, now in self._renamed.items():
            words = Phrase("renames its `oneof` `{was}` to `{now}`", was=was.name, now=now.name)
            cause = "code asks for a `oneof` by its name"
            yield Difference("type-renamed", (), words, now, cause=cause, affects=_members(now))

    def _name(self, field: FieldDescriptor) -> str | None:
        own = self._of[field]
        return self._renamed.get(own, own).name if own else None

    def move(self, old: FieldDescriptor, new: FieldDescriptor) -> Difference | None:
        """Even a field that is alone there has moved, since earlier and later revisions may give it company."""
        if self._name(old) == self._name(new):
            return None
        was, now = self._of[old], self._of[new]
        template = "moves from the `oneof` `{was}` to `{now}`" if was else "moves into the `oneof` `{now}`"
        template = template if now else "moves out of the `oneof` `{was}`"
        words = Phrase(template, was=was and was.name, now=now and now.name)
        affects = tuple(self._twin[one].name for one in (was.fields if was else ()) if one in self._twin)
        affects += _members(now) if now else ()
        return Difference("oneof-changed", (), words, new, each_way(old, new, self._harm), affects=affects)

    def _harm(self, writer: FieldDescriptor, reader: FieldDescriptor) -> Harm | None:
        own, of_presence = self._of[reader], presence_harm(writer, reader)
        if not own:
            return of_presence
        others = (self._twin[one] for one in own.fields if one is not reader and one in self._twin)
        rivals = [one for one in others if not self._of[one] or self._of[one] is not self._of[writer]][:_MOST_RIVALS]
        if not rivals:
            cause = Phrase("is read as a choice among the fields of `{name}`, which no writer made", name=own.name)
            return of_presence or Harm(cause, trials(writer), by_meaning=True)
        cause = Phrase("may be sent beside another field of `{name}`, of which the reader keeps one", name=own.name)
        return Harm(cause, [{**trials(writer)[0], **trials(one)[0]} for one in rivals])

    def addition(self, new: FieldDescriptor) -> Iterator[Difference]:
        own = choice_of(new)
        if own and (earlier := self._earlier.get(own)):
            words = Phrase("is added to the `oneof` `{name}`", name=own.name)
            cause = "a consumer that does not know it finds the `oneof` unset"
            yield Difference("variant-added", (), words, new, cause=cause, affects=tuple(earlier))


def _members(oneof: OneofDescriptor) -> tuple[str, ...]:
    return tuple(one.name for one in oneof.fields)
