"""The finder and remover of secrets, on text and on JSON values."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eventbook.model.secrets import redacted, secrets_in, without_secrets

TOKEN = "a1b2c3d4e5f6a7b8c9d0e1f2"


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("https://ann:hunter2@git.example.com/x", "https://git.example.com/x"),
        ("redis://:hunter2@cache:6379/0", "redis://cache:6379/0"),
        ("amqp://ann:p@ss/w#r?d@broker.example.com/v", "amqp://broker.example.com/v"),
        ("amqp://ann:12/x@broker", "amqp://broker"),
        ("amqp://ann:12345@broker", "amqp://broker"),
        ("smtp://ann@example.com:hunter2@mail.example.com", "smtp://mail.example.com"),
        ("amqp://a:b1@one,amqp://a:b1@two", "amqp://one,amqp://two"),
        ("git+https://a:b1@example.com/repo@v1", "git+https://example.com/repo@v1"),
        ("[it](https://a:b1@example.com) or ann@example.com", "[it](https://example.com) or ann@example.com"),
        (f"https://{TOKEN}@errors.example.com/1", "https://errors.example.com/1"),
        (f"https://{TOKEN}:@example.com", "https://example.com"),
        *((f"https://{login}@example.com/x", "https://example.com/x") for login in ("TOKEN", "a-b_c.d", "k:", "k:X")),
        ("git+https://s3cret@example.com/repo@v1", "git+https://example.com/repo@v1"),
        ("nats://s3cret@one:4222,nats://s3cret@two", "nats://one:4222,nats://two"),
        ("https://glpat-abc@example.com", "https://example.com"),
        (r"https:\/\/ann:hunter2@example.com\/x", r"https:\/\/example.com\/x"),
        ("ann:hunter2@broker:5672", "broker:5672"),
        ("ann:hunter2@git.example.com/shop", "git.example.com/shop"),
        ("ann:hunter2@tcp(db:3306)/shop", "tcp(db:3306)/shop"),
        ("jdbc:oracle:thin:scott/tiger@db:1521:shop", "jdbc:oracle:thin:@db:1521:shop"),
        ("https://h/?to=amqp%3A%2F%2Fann%3Ahunter2%40broker", "https://h/?to=amqp%3A%2F%2Fbroker"),
        ("broker:9092?password=hunter2&tls=1", "broker:9092?password=REDACTED&tls=1"),
        ("See (https://h/x?a=1&private_token=abc).", "See (https://h/x?a=1&private_token=REDACTED)."),
        ("[https://h?token=abc](https://h?token=abc)", "[https://h?token=REDACTED](https://h?token=REDACTED)"),
        ("https://h/#access_token=abc", "https://h/#access_token=REDACTED"),
        ("https://h/?sv=1&amp;sig=a%2Fb", "https://h/?sv=1&amp;sig=REDACTED"),
        (f"https://h/?key={TOKEN}", "https://h/?key=REDACTED"),
        ("jdbc:sqlserver://db;user=a;password=a&b;x=1", "jdbc:sqlserver://db;user=a;password=REDACTED;x=1"),
        ("Server=db; Password = my pass;Port=1", "Server=db; Password = REDACTED;Port=1"),
        ("Driver=x;PWD={a;b1}", "Driver=x;PWD=REDACTED"),
        ("AccountName=a;AccountKey=YWJj==;", "AccountName=a;AccountKey=REDACTED;"),
        ("host=db password=hunter2 dbname=shop", "host=db password=REDACTED dbname=shop"),
        ('required username="a" password="b c";', 'required username="a" password="REDACTED";'),
        ("`sasl.password=hunter2`", "`sasl.password=REDACTED`"),
        ('{"user": "ann", "password": "hunter2"}', '{"user": "ann", "password": "REDACTED"}'),
    ],
)
def test_a_secret_is_removed_from_text(text, clean):
    assert without_secrets(text) == clean
    assert without_secrets(clean) == clean


@pytest.mark.parametrize(
    "text",
    [
        "user@example.com",
        "mailto:user@example.com",
        "git@host:path",
        "git@host:22/path",
        "ssh://git@host",
        "scm:git:ssh://git@host:22/repo",
        "ssh://git@host:22/repo@v1",
        "git+ssh://git@example.com:org/repo.git@v1",
        "https://acme@dev.example.com/acme",
        "https://example.com/@ann",
        "https://${TOKEN}@example.com or https://<token>@example.com or https://user@example.com",
        "https://example.com,ann@example.com",
        "postgres://app@db/shop",
        "abfss://box@example.com/x",
        "https://example.com:8443/users/ann@example.com",
        "http://registry:4873/@scope/name",
        "http://[::1]:80/a@b",
        '{"url":"http://api:8080","mail":"ann@example.com"}',
        "docker://alpine:3.18@sha256:abc",
        "amqp://{user}:{password}@{host}",
        "amqp://ann:${PASSWORD}@host",
        "amqp://ann:<password>@host",
        "amqp://ann:***@host",
        "^amqp://[^:]+:[^@]+@host$",
        r"^amqp://\w+:\w+@host\?token=[a-z]+$",
        "https://h/?key=orderId&page_token=abc&code=EUR&token=",
        "https://h/?token={{ secrets.TOKEN }}",
        "message A { string password = 3; string token=4; }",
        "if token == other",
        "token = next(tokens)",
    ],
)
def test_ordinary_text_stays(text):
    assert without_secrets(text) == text


@given(st.text(st.sampled_from("abZ9@/:#?&=!$%+-_.~*"), max_size=12), st.sampled_from(["", "See ", "("]))
def test_no_part_of_a_password_stays_whatever_it_holds(middle, before):
    middle = middle.replace("://", "").replace("@", "@@")
    assert without_secrets(f"{before}amqp://ann:Q{middle}Q@broker.example.com/v").count("Q") == 0


def test_data_under_a_secret_name_is_removed():
    message = {
        "user": "ann",
        "password": "a1",
        "cvv": 123,
        "userTokens": 5,
        "apiKeys": ["a1"],
        "secret": {"string": "a1"},
    }
    assert redacted(message, is_message=True) == message | {
        "password": "REDACTED",
        "cvv": 0,
        "apiKeys": ["REDACTED"],
        "secret": {"string": "REDACTED"},
    }
    assert message["password"] == "a1"


@pytest.mark.parametrize("key", ["x-token", "x-authorization", "x-api-key"])
def test_an_extension_may_have_a_secret_name(key):
    assert redacted({key: "a1", "x-page-token": "a1"}) == {key: "REDACTED", "x-page-token": "a1"}


def test_in_a_schema_only_data_is_judged_by_its_name():
    schema = {
        "properties": {
            "password": {"type": "string", "description": "Theirs.", "default": "a1", "examples": ["a1"]},
            "pin": {"format": "password", "example": "a1"},
            "token": {"enum": ["EUR"], "default": "EUR"},
            "https://a:b1@example.com": {},
        },
        "dependentRequired": {"password": ["pin"]},
        "examples": [{"password": "a1"}],
        "fields": [{"name": "clientSecret", "type": "string", "default": "a1"}],
        "x-db": {"password": "a1"},
    }
    assert [secret.pointer for secret in secrets_in(schema)] == [
        ("properties", "password", "default"),
        ("properties", "password", "examples", 0),
        ("properties", "pin", "example"),
        ("properties", "https://a:b1@example.com"),
        ("examples", 0, "password"),
        ("fields", 0, "default"),
        ("x-db", "password"),
    ]
    assert "a1" not in str(redacted(schema))
    assert "https://example.com" in redacted(schema)["properties"]
