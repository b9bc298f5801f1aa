"""Each version's status and headers, the days of a page's checks, a shop's pages, and events' titles."""

import sqlalchemy as sa
from alembic.operations import Operations


def upgrade(op: Operations) -> None:
    op.add_column("snapshots", sa.Column("status", sa.Integer()))
    op.add_column("snapshots", sa.Column("headers", sa.LargeBinary()))
    op.add_column("pages", sa.Column("is_product", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("origins", sa.Column("left_out", sa.Integer(), nullable=False, server_default="0"))
    for name in ("title", "text", "moved_from"):
        op.add_column("events", sa.Column(name, sa.Text()))
    page = sa.ForeignKey("pages.id", ondelete="CASCADE")
    op.create_table(
        "checked_days",
        sa.Column("page_id", sa.Integer(), page, primary_key=True, autoincrement=False),
        sa.Column("first", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("last", sa.Integer(), nullable=False),
    )
