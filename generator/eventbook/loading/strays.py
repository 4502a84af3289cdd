"""Examines the files under `contracts/` that nothing picked up."""

import re

from eventbook.loading.contract_files import Files
from eventbook.loading.samples import NAMING
from eventbook.model.catalog import Stray
from eventbook.model.errors import FindingsError
from eventbook.model.resources import CONTRACTS, EVENT, NAMED_KINDS, SETTINGS, kind_of
from eventbook.schemas.languages import DATA_SUFFIXES, language_of
from eventbook.schemas.library import looks_like_schema

_DATA = r"\.(ya?ml?|json)(\.txt)?$"
_COPY = r"( copy| \([0-9]+\))?"
_ALMOST = {
    EVENT: re.compile(rf"[._ -]events?{_COPY}\.ya?ml?(\.txt)?$|\.event(\.json)?$"),
    **{kind: re.compile(rf"^contracts/({kind.name}|{kind.folder})/.*{_DATA}") for kind in NAMED_KINDS},
    SETTINGS: re.compile(rf"^contracts/catalog(ue)?{_DATA}"),
}
"""People give a file of each kind such a path by mistake."""
_SAMPLE = re.compile(rf"(/samples?/.*|\.(sample|example|valid|invalid)){_DATA}")
_MISPLACED = {
    EVENT: "This looks like an event entry, whose name must end in .event.yaml.",
    SETTINGS: "This looks like the catalog's settings, which are read only from contracts/catalog.yaml.",
}
_MISPLACED_RESOURCE = "This looks like a {kind.name}, which is read only from contracts/{kind.folder}/NAME.yaml."


def is_api_document(data: object) -> bool:
    """Teams keep these beside their contracts. Only `eventbook import` reads them."""
    return isinstance(data, dict) and not data.keys().isdisjoint(("asyncapi", "openapi", "swagger"))


def _is_in_a_library(files: Files, file: str) -> bool:
    """A folder that is searched for imports is often a whole library, of which few files are needed."""
    if not language_of(file).uses_search_paths:
        return False
    folders = tuple(f"{one}/" for one in files.search_paths if one not in (".", CONTRACTS))
    return files.homes.as_own(file).startswith(folders)


def examine(files: Files, file: str) -> Stray | None:
    """Raises `FindingsError` for a misplaced entry, service or setting: without it, the catalog would be wrong."""
    lower = files.homes.as_own(file).lower()
    if _SAMPLE.search(lower):
        return Stray("sample", file, "It is not named as a sample is.", NAMING)
    if not lower.endswith(DATA_SUFFIXES):
        try:
            files.tree.read(file)  # contracts may lie behind a link or folder that cannot be followed
        except FindingsError as error:
            if error.findings[0].rule != "limit-exceeded":
                raise
    data = files.peek(file).data if lower.endswith(DATA_SUFFIXES) else None
    if _is_in_a_library(files, file):
        return None
    if looks_like_schema(file, data):
        remedy = "Name it in an entry's `schema`, give it an entry's stem, or delete it."
        fields = data.get("properties") if isinstance(data, dict) else None
        names = frozenset(fields if isinstance(fields, dict) else ())
        return Stray("schema", file, "No entry or other schema uses it.", remedy, names)
    keys = data.keys() if isinstance(data, dict) else set()
    if is_api_document(data) or ("/asyncapi/" in lower and EVENT.telltale not in keys):  # or a part of one
        return None
    likely = [kind for kind, path in _ALMOST.items() if path.search(lower)]
    likely += [kind for kind in _ALMOST if kind.telltale and kind.telltale in keys and not lower.endswith(".json")]
    if likely and likely[0].may_be_foreign:
        cause = f"A {likely[0].name} is read only from contracts/{likely[0].folder}/NAME.yaml."
        return None if kind_of(lower) else Stray(likely[0].name, file, cause, "Rename it, or move it elsewhere.")
    if likely:
        template = _MISPLACED.get(likely[0], _MISPLACED_RESOURCE)
        raise FindingsError.in_file(file, 1, "misplaced-file", template, "Rename it, or delete it.", kind=likely[0])
    return Stray("sample", file, "It is not in a samples/ folder.", NAMING) if EVENT.telltale in keys else None
