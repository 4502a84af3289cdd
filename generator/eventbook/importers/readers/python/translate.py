"""Turns declarations into the keys of entries and subscriptions, and refuses what the loader would."""

import inspect
import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from enum import Enum
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from eventbook.files.document import Document
from eventbook.importers.model import Form
from eventbook.loading.forms import read_form
from eventbook.model.errors import FindingsError, UsageError
from eventbook.model.suggest import did_you_mean
from eventbook.model.version import Version
from eventbook.model.words import Words
from eventbook.runtime.declarations import Declaration, EntryKeys, SubscriptionKeys

_NOT_ENTRY_KEYS = ("headers", "samples")


def _mistake(template: str, remedy: str | None, /, **arguments: object) -> FindingsError:
    """`Translation.add` gives it the place of its declaration."""
    return FindingsError.in_file("", 1, "invalid-declaration", template, remedy, **arguments)


class Translation:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._faults: list[dict[str, Any]] = []
        self._events: dict[tuple[str, Version], tuple[Declaration, dict[str, Any]]] = {}
        self._consumes: dict[str, list[Form]] = {}

    def answer(self) -> dict[str, Any]:
        """Gives the result as JSON values, in an order that does not depend on the order of imports."""
        return {
            "faults": self._faults,
            "events": [self._events[identity][1] for identity in sorted(self._events)],
            "consumes": {
                service: sorted(items, key=lambda item: (item["event"], json.dumps(item)))
                for service, items in sorted(self._consumes.items())
            },
        }

    def fault(self, file: str, line: int, words: Words, remedy: str | None, rule: str = "invalid-declaration") -> None:
        """The answer is JSON, so the fault is worded here."""
        place = {"file": self._shown(file), "line": line}
        self._faults.append({"rule": rule, "wording": str(words), "remedy": remedy, **place})

    def add(self, own: Iterable[Declaration], known: Sequence[Declaration]) -> None:
        """`known` also has the events of other projects, which a subscription may name by their classes."""
        by_class: dict[int, list[Declaration]] = {}
        for one in known:
            if one.service is None:
                by_class.setdefault(id(one.target), []).append(one)
        for one in own:
            try:
                if one.service is None:
                    self._add_event(one)
                else:
                    self._add_subscription(one, one.service, by_class.get(id(one.event), []))
            except FindingsError as error:
                for finding in error.findings:
                    self.fault(one.file, one.line, finding.wording, finding.remedy)

    def _shown(self, file: str) -> str:
        return Path(os.path.relpath(file, self._root) if Path(file).is_relative_to(self._root) else file).as_posix()

    def _add_event(self, declaration: Declaration) -> None:
        model = declaration.target
        if not inspect.isclass(model):
            raise _mistake("`event` decorates something that is not a class.", "Put it on a model or a dataclass.")
        name, version = _type_of(declaration), _version(declaration.version)
        entry = _form(declaration.keys, EntryKeys.__annotations__)
        headers, samples = (declaration.keys.get(key) for key in _NOT_ENTRY_KEYS)
        if entry.keys().isdisjoint(("semantic", "description")) and (docstring := _docstring(model)):
            entry["semantic"] = docstring
        _check({"eventType": name, "eventVersion": version.text, **entry}, "event")
        if (name, version) in self._events:
            first = self._events[name, version][0]
            message = "`{name}` v{version} is declared twice: here and at {place}."
            remedy = "Give one of them another type or version."
            place = f"{self._shown(first.file)}:{first.line}"
            raise _mistake(message, remedy, name=name, version=version, place=place)
        described = _describe(model, headers, samples)
        self._events[name, version] = declaration, {"type": name, "version": version.text, "entry": entry, **described}

    def _add_subscription(self, declaration: Declaration, service: str, events: Sequence[Declaration]) -> None:
        name, version = declaration.event, None if declaration.version is None else _version(declaration.version)
        if not isinstance(name, str):
            matching = [one for one in events if version in (None, _version(one.version))]
            if len(matching) != 1:
                label = f"`{getattr(name, '__name__', type(name).__name__)}`" + (f" v{version}" if version else "")
                message = "{label} declares several events." if matching else "{label} is not declared with `event`."
                raise _mistake(message, "Name the event by its type and version instead.", label=label)
            name, version = _type_of(matching[0]), _version(matching[0].version)
        item = {"event": name, **({"version": version.value} if version else {})}
        item |= _form(declaration.keys, SubscriptionKeys.__annotations__)
        _check({"name": service, "consumes": [item]}, "service")
        items = self._consumes.setdefault(service, [])
        identity = ("event", "version", "group")
        twin = next((other for other in items if all(other.get(key) == item.get(key) for key in identity)), None)
        if twin is None:
            items.append(item)
        elif twin != item:
            message = "`{service}` has two handlers of `{name}` that differ, and nothing tells them apart."
            raise _mistake(message, "Give each its own `group`.", service=service, name=name)


