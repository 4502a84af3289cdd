"""Notices changed files.

The operating system tells of most changes at once. It tells of none on some shared disks, so listings are compared too.
"""

import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Self

from watchdog import events
from watchdog.observers import Observer

from eventbook.files.synced_hub import HUB_FILES
from eventbook.files.tree import is_ignored
from eventbook.model.resources import CONTRACTS
from eventbook.output.drift import Drift, is_marked
from eventbook.output.html import CONFIG_NAMES
from eventbook.render.marker import SITE

_PLACES = (CONTRACTS, "templates", SITE, HUB_FILES, *CONFIG_NAMES)
_EVENTS: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent),
]
_POLL_SECONDS = 0.3
_POLL_SHARE = 0.05  # of one core
_SAVE_SECONDS = 0.03  # an editor's save is several steps
_SETTLE_SECONDS = 0.1
_STAMP_OF_NO_FILE = (0, 0, -1)
Listing = dict[str, tuple[int, int, int]]
"""Gives a stamp that differs after any write, by each file's path from the repository's root."""


def listing(root: Path, places: Iterable[str]) -> Listing:
    return {path: stamp for place in places for path, stamp in _stamps(root, place, ())}


def as_mended(before: Listing, drift: Drift) -> Listing:
    """Gives the listing of site/ if only `drift` has changed it. A new one would hide what a person did meanwhile."""
    orphaned = set(drift.orphaned)
    kept = {path: stamp for path, stamp in before.items() if path not in orphaned}
    written = {path: stamp for path, stamp in listing(drift.root, drift.wanted).items() if drift.is_mended(path)}
    return kept | {path: written.get(path, _STAMP_OF_NO_FILE) for path in drift.wanted}


def _stamps(root: Path, path: str, above: tuple[tuple[int, int], ...]) -> Iterator[tuple[str, tuple[int, int, int]]]:
    if is_ignored(path.rpartition("/")[2].lstrip(".")):
        return  # an editor left it, or it is being written
    with suppress(OSError, ValueError):  # it is not there, or went away while it was being listed
        found = os.stat(full := os.path.join(root, path))
        if not stat.S_ISDIR(found.st_mode):
            yield path, (found.st_mtime_ns, found.st_ctime_ns, found.st_size)
        elif (identity := (found.st_dev, found.st_ino)) not in above:  # links may form a loop
            for name in os.listdir(full):
                yield from _stamps(root, f"{path}/{name}", (*above, identity))


class Watcher(events.FileSystemEventHandler):
    def __init__(self, root: Path, wake: Callable[[], None]) -> None:
        """`wake` is called, from another thread, when there may be something for `changes` to give."""
        self._root, self._wake = root, wake
        self._places = set(_PLACES)
        self._observer, self._observed = Observer(), set[str]()
        self._told: SimpleQueue[events.FileSystemEvent] = SimpleQueue()
        self._files: Listing = {}
        self._next_poll = 0.0
        self.own_files: set[str] = set()
        """A person wrote these files in site/."""
        self.is_generating = False
        """While this is true, generated files are expected to change."""

    def __enter__(self) -> Self:
        self._observer.start()
        self._take(self._poll())
        return self

    def __exit__(self, *_: object) -> None:
        self._observer.stop()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._told.put(event)
        self._wake()

    @property
    def seconds_to_poll(self) -> float:
        return max(self._next_poll - time.monotonic(), 0)

    def watch_too(self, places: Iterable[str]) -> None:
        new = set(places) - self._places
        self._places |= new
        self._files = listing(self._root, new) | self._files

    def changes(self) -> set[str]:
        """Gives the files that were saved, added or removed since the last call."""
        changed = self._take(self._look())
        more = changed if len(changed) > 1 else set()
        while more:  # a checkout may be under way
            time.sleep(_SETTLE_SECONDS)
            changed |= (more := self._take(self._look()))
        return changed

    def changes_after_generating(self, site: Listing) -> set[str]:
        """Works like `changes`. `site` is the folder as it was generated, so any other difference counts."""
        changed = self._take(self._poll())
        self.is_generating = False
        now = {path: stamp for path, stamp in self._files.items() if path.startswith(f"{SITE}/")}
        return changed | {path for path, _ in now.items() ^ site.items() if path not in self.own_files}

    def _look(self) -> Listing:
        """Gives the files as they are now. It lists them all only if a poll is due, or a folder has changed."""
        if self._told.empty():
            return self._files if self.seconds_to_poll else self._poll()
        time.sleep(_SAVE_SECONDS)
        told = [self._told.get() for _ in range(self._told.qsize())]
        if not self.seconds_to_poll or any(event.is_directory for event in told):
            return self._poll()
        named = {Path(os.fsdecode(path)) for event in told for path in (event.src_path, event.dest_path) if path}
        paths = {path.relative_to(self._root).as_posix() for path in named if path.is_relative_to(self._root)}
        now = self._files.copy()
        for path in paths:
            now.pop(path, None)
        return now | listing(self._root, paths)

    def _poll(self) -> Listing:
        self._observe()
        started = time.thread_time()
        now = listing(self._root, self._places)
        self._next_poll = time.monotonic() + max(_POLL_SECONDS, (time.thread_time() - started) / _POLL_SHARE)
        return now

    def _observe(self) -> None:
        """A folder may have been made, or deleted and made again."""
        folders = {str(self._root / place) for place in _PLACES if (self._root / place).is_dir()}
        if folders != self._observed or not all(one.is_alive() for one in self._observer.emitters):
            self._observed = folders
            self._observer.unschedule_all()
            for folder in folders:
                with suppress(OSError):  # the system limits how many folders may be watched
                    self._observer.schedule(self, folder, recursive=True, event_filter=_EVENTS)

    def _take(self, now: Listing) -> set[str]:
        before, self._files = self._files, now
        differing = () if now is before else {path for path, _ in now.items() ^ before.items()}
        return {path for path in differing if self._counts(path)}

    def _counts(self, path: str) -> bool:
        """It also keeps `own_files` up to date."""
        if not path.startswith(f"{SITE}/"):
            return True
        was_own = path in self.own_files
        self.own_files.discard(path)
        with suppress(OSError):
            if path in self._files and not is_marked(self._root, path):
                self.own_files.add(path)
        return was_own or path in self.own_files or not self.is_generating
