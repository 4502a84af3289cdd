"""Compiles many files in as few calls of protoc as they allow, and keeps each file's faults to itself."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from google.protobuf.descriptor import FileDescriptor
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import DecodeError

from eventbook.model.errors import FindingsError
from eventbook.model.finding import Finding
from eventbook.model.graph import reached
from eventbook.model.words import Phrase
from eventbook.schemas.protobuf.compiled import Compiled, ProtoFile
from eventbook.schemas.protobuf.declarations import messages_in
from eventbook.schemas.protobuf.protoc import Complaint, Protoc, protoc_over
from eventbook.schemas.protobuf.reprinted import with_reservations_apart
from eventbook.schemas.protobuf.sources import Scanned, scan, well_known

UNREAD = "unread-schema"
_MOST_COMPLAINTS = 20
_STAGED = re.compile(r"\bstaged_[0-9]+\.proto")
_ECHO = re.compile(r'Import ".*" was not found or had errors\.')


class Unit(NamedTuple):
    """A unit is a file's text, and the path that each of its imports leads to, apart from the well-known ones."""

    scanned: Scanned
    imports: Mapping[str, str]
    name: str


def fault(file: str, line: int, wording: Phrase, remedy: str | None = None) -> Finding:
    return Finding(UNREAD, "error", wording, remedy, file, line)


def compile_texts(texts: Mapping[str, str], main: str | None = None) -> Compiled:
    """Compiles `main`, or else the first text. Each key is the name that imports its text. Raises `FindingsError`."""
    main = next(iter(texts)) if main is None else main
    units = {}
    for name, text in texts.items():
        scanned = scan(with_reservations_apart(text.removeprefix("\ufeff")))
        imports = {one.name: one.name for one in scanned.imports if one.name not in well_known()}
        units[name] = Unit(scanned, {written: path for written, path in imports.items() if path in texts}, name)
    result = compile_units(units, [main])[main]
    if not isinstance(result, Compiled):
        raise FindingsError(result)
    return result


def compile_units(units: Mapping[str, Unit], roots: Iterable[str]) -> dict[str, Compiled | Sequence[Finding]]:
    """Gives each of `roots` compiled, or else what is wrong with it and with the files that it imports."""
    needs = {root: reached([root], lambda path: units[path].imports.values(), str) for root in roots}
    compilation = _Compilation({path: units[path] for paths in needs.values() for path in paths})
    try:
        with protoc_over(compilation.staged_texts()) as protoc:
            for batch in _batches(needs, lambda path: units[path].scanned.names):
                compilation.run(protoc, batch)
    except OSError as error:
        wording = Phrase("protoc could not be run: {cause}.", cause=error.strerror or error)
        remedy = "It needs to start Python, and a temporary folder to write in, which TMPDIR can name."
        return {root: [fault(root, 1, wording, remedy)] for root in needs}
    return compilation.results


def _batches(needs: Mapping[str, Sequence[str]], names_in: Callable[[str], Sequence[str]]) -> list[list[str]]:
    """Within one call a name has one definition, so two versions of a message go into different calls."""
    batches: list[tuple[list[str], dict[str, str]]] = []
    first_with: dict[tuple[str, str], int] = {}
    after_last_with: dict[str, int] = {}
    for root, paths in needs.items():
        defined = {name: path for path in reversed(paths) for name in names_in(path)}
        # Trying every batch would be quadratic where a thousand files each declare an `Event`.
        at = max((first_with.get(one, after_last_with.get(one[0], 0)) for one in defined.items()), default=0)
        while at < len(batches) and any(batches[at][1].get(name, path) != path for name, path in defined.items()):
            at += 1
        if at == len(batches):
            batches.append(([], {}))
        batches[at][0].append(root)
        batches[at][1].update(defined)
        for name, path in defined.items():
            first_with.setdefault((name, path), at)
            after_last_with[name] = max(at + 1, after_last_with.get(name, 0))
    return [roots for roots, _ in batches]


