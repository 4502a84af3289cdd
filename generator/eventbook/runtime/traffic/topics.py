"""Checks that a record lies on a topic of its event."""

from collections.abc import Iterator, Mapping
from typing import Any

from jsonpointer import JsonPointerException, resolve_pointer

from eventbook.model.catalog import Topic
from eventbook.model.words import Phrase, listed
from eventbook.runtime.topics import Topics, spells
from eventbook.runtime.traffic.kcat import Record
from eventbook.runtime.traffic.kinds import Problem, topic_shown
from eventbook.runtime.traffic.message import Judged

_TOPICS_SHOWN = 5
_NO_TOPIC = Problem("unchecked-part", "The topic was not checked, since the entry states none.")
_NO_KEY = Problem("wrong-key", "The record has neither a value nor a key, so it is no tombstone.")


class TopicCheck:
    def __init__(self, topics: Mapping[str, Topic]) -> None:
        self._matching = Topics(topics).matching
        self._are_stated = any(topic.stated for topic in topics.values())

    def own_topic(self, record: Record, message: Judged) -> Topic | None:
        """Gives the event's topic that the record is on, which is the main one if that is possible."""
        event, found = message.contract.entry, None
        for topic in self._matching(record.topic):
            if topic.name == event.topic:
                return topic
            if topic.name in event.also_on:
                found = found or topic
        return found

    def problems(self, record: Record, message: Judged, topic: Topic | None) -> Iterator[Problem]:
        event = message.contract.entry
        if topic is None and not event.stated_topics:
            yield _NO_TOPIC
        elif topic is None:
            expected = listed(event.stated_topics, _TOPICS_SHOWN, each="`{}`", last="or")
            template = "The record is on `{topic}`, but belongs on {expected}."
            yield Problem("wrong-topic", Phrase(template, topic=topic_shown(record.topic), expected=expected))
        elif topic.parameters and not spells(topic, record.topic, _parameters(topic, record, message)):
            template = "The placeholders of `{topic}` are filled with other values than the message has for them."
            yield Problem("wrong-topic", Phrase(template, topic=topic.name))

    def of_unknown_event(self, record: Record) -> Iterator[Problem]:
        """An unknown topic may be why the event is unknown."""
        if self._are_stated and not self._matching(record.topic):
            yield Problem("wrong-topic", Phrase("The catalog has no topic `{topic}`.", topic=topic_shown(record.topic)))

    def of_tombstone(self, record: Record) -> Iterator[Problem]:
        topics, name = self._matching(record.topic), topic_shown(record.topic)
        if record.key is None:
            yield _NO_KEY
        elif self._are_stated and not topics:
            yield Problem(
                "stray-tombstone", Phrase("A tombstone is on `{topic}`, which the catalog lacks.", topic=name)
            )
        elif topics and topics[0].cleanup and "compact" not in topics[0].cleanup:
            yield Problem("stray-tombstone", Phrase("A tombstone is on `{topic}`, which is not compacted.", topic=name))


def _parameters(topic: Topic, record: Record, message: Judged) -> dict[str, str]:
    """Gives the value of each placeholder whose `location` says where the message has it."""
    found = {}
    for name, parameter in topic.parameters.items():
        source, _, pointer = parameter.get("location", "").partition("#")
        holder: Any = None
        if source == "$message.payload":
            holder = message.values()
        elif source == "$message.header":
            holder = {header: values[-1].decode(errors="replace") for header, values in record.headers.items()}
        try:
            value = resolve_pointer(holder, pointer, None)
        except JsonPointerException:
            continue
        if type(value) in (str, int):
            found[name] = str(value)
    return found
