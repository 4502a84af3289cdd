"""Tells which of the catalog's topics a broker's topic is, since a name in the catalog may have `{placeholders}`."""

import re
from collections.abc import Mapping
from functools import cached_property, lru_cache

from eventbook.model.catalog import Topic

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_REMEMBERED = 4096


class Topics:
    def __init__(self, topics: Mapping[str, Topic]) -> None:
        self._topics = topics
        self.matching = lru_cache(_REMEMBERED)(self._matching)

    @cached_property
    def _templates(self) -> list[Topic]:
        return [topic for name, topic in self._topics.items() if PLACEHOLDER.search(name)]

    def _matching(self, name: str) -> tuple[Topic, ...]:
        """Gives the topic of that very name, if there is one, and then each whose placeholders can spell it."""
        exact = self._topics.get(name)
        others = [topic for topic in self._templates if topic is not exact and spells(topic, name)]
        return (exact, *others) if exact else tuple(others)


def spells(topic: Topic, name: str, known: Mapping[str, str] | None = None) -> bool:
    """A placeholder stands for its value in `known`, or else for a member of its `enum`, or else for any text."""
    ends = {0}  # a regular expression would take polynomial time over several placeholders
    for index, part in enumerate(PLACEHOLDER.split(topic.name)):
        if index % 2 == 0:
            choices = [part]
        else:
            choices = [known[part]] if known and part in known else topic.parameters.get(part, {}).get("enum")
        if choices:
            ends = {end + len(choice) for end in ends for choice in choices if name.startswith(choice, end)}
        elif ends:
            ends = set(range(min(ends) + 1, len(name) + 1))
    return len(name) in ends
