"""One tale's rows, inside one transaction."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, delete, func, insert, literal_column, select, update

from taletorium.gateway.canvas import standing_moves, with_moves
from taletorium.gateway.schema import events, looks, paintings, requests, tales, tokens
from taletorium.shared import limits
from taletorium.shared.errors import Code, Refusal
from taletorium.v1.checkpoint_pb2 import Checkpoint, Drafts
from taletorium.v1.page_pb2 import Node, Page
from taletorium.v1.tale_pb2 import PageStarted, Tale, TaleEvent

TALE_ID = re.compile("[0-9a-f]{1,64}")
CLOCKS: dict[str, ColumnElement[float]] = {
    "sqlite": literal_column("((julianday('now') - 2440587.5) * 86400)"),
    "postgresql": literal_column("extract(epoch FROM clock_timestamp())::float8"),
}


def clock_of(connection: Connection) -> ColumnElement[float]:
    """Leases and ages go by the database's clock, which all gateways share."""
    return CLOCKS[connection.dialect.name]


class Lease(NamedTuple):
    attempt_id: str
    page_number: int
    sequence: int

    def first_draft(self) -> TaleEvent:
        return TaleEvent(attempt_id=self.attempt_id, page_number=self.page_number, page_started=PageStarted())


class Position(NamedTuple):
    page_number: int
    sequence: int


@dataclass(frozen=True)
class PageState:
    """A page's latest telling, and what has happened to it since. Page 0 is the blank canvas before the first."""

    told: TaleEvent
    checkpoint: Checkpoint
    later_events: list[TaleEvent]

    @property
    def moves(self) -> list[TaleEvent]:
        return standing_moves(self.later_events)

    @property
    def page(self) -> Page:
        page = with_moves(self.told.page_told, self.moves)
        page.revision = [self.told, *self.later_events][-1].sequence
        return page


class TaleLog:
    def __init__(self, connection: Connection, tale_id: str) -> None:
        self._connection, self.tale_id = connection, tale_id
        query = select(tales, clock_of(connection).label("now")).where(tales.c.id == tale_id)
        if connection.get_execution_options().get("writes"):
            query = query.with_for_update()  # writers take turns, which keeps sequences gapless
        row = connection.execute(query).one_or_none() if TALE_ID.fullmatch(tale_id) else None
        if row is None:
            raise Refusal("there is no tale with that tale_id", Code.NOT_FOUND)
        self.tale = tale_of(row.header, row.told_pages, row.last_sequence)
        self.key_hash: str = row.key_hash
        self.lease = Lease(row.lease_attempt, row.lease_page, row.lease_sequence)
        self.is_leased: bool = row.lease_expires > row.now
        self.unchanged_seconds: float = row.now - row.change_time
        self.is_changed = False
        """Whether this transaction has done anything that a watcher would see."""
        self._now: float = row.now
        self._drafts: bytes = row.drafts or b""

    @property
    def drafts(self) -> list[TaleEvent]:
        return list(Drafts.FromString(self._drafts).events)

    def keep_drafts(self, drafts: Sequence[TaleEvent]) -> None:
        if (packed := Drafts(events=drafts).SerializeToString()) != self._drafts:
            self._update(drafts=packed)
            self._drafts, self.is_changed = packed, True

    def token_hashes(self, is_guest: bool) -> list[str]:
        query = select(tokens.c.token_hash).where(self._mine(tokens), tokens.c.is_guest == is_guest)
        return list(self._connection.scalars(query))

    def add_token(self, token_hash: str, is_guest: bool) -> None:
        if len(self.token_hashes(is_guest)) >= limits.TOKENS:
            raise Refusal(f"the tale has given {limits.TOKENS} such tokens, which is the limit", Code.OUT_OF_RANGE)
        self._insert(tokens, token_hash=token_hash, is_guest=is_guest)

    def delete(self) -> None:
        self._connection.execute(delete(tales).where(tales.c.id == self.tale_id))
        self.is_changed = True

    def page_state(self, number: int) -> PageState:
        query = select(events.c.body, events.c.checkpoint).where(*self._since_told(number)).order_by(events.c.sequence)
        rows = self._connection.execute(query).all()
        found = [TaleEvent.FromString(row.body) for row in rows]
        if not rows or rows[0].checkpoint is None:
            return PageState(TaleEvent(page_number=number), Checkpoint(), found)
        return PageState(found[0], Checkpoint.FromString(rows[0].checkpoint), found[1:])

    def last_page_extent(self) -> tuple[int, int]:
        """How many moves it has had since it was told, and their bytes: every later move reads them all."""
        moves = select(func.count(), func.coalesce(func.sum(func.length(events.c.body)), 0))
        query = moves.where(*self._since_told(self.tale.told_pages), events.c.checkpoint.is_(None))
        count, size = self._connection.execute(query).one()
        return count, size

    def last_page_state(self) -> PageState:
        return self.page_state(self.tale.told_pages)

    def events_after(self, sequence: int, limit: int) -> list[TaleEvent]:
        return [TaleEvent.FromString(body) for body in self._after(sequence, limit, events.c.body)]

    def sizes_after(self, sequence: int, limit: int) -> list[int]:
        return self._after(sequence, limit, func.length(events.c.body))

    @property
    def next_sequence(self) -> int:
        return self.tale.last_sequence + 1

    def append(self, event: TaleEvent, checkpoint: Checkpoint | None = None) -> TaleEvent:
        event.sequence = self.tale.last_sequence = self.next_sequence
        self.tale.told_pages = event.page_number
        self._insert(
            events,
            sequence=event.sequence,
            page_number=event.page_number,
            body=event.SerializeToString(),
            checkpoint=None if checkpoint is None else checkpoint.SerializeToString(),
        )
        self._update(last_sequence=event.sequence, told_pages=event.page_number, change_time=self._now)
        self.is_changed = True
        return event

    def hold_lease(self, lease: Lease, seconds: float) -> None:
        self._update(
            lease_attempt=lease.attempt_id,
            lease_page=lease.page_number,
            lease_sequence=lease.sequence,
            lease_expires=self._now + seconds,
            change_time=self._now,
        )

    def release_lease(self) -> None:
        self._update(lease_attempt="", lease_expires=0)
        self.is_changed = True

    def recall_request(self, request_id: str, request_hash: str) -> Position | None:
        query = select(requests).where(self._mine(requests), requests.c.request_id == request_id)
        row = self._connection.execute(query).one_or_none()
        if row and row.request_hash != request_hash:
            raise Refusal("that request_id was already used for a different request", Code.ALREADY_EXISTS)
        return Position(row.page_number, row.sequence) if row else None

    def remember_request(self, request_id: str, request_hash: str, position: Position) -> None:
        if request_id:
            self._insert(requests, request_id=request_id, request_hash=request_hash, **position._asdict())

    def looks(self, node_ids: Iterable[str], born_before: int) -> dict[str, Node]:
        known = looks.c.born_on_page.is_(None) | (looks.c.born_on_page < born_before)
        query = select(looks.c.body).where(self._mine(looks), looks.c.node_id.in_(list(node_ids)), known)
        return {node.id: node for node in map(Node.FromString, self._connection.scalars(query))}

    def keep_look(self, node: Node, born_on_page: int | None) -> None:
        self._insert(looks, node_id=node.id, born_on_page=born_on_page, body=node.SerializeToString())

    def forget_looks(self, born_on_page: int) -> None:
        """A page that is told again may give its newcomers' ids to others."""
        self._connection.execute(delete(looks).where(self._mine(looks), looks.c.born_on_page == born_on_page))

    def painting(self, page: Page, style: int) -> bytes | None:
        query = select(paintings.c.data).where(self._painted(page, style), paintings.c.revision == page.revision)
        return self._connection.scalars(query).one_or_none()

    def keep_painting(self, page: Page, style: int, data: bytes) -> None:
        """It replaces that of an earlier revision, and never that of a later one."""
        painted = self._painted(page, style)
        self._connection.execute(delete(paintings).where(painted, paintings.c.revision < page.revision))
        if self._connection.scalar(select(paintings.c.revision).where(painted)) is None:
            self._insert(paintings, page_number=page.number, style=style, revision=page.revision, data=data)

    def _painted(self, page: Page, style: int) -> ColumnElement[bool]:
        return self._mine(paintings) & (paintings.c.page_number == page.number) & (paintings.c.style == style)

    def _since_told(self, number: int) -> tuple[ColumnElement[bool], ColumnElement[bool]]:
        on_page = self._mine(events) & (events.c.page_number == number)
        told_at = select(func.max(events.c.sequence)).where(on_page, events.c.checkpoint.is_not(None))
        return on_page, events.c.sequence >= func.coalesce(told_at.scalar_subquery(), 0)

    def _after(self, sequence: int, limit: int, column: ColumnElement[Any]) -> list[Any]:
        query = select(column).where(self._mine(events), events.c.sequence > sequence)
        return list(self._connection.scalars(query.order_by(events.c.sequence).limit(limit)))

    def _mine(self, table: Table) -> ColumnElement[bool]:
        return table.c.tale_id == self.tale_id

    def _insert(self, table: Table, **values: object) -> None:
        self._connection.execute(insert(table), {"tale_id": self.tale_id, **values})

    def _update(self, **values: object) -> None:
        self._connection.execute(update(tales).where(tales.c.id == self.tale_id), values)


def tale_of(header: bytes, told_pages: int, last_sequence: int) -> Tale:
    tale = Tale.FromString(header)
    tale.told_pages, tale.last_sequence = told_pages, last_sequence
    return tale
