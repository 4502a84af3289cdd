"""Reads eventbook's own file formats by the JSON Schemas in `formats/`, which editors use too.

Before validating, it tidies what people type where only one meaning is possible: an empty value, one value for a list,
another letter case, a number for text.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jsonschema_rs import ValidationError, Validator

from eventbook.files.document import Document
from eventbook.loading.dates import parse_date
from eventbook.loading.handles import parse_handle
from eventbook.model import paths
from eventbook.model.bad_value import BadValueError
from eventbook.model.duration import Duration
from eventbook.model.errors import FindingsError, fault_at
from eventbook.model.finding import Finding
from eventbook.model.location import Location, Pointer
from eventbook.model.suggest import did_you_mean
from eventbook.model.version import Version
from eventbook.model.words import Phrase, Words
from eventbook.schemas.validator import compile_schema, describe

FORMATS = Path(__file__).parent / "formats"
_PARSERS: dict[str, Callable[[Any], Any]] = {
    "path": paths.canonical,
    "version": lru_cache(Version.parse),
    "duration": lru_cache(Duration.parse),
    "date": parse_date,
    "handle": parse_handle,
}
_TYPE_NAMES = {"object": "a mapping of keys to values", "boolean": "true or false", "integer": "a whole number"}
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@cache
def format_schema(kind: str) -> dict[str, Any]:
    """`kind` is the name of a row in `model.resources.KINDS`."""
    schema: dict[str, Any] = json.loads((FORMATS / f"{kind}.schema.json").read_bytes())
    return schema


@cache
def _validator(kind: str) -> Validator:
    return compile_schema({**format_schema(kind), "$schema": "https://json-schema.org/draft/2020-12/schema"})


def fold(word: str) -> str:
    """Gives what stays of a fixed word when letter case and separators do not count."""
    return re.sub(r"[\s_-]+", "", word.casefold())


def read_form(document: Document, kind: str) -> dict[str, Any]:
    """Gives the file's values, with versions, durations, dates and paths parsed, or raises with every fault."""
    reader = _Reader(document)
    form: dict[str, Any] = reader.tidy({} if document.data is None else document.data, format_schema(kind), ())
    if not _validator(kind).is_valid(form):
        for error in _validator(kind).iter_errors(form):
            reader.explain(error, format_schema(kind))
    if reader.faults:
        raise FindingsError(reader.faults)
    for holder, key, value in reader.parsed:
        holder[key] = value
    return form


def placed(items: Sequence[Any], where: Location) -> Iterator[tuple[Any, Location]]:
    """Gives each item of a form's list with its place in the file, where empty items may stand between them."""
    written = paths.value_in(where.source.data, where.pointer) if items else None
    kept = [index for index, item in enumerate(written) if item is not None] if isinstance(written, list) else None
    return zip(items, map(where.at, kept or range(len(items))), strict=False)


