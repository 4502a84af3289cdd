"""An event's version is an integer or dotted numbers, ordered numerically."""

import re
from dataclasses import dataclass, field

from eventbook.model.bad_value import BadValueError

_VERSION = re.compile(r"[vV]?([0-9]{1,15}(?:\.[0-9]{1,15}){0,7})")


@dataclass(frozen=True, slots=True, order=True)
class Version:
    """A version keeps its text, but trailing zeros do not count in comparisons: 1, 1.0 and 1.0.0 are one version."""

    numbers: tuple[int, ...]
    text: str = field(compare=False)

    @classmethod
    def parse(cls, written: object) -> "Version":
        match = _VERSION.fullmatch(str(written).strip())
        if not match:
            remedy = "Write an integer (2) or dotted numbers (1.10.0)."
            raise BadValueError("`{written}` is not a version.", remedy, written=written)
        numbers = [int(part) for part in match[1].split(".")]
        text = ".".join(map(str, numbers))
        while len(numbers) > 1 and numbers[-1] == 0:
            numbers.pop()
        return cls(tuple(numbers), text)

    @classmethod
    def in_message(cls, value: object) -> "Version | None":
        try:
            return cls.parse(value)
        except ValueError:
            return None

    @property
    def value(self) -> int | str:
        """Gives the version as JSON and YAML carry it."""
        return self.text if "." in self.text else self.numbers[0]

    def __str__(self) -> str:
        return self.text


def labelled(event_type: str, version: Version | None) -> str:
    return f"{event_type} v{version}" if version else event_type


def name_and_version(written: str, separators: str = "@ :") -> tuple[str, Version | None]:
    """Reads `OrderPlaced`, `OrderPlaced@2`, `OrderPlaced v2` or `OrderPlaced:2`."""
    place = max(map(written.rfind, separators))
    version = Version.in_message(written[place + 1 :]) if place > 0 else None
    return (written[:place].strip(), version) if version else (written, None)
