"""Avro is registered as one self-contained schema, which is what generated classes carry and serializers look up."""

from collections.abc import Mapping
from typing import Any

from msgspec.json import encode

from eventbook.files.document import Document
from eventbook.model.errors import FindingsError
from eventbook.model.json_values import same_json
from eventbook.model.schema import Schema
from eventbook.model.writers import WriterSchema
from eventbook.schemas.avro.bundle import bundle
from eventbook.schemas.avro.schema import AvroSchema
from eventbook.schemas.avro.types import Type, reachable
from eventbook.schemas.avro.writers import parsed
from eventbook.schemas.registration import Registered, Registrar


class AvroRegistrar(Registrar):
    def record_name(self, schema: Schema, event_type: str) -> str | None:
        assert isinstance(schema, AvroSchema)
        return schema.root.name or None

    def registered(self, schema: Schema, record_name: str | None) -> Registered:
        assert isinstance(schema, AvroSchema)
        return Registered(encode(bundle(schema.root)).decode(), schema.location)

    def stands_for(self, theirs: WriterSchema, schema: Schema) -> bool:
        """Theirs may refer to other subjects, or be a union of all the records on a topic."""
        assert isinstance(schema, AvroSchema)
        try:
            root = parsed(
                *(Document("", text, is_yaml=False).data for text in (theirs.text, *theirs.references.values()))
            )
        except (FindingsError, RecursionError):
            return False
        candidates = [*([root] if theirs.references else []), *(root.parts if root.kind == "union" else ())]
        ours = _spelt_out(schema.root)
        return any(same_json(_spelt_out(one), ours) for one in candidates)


def _spelt_out(root: Type) -> list[object]:
    """Gives each type's attributes and its place among the others, however its name and namespace are written."""
    types = list(reachable(root))
    numbers = {one: index for index, one in enumerate(types)}

    def attributes(written: Mapping[str, Any], *spellings: str) -> dict[str, Any]:
        return {key: value for key, value in written.items() if key not in spellings and value is not None}

    def use(type_: Type) -> object:
        return numbers[type_] if type_.written or type_.parts else type_.kind

    return [
        [
            one.kind,
            one.name,
            attributes(one.written, "type", "name", "namespace", "fields", "items", "values"),
            [use(part) for part in one.parts],
            [[attributes(own.written, "type"), "default" in own.written, use(own.type)] for own in one.fields.values()],
        ]
        for one in types
    ]
