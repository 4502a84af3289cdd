"""Declares the envelope that a folder of contracts assumes."""

from pathlib import Path

from eventbook.files.overlay import Overlay
from eventbook.files.tree import Folder
from eventbook.loading.load import load_catalog
from eventbook.loading.undeclared_envelope import undeclared_envelope
from eventbook.model.errors import LoadError
from eventbook.scaffold.create import create
from eventbook.scaffold.settings import settings_with


def declare_envelope(root: Path) -> Path | None:
    """Gives the file that now declares it. It does nothing where that would break an event, or the catalog."""
    tree = Folder(root)
    try:
        found = undeclared_envelope(load_catalog(tree))
        if not found or found.others:
            return None
        file, content = settings_with(tree, {"envelope": found.declaration})
        planned = Overlay(tree, tree.contract_files())
        planned.changes[file] = content
        load_catalog(planned)
    except LoadError:
        return None
    create({root: {file: content}}, replacing={root / file})
    return root / file
