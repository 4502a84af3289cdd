"""Implements `Exporter` for JSON Schema."""

import json
from collections.abc import Hashable, Mapping
from functools import partial
from typing import Any

from eventbook.files.json_writer import one_line, schema_json
from eventbook.model import paths
from eventbook.model.event import Envelope
from eventbook.model.schema import Schema
from eventbook.schemas.exports import Exported, Wanted
from eventbook.schemas.flatten import past_limit
from eventbook.schemas.json_schema.codec import STANDS_FOR, JsonSchemaCodec
from eventbook.schemas.json_schema.definition import WRAPPER, Definition
from eventbook.schemas.json_schema.exported.bundle import (
    Bundle,
    as_object,
    is_reference,
    key_of,
    with_condition,
    with_references,
)
from eventbook.schemas.json_schema.exported.closing import DECLARED, closed
from eventbook.schemas.json_schema.exported.merging import merged
from eventbook.schemas.json_schema.exported.naming import name_of_definition, named
from eventbook.schemas.json_schema.exported.portable import for_generators, portable
from eventbook.schemas.json_schema.exported.routing import conditions
from eventbook.schemas.json_schema.keywords import DEFINITIONS, Node, is_closed, map_subschemas, members
from eventbook.schemas.json_schema.opening import Above, Opener, Routes
from eventbook.schemas.json_schema.schema import JsonSchema
from eventbook.schemas.json_schema.undeclared import top_place
from eventbook.schemas.validator import META_SCHEMA

_LEFT_OUT = frozenset({"discriminator", "examples", "example", "$comment"})
"""The first has been turned into plain keywords already. The others bear on no message, and may hold personal data."""


def for_tools(wanted: Wanted) -> Exported:
    """The file does not end in `.schema.json`, since quicktype names the root after it."""
    try:
        return _written(f"{wanted.name}.json", _for_tools(wanted))._replace(type_name=wanted.name)
    except RecursionError:
        raise past_limit(wanted.schema.location, "Its parts are nested too deeply to be exported.") from None


def for_catalog(name: str, schema: Schema) -> Exported:
    assert isinstance(schema, JsonSchema)
    others = [one for one in schema.used if one is not schema.root]
    references = {one.key: f"{DEFINITIONS}{number}" for number, one in enumerate(others, 1)} | {schema.root.key: "#"}

    def written(node: Any) -> Any:
        return with_references(_as_read(node), references.__getitem__)

    definitions = {str(number): written(one.node) for number, one in enumerate(others, 1)}
    root = as_object(written(schema.root.node)) | {STANDS_FOR: JsonSchemaCodec(schema).digests}
    return _written(f"{name}.schema.json", root | ({"$defs": definitions} if definitions else {}))


def _written(file: str, schema: Node) -> Exported:
    return Exported({file: schema_json({"$schema": META_SCHEMA} | schema) + "\n"}, file)


def _as_read(node: Any) -> Any:
    """Leaves out `x-` keys too, since a classification needs the catalog's levels."""
    if not isinstance(node, dict):
        return node
    kept = {key: value for key, value in node.items() if key not in _LEFT_OUT and not key.startswith("x-")}
    return map_subschemas(kept, _as_read) if kept or not node else {"$comment": "Any value."}  # `{}` would mean less


