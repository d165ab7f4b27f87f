"""The tales as a whole: adding one, and listing them."""

import secrets
import time

from sqlalchemy import Connection, insert, select
from sqlalchemy.exc import IntegrityError

from taletorium.gateway.log import TaleLog, clock_of, tale_of
from taletorium.gateway.schema import events, tales
from taletorium.v1.checkpoint_pb2 import Checkpoint
from taletorium.v1.story_pb2 import StoryMemory
from taletorium.v1.tale_pb2 import Tale


def add_tale(connection: Connection, tale: Tale, key_hash: str, request_hash: str | None, token_hash: str) -> Tale:
    """A repeated request adds only a token for the tale that it made before, since tokens are not kept."""
    # Ids sort by age, which is the order of a listing.
    tale.id = f"{time.time_ns() // 1000:014x}{secrets.token_hex(6)}"
    tale.create_time.GetCurrentTime()
    row = {"id": tale.id, "header": tale.SerializeToString(), "key_hash": key_hash, "request_hash": request_hash}
    unleased = {"lease_attempt": "", "lease_page": 0, "lease_sequence": 0, "lease_expires": 0}
    untold = {"told_pages": 0, "last_sequence": 0}
    try:
        with connection.begin_nested():
            connection.execute(insert(tales).values(change_time=clock_of(connection)), row | unleased | untold)
    except IntegrityError:  # only the insert can tell, if the two requests reach two gateways at once
        tale.id = connection.scalars(select(tales.c.id).where(tales.c.request_hash == request_hash)).one()
    log = TaleLog(connection, tale.id)
    log.add_token(token_hash, is_guest=False)
    return log.tale


def list_tales(connection: Connection, key_hash: str, after_id: str, limit: int) -> list[Tale]:
    query = select(tales.c.header, tales.c.told_pages, tales.c.last_sequence)
    query = query.where(tales.c.key_hash == key_hash, tales.c.id > after_id).order_by(tales.c.id).limit(limit)
    return [tale_of(*row) for row in connection.execute(query)]


def unchanged_tales(connection: Connection, seconds: float, limit: int) -> list[str]:
    since = connection.execute(select(clock_of(connection))).scalar_one() - seconds
    return list(connection.scalars(select(tales.c.id).where(tales.c.change_time < since).limit(limit)))


def recent_memories(connection: Connection, key_hash: str, limit: int) -> list[StoryMemory]:
    """The storyteller's memory after the first page of each of a key's latest tales, the newest first."""
    latest = select(tales.c.id).where(tales.c.key_hash == key_hash).order_by(tales.c.id.desc()).limit(limit)
    query = select(events.c.checkpoint).where(
        events.c.tale_id.in_(latest), events.c.page_number == 1, events.c.checkpoint.is_not(None)
    )
    checkpoints = connection.scalars(query.order_by(events.c.tale_id.desc()).limit(limit))
    return [Checkpoint.FromString(checkpoint).story for checkpoint in checkpoints]
