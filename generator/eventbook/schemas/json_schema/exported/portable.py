"""Rewrites what validators disagree on, or refuse to compile, without changing what eventbook accepts."""

import re
from typing import Any

from eventbook.model.json_values import json_type
from eventbook.schemas.embedding import holds_reference
from eventbook.schemas.json_schema.exported.bundle import with_condition
from eventbook.schemas.json_schema.keywords import BOUNDS, HOLDS_DATA, HOLDS_SCHEMAS, Node, map_subschemas
from eventbook.schemas.validator import compile_schema

_KEPT = (HOLDS_DATA | HOLDS_SCHEMAS | {"$ref"}) - {"examples", "$comment", "contentSchema"}
_CHECKED_FORMATS = frozenset(
    {"date", "date-time", "time", "duration", "email", "idn-email", "hostname", "idn-hostname", "ipv4", "ipv6", "uuid"}
    | {"uri", "uri-reference", "iri", "iri-reference", "uri-template", "json-pointer", "relative-json-pointer", "regex"}
)
"""eventbook ignores any other, such as `int32` or `url`, where another validator may check it or refuse it."""
_OF_SCALARS = frozenset({"type", "enum", "format", *BOUNDS})
_TIME = r"[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]+)?([Zz]|[+-][0-9]{2}:[0-9]{2})$"
_SPELLINGS = {
    "date-time": "^[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt]" + _TIME,
    "time": "^" + _TIME,
    "uuid": "^[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}$",
    "uri-reference": '^([A-Za-z][A-Za-z0-9+.-]*:[^"]*|[^:/?#"]*([/?#][^"]*)?)$',
}
"""Some validators also take a space for the `T`, an offset such as `+0100`, `urn:uuid:`, or a colon with no scheme."""
_IDLE_WITHOUT = {"then": "if", "else": "if", "minContains": "contains", "maxContains": "contains"}
_PATTERN_PART = re.compile(r"\[(?>\\.|[^\]\\])*+\]|\\.|\]", re.DOTALL)
_MAY_BE_ESCAPED = frozenset("^$\\.*+?()[]{}|/")
_ANCHORS = {"A": "^", "z": "$", "Z": "$"}


def portable(node: Any) -> Any:
    if not isinstance(node, dict):
        return node
    out = map_subschemas({key: value for key, value in node.items() if _has_effect(key, node)}, portable)
    if "pattern" in out:
        out["pattern"] = _pattern(out["pattern"])
    if "patternProperties" in out:
        patterns = {_pattern(key): child for key, child in out["patternProperties"].items()}
        if len(patterns) == len(out["patternProperties"]):
            out["patternProperties"] = patterns
    if out.get("enum") == []:
        del out["enum"]
        out["not"] = {}
    elif len(out.get("enum", ())) == 1 and "const" not in out:
        [out["const"]] = out.pop("enum")
    return only_the_constant(out)


def only_the_constant(node: Node) -> Node:
    """Other checks say nothing more beside a constant that passes them, and quicktype fails on a list of types."""
    if "const" not in node:
        return node
    checks = {keyword: value for keyword, value in node.items() if keyword in _OF_SCALARS}
    if not compile_schema(checks).is_valid(node["const"]):
        return node
    return {"type": json_type(node["const"])} | {key: value for key, value in node.items() if key not in checks}


def for_generators(node: Any) -> Any:
    """Puts in a condition what a generator would make unsound code of."""
    if not isinstance(node, dict):
        return node
    out = _with_plain_keys(map_subschemas(node, for_generators))
    # Beside the format, a `pattern` would become a constraint on a date, which is no text.
    return with_condition(out, {"pattern": _SPELLINGS[out["format"]]}) if out.get("format") in _SPELLINGS else out


def _with_plain_keys(node: Node) -> Node:
    """TypeScript holds named fields to the type of the further keys, and Pydantic holds every key to a pattern."""
    fields, further = node.get("properties"), node.get("additionalProperties")
    has_patterns = bool(node.get("patternProperties")) and (further is not False or bool(fields))
    if "unevaluatedProperties" in node or not (has_patterns or (fields and isinstance(further, dict))):
        return node
    moved = {key: node[key] for key in ("patternProperties", "additionalProperties") if key in node}
    plain = {key: True if key in moved else value for key, value in node.items() if key != "patternProperties"}
    return with_condition(plain, ({"properties": dict.fromkeys(fields, True)} if fields else {}) | moved)


def _has_effect(keyword: str, node: Node) -> bool:
    if keyword == "format":
        return node[keyword] in _CHECKED_FORMATS
    if keyword == "default":
        return not holds_reference(node[keyword])
    return keyword in _KEPT and _IDLE_WITHOUT.get(keyword, keyword) in node


def _pattern(written: str) -> str:
    """JavaScript's Unicode mode, which Ajv uses, refuses a backslash before a character that needs none."""

    def unescaped(escape: str, needed: frozenset[str]) -> str:
        return escape if escape[1].isalnum() or escape[1] in needed else escape[1]

    def rewritten(match: re.Match[str]) -> str:
        part = match[0]
        if part.startswith("["):
            return re.sub(r"\\.", lambda inner: unescaped(inner[0], _MAY_BE_ESCAPED | {"-"}), part, flags=re.DOTALL)
        return r"\]" if part == "]" else _ANCHORS.get(part[1]) or unescaped(part, _MAY_BE_ESCAPED)

    return _PATTERN_PART.sub(rewritten, written)
