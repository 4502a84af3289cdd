"""Excuses the lint errors that imported events bring with them, each in its own entry."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eventbook.importers.matching.claims import Identity
from eventbook.importers.model import Form, stated
from eventbook.importers.writing.existing import Existing
from eventbook.importers.writing.plan import Plan
from eventbook.model import paths
from eventbook.model.catalog import Catalog
from eventbook.model.event import Exemption
from eventbook.model.finding import Finding
from eventbook.model.location import Location
from eventbook.model.resources import FLOW
from eventbook.rules.engine import Judged, findings_of, judged_hits
from eventbook.rules.hit import Hit

_Holder = Identity | str
"""Excuses stand in the entry of an event's version, or in a flow, which has only a name."""


class _Breach(NamedTuple):
    rule: str
    part: str

    @classmethod
    def of(cls, hit: Hit) -> "_Breach":
        return cls(hit.rule.id, paths.canonical(hit.part))

    def excuse(self, holder: _Holder) -> Form:
        part = {"step": paths.parse(self.part)[0]} if isinstance(holder, str) else {"field": self.part}
        return stated({"rule": self.rule, **part, "imported": True, "reason": "As imported."})


def excuse_imported(plan: Plan, catalog: Catalog, existing: Existing) -> tuple[list[Finding], set[str]]:
    """Writes the excuses that the plan needs, and drops spent ones. Gives the findings left, and the rules excused.

    An error that the catalog had before is not the import's, so an excuse that someone has deleted stays deleted.
    """
    judged = judged_hits(catalog)
    if not plan.tree.changes:
        return findings_of(judged), set()
    errors = _errors(catalog, judged)
    before = _errors_before(existing) if existing.entries and errors else {}
    unused = {hit.where for hit, _, _ in judged if hit.rule.id == "unused-excuse"}
    added: dict[Location | None, set[_Breach]] = {}
    dropped = set()
    for holder, where, excuses in _holders(catalog):
        if isinstance(holder, str):
            is_imported = takes_excuses = holder in plan.after.named[FLOW]
        else:
            is_imported, takes_excuses = holder in plan.after.events, plan.takes_excuses(holder)
        former = holder if isinstance(holder, str) else plan.former_identity(holder)
        added[where] = errors.get(holder, set()) - before.get(former, set()) if takes_excuses else set()
        given = [excuse for excuse in excuses if excuse.imported]
        spent = {one.location for one in given if one.location in unused and is_imported}
        if spent or added[where]:
            kept = {_Breach(one.rule, one.field or "") for one in given if one.location not in spent}
            plan.set_imported_excuses(where.file, [one.excuse(holder) for one in sorted(kept | added[where])])
            dropped |= spent
    after = [
        Judged(hit, "warning" if level == "error" and _Breach.of(hit) in added.get(hit.excusable_in, ()) else level)
        for hit, level, _ in judged
        if hit.where not in dropped
    ]
    return findings_of(after), {breach.rule for breaches in added.values() for breach in breaches}


def _holders(catalog: Catalog) -> Iterator[tuple[_Holder, Location, Sequence[Exemption]]]:
    yield from (((event.type, event.version), event.location, event.excuses) for event in catalog.events)
    yield from ((flow.name, flow.location, flow.excuses) for flow in catalog.flows.values() if flow.location)


def _errors(catalog: Catalog, judged: list[Judged]) -> dict[_Holder, set[_Breach]]:
    holders = {where: holder for holder, where, _ in _holders(catalog)}
    found: dict[_Holder, set[_Breach]] = defaultdict(set)
    for hit, severity, _ in judged:
        if severity == "error" and hit.excusable_in:
            found[holders[hit.excusable_in]].add(_Breach.of(hit))
    return found


def _errors_before(existing: Existing) -> dict[_Holder, set[_Breach]]:
    return _errors(existing.catalog, judged_hits(existing.catalog))
