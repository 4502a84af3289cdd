"""Plans a first catalog, and the files that stand around any catalog."""

from pathlib import Path

from eventbook.files.tree import Folder
from eventbook.loading.repository import readable_part
from eventbook.model.resources import CONTRACTS, YAML_SUFFIXES, kind_of
from eventbook.render.marker import SITE
from eventbook.render.mkdocs_config import mkdocs_config
from eventbook.render.templates import TEMPLATES
from eventbook.scaffold import editor_hints
from eventbook.scaffold.create import Plan

SCAFFOLD = TEMPLATES / "scaffold"


def has_contracts(root: Path) -> bool:
    """A README, or contracts of another kind, do not make a catalog."""
    files = Folder(root).contract_files() if (root / CONTRACTS).is_dir() else ()
    return any(file.lower().endswith(YAML_SUFFIXES) for file in files)


def has_site(root: Path) -> bool:
    return (root / SITE / "asyncapi.yaml").exists()


def starter_catalog() -> Plan:
    plan: Plan = {}
    for file in sorted((SCAFFOLD / CONTRACTS).rglob("*.*")):
        path = file.relative_to(SCAFFOLD).as_posix()
        kind = kind_of(path)
        plan[path] = (editor_hints.modeline(path, kind) if kind else "") + file.read_text(encoding="utf-8")
    return plan


def surroundings(root: Path) -> Plan:
    plan = {".gitignore": "/build/\n", **editor_hints.hints()}
    if not any((root / name).exists() for name in ("mkdocs.yml", "mkdocs.yaml")):
        catalog, _ = readable_part(Folder(root))
        plan["mkdocs.yml"] = mkdocs_config(catalog.settings.title)
    return plan
