"""Tells what kind of source a path is, and reads it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from eventbook.importers.model import Imported
from eventbook.importers.readers.asyncapi.reader import read_asyncapi
from eventbook.importers.readers.avro_files import AVRO_SUFFIXES
from eventbook.importers.readers.eventcatalog.pages import MESSAGES, page_files
from eventbook.importers.readers.eventcatalog.reader import EventCatalogReader
from eventbook.importers.readers.faults import as_shown
from eventbook.importers.readers.file_names import name_and_version
from eventbook.importers.readers.folder_scan import linked_folders, read_if_sound
from eventbook.importers.readers.openapi_files import describes_requests, is_openapi
from eventbook.importers.readers.options import Options
from eventbook.importers.readers.places import bare_name, key_of, shown, walk
from eventbook.importers.readers.registry_exports import subjects_in
from eventbook.importers.readers.schema_folder import SchemaFolderReader
from eventbook.importers.readers.source_tree import DECLARES_ASYNCAPI, is_schema
from eventbook.importers.readers.sources import SourceFiles
from eventbook.importers.values import mapping
from eventbook.loading.forms import fold
from eventbook.model.errors import FindingsError, UsageError
from eventbook.model.location import Source
from eventbook.model.resources import ENTRY_SUFFIXES, YAML_SUFFIXES
from eventbook.model.secrets import without_secrets
from eventbook.model.words import listed
from eventbook.schemas.languages import TEXT_SUFFIXES

_NAMES_A_SUBJECT = re.compile(rb'"subject"\s*:')
_SHOWN_CAUSES, _SHOWN_FILES = 5, 10
_READABLE = "AsyncAPI 2 or 3, an EventCatalog folder, or JSON Schema, Avro, Protobuf or XML Schema files"


def read_source(written: str, options: Options, contracts: Path) -> list[tuple[Path, Imported]]:
    """Gives each source at that path, with its own path: a folder may hold several documents."""
    path = Path(os.path.abspath(written))
    if "://" in written:
        raise UsageError(
            "{url} is an address. Download it and import the file, or give a registry with --registry.",
            url=without_secrets(written),
        )
    if not path.exists():
        raise UsageError("{path} does not exist.", path=written)
    files = SourceFiles(path, options.allow_remote)
    files.generated = contracts, contracts.parent / "site", contracts.parent / "build"
    try:
        found = _read_folder(files, path, options, contracts) if path.is_dir() else _read_file(files, path, options)
    except FindingsError as error:
        files.faults += error.findings
    except UsageError:
        if not files.faults:  # or else they are why there is nothing to import
            raise
    if files.faults:
        raise FindingsError(map(as_shown, files.faults))
    found[0][1].notes += files.notes
    for _, imported in found:
        imported.inline_single_uses()
    return found


def _read_file(files: SourceFiles, path: Path, options: Options) -> list[tuple[Path, Imported]]:
    path = path.resolve()
    document = files.document(key_of(path))
    keys = mapping(document.data)
    if "asyncapi" in keys:
        return [(path, read_asyncapi(files, document, options))]
    if is_openapi(document) and describes_requests(document):
        message = "{file} is OpenAPI, which describes requests and not events. Give {kinds}."
        raise UsageError(message, file=path.name, kinds=_READABLE)
    return _read_schemas(files, path, [path], options)


def _read_schemas(
    files: SourceFiles, source: Path, paths: Sequence[Path], options: Options, causes: Sequence[str] = ()
) -> list[tuple[Path, Imported]]:
    root, name = (source, source.name) if source.is_dir() else (source.parent, name_and_version(source)[0])
    imported = SchemaFolderReader(files, root, name).read(paths)
    if not imported.events:
        parsed = (
            read_if_sound(files, one, [], signs=_NAMES_A_SUBJECT) for one in paths if one.suffix.lower() == ".json"
        )
        if places := [where for one in parsed if one for where in subjects_in(one)]:
            from eventbook.importers.readers.registry.exported import ExportedSubjects  # httpx is slow to import
            from eventbook.importers.readers.registry.reader import read_registry

            imported = read_registry(ExportedSubjects(places), None, options.published())
            used = {where.file for where in places}
            if others := [shown(key_of(one)) for one in paths if key_of(one) not in used]:
                imported.notes.append(f"Files that hold no subject: {listed(others, _SHOWN_FILES)}.")
    return _with_events(source, imported, causes)


def _read_folder(files: SourceFiles, folder: Path, options: Options, contracts: Path) -> list[tuple[Path, Imported]]:
    causes: list[str] = []
    if any(collection in (*MESSAGES, "services") for collection, _ in page_files(folder)):
        catalog = EventCatalogReader(files, folder).read()
        if catalog.events or catalog.services:
            return [(folder, catalog)]
        causes = catalog.notes
    own = [top for top in files.generated if top.is_relative_to(folder) and top != folder]
    paths = [path for path in walk(folder) if not any(map(path.is_relative_to, own))]
    if folder == contracts or any(path.name.lower().endswith(ENTRY_SUFFIXES) for path in paths):
        message = "{folder} holds eventbook contracts already. Import the schemas from a folder of their own."
        raise UsageError(message, folder=folder)
    links = [f"{shown(key_of(one))} is left out: it is a link to another folder." for one in linked_folders(folder)]
    found = _read_documents(files, paths, options)
    found = found or _read_schemas(files, folder, paths, options, causes)
    found[0][1].notes += links
    return found


def _read_documents(files: SourceFiles, paths: Sequence[Path], options: Options) -> list[tuple[Path, Imported]]:
    """Gives the AsyncAPI documents among the files, and names the schemas that those leave aside."""
    notes: list[str] = []
    sources = {
        path: read_if_sound(files, path, notes, signs=None if "asyncapi" in fold(path.stem) else DECLARES_ASYNCAPI)
        for path in paths
        if path.suffix.lower() in (".json", *YAML_SUFFIXES)
    }
    documents = {path: source for path, source in sources.items() if source and _is_asyncapi(source)}
    found = [(path, read_asyncapi(files, source, options)) for path, source in documents.items()]
    for path, source in sources.items():
        if source and path not in documents and source.file not in files.opened and _was_a_document(source):
            message, remedy = "This document has no `asyncapi` key.", "Add it, as in `asyncapi: 3.0.0`."
            files.refuse(FindingsError.in_file(source.file, 1, "missing-key", message, remedy))
        elif source and source.data is None:
            notes.append(f"{shown(source.file)} is left out: it is empty.")
    if found:
        schemas = [path for path, source in sources.items() if source and is_schema(source.data)]
        schemas += [path for path in paths if path.name.lower().endswith((*AVRO_SUFFIXES, *TEXT_SUFFIXES))]
        if unused := [shown(key_of(path)) for path in schemas if key_of(path) not in files.opened]:
            notes.append(f"Schemas that no document refers to: {listed(unused, _SHOWN_FILES)}.")
        found[0][1].notes += notes
    return found


def _is_asyncapi(source: Source) -> bool:
    """A mapping under that key is some tool's settings."""
    return not isinstance(mapping(source.data).get("asyncapi", {}), dict)


def _was_a_document(source: Source) -> bool:
    """Tells a document that has lost its first line, or all of them, from other files."""
    if source.data is None:
        return "asyncapi" in fold(bare_name(source.file))
    return {"info", "channels"} <= mapping(source.data).keys()


def _with_events(path: Path, imported: Imported, causes: Sequence[str] = ()) -> list[tuple[Path, Imported]]:
    if not imported.events:
        message = "{path} is nothing that eventbook can import. Give {kinds}.{causes}"
        lines = "".join(f"\n  {cause}" for cause in [*causes, *imported.notes][:_SHOWN_CAUSES])
        raise UsageError(message, path=shown(key_of(path)), kinds=_READABLE, causes=lines)
    return [(path, imported)]
