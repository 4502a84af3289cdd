import io
import json
import signal
import subprocess
import sys
import tracemalloc
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventbook import InvalidMessageError
from eventbook.runtime.traffic.capture import Capture
from runtime.traffic.captures import ORDERS, SECRET, kcat, lines, places, report, sent
from support import EVENTBOOK, PROJECT
from terminal import Terminal


def test_it_names_each_bad_line_and_field_and_ends_with_counts(validate, order):
    bad = order | {"eventId": SECRET, "traceId": SECRET}
    result = validate(lines(order, "", bad, order | {"eventType": SECRET}, SECRET, order))
    assert result.status == 1
    assert result.out == (
        "dump:3\n"
        "    3  error    OrderPlaced v1: `eventId` must have the format uuid. [invalid-message]\n"
        "    3  error    OrderPlaced v1: `traceId` is not declared. [invalid-message]\n"
        "    4  error    `eventType` names no event in the catalog. [unknown-message]\n"
        "                → Add its contract, or name it with --event if it has no envelope.\n"
        "    5  error    The message is not JSON: expected value at column 1. [unreadable-message]\n"
        "    3  warning  OrderPlaced v1: `traceId` is sent, but not declared. [undeclared-field]\n"
        "                → Declare it in the schema, or stop sending it.\n"
        "\n"
        "Event                Valid  Invalid\n"
        "OrderPlaced v1           2        1\n"
        "(no contract found)      0        2\n"
        "\n"
        "5 messages: 2 valid, 3 invalid.\n"
    )


SHAPES = {
    "lines": lambda many: lines(*many),
    "no last newline": lambda many: lines(*many).rstrip(),
    "crlf": lambda many: lines(*many).replace("\n", "\r\n"),
    "cr": lambda many: lines(*many).replace("\n", "\r"),
    "bom": lambda many: lines(*many).encode("utf-8-sig"),
    "concatenated files": lambda many: b"".join(lines(one).encode("utf-8-sig") for one in many),
    "utf-16": lambda many: lines(*many).encode("utf-16"),
    "utf-16-be without a mark": lambda many: lines(*many).encode("utf-16-be"),
    "pretty": lambda many: lines(*(json.dumps(one, indent=2) for one in many)),
    "run together": lambda many: "".join(map(json.dumps, many)),
    "array": json.dumps,
    "pretty array": lambda many: json.dumps(many, indent="\t"),
    "batches": lambda many: lines(many[:7], [], many[7:]),
    "kcat": lambda many: lines(*(sent(one) for one in many), "% Reached end of topic orders [0]"),
    "kcat, decoded": lambda many: lines(*(sent(one, payload=one) for one in many)),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_of_dump_gives_the_same_result(validate, order, shape):
    data = report(validate, SHAPES[shape]([order] * 150 + [order | {"producer": 1}] + [order] * 50))
    assert data["counts"] == [{"event": "OrderPlaced", "version": 1, "valid": 200, "invalid": 1}]
    assert [one["field"] for one in data["findings"]] == ["producer"]


class Trickle(io.BytesIO):
    def __init__(self, content, size):
        super().__init__(content)
        self.size = size

    def read1(self, _):
        return super().read1(self.size)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)
MESSAGES = st.lists(st.dictionaries(st.text(max_size=3), VALUES, min_size=1, max_size=3), min_size=1, max_size=4)


@settings(max_examples=60)
@given(MESSAGES, st.sampled_from([shape for shape in SHAPES if "kcat" not in shape]), st.integers(1, 40))
def test_it_does_not_matter_where_a_pipe_cuts_the_input(messages, shape, size):
    content = SHAPES[shape](messages)
    content = content if isinstance(content, bytes) else content.encode()
    assert [value for _, value in Capture(Trickle(content, size))] == messages


@pytest.mark.parametrize("size", [7, 1000])
def test_a_long_number_keeps_its_digits_wherever_it_comes(size):
    content = lines(*[{"a": 1.5}] * 200, '{"a": 12345678901234567.89}', {"a": 1.5})
    assert [value for _, value in Capture(Trickle(content.encode(), size))][200]["a"].text == "12345678901234567.89"


def test_a_line_cut_short_anywhere_spoils_no_other():
    message = {"a": [{"b": "c\\\u00e9"}, -1.5e-7, True], "d": {"e": None}}
    whole = json.dumps(message)
    for cut in range(1, len(whole)):
        for size in (3, 1000):
            content = lines(whole[:cut], whole, whole[:cut], whole[:cut], whole).encode() + whole[:cut].encode()
            found = [
                (line, "bad" if isinstance(value, InvalidMessageError) else value)
                for line, value in Capture(Trickle(content, size))
            ]
            assert found == [(1, "bad"), (2, message), (3, "bad"), (4, "bad"), (5, message), (6, "bad")], whole[:cut]


