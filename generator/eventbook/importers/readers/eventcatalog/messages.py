"""Reads the page of one version of an event, command or query."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from eventbook.importers.model import Form, Imported, ImportedEvent, stated
from eventbook.importers.readers.eventcatalog.descriptions import Description, heading, labels, own_keys
from eventbook.importers.readers.eventcatalog.pages import MESSAGES, Page
from eventbook.importers.readers.eventcatalog.people import People
from eventbook.importers.readers.eventcatalog.project import Project
from eventbook.importers.readers.extraction import Extractor
from eventbook.importers.readers.faults import reading_part
from eventbook.importers.readers.places import key_of, walk
from eventbook.importers.values import add_sample, as_list, mapping, scalar
from eventbook.model.errors import FindingsError
from eventbook.model.location import Location
from eventbook.model.words import Phrase


class MessageReader:
    def __init__(self, project: Project, people: People, imported: Imported) -> None:
        self._project, self._people, self._imported = project, people, imported
        self._extractor = Extractor(project.files, imported)

    def read(self, page: Page, description: Description) -> ImportedEvent:
        name = self._project.types[page]
        entry = {
            **heading(page, name),
            "kind": MESSAGES[page.collection] if page.collection != "events" else None,
            "domain": self._project.domain(page),
            **self._people.owners(page),
            "tags": labels(page),
            "deprecated": _deprecation(page.take("deprecated")),
            "semantic": description.text(),
        }
        page.take("version")
        event = ImportedEvent(name, page.number, stated(entry) | own_keys(page))
        self._schema(event, page, description.schema_files)
        self._examples(event, page)
        return event

    def _schema(self, event: ImportedEvent, page: Page, shown: Sequence[str]) -> None:
        """The schema is the one that the front matter names, or else `schema.*`, or else one that the page shows."""
        folder = page.file.parent
        listed = sorted(map(mapping, as_list(page.take("schemas"))), key=lambda one: not one.get("default"))
        named = [scalar(page.take("schemaPath")), *(scalar(one.get("path") or one.get("file")) for one in listed)]
        named += [file.name for file in sorted(folder.glob("schema.*"))]
        named += [name for name in shown if (folder / name).is_file()]
        files = list(dict.fromkeys(folder / name for name in named if name and "://" not in name))
        with reading_part(self._imported, event, "its schema", "schema"):
            for file in files[:1]:
                event.schema = self._extractor.read(self._schema_file(page, file), event=event)
        elsewhere = [name for name in named if "://" in name]
        elsewhere += [scalar(one.get("ref") or one.get("id")) for one in listed if not one.keys() & {"path", "file"}]
        for name in elsewhere:
            self._imported.notes.append(
                f"`{event.type}` comes without the schema `{name}`, which is not in the folder."
            )
        for file in files[1:]:
            self._imported.notes.append(f"`{event.type}` has one schema, {files[0].name}, so {file.name} is left out.")

    def _schema_file(self, page: Page, file: Path) -> Location:
        files = self._project.files
        if not files.find(key_of(file)):
            name = Path(os.path.relpath(file, page.file.parent)).as_posix()
            lines = enumerate(files.text(key_of(page.file)).split("\n"), 1)
            line = next((number for number, text in lines if file.name in text), 1)
            wording = Phrase("The page's schema, `{name}`, names no file.", name=name)
            remedy = "Correct the path, add the file, or remove the line."
            files.refuse(error := FindingsError.in_file(key_of(page.file), line, "dangling-reference", wording, remedy))
            raise error
        return Location(files.document(key_of(file)))

    def _examples(self, event: ImportedEvent, page: Page) -> None:
        for file in walk(page.file.parent / "examples"):
            if file.stem == "examples.config":
                self._project.left_out.add("The titles and notes of examples, in these files", file.name)
                continue
            with reading_part(self._imported, event, "its example"):
                if file.suffix.lower() not in (".json", ".yaml", ".yml"):
                    raise FindingsError.in_file(key_of(file), 1, "syntax", "It is neither JSON nor YAML.")
                add_sample(event, file.stem, self._project.files.document(key_of(file)).data)


def _deprecation(written: Any) -> Form | bool | None:
    details = mapping(written)
    date = re.match(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", scalar(details.get("date")))
    note = [scalar(details.get("message")), "" if date else scalar(details.get("date"))]
    return stated(since=date and date[0], note=" ".join(filter(None, note))) or bool(written) or None
