"""A PostgreSQL server: for any number of gateways."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Connection, create_engine, event, func, select

from taletorium.gateway.backends.backend import Backend
from taletorium.shared.errors import Refusal

CHANNEL = "taletorium"
SCHEMA_LOCK = int.from_bytes(b"taletori")
RECONNECT_SECONDS = 0.5
CONNECTION_DEFAULTS: dict[str, Any] = {
    "application_name": "taletorium",
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 10_000,
}
SESSION_SETTINGS = """
    SET statement_timeout = '10s';
    -- A gateway that freezes in mid-write must not hold its tale's lock for ever.
    SET idle_in_transaction_session_timeout = '10s';
    -- What is acknowledged must be on disk. Any setting that is stricter stays.
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
"""


class Postgres(Backend):
    readers = 5
    writers = 5
    poll_seconds = 5

    def __init__(self, url: str) -> None:
        try:
            self._parameters: dict[str, Any] = CONNECTION_DEFAULTS | conninfo_to_dict(url)
        except psycopg.ProgrammingError:
            # Its message would quote the password.
            raise Refusal("the PostgreSQL URL is malformed; is its password percent-encoded?") from None
        self.name = str(self._parameters.get("dbname", "of that user"))
        self._sender = secrets.token_hex(8)
        engine = create_engine(
            "postgresql+psycopg://",
            connect_args=self._parameters,
            hide_parameters=True,
            isolation_level="READ COMMITTED",
            pool_size=self.readers + self.writers,
            max_overflow=0,
            pool_pre_ping=True,
            pool_recycle=60,  # so that it leaves a server which has become a standby
        )
        event.listen(engine, "connect", _configure)
        self.reading = engine.execution_options(isolation_level="REPEATABLE READ")
        self.writing = engine.execution_options(writes=True)

    def lock_schema(self, connection: Connection) -> None:
        connection.exec_driver_sql("SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0")
        connection.execute(select(func.pg_advisory_xact_lock(SCHEMA_LOCK)))

    def notify(self, connection: Connection, tale_id: str) -> None:
        connection.execute(select(func.pg_notify(CHANNEL, f"{self._sender} {tale_id}")))

    async def listen(self, on_change: Callable[[str | None], None]) -> None:
        while True:
            with suppress(psycopg.Error):
                async with await psycopg.AsyncConnection.connect(autocommit=True, **self._parameters) as connection:
                    await connection.execute(f"LISTEN {CHANNEL}")
                    on_change(None)
                    async for notice in connection.notifies():
                        sender, _, tale_id = notice.payload.partition(" ")
                        if sender != self._sender:
                            on_change(tale_id)
            await asyncio.sleep(RECONNECT_SECONDS)


def _configure(connection: psycopg.Connection[Any], _: object) -> None:
    connection.execute(SESSION_SETTINGS)
    connection.commit()
