"""An import leaves files as their owners keep them, and a catalog is whole or cannot be opened."""

import codecs
import os
import stat

import pytest

import eventbook
from eventbook.model.errors import UsageError

FILES = ["contracts/events/placed-v1.event.yaml", "contracts/events/placed-v1.schema.json"]


def shop(work, word, title="shop", verb="sends", name="Placed"):
    message = {"summary": word, "payload": {"properties": {word: {"type": "string"}, "id": {"type": "string"}}}}
    return work.document(title, **{verb: [("orders", name, message)]})


@pytest.mark.parametrize(("encoding", "mark"), [("utf-8-sig", codecs.BOM_UTF8), ("utf-16", codecs.BOM_UTF16)])
def test_a_file_keeps_its_mode_mark_and_line_ends(work, encoding, mark):
    work.ok("import", shop(work, "old"))
    for path in FILES:
        work.write(path, work.read(path).replace("\n", "\r\n").encode(encoding)).chmod(0o640)
    work.ok("import", shop(work, "new"))
    for file in (work.root / path for path in FILES):
        text = file.read_bytes().decode(encoding)
        assert (file.read_bytes().startswith(mark), stat.S_IMODE(file.stat().st_mode)) == (True, 0o640)
        assert ("new" in text, text.count("\n")) == (True, text.count("\r\n"))


def test_a_renamed_file_keeps_its_mode(work):
    work.ok("import", shop(work, "a", "mail", "receives"))
    (work.root / FILES[0]).chmod(0o600)
    work.ok("import", shop(work, "a", name="OrderPlaced"))
    assert stat.S_IMODE((work.root / "contracts/events/order-placed-v1.event.yaml").stat().st_mode) == 0o600


def interrupt(work, monkeypatch):
    """The disk fails after the journal and two files, so that not even those can be taken back."""
    replace, left = os.replace, iter(range(3))

    def failing(*args, **_):
        if len(args) < 2 or next(left, None) is None:
            raise OSError(5, "Input/output error")
        replace(*args)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", failing)
        patch.setattr("pathlib.Path.unlink", lambda path, **_: path.is_file() and failing(path))
        assert work.run("import", shop(work, "a")).status == 2


@pytest.mark.parametrize(
    "command",
    [
        "generate",
        "check",
        "lint",
        "diff --against .",
        "site",
        "asyncapi",
        "init",
        "new Paid",
        "validate -",
        "import x --check",
    ],
)
def test_every_command_refuses_half_an_import(work, monkeypatch, command):
    interrupt(work, monkeypatch)
    before = work.snapshot("")
    result = work.run(*command.split())
    assert (result.status, "Run `eventbook import` to finish it" in result.err, work.snapshot("")) == (2, True, before)


def test_import_alone_finishes(work, new_importer, monkeypatch):
    interrupt(work, monkeypatch)
    with pytest.raises(UsageError, match="was interrupted"):
        eventbook.load(work.root)
    assert "Finished" in work.ok("import").out
    twin = new_importer()
    twin.ok("import", shop(twin, "a"))
    assert work.snapshot("") == twin.snapshot("")


def test_a_journal_names_its_own_command(work):
    work.write("contracts/.unfinished-export.json", [])
    assert "Run `eventbook export`" in work.run("import", shop(work, "a")).err


def test_a_journal_whose_steps_have_no_mode_is_noticed_and_finished(work):
    """Version 0.1.0 wrote it so."""
    work.write("contracts/.unfinished-import.json", [["contracts/catalog.yaml", "", "title: T\n"]])
    assert "Run `eventbook import`" in work.run("lint").err
    work.ok("import")
    assert work.catalog().settings.title == "T"


def test_a_damaged_journal_is_not_taken_for_a_finished_one(work):
    work.write("contracts/.unfinished-import.json", "[[")
    assert (work.run("import").status, work.run("lint").status) == (1, 2)
