"""What each `quiet` rule has silenced on each page."""

import sqlalchemy as sa
from alembic.operations import Operations


def upgrade(op: Operations) -> None:
    page = sa.ForeignKey("pages.id", ondelete="CASCADE")
    op.create_table(
        "silences",
        sa.Column("page_id", sa.Integer(), page, primary_key=True, autoincrement=False),
        sa.Column("reason", sa.Text(), primary_key=True),
        sa.Column("edits", sa.Integer(), nullable=False),
        sa.Column("time", sa.Double(), nullable=False),
        sa.Column("digests", sa.JSON(), nullable=False),
    )
