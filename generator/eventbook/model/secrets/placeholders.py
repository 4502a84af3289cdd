"""Tells a secret from what only stands for one."""

import re

REDACTED = "REDACTED"

_PLACEHOLDER = re.compile(
    r"""(?x)
    [\W_xX0]* | .*REDACTED.* | (?i:redacted|true|false|yes|no|none|null|required|optional|string)
    | (?:(?:Bearer|Basic)\ )?
      (?: \$\{[\w.-]+\} | \$?\{\{[^{}]*\}\} | \$\([^()]*\) | \$[A-Z][A-Z_]* | %[A-Z_]+% | %s | %\(\w+\)s
        | \{[A-Za-z_.-]+\} | <[A-Za-z_.\ -]+> )
    | (?:\((?:\?:|\?P?<\w+>)?)? (?: \[[^\]]+\] | \\[dwS] | \. ) [*+{] .*  # a regular expression
    """
)


def is_placeholder(value: str) -> bool:
    """Tells whether a value only stands for a secret, as `${PASSWORD}`, `<token>` and `***` do."""
    return bool(_PLACEHOLDER.fullmatch(value))