def _decode_json_names(file: FileDescriptor) -> list[str]:
    """An escape can put any bytes into a `json_name`, which the runtime decodes only when it is asked for it."""
    return [field.json_name for message in messages_in(file) for field in message.fields]


class _Compilation:
    """Each file is staged under a made-up name, which the imports that lead to it are given too.

    So one import name may lead to different files, and two names to the same file, whatever characters a path has.
    """

    def __init__(self, units: Mapping[str, Unit]) -> None:
        self._units = units
        self._staged = {path: f"staged_{index}.proto" for index, path in enumerate(units)}
        self._paths = {name: path for path, name in self._staged.items()}
        self._files: dict[str, ProtoFile] = {}
        self.results: dict[str, Compiled | Sequence[Finding]] = {}

    def staged_texts(self) -> dict[str, str]:
        def text_of(unit: Unit) -> str:
            return unit.scanned.with_imports(lambda name: self._staged.get(unit.imports.get(name, ""), name))

        return {self._staged[path]: text_of(unit) for path, unit in self._units.items()}

    def run(self, protoc: Protoc, roots: Sequence[str]) -> None:
        """protoc gives nothing if any file is faulty, so a batch that fails is halved until that file is alone."""
        descriptors, complaints = protoc.compile([self._staged[root] for root in roots])
        pooled: dict[str, FileDescriptor] = {}
        complaints = complaints or self._fill(pooled, descriptors)
        if not complaints:
            self.results |= {root: Compiled(self._files[root], pooled) for root in roots}
        elif len(roots) > 1:
            self.run(protoc, roots[: len(roots) // 2])
            self.run(protoc, roots[len(roots) // 2 :])
        else:
            self.results[roots[0]] = self._findings(roots[0], complaints)

    def _fill(self, pooled: dict[str, FileDescriptor], descriptors: Sequence[bytes]) -> list[Complaint]:
        pool = DescriptorPool()
        for descriptor in descriptors:
            staged = ""
            try:
                proto = FileDescriptorProto.FromString(descriptor)
                staged = proto.name
                added = self._add(pool, proto, descriptor)
                pooled[added.name] = added
            except (DecodeError, TypeError, ValueError) as error:  # protoc takes more than the runtime does
                return [Complaint(staged, 1, str(error), "Protobuf's runtime refuses this file: {cause}.")]
        return []

    def _add(self, pool: DescriptorPool, proto: FileDescriptorProto, with_positions: bytes) -> FileDescriptor:
        proto.ClearField("source_code_info")
        path = self._paths.get(proto.name)
        if path:
            proto.name = path
            for names in (proto.dependency, proto.option_dependency):
                names[:] = [self._paths.get(name, name) for name in names]
        bare = proto.SerializeToString()
        added: FileDescriptor = pool.AddSerializedFile(bare)
        if path and path not in self._files:
            unit = self._units[path]
            if "\\" in unit.scanned.text:
                _decode_json_names(added)
            imports = {name: self._files[other] for name, other in unit.imports.items() if other in self._files}
            proto = FileDescriptorProto.FromString(bare)  # the other one keeps the memory of what was cleared
            self._files[path] = ProtoFile(unit.scanned, proto, imports, unit.name, with_positions)
        return added

    def _findings(self, root: str, complaints: Sequence[Complaint]) -> list[Finding]:
        """Gives the first complaint on each line of the first faulty file. The others follow from these."""
        own = [one for one in complaints if one.file in self._paths] or complaints
        causes = [one for one in own if not _ECHO.fullmatch(one.cause)] or own
        found: dict[int, Finding] = {}
        for file, line, cause, template in causes:
            if file == causes[0].file and line not in found and len(found) < _MOST_COMPLAINTS:
                said = _STAGED.sub(lambda name: self._paths.get(name[0], name[0]), cause)
                found[line] = fault(self._paths.get(file, root), line, Phrase(template, cause=said))
        return list(found.values())
