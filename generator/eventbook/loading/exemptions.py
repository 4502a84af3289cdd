"""Reads the waivers and excuses of an entry or a flow."""

from collections.abc import Mapping
from typing import Any

from eventbook.loading.forms import placed
from eventbook.model import paths
from eventbook.model.event import Exemption, Replacement
from eventbook.model.location import Location


def read_exemptions(form: Mapping[str, Any], key: str, where: Location) -> tuple[Exemption, ...]:
    """A flow's excuse names a step where an entry's names a field."""
    return tuple(
        Exemption(
            rule=item["rule"].lower(),
            field=paths.write([item["step"]]) if "step" in item else item.get("field"),
            reason=item["reason"],
            location=place,
            imported=item.get("imported", False),
            version=Replacement.parse(item["version"], form["eventType"]) if "version" in item else None,
            in_headers=item.get("inHeaders", False),
        )
        for item, place in (placed(form[key], where.at(key)) if key in form else ())
    )
