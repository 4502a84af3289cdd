"""Plans the files of an event's next version: copies of the latest's, renumbered."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from eventbook.files.document import Document, decode, read_document
from eventbook.files.editor import edited, references_in, with_changes
from eventbook.files.member_view import homes_in
from eventbook.files.tree import FileTree
from eventbook.loading.samples import stem_of
from eventbook.model import paths
from eventbook.model.catalog import Catalog
from eventbook.model.event import Event
from eventbook.model.finding import NOTHING
from eventbook.model.location import Pointer
from eventbook.model.rule import Trait
from eventbook.model.rule_table import RULES
from eventbook.model.version import Version
from eventbook.rules.samples import identity_paths
from eventbook.scaffold.create import Plan
from eventbook.schemas.languages import DATA_SUFFIXES, TEXT_SUFFIXES, language_of

_ENDING = re.compile(rf"((\.schema)?({'|'.join(map(re.escape, DATA_SUFFIXES + TEXT_SUFFIXES))}))?#?$", re.IGNORECASE)
_ABOUT_RETIREMENT = {rule.id for rule in RULES.values() if Trait.ABOUT_RETIREMENT in rule.traits}


def following(version: Version) -> Version:
    """Gives 2 after 1, and 2.0.0 after 1.4.0."""
    return Version.parse(f"{version.numbers[0] + 1}" + ".0" * version.text.count("."))


class NextVersion:
    def __init__(self, catalog: Catalog, tree: FileTree, latest: Event, version: Version) -> None:
        self._catalog, self._tree, self._old, self._version = catalog, tree, latest, version
        self._folder, stem = posixpath.split(stem_of(latest.location.file))
        self._stem = self._renumbered(stem)
        self._schema_ref = latest.schema_ref and self._renumbered(latest.schema_ref, ".")

    def plan(self, stated: Mapping[str, str]) -> Plan:
        """`stated` holds values for the entry, by key."""
        entry = read_document(self._tree, self._old.location.file)
        changes: dict[Pointer, Any] = {("eventVersion",): self._version.value}
        if self._schema_ref:
            changes["schemaRef",] = self._schema_ref
        meaning = "description" if "description" in entry.data else "semantic"
        changes |= {(meaning if key == "semantic" else key,): value for key, value in stated.items()}
        schema = self._schema(entry, changes)
        changes |= dict.fromkeys(self._outgrown(entry), NOTHING)
        return {f"{self._folder}/{self._stem}.event.yaml": _changed(entry, changes), **schema, **self._samples()}

    def _renumbered(self, name: str, joint: str = "-", start: int = 0) -> str:
        """Gives `name` with the new version in place of the last mention of the old one, or else added."""
        old = re.escape(self._old.version.text)
        for pattern in (rf"(?:(?<=[^A-Za-z]v)|(?<=^v)|(?<=V)){old}", rf"(?<![A-Za-z0-9])(?<![0-9]\.){old}"):
            if found := list(re.compile(rf"{pattern}(?!\.?[0-9])").finditer(name, start)):
                return f"{name[: found[-1].start()]}{self._version}{name[found[-1].end() :]}"
        return _ENDING.sub(lambda ending: f"{joint}v{self._version}{ending[0]}", name, count=1)

    def _outgrown(self, entry: Document) -> Iterator[Pointer]:
        """Gives what is true only of the old version."""
        yield from ((key,) for key in ("deprecated", "accept") if key in entry.data)
        stale = [
            excuse.location.pointer
            for excuse in self._old.excuses
            if excuse.rule in _ABOUT_RETIREMENT or excuse.imported
        ]
        yield from [("excuses",)] if stale and len(stale) == len(self._old.excuses) else reversed(stale)

    def _schema(self, entry: Document, changes: dict[Pointer, Any]) -> Plan:
        """Gives the copy of its schema's file, if it has one. What the entry must then say goes into `changes`."""
        schema, written = self._old.schema, entry.data.get("schema")
        if not schema:
            return {}
        file = schema.location.file
        if not homes_in(self._tree, [file, entry.file]).share_one(file, entry.file):
            return {}  # it is the hub's, and the new entry refers to it as the old one does
        if file == entry.file:
            changes |= {("schema", *pointer): value for pointer, value in self._in_schema(written, "").items()}
            return {}
        if written:
            folder, name = posixpath.split(file)
            path = posixpath.join(folder, self._renumbered(name))
            if self._tree.exists(path):  # a file that several events share may have been copied for another
                path = posixpath.join(folder, f"{self._stem}.{name}")
            changes["schema",] = posixpath.relpath(path, self._folder) + "".join(written.partition("#")[1:])
        else:
            path = f"{self._folder}/{self._stem}{file[len(stem_of(entry.file)) :]}"
        if not language_of(file).is_data:
            return {path: decode(file, self._tree.read(file))}
        document = read_document(self._tree, file)
        return {path: _changed(document, self._in_schema(document.data, posixpath.basename(file)))}

    def _in_schema(self, schema: Any, file_name: str) -> dict[Pointer, Any]:
        if not isinstance(schema, dict):
            return {}
        changes: dict[Pointer, Any] = {}
        references = dict(references_in(schema))
        own = {file_name, f"./{file_name}"}
        key = "$id" if "$id" in schema else "id"
        if isinstance(identifier := schema.get(key), str):
            own.add(identifier.removesuffix("#"))
            # Relative references start from the identifier's folder, which must then stay as it is.
            has_relative = any(one[:1] != "#" and ":" not in one for one in references.values())
            host = re.match(r"(\w+://[^/]*)?", identifier)
            start = identifier.rfind("/") + 1 if has_relative or not host else host.end()
            changes[key,] = self._renumbered(identifier, start=start)
        for pointer, reference in references.items():
            target, _, fragment = reference.partition("#")
            if target and target in own:
                changes[pointer] = f"#{fragment}"
        if not self._old.envelope:
            for name in ("eventVersion", "schemaRef"):
                for place in (("properties", name, "const"), ("properties", name, "enum", 0)):
                    changes |= self._restated(schema, place)
        return changes

    def _restated(self, data: Any, pointer: tuple[Any, ...]) -> dict[Pointer, Any]:
        """Gives the change to make there, if it holds the old version or `schemaRef`."""
        value = paths.value_in(data, pointer)
        if self._schema_ref and value == self._old.schema_ref:
            return {pointer: self._schema_ref}
        with suppress(ValueError):
            if Version.parse(value) == self._old.version:
                prefix = value[0] if isinstance(value, str) and value[0] in "vV" else ""
                return {pointer: f"{prefix}{self._version}" if isinstance(value, str) else self._version.value}
        return {}

    def _samples(self) -> Plan:
        plan: Plan = {}
        for sample in self._old.samples:
            name = ".".join(filter(None, [self._stem, sample.label, "valid" if sample.valid else "invalid", "json"]))
            path, file = f"{self._folder}/samples/{name}", sample.location.file
            if sample.unreadable:
                plan[path] = sample.raw
                continue
            changes: dict[Pointer, Any] = {}
            plain = self._old.message.unwrapped(sample.data) if self._old.message else sample.data
            for field in filter(None, identity_paths(self._old, plain, self._catalog)[1:]):
                written = paths.value_at(sample.data, field)
                is_wrapped = isinstance(written, dict) and written != paths.value_at(plain, field)
                changes |= self._restated(sample.data, (*paths.parse(field), *(written if is_wrapped else ())))
            plan[path] = _changed(read_document(self._tree, file), changes)
        return plan


def _changed(document: Document, changes: Mapping[Pointer, Any]) -> str:
    return edited(document, with_changes(document.data, changes))
