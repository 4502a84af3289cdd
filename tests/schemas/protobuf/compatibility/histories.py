"""Draws random .proto files and edits of them, in proto2, proto3 and editions. Every one of them compiles."""

from copy import deepcopy
from dataclasses import dataclass, field

INTEGERS = [f"{kind}{bits}" for kind in ("int", "uint", "sint", "fixed", "sfixed") for bits in (32, 64)]
SCALARS = [*INTEGERS, "int32", "int64", "bool", "float", "double", "string", "string", "bytes"]
WELL_KNOWN = [f"google.protobuf.{name}" for name in ("Timestamp", "Duration", "Int32Value", "Int64Value")]
LABELS = ["implicit", "implicit", "explicit", "explicit", "explicit", "required", "repeated", "map"]
SYNTAXES = {"proto2": 'syntax = "proto2";', "proto3": 'syntax = "proto3";', "editions": 'edition = "2023";'}


@dataclass
class Field:
    name: str
    number: int
    type: str
    label: str = "explicit"
    key: str = "string"
    oneof: str | None = None
    default: int | None = None
    json_name: str | None = None
    packed: bool = True
    delimited: bool = False
    checks_utf8: bool = True


@dataclass
class Type:
    """A message has fields, and an enum has values, which are fields with no type."""

    members: list[Field]
    is_enum: bool = False
    is_closed: bool = False
    reserved: list[int | str] = field(default_factory=list)


@dataclass
class File:
    package: str
    syntax: str
    types: dict[str, Type]
    comment: int = 0
    count: int = 0
    """New names are numbered, since the gate can know a former name only while it is reserved."""

    def fresh(self, start):
        self.count += 1
        return f"{start}{self.count}"


def drawn(rng):
    file = File(f"p{rng.getrandbits(48)}", rng.choice(list(SYNTAXES)), {})
    for name in ("Colour", "Size"):
        values = [Field(file.fresh("V"), number, "") for number in range(rng.randint(2, 4))]
        file.types[name] = Type(values, True, rng.random() < 0.4, [7] * (rng.random() < 0.3))
    for name in ("Money", "Line", "Order"):
        file.types[name] = Type([], reserved=[9, "gone"] * (rng.random() < 0.4))
        for _ in range(rng.randint(2, 4)):
            _add(rng, file, file.types[name])
    file.types["Order"].members += [Field(name.lower(), 20 + at, name) for at, name in enumerate(file.types)]
    return _fitted(file)


def revised(rng, file):
    file = deepcopy(file)
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        owner = rng.choice(list(file.types.values()))
        rng.choice(_ENUM_EDITS if owner.is_enum else _MESSAGE_EDITS)(rng, file, owner)
        _fitted(file)
    return file


def _type(rng, file):
    return rng.choice(rng.choice([SCALARS, SCALARS, SCALARS, list(file.types), WELL_KNOWN]))


def _free_number(rng, owner):
    taken = {one.number for one in owner.members} | (set(owner.reserved) if rng.random() < 0.8 else set())
    return rng.choice([one for one in range(1, 90) if one not in taken][:8])


def _add(rng, file, owner):
    new = Field(file.fresh("V" if owner.is_enum else "a_f"), _free_number(rng, owner), "")
    if not owner.is_enum:
        new.type, new.label, new.oneof = _type(rng, file), rng.choice(LABELS), rng.choice([None, None, "pick"])
    owner.members.append(new)


def _remove(rng, file, owner):
    if len(owner.members) > 2:
        gone = owner.members.pop(rng.randrange(1, len(owner.members)))
        owner.reserved += rng.choice([[], [gone.number], [gone.number, gone.name]])


def _rename(rng, file, owner):
    rng.choice(owner.members).name = file.fresh("V" if owner.is_enum else "a_f")


def _renumber(rng, file, owner):
    first, second = rng.sample(owner.members, 2)
    first.number, second.number = rng.choice([(second.number, first.number), (_free_number(rng, owner), second.number)])


def _reorder(rng, file, owner):
    rng.shuffle(owner.members)


def _reserve(rng, file, owner):
    owner.reserved.append(rng.choice([_free_number(rng, owner), file.fresh("old")]))


def _release(rng, file, owner):
    del owner.reserved[-1:]


def _alias(rng, file, owner):
    owner.members.append(Field(file.fresh("V"), rng.choice(owner.members).number, ""))


def _close(rng, file, owner):
    owner.is_closed = not owner.is_closed


def _comment(rng, file, owner):
    file.comment += 1


def _migrate(rng, file, owner):
    file.syntax = rng.choice([*SYNTAXES, "editions"])


def _rename_type(rng, file, owner):
    [old] = [name for name, one in file.types.items() if one is owner]
    if old != "Order":
        new = file.fresh("Type")
        file.types = {new if name == old else name: one for name, one in file.types.items()}
        for one in (member for own in file.types.values() for member in own.members if member.type == old):
            one.type = new


def _resize(rng, file, owner):
    for one in [one for one in owner.members if one.type in INTEGERS][:1]:
        one.type = one.type[:-2] + ("32" if one.type.endswith("64") else "64")


def _setting(attribute, value):
    return lambda rng, file, owner: setattr(rng.choice(owner.members), attribute, value(rng, file))


