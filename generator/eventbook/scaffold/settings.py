"""Adds keys to catalog.yaml, and keeps the rest of it as it was saved."""

from collections.abc import Mapping

from eventbook.files.document import encoded_like, read_document
from eventbook.files.editor import edited
from eventbook.files.tree import FileTree
from eventbook.files.yaml_writer import to_yaml
from eventbook.model.resources import SETTINGS, settings_files
from eventbook.scaffold.editor_hints import modeline


def settings_with(tree: FileTree, values: Mapping[str, object]) -> tuple[str, bytes]:
    """Gives the path and the new content of catalog.yaml, which need not exist yet."""
    files = settings_files(tree.contract_files())
    file, document = (files[0], read_document(tree, files[0])) if files else (f"{SETTINGS.glob}.yaml", None)
    if document and document.data:
        text = edited(document, {**document.data, **values})
    else:
        comments = document.text.rstrip() if document else ""
        text = (f"{comments}\n" if comments else modeline(file, SETTINGS)) + to_yaml(dict(values))
    return file, encoded_like(text, tree.read(file) if document else b"")
