"""The parts of the document share these pieces."""

import re
from collections.abc import Mapping
from typing import Any

from eventbook.model.event import Event
from eventbook.model.resources import SET_ASIDE, extensions
from eventbook.render.names import key
from eventbook.schemas.embedding import holds_reference

Object = dict[str, Any]
KAFKA_BINDING = {"bindingVersion": "0.5.0"}
_EXTENSION = re.compile(r"x-(?!parser-)[A-Za-z0-9._-]+")


def stated(members: Object) -> Object:
    """Leaves out what is unstated or empty."""
    return {name: value for name, value in members.items() if value or value == 0}


def extended(members: Object, own: Mapping[str, Any]) -> Object:
    """Gives what is stated, then the user's own `x-` keys, except those that tools would take for a reference."""
    built = stated(members)
    for name, value in own.items():
        if holds_reference(value):
            continue
        if name not in members and name != SET_ASIDE and _EXTENSION.fullmatch(name):
            built[name] = value
        else:
            built.setdefault(SET_ASIDE, {})[name] = value
    return built


def message_key(event: Event) -> str:
    return f"{key(event.type)}.v{event.version}"


def placeholders(template: str, described: Mapping[str, Any]) -> Object:
    """Makes a parameter for each `{name}` in an address."""
    return {
        name: extended(_known(described.get(name, {})), extensions(described.get(name, {})))
        for name in re.findall(r"\{(.+?)\}", template)
    }


def _known(parameter: Mapping[str, Any]) -> Object:
    known = {name: value for name, value in parameter.items() if not name.startswith("x-")}
    return known | ({"enum": list(dict.fromkeys(known["enum"]))} if "enum" in known else {})
