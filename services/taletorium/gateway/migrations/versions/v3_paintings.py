"""Format 3: paintings."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_table(
        "paintings",
        sa.Column("tale_id", sa.String, sa.ForeignKey("tales.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("page_number", sa.Integer, primary_key=True),
        sa.Column("style", sa.Integer, primary_key=True),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