def _for_tools(wanted: Wanted) -> Node:
    schema, event = wanted.schema, wanted.event
    assert isinstance(schema, JsonSchema)
    used = {one.key: one for one in (*schema.used, *_definitions_of(wanted.others.envelope))}
    opener = _Opener({key: one.node for key, one in used.items()})
    start = {"$ref": DEFINITIONS + schema.root.key}
    routes = frozenset(map(paths.parse, event.open_enums if event else ()))
    root = opener.open(start, routes) if wanted.is_tolerant else start
    extra = list(conditions(wanted, lambda envelope: opener.open(_definitions_of(envelope)[0].node)))
    whole = {"allOf": [root, *extra]}
    bundle = Bundle(whole, opener.needed_by(whole))
    origins = {key: opener.origins.get(key, key) for key in bundle.definitions}
    bundle = _without_twins(bundle, origins).changed(portable)
    root, *extra = bundle.root["allOf"]
    tests = Bundle({"allOf": extra}, bundle.definitions).pruned()
    bundle = merged(Bundle(root, bundle.definitions))
    if not wanted.is_tolerant and not all(is_closed(one.node) for one in schema.used if one.key != WRAPPER):
        top = top_place(schema.root.node, schema.definitions, schema.layout)
        bundle = closed(bundle, top, schema.location, lambda node: portable(_as_read(node)))
    bundle = Bundle(bundle.root, {**tests.definitions, **bundle.definitions})
    names = {key: _name(key, used.get(origins.get(key, "")), wanted) for key in bundle.definitions}
    root, own_key = _followed(bundle)
    if own_key and not extra:
        names[own_key] = wanted.name
    for condition in extra:
        root = with_condition(root, condition)
    if event and event.envelope and event.root and event.root.description:
        root = root | {"description": event.root.description}  # and not that of every message's envelope
    payload = paths.parse(event.envelope.payload) if event and event.envelope else ()
    bundle = Bundle(root, bundle.definitions).changed(for_generators)
    return named(bundle, wanted.name, names, tuple(map(str, payload)))


def _definitions_of(envelope: Envelope | None) -> list[Definition]:
    return list(envelope.schema.used) if envelope and isinstance(envelope.schema, JsonSchema) else []


def _followed(bundle: Bundle) -> tuple[Any, str | None]:
    """Gives the schema that the root's references lead to, and its key."""
    node, key = bundle.root, None
    words: Node = {}
    while is_reference(node):
        key, words = key_of(node), node | words
        node = bundle.definitions[key]
    return as_object(node) | {word: words[word] for word in words if word != "$ref"}, key


def _name(key: str, origin: Definition | None, wanted: Wanted) -> str:
    """A type from a shared file has its own name, and one from the event's own file has the event's before it."""
    if key.startswith(DECLARED) or origin is None:
        return f"{wanted.name}DeclaredFields"
    if origin.location == wanted.schema.location:
        return f"{wanted.name}{'Payload' if wanted.event and wanted.event.envelope else 'Node'}"
    own = name_of_definition(origin.location, origin.node) or "Type"
    return wanted.name + own if origin.location.file == wanted.schema.location.file or own == wanted.name else own


class _Opener(Opener):
    """An open enum loses its members, which whoever writes the consumer still needs to know."""

    def open(self, node: Any, routes: Routes = frozenset(), above: Above = frozenset()) -> Any:
        opened = super().open(node, routes, above)
        if not isinstance(node, dict) or not (known := members(node)) or members(opened):
            return opened
        note = f"More values may come. Known so far: {', '.join(map(one_line, known))}."
        kinds = opened["type"]
        opened["type"] = kinds[0] if isinstance(kinds, list) and len(kinds) == 1 else kinds
        return opened | {"description": f"{node.get('description', '')} {note}".lstrip()}


def _without_twins(bundle: Bundle, origins: Mapping[str, str]) -> Bundle:
    """A definition is opened once for each way to it. Those that came out the same become one type again."""
    kinds: Mapping[str, Hashable] = origins
    while len(set(kinds.values())) < len(kinds):
        first = {kind: key for key, kind in reversed(list(kinds.items()))}
        same = {key: DEFINITIONS + first[kind] for key, kind in kinds.items()}
        joined = bundle.changed(partial(with_references, reference_to=same.__getitem__))
        kinds = {key: (same[key], json.dumps(node)) for key, node in joined.definitions.items()}
        if len(set(kinds.values())) == len(first):
            return joined.pruned()
    return bundle
