"""Reads a member's own catalog.yaml, which does little but name its hub."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from eventbook.files.document import read_document
from eventbook.files.tree import FileTree
from eventbook.loading.forms import read_form
from eventbook.loading.remotes import links_in
from eventbook.model.errors import FindingsError
from eventbook.model.finding import Finding
from eventbook.model.location import Location
from eventbook.model.members import MEMBER_KEYS, Hub, in_copy
from eventbook.model.resources import SETTINGS, extensions, settings_files
from eventbook.model.words import Phrase, listed


class NamedHub(NamedTuple):
    hub: Hub
    settings: Mapping[str, Any]
    """These are all the values in the member's own catalog.yaml."""
    location: Location

    def faults(self) -> Iterator[Finding]:
        """Gives the settings that are the hub's, at the path that the file would have there."""
        for key in self.settings.keys() - {*MEMBER_KEYS, *extensions(self.settings)}:
            wording, where = Phrase("Only the hub can set `{key}`.", key=key), self.location.at(key)
            remedy = "Remove it, and propose it in the hub's catalog.yaml."
            yield Finding("not-its-own", "error", wording, remedy, in_copy(self.hub.member, where.file), where.line)


def named_hub(own: FileTree, files: Iterable[str]) -> NamedHub | None:
    """Reads no file but catalog.yaml, which is looked for among `files`."""
    files = settings_files(files)
    for document in (read_document(own, file) for file in files):
        form, where = read_form(document, SETTINGS.name), Location(document)
        if hub := links_in(form, where).hub:
            if len(files) > 1:
                message = "The catalog is declared twice: in {files}."
                raise FindingsError.at(where, "declared-twice", message, "Delete one.", files=listed(files))
            return NamedHub(hub, form, where)
    return None
