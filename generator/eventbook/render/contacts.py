"""Makes links of the web and mail addresses in a line of plain text."""

import re

from eventbook.render import escape

_ADDRESS = re.compile(
    r"(?P<web>https?://(?=(?P<host>[^\s/<>?#]*[^\s/<>?#.,;:!)]))[^\s<>]*(?<![.,;:!?)]))"
    r"|(?<![\w.+@:/-])(?:mailto:)?(?P<mail>[\w.+-]++@[\w-]++(?>\.[\w-]++)++)(?![@:/]\S)"
)
"""`git@host.example:repo` is no mail address."""


def contact(line: str, *, briefly: bool = False) -> str:
    """`briefly` shows only the host of a web address."""
    parts, end = [], 0
    for found in _ADDRESS.finditer(line):
        shown = found["host" if briefly else "web"] or found["mail"]
        address = found["web"] or f"mailto:{found['mail']}"
        parts += [escape.inline(line[end : found.start()]), f"[{escape.inline(shown)}]({escape.url(address)})"]
        end = found.end()
    return escape.not_a_block("".join([*parts, escape.inline(line[end:])]))
