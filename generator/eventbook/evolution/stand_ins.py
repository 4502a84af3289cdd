"""Keeps the personal and secret values of samples out of reports, by putting stand-ins in their place."""

import re
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import permutations
from typing import Any, NamedTuple

from eventbook.evolution.field_names import FieldNames
from eventbook.model import paths
from eventbook.model.event import Event, FieldNote
from eventbook.model.field import Field, ValueType, find_field
from eventbook.model.finding import NOTHING
from eventbook.model.json_values import json_key, json_type
from eventbook.model.location import Location, Pointer, WholeFile
from eventbook.model.schema import Schema
from eventbook.model.secrets import REDACTED, Secret, replaced, secrets_in
from eventbook.model.sensitive import is_personal, is_secret
from eventbook.schemas.texts import FORMATS, matching, stretched

_BY_FORMAT = {
    "email": "person@example.com",
    "idn-email": "person@example.com",
    "date": "2000-01-01",
    "date-time": "2000-01-01T00:00:00Z",
    "uuid": "00000000-0000-4000-8000-000000000000",
    "uri": "https://example.com/",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
}
_SHORTEST_COPY = 4
"""A shorter text is too common to be taken for a copy of a personal value."""
_MOST_ROUNDS = 24
_MOST_MATCHES = 8


class _Value(NamedTuple):
    pointer: Pointer
    value: Any
    row: Field | None
    sensitive: bool
    is_key: bool = False


class _Marks(NamedTuple):
    """This is how one revision of an event classifies its message, or its headers."""

    rows: Mapping[str, Field]
    notes: Mapping[str, FieldNote]
    classification: str | None = None

    def field(self, path: str) -> Field | None:
        return find_field(self.rows, path)


