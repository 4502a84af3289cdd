"""Writes contracts/ from AsyncAPI documents, an EventCatalog folder, a folder of schemas, a registry, or Python.

Importing again updates what came from the source, and keeps what people added.
"""

import argparse
import gc
import os
import sys
from pathlib import Path

from eventbook.files.transaction import commit, finish_interrupted
from eventbook.files.tree import find_repository
from eventbook.files.writing import refuse_copies
from eventbook.importers.matching.ledger import Place
from eventbook.importers.model import Imported
from eventbook.importers.readers.options import Options
from eventbook.importers.readers.recognise import read_source
from eventbook.importers.readers.secrets import remove_secrets
from eventbook.importers.writing.existing import Existing
from eventbook.importers.writing.prepare import prepare
from eventbook.importers.writing.summary import summary
from eventbook.loading.opening import is_member
from eventbook.model.errors import UsageError
from eventbook.model.resources import CONTRACTS

_COMMAND = "import"
_IN_A_MEMBER = (
    "A member of a hub cannot import, since an import also writes settings and other services' files. "
    "List an AsyncAPI document under the hub's `members`, or import into an empty folder and copy this service's files."
)
EXAMPLES = """\
examples:
  eventbook import orders/asyncapi.yaml billing/asyncapi.yaml   two services, joined by their channels
  eventbook import ../eventcatalog                              an EventCatalog folder
  eventbook import schemas/ --dry-run                           show what a folder of schemas would give
  eventbook import --registry https://registry.example.com      the latest version of every subject
  eventbook import --python app.events --check                  in CI: fail if contracts/ lags behind the code
"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", nargs="*", metavar="SOURCE", help="an AsyncAPI document, a schema, or a folder")
    module_help = "a module of declarations, which is run; repeatable"
    add("--python", action="append", default=[], metavar="MODULE", help=module_help)
    add("--registry", metavar="URL", help="a schema registry, whose subjects become events")
    add("--swap-direction", action="store_true", help="the AsyncAPI documents are written from the other side")
    add("--allow-remote", action="store_true", help="fetch references to http and https addresses")
    add("--dry-run", action="store_true", help="show the plan, and write nothing")
    add("--check", action="store_true", help="write nothing, and exit with 1 if an import would change something")


def _root(args: argparse.Namespace) -> Path:
    """Unlike other commands, this one needs no contracts/ folder yet."""
    if args.directory is not None:
        return Path(args.directory).absolute()
    try:
        return find_repository(Path.cwd())
    except UsageError:
        return Path.cwd()


def _read_registry(url: str, existing: Existing) -> dict[Place, Imported]:
    from eventbook.importers.readers.registry.reader import read_registry
    from eventbook.registry.client import Registry

    with Registry(url) as registry:
        imported = read_registry(registry, registry.url, existing.published())
    if not (imported.events or imported.notes or existing.entries):
        raise UsageError("{url} has no subjects.", url=registry.url)
    return {registry.url: imported}


def run(args: argparse.Namespace) -> int:
    root = _root(args)
    writes = not (args.dry_run or args.check)
    finished = writes and finish_interrupted(root, _COMMAND)
    if finished:
        print("Finished the import that was interrupted.")
    if not args.sources and not args.python and args.registry is None:
        if finished:
            return 0
        raise UsageError("Name what to import: a file, a folder, --registry URL, or --python MODULE.")
    if is_member(root):
        raise UsageError(_IN_A_MEMBER)
    existing = Existing(root)
    options = Options(args.swap_direction, args.allow_remote, existing.takes_envelope, existing.published)
    sources: dict[Place, Imported] = {}
    for written in args.sources:
        sources.update(read_source(written, options, root / CONTRACTS))
    for module in args.python:
        from eventbook.importers.readers.python import read_python

        imported = read_python(module, root)
        sources[root / imported.name] = imported
    if args.registry is not None:
        sources.update(_read_registry(args.registry, existing))
    gc.collect()  # the sources' parsed files are a third of the memory, and are not needed again
    for imported in sources.values():
        remove_secrets(imported)
    folders = [Path(os.path.abspath(written)) for written in args.sources if os.path.isdir(written)]
    outcome = prepare(list(sources.items()), existing, folders, lints=not args.check, records_folders=not args.check)
    refuse_copies(root, outcome.plan.tree.changes)
    report = summary(outcome, existing, writes=writes)
    if writes:
        commit(root, outcome.plan.tree.changes, _COMMAND, outcome.plan.origins)
    sys.stdout.write(report)
    return int(args.check and outcome.lags)
