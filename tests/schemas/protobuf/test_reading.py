"""Finding a .proto's message and imports, compiling it, and what becomes of one that cannot be read."""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import eventbook
from company import SETTINGS
from eventbook.model.errors import FindingsError
from eventbook.schemas.protobuf.compiler import compile_texts
from eventbook.schemas.protobuf.protoc import Protoc
from members.shop_hub import build, rules
from schemas.protobuf.building import (
    EDITION,
    ORDER,
    PROTO2,
    PROTO3,
    add,
    entry,
    events,
    found,
    imports,
    only_event,
    paths_of,
    well_known,
)

SEVERAL = "package shop;\nmessage OrderPlaced { message Line { int32 n = 1; } }\nmessage Refund { message Line {} }\n"
USES_MONEY = "message Order { Money total = 1; }\n"


def money(field="cents"):
    return PROTO3 + f"message Money {{ int64 {field} = 1; }}\n"


@pytest.fixture
def calls(monkeypatch):
    """Gathers how many files each call of protoc is given."""
    sizes, real = [], Protoc.compile
    monkeypatch.setattr(Protoc, "compile", lambda self, names: sizes.append(len(names)) or real(self, names))
    return sizes


def test_each_way_of_naming_the_message(repo):
    ways = {
        "Full": ("#shop.Refund", "shop.Refund"),
        "Dotted": ("#.shop.Refund", "shop.Refund"),
        "Short": ("#Refund", "shop.Refund"),
        "Nested": ("#OrderPlaced.Line", "shop.OrderPlaced.Line"),
        "OrderPlaced": ("", "shop.OrderPlaced"),
        "order_placed": ("", "shop.OrderPlaced"),
        "shop.order.placed": ("", "shop.OrderPlaced"),
        "com.acme.refund": ("#", "shop.Refund"),
    }
    repo.write(ORDER, PROTO3 + SEVERAL)
    for name, (fragment, _) in ways.items():
        entry(repo, name, schema=f"order.proto{fragment}")
    add(repo, "message Only { message Inner {} map<string, string> labels = 1; }", "other")
    picked = {name: event.schema.descriptor.full_name for name, event in events(repo).items()}
    assert picked == {name: message for name, (_, message) in ways.items()} | {"other": "Only"}


@pytest.mark.parametrize(
    ("text", "fragment", "said", "remedy"),
    [
        (SEVERAL, "", "has several messages: `shop.OrderPlaced` and `shop.Refund`", "order.proto#shop.OrderPlaced"),
        (SEVERAL, "#Line", "could be `shop.OrderPlaced.Line` and `shop.Refund.Line`", "#shop.OrderPlaced.Line"),
        (SEVERAL, "#Refnud", "declares no message `Refnud`", "`Refund`"),
        (well_known("empty"), "#google.protobuf.Empty", "declares no message", "this file itself"),
        ("enum E { A = 0; }", "", "declares no message.", "Declare"),
    ],
)
def test_an_entry_that_names_no_one_message_is_told_so(repo, text, fragment, said, remedy):
    add(repo, text, schema=f"order.proto{fragment}")
    [finding] = found(repo, "unread-schema", "unchecked-schema")
    assert (finding["file"], finding["line"], finding["severity"]) == ("contracts/events/order.event.yaml", 3, "error")
    assert said in finding["message"] and remedy in finding["remedy"]


@pytest.mark.parametrize("start", [PROTO2, EDITION, 'edition = "2024";\n', ""])
def test_every_syntax(repo, start):
    label = "" if "edition" in start else "optional"
    assert paths_of(only_event(repo, f"message Order {{ {label} string id = 1; }}", start)) == ["id"]


@pytest.mark.parametrize(
    ("name", "file", "search"),
    [
        ("money.proto", "contracts/events/shop/money.proto", []),
        ("common/money.proto", "contracts/events/common/money.proto", []),
        ("common/money.proto", "contracts/common/money.proto", []),
        ("proto/money.proto", "proto/money.proto", []),
        ("a b/gé=ld.proto", "contracts/a b/gé=ld.proto", []),
        ("shop/money.proto", "contracts/vendor/shop/money.proto", ["missing", "vendor/"]),
        ("shop/money.proto", "proto/shop/money.proto", ["../proto"]),
    ],
)
def test_where_an_import_is_found(repo, name, file, search):
    repo.write(SETTINGS, {"protoPaths": search})
    repo.write(file, money())
    add(repo, imports(name) + USES_MONEY, "shop/order")
    event = only_event(repo)
    assert paths_of(event) == ["total", "total.cents"] and set(event.schema.dependencies) == {file}
    assert found(repo, "orphan-schema") == []
    repo.commit()
    repo.write(file, money().replace("int64", "string"))
    changes = repo.run("diff", "--against", "HEAD", "--format", "json")
    assert (changes.status, [one["field"] for one in changes.findings]) == (1, ["total.cents"])


