"""Observations of prices."""

import sqlalchemy as sa
from alembic.operations import Operations


def upgrade(op: Operations) -> None:
    op.create_table(
        "observations",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("page_id", sa.Integer(), sa.ForeignKey("pages.id", ondelete="CASCADE"), nullable=False),
        sa.Column("time", sa.Double(), nullable=False),
        sa.Column("item", sa.Text(), nullable=False),
        *(sa.Column(name, sa.Text()) for name in ("name", "price", "currency", "availability", "sku")),
        *(sa.Column(name, sa.Text()) for name in ("seller", "location", "source", "licence")),
        sa.Column("gone", sa.Boolean(), nullable=False),
        sa.Column("latest", sa.Boolean(), nullable=False),
        sa.Column("mark", sa.Text()),
    )
    op.create_index("ix_observations_latest", "observations", ["page_id", "latest"])
