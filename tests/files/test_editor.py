"""The editor keeps what it does not change. ruamel.yaml and the standard library are the independent readers."""

import json
import random
import re
from itertools import count

import pytest
from ruamel.yaml import YAML

from eventbook.files.document import Document
from eventbook.files.editor import edited

SCALARS = [1, 2.5, True, None, "word", "two words", "no", "a: b #c", "é😀", "", "one\ntwo\n", "- x", [], {}]


def value(rng, depth):
    if depth and rng.random() < 0.6:
        items = [value(rng, depth - 1) for _ in range(rng.randint(1, 3))]
        return items if rng.random() < 0.5 else dict(zip(rng.sample("abcdef", 3), items, strict=False))
    return rng.choice(SCALARS)


def changed(rng, old):
    if not (old and isinstance(old, dict | list)) or rng.random() < 0.1:
        return value(rng, 2) if rng.random() < 0.4 else old
    if isinstance(old, dict):
        added = {rng.choice("xyz"): value(rng, 2)} if rng.random() < 0.3 else {}
        return {key: changed(rng, one) for key, one in old.items() if rng.random() < 0.8} | added
    items = [changed(rng, one) for one in old if rng.random() < 0.8]
    if rng.random() < 0.3:
        items.insert(rng.randint(0, len(items)), value(rng, 2))
    return items


def typed(rng, data, margin, notes):
    """Yields the lines of a block, in the many styles that people use."""

    def note():
        return f"  # note {next(notes)}." if rng.random() < 0.4 else ""

    for lead, item in (
        [(f"{key}:", one) for key, one in data.items()] if type(data) is dict else [("-", one) for one in data]
    ):
        if rng.random() < 0.3:
            yield f"{margin}# note {next(notes)}."
        if item and isinstance(item, dict | list) and rng.random() < 0.7:
            inner = list(typed(rng, item, margin + "  ", notes))
            is_compact = lead == "-" and rng.random() < 0.7
            yield from (
                [f"{margin}- {inner[0].lstrip()}", *inner[1:]] if is_compact else [margin + lead + note(), *inner]
            )
        elif item and isinstance(item, list) and rng.random() < 0.5:
            yield f"{margin}{lead} ["
            yield from (f"{margin}  {json.dumps(one, ensure_ascii=False)},{note()}" for one in item)
            yield f"{margin}  ]"
        elif item in ("two words", "one\ntwo\n"):
            yield f"{margin}{lead} {'|' if item.endswith(chr(10)) else '>-'}{note()}"
            yield from (f"{margin}    {word}" for word in item.split())
        else:
            yield f"{margin}{lead} {'' if item is None else json.dumps(item, ensure_ascii=False)}{note()}"


def test_comments_survive_any_edit_and_the_values_are_right():
    rng, read = random.Random(12), YAML(typ="safe", pure=True).load
    for _ in range(400):
        old = {key: value(rng, 3) for key in "abc"}
        text = "\n".join(["kept:   'as typed' # here", *typed(rng, old, "", count()), ""])
        new = {"kept": "as typed"} | {key: changed(rng, one) for key, one in old.items() if rng.random() < 0.8}
        result = edited(Document("a.yaml", text), new)
        assert json.dumps(read(result), sort_keys=True) == json.dumps(new, sort_keys=True), text
        assert sorted(re.findall(r"# note \d+\.", result)) == sorted(re.findall(r"# note \d+\.", text)), text
        assert result.startswith("kept:   'as typed' # here\n"), text


@pytest.mark.parametrize("indent", [None, 4, "\t"])
def test_json_keeps_its_layout(indent):
    rng = random.Random(3)
    for _ in range(100):
        old = {"kept": [1, "😀"], "a": value(rng, 3), "b": value(rng, 3)}
        new = old | {"a": changed(rng, old["a"]), "b": changed(rng, old["b"])}
        text = json.dumps(old, indent=indent)
        result = edited(Document("a.json", text), new)
        assert json.loads(result) == new
        assert result.startswith(text.partition('"a"')[0])


@pytest.mark.parametrize(
    ("text", "new", "expected"),
    [
        ("a: >  # why\n  Old\n  text.\nb: 1 # one\n", {"a": "New.", "b": 2}, "# why\na: New.\nb: 2 # one\n"),
        ('a: "x"\nb:\n- 1 # one\n', {"a": "y", "b": [1, 2]}, 'a: "y"\nb:\n- 1 # one\n- 2\n'),
        ("a: 1\n    # deep\nb: 1\n", {"a": "x\ny", "b": 1}, 'a: "x\\ny"\n    # deep\nb: 1\n'),
        ("a: &x {p: 1}\nb:\n  <<: *x\n", {"a": {"p": 1}, "b": {"p": 2}}, "a: &x {p: 1}\nb:\n  <<: *x\n  p: 2\n"),
        ("a: &x 1 # one\nb: *x\n", {"a": 2, "b": 1}, "# one\na: 2\nb: 1\n"),
        ("# Only this.\n", {"a": 1}, "# Only this.\na: 1\n"),
    ],
)
def test_only_what_differs_is_written(text, new, expected):
    assert edited(Document("a.yaml", text), new) == expected


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("v: &v 1\nx: *v\nr: 1.10 # note\nq: 1.1\n", ["r: 1.10\n", "q: 1.1\n", "x: 1\n", "# note\n"]),
        ("v: &v {a: 1.10}\nx:\n  <<: *v\n  b: 007\n", ["a: 1.10\n", "b: 007\n"]),
        ("? v\n: 1\nr: [1.10, 0x1F]\n", ["1.10", "0x1F"]),
    ],
)
def test_numbers_keep_their_spelling_when_the_layout_cannot_be_kept(text, kept):
    document = Document("a.yaml", text)
    result = edited(document, document.data | {"v": 2})
    assert Document("a.yaml", result).data == document.data | {"v": 2}
    assert [one for one in kept if one not in result] == []
