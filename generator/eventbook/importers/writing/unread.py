"""Deals with imported schemas that load, but only as source, as a .proto does that protoc refuses."""

from dataclasses import replace

from eventbook.importers.writing.existing import Existing
from eventbook.importers.writing.plan import Plan
from eventbook.model.catalog import Catalog
from eventbook.model.errors import FindingsError
from eventbook.model.event import Event
from eventbook.model.grouping import grouped
from eventbook.model.words import Phrase, names

_SHOWN_NAMES = 3


def report_unread(plan: Plan, catalog: Catalog, existing: Existing) -> None:
    """Notes why each is not read. Raises if one was read before, since the gate would then be blind to its event."""
    unread = [event for event in catalog.events if event.schema and event.schema.faults]
    if unread and existing.entries and plan.tree.changes:
        were_read = {(one.type, one.version) for one in existing.catalog.events if one.schema and one.fields}
        for event in (one for one in unread if plan.former_identity((one.type, one.version)) in were_read):
            assert event.schema
            fault = event.schema.faults[0]
            message = "With this import, the schema of `{event}` could no longer be read. {cause}"
            wording = Phrase(message, event=event.label, cause=fault.wording)
            remedy = "Correct it in the source, of which this file would be a copy. Nothing was imported."
            raise FindingsError([replace(fault, wording=wording, remedy=remedy)])
    joined = ((plan.after.events.get((event.type, event.version)), event) for event in unread)
    fresh = [event for given, event in joined if given and given.leader.record.id in plan.fresh]
    for cause, labels in grouped((_cause(event), event.label) for event in fresh).items():
        plan.notes.append(f"The schema of {names(labels, _SHOWN_NAMES)} is only shown as source. {cause}")


def _cause(event: Event) -> str:
    assert event.schema
    fault = event.schema.faults[0]
    return f"{fault.file}:{fault.line}: {fault.message} {fault.remedy or ''}".strip()
