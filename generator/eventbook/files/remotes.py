"""Fetches other repositories with git. Nothing is checked out, so no hook, filter or submodule of theirs runs."""

import os
import re
import signal
import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from threading import Lock
from typing import NamedTuple, Self

from eventbook.files.git_tree import GitTree
from eventbook.model import limits
from eventbook.model.errors import UsageError
from eventbook.model.members import Remote
from eventbook.model.secrets import without_secrets

_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GCM_INTERACTIVE": "never",
    "GIT_ASKPASS": "",  # being set, it also keeps git from `core.askPass`
    "SSH_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
}
_OF_THE_CALLER = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")
"""A hook sets these for its own repository."""
_SETTINGS = ("-c", f"core.hooksPath={os.devnull}", "-c", "gc.auto=0", "-c", "maintenance.auto=false")
_COMMIT = re.compile(r"[0-9a-f]{40}")
_LOGIN = re.compile(r"(?<=://)\S*@")
_FOR_ACCESS = r"^(credential\.|url\.|http\.|core\.sshcommand$)"
_SHOWN_LINES = 3


class FetchError(UsageError):
    """A repository cannot be fetched."""


class Fetched(NamedTuple):
    commit: str
    tree: GitTree
    """It starts at the remote's `path` or, if that names a document, at the repository's top."""


class Remotes:
    """It fetches repositories, which last until the `with` block ends. Several threads may use it at once."""

    def __init__(self, root: Path) -> None:
        """An address that is a relative path starts at `root`."""
        self._root = root
        self._environment = {key: one for key, one in os.environ.items() if key not in _OF_THE_CALLER}
        self._environment |= _NO_PROMPTS | {"LC_ALL": "C"}
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock, self._is_closed = Lock(), False

    def __enter__(self) -> Self:
        self._scratch = TemporaryDirectory(prefix="eventbook-", ignore_cleanup_errors=True)
        self._empty = self._new_repository()
        self._add_settings_of_the_root()
        return self

    def _add_settings_of_the_root(self) -> None:
        """With `includeIf`, a user has other credentials in some folders, and the scratch folder is not among them."""
        everywhere = self._access_settings(f"--git-dir={self._empty}")
        count = self._environment.get("GIT_CONFIG_COUNT") or "0"
        index = int(count) if count.isdecimal() else 0
        for setting in self._access_settings():
            if setting in everywhere:
                everywhere.remove(setting)
                continue
            key, has_value, value = setting.partition("\n")
            self._environment |= {
                f"GIT_CONFIG_KEY_{index}": key,
                f"GIT_CONFIG_VALUE_{index}": value if has_value else "true",
                "GIT_CONFIG_COUNT": str(index + 1),
            }
            index += 1

    def _access_settings(self, *options: str) -> list[str]:
        """Leaves out the checkout's own, where a CI system puts a token that reads that repository alone."""
        with suppress(FetchError):  # there are none
            listed = self._run(*options, "config", "--global", "--includes", "-z", "--get-regexp", _FOR_ACCESS)
            return listed.split("\0")[:-1]
        return []

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._is_closed = True
            for process in self._running:
                _stop(process)
        self._scratch.cleanup()

    def tip(self, remote: Remote) -> str:
        """Gives the commit that the ref names now, without fetching it."""
        if _COMMIT.fullmatch(remote.ref):
            return remote.ref
        listed = self._git(self._empty, "ls-remote", "--", remote.git, remote.ref, f"{remote.ref}^{{}}")
        commits = {name: commit for commit, _, name in (line.partition("\t") for line in listed.splitlines())}
        for prefix in ("", "refs/", "refs/tags/", "refs/heads/"):  # the order in which `git fetch` tries them
            if found := commits.get(f"{prefix}{remote.ref}^{{}}") or commits.get(prefix + remote.ref):
                return found
        raise FetchError("{git} has no branch or tag `{ref}`.", git=remote.git, ref=remote.ref)

    def fetch(self, remote: Remote) -> Fetched:
        repository = self._new_repository()
        command, wanted = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules"), ("--", remote.git, remote.ref)
        try:
            self._git(repository, *command, "--depth=1", *wanted)
        except FetchError as error:
            if "does not support shallow" not in str(error):  # as a plain web server does not
                raise
            self._git(repository, *command, *wanted)
        commit = self._git(repository, "rev-parse", "--verify", "FETCH_HEAD^{commit}").strip()
        prefix = "" if remote.is_document or remote.path == "." else f"{remote.path}/"
        return Fetched(commit, GitTree(repository.parent, commit, prefix))

    def _new_repository(self) -> Path:
        """It is not a bare one, since `safe.bareRepository` may forbid git to find those."""
        repository = Path(mkdtemp(dir=self._scratch.name), ".git")
        self._git(repository, f"--work-tree={repository.parent}", "init", "--quiet", "--template=")
        return repository

    def _git(self, repository: Path, *args: str) -> str:
        return self._run(f"--git-dir={repository}", *args)

    def _run(self, *args: str) -> str:
        with self._start(["git", *_SETTINGS, *args]) as process:
            try:
                output, said = process.communicate(timeout=limits.FETCH_SECONDS)
            except subprocess.TimeoutExpired:
                raise FetchError("git did not finish in {limit} seconds.", limit=limits.FETCH_SECONDS) from None
            finally:
                with self._lock:
                    _stop(process)
                    self._running.discard(process)
        if process.returncode:
            raise FetchError("git says: {said}", said=_fit_to_show(said.decode(errors="replace")))
        return output.decode(errors="replace")

    def _start(self, command: list[str]) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._is_closed:
                raise FetchError("The fetch was interrupted.")
            try:
                process = subprocess.Popen(
                    command,
                    cwd=self._root,
                    env=self._environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    start_new_session=True,  # with no terminal, ssh cannot ask either
                )
            except FileNotFoundError:
                raise UsageError("`eventbook sync` needs git. Install it.") from None
            self._running.add(process)
            return process


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Ends git, with the helpers that it has started."""
    if process.poll() is None:
        with suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(process.pid, signal.SIGKILL)
            else:
                process.kill()


def _fit_to_show(said: str) -> str:
    """The user's `insteadOf` may have put a login in the address, and a server may send any characters."""
    lines = [line.strip() for line in _LOGIN.sub("", said).splitlines() if line.strip()]
    text = without_secrets(" ".join(lines[:_SHOWN_LINES]))
    return "".join(character for character in text if character.isprintable())
