"""Credentials, redirects and failures, as `eventbook publish` meets them. Every server here is the test's own."""

import base64
import itertools
import ssl
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest
import trustme
from cryptography.hazmat.primitives import serialization

from eventbook.model import limits
from eventbook.registry import connection
from eventbook.registry.client import Registry
from eventbook.registry.errors import RegistryError
from registries.servers import HANG_UP, Reply, StandIn
from registry.contracts import order, settings, states

SECRET = "s3cr3t-pa55"


@pytest.fixture
def catalog(repo, stand_in):
    settings(repo, stand_in)
    order(repo, "avro")
    return repo


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(connection, "time", SimpleNamespace(sleep=taken.append, monotonic=time.monotonic))
    return taken


@pytest.fixture
def give(monkeypatch, stand_in):
    def variables(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"EVENTBOOK_REGISTRY_{name}", str(value))

    return variables


def first(count, reply):
    asked = itertools.count()
    return lambda request: reply if next(asked) < count else None


def failure(repo, *options):
    result = repo.run("publish", *options)
    assert (result.status, result.err.count("\n"), SECRET in result.out + result.err) == (2, 1, False), result.err
    return result.err


@pytest.mark.parametrize(
    ("variables", "header"),
    [
        ({"USER": "ci", "PASSWORD": f"{SECRET}:é\n"}, "Basic " + base64.b64encode(f"ci:{SECRET}:é".encode()).decode()),
        ({"TOKEN": f"{SECRET}\r\n", "USER": "", "PASSWORD": "", "CERT": ""}, f"Bearer {SECRET}"),
        ({}, None),
    ],
)
def test_credentials_go_with_each_request_and_nowhere_else(catalog, stand_in, give, variables, header):
    give(**variables)
    before = catalog.snapshot(".")
    result = catalog.ok("publish")
    assert {request.headers.get("Authorization") for request in stand_in.requests} == {header}
    assert (SECRET in result.out + result.err, catalog.snapshot(".")) == (False, before)


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"USER": "ci"}, "Set both"),
        ({"USER": "ci", "PASSWORD": SECRET, "TOKEN": SECRET}, "Set either"),
        ({"TOKEN": f"Bearer {SECRET}"}, "the token alone"),
        ({"KEY": SECRET}, "needs EVENTBOOK_REGISTRY_CERT"),
        ({"CERT": f"-----BEGIN\n{SECRET}"}, "must name a file"),
        ({"CA": __file__}, "EVENTBOOK_REGISTRY_CA cannot be read as PEM"),
    ],
)
def test_faulty_credentials_are_named_and_not_shown(catalog, stand_in, give, variables, words):
    give(**variables)
    assert (words in failure(catalog), stand_in.requests) == (True, [])


@pytest.mark.parametrize("status", [400, 401, 403, 500])
def test_a_server_that_repeats_the_credentials_is_not_quoted(catalog, stand_in, give, status):
    give(USER="ci", PASSWORD=SECRET)
    said = "Not {}, nor " + SECRET + "\n::error::\x1b[2J"
    stand_in.intercept = lambda one: Reply(
        status, {"error_code": status, "message": said.format(one.headers["Authorization"])}
    )
    error = failure(catalog)
    assert ("Not Basic ***, nor ***" in error, "\x1b" in error) == (True, False)


def test_a_missing_login_names_the_variables(catalog, stand_in):
    stand_in.intercept = lambda request: Reply(401, b"<html>")
    assert "Set EVENTBOOK_REGISTRY_USER" in failure(catalog)
    assert len(stand_in.requests) == 1


@pytest.mark.parametrize("login", [f"ci:{SECRET}@", f"{SECRET}@", f"ci:a/b#{SECRET}@"])
def test_a_url_with_a_login_is_refused_and_not_shown(catalog, stand_in, login):
    url = stand_in.url.replace("://", f"://{login}")
    assert "holds a login" in failure(catalog, "--registry", url)
    catalog.write("contracts/catalog.yaml", {"registry": {"url": url, "subjects": "topic"}})
    for command in ("publish", "lint", "generate"):
        result = catalog.run(command)
        assert (result.status, SECRET in result.out + result.err) == (1, False)
    assert stand_in.requests == []


@pytest.mark.parametrize(
    "url",
    ["", "127.0.0.1:8081", "ftp://127.0.0.1", "http://127.0.0.1:99999", "http://[", f"http://127.0.0.1/?key={SECRET}"],
)
def test_what_is_no_registrys_url_is_refused(catalog, url):
    assert "The registry's URL" in failure(catalog, "--registry", url)


def test_credentials_do_not_go_over_plain_http_to_another_machine(stand_in, monkeypatch):
    """The server is on loopback, and is taken for another machine."""
    monkeypatch.setattr(connection, "is_loopback", lambda url: False)
    login = {"EVENTBOOK_REGISTRY_TOKEN": SECRET}
    with pytest.raises(RegistryError, match="plain HTTP"):
        Registry(stand_in.url, login)
    for url, variables in (
        (stand_in.url, {}),
        (stand_in.url, login | {"EVENTBOOK_REGISTRY_ALLOW_HTTP": "1"}),
        (stand_in.url.replace("http", "https"), login),
    ):
        with Registry(url, variables) as client:
            assert client.url == url


