"""Runs the live preview. After each change a draft shows at once, and the whole site is built behind it.

The build has the last word: it starts from the files alone, and open tabs reload if their draft differed from it.
"""

import gc
import sys
from collections.abc import Callable, Collection
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory

from eventbook.model import progress
from eventbook.output.drift import Drift
from eventbook.output.html import SiteSource
from eventbook.output.preview.builder import Builder, Built, Job, Outcome
from eventbook.output.preview.draft import Draft
from eventbook.output.preview.drafts import Drafts
from eventbook.output.preview.problems import described
from eventbook.output.preview.server import Server
from eventbook.output.preview.watcher import Watcher


def preview(root: Path, port: int, generate: Callable[[], tuple[SiteSource, Drift]]) -> None:
    """Serves the site until it is interrupted. Whatever goes wrong is shown, over the last good pages."""
    news: SimpleQueue[Outcome | None] = SimpleQueue()
    with (
        TemporaryDirectory(prefix="eventbook-") as folder,
        Server(port) as server,
        closing(Builder(Job(root, generate, Path(folder), server.origin), news.put)) as builder,
        Watcher(root, lambda: news.put(None)) as watcher,
        progress.idle(),
    ):
        session = _Session(server, watcher, builder, Drafts(root, server.origin))
        session.begin(())
        gc.freeze()  # most of the first load stays for good, and a collection that went through it would delay a save
        while True:
            outcome = None
            with suppress(Empty):
                outcome = news.get(timeout=watcher.seconds_to_poll)
            if outcome:
                session.finish(outcome)
            elif changed := watcher.changes():
                session.begin(changed)


class _Session:
    def __init__(self, server: Server, watcher: Watcher, builder: Builder, drafts: Drafts) -> None:
        self._server, self._watcher, self._builder, self._drafts = server, watcher, builder, drafts
        self._draft: Draft | None = None
        """This is the draft of the latest change. Without one, the server keeps an earlier draft up."""
        self._has_failed = False
        self._wait = ExitStack()
        """It shows progress for as long as a person waits for the pages."""

    def begin(self, changed: Collection[str]) -> None:
        self._draft, self._has_failed = None, False
        self._server.change(is_building=True)
        self._wait.enter_context(progress.phase("Building the preview"))
        try:
            self._draft = self._drafts.next(changed, self._watcher.own_files, self._server.open_page)
        except Exception as error:
            self._has_failed = True
            self._report(described(error))
        if self._draft:
            self._show(self._draft.mount, draft=self._draft)
        self._watcher.watch_too(self._drafts.other_inputs)
        self._watcher.is_generating = True
        self._builder.request(self._server.state.built)

    def finish(self, outcome: Outcome) -> None:
        if outcome.number != self._builder.latest:
            return
        if changed := self._watcher.changes_after_generating(outcome.site):
            self.begin(changed)
            return
        if isinstance(outcome.result, Built):
            self._adopt(outcome.result)
        elif not (self._has_failed and outcome.result == self._server.state.problem):
            self._report(outcome.result)
        self._server.change(is_building=False)
        gc.collect()  # earlier catalogs are freed now, while nobody waits

    def _adopt(self, built: Built) -> None:
        if self._draft and self._draft.close(built.read):
            self._server.change(built=built, draft=None)
        else:
            self._show(built.mount, built=built, draft=None)
            if self._draft or self._has_failed:
                self._drafts.forget()  # what was kept may be what made it wrong
        print("Built the whole site.", flush=True)

    def _show(self, mount: str, **pages: object) -> None:
        self._wait.close()
        self._server.show(**pages)
        print(f"Serving {self._server.origin}{mount}", flush=True)

    def _report(self, problem: str) -> None:
        self._wait.close()
        self._server.change(problem=problem)
        print(f"{problem}\nWaiting for a change. {self._server.origin} shows this too.", file=sys.stderr, flush=True)
