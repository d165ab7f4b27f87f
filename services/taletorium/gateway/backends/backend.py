from collections.abc import Callable
from typing import ClassVar

from sqlalchemy import Connection, Engine


class Backend:
    """A transaction on `reading` sees one moment's state. Those on `writing` take turns at each tale."""

    name: str
    """For messages, so without a password."""
    reading: Engine
    writing: Engine
    readers: ClassVar[int]
    writers: ClassVar[int]
    poll_seconds: ClassVar[float]
    """How soon a watcher looks again for what nobody told it of."""

    def lock_schema(self, connection: Connection) -> None:
        """Makes other gateways wait with their migrations until this transaction ends."""

    def notify(self, connection: Connection, tale_id: str) -> None:
        """Tells the other gateways, if this transaction commits, that a tale has changed."""

    async def listen(self, on_change: Callable[[str | None], None]) -> None:
        """Passes on what the other gateways notify. None means that any tale may have changed."""

    def scrub(self) -> None:
        """Clears deleted rows out of the database's files."""
