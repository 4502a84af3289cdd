"""Turns a flow's values into a `Flow`."""

from collections.abc import Mapping
from typing import Any

from eventbook.loading.exemptions import read_exemptions
from eventbook.loading.forms import placed
from eventbook.model.catalog import Flow, Named
from eventbook.model.flow import STEP_KINDS, Edge, Step
from eventbook.model.location import Location


def build_flow(file: Named) -> Flow:
    values, where = file.values, file.location
    assert where
    written = placed(values["steps"], where.at("steps"))
    steps = tuple(_step(number, form, place) for number, (form, place) in enumerate(written, 1))
    by_id = {step.id: step for step in reversed(steps)}
    return Flow(file.name, values, where, values.get("team"), steps, by_id, read_exemptions(values, "excuses", where))


def _step(number: int, form: Mapping[str, Any], where: Location) -> Step:
    kind = next((kind for kind in STEP_KINDS if kind in form), None)
    edges = tuple(
        Edge(one, None, place) if isinstance(one, str) else Edge(one["step"], one.get("when"), place)
        for one, place in placed(form.get("next", ()), where.at("next"))
    )
    name, version = form.get(kind or ""), form.get("version") if kind == "event" else None
    return Step(number, form["id"], kind, name, version, form.get("title"), form.get("description"), edges, where)
