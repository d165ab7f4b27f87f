import pytest


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/tales.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(scope="session")
def replicas(start_gateway, postgres):
    """Two gateways on one PostgreSQL database."""
    url = postgres.new_database()
    return start_gateway(url), start_gateway(url)
