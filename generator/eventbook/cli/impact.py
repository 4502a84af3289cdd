"""Says which consumers, teams and flows a change would reach, and then what lies downstream of them."""

import argparse
from collections.abc import Sequence

from eventbook.cli.common import events_named, opened, service_named
from eventbook.evolution.impact import impact_of
from eventbook.loading.publishable import publishable
from eventbook.model import paths
from eventbook.model.errors import UsageError
from eventbook.model.event import Event
from eventbook.model.suggest import did_you_mean
from eventbook.model.words import listed
from eventbook.output.impact import FORMATS

EXAMPLES = """\
examples:
  eventbook impact OrderPlaced
  eventbook impact OrderPlaced@2 --field payload.quoteId    only the consumers that read this field
  eventbook impact --service ordering --format markdown
"""


def configure(parser: argparse.ArgumentParser) -> None:
    subject = parser.add_mutually_exclusive_group(required=True)
    subject.add_argument("event", nargs="?", metavar="EVENT[@VERSION]", help="without a version, all of them")
    subject.add_argument("--service", metavar="NAME", help="all that this service publishes")
    parser.add_argument("--field", metavar="PATH", help="one field or header of the event, with all that lies in it")
    parser.add_argument("--format", choices=FORMATS, default="text", help="default: text")


def run(args: argparse.Namespace) -> int:
    if args.service is not None and args.field is not None:
        raise UsageError("--field is for an event. Name one in place of --service.")
    source = opened(args)
    catalog = publishable(source.load(), source.tree)
    service = None if args.service is None else service_named(catalog, args.service)
    events = service.produces if service else events_named(catalog, args.event)
    field, events = (None, events) if args.field is None else _having(args.field, events)
    print(FORMATS[args.format](impact_of(catalog, events, field, service), source.remarks()))
    return 0


def _headers(event: Event) -> list[str]:
    copied = event.envelope.headers if event.envelope else ()
    return [*(row.path for row in event.header_fields), *(paths.write([name]) for name in copied)]


def _having(written: str, events: Sequence[Event]) -> tuple[str, Sequence[Event]]:
    """Gives the path of the field or header, and those of the versions that have it."""
    headers = {event: _headers(event) for event in events}
    field = paths.canonical(written)
    for path in (field, paths.write([written])):  # a header's name may hold dots
        if having := [event for event in events if event.field(path) or path in headers[event]]:
            return path, having
    known = {path: None for event in events for path in (*event.rows, *headers[event])}
    below = next((path for path in known if path.endswith(f".{field}")), field)
    advice = did_you_mean(below, known, "Its page lists the fields that eventbook can read.")
    labels = listed(event.label for event in events)
    raise UsageError("There is no field `{field}` in {events}. {advice}", field=field, events=labels, advice=advice)
