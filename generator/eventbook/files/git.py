"""Runs git, to read only."""

import os
import re
import shutil
import subprocess
from collections.abc import Collection, Iterator
from pathlib import Path

from eventbook.model.errors import UsageError
from eventbook.model.resources import CONTRACTS, ENTRY_SUFFIXES

# A partial clone would otherwise fetch what it lacks. Older versions of git know only the second switch.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_TERMINAL_PROMPT": "0"}
_UNSHALLOW = "`git fetch --unshallow` (in GitHub Actions, set `fetch-depth: 0` on the checkout)"
_ITSELF = "^!"  # git's own way to name a commit without its ancestors
_NO_REVISIONS = "The base is not a folder, and git cannot read revisions in {folder}: {said}"
_NO_HISTORY = "git cannot read the history of {folder}: {said}"
_UNREADABLE = (
    "git cannot read the base: {said}\n"
    "Fetch the base in full (`git fetch --refetch --no-filter`), or give a folder as the base."
)


class Git:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._environment = os.environ | _OFFLINE
        if "GIT_DIR" in os.environ and "GIT_WORK_TREE" not in os.environ:
            # A hook sets it, and git would then take any folder for the top of the work tree.
            del self._environment["GIT_DIR"]

    def _run(self, *args: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        try:
            command = ["git", "-C", str(self._folder), *args]
            return subprocess.run(command, input=given, capture_output=True, env=self._environment)
        except FileNotFoundError:
            raise UsageError("Revisions and staged files need git. Install it, or give a folder as the base.") from None

    def output(self, *args: str, given: bytes = b"", failure: str = _UNREADABLE) -> bytes:
        done = self._run(*args, given=given)
        if done.returncode:
            raise UsageError(failure, said=done.stderr.decode(errors="replace").strip(), folder=self._folder)
        return done.stdout

    def _line(self, *args: str) -> str | None:
        done = self._run(*args)
        return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    def prefix(self, failure: str = _NO_REVISIONS) -> str:
        """Gives the folder's path from the top of its work tree: empty, or ending in a slash."""
        return os.fsdecode(self.output("rev-parse", "--show-prefix", failure=failure)).removesuffix("\n")

    def commit(self, revision: str) -> str | None:
        # In two steps, since a suffix would become a part of a search such as `:/text`.
        found = not revision.startswith(("-", "^")) and self._line("rev-parse", "--verify", "--quiet", revision)
        return self._line("rev-parse", "--verify", "--quiet", f"{found}^{{commit}}") if found else None

    def knows(self, revision: str) -> bool:
        return shutil.which("git") is not None and self.commit(revision) is not None

    def moved_from(self, commit: str, name: str) -> str | None:
        """Finds the prefix under which `commit` has a catalog in a folder `name` that the work tree has lost."""
        top = Path(self._line("rev-parse", "--show-toplevel") or self._folder)
        files = os.fsdecode(self.output("ls-tree", "--full-tree", "-r", "-z", "--name-only", commit)).split("\0")
        # A sparse checkout lacks files that are not gone.
        tags = os.fsdecode(self.output("ls-files", "-t", "-z", "--full-name", ":/")).split("\0")
        skipped = {line[2:] for line in tags if line.startswith("S ")}
        gone: dict[str, bool] = {}
        for file in files:
            above, found, _ = f"/{file}".partition(f"/{name}/")
            if found and file.lower().endswith(ENTRY_SUFFIXES):
                prefix = f"{above}/".removeprefix("/")
                gone[prefix] = gone.get(prefix, True) and file not in skipped and not (top / file).exists()
        moved = [prefix for prefix, is_gone in gone.items() if is_gone]
        if len(moved) > 1:
            raise UsageError(
                "The base has no catalog here, and those in {folders} are both gone. "
                "Check the base out elsewhere, and give the folder that this catalog came from.",
                folders=" and ".join(one or "./" for one in moved[:2]),
            )
        return moved[0] if moved else None

    def base(self, against: str) -> str:
        """Finds the commit at which the work in hand left a revision or, for `REVISION^!`, that revision itself."""
        revision = against.removesuffix(_ITSELF)
        self.prefix()
        shallow = self._is_shallow()
        commit = self.commit(revision)
        if not commit and re.search(r"[^./\\]\.\.", revision):
            cause = "`{base}` is a range. Give only the base, `{start}`: the head is the work tree."
            raise UsageError(cause, base=revision, start=revision.partition("..")[0])
        if not commit:
            advice = self._fetch(revision, shallow)
            raise UsageError("`{base}` is neither a folder nor a revision here. {advice}", base=revision, advice=advice)
        if revision != against:
            return commit
        # While a merge waits to be committed, the work tree already holds both sides.
        heads = [head for name in ("HEAD", "MERGE_HEAD") if (head := self.commit(name))]
        if found := self._line("merge-base", commit, *heads) if heads else commit:
            return found
        if shallow:
            cause = "This clone is too shallow to show where it left `{base}`. Run {command}."
            raise UsageError(cause, base=revision, command=_UNSHALLOW)
        cause = "`{base}` shares no history with HEAD. Check it out elsewhere, and give that folder."
        raise UsageError(cause, base=revision)

    def states_of(self, paths: Collection[str]) -> Iterator[str]:
        """Gives HEAD, and then the commits before each one that changed a catalog's paths, newest first.

        The branch's own commits come before those that were merged into it.
        """
        prefix = self.prefix(_NO_HISTORY)
        if head := self.commit("HEAD"):
            yield head
            seen = set()
            for reach in ("--first-parent", "--full-history"):
                for commit in self._before_changes(head, prefix, paths, reach):
                    if commit not in seen:
                        seen.add(commit)
                        yield commit
        if self._is_shallow():
            raise UsageError("This clone is too shallow to show what came before. Run {command}.", command=_UNSHALLOW)

    def _before_changes(self, start: str, prefix: str, paths: Collection[str], reach: str) -> Iterator[str]:
        """It follows a catalog that has moved from another folder."""
        wanted = (f":(top,literal){prefix}{path}" for path in paths)
        listed = self.output(
            "rev-list", reach, "--date-order", "--format=%P", start, "--", *wanted, failure=_NO_HISTORY
        )
        for line in listed.decode().splitlines():
            if parents := not line.startswith("commit ") and line.split():
                start = parents[0]
                yield from parents[:1] if reach == "--first-parent" else parents
        if self._line("rev-parse", "--verify", "--quiet", f"{start}:{prefix}{CONTRACTS}"):
            return
        if (earlier := self.moved_from(start, CONTRACTS)) not in (None, prefix):
            yield from self._before_changes(start, earlier or "", paths, reach)

    def _is_shallow(self) -> bool:
        return self._line("rev-parse", "--is-shallow-repository") == "true"

    def _fetch(self, revision: str, shallow: bool) -> str:
        remotes = (self._line("remote") or "origin").split()
        name = revision.removeprefix("refs/remotes/").partition("~")[0].partition("^")[0]
        remote = next((one for one in remotes if name.startswith(f"{one}/")), None)
        branch = name.removeprefix(f"{remote}/") if remote else name
        remote = remote or ("origin" if "origin" in remotes else remotes[0])
        if name in ("HEAD", "@"):
            return f"Fetch the history with {_UNSHALLOW}." if shallow else "There is no such commit yet."
        if name == branch and self.commit(f"{remote}/{name}"):
            return f"Did you mean `{remote}/{revision}`? Bring it up to date with `git fetch {remote}`."
        is_hash = len(name) >= 7 and set(name) <= set("0123456789abcdef")
        wanted = name if is_hash else f"{branch}:refs/remotes/{remote}/{branch}"
        then = "" if is_hash or name != branch else f", and give `{remote}/{branch}`"
        return f"Fetch it with `git fetch {'--unshallow ' if shallow else ''}{remote} {wanted}`{then}."
