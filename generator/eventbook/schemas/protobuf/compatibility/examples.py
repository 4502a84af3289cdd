"""Builds a message that shows a harm, and confirms it by writing and reading it with Protobuf's runtime."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from eventbook.model.finding import NOTHING
from eventbook.schemas.protobuf.compatibility import names, shapes
from eventbook.schemas.protobuf.compatibility.difference import NOT_UTF8, Harm, Setting

Outcome = Literal["refused", "misread"]


class Trial(NamedTuple):
    """This is a message that holds a changed field, as its writer and its reader have it."""

    writer: Descriptor
    reader: Descriptor
    twins: Mapping[FieldDescriptor, FieldDescriptor]
    """Gives the reader's field for each of the writer's that has one."""
    sought: FieldDescriptor | None
    """This is the changed field, if the reader has it."""
    in_json: bool

    def first_to_show(self, harm: Harm) -> tuple[Setting, Outcome] | None:
        for as_json in dict.fromkeys([self.in_json, False]):
            for setting in harm.trials:
                if outcome := self._outcome(setting, harm, as_json=as_json):
                    return setting, outcome
        return None

    def _outcome(self, setting: Setting, harm: Harm, *, as_json: bool) -> Outcome | None:
        sent = with_setting({}, setting, harm)
        try:
            written = parsed(sent, self.writer)
        except json_format.ParseError:
            return None
        try:
            read = parsed(sent, self.reader) if as_json else _sent(written, self.reader)
        except (json_format.ParseError, DecodeError):
            return "refused"
        if self.sought and self.sought.is_required and not read.HasField(self.sought.name):
            return "refused"
        differs = (_seen(written, one) != _seen(read, self.twins[one]) for one in setting if one in self.twins)
        return "misread" if harm.by_meaning or any(differs) else None


def parsed(message: Any, descriptor: Descriptor) -> Message:
    empty = GetMessageClass(descriptor)()
    with warnings.catch_warnings(action="ignore"):  # of values that a later runtime will refuse
        return json_format.ParseDict(message, empty, ignore_unknown_fields=True, descriptor_pool=descriptor.file.pool)


def decoded(written: Message, reader: Descriptor) -> Message:
    return GetMessageClass(reader).FromString(written.SerializePartialToString())


def _sent(written: Message, reader: Descriptor) -> Message:
    """Puts the byte in the place of its spelling, as often as keeps the lengths true."""
    body = written.SerializePartialToString().replace(NOT_UTF8.encode(), b"\xff" * len(NOT_UTF8))
    return GetMessageClass(reader).FromString(body)


def _seen(message: Any, field: FieldDescriptor) -> Any:
    """Gives what a program gets from a field, in a form that can be compared across revisions."""
    value = message.Extensions[field] if field.is_extension else getattr(message, field.name)
    element = shapes.element(field)

    def plain(one: Any) -> str:
        if element.message_type:
            return str(element.message_type.full_name)
        member = element.enum_type.values_by_number.get(one) if element.enum_type else None
        return member.name if member else repr(one)

    if shapes.shape(field) == "map":
        return {repr(key): plain(value[key]) for key in value}
    if field.is_repeated:
        return list(map(plain, value))
    has = message.HasExtension if field.is_extension else message.HasField
    return not field.has_presence or has(field if field.is_extension else field.name), plain(value)


def with_setting(message: Mapping[str, Any], setting: Setting, harm: Harm | None = None) -> dict[str, Any]:
    """A field that is set takes the place of the others of its `oneof`."""
    oneofs = (one.containing_oneof for one in setting)
    replaced = [*setting, *(other for oneof in oneofs if oneof for other in oneof.fields)]
    dropped = {name for one in replaced for name in names.spellings(one)}
    found = {name: value for name, value in message.items() if name not in dropped}
    spelling = bool(harm and harm.under_json_name)
    return found | {names.spellings(one)[spelling]: value for one, value in setting.items() if value is not NOTHING}


def along(message: Any, holder: Descriptor, route: Sequence[FieldDescriptor], setting: Setting, harm: Harm) -> Any:
    """Gives `message`, changed as little as it takes to have `setting` at the end of `route`."""
    if not isinstance(message, dict):
        message = shapes.smallest(holder)
    if not route:
        return with_setting(message, setting, harm)
    field = route[0]
    held = next((message[name] for name in names.spellings(field) if name in message), None)
    if field.is_repeated:
        held = next(iter(held.values() if isinstance(held, dict) else held or ()), None)
    inner = along(held, shapes.message_of(shapes.element(field)), route[1:], setting, harm)
    return with_setting(message, {field: shapes.holding(field, inner)})
