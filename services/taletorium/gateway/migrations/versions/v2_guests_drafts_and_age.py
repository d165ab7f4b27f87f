"""Format 2: guests' tokens, the drafts of the page in hand, and when each tale last changed."""

import time

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("tokens", sa.Column("is_guest", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("tales", sa.Column("drafts", sa.LargeBinary))
    op.add_column("tales", sa.Column("change_time", sa.Double, nullable=False, server_default="0"))
    # Format 1 did not say when a tale last changed. Counting from today, none expires early.
    op.execute(sa.update(sa.table("tales", sa.column("change_time"))).values(change_time=time.time()))
    op.create_index("tales_by_change", "tales", ["change_time"])
