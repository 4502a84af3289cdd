"""Plans CI pipelines. Their paths start at the top of the checkout, where CI systems look for them."""

import json
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from textwrap import indent

from eventbook.loading.opening import open_repository
from eventbook.model.errors import LoadError, UsageError
from eventbook.render.names import slug
from eventbook.scaffold.create import Plan, existing_text
from eventbook.scaffold.starter import SCAFFOLD

GITLAB_MAIN = ".gitlab-ci.yml"
_PARTS = {
    "setup": "github-setup.yml",
    "install": "install.sh",
    "base": "base.sh",
    "gitlab": "gitlab-job.yml",
    "sync": "sync.sh",
    "token": "token.sh",
}
_PART = re.compile(rf"^( *)%%({'|'.join(_PARTS)})\n", re.MULTILINE)
_OF_A_MEMBER = re.compile(r"^( *)%%member (\S+)\n", re.MULTILINE)


def pipelines(
    system: str,
    top: Path,
    root: Path,
    source: str | None,
    *,
    pages: bool,
    is_hub: bool = False,
    is_member: bool = False,
    publishes: bool = False,
) -> Plan:
    """`root` holds the catalog, and lies in the checkout `top`."""
    folder = root.relative_to(top).as_posix()
    if "$" in folder or not folder.isprintable():
        message = "A pipeline cannot name the folder {folder!r}: CI systems expand `$`. Rename the folder."
        raise UsageError(message, folder=folder)
    name = "eventbook" if folder == "." else f"eventbook-{slug(folder)}"
    given = {"folder": folder if folder == "." else f"./{folder}", "source": source or ""}
    values = {key: json.dumps(value, ensure_ascii=False) for key, value in given.items()} | {"job": name}
    check = partial(_filled, values=values, is_member=is_member)
    if system == "gitlab":
        file = _gitlab_file(top, name)
        wanted = [job for job, is_wanted in (("sync", is_hub), ("publish", publishes)) if is_wanted]
        jobs = {f".gitlab/{name}-{job}.yml": check(f"gitlab-{job}.yml") for job in wanted}
        text = check("gitlab.yml" if file == GITLAB_MAIN else "gitlab-included.yml")
        if jobs:
            text += f"\ninclude: {json.dumps(list(jobs)) if len(jobs) > 1 else next(iter(jobs))}\n"
        return {file: text, **jobs}
    plan: Plan = {f".github/workflows/{name}.yml": check("github.yml")}
    if pages:
        plan[f".github/workflows/{name}-pages.yml"] = _filled("github-pages.yml", values)
    if is_hub:
        plan[f".github/workflows/{name}-sync.yml"] = _filled("github-sync.yml", values)
    if publishes:
        plan[f".github/workflows/{name}-publish.yml"] = check("github-publish.yml")
    return plan


def names_a_registry(root: Path) -> bool:
    """A member's registry is its hub's, which it knows only once it has synced."""
    try:
        settings = open_repository(root).load().settings
    except LoadError as error:
        settings = error.partial.settings
    return bool(settings.registry and settings.registry.url)


def _gitlab_file(top: Path, job: str) -> str:
    """A pipeline that exists is left alone, and can include a file of ours."""
    main = top / GITLAB_MAIN
    is_free = not main.is_file() or f"{job}:" in existing_text(main).splitlines()
    return GITLAB_MAIN if is_free else f".gitlab/{job}.yml"


def _filled(template: str, values: Mapping[str, str], *, is_member: bool = False) -> str:
    text = _OF_A_MEMBER.sub(lambda match: indent(_assembled(match[2]), match[1]) * is_member, _assembled(template))
    return re.sub(r"%%([a-z]+)", lambda match: values[match[1]], text)


def _assembled(template: str) -> str:
    text = (SCAFFOLD / "ci" / template).read_text(encoding="utf-8")
    return _PART.sub(lambda match: indent(_assembled(_PARTS[match[2]]), match[1]), text)
