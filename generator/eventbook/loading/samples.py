"""Finds the entry that each sample belongs to."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from eventbook.loading.contract_files import Files
from eventbook.model import paths
from eventbook.model.catalog import Stray
from eventbook.model.errors import FindingsError
from eventbook.model.event import Envelope, Sample
from eventbook.model.finding import Finding
from eventbook.model.grouping import grouped
from eventbook.model.location import Location, WholeFile
from eventbook.model.resources import SAMPLE_SUFFIXES
from eventbook.model.suggest import NameIndex, nearest
from eventbook.model.version import Version

_VERSION_SUFFIX = re.compile(r"[-_.]v[0-9]+(\.[0-9]+)*$")
NAMING = "Name it <the entry's stem>[.label].valid.json or .invalid.json, in samples/ beside the entry."


def stem_of(entry: str) -> str:
    """Gives an entry's path without `.event.yaml`."""
    return entry.rsplit(".", 2)[0]


@dataclass
class Samples:
    by_entry: dict[str, list[Sample]] = field(default_factory=dict)
    strays: list[Stray] = field(default_factory=list)
    faults: list[Finding] = field(default_factory=list)


def read_samples(files: Files, entries: Mapping[str, Version | None], envelope: Envelope | None) -> Samples:
    """`entries` maps each entry's file to its version, or to `None` if it could not be read."""
    by_stem = grouped((_VERSION_SUFFIX.sub("", stem_of(entry).lower()), entry) for entry in entries)
    by_stem |= {stem: [entry] for entry in entries if _VERSION_SUFFIX.search(stem := stem_of(entry).lower())}
    found = Samples()
    by_folder = cache(lambda: grouped(posixpath.split(stem_of(entry)) for entry in entries))  # only for an orphan
    stems_in = cache(lambda folder: NameIndex(by_folder().get(folder, ())))
    for file in files.paths:
        if not file.lower().endswith(SAMPLE_SUFFIXES):
            continue
        files.used.add(file)
        folder, _, name = file.rpartition("/")
        beside, _, samples_folder = folder.rpartition("/")
        *words, validity, _ = name.split(".")
        stems = ((f"{beside}/{'.'.join(words[:end])}".lower(), end) for end in range(len(words), 0, -1))
        stem, end = next((pair for pair in stems if pair[0] in by_stem), ("", 0))
        if samples_folder.lower() != "samples":
            found.strays.append(Stray("sample", file, "It is not in a samples/ folder.", NAMING))
            continue
        if not stem:
            found.strays.append(_orphan(file, stems_in(beside)))
            continue
        try:
            sample = _read(files, file, ".".join(words[end:]), valid=validity.lower() == "valid")
        except FindingsError as error:
            found.faults += error.findings
            continue
        owners = by_stem[stem]
        if len(owners) > 1:
            stated = paths.value_at(sample.data, envelope.version) if envelope and envelope.version else None
            version = Version.in_message(stated)
            exact = [entry for entry in owners if stem_of(entry).lower() == stem]
            owners = [entry for entry in owners if version and entries[entry] == version] or exact
        if owners:
            found.by_entry.setdefault(owners[0], []).append(sample)
        else:
            cause = "Its event has several versions, and neither its name nor its envelope names one of them."
            found.strays.append(Stray("sample", file, cause, NAMING))
    return found


def _read(files: Files, file: str, label: str, *, valid: bool) -> Sample:
    try:
        document = files.document(file)
    except FindingsError as error:
        fault = error.findings[0]
        if valid or fault.rule not in ("syntax", "duplicate-key"):
            raise
        where = Location(WholeFile(file, line=fault.line or 1))
        return Sample(where, label, valid, None, fault.message, files.tree.read(file))
    return Sample(Location(document), label, valid, document.data)


def _orphan(file: str, stems: NameIndex) -> Stray:
    """`stems` are those of the entries beside its samples/ folder."""
    name = posixpath.basename(file).split(".")[0]
    near = nearest(name, stems.like(name))
    remedy = f"Start its name with `{near}`." if near else NAMING
    return Stray("sample", file, "No entry beside its folder has its stem.", remedy)
