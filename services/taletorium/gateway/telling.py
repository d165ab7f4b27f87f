"""Runs attempts at pages as tasks that outlive their callers, and streams what happens to whoever listens."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from taletorium.gateway import leases
from taletorium.gateway.database import Database
from taletorium.gateway.leases import Claim
from taletorium.gateway.log import Lease, Position, TaleLog
from taletorium.gateway.models import Models
from taletorium.gateway.round_trip import RoundTrip
from taletorium.shared.errors import Code, Refusal
from taletorium.shared.serving.calls import as_refusal
from taletorium.v1.checkpoint_pb2 import PageOrder
from taletorium.v1.tale_pb2 import AttemptWithdrawn, PageStarted, TaleEvent

POLL_SECONDS = 0.5
"""How soon a listener notices what another gateway did."""
EVENTS_AT_ONCE = 32


class Attempt:
    def __init__(self, lease: Lease) -> None:
        self.lease = lease
        self.drafts: list[TaleEvent] = []
        self.is_committing = False
        self.outcome: TaleEvent | Refusal | None = None


class Teller:
    def __init__(self, database: Database, models: Models) -> None:
        self._database, self._models = database, models
        self._attempts: dict[str, Attempt] = {}
        self._tasks: set[asyncio.Task[Any]] = set()
        # An entry lives only while someone waits on it.
        self._changes: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()
        self._is_draining = False

    def announce(self, tale_id: str) -> None:
        if change := self._changes.pop(tale_id, None):
            change.set()

    async def drain(self) -> None:
        self._is_draining = True
        while self._tasks:
            await asyncio.wait(self._tasks)
        for tale_id in list(self._changes):
            self.announce(tale_id)

    async def tell(self, tale_id: str, goal: Position, order: PageOrder) -> AsyncIterator[TaleEvent]:
        """Makes the page, or joins the attempt that is making it, or finds it told."""
        while True:
            change = self._next_change(tale_id)
            # Shielded, so that a caller who leaves just now does not strand a lease.
            found = await asyncio.shield(self._spawn(self._claim(tale_id, goal, order)))
            if isinstance(found, TaleEvent):
                yield found
                return
            if isinstance(found, Attempt) and found.lease.page_number == goal.page_number:
                async for event in self._follow(tale_id, found):
                    yield event
                return
            await self._wait(change)

    async def watch(self, tale_id: str, after_sequence: int) -> AsyncIterator[TaleEvent]:
        """Reads from the log at the watcher's own pace, so a slow one costs no memory."""
        attempt, shown = None, 0
        while True:
            change = self._next_change(tale_id)
            stored = await self._database.read(
                tale_id, partial(TaleLog.events_after, sequence=after_sequence, limit=EVENTS_AT_ONCE)
            )
            # A page's drafts are all there before it is stored, so this order never puts one after it.
            while attempt and shown < len(attempt.drafts):
                shown += 1
                yield attempt.drafts[shown - 1]
            for event in stored:
                yield event
                after_sequence = event.sequence
            live = self._attempts.get(tale_id)
            is_new = live is not None and live is not attempt and not live.is_committing
            if is_new and not stored and (attempt is None or shown == len(attempt.drafts)):
                attempt, shown = live, 0
            elif not stored:
                await self._wait(change)

    def _next_change(self, tale_id: str) -> asyncio.Event:
        return self._changes.setdefault(tale_id, asyncio.Event())

    async def _wait(self, change: asyncio.Event) -> None:
        if self._is_draining and not self._tasks:
            raise Refusal("the gateway is stopping; call again to resume", Code.UNAVAILABLE)
        with suppress(TimeoutError):
            await asyncio.wait_for(change.wait(), POLL_SECONDS)

    def _spawn(self, work: Any) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _claim(self, tale_id: str, goal: Position, order: PageOrder) -> TaleEvent | Attempt | None:
        """None means that the attempt in hand is another gateway's, or a dead one's."""
        found = await self._database.write(
            tale_id, lambda log: leases.claim_page(log, goal, order, secrets.token_hex(8))
        )
        if isinstance(found, Claim):
            attempt = self._attempts[tale_id] = Attempt(found.lease)
            self._spawn(self._make(attempt, found))
            return attempt
        if isinstance(found, Lease):
            live = self._attempts.get(tale_id)
            return live if live and live.lease == found else None
        return found

    async def _follow(self, tale_id: str, attempt: Attempt) -> AsyncIterator[TaleEvent]:
        shown = 0
        while True:
            if shown < len(attempt.drafts):
                shown += 1
                yield attempt.drafts[shown - 1]
            elif attempt.outcome is None:
                await self._next_change(tale_id).wait()
            elif isinstance(attempt.outcome, Refusal):
                raise Refusal(str(attempt.outcome), attempt.outcome.code)
            else:
                yield attempt.outcome
                return

    async def _make(self, attempt: Attempt, claim: Claim) -> None:
        tale_id, lease = claim.tale.id, claim.lease

        def draft(event: TaleEvent) -> None:
            event.attempt_id, event.page_number = lease.attempt_id, lease.page_number
            attempt.drafts.append(event)
            self.announce(tale_id)

        renewal = asyncio.create_task(self._keep_renewing(tale_id, lease))
        try:
            draft(TaleEvent(page_started=PageStarted()))
            trip = RoundTrip(self._models, self._database, claim.tale, claim.before, claim.order)
            made = await trip.make_page(draft)
            attempt.is_committing = True
            attempt.outcome = await self._database.write(tale_id, lambda log: leases.commit_page(log, lease, made))
        except Exception as error:
            await self._try_writing(tale_id, lambda log: leases.release(log, lease))
            draft(TaleEvent(attempt_withdrawn=AttemptWithdrawn()))
            attempt.outcome = as_refusal(error)
        finally:
            renewal.cancel()
            if self._attempts.get(tale_id) is attempt:
                del self._attempts[tale_id]
            self.announce(tale_id)

    async def _keep_renewing(self, tale_id: str, lease: Lease) -> None:
        while True:
            await asyncio.sleep(leases.LEASE_SECONDS / 3)
            await self._try_writing(tale_id, lambda log: leases.renew(log, lease))

    async def _try_writing(self, tale_id: str, work: Callable[[TaleLog], None]) -> None:
        """If a lease cannot be written, it expires by itself."""
        with suppress(Refusal):
            await self._database.write(tale_id, work)