class _Reader:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.faults: list[Finding] = []
        self.parsed: list[tuple[Any, Any, Any]] = []
        """These values replace their text once the file is known to be valid."""

    def _fault(self, pointer: Pointer, rule: str, wording: Words, remedy: str | None, /, **arguments: object) -> None:
        self.faults.append(fault_at(Location(self._document, pointer), rule, wording, remedy, **arguments))

    def tidy(self, value: Any, schema: dict[str, Any], pointer: Pointer) -> Any:
        if "items" in schema:
            return self._list(value, schema, pointer)
        if isinstance(value, dict):
            return self._mapping(value, schema, pointer) if "additionalProperties" in schema else value
        if isinstance(value, list):
            return value
        types = schema["type"]
        if "string" in types and "boolean" not in types and not isinstance(value, str):
            plain = type(value) is int and "x-parse" in schema
            value = str(value) if plain else self._document.as_typed(pointer) or json.dumps(value)
        if isinstance(value, str):
            value = value.strip()
            if "enum" in schema and value not in schema["enum"]:
                word = "off" if fold(value) == "false" else fold(value)
                return next((member for member in schema["enum"] if fold(member) == word), value)
            if "boolean" in types and "string" not in types:
                return _BOOLEANS.get(value.lower(), value)
            if types == "integer" and re.fullmatch("[0-9]{1,9}", value):
                return int(value)
        return value

    def _list(self, value: Any, schema: dict[str, Any], pointer: Pointer) -> list[Any]:
        if isinstance(value, list):
            given = [(item, (*pointer, index)) for index, item in enumerate(value) if item is not None]
        else:
            separator = isinstance(value, str) and schema.get("x-separator")
            given = [(part, pointer) for part in (value.split(separator) if separator else [value])]
        items: list[Any] = [None] * len(given)
        for index, (item, place) in enumerate(given):
            self._store(items, index, item, schema["items"], place)
        return items

    def _mapping(self, value: dict[str, Any], schema: dict[str, Any], pointer: Pointer) -> dict[str, Any]:
        known, others = schema.get("properties", {}), schema["additionalProperties"]
        tidied: dict[str, Any] = {}
        for key, item in value.items():
            own = known.get(key, others)
            if not own:
                tidied[key] = item
            elif item is not None and not (isinstance(item, str) and not item.strip()):
                place = (*pointer, key)
                if "propertyNames" in schema:
                    key = self._parse(key, schema["propertyNames"], place) or key
                    if key in tidied:
                        self._fault(place, "duplicate-key", "`{key}` appears twice.", "Keep one of them.", key=key)
                self._store(tidied, key, item, own, place)
        return tidied

    def _store(self, holder: Any, key: Any, item: Any, schema: dict[str, Any], pointer: Pointer) -> None:
        holder[key] = item = self.tidy(item, schema, pointer)
        if "x-parse" in schema and isinstance(item, str):
            self.parsed.append((holder, key, self._parse(item, schema, pointer)))

    def _parse(self, text: str, schema: dict[str, Any], pointer: Pointer) -> Any:
        try:
            return _PARSERS[schema["x-parse"]](text)
        except BadValueError as error:
            self._fault(pointer, "invalid-value", error.wording, error.remedy)
            return None

    def explain(self, error: ValidationError, schema: dict[str, Any]) -> None:
        pointer = tuple(error.instance_path)
        for step in pointer:
            schema = schema.get("items") or schema.get("properties", {}).get(step) or schema["additionalProperties"]
        key = next((step for step in reversed(pointer) if isinstance(step, str)), None)
        kind, value = error.kind.name, error.kind.value

        def invalid(template: str, remedy: str | None, **arguments: object) -> None:
            name = "The file" if key is None else Phrase("`{key}`", key=key)
            self._fault(pointer, "invalid-value", template, remedy, name=name, **arguments)

        if kind == "additionalProperties":
            for unknown in value:
                remedy = did_you_mean(unknown, schema["properties"], f"Remove it, or call it `x-{unknown}` to keep it.")
                self._fault((*pointer, unknown), "unknown-key", "`{key}` is not a known key.", remedy, key=unknown)
        elif kind == "required":
            self._fault(pointer, "missing-key", "`{key}` is missing.", f"Add `{value}`.", key=value)
        elif kind == "enum":
            if isinstance(error.instance, str):
                remedy = did_you_mean(error.instance, value, f"Use one of {', '.join(value)}.")
                invalid("{name} cannot be `{written}`.", remedy, written=error.instance)
        elif kind == "type":
            first = schema["type"] if isinstance(schema["type"], str) else schema["type"][0]
            advice = "Quote text that holds `: `." if first == "string" and isinstance(error.instance, dict) else None
            invalid("{name} must be {wanted}.", advice, wanted=_TYPE_NAMES.get(first, "text"))
        elif kind == "format":
            invalid("{name} is not a regular expression.", "Check its brackets and escapes.")
        else:
            invalid("{name} {cause}.", schema.get("description"), cause=describe(error))
