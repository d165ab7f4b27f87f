"""Turning calls away: when someone calls too often, and when the gateway has too many in hand."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cachetools import LRUCache

from taletorium.gateway.metrics import TURNED_AWAY
from taletorium.shared.errors import Code, Refusal

BURST_SECONDS = 10
REMEMBERED = 20_000


def turned_away(reason: str, message: str) -> Refusal:
    TURNED_AWAY.labels(reason).inc()
    return Refusal(message, Code.RESOURCE_EXHAUSTED)


def no_room() -> Refusal:
    return turned_away("pages", "the gateway is making all the pages that it can; try again shortly")


class Buckets:
    """A token bucket for each client, key or tale. It holds ten seconds' worth."""

    def __init__(self, kind: str, rate: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._kind, self._rate, self._clock = kind, rate, clock
        self._full_at: LRUCache[str, float] = LRUCache(REMEMBERED)

    def spend(self, name: str, cost: int) -> None:
        if wait := self.try_to_spend(name, cost):
            raise turned_away(self._kind, f"too many calls for this {self._kind}; try again in {math.ceil(wait)} s")

    def try_to_spend(self, name: str, cost: int) -> float:
        """Returns 0, or the seconds to wait if the bucket is empty.

        One that is not empty pays any cost, and owes the rest, so that no rate is too low for a call.
        """
        if not self._rate:
            return 0
        now = self._clock()
        full_at = max(self._full_at.get(name, now), now)
        if (wait := full_at - now - BURST_SECONDS) > 0:
            return wait
        self._full_at[name] = full_at + cost / self._rate
        return 0


class Seats:
    """Room for so many calls at once, of which one client may have half."""

    def __init__(self, kind: str, count: int) -> None:
        self._kind, self._free, self._share = kind, count, count // 2
        self._held: Counter[str] = Counter()

    @contextmanager
    def take(self, client: str, count: int = 1) -> Iterator[None]:
        if count > self._free or self._held[client] + count > self._share:
            raise turned_away(self._kind, f"the gateway has too many {self._kind} in hand; try again shortly")
        self._free -= count
        self._held[client] += count
        try:
            yield
        finally:
            self._free += count
            self._held[client] -= count
            if not self._held[client]:
                del self._held[client]


class Room:
    """Places for so many pages at once. A tale makes one at a time, so all who ask for its page share a place."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._holders: Counter[str] = Counter()

    @contextmanager
    def place(self, tale_id: str) -> Iterator[bool]:
        """Holds the tale's place, if there is one. Whoever asks as this ends, with no await between, is sure of it."""
        has_room = self.take(tale_id)
        try:
            yield has_room
        finally:
            if has_room:
                self.leave(tale_id)

    def take(self, tale_id: str) -> bool:
        if has_room := tale_id in self._holders or len(self._holders) < self._count:
            self._holders[tale_id] += 1
        return has_room

    def leave(self, tale_id: str) -> None:
        self._holders -= Counter([tale_id])
