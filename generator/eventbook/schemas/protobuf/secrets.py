"""Takes the secrets out of a .proto, and leaves it so that it compiles."""

import re

from eventbook.model.secrets import REDACTED, is_placeholder, without_secrets
from eventbook.model.secrets.text import any_has_secrets
from eventbook.model.sensitive import is_secret_name
from eventbook.schemas.protobuf.sources import COMMENT, STRING

_UP_TO_A_NUMBER = re.compile(rf"""((?>[^="'/]++|{COMMENT}|{STRING}|/|=(?!\s*+-?[0-9]))*+)(=|\Z)""")
_DEFAULT = re.compile(
    r"""(?P<before>\b(?P<field>\w++)\s*+=\s*+\w++\s*+\[[^\];]{0,1000}?\bdefault\s*+=\s*+(?P<quote>["']))"""
    r"""(?P<value>(?>(?!(?P=quote))[^\\\n]|\\.)*+)"""
)


def without_proto_secrets(text: str) -> str:
    """In `api_key=1234` the number is no secret, so the text is cleaned only between the signs that give numbers."""
    pieces = _UP_TO_A_NUMBER.findall(text)
    if any_has_secrets([piece for piece, _ in pieces]):
        text = "".join([without_secrets(piece) + sign for piece, sign in pieces])
    return _DEFAULT.sub(_without_default, text) if "default" in text else text


def _without_default(found: re.Match[str]) -> str:
    is_secret = is_secret_name(found["field"]) and not is_placeholder(found["value"])
    return found["before"] + REDACTED if is_secret else found[0]
