import os

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("support")

from shop import FILES  # noqa: E402
from support import PROJECT, Repo  # noqa: E402

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


@pytest.fixture
def example(repo):
    """Gives a copy of the example catalog, without its generated pages."""
    return repo.copy(PROJECT, "contracts")


@pytest.fixture
def shop(repo):
    for path, text in FILES.items():
        repo.write(f"contracts/{path}", text)
    return repo


@pytest.fixture
def stand_in(monkeypatch):
    """Gives an empty stand-in for a schema registry, whose requests a test can see and disturb."""
    from registries.servers import StandIn

    for name in [name for name in os.environ if name.startswith("EVENTBOOK_REGISTRY_")]:
        monkeypatch.delenv(name)
    server = StandIn()
    yield server
    server.close()


@pytest.fixture
def registry(request):
    """Gives an empty schema registry: the one at EVENTBOOK_TEST_REGISTRY, or else the stand-in."""
    if url := os.environ.get("EVENTBOOK_TEST_REGISTRY"):
        from registries.real import borrowed

        with borrowed(url) as real:
            yield real
    else:
        yield request.getfixturevalue("stand_in")
