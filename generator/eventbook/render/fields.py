"""Writes the cells of a field table as Markdown."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from eventbook.files.json_writer import one_line
from eventbook.model import paths
from eventbook.model.event import Event, FieldNote
from eventbook.model.field import Field, Symbol
from eventbook.model.finding import NOTHING
from eventbook.render import prose
from eventbook.render.escape import code, text

_BOUNDS = {
    "minimum": "≥ {}",
    "maximum": "≤ {}",
    "exclusiveMinimum": "&gt; {}",
    "exclusiveMaximum": "&lt; {}",
    "multipleOf": "multiple of {}",
    "minLength": "length ≥ {}",
    "maxLength": "length ≤ {}",
    "minItems": "items ≥ {}",
    "maxItems": "items ≤ {}",
    "minContains": "matching items ≥ {}",
    "maxContains": "matching items ≤ {}",
    "minProperties": "fields ≥ {}",
    "maxProperties": "fields ≤ {}",
    "uniqueItems": "no repeated items",
}
_RANGES = {"minimum": ("maximum", ""), "minLength": ("maxLength", "length "), "minItems": ("maxItems", "items ")}
_LOWER = {upper: lower for lower, (upper, _) in _RANGES.items()}
_WORDS = {
    "pattern": "matches",
    "keyPattern": "keys match",
    "contentEncoding": "encoded as",
    "contentMediaType": "holds",
    "knownValues": "known values:",
    "excludedValues": "never",
    "exactlyOneOf": "has exactly one of",
    "atLeastOneOf": "has at least one of",
}


COLUMNS = ("path", "type", "required", "classification", "readers", "description")


def field_rows(
    rows: Sequence[Field],
    event: Event | None = None,
    columns: Sequence[str] = COLUMNS,
    notes: Mapping[str, FieldNote] | None = None,
    link: prose.Linker | None = None,
) -> str:
    """Gives the lines of a table, with the given columns. `notes` are the event's, unless given."""
    readers = _readers(event) if event else {}
    cells: Iterable[Sequence[str]] = _cells(rows, readers, notes or (event.notes if event else {}), link)
    if columns is not COLUMNS:
        cells = ([row[COLUMNS.index(column)] for column in columns] for row in cells)
    return "\n".join([f"| {' | '.join(row)} |" for row in cells])


def _cells(
    rows: Sequence[Field], readers: Mapping[str, str], notes: Mapping[str, FieldNote], link: prose.Linker | None
) -> Iterator[tuple[str, ...]]:
    for row in rows:
        path = row.path
        description = prose.cell(row.description, link)
        note = notes.get(path)
        if facts := field_facts(row, open_enum=note is not None and note.open_enum, link=link):
            description = f"{description}<br>{facts}" if description else facts
        if note and note.justification:
            reason = f"*Needed because:* {prose.cell(note.justification, link)}"
            description = f"{description}<br>{reason}" if description else reason
        required = "yes" if row.required else f"if {text(str(row.required_when))}" if row.required_when else "no"
        label = text(f"{row.label} ({row.format})" if row.format else row.label)
        level = text(row.classification) if row.classification else "not stated"
        yield code(path), label, required, level, readers.get(path, ""), description


def _readers(event: Event) -> dict[str, str]:
    """Names, by path, the services that a change there would reach, as `Subscription.reads` has it."""
    if not event.consumers:
        return {}
    wholly: dict[str, set[str]] = {}
    partly: dict[str, set[str]] = {}
    for one in event.consumers:
        for path in one.fields or ():
            row = event.field(path)
            wholly.setdefault(row.path if row else path, set()).add(one.service)
            for above in paths.ancestors(path):
                partly.setdefault(above, set()).add(one.service)
    anything = frozenset(one.service for one in event.consumers if one.fields is None)
    readers = {}
    unread = _named(frozenset(), anything)
    for path, row in event.rows.items():
        if inherited := wholly.get(row.parent or ""):
            wholly[path] = inherited.union(wholly.get(path, ()))
        if path in wholly or path in partly:
            readers[path] = _named(frozenset([*wholly.get(path, ()), *partly.get(path, ())]), anything)
        else:
            readers[path] = unread
    return readers


@lru_cache(maxsize=1024)
def _named(surely: frozenset[str], possibly: frozenset[str]) -> str:
    sure, unsure = (", ".join(map(text, sorted(names))) for names in (surely, possibly - surely))
    return "<br>".join(filter(None, (sure, unsure and f"possibly {unsure}"))) or "nobody"


def field_facts(row: Field, *, open_enum: bool = False, link: prose.Linker | None = None) -> str:
    """Words what the schema says of a field beyond its type and description."""
    facts = [] if row.number is None else [f"number {row.number}"]
    if row.deprecated:
        facts.append("**Deprecated**")
    if row.same_as is not None:
        target = code(row.same_as) if row.same_as else "the whole message"
        facts.append(f"same as {target}{', recursively' if row.recursive else ''}")
    if row.only_when and str(row.only_when) != str(row.required_when):  # or the row would say it twice
        facts.append(f"only if {text(str(row.only_when))}")
    if row.variants:
        facts.append(f"variants: {', '.join(dict.fromkeys(text(str(one)) for one in row.variants))}")
    if row.values is not None:
        nullable = "null" in row.types and None not in row.values
        listed = _symbols(row.symbols) or _listed(row.values, row.types[:-1] if nullable else row.types)
        lead = "one of" if len(row.values) > 1 or open_enum else "null or" if nullable else "always"
        facts.append(f"{lead} {listed}" if listed else "no value is allowed")
        if open_enum:
            facts.append("new values may appear")
    if row.constraints:
        facts += _constraints(row.constraints)
    if row.default is not NOTHING and row.values != (row.default,):
        facts.append(f"default {_listed([row.default], row.types)}")
    if row.presence == "explicit" and not (row.required or row.only_when):
        facts.append("may be unset")
    if any(one.description for one in row.symbols):
        notes = (f"{code(one.name)}: {prose.cell(one.description, link)}" for one in row.symbols if one.description)
        return "<br>".join([" · ".join(facts), *notes])
    return " · ".join(facts)


def _symbols(symbols: Sequence[Symbol]) -> str:
    return ", ".join(f"{code(one.name)} ({one.number}{', deprecated' if one.deprecated else ''})" for one in symbols)


def _constraints(constraints: Sequence[tuple[str, Any]]) -> Iterator[str]:
    bounds = dict(constraints) if len(constraints) > 1 else {}
    for keyword, value in constraints:
        if keyword in _RANGES and _RANGES[keyword][0] in bounds:
            most, noun = bounds[_RANGES[keyword][0]], _RANGES[keyword][1]
            yield f"{noun}{value}" if value == most else f"{noun}{value} to {most}"
        elif _LOWER.get(keyword) not in bounds:
            yield _constraint(keyword, value)


def _constraint(keyword: str, value: Any) -> str:
    if keyword in _BOUNDS:
        return _BOUNDS[keyword].format(value)
    values = value if isinstance(value, list | tuple) else [value]
    return f"{_WORDS.get(keyword) or text(keyword)} {_listed(values, ('string',))}"


def _listed(values: Sequence[Any], types: tuple[str, ...]) -> str:
    """Text is quoted only where it could be taken for another type."""
    bare = types == ("string",)
    return ", ".join([code(value if bare and value and type(value) is str else one_line(value)) for value in values])
