"""Removes the secrets that text gives away by its form: a login, a parameter, a token, a labelled value."""

import re
from collections.abc import Iterable, Iterator, Sequence

from eventbook.model.secrets.labelled import labelled_in
from eventbook.model.secrets.placeholders import REDACTED, is_placeholder
from eventbook.model.secrets.tokens import LONG_WORD, Span, tokens_in
from eventbook.model.sensitive import is_secret_name
from eventbook.model.vocabulary import vocabulary, words_in

_TOKEN = re.compile(r"gh[pousr]_|github_pat_|glpat-|xox[abp]-|(?<![^\W_])(?=[a-zA-Z]*+[0-9])[a-zA-Z0-9]{20}")
_TAKES_A_TOKEN = re.compile(r"(?i)(?<![a-z])(?:https?|wss?|nats|tls|rediss?):\\?/\\?/\Z")
"""With these schemes, a login that has no password is itself the secret."""
_ONE_WORD = re.compile(r"[\w.~%+=!$*-]+")
_NO_PASSWORD = ("", "x", "X")
_ANYBODY = ("git", "user", "username")

_AFTER_SCHEME = re.compile(r"(?:(?<=://)|(?<=:\\/\\/))(?:(?!://)\S)+")
_USER = re.compile(r"""[^\s/:?#\[\]"]*""")
_PORT = re.compile(r"""([0-9]+|port|\$?\{[^{}]+\}|<\w+>)[/?#,;)\]>"'`|\\]""", re.IGNORECASE)
_HOST = re.compile(r"(?:[\w-]++(?>\.[\w-]++)++|localhost|[\w-]++:[0-9]++|\[[0-9a-f:]+\])(?![^/?#,;)\"]*@)")
_BARE_LOGINS = re.compile(
    r"""(?x)
    (?<![^\s(`'"=,]) (?!mailto:|sips?:|jdbc:) [\w.-]{1,100} (?!://) : (?P<host>(?:(?!://)[^\s"]){1,200}?) @
        (?= tcp\( | unix\( | [\w.-]{1,250}:[0-9]{2,5}\b | [\w.-]{1,250}/\w )
    | (?: (?<=jdbc:oracle:thin:) | (?<=jdbc:oracle:oci:) ) [^\s/@:]{1,100} / (?P<oracle>[^\s@]{1,200}) (?=@)
    | (?<=%3[Aa]%2[Ff]%2[Ff]) [\w.-]{0,100} %3[Aa] (?P<encoded>(?:(?!%2[Ff])[\w.%-]){1,200}) %40
    """
)

_NAME = re.compile(r"""(?<![\w.-])([\w.-]{1,100}+)(?: ?= ?|(?P<json>\\?"\s?: ?)(?=\\?"))""")
_QUOTED = r"""\\?"(?P<double>(?>[^"\\\n]|\\[^"\n]|\\"(?=\w))*+)\\?"|'(?P<single>[^'\n]*+)'"""
_WHOLE = r"\$?\{\{[^{}\n]*+\}\}|\{[^{}\n]*+\}|<[A-Za-z_. -]++>|\$\([^()\n]*+\)|%\(\w+\)s"
_IN_QUERY = re.compile(rf"""{_QUOTED}|{_WHOLE}|(?>(?!\]\()[^\s&"`<>])++""")
_IN_SETTINGS = re.compile(rf"""{_QUOTED}|{_WHOLE}|[^;"`\n]{{1,100}}+(?=;)|(?>(?!\]\()[^\s;"`])++""")
_IN_PROSE = re.compile(rf"""{_QUOTED}|{_WHOLE}|(?>(?!\]\()[^\s;"`])++""")
_QUERY_SECRETS = vocabulary("auth pass pw sig signature token")
_QUERY_CURSORS = vocabulary("continuation next page pagination search sync")


def any_has_secrets(texts: Sequence[str]) -> bool:
    """Looks at all of them at once first, since nearly every file has none."""
    whole = "\n".join(texts)
    if not (any(tokens_in(whole)) or any(labelled_in(whole))):
        texts = list(filter(_may_hold_addresses, texts)) if _may_hold_addresses(whole) else ()
    return any(without_secrets(text) != text for text in texts)


def _may_hold_addresses(text: str) -> bool:
    return "@" in text or "=" in text or "%40" in text or '":' in text


