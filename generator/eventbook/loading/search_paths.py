"""Reads `protoPaths`, the folders in which catalog.yaml says to look for imports."""

from collections.abc import Mapping
from typing import Any

from eventbook.loading.forms import placed
from eventbook.model.errors import FindingsError
from eventbook.model.location import Location
from eventbook.schemas.files import relative_to


def search_paths_in(form: Mapping[str, Any], where: Location) -> tuple[str, ...]:
    """Each path that it gives starts at the catalog's root."""
    return tuple(
        _folder(written, place) for written, place in placed(form.get("protoPaths", ()), where.at("protoPaths"))
    )


def _folder(written: str, where: Location) -> str:
    folder = relative_to(where, written)
    if folder is None:
        message = "`{written}` leads outside the folder that holds contracts/."
        raise FindingsError.at(where, "escaping-reference", message, written=written)
    return folder