@pytest.fixture
def other():
    server = StandIn()
    yield server
    server.close()


def test_a_request_for_this_machine_goes_through_no_proxy(catalog, other, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", other.url)
    catalog.ok("publish")
    assert other.requests == []


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_to_another_server_is_not_followed(catalog, stand_in, other, give, status):
    give(TOKEN=SECRET)
    stand_in.intercept = lambda request: Reply(status, b"", {"Location": f"{other.url}/login?state={SECRET}"})
    assert f"redirects to {other.url}, which is not followed" in failure(catalog)
    assert other.requests == []


@pytest.mark.parametrize("status", [301, 307])
def test_a_redirect_within_the_server_keeps_the_request(catalog, stand_in, status):
    def moved(request):
        return Reply(status, b"", {"Location": request.path.removeprefix("/old")}) if "/old/" in request.path else None

    stand_in.intercept = moved
    assert states(catalog.ok("publish", "--registry", f"{stand_in.url}/old")) == [("added", "order.v1", "1")]
    stand_in.intercept = lambda request: Reply(status, b"", {"Location": "/again"})
    assert "redirects more than" in failure(catalog)


def test_tls_with_an_authority_and_a_client_certificate_of_ones_own(catalog, give, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.configure_trust(context)
    context.verify_mode = ssl.CERT_REQUIRED
    server, client = StandIn(tls=context), authority.issue_cert("ci.example.com")
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    client.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    key = serialization.load_pem_private_key(client.private_key_pem.bytes(), None)
    locked = serialization.BestAvailableEncryption(SECRET.encode())
    (tmp_path / "key.pem").write_bytes(
        key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, locked)
    )
    try:
        assert "not trusted" in failure(catalog, "--registry", server.url)
        give(CA=tmp_path / "ca.pem")
        assert server.url in failure(catalog, "--registry", server.url)
        give(CERT=tmp_path / "cert.pem", KEY=tmp_path / "key.pem")
        assert "KEY_PASSWORD" in failure(catalog, "--registry", server.url)
        assert server.requests == []
        give(KEY_PASSWORD=SECRET)
        assert states(catalog.ok("publish", "--registry", server.url)) == [("added", "order.v1", "1")]
    finally:
        server.close()


@pytest.mark.parametrize("reply", [Reply(500, {"error_code": 50001}), Reply(502, b"<html>"), Reply(429), HANG_UP])
def test_a_passing_failure_is_tried_again_after_growing_pauses(catalog, stand_in, pauses, reply):
    stand_in.intercept = first(connection.ATTEMPTS - 1, reply)
    assert states(catalog.ok("publish")) == [("added", "order.v1", "1")]
    assert (len(pauses), pauses) == (connection.ATTEMPTS - 1, sorted(pauses))
    stand_in.intercept = first(connection.ATTEMPTS, reply)
    assert stand_in.url in failure(catalog)


def test_retry_after_is_obeyed_as_seconds_or_as_a_date(catalog, stand_in, pauses):
    stand_in.intercept = first(9, Reply(429, b"", {"Retry-After": "7"}))
    catalog.ok("publish")
    assert pauses == [7] * 9
    stand_in.intercept = first(1, Reply(503, b"", {"Retry-After": formatdate(time.time() + 200, usegmt=True)}))
    catalog.ok("publish")
    assert 100 < pauses[-1] <= 200


@pytest.mark.parametrize("seconds", ["0", "3600", "9" * 400])
def test_a_registry_cannot_hold_a_run_for_ever(catalog, stand_in, pauses, seconds):
    stand_in.intercept = lambda request: Reply(429, b"", {"Retry-After": seconds})
    assert "asks for a pause" in failure(catalog)
    assert sum(pauses) <= connection.PATIENCE_SECONDS


def test_a_silent_registry_times_out(catalog, stand_in, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 0.05)
    stand_in.intercept = lambda request: time.sleep(2)
    assert "gives no answer in 0.05 seconds" in failure(catalog)


@pytest.mark.parametrize("answer", [b"<html>Sign in</html>", b"\xff", b"[" * 9999, {"version": "one"}, []])
def test_an_answer_that_is_not_the_apis_is_an_error(catalog, stand_in, answer):
    stand_in.intercept = lambda request: Reply(200, answer)
    assert "does not answer as a schema registry does" in failure(catalog, "--check")


def test_an_answer_past_the_limit_is_refused(catalog, stand_in, monkeypatch):
    monkeypatch.setattr(limits, "REGISTRY_ANSWER_BYTES", 2**20)
    stand_in.intercept = lambda request: Reply(200, b" " * 2**21)
    assert "larger than the limit of 1 MiB" in failure(catalog)
