"""Plans what makes a repository a member of a hub."""

from pathlib import Path

from eventbook.files.tree import Folder
from eventbook.loading.opening import hub_named_in
from eventbook.loading.remotes import links_in, read_links
from eventbook.model.errors import FindingsError, UsageError
from eventbook.model.location import Location, WholeFile
from eventbook.model.members import Hub
from eventbook.render.names import slug
from eventbook.scaffold.create import Plan
from eventbook.scaffold.pipelines import GITLAB_MAIN
from eventbook.scaffold.settings import settings_with


def join_hub(root: Path, git: str | None, member: str | None) -> tuple[Hub, Plan]:
    """Gives the hub, and the catalog.yaml that names it unless the repository has that already."""
    if named := hub_named_in(root):
        if git not in (None, named.hub.remote.git) or member not in (None, named.hub.member):
            raise UsageError("{file} already names another hub or member. Edit it there.", file=named.location.file)
        return named.hub, {}
    if git is None:
        raise UsageError("Name the hub with `--hub URL`.")
    stated = {"git": git.strip(), "member": slug(root.name) if member is None else member}
    try:
        hub = links_in({"hub": stated}, Location(WholeFile(""))).hub
    except FindingsError as error:  # it repeats no value, which might hold a login
        raise UsageError("{fault.wording} {fault.remedy}", fault=error.findings[0]) from None
    assert hub
    tree = Folder(root)
    if read_links(tree).members:
        raise UsageError("This catalog is a hub, and cannot be a member too.")
    file, content = settings_with(tree, {"hub": stated})
    return hub, {file: content}


def likely_system(top: Path, hub_address: str) -> str | None:
    """Gives the CI system that the checkout already uses, or else the one that the hub's address names."""
    used = [
        system for system, path in (("github", ".github/workflows"), ("gitlab", GITLAB_MAIN)) if (top / path).exists()
    ]
    return next(iter(used or [system for system in ("github", "gitlab") if system in hub_address.lower()]), None)
