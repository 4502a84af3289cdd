"""Finds what an imported event's schemas say of secrets, before any of them is loaded."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import unquote

from eventbook.importers.model import PROTOBUF, SHARED, Imported, ImportedSchema
from eventbook.importers.proto_outline import outline_of
from eventbook.importers.values import as_list, mapping, scalar
from eventbook.model.graph import reached
from eventbook.model.secrets import without_secrets

_Part = tuple[Any, Any]
"""A part of a schema comes with the whole schema that its references start from."""


class Hints(NamedTuple):
    passwords: set[str]
    """Holds the names of the fields with the format `password`."""
    members: set[str]
    """Holds the values that an enum lists. They are no secret, whatever their field is called."""


def hints_in(imported: Imported, schemas: Sequence[ImportedSchema]) -> Hints:
    def same_field(part: _Part) -> Iterator[_Part]:
        node, whole = mapping(part[0]), part[1]
        yield from ((one, whole) for key in ("allOf", "anyOf", "oneOf", "items") for one in as_list(node.get(key)))
        if (reference := scalar(node.get("$ref"))).startswith("#"):
            yield _pointed_at(whole, reference), whole
        elif shared := imported.shared.get(reference.removeprefix(SHARED)):
            yield shared.content, shared.content

    def is_password(field: _Part) -> bool:
        parts = reached([field], same_field, key=lambda part: id(part[0]))
        return any(mapping(node).get("format") == "password" for node, _ in parts)

    schemas_used = [*schemas, *imported.reachable(schemas).values()]
    contents = [schema.content for schema in schemas_used]
    nodes = [(node, whole) for whole in contents for node in reached([whole], _inside) if isinstance(node, dict)]
    listed = (one for node, _ in nodes for key in ("enum", "const", "symbols") for one in as_list(node.get(key)))
    members = {one for one in listed if isinstance(one, str) and without_secrets(one) == one}
    texts = (one.content for one in schemas_used if one.suffix == PROTOBUF and not one.is_link)
    members |= {value for text in texts for value in outline_of(text).enum_values}
    if not any(node.get("format") == "password" for node, _ in nodes):
        return Hints(set(), members)
    fields = ((name, (one, whole)) for node, whole in nodes for name, one in mapping(node.get("properties")).items())
    return Hints({name for name, field in fields if is_password(field)}, members)


def _inside(value: Any) -> Iterator[Any]:
    children = value if isinstance(value, list) else mapping(value).values()
    return (child for child in children if isinstance(child, dict | list))


def _pointed_at(value: Any, reference: str) -> Any:
    for step in unquote(reference).split("/")[1:]:
        steps = {str(index): one for index, one in enumerate(value)} if isinstance(value, list) else mapping(value)
        value = steps.get(step.replace("~1", "/").replace("~0", "~"))
    return value
