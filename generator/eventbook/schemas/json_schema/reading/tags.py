"""Says in plain JSON Schema what a discriminator means: its property is required, and each variant has its values."""

import json
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from eventbook.model.json_values import json_key
from eventbook.model.vocabulary import letters_of
from eventbook.schemas.json_schema.keywords import Node
from eventbook.schemas.json_schema.rows.folding import Folding
from eventbook.schemas.json_schema.rows.shape import Shape

_NUMBER_OR_BOOLEAN = re.compile(r"-?(0|[1-9][0-9]{0,17})|true|false")


class Named(NamedTuple):
    schema: Any
    names: Sequence[str]
    is_parent: bool = False
    """It is the schema with the discriminator, sent as it is."""


def tagged(variants: Sequence[Named], tag: str, folding: Folding) -> tuple[list[Any], bool]:
    """Gives the variants, each held to its names, and says whether the tag now tells them all apart.

    A variant that lists values of its own keeps them, whatever it is named.
    """
    shapes = [folding.of(one.schema) for one in variants]
    tags = [folding.of(shape.children.get(tag, True)) for shape in shapes]
    uses = Counter(key for own in tags for key in set(map(json_key, own.values or ())))
    claimed: list[Hashable] = []
    schemas, is_complete = [], True
    for (schema, names, is_parent), shape, own in zip(variants, shapes, tags, strict=True):
        is_shared = own.values is None or any(uses[json_key(value)] > 1 for value in own.values)
        values = _values(names, own) if is_shared else []
        if values or not is_parent:
            schemas.append(_pinned(schema, tag, values) if values else schema)
            claimed += set(map(json_key, values or own.values or ()))
            is_complete &= bool(values or own.values) or "object" not in (shape.types or ("object",))
    return schemas, is_complete and len(claimed) == len(set(claimed))


def _values(names: Sequence[str], tag: Shape) -> list[Any]:
    if tag.values is not None:
        exact = [value for value in tag.values if _as_name(value) in names]
        return exact or [value for value in tag.values if letters_of(_as_name(value)) in map(letters_of, names)]
    if tag.types and "string" not in tag.types:  # a mapping's keys are always text
        return [json.loads(name) for name in names if _NUMBER_OR_BOOLEAN.fullmatch(name)]
    return list(names)


def _as_name(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _pinned(schema: Node, tag: str, values: list[Any]) -> Node:
    pin = {tag: {"enum": values} if len(values) > 1 else {"const": values[0]}}
    if "properties" in schema:
        schema["allOf"] = [*schema.get("allOf", ()), {"properties": pin}]
    else:
        schema["properties"] = pin
    return schema