def _type_of(declaration: Declaration) -> str:
    return str(declaration.target.__name__ if declaration.event is None else _data(declaration.event)).strip()


def _version(written: object) -> Version:
    if isinstance(written, float):
        raise _mistake("A dotted version cannot be a number, since 1.10 would be 1.1.", "Put it in quotes.")
    if (version := Version.in_message(written)) is None:
        remedy = 'Write an integer (2) or dotted numbers ("1.10.0").'
        raise _mistake("`{written}` is not a version.", remedy, written=written)
    return version


def _docstring(model: type) -> str:
    """Gives its own: not a base class's, nor the signature that `dataclass` puts in place of a missing one."""
    text = inspect.cleandoc(vars(model).get("__doc__") or "")
    return "" if re.fullmatch(rf"{re.escape(model.__name__)}(\(.*\))?", text, re.DOTALL) else text


def _camel(key: str) -> str:
    return key if key.startswith("x-") else re.sub(r"_([a-z])", lambda match: match[1].upper(), key)


def _form(keys: Mapping[str, Any], known: Iterable[str]) -> Form:
    allowed = {_camel(key) for key in known}
    form: Form = {}
    for key, value in keys.items():
        if _camel(key) not in allowed:
            remedy = did_you_mean(key, known, 'Remove it, or keep it as `extensions={"x-…": …}`.')
            raise _mistake("`{key}` is not a known key.", remedy, key=key)
        if value is not None and key not in _NOT_ENTRY_KEYS:
            form[_camel(key)] = _data(value)
    for key, value in form.items():
        if key in ("fields", "headerFields") and isinstance(value, dict):
            form[key] = {path: _with_camel_keys(note) for path, note in value.items()}
        elif key in ("deprecated", "accept", "excuses"):
            form[key] = list(map(_with_camel_keys, value)) if isinstance(value, list) else _with_camel_keys(value)
    extensions = form.pop("extensions", {})
    if not isinstance(extensions, dict) or not all(key.startswith("x-") for key in extensions):
        raise _mistake("`extensions` must be a mapping whose keys start with `x-`.", "Rename its keys.")
    return form | extensions


def _with_camel_keys(value: Any) -> Any:
    return {_camel(key): item for key, item in value.items()} if isinstance(value, dict) else value


def _data(value: Any) -> Any:
    def convert(other: Any) -> Any:
        if isinstance(other, Enum):
            return other.value
        if isinstance(other, date):
            return other.isoformat()
        if isinstance(other, set | frozenset):
            return sorted(other, key=str)
        if isinstance(other, Mapping):
            return dict(other)
        raise TypeError(f"a `{type(other).__name__}` is not text, a number, a list or a mapping")

    try:
        return json.loads(json.dumps(value, default=convert, allow_nan=False))
    except (TypeError, ValueError) as error:
        raise _mistake("A value cannot go into a contract: {cause}.", "Write it as text.", cause=error) from None


def _check(form: Form, kind: str) -> None:
    read_form(Document(f"{kind}.json", json.dumps(form)), kind)


def _describe(model: type, headers: Any, samples: Any) -> dict[str, Any]:
    if find_spec("pydantic") is None:
        raise UsageError(
            "Making schemas from classes needs Pydantic. Run `pip install pydantic` (the `pydantic` extra)."
        )
    from eventbook.importers.readers.python.schemas import as_json, schema_of

    if not isinstance(samples, Mapping | list | tuple | None):
        raise _mistake("`samples` must be a list of messages, or a mapping from label to message.", None)
    if not isinstance(samples, Mapping):
        samples = {str(index) if index > 1 else "": one for index, one in enumerate(samples or (), 1)}
    try:
        return {
            "schema": schema_of(model),
            "headers": schema_of(headers) if inspect.isclass(headers) else _data(headers),
            "samples": {str(label): as_json(message) for label, message in samples.items()},
        }
    except FindingsError:
        raise
    except Exception as error:  # the model's own hooks run here
        cause = str(error).strip().partition("\n")[0].partition(". Set `arbitrary")[0].rstrip(".")
        remedy = "Make it a Pydantic model or a dataclass, with fields that JSON can carry."
        message = "`{name}` cannot be described in JSON: {cause}."
        raise _mistake(message, remedy, name=model.__name__, cause=cause) from None
