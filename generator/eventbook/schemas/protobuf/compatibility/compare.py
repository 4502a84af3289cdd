"""Walks two revisions of an event's message, and gives what differs as the gate takes it."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache, reduce
from typing import Any, NamedTuple

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import DecodeError

from eventbook.model import limits, paths
from eventbook.model.finding import NOTHING, Direction
from eventbook.model.schema import Edit, Incompatibility, Schema
from eventbook.schemas.protobuf.compatibility import names
from eventbook.schemas.protobuf.compatibility.difference import Difference
from eventbook.schemas.protobuf.compatibility.examples import Trial, along, decoded, parsed
from eventbook.schemas.protobuf.compatibility.messages import Compared, Fields, Messages, compared
from eventbook.schemas.protobuf.compatibility.revision import Revision
from eventbook.schemas.uses import uses


class _Found(NamedTuple):
    difference: Difference
    edit: Edit
    messages: Messages
    fields: Fields
    route: tuple[Fields, ...]


class Comparison:
    def __init__(self, old: Revision, new: Revision, *, in_json: bool) -> None:
        self._revisions, self._in_json = (old, new), in_json
        self._messages: dict[Messages, Compared] = {}

    def _compared(self, messages: Messages) -> Compared:
        if messages not in self._messages:
            self._messages[messages] = compared(messages, self._revisions, in_json=self._in_json)
        return self._messages[messages]

    @cached_property
    def _found(self) -> list[_Found]:
        old, new = root = self._revisions[0].root, self._revisions[1].root
        found = []
        if old.full_name != new.full_name:
            renamed = names.type_renamed(old, new, new)
            found.append(_Found(renamed, self._edit(renamed, ""), root, Fields(), ()))
        of = self._compared
        for messages, path, route in uses(root, lambda one: of(one).edges, lambda one: of(one).differences):
            for fields, one in of(messages).differences:
                found.append(_Found(one, self._edit(one, path), messages, fields, route))
        return found

    def _edit(self, one: Difference, path: str) -> Edit:
        field, where = reduce(paths.join, one.steps, path), self._revisions[1].location(one.at)
        affects = tuple(paths.join(path, name) for name in one.affects)
        return Edit(one.rule, field, one.wording, where, one.cause, affects, one.waiver_needs, one.tells_rename)

    @property
    def is_harmless(self) -> bool:
        """Fields may have been added, renamed or described anew, which their rows show."""
        return not self._found

    @property
    def only_adds(self) -> bool:
        """An old message is then a new one as it stands, also in JSON."""
        twins = (pair for one in self._messages.values() for pair in one.twins.items())
        return self.is_harmless and all(names.spellings(one) == names.spellings(other) for one, other in twins)

    def edits(self) -> list[Edit]:
        """A removal is among them even where it has a direction, since its waiver needs a reservation."""
        return [one.edit for one in self._found if not one.difference.harms or (one.fields.old and not one.fields.new)]

    def incompatibilities(
        self, direction: Direction, writer: Schema, samples: Iterable[Any], *, examples: bool
    ) -> Iterator[Incompatibility]:
        side = 0 if direction == "backward" else 1
        root = self._revisions[side].root
        starts = (received(one, root, root) for one in samples if writer.accepts(one))
        start = cache(lambda: next(starts, None))
        harmful = ((one, harm) for one in self._found if (harm := one.difference.harms.get(direction)))
        for index, (one, harm) in enumerate(harmful):
            shown = self._trial(one, side).first_to_show(harm) if examples else None
            example = NOTHING
            if shown and index < limits.EXAMPLES:
                route = [field for fields in one.route if (field := fields[side])]
                example = along(start(), root, route, shown[0], harm)
            old_at = self._revisions[0].location(one.fields.old or one.messages[0])
            reader_at, writer_at = (old_at, one.edit.location) if side else (one.edit.location, old_at)
            yield Incompatibility(
                "new-values" if one.edit.rule == "enum-value-added" else "refused",
                one.edit.field,
                harm.cause,
                example if example is NOTHING or harm.is_unlisted or writer.accepts(example) else NOTHING,
                reader_at,
                writer_at,
                misread=shown[1] == "misread" if shown else not harm.is_refused,
                edit=one.edit,
            )

    def _trial(self, one: _Found, side: int) -> Trial:
        twins = self._compared(one.messages).twins
        return Trial(one.messages[side], one.messages[1 - side], twins, one.fields[1 - side], self._in_json)


@lru_cache(maxsize=1)
def comparison(old: Revision, new: Revision, *, in_json: bool) -> Comparison:
    """The gate asks several questions of one pair in a row."""
    return Comparison(old, new, in_json=in_json)


def received(message: Any, writer: Descriptor, reader: Descriptor) -> Any:
    """Gives a message in JSON as the reader has it after the binary encoding, or unchanged if it does not get there."""
    try:
        read = decoded(parsed(message, writer), reader)
        return json_format.MessageToDict(read, preserving_proto_field_name=True, descriptor_pool=reader.file.pool)
    except (json_format.Error, DecodeError, TypeError, ValueError):
        return message
