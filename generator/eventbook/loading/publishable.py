"""Gives the catalog that may be published. Lint, the gate and validation use the contracts as they are written."""

from collections.abc import Mapping, Sequence

from eventbook.files.tree import FileTree
from eventbook.loading.earlier import Earlier
from eventbook.loading.load import load_catalog
from eventbook.model.catalog import Catalog
from eventbook.model.errors import FindingsError, LoadError, fault_at
from eventbook.model.location import Location, Source
from eventbook.model.secrets import Secret


def publishable(catalog: Catalog, tree: FileTree) -> Catalog:
    """Reads the contracts again without their secrets, if they have any, so that no renderer ever holds one."""
    return catalog if catalog.is_publishable or not catalog.secrets else without_secrets(catalog.secrets, tree)


def without_secrets(
    found: Mapping[Source, Sequence[Secret]], tree: FileTree, earlier: Earlier | None = None
) -> Catalog:
    try:
        return load_catalog(tree, {source.file: secrets for source, secrets in found.items()}, earlier)
    except LoadError:
        message = "This looks like a secret. The contracts cannot be read without it, so nothing is published."
        places = (Location(source, one.pointer) for source, secrets in found.items() for one in secrets)
        raise FindingsError(fault_at(where, "secret-in-contract", message, "Remove it.") for where in places) from None
