"""A load that reuses the last one gives what a whole load gives."""

import random
from contextlib import suppress

import pytest

from edits import CONTRACTS, EVENTS, SECRET, Edits, entry, record
from eventbook.files.tree import Folder
from eventbook.loading.load import load_catalog
from eventbook.loading.reloading import Reloader
from eventbook.model.errors import FindingsError
from eventbook.render.site import SiteFiles

LOGIN = "See https://me:hunter2Zq81@db.example."


def files_or_faults(load, root):
    """The data files hold all that the pages do, and need no template compiled."""
    try:
        files = SiteFiles(load(), Folder(root))
    except FindingsError:
        return None
    return {path: b"" if path.endswith((".md", ".txt")) else files[path] for path in files}


@pytest.mark.parametrize("seed", range(3))
def test_after_any_edits_it_gives_the_same_files(repo, seed):
    rng, reloader = random.Random(seed), Reloader(repo.root)
    edits, changed, compared = Edits(repo, CONTRACTS, rng), set(), 0
    for step in range(150):
        if step % 2:  # what this postpones, the next load must make up for
            with suppress(FindingsError):
                reloader.load(changed, rng.choice(["Placed", "Paid", "Sent", "Lost"]))
            changed = set()
        again = files_or_faults(lambda changed=changed: reloader.load(changed)[1], repo.root)
        if whole := files_or_faults(lambda: load_catalog(Folder(repo.root)), repo.root):
            assert again == whole, (step, changed)
            assert not any(SECRET.encode() in content for content in again.values())
            compared += 1
        changed = edits.make(rng.choice([1, 1, 1, 3])) if whole else edits.undo()
    assert compared > 90


@pytest.mark.parametrize(
    ("files", "read_again"),
    [
        ({f"{EVENTS}/a/placed-v1.schema.json": record()}, {"Placed"}),
        ({f"{EVENTS}/a/samples/placed-v1.new.valid.json": {"id": "x"}}, {"Placed"}),
        ({f"{EVENTS}/common/money.schema.json": record()}, {"Placed", "Paid"}),
        ({f"{EVENTS}/common/named.json": CONTRACTS[f"{EVENTS}/common/named.json"][1]}, {"Paid"}),
        ({f"{EVENTS}/box.avsc": CONTRACTS[f"{EVENTS}/box.avsc"][1]}, {"Sent"}),
        ({f"{EVENTS}/where.proto": CONTRACTS[f"{EVENTS}/where.proto"][1]}, {"Lost"}),
        ({"contracts/services/mail.yaml": {"consumes": ["Sent"]}}, {"Placed", "Sent"}),
        ({f"{EVENTS}/new.event.yaml": entry("New"), f"{EVENTS}/new.schema.json": {}}, {"New"}),
    ],
)
def test_only_the_events_that_a_file_bears_on_are_read_again(repo, files, read_again):
    Edits(repo, CONTRACTS, random.Random())
    reloader = Reloader(repo.root)
    before = reloader.load(())[1].events
    for path, content in files.items():
        repo.write(path, content)
    assert {event.type for event in reloader.load(files)[1].events if event not in before} == read_again


@pytest.mark.parametrize("texts", [("Plain.", LOGIN), (LOGIN, "Plain.")])
def test_no_event_is_postponed_while_a_secret_comes_or_goes(repo, texts):
    reloader = Reloader(repo.root)
    for name in "AB":
        repo.event(name, {"properties": {"total": {"$ref": "money.json"}}})
    for text in texts:
        repo.write(f"{EVENTS}/money.json", {"description": text})
        files = SiteFiles(reloader.load([f"{EVENTS}/money.json"], "A")[1], Folder(repo.root))
        assert not reloader.postponed
        assert b"hunter2" not in files["site/catalog.json"]


def test_a_change_made_while_the_catalog_was_broken_is_not_lost(repo):
    reloader = Reloader(repo.root)
    repo.event("A", title="Old")
    reloader.load(())
    repo.event("A", title="New")
    repo.write(f"{EVENTS}/B.event.yaml", "[")
    with pytest.raises(FindingsError):
        reloader.load([f"{EVENTS}/A.event.yaml", f"{EVENTS}/B.event.yaml"])
    repo.event("B")
    assert reloader.load([f"{EVENTS}/B.event.yaml"])[1].events[0].title == "New"