@pytest.mark.parametrize(
    "line",
    [
        "import 'money.proto';",
        'import public "money.proto";',
        'import/* "x.proto" */\n"mon" // "y"\n "ey.proto";',
        '// import "gone.proto";\n/* import "gone.proto"; */ import "money.proto";',
        'option java_package = "import \\"gone.proto\\"; {"; import "money.proto";',
    ],
)
def test_an_import_in_any_spelling_keeps_the_lines(repo, line):
    repo.write("contracts/events/money.proto", money())
    event = only_event(repo, f"{line}\n{USES_MONEY}")
    assert paths_of(event) == ["total", "total.cents"]
    assert event.field("total").location.line == line.count("\n") + 3


def test_one_name_leads_to_the_nearest_file_and_two_names_to_one(repo, calls):
    repo.write("contracts/events/money.proto", money("far"))
    repo.write("contracts/events/a/money.proto", money("near"))
    add(repo, imports("money.proto") + USES_MONEY, "a/one")
    add(repo, imports("money.proto") + USES_MONEY.replace("Order", "Two"), "b/two")
    repo.write("contracts/events/a/line.proto", PROTO3 + imports("money.proto") + "message Line { Money price = 1; }")
    add(repo, imports("a/money.proto", "a/line.proto") + "message Three { Money a = 1; Line b = 2; }", "three")
    assert {name: paths_of(event) for name, event in events(repo).items()} == {
        "one": ["total", "total.near"],
        "three": ["a", "a.near", "b", "b.price", "b.price.near"],
        "two": ["total", "total.far"],
    }
    assert sorted(calls) == [1, 2]


def test_a_catalog_takes_one_call_and_one_more_for_each_namesake(repo, calls):
    for index in range(20):
        for version in (1, 2) if index % 2 else (1,):
            text = f"package shop;\nmessage E{index} {{ enum Kind {{ A = 0; }} string v{version} = 1; }}"
            add(repo, text, f"e{index}-v{version}", eventType=f"E{index}", eventVersion=version)
    assert all(paths_of(event) == [f"v{event.version}"] for event in events(repo).values())
    assert calls == [20, 10]


def test_names_that_clash_in_a_way_that_only_protoc_sees(repo):
    add(repo, "enum Colour { UNKNOWN = 0; } message A { Colour a = 1; }", "a")
    add(repo, "enum Size { UNKNOWN = 0; } message B { Size b = 1; }", "b")
    add(repo, "package A; message C { int32 c = 1; }", "c")
    assert [paths_of(event) for event in events(repo).values()] == [["a"], ["b"], ["c"]]


def test_an_event_does_not_see_the_extensions_or_types_of_another(repo):
    repo.write("contracts/base.proto", PROTO2 + "message Base { extensions 10 to 20; }")
    text = imports("base.proto") + well_known("any") + "message {0} {{ optional Base base = 1; {1} }}"
    add(repo, text.format("A", "extend Base { optional string note = 10; }"), "a", PROTO2)
    add(repo, text.format("B", "optional google.protobuf.Any any = 2;"), "b", PROTO2)
    a, b = events(repo).values()
    assert (paths_of(a), paths_of(b)) == (["base", 'base["[A.note]"]'], ["base", "any"])
    assert a.schema.accepts({"base": {"[A.note]": "x"}}) and not b.schema.accepts({"base": {"[A.note]": "x"}})
    assert b.schema.accepts({"any": {"@type": "x/Base"}}) and not b.schema.accepts({"any": {"@type": "x/A"}})


def test_a_copy_of_a_well_known_type_is_not_compiled_and_no_orphan(repo):
    repo.write("contracts/google/protobuf/timestamp.proto", "an old copy")
    event = only_event(repo, well_known("timestamp") + "message Order { google.protobuf.Timestamp at = 1; }")
    assert paths_of(event) == ["at"] and found(repo, "orphan-schema") == []


def test_only_a_library_may_have_unused_files(repo):
    repo.write(SETTINGS, {"protoPaths": ["third_party", "."]})
    repo.write("contracts/third_party/unused.proto", money())
    repo.write("contracts/events/unused.proto", money())
    assert [one["file"] for one in found(repo, "orphan-schema")] == ["contracts/events/unused.proto"]


