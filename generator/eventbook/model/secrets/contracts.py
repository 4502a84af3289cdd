"""Finds the secrets in a catalog's files, with what its schemas say of each name."""

from collections.abc import Callable, Iterator, Sequence

from eventbook.model.event import Event
from eventbook.model.json_values import json_key
from eventbook.model.location import Source, TextFile
from eventbook.model.secrets.values import Secret, secrets_in


def secrets_of(source: Source, is_message: bool, names: frozenset[str]) -> list[Secret]:
    if isinstance(source, TextFile):
        clean = source.without_secrets(source.data)
        return [] if clean == source.data else [Secret((), None, clean)]
    return list(secrets_in(source.data, is_message=is_message, names=names))


def secrets_by_file(
    sources: Sequence[Source],
    events: Sequence[Event],
    search: Callable[[Source, bool, frozenset[str]], list[Secret]] = secrets_of,
) -> dict[Source, list[Secret]]:
    """Whoever asks again and again may give a `search` that remembers."""
    samples = {sample.location.file for event in events for sample in event.samples}
    passwords: dict[str, set[str]] = {}
    for event in events:
        if names := {row.name for row in (*event.rows.values(), *event.header_fields) if row.format == "password"}:
            for file in files_of(event):
                passwords.setdefault(file, set()).update(names)
    found = {}
    for source in sources:
        if secrets := search(source, source.file in samples, frozenset(passwords.get(source.file, ()))):
            found[source] = secrets
    return _confirmed(found, events) if found else found


def files_of(event: Event) -> Iterator[str]:
    """Gives the files of its entry, its samples and its schemas."""
    yield event.location.file
    yield from (sample.location.file for sample in event.samples)
    for schema in filter(None, (event.schema, event.headers, event.envelope and event.envelope.schema)):
        yield schema.location.file
        yield from schema.dependencies


def _confirmed(found: dict[Source, list[Secret]], events: Sequence[Event]) -> dict[Source, list[Secret]]:
    """A member of an enum is no secret, whatever its field is called, and nor is the path that a header copies."""
    rows = (row for event in events for row in (*event.rows.values(), *event.header_fields))
    listed = {(row.name, json_key(value)) for row in rows for value in row.values or ()}

    def is_secret(source: Source, secret: Secret) -> bool:
        if secret.name is None:
            return True
        value = secret.value_in(source.data)
        return (secret.name, value) not in listed and secret.pointer[:-1] != ("envelope", "headers")

    kept = {source: [one for one in secrets if is_secret(source, one)] for source, secrets in found.items()}
    return {source: secrets for source, secrets in kept.items() if secrets}
