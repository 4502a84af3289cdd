"""Sends one request to a registry: with its credentials, within limits of time and size, and again if that may help."""

import random
import ssl
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple, TypeVar

import httpx
import msgspec

from eventbook.model import limits
from eventbook.model.words import Phrase, Words
from eventbook.registry.address import is_loopback, is_same_server, parse_address
from eventbook.registry.credentials import PREFIX, Credentials
from eventbook.registry.errors import Refusal, RegistryError, UnknownCall

T = TypeVar("T")

TIMEOUT_SECONDS = 30.0
"""A registry may be silent for this long, and may take this long to send an answer's body."""
ATTEMPTS = 5
FIRST_PAUSE_SECONDS = 0.5
"""The pause doubles with each attempt."""
PATIENCE_SECONDS = 300.0
"""One request waits this long in all for a registry that asks for pauses with Retry-After."""
_REDIRECTS = 10
_MEDIA_TYPE = "application/vnd.schemaregistry.v1+json"
_PASSING = (httpx.codes.REQUEST_TIMEOUT, httpx.codes.TOO_MANY_REQUESTS)
_NO_SUCH_CALL = (httpx.codes.NOT_FOUND, httpx.codes.METHOD_NOT_ALLOWED)
_QUOTED_START, _QUOTED_END = 400, 250
"""A long answer is cut in its middle, since Confluent repeats the whole schema before it says what is wrong."""


class _ErrorBody(msgspec.Struct):
    error_code: int
    message: str | None = None


class _Answer(NamedTuple):
    response: httpx.Response
    body: bytes


class _Setback(Exception):
    """This failure may pass. `pause` is how long the registry asks to be left alone."""

    def __init__(self, cause: Words, pause: float | None = None) -> None:
        self.cause, self.pause = cause, pause


