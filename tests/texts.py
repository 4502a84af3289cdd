"""These strategies draw short texts that are full of the characters that formats give a meaning to."""

from hypothesis import strategies as st


def made_of(*pieces, most=8):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


PUNCTUATION = tuple("\\`*_[]{}|<>~$^&#!()-+=:.\"'@/ ")
WORDS = st.text(max_size=6) | made_of(
    *PUNCTUATION, "\n", ",", "?", "a", "no", "1", "e3", "0o7", "null", "\x85", "😀", most=4
)
