"""A member keeps the hub that it last fetched in a folder that git ignores."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from eventbook.files.local import LOCAL, local_path
from eventbook.files.tree import Folder
from eventbook.model.errors import UsageError
from eventbook.model.members import Remote

HUB_FILES = f"{LOCAL}/hub"
_RECORD = ".hub.json"


class SyncedHub(Folder):
    """This is the hub's file tree at `commit`."""

    def __init__(self, folder: Path, remote: Remote, commit: str, listed: Sequence[str]) -> None:
        super().__init__(folder)
        self.remote, self.commit, self._listed = remote, commit, listed

    def contract_files(self) -> Sequence[str]:
        """Gives what the sync listed, which includes the files that it could not read."""
        return self._listed


def synced_hub(root: Path) -> SyncedHub | None:
    """Gives `None` if there is none, or if it has lost a file. A part of the hub must not pass for the whole."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads((root / HUB_FILES / _RECORD).read_bytes())
        hub = SyncedHub(root / HUB_FILES, Remote(**record["remote"]), record["commit"], record["listed"])
        present = set(Folder.contract_files(hub))
        return hub if present.issuperset(set(record["listed"]) - set(record["unread"])) else None
    return None


def store_hub(root: Path, remote: Remote, commit: str, listed: Sequence[str], files: Mapping[str, bytes]) -> None:
    """A killed run leaves the old hub, the new one or none. What is `listed` but not in `files` is unreadable."""
    with TemporaryDirectory(dir=local_path(root, HUB_FILES).parent, prefix=".sync-") as scratch:
        fresh = Path(scratch, "new")
        unread = [path for path in listed if path not in files]
        record = {"remote": remote._asdict(), "commit": commit, "listed": list(listed), "unread": unread}
        for path, content in {**files, _RECORD: json.dumps(record).encode()}.items():
            if "\\" in path or not {"", "..", ".git"}.isdisjoint(path.lower().split("/")):
                raise UsageError("The hub has a file that cannot be stored: {path!r}.", path=path)
            (fresh / path).parent.mkdir(parents=True, exist_ok=True)
            (fresh / path).write_bytes(content)
        with suppress(FileNotFoundError):
            os.rename(root / HUB_FILES, Path(scratch, "old"))
        os.rename(fresh, root / HUB_FILES)
