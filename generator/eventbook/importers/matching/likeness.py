"""Tells whether two messages on one topic, under different names, are one. A wrong join is worse than a missed one."""

import re
from typing import Any

from eventbook.importers.model import PROTOBUF, Imported, ImportedEvent
from eventbook.importers.proto_outline import outline_of
from eventbook.importers.values import as_list, mapping
from eventbook.model.vocabulary import words_in
from eventbook.rules.grammar import is_fact

_FILLER = {"event", "message", "msg", "payload", "dto", "schema"}
_LEADS = {"on", "handle", "send", "receive", "publish", "subscribe", "consume", "produce", "incoming", "outgoing"}
_NEGATIONS = {"no", "non", "not", "un", "never"}
_PACKAGE = re.compile(r"^([a-z]\w*\.){2,}(?=[A-Z])")
_HANDLER = re.compile(r".+:\w+:(Subscribe)?Message")  # FastStream names a message after its topic and its function

Fields = dict[str, list[Any]]
"""Holds the name of each field at any depth, with its value if it has only one."""


def are_alike(receiver: ImportedEvent, wanted: Fields, sender: ImportedEvent, given: Fields) -> bool:
    if any(fixed and given.get(name) and fixed != given[name] for name, fixed in wanted.items()):
        return False
    if 2 * len(wanted.keys() & given.keys()) < min(len(wanted), len(given)):
        return False
    short, long = sorted((_telling_words(receiver), _telling_words(sender)), key=len)
    if not short:
        return True
    if long[-len(short) :] == short:
        return _NEGATIONS.isdisjoint(long[: -len(short)])
    # The name of a payload's schema may say what it holds, and not what happened.
    return any(one.anonymous and not is_fact(one.name) for one in (receiver, sender))


def _telling_words(event: ImportedEvent) -> list[str]:
    if event.name == event.entry.get("topic") or _HANDLER.fullmatch(event.name):
        return []
    found = [word for word in words_in(_PACKAGE.sub("", event.name)) if word not in _FILLER]
    return found[1:] if len(found) > 1 and found[0] in _LEADS else found


def fields_of(event: ImportedEvent, source: Imported) -> Fields:
    if event.schema and event.schema.suffix == PROTOBUF:
        messages = outline_of(source.text_of(event.schema)).messages
        return {name: [] for one in messages if event.schema.message in ("", one.full_name) for name in one.fields}
    schemas = [event.schema] if event.schema else []
    nodes = [one.content for one in (*schemas, *source.reachable(schemas).values())]
    found: Fields = {}
    for node in nodes:
        nodes += node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    for node in map(mapping, reversed(nodes)):  # outermost last, so that it counts
        fields = {str(mapping(one).get("name")): one for one in as_list(node.get("fields"))}
        for name, field in (mapping(node.get("properties")) | fields).items():
            values = as_list(mapping(field).get("const", mapping(field).get("enum")))
            found[name] = values if len(values) == 1 else []
    return found
