"""Says what is wrong with a schema, and where."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

import jsonschema_rs
from jsonschema_rs import ValidationError, Validator

from eventbook.model.errors import fault_at
from eventbook.model.finding import Finding
from eventbook.model.suggest import did_you_mean
from eventbook.model.words import Phrase
from eventbook.schemas.json_schema.definition import Definition
from eventbook.schemas.json_schema.keywords import TYPES
from eventbook.schemas.validator import META_SCHEMA, describe


@cache
def _meta_validator() -> Validator:
    return jsonschema_rs.Draft202012Validator({"$ref": META_SCHEMA}, offline=True)


def schema_faults(definition: Definition) -> Iterator[Finding]:
    """Says where a normalised schema is not a schema at all."""
    if not isinstance(definition.node, dict | bool):
        message = "This is empty." if definition.node is None else "This is not a schema: a schema is a mapping."
        yield fault_at(definition.location, "invalid-schema", message)
    elif not _meta_validator().is_valid(definition.node):
        for error in _meta_validator().iter_errors(definition.node):
            node: Any = definition.node
            where = definition.location
            for step in error.instance_path:
                node = node[step]
                where = definition.places.get(id(node)) or where.at(step)
            keyword = next((step for step in reversed(where.pointer) if isinstance(step, str)), "schema")
            message, remedy = _explain_fault(keyword, node, error)
            shown = json.dumps(node, ensure_ascii=False)[:80]
            wording = Phrase(message, keyword=keyword, value=shown, cause=describe(error))
            yield fault_at(where, "invalid-schema", wording, remedy)


def _explain_fault(keyword: str, value: Any, error: ValidationError) -> tuple[str, str | None]:
    if keyword == "type" and error.kind.name == "anyOf":
        remedy = did_you_mean(str(value), TYPES, f"Use {', '.join(TYPES)}, or a list of different ones.")
        has_null = value is None or (isinstance(value, list) and None in value)
        return "{value} is not a JSON Schema type.", 'Write "null" in quotes.' if has_null else remedy
    if keyword == "required" and isinstance(value, bool):
        return "`required` is {value}, but must be a list.", "List the field's name in its parent's `required`."
    if error.kind.name == "type" and set(error.kind.value) == {"boolean", "object"}:
        return "`{keyword}` is {value}, but must be a schema.", "Write a mapping, such as `{type: string}`."
    return "`{keyword}` is {value}, but {cause}.", None
