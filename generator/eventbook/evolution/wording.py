"""Finds what differs between two rows of one field, as phrases that read on from the field's name."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from eventbook.evolution.values import quoted
from eventbook.model.field import Field, ValueType
from eventbook.model.json_values import json_key, same_json
from eventbook.model.secrets import redacted
from eventbook.model.words import Phrase, Words

_ENCODINGS = ("contentEncoding", "contentMediaType")
_CHANGED = "changes `{keyword}` from {was} to {now}"


def _rules_of(row: Field) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {"format": [row.format]} if row.format else {}
    for keyword, value in row.constraints:
        found.setdefault(keyword, []).extend(value if isinstance(value, tuple) else [value])
    return found


def differences(old: Field, new: Field) -> Iterator[Words]:
    retyped = set(old.types) != set(new.types) or _named_differently(old, new)
    if retyped and _unordered(old.value_types) != _unordered(new.value_types):
        yield Phrase("changes from `{was}` to `{now}`", was=old.label, now=new.label)
    if old.required != new.required:
        yield "becomes required" if new.required else "becomes optional"
    if not replaced(old, new):
        yield from (*_members(old, new), *_rules(old, new))


def _unordered(types: Sequence[ValueType]) -> Hashable:
    return frozenset((one.name, _unordered(one.element)) for one in types)


def replaced(old: Field, new: Field) -> bool:
    """Tells whether the two have no type in common but null."""
    before, after = ({"number" if one == "integer" else one for one in row.types} - {"null"} for row in (old, new))
    return bool(before and after and before.isdisjoint(after))


def relabelled(old: Field, new: Field) -> bool:
    return old.format != new.format or _named_differently(old, new)


def _named_differently(old: Field, new: Field) -> bool:
    """A container that has no name of its own changes with its contents, which have their own say."""
    nameless = (one.kind in ("array", "map", "tuple") or one.kind == one.name == "object" for one in old.value_types)
    return old.value_types != new.value_types and not any(nameless)


def _members(old: Field, new: Field) -> Iterator[Phrase]:
    before, after = ({json_key(one): one for one in row.values or () if one is not None} for row in (old, new))
    if before and after:
        for verb, these, those in (("gains", after, before), ("loses", before, after)):
            if changed := [value for key, value in these.items() if key not in those]:
                template = "{verb} the values {values}" if len(changed) > 1 else "{verb} the value {values}"
                yield Phrase(template, verb=verb, values=quoted(changed))
    elif before or after:
        template = "is now limited to {values}" if after else "is no longer limited to {values}"
        yield Phrase(template, values=quoted((after or before).values()))


def _rules(old: Field, new: Field) -> Iterator[Phrase]:
    before, after = _rules_of(old), _rules_of(new)
    for keyword in dict.fromkeys([*before, *after]):
        was, now = before.get(keyword, []), after.get(keyword, [])
        if not same_json(was, now) and keyword not in _ENCODINGS:
            yield _keyword_change(keyword, was, now)


def meanings(old: Field, new: Field) -> Iterator[tuple[bool, Phrase]]:
    """Compares the annotations that no validator reads, and says of each whether it replaces an earlier meaning."""
    for keyword in dict.fromkeys(keyword for keyword, _ in (*old.meanings, *new.meanings)):
        was, now = ([value for own, value in row.meanings if own == keyword] for row in (old, new))
        if set(map(json_key, was)) != set(map(json_key, now)):
            shown = (redacted({keyword: values})[keyword] for values in (was, now))
            is_option = keyword.startswith("(")  # one of Protobuf's may be a rule that consumers enforce
            yield bool(was) or keyword in _ENCODINGS or is_option, _keyword_change(keyword, *shown)


def _keyword_change(keyword: str, was: Sequence[Any], now: Sequence[Any]) -> Phrase:
    template = _CHANGED if was and now else "gains `{keyword}` {now}" if now else "loses `{keyword}` {was}"
    return Phrase(template, keyword=keyword, was=quoted(was), now=quoted(now))
