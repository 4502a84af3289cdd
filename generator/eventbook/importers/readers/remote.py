"""Fetches remote references. It is used only with `--allow-remote`."""

import asyncio
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import httpx

from eventbook.model import limits
from eventbook.model.words import Phrase, Words

TIMEOUT_SECONDS = 10.0
"""One file may take this long, from the first connection to the last byte, redirects included."""
SOURCE_SECONDS = 300.0
SOURCE_FILES = 1_000
_REDIRECTS = 10
_WHOLE = (httpx.codes.OK, httpx.codes.NON_AUTHORITATIVE_INFORMATION)


class FetchError(Exception):
    """Its one argument is the cause, as the end of a sentence."""

    def __init__(self, cause: Words) -> None:
        super().__init__(cause)


class Download(NamedTuple):
    address: str
    """The redirects ended here, so the file's own references start here."""
    content: bytes


class Fetcher:
    """Fetches the files of one source, within the limits for one source."""

    def __init__(self) -> None:
        self._trust = ssl.create_default_context()  # the system's, which has a company's own authorities
        self._files_left, self._seconds_left = SOURCE_FILES, SOURCE_SECONDS

    def fetch(self, url: str) -> Download:
        """Raises `FetchError`."""
        self._files_left -= 1
        if self._files_left < 0 or self._seconds_left <= 0:
            limit = "the source is past the limit of {files:,} remote files or {seconds:g} seconds"
            raise FetchError(Phrase(limit, files=SOURCE_FILES, seconds=SOURCE_SECONDS))
        started = time.monotonic()
        try:
            # httpx limits each step by itself, so a server that trickles could hold it for ever.
            download = asyncio.wait_for(self._download(url), min(TIMEOUT_SECONDS, self._seconds_left))
            with ThreadPoolExecutor(1) as thread:  # the caller's thread may have an event loop running
                return thread.submit(asyncio.run, download).result()
        except TimeoutError:
            raise FetchError("it timed out") from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, ImportError) as error:
            raise FetchError(str(error).rstrip(".") or type(error).__name__) from None
        finally:
            self._seconds_left -= time.monotonic() - started

    async def _download(self, url: str) -> Download:
        plain = {"Accept-Encoding": "identity"}  # so that the limit of size counts what is sent
        async with httpx.AsyncClient(verify=self._trust, timeout=None, headers=plain) as client:
            request = client.build_request("GET", url)
            for _ in range(_REDIRECTS + 1):  # httpx would read each redirect's body, however large
                if request.url.userinfo:
                    raise FetchError("its address holds a login")
                if (request.url.port or 0) not in range(2**16):
                    raise FetchError("its port is not a port")
                response = await client.send(request, stream=True)
                try:
                    if response.next_request is None:
                        return Download(str(response.url), await _body(response))
                    request = response.next_request
                finally:
                    await response.aclose()
        raise FetchError(Phrase("it is redirected more than {limit} times", limit=_REDIRECTS))


async def _body(response: httpx.Response) -> bytes:
    if response.status_code not in _WHOLE:
        raise FetchError(Phrase("the server answers {one.status_code} {one.reason_phrase}", one=response))
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > limits.FILE_BYTES:
            raise FetchError(Phrase("it is larger than the limit of {limit} MiB", limit=limits.FILE_BYTES // 2**20))
    return bytes(body)
