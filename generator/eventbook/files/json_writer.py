"""Writes JSON that is laid out for readers and for diffs."""

import re
from json.encoder import encode_basestring
from typing import Any

from msgspec import Raw
from msgspec.json import Encoder, format

from eventbook.files.digits import WrittenNumber


def _own_digits(value: Any) -> Raw:
    if not isinstance(value, WrittenNumber):
        raise TypeError(f"{type(value).__name__} is not a JSON value")
    return Raw(value.text.encode())


_encode = Encoder(enc_hook=_own_digits).encode
_HOLDS_FIELDS = re.compile(rb'"(?:properties|fields)":')


def compact(value: Any) -> bytes:
    return _encode(value)


def one_line(value: Any) -> str:
    return format(_encode(value), indent=0).decode()


def sample_json(value: Any) -> str:
    return format(_encode(value), indent=2).decode()


def json_file(value: Any) -> str:
    return sample_json(value) + "\n"


def schema_json(value: Any, indent: str = "") -> str:
    """Writes a schema with each field that holds no others on one line."""
    if indent and not (type(value) is dict and "properties" in value):
        compact = _encode(value)
        if not _HOLDS_FIELDS.search(compact):
            return format(compact, indent=0).decode()
    inner = indent + "  "
    if type(value) is list:
        return spread("[]", [schema_json(item, inner) for item in value], indent)
    if type(value) is not dict:
        return one_line(value)
    members = []
    for key, item in value.items():
        if type(item) is str:
            text = encode_basestring(item)
        elif key in ("properties", "$defs") and type(item) is dict:
            deeper = inner + "  "
            fields = [f"{encode_basestring(name)}: {schema_json(one, deeper)}" for name, one in item.items()]
            text = spread("{}", fields, inner)
        elif key == "fields" and type(item) is list:
            text = spread("[]", [schema_json(one, inner + "  ") for one in item], inner)
        else:
            text = schema_json(item, inner)
        members.append(f"{encode_basestring(key)}: {text}")
    return spread("{}", members, indent)


def spread(brackets: str, members: list[str], indent: str = "") -> str:
    separator = f",\n{indent}  "
    return f"{brackets[0]}\n{indent}  {separator.join(members)}\n{indent}{brackets[1]}" if members else brackets
