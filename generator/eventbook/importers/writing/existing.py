"""Reads the repository as it is before an import."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

from eventbook.files.overlay import Overlay
from eventbook.files.tree import Folder
from eventbook.importers.matching.claims import Identity
from eventbook.importers.matching.ledger import read_ledger
from eventbook.importers.model import REGISTRY
from eventbook.importers.values import as_list, mapping, scalar
from eventbook.loading.contract_files import Files
from eventbook.loading.forms import read_form
from eventbook.loading.load import load_catalog
from eventbook.model.catalog import Catalog
from eventbook.model.errors import FindingsError, LoadError
from eventbook.model.finding import Finding
from eventbook.model.resources import CONTRACTS, EVENT, NAMED_KINDS, SERVICE, SETTINGS, Kind, default_name, kind_of


class Existing:
    """Finds the contracts that are there by what they declare, so that people may move and rename them."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.files = Files(Folder(root) if os.path.lexists(root / CONTRACTS) else Overlay(Folder(root), []))
        self.settings = next((file for file in self.files.paths if kind_of(file) is SETTINGS), None)
        self.entries: dict[Identity, str] = {}
        self.named: dict[Kind, dict[str, str]] = {kind: {} for kind in NAMED_KINDS}
        self.services: set[str] = set()
        faults: list[Finding] = []
        for file in self.files.paths:
            try:
                self._index(file)
            except FindingsError as error:
                faults += error.findings
        if faults:
            raise FindingsError(faults)
        self.services.update(self.named[SERVICE])

    def _index(self, file: str) -> None:
        kind = kind_of(file)
        if kind is EVENT:
            form = read_form(self.files.peek(file), kind.name)
            self.entries[form["eventType"], form["eventVersion"]] = file
            self.services.update(filter(None, [form.get("owner"), *form.get("producers", ())]))
        elif kind in self.named:
            self.named[kind][read_form(self.files.peek(file), kind.name).get("name", default_name(file))] = file

    @cached_property
    def catalog(self) -> Catalog:
        """Holds as much as loads. An import that gets as far as asking for it mends the rest."""
        try:
            return load_catalog(self.files.tree)
        except LoadError as error:
            return error.partial

    def published(self) -> set[str]:
        """Gives the subjects of the events that did not come from a registry."""
        if not self.entries:
            return set()
        sources = (record.imported for record in read_ledger(self.root).values() if record.imported.kind == REGISTRY)
        imported = {name for one in sources for event in one.events for name in as_list(event.entry.get("subject"))}
        return {subject for event in self.catalog.events for subject in event.subjects} - imported

    def values(self, file: str) -> dict[str, Any]:
        return mapping(self.files.peek(file).data)

    def takes_envelope(self, keys: dict[str, Any]) -> bool:
        own = mapping(self.values(self.settings).get("envelope")) if self.settings else {}
        if not own:
            return not self.entries
        return all(scalar(own[role]) == keys.get(role) for role in ("type", "version", "payload") if role in own)
