"""Keeps passwords and tokens out of the contracts, which get committed and published."""

from typing import Any

from eventbook.importers.model import PROTOBUF, Imported, ImportedSchema
from eventbook.importers.readers.secret_hints import Hints, hints_in
from eventbook.model.secrets import REDACTED, redacted, replaced, secrets_in
from eventbook.model.words import listed
from eventbook.schemas.languages import language_of

_SHOWN_PLACES = 10
_NO_HINTS = Hints(set(), set())


def remove_secrets(imported: Imported) -> None:
    """Takes them out of all that a source gave, and notes where they stood."""
    places: list[str] = []

    def cleaned(value: Any, place: str, hints: Hints = _NO_HINTS, *, is_message: bool = False) -> Any:
        found = secrets_in(value, is_message=is_message, names=hints.passwords)
        if secrets := [one for one in found if not (one.name and one.value_in(value) in hints.members)]:
            places.append(redacted(place))
        return replaced(value, secrets)

    def clean_schema(schema: ImportedSchema, place: str, hints: Hints) -> None:
        if schema.suffix != PROTOBUF:
            schema.content = cleaned(schema.content, place, hints)
        elif schema.content and (text := language_of(PROTOBUF).without_secrets(schema.content)) != schema.content:
            schema.content = text
            places.append(redacted(place))

    imported.name = cleaned(imported.name, "the title")
    imported.settings = cleaned(imported.settings, "the catalog's settings")
    for kind, forms in imported.named.items():
        pairs = (cleaned([name, form], f"the {kind.name} `{name}`") for name, form in forms.items())
        imported.named[kind] = dict(pairs)
    passwords: dict[str, set[str]] = {key: set() for key in imported.shared}
    for event in imported.events:
        name, own = f"`{event.name}`", [schema for schema in (event.schema, event.headers) if schema]
        schemas = [*own, *filter(None, [imported.envelope])]
        hints = hints_in(imported, schemas)
        event.type, event.names, event.entry = cleaned([event.type, event.names, event.entry], name)
        event.samples = {
            key: cleaned(one, f"a sample of {name}", hints, is_message=True) for key, one in event.samples.items()
        }
        for schema in own:
            clean_schema(schema, f"a schema of {name}", hints)
        for key in imported.reachable(schemas) if hints.passwords else ():
            passwords[key] |= hints.passwords
    for key, schema in imported.shared.items():
        clean_schema(schema, f"the schema `{key}`", Hints(passwords[key], set()))
    if envelope := imported.envelope:
        clean_schema(envelope, "the envelope", hints_in(imported, [envelope]))
    imported.notes[:] = map(redacted, imported.notes)
    if places:
        where = listed(dict.fromkeys(places), _SHOWN_PLACES)
        imported.notes.append(f"Logins are removed, and other secrets are now `{REDACTED}`, in {where}.")
