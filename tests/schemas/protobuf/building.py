"""Writes small Protobuf catalogs."""

from eventbook.files.tree import Folder
from eventbook.loading.load import load_catalog

PROTO3, PROTO2, EDITION = 'syntax = "proto3";\n', 'syntax = "proto2";\n', 'edition = "2023";\n'
ORDER = "contracts/events/order.proto"


def imports(*names):
    return "".join(f'import "{name}";\n' for name in names)


def well_known(*names):
    return imports(*(f"google/protobuf/{name}.proto" for name in names))


def entry(repo, stem="order", **values):
    written = {"eventType": stem.rpartition("/")[2], "eventVersion": 1, **values}
    repo.write(f"contracts/events/{stem}.event.yaml", written)


def add(repo, text, stem="order", start=PROTO3, **values):
    entry(repo, stem, **values)
    repo.write(f"contracts/events/{stem}.proto", start + text)


def events(repo):
    return {event.label.removesuffix(" v1"): event for event in load_catalog(Folder(repo.root)).events}


def only_event(repo, text=None, start=PROTO3, **values):
    if text is not None:
        add(repo, text, start=start, **values)
    [event] = events(repo).values()
    return event


def paths_of(event):
    assert event.schema.faults == ()
    return [row.path for row in event.fields]


def found(repo, *rules):
    """Gives lint's findings under those rules."""
    return [one for one in repo.run("lint", "--format", "json").findings if one["rule"] in rules]
