"""Tells which messages of .proto files are events, and which are only their parts."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from eventbook.importers.proto_outline import Message, Outline, meanings, scopes_from
from eventbook.loading.forms import fold
from eventbook.model.graph import reached
from eventbook.model.grouping import grouped
from eventbook.model.vocabulary import vocabulary, words_in
from eventbook.rules.grammar import is_fact, segments_of

_HOLDS_DATA = vocabulary("config configuration context data details info metadata options payload settings spec")
_STATES = vocabulary("allowed disabled enabled fixed managed required set supported unspecified")
_ROOT_MARK = "@RootNode"
"""AsyncAPI's own Protobuf parser takes the message with this in its comment."""


class Uses(NamedTuple):
    """Holds the full names of the messages that others use."""

    as_fields: Collection[str]
    in_calls: Collection[str]
    as_events: Collection[str]
    """These are fields too, but state a fact and lie right in a whole message, as an envelope's variants do."""


def uses_in(outlines: Sequence[Outline]) -> Uses:
    known = {message.full_name: message for outline in outlines for message in outline.messages}

    def first_known(names: Iterable[str]) -> str:
        return next((name for name in names if name in known), "")

    def used(types: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        """Gives each user with what it uses. A nested type makes the message around it no part of anything."""
        for written, scope in types:
            user, name = first_known(scopes_from(scope)), first_known(meanings(written, scope))
            if name not in ("", user):
                yield user, name

    fields = grouped(used(one for outline in outlines for one in outline.field_types))
    parts = {name for names in fields.values() for name in names}

    def facts_in(user: str) -> list[str]:
        """`OrderPlacedLine` is named after `OrderPlaced`, and states no fact of its own."""
        facts = (name for name in fields.get(user, ()) if states_a_fact(known[name].name))
        return [name for name in facts if not (states_a_fact(user) and name.startswith(user))]

    calls = {name for _, name in used(one for outline in outlines for one in outline.call_types)}
    paired = (
        name.removesuffix("Request") for name in known if name.endswith("Request")
    )  # their service may be elsewhere
    calls |= {stem + end for stem in paired if f"{stem}Response" in known for end in ("Request", "Response")}
    return Uses(parts, calls, parts.intersection(reached(known.keys() - parts, facts_in, str)))


def states_a_fact(name: str) -> bool:
    """`OrderPlaced` does. `OrderPlacedData` is a part of that, and `RetryEnabled` and `Failed` are mostly settings."""
    words = segments_of(name)[-1]
    return is_fact(name) and len(words) > 1 and words[-1] not in _HOLDS_DATA and words[-1] not in _STATES


def events_in(outline: Outline, uses: Uses, *, is_imported: bool) -> list[Message]:
    """A file that others import holds types for them, even some that they happen not to use."""

    def is_event(message: Message) -> bool:
        says_so = words_in(message.name)[-1:] == ("event",)
        if message.full_name in uses.as_fields:
            return message.full_name in uses.as_events
        if message.full_name in uses.in_calls:
            return says_so or (states_a_fact(message.name) and not message.name.endswith(("Request", "Response")))
        return not is_imported or says_so or states_a_fact(message.name)

    return list(filter(is_event, outline.messages))


def message_for(outline: Outline, names: Sequence[str]) -> str:
    """Gives the full name of the file's message for the event with these names, or nothing if that is unclear."""
    uses, spellings = uses_in([outline]), {fold(name) for name in names}
    endings = {segments_of(name)[-1] for name in names}
    for candidates in (
        [one for one in outline.messages if _ROOT_MARK in one.comment],
        [one for one in outline.messages if not spellings.isdisjoint((fold(one.name), fold(one.full_name)))],
        [one for one in outline.messages if one.full_name not in uses.as_fields],
        [one for one in outline.messages if segments_of(one.name)[-1] in endings],
    ):
        if len(candidates) == 1:
            return candidates[0].full_name
    return ""
