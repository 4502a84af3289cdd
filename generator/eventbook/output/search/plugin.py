"""Puts eventbook's search box in the place of Material's, which finds no part of a name and is slow to start."""

import html
import json
from collections.abc import Callable
from typing import Any, NamedTuple

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.pages import Page
from mkdocs.utils import write_file

from eventbook.output.mkdocs_plugins import is_generated
from eventbook.output.search.sections import Section, sections_of, without_bulk
from eventbook.render.search_names import SearchNames
from eventbook.render.site import script_of
from eventbook.render.templates import TEMPLATES

_FOLDER = "search"
PROSE = f"{_FOLDER}/prose.js"
"""It is made from the text of every page."""
_SCRIPT_PARTS = ("script/dom", "search/load", "search/names", "search/prose", "search/results", "search/box")


class _Prose(NamedTuple):
    title: str
    url: str
    is_generated: bool
    sections: list[Section]


class Search(BasePlugin):  # type: ignore[no-untyped-call, type-arg]
    """It does nothing where mkdocs.yml has turned Material's search off, or uses another theme."""

    def __init__(self, names: Callable[[], SearchNames]) -> None:
        self._names = names
        self._pages: dict[str, _Prose] = {}
        self._enabled = False

    def on_config(self, config: MkDocsConfig) -> None:
        material = config.plugins.get("material/search")
        if material and material.config["enabled"]:
            material.config["enabled"] = False
            self._enabled = True
            config.extra_css.insert(0, f"{_FOLDER}/box.css")
            config.extra_javascript.append(f"{_FOLDER}/box.js")

    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> None:
        if not self._enabled or (page.meta.get("search") or {}).get("exclude"):
            return
        generated, content = is_generated(page), page.content or ""
        sections = sections_of(without_bulk(content) if generated else content)
        self._pages[page.file.src_uri] = _Prose(html.unescape(str(page.title)), page.url, generated, sections)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        for path, text in self.files(config).items():
            write_file(text().encode(), f"{config.site_dir}/{path}")

    def files(self, config: MkDocsConfig) -> dict[str, Callable[[], str]]:
        """Gives what makes each of the search's files, by its path in the built site."""

        def names() -> str:
            things, tables, paths, _ = self._names()
            ending = "/" if config.use_directory_urls else ".html"
            return _as_script({"ending": ending, "things": things, "tables": tables, "paths": paths})

        makers = {
            f"{_FOLDER}/box.js": lambda: script_of(_shipped(f"{part}.js") for part in _SCRIPT_PARTS),
            f"{_FOLDER}/box.css": lambda: _shipped("search/box.css"),
            f"{_FOLDER}/names.js": names,
            PROSE: lambda: _as_script({"summaries": self._names().summaries, "pages": list(self._pages.values())}),
        }
        return makers if self._enabled else {}


def _shipped(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def _as_script(value: object) -> str:
    """A script also loads from `file://`, and a browser reads JSON in a string faster than a literal."""
    text = json.dumps(value, separators=(",", ":")).replace("\\", "\\\\").replace("'", "\\'")
    return f"document.currentScript.index = JSON.parse('{text}');\n"
