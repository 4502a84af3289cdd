"""Describes Protobuf's messages to the flattener."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor, OneofDescriptor

from eventbook.model.condition import Condition, Test, VariantLabel
from eventbook.model.field import Field, Symbol, ValueType
from eventbook.model.finding import NOTHING
from eventbook.model.location import Location
from eventbook.model.paths import Each
from eventbook.schemas.flatten import Member, Outline
from eventbook.schemas.protobuf.declarations import Declarations
from eventbook.schemas.protobuf.types import JSON_TYPES, PLAIN, SCALARS, default_of, map_entry, step_of

_TYPES = {"any": (), "map": ("object",)}
_FORMATS = {"google.protobuf.Timestamp": "date-time", "google.protobuf.Duration": "seconds"}


class _Shape(NamedTuple):
    """This is what a row takes from its type, whatever field holds it."""

    type: ValueType
    members: tuple[Member, ...] = ()
    identity: str | None = None
    format: str | None = None
    description: str = ""
    marks: tuple[str, ...] = ()
    deprecated: bool = False
    symbols: tuple[Symbol, ...] = ()
    variants: tuple[VariantLabel, ...] = ()
    constraints: tuple[tuple[str, Any], ...] = ()
    meanings: tuple[tuple[str, Any], ...] = ()


@cache
def _plain_shape(name: str) -> _Shape:
    if name in JSON_TYPES:
        return _Shape(ValueType(JSON_TYPES[name], name))
    return _Shape(ValueType(PLAIN[name].kind, name.rpartition(".")[2]), format=_FORMATS.get(name))


def _type_of(field: FieldDescriptor) -> Descriptor | EnumDescriptor | str:
    return field.message_type or field.enum_type or SCALARS[field.type]


def choice_of(field: FieldDescriptor) -> OneofDescriptor | None:
    """Gives the oneof that a field is written in. protoc also makes one up for each `optional` field of proto3."""
    oneof = field.containing_oneof
    is_made_up = oneof and len(oneof.fields) == 1 and oneof.name.lstrip("X_") == field.name.lstrip("X_")
    return None if is_made_up else oneof


class Outliner:
    """A member's type is a field, or else the type of the root, of an item or of a map's value."""

    def __init__(self, declarations: Declarations) -> None:
        self._declared = declarations
        self._shapes: dict[str, _Shape] = {}

    def describe(self, member: Member, path: str, parent: str | None, name: str, around: Location) -> Outline:
        field = member.type if isinstance(member.type, FieldDescriptor) else None
        shape = self._field_shape(field) if field else self._shape(member.type)
        comment = self._declared.comment_on(field) if field else None
        single = field is not None and not field.is_repeated
        has_presence = field is not None and field.has_presence
        has_default = field and single and not field.message_type and (field.has_default_value or not has_presence)
        row = Field(
            path=path,
            parent=parent,
            name=name,
            identity=field.number if field else member.step,
            types=_TYPES.get(shape.type.kind, (shape.type.kind,)),
            value_types=(shape.type,),
            label=str(shape.type),
            required=member.required,
            location=(field and self._declared.location_of(field)) or around,
            description=(comment and comment.text) or shape.description,
            format=shape.format,
            constraints=shape.constraints,
            values=tuple(one.name for one in shape.symbols) or None,
            default=default_of(field) if field and has_default else NOTHING,
            deprecated=shape.deprecated,
            variants=shape.variants,
            only_when=member.only_when,
            marks=tuple(sorted({*shape.marks, *comment.marks})) if comment and comment.marks else shape.marks,
            meanings=shape.meanings,
            number=field.number if field else None,
            presence=("explicit" if has_presence else "implicit") if single else None,
            symbols=shape.symbols,
        )
        return Outline(row, shape.members, shape.identity)

    def _field_shape(self, field: FieldDescriptor) -> _Shape:
        shape = self._collection(field) if field.is_repeated else self._shape(_type_of(field))
        if oneof := choice_of(field):
            shape = shape._replace(marks=tuple(sorted({*shape.marks, *self._declared.comment_on(oneof).marks})))
        if not field.has_options:
            return shape
        options = field.GetOptions()
        return shape._replace(
            deprecated=shape.deprecated or options.deprecated,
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
        name = type_ if isinstance(type_, str) else type_.full_name
        if isinstance(type_, str) or name in PLAIN:
            return _plain_shape(name)
        if name not in self._shapes:
            comment = self._declared.comment_on(type_)
            shape = self._message(type_) if isinstance(type_, Descriptor) else self._enum(type_)
            self._shapes[name] = shape._replace(
                description=comment.text,
                marks=tuple(sorted(set(comment.marks))),
                deprecated=type_.has_options and type_.GetOptions().deprecated,
                meanings=self._declared.custom_options(type_) if type_.has_options else (),
            )
        return self._shapes[name]

    def _enum(self, enum: EnumDescriptor) -> _Shape:
        symbols = tuple(
            Symbol(one.name, one.number, self._declared.comment_on(enum, one.name).text, one.GetOptions().deprecated)
            for one in enum.values
        )
        return _Shape(ValueType("string", f"enum {enum.name}"), symbols=symbols)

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
