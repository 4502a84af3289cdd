"""Describes Protobuf's messages to the flattener."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor, OneofDescriptor
from msgspec import Struct
from msgspec.structs import replace

from eventbook.model.condition import Condition, Test, VariantLabel
from eventbook.model.field import Field, Presence, Symbol, ValueType
from eventbook.model.finding import NOTHING
from eventbook.model.location import Location
from eventbook.model.paths import Each
from eventbook.schemas.flatten import Member, Outline
from eventbook.schemas.protobuf.comments import NO_COMMENT
from eventbook.schemas.protobuf.declarations import Declarations
from eventbook.schemas.protobuf.types import JSON_TYPES, PLAIN, SCALARS, default_of, is_deprecated, map_entry, step_of

_TYPES = {"any": (), "map": ("object",)}
_FORMATS = {"google.protobuf.Timestamp": "date-time", "google.protobuf.Duration": "seconds"}


class _Shape(Struct, frozen=True):
    """This is what a row takes from its type, whatever field holds it."""

    type: ValueType
    members: tuple[Member, ...] = ()
    identity: str | None = None
    format: str | None = None
    description: str = ""
    marks: tuple[str, ...] = ()
    deprecated: bool = False
    values: tuple[str, ...] | None = None
    symbols: tuple[Symbol, ...] = ()
    variants: tuple[VariantLabel, ...] = ()
    constraints: tuple[tuple[str, Any], ...] = ()
    meanings: tuple[tuple[str, Any], ...] = ()


@cache
def _plain_shape(name: str) -> _Shape:
    if name in JSON_TYPES:
        return _Shape(ValueType(JSON_TYPES[name], name))
    return _Shape(ValueType(PLAIN[name].kind, name.rpartition(".")[2]), format=_FORMATS.get(name))


@lru_cache(maxsize=1024)
def _typed(type_: ValueType) -> tuple[tuple[str, ...], tuple[ValueType, ...], str]:
    """Gives a row's `types`, `value_types` and `label`."""
    return _TYPES.get(type_.kind, (type_.kind,)), (type_,), str(type_)


def _type_of(field: FieldDescriptor) -> Descriptor | EnumDescriptor | str:
    return field.message_type or field.enum_type or SCALARS[field.type]


def choice_of(field: FieldDescriptor) -> OneofDescriptor | None:
    """Gives the oneof that a field is written in. protoc also makes one up for each `optional` field of proto3."""
    oneof = field.containing_oneof
    is_made_up = oneof and len(oneof.fields) == 1 and oneof.name.lstrip("X") == f"_{field.name.removeprefix('_')}"
    return None if is_made_up else oneof


class Outliner:
    """A member's type is a field, or else the type of the root, of an item or of a map's value."""

    def __init__(self, declarations: Declarations) -> None:
        self._declared = declarations
        self._shapes: dict[str, _Shape] = {}

    def describe(self, member: Member, path: str, parent: str | None, name: str, around: Location) -> Outline:
        if parent is not None and type(member.step) is str:
            return self._describe_field(member, path, parent, around)
        shape = self._shape(member.type)
        row = Field(
            path, parent, name, member.step, *_typed(shape.type), member.required, around, shape.description,
            shape.format, values=shape.values, deprecated=shape.deprecated, variants=shape.variants,
            marks=shape.marks, meanings=shape.meanings, symbols=shape.symbols,
        )  # fmt: skip
        return Outline(row, shape.members, shape.identity)

    def _describe_field(self, member: Member, path: str, parent: str, around: Location) -> Outline:
        field: FieldDescriptor = member.type
        shape, file, number = self._field_shape(field), self._declared.file_of(field), field.number
        comment = file.comment_on(field.full_name) if file else NO_COMMENT
        presence: Presence | None = None if field.is_repeated else "explicit" if field.has_presence else "implicit"
        row = Field(
            path,
            parent,
            str(member.step),
            number,
            *_typed(shape.type),
            member.required,
            file.location_of(field.full_name) if file else around,
            comment.text or shape.description,
            shape.format,
            shape.constraints,
            shape.values,
            default_of(field) if presence == "implicit" or field.has_default_value else NOTHING,
            shape.deprecated,
            shape.variants,
            only_when=member.only_when,
            marks=tuple(sorted({*shape.marks, *comment.marks})) if comment.marks else shape.marks,
            meanings=shape.meanings,
            number=number,
            presence=presence,
            symbols=shape.symbols,
        )
        return Outline(row, shape.members, shape.identity)

    def _field_shape(self, field: FieldDescriptor) -> _Shape:
        shape = self._collection(field) if field.is_repeated else self._shape(_type_of(field))
        if oneof := choice_of(field):
            shape = replace(shape, marks=tuple(sorted({*shape.marks, *self._declared.comment_on(oneof).marks})))
        if not field.has_options:
            return shape
        return replace(
            shape,
            deprecated=shape.deprecated or is_deprecated(field),
            meanings=(*self._declared.custom_options(field), *shape.meanings),
        )

    def _collection(self, field: FieldDescriptor) -> _Shape:
        key, value = map_entry(field) or (None, field)
        inner = self._shape(_type_of(value))
        kind, step = ("map", Each.VALUE) if key else ("array", Each.ITEM)
        keys = (("keys", SCALARS[key.type]),) if key and key.type != key.TYPE_STRING else ()
        members = (Member(step, _type_of(value)),)
        described = "" if key else inner.description
        return _Shape(
            ValueType(kind, kind, (inner.type,)), members, field.full_name, description=described, constraints=keys
        )

    def _shape(self, type_: Descriptor | EnumDescriptor | str) -> _Shape:
        if isinstance(type_, str):
            return _plain_shape(type_)
        name = type_.full_name
        if name in PLAIN:
            return _plain_shape(name)
        if name not in self._shapes:
            comment = self._declared.comment_on(type_)
            shape = self._message(type_) if isinstance(type_, Descriptor) else self._enum(type_)
            self._shapes[name] = replace(
                shape,
                description=comment.text,
                marks=comment.marks,
                deprecated=is_deprecated(type_),
                meanings=self._declared.custom_options(type_) if type_.has_options else (),
            )
        return self._shapes[name]

    def _enum(self, enum: EnumDescriptor) -> _Shape:
        symbols = tuple(
            Symbol(one.name, one.number, self._declared.comment_on(enum, one.name).text, is_deprecated(one))
            for one in enum.values
        )
        return _Shape(
            ValueType("string", f"enum {enum.name}"), values=tuple(one.name for one in symbols), symbols=symbols
        )

    def _message(self, message: Descriptor) -> _Shape:
        variants = tuple(
            VariantLabel(one.name, Condition(Test.SYMBOL, values=[field.name for field in one.fields]))
            for one in message.oneofs
            if choice_of(one.fields[0])
        )
        value_type = ValueType("object", f"message {message.name}")
        return _Shape(value_type, tuple(self._members(message)), message.full_name, variants=variants)

    def _members(self, message: Descriptor) -> Iterator[Member]:
        for field in self._declared.fields_of(message):
            oneof = choice_of(field)
            chosen = Condition(Test.CHOSEN, (oneof.name,), (field.name,)) if oneof else None
            yield Member(step_of(field), field, field.is_required, only_when=chosen)