_COMMON = [_add, _add, _remove, _rename, _renumber, _reorder, _reserve, _release, _comment, _migrate, _rename_type]
_ENUM_EDITS = [*_COMMON, _alias, _close]
_MESSAGE_EDITS = [
    *_COMMON,
    _resize,
    _resize,
    _setting("type", _type),
    _setting("type", _type),
    _setting("label", lambda rng, _: rng.choice(LABELS)),
    _setting("label", lambda rng, _: rng.choice(LABELS)),
    _setting("oneof", lambda rng, _: rng.choice([None, "pick", "choose"])),
    _setting("oneof", lambda rng, _: rng.choice([None, "pick", "choose"])),
    _setting("key", lambda rng, _: rng.choice(["string", "int32", "int64", "bool"])),
    _setting("default", lambda rng, _: rng.choice([None, 0, 5])),
    _setting("json_name", lambda _, file: file.fresh("json")),
    *(_setting(name, lambda rng, _: rng.random() < 0.5) for name in ("packed", "delimited", "checks_utf8")),
]


def _fitted(file):
    """Takes out what protoc would refuse, or the file's syntax cannot say."""
    for owner in file.types.values():
        used = {own for one in owner.members for own in (one.name, one.number)}
        owner.reserved = [one for one in dict.fromkeys(owner.reserved) if one not in used]
        if owner.is_enum:
            owner.is_closed = {"proto2": True, "proto3": False}.get(file.syntax, owner.is_closed)
    for owner in file.types.values():
        for one in () if owner.is_enum else owner.members:
            _fit(file, one, file.types.get(one.type))
    in_maps = {one.type for owner in file.types.values() for one in owner.members if one.label == "map"}
    for name, owner in file.types.items():
        if owner.is_enum and (not owner.is_closed or name in in_maps) and owner.members[0].number:
            zero = next((one for one in owner.members if not one.number), None) or Field(file.fresh("V"), 0, "")
            owner.members = [zero, *(one for one in owner.members if one is not zero)]
            owner.reserved = [one for one in owner.reserved if one != 0]
    return file


def _fit(file, one, named):
    is_message = one.type in WELL_KNOWN or bool(named and not named.is_enum)
    lacks_implicit = file.syntax == "proto2" or is_message or (named and named.is_closed) or one.oneof
    lacks_required = file.syntax == "proto3" or is_message
    if (one.label == "implicit" and lacks_implicit) or (one.label == "required" and lacks_required):
        one.label = "explicit"
    if one.label != "explicit":
        one.oneof = None
    if file.syntax == "proto3" or one.type not in INTEGERS or one.label not in ("explicit", "required"):
        one.default = None
    one.delimited &= file.syntax == "editions" and is_message and one.label != "map"
    one.checks_utf8 = {"proto2": False, "proto3": True}.get(file.syntax, one.checks_utf8)


def text(file):
    lines = [f"// Revision {file.comment}", SYNTAXES[file.syntax], f"package {file.package};"]
    lines += [f'import "google/protobuf/{name}.proto";' for name in ("timestamp", "duration", "wrappers")]
    for name, owner in file.types.items():
        lines.append(f"{'enum' if owner.is_enum else 'message'} {name} {{")
        lines += _values(file, owner) if owner.is_enum else _fields(file, owner)
        quote = "" if file.syntax == "editions" else '"'
        lines += [f"reserved {one if isinstance(one, int) else quote + one + quote};" for one in owner.reserved]
        lines.append("}")
    return "\n".join(lines) + "\n"


def _values(file, enum):
    if len({one.number for one in enum.members}) < len(enum.members):
        yield "option allow_alias = true;"
    if enum.is_closed and file.syntax == "editions":
        yield "option features.enum_type = CLOSED;"
    yield from (f"{one.name} = {one.number};" for one in enum.members)


def _fields(file, message):
    for oneof in dict.fromkeys(one.oneof for one in message.members):
        own = [_field(file, one) for one in message.members if one.oneof == oneof]
        yield from [f"oneof {oneof} {{", *own, "}"] if oneof else own


def _field(file, one):
    editions = file.syntax == "editions"
    keyword = {"explicit": "optional ", "required": "required "}.get(one.label, "") * (not editions and not one.oneof)
    type_ = {"repeated": f"repeated {one.type}", "map": f"map<{one.key}, {one.type}>"}.get(one.label, one.type)
    can_pack = one.label == "repeated" and one.type in INTEGERS
    options = {
        f"default = {one.default}": one.default is not None,
        f'json_name = "{one.json_name}"': one.json_name,
        f"packed = {str(one.packed).lower()}": can_pack and not editions,
        "features.repeated_field_encoding = EXPANDED": can_pack and editions and not one.packed,
        "features.field_presence = IMPLICIT": editions and one.label == "implicit",
        "features.field_presence = LEGACY_REQUIRED": editions and one.label == "required",
        "features.message_encoding = DELIMITED": one.delimited,
        "features.utf8_validation = NONE": editions
        and not one.checks_utf8
        and (one.type == "string" or (one.label, one.key) == ("map", "string")),
    }
    stated = ", ".join(option for option, applies in options.items() if applies)
    return f"{keyword}{type_} {one.name} = {one.number}{f' [{stated}]' if stated else ''};"
