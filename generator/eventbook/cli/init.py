"""Starts a catalog that passes `eventbook check`: an example event, site/, mkdocs.yml and hints for editors.
It overwrites nothing. On a catalog that exists, it adds only what is missing, such as the envelope's declaration."""

import argparse
import os
from pathlib import Path

from eventbook.cli.generate import generate, generate_and_tell
from eventbook.files.tree import Folder
from eventbook.loading.opening import is_member
from eventbook.loading.remotes import read_links
from eventbook.model.errors import UsageError
from eventbook.model.resources import CONTRACTS
from eventbook.output.findings.checkout import checkout_of
from eventbook.output.findings.words import printable
from eventbook.render.marker import SITE
from eventbook.scaffold import advice
from eventbook.scaffold.create import create
from eventbook.scaffold.editor_hints import hints
from eventbook.scaffold.envelope import declare_envelope
from eventbook.scaffold.member import join_hub, likely_system
from eventbook.scaffold.pipelines import names_a_registry, pipelines
from eventbook.scaffold.source import installed_from
from eventbook.scaffold.starter import has_contracts, has_site, starter_catalog, surroundings

EXAMPLES = """\
examples:
  eventbook init
  eventbook init events --ci gitlab      in the folder events/, with a pipeline
  eventbook init --ci github --pages     a workflow, and another that publishes the site
  eventbook init --hub https://git.example.com/shop/events.git --member ordering
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", nargs="?", help="where to start it (default: here)")
    parser.add_argument(
        "--ci", choices=("github", "gitlab"), help="add a pipeline that runs `check` and, with a registry, `publish`"
    )
    parser.add_argument("--pages", action="store_true", help="with --ci github, publish the site to GitHub Pages")
    parser.add_argument("--hub", metavar="URL", help="start a member of the hub in this git repository")
    parser.add_argument("--member", metavar="NAME", help="with --hub, its name there (default: this folder's)")


def run(args: argparse.Namespace) -> int:
    if args.pages and args.ci != "github":
        raise UsageError("--pages publishes to GitHub Pages, so it needs `--ci github`.")
    root = _root(args)
    top = checkout_of(root) or root
    if args.member is not None and args.hub is None:
        raise UsageError("--member is this repository's name in a hub, so it needs `--hub URL`.")
    if args.hub is not None or is_member(root):
        return _start_member(root, top, args)
    is_new = not has_contracts(root)
    source = installed_from()
    is_hub = bool(args.ci and not is_new and read_links(Folder(root)).members)
    publishes = bool(args.ci and not is_new and names_a_registry(root))
    ci = pipelines(args.ci, top, root, source, pages=args.pages, is_hub=is_hub, publishes=publishes) if args.ci else {}
    plans = {root: (starter_catalog() if is_new else {}) | surroundings(root)}
    plans[top] = plans.get(top, {}) | ci
    created = create(plans)
    for file in created:
        print(f"Created {printable(os.path.relpath(file))}")
    if declared := None if is_new else declare_envelope(root):
        print(f"Declared the envelope in {printable(os.path.relpath(declared))}")
    if is_new or not has_site(root):
        generate(root)
        print(f"Created {printable(os.path.relpath(root / SITE))}/")
    elif declared:
        generate_and_tell(root)
    elif not created:
        print("Nothing was missing.")
    for step in advice.for_a_catalog(root, top, ci, source):
        print(f"\n{step}")
    if is_new:
        print("\nNext: `eventbook new OrderPlaced` adds an event, and `eventbook serve` shows the catalog.")
    return 0


def _start_member(root: Path, top: Path, args: argparse.Namespace) -> int:
    if args.pages:
        raise UsageError("A member of a hub has no site of its own. Use --pages in the hub.")
    hub, settings = join_hub(root, args.hub, args.member)
    source, system = installed_from(), args.ci or likely_system(top, hub.remote.git)
    publishes = is_member(root) and names_a_registry(root)
    ci = pipelines(system, top, root, source, pages=False, is_member=True, publishes=publishes) if system else {}
    edits = {root / path for path in settings if (root / path).exists()}
    plans = {root: settings | hints()}
    plans[top] = plans.get(top, {}) | ci
    created = create(plans, replacing=edits)
    for file in created:
        print(f"{'Named the hub in' if file in edits else 'Created'} {printable(os.path.relpath(file))}")
    if not created:
        print("Nothing was missing.")
    for step in advice.for_a_member(root, top, ci, source):
        print(f"\n{step}")
    print("\nNext: `eventbook sync` fetches the hub, and `eventbook new OrderPlaced` adds an event.")
    return 0


def _root(args: argparse.Namespace) -> Path:
    root = Path(args.directory or "", args.folder or "").resolve()
    if root.exists() and not root.is_dir():
        raise UsageError("{root} is a file. Name a folder.", root=root)
    if args.folder is None:  # from inside a catalog's own folders, that catalog is meant
        for folder in (root, *root.parents):
            if folder.name in (CONTRACTS, SITE) and any((folder.parent / CONTRACTS).glob("catalog.y*ml")):
                return folder.parent
    return root
