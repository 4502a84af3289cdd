"""Field paths look like `payload.lines[].sku`, `labels.*`, `at[0]` or `headers["a.b"]`. The root's path is empty."""

import json
import re
from collections.abc import Iterable
from enum import Enum
from functools import lru_cache
from typing import Any

from eventbook.model.bad_value import BadValueError
from eventbook.model.finding import NOTHING


class Each(Enum):
    ITEM = "[]"
    VALUE = "*"


Step = str | int | Each

_PLAIN_NAME = re.compile(r"[\w$@:/#+-]+")
_STEP = re.compile(
    r"""\[(?:(?P<item>\*?)|(?P<index>[0-9]{1,9})|(?P<json>"(?:[^"\\]|\\.)*")|'(?P<quoted>[^']*)')\]"""
    r"""|(?:^|(?<!^)\.)(?P<name>[^.\[\]"]+)"""
)
_LIKE_A_NAME = re.compile(r"(?!.*\d{4})(?!(?:\D*\d+){3}\D*\d)[_$@]{0,2}[^\W\d][\w-]{0,63}")


def discreet(key: str) -> Step:
    """An undeclared key may be data, such as an address or an id. Only one that reads like a field's name is shown."""
    return key if _LIKE_A_NAME.fullmatch(key[:80]) else Each.VALUE


def join(parent: str, step: Step) -> str:
    if isinstance(step, str):
        # A bare `$ref` would read as a reference where paths are keys, as in AsyncAPI.
        if not (step.isidentifier() and step.isascii()) and (
            not _PLAIN_NAME.fullmatch(step) or parent + step == "$ref"
        ):
            return f"{parent}[{json.dumps(step, ensure_ascii=False)}]"
        return f"{parent}.{step}" if parent else step
    if step is Each.VALUE:
        return f"{parent}.*" if parent else "*"
    return f"{parent}[]" if step is Each.ITEM else f"{parent}[{step}]"


def write(steps: Iterable[Step]) -> str:
    path = ""
    for step in steps:
        path = join(path, step)
    return path


@lru_cache(maxsize=4096)
def parse(path: str) -> tuple[Step, ...]:
    steps: list[Step] = []
    position = 0
    while position < len(path):
        match = _STEP.match(path, position)
        try:
            if not match:
                raise ValueError
            steps.append(_step(match))
        except ValueError:
            remedy = 'Write it like payload.lines[].sku, labels.* or headers["a.b"].'
            raise BadValueError("`{written}` is not a field path.", remedy, written=path) from None
        position = match.end()
    return tuple(steps)


def _step(match: re.Match[str]) -> Step:
    if match["item"] is not None:
        return Each.ITEM
    if match["index"]:
        return int(match["index"])
    if match["json"]:
        name: str = json.loads(match["json"])
        name.encode()  # refuses half of a surrogate pair
        return name
    if match["quoted"] is not None:
        return match["quoted"]
    return Each.VALUE if match["name"] == "*" else match["name"]


@lru_cache(maxsize=4096)
def canonical(path: str) -> str:
    """Gives the one spelling of a path that a person typed."""
    return write(parse(path.strip()))


@lru_cache(maxsize=4096)
def ancestors(path: str) -> tuple[str, ...]:
    """Gives the paths above `path`, nearest first, down to the root."""
    steps = parse(path)
    return tuple(write(steps[:length]) for length in reversed(range(len(steps))))


def within(path: str, ancestor: str) -> bool:
    """Tells whether `path` is `ancestor` or lies below it."""
    return not ancestor or (path.startswith(ancestor) and path[len(ancestor) : len(ancestor) + 1] in ("", ".", "["))


def value_at(message: Any, path: str) -> Any:
    """Gives the one value at `path`, or `NOTHING`."""
    return value_in(message, parse(path))


def value_in(message: Any, steps: Iterable[Step]) -> Any:
    """Gives the one value that `steps` lead to, or `NOTHING`."""
    for step in steps:
        if isinstance(message, dict):
            message = message.get(step, NOTHING)
        elif isinstance(message, list) and isinstance(step, int) and step < len(message):
            message = message[step]
        else:
            return NOTHING
    return message
