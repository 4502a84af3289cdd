"""Compares the fields of one message in two revisions.

Fields pair by number. A name that both have under different numbers is one field too, which has been renumbered.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from google.protobuf.descriptor import Descriptor, FieldDescriptor

from eventbook.model.finding import Direction
from eventbook.model.paths import Step
from eventbook.model.words import Phrase
from eventbook.schemas.protobuf.compatibility import names, shapes, values
from eventbook.schemas.protobuf.compatibility.difference import Difference, Harm, each_way
from eventbook.schemas.protobuf.compatibility.enums import EnumComparison
from eventbook.schemas.protobuf.compatibility.numbers import Reserved, released
from eventbook.schemas.protobuf.compatibility.oneofs import Oneofs
from eventbook.schemas.protobuf.compatibility.revision import Revision
from eventbook.schemas.protobuf.declarations import Declared
from eventbook.schemas.protobuf.types import step_of, type_name

Messages = tuple[Descriptor, Descriptor]
"""The old one comes first."""


class Fields(NamedTuple):
    """This is one field in both revisions, or in the one that has it."""

    old: FieldDescriptor | None = None
    new: FieldDescriptor | None = None


_Edge = tuple[tuple[Step, ...], Fields, Messages]


class Compared(NamedTuple):
    edges: Sequence[_Edge]
    """They lead to the messages that its fields hold."""
    differences: Sequence[tuple[Fields, Difference]] = ()
    twins: Mapping[FieldDescriptor, FieldDescriptor] = MappingProxyType({})
    """Gives each field of either revision as the other has it. It is empty for a message that nobody has touched."""


def compared(messages: Messages, revisions: tuple[Revision, Revision], *, in_json: bool) -> Compared:
    """An edit of one shared file leaves most messages as they were, and those are not compared field by field."""
    old, new = messages
    if _is_unedited(revisions, old, new) and not old.is_extendable:
        typed = [pair for pair in zip(old.fields, new.fields, strict=True) if pair[0].message_type or pair[0].enum_type]
        if all(_has_its_type(revisions, *pair) for pair in typed):
            return Compared([edge for pair in typed if (edge := _edge(*pair))])
    whole = _MessageComparison(messages, revisions, in_json=in_json)
    return Compared(whole.edges, whole.differences, whole.twins)


def _is_unedited(revisions: tuple[Revision, Revision], old: Declared, new: Declared) -> bool:
    return revisions[0].text_around(old) == revisions[1].text_around(new)


def _has_its_type(revisions: tuple[Revision, Revision], old: FieldDescriptor, new: FieldDescriptor) -> bool:
    """The same text may name another type, once an imported file has changed."""
    before, after = shapes.element(old), shapes.element(new)
    if before.enum_type and after.enum_type:
        return _is_unedited(revisions, before.enum_type, after.enum_type)
    return before.type == after.type and type_name(before) == type_name(after)


def _edge(old: FieldDescriptor, new: FieldDescriptor) -> _Edge | None:
    before, after = shapes.element(old).message_type, shapes.element(new).message_type
    if not before or not after or shapes.is_plain(before) or shapes.is_plain(after):
        return None
    return (step_of(new), *shapes.steps_to_element(new)), Fields(old, new), (before, after)


class _MessageComparison:
    def __init__(self, messages: Messages, revisions: tuple[Revision, Revision], *, in_json: bool) -> None:
        self._messages, self._revisions, self._in_json = messages, revisions, in_json
        self._old, self._new = (side.declarations.fields_of(one) for side, one in zip(revisions, messages, strict=True))
        self._was_reserved, self._reserved = map(Reserved.of, messages)
        self._held_by = {one.number: one for one in self._old}
        self._spelt_by = {name: one for one in self._old for name in names.spellings(one)} if in_json else {}
        self._former_names = {*self._was_reserved.names}
        if in_json:
            self._former_names |= set(map(names.json_spelling, self._former_names))
        self._in_use = {one.number for one in self._new}
        self.kept = _paired(self._old, self._new)
        self.twins = {**self.kept, **{new: old for old, new in self.kept.items()}}
        self._oneofs = Oneofs(self.kept, self.twins)
        self.edges: list[_Edge] = []
        self.differences: list[tuple[Fields, Difference]] = list(self._differences())

    def _differences(self) -> Iterator[tuple[Fields, Difference]]:
        every = [Fields(self.twins.get(one), one) for one in self._new]
        for fields in (*every, *(Fields(one) for one in self._old if one not in self.kept)):
            either = fields.new or fields.old
            assert either
            for one in self._of_field(fields):
                yield fields, one._replace(steps=(step_of(either), *one.steps))
        old, new = self._messages
        in_use = ((one.number, one.name) for one in self._new if not one.is_extension or one not in self.twins)
        own = [*self._oneofs.renames(), *released(self._was_reserved, self._reserved, new, in_use)]
        if old.GetOptions().message_set_wire_format != new.GetOptions().message_set_wire_format:
            harms = each_way(old, new, lambda *_: Harm(Phrase("is encoded differently")))
            own.append(Difference("type-changed", (), "changes its `message_set_wire_format`", new, harms))
        yield from ((Fields(), one) for one in (*own, *self._migration()))

    def _migration(self) -> Iterator[Difference]:
        """It changes no byte, but `buf breaking` refuses it, and the gate passes nothing that buf's `WIRE` does not."""
        before, after = (side.has_editions(one) for side, one in zip(self._revisions, self._messages, strict=True))
        if before != after and any(old.is_required and new.is_required for old, new in self.kept.items()):
            words = Phrase("moves {way} editions while it has required fields", way="to" if after else "from")
            cause = "tools that look for the label `required` take those fields for added or removed"
            yield Difference("syntax-changed", (), words, self._messages[1], cause=cause)

    def _of_field(self, fields: Fields) -> Iterator[Difference]:
        old, new = fields
        if old and new:
            if old.message_type or old.enum_type or not _is_unedited(self._revisions, old, new):
                yield from self._of_kept(old, new)
        elif old:
            spellings = [old.name] if self._in_json and not old.is_extension else []
            removal = Difference("field-removed", (), "is removed", self._messages[1])
            removal = removal._replace(waiver_needs=self._reserved.lacking([old.number], spellings))
            yield removal._replace(harms={"forward": values.unset(None)}) if old.is_required else removal
        elif new:
            yield from list(self._reuse(None, new)) or self._oneofs.addition(new)
            if new.is_required:
                words = Phrase("is added as a required `{type}`", type=shapes.label(new))
                yield Difference("required-field-added", (), words, new, {"backward": values.unset(None)})

    def _of_kept(self, old: FieldDescriptor, new: FieldDescriptor) -> Iterator[Difference]:
        retyped = values.retyping(old, new, in_json=self._in_json)
        is_another = bool(retyped and retyped.rule == "type-changed")
        if retyped and is_another and step_of(old) != step_of(new):
            template = "takes the number {number} from `{name}`, and is `{now}` where that was `{was}`"
            facts = {"number": new.number, "name": step_of(old)}
            words = Phrase(template, was=shapes.label(old), now=shapes.label(new), **facts)
            yield retyped._replace(rule="number-reused", wording=words, tells_rename=True)
        else:
            yield from filter(None, [retyped])
            yield from names.in_json(old, new, self._reserved) if self._in_json else ()
        yield from self._renumbering(old, new)
        yield from self._reuse(old, new)
        yield from values.requirement(old, new)
        move = self._oneofs.move(old, new)
        yield from filter(None, [move])
        if not is_another:
            yield from () if move else values.presence(old, new)
            yield from values.default(old, new)
            yield from values.utf8(old, new, self._revisions)
            yield from names.of_types(old, new, self._messages)
        yield from self._of_elements(old, new)

    def _of_elements(self, old: FieldDescriptor, new: FieldDescriptor) -> Iterable[Difference]:
        """They are compared whatever else has changed, so that a waiver of that hides nothing below it."""
        before, after = shapes.element(old).enum_type, shapes.element(new).enum_type
        if edge := _edge(old, new):
            self.edges.append(edge)
        elif before and after and not _is_unedited(self._revisions, before, after):
            steps = shapes.steps_to_element(new)
            return (one._replace(steps=steps) for one in EnumComparison(old, new, in_json=self._in_json).differences())
        return ()

    def _renumbering(self, old: FieldDescriptor, new: FieldDescriptor) -> Iterator[Difference]:
        def harm(writer: FieldDescriptor, reader: FieldDescriptor) -> Harm:
            template = "is sent as number {sent}, and looked for as number {sought}"
            return Harm(Phrase(template, sent=writer.number, sought=reader.number), values.trials(writer))

        if old.number != new.number:
            words = Phrase("changes its number from {was} to {now}", was=old.number, now=new.number)
            needs = self._reserved.lacking({old.number} - self._in_use)
            yield Difference("field-renumbered", (), words, new, each_way(old, new, harm), waiver_needs=needs)

    def _reuse(self, old: FieldDescriptor | None, new: FieldDescriptor) -> Iterator[Difference]:
        """Finds a number or a name that a field takes from another, whether that is in the base or long gone."""
        number, holder = new.number, None
        spellings = names.spellings(new) if self._in_json else (step_of(new),)
        fresh = [one for one in spellings if not old or one not in names.spellings(old)]
        has_another_number = not old or old.number != number
        if number in self._was_reserved.numbers:
            words = Phrase("takes the reserved number {number}", number=number)
        elif has_another_number and number in self._was_reserved.for_extensions and not new.is_extension:
            words = Phrase("takes the number {number}, which was kept for extensions", number=number)
        elif not old and (holder := self._held_by.get(number)):
            words = Phrase("takes the number {number} from `{name}`", number=number, name=step_of(holder))
        elif name := next((one for one in fresh if one in self._former_names), None):
            words = Phrase("takes the reserved name `{name}`", name=name)
        elif holder := next((self._spelt_by[one] for one in fresh if one in self._spelt_by), None):
            words = Phrase("is spelt like `{name}` in JSON", name=step_of(holder))
        else:
            return
        cause = Phrase("cannot be told from the field that had this before")
        harms: dict[Direction, Harm] = {
            "backward": Harm(cause, values.trials(holder) if holder else (), by_meaning=True),
            "forward": Harm(cause, values.trials(new), by_meaning=True),
        }
        affects = (step_of(self.kept.get(holder, holder)),) if holder else ()
        yield Difference("number-reused", (), words, new, harms, affects=affects)


def _paired(old: Sequence[FieldDescriptor], new: Sequence[FieldDescriptor]) -> dict[FieldDescriptor, FieldDescriptor]:
    old_names, by_name = set(map(step_of, old)), {step_of(one): one for one in new}
    by_number = {one.number: one for name, one in by_name.items() if name not in old_names}
    found = ((one, by_name.get(step_of(one)) or by_number.get(one.number)) for one in old)
    return {before: after for before, after in found if after}
