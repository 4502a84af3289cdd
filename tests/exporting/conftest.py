import pytest

from exporting.exports import Export, whole_catalog


@pytest.fixture(scope="session", params=["example", "cdevents", "wikimedia"])
def everything(request, tmp_path_factory):
    """The export of a service that produces and consumes all of a catalog. Tests must not change it."""
    return whole_catalog(tmp_path_factory.mktemp("everything"), request.param)


@pytest.fixture
def billing(example):
    return Export(example, "billing")
