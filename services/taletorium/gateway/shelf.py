"""The tales as a whole: adding one, and listing them."""

import secrets
import time

from sqlalchemy import Connection, insert, select

from taletorium.gateway.log import TaleLog, tale_of
from taletorium.gateway.schema import tales, tokens
from taletorium.v1.tale_pb2 import Tale


def add_tale(connection: Connection, tale: Tale, key_hash: str, request_hash: str | None, token_hash: str) -> Tale:
    """A repeated request adds only a token for the tale that it made before, since tokens are not kept."""
    earlier = request_hash and connection.scalar(select(tales.c.id).where(tales.c.request_hash == request_hash))
    # Ids sort by age, which is the order of a listing.
    tale.id = earlier or f"{time.time_ns() // 1000:014x}{secrets.token_hex(6)}"
    if not earlier:
        tale.create_time.GetCurrentTime()
        row = {"id": tale.id, "header": tale.SerializeToString(), "key_hash": key_hash, "request_hash": request_hash}
        unleased = {"lease_attempt": "", "lease_page": 0, "lease_sequence": 0, "lease_expires": 0}
        connection.execute(insert(tales), row | unleased | {"told_pages": 0, "last_sequence": 0})
    connection.execute(insert(tokens), {"tale_id": tale.id, "token_hash": token_hash})
    return TaleLog(connection, tale.id).tale


def list_tales(connection: Connection, key_hash: str, after_id: str, limit: int) -> list[Tale]:
    query = select(tales.c.header, tales.c.told_pages, tales.c.last_sequence)
    query = query.where(tales.c.key_hash == key_hash, tales.c.id > after_id).order_by(tales.c.id).limit(limit)
    return [tale_of(*row) for row in connection.execute(query)]
