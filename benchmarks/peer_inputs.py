"""The same events, written as the peers read them."""

import json

import yaml
from synthetic import write

from eventbook.files.tree import Folder
from eventbook.files.yaml_writer import to_yaml
from eventbook.loading.load import load_catalog
from eventbook.render.asyncapi import asyncapi_yaml


def without_extensions(value):
    if isinstance(value, dict):
        return {key: without_extensions(item) for key, item in value.items() if not key.startswith("x-")}
    return [without_extensions(item) for item in value] if isinstance(value, list | tuple) else value


def write_asyncapi(root, file):
    """Without eventbook's `x-` keys, which would only slow the peer down."""
    document = yaml.load("".join(asyncapi_yaml(load_catalog(Folder(root)))), yaml.CSafeLoader)
    write(file, to_yaml(without_extensions(document)))


def write_least_asyncapi(root, file):
    """The least that describes the same payloads: no envelope, headers, examples, bindings or consumers."""
    catalog = load_catalog(Folder(root))
    document = {
        "asyncapi": "3.0.0",
        "info": {"title": "Benchmark", "version": "1.0.0"},
        "channels": {},
        "operations": {},
    }
    schemas = {}
    for event in catalog.events:
        embedded = event.schema.embed()
        schemas |= embedded.components
        message = {"name": event.type, "description": event.semantic, "payload": embedded.payload}
        document["channels"][event.type] = {"address": event.type, "messages": {event.type: message}}
        document["operations"][event.type] = {"action": "send", "channel": {"$ref": f"#/channels/{event.type}"}}
    write(file, to_yaml(document | {"components": {"schemas": schemas}}))


ASYNCAPI = {"; the peer has payloads only": write_least_asyncapi, "; the peer has the whole document": write_asyncapi}


def page(front, body):
    return f"---\n{yaml.safe_dump(front)}---\n\n{body}\n"


def write_eventcatalog(root, project):
    catalog = load_catalog(Folder(root))
    config = {"title": "Benchmark", "organizationName": "Benchmark", "cId": "00000000-0000-4000-8000-000000000000"}
    write(project / "eventcatalog.config.js", f"export default {json.dumps(config)};\n")
    write(project / "eventcatalog.styles.css", "")
    (project / "public").mkdir(exist_ok=True)
    for event in catalog.events:
        front = {"id": event.type, "name": event.type, "version": "1.0.0", "schemaPath": "schema.json"}
        body = f'{event.semantic}\n\n<NodeGraph />\n\n<SchemaViewer file="schema.json" />'
        write(project / "events" / event.type / "index.mdx", page(front, body))
        write(
            project / "events" / event.type / "schema.json",
            json.loads(event.schema.standalone_text("An input for a peer.")),
        )
    for name, service in catalog.services.items():
        front = {"id": name, "name": name, "version": "1.0.0"}
        front["sends"] = [{"id": event.type} for event in service.produces]
        front["receives"] = [{"id": one.event} for one in service.consumes]
        write(project / "services" / name / "index.mdx", page(front, f"{service.description}\n\n<NodeGraph />"))
