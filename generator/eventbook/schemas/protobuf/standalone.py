"""Copies .proto files so that protoc finds all their imports in one folder."""

import posixpath
from collections.abc import Mapping
from itertools import count

from eventbook.schemas.protobuf.compiled import ProtoFile
from eventbook.schemas.protobuf.sources import well_known


def import_names(files: Mapping[str, ProtoFile]) -> dict[str, str]:
    """Gives each imported file's path one name: the first that imports it, unless another file has that."""
    names: dict[str, str] = {}
    taken = set(well_known())
    for file in files.values():
        for written, other in file.imports.items():
            if other.file not in names:
                stem, suffix = posixpath.splitext(written)
                choices = (f"{stem}_{number}{suffix}" if number > 1 else written for number in count(1))
                names[other.file] = next(one for one in choices if one.casefold() not in taken)
                taken.add(names[other.file].casefold())
    return names


def text_with(file: ProtoFile, names: Mapping[str, str]) -> str:
    """Gives the text as it is written, unless one of its imports has been given another name."""
    renamed = {written: names[other.file] for written, other in file.imports.items() if names[other.file] != written}
    return file.scanned.with_imports(lambda name: renamed.get(name, name)) if renamed else file.text


def shared_copy(file: ProtoFile, notice: str) -> str:
    """Gives the text for a folder that holds a whole catalog's files, each under its `name`."""
    names = {other.file: other.name for other in file.imports.values()}
    # The empty line keeps the notice from becoming the comment of what follows.
    return f"// {notice}\n\n{text_with(file, names)}"
