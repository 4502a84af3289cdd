"""eventbook adds these plugins to a build. mkdocs.yml names none of them, so plain MkDocs builds the site too."""

from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page

from eventbook.model.progress import Phase
from eventbook.output.plain_cells import PlainCells
from eventbook.render.marker import SITE, claim

PREFIX = "eventbook/"
"""The name of each plugin of eventbook's starts so."""


def has_other_plugins(config: MkDocsConfig) -> bool:
    """Hooks count as plugins. Material's search does not, since eventbook's takes its place."""
    return any(not name.startswith(PREFIX) and name != "material/search" for name in config.plugins)


def is_generated(page: Page) -> bool:
    return claim(f"{SITE}/{page.file.src_uri}") in (page.markdown or "")


class QuickTables(BasePlugin):  # type: ignore[no-untyped-call, type-arg]
    """Turns `PlainCells` on for generated pages. On a person's page, other extensions may want plain words."""

    def on_config(self, config: MkDocsConfig) -> None:
        self._cells = PlainCells()
        config["markdown_extensions"].append(self._cells)

    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> None:
        self._cells.enabled = is_generated(page)


class Progress(BasePlugin):  # type: ignore[no-untyped-call, type-arg]
    """Counts the pages as they are read, and again as they are written."""

    def __init__(self, phase: Phase) -> None:
        self._phase = phase

    def on_nav(self, nav: Any, /, *, files: Files, **_: Any) -> None:
        self._phase.label, self._phase.total = "Reading pages", len(files.documentation_pages())

    def on_env(self, env: Any, /, **_: Any) -> None:
        self._phase.label, self._phase.done = "Writing pages", 0

    def on_page_markdown(self, item: Any, /, **_: Any) -> None:
        self._phase.done += 1

    on_page_context = on_page_markdown
