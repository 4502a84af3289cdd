"""Reads servers, channels and their Kafka bindings."""

import re
from typing import Any

from eventbook.importers.model import Form, stated
from eventbook.importers.readers.asyncapi.layers import Layers, children, own_extensions
from eventbook.importers.readers.sources import SourceFiles, value_at
from eventbook.importers.values import as_list, mapping, placeholder, scalar
from eventbook.model import paths
from eventbook.model.duration import Duration
from eventbook.model.location import Location

_SCHEME = re.compile(r"([A-Za-z][\w+.{}-]*|\{\w+\})://")
# `ann:12/x@host` is a login whose password has a slash, so a port counts only after what is plainly a host.
_HOST_WITHOUT_LOGIN = re.compile(r"[^@/:]+/|(localhost|[^@/:]*[.{][^@/:]*):([0-9]+|\{[^{}]+\})/")
_NEXT_BROKER = re.compile(r",\s*(?=[\w+]+://)")
_LOOKS_LIKE_CODE = re.compile(r"`([^`]+)`|\b([a-z]+(?:[A-Z_]\w+))\b")


def read_server(files: SourceFiles, where: Location) -> Form:
    """Keeps no login or query, nor a variable of either, since they hold secrets."""
    where = files.follow(where)
    given = mapping(value_at(where))
    written = scalar(given.get("host")) or scalar(given.get("url"))
    addresses = [_without_login(one) for one in _NEXT_BROKER.split(written)]
    host, slash, path = re.split(r"[?;]", ",".join(addresses))[0].partition("/")
    pathname = (scalar(given.get("pathname")) or (slash + path if path else "")).partition("?")[0]
    scheme = _SCHEME.match(written)
    variables = _placeholders(files, where.at("variables"))
    for name, variable in variables.items():
        if f"{{{name}}}" in host:
            variable |= {key: _hosts(variable[key]) for key in ("default", "enum", "examples") if key in variable}
    return stated(
        host=host,
        protocol=scalar(given.get("protocol")) or (scheme and scheme[1]),
        protocolVersion=scalar(given.get("protocolVersion")),
        pathname=pathname,
        description=files.prose(where.at("description")),
        variables={name: one for name, one in variables.items() if f"{{{name}}}" in host + pathname},
    ) | own_extensions(given)


def _without_login(url: str) -> str:
    """Gives the address without its scheme too."""
    address = _SCHEME.sub("", url)
    return address if _HOST_WITHOUT_LOGIN.match(address) else address.rpartition("@")[2]


def _hosts(values: str | list[str]) -> str | list[str]:
    """A variable may stand for a whole address."""
    if isinstance(values, str):
        return _without_login(values).partition("?")[0]
    return list(dict.fromkeys(str(_hosts(value)) for value in values))


def _placeholders(files: SourceFiles, where: Location) -> dict[str, Form]:
    named = {str(one.pointer[-1]): mapping(files.inlined(one)) for one in children(files.follow(where))}
    return stated({name: placeholder(given) | own_extensions(given) for name, given in named.items()})


def read_topic(files: SourceFiles, where: Location, servers: dict[str, Form]) -> Form:
    channel = Layers(files, where)
    configuration = mapping(channel.bound("kafka", "topicConfiguration"))
    milliseconds, retention = scalar(configuration.get("retention.ms")), None
    if re.fullmatch("-1|[0-9]{1,18}", milliseconds):
        retention = str(Duration(None if milliseconds == "-1" else int(milliseconds)))
    partitions = scalar(channel.bound("kafka", "partitions"))
    cleanup = [word.strip() for one in as_list(configuration.get("cleanup.policy")) for word in scalar(one).split(",")]
    names = [scalar(mapping(one).get("$ref", one)).rpartition("/")[2] for one in as_list(channel.get("servers"))]
    protocols = {server["protocol"] for name, server in servers.items() if name in names or not names}
    if len(protocols) != 1 and "kafka" in mapping(channel.get("bindings")):
        protocols = {"kafka"}
    return stated(
        title=scalar(channel.get("title")),
        description=channel.described(),
        protocol=protocols.pop() if len(protocols) == 1 else None,
        partitions=int(partitions) if re.fullmatch("[1-9][0-9]{0,8}", partitions) else None,
        retention=retention,
        cleanup=cleanup,
        parameters=_placeholders(files, channel.where.at("parameters")),
    )


def consumer_group(given: Any) -> str:
    """Kafka's binding gives a schema of the group's name, which names one only if it allows one."""
    if not isinstance(given, dict):
        return scalar(given)
    values = as_list(given.get("const", given.get("enum", given.get("default"))))
    return scalar(values[0]) if len(values) == 1 else ""


def schema_in(files: SourceFiles, payload: Location) -> Location:
    payload = files.follow(payload)
    return files.follow(payload.at("schema")) if "schemaFormat" in mapping(value_at(payload)) else payload


def key_field(files: SourceFiles, key: Location, payload: Location | None) -> str | None:
    """The binding gives a schema of the key, and no path. This finds the one field that the schema points to."""
    if payload is None:
        return None
    payload = schema_in(files, payload)
    fields = {str(one.pointer[-1]): one for one in children(payload.at("properties"))}
    fields |= {scalar(value_at(one.at("name"))): one for one in children(payload.at("fields"))}
    trail = files.trail(key)
    given = mapping(value_at(trail[-1]))
    parts = [*mapping(given.get("properties")), *(mapping(one).get("name") for one in as_list(given.get("fields")))]
    clues: list[list[Any]] = [
        [name for name, one in fields.items() if len(trail) > 1 and one in trail],
        [name for name, one in fields.items() if len(trail) > 1 and files.trail(one)[-1] == trail[-1]],
        parts if len(parts) == 1 else [],
        [given.get("title")],
        [code or word for code, word in _LOOKS_LIKE_CODE.findall(scalar(given.get("description")))],
    ]
    for names in clues if len(parts) < 2 else ():
        found = {name for name in names if isinstance(name, str) and name in fields}
        if len(found) == 1:
            return paths.join("", found.pop())
    return None
