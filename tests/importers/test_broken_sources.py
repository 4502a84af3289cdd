"""What cannot be read on this machine fails the import, with its file and cause."""

import json

import pytest

from eventbook.model import limits

DOCUMENT = {"info": {"title": "café", "version": "1"}, "asyncapi": "3.0.0"}
SCHEMA = {"title": "café", "type": "object", "properties": {"id": {"type": "string"}}}
MISSING = {"$ref": "./nope.json"}
DAMAGE = {
    "not UTF-8": lambda data: json.dumps(data, ensure_ascii=False).encode("latin-1"),
    "comma": lambda data: json.dumps(data)[:-1] + ",}",
    "comment": lambda data: "// Ours.\n" + json.dumps(data),
    "[syntax]": lambda data: json.dumps(data)[:-1].encode("utf-16"),
    "larger than": lambda data: json.dumps({"x-padding": "x" * 60_000} | data),
}


def refused(work, *args):
    before = work.snapshot("")
    result = work.run("import", *args)
    assert (result.status, work.snapshot("")) == (1, before)
    return result.err


@pytest.mark.parametrize("content", [DOCUMENT, SCHEMA], ids=["document", "schema"])
@pytest.mark.parametrize("cause", DAMAGE)
def test_an_unreadable_file_in_a_folder(work, monkeypatch, content, cause):
    monkeypatch.setattr(limits, "FILE_BYTES", 50_000)
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 50_000)
    work.sources.write("good.json", content | {"info": {"title": "good"}})
    work.ok("import", work.sources.root)
    work.sources.write("deep/orders.json", DAMAGE[cause](content))
    for flags in ([], ["--check"]):
        said = refused(work, work.sources.root, *flags)
        assert ("deep/orders.json" in said, cause in said) == (True, True)


@pytest.mark.parametrize(("name", "text"), [("asyncapi.yaml", ""), ("mail.yaml", "info: {}\nchannels: {}")])
def test_a_document_that_lost_its_version_is_not_skipped(work, name, text):
    work.document("shop")
    work.sources.write(name, text)
    assert f"{name}:1" in refused(work, work.sources.root)


def test_files_of_other_tools_and_unused_schemas_are_only_named(work):
    work.document("shop", sends=[("t", "Placed", {})])
    work.sources.write("tsconfig.json", '{"strict": true, // of course\n}')
    work.sources.write("package.json", {"scripts": {"asyncapi": "asyncapi validate"}})
    work.sources.write("spare.json", SCHEMA)
    (work.root.parent / "far").mkdir()
    (work.sources.root / "linked").symlink_to(work.root.parent / "far")
    out = work.ok("import", work.sources.root).out
    assert [name in out for name in ("tsconfig.json", "spare.json", "linked", "package.json")] == [True] * 3 + [False]


@pytest.mark.parametrize(
    "message",
    [
        MISSING,
        {"payload": MISSING},
        {"payload": {"properties": {"a": {"items": MISSING}}}},
        {"payload": {"examples": [MISSING]}},
        {"headers": MISSING},
        {"traits": [MISSING]},
        {"description": MISSING},
        {"correlationId": MISSING},
        {"examples": [{"payload": {"line": MISSING}}]},
        {"payload": {"type": "record", "name": "A", "fields": [{"name": "a", "type": MISSING}]}},
    ],
    ids=str,
)
def test_a_reference_to_a_missing_file(work, message):
    said = refused(work, work.document("shop", sends=[("t", "Placed", message)]))
    assert ("shop.yaml:" in said, "`./nope.json` names no file" in said) == (True, True)


def test_every_broken_reference_is_reported_at_once(work):
    work.sources.write("bad.json", "{,}")
    targets = {"A": "nope.json", "B": "bad.json", "C": "#/components/schemas/Typo"}
    sends = [("t", name, {"payload": {"$ref": target}}) for name, target in targets.items()]
    said = refused(work, work.document("shop", sends=sends))
    assert [word in said for word in ("nope.json", "bad.json:1", "Typo")] == [True] * 3


def test_a_missing_file_in_a_folder_of_schemas(work):
    work.sources.write("placed.json", {"properties": {"a": MISSING}})
    assert "`./nope.json` names no file" in refused(work, work.sources.root)


def test_an_example_cannot_grow_without_bound(work, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 50_000)
    parts = {f"p{level}": [{"$ref": f"#/x-parts/p{level + 1}"}] * 9 for level in range(12)} | {"p12": "x"}
    sends = [("t", "Placed", {"examples": [{"payload": {"$ref": "#/x-parts/p0"}}]})]
    assert "too large" in work.ok("import", work.document("shop", sends=sends, **{"x-parts": parts})).out


@pytest.mark.parametrize("file", ["shop.yaml", "shop.json"])
def test_a_document_may_be_larger_than_a_file(work, monkeypatch, file):
    monkeypatch.setattr(limits, "FILE_BYTES", 5_000)
    monkeypatch.setattr(limits, "FILE_VALUES", 200)
    path = work.document("shop", sends=[("t", f"Placed{n}", {"payload": dict(SCHEMA)}) for n in range(50)], file=file)
    for source in (path, work.sources.root):
        assert "50 events" in work.ok("import", source).out
    assert "Nothing to change" in work.ok("import", work.sources.root).out
    monkeypatch.setattr(limits, "DOCUMENT_VALUES", 300)
    assert "limit of 300 values" in refused(work, path)


def test_a_schema_that_is_too_large_for_a_file_is_not_written(work, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 5_000)
    path = work.document("shop", sends=[("t", "Placed", {"payload": SCHEMA | {"description": "x" * 6_000}})])
    assert "`Placed` comes without its schema: The file is larger" in work.ok("import", path).out
    assert work.events()["Placed"].fields == ()
