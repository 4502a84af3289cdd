"""Plans a new event or version, and proves that the catalog still loads before anything is written."""

from collections.abc import Mapping

from eventbook.files.overlay import Overlay
from eventbook.loading.repository import Repository
from eventbook.model.errors import LoadError, UsageError
from eventbook.model.event import Envelope, Event
from eventbook.model.members import folder_name, home_called
from eventbook.model.version import Version
from eventbook.scaffold.create import Plan, as_bytes
from eventbook.scaffold.first_version import envelope_for, first_version
from eventbook.scaffold.next_version import NextVersion, following
from eventbook.schemas.capabilities import Language
from eventbook.schemas.languages import DEFAULT_LANGUAGE


def plan_event(
    source: Repository, name: str, version: Version | None, stated: Mapping[str, str], language: Language | None = None
) -> tuple[Plan, Event]:
    """The plan's paths are the repository's own. A first version is in `language`, or else in the default one."""
    catalog, tree = source.load(), source.own
    if latest := next(reversed(catalog.find(name)), None):
        if source.own_path(latest.location.file) is None:
            home = home_called(folder_name(latest.location.file))
            raise UsageError("`{name}` belongs to {home}. Add its next version there.", name=name, home=home)
        version = version or following(latest.version)
        if version <= latest.version:
            message = "`{name}` is already at version {version}. Choose a later one."
            raise UsageError(message, name=name, version=latest.version)
        if language and not (latest.schema and latest.schema.language == language.name):
            message = "The next version of `{name}` is a copy of version {version}, which is not in {language}."
            raise UsageError(message, name=name, version=latest.version, language=language.name)
        _refuse_unsendable(version, latest.envelope)
        copies = NextVersion(catalog, source.tree, latest, version).plan(stated)
        plan = {source.own_path(path) or path: text for path, text in copies.items()}
    else:
        if other := next((one for one in catalog.versions if one.casefold() == name.casefold()), None):
            message = "`{name}` differs from `{other}` only in letter case. Use that name for its next version."
            raise UsageError(message, name=name, other=other)
        version = version or Version.parse(1)
        plan = first_version(catalog, tree, name, version, stated, language or DEFAULT_LANGUAGE)
        _refuse_unsendable(version, envelope_for(catalog, language or DEFAULT_LANGUAGE))
    listed = tree.contract_files()
    planned, taken = Overlay(tree, listed), {path.casefold() for path in listed}
    for path, content in plan.items():
        if path.casefold() in taken or tree.exists(path):
            raise UsageError("{path} exists already, so nothing was written. Move or delete it.", path=path)
        planned.changes[path] = as_bytes(content)
    try:
        return plan, source.load_with(source.seen_with(planned)).find(name, version)[0]
    except LoadError as error:
        causes = " ".join(f"{one.message} {one.remedy or ''}".strip() for one in source.shown(error.findings[:3]))
        raise UsageError("Nothing was written, since the new entry would not load: {causes}", causes=causes) from None


def _refuse_unsendable(version: Version, envelope: Envelope | None) -> None:
    if envelope and isinstance(version.value, str):
        for row in envelope.fields:
            if row.path == envelope.version and row.types and "string" not in row.types:
                message = (
                    "No message could state version {version}: the envelope's `{row.path}` has the type {row.label}. "
                    "Use a whole number, or allow a string at {row.location}."
                )
                raise UsageError(message, version=version, row=row)
