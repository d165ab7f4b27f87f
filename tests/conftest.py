import pytest
from hypothesis import settings

from databases import Postgres
from manifests import start_pod
from processes import KEYS, Server
from taletorium.cli.ports import MODEL_SERVICES

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="Run the long forms, as benchmarks/resilience.py does.")


@pytest.fixture
def is_long(request):
    return request.config.getoption("--long")


@pytest.fixture(scope="session")
def start(tmp_path_factory):
    """Starts `taletorium serve` with these arguments, for the rest of the run."""
    servers = []

    def start_server(*arguments, **details):
        servers.append(Server(tmp_path_factory.mktemp("server") / "log", *arguments, **details))
        return servers[-1]

    yield start_server
    for server in servers:
        server.kill()


@pytest.fixture(scope="session")
def postgres():
    """`postgres.new_database()` gives the URL of an empty database."""
    server = Postgres()
    yield server
    server.close()


@pytest.fixture(scope="session")
def models(start):
    """The six model services, each in its own process, with the arguments and environment of its manifest."""
    servers = {name: start_pod(start, name) for name in MODEL_SERVICES}
    return {name: server.ready() for name, server in servers.items()}


@pytest.fixture(scope="session")
def start_gateway(start, models, tmp_path_factory):
    def start_one(database=None, keys=KEYS, options=(), environment=None, **addresses):
        """`database` is a URL, or an SQLite file's path."""
        database = database or tmp_path_factory.mktemp("database") / "tales.db"
        addresses = {name: server.address for name, server in models.items()} | addresses
        options = [*options, *(part for name, address in addresses.items() for part in (f"--{name}-address", address))]
        url = database if isinstance(database, str) else f"sqlite:///{database}"
        server = start("gateway", "--database", url, *keys, *options, environment=environment)
        server.database = url
        return server.ready()

    return start_one


@pytest.fixture(scope="session")
def gateway(start_gateway):
    return start_gateway()
