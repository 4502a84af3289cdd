"""Finds the files that a .proto imports: from its folder, from those above it, and then from `protoPaths`."""

import posixpath
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import PurePosixPath

from eventbook.model.errors import FindingsError
from eventbook.model.finding import Finding
from eventbook.model.graph import reached
from eventbook.model.grouping import grouped
from eventbook.model.members import in_copy
from eventbook.model.resources import CONTRACTS
from eventbook.model.words import Phrase
from eventbook.schemas.files import CatalogFiles
from eventbook.schemas.protobuf.compiler import Unit, fault
from eventbook.schemas.protobuf.sources import scan, well_known

_PUBLISHED = {
    "google/protobuf/": None,
    "google/": "buf.build/googleapis/googleapis",
    "buf/validate/": "buf.build/bufbuild/protovalidate",
    "validate/": "buf.build/envoyproxy/protoc-gen-validate",
    "protoc-gen-openapiv2/": "buf.build/grpc-ecosystem/grpc-gateway",
}
"""People often import these, and take them for a part of Protobuf. Each is a module that `buf export` copies."""


class Imports:
    """Reads each file once. No file counts as used until the reader says so."""

    def __init__(self, files: CatalogFiles, search_paths: Sequence[str]) -> None:
        self._files, self._search_paths = files, search_paths
        self.units: dict[str, Unit] = {}
        self.faults: dict[str, list[Finding]] = {}
        """Holds what is wrong with each file, as far as that shows before protoc runs."""
        self.copies: dict[str, list[str]] = {}
        """Holds the catalog's own copies of the well-known types that each file imports. protoc's are used."""
        self._found: dict[tuple[str, str], list[str]] = {}
        self._by_name: dict[str, list[str]] | None = None

    def closure(self, file: str) -> list[str]:
        """Gives the file, and all that it imports at any depth."""
        return reached([file], self._imported_by, str)

    def _imported_by(self, file: str) -> Sequence[str]:
        if file not in self.faults:
            self.faults[file], self.copies[file] = [], []
            try:
                self.units[file] = self._read(file)
            except FindingsError as error:
                self.faults[file] += error.findings
        return list(self.units[file].imports.values()) if file in self.units else ()

    def _read(self, file: str) -> Unit:
        scanned = scan(self._files.peek_text(file))
        imports = {}
        for one in scanned.imports:
            is_plain = all(part not in ("", ".", "..") for part in one.name.split("/")) and "\\" not in one.name
            candidates = self._candidates(file, one.name) if is_plain else ()
            found = next((path for path in candidates if path != file), None)
            if one.name in well_known():
                self.copies[file] += filter(None, [found])
            elif found:
                imports[one.name] = found
            elif is_plain:
                wording = Phrase("The import `{name}` names no file.", name=one.name)
                self.faults[file].append(fault(file, scanned.line_of(one), wording, self._remedy(file, one.name)))
            else:
                wording = Phrase("protoc refuses the import `{name}`, which is not a plain path.", name=one.name)
                remedy = "Write the path from a folder above this file or in `protoPaths`, with `/` and without `..`."
                self.faults[file].append(fault(file, scanned.line_of(one), wording, remedy))
        return Unit(scanned, imports, self._name_of(file))

    def _name_of(self, file: str) -> str:
        """Gives its path from the first of the catalog's roots that leads to it, and to no other file before it."""
        roots = [*self._search_paths, CONTRACTS, "."]
        for index, root in enumerate(roots):
            name = file.removeprefix(f"{root}/")
            earlier = (posixpath.normpath(f"{other}/{name}") for other in roots[:index])
            if (name != file or root == ".") and name not in well_known() and not any(map(self._files.find, earlier)):
                return name
        return f"{sha256(file.encode(errors='replace')).hexdigest()[:8]}/{file}"

    def _candidates(self, file: str, name: str) -> Sequence[str]:
        key = posixpath.dirname(file), name
        if key not in self._found:
            tried = (posixpath.normpath(f"{root}/{name}") for root in self._roots(file))
            allowed = (one for one in tried if self._files.homes.member_of(one) in (None, self._member(file)))
            is_proto = name.lower().endswith(".proto") and name.isprintable()
            self._found[key] = list(filter(None, map(self._files.find, allowed))) if is_proto else []
        return self._found[key]

    def _member(self, file: str) -> str | None:
        return self._files.homes.member_of(file)

    def _roots(self, file: str) -> Iterator[str]:
        """A member looks in its own files, and reaches the hub's only through the hub's `protoPaths`."""
        member = self._member(file)
        folders = map(str, PurePosixPath(file).parents)
        yield from (one for one in folders if self._member(f"{one}/") == member)
        if member:
            yield from (in_copy(member, one) for one in self._search_paths if f"{one}/".startswith(f"{CONTRACTS}/"))
        yield from self._search_paths

    def _remedy(self, file: str, name: str) -> str:
        if self._by_name is None:
            self._by_name = grouped((posixpath.basename(path), path) for path in self._files.paths)
        settings = "the hub's catalog.yaml" if self._member(file) else "catalog.yaml"
        alike = (one for one in self._by_name.get(posixpath.basename(name), ()) if one.endswith(f"/{name}"))
        if near := next((one for one in alike if self._files.homes.share_one(file, one)), None):
            folder = posixpath.relpath(self._files.homes.as_own(near).removesuffix(name), CONTRACTS)
            return f"Add `{folder}` to `protoPaths` in {settings}."
        if module := next((module for start, module in _PUBLISHED.items() if name.startswith(start)), None):
            return (
                f"Only google/protobuf/ comes with eventbook. Run `buf export {module} -o contracts/third_party`, "
                f"or copy the file there, and add `protoPaths: [third_party]` to {settings}."
            )
        return f"Correct it, or add the folder that its path starts from to `protoPaths` in {settings}."
