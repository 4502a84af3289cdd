"""Compares what one field holds in two revisions: how many values, of what type, and what it means to hold none."""

from collections.abc import Callable, Iterator

from google.protobuf.descriptor import FieldDescriptor

from eventbook.model.finding import NOTHING
from eventbook.model.words import Phrase
from eventbook.schemas.protobuf.compatibility import shapes
from eventbook.schemas.protobuf.compatibility.difference import NOT_UTF8, Difference, Harm, Setting, each_way
from eventbook.schemas.protobuf.compatibility.revision import Revision
from eventbook.schemas.protobuf.types import PLAIN, RANGES, type_name


def retyping(old: FieldDescriptor, new: FieldDescriptor, *, in_json: bool) -> Difference | None:
    """Finds a change of cardinality, encoding or width. Packing is none, since every reader takes both forms."""

    def harm(writer: FieldDescriptor, reader: FieldDescriptor) -> Harm | None:
        why: str | None = "which holds its values in another way"
        if shapes.shape(writer) == shapes.shape(reader):
            parts = (shapes.key_of, shapes.element) if shapes.shape(writer) == "map" else (shapes.element,)
            why = next(filter(None, (_misreading(part(writer), part(reader), in_json) for part in parts)), None)
        template = "is written as `{written}` and read as `{read}`, {why}"
        if not why:
            return None
        return Harm(Phrase(template, written=shapes.label(writer), read=shapes.label(reader), why=why), trials(writer))

    if not (harms := each_way(old, new, harm)):
        return None
    words = Phrase("changes from `{was}` to `{now}`", was=shapes.label(old), now=shapes.label(new))
    rule = "type-changed" if len(harms) > 1 else "field-narrowed" if "backward" in harms else "field-widened"
    return Difference(rule, (), words, new, harms)


def _misreading(writer: FieldDescriptor, reader: FieldDescriptor, in_json: bool) -> str | None:
    if writer.type == reader.type:
        both = {type_name(writer), type_name(reader)}
        return "which is another kind of value" if len(both) > 1 and not both.isdisjoint(PLAIN) else None
    written, read = RANGES.get(shapes.kind(writer)), RANGES.get(shapes.kind(reader))
    if writer.cpp_type == reader.cpp_type == FieldDescriptor.CPPTYPE_MESSAGE:
        return "which is encoded differently"
    if not written or not read:
        return "which is another kind of value"
    if shapes.ENCODINGS[shapes.kind(writer)] != shapes.ENCODINGS[shapes.kind(reader)]:
        return "which is encoded differently"
    if written[0] < read[0] or written[1] > read[1]:
        return "which cannot hold all of its values"
    return "which JSON spells differently" if in_json and shapes.is_wide(writer) != shapes.is_wide(reader) else None


def trials(field: FieldDescriptor) -> list[Setting]:
    """Gives ways to set a field, the plainest first."""
    own = shapes.values(shapes.element(field))
    if shapes.shape(field) == "list":
        return [{field: [own[0], one]} for one in own[1:] or own]
    keys = shapes.values(shapes.key_of(field)) if shapes.shape(field) == "map" else []
    return [
        {field: one}
        for one in (*(shapes.holding(field, one) for one in own), *(shapes.keyed([k], own[0]) for k in keys))
    ]


def requirement(old: FieldDescriptor, new: FieldDescriptor) -> Iterator[Difference]:
    if old.is_required != new.is_required:
        harm = unset(old if new.is_required else new)
        if new.is_required:
            yield Difference("required-field-added", (), "becomes required", new, {"backward": harm})
        else:
            yield Difference("field-made-optional", (), "becomes optional", new, {"forward": harm})


def unset(field: FieldDescriptor | None) -> Harm:
    return Harm(Phrase("may be missing"), [{field: NOTHING} if field else {}], is_refused=True)


def presence_harm(writer: FieldDescriptor, reader: FieldDescriptor) -> Harm | None:
    if writer.has_presence == reader.has_presence or writer.is_repeated or reader.is_repeated:
        return None
    if writer.has_presence:
        return Harm(Phrase("may be unset, which is read as if it were set to its default"), [{writer: NOTHING}])
    return Harm(Phrase("may hold its default, which is read as if it were unset"), [{writer: shapes.zero(writer)}])


def presence(old: FieldDescriptor, new: FieldDescriptor) -> Iterator[Difference]:
    if harms := each_way(old, new, presence_harm):
        words = "gains explicit presence" if new.has_presence else "loses its explicit presence"
        yield Difference("presence-changed", (), words, new, harms)


def default(old: FieldDescriptor, new: FieldDescriptor) -> Iterator[Difference]:
    """A closed enum's default is its first value unless another is stated, so reordering it counts too."""
    if old.is_repeated or old.message_type or repr(old.default_value) == repr(new.default_value):
        return
    words = Phrase("changes its default")
    if old.enum_type and new.enum_type:
        was, now = (
            enum.values_by_number[one.default_value].name for one, enum in ((old, old.enum_type), (new, new.enum_type))
        )
        if was == now:  # it has been renumbered, which is a break of its own
            return
        words = Phrase("changes its default from `{was}` to `{now}`", was=was, now=now)
    cause = Phrase("may be unset, and the reader then gets another value than the writer has")
    harms = each_way(old, new, lambda writer, _: None if writer.is_required else Harm(cause, [{writer: NOTHING}]))
    in_code = None if harms else "it is always sent, but generated code starts from that value"
    yield Difference("default-changed", (), words, new, harms, in_code)


def utf8(old: FieldDescriptor, new: FieldDescriptor, revisions: tuple[Revision, Revision]) -> Iterator[Difference]:
    def is_text(part: Callable[[FieldDescriptor], FieldDescriptor]) -> bool:
        return shapes.kind(part(old)) == shapes.kind(part(new)) == "string"

    if not (is_text(shapes.element) or (shapes.shape(new) == "map" and is_text(shapes.key_of))):
        return
    before, after = (revision.checks_utf8(one) for revision, one in zip(revisions, (old, new), strict=True))
    if before == after:
        return
    writer = old if after else new
    if is_text(shapes.element):
        held = shapes.holding(writer, NOT_UTF8)
    else:
        held = shapes.keyed([NOT_UTF8], shapes.values(shapes.element(writer))[0])
    cause = Phrase("may hold bytes that are not UTF-8, such as `{byte}`", byte=NOT_UTF8)
    harm = Harm(cause, [{writer: held}], is_refused=True)
    if after:
        yield Difference("field-narrowed", (), "must now be valid UTF-8", new, {"backward": harm})
    else:
        yield Difference("field-widened", (), "no longer has to be valid UTF-8", new, {"forward": harm})
