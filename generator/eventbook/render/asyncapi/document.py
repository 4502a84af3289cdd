"""Builds the document's outline: servers, channels and operations."""

from collections.abc import Iterator, Mapping, Sequence

from eventbook.files.yaml_writer import Comment, Streamed, yaml_parts
from eventbook.model.catalog import Catalog, Named, Server, Service, Settings, Team, Topic
from eventbook.model.event import Event, Subscription
from eventbook.render.asyncapi.messages import Messages
from eventbook.render.asyncapi.values import KAFKA_BINDING, Object, extended, message_key, placeholders, stated
from eventbook.render.names import key

_Use = tuple[str, Event, Subscription | None]  # a service sends an event, or receives it by a subscription


def asyncapi_yaml(catalog: Catalog, service: Service | None = None, *, merges: bool = False) -> Iterator[str]:
    """Describes the whole catalog or, given a service, that one application. The text comes in parts.

    With `merges`, a comment heads each service's operations, or git would see two services' new ones as one change.
    """
    settings = catalog.settings
    uses = {one.name: list(_uses(catalog, one)) for one in ([service] if service else catalog.services.values())}
    used = {event for some in uses.values() for _, event, _ in some}
    events = [event for event in catalog.events if not service or event in used]
    kafka = {name: _is_kafka(topic, settings.servers) for name, topic in catalog.topics.items()}

    def channels() -> Iterator[tuple[str, Object]]:
        for name, topic in catalog.topics.items():
            carried = [event for event in topic.carried if not service or event in used]
            if carried or not service:
                yield key(name), _channel(topic, carried, settings.servers, kafka=kafka[name])

    def operations() -> Iterator[tuple[str, Object | None]]:
        taken: set[str] = set()
        for user, some in uses.items():
            if merges and used:
                yield Comment(f"Service {key(user)}"), None
            for use in some:
                name = _operation_key(*use)
                while name in taken:
                    name += "_"
                taken.add(name)
                yield name, _operation(*use, kafka=kafka[use[1].topic])

    def components() -> Iterator[tuple[str, Streamed]]:
        messages = Messages()
        yield "messages", Streamed((message_key(one), messages.message(one, kafka=kafka[one.topic])) for one in events)
        yield "schemas", Streamed(sorted(messages.schemas.items()))

    document = {
        "asyncapi": "3.0.0",
        "info": _info(settings, service),
        **stated({"servers": _servers(settings.servers)}),
        "channels": Streamed(channels()),
        "operations": Streamed(operations()),
        "components": Streamed(components()),
        **({} if service else _organisation(catalog)),
    }
    return yaml_parts(document)


def _uses(catalog: Catalog, service: Service) -> Iterator[_Use]:
    yield from ((service.name, event, None) for event in service.produces)
    for subscription in service.consumes:
        for event in catalog.find(subscription.event, subscription.version):
            yield service.name, event, subscription


def _info(settings: Settings, service: Service | None) -> Object:
    envelope = settings.envelope
    roles = envelope and {
        "type": envelope.type,
        "version": envelope.version,
        "payload": envelope.payload,
        "schemaRef": envelope.schema_ref,
        "headers": dict(envelope.headers),
    }
    levels = settings.classifications
    members = {
        "title": service.name if service else settings.title,
        "version": settings.version,
        "description": (service or settings).description,
        "x-generated-by": "eventbook",
        "x-team": service and service.team,
        **({"x-service": _title_and_people(service)} if service else {}),
        "x-envelope": roles and stated(roles),
        "x-classifications": levels.levels,
        "x-personal-from": next((level for level in levels.levels if level in levels.personal), None),
    }
    return extended(members, (service or settings).extensions)


def _servers(servers: Sequence[Server]) -> Object:
    """A channel may not list two servers that are equal, so those are told apart by a title."""
    built = {server.name: _server(server) for server in servers}
    alike = list(built.values())
    return {key(name): {"title": name} | one if alike.count(one) > 1 else one for name, one in built.items()}


def _server(server: Server) -> Object:
    variables = placeholders(server.host + (server.pathname or ""), server.variables)
    members = {
        "host": server.host,
        "protocol": server.protocol,
        "protocolVersion": server.protocol_version,
        "pathname": server.pathname,
        "description": server.description,
        "variables": {name: stated(variable | {"location": None}) for name, variable in variables.items()},
    }
    return extended(members, server.extensions)


