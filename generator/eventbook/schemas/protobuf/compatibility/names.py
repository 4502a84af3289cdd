"""Compares the names that the binary encoding leaves out: those of types, and those that JSON gives to fields."""

from collections.abc import Iterator

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor

from eventbook.model.words import Phrase
from eventbook.schemas.protobuf.compatibility import shapes
from eventbook.schemas.protobuf.compatibility.difference import Difference, Harm, each_way
from eventbook.schemas.protobuf.compatibility.numbers import Reserved
from eventbook.schemas.protobuf.compatibility.values import trials
from eventbook.schemas.protobuf.types import step_of

_NAMES_MATTER = "an `Any`, a schema registry and generated code know a type by its name"


def type_renamed(old: Descriptor | EnumDescriptor, new: Descriptor | EnumDescriptor, at: object) -> Difference:
    words = Phrase("changes its type from `{was}` to `{now}`", was=old.full_name, now=new.full_name)
    return Difference("type-renamed", (), words, at, cause=_NAMES_MATTER)


def of_types(
    old: FieldDescriptor, new: FieldDescriptor, holders: tuple[Descriptor, Descriptor]
) -> Iterator[Difference]:
    """A name that only follows the name or the package of the message that holds it has been reported there."""
    if shapes.shape(old) == shapes.shape(new) == "map" and old.name != new.name:
        entries = shapes.message_of(old).name, shapes.message_of(new).name
        if entries[0] != entries[1]:
            template = "is renamed from `{name}`, and so is the type of its entries, from `{was}` to `{now}`"
            words = Phrase(template, name=old.name, was=entries[0], now=entries[1])
            cause = "tools that compare types by name take it for another type"
            yield Difference("type-renamed", (), words, new, cause=cause, tells_rename=True)
    before, after = (one.message_type or one.enum_type for one in map(shapes.element, (old, new)))
    if not before or not after or before.full_name == after.full_name:
        return
    # An enum may move within its package, since nothing but its values is ever sent.
    moved = isinstance(after, EnumDescriptor) and (before.name, before.file.package) == (after.name, after.file.package)
    follows = (
        was != now and _within(before.full_name, was) == (_within(after.full_name, now) or "")
        for was, now in _scopes(*holders)
    )
    if not moved and not any(follows):
        yield type_renamed(before, after, new)


def _scopes(old: Descriptor | None, new: Descriptor | None) -> Iterator[tuple[str, str]]:
    assert old and new
    yield old.file.package, new.file.package
    while old and new:
        yield old.full_name, new.full_name
        old, new = old.containing_type, new.containing_type


def _within(name: str, scope: str) -> str | None:
    """Gives what follows `scope` in a full name, with a dot at its end, or `None` if it lies elsewhere."""
    start = f"{scope}." if scope else ""
    return f"{name}.".removeprefix(start) + "." if f"{name}.".startswith(start) else None


def spellings(field: FieldDescriptor) -> tuple[str, str]:
    """A writer of JSON may use either the name as it is written, or its JSON name."""
    name = step_of(field)
    return name, name if field.is_extension else field.json_name


def json_spelling(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word[:1].upper() + word[1:] for word in rest)


def in_json(old: FieldDescriptor, new: FieldDescriptor, reserved: Reserved) -> Iterator[Difference]:
    (old_name, was), (name, now) = spellings(old), spellings(new)
    if (old_name, was) == (name, now):
        return
    renamed = old_name != name

    def harm(writer: FieldDescriptor, _: FieldDescriptor) -> Harm:
        cause = Phrase("may be sent as `{key}`, which the reader does not know", key=spellings(writer)[not renamed])
        return Harm(cause, trials(writer), under_json_name=not renamed)

    template = "is renamed from `{name}`" if renamed else "changes its JSON name from `{was}` to `{now}`"
    words = Phrase(template, name=old_name, was=was, now=now)
    needs = reserved.lacking((), [old_name] if renamed and not old.is_extension else ())
    harms = each_way(old, new, harm)
    yield Difference("json-name-changed", (), words, new, harms, waiver_needs=needs, tells_rename=renamed)
