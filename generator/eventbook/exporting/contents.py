"""Makes every file of an export, and the index that says what each is for."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from eventbook.exporting.cases import CASES, exported_cases
from eventbook.exporting.neighbours import Neighbours
from eventbook.exporting.selection import Chosen, chosen_for
from eventbook.exporting.small_catalog import small_catalog
from eventbook.files.json_writer import json_file
from eventbook.model import progress
from eventbook.model.catalog import Catalog, Service
from eventbook.model.event import Event
from eventbook.model.finding import Finding
from eventbook.model.rule_table import RULES
from eventbook.model.words import Phrase
from eventbook.runtime import catalog as api
from eventbook.runtime.identity import own_tag
from eventbook.schemas.exports import Exported, Wanted
from eventbook.schemas.languages import exporter_of

INDEX = "index.json"
PRODUCES, CONSUMES = "produces", "consumes"
_AS_THEY_ARE = "# Written by `eventbook export`. Git must not change the line ends inside a message.\n* -text\n"


class Contents(NamedTuple):
    files: Mapping[str, bytes]
    gaps: Sequence[Finding]
    """These warnings say what could not be exported."""
    produced: int
    consumed: int
    cases: int


def contents_for(catalog: Catalog, service: Service) -> Contents:
    """`catalog` must be publishable."""
    chosen = chosen_for(catalog, service)
    neighbours = Neighbours(catalog)
    export = _Export(catalog, neighbours)
    used = [one for one in chosen if one.is_used]
    events = [export.event(one) for one in progress.over(used, "Exporting events")]
    export.add(INDEX, json_file({"service": service.name, "events": events, "cases": export.cases}))
    for path, content in small_catalog(catalog, service, chosen, neighbours.outside({one.event for one in chosen})):
        export.add(path, content)
    export.add("contracts/.gitattributes", _AS_THEY_ARE)
    if export.cases:
        export.add(f"{CASES}/.gitattributes", _AS_THEY_ARE)
    counts = sum(one.is_produced for one in used), sum(bool(one.subscriptions) for one in used), len(export.cases)
    return Contents(export.files, export.gaps, *counts)


class _Export:
    def __init__(self, catalog: Catalog, neighbours: Neighbours) -> None:
        self._api, self._neighbours = api.Catalog(catalog), neighbours
        self.files: dict[str, bytes] = {}
        self.gaps: list[Finding] = []
        self.cases: list[Mapping[str, Any]] = []

    def add(self, path: str, content: str | bytes) -> None:
        self.files[path] = content.encode() if isinstance(content, str) else content

    def event(self, chosen: Chosen) -> dict[str, Any]:
        """Adds its files, and gives its item of the index."""
        event = chosen.event
        contract = self._api.event(event.type, event.version.value)
        gap = _gap_in(chosen)
        item = {
            "name": chosen.name,
            "type": event.type,
            "version": event.version.value,
            "language": event.schema and event.schema.language,
            "topic": event.topic,
            "alsoOn": event.also_on,
            "key": event.key,
            "contentType": event.content_type_in_use,
            "headers": event.envelope.headers if event.envelope else {},
            "schemaRef": event.schema_ref,
            "subjects": event.subjects,
            "identifiedBy": dict(_marks(event)),
            "produces": self._schemas(chosen, PRODUCES) if chosen.is_produced else None,
            "consumes": None,
            "lacks": gap and str(gap.wording),
        }
        if chosen.subscriptions:
            groups = sorted({one.group for one in chosen.subscriptions if one.group})
            item["consumes"] = self._schemas(chosen, CONSUMES) | {"groups": groups}
        if gap:
            self.gaps.append(gap)
        elif chosen.subscriptions:
            for case in exported_cases(contract, chosen.name, event.content_type_in_use):
                self.cases.append(case.item)
                self.files |= case.files
        return item

    def _schemas(self, chosen: Chosen, folder: str) -> dict[str, Any]:
        event, is_tolerant = chosen.event, folder == CONSUMES
        tag = own_tag(event)
        message = headers = None
        if event.schema and event.message:
            wanted = Wanted(chosen.name, event.message, is_tolerant, event, self._neighbours.of(event), tag and tag[0])
            message = self._written(wanted, folder)
        if event.headers:
            headers = self._written(Wanted(f"{chosen.name}Headers", event.headers, is_tolerant), folder)
        return {
            "schema": message and message.main,
            "typeName": message and message.type_name,
            "headersSchema": headers and headers.main,
        }

    def _written(self, wanted: Wanted, folder: str) -> Exported | None:
        if not (exporter := exporter_of(wanted.schema)):
            return None
        exported = exporter.for_tools(wanted)
        for path, text in exported.files.items():
            self.add(f"{folder}/{path}", text)
        return exported._replace(main=f"{folder}/{exported.main}")


def _gap_in(chosen: Chosen) -> Finding | None:
    event = chosen.event
    if event.schema is None:
        template = "`{event}` has no schema, so none is exported, and no contract tests."
    elif not exporter_of(event.schema):
        template = "eventbook does not read the schema of `{event}`, so it is not exported, and nor are contract tests."
    elif chosen.subscriptions and not event.valid_samples:
        template = "`{event}` has no valid sample, so no contract tests are exported."
    else:
        return None
    return RULES["incomplete-export"].finding(Phrase(template, event=event.label), event.location.file, 1)


def _marks(event: Event) -> Iterator[tuple[str, object]]:
    """Gives the fields by which a message says that it is of this event, with their values."""
    if envelope := event.envelope:
        if envelope.type:
            yield envelope.type, event.type
        if envelope.version:
            is_text = event.rows[envelope.version].types == ("string",)
            yield envelope.version, event.version.text if is_text else event.version.value
        elif envelope.schema_ref and event.schema_ref:
            yield envelope.schema_ref, event.schema_ref
    elif tag := own_tag(event):
        yield tag
