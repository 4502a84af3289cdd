"""Takes the secrets out of a .proto, and leaves it so that it compiles."""

import re

from eventbook.importers.proto_outline import TOKEN
from eventbook.model.secrets import REDACTED, without_secrets
from eventbook.model.secrets.text import is_placeholder
from eventbook.model.sensitive import is_secret_name

_DEFAULT = re.compile(
    r"""(?P<before>\b(?P<field>\w++)\s*+=\s*+\w++\s*+\[[^\];]*?\bdefault\s*+=\s*+(?P<quote>["']))"""
    r"""(?P<value>(?:(?!(?P=quote))[^\\\n]|\\.)*+)"""
)


def without_proto_secrets(text: str) -> str:
    """In `api_key=1234` the number is no secret, so the text is cleaned only between its numbers."""
    if without_secrets(text) != text:
        pieces, done = list[str](), 0
        for number in (token for token in TOKEN.finditer(text) if token[0][0].isdigit()):
            pieces += without_secrets(text[done : number.start()]), number[0]
            done = number.end()
        text = "".join([*pieces, without_secrets(text[done:])])
    return _DEFAULT.sub(_without_default, text) if "default" in text else text


def _without_default(found: re.Match[str]) -> str:
    is_secret = is_secret_name(found["field"]) and not is_placeholder(found["value"])
    return found["before"] + REDACTED if is_secret else found[0]
