"""Brings site/ up to date, then builds the HTML from it with MkDocs."""

import argparse
import signal
from pathlib import Path

from eventbook.cli.common import opened
from eventbook.cli.generate import generate_and_tell, warn_of_unread_schemas
from eventbook.cli.memory import collect_often, collect_rarely
from eventbook.cli.preview_files import write_preview
from eventbook.loading.publishable import publishable
from eventbook.loading.repository import Repository
from eventbook.output.drift import Drift
from eventbook.output.html import SiteSource, build_html, config_file
from eventbook.output.signals import on_ending
from eventbook.render.search_names import search_names
from eventbook.render.templates import has_own_templates

EXAMPLES = """\
examples:
  eventbook site
  eventbook site --out public
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", metavar="DIR", type=Path, help="an empty folder or an earlier build (default: build/site)"
    )


def _write_pages(repository: Repository) -> tuple[SiteSource, Drift]:
    if repository.is_member:
        write_preview(repository, catalog := repository.load())
        warn_of_unread_schemas(catalog, repository.own_path)
        mended = Drift(repository.folder)  # its pages lie elsewhere
    else:
        catalog, mended = generate_and_tell(repository.folder)
    names = search_names(publishable(catalog, repository.tree))
    file = config_file(repository, catalog.settings.title)
    return SiteSource(file, lambda: names, has_own_templates(repository.tree)), mended


def prepare_build(args: argparse.Namespace) -> tuple[SiteSource, Drift]:
    """Brings the pages up to date. Gives what else their build needs, and what was mended in site/."""
    collect_rarely()
    prepared = _write_pages(opened(args))
    collect_often()
    return prepared


def run(args: argparse.Namespace) -> int:
    with on_ending(signal.default_int_handler):
        source = prepare_build(args)[0]
        print(f"Built the site in {build_html(source, args.out and args.out.absolute())}")
    return 0
