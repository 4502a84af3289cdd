"""A member commits no pages. To show them, it generates the hub's, with its own changes, into an ignored folder."""

import sys
from pathlib import Path

from eventbook.cli.common import say_remarks
from eventbook.files.local import LOCAL, local_path
from eventbook.files.writing import write_atomically
from eventbook.loading.repository import Repository
from eventbook.model.catalog import Catalog
from eventbook.output.drift import find_drift
from eventbook.render.mkdocs_config import mkdocs_config
from eventbook.render.site import SiteFiles


def write_preview(repository: Repository, catalog: Catalog) -> Path:
    """Gives the MkDocs configuration that lies beside the pages."""
    folder = local_path(repository.folder, f"{LOCAL}/preview")
    find_drift(folder, SiteFiles(catalog, repository.tree)).mend()
    write_atomically(folder / "mkdocs.yml", mkdocs_config(catalog.settings.title).encode())
    say_remarks(repository)
    print("This is a preview of the hub's site, with this member's files as they are here.", file=sys.stderr)
    return folder / "mkdocs.yml"
