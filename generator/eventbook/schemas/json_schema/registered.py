"""JSON Schema is registered as one self-contained schema, since not every registry has references for it."""

from typing import Any

from msgspec.json import encode

from eventbook.model.schema import Schema
from eventbook.model.writers import WriterSchema
from eventbook.schemas.json_schema.definition import WRAPPER
from eventbook.schemas.json_schema.keywords import draft_of
from eventbook.schemas.json_schema.reading.references import value_of
from eventbook.schemas.json_schema.schema import JsonSchema
from eventbook.schemas.registration import Registered, Registrar
from eventbook.schemas.validator import META_SCHEMA

MARK = "Published by eventbook."
"""It is part of every text that eventbook composes. To reword it would give each subject a new version."""
_ONLY_OURS = (b'"nullable":', b'"discriminator":')
"""eventbook turns these into plain keywords. Other validators would ignore them."""


class JsonRegistrar(Registrar):
    def record_name(self, schema: Schema, event_type: str) -> str | None:
        assert isinstance(schema, JsonSchema)
        return _title(schema.root.node) or event_type

    def registered(self, schema: Schema, record_name: str | None) -> Registered:
        assert isinstance(schema, JsonSchema)
        document = _whole_file(schema)
        if document is None or record_name not in (None, _title(document)):
            document = {**schema.bundle, "$schema": META_SCHEMA, "$comment": MARK}
            document |= {"title": record_name} if record_name else {}
        return Registered(encode(document).decode(), schema.location)

    def stands_for(self, theirs: WriterSchema, schema: Schema) -> bool:
        return False


def _title(node: Any) -> str | None:
    return node.get("title") if isinstance(node, dict) else None


def _whole_file(schema: JsonSchema) -> Any:
    """Gives the author's own file if any tool reads it as eventbook does, so that a serializer can look it up."""
    if schema.root.key == WRAPPER or schema.location.pointer or schema.dependencies:
        return None
    written = value_of(schema.location)
    if not isinstance(written, dict) or ("$schema" in written and not draft_of(written)):
        return None
    text = encode(written)
    return None if any(keyword in text for keyword in _ONLY_OURS) else written
