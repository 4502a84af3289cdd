"""Reads eventcatalog.config.js as text. It is never run."""

import re
from contextlib import suppress

from eventbook.importers.model import Form, stated
from eventbook.importers.readers.eventcatalog.project import Project
from eventbook.importers.readers.places import key_of, walk
from eventbook.model.errors import FindingsError

_TEXT_VALUE = re.compile(r"""(?:^|[{,])\s*["']?(\w+)["']?\s*:\s*(["'`])((?>\\.|(?!\2)[^\\\n])*+)\2""", re.MULTILINE)
_USERS = re.compile(r"""\busers["']?\s*:\s*\[([^\]]*)\]""")


class Configuration:
    def __init__(self, project: Project) -> None:
        self._text = ""
        found = [file for file in walk(project.root) if file.name == "eventcatalog.config.js"]
        with suppress(FindingsError):
            self._text = project.files.text(key_of(found[0])) if found else ""

    @property
    def settings(self) -> Form:
        values = _text_values(self._text)
        return stated(title=values.get("title"), description=values.get("tagline"))

    @property
    def users(self) -> dict[str, Form]:
        """The first layout lists its people here."""
        listed = _USERS.search(self._text)
        users = map(_text_values, re.findall(r"\{[^{}]*\}", listed[1] if listed else ""))
        return {user["id"]: user for user in users if "id" in user}


def _text_values(script: str) -> Form:
    """Gives the first text that each key has."""
    return {key: re.sub(r"\\(.)", r"\1", text) for key, _, text in reversed(_TEXT_VALUE.findall(script))}
