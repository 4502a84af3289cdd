"""Tries new copies before they are written, so that no member can leave the hub unreadable."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from eventbook.files.overlay import Overlay
from eventbook.files.transaction import Changes
from eventbook.files.tree import FileTree
from eventbook.loading.repository import readable_part
from eventbook.model.catalog import Catalog
from eventbook.model.finding import Finding
from eventbook.model.location import Location
from eventbook.model.members import folder_name


class Trial(NamedTuple):
    catalog: Catalog
    """This is the hub with the admitted copies, as far as it can be read."""
    refused: Mapping[str, Sequence[Finding]]
    faults: Sequence[Finding]
    """No new copy is to blame for these."""


def try_copies(tree: FileTree, updates: Mapping[str, Changes]) -> Trial:
    """All are tried together first, since an event may have left one member for another."""
    listed = tree.contract_files()

    def load_with(members: set[str]) -> tuple[Catalog, Sequence[Finding]]:
        overlay = Overlay(tree, listed)
        for name in members:
            overlay.changes.update(updates[name])
        return readable_part(overlay)

    admitted, rivals = set(updates), set[str]()
    refused: dict[str, Sequence[Finding]] = {}
    while True:
        catalog, faults = load_with(admitted)
        blamed: dict[str, list[Finding]] = {}
        for fault in faults:
            involved = admitted.intersection(_members_in(fault))
            rivals |= involved if len(involved) > 1 else set()
            for name in involved:
                blamed.setdefault(name, []).append(fault)
        if not blamed:
            break
        refused |= blamed
        admitted -= blamed.keys()
    for name in sorted(rivals):  # of two that claim one name, the one that had it before can still sync
        with_it, found = load_with(admitted | {name})
        refused[name] = [fault for fault in found if fault not in faults]
        if not refused[name]:
            del refused[name]
            admitted.add(name)
            catalog, faults = with_it, found
    return Trial(catalog, refused, faults)


def _members_in(fault: Finding) -> Iterator[str | None]:
    yield folder_name(fault.file or "")
    yield from (folder_name(one.file) for one in fault.arguments.values() if isinstance(one, Location))
