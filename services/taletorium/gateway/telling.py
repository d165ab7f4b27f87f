"""Runs attempts at pages as tasks that outlive their callers, and streams what happens to whoever listens."""

import asyncio
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Coroutine
from contextlib import aclosing, suppress
from typing import Any, TypeVar

from taletorium.gateway import leases
from taletorium.gateway.ahead import Ahead
from taletorium.gateway.attempt import Attempt
from taletorium.gateway.database import Database
from taletorium.gateway.leases import Claim
from taletorium.gateway.log import Lease, Position
from taletorium.gateway.models import Models
from taletorium.gateway.rates import Room
from taletorium.gateway.watching import Cursor
from taletorium.shared.errors import Code, Refusal
from taletorium.v1.checkpoint_pb2 import PageOrder
from taletorium.v1.tale_pb2 import TaleEvent

Result = TypeVar("Result")

LEASE_POLL_SECONDS = 0.5
"""Nobody announces that a dead gateway's lease has run out."""


class Teller:
    def __init__(self, database: Database, models: Models, room: Room, ahead: Ahead) -> None:
        self._database, self._models, self._room, self._ahead = database, models, room, ahead
        self._attempts: dict[Lease, Attempt] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        self._is_draining = False

    async def drain(self) -> None:
        self._is_draining = True
        self._ahead.stop()
        while self._tasks:
            await asyncio.wait(self._tasks)
        self._database.changes.announce(None)

    async def tell(self, tale_id: str, goal: Position, order: PageOrder) -> AsyncIterator[TaleEvent]:
        """Makes the page, or joins the attempt that is making it, or finds it told."""
        while True:
            if self._is_draining:
                raise _stopping()
            # Shielded, so that a caller who leaves just now does not strand a lease.
            found = await asyncio.shield(self._spawn(self._claim(tale_id, goal, order, self._room.take(tale_id))))
            if isinstance(found, Refusal):
                raise found
            if isinstance(found, TaleEvent):
                yield found
                return
            if isinstance(found, Attempt):
                async for event in found.follow():
                    yield event
                return
            async with aclosing(self.watch(tale_id, found.sequence, only_while_leased=True)) as events:
                async for event in events:
                    if event.page_number == goal.page_number and not event.sequence:
                        yield event
                    elif event.page_number == goal.page_number and event.HasField("page_told"):
                        yield event
                        return

    async def watch(self, tale_id: str, sequence: int, only_while_leased: bool = False) -> AsyncGenerator[TaleEvent]:
        """Reads from the log at the watcher's own pace, so a slow one costs no memory."""
        cursor = Cursor(sequence)
        while True:
            change, is_last_glance = self._database.changes.next(tale_id), self._is_draining and not self._tasks
            glance = await self._database.read(tale_id, cursor.glance)
            for event in cursor.news(glance):
                yield event
            if is_last_glance:
                raise _stopping()
            if glance.is_at_end:
                if only_while_leased and not glance.is_leased:
                    return
                with suppress(TimeoutError):
                    async with asyncio.timeout(
                        LEASE_POLL_SECONDS if glance.is_leased else self._database.backend.poll_seconds
                    ):
                        await change.wait()

    def _spawn(self, work: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _claim(
        self, tale_id: str, goal: Position, order: PageOrder, has_room: bool
    ) -> TaleEvent | Attempt | Lease | Refusal:
        """A lease is one to wait for: another gateway's, a dead one's, or one for another page.

        A refusal is returned and not raised, because the caller may have left.
        """
        try:
            found = await self._database.write(
                tale_id, lambda log: leases.claim_page(log, goal, order, secrets.token_hex(8), has_room)
            )
        except Refusal as refusal:
            return refusal
        finally:
            if has_room:
                self._room.leave(tale_id)
        if isinstance(found, Claim):
            self._room.take(tale_id)
            attempt = self._attempts[found.lease] = Attempt(
                self._database, self._models, found, self._ahead.take(found)
            )
            self._spawn(self._run(attempt))
            return attempt
        if isinstance(found, Lease) and found.page_number == goal.page_number:
            return self._attempts.get(found, found)
        return found

    async def _run(self, attempt: Attempt) -> None:
        try:
            if await attempt.run():
                self._ahead.begin(attempt.tale_id)
        finally:
            del self._attempts[attempt.lease]
            self._room.leave(attempt.tale_id)


def _stopping() -> Refusal:
    return Refusal("the gateway is stopping; call again to resume", Code.UNAVAILABLE)
