"""The stand-in's server, and the handle by which a test fills or reads any registry without eventbook's client."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlsplit

import httpx

from registries.api import Api, ApiError


class Handle:
    def __init__(self, url):
        self.url = url.rstrip("/")
        self.http = httpx.Client(trust_env=False, timeout=30)

    def call(self, method, *path, body=None, **query):
        url = "/".join([self.url, *(quote(str(step), safe="") for step in path)])
        return self.http.request(method, url, json=body, params=query)

    def ok(self, method, *path, body=None, **query):
        response = self.call(method, *path, body=body, **query)
        assert response.is_success, response.text
        return response.json()

    def register(self, subject, schema, schema_type="AVRO", references=()):
        """Gives the id. `references` holds triples of name, subject and version."""
        body = {"schema": schema if isinstance(schema, str) else json.dumps(schema), "schemaType": schema_type}
        if references:
            body["references"] = [dict(zip(("name", "subject", "version"), one, strict=True)) for one in references]
        return self.ok("POST", "subjects", subject, "versions", body=body)["id"]

    def set_level(self, subject, level):
        self.ok("PUT", "config", subject, body={"compatibility": level})

    def level(self, subject):
        return self.call("GET", "config", subject).json().get("compatibilityLevel")

    def version(self, subject, version="latest"):
        return self.ok("GET", "subjects", subject, "versions", version)

    def contents(self):
        """Maps each subject to its versions."""
        return {subject: self.ok("GET", "subjects", subject, "versions") for subject in self.ok("GET", "subjects")}


class Request(NamedTuple):
    method: str
    path: str
    headers: dict
    body: bytes

    @property
    def writes(self):
        path = urlsplit(self.path).path
        registers = self.method == "POST" and path.endswith("/versions") and "/compatibility/" not in path
        return registers or self.method in ("PUT", "DELETE")


class Reply(NamedTuple):
    status: int
    body: object = b""
    headers: dict | None = None


HANG_UP = Reply(0)


class StandIn(Handle):
    """`requests` lists what it was asked. `intercept` may give a `Reply` to a `Request`, in place of the API's."""

    def __init__(self, base="", tls=None):
        self.api, self.requests, self.base, self.lock = Api(), [], base, threading.Lock()
        self.intercept = lambda request: None
        self.server = _Server(("127.0.0.1", 0), _Handler)
        self.server.stand_in = self
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        super().__init__(f"{'https' if tls else 'http'}://127.0.0.1:{self.server.server_address[1]}{base}")
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.http.close()
        self.server.shutdown()
        self.server.server_close()

    def answer(self, request):
        address = urlsplit(request.path)
        if not address.path.startswith(f"{self.base}/"):
            return Reply(404, b"<h1>Not Found</h1>")
        path = [unquote(step) for step in address.path.removeprefix(f"{self.base}/").split("/")]
        try:
            with self.lock:
                body = json.loads(request.body or "null")
                return Reply(200, self.api.answer(request.method, path, dict(parse_qsl(address.query)), body))
        except ApiError as error:
            return Reply(error.status, error.body)


class _Server(ThreadingTCPServer):
    """An `HTTPServer` would look up its own name."""

    daemon_threads = True
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        stand_in = self.server.stand_in
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, dict(self.headers), body)
        stand_in.requests.append(request)
        reply = stand_in.intercept(request) or stand_in.answer(request)
        if reply is HANG_UP:
            self.close_connection = True
            return
        content = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        headers = {"Content-Type": "application/vnd.schemaregistry.v1+json", "Content-Length": str(len(content))}
        for name, value in (headers | (reply.headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = serve

    def handle(self):
        with contextlib.suppress(OSError):  # tests make clients give up
            super().handle()

    def log_message(self, *_):
        pass
