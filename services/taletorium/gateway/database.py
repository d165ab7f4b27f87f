"""The tales' store: migrations, and transactions that have a deadline and run off the event loop."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, InterfaceError, InternalError, OperationalError

from taletorium.gateway.backends import backend_at
from taletorium.gateway.changes import Changes
from taletorium.gateway.log import TaleLog
from taletorium.gateway.metrics import DATABASE_FAILURES
from taletorium.shared.errors import Code, Refusal

Result = TypeVar("Result")

DEADLINE_SECONDS = 15

logger = logging.getLogger(__name__)


class Database:
    def __init__(self, url: str) -> None:
        self.backend, self.changes = backend_at(url), Changes()
        # Apart, so that no flood of reads can hold up a commit or a lease.
        self._readers, self._writers = _Threads(self.backend.readers), _Threads(self.backend.writers)

    def migrate(self, stored_format: str = "head") -> None:
        """All or nothing, and safe when several gateways start at once."""
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
        try:
            with self.backend.writing.begin() as connection:
                self.backend.lock_schema(connection)
                config.attributes["connection"] = connection
                command.upgrade(config, stored_format)
        except DBAPIError as error:
            raise Refusal(f"cannot open the database {self.backend.name}: {error.orig}") from error
        except CommandError as error:
            raise Refusal(f"the database was written by a later version of Taletorium: {error}") from error

    def close(self) -> None:
        self.backend.reading.dispose()

    async def hear_other_gateways(self) -> None:
        await self.backend.listen(self.changes.announce)

    async def run(self, work: Callable[[Connection], Result], writes: bool = False) -> Result:
        """Runs `work` in one transaction."""
        return await (self._writers if writes else self._readers).run(partial(self._transact, work, writes))

    async def read(self, tale_id: str, work: Callable[[TaleLog], Result]) -> Result:
        return await self.run(lambda connection: work(TaleLog(connection, tale_id)))

    async def write(self, tale_id: str, work: Callable[[TaleLog], Result]) -> Result:
        """Holds the tale's lock, and wakes its watchers everywhere if it changed: even if the caller has left."""
        loop = asyncio.get_running_loop()

        def change(connection: Connection) -> tuple[Result, bool]:
            log = TaleLog(connection, tale_id)
            result = work(log)
            if log.is_changed:
                self.backend.notify(connection, tale_id)
            return result, log.is_changed

        def commit_and_announce() -> Result:
            result, is_changed = self._transact(change, writes=True)
            if is_changed:
                loop.call_soon_threadsafe(self.changes.announce, tale_id)
            return result

        return await self._writers.run(commit_and_announce)

    async def delete_tale(self, tale_id: str) -> None:
        await self.write(tale_id, TaleLog.delete)
        await self.scrub()

    async def scrub(self) -> None:
        await self._writers.run(self.backend.scrub)

    def _transact(self, work: Callable[[Connection], Result], writes: bool) -> Result:
        with (self.backend.writing if writes else self.backend.reading).begin() as connection:
            return work(connection)


class _Threads:
    """Work waits for a thread on the event loop, so that nothing piles up behind a database that hangs."""

    def __init__(self, count: int) -> None:
        self._executor, self._free = ThreadPoolExecutor(count, "database"), asyncio.Semaphore(count)

    async def run(self, work: Callable[[], Result]) -> Result:
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                await self._free.acquire()
                running = asyncio.get_running_loop().run_in_executor(self._executor, work)
                running.add_done_callback(self._finished)
                await asyncio.wait([running])  # which, if cancelled, leaves it to finish
            return running.result()
        except TimeoutError as error:
            raise _failure(f"no answer in {DEADLINE_SECONDS} seconds") from error
        except (OperationalError, InterfaceError, InternalError) as error:
            raise _failure(str(error.orig).partition("\n")[0]) from error  # the later lines may quote a row

    def _finished(self, running: asyncio.Future[Any]) -> None:
        running.exception()  # else asyncio would log it, if its caller has left
        self._free.release()


def _failure(cause: str) -> Refusal:
    """The cause may name a host or a user, so it is for the log alone."""
    DATABASE_FAILURES.inc()
    logger.error("the database failed: %s", cause)
    return Refusal("the database is unavailable or full; try again shortly", Code.UNAVAILABLE)
