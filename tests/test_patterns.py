"""The source's regular expressions mean the same on every Python that the package installs on."""

import re
from pathlib import Path

import eventbook

_PART = re.compile(r"\\.|\[\^?(?:\\.|[^\]\\])+\]|(?P<open>\((?:\?>)?)|(?P<close>\)(?:(?:[*+?]|\{+[0-9,]+\}+)\+)?)")


def unsound_repeats(line):
    """Gives the place of each group that is repeated possessively, and is not atomic."""
    opened = []
    for part in _PART.finditer(line):
        if part["open"]:
            opened.append(part)
        elif part["close"]:
            start = opened.pop() if opened else part
            if part[0] != ")" and start[0] != "(?>":
                yield start.start()


def test_the_check_tells_the_two_spellings_apart():
    assert list(unsound_repeats(r"(?>a|[)(]\))*+ (?:b(?>c)++)++ (d){2,}+ (e)*")) == [15, 30]


def test_only_atomic_groups_are_repeated_possessively():
    """Before 3.11.5, `(?:X)*+` keeps what a failed turn had taken. `(?>X)*+` does not. Debian 12 has 3.11.2."""
    found = [
        f"{file}:{number}"
        for file in Path(eventbook.__file__).parent.rglob("*.py")
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1)
        if list(unsound_repeats(line))
    ]
    assert found == []
