"""Brings one file in line with its source, and keeps what people added."""

from collections.abc import Mapping
from typing import Any

from eventbook.files.document import Document, encoded_like, read_document
from eventbook.files.editor import edited
from eventbook.files.json_writer import sample_json, schema_json
from eventbook.files.overlay import Overlay
from eventbook.files.yaml_writer import to_yaml
from eventbook.importers.model import Form
from eventbook.importers.values import as_list, mapping
from eventbook.importers.writing.existing import Existing
from eventbook.importers.writing.merge import Merge
from eventbook.model.finding import NOTHING
from eventbook.model.json_values import same_json
from eventbook.model.location import Pointer
from eventbook.model.resources import YAML_SUFFIXES
from eventbook.model.words import listed
from eventbook.schemas.languages import DATA_SUFFIXES

_SHOWN_PLACES = 4


def file_text(path: str, content: Any) -> str:
    lower = path.lower()
    if lower.endswith(YAML_SUFFIXES):
        return to_yaml(content)
    if lower.endswith(DATA_SUFFIXES):
        is_schema = isinstance(content, dict) and not lower.endswith(".valid.json")
        return (schema_json if is_schema else sample_json)(content) + "\n"
    return str(content).rstrip() + "\n"


class FileUpdates:
    def __init__(self, existing: Existing, renamed: Mapping[str, str]) -> None:
        self._existing, self._renamed = existing, renamed
        self.tree = Overlay(existing.files.tree, existing.files.paths)
        self.notes: list[str] = []
        self.origins: dict[str, str] = {}
        """Holds the old path of each file that moves."""

    def create(self, path: str, content: Any) -> None:
        self._write(path, file_text(path, content))

    def _write(self, path: str, text: str) -> None:
        """A file keeps its encoding, its byte-order mark and its line ends."""
        is_there = self.tree.changes.get(path) or self._existing.files.listed(path) == path
        old = self.tree.read(path) if is_there else b""
        self.tree.changes[path] = encoded_like(text, old)

    def delete(self, path: str) -> None:
        if self._existing.files.listed(path):
            self.tree.changes[path] = None
        else:
            del self.tree.changes[path]

    def move(self, old: str, new: str) -> None:
        self.tree.changes[new] = self.tree.read(old)
        self.origins[new] = old
        self.delete(old)

    def content(self, path: str) -> Any:
        """Gives the file's values, or its text if it holds no data."""
        if not path.lower().endswith(DATA_SUFFIXES):
            return self._existing.files.text(path).rstrip()
        return self._existing.files.peek(path).data

    def is_unedited(self, path: str, given: Any) -> bool:
        if path.lower().endswith(YAML_SUFFIXES):  # a comment is an edit too
            values = self._existing.values(path)
            if excuses := _imported_excuses(values):
                given = _with_excuses(given, excuses)
            return self._existing.files.text(path) == file_text(path, given)
        return same_json(self.content(path), given.rstrip() if isinstance(given, str) else given)

    def update_form(self, path: str, base: Form, new: Form, *, authoritative: bool) -> None:
        document = self._existing.files.peek(path)
        disk = _as_meant(document)
        if "eventType" in disk:
            prose = "description" if "description" in disk else "semantic"
            spelt = {"semantic": prose, "description": prose}
            base, new = ({spelt.get(key, key): one for key, one in form.items()} for form in (base, new))
        merge = Merge(authoritative, renamed=self._renamed)
        merged = mapping(merge.values(base, new, _with_excuses(disk, [])))
        if same_json(merged.get("excuses"), _with_excuses(disk, []).get("excuses")):
            merged |= {key: disk[key] for key in disk.keys() & {"excuses"}}
        else:
            merged = _with_excuses(merged, _imported_excuses(disk))
        if not same_json(merged, disk):
            self._save(document, _as_written(merged, disk, document.data))
        self._report(path, merge)

    def set_imported_excuses(self, entry: str, excuses: list[Form]) -> None:
        document = read_document(self.tree, entry)
        self._save(document, _with_excuses(document.data, excuses))

    def update_schema(self, path: str, base: Any, new: Any, *, authoritative: bool) -> None:
        """`base` is `NOTHING` for a file that no import wrote."""
        disk = self.content(path)
        base, new = (one.rstrip() if isinstance(one, str) else one for one in (base, new))
        if same_json(disk, new):
            return
        if base is NOTHING and not authoritative:
            self.notes.append(f"{path} differs from the source, and is kept. Delete it to take the source's.")
            return
        merge = Merge(authoritative, is_schema=True)
        merged = merge.values(base, new, disk)
        if not same_json(merged, disk):
            if isinstance(merged, dict):
                self._save(self._existing.files.peek(path), merged)
            else:
                self.create(path, merged)
        self._report(path, merge)

    def _save(self, document: Document, values: Form) -> None:
        is_as_written = isinstance(document.data, dict) and document.text == file_text(document.file, document.data)
        text = file_text(document.file, values) if is_as_written else edited(document, values)
        self._write(document.file, text)

    def _report(self, path: str, merge: Merge) -> None:
        if merge.kept:
            self.notes.append(f"{path}: an edit differs from the source, and is kept: {_places(merge.kept)}.")
        if merge.replaced:
            self.notes.append(f"{path}: an edit gives way to the source: {_places(merge.replaced)}.")


def _imported_excuses(entry: Form) -> list[Form]:
    return [one for one in as_list(entry.get("excuses")) if mapping(one).get("imported")]


def _with_excuses(entry: Form, imported: list[Form]) -> Form:
    """Gives the entry with these in place of the excuses that imports wrote, which are neither a source's nor edits."""
    if not (earlier := _imported_excuses(entry)) and not imported:
        return entry
    excuses = [one for one in as_list(entry.get("excuses")) if one not in earlier] + imported
    return entry | {"excuses": excuses} if excuses else {key: entry[key] for key in entry if key != "excuses"}


def _places(pointers: list[Pointer]) -> str:
    shown = [f"`{'.'.join(map(str, pointer))}`" if pointer else "the whole file" for pointer in pointers]
    return listed(shown, _SHOWN_PLACES)


def _as_meant(document: Document) -> Form:
    """An empty value says nothing, and the version `1.10` is not the number 1.1."""
    values = {key: value for key, value in mapping(document.data).items() if value not in (None, "")}
    if isinstance(values.get("eventVersion"), float):
        values["eventVersion"] = document.as_typed(("eventVersion",))
    if isinstance(values.get("consumes"), list):
        values["consumes"] = [
            one | {"version": document.as_typed(("consumes", index, "version"))}
            if isinstance(mapping(one).get("version"), float)
            else one
            for index, one in enumerate(values["consumes"])
            if one is not None
        ]
    return values


def _as_written(merged: Form, meant: Form, written: Any) -> Form:
    """Undoes `_as_meant` for the keys that the merge left alone."""
    written = mapping(written)
    kept = {key: value for key, value in written.items() if key in merged or key not in meant}
    return kept | {key: value for key, value in merged.items() if key not in meant or not same_json(value, meant[key])}
