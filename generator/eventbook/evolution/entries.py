"""Finds what differs between two entries, apart from their schemas and their lifecycle."""

import codecs
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from email.message import Message
from typing import Any

from eventbook.evolution.change import Change
from eventbook.evolution.excuses import exempted
from eventbook.evolution.values import differences, differs, sentences_change, text_change, value_change
from eventbook.model.entry_keys import ENTRY_KEYS, EntryKey
from eventbook.model.event import Event, Mode
from eventbook.model.finding import Direction
from eventbook.model.placeholders import is_stated
from eventbook.model.rule_table import RULES
from eventbook.model.words import Phrase

DIRECTIONS: dict[Mode, frozenset[Direction]] = {
    "full": frozenset({"backward", "forward"}),
    "backward": frozenset({"backward"}),
    "forward": frozenset({"forward"}),
    "none": frozenset(),
}
_RULE_ORDER = list(RULES)
_COMPARED = sorted(
    ((key, key.attribute, key.rule) for key in ENTRY_KEYS if key.attribute and key.rule),
    key=lambda row: (row[0].is_prose, _RULE_ORDER.index(row[2])),
)
_DECIDED_TOGETHER = ("owner", "topic", "domain")
_WITH_DETAILS = ("fields", "headerFields", "correlationId")
_COMPARED_WHOLE = {key.name for key in ENTRY_KEYS} - set(_WITH_DETAILS)


def entry_changes(old: Event, new: Event) -> Iterator[Change]:
    def changed(rule: str, key: str, before: Any, after: Any, title: str | None = None) -> Change:
        return value_change(rule, None, title or key, new.location.at(key), before, after)

    for key, attribute, rule in _COMPARED:
        before, after = _stated(old, attribute), _stated(new, attribute)
        if not differs(before, after) or _is_only_moved(attribute, old, new):
            continue
        if key.is_prose:
            yield from sentences_change(rule, None, key.title or key.name, new.location.at(key.name), before, after)
        else:
            change = changed(_rule_for(key, old, new, before, after) or rule, key.name, before, after, key.title)
            yield replace(change, spans_entries=key.name in _DECIDED_TOGETHER)
    if set(old.producers) - {old.owner} != set(new.producers) - {new.owner}:
        yield changed("entry-changed", "producers", old.producers, new.producers)
    if old.public != new.public:
        yield changed("entry-changed" if new.public else "policy-changed", "visibility", old.visibility, new.visibility)
    if old.content_type != new.content_type and (was := _content_type(old)) != (now := _content_type(new)):
        rule = "entry-changed" if was and now and _encoding(was) == _encoding(now) else "format-changed"
        yield changed(rule if was else "routing-stated", "contentType", was, now, "content type")
    where = new.location.at("semantic" if "semantic" in new.values else "description")
    rule = "meaning-changed" if is_stated(old.semantic) else "docs-changed"
    yield from text_change(rule, None, "meaning", where, old.semantic, new.semantic)
    if old.compatibility != new.compatibility:
        relaxed = DIRECTIONS[old.compatibility] - DIRECTIONS[new.compatibility]
        rule = "compatibility-relaxed" if relaxed else "entry-changed"
        yield changed(rule, "compatibility", old.compatibility, new.compatibility)
    yield from _open_enums(old, new)


def _stated(event: Event, attribute: str) -> Any:
    """An entry that states no topic is on one named after it, which is no promise."""
    return None if attribute == "topic" and not event.topic_stated else getattr(event, attribute)


def _rule_for(key: EntryKey, old: Event, new: Event, before: Any, after: Any) -> str | None:
    """Gives the rule for a change that is milder or graver than most of its key."""
    if key.name in ("topic", "key") and before is None:
        return "routing-stated"
    if key.name == "topic" and old.topic == new.topic:
        return "policy-changed"
    if key.name == "schemaRef" and before and new.envelope and new.envelope.schema_ref:
        return "policy-changed"
    return "policy-changed" if key.name == "alsoOn" and set(before) - set(after) else None


def _is_only_moved(attribute: str, old: Event, new: Event) -> bool:
    """A domain that no entry states is a folder's name, and moving files is no change."""
    return attribute == "domain" and not any("domain" in event.values for event in (old, new))


def _content_type(event: Event) -> str | None:
    return "".join((event.content_type_in_use or "").lower().split()) or None


def _encoding(content_type: str) -> dict[str, str]:
    """Gives the media type and its parameters. UTF-8 is what a message with no charset is read as."""
    header = Message()
    header["Content-Type"] = content_type
    parts = {"charset": "utf-8", **dict(header.get_params([]))}
    try:
        return {**parts, "charset": codecs.lookup(str(parts["charset"])).name}
    except (LookupError, ValueError):
        return parts


def _open_enums(old: Event, new: Event) -> Iterator[Change]:
    for path in sorted(set(old.open_enums).symmetric_difference(new.open_enums)):
        where = new.location.at("fields", path, "openEnum")
        if path in old.open_enums and new.field(path):
            yield Change("entry-changed", path, "is no longer an open enum", where, before=True, after=False)
        elif path in new.open_enums and old.field(path):
            wording = "becomes an open enum, so it may gain values"
            yield Change("compatibility-relaxed", path, wording, where, before=False, after=True)


def detail_changes(old: Event, new: Event) -> Iterator[Change]:
    """Compares what no message shows and no other comparison reads, such as justifications and `x-` keys."""
    if old.values == new.values:
        return
    noted = [path for path in {**old.notes, **new.notes} if bool(old.field(path)) == bool(new.field(path))]
    headers = list({**old.header_notes, **new.header_notes})
    for one in differences(_details(old, noted, headers), _details(new, noted, headers)):
        restated = one.keys[-1] == "justification" and is_stated(one.before)
        yield from one.change("policy-changed" if restated else "entry-changed", new.location)
    kept = {(one.rule, one.field) for one in new.waivers}
    for waiver in old.waivers:
        if (waiver.rule, waiver.field) not in kept:
            words = Phrase("drops its spent waiver of {what}", what=exempted(waiver))
            yield Change("entry-changed", None, words, new.location, before=waiver)


def _details(event: Event, noted: Sequence[str], headers: Sequence[str]) -> dict[str, Any]:
    found = {key: value for key, value in event.values.items() if key not in _COMPARED_WHOLE}
    found["fields"] = _notes(found.get("fields", {}), noted, ("classification", "description", "openEnum"))
    found["headerFields"] = _notes(found.get("headerFields", {}), headers, ("classification",))
    written = found.get("correlationId")
    found["correlationId"] = {**written, "location": None} if isinstance(written, dict) else None
    return found


def _notes(notes: Mapping[str, Any], paths: Sequence[str], seen_on_rows: Sequence[str]) -> dict[str, Any]:
    return {path: {key: one for key, one in notes.get(path, {}).items() if key not in seen_on_rows} for path in paths}
