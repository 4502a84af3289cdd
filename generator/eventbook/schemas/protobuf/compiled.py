"""Holds what protoc made of a file, and finds a declaration's line and comments in it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import DescriptorProto, EnumDescriptorProto, FileDescriptorProto, SourceCodeInfo

from eventbook.model.graph import reached
from eventbook.model.location import Location, Pointer
from eventbook.schemas.protobuf.comments import NO_COMMENT, Comment, marks_in, read_comment
from eventbook.schemas.protobuf.sources import Scanned


class ProtoFile:
    """This is the `Source` of a .proto. A pointer into it is a path of protoc's `SourceCodeInfo`."""

    def __init__(
        self,
        scanned: Scanned,
        proto: FileDescriptorProto,
        imports: Mapping[str, "ProtoFile"],
        name: str,
        with_positions: bytes,
    ) -> None:
        self.file = proto.name
        """This is its path, which also names it in descriptors. One import name may stand for several files."""
        self.name = name
        """This name would import it from anywhere, and no other file of its catalog has it."""
        self.scanned = scanned
        self.data = self.text = scanned.text
        self.proto = proto
        self._with_positions = with_positions
        self.imports = imports
        """Maps each import's name, as it is written, to its file. The well-known types are left out."""

    def positions(self) -> Sequence[SourceCodeInfo.Location]:
        """These are most of a descriptor, so they are parsed only while they are needed."""
        return FileDescriptorProto.FromString(self._with_positions).source_code_info.location

    def line_of(self, pointer: Pointer) -> int:
        starts = (pointer[:length] for length in range(len(pointer), 0, -1))
        return next((self._lines[start] for start in starts if start in self._lines), 1)

    def location_of(self, full_name: str) -> Location:
        """Finds a message, enum, field, oneof or enum value. A value's name is its enum's, a dot and its own."""
        return Location(self, self._pointers.get(full_name, ()))

    def comment_on(self, full_name: str) -> Comment:
        """Gives the comments before and after a declaration, as protoc attaches them."""
        return self._comments.get(self._pointers.get(full_name, ()), NO_COMMENT)

    @cached_property
    def stray_marks(self) -> list[tuple[int, str | None]]:
        """Gives those of `marks_in` its text that are misspelt, or do not plainly belong to a declaration."""
        marks = list(marks_in(self.text))
        heeded = self._lines_of_comments() if marks else set()
        return [(line, word) for line, word in marks if word or line not in heeded]

    def _lines_of_comments(self) -> set[int]:
        """Gives the lines of the comments that stand directly above or beside a message, enum, field or oneof."""
        is_value = (EnumDescriptorProto.VALUE_FIELD_NUMBER,)
        declared = set(self._pointers.values())
        lines: set[int] = set()
        for one in self.positions():
            path = tuple(one.path)
            if path in self._comments and path in declared and not (path[-2:-1] == is_value and _is_enum(path[:-2])):
                first, last = one.span[0] + 1, one.span[-2 if len(one.span) == 4 else 0] + 1
                before = one.leading_comments.count("\n")
                lines.update(range(first - before - 1, first + 1) if one.leading_comments else ())
                lines.update((first, last) if one.trailing_comments else ())  # a block's follows its `{`
        return lines

    @cached_property
    def _lines(self) -> dict[Pointer, int]:
        return {tuple(one.path): one.span[0] + 1 for one in reversed(self.positions())}

    @cached_property
    def _comments(self) -> dict[Pointer, Comment]:
        if "//" not in self.text and "/*" not in self.text:
            return {}
        return {
            tuple(one.path): read_comment(one.leading_comments, one.trailing_comments)
            for one in self.positions()
            if one.leading_comments or one.trailing_comments
        }

    @cached_property
    def _pointers(self) -> dict[str, Pointer]:
        scope = f"{self.proto.package}." if self.proto.package else ""
        found: dict[str, Pointer] = {}
        for index, message in enumerate(self.proto.message_type):
            found.update(_in_message(message, scope, (FileDescriptorProto.MESSAGE_TYPE_FIELD_NUMBER, index)))
        for index, enum in enumerate(self.proto.enum_type):
            found.update(_in_enum(enum, scope, (FileDescriptorProto.ENUM_TYPE_FIELD_NUMBER, index)))
        for index, extension in enumerate(self.proto.extension):
            found[scope + extension.name] = FileDescriptorProto.EXTENSION_FIELD_NUMBER, index
        return found


def _is_enum(path: Pointer) -> bool:
    outer = FileDescriptorProto if len(path) == 2 else DescriptorProto
    return path[-2] == outer.ENUM_TYPE_FIELD_NUMBER


def _in_message(message: DescriptorProto, scope: str, at: Pointer) -> Iterator[tuple[str, Pointer]]:
    yield scope + message.name, at
    scope = f"{scope}{message.name}."
    for index, field in enumerate(message.field):
        yield scope + field.name, (*at, DescriptorProto.FIELD_FIELD_NUMBER, index)
    for index, field in enumerate(message.extension):
        yield scope + field.name, (*at, DescriptorProto.EXTENSION_FIELD_NUMBER, index)
    for index, oneof in enumerate(message.oneof_decl):
        yield scope + oneof.name, (*at, DescriptorProto.ONEOF_DECL_FIELD_NUMBER, index)
    for index, nested in enumerate(message.nested_type):
        yield from _in_message(nested, scope, (*at, DescriptorProto.NESTED_TYPE_FIELD_NUMBER, index))
    for index, enum in enumerate(message.enum_type):
        yield from _in_enum(enum, scope, (*at, DescriptorProto.ENUM_TYPE_FIELD_NUMBER, index))


def _in_enum(enum: EnumDescriptorProto, scope: str, at: Pointer) -> Iterator[tuple[str, Pointer]]:
    yield scope + enum.name, at
    for index, value in enumerate(enum.value):
        yield f"{scope}{enum.name}.{value.name}", (*at, EnumDescriptorProto.VALUE_FIELD_NUMBER, index)


class Compiled(NamedTuple):
    """This is one file with all that it imports."""

    main: ProtoFile
    pooled: Mapping[str, FileDescriptor]
    """Holds the files of its pool by path, since the pool itself finds none whose path is not ASCII."""

    @property
    def descriptor(self) -> FileDescriptor:
        """Its pool is never the process's default one, and may also hold other files of its catalog."""
        return self.pooled[self.main.file]

    @property
    def files(self) -> dict[str, ProtoFile]:
        """Gives the file itself, and then all that it imports at any depth, by path."""
        return {one.file: one for one in reached([self.main], lambda one: one.imports.values())}
