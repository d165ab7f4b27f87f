"""The database's tables. A change here needs a migration."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    false,
)

metadata = MetaData()


def _tale_id() -> Column[str]:
    return Column("tale_id", String, ForeignKey("tales.id", ondelete="CASCADE"), primary_key=True)


tales = Table(
    "tales",
    metadata,
    Column("id", String, primary_key=True),
    Column("header", LargeBinary, nullable=False),  # a Tale without pages
    Column("key_hash", String, nullable=False),  # of the secret key that it was made under
    Column("request_hash", String, unique=True),  # of the CreateTale that had a request_id
    Column("told_pages", Integer, nullable=False),
    Column("last_sequence", BigInteger, nullable=False),
    # The lease of the attempt in hand: which page it makes, and the last event that it knows.
    Column("lease_attempt", String, nullable=False),
    Column("lease_page", Integer, nullable=False),
    Column("lease_sequence", BigInteger, nullable=False),
    Column("lease_expires", Double, nullable=False),
    Column("drafts", LargeBinary),  # the Drafts of the latest attempt, for watchers at any gateway
    Column(
        "change_time", Double, nullable=False, server_default="0"
    ),  # of its creation, its last event or its last lease
    Index("tales_by_key", "key_hash", "id"),
    Index("tales_by_change", "change_time"),
)

tokens = Table(
    "tokens",
    metadata,
    _tale_id(),
    Column("token_hash", String, primary_key=True),
    Column("is_guest", Boolean, nullable=False, server_default=false()),
)

# The log. Rows are only ever added.
events = Table(
    "events",
    metadata,
    _tale_id(),
    Column("sequence", BigInteger, primary_key=True),
    Column("page_number", Integer, nullable=False),
    Column("body", LargeBinary, nullable=False),  # a TaleEvent
    Column("checkpoint", LargeBinary),  # a Checkpoint, on told pages alone
    Index("events_by_page", "tale_id", "page_number", "sequence"),
)

# What each request_id stands for: a move's sequence, or a page that is told after that sequence.
requests = Table(
    "requests",
    metadata,
    _tale_id(),
    Column("request_id", String, primary_key=True),
    Column("request_hash", String, nullable=False),
    Column("page_number", Integer, nullable=False),
    Column("sequence", BigInteger, nullable=False),
)

# Each node as it first appeared, so that it comes back the same without a search of the log.
looks = Table(
    "looks",
    metadata,
    _tale_id(),
    Column("node_id", String, primary_key=True),
    Column("born_on_page", Integer),  # null for a child's drawing, which outlives a page that is told again
    Column("body", LargeBinary, nullable=False),  # a Node
)

# The latest painting of each page, in each style that was asked for. It is made again if the page has changed since.
paintings = Table(
    "paintings",
    metadata,
    _tale_id(),
    Column("page_number", Integer, primary_key=True),
    Column("style", Integer, primary_key=True),  # a PictureStyle
    Column("revision", BigInteger, nullable=False),
    Column("data", LargeBinary, nullable=False),
)
