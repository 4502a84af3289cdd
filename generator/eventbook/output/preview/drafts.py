"""Makes a draft after each change, with what it has kept of the catalog and the theme."""

import logging
import threading
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files

from eventbook.loading.reloading import Reloader
from eventbook.model.catalog import Catalog
from eventbook.model.resources import CONTRACTS
from eventbook.output.html import SiteSource, as_preview, config_file, read_config
from eventbook.output.mkdocs_plugins import has_other_plugins
from eventbook.output.preview.draft import Draft
from eventbook.output.preview.draft_files import DraftFiles, PartlyLoaded
from eventbook.render.links import PageNames
from eventbook.render.marker import SITE
from eventbook.render.search_names import search_names
from eventbook.render.site import SiteFiles
from eventbook.render.templates import has_own_templates

_NO_PART_OF_THE_THEME = (f"{CONTRACTS}/", f"{SITE}/", "templates/")


class Drafts:
    def __init__(self, root: Path, origin: str) -> None:
        self._root, self._origin = root, origin
        self._reloader = Reloader(root)
        self._loading = threading.Lock()
        """A browser's request may load the events that were postponed."""
        self._catalog: Catalog | None = None
        self._theme: tuple[Environment, Files] | None = None
        self._overrides: str | None = None
        logging.getLogger("mkdocs").addHandler(logging.NullHandler())  # the build prints the same warnings

    @property
    def other_inputs(self) -> list[str]:
        """Gives what was read besides the usual places: schemas outside contracts/, and the theme's folder."""
        with self._loading:
            return [*self._reloader.outside, *filter(None, [self._overrides])]

    def forget(self) -> None:
        with self._loading:
            self._reloader.forget()
        self._theme = None

    def next(self, changed: Collection[str], own_files: Iterable[str], open_page: str = "") -> Draft | None:
        """Gives `None` if only a whole build can show this site. Raises what a load of the contracts raises.

        `open_page` is a path in the built site. If it is an event's page, it does not wait for the other events.
        """
        if not all(path.startswith(_NO_PART_OF_THE_THEME) for path in changed):
            self._theme = None
        page = open_page.removesuffix(".html").removesuffix("/index")
        with self._loading:
            needed = _event_of(page, self._catalog) if self._catalog else None
            repository, catalog = self._reloader.load(changed, needed)
            self._catalog, is_whole = catalog, not self._reloader.postponed
        whole = cache(lambda: catalog if is_whole else self._whole())
        file, is_custom = config_file(repository, catalog.settings.title), has_own_templates(repository.tree)
        site: Mapping[str, bytes] = SiteFiles(catalog, repository.tree)
        if not is_whole:
            site = PartlyLoaded(site, f"{SITE}/{page}.md", lambda: SiteFiles(whole(), repository.tree))
        with suppress(Exception):  # the build says what is wrong with mkdocs.yml, with MkDocs' own messages
            (file.parent / SITE).mkdir(exist_ok=True)
            config = read_config(SiteSource(file, cache(lambda: search_names(whole())), is_custom))
            self._overrides = config.theme.custom_dir
            if not has_other_plugins(config):  # a plugin may make any page depend on all the others
                mount = as_preview(config, self._origin)
                config = config.plugins.on_config(config)
                theme, static = self._theme = self._theme or _theme_of(config)
                files = DraftFiles(config, site, () if repository.is_member else own_files, static)
                return Draft(config, mount, files, theme, is_custom)
        return None

    def _whole(self) -> Catalog:
        with self._loading:
            return self._reloader.load(())[1]


def _event_of(page: str, catalog: Catalog) -> str | None:
    names = PageNames(catalog)
    return next((name for name in catalog.versions if names.page("event", name) == page), None)


def _theme_of(config: MkDocsConfig) -> tuple[Environment, Files]:
    """Listing its files and compiling its templates would take longer than all the rest of a draft."""
    templates, static = config.theme.get_env(), Files([])
    static.add_files_from_theme(templates, config)
    return templates, static
