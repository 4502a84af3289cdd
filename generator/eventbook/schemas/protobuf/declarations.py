"""Answers what the runtime's descriptors do not: where something is declared, and what its file says of it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from google.protobuf.descriptor import Descriptor, EnumDescriptor, FieldDescriptor, OneofDescriptor
from google.protobuf.json_format import Error as JsonError
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from eventbook.model.graph import reached
from eventbook.model.grouping import grouped
from eventbook.model.location import Location
from eventbook.schemas.protobuf.comments import NO_COMMENT, Comment
from eventbook.schemas.protobuf.compiled import Compiled, ProtoFile

Declared = Descriptor | EnumDescriptor | FieldDescriptor | OneofDescriptor


class Declarations:
    """These are what one file and its imports declare. The pool may hold other files, which never count."""

    def __init__(self, compiled: Compiled) -> None:
        self.compiled = compiled
        self.files: Mapping[str, ProtoFile] = compiled.files
        self._pool = compiled.descriptor.pool

    def file_of(self, declared: Declared) -> ProtoFile | None:
        """Gives `None` for what is well known."""
        holder: Any = declared if hasattr(declared, "file") else declared.containing_type  # a oneof has no file
        return self.files.get(holder.file.name)

    def location_of(self, declared: Declared) -> Location | None:
        file = self.file_of(declared)
        return file.location_of(declared.full_name) if file else None

    def comment_on(self, declared: Declared, value: str = "") -> Comment:
        """`value` names one of an enum's values."""
        file = self.file_of(declared)
        name = f"{declared.full_name}.{value}" if value else declared.full_name
        return file.comment_on(name) if file else NO_COMMENT

    @cached_property
    def _visible(self) -> Mapping[str, Any]:
        own = (self.compiled.pooled[path] for path in self.files)
        files = reached(own, lambda one: one.dependencies, lambda one: one.name)
        return {one.name: one for one in files}

    @cached_property
    def _extensions(self) -> Mapping[str, Sequence[FieldDescriptor]]:
        files = self._visible.values()
        scopes = [*files, *(message for file in files for message in messages_in(file))]
        declared = (one for scope in scopes for one in scope.extensions_by_name.values())
        return grouped((one.containing_type.full_name, one) for one in declared if one.containing_type)

    def fields_of(self, message: Descriptor) -> Sequence[FieldDescriptor]:
        """Gives its own fields, and then the extensions that these files give it."""
        if not message.is_extendable:
            return message.fields
        return [*message.fields, *self._extensions.get(message.full_name, ())]

    def message_named(self, full_name: str) -> Descriptor | None:
        try:
            message: Descriptor = self._pool.FindMessageTypeByName(full_name)
        except (KeyError, TypeError):  # the latter is for text that is not Unicode
            return None
        return message if message.file.name in self._visible else None

    def custom_options(self, declared: Declared) -> tuple[tuple[str, Any], ...]:
        """Gives each option that another file defines, such as `(buf.validate.field)`, with its value as JSON."""
        options = declared.GetOptions()
        written = options.SerializeToString()
        known = self.message_named(options.DESCRIPTOR.full_name) if written else None
        if known is None:
            return ()
        try:
            parsed = GetMessageClass(known).FromString(written)
            values = MessageToDict(parsed, preserving_proto_field_name=True, descriptor_pool=self._pool)
        except (JsonError, DecodeError, TypeError, ValueError):  # protoc takes values that JSON has no form for
            return (("options", written.hex()),)
        return tuple((f"({key[1:-1]})", value) for key, value in sorted(values.items()) if key.startswith("["))


def messages_in(file: Any) -> Iterator[Descriptor]:
    """Gives the messages of a file's descriptor, the outer ones first, without the entries of maps."""
    found = reached(file.message_types_by_name.values(), lambda one: one.nested_types, lambda one: one.full_name)
    return (one for one in found if not one.GetOptions().map_entry)