@pytest.mark.parametrize(
    ("bad", "said"),
    [
        (lambda: b'{"a": "private\xff"}', "is not UTF-8"),
        (lambda: b'{"private": 1, "private": 2}', "repeats a key"),
        (lambda: b'{"a": NaN}', "is not JSON"),
        (lambda: b'{"a": ' + b"9" * 5000 + b"}", "is not JSON"),
        (lambda: b"[INFO] private", "is not JSON"),
        (lambda: b'12:{"a": "private"}', "is not JSON"),
        (lambda: b'{"a":' * 100_000, "deeper than the limit of 200"),
        (lambda: b'{"a": "' + b"x" * 2**24 + b'"}', "larger than the limit of 16 MiB"),
        (lambda: b"x" * (2**24 + 2**18), "larger than the limit of 16 MiB"),
    ],
    ids=range(9),
)
def test_reading_goes_on_after_a_line_that_is_not_a_message(validate, order, bad, said):
    good = lines(order).encode()
    data = report(validate, good + bad() + b"\n" + good)
    assert (data["valid"], places(data)) == (2, [(2, "unreadable-message", None)])
    assert said in data["findings"][0]["message"]


def test_a_syntax_error_in_a_pretty_document_is_one_finding_on_its_line(validate, order):
    pretty = json.dumps(order, indent=2)
    data = report(validate, lines(pretty.replace('"eventVersion": 1,', '"eventVersion": private,'), pretty))
    assert (data["valid"], places(data)) == (1, [(4, "unreadable-message", None)])


def test_an_array_that_is_cut_short_does_not_pass(validate, order):
    for content in (json.dumps([order, order])[:-1], json.dumps([order, order, order], indent=2)[:-40]):
        data = report(validate, content)
        assert (data["valid"], data["invalid"]) == (2, 1)


@pytest.mark.parametrize("content", ["", "\n\n", "[]", b"\xef\xbb\xbf", lines(kcat(None, key="a"))])
def test_nothing_to_check_is_not_a_pass(validate, content):
    assert places(report(validate, content))[-1] == (None, "no-messages", None)


def test_kcat_tombstones_and_failures(validate, order):
    data = report(
        validate, lines(sent(order), kcat(None, key="a"), kcat(SECRET), kcat(None) | {"payload_error": SECRET})
    )
    assert (data["valid"], data["tombstones"], data["invalid"]) == (1, 1, 2)


def test_events_without_an_envelope(validate, repo):
    repo.event("A", {"properties": {"a": {"type": "integer"}}}, topic="as")
    repo.event("A2", {"type": "array", "items": {"type": "object"}}, eventType="A", eventVersion=2, topic="as")
    repo.event("B")
    assert "--event" in validate('{"a": 1}', root=repo.root).err
    assert validate('{"a": 1}', "--event", "C", root=repo.root).status == 2
    assert report(validate, lines(kcat('{"a": 1}', "as")), root=repo.root)["valid"] == 1
    assert report(validate, "[{}, {}]", "--event", "A@2", root=repo.root)["valid"] == 1
    assert places(report(validate, "{}", "--event", "B", root=repo.root)) == [(1, "unchecked-message", None)]
    data = report(validate, lines({"a": 1}, {"b": 1, SECRET: 1}, {"b": 2}), "--event", "A v1", root=repo.root)
    assert data["valid"] == 3
    assert sorted(places(data)) == [(2, "undeclared-field", "*"), (2, "undeclared-field", "b")]
    assert {one["field"]: one["count"] for one in data["findings"]} == {"*": 1, "b": 2}


def test_payloads_that_travel_without_their_envelope(validate, order):
    payload = order["payload"]
    content = lines(payload, order, payload | {"orderId": 1}, order | {"eventType": "OrderConfirmed"})
    for name in ("OrderPlaced", "OrderPlaced@1"):
        data = report(validate, content, "--event", name)
        assert data["counts"] == [{"event": "OrderPlaced", "version": 1, "valid": 2, "invalid": 2}]
        assert places(data) == [(3, "invalid-message", "orderId"), (4, "invalid-message", "eventType")]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_live_pipe_shows_its_counts_and_ends_with_its_report(order, ending):
    with Terminal([*EVENTBOOK, "-C", PROJECT, "validate", "-"], stdin=subprocess.PIPE) as terminal:
        terminal.process.stdin.write(lines(order, order | {"producer": 1}).encode())
        terminal.process.stdin.flush()
        terminal.wait_for("Checking messages, 1 invalid: 2 (")
        terminal.process.send_signal(ending)
        assert terminal.finish() == 130
        assert (terminal.screen[0], terminal.screen[-2]) == ("<stdin>:2", "2 messages: 1 valid, 1 invalid.")


@pytest.mark.parametrize("form", ["text", "json", "markdown", "github", "sarif", "junit"])
def test_each_kind_of_fault_is_reported_once(validate, order, form):
    records = [sent(order, key=SECRET, partition=offset % 2, offset=offset) for offset in range(500)]
    result = validate(lines(*records, *[order | {"producer": 1}] * 2), "--format", form)
    said = (
        "Seen in 500 messages, first in orders.order.events.v1 partition 0 at offsets 0, 2 and 4; "
        "in orders.order.events.v1 partition 1 at offsets 1 and 3."
    )
    assert said in result.out
    assert "Seen in 2 messages, on lines 501 and 502." in result.out
    assert result.out.count("The key is not the value of") == (2 if form == "junit" else 1)  # a title and a body
    assert len(result.out) < 6000


