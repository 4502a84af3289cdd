"""Writes the lines of CODEOWNERS that ask an event's teams to review its files."""

import posixpath
import re
from collections.abc import Callable, Iterator

from eventbook.loading.samples import stem_of
from eventbook.model.catalog import Catalog
from eventbook.model.event import Event
from eventbook.model.grouping import grouped
from eventbook.render.names import key

# GitHub and GitLab escape these differently or not at all, but both let `*` match them.
_AWKWARD = re.compile(r"(?:[*?\[\]{}\\#!\x00-\x1f\x7f\ud800-\udfff]|[^\S ]| (?= ))+")


def codeowners_lines(catalog: Catalog, in_checkout: Callable[[str], str]) -> list[str]:
    """`in_checkout` gives a file's path from the top of the checkout.

    Only the last pattern that matches a file counts, so a shared file comes last, with all its teams on one line.
    A comment heads each paragraph, even an empty one, since git takes changes at one place for a conflict.
    """
    handles = {event: _handles(catalog, event) for event in catalog.events}
    by_stem = {stem: event for event in catalog.events for stem in _stems(event)}
    users = grouped((file, event) for event in catalog.events for file in event.files)

    def line(path: str, ending: str, events: list[Event]) -> Iterator[str]:
        if owners := sorted({handle for event in events for handle in handles[event]}):
            pattern = _AWKWARD.sub("*", in_checkout(path)).replace(" ", "\\ ")
            yield f"/{pattern}{ending} {' '.join(owners)}"

    # Patterns also cover the samples that a change adds. `a.*` comes before `a.b.*`, whose files it matches too.
    events = sorted(catalog.events, key=_stems)
    paragraphs = [
        (f"{event.type}.v{event.version}", [text for stem in _stems(event) for text in line(stem, ".*", [event])])
        for event in events
    ]
    others = (file for file in sorted(users) if users[file] != [_matched_by(file, by_stem)])
    paragraphs += [(posixpath.basename(file), list(line(file, "", users[file]))) for file in others]
    return [text for name, lines in paragraphs for text in (f"# {key(name)}", *lines)]


def _handles(catalog: Catalog, event: Event) -> set[str]:
    services = (catalog.services[name] for name in (*event.producers, *event.consumer_names))
    teams = [service.team for service in services]
    teams += [one.name for one in event.owners if one.name in catalog.teams]
    if event.domain and not (event.owner and catalog.services[event.owner].team):
        teams.append(catalog.domains[event.domain].team)
    return {handle for team in teams if team and (handle := catalog.teams[team].handle)}


def _stems(event: Event) -> tuple[str, str]:
    """Gives how the names of its entry and schema start, and those of its samples."""
    folder, name = posixpath.split(stem := stem_of(event.location.file))
    return stem, f"{folder}/samples/{name}"


def _matched_by(file: str, by_stem: dict[str, Event]) -> Event | None:
    folder, name = posixpath.split(file)
    while "." in name:
        name = name.rpartition(".")[0]
        if event := by_stem.get(f"{folder}/{name}"):
            return event
    return None
