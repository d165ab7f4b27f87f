"""Follows a tale through the database alone, so that it makes no difference which gateway is making its page."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from taletorium.gateway.log import TaleLog
from taletorium.v1.tale_pb2 import AttemptWithdrawn, TaleEvent

EVENTS_AT_ONCE, BYTES_AT_ONCE = 32, 2**18
"""All that a slow watcher keeps in memory, unless one event is larger."""


@dataclass(frozen=True)
class Glance:
    """What one transaction saw."""

    stored: list[TaleEvent]
    is_at_end: bool
    drafts: list[TaleEvent]
    """Of the latest attempt, which may be over."""
    is_leased: bool


class Cursor:
    """What one watcher has been sent."""

    def __init__(self, sequence: int) -> None:
        self._sequence = sequence
        self._drafts: list[TaleEvent] = []
        """Of an attempt whose end it has not been sent."""

    def glance(self, log: TaleLog) -> Glance:
        count = unseen = log.tale.last_sequence - self._sequence
        if unseen > 1:
            totals = accumulate(log.sizes_after(self._sequence, EVENTS_AT_ONCE))
            count = max(1, sum(total <= BYTES_AT_ONCE for total in totals))
        stored = log.events_after(self._sequence, count) if count > 0 else []
        return Glance(stored, len(stored) >= unseen, log.drafts, log.is_leased)

    def news(self, glance: Glance) -> Iterator[TaleEvent]:
        """An attempt's drafts come in order, and then either its page or its withdrawal."""
        is_followed = bool(self._drafts) and self._drafts[:1] == glance.drafts[:1]
        if is_followed:
            yield from self._more_drafts(glance)
        for event in glance.stored:
            self._sequence = event.sequence
            if self._drafts and event.HasField("page_told"):
                if event.attempt_id != self._drafts[0].attempt_id:
                    yield self._withdrawal()
                self._drafts = []
            yield event
        if glance.is_at_end and not (is_followed and glance.is_leased):
            if self._drafts:  # it failed, or its gateway died
                yield self._withdrawal()
                self._drafts = []
            if glance.is_leased:
                yield from self._more_drafts(glance)

    def _more_drafts(self, glance: Glance) -> list[TaleEvent]:
        unsent = glance.drafts[len(self._drafts) :]
        self._drafts += unsent
        return unsent

    def _withdrawal(self) -> TaleEvent:
        first = self._drafts[0]
        return TaleEvent(
            attempt_id=first.attempt_id, page_number=first.page_number, attempt_withdrawn=AttemptWithdrawn()
        )
