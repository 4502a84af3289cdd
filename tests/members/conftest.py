import pytest

from members.shop_hub import build


@pytest.fixture(scope="session")
def built_company(tmp_path_factory):
    return build(tmp_path_factory.mktemp("company"))


@pytest.fixture
def company(built_company, tmp_path):
    return built_company.copy(tmp_path / "company")
