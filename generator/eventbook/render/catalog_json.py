"""Writes catalog.json, the machine-readable catalog that the field explorer loads.

Commas lead their lines, so that adding an event or a field touches no other line.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from json.encoder import encode_basestring

from eventbook.files.json_writer import one_line
from eventbook.model.catalog import Catalog, Flow
from eventbook.model.event import Event
from eventbook.model.field import Field
from eventbook.render import prose
from eventbook.render.links import PageNames

_NUMBER = '"number": %d, '


def _list(lines: Iterable[str]) -> str:
    body = "\n,".join(lines)
    return f"[\n {body}\n]" if body else "[\n]"


def catalog_json(catalog: Catalog, names: PageNames, notice: str) -> Iterator[str]:
    """Gives the text in parts."""
    services = (
        one_line({"name": name, "title": service.title, "team": service.team, "page": names.page("service", name)})
        for name, service in catalog.services.items()
    )
    topics = (
        one_line({"name": name, "title": topic.title, "page": names.page("topic", name)})
        for name, topic in catalog.stated_topics.items()
    )
    envelope = catalog.settings.envelope
    yield (
        f'{{"$comment": {one_line(notice)}\n,"title": {one_line(catalog.settings.title)}\n'
        f',"services": {_list(services)}\n,"topics": {_list(topics)}\n'
        f',"flows": {_list(_flow(flow, names) for flow in catalog.flows.values())}\n'
        f',"envelope": {_fields(envelope.fields if envelope else ())}\n'
        ',"events": [\n'
    )
    for index, event in enumerate(catalog.events):
        yield f"{',' if index else ' '}{_event(event, names)}\n"
    yield "]}\n"


def _flow(flow: Flow, names: PageNames) -> str:
    facts = {"name": flow.name, "title": flow.title, "team": flow.team, "page": names.page("flow", flow.name)}
    return f'{one_line(facts)[:-1]}, "steps": {_list(one_line(step.value) for step in flow.steps)}}}'


def _event(event: Event, names: PageNames) -> str:
    facts = {
        "type": event.type,
        "version": event.version.value,
        "title": event.title,
        "kind": event.kind,
        "status": event.status,
        "domain": event.domain,
        "owner": event.owner,
        "producers": event.producers,
        "consumers": event.consumer_names,
        "topic": event.topic if event.topic_stated else None,
        "alsoOn": event.also_on,
        "key": event.key,
        "retention": event.retention and str(event.retention),
        "classification": event.highest,
        "replay": event.replay,
        "page": names.page("event", event.type),
        "schema": names.schema_file(event),
        **({"subjects": event.subjects} if event.subjects else {}),
    }
    shared = {row.path: row for row in event.envelope.fields} if event.envelope else {}
    noted = [row for row in event.envelope_fields if row is not shared.get(row.path) and _differs(row, shared)]
    others = {"headers": event.header_fields, "envelopeFields": noted}
    lists = "".join(f', "{key}": {_fields(rows)}' for key, rows in others.items() if rows)
    return f'{one_line(facts)[:-1]}, "fields": {_fields(event.fields)}{lists}}}'


def _differs(row: Field, shared: Mapping[str, Field]) -> bool:
    """Tells whether an entry says something of its own about a field of the envelope."""
    usual = shared.get(row.path)
    return not usual or (usual.classification, usual.description) != (row.classification, row.description)


def _fields(rows: Iterable[Field]) -> str:
    return _list(
        f'{{"path": {encode_basestring(row.path)}, "name": {encode_basestring(row.name)}, '
        f"{_traits(row.label, row.format, row.required, row.classification)}, "
        f"{'' if row.number is None else _NUMBER % row.number}"
        f'"description": {encode_basestring(prose.plain(row.description))}}}'
        for row in rows
    )


@cache
def _traits(label: str, form: str | None, required: bool, classification: str | None) -> str:
    return one_line({"type": label, "format": form, "required": required, "classification": classification})[1:-1]
