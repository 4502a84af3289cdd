"""A condition says when a field is there, or is required. Code reads its parts, and people read `str()`."""

import json
from collections.abc import Callable, Hashable, Iterable, Mapping
from enum import Enum
from functools import cache
from typing import Any, NamedTuple, Self
from weakref import WeakValueDictionary

from eventbook.model.json_values import same_json

_LONGEST = 200


class Test(Enum):
    """Each value is the template of its words, or the word that joins its parts."""

    IS = "{field} is {values}"
    OF_TYPE = "{field} is of type {values}"
    PRESENT = "{field} is present"
    ABSENT = "{values} is absent"
    VARIANT = "the variant is {values}"
    CHOSEN = "the variant of {field} is {values}"
    POSITION = "it is variant {values}"
    SYMBOL = "{values}"
    KEY_MATCHES = "the key matches {values}"
    OTHER_KEY = "the key is any other"
    CONTAINED = "it is an item that the array must contain"
    UNSPOKEN = "a condition in the schema holds"
    NOT = "not"
    ANY = "or"
    ALL = "and"
    CLAUSES = " and "
    """This is `ALL` for the plain clauses of one test, which need no brackets."""


class Condition:
    """A condition tests the values at `field`, or combines `parts`.

    Equal conditions are one object. Nested variants share their parts, so comparing part by part could take for ever.
    """

    __slots__ = ("__weakref__", "_words", "field", "parts", "tags", "test", "values")
    test: Test
    field: tuple[str, ...]
    """These names lead to what is tested, from the object that has the variants."""
    values: tuple[Any, ...]
    parts: tuple["Condition", ...]
    tags: frozenset[str]
    """It tests the values of these fields of the object itself."""
    _words: str

    def __new__(
        cls, test: Test, field: tuple[str, ...] = (), values: Iterable[Any] = (), parts: tuple["Condition", ...] = ()
    ) -> Self:
        self = super().__new__(cls)
        self.test, self.field, self.values, self.parts = test, field, tuple(values), parts
        own = field if test is Test.IS and len(field) == 1 else ()
        self.tags = frozenset(own).union(*(part.tags for part in parts))
        self._words = _combined(test, parts) if parts else _worded(test.value, self)
        known: Self = _IN_USE.setdefault((test, field, repr(self.values), parts), self)
        return known

    def __str__(self) -> str:
        return self._words

    def __repr__(self) -> str:
        return f"<Condition {self}>"


_IN_USE: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()

When = Condition | None
"""`None` stands for no condition."""


class VariantLabel(NamedTuple):
    """A label names one of the forms that a field's value may take."""

    name: str | None
    when: When = None

    def __str__(self) -> str:
        return f"{self.name} ({self.when})" if self.name and self.when else str(self.name or self.when)


def any_of(whens: Iterable[When]) -> When:
    parts = tuple(dict.fromkeys(filter(None, whens)))
    if len(parts) == 1 and len(str(parts[0])) <= _LONGEST:
        return parts[0]
    return Condition(Test.ANY, parts=parts) if parts else None


def both(outer: When, inner: When) -> When:
    return Condition(Test.ALL, parts=(outer, inner)) if outer and inner and outer is not inner else outer or inner


def clauses(parts: Iterable[Condition]) -> When:
    found = tuple(parts)
    return Condition(Test.CLAUSES, parts=found) if len(found) > 1 else next(iter(found), None)


def opposite(when: Condition) -> Condition:
    return Condition(Test.NOT, parts=(when,))


def verdicts(known: Mapping[str, Any]) -> Callable[[When], bool | None]:
    """Gives a judge of conditions, for an object with the `known` fields. It answers `None` where they do not tell."""

    @cache
    def holds(when: When) -> bool | None:
        if when is None or when.tags.isdisjoint(known):
            return None
        if when.test is Test.IS:
            return any(same_json(known[when.field[0]], value) for value in when.values)
        answers = set(map(holds, when.parts))
        if when.test is Test.NOT:
            return None if None in answers else False in answers
        decisive = when.test is Test.ANY
        return decisive if decisive in answers else None if None in answers else not decisive

    return holds


def _worded(template: str, when: Condition) -> str:
    values = (one if isinstance(one, str) and one else json.dumps(one, ensure_ascii=False) for one in when.values)
    return template.format(field=".".join(when.field) or "it", values=" or ".join(values))


def _combined(test: Test, parts: tuple[Condition, ...]) -> str:
    if test is Test.CLAUSES:
        return " and ".join(map(str, parts))
    if test is Test.NOT:
        [when] = parts
        if when.test is Test.UNSPOKEN:
            return "a condition in the schema fails"
        return f"not ({when})" if when.parts else _worded(when.test.value.replace(" is ", " is not "), when)
    said = list(dict.fromkeys(map(str, parts)))
    if test is Test.ALL and len(said) > 1:
        said = [f"({one})" if " or " in one else one for one in said]
    words = f" {test.value} ".join(said)
    return words if len(words) <= _LONGEST else words[:_LONGEST] + "…"
