"""Tells from a subject's name and its schema which events it holds, and on which topic."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from eventbook.importers.proto_outline import outline_of
from eventbook.importers.readers.avro_files import is_avro, own_types
from eventbook.importers.readers.file_names import package_version
from eventbook.importers.readers.proto_messages import events_in, message_for, uses_in
from eventbook.importers.values import as_list, mapping, scalar
from eventbook.loading.forms import fold
from eventbook.model.registry import without_context
from eventbook.model.version import Version

KEY, VALUE = "-key", "-value"
_TYPE_FIELDS = ("eventtype", "type", "detailtype", "eventname")
_VERSION_FIELDS = ("eventversion", "schemaversion", "version")
_LONGEST_NAME = 200


class Record(NamedTuple):
    """This is a message as its schema describes it."""

    full_name: str = ""
    """A serializer's record name strategies use this."""
    name: str = ""
    version: Version | None = None
    description: str = ""
    fields: tuple[str, ...] = ()
    states_version: bool = False
    """Each of its messages says its version, so the subject may hold other versions of the event too."""


class Naming(NamedTuple):
    strategy: str | None
    topic: str | None
    name: str
    version: Version | None


def naming_of(subject: str, record: Record) -> Naming:
    subject, strategy, topic = without_context(subject), None, None
    if subject == record.full_name:
        strategy = "record"
    elif record.full_name and subject.endswith(f"-{record.full_name}"):
        strategy, topic = "topic-record", subject.removesuffix(f"-{record.full_name}")
    elif subject.endswith(VALUE):
        strategy, topic = "topic", subject.removesuffix(VALUE)
    own, version = _split(topic or subject)
    return Naming(strategy, topic, (record.name or own)[:_LONGEST_NAME], record.version or version)


def _split(name: str) -> tuple[str, Version | None]:
    """`orders.v2` gives `orders` and 2. A number without a `v` is part of the name, as in `shard-2`."""
    found = re.fullmatch(r"(.+?)(?:[-_.][vV]|(?<=[a-z0-9])V)([0-9]{1,9}(?:\.[0-9]{1,9}){0,3})", name, re.DOTALL)
    return (found[1], Version.parse(found[2])) if found else (name, None)


def _named(full_name: str, description: str, fields: tuple[str, ...]) -> Record:
    package, _, last = full_name.rpartition(".")
    name, version = _split(last)
    return Record(full_name, name, version or package_version(package), description, fields)


def avro_record(schema: Any) -> Record:
    if not is_avro(schema):
        return Record()
    fields = tuple(scalar(mapping(one).get("name")) for one in as_list(schema.get("fields")))
    return _named(own_types(schema)[0], scalar(schema.get("doc")), fields)


def json_record(schema: Any) -> Record:
    """An envelope that fixes its type and version names the event better than a title does."""
    parts = [mapping(schema), *map(mapping, as_list(mapping(schema).get("allOf")))]
    fields = {name: mapping(one) for part in parts for name, one in mapping(part.get("properties")).items()}
    listed = ((fold(name), as_list(one.get("const", one.get("enum")))) for name, one in fields.items())
    fixed = {name: values[0] for name, values in listed if len(values) == 1}
    title = scalar(parts[0].get("title"))
    stated = next((fixed[key] for key in _TYPE_FIELDS if isinstance(fixed.get(key), str)), "")
    version = next(filter(None, (Version.in_message(fixed.get(key)) for key in _VERSION_FIELDS)), None)
    name, in_title = _split(title)
    description = scalar(parts[0].get("description"))
    return Record(title, stated or name, version or in_title, description, tuple(fields), bool(version))


def protobuf_records(text: str, subject: str) -> Iterator[Record]:
    """A subject holds a whole file. Unless something picks one message, each that can be an event is one."""
    outline, subject = outline_of(text), without_context(subject)
    named = [one for one in outline.messages if f"-{subject}".endswith(f"-{one.full_name}")]
    if not named and (chosen := message_for(outline, [_split(subject.removesuffix(VALUE))[0]])):
        named = [one for one in outline.messages if one.full_name == chosen]
    for one in named or events_in(outline, uses_in([outline]), is_imported=False) or outline.messages[:1]:
        yield _named(one.full_name, one.comment, tuple(one.fields))
