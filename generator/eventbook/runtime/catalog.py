"""Gives a loaded catalog, as a service uses it."""

import os
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from eventbook.loading.opening import open_repository
from eventbook.model import catalog as model
from eventbook.model.errors import LoadError, UsageError
from eventbook.model.resources import CONTRACTS
from eventbook.model.suggest import did_you_mean
from eventbook.model.version import Version
from eventbook.model.words import Phrase
from eventbook.model.writers import Writers, WriterSchema
from eventbook.runtime.contract import Case, Contract, received
from eventbook.runtime.deliveries import BrokerMessage, Headers, delivery_of
from eventbook.runtime.errors import ContractError, OtherEventError, UnknownEventError
from eventbook.runtime.messages import Message, plain
from eventbook.runtime.opener import Opener

if TYPE_CHECKING:
    from eventbook.registry.client import Registry


def load(
    path: str | os.PathLike[str] = ".",
    *,
    registry: str | None = None,
    writers: Writers | Mapping[Any, WriterSchema] | None = None,
) -> "Catalog":
    """Reads the catalog of a repository, given the repository or its `contracts/` folder.

    The schema of a framed message's id is looked for in `writers`, and then in the `registry` at that URL, when
    such a message is read. Raises `LoadError` if any contract cannot be read, or if a member of a hub has not synced.
    Nothing is read from disk afterwards.
    """
    folder = Path(os.path.abspath(path))
    if not (folder / CONTRACTS).is_dir():
        if folder.name != CONTRACTS or not folder.is_dir():
            raise UsageError("{folder} is neither a contracts/ folder nor a folder that holds one.", folder=folder)
        folder = folder.parent
    repository = open_repository(folder)
    try:
        loaded = repository.load()
    except LoadError as error:
        raise LoadError(repository.shown(error.findings), error.partial) from None
    own = writers.get if isinstance(writers, Mapping) else writers
    if registry is None:
        return Catalog(loaded, own)
    from eventbook.registry.client import Registry  # only a caller that asks for a registry pays for httpx

    return Catalog(loaded, own, Registry(registry))


def _one_after_the_other(own: Writers | None, registry: "Registry | None") -> Writers | None:
    if registry is None:
        return own
    return lambda schema_id: (own(schema_id) if own else None) or registry.writer_schema(schema_id)


class Received(NamedTuple):
    """This is a message that `Catalog.read` has read."""

    contract: Contract
    message: Any


class Catalog:
    """A catalog is a repository's contracts, which `eventbook.load` gives. It is safe to share between threads."""

    def __init__(
        self, loaded: model.Catalog, writers: Writers | None = None, registry: "Registry | None" = None
    ) -> None:
        self._loaded, self._registry = loaded, registry
        self._schema_ids: dict[Contract, int] = {}
        self.router = Opener(loaded, Contract, _one_after_the_other(writers, registry))
        self.contracts: tuple[Contract, ...] = self.router.contracts
        """Gives every event version, by type and then oldest first."""

    def __repr__(self) -> str:
        return f"<Catalog {self._loaded.settings.title!r} of {len(self.contracts)} contracts>"

    def versions(self, event_type: str) -> tuple[Contract, ...]:
        """Gives the contracts of one type, oldest first. Raises `ContractError` if there are none."""
        if event_type not in self.router.by_type:
            raise _lacking("event", str(event_type), self.router.by_type)
        return tuple(self.router.by_type[event_type])

    def event(self, event_type: str, version: int | str | None = None) -> Contract:
        """Gives one contract. The version may be left out while there is only one. Raises `ContractError`."""
        versions = self.versions(event_type)
        wanted = Version.in_message(version)
        found = [one for one in versions if version is None or one.entry.version == wanted]
        if len(found) != 1:
            known = ", ".join(str(one.version) for one in versions)
            problem = "several versions" if found else Phrase("no version {version}", version=version)
            wording = "`{type}` has {problem}. Name one of: {known}."
            raise ContractError(wording, type=event_type, problem=problem, known=known)
        return found[0]

    def validate(self, message: Message, *, allow_undeclared: bool = False) -> Contract:
        """Finds a message's contract, validates it as `Contract.validate` does, and gives the contract.

        Raises `InvalidMessageError`, or its subclass `UnknownEventError` if the message names no contract.
        """
        if type(message) is dict or (type(message) is bytes and message.startswith(b"{") and self._has_json):
            data, problems = plain(message)  # nearly every message, which needs none of what `open` looks for
            if not problems:
                contract = self.router.find(data)
                contract.enforce(data, problems, allow_undeclared)
                return contract
        opened = self.router.open(delivery_of(message))
        opened.contract.enforce(opened.data, opened.problems, allow_undeclared)
        return opened.contract

    def read(
        self, message: Message | BrokerMessage, *, headers: Headers | None = None, topic: str | None = None
    ) -> Received:
        """Finds a received message's contract, and reads it as `Contract.read` does.

        It takes a client's own message, or a value with its `headers` and `topic`. Raises `InvalidMessageError`, or
        its subclass `UnknownEventError` if nothing names one contract, and `OtherEventError` for a tombstone.
        An exported catalog also raises `OtherEventError` for a message that names an event which it lacks.
        """
        try:
            opened = self.router.open(received(message, headers, topic))
        except UnknownEventError as error:
            if error.names_another and self._loaded.settings.other_events is not None:
                raise OtherEventError("The message is of an event that was not exported.") from None
            raise
        return Received(opened.contract, opened.contract.read_opened(opened))

    def schema_id(self, contract: Contract) -> int:
        """Gives the id that the registry has for a contract's schema, for `record`. It is asked for once.

        Raises `ContractError` if the schema is not published there, and `RegistryError`.
        """
        if contract not in self._schema_ids:
            self._schema_ids[contract] = self._published_id(contract)
        return self._schema_ids[contract]

    def _published_id(self, contract: Contract) -> int:
        if self._registry is None:
            raise ContractError("Only a registry knows a schema's id. Load the catalog with `registry=`.")
        from eventbook.registry.survey import survey
        from eventbook.schemas.publications import publications

        contract.require_encoding()
        wanted = publications([contract.entry], self._loaded.settings.registry)
        if not wanted:
            wording = "`{event}` has no subject. Give catalog.yaml a `registry`, or the entry a `subject`."
            raise ContractError(wording, event=contract.label)
        stored = survey(self._registry, wanted, all_levels=False).stored
        if not (ids := [stored[one].id for one in wanted if one.events and one in stored]):
            wording = "The registry at {url} lacks this revision of `{event}`. Run `eventbook publish`."
            raise ContractError(wording, url=self._registry.url, event=contract.label)
        return ids[0]

    def cases(self, service: str) -> list[Case]:
        """Gives the contract tests of every event that a service consumes, for `pytest.mark.parametrize`."""
        if service not in self._loaded.services:
            raise _lacking("service", service, self._loaded.services)
        consumed: dict[Contract, Any] = {}
        for one in self._loaded.services[service].consumes:
            stated = [self.event(one.event, one.version.value)] if one.version else self.versions(one.event)
            consumed.update(dict.fromkeys(stated))
        if not consumed:
            raise ContractError("`{service}` consumes nothing, so it has no contract tests.", service=service)
        return [case for contract in consumed for case in contract.cases()]

    @cached_property
    def _has_json(self) -> bool:
        return any(one.encoding != "binary" for one in self.contracts)


def _lacking(kind: str, name: str, known: Collection[str]) -> ContractError:
    hint = f" {did_you_mean(name, known, '')}".rstrip()
    return ContractError("The catalog has no {kind} `{name}`.{hint}", kind=kind, name=name, hint=hint)
