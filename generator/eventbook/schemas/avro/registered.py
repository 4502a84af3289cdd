"""Avro is registered as one self-contained schema, which is what generated classes carry and serializers look up."""

from msgspec.json import encode

from eventbook.model.schema import Schema
from eventbook.model.writers import WriterSchema
from eventbook.schemas.avro.bundle import bundle
from eventbook.schemas.avro.schema import AvroSchema
from eventbook.schemas.registration import Registered, Registrar


class AvroRegistrar(Registrar):
    def record_name(self, schema: Schema, event_type: str) -> str | None:
        assert isinstance(schema, AvroSchema)
        return schema.root.name or None

    def registered(self, schema: Schema, record_name: str | None) -> Registered:
        assert isinstance(schema, AvroSchema)
        return Registered(encode(bundle(schema.root)).decode(), schema.location)

    def stands_for(self, theirs: WriterSchema, schema: Schema) -> bool:
        return False
