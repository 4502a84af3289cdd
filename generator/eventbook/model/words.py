"""Holds wording that waits until it is shown, and the turns of phrase that many messages share."""

from collections.abc import Iterable, Mapping
from string import Formatter


class Phrase:
    """A phrase is a sentence of eventbook's own and the values in it. Code reads `arguments`; people read `str()`.

    The template is a literal, such as "`{name}` is not a known key.". An argument may be another phrase.
    """

    __slots__ = ("arguments", "template")

    def __init__(self, template: str, /, **arguments: object) -> None:
        self.template, self.arguments = template, arguments

    def __str__(self) -> str:
        return self.template.format_map(self.arguments)

    def __repr__(self) -> str:
        return f"Phrase({self.template!r}, **{self.arguments!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Phrase) and (self.template, self.arguments) == (other.template, other.arguments)

    def __hash__(self) -> int:
        # Other arguments may be unhashable. With the template alone, a set of like phrases would cost its square.
        texts = frozenset(pair for pair in self.arguments.items() if isinstance(pair[1], str | Phrase))
        return hash((self.template, texts))


Words = Phrase | str
"""A plain string is a sentence that has no arguments."""


def worded(wording: Words, arguments: Mapping[str, object]) -> Words:
    """Given `arguments`, `wording` is the template that they fill in."""
    return Phrase(str(wording), **arguments) if arguments else wording


def with_replaced(words: Words, old: str, new: str) -> Words:
    """Replaces text in the values that a phrase shows. They stay values, so that none can pass for markup."""
    if not isinstance(words, Phrase):
        return words.replace(old, new)
    if old not in str(words):
        return words
    formatter, template = Formatter(), ""
    values: list[Words] = []
    for literal, key, spec, conversion in formatter.parse(words.template):
        template += literal.replace(old, new).replace("{", "{{").replace("}", "}}")
        if key:
            value = formatter.convert_field(formatter.get_field(key, (), words.arguments)[0], conversion)
            template += f"{{values[{len(values)}]}}"
            values.append(with_replaced(value if isinstance(value, Phrase) else format(value, spec or ""), old, new))
    return Phrase(template, values=tuple(values))


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object], most: int | None = None, *, each: str = "{}", last: str = "and") -> str:
    """Gives "a, b and c" or, past `most` items, "a, b and 3 more". `each` is the template of one item."""
    everything = list(items)
    words = [each.format(item) for item in everything[:most]]
    if len(words) < len(everything):
        words.append(f"{len(everything) - len(words):,} more")
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def series(items: Iterable[object], most: int | None = None, each: str = "{{items[{}]}}") -> Phrase:
    """Gives what `listed` does as a phrase, which keeps its items apart until they are shown."""
    own = tuple(items)
    return Phrase(listed(range(len(own)), most, each=each), items=own)


def joined(items: Iterable[object], separator: str, ending: str = "") -> Phrase:
    """Works like `series`, but puts `separator` between every two items. Both it and `ending` are literal text."""
    own = tuple(items)
    return Phrase(separator.join(f"{{items[{index}]}}" for index in range(len(own))) + ending, items=own)


def names(items: Iterable[object], most: int | None = None) -> Phrase:
    return series(items, most, "`{{items[{}]}}`")
