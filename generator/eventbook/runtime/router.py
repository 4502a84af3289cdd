"""Finds a message's contract."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from eventbook.loading.forms import fold
from eventbook.model import paths
from eventbook.model.catalog import Catalog, OtherEvents
from eventbook.model.event import Event
from eventbook.model.finding import NOTHING
from eventbook.model.schema import Schema
from eventbook.runtime.check import Check
from eventbook.runtime.errors import ContractError, Fault, UnknownEventError
from eventbook.runtime.identity import Getter, getter, own_tag, version_of

_Check = TypeVar("_Check", bound=Check)


class Router(Generic[_Check]):
    """Goes by what a message says of itself, and by its shape only among the versions of one type."""

    def __init__(self, catalog: Catalog, contract_of: Callable[[Event, Self], _Check]) -> None:
        self._envelope = envelope = catalog.settings.envelope
        self._type_path = envelope.type if envelope else None
        self._version_path = envelope.version if envelope else None
        self._type_in, self._version_in = getter(self._type_path), getter(self._version_path)
        self._reference_in = getter(envelope.schema_ref if envelope else None)
        self._others = catalog.settings.other_events or OtherEvents()
        self._other_tags = [(getter(path), frozenset(values)) for path, values in self._others.fields.items()]
        self.contracts = tuple(contract_of(event, self) for event in catalog.events)
        self.by_type: dict[str, list[_Check]] = {}
        self._topics = catalog.topics
        self._by_version: dict[tuple[str, int | str], _Check] = {}
        for contract in self.contracts:
            self.by_type.setdefault(contract.type, []).append(contract)
            if contract.entry.envelope:
                self._by_version[contract.type, contract.version] = contract

    @cached_property
    def _tags(self) -> dict[_Check, tuple[str, str]]:
        return {contract: tag for contract in self.contracts if (tag := own_tag(contract.entry))}

    @cached_property
    def _by_tag(self) -> dict[str, tuple[Getter, dict[str, list[_Check]]]]:
        by_path: dict[str, dict[str, list[_Check]]] = {}
        for contract, (path, value) in self._tags.items():
            by_path.setdefault(path, {}).setdefault(value, []).append(contract)
        return {path: (getter(path), by_value) for path, by_value in by_path.items()}

    @cached_property
    def _nameless(self) -> dict[str | None, list[_Check]]:
        """Holds the contracts whose messages do not say their type, by topic, and all of them under `None`."""
        found: dict[str | None, list[_Check]] = {}
        for contract in self.contracts:
            if (contract not in self._tags or self._tag_is_optional(contract)) and not (
                contract.entry.envelope and self._type_path
            ):
                for topic in dict.fromkeys((contract.topic, *contract.entry.also_on, None)):
                    found.setdefault(topic, []).append(contract)
        return found

    def _tag_is_optional(self, contract: _Check) -> bool:
        return not contract.entry.rows[self._tags[contract][0]].required

    @cached_property
    def _top_fields(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for one in self._nameless[None]:
            found.setdefault(one.type, set()).update(row.path for row in one.entry.fields if not row.parent)
        return found

    @cached_property
    def _by_folded_type(self) -> dict[str, str]:
        return {fold(name): name for name in self.by_type}

    def find(self, data: Any, topic: str | None = None) -> _Check:
        """Raises `UnknownEventError`, or `ContractError` if no message could say which event it is."""
        name = self._type_in(data)
        if type(name) is str and name in self.by_type:
            stated = self._version_in(data)
            exact = self._by_version.get((name, stated)) if type(stated) in (int, str) else None
            return exact or self.choose(self.by_type[name], data)
        candidates = self._tagged(data) if self._by_tag else ()
        if not candidates and self._other_tags and self._has_other_tag(data):
            raise UnknownEventError([Fault("", "is of an event that this catalog lacks")]).naming_another()
        candidates = candidates or self._unnamed(data, topic)
        if not candidates:
            raise self._unknown(name, data)
        only = candidates[0]
        return only if len(candidates) == 1 and not only.entry.envelope else self.choose(candidates, data)

    def is_named(self, data: Any) -> bool:
        """Tells whether the message itself says which event it is."""
        return self._by_name(self._type_in(data)) or bool(self._tagged(data)) or self._in_envelope(data)

    def _by_name(self, name: Any) -> bool:
        return type(name) is str and any(one.entry.envelope for one in self.by_type.get(name, ()))

    def choose(self, versions: Sequence[_Check], data: Any) -> _Check:
        """Picks among the versions of one type the one that the message states, or else the newest that fits best."""
        stated = self._version_in(data)
        is_named = self._type_in(data) == versions[0].type
        if stated is not NOTHING and (is_named or any(one.entry.envelope for one in versions)):
            version = version_of(stated)
            named = [one for one in versions if one.entry.version == version]
            bare = [one for one in versions if not one.entry.envelope]
            if not named and not bare:
                known = ", ".join(str(one.version) for one in versions)
                cause = f"is not a version of `{versions[0].type}`, which has {known}"
                raise UnknownEventError([Fault(self._version_path or "", cause)]).naming_another(version is not None)
            versions = named or bare
        if len(versions) == 1:
            return versions[0]
        reference = self._reference_in(data)
        newest_first = [one for one in versions if one.entry.schema_ref == reference] or versions[::-1]
        misfits = {}
        for contract in newest_first:
            misfits[contract] = misfit(contract, data)
            if not any(misfits[contract]):
                break
        return min(misfits, key=misfits.__getitem__)

    def names_another(self, data: Any, contract: _Check) -> bool:
        """Tells whether the message says that it is of another type or version. One that says nothing is not."""
        name = self._type_in(data)
        if not contract.entry.envelope:
            if tag := self._tags.get(contract):
                stated = self._by_tag[tag[0]][0](data)
                if stated is not NOTHING:
                    return _is_name(stated) and stated != tag[1]
                return self._in_envelope(data) or bool(self._tagged(data)) or self._has_other_tag(data)
            if not self._in_envelope(data):
                return self._is_tagged_otherwise(data, contract)
        if name != contract.type:
            return _is_name(name) or self._is_tagged_otherwise(data, contract)
        stated = self._version_in(data)
        if stated is NOTHING:
            reference = self._reference_in(data)
            return reference != contract.entry.schema_ref and any(
                other.entry.schema_ref == reference for other in self.by_type[contract.type]
            )
        return stated != contract.version and version_of(stated) not in (None, contract.entry.version)

    def fits_another_version(self, data: Any, contract: _Check) -> bool:
        """Where a message states no version, it is of another one only if that one accepts it strictly."""
        if contract.entry.envelope and self._version_in(data) is not NOTHING:
            return False
        return any(not any(misfit(other, data)) for other in self.by_type[contract.type] if other is not contract)

    def _in_envelope(self, data: Any) -> bool:
        """A bare event may have a field of its own with the name of the envelope's type, so that is not enough."""
        if self._envelope is None or not _is_name(self._type_in(data)):
            return False
        return paths.value_at(data, self._envelope.payload) is not NOTHING and self._envelope_reader.accepts(data)

    @cached_property
    def _envelope_reader(self) -> Schema:
        assert self._envelope
        return self._envelope.schema.tolerant()

    def _tagged(self, data: Any) -> Sequence[_Check]:
        for value_in, by_value in self._by_tag.values():
            value = value_in(data)
            if type(value) is str and value in by_value:
                return by_value[value]
        return ()

    def _is_tagged_otherwise(self, data: Any, contract: _Check) -> bool:
        return any(other.type != contract.type for other in self._tagged(data)) or self._has_other_tag(data)

    def _has_other_tag(self, data: Any) -> bool:
        return any(type(value := value_in(data)) is str and value in values for value_in, values in self._other_tags)

    def _may_carry(self, topic: str | None, others: Collection[str]) -> bool:
        """`others` are the topics of events that the catalog lacks. An unknown topic may be any of them."""
        return topic in others if topic in self._topics else bool(others)

    def _unnamed(self, data: Any, topic: str | None) -> Sequence[_Check]:
        """Finds the only type that it could be, on its topic or in the catalog. Among several, shape could mislead."""
        possible = self._nameless.get(topic if topic in self._topics else None, ())
        if not possible or possible[0].type != possible[-1].type:
            return ()
        records, schemas = self._others.records, self._others.schemas
        if (records and self._may_carry(topic, records)) or (schemas and self._may_carry(topic, schemas)):
            return ()
        if self._by_tag and any(value_in(data) is not NOTHING for value_in, _ in self._by_tag.values()):
            return ()
        if self._envelope and self._type_path:
            # It may instead be a broken message of an event that has an envelope.
            own = self._top_fields[possible[0].type]
            marks = (self._type_path, self._envelope.payload)
            if any(paths.value_at(data, path) is not NOTHING and path not in own for path in marks):
                return ()
            if own and (not isinstance(data, dict) or own.isdisjoint(data)):
                return ()
        return possible

    def _unknown(self, name: Any, data: Any) -> Exception:
        if not self.contracts:
            return ContractError("The catalog has no events.")
        if self._type_path is None and not self._by_tag:
            return ContractError("No envelope says which event a message is, so the event must be named.")
        says_its_type = _is_name(name) or any(_is_name(value_in(data)) for value_in, _ in self._by_tag.values())
        path = self._type_path or next(iter(self._by_tag))
        name = name if self._type_path else self._by_tag[path][0](data)
        if not isinstance(data, dict):
            return UnknownEventError([Fault("", "must be an object")])
        if name is NOTHING:
            return UnknownEventError([Fault(path, "is required, to say which event this is")]).naming_another(
                says_its_type
            )
        near = self._by_folded_type.get(fold(name)) if isinstance(name, str) else None
        cause = f"is not spelt as the catalog spells `{near}`" if near else "names no event in the catalog"
        fault = Fault(path, cause if isinstance(name, str) else "must be a string")
        return UnknownEventError([fault]).naming_another(says_its_type)


def _is_name(value: Any) -> bool:
    return type(value) is str and bool(value.strip())


def misfit(contract: Check, data: Any) -> tuple[float, float]:
    """Says whether the message is invalid, and in how many fields it is invalid or undeclared."""
    try:
        faults, undeclared = contract.faults(data), contract.undeclared(data)
    except ContractError:
        return 1, float("inf")
    return bool(faults), len({fault.field for fault in faults + undeclared})
