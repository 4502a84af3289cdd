"""Turns generated pages into HTML with a compiled renderer, since Python-Markdown would take half of the build.

They are written in the part of Markdown that both read alike. Wherever a person has had a say, through a template, an
extension or a plugin that edits the text, Python-Markdown still does the work.
"""

import html
import posixpath
import re
from functools import cache, partial
from typing import Any, NamedTuple, cast
from urllib.parse import unquote

import pyromark
from markdown.extensions.toc import nest_toc_tokens, slugify, strip_tags, unique
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc

from eventbook.output.mkdocs_plugins import is_generated

_KNOWN_OPTIONS = {"tables": set(), "fenced_code": set(), "admonition": set(), "toc": {"toc_depth", "marker", "title"}}
"""With these extensions and options, both renderers give the same."""
_FIRST, _LAST = 1000, -1000
_UNPUBLISHED = (InclusionLevel.EXCLUDED, InclusionLevel.DRAFT)
_HEADING = re.compile(r"<h([1-6])>(.*?)</h\1>")
_LINK = re.compile(r'<a href="(?![A-Za-z]+:|#)([^"]*)"')
"""It finds the links to other files of the site."""
_ANCHOR = re.compile(r'<a id="([^"]*)"')
_READ_DIFFERENTLY = re.compile(
    r"<(?:ol start|li>\n|tbody>\n</|/[uo]l>\n<[uo]l|/blockquote>\n<blockquote|em><strong|strong><strong)"
)
"""The two disagree on a list that starts past 1 or holds blocks, an empty table, and some elements that touch."""
_RENDERER = pyromark.Markdown(options=pyromark.Options.ENABLE_TABLES)
_slug = cache(lambda heading: slugify(html.unescape(heading), "-"))


class _Target(NamedTuple):
    file: File
    anchor: str


class _Rendered(NamedTuple):
    markdown: str
    content: str
    links: dict[str, _Target]


class QuickPages(BasePlugin):  # type: ignore[no-untyped-call, type-arg]
    """MkDocs is left with the first line, which gives the title. No other plugin sees the page in that state."""

    def on_files(self, files: Files, /, **_: Any) -> None:
        self._target = cache(partial(_target, files))
        self._rendered: _Rendered | None = None

    @event_priority(_LAST)
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, **_: Any) -> str:
        self._rendered = None
        if not (has_usual_markdown(config) and is_generated(page) and _is_as_written(markdown, page.file)):
            return markdown
        content = _RENDERER.html(markdown)
        if _READ_DIFFERENTLY.search(content):
            return markdown
        folder = posixpath.dirname(page.file.src_uri)
        links = {}
        for written in _LINK.findall(content):
            if (target := self._target(folder, written)) is None:
                return markdown  # so that MkDocs says what is wrong with the link
            links[written] = target
        self._rendered = _Rendered(markdown, content, links)
        return markdown.partition("\n")[0]

    @event_priority(_FIRST)
    def on_page_content(self, content: str, /, *, page: Page, config: MkDocsConfig, **_: Any) -> str:
        if self._rendered is None:
            return content
        page.markdown, content, links = self._rendered
        page.present_anchor_ids, page.links_to_anchors = set(_ANCHOR.findall(content)), {}
        addresses = {}
        for written, (file, anchor) in links.items():
            addresses[written] = file.url_relative_to(page.file) + (f"#{anchor}" if anchor else "")
            if anchor:
                page.links_to_anchors.setdefault(file, {}).setdefault(anchor, written)
        content = _LINK.sub(lambda link: f'<a href="{addresses[link[1]]}"', content)
        return _with_contents(content, page, _toc_depth(config))


def _target(files: Files, folder: str, written: str) -> _Target | None:
    path, _, anchor = written.partition("#")
    file = files.get_file_from_path(posixpath.normpath(posixpath.join(folder, unquote(path))))
    return _Target(file, anchor) if file and file.inclusion not in _UNPUBLISHED else None


def has_usual_markdown(config: MkDocsConfig) -> bool:
    options = config.mdx_configs
    names = config.markdown_extensions
    known = (name in _KNOWN_OPTIONS and options.get(name, {}).keys() <= _KNOWN_OPTIONS[name] for name in names)
    return all(known) and str(_toc_depth(config)).isdecimal()


def _toc_depth(config: MkDocsConfig) -> Any:
    return config.mdx_configs.get("toc", {}).get("toc_depth", 6)


def _is_as_written(markdown: str, file: File) -> bool:
    """Tells whether no plugin has supplied or edited the text."""
    return file.abs_src_path is not None and file.content_string.endswith(markdown)


def _with_contents(content: str, page: Page, depth: int) -> str:
    """Gives each heading the anchor that Python-Markdown would, and lists it in the page's table of contents."""
    anchors: set[str] = set()
    entries: list[Any] = []

    def anchored(heading: re.Match[str]) -> str:
        level, name = int(heading[1]), strip_tags(heading[2])
        anchor = unique(_slug(name), anchors)
        if level <= int(depth):
            entries.append({"level": level, "id": anchor, "name": name})
        return f'<h{level} id="{anchor}">{heading[2]}</h{level}>'

    content = _HEADING.sub(anchored, content)
    page.toc = get_toc(cast(Any, nest_toc_tokens(entries)))
    page.present_anchor_ids = anchors.union(page.present_anchor_ids or ())
    return content
