"""What differs between the two databases. All else in the store is the same code for both."""

from taletorium.gateway.backends.backend import Backend
from taletorium.gateway.backends.sqlite import Sqlite
from taletorium.shared.errors import Refusal


def backend_at(url: str) -> Backend:
    scheme, _, rest = url.partition("://")
    if scheme == "sqlite":
        return Sqlite(url)
    if scheme in ("postgresql", "postgres", "postgresql+psycopg"):
        from taletorium.gateway.backends.postgres import Postgres  # its driver would slow every command's start

        return Postgres(f"postgresql://{rest}")
    raise Refusal("the database must be a URL, such as sqlite:///tales.db or postgresql://user:password@host/tales")
