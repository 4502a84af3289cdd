"""Joins all that the sources give into one catalog."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import takewhile

from eventbook.importers.matching.claims import Claim, Group, Identity, match
from eventbook.importers.matching.ledger import Record
from eventbook.importers.model import ASYNCAPI, Form, ImportedSchema, stated
from eventbook.importers.values import as_list
from eventbook.loading.forms import format_schema
from eventbook.model.resources import EVENT, NAMED_KINDS, SERVICE, Kind, extensions
from eventbook.render.names import slug

_FIRST_KEYS = tuple(takewhile(lambda key: key != "headers", format_schema(EVENT.name)["properties"]))
"""These say who sends an event and where, and start its entry in the order of the format."""
_ONLY_TO_START = ("title", "description", "version", "registry")


@dataclass
class JoinedEvent:
    identity: Identity
    claims: Group
    entry: Form

    @property
    def label(self) -> str:
        return f"{self.identity[0]} v{self.identity[1]}"

    def giver(self, part: str) -> Claim | None:
        """Tells whose `schema` or `headers` count: the producer's, if it has any."""
        return next((claim for claim in self.claims if getattr(claim.event, part)), None)

    def part(self, part: str) -> tuple[Record, ImportedSchema] | None:
        claim = self.giver(part)
        return (claim.record, getattr(claim.event, part)) if claim else None

    @property
    def leader(self) -> Claim:
        """Tells whose samples count, since another's may not fit the schema."""
        return self.giver("schema") or self.claims[0]


class JoinedCatalog:
    def __init__(self, records: Mapping[str, Record], services: Iterable[str]) -> None:
        """`services` are those that the catalog has already."""
        self.records = sorted(records.values(), key=lambda one: (not one.imported.authoritative, one.id))
        named = [name for one in self.records if one.imported.kind != ASYNCAPI for name in one.imported.services]
        titles = [one.imported.name for one in self.records if one.imported.kind == ASYNCAPI]
        self._services = {slug(name): name for name in (*sorted(titles), *sorted(services), *sorted(named))}
        groups = match(self.records)
        self.identities = {claim.key: identity for identity, group in groups.items() for claim in group}
        self._loose = {one.key[:2]: identity for identity, group in groups.items() for one in group if one.event.names}
        self.events = {
            identity: JoinedEvent(identity, group, self._entry(identity, group)) for identity, group in groups.items()
        }
        self.named: dict[Kind, dict[str, Form]] = {kind: {} for kind in NAMED_KINDS}
        self.authoritative: set[tuple[Kind, str]] = set()
        for record in self.records:
            for kind, forms in record.imported.named.items():
                for name, form in forms.items():
                    self._describe(record, kind, self._service(record, name) if kind is SERVICE else name, form)
        self.settings = self._settings()

    def _service(self, record: Record, name: str) -> str:
        """A document titled `Order Service` describes the service `order-service`, if there is one."""
        is_title = record.imported.kind == ASYNCAPI and name == record.imported.name
        return self._services.get(slug(name), name) if is_title else name

    def _entry(self, identity: Identity, claims: Group) -> Form:
        entry: Form = {}
        senders: list[str] = []
        for record, event in claims:
            own = dict(event.entry)
            senders += [self._service(record, name) for key in ("owner", "producers") for name in as_list(own.get(key))]
            if "replies" in own:
                replies = (self._loose.get((record.id, name), (name,))[0] for name in as_list(own["replies"]))
                own["replies"] = list(dict.fromkeys(replies))
            if event.names:
                own.pop("owner", None)  # to send is not to own, where others send too
            entry |= {key: value for key, value in own.items() if key not in entry}
        senders = list(dict.fromkeys(senders))
        only_sender = len(senders) == 1 and any(claim.event.names and claim.sends for claim in claims)
        owner = entry.get("owner", senders[0] if only_sender else None)
        entry |= {"owner": owner, "producers": [name for name in senders if name != owner]}
        entry |= {"eventType": identity[0], "eventVersion": identity[1].value}
        own_keys = {key: entry.pop(key) for key in extensions(entry)}
        return stated(dict.fromkeys(_FIRST_KEYS) | entry | own_keys)

    def _describe(self, record: Record, kind: Kind, name: str, form: Form) -> None:
        joined = self.named[kind].setdefault(name, {})
        joined |= {key: value for key, value in form.items() if key not in joined and key != "consumes"}
        if record.imported.authoritative:
            self.authoritative.add((kind, name))
        if form.get("consumes"):
            own = [self._subscription(record, one) for one in form["consumes"]]
            given = {_subscribed(one)[:2] for one in own}
            earlier = joined.pop("consumes", [])
            others = [one for one in earlier if one.keys() - {"event", "version"} or _subscribed(one)[:2] not in given]
            known = {*map(_subscribed, others), *((*_subscribed(one)[:2], None) for one in others)}
            joined["consumes"] = others + [one for one in own if _subscribed(one) not in known]

    def _subscription(self, record: Record, written: Form) -> Form:
        identity = self._loose.get((record.id, written["event"]))
        naming = {"event": identity[0], "version": identity[1].value} if identity else {}
        return naming | written | naming  # so that these keys come first

    def _settings(self) -> Form:
        settings: Form = {}
        servers: dict[str, Form] = {}
        for record in self.records:
            given = record.imported.settings
            settings |= {key: value for key, value in given.items() if key not in (*settings, *_ONLY_TO_START)}
            for name, server in given.get("servers", {}).items():
                first = servers.setdefault(name, server)
                if any(first.get(key) != server.get(key) for key in ("host", "protocol", "pathname")):
                    servers[f"{name}-{record.id}"] = server
        return stated(settings | {"servers": servers})

    @property
    def heading(self) -> Form:
        """Gives what a new catalog.yaml starts with."""
        given = self.records[0].imported.settings if len(self.records) == 1 else {}
        return {"title": "Event catalog"} | {key: given[key] for key in _ONLY_TO_START if key in given}


def _subscribed(one: Form) -> tuple[object, ...]:
    return one["event"], one.get("version"), one.get("group")


def _heir(claim: Claim, after: JoinedCatalog) -> Identity | None:
    """An event takes its domain as a prefix once another domain has one of its name, and drops it when that goes."""
    source, name, version = claim.key
    prefix = f"{claim.event.entry.get('domain')}."
    names = (name, prefix + name, name.removeprefix(prefix)) if "domain" in claim.event.entry else (name,)
    return next(filter(None, (after.identities.get((source, one, version)) for one in names)), None)


def predecessors(before: JoinedCatalog, after: JoinedCatalog) -> dict[Identity, JoinedEvent]:
    """Gives what each event was at the last import. A newly joined source may have changed its name."""
    found: dict[Identity, JoinedEvent] = {}
    heirs = {old: _heir(event.claims[0], after) for old, event in before.events.items()}
    pairs = [(old, new) for old, new in heirs.items() if new == old]
    pairs += [(old, new) for old, new in heirs.items() if new]
    pairs += [(old, old) for old in heirs if old in after.events]
    used = set()
    for old, new in pairs:
        if new and new not in found and old not in used:
            found[new] = before.events[old]
            used.add(old)
    return found
