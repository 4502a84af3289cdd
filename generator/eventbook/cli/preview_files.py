"""A member commits no pages. To show them, it generates the hub's, with its own changes, into an ignored folder."""

import sys

from eventbook.cli.common import say_remarks
from eventbook.loading.repository import Repository
from eventbook.model.catalog import Catalog
from eventbook.output.drift import find_drift
from eventbook.output.html import pages_root
from eventbook.render.site import SiteFiles


def write_preview(repository: Repository, catalog: Catalog) -> None:
    find_drift(pages_root(repository), SiteFiles(catalog, repository.tree)).mend()
    say_remarks(repository)
    print("This is a preview of the hub's site, with this member's files as they are here.", file=sys.stderr)
