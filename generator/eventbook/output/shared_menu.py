"""Renders the theme's menu once for all the pages on which it is the same. It is two fifths of the theme's work."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from jinja2 import ChoiceLoader, DictLoader, Environment, PrefixLoader
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import normalize_url

from eventbook.output.mkdocs_plugins import has_other_plugins

_PARTS = ("partials/nav.html", "partials/tabs.html")
_WRAPPER = '{%% call eventbook_menu("%(part)s", page) %%}{%% include "theme/%(part)s" %%}{%% endcall %%}'


class SharedMenu(BasePlugin):  # type: ignore[no-untyped-call, type-arg]
    """On a page that is not in it, Material's menu differs only in its relative addresses.

    An override or a plugin could make it differ in any way, so with those each page gets its own.
    """

    def on_nav(self, nav: Navigation, /, **_: Any) -> None:
        self._listed = {page.file for page in nav.pages}
        self._addresses = list(_addresses(nav.items))
        self._rendered: dict[tuple[str, ...], str] = {}

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, **_: Any) -> None:
        is_usual = config.theme.name == "material" and not config.theme.custom_dir and not has_other_plugins(config)
        if is_usual and env.loader:
            wrappers = DictLoader({part: _WRAPPER % {"part": part} for part in _PARTS})
            env.loader = ChoiceLoader([wrappers, PrefixLoader({"theme": env.loader}), env.loader])
            env.globals["eventbook_menu"] = self._menu

    def _menu(self, part: str, page: Page | None, caller: Callable[[], str]) -> str:
        if page is None or page.file in self._listed:
            return caller()
        key = (part, *(normalize_url(address, page) for address in self._addresses))
        if key not in self._rendered:
            self._rendered[key] = caller()
        return self._rendered[key]


def _addresses(items: Iterable[Any]) -> Iterator[str]:
    for item in items:
        yield from _addresses(item.children) if item.is_section else [item.url]
