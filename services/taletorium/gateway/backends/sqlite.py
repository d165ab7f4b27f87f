"""An SQLite file: for one machine."""

import sqlite3
import time
from contextlib import closing, suppress

from sqlalchemy import Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from taletorium.gateway.backends.backend import Backend
from taletorium.shared.errors import Refusal

LOCK_SECONDS = 10


class Sqlite(Backend):
    readers = 4
    writers = 1  # SQLite's own queue for the lock sleeps, and is unfair
    poll_seconds = 1

    def __init__(self, url: str) -> None:
        try:
            self.name = make_url(url).database or ":memory:"
            if self.name == ":memory:":
                raise ArgumentError
            self.reading = create_engine(url, hide_parameters=True, connect_args={"timeout": LOCK_SECONDS})
        except (ArgumentError, ValueError) as error:
            raise Refusal("an SQLite URL must name a file, as sqlite:///tales.db does") from error
        event.listen(self.reading, "connect", _configure)
        event.listen(self.reading, "begin", _begin)
        self.writing = self.reading.execution_options(writes=True)

    def scrub(self) -> None:
        # On a full disk the log stays until the next checkpoint, and the tale is gone all the same.
        with closing(self.reading.raw_connection()) as connection, suppress(sqlite3.OperationalError):
            connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `_begin` opens transactions, since sqlite3 itself leaves reads and DDL outside
    _use_write_ahead_log(connection)
    for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """When two processes do this to a new file at once, SQLite fails one of them without waiting."""
    deadline = time.monotonic() + LOCK_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")
