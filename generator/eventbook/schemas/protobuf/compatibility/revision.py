"""A revision is an event's message with all that its files declare."""

from typing import Any, NamedTuple

from google.protobuf.descriptor import Descriptor, EnumValueDescriptor, FieldDescriptor
from google.protobuf.descriptor_pb2 import FeatureSet

from eventbook.model.location import Location
from eventbook.schemas.protobuf.declarations import Declarations, Declared


class Revision(NamedTuple):
    root: Descriptor
    declarations: Declarations

    def location(self, declared: Declared | EnumValueDescriptor) -> Location:
        """What is well known has no file here, and is placed at the event's message."""
        if isinstance(declared, EnumValueDescriptor):
            file, name = self.declarations.file_of(declared.type), f"{declared.type.full_name}.{declared.name}"
        else:
            file, name = self.declarations.file_of(declared), declared.full_name
        return file.location_of(name) if file else self.declarations.compiled.main.location_of(self.root.full_name)

    def text_around(self, declared: Declared) -> tuple[str, str | None]:
        """Where it is equal in two revisions, only the types that the declaration names can differ."""
        file = self.declarations.file_of(declared)
        return declared.full_name, file.text if file else None

    def has_editions(self, message: Descriptor) -> bool:
        file = self.declarations.file_of(message)
        return bool(file and file.proto.syntax == "editions")

    def checks_utf8(self, field: FieldDescriptor) -> bool:
        """The runtime keeps a field's resolved features to itself. This one is set on a field or on a file."""
        file = self.declarations.file_of(field)
        if not file or file.proto.syntax != "editions":
            return not file or file.proto.syntax == "proto3"
        declaration: Any = file.proto
        pointer = self.location(field).pointer
        for number, index in zip(pointer[::2], pointer[1::2], strict=True):
            declaration = getattr(declaration, declaration.DESCRIPTOR.fields_by_number[number].name)[index]
        stated = (one.options.features.utf8_validation for one in (declaration, file.proto))
        return next(filter(None, stated), FeatureSet.VERIFY) == FeatureSet.VERIFY
