"""A schema in a language that eventbook does not read is shown as source, and never passes a check."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from eventbook.model.errors import FindingsError
from eventbook.model.field import Field
from eventbook.model.finding import Finding
from eventbook.model.graph import reached
from eventbook.model.location import Location, WholeFile
from eventbook.model.schema import Embedded, Incompatibility, Remark, Schema, Violation
from eventbook.model.words import Phrase
from eventbook.schemas.files import CatalogFiles, Reader, Request, relative_to

_NAMES_A_FILE = re.compile(
    r"""\b(?:import(?:[ \t]+(?:public|weak|idl|protocol|schema))?|include|schemaLocation[ \t]*=)"""
    r"""\s*["']([^"'\n]{1,1000})["']"""
)


def included_names(text: str) -> list[str]:
    return list(dict.fromkeys(_NAMES_A_FILE.findall(text)))


class OpaqueSchema(Schema):
    def __init__(
        self, language: str, file: str, fragment: str, texts: Mapping[str, str], faults: Sequence[Finding]
    ) -> None:
        """`texts` holds the file and those that it includes."""
        self.language = language
        self.location = Location(WholeFile(file, texts[file]))
        self.source_text = texts[file]
        self.faults = faults
        self._files = texts.keys()
        self._content = language, fragment, [text.rstrip() for text in texts.values()]

    @property
    def dependencies(self) -> Collection[str]:
        return self._files - {self.location.file}

    @property
    def _reason(self) -> Phrase:
        if self.faults:
            return Phrase("its {name} cannot be read", name=self.language)
        return Phrase("eventbook does not read {name}", name=self.language)

    def flatten(self, root: str = "") -> Sequence[Field]:
        return ()

    def violations(self, message: Any) -> list[Violation]:
        return [Violation("", f"cannot be checked, since {self._reason}")]

    def embed(self) -> Embedded:
        # Not under a `schemaFormat`: a tool's plug-in would then parse text that nothing has checked or bundled.
        return Embedded({"x-schema-language": self.language, "x-schema-source": self.source_text}, {})

    def identical(self, other: Schema) -> bool:
        return isinstance(other, OpaqueSchema) and self._content == other._content

    def tolerant(self, open_enums: Collection[str] = ()) -> Schema:
        return self

    def incompatibilities(
        self, writer: Schema, samples: Iterable[Any] = (), *, examples: bool = True
    ) -> list[Incompatibility]:
        if self.identical(writer):
            return []
        return [Incompatibility("incomparable", "", self._reason)]

    def remarks(self, root: str = "") -> Sequence[Remark]:
        return ()


@dataclass(frozen=True)
class OpaqueReader(Reader):
    language: str
    files: CatalogFiles

    def read(self, request: Request, needs: Sequence[str] = (), faults: Sequence[Finding] = ()) -> OpaqueSchema:
        """Reads the files that it includes too, since a change to one of those is a change to the schema.

        A language's own reader that has failed gives its `faults`, and the files that it knows the schema `needs`.
        """
        texts = {one: self.files.text(one) for one in (*reached([request.file], self._included, str), *needs)}
        return OpaqueSchema(self.language, request.file, request.fragment, texts, faults)

    def _included(self, file: str) -> list[str]:
        """The compiler's search path is not known, so any folder may be on it. Those above the file come first."""
        starts = [Location(WholeFile(start, "")) for start in (file, *map(str, PurePosixPath(file).parents[:-1]))]
        found = []
        for name in included_names(self.files.text(file)):
            tried = (relative_to(start, name.lstrip("/")) for start in starts)
            at_home = (path for path in tried if path and self.files.homes.share_one(file, path))
            found += list(filter(None, map(self.files.find, at_home))) or self._elsewhere(file, name)
        return found

    def _elsewhere(self, file: str, name: str) -> list[str]:
        """A remote address may be mapped to a local copy, which then has the address's last step as its name."""
        steps = [step for step in PurePosixPath(name.replace("\\", "/").lstrip("/")).parts if step != ".."]
        ending = "/" + "/".join(steps[-1:] if "://" in name else steps)
        alike = (path for path in self.files.paths if path.endswith(ending) and self.files.homes.share_one(file, path))
        return list(filter(self._is_text, alike))

    def _is_text(self, path: str) -> bool:
        """A file that only may be meant does not keep the catalog from loading."""
        try:
            self.files.peek_text(path)
        except FindingsError:
            return False
        return True
