"""Holds the gate to `buf breaking` and to the real runtime, on public revisions and on seeded random ones."""

import json
import os
import re
from collections import Counter
from random import Random

import pytest
from google.protobuf import json_format
from google.protobuf.message_factory import GetMessageClass

from eventbook.evolution.gate import compare_schemas
from eventbook.model.finding import NOTHING, has_errors
from eventbook.schemas.protobuf.compiler import compile_texts
from eventbook.schemas.protobuf.declarations import messages_in
from eventbook.schemas.protobuf.schema import ProtobufSchema
from languages.fixtures import read_together
from schemas.protobuf.compatibility import histories
from schemas.protobuf.compatibility.oracles import buf_refusals, losses, random_message
from support import corpus_lines

CHANGES = int(os.environ.get("EVENTBOOK_CHANGES", "300"))
MESSAGES = 8


def findings(old, new, content_type=None, mode="full"):
    return compare_schemas(old.sent_as(content_type), new.sent_as(content_type), mode)


def lost_between(writer, reader, content_type=None):
    rng, in_json = Random(0), content_type == "application/json"
    sent = (random_message(rng, writer.descriptor) for _ in range(MESSAGES))
    return [loss for message in sent for loss in losses(message, reader.descriptor, in_json=in_json)]


@pytest.fixture(scope="module")
def changes(tmp_path_factory):
    """Gives pairs of schemas. All types of a file lie within its event."""
    rngs = [Random(seed) for seed in range(CHANGES)]
    old = list(map(histories.drawn, rngs))
    sides = old, map(histories.revised, rngs, old)
    schemas = (read_together(tmp_path_factory.mktemp("side"), ".proto", map(histories.text, side)) for side in sides)
    return list(zip(*schemas, strict=True))


def text_of(schema):
    return schema.compiled.main.text


def shown(old, new):
    return f"{text_of(old)}\nbecomes\n{text_of(new)}"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("category", "content_type"), [("WIRE", None), ("WIRE_JSON", "application/json")])
def test_a_random_change_that_buf_refuses_is_refused(tmp_path, changes, category, content_type):
    sides = ({f"{index}.proto": text_of(pair[side]) for index, pair in enumerate(changes)} for side in (0, 1))
    refusals = buf_refusals(tmp_path, *sides, category)
    # These two only say whether protoc looks for fields that JSON spells alike, which the gate does itself.
    refusals = [one for one in refusals if not one["type"].endswith("_SAME_JSON_FORMAT")]
    assert len(refusals) > CHANGES / 5 and len({one["type"] for one in refusals}) >= 8
    for path, refusal in {one["path"]: one for one in refusals}.items():
        old, new = changes[int(path.removesuffix(".proto"))]
        assert has_errors(findings(old, new, content_type)), f"{refusal}\n{shown(old, new)}"


@pytest.mark.filterwarnings("ignore:Bool value")
@pytest.mark.parametrize("content_type", ["application/x-protobuf", "application/json"])
def test_random_messages_survive_every_pass(changes, content_type):
    counts = Counter()
    for old, new in changes:
        for mode, writer, reader in (("backward", old, new), ("forward", new, old)):
            passes, lost = (
                not has_errors(findings(old, new, content_type, mode)),
                lost_between(writer, reader, content_type),
            )
            assert not (passes and lost), f"{mode}: {lost[0]}\n{shown(old, new)}"
            counts[passes, bool(lost)] += 1
    assert counts[True, False] > CHANGES / 2 and counts[False, True] > CHANGES / 10


def shows_in_bytes(one):
    """An enum's names, a reserved number and a choice have a meaning that the bytes do not show."""
    is_by_meaning = one.edit.rule in ("number-reused", "field-renumbered") or "as a choice" in str(one.wording)
    return not is_by_meaning and "xff" not in json.dumps(one.example)


@pytest.mark.parametrize("content_type", [None, "application/json"])
def test_each_break_has_an_example(changes, content_type):
    breaks = [(one, pair) for pair in changes for one in findings(*pair, content_type) if one.direction]
    assert len(breaks) > CHANGES / 5
    for one, pair in breaks:
        assert one.example is not NOTHING, f"{one.message}\n{shown(*pair)}"


def test_the_runtime_confirms_each_example(changes):
    confirmed = 0
    for old, new in changes:
        for writer, reader in ((old.as_base(), new), (new, old.as_base())):
            for one in reader.incompatibilities(writer):
                if one.example is not NOTHING and shows_in_bytes(one):
                    written = json_format.ParseDict(one.example, GetMessageClass(writer.descriptor)())
                    assert losses(written, reader.descriptor), f"{one}\n{shown(old, new)}"
                    confirmed += 1
    assert confirmed > CHANGES / 5


def events_in(texts, file):
    """Takes each message of a file for an event."""
    compiled = compile_texts(texts, file)
    return {one.full_name: ProtobufSchema(compiled, one) for one in messages_in(compiled.descriptor)}


def set_apart(revision, index):
    """Gives a revision packages and folders of its own, so that buf can take all of them at once."""
    return json.loads(re.sub(r"google(?=[./](?:events|api|rpc|type)\b)", f"r{index}", json.dumps(revision)))


def innermost(events, line):
    def lines(event):
        places = event.compiled.main.positions()
        [span] = [one.span for one in places if tuple(one.path) == event.location.pointer]
        return range(span[0] + 1, span[2 if len(span) > 3 else 0] + 2)

    return min((name for name in events if line in lines(events[name])), key=lambda name: len(lines(events[name])))


def test_public_revisions(tmp_path):
    revisions = [set_apart(one, index) for index, one in enumerate(corpus_lines("protobuf/evolutions.jsonl"))]
    sides = ({path: text for one in revisions for path, text in one[side].items()} for side in ("old", "new"))
    refusals = buf_refusals(tmp_path, *sides, "WIRE")
    assert {one["path"] for one in refusals} <= {one["file"] for one in revisions}
    verdicts, passes, only_ours = Counter(), 0, set()
    for revision in revisions:
        before, after = (events_in(revision[side], revision["file"]) for side in ("old", "new"))
        refused = {}
        for name in before.keys() & after.keys():
            if errors := [one.rule for one in findings(before[name], after[name]) if one.severity == "error"]:
                refused[name] = errors
            else:
                assert lost_between(before[name], after[name]) == lost_between(after[name], before[name]) == []
                passes += 1
        by_buf = {innermost(after, one["start_line"]) for one in refusals if one["path"] == revision["file"]}
        assert by_buf <= refused.keys()
        only_ours.update(*([] if by_buf else refused.values()))
        verdicts[bool(by_buf), bool(refused)] += 1
    assert verdicts == {(False, False): 19, (True, True): 5, (False, True): 1}
    assert (passes, only_ours) == (183, {"presence-changed"})
