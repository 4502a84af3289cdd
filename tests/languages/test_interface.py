"""The manual lists all that a language provides, and which of it is required."""

import re

from eventbook.model.schema import Schema
from eventbook.schemas.capabilities import Language
from support import PROJECT


def test_the_manual_lists_each_member_of_a_language_and_of_a_schema():
    manual = (PROJECT / "docs/architecture.md").read_text(encoding="utf-8")
    section = manual.partition("### What a language provides")[2].partition("\n#")[0]
    rows = [line.split("|") for line in section.splitlines() if line.startswith("|")][2:]

    def listed(column):
        return {name: bool(bold) for row in rows for bold, name in re.findall(r"(\*\*)?`(\w+)`", row[column])}

    assert listed(2) == {name: name not in Language._field_defaults for name in Language._fields}
    members = {name for name in (*vars(Schema), *Schema.__annotations__) if not name.startswith("_")}
    assert listed(3) == {name: name in Schema.__abstractmethods__ or not hasattr(Schema, name) for name in members}
