"""Says where each thing's page is, and links to it."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from urllib.parse import quote

from eventbook.model.catalog import Catalog
from eventbook.model.event import Event, Replacement, Subscription
from eventbook.model.flow import Step
from eventbook.model.location import Location
from eventbook.model.members import folder_name
from eventbook.model.person import Person
from eventbook.model.resources import EVENT, NAMED_KINDS, TOPIC
from eventbook.model.version import labelled
from eventbook.render import escape
from eventbook.render.contacts import contact
from eventbook.render.escape import NOT_STATED, Markdown, code
from eventbook.render.mentions import linker
from eventbook.render.names import unique_slugs
from eventbook.schemas.languages import standalone_suffix

_FOLDERS = {EVENT.name: "events"} | {kind.name: kind.folder for kind in NAMED_KINDS}
_NOT_IN_TOOLTIP = re.compile(r"[^\w .:/-]")


class PageNames:
    """Gives each resource its place in the site. A `kind` is a name from `model/resources.py`."""

    def __init__(self, catalog: Catalog) -> None:
        names = {EVENT.name: catalog.versions, **catalog.resources, TOPIC.name: catalog.stated_topics}
        self.slugs = {kind: unique_slugs(names[kind]) for kind in names}

    def page(self, kind: str, name: str) -> str:
        """Gives a page's path from the top of the site, without `.md`."""
        return f"{_FOLDERS[kind]}/{self.slugs[kind][name]}"

    def schema_files(self, event: Event) -> Mapping[str, Callable[[str], str]]:
        """Gives the copy of its schema, and then any that this imports. Each value takes a notice, and gives text."""
        schema = event.message
        if schema is None:
            return {}
        if suffix := standalone_suffix(schema):
            return {f"schemas/{self.slugs['event'][event.type]}.v{event.version}{suffix}": schema.standalone_text}
        return {f"schemas/{schema.language.lower()}/{name}": text for name, text in schema.shared_files().items()}

    def schema_file(self, event: Event) -> str | None:
        return next(iter(self.schema_files(event)), None)


class Links:
    """Makes the links of pages at one depth. A missing name gives "not stated"."""

    def __init__(self, catalog: Catalog, names: PageNames, top: str) -> None:
        self._catalog = catalog
        self._names = names
        self._top = top
        self.to, self.version, self._joined = cache(self._to), cache(self._version), cache(self._join)
        self.mention = linker(catalog, lambda kind, name: f"{top}{names.page(kind, name)}.md")

    def _to(self, kind: str, name: str | None) -> Markdown:
        return self._link(kind, name, ".md", name, self._title(kind, name)) if name else NOT_STATED

    def _title(self, kind: str, name: str) -> str | None:
        thing = self._catalog.versions[name][-1] if kind == EVENT.name else self._catalog.resources[kind][name]
        return thing.title

    def _version(self, event: Event) -> Markdown:
        title = event.title and labelled(event.title, event.version)
        return self._link(EVENT.name, event.type, f".md#v{event.version}", event.label, title)

    def _link(self, kind: str, name: str, ending: str, label: str, title: str | None = None) -> Markdown:
        """Under a title, the real name is the link's tooltip, where the script's filters find it."""
        if name not in self._names.slugs[kind]:  # a topic that nobody stated
            return Markdown(escape.text(label))
        address = f"{self._top}{self._names.page(kind, name)}{ending}"
        if not title or title == label:
            return Markdown(f"[{escape.text(label)}]({address})")
        tooltip = _NOT_IN_TOOLTIP.sub(lambda match: f"&#{ord(match[0])};", escape.printable(label))
        return Markdown(f'[{escape.text(title)}]({address} "{tooltip}")')

    def built(self, kind: str, name: str) -> Markdown:
        """Links from llms.txt, under the real name and not the title. A build converts the address."""
        return self._link(kind, name, ".md", name)

    def each(self, kind: str, names: Iterable[str], otherwise: str = NOT_STATED, between: str = ", ") -> Markdown:
        return self._joined(kind, tuple(names), otherwise, between)

    def _join(self, kind: str, names: tuple[str, ...], otherwise: str, between: str) -> Markdown:
        return Markdown(between.join([self.to(kind, name) for name in dict.fromkeys(names)]) or otherwise)

    def lines(self, kind: str, names: Iterable[str]) -> Markdown:
        return self.each(kind, names, between="<br>")

    def topic(self, event: Event) -> Markdown:
        return self.to(TOPIC.name, event.topic if event.topic_stated else None)

    def person(self, person: Person) -> Markdown:
        """The name of one of the catalog's teams stands for that team."""
        name = self.to("team", person.name) if person.name in self._catalog.teams else contact(person.name)
        role = f" ({escape.inline(person.role)})" if person.role else ""
        return Markdown(", ".join([name + role, *(contact(one, briefly=True) for one in person.contacts)]))

    def people(self, people: Iterable[Person]) -> Markdown:
        return Markdown("<br>".join(map(self.person, people)))

    def named(self, wanted: Replacement | Subscription) -> Markdown:
        """Links to an event that an entry or a service names, which may not exist."""
        name = wanted.type if isinstance(wanted, Replacement) else wanted.event
        found = self._catalog.find(name, wanted.version)
        if not found:
            return Markdown(f"{escape.text(labelled(name, wanted.version))} (not in the catalog)")
        return self.to("event", name) if len(found) > 1 else self.version(found[0])

    def step(self, step: Step) -> Markdown:
        """Links to what a flow's step stands for, which may not exist."""
        if step.kind == EVENT.name and step.name:
            is_any_version = step.version is None and step.name in self._catalog.versions
            return self.to(step.kind, step.name) if is_any_version else self.named(Replacement(step.name, step.version))
        things = self._catalog.resources.get(step.kind or "")
        if things is not None and step.name in things:
            return self.to(step.kind, step.name)
        return Markdown(escape.text(step.label) + ("" if things is None else " (not in the catalog)"))

    def schema(self, event: Event) -> Markdown | None:
        files = self._names.schema_files(event)
        if not files:
            return None
        own, *imported = (self._top + quote(file, safe="/+", errors="replace") for file in files)
        if not imported:
            return Markdown(f"[Self-contained schema]({own})")
        names = (code(file.rpartition("/")[2]) for file in list(files)[1:])
        imports = ", ".join(f"[{name}]({place})" for name, place in zip(names, imported, strict=True))
        return Markdown(f"[Schema]({own}), which imports {imports}")

    def source(self, where: Location) -> Markdown:
        settings = self._catalog.settings
        path, address = (
            where.file,
            settings.source_url and f"{settings.source_url}/{quote(where.file, errors='replace')}",
        )
        if member := settings.members.get(folder_name(path) or ""):
            own_path, own_address = member.source_of(path)
            path, address = (own_path, own_address) if own_address else (path, address)
        return Markdown(f"[{escape.code(path)}]({escape.url(address)})" if address else escape.code(path))