def test_json_gives_the_count_and_the_places(validate, order):
    [finding] = report(validate, lines(sent(order), *[sent(order, key=None, partition=3, offset=7)] * 9))["findings"]
    assert (finding["file"], finding["line"], finding["count"], len(finding["places"])) == ("dump", 2, 9, 5)
    assert finding["places"][1] == {"file": "dump", "line": 3, "topic": ORDERS, "partition": 3, "offset": 7}


def test_the_place_within_a_message_makes_no_new_kind(validate, order):
    good, bad = order["payload"]["lines"][0], order["payload"]["lines"][0] | {"quantity": 0}
    orders = [order | {"payload": order["payload"] | {"lines": own}} for own in ([bad, bad], [good, bad])]
    data = report(validate, lines(*orders, sent(order, payload="[?"), sent(order, payload="[1, 2, ?")))
    assert [(one["rule"], one["count"]) for one in data["findings"]] == [
        ("invalid-message", 2),
        ("unreadable-message", 2),
    ]


def test_what_is_capped_says_so(validate, order):
    content = lines(
        *(order | {f"{first}{number}": 1} for first in "bc" for number in range(600)), sent(order, key=None)
    )
    data = report(validate, content)
    errors = [one for one in data["findings"] if one["severity"] == "error"]
    assert (data["invalid"], len(errors)) == (1201, 1001)
    assert "leaves out 201 more errors" in errors[-1]["message"]
    assert "1 like dump:1201: OrderPlaced v1: The record has no key" in errors[-1]["detail"]
    assert validate(content, "--max-errors", "2").out.count("[invalid-message]") == 2


def test_memory_does_not_grow_with_the_faults(validate, order, tmp_path):
    def peak(count):
        (tmp_path / "many").write_text(lines(*(sent(order, topic=f"t{n % 3}", offset=n) for n in range(count))))
        tracemalloc.start()
        try:
            assert f"{count + 1:,} messages" in validate(lines(order), tmp_path / "many").out
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(3)
    assert peak(2000) < peak(200) + 300_000


def test_undeclared_fields_are_capped(validate, repo):
    repo.event("A", {"properties": {"a": {}}})
    names = [f"{first}{number}" for first in "bc" for number in range(600)]
    data = report(validate, lines(dict.fromkeys(names, 1)), root=repo.root)
    assert len(data["findings"]) == 1001
    assert "leaves out 1 more warning" in data["findings"][-1]["message"]


@pytest.mark.parametrize("form", ["markdown", "github", "sarif", "junit"])
def test_other_formats_carry_the_faults_and_the_counts(validate, order, form):
    result = validate(lines(order, order | {"producer": 1}), "--format", form)
    {"sarif": json.loads, "junit": ElementTree.fromstring}.get(form, str)(result.out)
    assert result.status == 1
    assert "must be a string" in result.out
    assert "1 valid, 1 invalid" in result.out


@pytest.mark.parametrize("shape", ["lines", "array", "pretty"])
def test_memory_does_not_grow_with_the_capture(order, shape):
    def peak(count):
        stream = io.BytesIO(SHAPES[shape]([order] * count).encode())
        tracemalloc.start()
        assert sum(1 for _ in Capture(stream)) == count
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(2000) < 1.5 * peak(400)


def test_standard_input_and_several_files(tmp_path, order):
    (tmp_path / "empty").touch()
    command = [*EVENTBOOK, "-C", PROJECT, "validate", "-", "empty"]
    done = subprocess.run(command, input=lines(order, order), cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0
    assert "This holds no message" in done.stdout
    assert done.stdout.endswith("2 messages: 2 valid, 0 invalid.\n")


def test_a_missing_file_is_refused_before_any_work(validate):
    result = validate("bad", "missing.jsonl")
    assert (result.status, result.out) == (2, "")
    assert "missing.jsonl" in result.err


def test_the_benchmark_traffic_is_valid(repo):
    for script, *rest in (["synthetic.py", "--events", "10"], ["traffic.py", repo.root / "t", "--count", "50"]):
        subprocess.run([sys.executable, PROJECT / "benchmarks" / script, repo.root, *rest], check=True)
    assert len(set(repo.read("t").splitlines())) == 50
    assert repo.ok("validate", "t").out.endswith("50 messages: 50 valid, 0 invalid.\n")
    command = [sys.executable, PROJECT / "benchmarks/traffic.py", repo.root, repo.root / "t", "--count", "9", "--kcat"]
    subprocess.run(command, check=True)
    assert repo.ok("validate", "t").out.endswith("9 messages: 9 valid, 0 invalid.\n")
