"""No contract holds a secret. A finding gives the place, and never the secret."""

from collections.abc import Iterator

from eventbook.model import paths
from eventbook.model.event import Event
from eventbook.model.location import Location, Source, TextFile, WholeFile
from eventbook.model.secrets import Secret, without_secrets
from eventbook.model.secrets.contracts import files_of
from eventbook.rules.hit import Context, Hit

_IN_TEXT = "`{place}` holds a password or token. The site leaves it out."
_NAMED = "`{place}` is the value of `{name}`, which looks like a secret. The site leaves it out."
_IN_FILE = "This line holds a password or token. The site leaves it out."


def check(context: Context) -> Iterator[Hit]:
    users: dict[str, list[Event | None]] = {source.file: [] for source in context.catalog.secrets}
    for event in context.catalog.events if users else ():
        for file in users.keys() & files_of(event):
            users[file].append(event)
    samples = {one.location.file for own in users.values() for event in own if event for one in event.samples}
    for source, secrets in context.catalog.secrets.items():
        for secret in secrets:
            place = paths.write(_shown(step, in_sample=source.file in samples) for step in secret.pointer)
            message = _NAMED if secret.name else _IN_TEXT if place else _IN_FILE
            for where in _places(source, secret):
                for user in users[source.file] or [None]:
                    yield Hit("secret-in-contract", where, message, user, merge=where, place=place, name=secret.name)


def _shown(step: str | int, *, in_sample: bool) -> paths.Step:
    if isinstance(step, int):
        return step
    return paths.discreet(without_secrets(step)) if in_sample else without_secrets(step)


def _places(source: Source, secret: Secret) -> list[Location]:
    if isinstance(source, TextFile):
        lines = zip(source.data.split("\n"), secret.replacement.split("\n"), strict=False)
        numbers = [number for number, (line, clean) in enumerate(lines, 1) if clean != line]
        return [Location(WholeFile(source.file, line=number)) for number in numbers or [1]]
    return [Location(source, secret.pointer)]
