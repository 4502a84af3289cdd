"""Compares the values that contract files state, and words each difference with its before and after."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from eventbook.evolution.change import Change
from eventbook.model.json_values import same_json
from eventbook.model.location import Location
from eventbook.model.secrets import redacted, without_secrets
from eventbook.model.words import Phrase, Words, names, series, shortened

_WORDS_AROUND = 4
_QUOTE_LENGTH = 200


class Difference(NamedTuple):
    """This is one setting of a file that differs. A side that does not state it has `None`."""

    keys: tuple[str, ...]
    before: Any
    after: Any

    def change(self, rule: str, file: Location) -> Iterator[Change]:
        """Gives nothing if only the wrapping of a text differs."""
        what, where = Phrase("`{key}`", key=".".join(self.keys)), file.at(*self.keys)
        before, after = map(self._without_secrets, (self.before, self.after))
        if self.keys[-1] in ("description", "note", "justification") and not isinstance(before or after, dict):
            yield from text_change(rule, None, what, where, self.before, self.after)
        else:
            yield value_change(rule, None, what, where, before, after)

    def _without_secrets(self, value: Any) -> Any:
        """The keys above a value can be what gives it away as a secret."""
        for key in reversed(self.keys):
            value = {key: value}
        value = redacted(value)
        for _ in self.keys:
            [value] = value.values()
        return value


def differences(old: Mapping[str, Any], new: Mapping[str, Any], above: tuple[str, ...] = ()) -> Iterator[Difference]:
    """Gives every key that differs. An item of a group, such as a server, that comes or goes is one difference."""
    for key in {**old, **new}:
        before, after, keys = old.get(key), new.get(key), (*above, key)
        groups = [isinstance(one, dict) or (one is None and not above) for one in (before, after)]
        if all(groups) and not key.startswith("x-"):
            yield from differences(before or {}, after or {}, keys)
        elif not same_json(before, after):
            yield Difference(keys, before, after)


def spelt(value: object) -> str:
    """Gives text as it is, and what JSON has a form for as JSON, in which 1.0 is 1."""
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    if value is None or value == "" or isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def quoted(values: Iterable[object], most: int | None = 8) -> Words:
    own = list(map(spelt, values))
    return names(own, most) if own else "none"


def value_change(rule: str, field: str | None, what: Words, where: Location, before: Any, after: Any) -> Change:
    """Each of the two values is a setting, a list of them, a tuple of them in no order, or `None`."""
    was, now = _settings(before), _settings(after)
    template = "changes its {what} from {was} to {now}"
    if not was or not now:
        template = "now gives {now} as its {what}" if now else "no longer gives {was} as its {what}"
    wording = Phrase(template, what=what, was=quoted(was, None), now=quoted(now, None))
    return Change(rule, field, wording, where, before=before, after=after)


def _settings(value: Any) -> list[str]:
    if type(value) is tuple:
        return sorted(map(spelt, value))
    return list(map(spelt, value)) if isinstance(value, list) and value else [] if value is None else [spelt(value)]


def differs(before: Any, after: Any) -> bool:
    return bool(before != after) and _settings(before) != _settings(after)


def text_change(
    rule: str, field: str | None, what: Words, where: Location, before: str | None, after: str | None
) -> Iterator[Change]:
    """Gives nothing if only the wrapping differs."""
    if before != after:
        yield from sentences_change(rule, field, what, where, [before or ""], [after or ""])


def sentences_change(
    rule: str, field: str | None, what: Words, where: Location, before: Sequence[str], after: Sequence[str]
) -> Iterator[Change]:
    """Quotes the texts that come and go, in any order. Where a quotation is cut short, a diff has the whole."""
    old, new = ([" ".join(text.split()) for text in texts if text.strip()] for texts in (before, after))
    lost = [without_secrets(one) for one in old if one not in new]
    gained = [without_secrets(one) for one in new if one not in old]
    if not lost and not gained:
        return
    if len(lost) == len(gained) == 1:
        quotes = _where_they_differ(lost[0], gained[0])
        was, now = map(unstopped, quotes) if unstopped(quotes[0]) != unstopped(quotes[1]) else quotes
        wording = Phrase("changes its {what} from “{was}” to “{now}”", what=what, was=was, now=now)
    else:
        quotes = [shortened(one, _QUOTE_LENGTH) for one in (*lost, *gained)]
        templates = ["loses the {what} “{text}”"] * len(lost) + ["gains the {what} “{text}”"] * len(gained)
        wording = series(
            Phrase(one, what=what, text=unstopped(text)) for one, text in zip(templates, quotes, strict=True)
        )
    lines = [*(f"- {one}" for one in lost), *(f"+ {one}" for one in gained)]
    detail = None if quotes == [*lost, *gained] else "\n".join(lines)
    yield Change(rule, field, wording, where, before=before, after=after, detail=detail, is_diff=True)


def unstopped(quote: str) -> str:
    """A quotation leaves its full stop to the sentence around it."""
    return quote.removesuffix(".")


def _where_they_differ(old: str, new: str) -> list[str]:
    """Leaves out what two long texts share at their start and their end."""
    if max(len(old), len(new)) <= _QUOTE_LENGTH / 2:
        return [old, new]
    before, after = old.split(), new.split()
    start = _spare(before, after)
    end = _spare(before[start:][::-1], after[start:][::-1])
    quotes = (shortened(" ".join(words[start : len(words) - end]), _QUOTE_LENGTH) for words in (before, after))
    return [("…" if start else "") + (one.removesuffix("…") + "…" if end else one) for one in quotes]


def _spare(one: Sequence[str], other: Sequence[str]) -> int:
    """Counts the leading words that the two share, less a few that are kept as context."""
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))
    return max(0, len(list(shared)) - _WORDS_AROUND)
