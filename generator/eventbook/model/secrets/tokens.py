"""Finds the secrets that need no name beside them: private keys, and tokens in their issuers' own forms."""

import re
from collections.abc import Iterator

Span = tuple[int, int]

_ISSUED = re.compile(
    r"""(?xa) (?<![A-Za-z0-9])
    (?: gh[pousr]_ [A-Za-z0-9]{36,}+ | github_pat_ \w{40,}+                     # GitHub
      | gl(?:pat|ptt|dt|rt|cbt|oas)- [\w-]{20,}+ (?:\.\w++\.\w++)?              # GitLab
      | (?:xox[abeprs]|xapp)- [0-9]++ - [\w-]{16,}+                             # Slack
      | [sr]k_(?:live|test)_ [A-Za-z0-9]{20,}+ | whsec_ [A-Za-z0-9+/=]{24,}+    # Stripe
      | AIza [\w-]{35} (?![\w-]) | (?:ya29\.(?:c\.)?|GOCSPX-) [\w-]{24,}+       # Google
      | npm_ [A-Za-z0-9]{36,}+ | pypi-AgE [\w-]{40,}+ | dckr_pat_ [\w-]{24,}+   # package registries
      | SG\. [\w-]{22} \. [\w-]{43} | shp(?:at|ca|pa|ss)_ [0-9a-fA-F]{32}       # SendGrid, Shopify
      | hv[bs]\. [\w-]{24,}+ | cflt [A-Za-z0-9+/]{60}                           # Vault, Confluent
      | sk-(?:ant|proj|svcacct)- [\w-]{32,}+ | hf_ [A-Za-z]{34} (?![\w-])       # Anthropic, OpenAI, Hugging Face
      | (?<![_-]) eyJ [\w-]{12,}+ \. eyJ [\w-]{4,}+ \. [\w-]{20,}+              # a signed JSON Web Token
      | (?: hooks\.slack\.com/services/\w++/\w++/ | discord(?:app)?\.com/api/webhooks/[0-9]++/ ) (?P<hook>[\w-]{20,}+)
    )
    """
)
_MADE_UP = re.compile(r"(.)\1{9}|(?i:example|your|redacted)")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?>[^-]|-(?!----))*+)(-----END )?")
_BASE64 = re.compile(r"\\[nr]|(?<!\S)//+(?!\S)|(?P<run>[A-Za-z0-9+/][A-Za-z0-9+/=]*+)")
"""The first two are a line end as JSON writes it, and the start of a comment."""

LONG_WORD = 24
"""No token or line of a key is shorter."""
_AS_ONE_LETTER = bytes(ord("a" if re.fullmatch(rb"[\w+/=.-]", bytes([one])) else " ") for one in range(256))
_LONG_WORDS = re.compile(b"a" * LONG_WORD + b"a*")


def tokens_in(text: str) -> Iterator[Span]:
    """Finding the long words first is many times as fast as trying every issuer's form at every place."""
    for word in _LONG_WORDS.finditer(text.encode("ascii", "replace").translate(_AS_ONE_LETTER)):
        for found in _ISSUED.finditer(text, *word.span()):
            if not _MADE_UP.search(found[found.lastgroup or 0][:50]):
                yield found.span(found.lastgroup or 0)
    for key in _PRIVATE_KEY.finditer(text) if "PRIVATE KEY" in text else ():
        yield from _lines_of(key)


def _lines_of(key: re.Match[str]) -> Iterator[Span]:
    """Each line goes on its own, so that a key in a comment or in quotes leaves its file well formed."""
    runs = [one for one in _BASE64.finditer(key.string, *key.span(1)) if one["run"]]
    full = [index for index, one in enumerate(runs) if len(one[0]) >= LONG_WORD and not one[0].islower()]
    kept = runs[full[0] :] if full and key[2] else [runs[index] for index in full]  # the last line may be short
    return (one.span() for one in kept)
