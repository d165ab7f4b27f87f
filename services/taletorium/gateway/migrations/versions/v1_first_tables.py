"""Format 1: tales, their tokens, their logs of events, their requests and their nodes' looks."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def _tale_id() -> sa.Column[str]:
    return sa.Column("tale_id", sa.String, sa.ForeignKey("tales.id", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "tales",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("header", sa.LargeBinary, nullable=False),
        sa.Column("key_hash", sa.String, nullable=False),
        sa.Column("request_hash", sa.String, unique=True),
        sa.Column("told_pages", sa.Integer, nullable=False),
        sa.Column("last_sequence", sa.BigInteger, nullable=False),
        sa.Column("lease_attempt", sa.String, nullable=False),
        sa.Column("lease_page", sa.Integer, nullable=False),
        sa.Column("lease_sequence", sa.BigInteger, nullable=False),
        sa.Column("lease_expires", sa.Double, nullable=False),
    )
    op.create_index("tales_by_key", "tales", ["key_hash", "id"])
    op.create_table("tokens", _tale_id(), sa.Column("token_hash", sa.String, primary_key=True))
    op.create_table(
        "events",
        _tale_id(),
        sa.Column("sequence", sa.BigInteger, primary_key=True),
        sa.Column("page_number", sa.Integer, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
        sa.Column("checkpoint", sa.LargeBinary),
    )
    op.create_index("events_by_page", "events", ["tale_id", "page_number", "sequence"])
    op.create_table(
        "requests",
        _tale_id(),
        sa.Column("request_id", sa.String, primary_key=True),
        sa.Column("request_hash", sa.String, nullable=False),
        sa.Column("page_number", sa.Integer, nullable=False),
        sa.Column("sequence", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "looks",
        _tale_id(),
        sa.Column("node_id", sa.String, primary_key=True),
        sa.Column("born_on_page", sa.Integer),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )
