"""Checks a registry's URL. No error repeats it, since it may hold a login."""

import re
from ipaddress import ip_address

import httpx

from eventbook.registry.errors import RegistryError


def parse_address(text: str) -> httpx.URL:
    """The result's path ends in a slash, so that the API's paths can follow it."""
    if "@" in text:  # a password with a slash or a hash in it would not even parse as one
        raise RegistryError(
            "The registry's URL holds a login. Take it out, and set EVENTBOOK_REGISTRY_USER and "
            "EVENTBOOK_REGISTRY_PASSWORD."
        )
    try:
        url = httpx.URL(text.strip().rstrip("/") + "/")
    except (httpx.InvalidURL, ValueError):
        url = httpx.URL()
    if (
        url.scheme not in ("http", "https")
        or not re.fullmatch(r"[\w.:-]+", url.host)
        or (url.port or 0) not in range(2**16)
    ):
        raise RegistryError("The registry's URL must look like https://registry.example.com:8081/optional/path.")
    if url.query or url.fragment:
        raise RegistryError("The registry's URL cannot have a query or a fragment.")
    return url


def is_loopback(url: httpx.URL) -> bool:
    try:
        return ip_address(url.host).is_loopback
    except ValueError:
        return url.host == "localhost"


def is_same_server(url: httpx.URL, target: httpx.URL) -> bool:
    """Says whether a redirect stays on one host and port, or only moves from its standard HTTP port to HTTPS."""
    upgrade = (url.scheme, url.port, target.scheme, target.port) == ("http", None, "https", None)
    return url.host == target.host and (upgrade or (url.scheme, url.port) == (target.scheme, target.port))
