"""Finds the secrets that prose labels as such: `password: hunter2`, `Bearer abc123`, `--token abc123`.

Most text after such a label describes the secret, so the value must also look like one.
"""

import re
from base64 import b64decode
from collections.abc import Iterator

from eventbook.model.secrets.placeholders import is_placeholder
from eventbook.model.secrets.tokens import Span
from eventbook.model.sensitive import is_secret_name
from eventbook.model.vocabulary import vocabulary, words_in

_LABEL = re.compile(
    r"""(?x) (?<![\w.-])
    (?: (?P<scheme>[Bb]earer|Basic) \ ++ (?!token\b|auth)
      | (?P<curl>-u|--user) \ ++ ["']? [\w.@-]{1,100}+ :
      | (?P<name>[\w.-]{1,100}+ (?:\ (?i:keys?))?)
        (?: (?P<colon> [*`']{0,2}+ :[*]{0,2}+\ ++ (?:(?:Bearer|Basic|[Tt]oken|Api-?[Kk]ey)\ ++)? )
          | \ is\ (?!token\b) | (?P<element>>(?=[^<\s]{1,500}+</)) )
      | --(?P<option>[\w-]{1,100}+) \ ++
    )"""
)
_MARKS = tuple(map(re.compile, (r":[ *]", r" is (?<=(?:ord|ase|ken|ret|[Kk]ey) is )", "earer ", "Basic ", "-[u-]")))
"""Each starts with fixed text, which is found many times as fast as a label."""
_VALUE = re.compile(
    r"""(?x) "(?P<double>[^"\s]++)" | '(?P<single>[^'\s]++)' | `(?P<code>[^`\s]++)`
    | (?P<bare> (?> (?!</|\\[nr"]) [^\s"'`,;|] )++ )"""
)
_AFTER_A_USER = re.compile(r"(?i)\b(?:user(?:[ _-]?name)?|login)[*`]*: ?[*]* ?\S++[\s,;/*-]+(?:and )?\Z")
_STARTS_A_LINE = re.compile(r"(?:\A|\n)[ \t]*+(?:(?:[*#-]|//) ++)?[*`]*\Z")
_ENDS_A_LINE = re.compile(r"[ \t\r]*+(?:\n|\Z)")
_ENDS_A_PHRASE = re.compile(r"[,;.)]|[ \t\r]*+(?:\n|\Z)")
_POINTS_ELSEWHERE = re.compile(
    r"""(?x) \w++://.* | (?:arn|urn|vault|env):.* | [~.]{0,2}/[A-Z]?[a-z_.-]++(?:/.*)?     # an address, a file
    | [\[{(<$^\#%].* | .*(?:\.\.\.|…).*                                          # a template, an excerpt
    | [a-z][\w-]*+ (?>(?:\[[0-9]*\])?[./][a-z][\w-]{0,15}+)++ | \w++[(<\[].*     # a path, a call, a generic type
    | [A-Z]{2,}+[0-9]? (?>_[A-Z0-9]++)++ | [0-9]{4}-[0-9]{2}-[0-9]{2}.*          # a variable, a date
    """
)
_PASSWORDS = vocabulary("password passwd pwd passphrase")
_DESCRIBES = vocabulary("""
    a absent aes always any argon ascii base basic bcrypt bearer bit bits blank bool boolean byte bytes char character
    characters chars crc day days default digit digits ed empty es example float gcm guid hash here hex hidden hmac hs
    id insert int integer iso jwt key mandatory max md min my never new nil no none not null nullable number o oauth of
    old opaque optional or pass password pbkdf pem pii pkcs plain plaintext private ref replace reset rfc rs rsa same
    scrypt secret sensitive sha str string tbd text the todo token type uint unknown unset url utf uuid v value
    varchar write only x your access api auth client refresh session
""")


def _may_hold_labels(text: str) -> bool:
    return "</" in text or any(mark.search(text) for mark in _MARKS)


def labelled_in(text: str) -> Iterator[Span]:
    if not _may_hold_labels(text):
        return
    done = 0
    for label in _LABEL.finditer(text):
        name = label["name"] or label["option"]
        is_label = label.end() >= done and (not name or is_secret_name(name))
        if is_label and (found := _VALUE.match(text, label.end(), label.end() + 10_000)):
            start, end = found.span(found.lastgroup or 0)
            end = start + len(found[0].rstrip(".:)]*?")) if found["bare"] else end  # the sentence's own punctuation
            done = end
            if _is_secret(label, text[start:end], end, is_quoted=bool(found["double"] or found["single"])):
                yield start, end


def _is_secret(label: re.Match[str], value: str, end: int, *, is_quoted: bool) -> bool:
    if is_placeholder(value) or _POINTS_ELSEWHERE.fullmatch(value) or _only_describes(value):
        return False
    if label["scheme"] == "Basic" or label[0].endswith("Basic "):
        return _is_login(value)
    if label["curl"]:
        return "curl " in label.string[max(label.start() - 500, 0) : label.start()]
    is_password = not _PASSWORDS.isdisjoint(words_in(label["name"] or label["option"] or "")[-1:])
    if label["element"] or _looks_random(value, shortest=6 if is_password or label["colon"] else 12):
        return True
    return is_password and (is_quoted or (bool(label["colon"]) and _is_a_setting(label, value, end)))


def _only_describes(value: str) -> bool:
    """Tells whether it is a phrase or a type, such as `SHA-256`, `base64-encoded`, `String!` or `your-token`."""
    words = [word for word in words_in(value) if not word.isdigit()]
    return bool(words) and all(word in _DESCRIBES or (len(word) > 5 and word.endswith("ed")) for word in words)


def _is_login(value: str) -> bool:
    try:
        login = b64decode(value + "==").decode("ascii")
    except ValueError:
        return False
    return login.isprintable() and ":" in login[:-1] and len(login) > 4


def _looks_random(value: str, shortest: int) -> bool:
    """A word has no digit or symbol in it, and seldom changes its case."""
    if len(value) < shortest or not value.isascii():
        return False
    if value.isdigit():
        return len(value) >= 12
    is_mixed = len(value) >= 16 and len(words_in(value)) * 3 > len(value)
    return is_mixed or bool(re.search(r"[A-Za-z][0-9]|[0-9][A-Za-z]|-[0-9]{4}|\w[!@#$%^&*]\w", value))


def _is_a_setting(label: re.Match[str], value: str, end: int) -> bool:
    """A plain word is a password only on a line of its own, or straight after a user's name."""
    text, start = label.string, label.start()
    before = max(start - 150, 0)
    if re.fullmatch(r"(?>[A-Z][a-z]++){2,}+!?|[0-9]{1,3}(?:-[0-9]{1,3})?", value):  # a type, a length
        return False
    if _AFTER_A_USER.search(text, before, start):
        return bool(_ENDS_A_PHRASE.match(text, end))
    return bool(_STARTS_A_LINE.search(text, before, start) and _ENDS_A_LINE.match(text, end))
