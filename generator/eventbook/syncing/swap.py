"""Replaces a member's copy as a whole: the new one is built aside, and then takes the old one's place."""

import ctypes
import os
import shutil
import sys
from pathlib import Path

from eventbook.files.local import LOCAL, local_path
from eventbook.files.transaction import Changes
from eventbook.files.writing import refuse_escape
from eventbook.model.members import MEMBERS, folder_of

_ASIDE = f"{LOCAL}/swap"
_FROM_HERE, _EXCHANGE = -100, 2  # AT_FDCWD and RENAME_EXCHANGE


def swap_copy(root: Path, name: str, changes: Changes) -> None:
    refuse_escape(root, folder_of(name))
    folder, aside = root / folder_of(name), local_path(root, _ASIDE)
    new, old = aside / "new", aside / "old" / name
    try:
        present = (file.relative_to(root).as_posix() for file in folder.rglob("*") if file.is_file())
        kept = {path: (root / path).read_bytes() for path in present if path not in changes}
        for path, content in {**kept, **changes}.items():
            if content is not None:
                file = new / Path(path).relative_to(folder_of(name))
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
        old.parent.mkdir(parents=True, exist_ok=True)
        folder.parent.mkdir(exist_ok=True)
        if _exchanged(new, folder):
            return
        if folder.exists():
            os.replace(folder, old)
        if new.exists():
            os.replace(new, folder)
    finally:
        recover(root)


def _exchanged(first: Path, second: Path) -> bool:
    """Swaps two folders in one step, if both exist and the system can. Python has no call of its own for that."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    return bool(rename and rename(_FROM_HERE, bytes(first), _FROM_HERE, bytes(second), _EXCHANGE) == 0)


def recover(root: Path) -> None:
    """Puts back an old copy whose successor never took its place, and clears what was set aside."""
    if (root / _ASIDE).exists():
        aside = local_path(root, _ASIDE)
        for old in aside.glob("old/*") if (aside / "new").exists() else ():
            if not (root / MEMBERS / old.name).exists():
                os.replace(old, root / MEMBERS / old.name)
        shutil.rmtree(aside)
