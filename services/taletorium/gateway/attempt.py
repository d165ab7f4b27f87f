"""One attempt at a page: makes it under its lease, shares its drafts, and commits or withdraws it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial

from taletorium.gateway import leases
from taletorium.gateway.ahead import Written
from taletorium.gateway.database import Database
from taletorium.gateway.leases import Claim
from taletorium.gateway.metrics import PAGES, PAGES_IN_HAND
from taletorium.gateway.models import Models
from taletorium.gateway.round_trip import MadePage, RoundTrip
from taletorium.shared.errors import Code, Refusal
from taletorium.shared.serving.calls import as_refusal
from taletorium.v1.tale_pb2 import AttemptWithdrawn, TaleEvent


class Attempt:
    def __init__(self, database: Database, models: Models, claim: Claim, ahead: Written | None) -> None:
        self.lease, self.tale_id, self._database = claim.lease, claim.tale.id, database
        self._trip = RoundTrip(models, database, claim.tale, claim.before, claim.order)
        self._ahead = ahead
        self._drafts = [claim.lease.first_draft()]
        self._outcome: TaleEvent | Refusal | None = None
        self._change = asyncio.Event()

    async def follow(self) -> AsyncIterator[TaleEvent]:
        """For callers at this gateway, who learn why it failed."""
        shown = 0
        while True:
            if shown < len(self._drafts):
                shown += 1
                yield self._drafts[shown - 1]
            elif self._outcome is None:
                await self._change.wait()
            elif isinstance(self._outcome, Refusal):
                raise Refusal(str(self._outcome), self._outcome.code)
            else:
                yield self._outcome
                return

    async def run(self) -> bool:
        """Returns whether the page was told."""
        with PAGES_IN_HAND.track_inprogress():
            try:
                commit = partial(leases.commit_page, lease=self.lease, made=await self._make(), drafts=self._drafts)
                self._outcome = await self._database.write(self.tale_id, commit)
                PAGES.labels("told").inc()
            except Exception as error:
                refusal = as_refusal(error)
                with suppress(Refusal):  # a lease that cannot be released expires
                    await self._database.write(self.tale_id, partial(leases.release, lease=self.lease))
                self._draft(TaleEvent(attempt_withdrawn=AttemptWithdrawn()))
                self._outcome = Refusal(str(refusal), refusal.code)  # without the traceback, which holds the page
                PAGES.labels("withdrawn").inc()
        self._wake()
        return isinstance(self._outcome, TaleEvent)

    async def _make(self) -> MadePage:
        """The work stops if the tale is deleted or the lease is lost."""
        if self._ahead:
            for draft in self._ahead.drafts:
                self._draft(draft)
            return self._ahead.made
        tasks = asyncio.create_task(self._trip.make_page(self._draft)), asyncio.create_task(self._keep_lease())
        making, keeping = tasks
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            return (keeping if keeping.done() else making).result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _keep_lease(self) -> MadePage:
        """Ends only by raising. Each renewal also stores the drafts, and a new draft brings the next one forward."""
        stored = 1
        while True:
            if stored == len(self._drafts):
                with suppress(TimeoutError):
                    async with asyncio.timeout(leases.LEASE_SECONDS / 3):
                        await self._change.wait()
            stored = len(self._drafts)
            try:
                await self._database.write(
                    self.tale_id, partial(leases.renew, lease=self.lease, drafts=self._drafts[:])
                )
            except Refusal as refusal:
                if refusal.code is not Code.UNAVAILABLE:  # the database may be back in time for the commit
                    raise

    def _draft(self, event: TaleEvent) -> None:
        event.attempt_id, event.page_number = self.lease.attempt_id, self.lease.page_number
        self._drafts.append(event)
        self._wake()

    def _wake(self) -> None:
        self._change.set()
        self._change = asyncio.Event()
