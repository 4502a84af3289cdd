"""`generate` names the pages that a person edited, and no page that is merely stale."""

import re
import shutil

import pytest

from eventbook.files.tree import Folder
from eventbook.loading.load import load_catalog
from eventbook.output.drift import find_drift
from eventbook.output.hand_edits import keep_hand_edits
from eventbook.render.site import SiteFiles

PAGE = "site/events/placed.md"


def named(repo):
    return re.findall(r"(\S+) was edited by hand", repo.ok("generate").err)


def clone(repo):
    """A fresh clone has what git has, and no more."""
    repo.commit()
    shutil.rmtree(repo.root / ".eventbook-local")


@pytest.fixture(params=[lambda repo: None, lambda repo: repo.commit(), clone], ids=["no git", "git", "clone"])
def generated(repo, request):
    repo.event("Placed", semantic="First words.")
    repo.event("Paid")
    repo.ok("generate")
    request.param(repo)
    return repo


def test_an_edited_page_is_named_and_kept_while_stale_ones_are_not(generated):
    generated.edit(PAGE, "First words.", "My words.")
    generated.event("Placed", semantic="Second words.", owner="shop")
    assert named(generated) == [PAGE]
    assert "My words." in generated.read(f".eventbook-local/{PAGE}")
    assert "Second words." in generated.read(PAGE)
    generated.event("Placed", semantic="Third words.")
    assert named(generated) == []


def test_a_second_edit_does_not_replace_the_copy_of_the_first(generated):
    for words in ("My words.", "My next words.", "My words."):
        generated.edit(PAGE, "First words.", words)
        assert named(generated) == [PAGE]
    copies = generated.snapshot(".eventbook-local/site")
    assert len(copies) == 2
    assert b"My words." in copies[f".eventbook-local/{PAGE}"]
    assert b"My next words." in copies[".eventbook-local/site/events/placed.2.md"]


def test_an_edit_that_is_saved_while_the_pages_are_rendered_is_kept(generated):
    generated.event("Placed", semantic="Second words.")
    tree = Folder(generated.root)
    drift = find_drift(generated.root, SiteFiles(load_catalog(tree), tree))
    generated.edit(PAGE, "First words.", "My words.")
    assert "My words." in generated.read(keep_hand_edits(drift)[PAGE])


def test_an_edited_page_that_is_removed_is_named(generated):
    generated.edit(PAGE, "First words.", "My words.")
    (generated.root / "contracts/events/Placed.event.yaml").unlink()
    assert named(generated) == [PAGE]


def test_other_line_ends_are_no_edit(generated):
    generated.write(PAGE, generated.read(PAGE).replace("\n", "\r\n"))
    generated.event("Placed", semantic="Second words.")
    assert named(generated) == []


def test_a_committed_edit_is_named(generated):
    generated.commit()
    generated.edit(PAGE, "First words.", "My words.")
    generated.commit()
    assert named(generated) == [PAGE]
    assert generated.git("status", "--porcelain").split() == ["M", PAGE]


def test_pages_that_git_merged_or_that_were_committed_stale_are_not_named(repo):
    repo.event("Placed")
    repo.ok("generate")
    repo.commit()
    for branch, name in ("one", "Added"), ("two", "Zipped"), ("three", "Zoomed"):
        repo.git("checkout", "-q", "-b", branch, "main")
        repo.event(name)
        repo.ok("generate")
        repo.commit()
    repo.git("merge", "-q", "--no-commit", "-X", "ours", "one")
    repo.event("Moved")
    assert named(repo) == []
    repo.event("Left")
    clone(repo)
    assert named(repo) == []
