"""llms.txt links to the Markdown pages beside it. In a built site, those links must lead to the HTML."""

import re
from pathlib import Path
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File

LLMS = "llms.txt"
_PAGE = re.compile(r"(?<=\]\()[^\s():#]+\.md(?=[)# ])")


def with_built_links(content: bytes, config: MkDocsConfig) -> bytes:
    def address(page: re.Match[str]) -> str:
        return File(unquote(page[0]), config.docs_dir, config.site_dir, config.use_directory_urls).url

    return _PAGE.sub(address, content.decode()).encode()


class LlmsLinks(BasePlugin):  # type: ignore[no-untyped-call, type-arg]
    """MkDocs copies llms.txt as it is, so this converts the copy."""

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        file = Path(config.site_dir, LLMS)
        if file.is_file():  # `exclude_docs` may leave it out
            file.write_bytes(with_built_links(file.read_bytes(), config))
