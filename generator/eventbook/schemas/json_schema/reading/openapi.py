"""Finds the event's schema in an OpenAPI 3 document with no paths, as Amazon EventBridge's registry writes them."""

from typing import Any

from eventbook.model.graph import reached
from eventbook.model.location import Pointer

_SCHEMAS = ("components", "schemas")


def event_schema_in(document: Any) -> Pointer | None:
    """It is EventBridge's whole event, or else the one that no other refers to, or else the one in the title."""
    if not isinstance(document, dict) or "openapi" not in document or document.get("paths"):
        return None
    schemas = _mapping(_mapping(document.get("components")).get("schemas"))
    referred = {other for name, schema in schemas.items() for other in _names_referred_to(schema) if other != name}
    for candidates in (
        [name for name, schema in schemas.items() if "x-amazon-events-detail-type" in _mapping(schema)],
        [name for name in schemas if name == "AWSEvent"],
        [name for name in schemas if name not in referred],
        [name for name in schemas if name == _mapping(document.get("info")).get("title")],
    ):
        if len(candidates) == 1:
            return (*_SCHEMAS, candidates[0])
    return None


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _names_referred_to(schema: Any) -> set[str]:
    values = reached([schema], lambda one: one if isinstance(one, list) else _mapping(one).values())
    return {str(one["$ref"]).rpartition("/")[2] for one in values if "$ref" in _mapping(one)}
