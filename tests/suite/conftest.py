import pytest

from manifests import start_pod
from processes import PUBLIC_KEY, SECRET_KEY


@pytest.fixture(scope="session")
def pods(start, models, postgres):
    """Seven processes, each with the arguments and environment of its manifest, and PostgreSQL."""
    secrets = {
        "taletorium-keys": {"TALETORIUM_SECRET_KEY": SECRET_KEY, "TALETORIUM_PUBLIC_KEY": PUBLIC_KEY},
        "taletorium-database": {"url": postgres.new_database()},
    }
    return models | {"gateway": start_pod(start, "gateway", "overlays/district", secrets, models).ready()}