class Sensitive:
    """This knows which values of an event's messages must not be shown. Any of `events` can mark a field so."""

    def __init__(self, events: Sequence[Event], personal: Collection[str], *, in_headers: bool = False) -> None:
        self._events, self._personal, self._in_headers = events, personal, in_headers

    def of_headers(self) -> "Sensitive":
        return Sensitive(self._events, self._personal, in_headers=True)

    @cached_property
    def _marks(self) -> list[_Marks]:
        if self._in_headers:
            return [_Marks({row.path: row for row in one.header_fields}, one.header_notes) for one in self._events]
        # A field that is renamed keeps its marks under the other name.
        both_ways = ((FieldNames.between(*two), two) for two in permutations(self._events, 2))
        events = [*self._events, *(names.event(*two) for names, two in both_ways if names)]
        return [_Marks(one.rows, one.notes, one.classification) for one in events]

    def disguised(self, sample: Any, schema: Schema) -> Any:
        """Gives the sample with stand-ins that `schema` accepts, or `NOTHING` if none are found."""
        message = schema.unwrapped(sample)
        hidden = self._hidden(message)
        keys = [Secret(one.pointer, None, f"key{index}", in_key=True) for index, one in enumerate(hidden) if one.is_key]
        choices = {one.pointer: _stand_ins(one) for one in hidden if not one.is_key}
        for _ in range(_MOST_ROUNDS):
            values = [Secret(pointer, None, own[0]) for pointer, own in choices.items()]
            refused = {one.pointer for one in schema.violations(replaced(message, values))}
            if not refused:
                result = replaced(message, [*values, *keys])
                return result if schema.accepts(result) else NOTHING
            blamed = [
                own for pointer, own in choices.items()
                if len(own) > 1 and any(pointer[:length] in refused for length in range(len(pointer) + 1))
            ]  # fmt: skip
            if not blamed:
                break
            for own in blamed:
                del own[0]
        return NOTHING

    def hides(self, path: str, value: Any) -> bool:
        """Tells whether any part of a value of the field at `path` must not be shown."""
        message = value
        for step in reversed(paths.parse(path)):
            is_item = step is paths.Each.ITEM or isinstance(step, int)
            position = step if isinstance(step, int) else 0
            message = [*[None] * position, message] if is_item else {step if isinstance(step, str) else "*": message}
        return bool(self._hidden(message))

    def quotes_a_schema(self, message: Any) -> bool:
        """Tells whether a sensitive field holds one of a schema's own `examples`, which may be as real as a sample."""
        hidden = self._hidden(message) if self._schema_examples else ()
        return any(json_key(one.value) in self._schema_examples for one in hidden if not (one.row and one.row.values))

    @cached_property
    def _schema_examples(self) -> set[Hashable]:
        sources = {row.location.file: row.location.source for one in self._marks for row in one.rows.values()}
        return {json_key(one) for source in sources.values() for one in _examples(source.data) if type(one) is not bool}

    def _hidden(self, message: Any) -> list[_Value]:
        """Gives the values of sensitive fields, the secrets in any text, and the copies of either in other fields."""
        as_a_whole = any(marks.classification in self._personal for marks in self._marks)
        values = list(self._values(message, (), "", "", looks_so=False, classified=as_a_whole))
        secrets = {(one.pointer, one.in_key) for one in secrets_in(message, is_message=True)}
        values = [one._replace(sensitive=True) if (one.pointer, one.is_key) in secrets else one for one in values]
        free = [one for one in values if isinstance(one.value, str) and not (one.row and one.row.values)]
        texts = {one.value for one in free if one.sensitive and not one.is_key and len(one.value) >= _SHORTEST_COPY}
        copy = re.compile("|".join(map(re.escape, texts)))
        copies = [one for one in free if texts and not (one.sensitive or one.is_key) and copy.search(one.value)]
        return [*(one for one in values if one.sensitive), *copies]

    def _values(
        self, value: Any, pointer: Pointer, path: str, parent: str, *, looks_so: bool, classified: bool
    ) -> Iterator[_Value]:
        name = next((step for step in reversed(pointer) if isinstance(step, str)), "")
        found = [(marks, marks.field(path)) for marks in self._marks]
        rows = [row for _, row in found if row]
        # A row that was found through a reused type has the classification of that type's first use, not of this one.
        inherits = any(path not in marks.rows for marks, _ in found) and classified
        noted = (marks.notes[path].classification for marks in self._marks if path in marks.notes)
        classified = inherits or any(one in self._personal for one in (*noted, *(row.classification for row in rows)))
        looks_so = looks_so or any(
            is_secret(row) or is_personal(row, parent) for row in rows or [_undeclared(name, value)]
        )
        if isinstance(value, dict):
            for key, item in value.items():
                below, here = paths.join(path, key), (*pointer, key)
                named = any((row := marks.field(below)) and row.name == key for marks in self._marks)
                is_data = not named and (looks_so or classified or key.find("@") > 0)
                yield _Value(here, key, None, is_data, is_key=True)
                yield from self._values(item, here, below, name, looks_so=looks_so, classified=classified)
        elif isinstance(value, list):
            for index, item in enumerate(value):
                placed = any(paths.join(path, index) in marks.rows for marks in self._marks)
                below = paths.join(path, index if placed else paths.Each.ITEM)
                yield from self._values(
                    item, (*pointer, index), below, parent, looks_so=looks_so, classified=classified
                )
        elif value is not None:
            yield _Value(pointer, value, rows[0] if rows else None, looks_so or classified)


def _undeclared(name: str, value: Any) -> Field:
    kind = json_type(value)
    return Field(name, "", name, name, (kind,), (ValueType(kind, kind),), kind, False, Location(WholeFile("")))


def _stand_ins(one: _Value) -> list[Any]:
    """Gives values to try in turn. They tell nothing of the real one but its type."""
    value, row = one.value, one.row
    if row and row.values:
        return [member for member in row.values if member is not None] or [None]
    if isinstance(value, bool):
        return [False, True]
    if not isinstance(value, str):
        bounds = [bound for keyword, bound in (row.constraints if row else ()) if keyword in ("minimum", "maximum")]
        return [0.5, 0, 1, *bounds] if json_type(value) == "number" else [0, 1, *bounds]
    rules = row.constraints if row else ()
    form = row.format if row and row.format else ""
    known = [text] if (text := _BY_FORMAT.get(form) or FORMATS.get(form)) else []
    patterned = [own for keyword, pattern in rules if keyword == "pattern" for own in matching(pattern)[:_MOST_MATCHES]]
    plain = [*known, REDACTED, *patterned]
    lengths = [length for keyword, length in rules if keyword in ("minLength", "maxLength", "size")]
    sized = [next(stretched(own, int(length))) for length in lengths for own in plain[:3]]
    return list(dict.fromkeys([*plain, *sized, *_BY_FORMAT.values()]))


def _examples(data: Any) -> Iterator[Any]:
    pending = [data]
    for one in pending:
        if isinstance(one, dict):
            yield from one["examples"] if isinstance(one.get("examples"), list) else ()
            pending += one.values()
        elif isinstance(one, list):
            pending += one
