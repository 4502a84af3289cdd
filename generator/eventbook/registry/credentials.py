"""Reads a registry's credentials from the environment. They reach nothing but the connection."""

import re
import ssl
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from eventbook.registry.errors import RegistryError

PREFIX = "EVENTBOOK_REGISTRY_"


class Credentials:
    """An empty variable counts as unset, since that is what CI makes of a secret that does not exist."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        names = ("USER", "PASSWORD", "TOKEN", "CERT", "KEY", "KEY_PASSWORD", "CA", "ALLOW_HTTP")
        self._values = {name: environment.get(PREFIX + name, "").strip("\r\n") for name in names}
        self.authorization = self._authorization()
        self.allows_http = self._values["ALLOW_HTTP"].lower() in ("1", "true", "yes")

    @property
    def given(self) -> bool:
        return bool(self.authorization or self._values["CERT"])

    def _authorization(self) -> str | None:
        user, password, token = self._values["USER"], self._values["PASSWORD"], self._values["TOKEN"].strip()
        if token and (user or password):
            raise RegistryError("Set either {prefix}TOKEN or {prefix}USER and {prefix}PASSWORD.", prefix=PREFIX)
        if bool(user) != bool(password):
            raise RegistryError("Set both {prefix}USER and {prefix}PASSWORD, or neither.", prefix=PREFIX)
        if token and not re.fullmatch(r"[!-~]+", token):
            raise RegistryError("{prefix}TOKEN must be the token alone, in ASCII and without spaces.", prefix=PREFIX)
        if user:
            return "Basic " + b64encode(f"{user}:{password}".encode(errors="surrogateescape")).decode()
        return f"Bearer {token}" if token else None

    def hidden_in(self, text: str) -> str:
        """A server or a proxy may repeat what it was sent."""
        for secret in (self.authorization or "").partition(" ")[2], self._values["PASSWORD"]:
            text = text.replace(secret, "***") if secret else text
        return text

    def tls(self) -> ssl.SSLContext:
        """Trusts the system's authorities, or only the given one, and offers the client's certificate if given."""
        authority, certificate, key = (self._values[name] or None for name in ("CA", "CERT", "KEY"))
        if key and not certificate:
            raise RegistryError("{prefix}KEY needs {prefix}CERT.", prefix=PREFIX)
        with _blaming(PREFIX + "CA"):
            context = ssl.create_default_context(cafile=authority)
        if certificate:
            with _blaming(f"{PREFIX}CERT, with its KEY and KEY_PASSWORD,"):
                # With no password at all, OpenSSL would wait for one on the terminal.
                context.load_cert_chain(certificate, key, self._values["KEY_PASSWORD"])
        return context


@contextmanager
def _blaming(variable: str) -> Iterator[None]:
    try:
        yield
    except ssl.SSLError:
        raise RegistryError("{variable} cannot be read as PEM.", variable=variable) from None
    except (OSError, ValueError):
        raise RegistryError("{variable} must name a file that can be read.", variable=variable) from None