class Connection:
    """Every request of the API can safely be repeated. It is safe to call from many threads."""

    def __init__(self, url: str, environment: Mapping[str, str]) -> None:
        self._base, self._credentials = parse_address(url), Credentials(environment)
        self.url = str(self._base).rstrip("/")
        # Identity, so that the limit of size counts what is sent.
        headers = {"Accept": f"{_MEDIA_TYPE}, application/json", "Accept-Encoding": "identity"}
        local = is_loopback(self._base)
        if authorization := self._credentials.authorization:
            if self._base.scheme == "http" and not (local or self._credentials.allows_http):
                raise RegistryError(
                    "{url} is plain HTTP, which would show the credentials to the network. Use https://, or set "
                    "{prefix}ALLOW_HTTP=1 if the network encrypts its own traffic.",
                    url=self.url,
                    prefix=PREFIX,
                )
            headers["Authorization"] = authorization
        try:
            # A proxy from the environment would carry a request for this machine off it.
            self._client = httpx.Client(
                verify=self._credentials.tls(), headers=headers, timeout=TIMEOUT_SECONDS, trust_env=not local
            )
        except (httpx.InvalidURL, ValueError, ImportError):
            raise RegistryError("The proxy that the environment names is not an HTTP proxy's URL.") from None

    def close(self) -> None:
        self._client.close()

    def ask(self, method: str, path: str, expected: type[T], body: object = None, **query: str | int) -> T:
        """Raises `Refusal` for an error of the API, and `RegistryError` for any other."""
        url = httpx.URL(f"{self._base}{path}", params=query)
        content = None if body is None else msgspec.json.encode(body)
        failures, waited = 0, 0.0
        while True:
            try:
                return self._read(self._send(method, url, content), expected)
            except _Setback as setback:
                if setback.pause is None:
                    failures += 1
                    pause = FIRST_PAUSE_SECONDS * 2 ** (failures - 1) * random.uniform(0.75, 1.25)
                else:
                    pause = max(setback.pause, FIRST_PAUSE_SECONDS)
                waited += pause
                if failures == ATTEMPTS or waited > PATIENCE_SECONDS:
                    raise self._failure(setback.cause) from None
                time.sleep(pause)

    def plain(self, text: str) -> str:
        """Makes the registry's words fit to print: one line, with no control character and no credential."""
        printable = "".join(one if one.isprintable() else " " for one in self._credentials.hidden_in(text))
        line = " ".join(printable.split())
        is_long = len(line) > _QUOTED_START + _QUOTED_END
        return f"{line[:_QUOTED_START]}…{line[-_QUOTED_END:]}" if is_long else line

    def _failure(self, cause: Words, kind: type[RegistryError] = RegistryError) -> RegistryError:
        return kind("The registry at {url} {cause}.", url=self.url, cause=cause)

    def _send(self, method: str, url: httpx.URL, content: bytes | None) -> _Answer:
        headers = {} if content is None else {"Content-Type": _MEDIA_TYPE}
        for _ in range(_REDIRECTS + 1):
            try:
                with self._client.stream(method, url, content=content, headers=headers) as response:
                    if response.next_request is None:
                        return _Answer(response, self._body(response))
                    target = response.next_request.url
            except httpx.TimeoutException:
                raise _Setback(Phrase("gives no answer in {limit:g} seconds", limit=TIMEOUT_SECONDS)) from None
            except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
                raise self._unreachable(error) from None
            if target.userinfo or not is_same_server(url, target):
                template = "redirects to {target.scheme}://{host}, which is not followed. Name that URL if you trust it"
                raise self._failure(Phrase(template, target=target, host=target.netloc.decode()))
            url = target  # with its method and body: httpx would turn a POST into a GET
        raise self._failure(Phrase("redirects more than {limit} times", limit=_REDIRECTS))

    def _unreachable(self, error: Exception) -> Exception:
        detail = self.plain(str(error)).rstrip(".") or type(error).__name__
        cause: BaseException | None = error
        while cause and not isinstance(cause, ssl.SSLError):
            cause = cause.__cause__ or cause.__context__
        if isinstance(cause, ssl.SSLCertVerificationError):
            template = "has a certificate that is not trusted: {why}. {prefix}CA names your own authority's file"
            return self._failure(Phrase(template, why=cause.verify_message.rstrip("."), prefix=PREFIX))
        if type(cause) is ssl.SSLError:
            template = "refuses the TLS connection: {detail}. {prefix}CERT and {prefix}KEY name a client's certificate"
            return self._failure(Phrase(template, detail=detail, prefix=PREFIX))
        return _Setback(Phrase("cannot be reached: {detail}", detail=detail))

    def _body(self, response: httpx.Response) -> bytes:
        body, deadline = bytearray(), time.monotonic() + TIMEOUT_SECONDS
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > limits.REGISTRY_ANSWER_BYTES:
                limit = limits.REGISTRY_ANSWER_BYTES // 2**20
                raise self._failure(Phrase("sends an answer larger than the limit of {limit} MiB", limit=limit))
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("")
        return bytes(body)

    def _read(self, answer: _Answer, expected: type[T]) -> T:
        status = answer.response.status_code
        if answer.response.is_success:
            try:
                return msgspec.json.decode(answer.body, type=expected)
            except (msgspec.DecodeError, UnicodeError, RecursionError):
                raise self._failure("does not answer as a schema registry does. Check the URL and its path") from None
        try:
            error = msgspec.json.decode(answer.body, type=_ErrorBody)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            error = None
        reason = self.plain((error and error.message) or httpx.codes.get_reason_phrase(status))
        said = Phrase("answers {status}: {reason}", status=status, reason=reason.rstrip("."))
        if status in _PASSING or answer.response.is_server_error:
            pause = _pause(answer.response.headers.get("Retry-After", ""))
            template = "{said}, and asks for a pause of {pause:.0f} seconds"
            raise _Setback(said if pause is None else Phrase(template, said=said, pause=pause), pause)
        if status == httpx.codes.UNAUTHORIZED:
            template = "{said}. Set {prefix}USER and {prefix}PASSWORD, or {prefix}TOKEN"
            if self._credentials.given:
                template = "{said}. It does not accept the credentials in the variables {prefix}*"
            raise self._failure(Phrase(template, said=said, prefix=PREFIX))
        if error is None or error.error_code in _NO_SUCH_CALL:
            cause = Phrase("{said}, and not as a schema registry does. Check the URL", said=said)
            raise self._failure(cause, UnknownCall if status in _NO_SUCH_CALL else RegistryError)
        raise Refusal(self.url, status, error.error_code, reason)


def _pause(retry_after: str) -> float | None:
    """The header holds a number of seconds, or a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        moment = parsedate_to_datetime(retry_after)
    except (ValueError, OverflowError):
        return None
    return max(0.0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
