"""Records what each source gave when it was last imported.

With it, an import can tell what a source has dropped from what people have added, and can join a document with those
that were imported before it. The loader ignores the folder, since its name starts with a dot.
"""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from eventbook.files.json_writer import one_line, spread
from eventbook.importers.model import Imported, ImportedEvent, ImportedSchema
from eventbook.importers.values import free_name
from eventbook.model.errors import FindingsError
from eventbook.model.resources import CONTRACTS, NAMED_KINDS
from eventbook.model.version import Version
from eventbook.render.names import digest, slug

FOLDER = f"{CONTRACTS}/.imports"
_NOTICE = "What this source gave to `eventbook import`. Commit this file, and do not edit it."
_FORMAT = 1
Place = Path | str
"""A source lies on disk, or at an address."""


@dataclass(eq=False)
class Record:
    id: str
    imported: Imported
    place: str
    """This is a digest of where the source was, so that no local path is committed."""
    paths: dict[str, str] = field(default_factory=dict)
    """Holds the file of each shared schema."""
    vanished: list[list[str]] = field(default_factory=list)
    """Lists the type and version of each event that it no longer gives, until someone retires that."""
    folder: str = ""
    """This is a digest of the folder in which it was found, if that was imported as a whole."""

    @property
    def file(self) -> str:
        return f"{FOLDER}/{self.id}.json"

    def text(self) -> str:
        """Writes an event or a schema to a line, so that diffs and merges stay small."""
        imported = self.imported
        members = {"notice": _NOTICE, "format": _FORMAT, "kind": imported.kind, "name": imported.name}
        members |= {"place": self.place, "authoritative": imported.authoritative, "vanished": self.vanished}
        members |= {"folder": self.folder} if self.folder else {}
        members |= {str(kind.folder): forms for kind, forms in imported.named.items()}
        members |= {"settings": imported.settings, "paths": self.paths}
        members |= {"envelope": imported.envelope and _schema_values(imported.envelope)}
        members |= {"shared": {key: _schema_values(one) for key, one in imported.shared.items()}}
        members |= {"events": [_event_values(event) for event in imported.events]}
        return "{\n" + ",\n".join(f'"{key}": {_lines(value)}' for key, value in members.items()) + "\n}\n"


def _lines(value: Any) -> str:
    if isinstance(value, dict):
        return spread("{}", [f"{one_line(key)}: {one_line(one)}" for key, one in value.items()])
    return spread("[]", list(map(one_line, value))) if isinstance(value, list) else one_line(value)


def _schema_values(schema: ImportedSchema) -> dict[str, Any]:
    return {key: value for key, value in vars(schema).items() if value or key != "message"}


def _event_values(event: ImportedEvent) -> dict[str, Any]:
    schemas = {key: _schema_values(one) for key in ("schema", "headers") if (one := getattr(event, key))}
    values = vars(event) | schemas | {"version": event.version and event.version.text}
    return {key: value for key, value in values.items() if key != "unread"}


def _event(values: dict[str, Any]) -> ImportedEvent:
    schemas: dict[str, Any] = {key: ImportedSchema(**values[key]) for key in ("schema", "headers") if values[key]}
    schemas["version"] = Version.in_message(values["version"])
    return ImportedEvent(**values | schemas)


def read_ledger(root: Path) -> dict[str, Record]:
    records = {}
    for file in sorted((root / FOLDER).glob("[!.]*.json")):
        try:
            values = json.loads(file.read_bytes())
            if values["format"] != _FORMAT:
                raise ValueError
            imported = Imported(
                values["kind"],
                values["name"],
                [_event(one) for one in values["events"]],
                {kind: dict(values.get(kind.folder, {})) for kind in NAMED_KINDS},
                dict(values["settings"]),
                envelope=values["envelope"] and ImportedSchema(**values["envelope"]),
                shared={key: ImportedSchema(**one) for key, one in values["shared"].items()},
                authoritative=values["authoritative"],
            )
            records[file.stem] = Record(
                file.stem,
                imported,
                values["place"],
                dict(values["paths"]),
                values["vanished"],
                values.get("folder", ""),
            )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            message = "This record of an earlier import is damaged, or comes from a newer eventbook."
            remedy = "Restore it from Git (after a merge, take either side), and import again."
            line = getattr(error, "lineno", 1)
            raise FindingsError.in_file(f"{FOLDER}/{file.name}", line, "unreadable-file", message, remedy) from None
    return records


def identify(
    sources: Sequence[tuple[Place, Imported]], folders: Sequence[Path], earlier: dict[str, Record], root: Path
) -> dict[str, Record]:
    """A source is one that was imported before if two of these agree: its place, its name, and any of its events."""
    places = [_place(path, root) for path, _ in sources]
    scores = []
    for index, (_, imported) in enumerate(sources):
        types = {event.type for event in imported.events}
        for record in earlier.values():
            same_place, same_name = record.place == places[index], record.imported.name == imported.name
            if record.imported.kind == imported.kind and (same_place or same_name):
                same_events = not types.isdisjoint(event.type for event in record.imported.events)
                if (score := same_place + same_name + same_events) > 1:
                    scores.append((-score, not same_place, index, record.id))
    records: dict[str, Record] = {}
    known = set()
    for *_, index, key in sorted(scores):
        if index not in known and key not in records:
            known.add(index)
            records[key] = Record(key, sources[index][1], earlier[key].place, dict(earlier[key].paths))
            records[key].folder = _folder(sources[index][0], folders, root, earlier[key].folder)
    for index in sorted(set(range(len(sources))) - known, key=lambda index: Path(sources[index][0])):
        key = free_name(slug(sources[index][1].name), {*earlier, *records})
        records[key] = Record(key, sources[index][1], places[index], folder=_folder(sources[index][0], folders, root))
    return dict(sorted(records.items()))


def missing_from(
    folders: Sequence[Path], earlier: dict[str, Record], fresh: dict[str, Record], root: Path
) -> list[Record]:
    """Gives the documents that an earlier import found in these folders, and this one has not."""
    places = {_place(folder, root) for folder in folders}
    return [record for record in earlier.values() if record.folder in places and record.id not in fresh]


def _folder(path: Place, folders: Sequence[Path], root: Path, former: str = "") -> str:
    """A document belongs to the folder that it was found in, for as long as it lies there."""
    around = {_place(one, root): one for one in path.parents} if isinstance(path, Path) else {}
    return former if former in around else next((place for place, one in around.items() if one in folders), "")


def _place(path: Place, root: Path) -> str:
    if isinstance(path, str):
        return digest(path)
    try:
        return digest(Path(os.path.relpath(path, root)).as_posix())
    except ValueError:  # another drive
        return digest(path.as_posix())
