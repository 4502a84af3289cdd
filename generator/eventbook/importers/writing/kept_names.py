"""Keeps an event's name for as long as a folder has its Protobuf message.

A folder states no names, so they are worked out from files, messages and packages. A moved file or a new namesake
would give another, and the event would seem to be gone.
"""

from eventbook.importers.model import FOLDER_OF_SCHEMAS, PROTOBUF, Imported
from eventbook.importers.proto_outline import outline_of
from eventbook.importers.readers.proto_messages import message_for
from eventbook.model.grouping import grouped


def keep_names(earlier: Imported, fresh: Imported) -> None:
    """An event with a new name takes that of one which is gone, if these two alone have one message."""
    if fresh.kind != FOLDER_OF_SCHEMAS:
        return
    gone, new = _types_by_message(earlier, fresh), _types_by_message(fresh, earlier)
    pairs = {(was, now) for message in gone.keys() & new.keys() for was in gone[message] for now in new[message]}
    heirs = grouped(pairs)
    formerly = grouped((now, was) for was, now in pairs)
    for event in fresh.events:
        was = formerly.get(event.type, ())
        if len(was) == 1 and len(heirs[was[0]]) == 1:
            event.type = was[0]


def _types_by_message(source: Imported, other: Imported) -> dict[str, list[str]]:
    """Gives the event types that `other` lacks, by the full names of their messages."""
    known = {event.type for event in other.events}
    messages = (
        (schema.message or message_for(outline_of(source.text_of(schema)), [event.type]), event.type)
        for event in source.events
        if event.type not in known and (schema := event.schema) and schema.suffix == PROTOBUF
    )
    return grouped(one for one in messages if one[0])
