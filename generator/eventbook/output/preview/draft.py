"""A draft is the site as it will be built. It makes each file when a browser asks for it, and no other."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any, cast

from jinja2 import Environment, StrictUndefined
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, InclusionLevel
from mkdocs.structure.nav import Navigation, get_navigation
from mkdocs.structure.pages import Page

from eventbook.output.html import SEARCH
from eventbook.output.llms_links import LLMS, with_built_links
from eventbook.output.preview.draft_files import DraftFiles, GeneratedFile
from eventbook.output.search.plugin import PROSE, Search

NOT_FOUND_PAGE = "404.html"
_LEFT_TO_THE_BUILD = (PROSE, "sitemap.xml.gz", "asyncapi.yaml", "schemas/")
"""These need every page, or name each definition after a look at all the others."""


class NotYet(Exception):
    """Only the whole build can answer."""


class Draft:
    def __init__(
        self, config: MkDocsConfig, mount: str, files: DraftFiles, theme: Environment, has_own_templates: bool
    ) -> None:
        self.mount = mount
        self._config, self._files, self._theme = config, files, theme
        self._has_own_templates = has_own_templates
        self._search = cast(Search, config.plugins[SEARCH]).files(config)
        self._given: dict[str, bytes | None] = {}
        self._is_closed = False
        self._lock = threading.Lock()
        config.plugins.on_files(files, config=config)

    def read(self, path: str) -> bytes | None:
        """Gives the file at that path of the built site, if there is one. Raises `NotYet`."""
        with self._lock:
            if self._is_closed or path.startswith(_LEFT_TO_THE_BUILD):
                raise NotYet
            if path not in self._given:
                try:
                    self._given[path] = self._make(path)
                except Exception as error:  # the build meets it too, and reports it
                    raise NotYet from error
            return self._given[path]

    def close(self, read_built: Callable[[str], bytes | None]) -> bool:
        """Ends the draft. Tells whether all that it gave is what the build has."""
        with self._lock:
            self._is_closed = True
            return all(read_built(path) == content for path, content in self._given.items())

    def _make(self, path: str) -> bytes | None:
        if path in self._search:
            return self._search[path]().encode()
        if path == NOT_FOUND_PAGE and path in self._config.theme.static_templates:
            return self._themed(path, None)
        if path in (*self._config.theme.static_templates, *self._config.extra_templates):
            raise NotYet
        file = self._files.source_of(path)
        if file and path == LLMS:
            return with_built_links(file.content_bytes, self._config)
        if file is None or not file.is_documentation_page():
            return file.content_bytes if file else None
        if file.inclusion is InclusionLevel.DRAFT:
            raise NotYet  # MkDocs marks what `draft_docs` names
        return self._page(file)

    @cached_property
    def _nav(self) -> Navigation:
        """The menu shows each page's title and front matter. A shipped template writes no front matter for it."""
        nav = get_navigation(self._files, self._config)
        for page in nav.pages:
            needs_title = page.title is None
            if needs_title or self._has_own_templates or not isinstance(page.file, GeneratedFile):
                page.read_source(self._config)
            if needs_title:
                page.markdown = (page.markdown or "").lstrip("\n").partition("\n\n")[0]  # only this can be the title
                page.render(self._config, self._files)
        return nav

    def _page(self, file: File) -> bytes:
        """These are MkDocs' own steps, which it offers only as a part of the whole build."""
        config, files = self._config, self._files
        page = next((one for one in self._nav.pages if one.file is file), None) or Page(None, file, config)
        page.read_source(config)
        page.markdown = config.plugins.on_page_markdown(page.markdown or "", page=page, config=config, files=files)
        page.render(config, files)
        page.content = config.plugins.on_page_content(page.content or "", page=page, config=config, files=files)
        page.active = True
        try:
            return self._themed(page.meta.get("template", "main.html"), page)
        finally:
            page.active = False

    def _themed(self, template: str, page: Page | None) -> bytes:
        all_pages: Any = StrictUndefined(name="pages")  # an override that goes through them waits for the build
        context = get_context(self._nav, all_pages, self._config, page, self.mount)
        return self._theme.get_template(template).render(context).encode(errors="xmlcharrefreplace")
