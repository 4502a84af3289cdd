"""Shows MkDocs the files of site/ as they will be, before any of them is generated."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel, file_sort_key, set_exclusions

from eventbook.render.marker import SITE


def _is_served(file: File) -> bool:
    return file.inclusion is not InclusionLevel.EXCLUDED


class PartlyLoaded(Mapping[str, bytes]):
    """These are the generated files of a catalog that is right for one page. Any other page loads the rest first."""

    def __init__(self, site: Mapping[str, bytes], page: str, whole: Callable[[], Mapping[str, bytes]]) -> None:
        self._site, self._page, self._whole = site, page, cache(whole)

    def __getitem__(self, path: str) -> bytes:
        if path != self._page and not path.startswith(f"{SITE}/assets/"):  # no asset depends on a schema
            self._site = self._whole()
        return self._site[path]

    def __contains__(self, path: object) -> bool:
        return path in self._site

    def __iter__(self) -> Iterator[str]:
        return iter(self._site)

    def __len__(self) -> int:
        return len(self._site)


class GeneratedFile(File):
    def __init__(self, path: str, config: MkDocsConfig, site: Mapping[str, bytes]) -> None:
        super().__init__(path, config.docs_dir, config.site_dir, config.use_directory_urls)
        self._site = site

    @cached_property
    def content_bytes(self) -> bytes:
        return self._site[f"{SITE}/{self.src_uri}"]

    @cached_property
    def content_string(self) -> str:
        return self.content_bytes.decode()


class DraftFiles(Files):
    """A generated file joins it only when something asks for it, so a page costs the same in a catalog of any size."""

    def __init__(
        self, config: MkDocsConfig, site: Mapping[str, bytes], own: Iterable[str], of_the_theme: Iterable[File]
    ) -> None:
        """`own` has the paths, from the repository's root, of the files that a person put in site/."""
        self._config, self._site = config, site
        paths = (path.removeprefix(f"{SITE}/") for path in own if path not in site)
        own_files = [File(path, config.docs_dir, config.site_dir, config.use_directory_urls) for path in paths]
        listed = [*of_the_theme, *sorted(own_files, key=file_sort_key)]
        set_exclusions(listed, config)
        super().__init__(listed)
        self._by_destination = {file.dest_uri: file for file in listed if _is_served(file)}
        for file in filter(_is_served, own_files):
            if self.source_of(file.dest_uri) is not file:  # as a README.md gives way to the index.md beside it
                self.remove(file)
        if config.nav is None:  # the menu is then made from all the pages
            for path in site:
                self.get_file_from_path(path.removeprefix(f"{SITE}/"))

    def get_file_from_path(self, path: str) -> File | None:
        if path not in self.src_uris and f"{SITE}/{path}" in self._site:
            file = GeneratedFile(path, self._config, self._site)
            set_exclusions([file], self._config)
            self.append(file)
        return super().get_file_from_path(path)

    def source_of(self, destination: str) -> File | None:
        """Gives the file that becomes that path of the built site."""
        stem = destination.removesuffix(".html")
        found = map(self.get_file_from_path, (destination, f"{stem}.md", f"{stem.removesuffix('/index')}.md"))
        generated = (one for one in found if isinstance(one, GeneratedFile) and _is_served(one))
        return next((one for one in generated if one.dest_uri == destination), self._by_destination.get(destination))
