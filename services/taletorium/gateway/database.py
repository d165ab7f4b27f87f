"""The connection to the database: durable settings, migrations, and transactions off the event loop."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from taletorium.gateway.log import TaleLog
from taletorium.shared.errors import Code, Refusal

Result = TypeVar("Result")

log = logging.getLogger(__name__)


class Database:
    def __init__(self, url: str) -> None:
        try:
            parsed = make_url(url)
        except ArgumentError as error:
            raise Refusal("the database must be a URL, such as sqlite:///tales.db") from error
        if parsed.drivername != "sqlite" or parsed.database in (None, "", ":memory:"):
            raise Refusal("this version keeps tales in an SQLite file: give a URL such as sqlite:///tales.db")
        self._engine = create_engine(parsed, hide_parameters=True, connect_args={"timeout": 30})
        event.listen(self._engine, "connect", _configure_sqlite)
        event.listen(self._engine, "begin", _begin)
        self._writing = self._engine.execution_options(writes=True)

    def migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
        try:
            with self._writing.begin() as connection:
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
        except DBAPIError as error:
            raise Refusal(f"cannot open the database {self._engine.url.database}: {error.orig}") from error
        except CommandError as error:
            raise Refusal(f"the database was written by a later version of Taletorium: {error}") from error

    def close(self) -> None:
        self._engine.dispose()

    async def run(self, work: Callable[[Connection], Result], writes: bool = False) -> Result:
        """Runs `work` in one transaction. Writers take turns; a reader sees one moment's state."""

        def transact() -> Result:
            with (self._writing if writes else self._engine).begin() as connection:
                return work(connection)

        try:
            return await asyncio.to_thread(transact)
        except OperationalError as error:
            log.error("the database failed: %s", error.orig)
            raise Refusal(f"the database is unavailable: {error.orig}", Code.UNAVAILABLE) from error

    async def delete_tale(self, tale_id: str) -> None:
        def empty_write_ahead_log() -> None:
            with closing(self._engine.raw_connection()) as connection:
                connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

        await self.write(tale_id, TaleLog.delete)
        await asyncio.to_thread(empty_write_ahead_log)  # it still holds the tale's words

    async def read(self, tale_id: str, work: Callable[[TaleLog], Result]) -> Result:
        return await self.run(lambda connection: work(TaleLog(connection, tale_id)))

    async def write(self, tale_id: str, work: Callable[[TaleLog], Result]) -> Result:
        return await self.run(lambda connection: work(TaleLog(connection, tale_id)), writes=True)


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `_begin` opens transactions, since sqlite3 itself leaves reads and DDL outside
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")
