"""Says what is left to do after `init`, in files that are the user's own."""

from collections.abc import Iterator
from pathlib import Path

from eventbook.render.marker import SITE
from eventbook.scaffold.create import Plan, existing_text
from eventbook.scaffold.pipelines import GITLAB_MAIN
from eventbook.scaffold.starter import has_site


def for_a_catalog(root: Path, top: Path, ci: Plan, source: str | None) -> Iterator[str]:
    """`root` holds the catalog, in the checkout `top`. `ci` holds the pipelines, which install from `source`."""
    if not _ignores(root, top, "build"):
        yield "Add `/build/` to .gitignore: the HTML is built there."
    if _ignores(root, top, SITE):
        yield f"Remove `{SITE}` from .gitignore: {SITE}/ is committed, and `eventbook check` fails in CI without it."
    yield from _on_pipelines(top, ci, source)


def for_a_member(root: Path, top: Path, ci: Plan, source: str | None) -> Iterator[str]:
    if has_site(root):
        yield f"Delete {SITE}/: a member's pages are in its hub's site."
    if not ci:
        yield "Add `--ci github` or `--ci gitlab` for a pipeline that syncs and then checks."
    for path in ci:
        if "eventbook sync" not in existing_text(top / path):
            yield f"{path} does not run `eventbook sync` before its checks. Delete it, and run this again."
    yield from _on_pipelines(top, ci, source)


def _on_pipelines(top: Path, ci: Plan, source: str | None) -> Iterator[str]:
    for path in ci:
        if path.startswith(".gitlab/") and not any(path in existing_text(top / one) for one in (GITLAB_MAIN, *ci)):
            yield f"Add `include: {path}` to {GITLAB_MAIN}."
    if ci and not source:
        yield (
            "Set the CI variable EVENTBOOK_SOURCE to where the pipeline can install eventbook from,\n"
            "such as git+https://HOST/PATH@COMMIT. This copy has no remote address to put there."
        )


def _ignores(root: Path, top: Path, folder: str) -> bool:
    """Knows the usual spellings only, since there may be no repository for git to be asked about yet."""
    own, outer = (
        {line.strip().rstrip("/*") for line in existing_text(one / ".gitignore").splitlines()} for one in (root, top)
    )
    return f"/{folder}" in own or not (own | outer).isdisjoint((folder, f"**/{folder}"))
