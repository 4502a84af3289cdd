"""Scaffolds an event: its entry, schema and samples. If the event exists, copies its latest version to the next.
It invents no owner or policy: what you do not state is left for `eventbook lint` to ask for."""

import argparse
import os

from eventbook.cli.common import opened, say_remarks
from eventbook.model.entry_keys import ENTRY_KEYS
from eventbook.model.errors import UsageError
from eventbook.model.version import Version
from eventbook.output.findings.words import printable
from eventbook.scaffold.create import create
from eventbook.scaffold.events import plan_event
from eventbook.schemas.languages import LANGUAGES

EXAMPLES = """\
examples:
  eventbook new OrderPlaced --domain shop --owner ordering --key payload.orderId
  eventbook new OrderPlaced                  again: version 2, copied from version 1
  eventbook new ReserveStock --kind command --language protobuf
"""
_WITH_FLAGS = [key for key in ENTRY_KEYS if key.flag]
_LANGUAGES = {one.name.lower().replace(" ", "-"): one for one in LANGUAGES if one.starter}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("type", metavar="TYPE", help="the event's name, such as OrderPlaced or shop.order.placed")
    parser.add_argument("--version", help="default: 1, or the next major version")
    parser.add_argument("--language", type=str.lower, choices=_LANGUAGES, help="default: json-schema")
    for key in _WITH_FLAGS:
        parser.add_argument(f"--{key.flag}", dest=key.name, metavar=str(key.flag).upper(), help=key.hint)


def run(args: argparse.Namespace) -> int:
    source, name = opened(args), args.type.strip()
    stated = {key.name: value for key in _WITH_FLAGS if (value := (getattr(args, key.name) or "").strip())}
    if not name or not name.isprintable():
        raise UsageError("TYPE must be a name on one line, such as OrderPlaced.")
    version = Version.parse(args.version) if args.version else None
    plan, event = plan_event(source, name, version, stated, _LANGUAGES.get(args.language))
    created = create({source.folder: plan})
    print(f"Created {event.label}:")
    for file in created:
        print(f"  {printable(os.path.relpath(file))}")
    for subscription in event.consumers:
        if subscription.version is None:
            path = source.own_path(subscription.location.file)
            place = (
                f"{path}:{subscription.location.line}" if path else f"{subscription.service}, in another repository,"
            )
            print(printable(f"{place} names no version: add the one that it consumes."))
    commands = "`eventbook lint`" if source.is_member else "`eventbook lint` and `eventbook generate`"
    print(f"Next: edit the entry, the schema and the samples, then run {commands}.")
    say_remarks(source)
    return 0
