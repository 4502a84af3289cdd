"""Finds the secrets in a JSON value: those in its text, and the data under a secret's name."""

from collections.abc import Collection, Iterable, Iterator
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

from eventbook.model.location import Pointer
from eventbook.model.secrets.placeholders import REDACTED, is_placeholder
from eventbook.model.secrets.text import any_has_secrets, without_secrets
from eventbook.model.sensitive import is_secret_as_a_number, is_secret_name

_DATA_KEYS = frozenset({"default", "example", "examples", "x-example", "x-examples", "const", "enum"})
_STILL_NAMED = _DATA_KEYS - {"const", "enum"} | {
    "value",
    "pass",
    "key",
    "string",
    "bytes",
    "items",
    "allOf",
    "anyOf",
    "oneOf",
}
"""What stands under these keys is still about the name above them, as in `password: {default: ...}`."""
_LISTS = (list, tuple)


class Secret(NamedTuple):
    """A secret is known by its place and by what may stand there, so that passing it around cannot leak it."""

    pointer: Pointer
    name: str | None
    """This is the name that gives it away, or `None` if its own text does."""
    replacement: Any
    in_key: bool = False

    def value_in(self, whole: Any) -> Any:
        return reduce(getitem, self.pointer, whole)


def secrets_in(value: Any, *, is_message: bool = False, names: Collection[str] = ()) -> Iterator[Secret]:
    """A message is all data. In a contract or a schema, data is what lies in an `x-` key, a default or an example.

    `names` are secret besides those that look it.
    """
    return _search(value, is_message, names) if names or _may_hold_any(value) else iter(())


def _search(value: Any, is_message: bool, names: Collection[str]) -> Iterator[Secret]:
    def search(part: Any, pointer: Pointer, is_data: bool, name: str | None) -> Iterator[Secret]:
        if isinstance(part, dict):
            own = _own_name(part, name)
            for key, item in part.items():
                if (clean := without_secrets(key)) != key:
                    yield Secret((*pointer, key), None, clean, in_key=True)
                below = clean if key in names or is_secret_name(key) else own if key in _STILL_NAMED else None
                yield from search(item, (*pointer, key), is_data or key in _DATA_KEYS or key.startswith("x-"), below)
        elif isinstance(part, list | tuple):
            for index, item in enumerate(part):
                yield from search(item, (*pointer, index), is_data, name)
        elif is_data and name and (secret := _named_secret(pointer, name, part, is_stated=name in names)):
            yield secret
        elif isinstance(part, str) and (clean := without_secrets(part)) != part:
            yield Secret(pointer, None, clean)

    return search(value, (), is_message, None)


def _may_hold_any(value: Any) -> bool:
    """Nearly every file has none. This tells so several times as fast as a search that keeps track of its place."""
    keys: set[str] = set()
    parts, texts = [value], []
    for part in parts:
        if type(part) is str:
            texts.append(part)
        elif isinstance(part, dict):
            keys.update(part)
            parts += part.values()
            if ("name" in part or "key" in part) and _own_name(part, None):
                return True
        elif isinstance(part, _LISTS):
            parts += part
    if "password" in texts or any(map(is_secret_name, keys)):
        return True
    return any_has_secrets([*texts, *keys])


def _own_name(mapping: dict[str, Any], name: str | None) -> str | None:
    """An Avro field and a header in a list state their own name, and a schema may have the format `password`."""
    if "enum" in mapping or "const" in mapping:
        return None
    stated = mapping.get("name", mapping.get("key"))
    if isinstance(stated, str) and is_secret_name(stated):
        return without_secrets(stated)
    return "password" if mapping.get("format") == "password" else name


def _named_secret(pointer: Pointer, name: str, value: Any, *, is_stated: bool) -> Secret | None:
    """Judges a value that stands under a secret's name."""
    if isinstance(value, str):
        return None if is_placeholder(value) else Secret(pointer, name, REDACTED)
    is_secret = type(value) is int and value != 0 and (is_stated or is_secret_as_a_number(name))
    return Secret(pointer, name, 0) if is_secret else None


def replaced(value: Any, secrets: Iterable[Secret]) -> Any:
    """Gives a copy of `value` without those secrets. It shares the parts that have none."""
    values: dict[Pointer, Any] = {}
    keys: dict[Pointer, str] = {}
    for secret in secrets:
        (keys if secret.in_key else values)[secret.pointer] = secret.replacement
    holders = {pointer[:length] for pointer in (*values, *keys) for length in range(len(pointer))}

    def copy(part: Any, pointer: Pointer) -> Any:
        if pointer not in holders:
            return values.get(pointer, part)
        if isinstance(part, dict):
            return {keys.get((*pointer, key), key): copy(item, (*pointer, key)) for key, item in part.items()}
        return [copy(item, (*pointer, index)) for index, item in enumerate(part)]

    return copy(value, ())


def redacted(value: Any, *, is_message: bool = False) -> Any:
    return replaced(value, secrets_in(value, is_message=is_message))
