"""Makes a tale's next page while the children listen, in the models' spare time.

A page follows from what it is made from and the seed, so one made early is the one that would have been made late.
It is kept in this gateway's memory alone, and used only if the tale still stands as it did.
"""

import asyncio
from dataclasses import dataclass

from cachetools import TTLCache

from taletorium.gateway import leases
from taletorium.gateway.database import Database
from taletorium.gateway.leases import Claim
from taletorium.gateway.metrics import PAGES_AHEAD
from taletorium.gateway.models import Models
from taletorium.gateway.round_trip import MadePage, RoundTrip
from taletorium.shared.serving.calls import as_refusal
from taletorium.shared.serving.scheduler import is_ahead
from taletorium.v1.tale_pb2 import TaleEvent

PAUSE_SECONDS = 0.5
"""Nothing is begun for a program that turns the page at once, or for each of a run of moves."""
KEPT_SECONDS = 900
LARGEST_BYTES = 2**18
"""Of the last page and its moves. Only enormous drawings come to more."""


@dataclass(frozen=True)
class Written:
    after_sequence: int
    made: MadePage
    drafts: list[TaleEvent]


class Ahead:
    def __init__(self, database: Database, models: Models, count: int) -> None:
        self._database, self._models, self._count = database, models, count
        self._writing: dict[str, asyncio.Task[None]] = {}
        self._written: TTLCache[str, Written] = TTLCache(count, KEPT_SECONDS)

    def begin(self, tale_id: str) -> None:
        """For a tale that has just changed."""
        self.drop(tale_id)
        if len(self._writing) < self._count:
            self._writing[tale_id] = asyncio.create_task(self._write(tale_id))

    def take(self, claim: Claim) -> Written | None:
        """One that is half made is dropped, since the rest of it would wait behind every other page."""
        written = self._written.get(claim.tale.id)
        self.drop(claim.tale.id)
        is_plain_turn = not (claim.order.text or claim.order.wish or claim.order.telling)
        if written and is_plain_turn and written.after_sequence == claim.tale.last_sequence:
            PAGES_AHEAD.labels("used").inc()
            return written
        return None

    def drop(self, tale_id: str) -> None:
        self._written.pop(tale_id, None)
        if task := self._writing.pop(tale_id, None):
            task.cancel()

    def stop(self) -> None:
        self._count = 0
        for tale_id in list(self._writing):
            self.drop(tale_id)

    async def _write(self, tale_id: str) -> None:
        is_ahead.set(True)
        await asyncio.sleep(PAUSE_SECONDS)
        try:
            claim = await self._database.read(tale_id, leases.foreseen)
            if claim and claim.before.told.ByteSize() + claim.order.ByteSize() <= LARGEST_BYTES:
                drafts: list[TaleEvent] = []
                trip = RoundTrip(self._models, self._database, claim.tale, claim.before, claim.order)
                made = await trip.make_page(drafts.append)
                self._written[tale_id] = Written(claim.tale.last_sequence, made, drafts)
                PAGES_AHEAD.labels("written").inc()
        except Exception as error:
            as_refusal(error)  # logs a fault of ours; the page is made when it is asked for
        del self._writing[tale_id]
