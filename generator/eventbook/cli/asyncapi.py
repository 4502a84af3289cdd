"""Prints the catalog's AsyncAPI 3.0 document, or one service's own."""

import argparse
import sys

from eventbook.cli.common import opened, say_remarks, service_named
from eventbook.loading.publishable import publishable
from eventbook.render.asyncapi import asyncapi_yaml

EXAMPLES = """\
examples:
  eventbook asyncapi
  eventbook asyncapi --service billing > billing.asyncapi.yaml
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--service", metavar="NAME", help="only what this service sends and receives")


def run(args: argparse.Namespace) -> int:
    source = opened(args)
    catalog = publishable(source.load(), source.tree)
    service = None if args.service is None else service_named(catalog, args.service)
    sys.stdout.writelines(asyncapi_yaml(catalog, service))
    say_remarks(source)
    return 0