def _is_kafka(topic: Topic, servers: Sequence[Server]) -> bool:
    protocols = [topic.protocol] if topic.protocol else [server.protocol for server in servers]
    return any(protocol.startswith("kafka") for protocol in protocols)


def _speaks(server: Server, protocol: str) -> bool:
    """A protocol's secure form counts too. AsyncAPI names that by a suffix, except for `secure-mqtt`."""
    return server.protocol.startswith((protocol, f"secure-{protocol}"))


def _channel(topic: Topic, events: Sequence[Event], servers: Sequence[Server], *, kafka: bool) -> Object:
    own = [server for server in servers if topic.protocol and _speaks(server, topic.protocol)]
    addressable = topic.stated and not {"?", "#"}.intersection(topic.name)  # AsyncAPI forbids a query or a fragment
    parameters = placeholders(topic.name, topic.parameters)
    members = {
        "title": topic.title,
        "description": topic.description,
        "servers": [{"$ref": f"#/servers/{key(server.name)}"} for server in own],
        "parameters": parameters if addressable else None,
        "messages": {name: {"$ref": f"#/components/messages/{name}"} for name in map(message_key, events)},
        "bindings": {"kafka": _topic_binding(topic)} if kafka else None,
        "x-address": topic.name if topic.stated and not addressable else None,
        "x-parameters": parameters if topic.parameters and not addressable else None,
        "x-protocol": topic.protocol,
        "x-retention": topic.retention and str(topic.retention),
        "x-partitions": topic.partitions,
        "x-cleanup": topic.cleanup,
        "x-shared-by": list(topic.shared_by),
        "x-owners": [one.value for one in topic.owners],
    }
    return {"address": topic.name if addressable else None} | extended(members, topic.extensions)


def _topic_binding(topic: Topic) -> Object:
    retention = topic.agreed_retention
    configuration = {
        "cleanup.policy": topic.cleanup,
        "retention.ms": retention and (-1 if retention.forever else retention.milliseconds),
    }
    return stated({"partitions": topic.partitions, "topicConfiguration": stated(configuration)}) | KAFKA_BINDING


def _operation_key(service: str, event: Event, subscription: Subscription | None) -> str:
    group = f".{key(subscription.group)}" if subscription and subscription.group else ""
    return f"{key(service)}.{'receive' if subscription else 'send'}.{message_key(event)}{group}"


def _operation(service: str, event: Event, subscription: Subscription | None, *, kafka: bool) -> Object:
    channel = f"#/channels/{key(event.topic)}"
    members: Object = {
        "action": "receive" if subscription else "send",
        "channel": {"$ref": channel},
        "messages": [{"$ref": f"{channel}/messages/{message_key(event)}"}],
        "x-service": service,
    }
    if not subscription:
        return members
    group = {"groupId": {"type": "string", "enum": [subscription.group]}} | KAFKA_BINDING
    members |= {
        "description": subscription.description,
        "bindings": {"kafka": group} if kafka and subscription.group else None,
        "x-group": subscription.group,
        "x-reads": subscription.fields,
        "x-effect": subscription.effect,
        "x-replay-guard": subscription.replay_guard,
        "x-tolerates-unknown-values": subscription.tolerates_unknown_values or None,
    }
    return extended(members, subscription.extensions)


def _title_and_people(thing: Named) -> Object:
    lists = {"owners": thing.owners, "members": thing.members if isinstance(thing, Team) else ()}
    return stated({"title": thing.title} | {name: [one.value for one in some] for name, some in lists.items()})


def _organisation(catalog: Catalog) -> Object:
    def described(things: Mapping[str, Named], *attributes: str) -> list[Object]:
        names = ("name", "description", *attributes)
        return [
            extended({name: getattr(one, name) for name in names} | _title_and_people(one), one.extensions)
            for one in things.values()
        ]

    flows = [
        about | {"steps": [step.value for step in flow.steps]}
        for about, flow in zip(described(catalog.flows, "team"), catalog.flows.values(), strict=True)
    ]
    return {
        "x-services": described(catalog.services, "team", "domain", "repository"),
        "x-teams": described(catalog.teams, "contact", "handle"),
        "x-domains": described(catalog.domains, "team"),
        **stated({"x-flows": flows}),
    }
