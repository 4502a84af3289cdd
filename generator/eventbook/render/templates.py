"""Finds and renders templates. A file in the repository's own `templates/` takes the place of the shipped one."""

import re
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from eventbook.files.document import decode
from eventbook.files.tree import FileTree
from eventbook.model.errors import FindingsError
from eventbook.model.rule_table import RULES
from eventbook.model.words import Phrase
from eventbook.render import escape

_PACKAGE = Path(__file__).resolve().parent.parent
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent.parent / "templates"
_FENCE_OR_BLANK_LINES = re.compile(r"\n(?:(`{3,}).*+(?:\n.*+)*?\n\1$|\n*(?=\n\n))", re.MULTILINE)
"""Both start with a line end, so the search skips from one line to the next."""


def _as_markdown(value: Any) -> str:
    """What a template prints is text, unless it is marked as Markdown."""
    if type(value) is escape.Markdown:
        return value
    return escape.NOT_STATED if value is None else escape.text(str(value))


def has_own_templates(tree: FileTree) -> bool:
    """Tells whether the repository has a page's template that differs from the shipped one."""
    shipped = {f"templates/{file.name}": file for file in TEMPLATES.glob("*.j2")}
    own = (path for path in shipped if tree.exists(path))
    return any(decode(path, tree.read(path)) != decode("", shipped[path].read_bytes()) for path in own)


class Templates:
    def __init__(self, tree: FileTree, filters: Mapping[str, Callable[..., Any]]) -> None:
        self._tree = tree
        self._jinja = self._environment_class()(
            loader=jinja2.FunctionLoader(self._load),
            undefined=jinja2.StrictUndefined,
            finalize=_as_markdown,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
            optimized=False,
        )
        self._jinja.filters.update(filters)

    def _overridden(self, name: str) -> bool:
        return self._tree.exists(f"templates/{name}")

    def source(self, name: str) -> str:
        path = f"templates/{name}"
        return decode(path, self._tree.read(path) if self._overridden(name) else (TEMPLATES / name).read_bytes())

    def _load(self, name: str) -> tuple[str, str, None] | None:
        if ".." in name.split("/") or not (self._overridden(name) or (TEMPLATES / name).is_file()):
            return None
        return self.source(name), f"templates/{name}", None

    def _environment_class(self) -> type[jinja2.Environment]:
        """A pull request's templates must not run code in CI. The shipped ones are spared the sandbox's cost."""
        return ImmutableSandboxedEnvironment if has_own_templates(self._tree) else jinja2.Environment

    def render(self, name: str, /, **values: Any) -> str:
        try:
            page = self._jinja.get_template(name).render(values)
        except FindingsError:
            raise
        except Exception as error:
            frames = [one for one in traceback.extract_tb(error.__traceback__) if one.filename.startswith("templates/")]
            if not frames or not self._jinja.sandboxed:
                raise
            file, line, remedy = frames[-1].filename, frames[-1].lineno or 1, RULES["template"].remedy
            wording = Phrase("The template failed: {cause}", cause=str(getattr(error, "message", None) or error))
            raise FindingsError.in_file(file, line, "template", wording, remedy) from None
        page = page.replace("\r\n", "\n").strip("\n")  # as pages are read, or this one would always be stale
        if "\n\n\n" in page:
            page = _FENCE_OR_BLANK_LINES.sub(lambda match: match[0] if match[1] else "", "\n" + page)[1:]
        return page + "\n"
