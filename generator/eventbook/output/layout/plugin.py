"""Puts the coordinates of each map and flow into its page, as MkDocs builds it."""

import html
import json
import re
from functools import cache, partial
from typing import Any

import msgspec
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import Files

from eventbook.output.layout.boards import Boards
from eventbook.output.layout.placing import drawings
from eventbook.render.network import NETWORK_FILE, read_network

_NEEDS_LAYOUT = re.compile(r'<div data-graph="(catalog|domain|flow)" data-of="([^"]*)"')


def _boards_in(files: Files) -> Boards | None:
    file = files.get_file_from_path(NETWORK_FILE)
    try:
        return Boards(read_network(file.content_string)) if file else None
    except msgspec.DecodeError:
        return None  # the preview may meet it while git changes it, and then builds again


class GraphLayout(BasePlugin):  # type: ignore[no-untyped-call, type-arg]
    """The graphs of events, topics and services are plain columns, which cost the build nothing."""

    def on_files(self, files: Files, /, **_: Any) -> None:
        self._boards = cache(partial(_boards_in, files))

    def on_page_content(self, content: str, /, **_: Any) -> str:
        return _NEEDS_LAYOUT.sub(self._with_layout, content)

    def _with_layout(self, marker: re.Match[str]) -> str:
        boards = self._boards()
        found = drawings(boards.of(marker[1], marker[2])) if boards else []
        return f'{marker[0]} data-drawings="{html.escape(json.dumps(found, separators=(",", ":")))}"'
