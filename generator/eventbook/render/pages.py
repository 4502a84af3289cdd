"""Says which Markdown pages there are, and what each template is given."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from eventbook.model.catalog import Catalog
from eventbook.model.event import Event
from eventbook.model.resources import NAMED_KINDS
from eventbook.render.consumes import Consumes
from eventbook.render.graphs import Graphs
from eventbook.render.links import Links, PageNames
from eventbook.render.policies import Policies
from eventbook.render.register import Register
from eventbook.render.templates import Templates

_OVERVIEWS = {
    "index.md": "home.md.j2",
    "envelope.md": "envelope.md.j2",
    "fields.md": "explorer.md.j2",
    "lifecycle.md": "lifecycle.md.j2",
    "personal-data.md": "personal-data.md.j2",
    "producers.md": "producers.md.j2",
    "replay.md": "replay.md.j2",
    "events/index.md": "events.md.j2",
    **{f"{kind.folder}/index.md": f"{kind.folder}.md.j2" for kind in NAMED_KINDS},
}


def _changes(catalog: Catalog, old: Event, new: Event) -> Sequence[object]:
    from eventbook.evolution import changes_between  # only a catalog with a second version pays for the import

    return changes_between(old, new, catalog.settings.classifications)


def pages(catalog: Catalog, names: PageNames, templates: Templates) -> Iterator[tuple[str, Callable[[], str]]]:
    """Yields each page's path from the top of the site, and a function that renders it."""
    top, below = Links(catalog, names, ""), Links(catalog, names, "../")
    register = Register(catalog)
    render = partial(
        templates.render,
        catalog=catalog,
        graphs=Graphs(catalog, names),
        policies=Policies(catalog),
        consumed=Consumes(catalog, below).of,
        register=register,
        personal_fields=register.personal_fields,
        changes=partial(_changes, catalog),
        links=below,
    )

    def page(template: str, **values: object) -> Callable[[], str]:
        return lambda: render(template, **values)

    for path, template in _OVERVIEWS.items():
        yield path, page(template, links=below if "/" in path else top)
    yield "llms.txt", page("llms.txt.j2", links=top)
    for name, versions in catalog.versions.items():
        yield f"{names.page('event', name)}.md", page("event.md.j2", name=name, versions=versions[::-1])
    for kind, things in catalog.resources.items():
        for name in names.slugs[kind]:
            yield f"{names.page(kind, name)}.md", page(f"{kind}.md.j2", **{kind: things[name]})
