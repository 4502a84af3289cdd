"""A phrase can be a key, whatever its arguments are."""

from eventbook.model.words import Phrase


def test_equal_phrases_hash_alike_and_those_that_name_other_things_do_not():
    one, same = Phrase("{a} {b} {c}", a="x", b=[1], c="y"), Phrase("{a} {b} {c}", c="y", b=[1.0], a="x")
    assert len({one, same}) == 1
    nested = [Phrase("{what}.", what=Phrase("`{name}` is lost", name=f"n{number}")) for number in range(100)]
    assert len(set(map(hash, nested))) == 100
