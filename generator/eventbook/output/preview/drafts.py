"""Makes a draft after each change, with what it has kept of the catalog and the theme."""

import logging
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files

from eventbook.loading.reloading import Reloader
from eventbook.model.resources import CONTRACTS
from eventbook.output.html import SiteSource, as_preview, config_file, read_config
from eventbook.output.mkdocs_plugins import has_other_plugins
from eventbook.output.preview.draft import Draft
from eventbook.output.preview.draft_files import DraftFiles
from eventbook.render.marker import SITE
from eventbook.render.search_names import search_names
from eventbook.render.site import SiteFiles
from eventbook.render.templates import has_own_templates

_NO_PART_OF_THE_THEME = (f"{CONTRACTS}/", f"{SITE}/", "templates/")


class Drafts:
    def __init__(self, root: Path, origin: str) -> None:
        self._root, self._origin = root, origin
        self._reloader = Reloader(root)
        self._theme: tuple[Environment, Files] | None = None
        self._overrides: str | None = None
        logging.getLogger("mkdocs").addHandler(logging.NullHandler())  # the build prints the same warnings

    @property
    def other_inputs(self) -> list[str]:
        """Gives what was read besides the usual places: schemas outside contracts/, and the theme's folder."""
        return [*self._reloader.outside, *filter(None, [self._overrides])]

    def forget(self) -> None:
        self._reloader.forget()
        self._theme = None

    def next(self, changed: Collection[str], own_files: Iterable[str]) -> Draft | None:
        """Gives `None` if only a whole build can show this site. Raises what a load of the contracts raises."""
        if not all(path.startswith(_NO_PART_OF_THE_THEME) for path in changed):
            self._theme = None
        repository, catalog = self._reloader.load(changed)
        file, is_custom = config_file(repository, catalog.settings.title), has_own_templates(repository.tree)
        site = SiteFiles(catalog, repository.tree)
        with suppress(Exception):  # the build says what is wrong with mkdocs.yml, with MkDocs' own messages
            (file.parent / SITE).mkdir(exist_ok=True)
            config = read_config(SiteSource(file, cache(partial(search_names, catalog)), is_custom))
            self._overrides = config.theme.custom_dir
            if not has_other_plugins(config):  # a plugin may make any page depend on all the others
                mount = as_preview(config, self._origin)
                config = config.plugins.on_config(config)
                theme, static = self._theme = self._theme or _theme_of(config)
                files = DraftFiles(config, site, () if repository.is_member else own_files, static)
                return Draft(config, mount, files, theme, is_custom)
        return None


def _theme_of(config: MkDocsConfig) -> tuple[Environment, Files]:
    """Listing its files and compiling its templates would take longer than all the rest of a draft."""
    templates, static = config.theme.get_env(), Files([])
    static.add_files_from_theme(templates, config)
    return templates, static