def test_a_search_path_cannot_leave_the_repository(repo):
    repo.write(SETTINGS, "protoPaths:\n  - ok\n  - ../../elsewhere\n")
    assert [(one["file"], one["line"]) for one in found(repo, "escaping-reference")] == [(SETTINGS, 3)]


DEEP = "".join(f"message M{level} {{ M{level + 1} next = 1; }}\n" for level in range(101)) + "message M101 {}"
OPTION = well_known("descriptor") + "message R { R r = 1; } extend google.protobuf.FieldOptions { R r = 5000; }"
BROKEN = {
    "syntax": ("message Order {\n  string id = 1\n}\n", 4, 'Expected ";"'),
    "type": ("message Order {\n  Mony total = 1;\n}\n", 3, '"Mony" is not defined'),
    "number": ("message Order {\n  string a = 1;\n  string b = 1;\n}\n", 4, "already been used"),
    "itself": (imports("order.proto") + "message Order {}", 2, "`order.proto` names no file"),
    "missing": ("\n" + imports("google/type/money.proto"), 3, "buf export buf.build/googleapis/googleapis"),
    "unlisted": (imports("shop/money.proto"), 2, "Add `vendor` to `protoPaths`"),
    "dots": (imports("../vendor/shop/money.proto"), 2, "not a plain path"),
    "absolute": (imports("/vendor/shop/money.proto"), 2, "not a plain path"),
    "no proto": (imports("notes.txt"), 2, "names no file"),
    "nesting": ("message M { " * 5000 + "}" * 5000, 2, "recursion limit"),
    "depth": ("message Order { M0 next = 1; }\n" + DEEP, 101, "levels of fields"),
    "crash": (OPTION + "message O { string x = 1 [(r) = " + "{r: " * 20000 + "}" * 20000 + "]; }", 1, "protoc stopped"),
    "runtime": ('message Order { string x = 1 [json_name = "\\xff"]; }', 1, "runtime refuses"),
    "level": ("message Order {\n  string id = 1; // x-classification: pi\n}", 3, "`pi` is not a classification"),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_what_cannot_be_read_is_shown_as_source_and_takes_no_other_event_down(repo, fault):
    text, line, said = BROKEN[fault]
    repo.write("contracts/vendor/shop/money.proto", money())
    repo.write("contracts/notes.txt", "message Notes {}")
    add(repo, text, key="no.such.field", fields={"nor.this": {"classification": "pii"}})
    repo.write("contracts/events/samples/order.valid.json", {"any": "thing"})
    for name in "abyz":
        add(repo, f"message {name.upper()} {{ string id = 1; }}", name)
    finding, *_ = found(repo, "unread-schema")
    assert (finding["file"], finding["line"]) == (ORDER, line) and said in finding["message"] + finding["remedy"]
    assert [name for name, event in events(repo).items() if not event.fields] == ["order"]
    repo.ok("generate")
    assert text.strip() in repo.read("site/events/order.md")
    with pytest.raises(eventbook.ContractError, match=r"order\.proto"):
        eventbook.load(repo.root).event("order").validate({})
    repo.commit()
    repo.write(ORDER, PROTO3 + text + "// changed")
    changes = repo.run("diff", "--against", "HEAD", "--format", "json")
    assert (changes.status, {one["rule"] for one in changes.findings}) == (1, {"cannot-decide"})


@pytest.mark.parametrize(("old", "new", "rule"), [("{}", "{", "schema-unreadable"), ("{", "{}", "cannot-decide")])
def test_the_gate_passes_neither_breaking_a_file_nor_mending_it(repo, old, new, rule):
    add(repo, f"message Order {old}")
    repo.commit()
    add(repo, f"message Order {new}")
    changes = repo.run("diff", "--against", "HEAD", "--format", "json")
    assert (changes.status, {one["rule"] for one in changes.findings}) == (1, {rule})


@pytest.mark.parametrize(
    ("content", "line", "said"),
    [
        (PROTO3 + "\nmessage Money { int65 cents = 1; }", 3, "int65"),
        (PROTO3 + imports("a.proto"), None, "recursively imports"),
        (PROTO3.encode() + b"// g\xe9ld\n", 2, "not UTF-8"),
    ],
)
def test_a_fault_in_a_shared_file_is_reported_once(repo, content, line, said):
    repo.write("contracts/events/money.proto", content)
    add(repo, imports("money.proto") + "message A { Money total = 1; }", "a")
    repo.write("contracts/events/b.event.yaml", {"eventType": "b", "eventVersion": 1, "schema": "a.proto"})
    if isinstance(content, bytes):  # this has always stopped the load
        assert [(one["file"], one["line"]) for one in found(repo, "syntax")] == [("contracts/events/money.proto", line)]
        return
    [finding] = [one for one in found(repo, "unread-schema") if said in one["message"]]
    assert "staged" not in finding["message"]
    assert line is None or (finding["file"], finding["line"]) == ("contracts/events/money.proto", line)


def test_stored_samples_and_paths_that_were_never_checked_are_findings(repo):
    add(repo, "message Order { string id = 1; }", key="payload.id", fields={"buyer.email": {"classification": "pii"}})
    repo.write("contracts/events/samples/order.valid.json", {"payload": {"id": 1}})
    repo.write("contracts/events/samples/order.list.valid.json", [1])
    repo.write("contracts/services/billing.yaml", {"consumes": [{"event": "order", "fields": ["total"]}]})
    repo.ok("generate")
    assert eventbook.load(repo.root).event("order").validate({"id": "a"}) is None
    assert (len(found(repo, "unknown-field")), len(found(repo, "valid-sample-fails"))) == (3, 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(repo, encoding):
    clean = only_event(repo, "message Order {\n  // Der Größe.\n  string id = 1;\n}\n")
    repo.write(ORDER, repo.read(ORDER).replace("\n", "\r\n").encode(encoding))
    row = only_event(repo).field("id")
    assert (row.description, row.location.line) == ("Der Größe.", 4) and only_event(repo).schema.identical(clean.schema)


def test_a_member_imports_its_own_files_and_the_hubs_search_paths_alone(tmp_path):
    company = build(tmp_path)
    company.hub.write(SETTINGS, company.hub.read(SETTINGS) + "protoPaths: [proto]\n")
    company.hub.write("contracts/proto/money.proto", money())
    company.hub.write("contracts/private.proto", money())
    company.billing.write("contracts/theirs.proto", money())
    company.billing.commit()
    company.publish(company.ordering)
    company.ordering.write("contracts/proto/own.proto", money())
    for name in ("money.proto", "own.proto", "private.proto", "members/billing/theirs.proto"):
        add(company.ordering, imports(name) + USES_MONEY, "refund")
        assert ("unread-schema" in rules(company.ordering, "lint")[1]) == (name not in ("money.proto", "own.proto"))


def test_loading_in_threads_prints_nothing_and_leaves_nothing(repo, tmp_path, monkeypatch, capfd):
    add(repo, well_known("empty") + "message Order { optional string id = 1; }", start="")  # protoc warns of both
    add(repo, "message {", "broken")
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with ThreadPoolExecutor(4) as threads:
        loaded = list(threads.map(lambda _: events(repo), range(4)))
    assert [(paths_of(one["order"]), len(one["broken"].schema.faults)) for one in loaded] == [(["id"], 1)] * 4
    assert capfd.readouterr() == ("", "") and os.listdir(scratch) == []


@pytest.mark.parametrize("what", ["folder", "python", "no python"])
def test_where_protoc_cannot_run_the_catalog_opens_and_says_why(repo, tmp_path, monkeypatch, what):
    add(repo, "message Order { string id = 1; }")
    if what == "folder":
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    else:
        monkeypatch.setattr(sys, "executable", str(tmp_path / "missing") if what == "python" else "/bin/false")
    [fault] = only_event(repo).schema.faults
    assert "protoc could not be run" in fault.message and "TMPDIR" in fault.remedy


@pytest.mark.parametrize("has_protobuf", [False, True])
def test_what_a_service_imports(repo, has_protobuf):
    repo.event("plain", {"type": "object"})
    if has_protobuf:
        add(repo, "message Order {}")
    script = "import sys, eventbook; eventbook.load('.').event('plain').validate({}); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=repo.root, capture_output=True, text=True, check=True)
    assert ("google.protobuf" in done.stdout.split()) == has_protobuf and "grpc" not in done.stdout


def test_texts_from_elsewhere_may_have_any_names():
    texts = {"main": PROTO3 + imports("../-I/money") + USES_MONEY, "../-I/money": money()}
    assert list(compile_texts(texts).files) == list(texts)
    with pytest.raises(FindingsError, match=r"main:\d"):
        compile_texts({"main": texts["main"]})


def test_a_registrys_mixed_reservations_compile():
    [message] = compile_texts({"a": PROTO3 + 'message A {\n  reserved 9 to 11, "old";\n}'}).main.proto.message_type
    assert (message.reserved_range[0].start, list(message.reserved_name)) == (9, ["old"])
