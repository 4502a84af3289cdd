"""Previews the site on this machine only, and regenerates it when a contract or a template changes."""

import argparse
import signal
from functools import partial

from eventbook.cli.common import repository
from eventbook.cli.site import prepare_build
from eventbook.output.preview import preview
from eventbook.output.signals import on_ending

EXAMPLES = """\
examples:
  eventbook serve
  eventbook serve --port 8080
"""


def _port(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**16:
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, default=8000, help="default: 8000")


def run(args: argparse.Namespace) -> int:
    root = repository(args)
    with on_ending(signal.default_int_handler):
        preview(root, args.port, partial(prepare_build, argparse.Namespace(directory=root)))
    return 0
