"""Finds what a reference points at: by `$id`, anchor, pointer or path, and always inside the repository."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import unquote, urljoin

from eventbook.model.errors import FindingsError
from eventbook.model.location import Location, Source
from eventbook.model.suggest import NameIndex, did_you_mean
from eventbook.model.words import Phrase
from eventbook.schemas.files import SchemaFiles, locate, relative_to
from eventbook.schemas.json_schema.keywords import CONTAINERS, HOLDS_DATA, HOLDS_MAP, REFERENCE_STANDS_ALONE, draft_of

_SUFFIX = re.compile(r"\.(json|ya?ml)$")
_NAMES_SCHEMAS = HOLDS_MAP | {*CONTAINERS, "dependencies"}
RECURSIVE_ANCHOR = ""
"""`$recursiveAnchor` is a dynamic anchor with no name."""


def value_of(where: Location) -> Any:
    value = where.source.data
    for step in where.pointer:
        value = value[step]
    return value


def _join(base: str, reference: str) -> str:
    try:
        return urljoin(base, reference)
    except ValueError:
        return reference


@dataclass
class _Names:
    """Holds the identifiers in one document. A resource is the document, or a part with an `$id` of its own."""

    root: Location
    bases: dict[Location, str] = field(default_factory=dict)
    anchors: dict[tuple[Location, str], Location] = field(default_factory=dict)
    dynamic_anchors: dict[Location, dict[str, Location]] = field(default_factory=dict)

    def resource_of(self, where: Location) -> Location:
        for length in range(len(where.pointer), len(self.root.pointer), -1):
            if (ancestor := Location(where.source, where.pointer[:length])) in self.bases:
                return ancestor
        return self.root

    def collect(self, node: Any, where: Location, resource: Location, id_keywords: tuple[str, ...]) -> None:
        if isinstance(node, list):
            for index, child in enumerate(node):
                self.collect(child, where.at(index), resource, id_keywords)
        if not isinstance(node, dict):
            return
        for keyword in id_keywords:
            if isinstance(identifier := node.get(keyword), str):
                uri, _, anchor = identifier.partition("#")
                if uri:
                    self.bases[where] = _join(self.bases.get(resource, ""), uri)
                    resource = where
                if anchor:
                    self.anchors.setdefault((resource, anchor), where)
                break
        for keyword, value in node.items():
            if keyword in ("$anchor", "$dynamicAnchor") and isinstance(value, str):
                self.anchors.setdefault((resource, value), where)
                if keyword == "$dynamicAnchor":
                    self.dynamic_anchors.setdefault(resource, {}).setdefault(value, where)
            elif keyword == "$recursiveAnchor" and value is True and where == resource:
                self.dynamic_anchors.setdefault(resource, {})[RECURSIVE_ANCHOR] = where
            elif keyword in _NAMES_SCHEMAS and isinstance(value, dict):
                for name, child in value.items():
                    self.collect(child, where.at(keyword, name), resource, id_keywords)
            elif keyword not in HOLDS_DATA and isinstance(value, dict | list):
                self.collect(value, where.at(keyword), resource, id_keywords)


def _names_at(root: Location) -> _Names:
    names, document = _Names(root), value_of(root)
    names.collect(document, root, root, ("$id", "id") if draft_of(document) in (None, "draft-04") else ("$id",))
    return names


def identifiers_in(source: Source) -> Iterable[str]:
    return _names_at(Location(source)).bases.values()


class References:
    def __init__(self, files: SchemaFiles) -> None:
        self._files = files
        self._names: dict[Location, _Names] = {}
        self._inline: dict[str, list[Location]] = {}
        self._steps: dict[Location, Mapping[str, str | int]] = {}
        self._spellings: dict[Location, NameIndex] = {}

    def add_inline(self, root: Location) -> None:
        """Treats a part of an entry as a schema document of its own."""
        self._inline.setdefault(root.file, []).append(root)

    def root_of(self, where: Location) -> Location:
        for root in self._inline.get(where.file, ()):
            if where.pointer[: len(root.pointer)] == root.pointer:
                return root
        return Location(where.source)

    def _names_in(self, root: Location) -> _Names:
        if root not in self._names:
            self._names[root] = _names_at(root)
        return self._names[root]

    @cached_property
    def _identified(self) -> dict[str, list[Location]]:
        found: dict[str, list[Location]] = {}
        for path in self._files.schema_candidates():
            with suppress(FindingsError):  # reported by whatever picks the file up
                for resource, uri in self._names_in(Location(self._files.peek(path))).bases.items():
                    found.setdefault(uri, []).append(resource)
        return found

    def resolve(self, reference: str, where: Location) -> Location:
        """`where` is the reference's own place. Raises `FindingsError`."""
        uri, _, fragment = reference.partition("#")
        holder = Location(where.source, where.pointer[:-1])
        if self._ignores_its_id(holder):
            with suppress(FindingsError):  # some validators honour the `$id` all the same, and schemas rely on that
                return self.follow(self._resource(uri, where, holder), fragment, where)
        return self.follow(self._resource(uri, where, where), fragment, where)

    def _ignores_its_id(self, holder: Location) -> bool:
        """Up to draft-07, an `$id` beside a `$ref` does nothing. A document's own still says where the document is."""
        written = value_of(holder)
        has_both = isinstance(written, dict) and "$ref" in written and ("$id" in written or "id" in written)
        return has_both and holder != self.root_of(holder) and self.draft_at(holder) in REFERENCE_STANDS_ALONE

    def draft_at(self, where: Location) -> str | None:
        """Gives the draft that the nearest schema around a place declares."""
        root = self.root_of(where)
        node = value_of(root)
        draft = draft_of(node)
        for step in where.pointer[len(root.pointer) :]:
            node = node[step]
            draft = draft_of(node) or draft
        return draft

    def dynamic_anchors_around(self, where: Location) -> Mapping[str, Location]:
        """Gives those of the resource that a schema is, or else lies in."""
        names = self._names_in(self.root_of(where))
        return names.dynamic_anchors.get(names.resource_of(where), {})

    def overrides_an_anchor(self, places: Iterable[Location]) -> bool:
        """Says whether the documents of these places declare a dynamic anchor more than once."""
        documents = map(self._names_in, set(map(self.root_of, places)))
        declared = [name for names in documents for anchors in names.dynamic_anchors.values() for name in anchors]
        return len(declared) > len(set(declared))

    def _resource(self, uri: str, where: Location, inside: Location) -> Location:
        """The base is that of the resource around `inside`."""
        root = self.root_of(where)
        if uri and not self._under_an_id(inside, root) and (file := self._file_beside(uri, where)):
            with suppress(FindingsError):
                # Without this shortcut every schema with a shared type would be searched for identifiers.
                return Location(self._files.document(file))
        names = self._names_in(root)
        resource = names.resource_of(Location(inside.source, inside.pointer[:-1]))
        if not uri:
            return resource
        absolute = _join(names.bases.get(resource, ""), uri)
        if own := next((one for one, own_uri in names.bases.items() if own_uri == absolute), None):
            return own
        file = self._file_beside(uri, where)
        holders = self._holders(absolute, where)
        if not holders and not file:
            spellings = (_SUFFIX.sub("", absolute) + suffix for suffix in ("", ".json", ".yaml", ".yml"))
            holders = [one for other in spellings for one in self._holders(other, where)]
        holders = [holder for holder in holders if holder.file == file] or holders
        if len({holder.file for holder in holders}) > 1:
            message = "`{uri}` is the `$id` of both {one} and {other}."
            wording = Phrase(message, uri=uri, one=holders[0].file, other=holders[-1].file)
            raise FindingsError.at(where, "ambiguous-reference", wording, "Give each schema its own `$id`.")
        if holders:
            self._files.document(holders[0].file)
            return holders[0]
        return Location(self._files.document(file or locate(self._files, where, unquote(uri))))

    def _holders(self, uri: str, where: Location) -> list[Location]:
        return self._files.homes.in_reach(where.file, self._identified.get(uri, ()))

    @staticmethod
    def _under_an_id(where: Location, root: Location) -> bool:
        node = value_of(root)
        for step in where.pointer[len(root.pointer) :]:
            if isinstance(node, dict) and isinstance(node.get("$id", node.get("id")), str):
                return True
            node = node[step]
        return False

    def _file_beside(self, uri: str, where: Location) -> str | None:
        written = unquote(re.sub(r"^file:(//)?", "", uri))
        path = None if "://" in written else relative_to(where, written)
        is_file = path and _SUFFIX.search(path.lower()) and self._files.homes.share_one(where.file, path)
        return self._files.find(path) if path and is_file else None

    def follow(self, resource: Location, fragment: str, where: Location) -> Location:
        """Gives the part of a resource that a pointer or an anchor names."""
        fragment = unquote(fragment)
        if not fragment or fragment == "/":
            return resource
        root = self.root_of(resource)
        if not fragment.startswith("/"):
            anchors = self._names_in(root).anchors
            if (resource, fragment) in anchors:
                return anchors[resource, fragment]
            remedy = did_you_mean(fragment, (name for _, name in anchors), "A pointer starts with `#/`.")
            message = "{file} has no anchor `{anchor}`."
            raise FindingsError.at(where, "dangling-reference", message, remedy, file=resource.file, anchor=fragment)
        try:
            return self._point(resource, fragment, where)
        except FindingsError:
            if resource == root:
                raise
            return self._point(root, fragment, where)  # bundlers often ignore nested identifiers

    def _point(self, target: Location, pointer: str, where: Location) -> Location:
        node = value_of(target)
        for escaped in pointer.split("/")[1:]:
            name = escaped.replace("~1", "/").replace("~0", "~")
            is_key = isinstance(node, dict) and name in node
            steps: Mapping[str, str | int] = {name: name} if is_key else self._steps_of(target)
            if name not in steps:
                message = "`#{pointer}` points at nothing in {file}: there is no `{name}`."
                if target not in self._spellings:
                    self._spellings[target] = NameIndex(steps)
                remedy = did_you_mean(name, self._spellings[target].like(name), "Correct the pointer.")
                wording = Phrase(message, pointer=pointer, file=target.file, name=name)
                raise FindingsError.at(where, "dangling-reference", wording, remedy)
            node, target = node[steps[name]], target.at(steps[name])
        return target

    def _steps_of(self, holder: Location) -> Mapping[str, str | int]:
        """Gives each key or index of a value, by the way that a pointer spells it."""
        if holder not in self._steps:
            node = value_of(holder)
            keys = range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ()
            self._steps[holder] = {str(key): key for key in keys}
        return self._steps[holder]
