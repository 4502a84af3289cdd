"""Generates and builds the whole site, as `eventbook site` does, in a process of its own that delays no draft.

Each build has a folder of its own, so one that fails or is given up leaves the last one whole.
"""

import logging
import multiprocessing
import os
import shutil
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from logging.handlers import BufferingHandler
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, NamedTuple

from mkdocs.commands.build import build
from mkdocs.plugins import BasePlugin, PluginCollection

from eventbook.output.drift import Drift
from eventbook.output.html import SiteSource, as_preview, mkdocs_messages, read_config
from eventbook.output.mkdocs_plugins import PREFIX
from eventbook.output.preview.problems import described
from eventbook.output.preview.watcher import Listing, as_mended, listing
from eventbook.output.signals import on_ending
from eventbook.render.marker import SITE

_MOST_MESSAGES = 1000
_LONGEST_STOP_SECONDS = 30
_NICENESS = 5  # a draft then gets three quarters of a shared core, and a busy machine still does not starve the build


class Built(NamedTuple):
    folder: Path
    mount: str

    def read(self, path: str) -> bytes | None:
        try:
            return (self.folder / path).read_bytes()
        except (OSError, ValueError):
            return None


class Job(NamedTuple):
    root: Path
    generate: Callable[[], tuple[SiteSource, Drift]]
    """It is pickled for the other process."""
    folder: Path
    origin: str


class Outcome(NamedTuple):
    number: int
    """This is the number of the request that it answers."""
    result: Built | str
    """Text says what went wrong."""
    site: Listing


class Builder:
    def __init__(self, job: Job, tell: Callable[[Outcome], None]) -> None:
        """`tell` is called from another thread."""
        self._job, self._tell = job, tell
        self.latest = 0
        """This is the number of the latest request."""
        self._start()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")  # this process has threads, so it cannot fork
        (requests, self._requests), (outcomes, sender) = context.Pipe(duplex=False), context.Pipe(duplex=False)
        self._process = context.Process(target=_work, args=(self._job, requests, sender))
        with requests, sender, on_ending(signal.SIG_IGN):  # it inherits that, and ends when its pipe is closed
            self._process.start()
        self._has_ended = False
        threading.Thread(target=self._listen, args=(outcomes,), daemon=True).start()

    def _listen(self, outcomes: Connection) -> None:
        with suppress(EOFError, OSError), outcomes:
            while True:
                self._tell(outcomes.recv())
        self._has_ended = True
        problem = "The build ended before it was done. A plugin may have stopped it, or memory ran out."
        self._tell(Outcome(self.latest, problem, listing(self._job.root, [SITE])))

    def request(self, shown: Built | None) -> None:
        """A build that is under way is given up. The folder of `shown` is kept."""
        self.latest += 1
        if self._has_ended:
            self._start()
        with suppress(OSError):  # `_listen` reports it
            self._requests.send((self.latest, shown and shown.folder))

    def close(self) -> None:
        """Waits while site/ is being written, so that none of it is left half done."""
        self._requests.close()
        try:
            self._process.join(_LONGEST_STOP_SECONDS)
        finally:
            self._process.kill()


class _Overtaken(BaseException):
    """There is a newer request, or the preview has ended. MkDocs would log an `Exception` as a page's fault."""


class _GiveWay(BasePlugin):  # type: ignore[no-untyped-call, type-arg]
    def __init__(self, requests: Connection) -> None:
        self._requests = requests

    def on_pre_page(self, item: Any, /, **_: Any) -> None:
        if self._requests.poll():
            raise _Overtaken

    on_files = on_page_context = on_pre_page


def _work(job: Job, requests: Connection, outcomes: Connection) -> None:
    if hasattr(os, "nice"):  # Windows lacks it
        os.nice(_NICENESS)
    worker = _Worker(job, _GiveWay(requests))
    with suppress(EOFError, BrokenPipeError):
        while True:
            number, shown = requests.recv()
            if not requests.poll():
                with suppress(_Overtaken):
                    outcomes.send(Outcome(number, *worker.run(shown)))
    shutil.rmtree(job.folder, ignore_errors=True)  # the preview cannot, if it was killed
    worker.close()


class _Worker:
    def __init__(self, job: Job, give_way: _GiveWay) -> None:
        self._job, self._give_way = job, give_way
        self._last: Path | None = None
        self._started: PluginCollection | None = None

    def run(self, shown: Path | None) -> tuple[Built | str, Listing]:
        site = listing(self._job.root, [SITE])
        try:
            source, mended = self._job.generate()
            site = as_mended(site, mended)
            del mended  # it holds every file that was written
            return self._build(source, shown), site
        except Exception as error:  # a user's hooks and plugins may raise anything
            return described(error), site

    def _build(self, source: SiteSource, shown: Path | None) -> Built:
        for old in self._job.folder.iterdir():
            if old not in (shown, self._last):
                shutil.rmtree(old, ignore_errors=True)
        out = Path(mkdtemp(dir=self._job.folder))
        with _messages_as_notes(), mkdocs_messages():
            config = read_config(source, out)
            config.plugins[f"{PREFIX}give-way"] = self._give_way
            mount = as_preview(config, self._job.origin)
            if self._started is None:
                config.plugins.on_startup(command="serve", dirty=False)
                self._started = config.plugins
            build(config, serve_url=config.site_url)
        self._last = out
        return Built(out, mount)

    def close(self) -> None:
        if self._started is not None:
            self._started.on_shutdown()


@contextmanager
def _messages_as_notes() -> Iterator[None]:
    """MkDocs logs the cause of a failure, and then raises an error that only says it gave up."""
    messages = BufferingHandler(_MOST_MESSAGES)
    messages.setLevel(logging.WARNING)
    logging.getLogger("mkdocs").addHandler(messages)
    try:
        yield
    except Exception as error:
        for record in messages.buffer:
            error.add_note(record.getMessage())
        raise
    finally:
        logging.getLogger("mkdocs").removeHandler(messages)
