"""Secrets with no address or key around them: tokens, private keys, and values that prose labels."""

import base64
import random
import string
import textwrap

import pytest

from eventbook.model.secrets import redacted, without_secrets
from eventbook.schemas.protobuf.secrets import without_proto_secrets

_RANDOM = random.Random(1)


def noise(length, letters=string.ascii_letters + string.digits):
    """Tokens are made as the tests run, so that no scanner takes this file for a leak."""
    return "".join(_RANDOM.choices(letters, k=length))


KEY = textwrap.wrap(base64.b64encode(_RANDOM.randbytes(200)).decode(), 64)
BEGIN, END = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
TOKENS = [
    *(prefix + noise(36) for prefix in ("ghp_", "ghs_", "npm_", "sk_live_", "whsec_", "hvs.", "ya29.", "sk-ant-")),
    "github_pat_" + noise(82),
    "glpat-" + noise(20),
    f"xoxb-{noise(12, string.digits)}-{noise(24)}",
    "AIza" + noise(35),
    f"SG.{noise(22)}.{noise(43)}",
    "cflt" + noise(60),
    f"eyJ{noise(17)}.eyJ{noise(40)}.{noise(43)}",
]


@pytest.mark.parametrize("token", TOKENS)
@pytest.mark.parametrize("text", ["{}", "Call it with {}, once.", "https://example.com/{}?a", "(`{}`)"])
def test_a_token_is_known_by_its_form(token, text):
    assert redacted({"note": [text.format(token)]}) == {"note": [text.format("REDACTED")]}


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Authorization: Bearer {}", "abc123"),
        ("curl -H 'Authorization: Bearer {}' https://h", noise(30)),
        ('curl -H "Authorization: Basic {}"', base64.b64encode(b"ann:hunter2").decode()),
        ("Authorization: Token {}.", "9944b09199c62bcf"),
        ("Bearer {}", "mF_9.B5f-4.1JqM"),
        ("Send bearer {} with it", noise(40, string.ascii_letters)),
        ("X-API-Key: {}", "8d2f1c0a-77aa-4b1e-9c55-0e6f3a1b2c4d"),
        ("API key: `{}`", "k3y9zzq1"),
        ("Log in with password: {}, then wait.", "hunter2"),
        ("**Password:** {}", "p@ssw0rd!"),
        ("**Password**: {}", "Winter2026"),
        ("The password is {}.", "hunter2"),
        ('The password is "{}".', "swordfish"),
        ("The API key is {} for now", noise(24)),
        ("user: ann, password: {}.", "swordfish"),
        ("```yaml\nsasl:\n  password: {}\n```", "swordfish"),
        ("- Password: {}\n- Port: 1", "guest"),
        ("{{'password': '{}'}}", "swordfish"),
        ("aws_secret_access_key: {}", "wJ4lr/K7MDENG+bPxRfi" + noise(20)),
        ("client_secret: {}", "Zq8~" + noise(20)),
        ("kcat --password {} -t orders", "hunter2"),
        ("curl -u ann:{} https://h", "swordfish"),
        ("<password>{}</password>", "swordfish"),
        ("https://hooks.slack.com/services/T01/B02/{}", noise(24)),
    ],
)
def test_a_labelled_secret_is_removed(text, secret):
    clean = text.format("REDACTED")
    assert redacted([text.format(secret)]) == [clean]
    assert without_secrets(clean) == clean


@pytest.mark.parametrize(
    "text",
    [
        "Authorization: Bearer <token>",
        "Authorization: Bearer YOUR_TOKEN",
        "Authorization: Bearer $TOKEN",
        "Authorization: Bearer your-access-token",
        "Authorization: Bearer eyJhbGciOi...",
        "Authorization: OAuth2 is needed",
        "A Bearer token, or Basic authentication. Basic Information follows.",
        "password: The one that the user chose.",
        "password: required",
        "password: hashed",
        "password: argon2id",
        "password: 8-64",
        "Forgot password: email",
        "type User {\n  username: String!\n  password: String!\n  token: OAuth2Token\n  pwd: StrongText\n}",
        "token: base64-encoded",
        "token: `payload.auth2.token`",
        "token: https://example.com/oauth2/token",
        "secret: arn:aws:secretsmanager:eu-west-1:1:secret:db",
        "apiKey: ORDERS_V2_KEY",
        "The password is never sent. The token is SHA-256 hashed, and the key is order123456789.",
        "The secret is rotated. The token is valid 24h.",
        "docker run -u 1000:1000 image",
        "Give --password on the command line.",
        "ghp_" + "x" * 36,
        "order-placed-notification-requested-v1 8d2f1c0a-77aa-4b1e-9c55-0e6f3a1b2c4d",
        f"It starts with {BEGIN} and ends with {END}.",
        "\n".join(["-----BEGIN CERTIFICATE-----", *KEY, "-----END CERTIFICATE-----"]),
    ],
)
def test_text_about_secrets_stays(text):
    assert without_secrets(text) == text


@pytest.mark.parametrize("between", ["\n", "\r\n", " ", "\\n", "\n    ", "\n// ", '\\n"\n"'])
def test_no_line_of_a_private_key_stays(between):
    clean = between.join([BEGIN, *["REDACTED"] * len(KEY), END])
    assert redacted([between.join([BEGIN, *KEY, END])]) == [clean]
    assert without_secrets(clean) == clean


def test_a_private_key_that_is_cut_short_goes_too():
    assert without_secrets(f"{BEGIN}\n{KEY[0]}\nand so on") == f"{BEGIN}\nREDACTED\nand so on"


def test_a_proto_keeps_its_code():
    text = "message A {{\n  // Authorization: Bearer {}\n  string token = 1 [(rule) = {{token: 20}}];\n}}\n"
    assert without_proto_secrets(text.format("abc123")) == text.format("REDACTED")
