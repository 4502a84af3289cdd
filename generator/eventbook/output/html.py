"""Builds the HTML with MkDocs, from the user's own mkdocs.yml."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import urlsplit

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException

from eventbook.files.local import LOCAL, local_path
from eventbook.files.writing import write_atomically
from eventbook.loading.repository import Repository
from eventbook.model import progress
from eventbook.model.errors import UsageError
from eventbook.output.build_folder import install, refuse_unrelated
from eventbook.output.llms_links import LlmsLinks
from eventbook.output.mkdocs_plugins import PREFIX, Progress, QuickTables
from eventbook.output.quick_pages import QuickPages, has_usual_markdown
from eventbook.output.search.plugin import Search
from eventbook.output.shared_menu import SharedMenu
from eventbook.render.marker import SITE
from eventbook.render.mkdocs_config import mkdocs_config
from eventbook.render.search_names import SearchNames

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml")
SEARCH = f"{PREFIX}search"


class SiteSource(NamedTuple):
    """This is all that a build needs besides site/. It holds no catalog, whose memory is then free for the build."""

    config_file: Path
    names: Callable[[], SearchNames]
    has_own_templates: bool
    """The pages may then hold Markdown that only Python-Markdown reads."""


def pages_root(repository: Repository) -> Path:
    """Gives the folder that holds site/ and mkdocs.yml. A member has neither of its own."""
    return local_path(repository.folder, f"{LOCAL}/preview") if repository.is_member else repository.folder


def config_file(repository: Repository, title: str) -> Path:
    """Finds mkdocs.yml, and writes it if there is none."""
    root = pages_root(repository)
    if repository.is_member:
        write_atomically(root / "mkdocs.yml", mkdocs_config(title).encode())
    for name in CONFIG_NAMES:
        if os.path.lexists(root / name):
            return root / name
    write_atomically(root / "mkdocs.yml", mkdocs_config(title).encode())
    print("Wrote mkdocs.yml.", flush=True)
    return root / "mkdocs.yml"


@contextmanager
def mkdocs_messages() -> Iterator[None]:
    """Shows MkDocs' warnings, and turns its errors into ours."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setLevel(logging.WARNING)
    handler.setFormatter(logging.Formatter("mkdocs: %(message)s"))
    logging.getLogger("mkdocs").addHandler(handler)
    try:
        yield
    except MkDocsException as error:
        raise UsageError("MkDocs could not build the site: {cause}", cause=str(error).strip()) from None
    finally:
        logging.getLogger("mkdocs").removeHandler(handler)


def read_config(source: SiteSource, out: Path | None = None) -> MkDocsConfig:
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "true")  # the dependencies already rule MkDocs 2 out
    file = source.config_file
    config = load_config(str(file), site_dir=out and str(out))
    if Path(config.docs_dir).resolve() != (file.parent / SITE).resolve():
        raise UsageError("{file} must have `docs_dir: site` and `site_dir: build/site`.", file=file.name)
    is_usual = has_usual_markdown(config) and not source.has_own_templates
    config.plugins[f"{PREFIX}pages"] = QuickPages() if is_usual else QuickTables()
    config.plugins[SEARCH] = Search(source.names)
    _add_layout(config)
    config.plugins[f"{PREFIX}menu"] = SharedMenu()
    config.plugins[f"{PREFIX}llms"] = LlmsLinks()
    return config


def _add_layout(config: MkDocsConfig) -> None:
    if not find_spec("graphlay"):
        print("graphlay is not installed, so the maps and flows show their cards in one stack.", file=sys.stderr)
        return
    from eventbook.output.layout.plugin import GraphLayout

    config.plugins[f"{PREFIX}layout"] = GraphLayout()


def as_preview(config: MkDocsConfig, origin: str) -> str:
    """Moves the site to `origin`. Gives the path of its `site_url`, which starts and ends with a slash."""
    mount = urlsplit(config.site_url or "/").path
    config.site_url = origin + mount
    return mount


def build_html(source: SiteSource, out: Path | None) -> Path:
    with mkdocs_messages(), TemporaryDirectory(prefix="eventbook-") as built, progress.phase("Building") as phase:
        config = read_config(source, out)
        folder = Path(config.site_dir)
        refuse_unrelated(folder)
        config.site_dir = built  # MkDocs empties the folder that it is given
        config.plugins[f"{PREFIX}progress"] = Progress(phase)
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config)
        finally:
            config.plugins.on_shutdown()
        phase.label, phase.total, phase.done = "Copying the site", None, 0
        install(Path(built), folder)
    return folder
