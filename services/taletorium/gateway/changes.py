"""Wakes those in this process who wait for a tale to change."""

import asyncio
from weakref import WeakValueDictionary


class Changes:
    def __init__(self) -> None:
        # An entry lives only while someone waits on it.
        self._next: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()

    def next(self, tale_id: str) -> asyncio.Event:
        """Take this before reading the tale, so that no change falls between the read and the wait."""
        return self._next.setdefault(tale_id, asyncio.Event())

    def announce(self, tale_id: str | None) -> None:
        """None stands for every tale."""
        for changed in list(self._next) if tale_id is None else [tale_id]:
            if change := self._next.pop(changed, None):
                change.set()
