"""Plans until the result loads. What the loader refuses of a source is left out, and reported."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from eventbook.files.document import read_document
from eventbook.files.transaction import SITE_SETTINGS
from eventbook.importers.matching.ledger import Place, Record, identify, missing_from, read_ledger
from eventbook.importers.model import Form, Imported, ImportedSchema, stated
from eventbook.importers.writing.avro_sharing import keep_types_apart
from eventbook.importers.writing.excuses import excuse_imported
from eventbook.importers.writing.existing import Existing
from eventbook.importers.writing.kept_names import keep_names
from eventbook.importers.writing.plan import Plan
from eventbook.importers.writing.unread import report_unread
from eventbook.loading.load import load_catalog
from eventbook.model.errors import FindingsError, LoadError, UsageError
from eventbook.model.finding import Finding
from eventbook.model.resources import SETTINGS
from eventbook.render.mkdocs_config import mkdocs_config


@dataclass
class Outcome:
    plan: Plan
    findings: list[Finding]
    excused: set[str]
    """Holds the rules for which this import writes excuses."""
    unchecked: list[str]
    """Lists the events whose schema an earlier import read, and this one could not."""
    sources: list[Imported]
    missing: list[Record]
    """Lists the documents that are no longer in their folder."""

    @property
    def lags(self) -> bool:
        """Tells whether the contracts are not known to be in step with their sources."""
        return bool(self.plan.tree.changes or self.plan.vanished or self.unchecked or self.missing)


def prepare(
    sources: Sequence[tuple[Place, Imported]],
    existing: Existing,
    folders: Sequence[Path] = (),
    *,
    lints: bool,
    records_folders: bool = True,
) -> Outcome:
    """`folders` are those that were given whole. Raises `FindingsError` if the contracts there do not load."""
    earlier = read_ledger(existing.root)
    fresh = identify(sources, folders, earlier, existing.root)
    read, missing = [record.imported for record in fresh.values()], missing_from(folders, earlier, fresh, existing.root)
    for key in fresh.keys() & earlier.keys():
        keep_names(earlier[key].imported, fresh[key].imported)
    keep_types_apart(existing, earlier, fresh)
    carried: set[tuple[int, str]] = set()
    while True:
        unchecked = [name for record in fresh.values() for name in _carry_over(record, earlier.get(record.id), carried)]
        plan = Plan(existing, earlier, fresh)
        try:
            catalog = load_catalog(plan.tree)
            break
        except LoadError as error:
            if not _leave_out(plan, error.findings):
                # A finding in a file that was never written would send its reader looking for it.
                if there := [one for one in error.findings if one.file is None or (existing.root / one.file).exists()]:
                    raise FindingsError(there) from None
                message = "Nothing was imported, since {file} would not load: {cause}"
                raise UsageError(message, file=error.findings[0].file, cause=error.findings[0].wording) from None
    report_unread(plan, catalog, existing)
    records = {**earlier, **fresh}.values()
    plan.shared.prune((stray.file for stray in catalog.strays), records)
    findings, excused = excuse_imported(plan, catalog, existing) if lints else ([], set())
    findings = [one for one in findings if one.file is None or plan.tree.exists(one.file)]
    for record in records:
        if not records_folders and record.id in earlier:  # CI may have the folder in another place
            record.folder = earlier[record.id].folder
        if _differs(record, earlier.get(record.id), existing.root):
            plan.tree.write(record.file, record.text())
    if not any(os.path.lexists(existing.root / name) for name in (SITE_SETTINGS, "mkdocs.yaml")):
        plan.tree.write(SITE_SETTINGS, mkdocs_config(catalog.settings.title))
    return Outcome(plan, findings, excused, unchecked, read, missing)


def _differs(record: Record, earlier: Record | None, root: Path) -> bool:
    """That a vanished event has been retired is not worth a change of its own."""
    if earlier is None:
        return True
    if all(one in earlier.vanished for one in record.vanished):
        record = replace(record, vanished=earlier.vanished)
    texts = (root / record.file).read_bytes(), record.text().encode(errors="backslashreplace")
    if texts[0] == texts[1]:
        return False
    written, given = (repr(stated(json.loads(text))) for text in texts)  # an older record lacks the newer kinds
    return written != given


def _carry_over(record: Record, earlier: Record | None, carried: set[tuple[int, str]]) -> list[str]:
    """What cannot be read today is not something that the source has dropped. Gives the events that it concerns."""
    imported, names = record.imported, []
    imported.drop_unused()
    if earlier is None:
        return []
    known = {(event.type, event.version): event for event in earlier.imported.events}
    for event in imported.events:
        if (old := known.get((event.type, event.version))) is None:
            continue
        lost = [part for part in sorted(event.unread) if getattr(old, part)]
        if set(lost) - {"entry"}:
            names.append(event.name)
        for part in (part for part in lost if (id(event), part) not in carried):
            carried.add((id(event), part))  # once, or one that does not load either would return for ever
            if part == "entry":
                event.entry = old.entry | event.entry
                continue
            setattr(event, part, kept := getattr(old, part))
            imported.shared = earlier.imported.reachable([kept]) | imported.shared
            if part == "schema":
                event.samples = event.samples or old.samples
    return names


def _leave_out(plan: Plan, findings: Sequence[Finding]) -> bool:
    """Takes what the faults lie in out of the sources, and tells whether any lay there."""
    faults: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        faults[finding.file or ""].append(finding)
    progress = False
    for file, (event, part) in plan.events.files.items():
        if part == "entry":
            forms = [(one.record, one.event.entry) for one in event.claims]
            progress |= _drop_keys(plan, file, faults.get(file, ()), forms, event.label)
        elif (claim := event.giver(part)) and claim.record.id in plan.fresh:
            schema: ImportedSchema = getattr(claim.event, part)
            shared = [plan.shared.path(claim.record, key) for key in claim.record.imported.reachable([schema])]
            fault = next((faults[one][0] for one in (file, *shared) if one in faults), None)
            if fault and fault.file in plan.tree.changes:
                note = f"`{claim.event.name}` comes without its {part}: {fault.message}"
                claim.record.imported.notes.append(f"{note} {fault.remedy or ''}".strip())
                setattr(claim.event, part, None)
                claim.event.unread.add(part)
                progress = True
    for file, (kind, name) in plan.described.items():
        described = [
            (record, record.imported.settings if kind is SETTINGS else record.imported.named[kind].get(name, {}))
            for record in plan.fresh.values()
        ]
        progress |= _drop_keys(plan, file, faults.get(file, ()), described, name or "catalog.yaml")
    return progress


def _drop_keys(
    plan: Plan, file: str, faults: Sequence[Finding], forms: Sequence[tuple[Record, Form]], name: str
) -> bool:
    if not faults or file not in plan.tree.changes:
        return False
    document = read_document(plan.tree, file)
    dropped = False
    for fault in faults:
        key = next((key for key in reversed(document.data) if document.line_of((key,)) <= (fault.line or 1)), "")
        for record, form in forms:
            if key == "name" and form:
                record.imported.notes.append(f"The description of `{name[:100]}` is left out: {fault.message}")
                form.clear()
                dropped = True
            if record.id in plan.fresh and key in form and key != "envelope":
                del form[key]
                record.imported.notes.append(f"`{name}` comes without its `{key}`: {fault.message}")
                dropped = True
    return dropped
