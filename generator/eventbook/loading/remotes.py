"""Reads `members` and `hub`, the keys of catalog.yaml that name other repositories."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from eventbook.files.document import read_document
from eventbook.files.tree import FileTree, is_ignored
from eventbook.loading.forms import read_form
from eventbook.model.errors import FindingsError
from eventbook.model.location import Location
from eventbook.model.members import Hub, Member, Remote
from eventbook.model.resources import SETTINGS, settings_files
from eventbook.model.words import Phrase, Words

_NAME = re.compile(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,98}[A-Za-z0-9])?")
_LOGIN = re.compile(
    r"""
    ^(?!(git\+)?ssh:)[\w+.-]+://[^/]*@   # a user's name may be a token, though not over ssh
    | ^([\w+.-]+://)?[^/@]*:[^/@]*@      # a password
    | ://[^/@\[]*:(?![0-9]+/).*@         # a password with a slash in it, where a port would stand
    | ://.*[?\#]
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NO_ADDRESS = re.compile(r"^([\w+.-]+://)?([^/@]*@)?-|^[\w+.-]*::")
"""Git or ssh could take the first for an option, and the second names a program to run."""
_REF = re.compile(r"(?![-+])(?!.*(\.\.|@\{))[^\s~^:?*\[\\]+")


class Links(NamedTuple):
    members: Mapping[str, Member]
    hub: Hub | None


def read_links(tree: FileTree) -> Links:
    """Reads no file but catalog.yaml, so it works where the rest cannot be loaded before a sync."""
    files = settings_files(tree.contract_files())
    if not files:
        return Links({}, None)
    document = read_document(tree, files[0])
    return links_in(read_form(document, SETTINGS.name), Location(document))


def links_in(form: Mapping[str, Any], where: Location) -> Links:
    if "hub" in form and "members" in form:
        raise _invalid(where.at("hub"), "A catalog is a hub or a member, and not both.", "Remove `hub` or `members`.")
    members: dict[str, Member] = {}
    for name, own in form.get("members", {}).items():
        at = where.at("members", name)
        if name.casefold() in map(str.casefold, members):
            raise _invalid(at, "Two members differ only in letter case, and would share a folder.", "Rename one.")
        if any(one in other.takes for one in own.get("takes", ()) for other in members.values()):
            raise _invalid(at.at("takes"), "Another member takes one of these names too.", "List it under one only.")
        source_url = own.get("sourceUrl", "").rstrip("/") or None
        _refuse_login(source_url or "", "sourceUrl", at, "Remove it. The readers of the site log in themselves.")
        members[name] = Member(_name(name, at), _remote(own, at), tuple(own.get("takes", ())), source_url)
    own, at = form.get("hub"), where.at("hub")
    return Links(members, Hub(_remote(own, at), _name(own["member"], at.at("member"))) if own else None)


def _invalid(where: Location, message: Words, remedy: str) -> FindingsError:
    return FindingsError.at(where, "invalid-value", message, remedy)


def _name(name: str, where: Location) -> str:
    if not _NAME.fullmatch(name) or is_ignored(name):
        remedy = "Use letters and digits, with `-`, `_` or `.` between them."
        raise _invalid(where, "A member's name must do as the name of a folder.", remedy)
    return name


def _refuse_login(address: str, key: str, where: Location, remedy: str) -> None:
    if _LOGIN.search(address):
        raise _invalid(
            where.at(key), Phrase("`{key}` holds a login or a query, which would be committed.", key=key), remedy
        )


def _remote(form: Mapping[str, Any], where: Location) -> Remote:
    """No message repeats a value, which may hold a login."""
    git, ref = form["git"].strip(), form.get("ref", "HEAD").strip()
    path = posixpath.normpath(form.get("path", ".").strip().replace("\\", "/"))
    _refuse_login(
        git, "git", where, "Remove it, and give it to git through a credential helper or `url.<base>.insteadOf`."
    )
    if not git or _NO_ADDRESS.search(git) or not git.isprintable():
        remedy = "Write it like https://git.example.com/shop/ordering.git."
        raise _invalid(where.at("git"), "`git` is not the address of a repository.", remedy)
    if not _REF.fullmatch(ref) or not ref.isprintable():
        raise _invalid(where.at("ref"), "`ref` is not a branch, a tag or a commit.", "Write it like `main`.")
    if path.partition("/")[0] in ("", "..") or not path.isprintable():
        raise _invalid(where.at("path"), "`path` leads out of the repository.", "Start it at the repository's top.")
    return Remote(git, ref, path)
