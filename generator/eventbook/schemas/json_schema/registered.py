"""JSON Schema is registered as one self-contained schema, since not every registry has references for it."""

from typing import Any

from msgspec.json import encode

from eventbook.files.document import Document
from eventbook.files.editor import references_in, with_changes
from eventbook.model.errors import FindingsError
from eventbook.model.json_values import same_json
from eventbook.model.schema import Schema
from eventbook.model.writers import WriterSchema
from eventbook.schemas.files import Request
from eventbook.schemas.held_files import HeldFiles
from eventbook.schemas.json_schema.definition import WRAPPER
from eventbook.schemas.json_schema.keywords import DEFINITIONS, draft_of
from eventbook.schemas.json_schema.reader import JsonSchemaReader
from eventbook.schemas.json_schema.reading.references import value_of
from eventbook.schemas.json_schema.schema import JsonSchema
from eventbook.schemas.registration import Registered, Registrar
from eventbook.schemas.validator import META_SCHEMA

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
            document = {**schema.bundle, "$schema": META_SCHEMA}
            document |= {"title": record_name} if record_name else {}
        return Registered(encode(document).decode(), schema.location)

    def stands_for(self, theirs: WriterSchema, schema: Schema) -> bool:
        assert isinstance(schema, JsonSchema)
        try:
            if not theirs.references:  # their text may be the author's, where ours is composed
                own = None if schema.root.key == WRAPPER or schema.dependencies else value_of(schema.location)
                return same_json(Document("", theirs.text, is_yaml=False).data, own)
            return says_the_same(read_writer(theirs), schema)
        except FindingsError:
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


def read_writer(theirs: WriterSchema) -> JsonSchema:
    """A reference's name may be anything, so each becomes a file beside the schema's own."""
    paths = {name: f"{index}.json" for index, name in enumerate(theirs.references)}
    documents = []
    for path, text in (("main.json", theirs.text), *zip(paths.values(), theirs.references.values(), strict=True)):
        data = Document(path, text).data
        parts = ((pointer, *reference.partition("#")) for pointer, reference in references_in(data))
        links = {pointer: paths[uri] + mark + rest for pointer, uri, mark, rest in parts if uri in paths}
        documents.append(Document(path, encode(with_changes(data, links)).decode()))
    return JsonSchemaReader(HeldFiles(documents)).read(Request("main.json"))


def says_the_same(one: JsonSchema, other: JsonSchema) -> bool:
    """Compares definition by definition, whatever their keys, and whatever the order of their keywords."""
    pairs = [(one.root.node, other.root.node)]
    seen: set[tuple[str, str]] = set()
    for node, twin in pairs:
        links, twins = dict(references_in(node)), dict(references_in(twin))
        blanks = dict.fromkeys(links, "")
        if links.keys() != twins.keys() or not same_json(with_changes(node, blanks), with_changes(twin, blanks)):
            return False
        keys = {(links[at].removeprefix(DEFINITIONS), twins[at].removeprefix(DEFINITIONS)) for at in links} - seen
        pairs += [(one.definitions.get(key, key), other.definitions.get(own, own)) for key, own in keys]
        seen |= keys
    return True
