"""Gives all that belongs in `site/`. `generate` writes it and `check` compares it, so the two cannot disagree."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain

from eventbook.files.tree import FileTree
from eventbook.loading.publishable import publishable
from eventbook.model.catalog import Catalog
from eventbook.render.asyncapi import asyncapi_yaml
from eventbook.render.catalog_json import catalog_json
from eventbook.render.filters import FILTERS
from eventbook.render.links import PageNames
from eventbook.render.marker import SITE, marked, notice
from eventbook.render.network import NETWORK_FILE, network_of, network_script
from eventbook.render.pages import pages
from eventbook.render.templates import Templates

_PAGE_PARTS = ("dom", "address", "sticky", "contents", "theme")
_GRAPH_PARTS = ("network", "nodes", "columns", "boards", "cards", "picture", "stack", "trace", "map", "graph")
_TABLE_PARTS = ("cells", "badges", "dates", "csv", "tables", "joins", "filters", "fields", "explorer")
_SCRIPT_PARTS = (*_PAGE_PARTS, *_GRAPH_PARTS, *_TABLE_PARTS, "samples", "event", "totals", "start")
_ATTRIBUTES = "".join(
    f"{path} linguist-generated\n" for path in ("/catalog.json", "/schemas/**", "/assets/eventbook.*")
)
_ASYNCAPI, _CATALOG = f"{SITE}/asyncapi.yaml", f"{SITE}/catalog.json"
_Maker = Callable[[], Iterable[str]]


class SiteFiles(Mapping[str, bytes]):
    """Gives each file by its path from the repository's root. It makes a file when asked, and keeps none."""

    def __init__(self, catalog: Catalog, tree: FileTree) -> None:
        """`tree` supplies the user's own templates."""
        self._makers = dict(_makers(publishable(catalog, tree), Templates(tree, FILTERS)))

    def parts(self, path: str) -> Iterator[bytes]:
        """Gives a file piece by piece, since two of them hold the whole catalog."""
        return (text.encode(errors="replace") for text in self._makers[path]())

    def __getitem__(self, path: str) -> bytes:
        return b"".join(self.parts(path))

    def __contains__(self, path: object) -> bool:
        return path in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)


def script_of(modules: Iterable[str]) -> str:
    """Joins modules into one script, where they share a scope."""
    script = "\n".join(modules)
    return f'(() => {{\n"use strict";\n\n{script}}})();\n'


def _site_script(catalog: Catalog, templates: Templates) -> str:
    """The script colours and sorts by the catalog's levels, which would cost too much to mark in every row."""
    levels, personal = catalog.settings.classifications
    facts = {"levels": levels, "personal": [level for level in levels if level in personal]}
    parts = (templates.source(f"script/{one}.js") for one in _SCRIPT_PARTS)
    return script_of([f"const CLASSIFICATIONS = {json.dumps(facts)};\n", *parts])


def _makers(catalog: Catalog, templates: Templates) -> Iterator[tuple[str, _Maker]]:
    def commented(name: str, content: Callable[[], str]) -> tuple[str, _Maker]:
        path = f"{SITE}/{name}"
        return path, lambda: [marked(path, content())]

    def standalone(path: str, text: Callable[[str], str]) -> tuple[str, _Maker]:
        return path, lambda: [text(notice(path))]

    names = PageNames(catalog)
    yield _ASYNCAPI, lambda: chain([marked(_ASYNCAPI, "")], asyncapi_yaml(catalog, merges=True))
    yield _CATALOG, lambda: catalog_json(catalog, names, notice(_CATALOG))
    for name, page in pages(catalog, names, templates):
        yield commented(name, page)
    yield commented("assets/eventbook.js", lambda: _site_script(catalog, templates))
    yield commented("assets/eventbook.css", lambda: "\n".join(map(templates.source, ("eventbook.css", "graph.css"))))
    yield commented(NETWORK_FILE, lambda: network_script(network_of(catalog, names)))
    yield commented(".gitattributes", lambda: _ATTRIBUTES)
    for event in catalog.events:
        for file, text in names.schema_files(event).items():
            yield standalone(f"{SITE}/{file}", text)
