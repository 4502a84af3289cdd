"""Gives completion and hints in editors, from copies of eventbook's own formats, so that they work offline."""

import posixpath
from pathlib import Path

from eventbook.files.document import read_document
from eventbook.files.json_writer import json_file
from eventbook.files.tree import Folder
from eventbook.loading.forms import format_schema
from eventbook.model.errors import FindingsError
from eventbook.model.finding import Finding
from eventbook.model.resources import KINDS, YAML_SUFFIXES, Kind
from eventbook.model.rule_table import RULES
from eventbook.scaffold.create import Plan


def schema_path(kind: Kind) -> str:
    return f".eventbook/{kind.name}.schema.json"


def modeline(file: str, kind: Kind) -> str:
    """Gives the comment by which a YAML language server finds the file's schema."""
    return f"# yaml-language-server: $schema={posixpath.relpath(schema_path(kind), posixpath.dirname(file))}\n"


def hints() -> Plan:
    globs = {f"./{schema_path(kind)}": [kind.glob + suffix for suffix in YAML_SUFFIXES] for kind in KINDS}
    files = {schema_path(kind): format_schema(kind.name) for kind in KINDS}
    files[".vscode/settings.json"] = {"yaml.schemas": globs}
    return {path: json_file(data) for path, data in files.items()}


def stale_hints(root: Path) -> list[Finding]:
    """Each is a warning, so that an upgrade does not fail `check`."""
    tree = Folder(root)
    stale = [kind for kind in KINDS if tree.exists(schema_path(kind)) and not _is_current(tree, kind)]
    message = "This is not the installed eventbook's format, so editors give outdated hints."
    return [RULES["stale-editor-schema"].finding(message, schema_path(kind), 1) for kind in stale]


def _is_current(tree: Folder, kind: Kind) -> bool:
    try:
        return bool(read_document(tree, schema_path(kind)).data == format_schema(kind.name))
    except FindingsError:
        return False
