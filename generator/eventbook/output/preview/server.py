"""Serves the preview on this machine only, and tells open tabs of each new build or problem."""

import json
import os
import re
import sys
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.parse import unquote, urlsplit
from uuid import uuid4

from eventbook.model.errors import UsageError
from eventbook.output.preview.builder import Built
from eventbook.output.preview.draft import NOT_FOUND_PAGE, Draft, NotYet
from eventbook.render.templates import TEMPLATES

_HOST = "127.0.0.1"
_OWN_NAME = re.compile(r"(([\w-]+\.)*localhost|[0-9.]+|\[[0-9a-f:]+\])(:[0-9]+)?", re.IGNORECASE)
_SCRIPT, _NEWS = "/.eventbook/live.js", "/.eventbook/news"
_LONGEST_WAIT_SECONDS = 30
_NO_PAGE = b'<!doctype html><html lang="en"><title>eventbook</title><body><p>There is no page here yet.</p></body>'


class _State(NamedTuple):
    id: str
    build: str
    """A tab reloads when this differs from its own."""
    draft: Draft | None = None
    built: Built | None = None
    """This is the last build that succeeded. A draft is newer."""
    is_building: bool = False
    problem: str | None = None


class Server(ThreadingHTTPServer):
    request_queue_size = 64  # a page opens more connections than the default allows, and a refused one waits a second

    def __init__(self, port: int) -> None:
        try:
            super().__init__((_HOST, port), _Handler)
        except OSError as error:
            refusal = "Cannot listen on port {port}: {cause}. Choose another with --port."
            raise UsageError(refusal, port=port, cause=error.strerror) from None
        self.origin = f"http://{_HOST}:{port}"
        self.state = _State(uuid4().hex, uuid4().hex)
        self.open_page = ""
        """This is the path, in the built site, of the page that a browser asked for last."""
        self._changed = threading.Condition()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def show(self, **changes: Any) -> None:
        """Works like `change`, and open tabs reload."""
        self.change(build=uuid4().hex, problem=None, **changes)

    def change(self, **changes: Any) -> None:
        with self._changed:
            self.state = self.state._replace(id=uuid4().hex, **changes)
            self._changed.notify_all()

    def read(self, path: str) -> bytes | None:
        """Gives a file of the site. For one that the draft cannot make, it waits for the build."""
        state = self.state
        while state.draft:
            with suppress(NotYet):
                return state.draft.read(path)
            if not state.is_building:
                break
            state = self.state_after(state.id)
        return state.built.read(path) if state.built else None

    def state_after(self, seen: str) -> _State:
        with self._changed:
            self._changed.wait_for(lambda: self.state.id != seen, _LONGEST_WAIT_SECONDS)
            return self.state

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a tab that leaves drops its request for news
            super().handle_error(request, client_address)


def _is_this_machine(host: str) -> bool:
    """Another site could point its own name at this machine, and its script could then read the catalog."""
    return _OWN_NAME.fullmatch(host) is not None


class _Handler(SimpleHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        address, state = urlsplit(self.path), self.server.state
        path, pages = address.path, state.draft or state.built
        if not _is_this_machine(self.headers.get("Host", _HOST)):
            self._send(HTTPStatus.FORBIDDEN, "text/plain", f"Open {self.server.origin} instead.".encode())
        elif path == _NEWS:
            state = self.server.state_after(address.query)
            news = {"id": state.id, "build": state.build, "problem": state.problem}
            self._send(HTTPStatus.OK, "application/json", json.dumps(news).encode())
        elif path == _SCRIPT:
            self._send(HTTPStatus.OK, "text/javascript", (TEMPLATES / "preview/live.js").read_bytes())
        elif pages is None:
            self._send_page(HTTPStatus.SERVICE_UNAVAILABLE, _NO_PAGE, state)
        elif unquote(path).startswith(mount := unquote(pages.mount)):
            self._send_file("/" + path.split("/", mount.count("/"))[-1], state)
        elif path in ("/", pages.mount.rstrip("/")):
            self._send(HTTPStatus.FOUND, "text/plain", b"", Location=pages.mount)
        else:
            self._send_missing(state)

    do_HEAD = do_GET

    def _send_file(self, path: str, state: _State) -> None:
        address = urlsplit(self.path)
        self.directory = os.curdir
        file = Path(self.translate_path(path))  # which drops whatever would lead out of the site
        index = (file / "index.html").as_posix()
        name = index if address.path.endswith("/") else file.as_posix()
        content = self.server.read(name)
        if content is None and name != index and self.server.read(index) is not None:
            self._send(HTTPStatus.FOUND, "text/plain", b"", Location=address._replace(path=f"{address.path}/").geturl())
        elif content is None:
            self._send_missing(state)
        elif name.endswith(".html"):
            self.server.open_page = name
            self._send_page(HTTPStatus.OK, content, state)
        else:
            self._send(HTTPStatus.OK, self.guess_type(name), content)

    def _send_missing(self, state: _State) -> None:
        """The theme's page has the menu and the search, and reloads like any other once the address is a page again."""
        self._send_page(HTTPStatus.NOT_FOUND, self.server.read(NOT_FOUND_PAGE) or _NO_PAGE, state)

    def _send_page(self, status: HTTPStatus, page: bytes, state: _State) -> None:
        script = f'<script src="{_SCRIPT}" data-build="{state.build}" data-news="{_NEWS}"></script>'
        self._send(status, "text/html; charset=utf-8", page + script.encode())

    def _send(self, status: HTTPStatus, kind: str, content: bytes, **others: str) -> None:
        self.send_response(status)
        headers = {"Content-Type": kind, "Content-Length": str(len(content)), "Cache-Control": "no-store", **others}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    def log_message(self, *_: Any) -> None:
        """Requests are not worth a line in the terminal."""