def without_secrets(text: str) -> str:
    """Drops each login that has a password or is a token, and puts `REDACTED` for any other secret."""
    if text.isalnum() and len(text) < LONG_WORD:
        return text
    if _may_hold_addresses(text):
        text = _AFTER_SCHEME.sub(_without_login, text)
        text = _BARE_LOGINS.sub(lambda match: match[0] if is_placeholder(match[match.lastindex or 0]) else "", text)
    if spans := [*tokens_in(text), *labelled_in(text)]:
        text = _without(text, spans)
    return _without(text, _parameters_in(text)) if _may_hold_addresses(text) else text


def _without(text: str, spans: Iterable[Span]) -> str:
    parts, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            parts += [text[done:start], REDACTED]
        done = max(done, end)
    return "".join([*parts, text[done:]])


def _without_login(address: re.Match[str]) -> str:
    scheme = _TAKES_A_TOKEN.search(address.string, max(address.start() - 12, 0), address.start())
    return address[0][_login_length(address[0]) or (_token_length(address[0]) if scheme else 0) :]


def _token_length(address: str) -> int:
    """Any word may be a token, unless it stands for anybody, or the address shows it again as an account's name."""
    login, has_host, rest = address.partition("@")
    name, _, password = login.partition(":")
    if not has_host or password not in _NO_PASSWORD or not _ONE_WORD.fullmatch(name):
        return 0
    is_public = name in _ANYBODY or is_placeholder(name) or name in re.split(r"[/.]", rest)
    return 0 if is_public else len(login) + 1


def _login_length(address: str) -> int:
    """`address` follows a scheme. People leave a password's `@`, `/` and `#` unescaped, so no URL parser will do."""
    user = (_USER.match(address) or [""])[0]
    rest = address[len(user) + 1 :] if address.startswith(":", len(user)) else ""
    name, has_host, host = user.partition("@")
    if has_host and _TOKEN.search(name):
        return len(name) + 1
    if has_host:  # the user may be a mail address, unlike that of `ssh://git@host:org/repo@v1`
        rest = rest.partition("/")[0]
    if (port := _PORT.match(rest)) and _is_port(host or name, port[1]):
        return 0
    ends = [match.start() for match in re.finditer("@(?!sha256:)", rest[:2000])]
    if not ends:
        return 0
    end = next((end for end in ends if _HOST.match(rest, end + 1, end + 300)), ends[-1])
    return 0 if is_placeholder(rest[:end]) and not _TOKEN.search(name) else len(user) + end + 2


def _is_port(host: str, port: str) -> bool:
    """`ann:12/x@host` is a login, so an unusual port counts only after what is plainly a host."""
    return "." in host or host == "localhost" or not port.isdigit() or port in ("80", "443") or len(port) in (4, 5)


def _parameters_in(text: str) -> Iterator[Span]:
    done = 0
    for name in _NAME.finditer(text):
        if name.start() >= done and (span := _secret_value(text, name)):
            yield span
            done = span[1]


def _secret_value(text: str, name: re.Match[str]) -> Span | None:
    """Gives the span of the value after `name`, if it is a secret."""
    before = text[max(name.start() - 5, 0) : name.start()]
    in_query, in_settings = before.endswith(("?", "&", "#", "&amp;")), before.endswith((";", "; "))
    words = words_in(name[1]) or ("",)
    if in_query and len(words) == 1 and words[0] in ("key", "code"):  # as often a field's name as a secret
        is_secret = bool(_TOKEN.search(text[name.end() : name.end() + 100].partition("&")[0].partition(" ")[0]))
    else:
        is_secret = is_secret_name(name[1]) or words[-2:] == ("account", "key")
        is_secret |= in_query and words[-1] in _QUERY_SECRETS and _QUERY_CURSORS.isdisjoint(words)
    form = _IN_QUERY if in_query else _IN_SETTINGS if in_settings else _IN_PROSE
    if not is_secret or not (found := form.match(text, name.end())):
        return None
    if found.lastgroup:
        return None if is_placeholder(found[found.lastgroup]) else found.span(found.lastgroup)
    value = found[0].rstrip(".,;)]'")  # the punctuation of the sentence around it
    is_code = not in_query and (re.fullmatch("[0-9]{1,3}|=.*", value) or (" " in name[0] and not in_settings))
    return (
        None if is_code or is_placeholder(value) or is_placeholder(found[0]) else (name.end(), name.end() + len(value))
    )
